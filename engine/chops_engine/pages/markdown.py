"""Turns a Markdown body into sections of plain text."""

import html
import re
import textwrap
from typing import Any, NamedTuple

import pyromark

from ..base import limits
from ..base.errors import Unreadable
from ..base.strings import visible
from .anchors import Heading
from .dialects import TAG, as_commonmark, shown_attributes
from .page import CELL, CODE, HEADER, PROSE, ROW, Section
from .withheld import MARK, without_withheld

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_GFM
    | pyromark.Options.ENABLE_DEFINITION_LIST
    | pyromark.Options.ENABLE_WIKILINKS
)
_MAX_REPARSE = 6
_TERM_WORDS = 4

_SIGNS = (*"\n\t*_`~[]|<>&\\", "- ", "+ ", ". ", ") ", ": ")

_ATTRIBUTE = r"""(?:[#.][^\s{}]++|[\w-]++=(?:"[^"{}]*+"|'[^'{}]*+'|[^\s{}]++)|data-[\w-]++)"""
_ATTRIBUTES = rf"\{{:?\s*+(?:{_ATTRIBUTE}[\s,]*+)++\}}"
# Each pattern stops at the next opener, so that unclosed ones cost linear time.
_TEMPLATE = r"\{\{[^{}]*\}\}|\{%[^{}]*%\}"
_MARKUP = re.compile(
    rf"""{_TEMPLATE}|\{{(?::| ?[#.]| ?[\w-]+="| ?data-)[^{{}}]*\}}|\{{/[^{{}}]*/\}}"""
    r"|(?<!\S):{3,}[\w-]*|^\[![\w-]+\][+-]?|:(?:material|octicons|fontawesome|simple)-[\w-]++:"
)
_MAY_BE_MARKUP = re.compile(r"[{<]|:(?:::|[a-z]++-)|^\[!")
_JSX = re.compile(TAG)
_HTML = re.compile(
    r"<!--.*?(?:-->|\Z)|<(?P<raw>script|style)\b.*?(?:</(?P=raw)>|\Z)"
    r"|<h(?P<level>[1-6])(?P<attributes>\s[^<>]*+)?>(?P<text>\s*+[^<\n]*+)"
    rf"|{TAG}|<",
    re.S | re.I,
)
_PHRASING = re.compile(
    r"</?(?:abbr|b|code|em|i|kbd|mark|rb|ruby|samp|strong|tt|u|var|wbr)[\s/>]", re.I
)
_ID = re.compile(r"""(?<![\w-])id=["']?([^\s"'{}<>]+)|(?<![^\s{:])#([^\s{},]+)""")
_TRAILING_ATTRIBUTES = re.compile(rf"{_ATTRIBUTES}$|\{{/\* *+#[^\s*]++ *+\*/\}}$")
_ID_COMMENT = re.compile(r"<!-- *+#(\S+?) *+-->")
_EXCLUDING = re.compile(rf"\{{[^{{}}]*?{MARK}[^{{}}]*+\}}")
_EMOJI = re.compile(r"(?<![\w:]):[a-z][a-z0-9_+-]*+:(?!\w)")
_INCLUDE = re.compile(r"(?<!\\)\{\{#[^{}]*\}\}")
_OPTION = re.compile(r"^[ \t]*+(?:-\w, )?(--[\w-]++)(?:[ =]\S+)?  +\S", re.M)
# Code and escapes are shown as typed, so their brackets are hidden while markup is removed.
_HIDE = str.maketrans("{<:", "\ue000\ue001\ue002")
_SHOW = str.maketrans("\ue000\ue001\ue002", "{<:")
# An HTML block is read again as Markdown, in which these tags stand for its structure.
_HEADING_TAG, _CELL_TAG, _ROW_TAG, _HEADER_TAG = "<x-id ", "<x-cell>", "<x-row>", "<x-header>"
_TABLE_TAGS = {"</td>": _CELL_TAG, "</th>": _HEADER_TAG, "</tr>": _ROW_TAG}

_BLOCKS = {"Paragraph", "Item", "DefinitionListDefinition"}
_NESTING = {"BlockQuote", "List", "DefinitionList"}


class Dialect(NamedTuple):
    mdx: bool = False
    """Whether the text may hold imports and JSX."""
    emoji: bool = False
    """Whether `:name:` is shown as a picture."""
    cross_references: bool = False
    """Whether `[text][name]` is a link even where the page does not define the name."""


class Body(NamedTuple):
    sections: list[Section]
    """Without their anchors, which `headings` are for."""
    headings: list[tuple[int | None, Heading]]
    """Each heading after the index of its section; None for one that is withheld."""
    links: list[tuple[str, str]]
    """As (text, target). A wiki link's target starts with `[[`."""


def parse_body(body: str, first_line: int, dialect: Dialect) -> Body:
    """Raises `Unreadable` for a body that is over a limit."""
    if len(body) > limits.MARKUP_SIGNS and sum(map(body.count, _SIGNS)) > limits.MARKUP_SIGNS:
        raise Unreadable(f"it is over the limit of {limits.MARKUP_SIGNS:,} lines and markup signs")
    reader = _Reader(first_line, dialect)
    reader.read(as_commonmark(without_withheld(body), dialect.mdx), first_line, 0)
    reader.close_section()
    return Body(reader.sections, reader.headings, reader.links)


def _strip_html(match: re.Match[str]) -> str:
    tag = match[0]
    breaks = "\n" * tag.count("\n")
    if match["level"]:
        given = _ID.search(match["attributes"] or "")
        named = f'{_HEADING_TAG}id="{given[1] or "" if given else ""}">'
        return f"{'#' * int(match['level'])} {named}{match['text'].lstrip()}{breaks}"
    if tag == "<":
        return "&lt;"
    if mark := _TABLE_TAGS.get(tag.lower()):
        return f"&#32;{mark}"  # Alone on its line, a tag would open another HTML block.
    if _PHRASING.match(tag):
        return breaks
    shown = "" if tag.startswith("<!") or match["raw"] else shown_attributes(tag)
    return f" {shown} {breaks}"


def _cross_reference(link: Any) -> tuple[str, str] | None:
    return None if link["link_type"] == "Shortcut" else ("", "")


def _is_escaped(text: str, data: bytes, start: int, end: int) -> bool:
    """Whether the bracket that opens some text was typed as an entity or behind a backslash."""
    return data[start - 1 : start] == b"\\" or (len(text) == 1 and end - start > 1)


def _spaced(text: str) -> str:
    return " ".join((text if text.isascii() else visible(text.translate(_SHOW))).split())


class _Reader:
    def __init__(self, line: int, dialect: Dialect) -> None:
        self.mdx, self.emoji = dialect.mdx, dialect.emoji
        self.undefined = _cross_reference if dialect.cross_references else None
        self.sections: list[Section] = []
        self.headings: list[tuple[int | None, Heading]] = []
        self.links: list[tuple[str, str]] = []
        self.heading = ("", 0, line)
        self.withheld = False
        self.texts: list[str] = []
        self.kinds: list[str] = []
        self.lines: list[int] = []
        self.defined: list[str] = []
        self.cells: list[str] = []
        self.row_line = 0
        self.in_header = False

    def close_section(self) -> None:
        if (self.texts or self.heading[0]) and not self.withheld:
            text, kinds = "\n".join(self.texts), "".join(self.kinds)
            defined = " ".join(self.defined)
            # Lists, not tuples, so that a page equals its copy from the snapshot.
            section = Section(*self.heading, text, kinds, self.lines, defined, "", [], [])
            self.sections.append(section)
        self.texts, self.kinds, self.lines, self.defined = [], [], [], []

    def plain(self, pieces: list[str]) -> str:
        text = "".join(pieces)
        if _MAY_BE_MARKUP.search(text):
            if MARK in text and _EXCLUDING.search(text):
                return ""
            text = _MARKUP.sub(" ", _JSX.sub(" ", text) if self.mdx else text)
        return _spaced(text)

    def add(self, kind: str, line: int, text: str) -> None:
        if text:
            self.texts.append(text)
            self.kinds.append(kind)
            self.lines.append(line)

    def flush(self, pieces: list[str], line: int, kind: str = PROSE) -> None:
        if pieces:
            self.add(kind, line, self.plain(pieces))
            pieces.clear()

    def close_cell(self, pieces: list[str], line: int) -> None:
        if not self.cells:
            self.row_line = line
        self.cells.append(self.plain(pieces))
        pieces.clear()

    def close_row(self) -> None:
        if not self.in_header:
            self.defined += self.cells[:1]
        text = CELL.join(filter(None, self.cells))
        self.add(HEADER if self.in_header else ROW, self.row_line, text)
        self.cells = []

    def open_section(self, heading: Heading, line: int) -> None:
        """Start the section of a heading whose text still holds its markup."""
        self.close_section()
        text, given, self.withheld = heading.text.strip(), heading.given, False
        if text.endswith("}"):
            # MDX makes authors escape the brace of `{#id}`.
            if found := _TRAILING_ATTRIBUTES.search(text.replace("\ue000#", "{#")):
                is_code = any(code.endswith(found[0]) for code in heading.code)
                if not is_code:
                    text, self.withheld = text[: found.start()].rstrip(), MARK in found[0]
                    named = _ID.search(found[0].replace("*/", " "))
                    given = (named[1] or named[2]) if named else given
        else:
            text = heading.text
        has_emoji = self.emoji and ":" in text
        self.heading = (
            self.plain([_EMOJI.sub("", text) if has_emoji else text]),
            heading.level,
            line,
        )
        if "{" in text or "<" in text:
            if given is None and re.search(_TEMPLATE, text):
                given = ""  # The id depends on what the template gives.
            text = _MARKUP.sub("", _JSX.sub("", text) if self.mdx else text)
        index = len(self.sections) if self.heading[0] and not self.withheld else None
        shown = _EMOJI.sub("", text) if has_emoji else text
        if not text.isascii():
            text, shown = text.translate(_SHOW), shown.translate(_SHOW)
        parsed = Heading(heading.level, text, heading.source, heading.code, given, shown)
        self.headings.append((index, parsed))

    def read(self, source: str, line: int, depth: int) -> None:
        data = source.encode(errors="replace")
        pieces: list[str] = []
        links: list[tuple[int, str]] = []
        code: list[str] = []
        given: str | None = None
        counted = inline = nesting = 0  # `inline`: the first piece of the last inline element.
        leads = in_heading = False  # `leads`: the next inline opens a list item.
        fence: Any = None
        event: Any
        events = pyromark.events_with_range(
            data.decode(), options=_OPTIONS, broken_link_callback=self.undefined
        )
        for event, span in events:
            if type(event) is str:
                if pieces:
                    pieces.append("\n")
                continue
            ((name, value),) = event.items()
            if name == "Text":
                if value[:1] in "<{" and fence is None and value:
                    if _is_escaped(value, data, span["start"], span["end"]):
                        value = value[0].translate(_HIDE) + value[1:]
                    elif pieces[-1:] != ["\n"] and (mark := _EXCLUDING.match(value)):
                        del pieces[inline:]
                        value = value[mark.end() :]
                pieces.append(value)
            elif name == "Code":
                if leads and not pieces:
                    self.defined.append(value)
                if in_heading:
                    code.append(value)
                inline = len(pieces)
                hides = in_heading or _MAY_BE_MARKUP.search(value)
                pieces.append(value.translate(_HIDE) if hides else value)
            elif name == "Start":
                if type(value) is not str:
                    ((value, detail),) = value.items()
                if value == "Link" or value == "Image":
                    wiki = "[[" if type(detail["link_type"]) is dict else ""
                    links.append((len(pieces), wiki + detail["dest_url"]))
                elif value == "Emphasis" or value == "Strong":
                    inline = len(pieces)
                elif value != "Strikethrough" and value != "TableCell":
                    self.flush(pieces, line)
                    if span["start"] > counted:
                        line += data.count(b"\n", counted, span["start"])
                        counted = span["start"]
                    leads = value == "Item" or (leads and value == "Paragraph")
                    if value == "Heading":
                        in_heading, code, given = True, [], None
                    elif value == "CodeBlock":
                        fence = detail
                    elif value in _NESTING and (nesting := nesting + 1) > limits.NESTING:
                        cause = f"it is nested more than {limits.NESTING} levels deep"
                        raise Unreadable(cause, line)
            elif name == "End":
                if type(value) is not str:
                    ((value, detail),) = value.items()
                if value in _BLOCKS:
                    self.flush(pieces, line)
                    leads = False
                elif value in _NESTING:
                    nesting -= 1
                elif value == "Link" or value == "Image":
                    inline, target = links.pop()
                    if value == "Image" and in_heading:
                        del pieces[inline:]
                    elif value == "Link" and "://" not in target and not self.withheld:
                        self.links.append((self.plain(pieces[inline:]), target))
                elif value == "Emphasis" or value == "Strong":
                    if len(pieces) - inline == 1 and pieces[-1].count(" ") < _TERM_WORDS:
                        self.defined.append(self.plain(pieces[-1:]))
                elif value == "TableCell":
                    self.close_cell(pieces, line)
                elif value == "TableRow" or value == "TableHead":
                    self.in_header = value == "TableHead"
                    self.close_row()
                elif value == "DefinitionListTitle":
                    self.defined.append(self.plain(pieces))
                    self.flush(pieces, line, ROW)
                elif value == "Heading":
                    typed = data[span["start"] : span["end"]].decode()
                    heading = Heading(int(detail[1]), "".join(pieces), typed, code, given)
                    self.open_section(heading, line)
                    pieces.clear()
                    in_heading = False
                elif value == "CodeBlock" or value == "HtmlBlock":
                    text = "".join(pieces)
                    pieces.clear()
                    self.raw_block(text, fence, line, depth)
                    fence = None
            elif name == "Html":
                pieces.append(value)
            elif name == "InlineHtml":
                if value.startswith("<br"):
                    pieces.append(" ")
                elif value.startswith(_HEADING_TAG):
                    given = named[1] if (named := _ID.search(value)) else ""
                elif value in _TABLE_TAGS.values():
                    line += data.count(b"\n", counted, span["start"])
                    counted = max(counted, span["start"])
                    if value == _ROW_TAG:
                        self.close_row()
                    else:
                        self.in_header = value == _HEADER_TAG
                        self.close_cell(pieces, line)
                elif in_heading and (named := _ID_COMMENT.fullmatch(value)):
                    given = named[1]
        if self.cells:
            self.close_row()
        self.flush(pieces, line)

    def raw_block(self, text: str, fence: Any, line: int, depth: int) -> None:
        """Take in code, or HTML where there is no `fence`. HTML and MDX hold more Markdown."""
        if fence is None:
            text = _HTML.sub(_strip_html, text)
            if depth >= _MAX_REPARSE:
                self.add(PROSE, line, _spaced(html.unescape(_JSX.sub(" ", text))))
            elif text.strip():
                lines = (each.strip() for each in text.split("\n"))
                if _ROW_TAG in text:  # The lines that only held tags must not end a cell.
                    lines = (each or "&#32;" for each in lines)
                self.read("\n".join(lines), line, depth + 1)
        elif fence == "Indented" and self.mdx and depth < _MAX_REPARSE:
            self.read(textwrap.dedent(text), line, depth + 1)
        elif fence == "Indented" or MARK not in fence["Fenced"]:
            self.defined += _OPTION.findall(text) if "--" in text else ()
            self.add(CODE, line, " ".join(_INCLUDE.sub("", text).split()))
