"""The first step of a search: what was typed becomes filters, and terms that the site has.

Each word is looked up by itself, so a reader over the network can ask for all of them at once.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, Protocol

from ..text.analyzer import Analyzer, camel_parts, is_plain, joined, tag_form, unaccented

SYNTAX = (
    r"""(?<![^ ])(?:(tag|path):(?:["“]([^"“”]+)["”]|([^ :][^ ]*))"""
    r"""|["“]([^"“”]+)["”](?![0-9A-Za-z_]))|[^ ]+"""
)
"""A filter's name with its quoted or bare value, a phrase, or any other piece."""

JOINING_HYPHEN = r"(?<=[^-])-(?=.)"

# Docs rarely say "how" or "my", so idf alone would take the frame of a question for its subject.
STOP_WORDS = frozenset(
    """a about after am an and any are as at be been before between but by can could did do does
    doesn don for from had has have how i if in into is isn it its like m me my no not of on one or
    our s should so some t than that the their them then there these they this to us want was way
    we were what when where which who why will with without won would you your""".split()  # noqa: SIM905
)

# Readers ask "how many", and docs answer under "Limits" with a "maximum".
BOUND_QUESTIONS = frozenset(
    ["how many", "how much", "how big", "how large", "largest", "biggest", "longest"]
)
BOUNDS = ("limit", "maximum", "max")
"""These count for each other too."""


class Limits(NamedTuple):
    min_prefix: int = 2
    """The shortest last word that is completed."""
    spellings_read: int = 50
    """How many of the commonest completions or compounds are considered."""
    completions: int = 6
    compounds: int = 8
    min_part: int = 3
    """The shortest part of a compound word. One this short counts only as the last part."""
    min_lone_head: int = 5
    """The shortest last part that is searched although the site lacks what precedes it."""
    max_inflection: int = 2
    """How many letters an ending may add to the last part."""
    min_typo: int = 5
    """The shortest word that is corrected; one fewer when a model vouches for real words."""
    min_message: int = 3
    """Among this many unquoted pieces, one quoted piece is a name in a pasted message."""


LIMITS = Limits()

Kind = Literal["completion", "compound", "article", "synonym"]
IsWord = Callable[[str], bool]


class Vocabulary(Protocol):
    """A site's words. Each method gives some of them, with the number of pages that hold each."""

    @property
    def analyzer(self) -> Analyzer: ...

    def spellings(self, stem: str) -> Mapping[str, int]:
        """Those with this stem."""

    def completions(self, prefix: str) -> Mapping[str, int]:
        """The longer ones that start with `prefix`."""

    def near_spellings(self, word: str) -> Mapping[str, int]:
        """The alphabetic ones that are one edit away. Asked only for a word that the site lacks."""

    def containing(self, part: str, /) -> Mapping[str, int]:
        """The longer alphabetic ones that hold `part`. Asked only if `analyzer.compounds`."""


class Term(NamedTuple):
    word: str
    stem: str
    minor: bool = False
    """A stop word or a lone sign, in a query that has other words."""
    literal: bool = False
    """A compound, flag or operator, which is searched as typed beside the words."""

    @property
    def is_identifier(self) -> bool:
        """A name with its punctuation, which cannot be mere words with hyphens for spaces."""
        return (
            self.literal
            and any(map(is_plain, self.word))
            and not all(map(is_plain, self.word.split("-")))
        )


class Expansion(NamedTuple):
    """Another word of the site that counts for a term."""

    term: int
    word: str
    stem: str
    kind: Kind
    needed: bool
    """Whether the site lacks the term itself."""


class Query(NamedTuple):
    text: str
    """The query without syntax and with its typos corrected; what is embedded."""
    terms: list[Term]
    sequence: list[int]
    """The terms in the order typed, but for the literals."""
    expansions: tuple[Expansion, ...]
    corrections: dict[str, str]
    phrases: list[list[str]]
    tags: list[str]
    folders: list[str]

    @property
    def is_filtered(self) -> bool:
        return bool(self.phrases or self.tags or self.folders)

    @property
    def stems(self) -> list[str]:
        return [term.stem for term in self.terms] + [each.stem for each in self.expansions]

    @property
    def cut_short(self) -> bool:
        """Whether the last word is only known by its completions."""
        return any(each.needed and each.kind == "completion" for each in self.expansions)


class _Word(NamedTuple):
    searched: str
    embedded: str
    expansions: Sequence[tuple[str, Kind]] = ()
    is_absent: bool = False
    corrected_from: str = ""


class _Piece(NamedTuple):
    """How some text between spaces is read."""

    embedded: str
    words: list[_Word]
    literals: list[str]


def parse(text: str, vocabulary: Vocabulary, is_word: IsWord | None) -> Query:
    """`is_word` tells real words, which are never corrected or replaced by a completion."""
    analyzer, reader = vocabulary.analyzer, _Reader(vocabulary, is_word)
    typed: list[tuple[str, bool]] = []
    in_quotes, tags, folders = [], [], []
    for match in re.finditer(SYNTAX, " ".join(text.split())):
        name, quoted, bare, phrase = match.groups()
        if name == "tag":
            tags.append(tag_form((quoted or bare).lstrip("#")))
        elif name:
            folders.append((quoted or bare).removeprefix("./").lower())
        elif phrase:
            typed += [(piece, True) for piece in phrase.split()]
            in_quotes.append(phrase.split())
        else:
            typed += [(piece, False) for piece in reader.unhyphenated(match[0])]
    is_message = sum(not is_quoted for _, is_quoted in typed) >= LIMITS.min_message
    phrases = [
        [word for piece in phrase for word in analyzer.words(piece)[0]]
        for phrase in in_quotes
        if len(phrase) > 1 or not is_message
    ]

    pieces = [
        reader.piece(piece, is_quoted, is_last=number == len(typed))
        for number, (piece, is_quoted) in enumerate(typed, 1)
    ]
    words = [word for piece in pieces for word in piece.words]
    literals = [literal for piece in pieces for literal in piece.literals]
    if not words:
        words, literals = _as_typed(literals), []
    terms = _terms([word.searched for word in words], literals, analyzer)
    numbers = {term.stem: number for number, term in enumerate(terms)}
    sequence = [numbers[analyzer.stem(word.searched)] for word in words]
    expansions: dict[str, Expansion] = {}
    for at, (word, term) in enumerate(zip(words, sequence, strict=True)):
        previous = words[at - 1].searched if at else ""
        for other, kind in [*word.expansions, *reader.synonyms(previous, word.searched)]:
            if (stem := analyzer.stem(other)) not in numbers:
                expansions.setdefault(stem, Expansion(term, other, stem, kind, word.is_absent))
    return Query(
        " ".join(piece.embedded for piece in pieces),
        terms,
        sequence,
        tuple(expansions.values()),
        {word.corrected_from: word.searched for word in words if word.corrected_from},
        [phrase for phrase in phrases if phrase],
        tags,
        folders,
    )


def _terms(words: list[str], literals: list[str], analyzer: Analyzer) -> list[Term]:
    """One term for each stem. It is minor only if all of its words are."""
    has_subject = not all(map(_says_little, words + literals))
    terms: dict[str, Term] = {}
    for at, word in enumerate(words + literals):
        stem, minor = analyzer.stem(word), has_subject and _says_little(word)
        if stem not in terms or (terms[stem].minor and not minor):
            terms[stem] = Term(word, stem, minor, literal=at >= len(words))
    return list(terms.values())


def _says_little(word: str) -> bool:
    return word in STOP_WORDS or (len(word) == 1 and word.isascii() and not is_plain(word))


def _as_typed(words: list[str]) -> list[_Word]:
    return [_Word(word, word) for word in words]


class _Reader:
    """Matches what was typed to a site's vocabulary."""

    def __init__(self, vocabulary: Vocabulary, is_word: IsWord | None) -> None:
        self.vocabulary, self.analyzer, self.is_word = vocabulary, vocabulary.analyzer, is_word

    def occurs(self, word: str) -> bool:
        return bool(self.vocabulary.spellings(self.analyzer.stem(word)))

    def unhyphenated(self, piece: str) -> list[str]:
        """Hyphens stand for spaces, unless the site writes the words with them or as one."""
        if "-" not in piece.strip("-"):
            return [piece]
        words, others = self.analyzer.words(piece)
        hyphenated = [form for form in others if "-" in form.strip("-")]
        whole = (len(hyphenated) == 1 or piece.startswith("--")) and "---" not in piece
        if not words or (whole and any(map(self.occurs, hyphenated))):
            return [piece]
        if self.as_one_word(piece, words) and not all(map(self.occurs, words)):
            return [piece]
        return re.sub(JOINING_HYPHEN, " ", piece).split()

    def as_one_word(self, piece: str, words: list[str]) -> list[str]:
        """`nodejs` for `Node.js`, if the site has it."""
        whole = "".join(words)
        fits = len(words) > 1 and whole in joined(unaccented(piece).lower())
        return [whole] if fits and self.occurs(whole) else []

    def piece(self, piece: str, is_quoted: bool, is_last: bool) -> _Piece:
        words, others = self.analyzer.words(piece)
        # Signs that touch a word, as in "why??", are punctuation.
        forms = [f for f in others if not is_plain(f) and not (words and _is_operator(f))]
        literals = list(filter(self.occurs, forms))
        if is_quoted or literals or not words:
            return _Piece(piece, _as_typed(words), literals)
        words = self.as_one_word(piece, words) or self.unknown_name(piece, words) or words
        read = [
            each
            for number, word in enumerate(words, 1)
            for each in self.word(word, is_last and number == len(words))
        ]
        embedded = [word.embedded for word in read]
        return _Piece(piece if embedded == words else " ".join(embedded), read, [])

    def unknown_name(self, piece: str, words: list[str]) -> list[str]:
        """The parts of a camelCase name that the site lacks, unless it is cut short or mistyped."""
        name, parts = words[0], camel_parts(piece)
        if len(words) > 1 or not parts or self.occurs(name):
            return []
        is_near = self.vocabulary.completions(name) or self.vocabulary.near_spellings(name)
        return [] if is_near else parts

    def word(self, word: str, is_last: bool) -> list[_Word]:
        """A word with its expansions; else its correction; else the parts of a compound."""
        if word in STOP_WORDS or re.fullmatch("[0-9]+", word):
            return _as_typed([word])
        spellings = self.vocabulary.spellings(self.analyzer.stem(word))
        is_doubtful = word not in spellings and not (self.is_word and self.is_word(word))
        completions = self.completions(word) if is_last else []
        expansions: list[tuple[str, Kind]] = [(each, "completion") for each in completions]
        expansions += [(each, "compound") for each in self.compounds(word, bool(spellings))]
        bare = filter(self.occurs, self.analyzer.without_article(word))
        expansions += [(each, "article") for each in bare]
        if expansions or spellings:
            embedded = completions[0] if completions and is_doubtful else word
            return [_Word(word, embedded, expansions, is_absent=not spellings)]
        if is_doubtful and (correction := self.correction(word)):
            return [_Word(correction, correction, corrected_from=word)]
        return _as_typed(self.parts(word) or [word])

    def synonyms(self, previous: str, word: str) -> list[tuple[str, Kind]]:
        asks = word in BOUNDS or not BOUND_QUESTIONS.isdisjoint([word, f"{previous} {word}"])
        return [(each, "synonym") for each in BOUNDS if asks and self.occurs(each)]

    def completions(self, word: str) -> list[str]:
        if len(word) < LIMITS.min_prefix:
            return []
        found = self.vocabulary.completions(word)
        return self.commonest(filter(is_plain, found), found)[: LIMITS.completions]

    def compounds(self, word: str, occurs: bool) -> list[str]:
        """The site's words that have this one as a part: Regenwasserpumpe for Pumpe or Wasser."""
        stem = self.analyzer.stem(word)
        part = stem if word.startswith(stem) and len(stem) >= LIMITS.min_part else word
        # A short stem that the site has is mostly a function word, which ends others by chance.
        if not self.analyzer.compounds or len(part) < LIMITS.min_part + occurs:
            return []

        def has_part(compound: str) -> bool:
            before = compound.rfind(part)
            after = len(compound) - before - len(part)
            if before >= LIMITS.min_part and after <= LIMITS.max_inflection:
                return True
            inner = before >= LIMITS.min_part or (before == 0 and after >= LIMITS.min_part)
            return inner and len(part) > LIMITS.min_part

        found = self.vocabulary.containing(part)
        return self.commonest(filter(has_part, found), found)[: LIMITS.compounds]

    def commonest(self, words: Iterator[str], pages: Mapping[str, int]) -> list[str]:
        """The commonest spelling of each stem, commonest first."""
        ranked = sorted(words, key=lambda word: (-pages[word], word))[: LIMITS.spellings_read]
        by_stem: dict[str, str] = {}
        for stem, word in zip(self.analyzer.stems(ranked), ranked, strict=True):
            by_stem.setdefault(stem, word)
        return list(by_stem.values())

    def correction(self, word: str) -> str | None:
        if len(word) < LIMITS.min_typo - bool(self.is_word):
            return None
        near = self.vocabulary.near_spellings(word)
        # A slip rarely hits the first letter.
        return min(near, key=lambda each: (each[0] != word[0], -near[each], each), default=None)

    def parts(self, word: str) -> list[str]:
        """A compound that the site lacks, as two of its words, or else as anything and its head."""
        if not self.analyzer.compounds:
            return []
        cuts = range(LIMITS.min_part, len(word) - LIMITS.min_part + 1)
        splits = [[word[:cut], word[cut:]] for cut in cuts if self.occurs(word[cut:])]
        both_known = [split for split in splits if self.occurs(split[0])]
        long_head = [split for split in splits if len(split[1]) >= LIMITS.min_lone_head]
        return next(iter(both_known + long_head), [])


def _is_operator(form: str) -> bool:
    return form.isascii() and not any(map(is_plain, form))
