"""What the models share: one copy of a tokenizer, and the way from tokens back to words."""

import re
import string
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Encoding, Tokenizer, normalizers, pre_tokenizers

from ..base.arrays import Floats, Ints
from .embedder import QueryVectors, quantise
from .store import sha256

_WORDS_KEPT = 2**16
_PARTS = re.compile(f"[^{re.escape(string.punctuation)}]+|.", re.DOTALL)
_loaded: dict[str | None, Tokenizer] = {}


def load_tokenizer(path: Path) -> Tokenizer:
    digest = sha256(path)
    if digest not in _loaded:
        tokenizer = Tokenizer.from_file(str(path))
        tokenizer.no_padding()
        tokenizer.no_truncation()
        _loaded[digest] = tokenizer
    return _loaded[digest]


def _encode(tokenizer: Tokenizer, text: str) -> str:
    """A character for each token's id, since nothing joins faster than strings."""
    return "".join(map(chr, tokenizer.encode(text, add_special_tokens=False).ids))


class _Words(dict[str, str]):
    """BERT's tokens for each word. None crosses a space, nor punctuation but in a special token."""

    def __init__(self, tokenizer: Tokenizer, special: Sequence[str]) -> None:
        self._tokenizer = tokenizer
        self._special = re.compile("|".join(map(re.escape, special)), re.IGNORECASE)

    def __missing__(self, word: str) -> str:
        if len(self) > _WORDS_KEPT:
            self.clear()
        parts = _PARTS.findall(word) if word.isascii() else ()
        if len(parts) > 1 and not self._special.search(word):
            ids = "".join(map(self.__getitem__, parts))
        else:
            ids = _encode(self._tokenizer, word)
        self[word] = ids
        return ids


class BulkTokenizer:
    """Tokenises many texts. Where it can, it asks the tokenizer for each word only once."""

    def __init__(self, tokenizer: Tokenizer, most: int) -> None:
        self._tokenizer, self._most = tokenizer, most
        special = [token.content for token in tokenizer.get_added_tokens_decoder().values()]
        by_word = (
            isinstance(tokenizer.pre_tokenizer, pre_tokenizers.BertPreTokenizer)
            and isinstance(tokenizer.normalizer, normalizers.BertNormalizer)
            and not any(" " in token for token in special)
        )
        self._words = _Words(tokenizer, special) if by_word else None

    def __call__(self, texts: Sequence[str]) -> tuple[Ints, Ints]:
        """The ids of each text's first tokens, end to end, and how many each has."""
        if self._words is None:
            encoded = (_encode(self._tokenizer, text) for text in texts)
        else:
            tokens_of = self._words.__getitem__
            encoded = ("".join(map(tokens_of, text.split(" "))) for text in texts)
        kept = [ids[: self._most] for ids in encoded]
        ids = np.frombuffer("".join(kept).encode("utf-32-le", "surrogatepass"), "<i4")
        return ids, np.array([len(each) for each in kept], np.intp)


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
