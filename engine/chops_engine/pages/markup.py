"""The markup that Markdown leaves in a line of text: templates, attribute lists, JSX and icons."""

import re

from ..base.strings import visible
from .anchors import Heading
from .dialects import TAG
from .withheld import MARK

_ATTRIBUTE = r"""(?:[#.][^\s{}]++|[\w-]++=(?:"[^"{}]*+"|'[^'{}]*+'|[^\s{}]++)|data-[\w-]++)"""
_ATTRIBUTES = rf"\{{:?\s*+(?:{_ATTRIBUTE}[\s,]*+)++\}}"
# Each pattern stops at the next opener, so that unclosed ones cost linear time.
_TEMPLATE = r"\{\{[^{}]*\}\}|\{%[^{}]*%\}"
_ICON = r":(?:material|octicons|fontawesome|simple)-"
_MARKUP = re.compile(
    rf"""{_TEMPLATE}|\{{(?::| ?[#.]| ?[\w-]+="| [\w-]+=| ?data-)[^{{}}]*\}}|\{{/[^{{}}]*/\}}"""
    rf"|:(?<!\S:)::+[\w-]*|\[(?<!.\[)![\w-]+\][+-]?|{_ICON}[\w-]++:"
)
_COLON_MARKUP = re.compile(f":(?:::|{_ICON[1:]})")
_BRACKET = re.compile(rb"\\?[{<]|&(?:lt|lbrace|lcub|#60|#123|#x3c|#x7b);", re.I)
_JSX = re.compile(TAG)
_ID = re.compile(r"""(?<![\w-])id=["']?([^\s"'{}<>]+)|(?<![^\s{:])#([^\s{},*]+)""")
_TRAILING_ATTRIBUTES = re.compile(rf"{_ATTRIBUTES}$|\{{/\* *+#[^\s*]++ *+\*/\}}$")
_EMOJI = re.compile(r"(?<![\w:]):[a-z][a-z0-9_+-]*+:(?!\w)")
EXCLUDING = re.compile(rf"\{{[^{{}}]*?{MARK}[^{{}}]*+\}}")
"""An attribute list that keeps its element out of search."""

_BRACE, _ANGLE, _COLON = "\ue000", "\ue001", "\ue002"


def protected(text: str) -> str:
    """Text that is shown as typed, such as code, with stand-ins for what could open markup."""
    return text.replace("{", _BRACE).replace("<", _ANGLE).replace(":", _COLON)


def with_escapes(text: str, typed: bytes) -> str:
    """Protects each bracket in some text that was typed as an entity or behind a backslash.

    `typed` may start early, to take in a backslash before the text.
    """
    if b"\\" not in typed and b"&" not in typed:
        return text
    forms = _BRACKET.findall(typed)[-text.count("{") - text.count("<") :]
    escaped = (len(form) > 1 for form in forms)
    return re.sub("[{<]", lambda m: protected(m[0]) if next(escaped, False) else m[0], text)


def _restored(text: str) -> str:
    return text.replace(_BRACE, "{").replace(_ANGLE, "<").replace(_COLON, ":")


def may_hold_markup(text: str) -> bool:
    return "{" in text or "<" in text or (":" in text and bool(_COLON_MARKUP.search(text)))


def one_line(text: str) -> str:
    """The text with single spaces, and none at its ends."""
    text = text.replace("\n", " ")
    return " ".join(text.split()) if "  " in text or not text.isprintable() else text.strip()


def plain(text: str, mdx: bool) -> str:
    """What readers see of some text, on one line."""
    if may_hold_markup(text) or text[:2] == "[!":
        if MARK in text and EXCLUDING.search(text):
            return ""
        text = _MARKUP.sub(" ", _JSX.sub(" ", text) if mdx else text)
    return one_line(text if text.isascii() else visible(_restored(text)))


def id_in(attributes: str) -> str | None:
    """The id that an attribute list, a tag or a comment gives."""
    found = _ID.search(attributes)
    return (found[1] or found[2]) if found else None


def read_heading(typed: Heading, mdx: bool, emoji: bool) -> tuple[Heading, bool]:
    """A heading without the markup in its text, and whether search must skip its section."""
    text, given, withheld = typed.text, typed.given, False
    if text.rstrip().endswith("}"):
        # MDX makes authors escape the brace of `{#id}`.
        found = _TRAILING_ATTRIBUTES.search(text.rstrip().replace(f"{_BRACE}#", "{#"))
        if found and not any(code.endswith(found[0]) for code in typed.code):
            text, withheld = text[: found.start()].rstrip(), MARK in found[0]
            given = id_in(found[0]) or given
    if may_hold_markup(text):
        if given is None and re.search(_TEMPLATE, text):
            given = ""  # The id depends on what the template gives.
        text = _MARKUP.sub("", _JSX.sub("", text) if mdx else text)
    shown = _EMOJI.sub("", text) if emoji and ":" in text else text
    if not text.isascii():
        text, shown = _restored(text), _restored(shown)
    return Heading(typed.level, text, typed.source, typed.code, given, shown), withheld
