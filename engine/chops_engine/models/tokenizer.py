"""What the models share: one copy of a tokenizer, and the way from tokens back to words."""

from pathlib import Path

import numpy as np
from tokenizers import Encoding, Tokenizer

from ..base.arrays import Floats
from .embedder import QueryVectors, quantise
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


def is_whole(tokenizer: Tokenizer, word: str) -> bool:
    return any(tokenizer.token_to_id(form) is not None for form in (word, f"\u2581{word}"))


def by_word(text: str, encoding: Encoding, whole: Floats, tokens: Floats) -> QueryVectors:
    """Sum the vectors of a query's tokens into one for each word, under that of the whole."""
    firsts, spans, previous = [], [], None
    for at, (word, span) in enumerate(
        zip(encoding.word_ids, encoding.offsets[: len(tokens)], strict=False)
    ):
        if word is None or word != previous:
            firsts.append(at)
            spans.append([*span])
        spans[-1][1], previous = span[1], word
    words = [text[start:end].strip() for start, end in spans]
    kept = [at for at, word in enumerate(words) if word.isalnum()]
    summed = np.add.reduceat(tokens, firsts)[kept] if kept else tokens[:0]
    rows = quantise(np.concatenate([whole[None], summed])).astype(np.float32)
    return QueryVectors(rows, [words[at] for at in kept])
