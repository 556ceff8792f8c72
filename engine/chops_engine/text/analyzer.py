"""Turns text into the words that are indexed and searched."""

import functools
import re
import threading
import unicodedata
from collections.abc import Iterator

from ..base.languages import stemmer_for
from ..pages.page import CODE, Page

_UNSPACED = "\u0e00-\u0e7f\u3005\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTER = r"(?:[^\W_]|[\u0900-\u0963\u0966-\u0dff])"  # Indic vowel signs are not \w.
_WORD = re.compile(r"[^\W_]+")
_SCRIPT_RUN = re.compile(rf"([{_UNSPACED}]+)|((?:(?![{_UNSPACED}]){_LETTER})+)")
_HAS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_OTHER_SCRIPT = re.compile(f"[\u0370-\u1cff]{{2}}|[{_UNSPACED}]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_UNDECOMPOSED = str.maketrans(
    {"ø": "o", "Ø": "O", "ł": "l", "Ł": "L", "đ": "d", "Đ": "D", "ı": "i", "œ": "oe", "æ": "ae"}
)
_CLASSIC_COMPOUND = re.compile(r"(?<![^\W_])[^\W_]++(?:[-_.][^\W_]++)+")
_COMPOUND = re.compile(r"(?<![^\W_])[^\W_]++(?:(?:[-.]|_+|::)[^\W_]++)+")
_SYMBOL = re.compile(r"(?<![\w-])(?:--[^\W_][\w-]*+|-[a-z]\b|[cf](?:\+\+|#)|_[^\W_]++)")
_CAMEL = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_HUMP = re.compile(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}")
_LONGEST = 120


class Field:
    """Plain integers, since numpy is slow to convert an enum."""

    TITLE = 0
    ALIAS = 1
    TAGS = 2
    DESCRIPTION = 3
    PATH = 4
    HEADING = 5
    DEFINED = 6
    BODY = 7
    CODE = 8
    LINK = 9
    """The text of a link. It is stored with its source and counts for its target."""
    COUNT = 10


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", text).translate(_UNDECOMPOSED)


def tag_form(tag: str) -> str:
    """What tags that differ only in case, accents or separators have in common."""
    return re.sub(r"[\s_-]+", "-", unaccented(tag).casefold())


def is_latin(text: str) -> bool:
    """Whether the letters are Latin, give or take a symbol such as π."""
    return text.isascii() or not _OTHER_SCRIPT.search(text)


def has_unspaced_script(text: str) -> bool:
    return bool(_HAS_UNSPACED.search(text))


class Analyzer:
    """The blend's view of text: stemmed, with code, and with the parts of camelCase names."""

    def __init__(self, language: str) -> None:
        self._stemmer = stemmer_for(language)
        self._lock = threading.Lock()  # A Snowball stemmer keeps state.
        self.stem = functools.lru_cache(4096)(lambda word: self.stems([word])[0])

    def admits(self, page: Page) -> bool:
        if page.hidden:
            return False
        is_listing = page.path.rpartition("/")[2].startswith("_index.")
        return not is_listing or bool(page.description or any(s.text for s in page.sections))

    def words(self, piece: str) -> tuple[list[str], list[str]]:
        """The words of a piece with no spaces, in order, and its other searchable forms."""
        others: list[str]
        if piece.isascii():
            lower = piece.lower()
            if piece.isalnum():
                return [lower[:_LONGEST]], [] if piece == lower else _humps(piece)
            parts, others = _WORD.findall(lower), []
        else:
            piece = unaccented(piece)
            lower, parts, others = piece.casefold(), [], []
            for unspaced, word in _SCRIPT_RUN.findall(lower):
                # Scripts without spaces are indexed as overlapping pairs, and single characters.
                parts += [word] if word else _pairs(unspaced)
                others += unspaced if len(unspaced) > 1 else ""
            lower = _HAS_UNSPACED.sub(" ", lower)
        if len(parts) > 1:
            others += _COMPOUND.findall(lower)
        others += _SYMBOL.findall(lower)
        if _HUMP.search(piece):
            others += [hump for word in _WORD.findall(piece) for hump in _humps(word)]
        if len(piece) > _LONGEST:
            return [word[:_LONGEST] for word in parts], [word[:_LONGEST] for word in others]
        return parts, others

    def stems(self, words: list[str]) -> list[str]:
        if self._stemmer is None:
            return words
        with self._lock:
            stems = self._stemmer.stemWords(words)
        return [stem if word.isalpha() else word for word, stem in zip(words, stems, strict=True)]

    def runs(self, page: Page) -> Iterator[tuple[int, int, str]]:
        """A page's stretches of text, each with its field and its section or link number."""
        yield Field.TITLE, 0, page.title
        for alias in page.aliases:
            yield Field.ALIAS, 0, alias
        if page.tags:
            yield Field.TAGS, 0, " ".join(page.tags)
        if page.description:
            yield Field.DESCRIPTION, 0, page.description
        yield Field.PATH, 0, " ".join(_WORD.findall(page.url.removesuffix(".html")))
        for number, section in enumerate(page.sections):
            if heading := page.heading(number):
                yield Field.HEADING, number, heading
            if section.defined:
                yield Field.DEFINED, number, section.defined
            if CODE in section.kinds:
                blocks = list(zip(section.kinds, section.text.split("\n"), strict=True))
                yield Field.BODY, number, " ".join([t for kind, t in blocks if kind != CODE])
                yield Field.CODE, number, " ".join([t for kind, t in blocks if kind == CODE])
            else:
                yield Field.BODY, number, section.text
        for number, (label, _) in enumerate(page.links):
            yield Field.LINK, number, label


class ClassicAnalyzer(Analyzer):
    """chops-search's view of text: unstemmed, without code, and without section pages."""

    def __init__(self) -> None:
        super().__init__("none")

    def admits(self, page: Page) -> bool:
        return not page.hidden and not page.path.rpartition("/")[2].startswith("_index.")

    def words(self, piece: str) -> tuple[list[str], list[str]]:
        lower = unaccented(piece).lower()
        return _WORD.findall(lower), _CLASSIC_COMPOUND.findall(lower)

    def runs(self, page: Page) -> Iterator[tuple[int, int, str]]:
        yield Field.TITLE, 0, page.title
        yield Field.TAGS, 0, " ".join(page.tags)
        yield Field.DESCRIPTION, 0, page.description
        for number, section in enumerate(page.sections):
            prose = (block.text for block in section.blocks() if block.kind != CODE)
            yield Field.BODY, number, " ".join([section.heading, *prose])


def _pairs(text: str) -> list[str]:
    return [text[at : at + 2] for at in range(max(1, len(text) - 1))]


def _humps(word: str) -> list[str]:
    if len(word) > _LONGEST or not _HUMP.search(word):
        return []
    return [hump.lower() for hump in _CAMEL.findall(word)]
