"""Edits to the queries files that keep their comments and layout."""

from collections.abc import Iterable, Mapping

import tomlkit

from ..base.errors import ChopsError
from ..base.structured import Token
from ..checks.cases import Case, parse_cases
from ..storage.disk import Disk
from .edit import Edit


def _string(text: str) -> str:
    return tomlkit.string(text).as_string()


def format_case(q: str, expect: Iterable[str], kind: str) -> str:
    pages = ", ".join(map(_string, expect))
    return f"[[query]]\nq = {_string(q)}\nexpect = [{pages}]\nkind = {_string(kind)}\n"


def append(disk: Disk, path: str, block: str) -> Edit:
    edit = Edit.unchanged(disk, path)
    before, _ = parse_cases(path, edit.new, True)
    text = edit.new.rstrip("\n") + "\n\n" + block if edit.new.strip() else block
    if len(parse_cases(path, text, True)[0]) != len(before) + 1:
        raise ChopsError(f"cannot add a case to {path}: mend its syntax, and use [[query]] tables")
    return edit._replace(new=text)


def move(disk: Disk, case: Case, destination: str) -> list[Edit]:
    """Move a case to another file, with the comments that belong to it."""
    edit = Edit.unchanged(disk, case.path)
    lines = edit.new.split("\n")
    start, end = case.first_line - 1, case.last_line
    above = start
    while above and lines[above - 1].lstrip().startswith("#"):
        above -= 1
    start = above or start  # Comments that open the file are about the file.
    while end < len(lines) and lines[end].strip() and not lines[end].lstrip().startswith("["):
        end += 1
    if end < len(lines) and lines[end].strip():
        while lines[end - 1].lstrip().startswith("#"):
            end -= 1  # These open the next case.
    added = append(disk, destination, "\n".join(lines[start:end]) + "\n")
    if end < len(lines) - 1 and not lines[end].strip():
        end += 1
    elif start and not lines[start - 1].strip() and end >= len(lines) - 1:
        start -= 1
    return [edit._replace(new="\n".join(lines[:start] + lines[end:])), added]


def rename_entries(disk: Disk, path: str, names: Mapping[Token, str]) -> Edit:
    edit = Edit.unchanged(disk, path)
    text = edit.new
    for token in sorted(names, key=lambda token: -token.start):
        text = text[: token.start] + _string(names[token]) + text[token.end :]
    return edit._replace(new=text)
