"""Distils a static model from a sentence encoder, by model2vec's recipe but without torch."""

import json
import math
import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np
from safetensors.numpy import save

from .encoder import Encoder
from .static import principal_components

_DIMS = 256
_SIF = 1e-4
_BATCH = 256


def distil(
    encoder: Encoder, tokenizer: Path, folder: Path, report: Callable[[float], None]
) -> None:
    """Write a model2vec folder: each token's own state, reduced by PCA, weighted by Zipf rank."""
    vocabulary = encoder.tokenizer.get_vocab()
    tokens = np.array(sorted(n for token, n in vocabulary.items() if not _is_reserved(token)))
    opening, closing = encoder.tokenizer.encode("").ids
    rows = np.stack([np.full_like(tokens, opening), tokens, np.full_like(tokens, closing)], axis=1)
    # The batches are fixed, since a quantised model's output depends on the rest of its batch.
    batches = np.split(rows.astype(np.int64), range(_BATCH, len(rows), _BATCH))
    states = encoder.map(lambda batch: encoder.run(batch)[:, 1].copy(), batches)
    encoded = np.empty((len(rows), encoder.dims), np.float32)
    for start, own in zip(range(0, len(rows), _BATCH), states, strict=True):
        report(start / len(rows))
        encoded[start : start + _BATCH] = own
    reduced = principal_components(encoded, _DIMS)
    # Partial whitening, so that the first few axes do not decide every cosine.
    variances = np.square(reduced).sum(axis=0)
    reduced /= np.sqrt(np.sqrt(variances / variances[0]))

    # A WordPiece vocabulary is ordered by frequency, so rank stands in for probability.
    probability = 1 / np.arange(2, len(tokens) + 2)
    probability /= math.fsum(probability)
    scale = np.abs(reduced).max(axis=1) / np.iinfo(np.int8).max
    table = np.zeros((len(vocabulary), _DIMS), np.int8)
    weights = np.zeros(len(vocabulary), np.float32)
    table[tokens] = np.rint(reduced / scale[:, None])
    weights[tokens] = scale * _SIF / (_SIF + probability)

    (folder / "model.safetensors").write_bytes(save({"embeddings": table, "weights": weights}))
    shutil.copyfile(tokenizer, folder / "tokenizer.json")
    config = {"model_type": "model2vec", "hidden_dim": _DIMS, "normalize": True}
    (folder / "config.json").write_text(json.dumps(config), "utf-8")


def _is_reserved(token: str) -> bool:
    return len(token) > 2 and token.startswith("[") and token.endswith("]")
