"""Splits front matter from the body and parses it."""

import functools
import re
from typing import Any, NamedTuple

from ..base import limits
from ..base.errors import Malformed
from ..base.strings import visible
from ..base.structured import as_list, as_text, load_json, load_toml, load_yaml, lookup
from .page import Problem

_OPENING = re.compile(r"\s{0,99}?^(---|\+\+\+)[ \t]*\n", re.M)
_CLOSING = {
    "---": re.compile(r"^(?:---|\.\.\.)[ \t]*$", re.M),
    "+++": re.compile(r"^\+\+\+[ \t]*$", re.M),
}
_KEY_LINE = re.compile(r"""^["']?[\w-]+["']?[ \t]*[:=]""", re.M)
_KEY_LINES = re.compile(r"""(?:["']?[\w-]++["']?[ \t]*+[:=].*+\n?|[ \t]++\S.*+\n?|- .*+\n?)*+""")
_PROSE = re.compile(r"\n\n(?![\s\[]|- |[\w.\"'-]++[ \t]*+[:=])")
_SIMPLE_TITLE = re.compile(r"""^title *+[:=] *+(["']?)(\w[^"'\\#\n]*+)\1 *+$(?!\n )""", re.M)
_TOP_HEADING = re.compile(r"(?:(?!#|```|~~~).*+\n){0,40}+# ++(.*)")
_MARKS = re.compile(r"[`*]|\{[^{}]*+\}|<[^<>]*+>|\]\([^()]*+\)|!?\[| #++$")
_ENTRY_START = re.compile(r"""\n(?=["']?[\w.-]++["']?[ \t]*+[:=]|\[)""")
_TABLE_HEADER = re.compile(r"\[++ *+([\w.-]++) *+\]++ *+$", re.M)
_LOOSE_PAIR = {
    False: re.compile(r"""^[ \t]*+["']?([\w-]++)["']?[ \t]*+[:=](.*)""", re.M),
    True: re.compile(r'"([\w-]++)"\s*+:\s*+("[^"\n]*+"|\w++)'),
}
"""A key and its value, by whether the syntax is JSON."""
_SALVAGED_ENTRIES = 200
_FLAGS = ("false", "true", "no", "off")
_FIRST_KEY = re.compile(r"^( {0,8}+)[^\s#]", re.M)
_JSON = re.compile(r'\{\s*["}]')
_UNFENCED = re.compile(r"(?:[\w-]++:[ \t].*+(?:\n {4}.*+)*+(?:\n|\Z))++")
_UNFENCED_PAIR = re.compile(r"^([\w-]+):(.*(?:\n {4}.*)*)", re.M)


class FrontMatter(NamedTuple):
    syntax: str = ""
    """toml, yaml, json or unfenced; blank when there is none."""
    start: int = 0
    end: int = 0
    """The data lies between `start` and `end`, inside any fences."""
    body: int = 0
    values: dict[str, Any] = {}  # noqa: RUF012
    problem: Problem | None = None

    def line_of(self, text: str, key: str) -> int:
        """The line that sets a top-level key, or 0."""
        source = text[self.start : self.end]
        if source.lstrip().startswith("{"):
            before = r"(?:^|(?<=[{,]))[ \t]*+"
        elif self.syntax == "yaml":
            first = _FIRST_KEY.search(source)
            before = "^" + (first[1] if first else "")
        else:
            before = r"^[ \t]*+"
        found = _assignment(before, key).search(source)
        return text.count("\n", 0, self.start + found.start()) + 1 if found else 0


@functools.lru_cache
def _assignment(before: str, key: str) -> re.Pattern[str]:
    return re.compile(rf"""(?im){before}["']?{key}["']?[ \t]*[:=]""")


def split(text: str, unfenced: str = "") -> FrontMatter:
    """Find and parse the front matter. `unfenced` names a syntax allowed without fences."""
    found = FrontMatter()
    try:
        if opening := _OPENING.match(text):
            syntax, start = "toml" if opening[1] == "+++" else "yaml", opening.end()
            closing = _CLOSING[opening[1]].search(text, start)
            if closing:
                inner = text[start : closing.start()]
                if _is_prose(opening[1], inner):
                    return found
                found = FrontMatter(syntax, start, closing.start(), closing.end() + 1)
                return found._replace(values=_parse(syntax, inner))
            if syntax == "toml" or _KEY_LINE.match(text, start):
                end = keys.end() if (keys := _KEY_LINES.match(text, start)) else start
                found = FrontMatter(syntax, start, end, end)
                raise Malformed(f"the closing {opening[1]} is missing", 0)
        elif unfenced == "json" and _JSON.match(text):
            found = FrontMatter("json")
            values, end = load_json(text)
            _check_size(end)
            return FrontMatter("json", 0, end, end, _lowered(values))
        elif unfenced == "unfenced" and (lines := _UNFENCED.match(text)):
            found = FrontMatter("unfenced", 0, lines.end(), lines.end())
            _check_size(lines.end())
            values = dict(_UNFENCED_PAIR.findall(lines[0]))
            return found._replace(values=_lowered(values))
    except Malformed as error:
        return _salvaged(text, found, error)
    return found


def _salvaged(text: str, found: FrontMatter, error: Malformed) -> FrontMatter:
    """Broken front matter, with the entries that can be read and any prose that it drew in.

    A slip in one entry must not publish a draft.
    """
    line = text.count("\n", 0, found.start) + error.line
    message = f"The {found.syntax.upper()} front matter cannot be read: {error}."
    source = text[found.start : found.end] if found.end else text.partition("\n}")[0]
    if prose := _PROSE.search(text, found.start, found.end):
        found = found._replace(end=prose.start(), body=prose.end())
    values: dict[str, Any] = {}
    table = values
    for entry in _ENTRY_START.split(source, _SALVAGED_ENTRIES):
        if found.syntax == "toml" and (header := _TABLE_HEADER.match(entry)):
            values[header[1].lower()] = table = {}
            continue
        try:
            parsed = _parse(found.syntax, entry) if found.syntax != "json" else {}
        except Malformed:
            parsed = {}
        pairs = reversed(_LOOSE_PAIR[found.syntax == "json"].findall(entry))
        loose = {key.lower(): _unquoted(value) for key, value in pairs}
        for key, value in (parsed or loose).items():
            table.setdefault(key, value)
    return found._replace(values=values, problem=Problem("bad-front-matter", line, message))


def _unquoted(value: str) -> str:
    return value.partition(" #")[0].strip().strip("\"'“”>|[],")


def fenced_lines(text: str) -> int:
    """How many lines fenced front matter takes, without parsing it."""
    opening = _OPENING.match(text)
    closing = opening and _CLOSING[opening[1]].search(text, opening.end())
    if not opening or not closing or _is_prose(opening[1], text[opening.end() : closing.start()]):
        return 0
    return text.count("\n", 0, closing.end()) + 1


def _is_prose(fence: str, inner: str) -> bool:
    """Whether the fences are two thematic breaks."""
    return fence == "---" and inner[:1] == "\n" and bool(inner.strip()) and ":" not in inner


def peek_title(text: str) -> str:
    """A page's title or first heading, as it is typed. Most are found without parsing."""
    opening = _OPENING.match(text)
    closing = opening and _CLOSING[opening[1]].search(text, opening.end())
    if closing and (simple := _SIMPLE_TITLE.search(text, 0, closing.start())):
        return as_text(simple[2])
    front = split(text, "json")
    heading = _TOP_HEADING.match(text, front.body)
    return as_text(front.values.get("title")) or as_text(heading and _MARKS.sub("", heading[1]))


def _check_size(size: int) -> None:
    if size > limits.FRONT_MATTER_CHARS:
        raise Malformed(f"it is over the limit of {limits.FRONT_MATTER_CHARS // 1024} KiB")


def _parse(syntax: str, source: str) -> dict[str, Any]:
    _check_size(len(source))
    values = load_toml(source, parse_float=str) if syntax == "toml" else load_yaml(source)
    if values is not None and not isinstance(values, dict):
        raise Malformed("it must hold 'key: value' lines")
    return _lowered(values or {})


def _lowered(values: dict[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in values.items()}


def read_tags(value: Any, spaced: bool = False) -> list[str]:
    """Tags from a list, a list of objects, or a string parted by commas (or spaces)."""
    if not value or as_text(value).lower() in _FLAGS:
        return []
    if isinstance(value, str):
        value = value.split() if spaced and "," not in value else value.split(",")
    names = (
        lookup(item, "label") or lookup(item, "name") if isinstance(item, dict) else item
        for item in as_list(value)
    )
    return [tag for name in names if (tag := visible(as_text(name)).lstrip("#"))]
