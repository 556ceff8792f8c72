"""Rewrites a block of raw HTML as the Markdown that it holds, keeping every line in its place."""

import html
import re

from .dialects import TAG, shown_attributes
from .markup import id_in

# Markdown has no way to say these, so inline tags stand for them.
HEADING_ID, CELL_END, HEADER_END, ROW_END = "<x-id ", "<x-cell>", "<x-header>", "<x-row>"
_TABLE_TAGS = {"</td>": CELL_END, "</th>": HEADER_END, "</tr>": ROW_END}
_SPACE = "&#32;"
"""Keeps a line from being blank, or from opening another block of HTML."""

_HTML = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|(?P<raw>script|style)\b.*?(?:</(?P=raw)>|\Z)"
    r"|h(?P<level>[1-6])(?P<attributes>\s[^<>]*+)?>(?P<text>\s*+[^<\n]*+)"
    rf"|{TAG.removeprefix('<')}|)",
    re.S | re.I,
)
_CONTAINER = re.compile(r"<(/?)(?:div|table|section|figure|ul|ol|dl)[\s>]", re.I)
_PHRASING = re.compile(
    r"</?(?:abbr|b|code|em|i|kbd|mark|rb|ruby|samp|strong|sub|tt|u|var|wbr)[\s/>]", re.I
)
_INLINE = re.compile(r"(?<=\w)</?(?:a|del|font|ins|s|small|span)(?:\s[^<>]*+)?>(?=\w)", re.I)
"""Tags that styles often set apart, and so join letters only where they stand inside a word."""


def as_markdown(block: str) -> str:
    text = _HTML.sub(_rewrite, block)
    blank = _SPACE if ROW_END in text else ""  # A line that only held tags must not end a cell.
    return "\n".join(line.strip() or blank for line in text.split("\n"))


def left_open(block: str) -> int:
    """How many more containers a block opens than it closes."""
    return sum(-1 if closes else 1 for closes in _CONTAINER.findall(block))


def as_prose(markdown: str) -> str:
    """The words of what `as_markdown` gave, where it is nested too deep to be parsed."""
    return html.unescape(re.sub(TAG, " ", markdown))


def _rewrite(match: re.Match[str]) -> str:
    tag = match[0]
    if mark := _TABLE_TAGS.get(tag.lower()):
        return _SPACE + mark
    if tag == "<":
        return "&lt;"
    breaks = "\n" * tag.count("\n")
    if match["level"]:
        named = f'{HEADING_ID}id="{id_in(match["attributes"] or "") or ""}">'
        return f"{'#' * int(match['level'])} {named}{match['text'].lstrip()}{breaks}"
    if _PHRASING.match(tag) or _INLINE.match(match.string, match.start()):
        return breaks
    shown = "" if tag.startswith("<!") or match["raw"] or "=" not in tag else shown_attributes(tag)
    return f" {shown} {breaks}"
