"""The parts of a query that could be added to a page, in the reader's own word order."""

import itertools
import re

from ..index.index import Index
from .terms import stems_of

_FILTER = re.compile(r'(?<!\S)(tag|path):(?:"([^"]+)"|(\S+))')
_PUNCTUATION = "\"“”'‘’`?!,;:()¿¡"
_TEMPLATE = re.compile(r"\{[{%#]")
_FILLER = re.compile(
    r"all|across|another|automatically|away|down|each|even|ever|every\w*|few|get(?:s|ting)?|give"
    r"|good|just|keeps?|lets?|long|makes?|many|may|might|more|most|much|must|needs?|new|next|now|off"
    r"|often|once|only|onto|other|out|over|own|possible|put|really|same|see|several|show|something|still"
    r"|such|things?|under|until|up|us(?:e|es|ing)|via|while|\S*[/<>=]\S*\d\S*",
    re.I,
)
"""Words that would win by chance and name no subject, and the reader's own paths and versions."""
_RUNS = 2
"""With more gaps than this between them, the missing words say less than the phrase does."""
_PHRASE_WORDS = 4
_LONGEST = 120
_SHORTEST_TYPO = 5
_COMMON_SHARE, _FEW_PAGES = 0.4, 10
"""A word on more than that share and that number of pages tells none of them apart."""

Terms = tuple[str, ...]


class Phrases:
    def __init__(self, query: str, index: Index) -> None:
        self.tags = [long or short for kind, long, short in _FILTER.findall(query) if kind == "tag"]
        self._pieces = _FILTER.sub(" ", query).replace('"', " ").split()
        self.whole = " ".join(self._pieces).rstrip("?")
        self._index = index
        words = map(_bare, self._pieces)
        self._stems = [
            set() if _FILLER.fullmatch(w) else stems_of(index.analyzer, w) for w in words
        ]

    def additions(self, text: str, names: str) -> list[Terms]:
        """From the smallest: what some text and its names lack, as words and as a phrase.

        The whole query comes last, since it helps that one wording most.
        """
        named = stems_of(self._index.analyzer, names)
        telling = [
            at
            for at, stems in enumerate(self._stems)
            if not all(self._is_everywhere(stem) or self._is_typo(stem, named) for stem in stems)
        ]
        found: list[Terms] = []
        for held in (named | stems_of(self._index.analyzer, text), named, set()):
            if lacking := [at for at in telling if not self._stems[at] <= held]:
                found += [runs] if len(runs := self._runs(lacking)) <= _RUNS else []
                found.append((self._phrase(lacking[0], lacking[-1]),))
        return [
            terms
            for terms in dict.fromkeys([*sorted(found, key=_size), (self.whole,)])
            if all(0 < len(term) <= _LONGEST and not _TEMPLATE.search(term) for term in terms)
        ]

    def _is_everywhere(self, stem: str) -> bool:
        pages = max(self._index.spellings(stem).values(), default=0)
        return pages > max(_FEW_PAGES, _COMMON_SHARE * len(self._index))

    def _is_typo(self, stem: str, named: set[str]) -> bool:
        from rapidfuzz.distance import OSA

        is_unknown = len(stem) >= _SHORTEST_TYPO and not self._index.spellings(stem)
        return is_unknown and any(OSA.distance(stem, other) == 1 for other in named)

    def _phrase(self, first: int, last: int) -> str:
        """The words between two, run on to the end of the noun phrase, or of a long query."""
        is_long = last - first >= _PHRASE_WORDS
        while last + 1 < len(self._pieces) and (is_long or self._stems[last + 1]):
            last += 1
        return self._span(first, last)

    def _runs(self, places: list[int]) -> Terms:
        groups = itertools.groupby(enumerate(places), lambda pair: pair[1] - pair[0])
        runs = ([place for _, place in group] for _, group in groups)
        return tuple(dict.fromkeys(self._span(run[0], run[-1]) for run in runs))

    def _span(self, first: int, last: int) -> str:
        return _bare(" ".join(self._pieces[first : last + 1]))


def _size(terms: Terms) -> int:
    return len(" ".join(terms))


def _bare(text: str) -> str:
    """Without the punctuation around it, unless that closes something inside."""
    bare = text.rstrip(".").strip(_PUNCTUATION)
    return bare + ")" * (bare.count("(") > bare.count(")"))
