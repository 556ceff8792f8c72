"""`export`."""

import contextlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

import chops_engine

from .options import Request, workspace_options
from .terminal import bold, dim, print_json, say, warn

if TYPE_CHECKING:
    from chops_engine import ExportReport

_MEGABYTE = 10**6


@click.command()
@click.argument("built", type=click.Path(path_type=Path))
@click.option("--inject", is_flag=True, help="Add the search box to the built pages.")
@click.option("--serve", is_flag=True, help="Then preview the site on this machine.")
@click.option("--port", type=click.IntRange(0, 65535), help="The preview's port; by default 8421.")
@workspace_options
def export(request: Request, built: Path, inject: bool, serve: bool, port: int | None) -> None:
    """Write BUILT/chops/, the search for the site that a generator built in BUILT.

    Then runs the labelled queries on it, and exits 1 if a gate case fails.
    """
    if port is not None and not serve:
        raise click.UsageError("--port is for --serve")
    with request.open() as site:
        report = site.export(built, inject=inject)
    for warning in report.warnings:
        warn(warning)
    code = _show(request, report)
    if serve:
        with chops_engine.Preview(built, report.base, port) as preview:
            say("Serving ", bold(preview.url), dim("  Ctrl-C stops it."), err=request.json)
            with contextlib.suppress(KeyboardInterrupt):
                preview.serve()
    sys.exit(code)


def _show(request: Request, report: "ExportReport") -> int:
    """Print a report, and give its exit code."""
    from .evaluating import Options, show_report

    evaluation, counted = report.evaluation, chops_engine.counted
    if request.json:
        print_json(report)
        for problem in evaluation.problems if evaluation else ():
            warn(str(problem), "error")
        return 2 if evaluation and evaluation.problems else int(not report.passed)
    code = 0
    if evaluation:
        code = show_report(request, evaluation, Options())
        say()
    size = f"{counted(report.files, 'file')}, {report.bytes / _MEGABYTE:.1f} MB"
    say(bold(f"Exported {counted(report.pages, 'page')} to {report.folder}"), f" ({size}).")
    if report.left_out:
        say(dim(f"Left out {counted(len(report.left_out), 'HTML file')}; --json says why."))
    if report.injected:
        say(f"The search box is on {counted(report.injected, 'page')}.")
    if evaluation is None:
        say("No labelled queries tested it; `chops-lsp init` writes some to start from.")
    elif not report.passed:
        warn("the exported search does not pass the gate", "error")
    return code
