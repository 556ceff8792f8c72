"""Blanks the text that a site keeps out of its pages or its search, leaving every line in place."""

import re
from collections.abc import Callable

from .dialects import TAG

MARK = "data-search-exclude"
_MARKS = (MARK, "data-pagefind-ignore", "data-chops-ignore")

_FENCED = (
    r"[ \t>]*+(?:(?:[-*+:]|\d++[.)]) ++)?(?P<fence>`{3,}+|~{3,}+)[^`\n]*+$"
    r"(?:\n(?![ \t>]*+(?P=fence)[`~]*+[ \t]*+$).*+)*+(?:\n.*+)?"
)
_INLINE = r"`(?<!``)(?P<more>`{0,2}+)(?!`)(?:[^`\n]++|(?!`(?P=more)(?!`))`++){1,50}+`(?P=more)"
CODE = f"^{_FENCED}|{_INLINE}"
"""Matches fenced and inline code, so that a pattern which starts with it can pass over both."""

# A ruby reading stands between the letters of its word, and `<head>` holds no content.
_UNSHOWN = re.compile(r"<(?:[rR][tpTP]\b|head>)")
_ELEMENT = re.compile(
    rf"{CODE}|(?P<reading><r[tp]\b[^<>]*+>(?:[^<]++|</?(?!r)\w[^<>]*+>)*+(?:</r[tp]>)?)"
    rf"|(?P<tag>{TAG})",
    re.M | re.I,
)
_NAME = re.compile(r"</?([\w.:-]+)")
_VOID = frozenset(("area", "br", "col", "embed", "hr", "img", "input", "link", "source", "wbr"))


def blank(text: str) -> str:
    return "\n" * text.count("\n")


def outside_code(pattern: str, replace: Callable[[str], str] = blank) -> Callable[[str], str]:
    """A function that replaces each match of `pattern` that does not start in code."""

    def replaced(match: re.Match[str]) -> str:
        return match[0] if match["found"] is None else replace(match[0])

    def rewrite(text: str) -> str:
        # The search skips ahead when each choice starts with a fixed character.
        either = f"\n{_FENCED}|{_INLINE}|(?:{pattern})(?P<found>)"
        return re.sub(either, replaced, f"\n{text}", flags=re.M)[1:]

    return rewrite


def without_withheld(body: str) -> str:
    """The body without the HTML elements that search must not see."""
    is_marked = "data-" in body and any(mark in body for mark in _MARKS)
    if not is_marked and not _UNSHOWN.search(body):
        return body
    kept: list[str] = []
    position = depth = 0
    open_name = ""
    for found in _ELEMENT.finditer(body):
        tag = found["tag"] or ""
        name = named[1].lower() if (named := _NAME.match(tag)) else ""
        step = -1 if tag.startswith("</") else 0 if tag.endswith("/>") or name in _VOID else 1
        if not depth:
            if not (found["reading"] or tag == "<head>" or any(mark in tag for mark in _MARKS)):
                continue
            kept.append(body[position : found.start()])
            position, open_name, depth = found.start(), name, max(step, 0) if tag else 0
        elif name == open_name:
            depth += step
        if not depth:
            kept.append(blank(body[position : found.end()]))
            position = found.end()
    rest = body[position:]
    return "".join(kept) + (blank(rest) if depth else rest)
