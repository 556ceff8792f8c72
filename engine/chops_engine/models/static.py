"""A model2vec model: a text's vector is the mean of its tokens' vectors."""

import functools
import posixpath
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Encoding

from ..base.arrays import Floats, Ints
from ..base.errors import ModelUnavailable
from .embedder import QueryVectors, quantise
from .store import Pin
from .tokenizer import by_word, is_whole, load_tokenizer

_MAX_TOKENS = 512


class StaticModel:
    batch = 32

    def __init__(self, folder: Path, pin: Pin, dims: int | None = None) -> None:
        files = {posixpath.basename(name): folder / name for name in pin.files}
        self.tokenizer = load_tokenizer(files["tokenizer.json"])
        unknown = getattr(self.tokenizer.model, "unk_token", None) or "[UNK]"
        tensors = load_file(files["model.safetensors"])
        table = tensors.get("embeddings", tensors.get("embedding.weight"))
        if table is None:
            raise ModelUnavailable(f"{pin.name} is not a model2vec model: it has no embeddings")
        self._table: Floats = table
        self._rows = tensors.get("mapping", np.arange(len(self._table)))
        self._weights = tensors.get("weights", np.ones(len(self._rows))).astype(np.float32)
        if len(self._rows) < self.tokenizer.get_vocab_size():
            raise ModelUnavailable(f"{pin.name} has fewer vectors than its tokenizer has tokens")
        self.dims: int = self._table.shape[1]
        if dims and dims > self.dims:
            raise ModelUnavailable(f"dims is {dims}, but {pin.name} has only {self.dims}")
        if dims and dims < self.dims:
            self._table = principal_components(
                self._table[self._rows] * self._weights[:, None], dims
            )
            self._rows, self.dims = np.arange(len(self._rows)), dims
            self._weights = np.ones(len(self._rows), np.float32)
        if (unknown_id := self.tokenizer.token_to_id(unknown)) is not None:
            self._weights[unknown_id] = 0
        self.key = f"{pin.key}x{self.dims}"
        self._query = functools.lru_cache(1024)(self._embed_query)

    def _tokens(self, encoding: Encoding) -> tuple[Floats, Floats]:
        """The weight and the vector of each token."""
        ids = np.array(encoding.ids[:_MAX_TOKENS], np.intp)
        return self._weights[ids], self._table.take(self._rows[ids], axis=0).astype(np.float32)

    def embed(self, texts: Sequence[str]) -> Ints:
        encodings = (self.tokenizer.encode(text, add_special_tokens=False) for text in texts)
        return quantise(np.array([np.dot(*self._tokens(encoding)) for encoding in encodings]))

    def _embed_query(self, text: str) -> QueryVectors:
        encoding = self.tokenizer.encode(text, add_special_tokens=False)
        weights, vectors = self._tokens(encoding)
        return by_word(text, encoding, weights @ vectors, weights[:, None] * vectors)

    def embed_query(self, text: str) -> QueryVectors:
        return self._query(text)

    def knows(self, word: str) -> bool:
        return is_whole(self.tokenizer, word)


def principal_components(table: Floats, dims: int) -> Floats:
    centred = (table - table.mean(axis=0)).astype(np.float32)
    _, axes = np.linalg.eigh((centred.T @ centred).astype(np.float64))
    reduced: Floats = centred @ axes[:, ::-1][:, :dims].astype(np.float32)
    return reduced
