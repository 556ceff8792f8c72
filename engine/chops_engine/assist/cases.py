"""Edits to the queries files that keep their comments and layout.

Each function takes an edit and gives a further one, and costs one pass over the file however
many cases it touches. A `Case` or `Token` must have been read from that edit's `new` text.
"""

import bisect
import itertools
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import tomlkit

from ..base.errors import ChopsError, Malformed
from ..base.structured import Token, load_toml, outline_toml
from ..checks.cases import Case
from ..storage.disk import Disk
from .edit import Edit, target

_COMMA = re.compile(r"((?:\s|#.*+)*+), ?")
_SUB_TABLE = re.compile(r"""query["']?\s*\.""")


def _string(text: str) -> str:
    return tomlkit.string(text.encode(errors="replace").decode()).as_string()


def format_case(q: str, expect: Iterable[str], kind: str, count: int | None = None) -> str:
    pages = ", ".join(map(_string, expect))
    block = f"[[query]]\nq = {_string(q)}\nexpect = [{pages}]\nkind = {_string(kind)}\n"
    return block if count is None else f"{block}count = {count}\n"


def query_key(query: str) -> str:
    """What two spellings of one query have in common."""
    return " ".join(query.casefold().split())


def append(edit: Edit, blocks: Sequence[str]) -> Edit:
    """Add cases, each as TOML text, at the end of a file."""
    head = edit.new.removesuffix("\n").removesuffix("\n") + "\n" if edit.new else ""
    added = "\n".join(blocks)
    after = edit.to(f"{head}\n{added}" if head else added) if blocks else edit
    return _checked(after, _entries(edit.path, edit.new) + _entries(edit.path, added))


def remove(edit: Edit, cases: Collection[Case]) -> tuple[Edit, list[str]]:
    """Take cases out of a file. Gives their text too, with their sub-tables and comments."""
    lines = edit.new.removesuffix("\n").split("\n")
    spans = _spans(edit.new, lines)
    if any(case.first_line not in spans for case in cases):
        raise _unsupported(edit.path)
    blocks, gone = [], set[int]()
    for line in sorted({case.first_line for case in cases}):
        span = spans[line]
        blocks.append("".join(f"{lines[at]}\n" for at in span))
        gone.update(span)
        if span.stop < len(lines) and not lines[span.stop].strip():
            gone.add(span.stop)
    kept = [line for at, line in enumerate(lines) if at not in gone]
    if len(lines) - 1 in gone and kept and not kept[-1].strip():
        kept.pop()
    numbers = {case.number for case in cases}
    rest = [entry for at, entry in enumerate(_entries(edit.path, edit.new)) if at not in numbers]
    return _checked(edit.to("".join(f"{line}\n" for line in kept)), rest), blocks


def move(disk: Disk, cases: Sequence[Case], destination: str) -> list[Edit]:
    """Move cases of one file to another."""
    origin = cases[0].path
    if target(disk, origin) == target(disk, destination):
        raise ChopsError(f"cannot move a case: {origin} and {destination} are the same file")
    removed, blocks = remove(Edit.unchanged(disk, origin), cases)
    return [removed, append(Edit.unchanged(disk, destination), blocks)]


def rename_entries(edit: Edit, names: Mapping[Token, str]) -> Edit:
    """Replace entries of `expect`."""
    return _spliced(edit, [(t.start, t.end, _string(name)) for t, name in names.items()])


def add_entries(edit: Edit, names: Mapping[Case, Sequence[str]], *, replace: bool = False) -> Edit:
    """Add pages to the `expect` of cases, or put them in place of what it holds."""
    text, splices = edit.new, []
    keys = [token for token in outline_toml(text) if token[:2] == ("key", "expect")]
    expected = _entries(edit.path, text)
    for case, pages in names.items():
        expected[case.number]["expect"] = [*(() if replace else case.expect), *pages]
        added = ", ".join(map(_string, pages))
        key = keys[bisect.bisect_left(keys, case.first_line, key=lambda token: token.line)]
        if not case.entries:
            inside = text.index("[", key.end) + 1
            splices.append((inside, inside, added))
            continue
        *others, last = case.entries
        entries = added if replace else f"{last.text}, {added}"
        is_list = text[key.end : last.start].strip()
        splices.append((last.start, last.end, entries if is_list else f"[{entries}]"))
        for token in others if replace else ():
            if comma := _COMMA.match(text, token.end):
                splices.append((token.start, comma.end(), comma[1]))
    return _checked(_spliced(edit, splices), expected)


def _spliced(edit: Edit, splices: list[tuple[int, int, str]]) -> Edit:
    pieces, position = [], 0
    for start, end, text in sorted(splices):
        pieces += [edit.new[position:start], text]
        position = end
    return edit.to("".join(pieces) + edit.new[position:])


def _spans(text: str, lines: Sequence[str]) -> dict[int, range]:
    """The lines that each [[query]] table takes up, from 0, by the line number of its header."""
    tokens = list(outline_toml(text))
    quoted = {
        at
        for token in tokens
        if token.kind == "string"
        for at in range(token.line, token.line + token.text.count("\n"))
    }

    def is_comment(at: int) -> bool:
        return at not in quoted and lines[at].lstrip().startswith("#")

    def with_comments(header: Token) -> int:
        start = header.line - 1
        while start and is_comment(start - 1):
            start -= 1
        return start or header.line - 1  # Comments that open the file are about the file.

    headers = [t for t in tokens if t.kind == "table" and not _SUB_TABLE.match(t.text)]
    edges = itertools.pairwise([*map(with_comments, headers), len(lines)])
    spans = {}
    for header, (start, limit) in zip(headers, edges, strict=True):
        end = limit
        while is_comment(end - 1) or not lines[end - 1].strip():
            end -= 1
        while end < limit and is_comment(end):
            end += 1
        if header.text == "query":
            spans[header.line] = range(start, end)
    return spans


def _entries(path: str, text: str) -> list[Any]:
    try:
        entries = load_toml(text, parse_float=str).get("query", [])
    except Malformed as error:
        raise ChopsError(f"cannot edit {path}: line {error.line}: {error}") from None
    if not isinstance(entries, list):
        raise _unsupported(path)
    return entries


def _checked(edit: Edit, expected: list[Any]) -> Edit:
    """The edit, provided that its text reads back as exactly these cases."""
    try:
        if _entries(edit.path, edit.new) == expected:
            return edit
    except ChopsError:
        pass
    raise _unsupported(edit.path)


def _unsupported(path: str) -> ChopsError:
    return ChopsError(f"cannot edit the cases of {path}: write each as one [[query]] table")
