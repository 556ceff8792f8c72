"""Findings and verdicts in the formats that CI systems read."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import click

from chops_engine.base.findings import Finding

from ..text import printable
from .terminal import say

_LEVELS = {"error": "error", "warning": "warning", "information": "notice"}


def annotate(findings: Iterable[Finding], root: Path, *, as_errors: bool = False) -> None:
    """GitHub workflow commands. Their paths start at the checkout, which may lie above the root."""
    checkout = Path(os.environ.get("GITHUB_WORKSPACE") or root).resolve()
    prefix = root.relative_to(checkout) if root.is_relative_to(checkout) else Path()
    for finding in findings:
        file = _escaped((prefix / finding.path).as_posix()).replace(":", "%3A").replace(",", "%2C")
        level = "error" if as_errors and finding.fails else _LEVELS[finding.severity]
        place = f"file={file},line={finding.line},title={finding.code}"
        say(f"::{level} {place}::{_escaped(finding.message)}")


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
    ElementTree.indent(suites)
    click.echo(ElementTree.tostring(suites, "utf-8", xml_declaration=True))
