"""The functions that a lesson writes in front of the student, for testing."""

import ast
from types import SimpleNamespace

import nbformat
import numpy as np

import margin_lib as ml
from margin_lib.course import notebooks_folder


def lesson_functions(lesson, **others):
    """Define the lesson's functions, which may use numpy, ml, `others` and each other."""
    names = {"np": np, "norm": np.linalg.norm, "ml": ml, **others}
    for cell in nbformat.read(notebooks_folder() / f"{lesson}.ipynb", 4).cells:
        for statement in ast.parse(cell.source).body if cell.cell_type == "code" else []:
            if isinstance(statement, ast.FunctionDef):
                exec(ast.unparse(statement), names)
    return SimpleNamespace(**names)


def defined_in_lesson(lesson, name):
    """Run the one cell that defines the function, which may use only numpy, and return it."""
    cells = nbformat.read(notebooks_folder() / f"{lesson}.ipynb", 4).cells
    (source,) = (cell.source for cell in cells if f"def {name}(" in cell.source)
    names = {"np": np, "norm": np.linalg.norm}
    exec(source, names)
    return names[name]
