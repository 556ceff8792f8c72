"""Turns a Markdown body into sections of plain text."""

import re
import textwrap
from typing import Any, NamedTuple

import pyromark

from ..base import limits
from ..base.errors import Unreadable
from ..base.strings import visible
from . import raw
from .anchors import Heading
from .defined import is_term, options_in
from .dialects import TITLE_END, as_commonmark
from .link_templates import with_link_targets
from .markup import (
    EXCLUDING,
    id_in,
    may_hold_markup,
    one_line,
    plain,
    protected,
    read_heading,
    with_escapes,
)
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

_SIGNS = (*"\n\t*_`~[]|<>&\\", "- ", "+ ", ". ", ") ", ": ")

_ID_COMMENT = re.compile(r"<!-- *+#(\S+?) *+-->")
_LANGUAGE = re.compile(r"^#![a-z+]++ ++")
"""Opens inline code that PyMdown highlights."""
_INCLUDE = re.compile(r"\{(?<!\\\{)\{#[^{}]*\}\}")

_CELL_END = " ~`|`~ "
"""Follows each cell until its row is cleaned. It is ASCII, which keeps that quick."""
_BLOCKS = {"Paragraph", "Item", "DefinitionListDefinition"}
_INLINE = {"Link", "Image", "Emphasis", "Strong", "Strikethrough", "TableCell"}
_NESTING = {"BlockQuote", "List", "DefinitionList"}


class Dialect(NamedTuple):
    mdx: bool = False
    """Whether the text may hold imports and JSX."""
    emoji: bool = False
    """Whether `:name:` is shown as a picture."""
    cross_references: bool = False
    """Whether `[text][name]` is a link even where the page does not define the name."""
    whole_html: bool = False
    """Whether a block of HTML lasts to its closing tag, instead of to a blank line."""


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
    reader.read(
        as_commonmark(with_link_targets(without_withheld(body)), dialect.mdx), first_line, 0
    )
    reader.close_section()
    return Body(reader.sections, reader.headings, reader.links)


def _cross_reference(link: Any) -> tuple[str, str] | None:
    return None if link["link_type"] == "Shortcut" else ("", "")


class _Reader:
    def __init__(self, line: int, dialect: Dialect) -> None:
        self.mdx, self.emoji = dialect.mdx, dialect.emoji
        self.whole_html, self.open_elements = dialect.whole_html, 0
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

    def close_section(self) -> None:
        if (self.texts or self.heading[0]) and not self.withheld:
            text, kinds = "\n".join(self.texts), "".join(self.kinds)
            defined = "\n".join(filter(None, self.defined))
            # Lists, not tuples, so that a page equals its copy from the snapshot.
            section = Section(*self.heading, text, kinds, self.lines, defined, "", [], [])
            self.sections.append(section)
        self.texts, self.kinds, self.lines, self.defined = [], [], [], []

    def add(self, kind: str, line: int, text: str) -> None:
        if text:
            self.texts.append(text)
            self.kinds.append(kind)
            self.lines.append(line)

    def flush(self, pieces: list[str], line: int) -> None:
        if text := plain("".join(pieces), self.mdx):
            self.texts.append(text)
            self.kinds.append(PROSE)
            self.lines.append(line)
        pieces.clear()

    def close_row(self, pieces: list[str], line: int, is_header: bool) -> None:
        row = plain("".join(pieces), self.mdx).split(_CELL_END.strip())
        if cells := list(filter(None, map(str.strip, row))):
            self.add(HEADER if is_header else ROW, line, CELL.join(cells))
            if not is_header:
                self.defined.append(cells[0])
        pieces.clear()

    def open_section(self, typed: Heading, line: int) -> None:
        self.close_section()
        heading, self.withheld = read_heading(typed, self.mdx, self.emoji)
        self.heading = (visible(one_line(heading.shown)), heading.level, line)
        index = len(self.sections) if self.heading[0] and not self.withheld else None
        self.headings.append((index, heading))

    def read(self, source: str, line: int, depth: int) -> None:
        """One loop with local state, the commonest events first: it sets the speed of parsing."""
        data = source.encode(errors="replace")
        pieces: list[str] = []
        links: list[tuple[int, str]] = []
        code: list[str] = []
        given: str | None = None
        counted = inline = nesting = 0  # `inline`: the first piece of the last inline element.
        leads = False  # Whether the next inline opens a list item.
        in_heading = in_header = False
        row_line = 0  # Of an HTML row that is open.
        fence: Any = None
        event: Any
        events = pyromark.events_with_range(
            data.decode(), options=_OPTIONS, merge_text=True, broken_link_callback=self.undefined
        )
        for event, span in events:
            if type(event) is str:
                if pieces:
                    pieces.append("\n")
            elif "Text" in event:
                value = event["Text"]
                if ("{" in value or "<" in value) and fence is None:
                    if pieces[-1:] != ["\n"] and (mark := EXCLUDING.match(value)):
                        del pieces[inline:]
                        value = value[mark.end() :]
                    value = with_escapes(value, data[max(span["start"] - 1, 0) : span["end"]])
                pieces.append(value)
            elif "Start" in event:
                value = event["Start"]
                if type(value) is not str:
                    ((value, detail),) = value.items()
                if value in _INLINE:
                    if value == "Link" or value == "Image":
                        wiki = "[[" if type(detail["link_type"]) is dict else ""
                        links.append((len(pieces), wiki + detail["dest_url"]))
                    else:
                        inline = len(pieces)
                    continue
                if row_line:
                    self.close_row(pieces, row_line, in_header)
                    row_line = 0
                elif pieces:
                    self.flush(pieces, line)
                if (start := span["start"]) > counted:
                    line += data.count(b"\n", counted, start)
                    counted = start
                if value == "Paragraph":
                    continue
                leads = value == "Item"
                if value == "Heading":
                    in_heading, code, given = True, [], None
                elif value == "CodeBlock":
                    fence = detail
                elif value in _NESTING and (nesting := nesting + 1) > limits.NESTING:
                    raise Unreadable(f"it is nested more than {limits.NESTING} levels deep", line)
            elif "End" in event:
                value = event["End"]
                if type(value) is not str:
                    ((value, detail),) = value.items()
                if value in _BLOCKS:
                    if row_line:
                        self.close_row(pieces, row_line, in_header)
                    elif pieces:
                        self.flush(pieces, line)
                    leads, row_line = False, 0
                elif value == "TableCell":
                    pieces.append(_CELL_END)
                elif value == "Link" or value == "Image":
                    inline, target = links.pop()
                    if value == "Image" and in_heading:
                        del pieces[inline:]
                    elif value == "Link" and "://" not in target and not self.withheld:
                        self.links.append((plain("".join(pieces[inline:]), self.mdx), target))
                elif value == "CodeBlock" or value == "HtmlBlock":
                    text = "".join(pieces)
                    pieces.clear()
                    self.raw_block(text, fence, line, depth)
                    fence = None
                elif value == "TableRow" or value == "TableHead":
                    self.close_row(pieces, line, value == "TableHead")
                elif value in _NESTING:
                    nesting -= 1
                elif value == "Heading":
                    typed = data[span["start"] : span["end"]].decode()
                    self.open_section(
                        Heading(int(detail[1]), "".join(pieces), typed, code, given), line
                    )
                    pieces.clear()
                    in_heading = False
                elif value == "Emphasis" or value == "Strong":
                    if len(pieces) - inline == 1 and is_term(pieces[-1]):
                        self.defined.append(plain(pieces[-1], self.mdx))
                elif value == "DefinitionListTitle":
                    self.defined.append(term := plain("".join(pieces), self.mdx))
                    self.add(ROW, line, term)
                    pieces.clear()
            elif "Code" in event:
                value = event["Code"]
                if value[:2] == "#!":
                    value = _LANGUAGE.sub("", value)
                if leads and not pieces:
                    self.defined.append(value)
                if in_heading:
                    code.append(value)
                inline = len(pieces)
                pieces.append(protected(value) if in_heading or may_hold_markup(value) else value)
            elif "Html" in event:
                pieces.append(event["Html"])
            elif tag := event.get("InlineHtml"):
                if tag == raw.CELL_END or tag == raw.HEADER_END:
                    if not row_line:
                        row_line = line = line + data.count(b"\n", counted, span["start"])
                        counted = max(counted, span["start"])
                    pieces.append(" " if in_heading else _CELL_END)
                    in_header = tag == raw.HEADER_END
                elif tag == raw.ROW_END:
                    self.close_row(pieces, row_line or line, in_header)
                    row_line = 0
                elif tag == TITLE_END and not (in_heading or row_line):
                    self.flush(pieces, line)
                    if (start := span["end"] + 1) < len(data):
                        line += data.count(b"\n", counted, start)
                        counted = start
                elif tag.startswith("<br"):
                    pieces.append(" ")
                elif tag.startswith(raw.HEADING_ID):
                    given = id_in(tag) or ""
                elif in_heading and (named := _ID_COMMENT.fullmatch(tag)):
                    given = named[1]
        self.flush(pieces, line)

    def raw_block(self, text: str, fence: Any, line: int, depth: int) -> None:
        """Take in code, or HTML where there is no `fence`. HTML and MDX hold more Markdown."""
        if fence is None or (fence == "Indented" and self.open_elements):
            if self.whole_html:
                self.open_elements = max(0, self.open_elements + raw.left_open(text))
            text = raw.as_markdown(text)
            if depth >= _MAX_REPARSE:
                self.add(PROSE, line, one_line(raw.as_prose(text)))
            elif text.strip():
                self.read(text, line, depth + 1)
        elif fence == "Indented" and self.mdx and depth < _MAX_REPARSE:
            self.read(textwrap.dedent(text), line, depth + 1)
        elif fence == "Indented" or MARK not in fence["Fenced"]:
            self.defined += options_in(text)
            self.add(
                CODE, line, " ".join((_INCLUDE.sub("", text) if "{{#" in text else text).split())
            )
