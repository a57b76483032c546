"""The book's pages, as notebooks for Sphinx: the course's own, arranged for reading on the web."""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Any
from urllib.parse import quote

from nbformat import NotebookNode, from_dict, v4

from margin_lib.course import COMPANIONS, PROBLEM_SETS
from margin_lib.exercises import markup
from margin_lib.labs.start_here import tasks_in
from margin_lib.syllabus import Lesson
from margins_instructor.links import Repository
from margins_instructor.publish.addresses import page_of
from margins_instructor.publish.contents.publications import OPENING, Publication, solutions_file
from margins_instructor.publish.programs import parse
from margins_instructor.publish.rendering.figures import Figures, has_picture
from margins_instructor.publish.rendering.unchanged import made_from
from margins_instructor.publish.site import answers, practice
from margins_instructor.publish.slides import decks
from margins_instructor.publish.templates import fill

COURSE_ZIP = "margins-course.zip"
# True only in Jupyter: a web page has nothing to run again.
COMING_BACK = re.compile(r" ?When you come back, [^.]*\*\*Run ▸ [^*]*\*\*\.")
PROBLEM_SET = re.compile(rf"\[([^\[\]]*)\]\(({PROBLEM_SETS}/[^()\"]+)\)")  # which has no page
READS_A_LAB = re.compile(r"\w\.state\b")


@dataclass
class Book:
    publication: Publication
    figures: Figures
    repository: Repository | None
    colab: bool

    def pages(self) -> dict[str, NotebookNode]:
        pages = {}
        purpose = "page", self.repository, self.colab
        for name in self.publication.notebooks:
            make = partial(self._page, name)
            pages[name] = from_dict(made_from(self.publication, name, self.figures, purpose, make))
        if self.publication.solved:
            pages["solutions/index.ipynb"] = self._solutions()
        pages["accessibility.ipynb"] = _notebook([v4.new_markdown_cell(fill("accessibility.md"))])
        return pages | {"search.ipynb": _search(), "index.ipynb": self._front()}

    def _links(self, name: str, root: str) -> dict[str, Any]:
        """The `ways` to get the notebook behind a page, and the name that Download gives it.

        Under its own name it would replace the copy in a student's folder of lessons.
        """
        ways = {"Download": f"{root}notebooks/{name}"}
        if self.repository and not self.repository.folder:
            ways["Binder"] = self.repository.binder(name)
        if self.repository and self.repository.on_github and self.colab:
            ways["Colab"] = self.repository.colab(name)
        return {"ways": ways, "saved_as": f"web-{name.replace('/', '-')}"}

    def _page(self, name: str) -> NotebookNode:
        source = self.publication.notebooks[name].cells
        root = "../" if name.startswith("solutions/") else ""
        exercises = {exercise.place: exercise for exercise in markup.exercises(source)}
        hints = {place + 1 for place, exercise in exercises.items() if exercise.hints}
        lessons = [lesson for lesson in self.publication.lessons if lesson.file == name]
        tasks = {task.place: task for lesson in lessons for task in tasks_in(source, lesson)}
        cells = []
        for place, cell in enumerate(source):
            if place in tasks:
                anchor = answers.anchor(tasks[place])
                cells.append(_html(f'<div class="margin-task" id="{anchor}"></div>'))
            if place in exercises:
                cells += self._exercise(exercises[place], name)
            elif cell.cell_type == "markdown" and place not in hints:
                cells.append(v4.new_markdown_cell(_for_the_web(cell)))
            elif cell.cell_type == "code":
                cells += self._code(source[: place + 1], root, name)
        cells.append(_html(answers.scripts(source, list(exercises.values()), root)))
        if lessons or any(cell.cell_type == "code" for cell in source):
            slides = decks.addresses(self.publication, name)
            links = self._links(name, root)
            bar = fill("bar.html", root=root, opening=name == OPENING, decks=slides, **links)
            title, _, rest = cells[0].source.partition("\n")
            if name == OPENING:
                title = "# Working in the notebooks"
            cells[:1] = [v4.new_markdown_cell(title), _html(bar), v4.new_markdown_cell(rest)]
        return _notebook(cells)

    def _exercise(self, exercise: markup.Exercise, name: str) -> list[NotebookNode]:
        cell = self.publication.notebooks[name].cells[exercise.place]
        solutions = self.publication.notebooks.get(f"solutions/{name}")
        start = answers.exercise_start(exercise, cell, solutions, page_of(name))
        return [v4.new_markdown_cell(f"{start}\n\n{exercise.hints}\n\n</div></div>")]

    def _code(self, cells: Sequence[NotebookNode], root: str, name: str) -> list[NotebookNode]:
        """The last of `cells`: its code, which may be folded, and then its outputs."""
        cell = cells[-1]
        if questions := practice.html(cell, self.publication.lessons, root):
            return [_html(questions)]
        links = self._links(name, root)
        note = fill("elsewhere.html", what="This part works in the notebook", **links)
        outputs = self.figures.html(cells, root, note)
        if READS_A_LAB.search(cell.source):
            what = "This output follows the lab only in the notebook"
            outputs += fill("elsewhere.html", what=what, **links)
        if has_picture(cell) and len(parse(cell.source).body) == 1:  # as labs.shrink_w() is
            return [_html(outputs)]
        code = [v4.new_code_cell(cell.source)]
        first = not any(earlier.cell_type == "code" for earlier in cells[:-1])
        if label := _fold(cell, first):
            start = f'<details class="margin-code"><summary>{label}</summary>'
            code = [v4.new_markdown_cell(start), *code, v4.new_markdown_cell("</details>")]
        return [*code, _html(outputs)]

    def _front(self) -> NotebookNode:
        """This week if there is one, the opening page's lab, and then the lessons or the weeks."""
        publication = self.publication
        progress = {
            lesson: answers.progress(lesson, publication.notebooks[lesson.file].cells)
            for lesson in publication.lessons
        }
        parts = self._parts()
        contents = [
            _contents([f"{_title(lesson)} <{lesson.file}>" for lesson in lessons], part)
            for part, lessons in parts.items()
        ]
        reference = [name for name in [*COMPANIONS, OPENING] if name in publication.notebooks]
        if publication.solved:
            reference.append("solutions/index.ipynb")
        reference.append("accessibility.ipynb")
        this_week = [week for week in publication.weeks if week.is_current]
        if publication.weeks:
            others = [week for week in publication.weeks if not week.is_current]
            listing = fill("weeks.html", weeks=others, progress=progress)
        else:
            listing = fill("lessons.html", parts=parts, progress=progress)
        ways = self._links(OPENING, "")["ways"]
        cells = [
            v4.new_markdown_cell(fill("front.md", publication=publication)),
            _html(fill("weeks.html", weeks=this_week, progress=progress)),
            *self._first_lab(),
            v4.new_markdown_cell(fill("before.md", publication=publication)),
            _html(listing),
            v4.new_markdown_cell(fill("using.md", ways=ways, archive=COURSE_ZIP)),
            v4.new_markdown_cell("\n".join([*contents, _contents(reference, "Reference")])),
        ]
        return _notebook(cells)

    def _first_lab(self) -> list[NotebookNode]:
        """With the words after it. A lecturer may have taken it out of the opening page."""
        opening = self.publication.notebooks[OPENING].cells
        place = next((place for place, cell in enumerate(opening) if has_picture(cell)), None)
        if place is None:
            return []
        after = [cell for cell in opening[place + 1 : place + 2] if cell.cell_type == "markdown"]
        return [
            v4.new_markdown_cell(fill("drag.md", publication=self.publication)),
            _html(self.figures.html(opening[: place + 1], "")),
            *(v4.new_markdown_cell(cell.source) for cell in after),
        ]

    def _parts(self) -> dict[str, list[Lesson]]:
        """The released lessons, under the course's parts or the weeks in which they start."""
        if not self.publication.weeks:
            by_part = groupby(self.publication.lessons, lambda lesson: lesson.part)
            return {part.value: list(lessons) for part, lessons in by_part}

        def first_week(lesson: Lesson) -> int:
            return min(week.number for week in self.publication.weeks if week.has(lesson))

        by_week = groupby(self.publication.lessons, first_week)
        return {f"Week {number}": list(lessons) for number, lessons in by_week}

    def _solutions(self) -> NotebookNode:
        entries = [f"{_title(each)} </{solutions_file(each)}>" for each in self.publication.solved]
        text = "# Worked solutions\n\nTry a lesson’s exercises first: each has hints."
        contents = "\n".join(["```{toctree}", ":maxdepth: 1", *entries, "```"])
        return _notebook([v4.new_markdown_cell(f"{text}\n\n{contents}")])


def _search() -> NotebookNode:
    page = _notebook([v4.new_markdown_cell("# Search"), _html(fill("search.html"))])
    page.metadata.orphan = True  # the sidebar has a field for it, and so needs no link
    return page


def _for_the_web(cell: NotebookNode) -> str:
    """A Markdown cell's text, with the pictures that were pasted into it."""
    text = COMING_BACK.sub("", cell.source)
    for name, kinds in cell.get("attachments", {}).items():
        kind, encoded = next(iter(kinds.items()))
        picture = f"data:{kind};base64,{''.join(encoded.split())}"
        for written in name, quote(name):
            text = text.replace(f"attachment:{written}", picture)
    return PROBLEM_SET.sub(r'<a href="notebooks/\2" download>\1</a>', text)


def _title(lesson: Lesson) -> str:
    return f"{lesson.number}. {lesson.title}"


def _contents(entries: list[str], caption: str) -> str:
    return "\n".join(["```{toctree}", ":hidden:", f":caption: {caption}", *entries, "```"])


def _html(text: str) -> NotebookNode:
    return v4.new_raw_cell(text, metadata={"format": "text/html"})


def _notebook(cells: list[NotebookNode]) -> NotebookNode:
    metadata = {"language_info": {"name": "python", "pygments_lexer": "ipython3"}}
    return v4.new_notebook(cells=[cell for cell in cells if cell.source], metadata=metadata)


def _fold(cell: NotebookNode, first: bool) -> str | None:
    """The label under which a cell is folded. Code that defines or computes stays open."""
    statements = parse(cell.source).body
    if any(isinstance(each, ast.FunctionDef) for each in statements):
        return None
    imports = [isinstance(each, ast.Import | ast.ImportFrom) for each in statements]
    prints = any(output.output_type == "stream" for output in cell.outputs)
    if all(imports) or (first and any(imports) and not prints):
        return "Set-up code"
    if has_picture(cell) and not prints:
        return "Code for this picture"
    return None
