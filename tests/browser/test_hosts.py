"""The site on Debian's nginx and Apache. Only the address and the folders differ from stock."""

import gzip
import io
import os
import re
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import unquote
from zipfile import ZipFile

import pytest
from margins_instructor.publish.site import runtime
from playwright.sync_api import expect

from tests.browser.conftest import need
from tests.browser.ports import free_port, wait_for_port
from tests.browser.website import PREFIX, lighten, open_live, visitor


def nginx(folder, port):
    stock = Path("/etc/nginx")
    server = (stock / "sites-available/default").read_text()
    server = re.sub(r"listen \[::\].*", "", server).replace("listen 80", f"listen 127.0.0.1:{port}")
    server = server.replace("/var/www", str(folder))
    for kind in "client_body", "proxy", "fastcgi", "uwsgi", "scgi":
        server += f"{kind}_temp_path {folder / kind};\n"
    settings = (stock / "nginx.conf").read_text()
    settings = re.sub(r"/var/log/nginx|/run", str(folder), settings)
    settings = settings.replace("include /etc/nginx/sites-enabled/*;", server)
    (folder / "nginx.conf").write_text(settings)
    return ["-c", folder / "nginx.conf", "-e", folder / "error.log", "-g", "daemon off;"]


def apache2(folder, port):
    stock = Path("/etc/apache2")
    server = (stock / "sites-available/000-default.conf").read_text().replace(":80", f":{port}")
    settings = (stock / "apache2.conf").read_text()
    settings = settings.replace("Include ports.conf", f"Listen 127.0.0.1:{port}")
    settings = settings.replace("IncludeOptional sites-enabled/*.conf", server)
    variables = {"RUN_DIR": folder, "LOG_DIR": folder, "PID_FILE": folder / "pid"}
    variables |= {"RUN_USER": "www-data", "RUN_GROUP": "www-data"}
    lines = [f"Define APACHE_{name} {value}" for name, value in variables.items()]
    lines += ["ServerName 127.0.0.1", settings.replace("/var/www", str(folder))]
    (folder / "apache2.conf").write_text("\n".join(lines))
    return ["-d", stock, "-f", folder / "apache2.conf", "-DFOREGROUND"]


@contextmanager
def served_by(configure, site):
    program = shutil.which(configure.__name__, path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    need(program, configure.__name__)
    # Not in pytest's folder, which the server's user may not read.
    with tempfile.TemporaryDirectory() as name:
        folder, port = Path(name), free_port()
        folder.chmod(0o755)
        shutil.copytree(site, folder / f"html{unquote(PREFIX)}")
        # As it ends, Apache signals its whole process group.
        with subprocess.Popen([program, *configure(folder, port)], process_group=0) as server:
            try:
                wait_for_port(server, port)
                yield SimpleNamespace(address=f"http://127.0.0.1:{port}{PREFIX}")
            finally:
                server.terminate()


@pytest.mark.parametrize("server", [nginx, apache2])
def test_the_site_works_as_it_stands(browser, site, server):
    refused = []
    with served_by(server, site) as host, visitor(browser, host) as page:
        page.context.on("response", lambda got: got.status < 400 or refused.append(got.url))
        lighten(page)
        (lab,) = open_live(page, host.address)
        before = lab.locator(".margin-readout").text_content()
        lab.locator("g[data-handle]").first.press("Shift+ArrowUp")
        expect(lab.locator(".margin-readout")).not_to_have_text(before)
        page.route("**/files.json", lambda route: route.abort())  # Python need not start again
        page.goto(f"{host.address}search.html?q=hyperplane")
        page.locator(".margin-search li a").first.click()
        expect(page.locator(".margin-editor textarea").first).to_be_visible()
        with page.expect_download() as download:
            page.get_by_role("link", name="Download", exact=True).first.click()
        assert b'"nbformat"' in Path(download.value.path()).read_bytes()
    assert refused == []


def test_every_bundled_package_has_its_licence(site):
    static = site / "_static"
    folders = {path.name for path in static.iterdir() if path.is_dir()}
    folders -= {"licences", "scripts", "styles"}  # the last two are Furo's
    in_the_theme = {"sphinx", "furo", "myst-nb", "pygments", "normalize.css", "gumshoe"}
    page = (site / "licences.html").read_text(encoding="utf-8")
    for package in folders | in_the_theme | set(runtime.NPM):
        text = (static / f"licences/{package}.txt").read_text(encoding="utf-8")
        assert re.search("Permission is hereby|Redistribution|hereby grants", text), package
        assert f"licences/{package}.txt" in page
    (packages,) = static.glob("python/*/packages.bin")
    with ZipFile(io.BytesIO(gzip.decompress(packages.read_bytes()))) as archive:
        licensed = {name.split("-")[0] for name in archive.namelist() if "/licenses/" in name}
    assert licensed == {wheel.split("==")[0].replace("-", "_") for wheel in runtime.WHEELS}
