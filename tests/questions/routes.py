"""A second route to every answer, from nothing but the numbers and the picture on the paper.

Each function takes the numbers in a question's text, in order, or its picture. It may also ask by
name for `parts`, the numbers given in each part, step or statement, and for `said`, the value that
each one states, or for the `options` of each part. It yields the right value of each, by a solver,
a search, an enumeration or a numerical derivative in place of the template's formula.

A step starts from what the earlier steps said, right or wrong, as the student's solution does.
Where a question asks what must or may be so, its route searches for an example.

The routes are in tests/lessons/. This file has the tools that several lessons use.
"""

import itertools

import numpy as np
from numpy.linalg import norm
from scipy import optimize, special

import margin_lib as ml
from margin_lib.scene.shapes import Arrow, Dots, Line, Text

REGISTERED = {}


def route(name):
    return lambda function: REGISTERED.setdefault(name, function)


def sample(numbers, d=2):
    rows = np.reshape(numbers, (-1, d + 1))
    return rows[:, :d], rows[:, d]


def letters_where(holds):
    return [letter for letter, true in zip("ABCDEFG", holds, strict=False) if true]


def shapes(panel, kind):
    return [shape for shape in panel.shapes if isinstance(shape, kind)]


def labelled_points(panel):
    points = [dots for dots in shapes(panel, Dots) if dots.marker in ("plus", "minus")]
    y = np.array([1 if dots.marker == "plus" else -1 for dots in points])
    return np.array([dots.points[0] for dots in points]), y


def plain_points(panel):
    return np.array(shapes(panel, Dots)[0].points)


def arrows(panel):
    return np.array([arrow.end for arrow in shapes(panel, Arrow)])


def written_weights(panel):
    return np.array([float(text.text) for text in shapes(panel, Text) if text.text[0] == "0"])


def equation(line):
    """A unit normal and a level."""
    start, end = np.array(line.points)
    normal = np.array([start[1] - end[1], end[0] - start[0]]) / norm(end - start)
    return normal, normal @ start


def shown_weights(panel):
    (w,) = arrows(panel)
    normal, level = equation(shapes(panel, Line)[0])
    assert np.allclose([abs(normal @ w), level], [norm(w), 0])
    return w


def through_origin(Z):
    return ml.hard_margin(np.array(Z, float), np.ones(len(Z)), intercept=False)


def signed_distance(x, y, w, b=0):
    """By projecting on to the boundary with a least-squares solver."""
    step = np.linalg.lstsq(np.array([w]), [np.dot(w, x) + b])[0]
    return y * np.sign(np.dot(w, x) + b) * norm(step)


def corners(d, p):
    """The corners of the unit ball."""
    if p == 1:
        return np.vstack([np.eye(d), -np.eye(d)])
    return np.array(list(itertools.product([-1, 1], repeat=d)))


def gradient(function, at, h=1e-5):
    steps = h * np.eye(len(at))
    return np.array([(function(at + step) - function(at - step)) / (2 * h) for step in steps])


def logistic(margins):
    return -special.log_expit(margins).sum()


def hinge(y, score):
    return np.clip(1 - y * score, 0, None)


# The first number is the 0 of max(0, u·x).


def network(a, U, x):
    return np.dot(a, np.clip(np.dot(U, x), 0, None))


def root(function, low=-1e4, high=1e4):
    return optimize.brentq(function, low, high)


def only_point_for(w):
    """The signed point whose hard-margin solution is w."""
    return w / (w @ w)


ANGLES = np.linspace(0, 2 * np.pi, 7200, endpoint=False)
CIRCLE = np.c_[np.cos(ANGLES), np.sin(ANGLES)]


def rows(numbers, d=2):
    return np.reshape(numbers, (-1, d))


def ticked(options, holds):
    return [option for option, true in zip(options, holds, strict=True) if true]


def is_separable(Z):
    return (np.array(Z) @ CIRCLE.T > 1e-9).all(axis=0).any()
