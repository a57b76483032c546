"""Nearly optimal multipliers, by Mehrotra's interior-point method.

Write y f(x) - 1 = surplus - slack, with both parts at least 0. By complementary slackness,
alpha surplus = 0 and (C - alpha) slack = 0. Ask instead that both products equal a small mu, take
a Newton step that keeps all four factors positive, lower mu, and repeat. In the code, `room` is
(alpha, C - alpha) and `gap` is (surplus, slack), and the sum of their products is the duality gap.
"""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from margin_lib.inputs import Array, Indices
from margin_lib.solvers.newton import NewtonStep, by_columns, by_rows

MOST_STEPS = 60
INSIDE = 0.99  # how much of the way to a bound a step may go
CLOSE = 1e-9  # the duality gap / sum alpha at which to stop
ROUGH = 1e-6  # and the one at which to stop if a step brings no progress
SETTLED = 0.02  # A row has settled if room / max(alpha) is under this times |y f(x) - 1|.
WORTH_DROPPING = 100  # the fewest settled rows to drop, if they are also a quarter of all
FIRST_GAP = 2.0  # the width of the band
VANISHING = 0.75  # If the last step left less than this much of a room, it is tending to 0.


class Direction(NamedTuple):
    """One Newton step."""

    room: Array  # the relative change in each room
    gap: Array  # and in each gap
    length: float  # how much of the step keeps them all positive
    w: Array
    b: float


def interior_point(A: Array, y: Array, C: Array, intercept: bool, gram: bool) -> Array:
    """alpha for the points A, or for the Gram matrix A."""
    newton = by_rows if gram else by_columns
    if not gram:
        A = np.column_stack([A, np.full(len(y), intercept)])

    def descend(alpha: Array, rows: Indices, room: Array, gap: Array) -> tuple[Array, NDArray]:
        """alpha, and which points are inside the band, if only the multipliers of `rows` move."""
        w = np.zeros(A.shape[1])
        b = 0.0
        last_room = room
        may_drop = True
        with suppress(np.linalg.LinAlgError):  # If the digits run out, keep what has been found.
            for _ in range(MOST_STEPS):
                error = np.vdot(room, gap) / alpha.sum()

                # Most rows soon settle at 0 or C. Go on without them, and check that they stay.
                settled = _settled(room / C[rows], gap)
                are_many = max(WORTH_DROPPING, len(rows) / 4) < settled.sum() < len(rows)
                if may_drop and error > ROUGH and are_many:
                    at_C = gap[1] > gap[0]
                    start = alpha.copy()
                    start[rows] = np.where(settled, C[rows] * at_C, room[0])
                    rest = (part.compress(~settled, axis=-1) for part in (rows, room, gap))
                    found, inside = descend(start, *rest)
                    if (inside[rows] == at_C)[settled].all():
                        return found, inside
                    may_drop = False

                weight = 1 / (gap / room).sum(axis=0)
                direction = _direction(newton(A, y, intercept, alpha, rows, weight), room, gap)
                new_room = room * (1 + direction.length * direction.room)
                new_gap = gap * (1 + direction.length * direction.gap)
                new_error = np.vdot(new_room, new_gap) / alpha.sum()
                if not new_error < (error if error < ROUGH else np.inf):
                    break
                last_room = room
                room = new_room
                gap = new_gap
                w = direction.w
                b = direction.b
                alpha[rows] = room[0]
                if new_error < CLOSE:
                    break
        at_0, at_C = room < VANISHING * last_room
        alpha[rows] = np.where(at_0, 0, np.where(at_C, C[rows], room[0]))
        return alpha, y * (A @ w + b) < 1

    # The larger class starts lower, to save steps.
    class_totals = np.where(y > 0, C[y > 0].sum(), C[y < 0].sum())
    alpha = C / 2 * np.sqrt(class_totals.min() / class_totals)
    room = np.array([alpha, C - alpha])
    alpha, _ = descend(alpha, np.arange(len(y)), room, np.full_like(room, FIRST_GAP))
    return alpha


def _settled(share: Array, gap: Array) -> NDArray:
    """The rows that are plainly heading for a bound. `share` is the room, as a part of C."""
    excess = gap[0] - gap[1]
    return np.minimum(share[0], share[1]) < SETTLED * share[0].max() * np.abs(excess)


def _direction(step: NewtonStep, room: Array, gap: Array) -> Direction:
    """A trial step towards mu = 0 shows how far mu can safely fall."""

    def towards(products: Array | float) -> Direction:
        wanted = products / room
        change, w, b = step(1 + wanted[0] - wanted[1])
        room_change = np.array([change, -change]) / room
        gap_change = wanted / gap - 1 - room_change
        length = INSIDE / max(INSIDE, -room_change.min(), -gap_change.min())
        return Direction(room_change, gap_change, length, w, b)

    trial = towards(0.0)
    duality_gap = np.vdot(room, gap)
    omitted = room * trial.room * gap * trial.gap  # Linear equations omit this product.
    share_left = 1 - trial.length + trial.length**2 * omitted.sum() / duality_gap
    C = room[0] + room[1]  # A row with twice the C stands for two, and so has twice the mu.
    mu = C * (duality_gap / 2 / C.sum() * share_left**3)
    return towards(mu - omitted)
