"""Words filed under a few of their letters, to find those that resemble a word the site lacks.

A word that is one edit from another keeps its first two letters or its last two, unless it has
four letters and the middle ones are swapped.
"""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import TypedDict

from .columns import numbers, pack, varints
from .folders import Input, Output

_WORDS_IN_A_FILE = 1000
_RADIX = 131
_GRAM = 3


class Lists(TypedDict):
    folder: str
    count: int


def start_key(word: str) -> str:
    return f"{word[:2]}>"


def typo_keys(word: str) -> list[str]:
    return [start_key(word), f"<{word[-2:]}"]


def keys_one_edit_from(word: str) -> list[str]:
    swapped = [start_key(word[0] + word[2])] if len(word) == 4 else []
    return typo_keys(word) + swapped


def part_key(part: str) -> str:
    return part[:_GRAM]


def typo_and_part_keys(word: str) -> list[str]:
    return typo_keys(word) + [word[at : at + _GRAM] for at in range(len(word) - _GRAM + 1)]


def _file_of(key: str, count: int) -> int:
    return functools.reduce(lambda total, letter: (total * _RADIX + ord(letter)) % count, key, 0)


def write_lists(
    output: Output, kind: str, counts: Mapping[str, int], keys: Callable[[str], Iterable[str]]
) -> Lists:
    by_key = defaultdict(list)
    for word in counts:
        for key in keys(word):
            by_key[key].append(word)
    count = sum(map(len, by_key.values())) // _WORDS_IN_A_FILE | 1  # Odd, to spread the hash.
    files: list[set[str]] = [set() for _ in range(count)]
    for key, words in by_key.items():
        files[_file_of(key, count)].update(words)
    contents = [
        pack("\n".join(words), varints(map(counts.__getitem__, words)))
        for words in map(sorted, files)
    ]
    return Lists(folder=output.add(kind, contents), count=count)


class WordLists:
    def __init__(self, source: Input, lists: Lists) -> None:
        self._source, self._lists = source, lists
        self._file = functools.cache(self._read)

    def _read(self, number: int) -> dict[str, int]:
        words, counts = self._source.columns(self._lists["folder"], number)
        return dict(zip(words.decode().split("\n"), numbers(counts).tolist(), strict=False))

    def under(self, key: str) -> Mapping[str, int]:
        """The words filed under a key, among others."""
        return self._file(_file_of(key, self._lists["count"]))
