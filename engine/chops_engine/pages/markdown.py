"""Turns a Markdown body into sections of plain text."""

import html
import re
import textwrap
from typing import Any

import pyromark

from ..base import limits
from ..base.errors import Unreadable
from .dialects import TAG, as_commonmark, shown_attributes
from .page import CODE, PROSE, ROW, Section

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

# Each pattern stops at the next opener, so that unclosed ones cost linear time.
_MARKUP = re.compile(
    r'\{\{[^{}]*\}\}|\{%[^{}]*%\}|\{(?::| ?[#.]| ?\w+=")[^{}]*\}|\{/[^{}]*/\}|%%[^%]*%%'
    r"|(?:^|(?<= )):{3,}[\w-]*|^\[![\w-]+\][+-]?"
)
_JSX = re.compile(TAG)
_HTML = re.compile(rf"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)|{TAG}|<", re.S | re.I)
_HTML_HEADING = re.compile(r"<h([1-6])(?:\s[^<>]*)?>", re.I)
_INCLUDE = re.compile(r"\{\{#[^{}]*\}\}")
_OPTION = re.compile(r"^[ \t]*+(?:-\w, )?(--[\w-]++)(?:[ =]\S+)?  +\S", re.M)
# Inline code is shown as typed, so its brackets are hidden while markup is removed.
_HIDE = str.maketrans("{<:%", "\ue000\ue001\ue002\ue003")
_SHOW = str.maketrans("\ue000\ue001\ue002\ue003", "{<:%")
_MAY_BE_MARKUP = re.compile(r"[{<]|:::|%%|^\[!")

_BLOCKS = {"Paragraph", "Item", "DefinitionListDefinition", "TableRow", "TableHead"}
_NESTING = {"BlockQuote", "List", "DefinitionList"}


def parse_body(
    body: str, first_line: int, mdx: bool
) -> tuple[list[Section], list[tuple[str, str]]]:
    """The sections, and the links as (text, target). A wiki link's target starts with `[[`.

    Raises `Unreadable` for a body that is over a limit.
    """
    if len(body) > limits.MARKUP_SIGNS and sum(map(body.count, _SIGNS)) > limits.MARKUP_SIGNS:
        raise Unreadable(f"it is over the limit of {limits.MARKUP_SIGNS:,} lines and markup signs")
    reader = _Reader(first_line, mdx)
    reader.read(as_commonmark(body, mdx), first_line, 0)
    reader.close_section()
    return reader.sections, reader.links


def _strip_html(match: re.Match[str]) -> str:
    if heading := _HTML_HEADING.fullmatch(match[0]):
        return "#" * int(heading[1]) + " "
    if match[0] == "<":
        return "&lt;"
    shown = "" if match[0].startswith("<!") or match[1] else shown_attributes(match[0])
    return f" {shown} " + "\n" * match[0].count("\n")


class _Reader:
    def __init__(self, line: int, mdx: bool) -> None:
        self.mdx = mdx
        self.sections: list[Section] = []
        self.links: list[tuple[str, str]] = []
        self.heading = ("", 0, line)
        self.texts: list[str] = []
        self.kinds: list[str] = []
        self.lines: list[int] = []
        self.defined: list[str] = []

    def close_section(self) -> None:
        if self.texts or self.heading[0]:
            text, kinds = "\n".join(self.texts), "".join(self.kinds)
            defined = " ".join(self.defined)
            self.sections.append(Section(*self.heading, text, kinds, self.lines, defined))
        self.texts, self.kinds, self.lines, self.defined = [], [], [], []

    def plain(self, pieces: list[str]) -> str:
        text = "".join(pieces)
        if _MAY_BE_MARKUP.search(text):
            text = _MARKUP.sub(" ", _JSX.sub(" ", text) if self.mdx else text)
        return " ".join((text if text.isascii() else text.translate(_SHOW)).split())

    def add(self, kind: str, line: int, text: str) -> None:
        if text:
            self.texts.append(text)
            self.kinds.append(kind)
            self.lines.append(line)

    def flush(self, pieces: list[str], line: int, kind: str = PROSE) -> None:
        if pieces:
            self.add(kind, line, self.plain(pieces))
            pieces.clear()

    def read(self, source: str, line: int, depth: int) -> None:
        data = source.encode(errors="replace")
        pieces: list[str] = []
        links: list[tuple[int, str]] = []
        counted = cells = stressed = nesting = 0
        leads = indented = False  # `leads`: the next inline opens a list item.
        event: Any
        for event, span in pyromark.events_with_range(data.decode(), options=_OPTIONS):
            if type(event) is str:
                if pieces:
                    pieces.append(" ")
                continue
            ((name, value),) = event.items()
            if name == "Text" or name == "Html":
                pieces.append(value)
            elif name == "Code":
                if leads and not pieces:
                    self.defined.append(value)
                pieces.append(value.translate(_HIDE) if _MAY_BE_MARKUP.search(value) else value)
            elif name == "InlineHtml":
                if value.startswith("<br"):
                    pieces.append(" ")
            elif name == "Start":
                if type(value) is not str:
                    ((value, detail),) = value.items()
                if value == "Link" or value == "Image":
                    wiki = "[[" if type(detail["link_type"]) is dict else ""
                    links.append((len(pieces), wiki + detail["dest_url"]))
                elif value == "Emphasis" or value == "Strong":
                    stressed = len(pieces)
                elif value != "Strikethrough" and value != "TableCell":
                    self.flush(pieces, line)
                    if span["start"] > counted:
                        line += data.count(b"\n", counted, span["start"])
                        counted = span["start"]
                    leads, cells = value == "Item" or (leads and value == "Paragraph"), 0
                    indented = value == "CodeBlock" and detail == "Indented"
                    if value in _NESTING and (nesting := nesting + 1) > limits.NESTING:
                        cause = f"it is nested more than {limits.NESTING} levels deep"
                        raise Unreadable(cause, line)
            elif name == "End":
                if type(value) is not str:
                    ((value, detail),) = value.items()
                if value in _BLOCKS:
                    self.flush(pieces, line, ROW if value[0] == "T" else PROSE)
                    leads = False
                elif value in _NESTING:
                    nesting -= 1
                elif value == "Link" or value == "Image":
                    start, target = links.pop()
                    if value == "Link" and "://" not in target:
                        self.links.append((self.plain(pieces[start:]), target))
                elif value == "Emphasis" or value == "Strong":
                    if len(pieces) - stressed == 1 and pieces[-1].count(" ") < _TERM_WORDS:
                        self.defined.append(self.plain(pieces[-1:]))
                elif value == "TableCell":
                    if cells == 0 and self.kinds[-1:] == [ROW]:
                        self.defined.append(self.plain(pieces))
                    cells += 1
                    pieces.append(" ")
                elif value == "DefinitionListTitle":
                    self.defined.append(self.plain(pieces))
                    self.flush(pieces, line, ROW)
                elif value == "Heading":
                    self.close_section()
                    self.heading = (self.plain(pieces), int(detail[1]), line)
                    pieces.clear()
                elif value == "CodeBlock" or value == "HtmlBlock":
                    text = "".join(pieces)
                    pieces.clear()
                    self.raw_block(text, value == "HtmlBlock", indented, line, depth)
        self.flush(pieces, line)

    def raw_block(self, text: str, is_html: bool, indented: bool, line: int, depth: int) -> None:
        """Take in a block that Markdown leaves raw. HTML and MDX hold more Markdown."""
        if is_html:
            text = _HTML.sub(_strip_html, text)
            if depth >= _MAX_REPARSE:
                self.add(PROSE, line, " ".join(html.unescape(text).split()))
            elif text.strip():
                self.read("\n".join(map(str.strip, text.split("\n"))), line, depth + 1)
        elif indented and self.mdx and depth < _MAX_REPARSE:
            self.read(textwrap.dedent(text), line, depth + 1)
        else:
            self.defined += _OPTION.findall(text) if "--" in text else ()
            self.add(CODE, line, " ".join(_INCLUDE.sub("", text).split()))
