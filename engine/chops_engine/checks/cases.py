"""Labelled queries, read from their files with the line of each part."""

import functools
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from ..base import limits
from ..base.errors import Malformed, Unreadable
from ..base.findings import Finding
from ..base.structured import Token, load_toml, outline_toml
from ..config.settings import CONFIG, Settings, line_of, suggestion

_KEYS = ("q", "expect", "kind", "count")
_COUNT = re.compile(r"([0-9]{1,15}|[0-9]{1,3}(?:,[0-9]{3}){1,4})(?:\.0)?")


class Case(NamedTuple):
    q: str
    expect: tuple[str, ...]
    kind: str
    gate: bool
    path: str
    number: int
    """Its place among the cases of its file, from 0."""
    first_line: int
    last_line: int
    line: int
    """The line of `q`."""
    entries: tuple[Token, ...]
    """Where each string of `expect` stands."""
    searches: int | None = None
    """Its `count`: how often visitors searched for it."""


class Suite(NamedTuple):
    cases: list[Case]
    problems: list[Finding]
    files: list[str]
    """The queries files that exist."""


def load_suite(settings: Settings, read: Callable[[str], str | None]) -> Suite:
    suite = Suite([], [], [])
    for path, gate in {settings.known_failures: False, settings.queries: True}.items():
        try:
            text = read(path)
        except Unreadable as error:
            text = ""
            suite.problems.append(_unparsed(path, error))
        if text is not None:
            cases, problems = parse_cases(path, text, gate)
            suite.cases[:0] = cases
            suite.problems.extend(problems)
            suite.files.append(path)
    if settings.queries not in (*suite.files, Settings.queries):
        message = f"'queries' names {settings.queries}, which does not exist."
        suite.problems.append(Finding(CONFIG, line_of(read, "queries"), "bad-queries", message))
    return suite


def _unparsed(path: str, error: Unreadable | Malformed) -> Finding:
    return Finding(path, error.line, "bad-queries", f"Cannot read this file: {error}.")


@functools.lru_cache(maxsize=8)
def parse_cases(path: str, text: str, gate: bool) -> tuple[list[Case], list[Finding]]:
    """The sound cases of a file, and a finding for each of the others."""
    try:
        table = load_toml(text)
    except Malformed as error:
        return [], [_unparsed(path, error)]
    tokens = list(outline_toml(text))
    cases, problems = [], []
    first_lines = {token.text.partition(".")[0]: token.line for token in reversed(tokens)}
    for key, value in table.items():
        if key != "query" or not isinstance(value, list):
            line = first_lines.get(key, 1)
            message = f"'{key}' cannot stand here: each case starts with [[query]]."
            problems.append(Finding(path, line, "bad-queries", message))
    entries = table["query"] if isinstance(table.get("query"), list) else []
    groups = _group(tokens)
    for number, entry in enumerate(entries):
        group = groups[number] if number < len(groups) else [Token("table", "", 1, 0, 0)]
        keys = {token.text: token.line for token in group if token.kind == "key"}
        if fault := _fault(entry):
            line = keys.get(fault[0], group[0].line)
            problems.append(Finding(path, line, "bad-queries", fault[1]))
            continue
        expect = entry["expect"] if isinstance(entry["expect"], list) else [entry["expect"]]
        start = next((at for at, t in enumerate(group) if t[:2] == ("key", "expect")), len(group))
        cases.append(
            Case(
                entry["q"],
                tuple(expect),
                entry.get("kind", "").strip() or "unlabelled",
                gate,
                path,
                number,
                group[0].line,
                group[-1].line,
                keys.get("q", group[0].line),
                tuple(group[start + 1 : start + 1 + len(expect)]),
                _count(entry.get("count")),
            )
        )
    return cases, problems


def _group(tokens: list[Token]) -> list[list[Token]]:
    """The tokens of each case, whether it is a [[query]] table or an inline one."""
    groups: list[list[Token]] = []
    inside = False
    opener = "table" if any(token[:2] == ("table", "query") for token in tokens) else "inline"
    for token in tokens:
        if token.kind == opener:
            inside = token.text in ("query", "")
            groups += [[]] if inside else []
        if inside:
            groups[-1].append(token)
    return groups


def _count(value: object) -> int | None:
    """A whole number, also as a spreadsheet gives it: `12.0`, `"12"` or `"1,204"`."""
    found = _COUNT.fullmatch(str(value).strip())
    return int(found[1].replace(",", "")) if found else None


def _fault(entry: Any) -> tuple[str, str] | None:
    """The key at fault in a case, and the message."""
    if not isinstance(entry, dict):
        return "", "A case must be a table with 'q' and 'expect'."
    for key in ("q", "expect"):
        if key not in entry:
            slips = [other for other in entry if other not in _KEYS and suggestion(other, [key])]
            if slips:
                return slips[0], f"This case has no '{key}'; is '{slips[0]}' meant to be it?"
            return "", f"This case has no '{key}'."
    if not isinstance(entry["q"], str) or not entry["q"].strip():
        return "q", "'q' must be a string that is not blank."
    if len(entry["q"]) > limits.QUERY_CHARS:
        return "q", f"'q' is over the limit of {limits.QUERY_CHARS:,} characters."
    expect = entry["expect"] if isinstance(entry["expect"], list) else [entry["expect"]]
    if not all(isinstance(item, str) and item.strip() for item in expect):
        return "expect", "'expect' must list pages as strings; [] means that no result is right."
    if not isinstance(entry.get("kind", ""), str):
        return "kind", "'kind' must be a string."
    if "count" in entry and _count(entry["count"]) is None:
        return "count", "'count' must be a whole number from 0."
    return None
