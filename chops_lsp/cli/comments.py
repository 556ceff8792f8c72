"""Reports as short Markdown, for a comment on a pull request."""

import re
from collections.abc import Sequence

from chops_engine import ChopsError, EvalReport, counted

from ..text import markdown
from . import reports
from .options import describe
from .terminal import say

_ITEMS = 20
_NOTIFYING = re.compile(r"[@#](?=\w)")


def inert(text: str) -> str:
    """Users' text as Markdown that also mentions nobody, and refers to no issue."""
    return _NOTIFYING.sub(r"\g<0>&#8203;", markdown(text))


def bullets(items: Sequence[str]) -> None:
    """A list of lines of Markdown, cut short where it is long."""
    for item in items[:_ITEMS]:
        say(f"- {item}")
    if len(items) > _ITEMS:
        say(f"- and {len(items) - _ITEMS:,} more")
    if items:
        say()


def refusal(error: ChopsError) -> None:
    say("### ❌ Search was not checked")
    say()
    bullets([f"Error: {inert(line)}" for line in str(error).split("\n")])


def evaluation(report: EvalReport) -> None:
    if report.against is None:
        items = [("fails", case.message or "") for case in report.cases if case.fails_gate]
        recall = report.recall["all"]
        headline = f"Search: {recall.first:,} of {counted(recall.cases, 'case')} passed"
    else:
        changes = reports.changes(report)
        items = [
            item for label in ("lost", "moved", "gained") for item in changes if item[0] == label
        ]
        headline = f"Search against {report.against}: {reports.tally(items)}"
    warnings = [("warning", str(f)) for f in report.findings if f.code in reports.LABEL_WARNINGS]
    items = [*(("error", str(problem)) for problem in report.problems), *items, *warnings]
    say(f"### {'✅' if report.passed else '❌'} {inert(headline)}")
    say()
    bullets([f"**{label}** {inert(story)}" for label, story in items])
    say("| | recall@1 | recall@3 |")
    say("|---|---|---|")
    for name, first, top3 in reports.recall_rows(report, kinds=False):
        say(f"| {name} | {first.strip()} | {top3.strip()} |")
    say()
    say(f"<sub>{inert(describe(report))}</sub>")
