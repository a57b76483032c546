"""Every lab, found by its return type, in the worst states that a student can reach."""

import json
import re
from functools import partial
from itertools import product

import numpy as np
import pytest

from margin_lib import datasets
from margin_lib.labs import playground
from tests.labs import driving
from tests.labs.driving import choose, controls, every_lab, handles, press, send
from tests.lessons.found import TABLE_ROUTES

IN_LESSONS = {f"{make.__module__.split('.')[-1]}.{make.__name__}": make for make in every_lab()}
PLAYGROUNDS = {
    f"playground-intercept={intercept}-C={C}": partial(
        playground, *datasets.three_points(), intercept=intercept, C=C
    )
    for intercept, C in product([False, True], [None, 1.0])
}
LABS = IN_LESSONS | PLAYGROUNDS
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture(params=LABS)
def lab(request):
    return LABS[request.param]()


def assert_drawn(lab):
    frame = lab.frame
    assert not frame["problem"], f"{frame['problem']} in {lab.state}"
    assert frame["readout"]
    assert not re.search(r"\b(nan|inf)\b", json.dumps(frame, allow_nan=False)), lab.state


def move(lab, handle, axes, to):
    driving.move(lab, handle, axes, to)
    assert_drawn(lab)


def selectors(lab):
    """{label: values} for each slider and choice."""
    return {label: c.values for label, c in controls(lab).items() if hasattr(c, "values")}


def sizes(lab):
    return [panel["size"] for panel in lab.frame["panels"]]


def picture(lab):
    return [lab.frame[part] for part in ("panels", "readout", "goal", "success", "controls")]


def test_every_lab_has_a_route_by_its_table():
    assert TABLE_ROUTES.keys() == IN_LESSONS.keys()


def test_a_lab_starts_short_of_its_goal(lab):
    assert_drawn(lab)
    assert lab.scene.description and not lab.scene.success


def test_each_handle_in_the_corners_at_the_origin_and_on_another(lab):
    start = handles(lab)
    for handle, axes in start[:3] + start[3:][-3:]:
        for to in [*product(axes.xlim, axes.ylim), (0, 0), start[0][0].at, start[-1][0].at]:
            move(lab, handle, axes, to)
        press(lab, "Reset")
    assert_drawn(lab)


@pytest.mark.parametrize("slope", [(0, 0), (1, 0), (0, 1), (1, 1)], ids=str)
def test_all_handles_on_one_line_at_the_ends_of_each_control(lab, slope):
    for i, (handle, axes) in enumerate(handles(lab)):
        move(lab, handle, axes, np.multiply(slope, 2 * axes.step * i))
    for label, values in selectors(lab).items():
        for value in values[-1], values[0]:
            choose(lab, label, value)
            assert_drawn(lab)


def test_every_combination_of_extreme_controls(lab):
    choices = selectors(lab)
    for ends in product([0, -1], repeat=len(choices)):
        for (label, values), end in zip(choices.items(), ends, strict=True):
            choose(lab, label, values[end])
        assert_drawn(lab)


def test_a_random_session_can_be_reset_and_undone(lab):
    rng = np.random.default_rng(0)
    start = picture(lab)
    start_sizes = sizes(lab)
    for _ in range(30):
        things = [*handles(lab)[:8], *(label for label in controls(lab) if label != "Reset")]
        thing = things[rng.integers(len(things))]
        if isinstance(thing, tuple):
            move(
                lab,
                *thing,
                [rng.choice(np.linspace(*lim, 5)) for lim in (thing[1].xlim, thing[1].ylim)],
            )
        elif values := selectors(lab).get(thing):
            choose(lab, thing, values[rng.integers(len(values))])
        else:
            press(lab, thing)
        assert_drawn(lab)
        assert sizes(lab) == start_sizes, "the picture jumped"
    left = picture(lab)
    press(lab, "Reset")
    assert picture(lab) == start
    if left != start:
        press(lab, "Undo")
        assert picture(lab) == left
    while controls(lab)["Undo"].enabled:
        press(lab, "Undo")
    assert picture(lab) == start


@pytest.mark.parametrize("name", [name for name, make in LABS.items() if make().editable])
def test_editing_down_to_one_class_and_one_point(name):
    lab = LABS[name]()
    for row in np.flatnonzero(lab.state.y < 0):
        send(lab, "relabel", handle=f"point-{row}")
        assert_drawn(lab)
    for _ in lab.state.y:
        send(lab, "remove", handle="point-0")
        assert_drawn(lab)
    press(lab, "Add −")
    assert_drawn(lab)
    assert lab.state.y.tolist() == [1, -1]
