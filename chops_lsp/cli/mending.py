"""`suggest`, and the fixes of `check`."""

import sys
from pathlib import Path

import click

from chops_engine import as_json, counted

from ..text import printable
from .checking import show_check
from .options import Request
from .terminal import Styled, bold, dim, print_json, say, warn

_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def suggest(
    request: Request, query: str | None, page: str | None, apply: bool, queries: Path | None
) -> int:
    with request.open(preload=True) as site:
        found = site.suggest(
            query,
            request.path_in(site, page) if page and Path(page).is_file() else page,
            queries=request.path_in(site, str(queries)) if queries else None,
        )
        written = site.apply(found.edits) if apply else ()
    if request.json:
        print_json(as_json(found) | {"written": list(written)})
        return 0
    for suggestion in found.suggestions:
        say(bold(f"“{suggestion.q}”"), f": {suggestion.title}")
        _show_diff(suggestion.diff)
        say()
    for q in found.also_mended:
        say(bold(f"“{q}”"), ": The edits above mend this too.")
    for left in found.unmended:
        say(bold(f"“{left.q}”"), ": ", Styled(left.message, "yellow"))
    mended = len(found.suggestions) + len(found.also_mended)
    failing = counted(mended + len(found.unmended), "failing case")
    if not mended and not found.unmended:
        say(f"Nothing to mend: {'this query' if query else 'every case'} passes.", err=True)
    elif apply:
        say(f"Mended {mended:,} of {failing}, in {counted(len(written), 'page')}.", err=True)
    else:
        hint = " Write the edits with --apply." if mended else ""
        say(f"{mended:,} of {failing} can be mended.{hint}", err=True)
    return 0


def fix(request: Request, format: str, against: str | None, diff: bool) -> int:
    """`check --fix`, which then reports what is left. With `diff`, nothing is written."""
    with request.open() as site:
        report = site.check(against)
        if report.problem:  # The cases did not run, so no fix can be shown to be harmless.
            return show_check(request, report, format)
        fixes = site.fixes(report.findings)
        if fixes.edits and not diff:
            site.apply(fixes.edits)
            report = site.check(against)
    if request.json:
        print_json(as_json(report) | as_json(fixes))
        return 2 if report.problem else int(not report.passed)
    for finding in fixes.withheld:
        warn(f"{finding.path}: {finding.code} is left, since its fix would break a case", "note")
    summary = f"{counted(len(fixes.fixed), 'finding')} in {counted(len(fixes.edits), 'file')}."
    if diff:
        _show_diff(fixes.diff)
        say(dim(f"Would fix {summary}"), err=True)
        return int(not report.passed)
    say(f"Fixed {summary}", err=True)
    return show_check(request, report, format)


def _show_diff(diff: str) -> None:
    encoding = sys.stdout.encoding
    for line in diff.split("\n")[:-1]:
        inert = "\t".join(map(printable, line.split("\t")))  # A patch needs its tabs.
        shown = inert.encode(encoding, "replace").decode(encoding)
        click.echo(click.style(shown, fg=_DIFF_COLOURS.get(line[:1])))
