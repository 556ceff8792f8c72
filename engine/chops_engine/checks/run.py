"""Runs the labelled queries, and turns their outcomes into findings."""

from collections.abc import Generator, Iterator
from typing import NamedTuple

from ..base.findings import Finding, Place
from ..base.paths import is_markdown
from ..pages.page import Page
from ..search.searcher import Searcher
from ..workspace.workspace import Workspace
from .baseline import Baseline
from .cases import Case, Suite
from .regressions import Regression, diagnose
from .verdicts import Outcome, judge


class Evaluation(NamedTuple):
    searcher: Searcher
    outcomes: list[Outcome]
    regressions: dict[Case, Regression]

    def findings(self) -> Iterator[Finding]:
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
    if outcome.expected and not outcome.top:
        return f"“{case.q}” should find {wanted}, but finds nothing."
    return f"“{case.q}” should find {wanted}, but it is {outcome.standing}."


def evaluate(
    workspace: Workspace, cases: list[Case], baseline: Baseline | None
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
    """A finding for each `expect` entry that names no searchable page."""
    names = workspace.catalog.names
    for case in suite.cases:
        for number, name in enumerate(case.expect):
            page = names.find(name)
            if page is None or page.path not in workspace.index.doc_ids:
                line = case.entries[number].line if number < len(case.entries) else case.line
                yield Finding(case.path, line, "unknown-page", why_unknown(workspace, name))


def why_unknown(workspace: Workspace, name: str) -> str:
    names = workspace.catalog.names
    page = names.find(name)
    if reason := workspace.why_not_indexed(page.path if page else name):
        return f"'{name}' is not searchable: {reason}."
    nearest = names.nearest(name)
    return f"'{name}' is not a page." + (
        f" The nearest is {in_style_of(name, nearest)}." if nearest else ""
    )


def in_style_of(name: str, page: Page) -> str:
    """A page's URL or path, whichever `name` is."""
    return page.path if is_markdown(name) and not name.startswith("/") else page.url
