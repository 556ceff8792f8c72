"""Follows a passage from one revision to the next, through moves, merges, splits and light edits.

A passage is its set of shingles, and a page holds it to the degree that it contains them.
"""

import functools
import re
from collections import Counter
from collections.abc import Iterable, Mapping

from ..pages.page import Page

Shingles = frozenset[tuple[str, ...]]

_WORD = re.compile(r"\w+")
_SHINGLE_WORDS = 3
_KEPT = 0.4
"""The containment at which a passage is still there. One changed word costs three shingles."""
_PIECE = 0.15
"""The share of a passage that makes a page one of those into which it was split."""
_COMMON_BLOCK = 3
"""A block that stands more often than this in one edition is boilerplate."""


def shingles(blocks: Iterable[str]) -> Shingles:
    found: set[tuple[str, ...]] = set()
    for words in filter(None, (_WORD.findall(block.casefold()) for block in blocks)):
        starts = range(max(1, len(words) - _SHINGLE_WORDS + 1))
        found.update(tuple(words[start : start + _SHINGLE_WORDS]) for start in starts)
    return frozenset(found)


def blocks_of(page: Page, sections: Iterable[int] | None = None) -> list[str]:
    chosen = page.sections if sections is None else map(page.sections.__getitem__, sections)
    return [block for section in chosen for block in section.text.split("\n") if block]


def contains(holder: Shingles, passage: Shingles) -> bool:
    return bool(passage) and len(passage & holder) >= _KEPT * len(passage)


class Provenance:
    def __init__(
        self, then: Mapping[str, Page], now: Mapping[str, Page], renames: Mapping[str, str]
    ) -> None:
        """`renames` gives today's path for an old one."""
        self.then, self.now, self.renames = then, now, renames
        self._old_paths = {new: old for old, new in renames.items()}
        self.text = functools.cache(self._text)
        self._gained = functools.cache(self._gain)

    def successor(self, old: Page) -> Page | None:
        """What an old page is today, at whichever path."""
        return self.now.get(self.renames.get(old.path, old.path))

    def predecessor(self, page: Page) -> Page | None:
        return self.then.get(self._old_paths.get(page.path, page.path))

    @functools.cached_property
    def changed(self) -> list[Page]:
        """Today's pages that are new or differ."""
        then = self.then
        return [
            page
            for path, page in sorted(self.now.items())
            if path not in then or (then[path] is not page and then[path] != page)
        ]

    @functools.cached_property
    def _uses(self) -> Counter[tuple[str, str]]:
        pages = self.then.values()
        return Counter((page.edition, text) for page in pages for text in set(blocks_of(page)))

    def passage(self, old: Page, sections: Iterable[int] | None = None) -> Shingles:
        """Some sections of an old page, without boilerplate unless there is nothing else."""
        blocks = blocks_of(old, sections)
        own = (text for text in blocks if self._uses[old.edition, text] <= _COMMON_BLOCK)
        return shingles(own) or shingles(blocks)

    def _text(self, path: str) -> Shingles:
        return shingles(blocks_of(self.now[path]))

    def _gain(self, path: str) -> Shingles:
        old = self.predecessor(self.now[path])
        return self.text(path) - shingles(blocks_of(old)) if old else self.text(path)

    def homes(self, old: Page, passage: Shingles) -> list[Page]:
        """The pages that hold a passage of an old page today, or its pieces; the largest first.

        Another page counts only for text that the old one has lost, since a copy is not a move.
        """
        own = self.successor(old)
        kept = passage & self.text(own.path) if own else frozenset()
        if own and not passage:
            return [own]
        lost = passage - kept
        pieces = [(kept, own)] if own else []
        pieces += [(lost & self._gained(p.path), p) for p in self.changed if lost and p is not own]
        pieces = [(piece, page) for piece, page in pieces if len(piece) >= _PIECE * len(passage)]
        if not contains(frozenset().union(*(piece for piece, _ in pieces)), passage):
            return []
        pieces.sort(key=lambda pair: (bool(pair[1].hidden), -len(pair[0])))
        return [page for _, page in pieces]

    def came_from(self, old: Page, page: Page, section: int) -> bool:
        """Whether a section of today's page is text that has left an old page for it."""
        own = self.successor(old)
        left = self.passage(old) - (self.text(own.path) if own else frozenset())
        return contains(left & self._gained(page.path), shingles(blocks_of(page, [section])))
