"""Rough multipliers for a small Gram matrix, by lesson 7's method of moving two at a time (SMO).

Point i is on the margin when b = y_i - w.x_i. A point whose alpha y can rise needs a b of at least
that, and one whose alpha y can fall needs a b of at most that. Each step settles one conflict.
"""

import numpy as np

from margin_lib.inputs import Array

STEPS_A_ROW = 4
SMALL_CONFLICT = 1e-4  # With none larger, it is plain which points are on the margin.
NEAREST = 1e-12  # the squared distance that stands for 0, between two copies of a point


def by_pairs(K: Array, y: Array, C: Array) -> Array:
    """alpha, with 0 <= alpha <= C and sum alpha y = 0."""
    squared_distances = K.diagonal()[:, None] + K.diagonal() - 2 * K
    distances = np.sqrt(np.maximum(squared_distances, NEAREST))
    needed_b = y.copy()
    # How far each alpha y can move in each direction.
    room_above = np.where(y > 0, C, 0.0)
    room_below = np.where(y > 0, 0.0, C)

    for _ in range(STEPS_A_ROW * len(y)):
        i = np.where(room_above, needed_b, -np.inf).argmax()
        conflicts = np.where(room_below, needed_b[i] - needed_b, 0.0)
        j = (conflicts / distances[i]).argmax()  # the partner that raises the dual objective most
        if conflicts[j] < SMALL_CONFLICT:
            break
        step = min(conflicts[j] / distances[i, j] ** 2, room_above[i], room_below[j])
        room_above[i] -= step
        room_below[i] += step
        room_above[j] += step
        room_below[j] -= step
        needed_b -= step * (K[i] - K[j])

    alpha = np.where(y > 0, room_below, room_above)
    room_to_C = np.where(y > 0, room_above, room_below)
    return np.where(room_to_C > 0, np.minimum(alpha, C), C)
