"""Tries other values of the ranker's knobs on the labelled queries."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ..base.errors import ChopsError
from ..base.findings import Finding
from ..base.progress import Report, counting
from ..base.stages import Stage
from ..checks import calibrate as walks
from ..checks.verdicts import Difference, Outcome, Recall, judge_all
from ..config.settings import KNOBS
from ..search.searcher import Searcher
from ..workspace.workspace import Workspace
from .evaluating import Options, suite_to_run
from .results import Explanation
from .view import CASE_RESULTS, explanation


@dataclass(frozen=True)
class Changes:
    """The queries that pass, and those that fail, only with the value tried."""

    gained: tuple[str, ...]
    lost: tuple[str, ...]


@dataclass(frozen=True)
class Step(Changes):
    value: float | None
    """None stands for infinity, which turns the knob off."""
    passing: int
    explanations: tuple[Explanation, ...]


@dataclass(frozen=True)
class Walk:
    knob: str
    current: float | None
    advice: Literal["keep", "review"]
    proposal: float | None
    collateral: Changes | None
    """What the proposal does to the known failures."""
    plateau: tuple[float | None, ...]
    cliffs: tuple[float | None, ...]
    """The nearest value below, and above, that loses a case."""
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class Calibration:
    stage: Stage
    cases: int
    knobs: tuple[Walk, ...]
    problems: tuple[Finding, ...]


@dataclass(frozen=True)
class Cell:
    rrf_k: float
    rrf_alpha: float
    cases: int
    first: int
    top3: int


@dataclass(frozen=True)
class Sweep:
    stage: Stage
    sweep: tuple[Cell, ...]
    best: Cell
    changes: Changes
    """Those of the best cell."""
    explanations: tuple[Explanation, ...]
    """Of the best cell's misses."""
    problems: tuple[Finding, ...]


def _checked(workspace: Workspace, knob: str, values: Sequence[float]) -> list[float]:
    if knob not in KNOBS or not KNOBS[knob].walk:
        raise ChopsError(f"'{knob}' is not a knob that can be walked")
    if (ranker := KNOBS[knob].ranker) != workspace.settings.ranking:
        raise ChopsError(f"{knob} tunes {ranker}; add --ranking {ranker}")
    try:
        return [KNOBS[knob].check(value) for value in values]
    except ChopsError as error:
        raise ChopsError(f"{knob} {error}") from None


def _changes(difference: Difference) -> Changes:
    return Changes(*(tuple(outcome.case.q for outcome in side) for side in difference))


def _explained(searcher: Searcher, outcomes: Sequence[Outcome]) -> tuple[Explanation, ...]:
    return tuple(explanation(searcher.search(o.case.q), o.expected, CASE_RESULTS) for o in outcomes)


def _finite(value: float) -> float | None:
    return None if value == math.inf else value


def calibrate(
    workspace: Workspace,
    report: Report,
    knobs: Sequence[str],
    values: Sequence[float],
    explain: bool,
) -> Calibration:
    if values and len(knobs) != 1:
        raise ChopsError("--values needs exactly one --knob")
    for knob in knobs:
        values = _checked(workspace, knob, values)
    suite = suite_to_run(workspace, Options())
    workspace.complete(report)
    searcher, names = workspace.searcher(), workspace.catalog.names
    plain = judge_all(suite.cases, searcher, names)
    found = tuple(
        _walk(walks.walk(searcher, names, plain, knob, values), searcher, explain)
        for knob in counting(report, "Walking the knobs", knobs or walks.walkable(searcher))
    )
    cases = sum(case.gate for case in suite.cases)
    return Calibration(searcher.stage, cases, found, tuple(suite.problems))


def _walk(walk: walks.Walk, searcher: Searcher, explain: bool) -> Walk:
    steps = []
    for value, passing, difference in walk.steps:
        flipped = [*difference.gained, *difference.lost] if explain else []
        why = _explained(walks.tuned(searcher, {walk.knob: value}), flipped)
        changes = _changes(difference)
        steps.append(Step(changes.gained, changes.lost, _finite(value), passing, why))
    return Walk(
        walk.knob,
        _finite(walk.current),
        "review" if walk.proposal else "keep",
        walk.proposal.value if walk.proposal else None,
        _changes(walk.collateral) if walk.collateral else None,
        tuple(map(_finite, walk.plateau())),
        tuple(step.value if step else None for step in walk.cliffs()),
        tuple(steps),
    )


def sweep(
    workspace: Workspace,
    report: Report,
    ks: Sequence[float],
    alphas: Sequence[float],
    options: Options,
) -> Sweep:
    settings = workspace.settings
    current = settings.rrf_k, settings.rrf_alpha
    ks = _checked(workspace, "rrf_k", ks or [settings.rrf_k])
    alphas = _checked(workspace, "rrf_alpha", alphas or [settings.rrf_alpha])
    suite = suite_to_run(workspace, options)
    cases = [case for case in suite.cases if case.gate] or suite.cases
    workspace.complete(report)
    searcher, names = workspace.searcher(), workspace.catalog.names

    def at(pair: tuple[float, float]) -> Searcher:
        return walks.tuned(searcher, {"rrf_k": pair[0], "rrf_alpha": pair[1]})

    pairs = counting(report, "Sweeping", [(k, alpha) for k in ks for alpha in alphas])
    grid = {pair: judge_all(cases, at(pair), names) for pair in pairs}
    recalls = {pair: Recall.of(outcomes) for pair, outcomes in grid.items()}
    cells = {pair: Cell(*pair, **vars(recall)) for pair, recall in recalls.items()}
    best = max(grid, key=lambda pair: (recalls[pair], pair == current))
    misses = [outcome for outcome in grid[best] if options.explain and not outcome.passed]
    return Sweep(
        searcher.stage,
        tuple(cells.values()),
        cells[best],
        _changes(Difference.between(judge_all(cases, searcher, names), grid[best])),
        _explained(at(best), misses),
        tuple(suite.problems),
    )
