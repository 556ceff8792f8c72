"""A model2vec model: a text's vector is the mean of its tokens' vectors."""

import posixpath
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from ..arrays import Floats, Ints
from ..errors import ModelUnavailable
from ..index.vectors import quantise
from .store import Pin
from .tokenizer import load_tokenizer

_MAX_TOKENS = 512


class StaticModel:
    batch = 32

    def __init__(self, folder: Path, pin: Pin, dims: int | None = None) -> None:
        files = {posixpath.basename(name): folder / name for name in pin.files}
        self.tokenizer = load_tokenizer(files["tokenizer.json"])
        unknown = getattr(self.tokenizer.model, "unk_token", None) or "[UNK]"
        self._unknown = self.tokenizer.token_to_id(unknown)
        tensors = load_file(files["model.safetensors"])
        self._table = tensors.get("embeddings", tensors.get("embedding.weight"))
        if self._table is None:
            raise ModelUnavailable(f"{pin.name} is not a model2vec model: it has no embeddings")
        self._rows = tensors.get("mapping", np.arange(len(self._table)))
        self._weights = tensors.get("weights", np.ones(len(self._rows))).astype(np.float32)
        if len(self._rows) < self.tokenizer.get_vocab_size():
            raise ModelUnavailable(f"{pin.name} has fewer vectors than its tokenizer has tokens")
        self.dims: int = self._table.shape[1]
        if dims and dims > self.dims:
            raise ModelUnavailable(f"dims is {dims}, but {pin.name} has only {self.dims}")
        if dims and dims < self.dims:
            self._table = principal_components(self._table[self._rows] * self._weights[:, None], dims)
            self._rows, self.dims = np.arange(len(self._rows)), dims
            self._weights = np.ones(len(self._rows), np.float32)
        self.key = f"{pin.key}x{self.dims}"

    def pool(self, text: str) -> Floats:
        ids = self.tokenizer.encode(text, add_special_tokens=False).ids[:_MAX_TOKENS]
        tokens = np.array([token for token in ids if token != self._unknown], np.intp)
        vectors = self._table.take(self._rows[tokens], axis=0).astype(np.float32)
        pooled: Floats = self._weights[tokens] @ vectors
        return pooled

    def embed(self, texts: Sequence[str]) -> Ints:
        return quantise(np.array([self.pool(text) for text in texts]))

    def embed_query(self, text: str) -> Floats:
        return quantise(self.pool(text)).astype(np.float32)

    def knows(self, word: str) -> bool:
        """Whether a word is whole in the vocabulary, and so is no slip of the finger."""
        return self.tokenizer.token_to_id(word) is not None


def principal_components(table: Floats, dims: int) -> Floats:
    centred = (table - table.mean(axis=0)).astype(np.float32)
    _, axes = np.linalg.eigh((centred.T @ centred).astype(np.float64))
    reduced: Floats = centred @ axes[:, ::-1][:, :dims].astype(np.float32)
    return reduced
