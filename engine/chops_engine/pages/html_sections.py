"""Turns the content of a built page into the sections that its Markdown would give."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from selectolax.lexbor import LexborNode as Node

from ..base import limits
from ..base.strings import composed, visible
from .defined import is_term, options_in
from .html_content import HEADINGS, is_chrome, level_of
from .page import CELL, CODE, HEADER, PROSE, ROW, Section

_TEXT = "-text"
# fmt: off
_INLINE = frozenset({
    "abbr", "acronym", "annotation", "b", "bdi", "bdo", "big", "cite", "data", "del", "dfn", "font",
    "i", "ins", "kbd", "mark", "math", "nobr", "picture", "q", "rb", "ruby", "s", "samp",
    "semantics", "small", "span", "strike", "sub", "sup", "time", "tt", "u", "var", "wbr",
})
# fmt: on
_WORD = re.compile(r"\w")
_CALLOUT_TITLE = re.compile(r"(?:admonition|alert|aside|block)[-_]*(?:title|heading)", re.I)
_STOCK_TITLE = re.compile(
    "abstract|attention|caution|danger|details|example|hint|important|info|note|tip|warning", re.I
)
_DEEPEST = 2 * limits.NESTING
"""Elements below this depth are read as plain text."""
_HEADING_LEVELS = 6
# What a highlighted block holds besides its code: gutters, hidden lines and buttons.
_IN_CODE = "br, div, tr, button, .linenos, .lineno, .ln, .lnt, .giallo-ln, .boring"


class Content(NamedTuple):
    sections: list[Section]
    links: list[tuple[str, str]]
    """As (text, href)."""


@dataclass
class _Draft:
    heading: str = ""
    level: int = 0
    anchor: str = ""
    texts: list[str] = field(default_factory=list)
    kinds: list[str] = field(default_factory=list)
    defined: list[str] = field(default_factory=list)

    def section(self) -> Section:
        text, kinds, lines = "\n".join(self.texts), "".join(self.kinds), [1] * len(self.texts)
        defined = " ".join(self.defined)
        return Section(self.heading, self.level, 1, text, kinds, lines, defined, self.anchor)


def read_content(roots: Iterable[Node], terms_open_sections: bool) -> Content:
    """With `terms_open_sections`, any definition that has an id is read as an API entry is."""
    reader = _Reader(terms_open_sections)
    for root in roots:
        reader.block(root, 0)
    drafts = [draft for draft in reader.drafts if draft.texts or draft.heading]
    return Content([draft.section() for draft in drafts], reader.links)


def spaced(text: str) -> str:
    """The text on one line, as the Markdown reader would give it."""
    return " ".join((text if text.isascii() else visible(composed(text))).split())


class _Reader:
    def __init__(self, terms_open_sections: bool) -> None:
        self.terms_open_sections = terms_open_sections
        self.draft = _Draft()
        self.drafts = [self.draft]
        self.links: list[tuple[str, str]] = []
        self.pieces: list[str] = []
        self.one_line = False
        """Inside a heading, a cell or a term, where a block's end is only a space."""
        self.in_heading = False
        self.leads = False
        """Whether the next text opens a list item."""

    def add(self, kind: str, text: str) -> None:
        if text:
            self.draft.texts.append(text)
            self.draft.kinds.append(kind)

    def flush(self) -> None:
        if self.one_line:
            self.pieces.append(" ")
        elif self.pieces:
            text = spaced("".join(self.pieces))
            self.pieces.clear()
            if text:
                self.add(PROSE, text)
                self.leads = False

    def open(self, heading: str, level: int, anchor: str) -> None:
        self.draft = _Draft(heading, level, anchor)
        self.drafts.append(self.draft)

    def block(self, node: Node, depth: int) -> None:
        self.flush()
        self.children(node, depth)
        self.flush()

    def line(self, node: Node, depth: int) -> str:
        """All of an element's text as one line."""
        outer = self.pieces, self.one_line
        self.pieces, self.one_line = [], True
        self.children(node, depth)
        text = spaced("".join(self.pieces))
        self.pieces, self.one_line = outer
        return text

    def children(self, parent: Node, depth: int) -> None:
        if depth > _DEEPEST:
            parent.strip_tags(["script", "style"])
            self.pieces.append(parent.text(separator=" "))
            return
        depth += 1
        for node in parent.iter(include_text=True):
            tag = node.tag or ""
            if tag == _TEXT:
                self.pieces.append(node.text_content or "")
            elif tag[:1] != "-" and not is_chrome(tag, attributes := node.attributes):
                self.element(node, tag, attributes, depth)

    def element(self, node: Node, tag: str, attributes: dict[str, str | None], depth: int) -> None:
        if tag == "code":
            text = node.text()
            if self.leads and not "".join(self.pieces).strip():
                self.draft.defined.append(spaced(text))
            self.pieces.append(text)
        elif tag == "a":
            self.link(node, attributes.get("href") or "", depth)
        elif tag in _INLINE:
            if not (self.in_heading and "badge" in (attributes.get("class") or "").lower()):
                self.children(node, depth)
        elif tag == "em" or tag == "strong":
            self.stressed(node, depth)
        elif tag == "br":
            self.pieces.append(" ")
        elif tag == "img":
            self.pieces.append("" if self.in_heading else attributes.get("alt") or "")
        elif tag == "pre":
            self.code(node)
        elif self.one_line:
            self.block(node, depth)
        elif tag == "li":
            self.flush()
            self.leads = True
            self.block(node, depth)
            self.leads = False
        elif tag == "tr":
            self.row(node, depth)
        elif tag == "dl":
            self.definitions(node, depth)
        elif tag == "dt":
            self.term(node, depth)
        elif level := level_of(node):
            self.heading(node, level, attributes.get("id") or "", depth)
        elif not _is_stock_title(node, tag, attributes):
            self.block(node, depth)

    def link(self, node: Node, href: str, depth: int) -> None:
        if href.startswith("#") and _is_mark(node):
            return
        start, draft, blocks = len(self.pieces), self.draft, len(self.draft.texts)
        self.children(node, depth)
        if href and not href.startswith("#"):
            # A card is a link around whole blocks, and is named by the first of them.
            inner = [self.draft.heading] if self.draft is not draft else draft.texts[blocks:]
            self.links.append((inner[0] if inner else spaced("".join(self.pieces[start:])), href))

    def stressed(self, node: Node, depth: int) -> None:
        start = len(self.pieces)
        self.children(node, depth)
        if len(self.pieces) == start + 1 and is_term(self.pieces[-1]):
            self.draft.defined.append(spaced(self.pieces[-1]))

    def code(self, node: Node) -> None:
        for inner in node.css(_IN_CODE):
            if is_chrome(inner.tag or "", inner.attributes):
                inner.decompose(recursive=False)
            else:
                inner.insert_after("\n")  # Some highlighters end a line with an element alone.
        text = node.text()
        self.flush()
        self.draft.defined += options_in(text)
        if self.one_line:
            self.pieces += text, " "
        else:
            self.add(CODE, spaced(text))

    def row(self, node: Node, depth: int) -> None:
        self.flush()
        cells = [cell for cell in node.iter() if cell.tag in ("td", "th")]
        cells = [cell for cell in cells if not is_chrome("td", cell.attributes)]
        has_gutter = all(cell.css_first("pre") for cell in cells)
        if has_gutter or node.css_first(HEADINGS):  # The table only lays other blocks out.
            self.block(node, depth)
            return
        texts = [self.line(cell, depth) for cell in cells]
        is_header = all(cell.tag == "th" for cell in cells)
        if not is_header:
            self.draft.defined += texts[:1]
        self.add(HEADER if is_header else ROW, CELL.join(filter(None, texts)))

    def heading(self, node: Node, level: int, anchor: str, depth: int) -> None:
        self.flush()
        self.in_heading = True
        text = self.line(node, depth)
        self.in_heading = False
        self.open(text, level, anchor)
        if text and anchor.endswith(f".{text}"):  # An API heading, whose id is its full name.
            self.draft.defined.append(anchor)

    def definitions(self, node: Node, depth: int) -> None:
        """Read a definition list, and go back to its section after the entries that it opens."""
        self.flush()
        outer = self.draft
        for child in node.iter():
            tag, attributes = child.tag or "", child.attributes
            if tag[:1] == "-" or is_chrome(tag, attributes):
                continue
            is_signature = "sig" in (attributes.get("class") or "").split()
            anchor = attributes.get("id") or ""
            if tag == "dt" and anchor and (is_signature or self.terms_open_sections):
                self.entry(child, anchor, outer.level, depth + 1)
            else:
                self.element(child, tag, attributes, depth + 1)
        self.draft = outer

    def term(self, node: Node, depth: int) -> None:
        self.flush()
        text = self.line(node, depth)
        if "field-" not in (node.attributes.get("class") or ""):  # Sphinx's "Parameters:".
            self.draft.defined.append(text)
        self.add(ROW, text)

    def entry(self, node: Node, anchor: str, outer_level: int, depth: int) -> None:
        """Open the section of a function, an option or a glossary term."""
        self.draft = _Draft()  # Takes the emphasis in a signature, which defines nothing.
        signature = self.line(node, depth)
        names = [spaced(name.text()) for name in node.css(".descname")]
        name = ", ".join(names) or signature
        heading = anchor if anchor.endswith(f".{name}") else name
        self.open(heading, min(outer_level + 1, _HEADING_LEVELS), anchor)
        self.draft.defined.append(name)
        self.add(CODE, "" if signature == heading else signature)


def _is_stock_title(node: Node, tag: str, attributes: dict[str, str | None]) -> bool:
    """Whether this is the title that a theme gives a callout whose author gave it none."""
    is_title = tag == "summary" or _CALLOUT_TITLE.search(attributes.get("class") or "")
    return bool(is_title and _STOCK_TITLE.fullmatch(node.text().strip()))


def _is_mark(link: Node) -> bool:
    """Whether a link within the page is a permalink's sign or a footnote's number."""
    parent = link.parent
    if parent is not None and parent.tag == "sup":
        return True
    stands_alone = parent is not None and parent.text().strip() == link.text().strip()
    is_heading = stands_alone and parent is not None and bool(level_of(parent))
    return not (_WORD.search(link.text()) or is_heading or link.css_first("code, img"))
