"""Compares a query with one model's vectors of an index, on the scale that all models share."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints, top_k_by_row
from ..models.scale import Scales
from ..text.chunks import Chunk
from .index import Index
from .reader import WordSimilarities
from .vectors import Space


class DenseIndex(NamedTuple):
    """One model, and how its cosines are read."""

    space: Space
    scales: Scales
    english_only: bool


class Shortlist(NamedTuple):
    """A few chunks of each of some pages, a row for each page, padded with its first chunk."""

    numbers: Ints
    sections: Ints
    is_real: Bools


class ChunkSimilarities:
    """By page and shortlisted chunk. They are worked out on first use.

    The encoder can thus read the query on another core while the other features are computed.
    """

    def __init__(self, reader: "DenseReader", text: str, docs: Ints, shortlist: Shortlist) -> None:
        self._reader, self._text, self._docs, self._shortlist = reader, text, docs, shortlist
        self._space, self._scales, _ = reader.dense

    @cached_property
    def _tables(self) -> tuple[Floats, Floats]:
        numbers, _, is_real = self._shortlist
        rows = self._space.embedder.embed_query(self._text).rows
        cosines = self._space.to_some_chunks(self._reader.source, self._docs, numbers, rows)
        return cosines, np.maximum(self._scales.passage.closeness(cosines), 0) * is_real[..., None]

    @property
    def cosines(self) -> Floats:
        return self._tables[0][..., 0]

    @property
    def whole(self) -> Floats:
        """To the query as a whole."""
        return self._tables[1][..., 0]

    @property
    def by_word(self) -> Floats:
        """To each of `words`, along a third axis."""
        return self._tables[1][..., 1:]

    @property
    def words(self) -> list[str]:
        return self._space.embedder.embed_query(self._text).words


class DenseReader(NamedTuple):
    """The `PageVectors` of an index in memory, which has vectors for chunks too."""

    dense: DenseIndex
    source: Index

    @property
    def english_only(self) -> bool:
        return self.dense.english_only

    def knows(self, word: str) -> bool:
        return self.dense.space.embedder.knows(word)

    def expect(self, text: str) -> None:
        self.dense.space.embedder.expect_query(text)

    def similarities(self, text: str, keyword_scores: Floats) -> Floats:
        space, scales, _ = self.dense
        vector = space.embedder.embed_query(text).rows[0]
        return scales.page.closeness(space.to_centroids(self.source, vector))

    def word_similarities(self, text: str, docs: Ints) -> WordSimilarities:
        space, scales, _ = self.dense
        rows, words = space.embedder.embed_query(text)
        cosines = space.to_some_centroids(self.source, docs, rows[1:])
        return WordSimilarities(words, scales.page.closeness(cosines))

    def shortlist(self, text: str, docs: Ints, counts: Ints) -> Shortlist:
        """Each page's first chunk, which sums it up, and then its closest others, to its count."""
        space = self.dense.space
        vector = space.embedder.embed_query(text).rows[0]
        cosines, starts, sections = space.to_chunks(self.source, docs, vector)
        cosines[starts[:-1]] = np.inf
        numbers, is_real = top_k_by_row(cosines, starts, counts)
        return Shortlist(numbers, sections[starts[:-1, None] + numbers], is_real)

    def chunk_similarities(self, text: str, docs: Ints, shortlist: Shortlist) -> ChunkSimilarities:
        return ChunkSimilarities(self, text, docs, shortlist)

    def summary_cosines(self, text: str, docs: Ints) -> Floats:
        """To the first chunk of each page in ascending `docs`."""
        space, firsts = self.dense.space, np.zeros((len(docs), 1), np.intp)
        query = space.embedder.embed_query(text).rows[:1]
        return space.to_some_chunks(self.source, docs, firsts, query).ravel()

    def closest_chunk(self, text: str, doc: int) -> Chunk:
        space = self.dense.space
        vector = space.embedder.embed_query(text).rows[0]
        number, _ = space.to_chunks(self.source, np.array([doc]), vector).best_chunk(0)
        return self.chunk(doc, number)

    def chunk(self, doc: int, number: int) -> Chunk:
        return self.dense.space.chunker(self.source.pages[doc])[number]
