"""What every model gives: unit vectors, scaled by `UNIT` and rounded."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from ..base.arrays import Floats, Ints

UNIT = 4000


def quantise(vectors: Floats) -> Ints:
    norms = np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True))
    rounded: Ints = np.rint(vectors * (UNIT / np.maximum(norms, 1e-12))).astype(np.int16)
    return rounded


class QueryVectors(NamedTuple):
    """A query's vector in row 0, then one row for each of its `words`."""

    rows: Floats
    words: list[str]


class Embedder(Protocol):
    key: str
    """Changes whenever the vectors would."""
    dims: int
    batch: int
    """How many chunks make a short step of work."""

    def embed(self, texts: Sequence[str]) -> Ints: ...

    def embed_query(self, text: str) -> QueryVectors: ...

    def knows(self, word: str) -> bool:
        """Whether a word is whole in the vocabulary, and so is no slip of the finger."""
