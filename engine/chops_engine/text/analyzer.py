"""Turns text into the terms that are indexed and searched, by the rules in `patterns`."""

import functools
import re
import threading
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from ..base.languages import COMPOUNDING, algorithm_of, stemmer_for
from . import patterns
from .patterns import LONGEST_WORD

_regex = functools.cache(re.compile)
"""Patterns that span whole scripts take milliseconds to compile, so they wait for first use."""

_REMEMBERED = 16384
"""Analyses are kept, since each keystroke of a search asks for much the same ones."""

_LONE_WORD = re.compile(patterns.LONE_WORD)
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_UNSTEMMABLE = re.compile(patterns.UNSTEMMABLE)
_WORD = re.compile(patterns.WORD)
_COMPOUND = re.compile(patterns.COMPOUND)
_SIGNED = re.compile(patterns.SIGNED)
_JOINABLE = re.compile(patterns.JOINABLE)
_JOINT = re.compile(patterns.JOINT)
_CAMEL_CASE = re.compile(patterns.CAMEL_CASE)
_CAMEL_PART = re.compile(patterns.CAMEL_PART)
_SCRIPTS_WITH_ARTICLES = "[\u0430-\u06ff]"
_PLAIN_LETTERS = str.maketrans(patterns.PLAIN_LETTERS)
_UNPLAIN_LETTER = re.compile(f"[{''.join(patterns.PLAIN_LETTERS)}]")
_CLASSIC_LETTERS = str.maketrans(
    {"ø": "o", "Ø": "O", "ł": "l", "Ł": "L", "đ": "d", "Đ": "D", "ı": "i", "œ": "oe", "æ": "ae"}
)
_CLASSIC_WORD = re.compile(r"[^\W_]+")
_CLASSIC_COMPOUND = re.compile(r"(?<![^\W_])[^\W_]++(?:[-_.][^\W_]++)+")


class Span(NamedTuple):
    """A term, and where it stands in a piece of text."""

    term: str
    start: int
    end: int


def unaccented(text: str) -> str:
    """Text as people type it, but for its case: with no accents, vowel marks or invisibles."""
    if text.isascii():
        return text
    text = unicodedata.normalize("NFKD", _regex(patterns.SUPERSCRIPTS).sub(" ", text))
    text = _regex(patterns.IGNORED).sub("", text)
    text = unicodedata.normalize("NFC", text)
    return text.translate(_PLAIN_LETTERS) if _UNPLAIN_LETTER.search(text) else text


def tag_form(tag: str) -> str:
    """What tags that differ only in case, accents or separators have in common."""
    return "-".join(re.sub("[_-]", " ", unaccented(tag).lower()).split())


def is_latin(text: str) -> bool:
    """Whether the letters are Latin, give or take a symbol such as π."""
    return text.isascii() or not _regex(patterns.NON_LATIN).search(text)


def is_plain(term: str) -> bool:
    """Whether a term is letters and digits alone, with no punctuation or symbol."""
    if term.isascii():
        return term.isalnum()
    return bool(_WORD.fullmatch(term)) and not _has(patterns.SEPARATOR, term)


def camel_parts(piece: str) -> list[str]:
    """The parts of each camelCase name."""
    if not _CAMEL_CASE.search(piece):
        return []
    return [part for word in _WORD.findall(piece) for part in _camel_parts(word)]


def _camel_parts(word: str) -> list[str]:
    if len(word) > LONGEST_WORD or not _CAMEL_CASE.search(word):
        return []
    return " ".join(_CAMEL_PART.findall(word)).lower().split()


def joined(text: str) -> list[str]:
    """Each short compound in lower-case text, written as one word."""
    names = _JOINABLE.findall(text)
    return _JOINT.sub("", " ".join(names)).split() if names else names


class Analyzer:
    """The blend's view of text: stemmed, and with every form that people type."""

    def __init__(self, language: str) -> None:
        self.algorithm = algorithm_of(language)
        """The name of the Snowball stemmer; None if words are not stemmed."""
        self.compounds = self.algorithm in COMPOUNDING
        """Whether the language writes compound nouns as one word."""
        self.articles = patterns.articles(language)
        self._stemmer = stemmer_for(language)
        self._lock = threading.Lock()  # A Snowball stemmer keeps state.
        self.stem = functools.lru_cache(_REMEMBERED)(self._stem)
        self.piece_stems = functools.lru_cache(_REMEMBERED)(self._piece_stems)
        self.spans = functools.lru_cache(_REMEMBERED // 16)(self._spans_as_written)

    def words(self, piece: str) -> tuple[list[str], list[str]]:
        """The words of a piece with no spaces, in order, and its other searchable forms."""
        if piece.isalnum() and piece.isascii() and piece.islower():
            return [piece[:LONGEST_WORD]], []
        if lone := _LONE_WORD.match(piece):
            word = lone[1].lower()
            return [word[:LONGEST_WORD]], [] if word == lone[1] else _camel_parts(lone[1])
        cased = unaccented(piece)
        text = cased.lower()
        if text.isascii():
            words, forms = _WORD.findall(text), []
        else:
            text, rules = self._script_rules(text)
            words, *found = [pattern.findall(within) for pattern, within in rules]
            forms = [form for each in found for form in each]
        if _PUNCTUATION.search(text):
            if len(words) > 1:
                forms += _COMPOUND.findall(text)
                forms += joined(text)
            forms += _SIGNED.findall(text)
        if cased != text:
            forms += camel_parts(cased)
        if len(cased) > LONGEST_WORD:
            return [word[:LONGEST_WORD] for word in words], [form[:LONGEST_WORD] for form in forms]
        return words, forms

    def _script_rules(self, lower: str) -> tuple[str, list[tuple[re.Pattern[str], str]]]:
        """The text with only spaced words left, and the patterns for what lies beyond ASCII.

        Each pattern has the text that it reads, and the first finds the words. Characters keep
        their places in all these texts.
        """
        text = _regex(patterns.SEPARATOR).sub(" ", lower)
        rules = [(_WORD, text)]
        if not text.isascii() and _has(patterns.UNSPACED, text):
            rules = [(_regex(patterns.WORD_OR_PAIR), text), (_regex(patterns.CHARACTER), text)]
            text = _regex(patterns.UNSPACED).sub(" ", text)
        if text != lower:
            rules.append((_regex(patterns.SYMBOL), lower))
        if _has(_SCRIPTS_WITH_ARTICLES, text):
            rules += [(_regex(article), text) for article in self.articles]
        return text, rules

    def without_article(self, word: str) -> list[str]:
        """What a word may be, if it has an article attached."""
        if word.isascii():
            return []
        return [bare for article in self.articles for bare in _regex(article).findall(word)]

    def stems(self, words: list[str]) -> list[str]:
        if self._stemmer is None:
            return words
        with self._lock:
            stems = self._stemmer.stemWords(words)
        return [
            word if stem == word or not stem or _UNSTEMMABLE.search(word) else stem
            for word, stem in zip(words, stems, strict=True)
        ]

    def _stem(self, word: str) -> str:
        return self.stems([word])[0]

    def _piece_stems(self, piece: str) -> tuple[str, ...]:
        words, others = self.words(piece)
        return tuple(map(self.stem, words + others))

    def _spans_as_written(self, piece: str) -> list[Span]:
        """Where each term of `words` stands in the piece as it was written."""
        if piece.isascii():
            return list(self._spans(piece))
        text, starts, ends = "", [], []
        for cluster in _regex(patterns.CLUSTER).finditer(piece):
            folded = self._fold(cluster[0])
            text += folded
            starts += [cluster.start()] * len(folded)
            ends += [cluster.end()] * len(folded)
        return [Span(term, starts[start], ends[end - 1]) for term, start, end in self._spans(text)]

    def _fold(self, text: str) -> str:
        return unaccented(text)

    def _spans(self, cased: str) -> Iterator[Span]:
        text, rules = self._script_rules(cased.lower())
        for pattern, within in [*rules, (_COMPOUND, text), (_JOINABLE, text), (_SIGNED, text)]:
            for match in pattern.finditer(within):
                term = _JOINT.sub("", match[1]) if pattern is _JOINABLE else match[1]
                yield Span(term[:LONGEST_WORD], *match.span(1))
        for word in _WORD.finditer(cased):
            if _camel_parts(word[0]):
                for part in _CAMEL_PART.finditer(cased, *word.span()):
                    yield Span(part[0].lower(), *part.span())


class ClassicAnalyzer(Analyzer):
    """chops-search's view of text: unstemmed, with compounds whole too."""

    def __init__(self) -> None:
        super().__init__("none")

    def words(self, piece: str) -> tuple[list[str], list[str]]:
        lower = _without_accents(piece).lower()
        return _CLASSIC_WORD.findall(lower), _CLASSIC_COMPOUND.findall(lower)

    def _spans(self, text: str) -> Iterator[Span]:
        for pattern in (_CLASSIC_WORD, _CLASSIC_COMPOUND):
            yield from (Span(match[0], *match.span()) for match in pattern.finditer(text.lower()))

    def _fold(self, text: str) -> str:
        return _without_accents(text)


def _has(pattern: str, text: str) -> bool:
    return _regex(pattern).search(text) is not None


def _without_accents(text: str) -> str:
    if text.isascii():
        return text
    text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", text).translate(_CLASSIC_LETTERS)
