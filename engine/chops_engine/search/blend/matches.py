"""Where the query's terms stand in a few pages, as the tables that features are formulas over.

A table by section has a row for each section that matters: the top of each page, those that hold
a term, and those that the encoder has read. The last axis of a table is the term, and a value of
1 means that the term is there.
"""

import itertools
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools, Floats, Ints, max_by, opens_group, sum_by, within_windows
from ...index.fields import Field
from ...index.reader import PageVectors, WordSimilarities
from .. import bm25
from .constants import CONSTANTS
from .meaning import Passages
from .terms import QueryPostings

_PAGE_FIELDS = Field.HEADING
_SECTION_FIELDS = Field.LINK - Field.HEADING
_SECTION_WEIGHTS = np.array(CONSTANTS.field_weights[Field.HEADING : Field.LINK])
_IS_OWN = (np.arange(Field.HEADING, Field.LINK) != Field.OUTLINE) * 1.0
_IS_NAME = np.isin(np.arange(Field.COUNT), [*CONSTANTS.name_fields, Field.SLUG])
_IS_RUNNING_TEXT = ~np.isin(np.arange(Field.COUNT), [Field.KEYWORD, Field.OUTLINE])


class Names(NamedTuple):
    """Each title, alias, keyword, slug and heading that holds a term."""

    pages: Ints
    rows: Ints
    fields: Ints
    share: Floats
    """How much of the query it holds."""
    fill: Floats
    """How much of it the query matches."""
    is_query: Bools
    """Whether it has the query's words and no others."""


class Pairs(NamedTuple):
    """Pairs of words that follow each other in the query, and each occurrence in running text."""

    weights: Floats
    """For each pair: the idf share of its commoner word."""
    rows: Ints
    is_pair: Bools
    """Whether the occurrence before it makes a pair with it, as close as they were typed."""
    numbers: Ints
    """Which pair that is."""


class Matches:
    def __init__(
        self,
        terms: QueryPostings,
        docs: Ints,
        vectors: PageVectors | None = None,
        centroids: Floats | None = None,
        passages: Passages | None = None,
    ) -> None:
        """`docs` ascend. `centroids` is the query's similarity to every page of the site."""
        self.terms, self.docs, self.shares = terms, docs, terms.shares
        self.documents = terms.reader.documents
        self._vectors, self.centroids, self.passages = vectors, centroids, passages
        found = terms.reader.occurrences(docs, terms.stems)
        credits = terms.credits[found.stems, found.fields]
        self.found = found = found.where(counted := credits > 0)
        self._credits, self._terms = credits[counted], terms.term_of[found.stems]
        self._in_section = found.fields >= Field.HEADING

        keys = _keys(found.pages, found.parts * self._in_section)
        tops = _keys(np.arange(len(docs)), 0)
        read = (tops[:, None] + passages.shortlist.sections).ravel() if passages else tops[:0]
        every = np.sort(np.concatenate([keys[opens_group(keys)], tops, read]))
        every = every[opens_group(every)]
        self._rows: Ints = every.searchsorted(keys)
        self.chunk_rows: Ints = every.searchsorted(read)
        self.top_rows: Ints = every.searchsorted(tops)
        self.pages: Ints = every >> 32
        """The page of each row, as a position in `docs`."""
        self.sections: Ints = every & 0xFFFFFFFF

    def by_page(self, by_section: Floats) -> Floats:
        """The value of each page's best section."""
        return np.maximum.reduceat(by_section, self.top_rows)

    @cached_property
    def _page_fields(self) -> Floats:
        found, count = self.found, self.terms.count
        cells = (found.pages * _PAGE_FIELDS + found.fields % _PAGE_FIELDS) * count + self._terms
        sums = sum_by(
            cells, self._credits * ~self._in_section, len(self.docs) * _PAGE_FIELDS * count
        )
        return np.minimum(sums, 1).reshape(-1, _PAGE_FIELDS, count)

    @cached_property
    def in_title(self) -> Floats:
        """By page: in the title, an alias or a keyword."""
        return np.maximum(self.in_own_title, self._page_fields[:, Field.KEYWORD])

    @cached_property
    def in_own_title(self) -> Floats:
        """Without the keywords, which choose a page but no place in it."""
        return np.maximum(self._page_fields[:, Field.TITLE], self._page_fields[:, Field.ALIAS])

    @cached_property
    def in_location(self) -> Floats:
        """By page: in the URL or the breadcrumbs."""
        fields = self._page_fields
        return np.maximum(fields[:, Field.SLUG], fields[:, Field.LOCATION])

    @cached_property
    def in_summary(self) -> Floats:
        """By page: in the tags or the description."""
        fields = self._page_fields
        return np.maximum(fields[:, Field.TAGS], fields[:, Field.DESCRIPTION])

    @cached_property
    def _section_fields(self) -> Floats:
        """By section and field, the tf. Text is normalised by length; elsewhere once is enough."""
        found, count = self.found, self.terms.count
        norms = bm25.length_norm(found.lengths, CONSTANTS.usual_section, CONSTANTS.section_b)
        tf = self._credits * np.where(found.fields >= Field.BODY, 1 / norms, self._in_section)
        fields = (found.fields - Field.HEADING) % _SECTION_FIELDS
        cells = (self._rows * _SECTION_FIELDS + fields) * count + self._terms
        table = sum_by(cells, tf, len(self.pages) * _SECTION_FIELDS * count)
        table = table.reshape(-1, _SECTION_FIELDS, count)
        marks = table[:, : Field.BODY - Field.HEADING]
        np.minimum(marks, 1, out=marks)
        return table

    def in_field(self, field: int) -> Floats:
        """By section."""
        return self._section_fields[:, field - Field.HEADING]

    @cached_property
    def own_tf(self) -> Floats:
        """By section: the weighted tf in its own fields and the headings above it."""
        return np.asarray(_SECTION_WEIGHTS @ self._section_fields)

    @property
    def in_text(self) -> Bools:
        """By section: in its own heading or blocks."""
        return np.asarray(_IS_OWN @ self._section_fields > 0)

    @cached_property
    def in_trail(self) -> Floats:
        """By section: in what leads a reader to it, from the breadcrumbs down to its heading."""
        headings = np.maximum(self.in_field(Field.HEADING), self.in_field(Field.OUTLINE))
        return np.maximum(headings, np.maximum(self.in_title, self.in_location)[self.pages])

    @cached_property
    def is_whole(self) -> Bools:
        """By page: whether one section, with its trail, has every word that matters."""
        whole = (self.own_tf + self.in_trail)[:, self.terms.major].all(axis=1)
        return np.asarray(np.logical_or.reduceat(whole, self.top_rows))

    @cached_property
    def names(self) -> Names:
        found, count = self.found, self.terms.count
        at = _IS_NAME[found.fields].nonzero()[0]
        opens = opens_group(found.spans[at])
        first, credits, lengths = at[opens], self._credits[at], found.lengths[at]
        cells = (opens.cumsum() - 1) * count + self._terms[at]
        holds = max_by(cells, credits, len(first) * count).reshape(-1, count)
        fills = credits * np.where(found.offsets[at] < lengths, 1, CONSTANTS.other_form_fill)
        filled = max_by(cells, fills, len(first) * count).reshape(-1, count).sum(axis=1)
        sequence, lengths = self.terms.query.sequence, lengths[opens]
        needed = [
            *sequence,
            *(at for at, t in enumerate(self.terms.query.terms) if t.is_identifier),
        ]
        return Names(
            found.pages[first],
            self._rows[first],
            found.fields[first],
            holds @ self.shares,
            np.minimum(1, filled / np.maximum(1, lengths)),
            (holds[:, needed] == 1).all(axis=1) & (lengths <= len(sequence)),
        )

    @cached_property
    def _running_text(self) -> tuple[Ints, Ints, Ints]:
        """The row, term and position of each occurrence of a word that matters."""
        found = self.found
        at = (self.terms.major[self._terms] & _IS_RUNNING_TEXT[found.fields]).nonzero()[0]
        return self._rows[at], self._terms[at], _keys(found.spans[at], found.offsets[at])

    def windows(self) -> tuple[Ints, Bools]:
        """The row of each window of text that starts with a term, and the terms in it."""
        rows, terms, positions = self._running_text
        return rows, within_windows(positions, terms, CONSTANTS.window)[:, : self.terms.count]

    @cached_property
    def pairs(self) -> Pairs:
        count, major, shares = self.terms.count, self.terms.major, self.shares.tolist()
        typed = [(at, term) for at, term in enumerate(self.terms.query.sequence) if major[term]]
        gaps = {(a, b): j - i for (i, a), (j, b) in itertools.pairwise(typed)}
        numbers, allowed = np.zeros((2, count * count), np.intp)
        cells = [a * count + b for a, b in gaps]
        numbers[cells], allowed[cells] = range(len(gaps)), list(gaps.values())
        rows, terms, positions = self._running_text
        seen, is_pair = np.zeros_like(terms), np.zeros(len(terms), np.bool_)
        seen[1:] = terms[:-1] * count + terms[1:]
        is_pair[1:] = positions[1:] - positions[:-1] <= allowed[seen[1:]]
        weights = np.array([min(shares[a], shares[b]) for a, b in gaps])
        return Pairs(weights, rows, is_pair, numbers[seen])

    @cached_property
    def centroids_by_word(self) -> WordSimilarities:
        assert self._vectors
        return self._vectors.word_similarities(self.terms.query.text, self.docs)

    def word_weights(self, words: list[str]) -> Floats:
        """For the words as a model splits the query: their rarity here, flattened, summing to 1."""
        typed = (term.word for term in self.terms.query.terms)
        shares = dict(zip(typed, self.shares.tolist(), strict=True))
        roots = np.sqrt([shares.get(word.lower(), max(shares.values())) for word in words])
        return np.asarray(roots / roots.sum())

    def counts(self, page: int) -> Ints:
        """How often a page has each stem, by field."""
        stems, docs, fields, counts = self.terms.postings
        own = (docs == self.docs[page]) & (self.terms.credits[stems, fields] > 0)
        size = len(self.terms.stems) * Field.COUNT
        sums = sum_by(stems[own] * Field.COUNT + fields[own], counts[own], size)
        return sums.astype(np.int64).reshape(-1, Field.COUNT)


def _keys(high: Ints, low: Ints | int) -> Ints:
    """Two numbers as one, which sorts by the first and then the second."""
    keys: Ints = (high.astype(np.int64, copy=False) << 32) + low
    return keys
