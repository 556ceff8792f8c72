"""A sentence encoder on ONNX Runtime."""

import functools
import hashlib
import json
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import onnxruntime
from safetensors.numpy import load_file
from tokenizers import Encoding

from ..base.arrays import Floats, Ints
from ..storage.cache import VectorCache
from .embedder import QUERIES_KEPT, QueryVectors, blaming, quantise
from .store import Pin
from .tokenizer import by_word, is_whole, load_tokenizer

T = TypeVar("T")
U = TypeVar("U")

POOLING = "1_Pooling/config.json"
TABLES = "tables.safetensors"
_MAX_TOKENS = 256
_KEY_BYTES = 16
_FATAL_ONLY = 4
_CHUNKS_ALONE, _CHUNKS_PER_THREAD = 3, 24

# For Windows builds, and for a runtime that the caller loaded before our switch was set.
onnxruntime.disable_telemetry_events()


def _open(graph: Path, *, exact: bool) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Texts side by side use the cores better.
    options.enable_mem_pattern = False  # It plans by input shape, and no two texts are alike.
    options.enable_cpu_mem_arena = False  # It would keep what the longest text once needed.
    options.log_severity_level = _FATAL_ONLY
    if exact:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    else:
        # Without VNNI, x86 sums products of 8-bit weights in 16 bits, which saturate.
        options.add_session_config_entry("session.x64quantprecision", "1")
    return onnxruntime.InferenceSession(str(graph), options, providers=["CPUExecutionProvider"])


class Encoder:
    def __init__(self, folder: Path, pin: Pin, threads: int = 1, *, exact: str = "") -> None:
        """`threads` encode chunks side by side.

        `exact` names the vectors of a graph from that module, which is run as it is written.
        """
        graph = folder / next(name for name in pin.files if name.endswith(".onnx"))
        self._fault = f"the encoder {pin.name} fails"
        self._session = _open(graph, exact=bool(exact))
        self._tables = load_file(folder / TABLES) if exact else {}
        self._inputs = {found.name for found in self._session.get_inputs()} - self._tables.keys()
        self.tokenizer = load_tokenizer(folder / "tokenizer.json")
        pooling = json.loads((folder / POOLING).read_bytes()) if POOLING in pin.files else {}
        self._first_token_only = bool(pooling.get("pooling_mode_cls_token"))
        self._cache = VectorCache()
        self._pool = ThreadPoolExecutor(threads, "encode") if threads > 1 else None
        self._aside: ThreadPoolExecutor | None = ThreadPoolExecutor(1, "encode a query")
        self.key = exact or pin.key
        self.dims = len(self._encode(""))
        self.batch = _CHUNKS_PER_THREAD * threads if self._pool else _CHUNKS_ALONE
        self._started = functools.lru_cache(1)(self._start_query)
        self._queries: dict[str, QueryVectors] = {}

    def run(self, tokens: Ints) -> Floats:
        """The state of each token in each row of token ids."""
        inputs = self._tables | {
            name: tokens if name == "input_ids" else np.full_like(tokens, name == "attention_mask")
            for name in self._inputs
        }
        states: Floats = self._session.run(None, inputs)[0]
        return states

    def map(self, work: Callable[[T], U], items: Collection[T]) -> Iterator[U]:
        """As the built-in, on the encoder's threads."""
        pool = self._pool if len(items) > 1 else None
        return pool.map(work, items) if pool else map(work, items)

    def _tokens(self, encoding: Encoding) -> Ints:
        """One text at a time: a quantised model's output depends on the rest of its batch."""
        ids = encoding.ids
        return np.array([ids[:-1][: _MAX_TOKENS - 1] + ids[-1:]], np.int64)

    def _pooled(self, states: Floats) -> Floats:
        return np.asarray(states[0] if self._first_token_only else states.sum(axis=0))

    def _encode(self, text: str) -> Ints:
        with blaming(self._fault):
            return quantise(self._pooled(self.run(self._tokens(self.tokenizer.encode(text)))[0]))

    def _start_query(self, text: str) -> Callable[[], QueryVectors]:
        """Run the network on another core. The function that is returned waits for it."""
        with blaming(self._fault):
            encoding = self.tokenizer.encode(text)
        tokens, aside = self._tokens(encoding), self._aside
        running = aside.submit(self.run, tokens) if aside else None

        def finish() -> QueryVectors:
            with blaming(self._fault):
                # With no core to spare, the other thread has not even begun.
                states = running.result() if running and not running.cancel() else self.run(tokens)
            return by_word(text, encoding, self._pooled(states[0]), states[0])

        return finish

    def embed(self, texts: Sequence[str]) -> Ints:
        keys = [hashlib.sha256((self.key + text).encode()).digest()[:_KEY_BYTES] for text in texts]
        vectors = self._cache.get(keys)
        missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in vectors}
        if missing:
            encoded = self.map(self._encode, missing.values())
            new = {key: vector.tobytes() for key, vector in zip(missing, encoded, strict=True)}
            self._cache.put(new)
            vectors |= new
        joined = b"".join(vectors[key] for key in keys)
        return np.frombuffer(joined, np.int16).reshape(-1, self.dims)

    def expect_query(self, text: str) -> None:
        if text not in self._queries:
            self._started(text)

    def embed_query(self, text: str) -> QueryVectors:
        if (vectors := self._queries.get(text)) is None:
            if len(self._queries) >= QUERIES_KEPT:
                self._queries = {}
            vectors = self._queries[text] = self._started(text)()
        return vectors

    def knows(self, word: str) -> bool:
        return is_whole(self.tokenizer, word)

    def table(self) -> tuple[list[str], Floats]:
        raise TypeError("an encoder's vector for a token depends on the text")

    def close(self) -> None:
        pools, self._pool, self._aside = (self._pool, self._aside), None, None
        for pool in filter(None, pools):
            pool.shutdown()
        self._cache.close()
