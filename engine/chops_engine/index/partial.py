"""The encoder's vectors for those chunks of a segment that have been asked for."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..base.arrays import Ints
from ..models.embedder import Embedder
from ..pages.page import Page
from ..text.chunks import Chunker


class PartialVectors:
    """Any thread may ask. Two that embed one chunk at once write the same numbers."""

    def __init__(
        self, embedder: Embedder, chunker: Chunker, pages: Sequence[Page], starts: Ints
    ) -> None:
        self._embedder, self._chunker, self._pages, self._starts = embedder, chunker, pages, starts
        self.chunks: Ints = np.zeros((starts[-1], embedder.dims), np.int16)  # Free until written.
        self.known = np.zeros(starts[-1], np.bool_)
        self._texts: dict[int, list[str]] = {}
        """The chunks of pages that are embedded in part."""

    def take(self, chunks: Ints) -> Ints:
        if not (known := self.known[chunks]).all():
            self._embed(np.unique(chunks[~known]))
        return self.chunks.take(chunks, axis=0)

    def fill(self, batch: int) -> Iterator[int]:
        """Embed all the others in batches, yielding the number of pages done."""
        unknown = np.flatnonzero(~self.known)
        for start in range(0, len(unknown), batch):
            self._embed(unknown[start : start + batch])
            yield int(self._starts.searchsorted(unknown[start], "right")) - 1

    def _embed(self, chunks: Ints) -> None:
        rows = self._starts.searchsorted(chunks, "right") - 1
        numbers = chunks - self._starts[rows]
        texts = {row: self._texts.get(row) or self._cut(row) for row in set(rows.tolist())}
        wanted = zip(rows.tolist(), numbers.tolist(), strict=True)
        self.chunks[chunks] = self._embedder.embed([texts[row][number] for row, number in wanted])
        self.known[chunks] = True
        for row in texts:
            if self.known[self._starts[row] : self._starts[row + 1]].all():
                self._texts.pop(row, None)

    def _cut(self, row: int) -> list[str]:
        texts = self._texts[row] = [chunk.text for chunk in self._chunker(self._pages[row])]
        return texts
