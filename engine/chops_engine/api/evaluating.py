"""Runs the labelled queries, and reports on them."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from ..base.errors import ChopsError
from ..base.findings import Finding
from ..base.progress import Report, counting
from ..base.steps import finish
from ..checks import gate
from ..checks.baseline import Baseline
from ..checks.cases import Case, Suite
from ..checks.coverage import title_search, unexpected
from ..checks.ignoring import heeded
from ..checks.run import Evaluation, evaluate, stale_entries
from ..checks.verdicts import Outcome, Recall, recall_by_kind
from ..workspace.workspace import Workspace
from .results import CaseResult, Coverage, EvalReport, LostTitle, Standing
from .view import CASE_RESULTS, case_result, explanation


class Options(NamedTuple):
    against: str | None = None
    queries: str | None = None
    kinds: Collection[str] = ()
    fail_under: float | None = None
    explain: bool = False

    def validate(self) -> None:
        if self.fail_under is not None and self.against is not None:
            raise ChopsError("gate on recall or on regressions, not on both")
        if self.fail_under is not None and not 0 <= self.fail_under <= 1:
            raise ChopsError(f"the recall to gate on must be from 0 to 1, not {self.fail_under}")


def suite_to_run(workspace: Workspace, options: Options) -> Suite:
    """The cases that the options select, once it is clear that running them would check."""
    options.validate()
    gate.require_pages(workspace)
    suite = gate.select_cases(workspace, options.queries, options.kinds)
    gate.require_gate(workspace, suite, options.queries, options.kinds)
    return suite


def run(workspace: Workspace, report: Report, options: Options) -> EvalReport:
    suite = suite_to_run(workspace, options)
    baseline = None
    if options.against is not None:
        baseline = Baseline.named(workspace, options.against, options.queries)
    note = None
    if baseline and baseline.is_empty:
        note = f"{options.against} has none of this site's pages, so every gate case must pass"
        baseline, options = None, options._replace(against=None)
    workspace.complete(report)
    cases = counting(report, "Running the labelled queries", suite.cases)
    evaluation = finish(evaluate(workspace, cases, baseline))
    before = {}
    if baseline:
        renames = baseline.renames(workspace.catalog, suite.cases)
        for case in counting(report, f"Running them at {options.against}", suite.cases):
            before[case] = finish(baseline.outcome(case, workspace, renames))
    stale = heeded(stale_entries(workspace, suite), workspace.settings)
    return replace(eval_report(evaluation, suite, options, stale, before), note=note)


def eval_report(
    evaluation: Evaluation,
    suite: Suite,
    options: Options,
    findings: Iterable[Finding] = (),
    before: Mapping[Case, Outcome] | None = None,
) -> EvalReport:
    searcher, outcomes = evaluation.searcher, evaluation.outcomes
    failing = gate.failing(
        evaluation, against=options.against is not None, fail_under=options.fail_under
    )
    failed = {outcome.case for outcome in failing}

    def row(outcome: Outcome) -> CaseResult:
        case = outcome.case
        result = case_result(outcome, evaluation.regressions.get(case))
        if before:
            old = before[case]
            standing = Standing(old.verdict, old.rank, tuple(old.top), old.standing)
            result = replace(result, before=standing)
        if options.explain and not outcome.passed:
            why = explanation(searcher.search(case.q), outcome.expected, CASE_RESULTS)
            result = replace(result, explanation=why)
        return replace(result, fails_gate=True) if case in failed else result

    settings = searcher.settings
    gating = [outcome for outcome in outcomes if outcome.case.gate]
    return EvalReport(
        passed=not failing and not suite.problems,
        stage=searcher.stage,
        ranking=settings.ranking,
        overrides={key: getattr(settings, key) for key in settings.overrides},
        against=options.against,
        cases=tuple(map(row, outcomes)),
        recall=recall_by_kind(gating) | {"all": Recall.of(gating)},
        recall_with_known_failures=Recall.of(outcomes),
        recall_by_traffic=Recall.by_traffic(outcomes),
        findings=tuple(sorted([*findings, *evaluation.findings()])),
        problems=tuple(suite.problems),
    )


def coverage(
    workspace: Workspace, report: Report, queries: str | None, kinds: Collection[str]
) -> Coverage:
    gate.require_pages(workspace)
    suite = gate.select_cases(workspace, queries, kinds)
    if suite.cases or suite.problems:  # With no labels at all, it tells where to start.
        gate.require_gate(workspace, suite, queries, kinds)
    workspace.complete(report)
    searcher = workspace.searcher()
    lost = []
    pages = [p for p in map(searcher.index.page, searcher.index.doc_ids) if not p.edition]
    for page in counting(report, "Searching for each title", pages):
        rank, winner = title_search(searcher, page)
        if rank != 1:
            lost.append(LostTitle(page.path, page.title, rank, winner))
    paths = unexpected(searcher, workspace.catalog.names, suite.cases)
    return Coverage(searcher.stage, tuple(paths), tuple(lost), tuple(suite.problems))
