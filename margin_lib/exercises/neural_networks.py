"""Checks for lesson 16."""

from math import sqrt
from typing import Any

import numpy as np
from numpy.linalg import norm

from margin_lib.exercises.checking import Wrong, call, compare, expect, numbers, on, shown
from margin_lib.exercises.networks import network_output, read_network, total_size
from margin_lib.exercises.rounding import ROUNDING
from margin_lib.exercises.verdict import exercise
from margin_lib.inputs import Array

LOOSE = 0.01  # the certified radius that Exercise 3 asks for


@exercise
def by_hand(output: Any, margin: Any, rescaled: Any) -> str:
    expect(
        output,
        3,
        {
            "A neuron whose dot product is negative has the output 0.": -1,
            "The ReLU is max(0, t), and not the absolute value. Apply it to each dot product "
            "before you multiply by the output weight, which may be negative.": 7,
            "Multiply each neuron's output by its output weight.": 8,
        },
        "Find the three dot products, apply the ReLU to each, and use the output weights.",
        "The score f(x)",
    )
    expect(
        margin,
        3 / 51,
        {
            "(a) is right. The output grows like the square of the scale of θ.": 3 / sqrt(51),
            "(a) is right. θ holds the output weights too.": 3 / 30,
            "(a) is right. θ holds the weights of every neuron, active or not.": 3 / 43,
        },
        "(a) is right. For (b), add the squares of all nine weights.",
        "The normalised margin",
    )
    expect(
        rescaled,
        3 / 26,
        {
            "(a) and (b) are right. Look at the factor 2 in Theorem 16.1.": 3 / 13,
            "(a) and (b) are right. Use the absolute values of the output weights.": 3 / 10,
            "(a) and (b) are right. One neuron is missing from your A. Every neuron counts, even "
            "if it is not active at x, or has a negative output weight.": 3 / 18,
            "(a) and (b) are right. That rescales every ‖uⱼ‖ to 1. Another choice gives a smaller "
            "‖θ‖².": 3 / 60,
            "(a) and (b) are right. Rescaling one neuron at a time does change ‖θ‖.": 3 / 51,
        },
        "(a) and (b) are right. For (c), Theorem 16.1 gives the smallest ‖θ‖².",
        "The margin after rescaling",
    )
    return "The function is the same, and the normalised margin has nearly doubled."


def _undefined(arrays: Any) -> bool:
    """Whether there is a nan or an infinity in any of these, if they are arrays of numbers."""
    try:
        return not all(np.isfinite(np.asarray(part, dtype=float)).all() for part in arrays)
    except (TypeError, ValueError):
        return False


def _check_rescaling(function: Any, U: Array, a: Array) -> None:
    result = call(function, U=U, a=a)
    inputs = on({"U": U, "a": a})
    if not isinstance(result, tuple | list) or len(result) != 2:
        raise Wrong(f"Return two arrays: the new U, and then the new a.\n{inputs}")
    has_zeros = not (a * norm(U, axis=1)).all()
    if _undefined(result):
        if has_zeros:
            cause = "A neuron with aⱼ = 0 or uⱼ = 0 needs care. Did you divide by 0?"
        else:
            cause = "Did you take the square root of a negative number? An aⱼ may be negative."
        raise Wrong(f"Your result holds nan or infinity. {cause}\n{inputs}")
    try:
        new_U, new_a = read_network(result[0], result[1], d=U.shape[1])
    except Wrong as problem:
        raise Wrong(f"Return the new U, and then the new a. {problem}\n{inputs}") from None
    X = np.random.default_rng(0).normal(size=(50, U.shape[1]))
    outputs = network_output(new_U, new_a, X)
    if not np.allclose(outputs, network_output(U, a, X), ROUNDING):
        if np.allclose(outputs, network_output(U, abs(a), X), ROUNDING):
            raise Wrong(f"The output weights have lost their signs.\n{inputs}")
        raise Wrong(
            "The new network computes another function. If uⱼ is multiplied by c > 0, what must "
            f"happen to aⱼ?\n{inputs}"
        )
    square = norm(new_U) ** 2 + norm(new_a) ** 2
    if square > 2 * total_size(U, a) * (1 + ROUNDING):
        advice = "When does each neuron give equality in the proof of Theorem 16.1?"
        if has_zeros:
            advice = "A neuron with aⱼ = 0 or uⱼ = 0 adds nothing to A. What does it add to ‖θ‖²?"
        raise Wrong(
            f"The function is unchanged, but ‖θ‖² = {square:.7g} can be smaller. {advice}\n{inputs}"
        )


@exercise
def rescale(function: Any) -> str:
    rng = np.random.default_rng(0)
    for U, a in [
        (np.array([[3.0, 4]]), np.array([20.0])),
        (np.array([[3.0, 4], [0, -2], [1, 0]]), np.array([1.0, 2, -4])),
        (rng.normal(size=(6, 4)), rng.normal(size=6)),
        (np.array([[3.0, 4], [0, 0], [1, 2]]), np.array([-1.0, 2, 0])),
    ]:
        _check_rescaling(function, U, a)
    return "Every neuron now has |aⱼ| = ‖uⱼ‖, and ‖θ‖² is twice the sum in Theorem 16.1."


@exercise
def loose_certificate(U: Any, a: Any) -> str:
    U, a = read_network(U, a, d=2)
    # Both functions are linear between the rays on which a neuron switches on, and the axes.
    nonzero = U[U.any(axis=1)]
    at_right_angles = nonzero[:, ::-1] * (1, -1)
    kinks = np.vstack([np.eye(2), at_right_angles])
    rays = np.vstack([kinks, -kinks])
    rays /= norm(rays, axis=1, keepdims=True)
    for x, found in zip(rays, network_output(U, a, rays), strict=True):
        if abs(found - max(0, x[0])) > ROUNDING:
            raise Wrong(
                f"At x = {shown(x)} your network has the output {shown(found)}, and it should "
                f"have {shown(max(0, x[0]))}. Start from one neuron that gives the right function."
            )
    radius = 1 / total_size(U, a)
    if radius > LOOSE * (1 + ROUNDING):
        raise Wrong(
            f"The function is right, but the certified radius is {radius:.7g}. Rescaling a neuron "
            "does not change A. Can further neurons add to A, and add nothing to f?"
        )
    return (
        f"The bound certifies {radius:.3g}, and the true distance is 1. A small certified radius "
        "does not show that an adversarial example exists."
    )


def _gradient(U: Array, a: Array, X: Array, r: Array) -> Array:
    """With respect to U, if the loss has the derivative -r[i] with respect to output i."""
    return -a[:, None] * ((X @ U.T > 0).T * r) @ X


def _logistic_r(U: Array, a: Array, X: Array, y: Array) -> Array:
    return y / (1 + np.exp(y * network_output(U, a, X)))


def _logistic_gradient(U: Array, a: Array, X: Array, y: Array) -> Array:
    return _gradient(U, a, X, _logistic_r(U, a, X, y))


@exercise
def input_gradient(function: Any) -> str:
    rng = np.random.default_rng(0)
    cases = [
        (np.array([[1.0, 0], [0, -1]]), np.array([2.0, 1]), np.array([[1.0, 2]]), np.array([-1.0])),
        (
            rng.normal(size=(4, 3)),
            rng.normal(size=4),
            rng.normal(size=(5, 3)),
            np.array([1.0, -1, 1, 1, -1]),
        ),
    ]
    compare(
        function,
        [dict(zip(["U", "a", "X", "y", "decay"], [*case, 0.5], strict=True)) for case in cases],
        lambda U, a, X, y, decay: _logistic_gradient(U, a, X, y) + decay * U,
        {
            "That is the direction of descent. The gradient has the opposite sign.": (
                lambda U, a, X, y, decay: -_logistic_gradient(U, a, X, y) - decay * U
            ),
            "The two terms have opposite signs. The lesson's dU is minus a gradient.": (
                lambda U, a, X, y, decay: -_logistic_gradient(U, a, X, y) + decay * U
            ),
            "The gradient of the weight decay is missing.": (
                lambda U, a, X, y, decay: _logistic_gradient(U, a, X, y)
            ),
            "The weight decay has a factor ½.": (
                lambda U, a, X, y, decay: _logistic_gradient(U, a, X, y) + 2 * decay * U
            ),
            "That is for the exponential loss. Differentiate the logistic loss.": (
                lambda U, a, X, y, decay: (
                    _gradient(U, a, X, y * np.exp(-y * network_output(U, a, X))) + decay * U
                )
            ),
            "A point adds nothing to the gradient of a neuron that is not active there.": (
                lambda U, a, X, y, decay: -np.outer(a, _logistic_r(U, a, X, y) @ X) + decay * U
            ),
        },
        "Follow the three steps of backpropagation. Only the first depends on the loss.",
    )
    return "A neuron that is active at no point feels only the weight decay, and shrinks to 0."


@exercise
def poor_start(U: Any) -> str:
    U = numbers(U, "The list of input weights", (2, 2))
    # The points are the two unit vectors, so entry (j, i) of U is neuron j's input at point i.
    is_active = U > 0
    for point, is_correct in zip(["(1, 0)", "(0, 1)"], is_active.any(axis=0), strict=True):
        if not is_correct:
            raise Wrong(f"The output at {point} is 0, which is an error. Start with no error.")
    for j, row in enumerate(is_active, start=1):
        if row.all():
            raise Wrong(
                f"Neuron {j} is active at both points, so both of them pull on it. It grows, and "
                "turns towards (1, 1), so training does approach the best margin."
            )
    return (
        "A point never pulls on a neuron that is not active there. So each neuron stays with its "
        "own point, and the normalised margin tends to 1/4."
    )
