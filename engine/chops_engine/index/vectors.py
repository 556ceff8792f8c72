"""Embeds an index, and takes the dot products of a query with it.

Vectors are unit length, scaled by `UNIT` and rounded. Their dot products are then whole numbers
under 2**24, which float32 holds exactly, so a cosine does not depend on how BLAS orders the sum
or on which segment a page is in.
"""

import itertools
from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Ints, select_rows, starts_of
from ..models.embedder import UNIT, Embedder, quantise
from ..text.chunks import Chunk, Chunker
from .index import Index
from .segment import Segment, Vectors

_SLAB = 2048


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

        def chunks() -> Generator[Chunk, None, None]:
            for page in segment.pages:
                found = self.chunker(page)
                counts.append(len(found))
                yield from found

        pending = chunks()
        data, sections = bytearray(), []
        while batch := list(itertools.islice(pending, self.embedder.batch)):
            data += self.embedder.embed([chunk.text for chunk in batch]).tobytes()
            sections += [chunk.section for chunk in batch]
            yield len(counts) - 1
        vectors = np.frombuffer(data, np.int16).reshape(-1, self.embedder.dims)
        starts = starts_of(counts)
        centroids = np.empty((len(counts), self.embedder.dims), np.float32)
        for row, (start, end) in enumerate(itertools.pairwise(starts.tolist())):
            centroids[row] = quantise(vectors[start:end].sum(axis=0, dtype=np.float64))
            if row % 256 == 255:
                yield len(counts) - 1
        embedded = Vectors(starts, vectors, np.array(sections, np.int32), centroids)
        return segment.with_vectors(self.key, embedded)

    def to_centroids(self, index: Index, queries: Floats) -> Floats:
        """The cosine of a vector, or of each row of several, to the mean chunk of each doc."""
        key = self.key
        dots = [(part.segment.vectors[key].centroids @ queries.T).T for part in index.parts]
        return np.concatenate(dots, axis=-1, dtype=np.float64) / UNIT**2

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
                vectors.append(self._embed_chunks(part.segment, rows, wanted))
        flat = np.concatenate(vectors, dtype=np.float32).reshape(-1, self.embedder.dims)
        dots = (flat @ queries.T).reshape(*numbers.shape, len(queries))
        return dots.astype(np.float64) / UNIT**2

    def _embed_chunks(self, segment: Segment, rows: Ints, numbers: Ints) -> Ints:
        texts = []
        for row, wanted in zip(rows.tolist(), numbers.tolist(), strict=True):
            chunks = self.chunker(segment.pages[row])
            texts += [chunks[number].text for number in wanted]
        return self.embedder.embed(texts).reshape(*numbers.shape, self.embedder.dims)
