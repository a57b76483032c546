"""Read a student's network with one hidden layer, for the checks of lessons 16 and 17."""

from typing import Any

import numpy as np

from margin_lib.exercises.checking import Wrong, numbers
from margin_lib.inputs import Array


def network_output(U: Array, a: Array, X: Array) -> Array:
    return np.maximum(X @ U.T, 0) @ a


def total_size(U: Array, a: Array) -> float:
    """The lessons' A, which is the sum of |aⱼ| ‖uⱼ‖."""
    return abs(a) @ np.linalg.norm(U, axis=1)


def read_network(input_weights: Any, output_weights: Any, d: int) -> tuple[Array, Array]:
    """A network that the student built, with any number of neurons."""
    U = numbers(input_weights, "The list of input weights")
    if U.ndim != 2 or U.shape[1] != d or not len(U):
        raise Wrong(f"Give one row for each neuron, with {d} input weights in each row.")
    a = numbers(output_weights, "The list of output weights").ravel()
    if len(a) != len(U):
        raise Wrong(
            f"Give one output weight for each neuron. You have {len(a)}, for {len(U)} rows of "
            "input weights."
        )
    return U, a
