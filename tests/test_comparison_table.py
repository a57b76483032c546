"""The table of models that gains a row in each lesson of Part IV."""

from itertools import pairwise

import nbformat

from margin_lib.course import notebooks_folder
from margin_lib.syllabus import LESSONS, CoursePart


def table_lines(lesson):
    path = notebooks_folder() / lesson.file
    (source,) = (c.source for c in nbformat.read(path, 4).cells if "| Model and" in c.source)
    return [line for line in source.splitlines() if line.startswith("|")]


TABLES = [table_lines(lesson) for lesson in LESSONS if lesson.part is CoursePart.MODERN]


def test_each_table_is_the_one_before_with_one_more_row():
    assert len(TABLES) > 1
    for earlier, later in pairwise(TABLES):
        assert later[:-1] == [line.replace("**", "") for line in earlier]


def test_each_table_has_three_columns_and_only_its_own_model_in_bold():
    for lines in TABLES:
        assert {line.count("|") - 1 for line in lines} == {3}
        assert [line for line in lines if "**" in line] == lines[-1:]
