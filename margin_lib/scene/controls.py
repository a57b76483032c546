"""A lab's sliders and buttons. Each slider or choice sets the field of the state that it names."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Slider:
    """One of `values`, shown as `text(value)`, and never above `limit(state)` if that is given.

    With play=True a button runs through the values.
    """

    field: str
    label: str
    values: Collection[float]
    text: Callable[[float], str] = "{:g}".format
    play: bool = False
    limit: Callable[[Any], float] | None = None

    def allowed(self, state: Any) -> list[float]:
        """The values that are within the limit."""
        last = self.limit(state) if self.limit else max(self.values)
        return [value for value in self.values if value <= last]


def round_values(low: int, high: int) -> list[float]:
    """Stops for a logarithmic slider from 10^low to 10^high.

    >>> round_values(-1, 1)
    [0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0]
    """
    return [float(f"{k}e{power}") for power in range(low, high + 1) for k in (1, 2, 5)][:-2]


@dataclass(frozen=True)
class Choice:
    """One of a few `options`, given as {text: value}."""

    field: str
    label: str
    options: Mapping[str, Any]


@dataclass(frozen=True)
class Button:
    """Replaces the state by `action(state)`. It is greyed out unless `enabled(state)`."""

    label: str
    action: Callable[[Any], Any]
    enabled: Callable[[Any], bool] = lambda state: True


@dataclass(frozen=True)
class Play:
    """A button that replaces the state by `step(state)` again and again, until it is paused.

    The student can drag meanwhile. A step waits for the picture of the last one, and steps are at
    least `interval` milliseconds apart.
    """

    label: str
    step: Callable[[Any], Any]
    interval: int = 50


Control = Slider | Choice | Button | Play
