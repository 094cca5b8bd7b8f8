"""The geometry of a cactus plot: problems solved, against the time allowed for each."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

WIDTH, HEIGHT = 960, 380
LEFT, RIGHT, TOP, BOTTOM = 64, 940, 14, 332
_SHORTEST = 0.001  # A logarithmic axis has no zero.
_MOST_POINTS = 600  # Of one curve; the plot is hardly more pixels wide.
_MARKED_UP_TO = 60

Point = tuple[float, float]


class Cactus(NamedTuple):
    curves: list[list[Point]]
    marked: bool  # Few enough problems to show a dot for each.
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]


def cactus(series: Sequence[Sequence[float]]) -> Cactus | None:
    """A curve for each list of rising times. None if there is no time to show."""
    ends = [max(time, _SHORTEST) for times in series if times for time in (times[0], times[-1])]
    if not ends:
        return None
    low = math.floor(math.log10(min(ends)))
    high = max(math.ceil(math.log10(max(ends))), low + 1)
    longest = max(map(len, series))
    step = _round_step(longest / 8)
    most = math.ceil(longest / step) * step

    def x(count: int) -> float:
        return round(LEFT + (RIGHT - LEFT) * count / most, 1)

    def y(seconds: float) -> float:
        height = (math.log10(max(seconds, _SHORTEST)) - low) / (high - low)
        return round(BOTTOM - (BOTTOM - TOP) * height, 1)

    return Cactus(
        [[(x(at + 1), y(times[at])) for at in _sampled(len(times))] for times in series],
        longest <= _MARKED_UP_TO,
        [(x(count), f"{count:,}") for count in range(0, most + 1, step)],
        [(y(10.0**power), f"{10.0**power:,g} s") for power in range(low, high + 1)],
    )


def _round_step(least: float) -> int:
    unit = int(10 ** math.floor(math.log10(max(least, 1))))
    return next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= least)


def _sampled(count: int) -> list[int]:
    if count <= _MOST_POINTS:
        return list(range(count))
    return [at * (count - 1) // (_MOST_POINTS - 1) for at in range(_MOST_POINTS)]
