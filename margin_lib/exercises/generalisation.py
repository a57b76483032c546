"""Checks for lesson 17."""

from itertools import product
from math import log, sqrt
from typing import Any

import numpy as np

from margin_lib.exercises.checking import Wrong, call, expect, numbers, on, shown
from margin_lib.exercises.networks import network_output, read_network, total_size
from margin_lib.exercises.rounding import ROUNDING
from margin_lib.exercises.verdict import exercise
from margin_lib.inputs import Array

CORNERS = np.array([[1.0, 1], [1, -1], [-1, 1], [-1, -1]])
GOAL_MARGIN = 0.45  # the margin that Exercise 4 asks for. The true rule has 0.354.


def _network(input_weights: Any, output_weights: Any, d: int) -> tuple[Array, Array]:
    """A network that the student built, rescaled so that A = 1."""
    U, a = read_network(input_weights, output_weights, d)
    A = total_size(U, a)
    if not A:
        raise Wrong("This network has A = 0, so its output is always 0.")
    return U, a / A


def _margins(U: Array, a: Array, X: Array, y: Array) -> Array:
    return y * network_output(U, a, X)


@exercise
def bound_by_hand(size: Any, loss: Any, bound: Any) -> str:
    expect(
        size,
        10,
        {
            "Use the absolute values of the output weights.": 2,
            "That is ‖θ‖². The sum A multiplies the two sizes of each neuron.": 34.25,
            "Each output weight must be multiplied by the length of its input weights.": 5.5,
        },
        "For each neuron, multiply |aⱼ| by ‖uⱼ‖.",
        "The sum A",
    )
    expect(
        loss,
        0.068,
        {
            "(a) is right. Divide the outputs by A before you compare them with ρ.": 0.02,
            "(a) is right. A margin between 0 and ρ has a loss of less than 1.": 0.1,
            "(a) is right. The errors have a ramp loss too.": 0.048,
            "(a) is right. The ramp loss is never above 1.": 0.072,
            "(a) is right. Between 0 and ρ the loss is 1 − t/ρ, and not t/ρ.": 0.052,
        },
        "(a) is right. Find the ramp loss of each of the three groups, and take their weighted "
        "mean.",
        "The mean ramp loss",
    )
    chance = sqrt(log(20) / 80_000)
    expect(
        bound,
        0.188 + chance,
        {
            "(a) and (b) are right. You used the constant for linear classifiers.": 0.128 + chance,
            "(a) and (b) are right. The bound has three terms.": 0.188,
            "(a) and (b) are right. Add the mean ramp loss too.": 0.12 + chance,
        },
        "(a) and (b) are right. For (c), add the three terms of Theorem 17.2.",
        "The bound",
    )
    return "You used the neurons only to find A. Their number played no part."


def _check_fit(function: Any, y: Array) -> None:
    result = call(function, y=y)
    n = len(y)
    inputs = on({"y": y})
    if not isinstance(result, tuple | list) or len(result) != 2:
        raise Wrong(f"Return two arrays: U, and then a.\n{inputs}")
    try:
        U, a = _network(result[0], result[1], d=n)
    except Wrong as problem:
        raise Wrong(f"{problem}\n{inputs}") from None
    margins = _margins(U, a, np.eye(n), y)
    if margins.min() <= 0:
        raise Wrong(
            f"Point {margins.argmin() + 1} is an error. It needs an active neuron whose output "
            f"weight has the sign of its label. An output of 0 is an error too.\n{inputs}"
        )
    if margins.min() >= (1 - ROUNDING) / sqrt(2 * n):
        return
    advice = "Which weights add to A, and raise no margin that is among the smallest?"
    if np.isclose(margins.min(), 1 / n):
        advice = "That is 1/n, as with one neuron for each point. Can points share a neuron?"
    raise Wrong(
        f"The labels are fitted, but the ℓ₁ margin is {shown(margins.min())}, and it must be at "
        f"least {shown(1 / sqrt(2 * n))}. {advice}\n{inputs}"
    )


@exercise
def fit_any_labels(function: Any) -> str:
    many = np.random.default_rng(0).choice([-1.0, 1.0], 50)
    for y in [1, -1, -1, 1, 1, -1], [-1, 1, -1, -1, -1, -1, -1], [1, 1, 1], [-1], many:
        _check_fit(function, np.array(y, dtype=float))
    return (
        "Random labels always reach 0.7 R/√n on these points. So only the constant in "
        "Proposition 17.1 could be improved."
    )


@exercise
def near_the_start(kernel: Any, larger: Any) -> str:
    expect(
        kernel,
        45,
        {
            "That is the part from the output weights. The input weights have gradients too.": 9,
            "That is the part from the input weights. The output weights have gradients too.": 36,
            "The output weight appears in both gradients, so it is squared.": 21,
            "A neuron adds to the kernel only if it is active at both points.": 60,
        },
        "Find which neurons are active at both points. Each of them adds two terms.",
        "The value of the kernel",
    )
    expect(
        larger,
        9000,
        {
            "(a) is right. The outputs cancel. But the kernel has aⱼ², and not aⱼ.": 0,
            "(a) is right. The partners add to the kernel too.": 4500,
            "(a) is right. Both of the two gradients grow with the weights.": 900,
            "(a) is right. The output grows by 100, but its gradient grows only by 10.": 900_000,
        },
        "(a) is right. For (b), find what a partner adds, and then the effect of the factor 10.",
        "The value for the larger neurons",
    )
    return "The output is 0 everywhere, but the kernel is not. So this network can learn."


@exercise
def wide_and_wrong(third: Any, U: Any, a: Any) -> str:
    third = numbers(third, "The list of third features", (4,))
    if not np.isin(third, (-1, 1)).all():
        raise Wrong("Each third feature must be +1 or −1.")
    U, a = _network(U, a, d=3)
    margins = _margins(U, a, np.column_stack([CORNERS, third]), -CORNERS.prod(axis=1))
    if margins.min() <= ROUNDING:
        raise Wrong(f"Point {margins.argmin() + 1} of your sample is an error.")
    if margins.min() < GOAL_MARGIN * (1 - ROUNDING):
        raise Wrong(
            f"The sample is fitted, but the ℓ₁ margin is {shown(margins.min())}. With features 1 "
            "and 2 alone, no network has more than 0.354. Could the third feature, by bad luck, "
            "offer a simpler rule?"
        )
    population = np.array(list(product([-1.0, 1.0], repeat=3)))
    risk = np.mean(_margins(U, a, population, -population[:, 0] * population[:, 1]) <= ROUNDING)
    if risk < 0.5:
        raise Wrong(f"The margin is wide enough, but the risk is only {risk:g}.")
    return (
        f"Your network has the margin {margins.min():.3f} and the risk {risk:g}. The true rule has "
        "the margin 0.354 and the risk 0. On this sample, maximising the margin is a mistake."
    )
