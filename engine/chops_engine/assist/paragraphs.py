"""The running prose of a page's source.

A `Page` holds all that can be searched, with markup dropped. A draft needs less and more: no list,
quotation or aside, and a mark wherever something was dropped, so that no sentence has a hole.
"""

import itertools
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

HOLE = "\ufffc"
"""Stands for what plain text cannot show, such as a template's value or an image."""

_ASIDE = r"note|tip|info|warning|caution|danger|important|alert|admonition|aside|callout|details"
_SKIPPED = re.compile(
    r"<!--.*?-->|\{/\*.*?\*/\}"
    r"|^ *(?P<colons>:{3,}) *\w.*?^ *(?P=colons) *$"
    r"|^/// *\w.*?^/// *$"
    rf"|(?:\{{\{{[<%]|\{{%-?|<) *"
    rf"(?P<name>{_ASIDE}|comment|style|script|highlight|tabs|code[\w-]*(?= ))\b"
    r".*?(?:/ *|end)(?P=name)\b[^\n]*",
    re.S | re.M | re.I,
)
_TEMPLATE = r"\{\{.*?\}\}|\{%.*?%\}"
_ALONE = re.compile(rf"^ *(?:{_TEMPLATE}|</?\w[^<>\n]*>|\{{:.*\}}|import .* from .*) *$", re.M)
_INLINE = re.compile(_TEMPLATE)
_NAMED_HEADING = re.compile(r'^(#+ )\{\{[^"\n]*"(\w+)"[^"\n]*\}\}', re.M)
_SHOWN_TEXT = re.compile(r'\btext="([^"]+)"')
_REFERENCE = re.compile(r"\[([^\[\]]+)\]\[[^\[\]]*\]")
_TEXT_TAG = re.compile(r"</?(?:a|abbr|b|br|code|em|i|kbd|span|strong)\b")
_CHARS = 8_000
_NOT_PROSE = ("BlockQuote", "List", "Table", "FootnoteDefinition", "DefinitionList", "Image")


class Paragraph(NamedTuple):
    headings: tuple[str, ...]
    """The headings before it, but for an opening H1."""
    text: str
    before_code: bool
    """Whether a code block comes next."""


def opening_paragraphs(body: str) -> Iterator[Paragraph]:
    import pyromark

    options = pyromark.Options
    source = _ALONE.sub("", _SKIPPED.sub("", body[:_CHARS]))
    source = _NAMED_HEADING.sub(r"\1\2", source)
    # A shortcode's `text` is what it shows, as for a glossary term.
    source = _INLINE.sub(lambda call: (_SHOWN_TEXT.findall(call[0]) or [HOLE])[0], source)
    headings: tuple[str, ...] = ()
    pieces: list[str] = []
    depth = 0
    event: Any
    following: Any
    value: Any
    events = pyromark.events(
        source.encode(errors="replace").decode() + HOLE * (len(body) > _CHARS),
        options=options.ENABLE_TABLES
        | options.ENABLE_FOOTNOTES
        | options.ENABLE_DEFINITION_LIST
        | options.ENABLE_WIKILINKS,
    )
    for event, following in itertools.pairwise([*events, None]):
        ((name, value),) = event.items() if isinstance(event, dict) else [("Text", " ")]
        kind = next(iter(value)) if isinstance(value, dict) else value
        if name in ("Start", "End") and kind in _NOT_PROSE:
            depth += 1 if name == "Start" else -1
            pieces.append(HOLE)
        elif depth:
            continue
        elif name in ("Text", "Code"):
            pieces.append(value)
        elif name == "InlineHtml":
            pieces.append(" " * value.startswith("<br") if _TEXT_TAG.match(value) else HOLE)
        elif name == "Start" and kind in ("Paragraph", "Heading"):
            pieces.clear()
        elif name == "End" and kind == "Heading":
            if headings or value[kind] != "H1":
                headings += ("".join(pieces).partition("{")[0].strip(),)
        elif name == "End" and kind == "Paragraph":
            text = " ".join(_REFERENCE.sub(r"\1", "".join(pieces)).split())
            opens = following.get("Start", ()) if isinstance(following, dict) else ()
            yield Paragraph(headings, text, "CodeBlock" in opens)
