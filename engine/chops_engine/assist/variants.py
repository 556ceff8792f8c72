"""Tells which searches are wordings of one question."""

import bisect
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from ..search.query import STOP_WORDS
from ..search.searcher import Searcher
from ..text.analyzer import Analyzer
from .searches import Searched

Question = frozenset[str]

_NEGATIONS = frozenset(("no", "not", "without", "don", "doesn", "isn", "won"))
_FILLERS = STOP_WORDS - _NEGATIONS
_SIGNS = frozenset("+#")
"""They tell C from C++ and C#."""
_LEAST_TYPO = 4
_LEAST_TYPO_OFF_SITE = 6
"""Two short words that the site lacks, such as mysql and mssql, may well be two things."""
_LEAST_PREFIX = 3
_BATCH = 500


def questions(log: Sequence[Searched], searcher: Searcher) -> list[Question]:
    """For each search, its stems: in any order, without filler, typos or an unfinished end."""
    analyzer = searcher.index.analyzer
    static = searcher.dense.get("static")
    worded = [_words(searched.q, analyzer) for searched in log]
    traffic: Counter[str] = Counter()
    for searched, words in zip(log, worded, strict=True):
        traffic.update(dict.fromkeys(words, searched.count))
    on_site = {word for word in traffic if searcher.index.spellings(analyzer.stem(word))}

    def is_doubtful(word: str) -> bool:
        is_word = word in on_site or word in STOP_WORDS
        return word.isalpha() and not (is_word or (static and static.space.embedder.knows(word)))

    corrections = _corrections(traffic, on_site, is_doubtful)
    texts = [" ".join(corrections.get(word, word) for word in words) for words in worded]
    counts = dict(zip(texts, (searched.count for searched in log), strict=True))
    ordered = sorted(counts)
    spaced = {text.replace(" ", ""): text for text in ordered if " " in text}

    def finished(text: str) -> str:
        """A search box reports each keystroke, so `roll ba` is the start of `roll back`."""
        last = text.rpartition(" ")[2]
        if len(text) < _LEAST_PREFIX or not is_doubtful(last):
            return text
        start, end = bisect.bisect(ordered, text), bisect.bisect(ordered, text + "\U0010ffff")
        longer = (each for each in ordered[start:end] if " " not in each[len(text) :])
        whole = [each for each in longer if not is_doubtful(each.rpartition(" ")[2])]
        return max(whole, key=counts.__getitem__, default=text)

    def question(text: str, q: str) -> Question:
        words = (spaced.get(text) or finished(text)).split()
        kept = [word for word in words if word not in _FILLERS] or words or [q]
        return frozenset(map(analyzer.stem, kept))

    return [question(text, searched.q) for text, searched in zip(texts, log, strict=True)]


def _words(q: str, analyzer: Analyzer) -> list[str]:
    words: list[str] = []
    for piece in q.lower().split():
        words += [piece] if _SIGNS.intersection(piece[1:]) else analyzer.words(piece)[0]
    return words


def _corrections(
    traffic: Mapping[str, int], on_site: set[str], is_doubtful: Callable[[str], bool]
) -> dict[str, str]:
    """For a doubtful word, the likeliest of the log's other words that are one edit away."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    long_enough = [word for word in traffic if len(word) >= _LEAST_TYPO and word.isalpha()]
    doubtful = set(filter(is_doubtful, long_enough))
    words = sorted(long_enough, key=lambda word: (word in doubtful, -traffic[word], word))
    corrections: dict[str, str] = {}
    for start in range(len(words) - len(doubtful), len(words), _BATCH):
        batch = words[start : start + _BATCH]
        distances = process.cdist(batch, words, scorer=OSA.distance, score_cutoff=1)
        for word, best in zip(batch, (distances <= 1).argmax(axis=1).tolist(), strict=True):
            meant = words[best]
            if meant in on_site or len(word) >= _LEAST_TYPO_OFF_SITE:
                corrections[word] = corrections.get(meant, meant)
    return corrections
