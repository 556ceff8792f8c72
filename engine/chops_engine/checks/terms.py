"""Notices a case whose exact term has left the site, though meaning may still find its page."""

import functools
import re
from collections.abc import Iterable, Iterator

from ..index.reader import Reader
from ..pages.page import Page
from ..text.analyzer import Analyzer, is_plain
from .verdicts import Outcome

_EXACT = "exact"
_INEXACT_KINDS = ("typo", "prefix")
_FILTERS = ("tag:", "path:")
_FEW_WORDS = 2
"""In a query no longer than this, every word is a term that the reader means."""


def _is_identifier(term: str) -> bool:
    """A name with its punctuation, which cannot be mere words with hyphens for spaces."""
    return any(map(is_plain, term)) and not all(map(is_plain, term.split("-")))


def _terms(pieces: Iterable[str], analyzer: Analyzer) -> list[str]:
    return [term for piece in pieces for terms in analyzer.words(piece) for term in terms]


def _texts(page: Page) -> Iterator[str]:
    yield from (page.title, page.description, *page.aliases, *page.keywords, *page.tags)
    for section in page.sections:
        yield from (section.heading, section.text)


def _is_within(term: str, paths: Iterable[str], index: Reader) -> bool:
    """Whether some pages have it as a part of a longer name, which the index holds only whole."""
    part = re.compile(rf"(?<![\w-]){re.escape(term)}(?![\w-])", re.I)
    pages = (index.pages[index.doc_ids[path]] for path in paths)
    return any(part.search(text) for page in pages for text in _texts(page))


def gone_terms(outcome: Outcome, index: Reader, old_pages: Iterable[Page]) -> list[str]:
    """The case's exact terms that no page holds. `old_pages` are its pages before they changed.

    A term is exact if the case's kind says so, if it is an identifier searched alone, or if an
    old page held it and the query turns on it.
    """
    case, top, analyzer = outcome.case, outcome.top, index.analyzer
    kind = case.kind.lower()
    pieces = [piece for piece in case.q.split() if not piece.startswith(_FILTERS)]
    words = {word for piece in pieces for word in analyzer.words(piece)[0]}
    terms = [t for t in _terms(pieces, analyzer) if t in words or not is_plain(t)]

    @functools.cache
    def old_terms() -> set[str]:
        texts = (text for page in old_pages for text in _texts(page))
        return set(_terms({piece for text in texts for piece in text.split()}, analyzer))

    def is_exact(term: str) -> bool:
        identifier = _is_identifier(term)
        if kind == _EXACT and (identifier or term in words):
            return True
        if identifier and len(pieces) == 1 and kind not in _INEXACT_KINDS:
            return True
        return (not is_plain(term) or len(pieces) <= _FEW_WORDS) and term in old_terms()

    stems = dict(zip(terms, analyzer.stems(terms), strict=True))
    gone = [term for term, stem in stems.items() if is_exact(term) and not index.spellings(stem)]
    return [term for term in gone if is_plain(term) or not _is_within(term, top, index)]
