"""`diff`."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from chops_engine import ChopsError, Finding, counted, listed

from .options import Request, report_format, workspace_options
from .terminal import Styled, dim, print_json, say

if TYPE_CHECKING:
    from chops_engine import Change, DiffReport

_COLOURS = {"buried": "red", "removed": "yellow", "moved": "blue", "redirect": "cyan"}
_WAY_OUT = (
    "`chops-lsp suggest QUERY PAGE` proposes an edit. "
    "If today's first result is right, add a case that says so."
)


@click.command()
@click.argument("ref")
@report_format("github", "markdown")
@workspace_options
def diff(request: Request, ref: str, format: str) -> None:
    """Say which answers have moved, gone or been buried since the git revision REF.

    Needs no labelled queries. Exits 1 if one is buried: still there, but no longer found.
    """
    from . import comments, reports

    try:
        with request.open(preload=True) as site:
            report = site.diff(ref)
    except ChopsError as error:
        if request.json:
            print_json({"passed": False, "error": str(error)})
        elif format == "markdown":
            comments.refusal(error)
        raise
    if request.json:
        print_json(report)
    elif format == "markdown":
        say(f"### {'✅' if report.passed else '❌'} {comments.inert(_headline(report))}")
        say()
        comments.bullets([f"**{label}** {comments.inert(text)}" for label, text in _items(report)])
        if not report.passed:
            say(_WAY_OUT)
            say()
        say(f"<sub>{_scope(report)}</sub>")
    elif format == "github":
        reports.annotate(_annotations(report), request.root())
        for label, text in _items(report):
            reports.log(f"{label}: {text}")
        reports.log(_headline(report))
    else:
        for label, text in _items(report):
            say(Styled(label.ljust(max(map(len, _COLOURS)) + 2), _COLOURS[label]), text)
        say(f"{_headline(report)} ", dim(f"({_scope(report)})"), err=True)
        if not report.passed:
            say(dim(_WAY_OUT), err=True)
    sys.exit(int(not report.passed))


def _headline(report: "DiffReport") -> str:
    counts = Counter(change.status for change in report.changes)
    tally = ", ".join(f"{count:,} {status}" for status, count in counts.items())
    return f"Search against {report.against}: {tally or 'no answer is lost'}"


def _scope(report: "DiffReport") -> str:
    return f"{counted(report.queries, 'query', 'queries')} from its own text, {report.stage} stage"


def _items(report: "DiffReport") -> Iterator[tuple[str, str]]:
    """A label and a line for each thing that happened, however many queries it touched."""
    groups: dict[tuple[str, str, str], list[Change]] = defaultdict(list)
    for change in report.changes:
        outcome = change.now if change.status == "moved" else change.message
        groups[change.status, change.was, outcome or ""].append(change)
    for (status, was, outcome), changes in groups.items():
        queries = listed((f"“{change.q}”" for change in changes), most=3)
        if status == "buried":
            yield status, f"{queries} in {changes[0].path}. {outcome}"
        elif status == "removed":
            yield status, f"{queries} from {was}"
        elif outcome == was:
            yield status, f"{queries} in {was}. {changes[0].message}"
        else:
            yield status, f"{queries} from {was} to {outcome}"
    for redirect in report.redirects:
        yield "redirect", f"{redirect.old_url} → {redirect.new_url}: {redirect.how}"


def _annotations(report: "DiffReport") -> Iterator[Finding]:
    for change in report.changes:
        if change.status == "buried" and change.path and change.line:
            message = f"“{change.q}” is buried. {change.message}"
            yield Finding(change.path, change.line, "buried", message)
