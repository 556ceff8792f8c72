"""Loads a tokenizer once for all the models that share it."""

from pathlib import Path

from tokenizers import Tokenizer

from .store import sha256

_loaded: dict[str | None, Tokenizer] = {}


def load_tokenizer(path: Path) -> Tokenizer:
    digest = sha256(path)
    if digest not in _loaded:
        tokenizer = Tokenizer.from_file(str(path))
        tokenizer.no_padding()
        tokenizer.no_truncation()
        _loaded[digest] = tokenizer
    return _loaded[digest]
