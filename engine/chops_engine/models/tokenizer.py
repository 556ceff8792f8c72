"""What the models share: one copy of a tokenizer, and the way from tokens back to words."""

import array
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Encoding, Tokenizer, normalizers, pre_tokenizers

from ..base.arrays import Floats, Ints
from .embedder import QueryVectors, quantise
from .store import sha256

_WORDS_KEPT = 2**17
_loaded: dict[str | None, Tokenizer] = {}


def load_tokenizer(path: Path) -> Tokenizer:
    digest = sha256(path)
    if digest not in _loaded:
        tokenizer = Tokenizer.from_file(str(path))
        tokenizer.no_padding()
        tokenizer.no_truncation()
        _loaded[digest] = tokenizer
    return _loaded[digest]


class BulkTokenizer:
    """Tokenises many texts. BERT's tokens never cross a space, so it takes each word only once."""

    def __init__(self, tokenizer: Tokenizer, most: int) -> None:
        self._tokenizer, self._most = tokenizer, most
        self._words: dict[str, bytes] = {}
        self._by_word = (
            isinstance(tokenizer.pre_tokenizer, pre_tokenizers.BertPreTokenizer)
            and isinstance(tokenizer.normalizer, normalizers.BertNormalizer)
            and not any(" " in t.content for t in tokenizer.get_added_tokens_decoder().values())
        )

    def __call__(self, texts: Sequence[str]) -> list[Ints]:
        """The ids of each text's first tokens."""
        if self._by_word:
            if len(self._words) > _WORDS_KEPT:
                self._words = {}
            known, split = self._words, [text.split(" ") for text in texts]
            new = list(set().union(*split).difference(known))
            known.update(zip(new, self._encode(new), strict=True))
            encoded = [b"".join(map(known.__getitem__, words)) for words in split]
        else:
            encoded = self._encode(texts)
        return [np.frombuffer(ids, np.intc)[: self._most] for ids in encoded]

    def _encode(self, texts: Sequence[str]) -> list[bytes]:
        encodings = (self._tokenizer.encode(text, add_special_tokens=False) for text in texts)
        return [array.array("i", encoding.ids).tobytes() for encoding in encodings]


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
