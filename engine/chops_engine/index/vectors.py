"""Embeds an index, and takes the dot products of a query with it.

Vectors are unit length, scaled by `UNIT` and rounded. Their dot products are then whole numbers
under 2**24, which float32 holds exactly, so a cosine does not depend on how BLAS orders the sum
or on which segment a page is in.
"""

import itertools
from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Ints, select_rows, starts_of
from ..base.steps import finish
from ..models.embedder import UNIT, Embedder, quantise
from ..text.chunks import Chunk, Chunker
from .index import Index
from .partial import PartialVectors
from .segment import Segment, Vectors

_SLAB = 2048
_PAGES_PER_STEP = 256


class Cosines(NamedTuple):
    """The cosine of every chunk of some pages to one vector, or by column to several."""

    values: Floats
    starts: Ints
    sections: Ints

    def best(self) -> Floats:
        return np.maximum.reduceat(self.values, self.starts[:-1])

    def best_chunk(self, page: int) -> tuple[int, int]:
        """The number of a page's closest chunk, and its section."""
        start = self.starts.item(page)
        chunk = int(self.values[start : self.starts.item(page + 1)].argmax())
        return chunk, self.sections.item(start + chunk)


def _pooled(starts: Ints, chunks: Ints, sections: Ints) -> Generator[int, None, Vectors]:
    """Add each page's centroid, yielding the number of pages now and then."""
    spans = list(itertools.pairwise(starts.tolist()))
    centroids = np.empty((len(spans), chunks.shape[1]), np.float32)
    for first in range(0, len(spans), _PAGES_PER_STEP):
        some = slice(first, first + _PAGES_PER_STEP)
        sums = [chunks[start:end].sum(axis=0, dtype=np.float64) for start, end in spans[some]]
        centroids[some] = quantise(np.array(sums))
        yield len(spans) - 1
    return Vectors(starts, chunks, sections, centroids)


class Space(NamedTuple):
    """A model together with the way that pages are cut for it."""

    embedder: Embedder
    chunker: Chunker

    @property
    def key(self) -> str:
        return f"{self.embedder.key}-{self.chunker.key}"

    def missing(self, index: Index) -> list[Segment]:
        key = self.key
        return [part.segment for part in index.parts if key not in part.segment.vectors]

    def embed(self, segment: Segment) -> Generator[int, None, Segment]:
        """Embed a segment in short steps, yielding the number of pages done."""
        counts: list[int] = []

        def cut() -> Generator[Chunk, None, None]:
            for page in segment.pages:
                found = self.chunker(page)
                counts.append(len(found))
                yield from found

        pending = cut()
        data, sections = bytearray(), []
        while batch := list(itertools.islice(pending, self.embedder.batch)):
            data += self.embedder.embed([chunk.text for chunk in batch]).tobytes()
            sections += [chunk.section for chunk in batch]
            yield len(counts) - 1
        chunks = np.frombuffer(data, np.int16).reshape(-1, self.embedder.dims)
        vectors = yield from _pooled(starts_of(counts), chunks, np.array(sections, np.int32))
        return segment.with_vectors(self.key, vectors)

    def _layout(self, segment: Segment) -> Vectors:
        """The static vectors, which tell how each page is cut."""
        ending = f"-{self.chunker.key}"
        return next(each for key, each in segment.vectors.items() if key.endswith(ending))

    def _partial(self, segment: Segment) -> PartialVectors:
        if (found := segment.partial.get(self.key)) is None:
            new = PartialVectors(*self, segment.pages, self._layout(segment).starts)
            found = segment.partial.setdefault(self.key, new)
        return found

    def embed_rest(self, segment: Segment) -> Generator[int, None, Segment]:
        """As `embed`, for the encoder: it goes on from what queries have asked for."""
        partial, (starts, _, sections, _) = self._partial(segment), self._layout(segment)
        yield from partial.fill(self.embedder.batch)
        no_centroids = np.empty((len(segment.pages), 0), np.float32)
        vectors = Vectors(starts, partial.chunks, sections, no_centroids)
        return segment.with_vectors(self.key, vectors)

    def embed_ahead(self, index: Index) -> Iterator[int]:
        """Embed on one core what no query has asked for yet, leaving the index as it is."""
        for segment in reversed(self.missing(index)):
            yield from self._partial(segment).fill(1)

    def adopted(self, index: Index) -> Index:
        """The index with the vectors of each segment that has by now been embedded whole."""
        for segment in self.missing(index):
            if (partial := segment.partial.get(self.key)) and partial.known.all():
                index = index.with_segment(segment, finish(self.embed_rest(segment)))
        return index

    def to_centroids(self, index: Index, queries: Floats) -> Floats:
        """The cosine of a vector, or of each row of several, to the mean chunk of each doc."""
        key = self.key
        dots = [(part.segment.vectors[key].centroids @ queries.T).T for part in index.parts]
        return np.concatenate(dots, axis=-1, dtype=np.float64) / UNIT**2

    def to_some_centroids(self, index: Index, docs: Ints, queries: Floats) -> Floats:
        """Cosines by query and page, for the pages in ascending `docs`."""
        key = self.key
        found = [part.segment.vectors[key].centroids[rows] for part, _, rows in index.by_part(docs)]
        return (queries @ np.concatenate(found, dtype=np.float32).T).astype(np.float64) / UNIT**2

    def to_chunks(self, index: Index, docs: Ints, query: Floats) -> Cosines:
        """The query's cosine to the chunks of the pages in ascending `docs`."""
        key = self.key
        dots: list[Floats] = [np.empty((0, *query.shape[1:]), np.float32)]
        counts, sections = [], []
        for part, _, rows in index.by_part(docs):
            vectors = part.segment.vectors[key]
            chunks, lengths = select_rows(vectors.starts, rows)
            for start in range(0, len(chunks), _SLAB):
                slab = vectors.chunks.take(chunks[start : start + _SLAB], axis=0)
                dots.append(slab.astype(np.float32) @ query)
            counts.append(lengths)
            sections.append(vectors.sections[chunks])
        values = np.concatenate(dots, dtype=np.float64) / UNIT**2
        return Cosines(values, starts_of(np.concatenate(counts)), np.concatenate(sections))

    def to_some_chunks(self, index: Index, docs: Ints, numbers: Ints, queries: Floats) -> Floats:
        """Cosines by page, chunk and query. `numbers` has a row of chunks for each page.

        Chunks of a segment that has no vectors yet are embedded now, to the same effect.
        """
        key, vectors = self.key, []
        for part, first, rows in index.by_part(docs):
            wanted = numbers[first : first + len(rows)]
            if stored := part.segment.vectors.get(key):
                vectors.append(stored.chunks.take(stored.starts[rows, None] + wanted, axis=0))
            else:
                starts = self._layout(part.segment).starts
                vectors.append(self._partial(part.segment).take(starts[rows, None] + wanted))
        flat = np.concatenate(vectors, dtype=np.float32).reshape(-1, self.embedder.dims)
        dots = (flat @ queries.T).reshape(*numbers.shape, len(queries))
        return dots.astype(np.float64) / UNIT**2
