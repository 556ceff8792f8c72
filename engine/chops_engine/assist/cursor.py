"""Tells whether the cursor is where a page or a tag belongs, in text that may not parse yet."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_KEY = re.compile(r"""(?:^|[{,])\s*["']?(?:[\w-]+\.)*([\w-]+)["']?\s*(=|:(?!\S)|:(?=["\[]))""")
_ITEM = re.compile(r"""(["'])(?:(?!\1).)*(\1)?|[^\s"',\[\]][^"',\[\]]*""")
_LOOKBACK = 200


class CompletionSpan(NamedTuple):
    """The part of a line that a completion replaces."""

    start: int
    end: int
    typed: str
    quote: str
    """The quote that is already open, if any."""
    bare: bool
    """Whether the syntax allows a value without quotes."""


def expect_span(lines: Sequence[str], row: int, column: int) -> CompletionSpan | None:
    return _span(lines, row, column, ("expect",))


def tag_span(lines: Sequence[str], row: int, column: int) -> CompletionSpan | None:
    fences = [at for at, line in enumerate(lines[: row + 1]) if line.strip() in ("---", "+++")]
    inside = len(fences) == 1 and fences[0] < row and not "".join(lines[: fences[0]]).strip()
    return _span(lines, row, column, ("tags", "tag", "keywords")) if inside else None


def _span(
    lines: Sequence[str], row: int, column: int, keys: Sequence[str]
) -> CompletionSpan | None:
    before = [*lines[max(0, row - _LOOKBACK) : row], lines[row][:column]]
    for at in reversed(range(len(before))):
        if found := list(_KEY.finditer(before[at])):
            key = found[-1]
            break
    else:
        return None
    value = "\n".join([before[at][key.end() :], *before[at + 1 :]])
    same_line, bare = at == len(before) - 1, key[2] == ":"
    dash = re.match(r"\s*-\s", before[-1])
    if key[1].lower() not in keys or "]" in value:
        return None
    if not ("[" in value or (bare and (same_line or dash))):
        return None
    line = lines[row]
    for item in _ITEM.finditer(line, key.end() if same_line else dash.end() if dash else 0):
        quote = item[1] or ""
        start, end = item.start() + len(quote), item.end() - len(item[2] or "")
        if start <= column <= end:
            return CompletionSpan(
                start, end if item[2] else column, line[start:column], quote, bare and not quote
            )
    return CompletionSpan(column, column, "", "", bare)
