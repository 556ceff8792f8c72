"""`eval`."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from chops_engine.base.errors import ChopsError, Unreadable
from chops_engine.base.findings import Finding
from chops_engine.base.steps import finish
from chops_engine.base.wording import counted, ordinal
from chops_engine.checks import coverage
from chops_engine.checks.baseline import Baseline
from chops_engine.checks.cases import Suite, load_suite, parse_cases
from chops_engine.checks.run import Evaluation, evaluate, failure_message, stale_entries
from chops_engine.checks.verdicts import Difference, Outcome, Recall, recall_by_kind
from chops_engine.search.explanation import explain
from chops_engine.search.searcher import Searcher
from chops_engine.storage import git
from chops_engine.storage.disk import Disk
from chops_engine.workspace.workspace import Workspace

from ..payloads import Json, explanation_json, outcome_json
from . import reports
from .options import Request, describe
from .searching import show_explanation
from .terminal import Cell, Progress, Styled, bold, dim, print_json, say, table, warn

_COLOURS = {"pass": "green", "top3": "yellow", "fail": "red"}


class Options(NamedTuple):
    queries: Path | None
    kind: Sequence[str]
    fail_under: float | None
    against: str | None
    explain: bool
    coverage: bool
    sweep_rrf_k: list[float] | None
    sweep_rrf_alpha: list[float] | None
    format: str


def read_suite(request: Request, workspace: Workspace, file: Path | None = None) -> Suite:
    """The cases to run. Faults in their files are reported, and do not stop the sound cases."""
    settings = workspace.settings
    if file is None:
        suite = load_suite(settings, workspace.disk.read)
    else:
        path = request.path_in(workspace, str(file))
        full = (settings.root / path).resolve()
        try:
            text = Disk(full.parent).read(full.name)
        except Unreadable as error:
            raise ChopsError(f"{path}:{error.line}: cannot read this file: {error}") from None
        if text is None:
            raise ChopsError(f"{file}: there is no such file")
        suite = Suite(*parse_cases(path, text, path != settings.known_failures), [path])
    for finding in suite.problems:
        warn(f"{finding.path}:{finding.line}: {finding.message}", "error")
    return suite


def require_cases(suite: Suite, workspace: Workspace) -> None:
    if not suite.cases:
        place = suite.files[-1] if suite.files else workspace.settings.queries
        hint = "" if suite.files else "; `chops-lsp init` writes some to start from"
        raise ChopsError(f"there are no cases to run in {place}{hint}")


def run(request: Request, options: Options) -> int:
    sweeping = options.sweep_rrf_k or options.sweep_rrf_alpha
    modes = [sweeping, options.coverage, options.against, options.fail_under is not None]
    if sum(map(bool, modes)) > 1:
        raise ChopsError("choose one of --fail-under, --against, --coverage and a sweep")
    workspace = request.open()
    suite = read_suite(request, workspace, options.queries)
    if options.kind:
        kinds = sorted({case.kind for case in suite.cases})
        if unknown := set(options.kind).difference(kinds):
            raise ChopsError(
                f"no case is of the kind '{min(unknown)}'; there are {', '.join(kinds)}"
            )
        suite = suite._replace(cases=[case for case in suite.cases if case.kind in options.kind])
    if options.format == "github":
        reports.annotate(suite.problems, workspace.disk.root)
    if not options.coverage:
        require_cases(suite, workspace)
    if sweeping and workspace.settings.ranking != "classic":
        raise ChopsError("only the classic ranker fuses by RRF; add --ranking classic")
    baseline = None
    if options.against:
        if not (commit := git.commit_of(workspace.disk.root, options.against)):
            raise ChopsError(f"git knows no commit '{options.against}' in this workspace")
        baseline = Baseline.at(workspace, commit)
    with Progress() as report:
        workspace.complete(report)

    if sweeping:
        from .calibrating import sweep

        sweep(request, workspace, suite.cases, options)
        failed = False
    elif options.coverage:
        _coverage(request, workspace, suite)
        failed = False
    else:
        failed = _gate(request, workspace, suite, baseline, options)
    return 2 if suite.problems else int(failed)


def _gate(
    request: Request,
    workspace: Workspace,
    suite: Suite,
    baseline: Baseline | None,
    options: Options,
) -> bool:
    evaluation = finish(evaluate(workspace, suite.cases, baseline))
    outcomes = evaluation.outcomes
    gate = [outcome for outcome in outcomes if outcome.case.gate]
    total = Recall.of(gate)
    before = [finish(baseline.outcome(case, workspace)) for case in suite.cases] if baseline else []
    if baseline:
        failing = [regression.after for regression in evaluation.regressions.values()]
    elif options.fail_under is not None and total.first >= options.fail_under * total.cases - 1e-9:
        failing = []
    else:
        failing = [outcome for outcome in gate if not outcome.passed]
    stale = list(stale_entries(workspace, suite))
    shown = [o for o in outcomes if not o.passed] if options.explain else []

    if request.json:
        print_json(_json(evaluation, before, shown) | {"passed": not failing})
    elif options.format == "junit":
        reports.junit(
            f"chops-lsp eval ({describe(workspace.settings)})", _tests(evaluation, failing)
        )
    else:
        say(dim(describe(workspace.settings)))
        if options.format == "github":
            findings: list[Finding] = [*stale, *evaluation.findings()]
            reports.annotate(
                findings, workspace.disk.root, as_errors=bool(failing) and not baseline
            )
        elif baseline:
            _print_difference(evaluation, before, options.against or "")
        else:
            _print_rows(outcomes)
        explain_outcomes(evaluation.searcher, shown if options.format == "text" else [])
        _print_recall(outcomes)
    if options.format != "github":
        for finding in stale:
            warn(f"{finding.path}:{finding.line}: {finding.message}")
    if failing and options.fail_under is not None:
        recall = total.first / total.cases
        warn(f"recall@1 is {recall:.3f}, under {options.fail_under:g}", "error")
    return bool(failing)


def _json(evaluation: Evaluation, before: list[Outcome], explained: list[Outcome]) -> Json:
    searcher, rows = evaluation.searcher, [outcome_json(o) for o in evaluation.outcomes]
    for row, outcome in zip(rows, evaluation.outcomes, strict=True):
        if outcome in explained:
            explanation = explain(searcher.search(outcome.case.q), outcome.expected)
            row["explanation"] = explanation_json(explanation)
    for row, old in zip(rows, before, strict=False):
        regression = evaluation.regressions.get(old.case)
        row["before"] = {"verdict": old.verdict, "rank": old.rank, "top": old.top}
        row["regression"] = regression and regression.told_on("")
    gate = [outcome for outcome in evaluation.outcomes if outcome.case.gate]
    recall = recall_by_kind(gate) | {"all": Recall.of(gate)}
    return {
        "stage": searcher.stage,
        "ranking": searcher.settings.ranking,
        "overrides": {key: getattr(searcher.settings, key) for key in searcher.settings.overrides},
        "cases": rows,
        "recall": {kind: each._asdict() for kind, each in recall.items()},
    }


def _tests(evaluation: Evaluation, failing: list[Outcome]) -> list[reports.Test]:
    tests = []
    for outcome in evaluation.outcomes:
        case = outcome.case
        test = reports.Test(case.kind, case.q, case.path, case.line)
        if not outcome.passed:
            regression = evaluation.regressions.get(case)
            message = regression.told_on("") if regression else failure_message(outcome)
            test = (
                test._replace(failure=message)
                if outcome in failing
                else test._replace(skipped=message)
            )
        tests.append(test)
    return tests


def _row(outcome: Outcome) -> list[Cell]:
    case = outcome.case
    if outcome.passed:
        margin = "" if outcome.margin is None else f"margin {outcome.margin:.2f}"
        detail: Cell = Styled(f"{margin}, thin", "yellow") if outcome.fragile else dim(margin)
    elif case.expect:
        detail = f"{(outcome.expected or case.expect)[0]}: {outcome.standing}"
    else:
        detail = outcome.standing
    return [Styled(outcome.verdict, _COLOURS[outcome.verdict]), dim(case.kind), case.q, detail]


def _print_rows(outcomes: list[Outcome]) -> None:
    table(_row(outcome) for outcome in outcomes if outcome.case.gate)
    if known := [outcome for outcome in outcomes if not outcome.case.gate]:
        say()
        say(bold("Known failures"), dim(" (they never gate; move those that pass to the gate)"))
        table(map(_row, known))


def _print_difference(evaluation: Evaluation, before: list[Outcome], ref: str) -> None:
    for old, new in zip(before, evaluation.outcomes, strict=True):
        known = "" if new.case.gate else " (a known failure)"
        if regression := evaluation.regressions.get(new.case):
            say(Styled(f"{'lost':11}", "red"), regression.told_on(""))
        elif (old.verdict, old.rank) != (new.verdict, new.rank):
            label = "gained" if new.passed else "lost" if old.passed else "moved"
            story = f"“{new.case.q}”{known}: was {old.standing}; now {new.standing}."
            say(Styled(f"{label:11}", "green" if new.passed else "yellow"), story)
    gained = len(Difference.between(before, evaluation.outcomes).gained)
    say(f"Against {ref}: {counted(len(evaluation.regressions), 'regression')}, {gained} gained.")


def explain_outcomes(searcher: Searcher, outcomes: Sequence[Outcome]) -> None:
    for outcome in outcomes:
        say()
        show_explanation(explain(searcher.search(outcome.case.q), outcome.expected))


def _print_recall(outcomes: list[Outcome]) -> None:
    gate = [outcome for outcome in outcomes if outcome.case.gate]
    groups = {**recall_by_kind(gate), "all gate cases": Recall.of(gate)}
    if len(gate) < len(outcomes):
        groups["with known failures"] = Recall.of(outcomes)
    rows: list[list[Cell]] = [[bold("kind"), bold("recall@1"), bold("recall@3")]]
    for kind, (cases, *counts) in groups.items():
        if cases:
            rows.append([kind, *(f"{count / cases:4.0%} {count}/{cases}" for count in counts)])
    say()
    table(rows)


def _coverage(request: Request, workspace: Workspace, suite: Suite) -> None:
    searcher = workspace.searcher()
    unexpected = coverage.unexpected(searcher, workspace.catalog.names, suite.cases)
    beaten = []
    with Progress() as report:
        for done, found in enumerate(coverage.title_searches(searcher)):
            report("Searching for each title", done / len(searcher.index))
            beaten += [found] if found.rank != 1 else []
    if request.json:
        rows = [{"path": p.path, "title": p.title, "rank": r, "winner": w} for p, r, w in beaten]
        print_json({"stage": searcher.stage, "unexpected": unexpected, "not_first_for_title": rows})
        return
    say(bold(f"{counted(len(unexpected), 'page')} that no case expects first"))
    table(([path] for path in unexpected), "  ")
    say(bold(f"{counted(len(beaten), 'page')} not first for their own title"))
    for page, rank, winner in beaten:
        place = ordinal(rank) if rank else "not listed"
        say(f"  {page.path}: “{page.title}” is {place}" + (f", behind {winner}" if winner else ""))
