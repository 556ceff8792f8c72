"""Reads a query for the blend: filters, phrases, literals, typos and a last word cut short."""

import itertools
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from ..index.index import Index
from ..text.analyzer import tag_form

_SYNTAX = re.compile(
    r"""(?<!\S)(?P<filter>tag|path):(?:["“](?P<long>[^"“”]+)["”]|(?P<short>[^\s:]\S*))
    |(?<!\S)["“](?P<phrase>[^"“”]+)["”](?!\w)|\S+""",
    re.X,
)
_JOINING_HYPHEN = re.compile(r"(?<=[^\s-])-(?=\S)")
_COMPLETIONS = 6
_MIN_PREFIX = 2
_MIN_TYPO = 5
"""One fewer when a vocabulary can vouch for the real short words."""

# Docs rarely say "how" or "my", so idf alone would take the frame of a question for its subject.
STOP_WORDS = frozenset(
    """a about after am an and any are as at be been before between but by can could did do does
    doesn don for from had has have how i if in into is isn it its like m me my no not of on one or
    our s should so some t than that the their them then there these they this to us want was way
    we were what when where which who why will with without won would you your""".split()  # noqa: SIM905
)


class Term(NamedTuple):
    word: str
    stem: str
    minor: bool = False
    """A stop word, in a query that has other words."""
    literal: bool = False
    """A compound or flag, which is searched whole as well as by its words."""

    @property
    def is_identifier(self) -> bool:
        """A literal that cannot be mere words with hyphens for spaces."""
        return self.literal and not all(map(str.isalnum, self.word.split("-")))


@dataclass
class Query:
    text: str = ""
    """The query without syntax and with its typos mended; what is embedded."""
    terms: list[Term] = field(default_factory=list)
    sequence: list[int] = field(default_factory=list)
    """The terms in the order typed."""
    completions: dict[str, str] = field(default_factory=dict)
    """Stems that count for the last word, each with its commonest spelling."""
    cut_short: bool = False
    """Whether the last word is only known by its completions."""
    corrections: dict[str, str] = field(default_factory=dict)
    phrases: list[list[str]] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)

    @property
    def is_filtered(self) -> bool:
        return bool(self.phrases or self.tags or self.folders)

    @property
    def stems(self) -> list[str]:
        return [*(term.stem for term in self.terms), *self.completions]


def parse(text: str, index: Index, is_word: Callable[[str], bool] | None) -> Query:
    """`is_word` tells real words, which are never corrected or replaced by a completion."""
    query = Query()
    pieces: list[tuple[str, bool]] = []
    for match in _SYNTAX.finditer(text):
        if match["filter"] == "tag":
            query.tags.append(tag_form((match["long"] or match["short"]).lstrip("#")))
        elif match["filter"]:
            query.folders.append((match["long"] or match["short"]).removeprefix("./").lower())
        elif match["phrase"]:
            inner = match["phrase"].split()
            pieces += [(piece, True) for piece in inner]
            if phrase := [word for piece in inner for word in index.analyzer.words(piece)[0]]:
                query.phrases.append(phrase)
        else:
            pieces += [(piece, False) for piece in _unjoined(match[0], index)]

    words: list[str] = []
    literals: list[str] = []
    shown: list[str] = []
    for number, (piece, verbatim) in enumerate(pieces, 1):
        parts, others = index.analyzer.words(piece)
        known = [other for other in others if _is_literal(other) and _occurs(other, index)]
        literals += known
        if not verbatim and not known and parts:
            humps = [other for other in others if other.isalnum() and other.isascii()]
            if len(parts) == 1 and humps and not _occurs(parts[0], index):
                parts = _spelt_out(parts[0], humps, index)
            is_last = number == len(pieces)
            mended = [
                _mend(word, is_last and at == len(parts), query, index, is_word)
                for at, word in enumerate(parts, 1)
            ]
            if mended != parts:
                piece = " ".join(mended)
            parts = [query.corrections.get(word, word) for word in parts]
        words += parts
        shown.append(piece)

    query.text = " ".join(shown)
    stems = list(map(index.analyzer.stem, words))
    has_subject = any(word not in STOP_WORDS for word in words)
    terms: dict[str, Term] = {}
    for word, stem in zip(words, stems, strict=True):
        terms.setdefault(stem, Term(word, stem, has_subject and word in STOP_WORDS))
    query.sequence = [list(terms).index(stem) for stem in stems]
    for literal in literals:
        terms.setdefault(literal, Term(literal, literal, literal=True))
    query.terms = list(terms.values())
    query.completions = {s: word for s, word in query.completions.items() if s not in terms}
    return query


def _is_literal(form: str) -> bool:
    return not form.isalnum()


def _occurs(word: str, index: Index) -> bool:
    return bool(index.spellings(index.analyzer.stem(word)))


def _unjoined(piece: str, index: Index) -> list[str]:
    """Hyphens stand for spaces, unless the site itself writes the words that way."""
    if "-" not in piece.strip("-"):
        return [piece]
    hyphenated = [form for form in index.analyzer.words(piece)[1] if "-" in form.strip("-")]
    whole = len(hyphenated) == 1 or piece.startswith("--")
    if whole and "---" not in piece and any(_occurs(form, index) for form in hyphenated):
        return [piece]
    return _JOINING_HYPHEN.sub(" ", piece).split()


def _spelt_out(word: str, humps: list[str], index: Index) -> list[str]:
    """An unknown camelCase name is its parts, unless it is cut short or mistyped."""
    return [word] if index.completions(word) or index.near_spellings(word) else humps


def _mend(
    word: str, is_last: bool, query: Query, index: Index, is_word: Callable[[str], bool] | None
) -> str:
    """Note a word's completions or correction in `query`, and return the word to embed."""
    if word in STOP_WORDS or not word.isalnum() or word.isdigit():
        return word
    spellings = index.spellings(index.analyzer.stem(word))
    doubtful = word not in spellings and not (is_word and is_word(word))
    if is_last and len(word) >= _MIN_PREFIX and (found := index.completions(word)):
        ranked = sorted((w for w in found if w.isalnum()), key=lambda w: (-found[w], w))[:50]
        by_stem: dict[str, str] = {}
        for stem, completion in zip(index.analyzer.stems(ranked), ranked, strict=True):
            by_stem.setdefault(stem, completion)
        query.completions = dict(itertools.islice(by_stem.items(), _COMPLETIONS))
        if ranked:
            query.cut_short = not spellings
            return ranked[0] if doubtful else word
    if (
        doubtful
        and not spellings
        and len(word) >= _MIN_TYPO - bool(is_word)
        and (near := index.near_spellings(word))
    ):
        # A slip rarely hits the first letter.
        best = min(near, key=lambda w: (w[0] != word[0], -near[w], w))
        query.corrections[word] = best
        return best
    return word
