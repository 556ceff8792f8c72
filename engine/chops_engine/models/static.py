"""A model2vec model: a text's vector is the mean of its tokens' vectors."""

import functools
import posixpath
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from ..base.arrays import Floats, Ints, opens_group, owners, sum_by
from ..base.errors import ModelUnavailable
from .embedder import QUERIES_KEPT, QueryVectors, blaming, quantise
from .store import Pin
from .tokenizer import BulkTokenizer, by_word, is_whole, load_tokenizer

MAX_TOKENS = 512
_TEXTS_PER_PRODUCT = 32
_GRID = 2**15
"""Whole numbers up to this multiply and add exactly in float64, over any vocabulary."""


class StaticModel:
    """It sums in float64, so that the final rounding hides the order of a sum."""

    batch = 256

    def __init__(self, folder: Path, pin: Pin, dims: int | None = None) -> None:
        files = {posixpath.basename(name): folder / name for name in pin.files}
        self._name = pin.name
        self.tokenizer = load_tokenizer(files["tokenizer.json"])
        self._bulk = BulkTokenizer(self.tokenizer, MAX_TOKENS)
        unknown = getattr(self.tokenizer.model, "unk_token", None) or "[UNK]"
        tensors = load_file(files["model.safetensors"])
        table = tensors.get("embeddings", tensors.get("embedding.weight"))
        if table is None:
            raise ModelUnavailable(f"{pin.name} is not a model2vec model: it has no embeddings")
        self._table: Floats = table
        self._rows = tensors.get("mapping", np.arange(len(self._table)))
        self._weights = tensors.get("weights", np.ones(len(self._rows))).astype(np.float64)
        if len(self._rows) < self.tokenizer.get_vocab_size():
            raise ModelUnavailable(f"{pin.name} has fewer vectors than its tokenizer has tokens")
        self.dims: int = self._table.shape[1]
        if dims and dims > self.dims:
            raise ModelUnavailable(f"dims is {dims}, but {pin.name} has only {self.dims}")
        if dims and dims < self.dims:
            weighted = self._table[self._rows] * self._weights[:, None]
            self._table = principal_components(weighted, dims).astype(np.float32)
            self._rows, self.dims = np.arange(len(self._rows)), dims
            self._weights = np.ones(len(self._rows))
        if (unknown_id := self.tokenizer.token_to_id(unknown)) is not None:
            self._weights[unknown_id] = 0
        self.key = f"{pin.key}x{self.dims}"
        self._query = functools.lru_cache(QUERIES_KEPT)(self._embed_query)

    def _sums(self, ids: Ints, lengths: Ints) -> Floats:
        """Each text's weight for each token that occurs, times those tokens' vectors."""
        ordered = np.sort(ids)
        tokens = ordered[opens_group(ordered)]
        columns = np.empty(len(self._rows), np.intp)
        columns[tokens] = np.arange(len(tokens))
        cells = owners(lengths) * len(tokens) + columns[ids]
        weights = sum_by(cells, self._weights[ids], len(lengths) * len(tokens))
        vectors = self._table.take(self._rows[tokens], axis=0).astype(np.float64)
        return weights.reshape(len(lengths), len(tokens)) @ vectors

    def embed(self, texts: Sequence[str]) -> Ints:
        sums = np.empty((len(texts), self.dims))
        with blaming(f"the model {self._name} fails"):
            for start in range(0, len(texts), _TEXTS_PER_PRODUCT):
                some = slice(start, start + _TEXTS_PER_PRODUCT)
                sums[some] = self._sums(*self._bulk(texts[some]))
        return quantise(sums)

    def _embed_query(self, text: str) -> QueryVectors:
        with blaming(f"the model {self._name} fails"):
            encoding = self.tokenizer.encode(text, add_special_tokens=False)
            ids = np.array(encoding.ids[:MAX_TOKENS], np.intp)
            vectors = self._weights[ids, None] * self._table.take(self._rows[ids], axis=0)
            return by_word(text, encoding, vectors.sum(axis=0), vectors)

    def expect_query(self, text: str) -> None:
        """A query takes less time than a hand-over to another thread."""

    def embed_query(self, text: str) -> QueryVectors:
        return self._query(text)

    def knows(self, word: str) -> bool:
        return is_whole(self.tokenizer, word)

    def table(self) -> tuple[list[str], Floats]:
        tokens = [self.tokenizer.id_to_token(n) or "" for n in range(len(self._rows))]
        return tokens, self._table[self._rows] * self._weights[:, None].astype(np.float32)

    def close(self) -> None:
        """It holds nothing but memory."""


def principal_components(table: Floats, dims: int) -> Floats:
    """The centred rows on their first principal axes, with the same bits from any BLAS or LAPACK.

    The rows and the axes are rounded to whole numbers, so that their products are exact.
    """
    step = float(np.abs(table).max()) / _GRID
    centred = np.rint(np.divide(table, step, dtype=np.float64))
    centred -= np.rint(centred.mean(axis=0))
    axes = np.linalg.eigh(centred.T @ centred).eigenvectors[:, ::-1][:, :dims]
    axes = np.rint(axes * _GRID)
    # An eigenvector's sign is arbitrary.
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(dims)])
    reduced: Floats = centred @ axes * (step / _GRID)
    return reduced
