"""Runs the labelled queries, and turns their outcomes into findings."""

from collections.abc import Generator, Iterable, Iterator
from typing import NamedTuple

from ..base.findings import Finding, Place
from ..base.wording import listed
from ..search.searcher import Searcher
from ..workspace.workspace import Workspace
from .baseline import Baseline
from .cases import Case, Suite
from .ignoring import heeded
from .regressions import Regression, diagnose
from .targets import find_target, why_no_page, why_no_section
from .targets import in_style_of as in_style_of
from .verdicts import Outcome, judge


class Evaluation(NamedTuple):
    searcher: Searcher
    outcomes: list[Outcome]
    regressions: dict[Case, Regression]

    def findings(self) -> list[Finding]:
        return heeded(self._findings(), self.searcher.settings)

    def _findings(self) -> Iterator[Finding]:
        for outcome in self.outcomes:
            case = outcome.case
            if regression := self.regressions.get(case):
                yield from _regression_findings(regression)
            elif not case.gate:
                if outcome.passed:
                    message = f"“{case.q}” now passes. Move it to the gate to keep it so."
                    yield Finding(case.path, case.line, "eval-fixed", message)
            elif outcome.fragile:
                message = (
                    f"“{case.q}” passes by a margin of only {outcome.margin:.3g}, "
                    "so an unrelated edit could tip it."
                )
                yield Finding(case.path, case.line, "eval-fragile", message)
            elif not outcome.passed and (outcome.expected or not case.expect):
                yield Finding(case.path, case.line, "eval-failure", failure_message(outcome))


def failure_message(outcome: Outcome) -> str:
    case = outcome.case
    if not case.expect:
        return f"“{case.q}” should find nothing, but {outcome.standing}."
    wanted = (outcome.expected or case.expect)[0]
    if outcome.rank == 1:
        return f"“{case.q}” should lead to {listed(case.expect)}; the page is {outcome.standing}."
    if outcome.expected and not outcome.top:
        return f"“{case.q}” should find {wanted}, but finds nothing."
    return f"“{case.q}” should find {wanted}, but it is {outcome.standing}."


def evaluate(
    workspace: Workspace, cases: Iterable[Case], baseline: Baseline | None
) -> Generator[object, None, Evaluation]:
    """Judge the cases. Only one that fails needs to be judged at the baseline too."""
    searcher, names = workspace.searcher(), workspace.catalog.names
    evaluation = Evaluation(searcher, [], {})
    for case in cases:
        outcome = judge(case, searcher, names)
        evaluation.outcomes.append(outcome)
        yield None
        if baseline and case.gate and not outcome.passed:
            before = yield from baseline.outcome(case, workspace)
            if before.passed:
                then = (yield from baseline.searcher(workspace)).search(case.q)
                now = searcher.search(case.q)
                evaluation.regressions[case] = diagnose(before, outcome, then, now, names)
                yield None
    return evaluation


def _regression_findings(regression: Regression) -> Iterator[Finding]:
    case = regression.after.case
    places = [
        Place(case.path, case.line, "The labelled query"),
        regression.loser,
        regression.winner,
    ]
    shown = places if regression.winner_edited else places[:2]
    for place in filter(None, shown):
        related = tuple(other for other in places if other and other is not place)
        message = regression.told_on(place.path)
        yield Finding(place.path, place.line, "eval-regression", message, related)


def stale_entries(workspace: Workspace, suite: Suite) -> Iterator[Finding]:
    """A finding for each `expect` entry that names no searchable page, or no section of one."""
    for case in suite.cases:
        for number, name in enumerate(case.expect):
            target = find_target(name, workspace.catalog.names)
            if target is None or target.page.path not in workspace.index.doc_ids:
                message = why_unknown(workspace, name)
            elif not target.sections():
                message = why_no_section(target)
            else:
                continue
            line = case.entries[number].line if number < len(case.entries) else case.line
            yield Finding(case.path, line, "unknown-page", message)


def why_unknown(workspace: Workspace, name: str) -> str:
    names = workspace.catalog.names
    target = find_target(name, names)
    if reason := workspace.why_not_indexed(target.page.path if target else name):
        return f"'{name}' is not searchable: {reason}."
    return why_no_page(name, names)
