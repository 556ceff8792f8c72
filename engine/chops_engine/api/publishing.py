"""Exports a built site's search, and gates on what was written."""

from dataclasses import dataclass
from pathlib import Path

from ..base.errors import BadConfig, ChopsError
from ..base.progress import Report, counting
from ..base.steps import finish
from ..checks import gate
from ..checks.cases import Suite
from ..checks.ignoring import heeded
from ..checks.run import judge_cases, unknown_entries
from ..checks.targets import find_target, why_no_page
from ..export import run as exporting
from ..workspace.workspace import Workspace
from .evaluating import Options, eval_report
from .results import EvalReport


@dataclass(frozen=True)
class ExportReport(exporting.Exported):
    passed: bool
    evaluation: EvalReport | None
    """None on a site with no labelled queries."""


def export(workspace: Workspace, report: Report, built: Path, inject: bool) -> ExportReport:
    suite = gate.select_cases(workspace)
    if suite.cases or suite.problems:
        gate.require_gate(workspace, suite)
    exported = exporting.export(workspace, built, report, inject=inject)
    evaluation = _judge(workspace, report, built, suite, Options()) if suite.cases else None
    passed = evaluation is None or evaluation.passed
    return ExportReport(**vars(exported), passed=passed, evaluation=evaluation)


def evaluate(workspace: Workspace, report: Report, built: Path, options: Options) -> EvalReport:
    """Unlike a run on the source, it needs no page that we can read from there."""
    options.validate()
    if options.against is not None:
        raise ChopsError("a built site has no old revision to compare with")
    if workspace.layout.problems:
        raise BadConfig(workspace.layout.problems)
    suite = gate.select_cases(workspace, options.queries, options.kinds)
    gate.require_gate(workspace, suite, options.queries, options.kinds)
    return _judge(workspace, report, built, suite, options)


def _judge(
    workspace: Workspace, report: Report, built: Path, suite: Suite, options: Options
) -> EvalReport:
    searcher, names = exporting.published(workspace, built)

    def why_unknown(name: str) -> str:
        if find_target(name, workspace.catalog.names):
            return f"'{name}' is in the source, but not among the searchable pages of {built}."
        return why_no_page(name, names)

    cases = counting(report, "Running the labelled queries", suite.cases)
    evaluation = finish(judge_cases(searcher, names, cases, {}))
    unknown = unknown_entries(suite, names, searcher.index.doc_ids, why_unknown)
    return eval_report(evaluation, suite, options, heeded(unknown, workspace.settings))
