"""A form that takes a table and shows its margin report."""

import ast
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from html import escape
from itertools import count
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets
from IPython.display import display

from margin_lib.own_data.report.analysis import margin_report
from margin_lib.own_data.report.page import MarginReport
from margin_lib.own_data.tables.reading import table_columns
from margin_lib.own_data.tables.sources import ENDINGS
from margin_lib.scene.outputs import running_cell, still_note, view_of

UPLOAD_LIMIT = 10_000_000  # bytes, which leaves room under the server's 10 MiB for a message

# Each option of read_table and margin_report: a hint for a text box, or the choices in a list.
OPTIONS: dict[str, str | dict[str, str]] = {
    "classes": "robin, wren",
    "positive": "the label that is +1",
    "drop": "columns to leave out",
    "keep": "columns to use after all",
    "groups": "a column, or False for none",
    "skip_rows": "2, 57",
    "missing": {"refuse": "", "drop": "drop"},
    "missing_marks": "n.d., -999",
    "decimal": {"automatic": "", "'.' (point)": ".", "',' (comma)": ","},
    "separator": "one character",
    "sheet": "its name",
    "header": "a row number, or False",
    "label": "column C, in place of the list",
    "repeats": {"automatic": "", "copies": "copies", "cases": "cases"},
    "fit_rows": "the most rows in one fit",
    "seed": "0",
}
LISTS = ("classes", "drop", "keep", "skip_rows", "missing_marks")
WHOLE_NUMBERS = ("skip_rows", "header", "fit_rows", "seed")
LAYOUT = ("name", "sheet", "header", "separator")
UPLOADED = (
    "An upload is not stored as a file. To make this report after the kernel has stopped, put the "
    "file beside the notebook, and write {name!r} in place of {source} in the call at the end."
)

_last_made: dict[tuple[str, str, str | None], "ReportForm"] = {}  # by cell, path and label


def parse_option(option: str, text: str) -> Any:
    """What was typed in a box: plain words with commas between, or Python as messages give it."""
    text = (text.strip() or text).removeprefix(f"{option}=")
    if option == "groups" and text.capitalize() == "False":
        return False
    if option in WHOLE_NUMBERS:
        return _whole_numbers(option, text)
    if text.startswith(("'", '"', "[", "(")):
        value = _literal(text)
        if isinstance(value, str) or (option in LISTS and isinstance(value, list | tuple)):
            return value
    if option in LISTS:
        return [word.strip() for word in text.split(",") if word.strip()]
    return text


def _whole_numbers(option: str, text: str) -> Any:
    value = _literal(text.capitalize() if option == "header" else text)  # header=false
    items = list(value) if option in LISTS and isinstance(value, list | tuple) else [value]
    if not all(isinstance(item, int) for item in items):
        raise ValueError(f"{option}= takes whole numbers, and {text!r} is something else.")
    return items if option in LISTS else value


def _literal(text: str) -> Any:
    """None if it is not Python, as a name that starts with a bracket may not be."""
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return None


class Uploader(anywidget.AnyWidget):
    """The Upload button. It sends a file's name and size, and its content if within `limit` bytes.

    After an upload, or a change to a widget whose id is in `controls`, it sends a rising number
    and hides the report until `answered` catches up. So a dead kernel leaves no old report on show.
    """

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    _css = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
    accept = traitlets.Unicode(",".join(ENDINGS)).tag(sync=True)
    controls: Any = traitlets.List().tag(sync=True)
    limit = traitlets.Int(UPLOAD_LIMIT).tag(sync=True)
    answered = traitlets.Int(0).tag(sync=True)


class ReportForm:
    """Upload a table or name its path. `report` is on show, or None while a message is."""

    def __init__(self, path: str | os.PathLike[str] = "", label: str | None = None) -> None:
        self.report: MarginReport | None = None
        self.uploads: dict[str, bytes] = {}  # by the file's name
        self._file: Any = None  # the upload in use; otherwise the path is
        self._label = label  # outlives a message that empties the list of columns
        self._quiet = False

        fitted = {"style": {"description_width": "auto"}, "layout": {"width": "255px"}}
        self.path = ipywidgets.Text(os.fspath(path), description="or path", **fitted)
        self.path.placeholder = "my_table.csv, then Enter"
        self.path.continuous_update = False
        self.label = ipywidgets.Dropdown(description="Label column", **fitted)
        self.options = {option: _control(option, kind) for option, kind in OPTIONS.items()}
        again = ipywidgets.Button(description="Read again", layout={"width": "auto"})
        self.save = ipywidgets.Button(description="Save report", layout={"width": "auto"})
        self.saved = ipywidgets.HTML()
        options = ipywidgets.Box(list(self.options.values())).add_class("margin-options")
        self.drawer = ipywidgets.Accordion([options])
        self.drawer.add_class("margin-drawer")
        self.drawer.set_title(0, "Options")
        self.bar = ipywidgets.IntProgress(description="Working", layout={"display": "none"})
        self.output = ipywidgets.HTML().add_class("margin-output")
        inputs = [self.path, self.label, *self.options.values()]
        self.upload = Uploader(controls=[each.model_id for each in inputs])
        top = ipywidgets.Box([self.upload, self.path, self.label, again, self.save])
        self.widget = ipywidgets.VBox([top, self.saved, self.drawer, self.bar, self.output])
        self.widget.add_class("margin-form")

        self._refresh()
        self._example = self.report
        self._resume(os.fspath(path), label)
        self.upload.on_msg(self._on_message)
        self.path.observe(self._on_path, "value")
        again.on_click(self._on_change)
        self.save.on_click(self._on_save)
        for control in self.label, *self.options.values():
            control.observe(self._on_change, "value")

    def _ipython_display_(self) -> None:
        # The live form hides the outputs after it, so they show wherever there is no kernel.
        display(view_of(self.widget), raw=True)
        note = "Run ▸ Run All Cells puts the form here, with its Upload button."
        display({"text/html": f"<p>{still_note(note)}</p>", "text/plain": note}, raw=True)
        if self._example:  # never a report on an upload, which a saved notebook would then hold
            display(self._example)

    def _resume(self, path: str, label: str | None) -> None:
        """Keep the table and the options when the cell is run again, as Shift+Enter does."""
        if not (cell := running_cell()):
            return
        earlier = _last_made.get((cell, path, label), self)
        _last_made[cell, path, label] = self
        self.uploads = earlier.uploads
        if earlier._settings() != self._settings():
            self._file = earlier._file
            self._label = earlier._label
            self.path.value = earlier.path.value
            for option, control in self.options.items():
                control.value = earlier.options[option].value
            self._refresh()

    def _settings(self) -> list[Any]:
        values = [control.value for control in self.options.values()]
        return [self._file, self.path.value, self._label, *values]

    @contextmanager
    def _quietly(self) -> Iterator[None]:
        """Set controls without a new report for each."""
        self._quiet = True
        try:
            yield
        finally:
            self._quiet = False

    def _on_message(self, _: object, message: dict[str, Any], buffers: list[bytes]) -> None:
        if file := message["file"]:
            self._start_afresh(file | {"content": b"".join(buffers)}, "")
        self.upload.answered = message["asked"]

    def _on_path(self, _: object) -> None:
        if not self._quiet:
            self._start_afresh(None, self.path.value)

    def _on_change(self, _: object) -> None:
        if not self._quiet:
            self._label = self.label.value if self.label.options else self._label
            self._refresh()

    def _on_save(self, _: object) -> None:
        assert self.report  # or the button would be disabled
        for number in count(1):
            path = Path(f"{Path(self.report.name).stem}-report-{number}.html")
            try:
                self.report.save(path)
                self.saved.value = _message(f"Saved {path}. Find it in the file browser.", "status")
            except FileExistsError:
                continue
            except OSError as error:
                self.saved.value = _message(f"The report was not saved: {error}", "alert")
            return

    def _start_afresh(self, file: Any, path: str) -> None:
        """One table's options must not drop another's rows. A corrected upload keeps its own."""
        same = file and self._file and file["name"] == self._file["name"]
        self._file = file
        self._label = self._label if same else None
        with self._quietly():
            self.path.value = path
            for control in () if same else self.options.values():
                control.value = ""
        self._refresh()

    def _refresh(self) -> None:
        """The old report goes first, so that it never stands beside other settings or an error."""
        self.report = None
        self.save.disabled = True
        self.saved.value = ""
        self._say("Reading the table…")
        try:
            self._make_report()
        except KeyboardInterrupt:
            self._say("Stopped. Press Read again to start over.")
        except FileNotFoundError as error:
            self._say(
                f"There is no file {error.filename}. A path starts from this notebook’s folder, "
                "on the machine that runs Jupyter.",
                "alert",
            )
        except (ValueError, OSError) as error:
            self._say(str(error), "alert")
            if any(f"{option}=" in str(error) for option in OPTIONS):
                self.drawer.selected_index = 0
        except Exception as error:  # An exception in a widget's callback would show nowhere.
            self._say(f"The report failed ({type(error).__name__}: {error}).", "alert")
        finally:
            self.bar.layout.display = "none"

    def _make_report(self) -> None:
        columns: list[str] = []
        try:
            source, options = self._source()
            if self._file is None and not source:
                return self._say("Upload a table, or type its path and press Enter.")
            for option, control in self.options.items():
                if control.value.strip() or (control.value and option == "separator"):
                    options[option] = parse_option(option, control.value)
            columns = table_columns(source, **{k: options[k] for k in LAYOUT if k in options})
        finally:
            with self._quietly():
                self.label.options = list(dict.fromkeys(columns))
                self.label.value = self._label if self._label in columns else None
        options.setdefault("label", self.label.value)
        name = options.get("name") or Path(source).name
        if options["label"] is None:
            return self._say(f"{name} has {len(columns):,} columns. Choose the label column.")
        report = margin_report(source, progress=self._progress, **options)
        if self._file:
            report = self._of_an_upload(report)
        self.output.value = f'<div class="jp-RenderedHTMLCommon">{report.html()}</div>'
        self.report = report
        self.save.disabled = False

    def _of_an_upload(self, report: MarginReport) -> MarginReport:
        """No file has the upload's name, so the call must take its bytes from lesson 12's form."""
        name = self._file["name"]
        self.uploads[name] = self._file["content"]
        source = f"form.uploads[{name!r}]"
        call = report.call.replace(repr(name), f"{source}, name={name!r}", 1)
        notes = (*report.notes, UPLOADED.format(name=name, source=source))
        return replace(report, call=call, notes=notes)

    def _source(self) -> tuple[Any, dict[str, Any]]:
        if self._file is None:
            return self.path.value.strip().strip('"'), {}  # Windows copies a path in quotes
        name = self._file["name"]
        size = self._file["size"]
        if size > UPLOAD_LIMIT:
            raise ValueError(
                f"{name} has {size:,} bytes, and this button carries at most "
                f"{UPLOAD_LIMIT / 1e6:g} MB. Drag the file into JupyterLab’s file browser, beside "
                "this notebook, and type its name as the path. That works up to 100 MB."
            )
        return self._file["content"], {"name": name}

    def _progress(self, steps: Collection[int]) -> Iterator[int]:
        self._say("Making the report. Kernel ▸ Interrupt Kernel stops it.")
        self.bar.max = len(steps)
        self.bar.layout.display = None
        for step in steps:
            self.bar.value = step
            yield step

    def _say(self, message: str, role: str = "status") -> None:
        self.output.value = _message(message, role)


def _message(text: str, role: str) -> str:
    return f'<p class="margin-message mathjax_ignore" role="{role}">{escape(text)}</p>'


def _control(option: str, kind: str | dict[str, str]) -> Any:
    look = {"description": f"{option}=", "layout": {"width": "360px"}}
    if isinstance(kind, dict):
        return ipywidgets.Dropdown(options=list(kind.items()), **look)
    return ipywidgets.Text(placeholder=kind, continuous_update=False, **look)
