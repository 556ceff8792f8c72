"""Picks the derived queries whose first result a change may have altered."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..pages.page import Page
from ..search.query import STOP_WORDS
from ..text.analyzer import Analyzer
from .derived import Derived
from .provenance import Provenance, blocks_of

_RIVAL_WORDS = 0.5
"""The share of a query's words that a page's title or headings need to rival its answer."""


class _Rival(NamedTuple):
    """The stems of a changed page."""

    names: set[str]
    anywhere: set[str]

    def may_win(self, asked: set[str]) -> bool:
        return asked <= self.anywhere or len(asked & self.names) >= _RIVAL_WORDS * len(asked)


def exposed(
    claims: Mapping[str, Sequence[Derived]],
    old_pages: Iterable[Page],
    provenance: Provenance,
    analyzer: Analyzer,
) -> Iterator[Sequence[Derived]]:
    """Those whose own page has lost one of their words, and those for which another gained one."""
    lost: dict[str, set[str] | None] = {}  # None stands for every word.
    for old in old_pages:
        page = provenance.successor(old)
        if page is not old and page != old:
            is_same = page and (page.path, page.hidden, _head(page)) == (old.path, "", _head(old))
            lost[old.path] = _stems(_surplus(old, page), analyzer) if is_same else None
    rivals: dict[str, list[_Rival]] = defaultdict(list)
    for page in provenance.changed:
        names = _stems([*_head(page), *_headings(page)], analyzer)
        rival = _Rival(names, names | _stems(blocks_of(page), analyzer))
        for stem in _stems(_surplus(page, provenance.predecessor(page)), analyzer):
            rivals[stem].append(rival)

    def is_exposed(claim: Derived) -> bool:
        gone = lost.get(claim.page.path, set())
        if gone is None or (gone and claim.kind == "title"):
            return True
        if not gone and (claim.generic or not rivals):
            return False
        asked = _stems([claim.q], analyzer)
        pages = () if claim.generic else (page for stem in asked for page in rivals.get(stem, ()))
        return bool(asked & gone) or any(page.may_win(asked) for page in pages)

    return (bearers for bearers in claims.values() if any(map(is_exposed, bearers)))


def _head(page: Page) -> list[str]:
    """What counts for every query that the page answers."""
    names = [page.title, *page.aliases, *page.keywords, *page.tags]
    return [*names, page.description, page.url, page.edition]


def _headings(page: Page) -> list[str]:
    return [section.heading for section in page.sections]


def _fields(page: Page) -> list[list[str]]:
    return [_head(page), _headings(page), [s.defined for s in page.sections], blocks_of(page)]


def _surplus(page: Page, other: Page | None) -> Iterator[str]:
    """The words that a page has more often than its other revision, in any one field."""
    theirs = _fields(other) if other else [[] for _ in _fields(page)]
    for own, others in zip(_fields(page), theirs, strict=True):
        texts, other_texts = Counter(own), Counter(others)
        yield from _words(texts - other_texts) - _words(other_texts - texts)


def _words(texts: Counter[str]) -> Counter[str]:
    return Counter(word for text in texts.elements() for word in text.split())


def _stems(texts: Iterable[str], analyzer: Analyzer) -> set[str]:
    pieces = {piece for text in texts for piece in text.split() if piece.lower() not in STOP_WORDS}
    return {stem for piece in pieces for stem in analyzer.piece_stems(piece)}
