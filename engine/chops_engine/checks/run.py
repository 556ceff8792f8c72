"""Runs the labelled queries, and turns their outcomes into findings."""

import functools
from collections.abc import Callable, Container, Generator, Iterable, Iterator, Mapping
from types import MappingProxyType
from typing import NamedTuple

from ..base.findings import Finding, Place
from ..base.wording import listed, quoted
from ..pages.page import Page
from ..search.searcher import Searchable
from ..workspace.names import PageNames
from ..workspace.workspace import Workspace
from .baseline import Baseline
from .cases import Case, Suite
from .ignoring import heeded
from .moves import find_move
from .provenance import Provenance
from .regressions import Regression, Side, diagnose
from .targets import find_target, why_no_page, why_no_section
from .terms import gone_terms
from .verdicts import Outcome, judge


class Evaluation(NamedTuple):
    searcher: Searchable
    outcomes: list[Outcome]
    regressions: dict[Case, Regression]
    gone: Mapping[Case, list[str]] = MappingProxyType({})
    """For a gate case that passes, its exact terms that no page holds."""

    def findings(self) -> list[Finding]:
        found = (finding for outcome in self.outcomes for finding in self.findings_on(outcome))
        return heeded(found, self.searcher.settings)

    def findings_on(self, outcome: Outcome) -> Iterator[Finding]:
        case = outcome.case

        def on_case(code: str, message: str) -> Finding:
            return Finding(case.path, case.line, code, message)

        if regression := self.regressions.get(case):
            yield from _regression_findings(regression)
        elif not case.gate:
            if outcome.passed:
                message = f"“{case.q}” now passes. Move it to the gate to keep it so."
                yield on_case("eval-fixed", message)
        elif terms := self.gone.get(case):
            message = (
                f"“{case.q}” passes, but no page has {quoted(terms)}, "
                "so a reader will not see it there. Restore it, or reword the case."
            )
            yield on_case("eval-term-gone", message)
        elif outcome.fragile:
            message = (
                f"“{case.q}” passes by a margin of only {outcome.margin:.3g}, "
                "so an unrelated edit could tip it."
            )
            yield on_case("eval-fragile", message)
        elif not outcome.passed and (outcome.expected or not case.expect):
            yield on_case("eval-failure", failure_message(outcome))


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


def judge_cases(
    searcher: Searchable,
    names: PageNames,
    cases: Iterable[Case],
    then: Mapping[str, Page],
    known: Iterable[Outcome] = (),
) -> Generator[object, None, Evaluation]:
    """Judge the cases on any index. `then` holds the pages of the baseline, if there is one.

    `known` outcomes were judged on these same pages and settings, and are not searched again.
    """
    judged = {(outcome.case.q, outcome.case.expect): outcome for outcome in known}
    outcomes, gone = [], {}
    for case in cases:
        earlier = judged.get((case.q, case.expect))
        outcome = earlier._replace(case=case) if earlier else judge(case, searcher, names)
        outcomes.append(outcome)
        if case.gate and case.expect and outcome.passed:
            old, new = then.get(outcome.top[0]), names.pages[outcome.top[0]]
            edited = [old] if old and old.version != new.version else []
            if terms := gone_terms(outcome, searcher.index, edited):
                gone[case] = terms
        yield None
    return Evaluation(searcher, outcomes, {}, gone)


def evaluate(
    workspace: Workspace,
    cases: Iterable[Case],
    baseline: Baseline | None,
    known: Iterable[Outcome] = (),
) -> Generator[object, None, Evaluation]:
    """Judge the cases. Only one that fails needs to be judged at the baseline too."""
    searcher, names = workspace.searcher(), workspace.catalog.names
    then = baseline.catalog.pages if baseline else {}
    evaluation = yield from judge_cases(searcher, names, cases, then, known)
    outcomes = evaluation.outcomes
    regressions = {}
    failures = [outcome for outcome in outcomes if outcome.case.gate and not outcome.passed]
    if baseline and failures:
        renames = baseline.renames(workspace.catalog, (outcome.case for outcome in outcomes))
        provenance = Provenance(baseline.catalog.pages, names.pages, renames)
        for outcome in failures:
            case = outcome.case
            before = yield from baseline.outcome(case, workspace, renames)
            if before.passed:
                earlier = yield from baseline.searcher(workspace)
                old = Side(before, earlier, earlier.search(case.q), baseline.catalog.pages)
                new = Side(outcome, searcher, searcher.search(case.q), names.pages)
                regressions[case] = diagnose(old, new, renames, workspace.why_not_indexed)
                for was, first in zip(old.ranking.hits(1), new.ranking.hits(1), strict=False):
                    move = find_move(case, was, first, baseline.catalog.names, names, provenance)
                    regressions[case] = regressions[case]._replace(move=move)
                yield None
    return evaluation._replace(regressions=regressions)


def _regression_findings(regression: Regression) -> Iterator[Finding]:
    case = regression.after.case
    if move := regression.move:
        answer = Place(move.new.page.path, move.line, "Where its answer is now")
        message, relabel = regression.told_on(case.path), (case.q, move.entry, move.new_entry)
        yield Finding(case.path, case.line, "eval-moved", message, (answer,), relabel=relabel)
        return
    places = [
        Place(case.path, case.line, "The labelled query"),
        regression.loser,
        regression.winner,
    ]
    shown = places if regression.winner_edited else places[:2]
    after = regression.after
    if regression.loser and regression.loser.path in set(after.top[:1]) - set(after.expected):
        shown = places[:1]  # The page still wins, so it is the label that changed.
    for place in filter(None, shown):
        related = tuple(other for other in places if other and other is not place)
        message = regression.told_on(place.path)
        yield Finding(place.path, place.line, "eval-regression", message, related)


def stale_entries(
    workspace: Workspace, suite: Suite, only: Callable[[str, str], bool] = lambda q, name: True
) -> Iterator[Finding]:
    """A finding for each `expect` entry that names no searchable page, or no section of one."""
    why = functools.partial(why_unknown, workspace)
    return unknown_entries(suite, workspace.catalog.names, workspace.index.doc_ids, why, only)


def unknown_entries(
    suite: Suite,
    names: PageNames,
    searchable: Container[str],
    why: Callable[[str], str],
    only: Callable[[str, str], bool] = lambda q, name: True,
) -> Iterator[Finding]:
    """As `stale_entries`, for any index. `why` says why a name is not one of its pages."""
    for case in suite.cases:
        for number, name in enumerate(case.expect):
            if not only(case.q, name):
                continue
            target = find_target(name, names)
            if target is None or target.page.path not in searchable:
                message = why(name)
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
