"""What a result shows: the text of all pages in doc order, cut into blocks between sections.

Every block that holds part of a page also holds its outline, so a result costs one request.
"""

import functools
import json
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from ...pages.page import Page, Section
from .columns import as_json, pack
from .folders import Input, Output

_BLOCK_CHARS = 6000
_MAX_BLOCKS = 7000


class _Outline(NamedTuple):
    url: str
    title: str
    description: str
    breadcrumbs: Sequence[str]
    sections: list[tuple[str, str, int]]
    """Each one's heading, anchor and level."""


class _Part(NamedTuple):
    """Some sections of one page."""

    outline: _Outline
    texts: list[tuple[str, str]]
    """Each one's kinds of block, and its text."""


Place = tuple[int, int]
"""A doc and one of its sections."""


def _outline(page: Page) -> _Outline:
    sections = [(page.heading(n), s.anchor, s.level) for n, s in enumerate(page.sections)]
    return _Outline(page.url, page.title, page.description, page.breadcrumbs, sections)


def _blocks(pages: Sequence[Page]) -> Iterator[tuple[Place, list[_Part]]]:
    total = sum(len(section.text) for page in pages for section in page.sections)
    usual = max(_BLOCK_CHARS, total // _MAX_BLOCKS)
    parts: list[_Part] = []
    start, size = (0, 0), 0
    for doc, page in enumerate(pages):
        outline = _outline(page)
        # A long outline is repeated no more often than it is worth.
        limit = max(usual, sum(len(heading) for heading, *_ in outline.sections))
        follows_text = True
        for number, section in enumerate(page.sections):
            # A heading with no text of its own is shown with the text that follows it.
            if follows_text and size + len(section.text) // 2 > limit and parts:
                yield start, parts
                parts, start, size = [], (doc, number), 0
            if not number or not parts:
                parts.append(_Part(outline, []))
            parts[-1].texts.append((section.kinds, section.text))
            size += len(section.text) + len(section.heading)
            follows_text = bool(section.text)
    yield start, parts


def write_texts(output: Output, pages: Sequence[Page]) -> tuple[str, list[Place]]:
    """Returns the folder, and where each block starts."""
    starts, blocks = zip(*_blocks(pages), strict=True)
    with ThreadPoolExecutor(1) as compressor:
        contents = list(compressor.map(pack, map(as_json, blocks)))
    return output.add("text", contents), list(starts)


class Texts:
    def __init__(self, source: Input, folder: str, starts: list[Place]) -> None:
        self._starts = starts
        self._block = functools.cache(lambda n: json.loads(next(source.columns(folder, n))))

    def page(self, doc: int) -> Page:
        first = bisect_right(self._starts, (doc, 0)) - 1
        last = bisect_right(self._starts, (doc + 1, -1))
        parts = [_Part(*self._block(n)[doc - self._starts[n][0]]) for n in range(first, last)]
        outline = _Outline(*parts[0].outline)
        texts = (text for part in parts for text in part.texts)
        sections = [
            Section(heading, level, 1, text, kinds, [1] * len(kinds), "", anchor)
            for (heading, anchor, level), (kinds, text) in zip(outline.sections, texts, strict=True)
        ]
        return Page("", "", "", **{**outline._asdict(), "sections": sections})
