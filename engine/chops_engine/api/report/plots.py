"""The geometry of the report's plots, in percent of their width and height."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from ...checks.verdicts import Recall
from ..results import CaseResult

_BINS = 18
_BULK = 0.9
"""The share of the margins that sets the scale. The outermost bins take in the rest."""
_ROUND_STEPS = (1, 2, 5, 10)
_TICKS = 4
_HEADROOM = 0.02


class Bin(NamedTuple):
    label: str
    cases: int
    height: float
    tone: Literal["good", "bad"]
    tick: str
    """The value at its left edge, if that is marked."""


class Tick(NamedTuple):
    y: float
    label: str


class Point(NamedTuple):
    x: float
    first: float
    top3: float


class Trend(NamedTuple):
    points: list[Point]
    ticks: list[Tick]


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(step * power for step in _ROUND_STEPS if step * power >= least)


def histogram(cases: Sequence[CaseResult]) -> list[Bin]:
    """The margins of the cases that expect a page, with an edge at zero."""
    margins = sorted(case.margin for case in cases if case.expect and case.margin is not None)
    if not margins:
        return []
    cut = int(len(margins) * (1 - _BULK) / 2)
    low, high = min(0.0, margins[cut]), max(0.0, margins[-1 - cut])
    step = _round_step((high - low) / _BINS or 1)
    first, last = min(-1, math.floor(low / step)), math.floor(high / step)
    counts = Counter(min(last, max(first, math.floor(margin / step))) for margin in margins)

    def bins() -> Iterator[Bin]:
        for at in range(first, last + 1):
            start, end = f"{at * step:g}", f"{(at + 1) * step:g}"
            label = {first: f"below {end}", last: f"{start} or more"}.get(at, f"{start} to {end}")
            height = 100 * counts[at] / max(counts.values())
            tick = start if at % 2 == 0 and at != first else ""
            yield Bin(label, counts[at], height, "bad" if at < 0 else "good", tick)

    return list(bins())


def trend(recalls: Sequence[Recall]) -> Trend:
    """Recall at one and at three, on an axis that spans just what they do."""
    shares = [(recall.first / recall.cases, recall.top3 / recall.cases) for recall in recalls]
    low, high = min(map(min, shares)) - _HEADROOM, max(map(max, shares)) + _HEADROOM
    step = round(_round_step(100 * (high - low) / _TICKS))
    bottom = max(0, math.floor(100 * low / step) * step)
    top = min(100, math.ceil(100 * high / step) * step)

    def y(percent: float) -> float:
        return round(100 * (top - percent) / (top - bottom), 2)

    points = [
        Point(round(100 * (at + 0.5) / len(shares), 2), y(100 * first), y(100 * top3))
        for at, (first, top3) in enumerate(shares)
    ]
    return Trend(points, [Tick(y(tick), f"{tick}%") for tick in range(bottom, top + 1, step)])
