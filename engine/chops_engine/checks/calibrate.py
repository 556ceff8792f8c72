"""Walks one knob at a time over the same index and vectors. It never edits the configuration."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..config.settings import KNOBS
from ..search.classic.ranker import derived_floor
from ..search.searcher import Searcher
from ..workspace.names import PageNames
from .verdicts import Difference, Outcome, judge_all

_WORTH_REVIEW = 2
"""One case gained is as likely to be luck."""


def tuned(searcher: Searcher, values: Mapping[str, float | None]) -> Searcher:
    return replace(searcher, settings=searcher.settings.with_knobs(values))


def walkable(searcher: Searcher) -> list[str]:
    return [key for key, knob in KNOBS.items() if knob.ranker == searcher.settings.ranking]


class Step(NamedTuple):
    value: float
    passing: int
    difference: Difference


class Walk(NamedTuple):
    knob: str
    current: float
    steps: list[Step]
    proposal: Step | None
    """A value worth a review; with none, the advice is to keep the current one."""
    collateral: Difference | None
    """What the proposal does to the known failures."""

    def plateau(self) -> tuple[float, float]:
        """The range around the current value in which no verdict changes."""
        ends = []
        for side in self._sides():
            end = self.current
            for step in side:
                if step.difference.gained or step.difference.lost:
                    break
                end = step.value
            ends.append(end)
        return ends[0], ends[1]

    def cliffs(self) -> list[Step | None]:
        """The nearest value below, and above, that loses a case; None where the axis ends."""
        return [
            next((step for step in side if step.difference.lost), None) for side in self._sides()
        ]

    def _sides(self) -> tuple[list[Step], list[Step]]:
        below = [step for step in reversed(self.steps) if step.value < self.current]
        return below, [step for step in self.steps if step.value > self.current]


def walk(
    searcher: Searcher,
    names: PageNames,
    plain: Sequence[Outcome],
    knob: str,
    values: Sequence[float] = (),
) -> Walk:
    """Walk a knob. `plain` holds every case's outcome at the current settings."""
    gate = [outcome for outcome in plain if outcome.case.gate]
    known = [outcome for outcome in plain if not outcome.case.gate]
    setting = getattr(searcher.settings, knob)
    current = _effective(searcher, knob) if setting is None else setting

    def run(before: Sequence[Outcome], value: float) -> Sequence[Outcome]:
        if value == current:
            return before
        return judge_all((o.case for o in before), tuned(searcher, {knob: value}), names)

    steps = []
    for value in sorted({*(values or KNOBS[knob].walk), current}):
        outcomes = run(gate, value)
        passing = sum(outcome.passed for outcome in outcomes)
        steps.append(Step(value, passing, Difference.between(gate, outcomes)))
    best = max(steps, key=lambda step: (step.difference.net, -abs(step.value - current)))
    if best.difference.net < _WORTH_REVIEW:
        return Walk(knob, current, steps, None, None)
    return Walk(knob, current, steps, best, Difference.between(known, run(known, best.value)))


def _effective(searcher: Searcher, knob: str) -> float:
    """What an unset knob amounts to."""
    if knob == "strong_cos":
        return math.inf
    static = searcher.dense.get("static")
    return derived_floor(static.space.embedder.dims) if static else 0.0
