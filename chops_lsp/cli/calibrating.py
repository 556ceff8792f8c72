"""`calibrate`, and the sweep of `eval`."""

import math
from collections.abc import Sequence

from chops_engine import Changes, Settings, Sweep, Walk

from .explaining import show_explanations
from .options import Request, describe
from .terminal import Cell, Styled, bold, dim, print_json, say, table, warn


def _changes(changes: Changes) -> str:
    parts = {"gains": changes.gained, "loses": changes.lost}
    return "; ".join(
        f"{verb} {', '.join(f'“{q}”' for q in queries)}"
        for verb, queries in parts.items()
        if queries
    )


def _number(value: float | None) -> str:
    return f"{math.inf if value is None else value:g}"


def show_sweep(sweep: Sweep, settings: Settings) -> None:
    current, best = (settings.rrf_k, settings.rrf_alpha), sweep.best
    say(dim(f"{describe(settings)}; recall@1 and @3 of {best.cases} cases; * is current"))
    alphas = dict.fromkeys(cell.rrf_alpha for cell in sweep.sweep)
    rows: dict[float, list[Cell]] = {}
    for cell in sweep.sweep:
        mark = " *" if (cell.rrf_k, cell.rrf_alpha) == current else ""
        row = rows.setdefault(cell.rrf_k, [bold(f"k {cell.rrf_k:g}")])
        row.append(f"{cell.first} / {cell.top3}{mark}")
    table([["", *(bold(f"alpha {alpha:g}") for alpha in alphas)], *rows.values()])
    place = f"rrf_k = {best.rrf_k:g} and rrf_alpha = {best.rrf_alpha:g}"
    say(f"Best cell, {place}: {_changes(sweep.changes) or 'no change'}.")
    if sweep.explanations:
        say(f"The misses at {place}:")
        show_explanations(sweep.explanations)


def run(request: Request, knobs: Sequence[str], values: list[float], explain: bool) -> None:
    with request.open() as site:
        calibration = site.calibrate(knobs, values, explain=explain)
    for problem in calibration.problems:
        warn(str(problem), "error")
    if request.json:
        print_json(calibration)
        return
    say(dim(describe(site.settings)))
    for walk in calibration.knobs:
        _show_walk(walk, calibration.cases)


def _show_walk(walk: Walk, cases: int) -> None:
    say()
    say(bold(walk.knob))
    rows = []
    for step in walk.steps:
        mark = " *" if step.value == walk.current else ""
        rows.append([f"{_number(step.value)}{mark}", f"{step.passing}/{cases}", _changes(step)])
    table(rows, "  ")
    steps = {step.value: step for step in walk.steps}
    if walk.collateral:
        best = steps[walk.proposal]
        say(
            "  ",
            Styled("review", "yellow", bold=True),
            f" {walk.knob} = {_number(best.value)}:"
            f" a net gain of {len(best.gained) - len(best.lost)}."
            f" On the known failures: {_changes(walk.collateral) or 'no change'}.",
        )
    else:
        low, high = map(_number, walk.plateau)
        cliffs = "; ".join(
            f"{side}, the axis ends"
            if value is None
            else f"{side}, {value:g} loses {len(steps[value].lost)}"
            for side, value in zip(("below", "above"), walk.cliffs, strict=True)
        )
        advice = f" {_number(walk.current)}: the plateau is {low} to {high}; {cliffs}."
        say("  ", Styled("keep", "green", bold=True), advice)
    for step in walk.steps:
        if step.explanations:
            say()
            say(bold(f"At {walk.knob} = {_number(step.value)}:"))
            show_explanations(step.explanations)
