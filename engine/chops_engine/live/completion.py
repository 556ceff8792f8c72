"""Completes pages and their anchors in `expect`, and tags in front matter."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from ..assist.cursor import CompletionSpan, expect_span, tag_span
from ..base.paths import is_markdown
from ..base.wording import counted
from ..checks.targets import in_style_of
from ..pages.page import Page
from .files import FileView

_MOST_CHOICES = 200
_FIRST_ENTRY = re.compile(r"""expect\s*=\s*\[\s*["']([^"'#\n]+)""")
_BARE_VALUE = re.compile(r"\w[\w /.-]*")


class Choice(NamedTuple):
    label: str
    detail: str
    text: str
    """The label as it must be written here."""


class Completions(NamedTuple):
    kind: Literal["page", "anchor", "tag"]
    start: int
    end: int
    choices: list[Choice]
    partial: bool
    """Whether typing more would bring other choices."""


def complete(file: FileView, line: int, column: int) -> Completions | None:
    lines, row = file.lines, line - 1
    if row >= len(lines):
        return None
    if file.holds_cases and (span := expect_span(lines, row, column)):
        name, mark, _ = span.typed.rpartition("#")
        if mark and name and (page := file.view.catalog.names.find(name)):
            anchors = {f"{name}#{s.anchor}": s.heading for s in page.sections if s.anchor}
            return _completions("anchor", span, anchors)
        style = _style(file, span.typed)
        return _completions("page", span, {in_style_of(style, p): p.title for p in _pages(file)})
    if is_markdown(file.path) and (span := tag_span(lines, row, column)):
        used = Counter(tag for page in _pages(file) for tag in page.tags)
        return _completions("tag", span, {tag: counted(n, "page") for tag, n in used.most_common()})
    return None


def _pages(file: FileView) -> Iterator[Page]:
    index = file.view.searcher.index
    return (index.page(path) for path in index.doc_ids if path != file.path)


def _style(file: FileView, typed: str) -> str:
    """A name in the style to complete: that of what is typed, or else that of the first case."""
    if typed.startswith("/"):
        return "/"
    if typed and any(page.path.startswith(typed) for page in _pages(file)):
        return ".md"
    example = _FIRST_ENTRY.search("\n".join(file.lines))
    return example[1] if example else ".md"


def _completions(
    kind: Literal["page", "anchor", "tag"], span: CompletionSpan, details: Mapping[str, str]
) -> Completions:
    partial = len(details) > _MOST_CHOICES
    labels = [label for label in details if not partial or span.typed.lower() in label.lower()]
    choices = [Choice(each, details[each], _written(each, span)) for each in labels[:_MOST_CHOICES]]
    return Completions(kind, span.start, span.end, choices, partial)


def _written(label: str, span: CompletionSpan) -> str:
    if span.quote == "'" or (span.bare and _BARE_VALUE.fullmatch(label)):
        return label
    literal = json.dumps(label, ensure_ascii=False)
    return literal[1:-1] if span.quote else literal
