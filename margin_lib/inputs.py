"""Turn what a caller passes into checked float arrays, or say what is wrong with it."""

import math
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike, NDArray

from margin_lib.words import listed

Array = NDArray[np.float64]
Indices = NDArray[np.intp]

FORGIVEN = 1e-8  # asymmetry, or a negative eigenvalue, that rounding could have put into a K
SHORTEST = 1e-7  # A K_ii this small, beside the largest, carries the rounding error of larger ones.
STRIP = 64  # K and its transpose are compared in strips this wide, which fit in the cache.
IN_FLOAT64 = "If K came from float32 features, compute it again from X.astype(float)."


def as_numbers(values: ArrayLike, name: str) -> Array:
    """A finite float array. It may share memory with `values`, so never write to it."""
    try:
        array = np.asarray(values)
        if array.dtype.kind in "cmM":
            raise TypeError(f"its entries are of type {array.dtype}")
        array = array.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a rectangular array of real numbers: {error}") from None
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked entries. Remove them or fill them in.")
    if not np.isfinite(array).all():
        where = tuple(np.argwhere(~np.isfinite(array))[0]) if array.ndim else ()
        entry = f"{name}[{', '.join(map(str, where))}]" if where else name
        raise ValueError(f"{entry} is {array[where]}. Remove it or replace it by a finite number.")
    return array


def as_number(value: ArrayLike, name: str) -> float:
    """One finite number."""
    array = as_numbers(value, name)
    if array.size != 1:
        raise ValueError(f"{name} must be one number, but it has shape {array.shape}.")
    return array.item()


def as_whole_number(value: object, name: str, least: int) -> int:
    """A Python integer, which cannot overflow."""
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, at least {least}, not {value!r}.")
    return int(value)


def as_labels(y: ArrayLike) -> Array:
    """Labels as -1.0 and +1.0. The labels 0 and 1, or False and True, mean the same.

    >>> as_labels([0, 1, 1])
    array([-1.,  1.,  1.])
    """
    remedy = "Labels must be -1 and +1, or 0 and 1: try np.where(y == positive_class, 1, -1)."
    try:
        labels = as_numbers(y, "y")
    except ValueError as error:
        raise ValueError(f"{str(error).rstrip('.')}. {remedy}") from None
    positive = labels == 1
    others = labels[~positive]
    if not ((others == -1).all() or (others == 0).all()):
        found = np.unique(labels)
        shown = listed([f"{value:g}" for value in found[:7]])
        raise ValueError(f"y has the values {shown}. {remedy}")
    return np.where(positive, 1.0, -1.0)


def as_sample(X: ArrayLike, y: ArrayLike, *, intercept: bool = False) -> tuple[Array, Array]:
    """A sample: an n x d matrix and n labels. Fitting an intercept needs both classes."""
    if not isinstance(intercept, bool | np.bool_):
        raise ValueError(f"intercept must be True or False, not {intercept!r}.")
    X = as_numbers(X, "X")
    y = as_labels(y)
    if X.size == 0:
        raise ValueError(f"X is empty (shape {X.shape}). Give at least one point and one feature.")
    if X.ndim != 2:
        raise ValueError(
            f"X must have one row for each point, but it has shape {X.shape}. Use "
            "X.reshape(-1, 1) for a single feature, or X.reshape(1, -1) for a single point."
        )
    if y.shape != (len(X),):
        raise ValueError(
            f"X has {len(X)} rows, but y has shape {y.shape}. Give one label for each row, "
            "as a flat list."
        )
    if intercept and (y == y[0]).all():
        raise ValueError(
            f"Every label is {y[0]:+.0f}. With an intercept the boundary could move away for ever: "
            "add a point of the other class, or use intercept=False."
        )
    return X, y


def as_gram(K: ArrayLike, y: ArrayLike, intercept: bool) -> tuple[Array, Array, Array, float]:
    """A symmetric K / scale^2 with entries under 4, its labels, its points' lengths, and scale."""
    K = as_numbers(K, "K")
    y = as_labels(y)
    if y.ndim != 1 or K.shape != (len(y), len(y)) or K.size == 0:
        raise ValueError(
            f"K must be the n x n matrix of k(x_i, x_j) for n >= 1 labels, but K has shape "
            f"{K.shape} and y has shape {y.shape}. For the linear kernel, K = X @ X.T."
        )
    as_sample(K[:, :1], y, intercept=intercept)
    scale = math.ldexp(1.0, (math.frexp(max(K.max(), -K.min()))[1] - 1) // 2)
    K = K if scale == 1 else K / (scale * scale)
    size = np.sqrt(np.maximum(K.diagonal(), SHORTEST))
    for top in range(0, len(K), STRIP):
        uneven = np.abs(K[top:, top : top + STRIP] - K[top : top + STRIP, top:].T)
        if uneven.max() <= FORGIVEN * size.min() ** 2:  # Most are spared the full comparison.
            continue
        allowed = FORGIVEN * np.outer(size[top:], size[top : top + STRIP])
        for i, j in top + np.argwhere(uneven > allowed)[:1]:
            raise ValueError(
                f"K is not symmetric: K[{i}, {j}] differs from K[{j}, {i}]. A Gram matrix holds "
                f"k(x_i, x_j) for one list of points against itself. {IN_FLOAT64}"
            )
    return K, y, size, scale


def as_penalties(C: ArrayLike, n: int, hard_margin: str) -> Array:
    """The penalty on a unit of slack for each of n rows, from one positive number or from n."""
    if isinstance(C, float) and np.isposinf(C):
        raise ValueError(f"C must be finite. An infinite C is the hard margin: use {hard_margin}.")
    C = as_numbers(C, "C")
    if C.size != 1 and C.shape != (n,):
        raise ValueError(
            f"C must be one number, or one for each of the {n} rows, but it has shape {C.shape}."
        )
    if C.min() <= 0:
        raise ValueError(f"C is the penalty on slack and must be positive, not {C.min():g}.")
    return np.full(n, C.ravel())


def as_weights(w: ArrayLike, d: int) -> Array:
    """A weight vector for d features."""
    w = np.atleast_1d(as_numbers(w, "w"))
    if w.shape != (d,):
        raise ValueError(
            f"The points have {d} features, but w has shape {w.shape}. Give one weight for each "
            "feature, as a flat list, and pass an intercept as b."
        )
    return w
