"""`calibrate`, and the sweep of `eval`."""

from collections.abc import Sequence

from chops_engine.base.errors import ChopsError
from chops_engine.checks import calibrate
from chops_engine.checks.calibrate import Walk
from chops_engine.checks.cases import Case
from chops_engine.checks.verdicts import Difference, Outcome, Recall, judge_all
from chops_engine.config.settings import KNOBS
from chops_engine.search.searcher import Searcher
from chops_engine.workspace.workspace import Workspace

from ..payloads import Json
from .evaluating import Options, explain_outcomes, read_suite, require_cases
from .options import Request, describe
from .terminal import Cell, Progress, Styled, bold, dim, print_json, say, table


def _queries(outcomes: Sequence[Outcome]) -> str:
    return ", ".join(f"“{outcome.case.q}”" for outcome in outcomes)


def _changes(difference: Difference) -> str:
    parts = {"gains": difference.gained, "loses": difference.lost}
    return "; ".join(f"{verb} {_queries(cases)}" for verb, cases in parts.items() if cases)


def _changes_json(difference: Difference) -> Json:
    return {name: [o.case.q for o in cases] for name, cases in difference._asdict().items()}


def sweep(request: Request, workspace: Workspace, cases: list[Case], options: Options) -> None:
    searcher, names = workspace.searcher(), workspace.catalog.names
    settings = searcher.settings
    ks = options.sweep_rrf_k or [settings.rrf_k]
    alphas = options.sweep_rrf_alpha or [settings.rrf_alpha]
    cases = [case for case in cases if case.gate] or cases
    grid = calibrate.sweep(searcher, names, cases, ks, alphas)
    recalls = {cell: Recall.of(outcomes) for cell, outcomes in grid.items()}
    if request.json:
        cells = [{"rrf_k": k, "rrf_alpha": a, **r._asdict()} for (k, a), r in recalls.items()]
        print_json({"stage": searcher.stage, "sweep": cells})
        return
    current = settings.rrf_k, settings.rrf_alpha
    say(dim(f"{describe(settings)}; recall@1 and @3 of {len(cases)} cases; * is current"))
    rows: list[list[Cell]] = [["", *(bold(f"alpha {alpha:g}") for alpha in alphas)]]
    for k in ks:
        cells_text = (
            f"{recalls[k, a].first} / {recalls[k, a].top3}{' *' * ((k, a) == current)}"
            for a in alphas
        )
        rows.append([bold(f"k {k:g}"), *cells_text])
    table(rows)
    best = max(grid, key=lambda cell: (recalls[cell], cell == current))
    changes = _changes(Difference.between(judge_all(cases, searcher, names), grid[best]))
    say(f"Best cell, rrf_k = {best[0]:g} and rrf_alpha = {best[1]:g}: {changes or 'no change'}.")
    if options.explain:
        say(f"The misses at rrf_k = {best[0]:g} and rrf_alpha = {best[1]:g}:")
        tuned = calibrate.tuned(searcher, {"rrf_k": best[0], "rrf_alpha": best[1]})
        explain_outcomes(tuned, [outcome for outcome in grid[best] if not outcome.passed])


def run(request: Request, knobs: Sequence[str], values: list[float], explain: bool) -> None:
    if values and len(knobs) != 1:
        raise ChopsError("--values needs exactly one --knob")
    workspace = request.open()
    for knob in knobs:
        if KNOBS[knob].ranker != workspace.settings.ranking:
            raise ChopsError(
                f"{knob} tunes {KNOBS[knob].ranker}; add --ranking {KNOBS[knob].ranker}"
            )
        try:
            values = [KNOBS[knob].check(value) for value in values]
        except ChopsError as error:
            raise ChopsError(f"{knob} {error}") from None
    suite = read_suite(request, workspace)
    require_cases(suite, workspace)
    with Progress() as report:
        workspace.complete(report)
        searcher, names = workspace.searcher(), workspace.catalog.names
        plain = judge_all(suite.cases, searcher, names)
        knobs, walks = knobs or calibrate.walkable(searcher), []
        for done, knob in enumerate(knobs):
            report("Walking the knobs", done / len(knobs))
            walks.append(calibrate.walk(searcher, names, plain, knob, values))
    if request.json:
        print_json({"stage": searcher.stage, "knobs": list(map(_walk_json, walks))})
        return
    say(dim(describe(searcher.settings)))
    for walk in walks:
        _print_walk(walk, sum(case.gate for case in suite.cases), searcher if explain else None)


def _walk_json(walk: Walk) -> Json:
    def number(value: float) -> float | None:
        return None if value == float("inf") else value

    return {
        "knob": walk.knob,
        "current": number(walk.current),
        "advice": "review" if walk.proposal else "keep",
        "proposal": walk.proposal and walk.proposal.value,
        "collateral": walk.collateral and _changes_json(walk.collateral),
        "plateau": list(map(number, walk.plateau())),
        "cliffs": [step and step.value for step in walk.cliffs()],
        "steps": [
            {"value": number(step.value), "passing": step.passing, **_changes_json(step.difference)}
            for step in walk.steps
        ],
    }


def _print_walk(walk: Walk, cases: int, explainer: Searcher | None) -> None:
    say()
    say(bold(walk.knob))
    rows = []
    for value, passing, difference in walk.steps:
        mark = " *" if value == walk.current else ""
        rows.append([f"{value:g}{mark}", f"{passing}/{cases}", _changes(difference)])
    table(rows, "  ")
    if walk.proposal and walk.collateral:
        collateral = _changes(walk.collateral) or "no change"
        say(
            "  ",
            Styled("review", "yellow", bold=True),
            f" {walk.knob} = {walk.proposal.value:g}: a net gain of {walk.proposal.difference.net}."
            f" On the known failures: {collateral}.",
        )
    else:
        low, high = walk.plateau()
        cliffs = (
            f"{side}, {step.value:g} loses {len(step.difference.lost)}"
            if step
            else f"{side}, the axis ends"
            for side, step in zip(("below", "above"), walk.cliffs(), strict=True)
        )
        advice = f" {walk.current:g}: the plateau is {low:g} to {high:g}; {'; '.join(cliffs)}."
        say("  ", Styled("keep", "green", bold=True), advice)
    for step in walk.steps if explainer else ():
        if explainer and (flipped := step.difference.gained + step.difference.lost):
            say()
            say(bold(f"At {walk.knob} = {step.value:g}:"))
            explain_outcomes(calibrate.tuned(explainer, {walk.knob: step.value}), flipped)
