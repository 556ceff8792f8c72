"""A sentence encoder on ONNX Runtime."""

import functools
import hashlib
import json
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Encoding

from ..base.arrays import Floats, Ints
from ..storage.cache import VectorCache
from .embedder import QueryVectors, quantise
from .store import Pin
from .tokenizer import by_word, is_whole, load_tokenizer

POOLING = "1_Pooling/config.json"
_MAX_TOKENS = 256


def _open(graph: Path, threads: int) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.force_spinning_stop", "1")  # No CPU when idle.
    options.enable_mem_pattern = False  # It plans by input shape, and no two texts are alike.
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(str(graph), options, providers=["CPUExecutionProvider"])


class Encoder:
    def __init__(self, folder: Path, pin: Pin, threads: int = 1, *, quick: bool = False) -> None:
        """`threads` encode chunks side by side. A `quick` encoder gives each query two cores."""
        graph = folder / next(name for name in pin.files if name.endswith(".onnx"))
        self._session = _open(graph, 1)
        self._quick_session = _open(graph, 2) if quick else self._session
        self._busy_until = 0.0
        self._inputs = [found.name for found in self._session.get_inputs()]
        self.tokenizer = load_tokenizer(folder / "tokenizer.json")
        pooling = json.loads((folder / POOLING).read_bytes()) if POOLING in pin.files else {}
        self._first_token_only = bool(pooling.get("pooling_mode_cls_token"))
        self._cache = VectorCache()
        self._map = ThreadPoolExecutor(threads, "encode").map if threads > 1 else map
        self.key = pin.key
        self.dims = len(self._encode(""))
        self.batch = 3 if threads == 1 else 24 * threads
        # Labelled queries run again after every edit.
        self._query = functools.lru_cache(1024)(self._embed_query)

    def run(self, tokens: Ints, *, quick: bool = False) -> Floats:
        """The state of each token in each row of token ids."""
        known = {"input_ids": tokens, "attention_mask": np.ones_like(tokens)}
        inputs = {name: known.get(name, np.zeros_like(tokens)) for name in self._inputs}
        states: Floats = (self._quick_session if quick else self._session).run(None, inputs)[0]
        return states

    def _states(self, encoding: Encoding, *, quick: bool = False) -> tuple[Floats, Floats]:
        """A text's vector, and those of its tokens."""
        # One text at a time: a quantised model's output depends on the rest of its batch.
        ids = encoding.ids
        if len(ids) > _MAX_TOKENS:
            ids = ids[: _MAX_TOKENS - 1] + ids[-1:]
        states = self.run(np.array([ids], np.int64), quick=quick)[0]
        return states[0] if self._first_token_only else states.sum(axis=0), states

    def _encode(self, text: str) -> Ints:
        self._busy_until = time.monotonic() + 0.1
        return quantise(self._states(self.tokenizer.encode(text))[0])

    def _embed_query(self, text: str) -> QueryVectors:
        encoding = self.tokenizer.encode(text)
        quick = time.monotonic() > self._busy_until  # Else the second core is embedding chunks.
        return by_word(text, encoding, *self._states(encoding, quick=quick))

    def embed(self, texts: Sequence[str]) -> Ints:
        keys = [hashlib.sha256((self.key + text).encode()).digest()[:16] for text in texts]
        vectors = self._cache.get(keys)
        missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in vectors}
        if missing:
            encoded = self._map(self._encode, missing.values())
            new = {key: vector.tobytes() for key, vector in zip(missing, encoded, strict=True)}
            self._cache.put(new)
            vectors |= new
        return np.frombuffer(b"".join(vectors[key] for key in keys), np.int16).reshape(
            -1, self.dims
        )

    def embed_query(self, text: str) -> QueryVectors:
        return self._query(text)

    def knows(self, word: str) -> bool:
        return is_whole(self.tokenizer, word)
