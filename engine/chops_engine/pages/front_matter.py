"""Splits front matter from the body and parses it."""

import re
from typing import Any, NamedTuple

from ..base import limits
from ..base.errors import Malformed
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
_TITLE = re.compile(r"^title[ \t]*+[:=](.*)", re.I | re.M)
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
        found = re.search(rf"""(?im){before}["']?{key}["']?[ \t]*[:=]""", source)
        return text.count("\n", 0, self.start + found.start()) + 1 if found else 0


def split(text: str, unfenced: str = "") -> FrontMatter:
    """Find and parse the front matter. `unfenced` names a syntax allowed without fences."""
    found = FrontMatter()
    try:
        if opening := _OPENING.match(text):
            syntax, start = "toml" if opening[1] == "+++" else "yaml", opening.end()
            closing = _CLOSING[opening[1]].search(text, start)
            if closing:
                inner = text[start : closing.start()]
                if syntax == "yaml" and inner[:1] == "\n" and inner.strip() and ":" not in inner:
                    return found  # Prose between two thematic breaks.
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
    """Broken front matter, with its title and any prose that a missing fence has drawn in."""
    line = text.count("\n", 0, found.start) + error.line
    message = f"The {found.syntax.upper()} front matter cannot be read: {error}."
    if prose := _PROSE.search(text, found.start, found.end):
        found = found._replace(end=prose.start(), body=prose.end())
    title = _TITLE.search(text, found.start, found.end)
    values = {"title": title[1].strip().strip("\"'>|")} if title else {}
    return found._replace(values=values, problem=Problem("bad-front-matter", line, message))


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
    if isinstance(value, str):
        value = value.split() if spaced and "," not in value else value.split(",")
    names = (
        lookup(item, "label") or lookup(item, "name") if isinstance(item, dict) else item
        for item in as_list(value)
    )
    return [tag for name in names if (tag := as_text(name).lstrip("#"))]
