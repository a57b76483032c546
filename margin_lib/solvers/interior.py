"""Nearly optimal multipliers, by Mehrotra's interior-point method.

Write y f(x) - 1 = surplus - slack, with both parts at least 0. By complementary slackness,
alpha surplus = 0 and (C - alpha) slack = 0. Ask instead that both products equal a small mu, take
a Newton step that keeps all four factors positive, lower mu, and repeat. In the code, `room` is
(alpha, C - alpha) and `gap` is (surplus, slack), and the sum of their products is the duality gap.
"""

from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from margin_lib.inputs import Array, Indices
from margin_lib.solvers.newton import Step, by_columns, by_rows

STEPS, INSIDE = 60, 0.99  # the most steps, and how much of the way to a bound each may go
CLOSE, ROUGH = 1e-9, 1e-6  # duality gaps / sum alpha: to stop at, and to stop at if steps stall
SETTLED = 0.02  # A row has settled if room / max(alpha) is under this times |y f(x) - 1|.
WORTH = 100  # the fewest settled rows that are worth dropping, if they are also a quarter of all
START = 2.0  # Each gap starts at the width of the band.
VANISHING = 0.75  # If the last step left less than this much of a room, it is tending to 0.


def interior_point(A: Array, y: Array, C: Array, intercept: bool, gram: bool) -> Array:
    """alpha for the points A, or for the Gram matrix A."""
    newton = by_rows if gram else by_columns
    A = A if gram else np.column_stack([A, np.full(len(y), intercept)])

    def descend(alpha: Array, rows: Indices, room: Array, gap: Array) -> tuple[Array, NDArray]:
        """alpha, and which points are inside the band, if only the multipliers of `rows` move."""
        w, b, last_room, may_drop = np.zeros(A.shape[1]), 0.0, room, True
        with suppress(np.linalg.LinAlgError):  # If the digits run out, keep what has been found.
            for _ in range(STEPS):
                error = np.vdot(room, gap) / alpha.sum()
                # Most rows soon settle at 0 or C. Go on without them, and check that they stay.
                share = room / C[rows]
                settled = np.minimum(*share) < SETTLED * share[0].max() * np.abs(gap[0] - gap[1])
                if (
                    may_drop
                    and error > ROUGH
                    and max(WORTH, len(rows) / 4) < settled.sum() < len(rows)
                ):
                    start, at_C = alpha.copy(), gap[1] > gap[0]
                    start[rows] = np.where(settled, C[rows] * at_C, room[0])
                    rest = (part.compress(~settled, axis=-1) for part in (rows, room, gap))
                    found, inside = descend(start, *rest)
                    if (inside[rows] == at_C)[settled].all():
                        return found, inside
                    may_drop = False
                step = newton(A, y, intercept, alpha, rows, 1 / (gap / room).sum(axis=0))
                new = _advance(step, room, gap)
                new_error = np.vdot(new[0], new[1]) / alpha.sum()
                if not new_error < (error if error < ROUGH else np.inf):
                    break
                last_room, (room, gap, w, b) = room, new
                alpha[rows] = room[0]
                if new_error < CLOSE:
                    break
        at_0, at_C = room < VANISHING * last_room
        alpha[rows] = np.where(at_0, 0, np.where(at_C, C[rows], room[0]))
        return alpha, y * (A @ w + b) < 1

    total = np.where(y > 0, C[y > 0].sum(), C[y < 0].sum())
    alpha = C / 2 * np.sqrt(total.min() / total)  # The larger class starts lower, to save steps.
    room = np.array([alpha, C - alpha])
    return descend(alpha, np.arange(len(y)), room, np.full_like(room, START))[0]


def _advance(step: Step, room: Array, gap: Array) -> tuple[Array, Array, Array, float]:
    """The next room, gap, w and b. A trial step towards mu = 0 shows how far mu can safely fall."""

    def towards(products: Array | float) -> tuple[Array, Array, float, Array, float]:
        """The relative changes in room and gap, how much of them is allowed, and w and b."""
        wanted = products / room
        change, w, b = step(1 + wanted[0] - wanted[1])
        d_room = np.array([change, -change]) / room
        d_gap = wanted / gap - 1 - d_room
        return d_room, d_gap, INSIDE / max(INSIDE, -d_room.min(), -d_gap.min()), w, b

    d_room, d_gap, t, _, _ = towards(0.0)
    now, omitted = np.vdot(room, gap), room * d_room * gap * d_gap  # Linear equations omit this.
    C = room[0] + room[1]  # A row with twice the C stands for two, and so has twice the mu.
    mu = C * (now / 2 / C.sum() * (1 - t + t**2 * omitted.sum() / now) ** 3)
    d_room, d_gap, t, w, b = towards(mu - omitted)
    return room * (1 + t * d_room), gap * (1 + t * d_gap), w, b
