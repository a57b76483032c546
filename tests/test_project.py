"""The project's own rules: a light import, set-up files that agree, and links that work."""

import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).resolve().parents[1]
DRAWING = {"matplotlib", "ipywidgets", "anywidget", "IPython"}


def test_importing_the_library_loads_nothing_heavy():
    code = "import sys, margin_lib; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "margin_lib" in loaded
    assert not (DRAWING | {"cvxpy", "pandas", "sklearn", "margin_lib.own_data"}) & set(loaded)


def test_the_three_lists_of_dependencies_agree():
    text = (ROOT / "environment.yml").read_text()
    assert (ROOT / "binder/environment.yml").read_text() == text
    conda = yaml.safe_load(text)
    assert conda["channels"] == ["conda-forge", "nodefaults"]
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    wanted = [name for name in wanted if ";" not in name]  # conda-forge builds for every platform
    *from_conda, from_pypi = conda["dependencies"]
    assert set(wanted) <= {name.replace("-base", "") for name in from_conda + from_pypi["pip"]}


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_links_in_the_docs_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    prose = re.sub(r"^```.*?^```$", "", text, flags=re.DOTALL | re.MULTILINE)
    for target in re.findall(r"\]\((?!https://)([^)#]+)", prose):
        assert (page.parent / target).exists(), target
