"""All that is known of a stem in one place: its words, their vectors, and its postings.

Shards divide the stems by range. A common stem has only its postings in titles and headings
there, which is all that a stop word or an optional completion needs, and has a file of its own
with everything. Stop words are kept together, since a question has several and a browser makes
six requests at a time. A shard can also complete any prefix that falls in its range.
"""

import functools
import itertools
import string
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple, TypedDict

import numpy as np

from ...base.arrays import Ints, starts_of
from ...index.index import Index
from ...search.query import LIMITS, STOP_WORDS
from ...text.analyzer import is_plain
from .columns import numbers, pack, varints
from .folders import Input, Output
from .postings import NO_SPANS, Encoded, Inverter, Spans, decode
from .word_vectors import WordVectors

_SHARD_BYTES = 7000
"""Before compression, which takes off about a third."""
_STOP_WORD_BYTES = 30_000
_LEEWAY = 0.4
"""How far a shard may differ in size to keep words that start alike together."""
_MAX_SHARDS = 2500
_COMMON = 1200
"""The occurrences that earn a stem a file of its own."""
_MAX_COMMON = 2500
_WORD_BYTES = 12
_LAST_CHARACTER = "\U0010ffff"
_MAX_SHARED = 9
_MINOR = "\t"
"""Starts the key of a minor stem. It sorts early, and is in no word."""


class Directory(TypedDict):
    folder: str
    starts: str
    """The first key of each shard: how many letters it shares with the last, then the others."""
    common: list[str]
    """Their files follow the shards."""
    minor: list[str]
    """The stems of stop words and lone signs."""


class Word(NamedTuple):
    pages: int
    """0 for a word that only the model has."""
    is_token: bool
    scale: int
    """0 for a word with no vector."""
    codes: bytes


class Entry(NamedTuple):
    words: dict[str, Word]
    spans: Spans


def _key(stem: str, minor: Container[str]) -> str:
    return _MINOR + stem if stem in minor else stem


class _Lexicon:
    """The words of the site and of the model, by key. The site's come first, in its own order."""

    def __init__(self, index: Index, vectors: WordVectors, minor: set[str]) -> None:
        segment = index.parts[0].segment
        own = set(segment.words)
        others = [word for word in vectors.words if word not in own]
        words, stems = segment.words + others, segment.stems + index.analyzer.stems(others)
        keys = [_key(stem, minor) for stem in stems]
        order = sorted(range(len(words)), key=keys.__getitem__)
        self.words = [words[at] for at in order]
        self.pages = np.pad(segment.postings.page_counts, (0, len(others)))[order]
        self.stems = list(dict.fromkeys(map(stems.__getitem__, order)))
        self.keys = list(dict.fromkeys(map(keys.__getitem__, order)))
        numbers = {stem: number for number, stem in enumerate(self.stems)}
        stem_of = np.array([numbers[stem] for stem in stems], np.int64)
        self.stem_of = stem_of[: len(segment.words)]
        """For each word of the segment."""
        self.starts = starts_of(np.bincount(stem_of))
        edges = itertools.pairwise(self.starts.tolist())
        self._lines = [
            " ".join([stem, *self.words[start:end]])
            for stem, (start, end) in zip(self.stems, edges, strict=True)
        ]

        row_of = {word: row for row, word in enumerate(vectors.words)}
        self._rows = np.array([row_of.get(word, -1) for word in self.words], np.int64)
        self._codes = vectors.codes
        marks = vectors.scales * 2 + (np.arange(len(vectors.words)) < vectors.token_count)
        self._marks = np.append(marks, 0)[self._rows]
        word_sizes = _WORD_BYTES + (self._rows >= 0) * vectors.codes.shape[1]
        self.sizes = np.diff(starts_of(word_sizes)[self.starts])

    def file(self, low: int, high: int, postings: Encoded, guests: dict[str, int]) -> bytes:
        """Some stems. `guests` are further words, with their pages, for completion."""
        words = slice(self.starts[low], self.starts[high])
        rows = self._rows[words]
        by_word = [*self.pages[words].tolist(), *guests.values()]
        return pack(
            "\n".join([*self._lines[low:high], " ".join(guests)]),
            varints(by_word),
            varints(self._marks[words]),
            self._codes[rows[rows >= 0]].tobytes(),
            varints(postings.doc_counts[low:high]),
            *postings.between(low, high),
        )


class _Completions:
    def __init__(self, lexicon: _Lexicon) -> None:
        counted = zip(lexicon.words, lexicon.pages.tolist(), strict=True)
        self._pages = {word: pages for word, pages in counted if pages and is_plain(word)}
        self._words = sorted(self._pages)
        self._counts = np.array([self._pages[word] for word in self._words], np.int64)

    def guests(self, start: str, end: str, held: Sequence[str]) -> dict[str, int]:
        """What a shard lacks to complete the prefixes from `start` up to `end`."""
        words = self._words
        found = set(words[bisect_left(words, start) : bisect_left(words, end)])
        # Only a prefix of the next shard's first key has completions beyond this one.
        for length in range(LIMITS.min_prefix, len(end)):
            if (prefix := end[:length]) >= start:
                low, high = (
                    bisect_right(words, prefix),
                    bisect_left(words, prefix + _LAST_CHARACTER),
                )
                commonest = np.argsort(-self._counts[low:high], kind="stable")
                found.update(words[low + at] for at in commonest[: LIMITS.spellings_read].tolist())
        return {word: self._pages[word] for word in sorted(found.difference(held))}


def write_terms(output: Output, index: Index, doc_of: Ints, vectors: WordVectors) -> Directory:
    minor = set(index.analyzer.stems([*STOP_WORDS, *string.punctuation]))
    lexicon = _Lexicon(index, vectors, minor)
    inverter = Inverter(index, doc_of, lexicon.stem_of, len(lexicon.stems))
    is_minor = np.array([stem in minor for stem in lexicon.stems], np.bool_)
    counts = inverter.counts
    least = max(_COMMON, np.sort(counts)[-_MAX_COMMON:].min(initial=counts.max(initial=0)))
    is_common = counts > np.where(is_minor, 0, least)
    common = np.flatnonzero(is_common).tolist()

    shared = inverter.encode(in_full=~is_common, in_names=is_common)
    cuts = list(_cuts(lexicon.keys, lexicon.sizes + shared.sizes()))
    starts = ["", *(_separator(*lexicon.keys[cut - 1 : cut + 1]) for cut in cuts)]
    completions, contents = _Completions(lexicon), []
    for (low, high), keys in zip(
        itertools.pairwise([0, *cuts, len(lexicon.stems)]),
        itertools.pairwise([*starts, _LAST_CHARACTER]),
        strict=True,
    ):
        held = lexicon.words[lexicon.starts[low] : lexicon.starts[high]]
        contents.append(lexicon.file(low, high, shared, completions.guests(*keys, held)))
    whole = inverter.encode(in_full=is_common, in_names=is_common)
    contents += (lexicon.file(stem, stem + 1, whole, {}) for stem in common)
    return Directory(
        folder=output.add("terms", contents),
        starts=" ".join(itertools.starmap(_front_coded, itertools.pairwise(["", *starts]))),
        common=[lexicon.stems[stem] for stem in common],
        minor=sorted(minor),
    )


def _cuts(keys: list[str], sizes: Ints) -> Iterator[int]:
    """Where shards start: near their due size, where neighbouring keys have least in common."""
    totals = starts_of(sizes)
    usual = max(_SHARD_BYTES, totals[-1] // _MAX_SHARDS)
    letters = np.array(keys, f"U{_MAX_SHARED}").view(np.uint32).reshape(-1, _MAX_SHARED)
    alike = np.cumprod(letters[1:] == letters[:-1], axis=1).sum(axis=1)
    start = 0
    for end, size in (
        (bisect_left(keys, _MINOR + _LAST_CHARACTER), _STOP_WORD_BYTES),
        (len(keys), usual),
    ):
        while totals[end] - totals[start] > size * (1 + _LEEWAY):
            low, high = totals.searchsorted(
                totals[start] + size * (1 + np.array([-1, 1]) * _LEEWAY)
            )
            if low >= end:
                break
            start = int(low + alike[low - 1 : min(end - 1, max(low, high - 1))].argmin())
            yield start
        if start < end < len(keys):
            yield (start := end)


def _shared(one: str, other: str) -> int:
    """How many letters they start with in common."""
    return len(list(itertools.takewhile(bool, map(str.__eq__, one, other))))


def _separator(before: str, after: str) -> str:
    return after[: _shared(before, after) + 1]


def _front_coded(before: str, key: str) -> str:
    shared = min(_MAX_SHARED, _shared(before, key))
    return f"{shared}{key[shared:]}"


class _File(NamedTuple):
    entries: dict[str, Entry]
    pages: dict[str, int]
    """For every word of the site in it."""


class Terms:
    def __init__(self, source: Input, directory: Directory) -> None:
        self._source, self._folder = source, directory["folder"]
        self._starts = list(
            itertools.accumulate(
                directory["starts"].split(" "),
                lambda before, coded: before[: int(coded[0])] + coded[1:],
                initial="",
            )
        )[1:]
        self._common = {stem: n for n, stem in enumerate(directory["common"], len(self._starts))}
        self._minor = frozenset(directory["minor"])
        self._file = functools.cache(self._read)

    def _read(self, number: int) -> _File:
        text, pages, marks, codes, doc_counts, *postings = self._source.columns(
            self._folder, number
        )
        *lines, guests = (line.split(" ") for line in text.decode().split("\n"))
        spelt = [word for line in lines for word in line[1:]]
        counts = dict(zip(spelt + guests, numbers(pages).tolist(), strict=False))
        scales, is_token = np.divmod(numbers(marks), 2)
        edges = starts_of((scales > 0) * (len(codes) // max(1, int(np.count_nonzero(scales)))))
        words = {
            word: Word(counts[word], bool(is_token[n]), int(scales[n]), codes[start:end])
            for n, (word, start, end) in enumerate(zip(spelt, edges, edges[1:], strict=False))
        }
        entries = {
            stem: Entry({word: words[word] for word in own}, spans)
            for (stem, *own), spans in zip(
                lines, decode(numbers(doc_counts), postings), strict=True
            )
        }
        return _File(entries, {word: count for word, count in counts.items() if count})

    def _shard(self, key: str) -> _File:
        return self._file(bisect_right(self._starts, key) - 1)

    def entry(self, stem: str) -> Entry:
        own = self._common.get(stem)
        file = self._shard(_key(stem, self._minor)) if own is None else self._file(own)
        return file.entries.get(stem) or Entry({}, NO_SPANS)

    def completions(self, prefix: str) -> dict[str, int]:
        pages = self._shard(prefix).pages
        return {w: n for w, n in pages.items() if w != prefix and w.startswith(prefix)}
