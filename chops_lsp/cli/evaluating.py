"""`eval`."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from chops_engine import (
    BadConfig,
    CaseResult,
    ChopsError,
    Coverage,
    EvalReport,
    Finding,
    Site,
    counted,
    ordinal,
)

from . import comments, reports
from .calibrating import show_sweep
from .explaining import show_explanations
from .options import Request, describe
from .terminal import Cell, Styled, bold, dim, print_json, say, table, warn

_COLOURS = {"pass": "green", "top3": "yellow", "fail": "red"}
_CHANGE_COLOURS = {"lost": "red", "gained": "green"}


class Options(NamedTuple):
    queries: Path | None = None
    kind: Sequence[str] = ()
    fail_under: float | None = None
    against: str | None = None
    explain: bool = False
    coverage: bool = False
    sweep_rrf_k: list[float] | None = None
    sweep_rrf_alpha: list[float] | None = None
    format: str = "text"
    site: Path | None = None

    @property
    def sweeping(self) -> bool:
        return bool(self.sweep_rrf_k or self.sweep_rrf_alpha)


def run(request: Request, options: Options) -> int:
    gates = [options.against is not None, options.fail_under is not None]
    if sum([options.sweeping, options.coverage, *gates]) > 1:
        raise ChopsError("choose one of --fail-under, --against, --coverage and a sweep")
    if options.site and (options.sweeping or options.coverage):
        raise ChopsError("--site cannot go with --coverage or a sweep")
    try:
        with request.open() as site:
            return _run(request, site, options)
    except ChopsError as error:
        _show_refusal(request, error, options.format)
        raise


def _run(request: Request, site: Site, options: Options) -> int:
    queries = request.path_in(site, str(options.queries)) if options.queries else None
    if options.sweeping:
        ks, alphas = options.sweep_rrf_k or (), options.sweep_rrf_alpha or ()
        sweep = site.sweep(ks, alphas, queries=queries, kinds=options.kind, explain=options.explain)
        if request.json:
            print_json(sweep)
        else:
            show_sweep(sweep, site.settings)
        return _exit_code(sweep.problems, passed=True)
    if options.coverage:
        coverage = site.coverage(queries=queries, kinds=options.kind)
        (print_json if request.json else _show_coverage)(coverage)
        return _exit_code(coverage.problems, passed=True)
    report = site.evaluate(
        options.against,
        queries=queries,
        kinds=options.kind,
        fail_under=options.fail_under,
        explain=options.explain,
        site=options.site,
    )
    return show_report(request, report, options)


def _exit_code(problems: Sequence[Finding], *, passed: bool) -> int:
    for problem in problems:
        warn(str(problem), "error")
    return 2 if problems else int(not passed)


def _show_refusal(request: Request, error: ChopsError, format: str) -> None:
    """Whoever reads only the output must not take a run that never began for a pass."""
    if request.json:
        print_json({"passed": False, "error": str(error)})
    elif format == "junit":
        reports.junit("chops-lsp eval", [reports.Test("eval", "ran", ".", 1, failure=str(error))])
    elif format == "markdown":
        comments.refusal(error)
    elif format == "github" and isinstance(error, BadConfig):
        reports.annotate(error.findings, request.root())


def show_report(request: Request, report: EvalReport, options: Options) -> int:
    """Print a report, and give its exit code."""
    failed = any(case.fails_gate for case in report.cases)
    if request.json:
        print_json(report)
    elif options.format == "junit":
        tests = [*map(_test, report.cases), *map(reports.Test.of, report.problems)]
        reports.junit(f"chops-lsp eval ({describe(report)})", tests)
    elif options.format == "markdown":
        comments.evaluation(report)
    elif options.format == "github":
        as_errors = failed and report.against is None
        reports.annotate([*report.problems, *report.findings], request.root(), as_errors=as_errors)
        reports.log(describe(report))
        for name, first, top3 in reports.recall_rows(report):
            reports.log(f"{name}: recall@1 {first.strip()}, recall@3 {top3.strip()}")
    else:
        say(dim(describe(report)))
        (_show_rows if report.against is None else _show_difference)(report)
        show_explanations([case.explanation for case in report.cases if case.explanation])
        say()
        table([[bold("kind"), bold("recall@1"), bold("recall@3")], *reports.recall_rows(report)])
    if report.note:
        warn(report.note, "note")
    if options.format != "github":
        for finding in report.findings:
            if finding.code in reports.LABEL_WARNINGS:
                warn(str(finding))
    if failed and options.fail_under is not None:
        recall = report.recall["all"]
        warn(
            f"recall@1 is {recall.first / recall.cases:.3f}, under {options.fail_under:g}", "error"
        )
    return _exit_code(report.problems, passed=report.passed)


def _test(case: CaseResult) -> reports.Test:
    failure, skipped = (case.message, None) if case.fails_gate else (None, case.message)
    return reports.Test(case.kind, case.q, case.path, case.line, failure, skipped)


def _row(case: CaseResult) -> list[Cell]:
    if case.passed:
        margin = "" if case.margin is None else f"margin {case.margin:.2f}"
        detail: Cell = Styled(f"{margin}, thin", "yellow") if case.fragile else dim(margin)
    elif case.expect:
        detail = f"{(case.expected or case.expect)[0]}: {case.standing}"
    else:
        detail = case.standing
    return [Styled(case.verdict, _COLOURS[case.verdict]), dim(case.kind), case.q, detail]


def _show_rows(report: EvalReport) -> None:
    table(_row(case) for case in report.cases if case.gate)
    if known := [case for case in report.cases if not case.gate]:
        say()
        say(bold("Known failures"), dim(" (they never gate; move those that pass to the gate)"))
        table(map(_row, known))


def _show_difference(report: EvalReport) -> None:
    changes = reports.changes(report)
    for label, story in changes:
        say(Styled(f"{label:11}", _CHANGE_COLOURS.get(label, "yellow")), story)
    say(f"Against {report.against}: {reports.tally(changes)}.")


def _show_coverage(coverage: Coverage) -> None:
    say(bold(f"{counted(len(coverage.unexpected), 'page')} that no case expects first"))
    table(([path] for path in coverage.unexpected), "  ")
    say(bold(f"{counted(len(coverage.not_first_for_title), 'page')} not first for their own title"))
    for page in coverage.not_first_for_title:
        place = ordinal(page.rank) if page.rank else "not listed"
        behind = f", behind {page.winner}" if page.winner else ""
        say(f"  {page.path}: “{page.title}” is {place}{behind}")
