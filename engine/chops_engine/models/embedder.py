"""What every model gives: unit vectors, scaled by `UNIT` and rounded."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.errors import ChopsError, ModelUnavailable

UNIT = 4000
QUERIES_KEPT = 1024
"""Labelled queries run again after every edit."""


@contextlib.contextmanager
def blaming(what: str) -> Iterator[None]:
    """Turn any fault into a message. Native libraries raise bare exceptions, and Rust panics."""
    try:
        yield
    except (ChopsError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise ModelUnavailable(f"{what}: {cause}") from None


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

    def expect_query(self, text: str) -> None:
        """Start on a query, if that can be done beside the caller's other work."""

    def embed_query(self, text: str) -> QueryVectors: ...

    def knows(self, word: str) -> bool:
        """Whether a word is whole in the vocabulary, and so is no slip of the finger."""

    def table(self) -> tuple[list[str], Floats]:
        """A static model's tokens, as its tokenizer spells them, and their weighted vectors."""

    def close(self) -> None:
        """End its threads and close its files. It still works afterwards."""
