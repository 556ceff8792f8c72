"""Findings and verdicts in the formats that CI systems read."""

import math
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import click

from chops_engine import EvalReport, Finding, counted

from ..text import printable
from .terminal import Progress, say

_LEVELS = {"error": "error", "warning": "warning", "information": "notice"}
LABEL_WARNINGS = ("unknown-page", "eval-term-gone")
"""The findings of an `eval` that its verdicts do not already show."""


def recall_rows(report: EvalReport, *, kinds: bool = True) -> list[tuple[str, str, str]]:
    """A name, recall@1 and recall@3 for each group of cases."""
    gate, everything = report.recall["all"], report.recall_with_known_failures
    groups = [
        *((kind, each) for kind, each in report.recall.items() if kinds and kind != "all"),
        ("all gate cases", gate),
        ("with known failures", everything if everything != gate else None),
        ("by traffic", report.recall_by_traffic),
    ]
    return [
        (name, _share(recall.first, recall.cases), _share(recall.top3, recall.cases))
        for name, recall in groups
        if recall and recall.cases
    ]


def _share(count: int, total: int) -> str:
    return f"{count / total:4.0%} {count}/{total}"


def changes(report: EvalReport) -> list[tuple[str, str]]:
    """A label and a sentence for each case that fares otherwise than at the old revision."""
    found = []
    for case in report.cases:
        if case.regression:
            found.append(("moved" if case.moved else "lost", case.regression))
        elif (old := case.before) and (old.verdict, old.rank) != (case.verdict, case.rank):
            rose = (case.rank or math.inf) < (old.rank or math.inf)
            label = "gained" if case.passed else "rose" if rose else "fell"
            known = "" if case.gate else " (a known failure)"
            found.append((label, f"“{case.q}”{known}: was {old.standing}; now {case.standing}."))
    return found


def tally(changes: Sequence[tuple[str, str]]) -> str:
    labels = [label for label, _ in changes]
    lost, moved, gained = map(labels.count, ("lost", "moved", "gained"))
    relabel = f", {moved:,} to relabel" if moved else ""
    return f"{counted(lost, 'regression')}{relabel}, {gained:,} gained"


def annotate(findings: Iterable[Finding], root: Path, *, as_errors: bool = False) -> None:
    """GitHub workflow commands. Their paths start at the checkout, which may lie above the root."""
    checkout = Path(os.environ.get("GITHUB_WORKSPACE") or root).resolve()
    prefix = root.relative_to(checkout) if root.is_relative_to(checkout) else Path()
    for finding in findings:
        file = _escaped((prefix / finding.path).as_posix()).replace(":", "%3A").replace(",", "%2C")
        level = "error" if as_errors and finding.fails else _LEVELS[finding.severity]
        place = f"file={file},line={finding.line},title={finding.code}"
        say(f"::{level} {place}::{_escaped(finding.message)}")


def log(text: str) -> None:
    """A line for a workflow's log, which the runner cannot take for a command."""
    say(text.replace("::", ": :").replace("##[", "## ["))


def _escaped(text: str) -> str:
    # The runner also obeys its older `##[command]` form, anywhere in a line.
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A").replace("##[", "## [")


class Test(NamedTuple):
    group: str
    name: str
    path: str
    line: int
    failure: str | None = None
    skipped: str | None = None

    @classmethod
    def of(cls, finding: Finding) -> "Test":
        path, line, message = finding.path, finding.line, finding.message
        outcome = (message, None) if finding.fails else (None, message)
        return cls(finding.code, f"{path}:{line}", path, line, *outcome)


def junit(suite_name: str, tests: list[Test]) -> None:
    counts = {
        "tests": str(len(tests)),
        "failures": str(sum(bool(test.failure) for test in tests)),
        "skipped": str(sum(bool(test.skipped) for test in tests)),
    }
    suites = ElementTree.Element("testsuites", counts)
    suite = ElementTree.SubElement(suites, "testsuite", {"name": printable(suite_name), **counts})
    for test in tests:
        values = {
            "classname": test.group,
            "name": test.name,
            "file": test.path,
            "line": str(test.line),
        }
        case = ElementTree.SubElement(
            suite, "testcase", {k: printable(v) for k, v in values.items()}
        )
        for tag, message in (("failure", test.failure), ("skipped", test.skipped)):
            if message:
                ElementTree.SubElement(case, tag, message=printable(message))
    Progress.wipe()
    ElementTree.indent(suites)
    click.echo(ElementTree.tostring(suites, "utf-8", xml_declaration=True))
