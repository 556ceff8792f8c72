"""The static model as one vector for each word, so that the browser needs no tokenizer.

A vector is an integer scale and four bits for each dimension. A word of the site has the sum of
its tokens' vectors. Any other word is cut into tokens by WordPiece's rule when it is typed.
"""

import itertools
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats, Ints, starts_of
from ...text.analyzer import is_latin, is_plain

CONTINUATION = "##"
LONGEST_WORD = 32
"""A longer one is a hash or a key, and has no vector."""

_WORD_START = "\u2581"
"""SentencePiece marks the tokens that start a word, where WordPiece marks the others."""
_LEVELS = 7
_NIBBLE = 4
_LARGEST_SCALE = 2000
_SLAB = 1024
_MAX_TOKENS = 50_000
"""Of a larger vocabulary, only the first and commonest tokens are published."""


class WordVectors(NamedTuple):
    words: list[str]
    """The model's tokens, then the site's other words."""
    token_count: int
    scales: Ints
    codes: Ints
    """Two dimensions to a byte."""


NO_VECTORS = WordVectors([], 0, np.empty(0, np.int64), np.empty((0, 0), np.uint8))


def tokens_of(word: str, is_token: Callable[[str], bool]) -> list[str]:
    """The longest token that starts the word, and so on; none if they cannot spell all of it."""
    tokens: list[str] = []
    rest = word if len(word) <= LONGEST_WORD else ""
    while rest:
        mark = CONTINUATION if tokens else ""
        for length in range(len(rest), 0, -1):
            if is_token(token := mark + rest[:length]):
                break
        else:
            return []
        tokens.append(token)
        rest = rest[length:]
    return tokens


def word_vectors(
    tokens: list[str], table: Floats, site_words: Iterable[str], english_only: bool
) -> WordVectors:
    rows = _token_rows(tokens, english_only)
    published = dict(itertools.islice(rows.items(), _MAX_TOKENS))
    if not published:
        return NO_VECTORS
    others = (word for word in site_words if word not in published and is_plain(word))
    spelt = {word: found for word in others if (found := tokens_of(word, rows.__contains__))}
    parts = np.array([*published.values(), *(rows[t] for found in spelt.values() for t in found)])
    starts = starts_of([1] * len(published) + list(map(len, spelt.values())))

    unit = max(table.max(), -table.min()) / _LEVELS / _LARGEST_SCALE
    slabs = [
        _quantised(_sums(table, parts, starts[at : at + _SLAB + 1]), unit)
        for at in range(0, len(starts) - 1, _SLAB)
    ]
    scales, codes = map(np.concatenate, zip(*slabs, strict=True))
    return WordVectors([*published, *spelt], len(published), scales, codes)


def _token_rows(tokens: list[str], english_only: bool) -> dict[str, int]:
    """The tokens that can be part of an analysed word, in WordPiece's spelling."""
    if any(token.startswith(_WORD_START) for token in tokens):
        tokens = [t[1:] if t.startswith(_WORD_START) else CONTINUATION + t for t in tokens]
    letters = (token.removeprefix(CONTINUATION) for token in tokens)
    return {
        token: row
        for row, (token, text) in enumerate(zip(tokens, letters, strict=True))
        if text == text.lower() and is_plain(text) and (not english_only or is_latin(text))
    }


def _sums(table: Floats, rows: Ints, starts: Ints) -> Floats:
    """The sum of the table's rows for each row of a ragged array."""
    firsts, lengths = starts[:-1], np.diff(starts)
    sums: Floats = table[rows[firsts]]
    for place in range(1, int(lengths.max())):
        longer = np.flatnonzero(lengths > place)
        sums[longer] += table[rows[firsts[longer] + place]]
    return sums


def _quantised(vectors: Floats, unit: float) -> tuple[Ints, Ints]:
    scales = np.maximum(1, np.ceil(np.abs(vectors).max(axis=1) / (unit * _LEVELS)))
    vectors /= (scales * unit)[:, None]
    levels = (np.rint(vectors, out=vectors).astype(np.int8) + _LEVELS).view(np.uint8)
    if levels.shape[1] % 2:
        levels = np.pad(levels, ((0, 0), (0, 1)), constant_values=_LEVELS)
    return scales.astype(np.int64), levels[:, 0::2] | levels[:, 1::2] << _NIBBLE


def decoded(scale: int, codes: bytes, dims: int) -> Ints:
    pairs = np.frombuffer(codes, np.uint8).astype(np.int64)
    levels = np.stack([pairs % (1 << _NIBBLE), pairs >> _NIBBLE], axis=1).ravel()
    return np.asarray((levels[:dims] - _LEVELS) * scale)
