"""Compares a query with one model's vectors of an index, on the scale that all models share."""

from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints, top_k_by_row
from ..models.scale import Scales
from ..text.chunks import Chunk
from .index import Index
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


class ChunkSimilarities(NamedTuple):
    """By page and shortlisted chunk."""

    cosines: Floats
    whole: Floats
    """To the query as a whole."""
    by_word: Floats
    """To each of `words`, along a third axis."""
    words: list[str]


class DenseReader(NamedTuple):
    """The `PageVectors` of an index in memory, which has vectors for chunks too."""

    dense: DenseIndex
    source: Index

    @property
    def english_only(self) -> bool:
        return self.dense.english_only

    def knows(self, word: str) -> bool:
        return self.dense.space.embedder.knows(word)

    def similarities(self, text: str, keyword_scores: Floats) -> Floats:
        space, scales, _ = self.dense
        vector = space.embedder.embed_query(text).rows[0]
        return scales.page.closeness(space.to_centroids(self.source, vector))

    def word_similarities(self, text: str) -> Floats:
        space, scales, _ = self.dense
        rows, words = space.embedder.embed_query(text)
        cosines = space.to_centroids(self.source, rows[1:] if words else rows)
        return scales.page.closeness(cosines.max(axis=1, initial=-1, where=self.source.live))

    def shortlist(self, text: str, docs: Ints, count: int) -> Shortlist:
        """Each page's first chunk, which sums it up, and then its closest others."""
        space = self.dense.space
        vector = space.embedder.embed_query(text).rows[0]
        cosines, starts, sections = space.to_chunks(self.source, docs, vector)
        cosines[starts[:-1]] = np.inf
        numbers, is_real = top_k_by_row(cosines, starts, count)
        return Shortlist(numbers, sections[starts[:-1, None] + numbers], is_real)

    def chunk_similarities(self, text: str, docs: Ints, shortlist: Shortlist) -> ChunkSimilarities:
        space, scales, _ = self.dense
        rows, words = space.embedder.embed_query(text)
        cosines = space.to_some_chunks(self.source, docs, shortlist.numbers, rows)
        similar = np.maximum(scales.passage.closeness(cosines), 0) * shortlist.is_real[..., None]
        return ChunkSimilarities(cosines[..., 0], similar[..., 0], similar[..., 1:], words)

    def closest_chunk(self, text: str, doc: int) -> Chunk:
        space = self.dense.space
        vector = space.embedder.embed_query(text).rows[0]
        number, _ = space.to_chunks(self.source, np.array([doc]), vector).best_chunk(0)
        return self.chunk(doc, number)

    def chunk(self, doc: int, number: int) -> Chunk:
        return self.dense.space.chunker(self.source.pages[doc])[number]
