"""The parts of a query that could be added to a page, in the reader's own word order."""

import itertools
import re

from ..text.analyzer import Analyzer
from .terms import stems_of

_FILTER = re.compile(r'(?<!\S)(tag|path):(?:"([^"]+)"|(\S+))')
_PUNCTUATION = "\"“”'‘’`?!,;:()¿¡"
_TEMPLATE = re.compile(r"\{[{%#]")
_FILLER = re.compile(
    r"all|across|another|automatically|away|down|each|even|ever|every\w*|few|get(?:s|ting)?|give"
    r"|good|just|keeps?|lets?|long|makes?|many|may|might|more|most|much|must|needs?|new|next|now|off"
    r"|often|once|only|other|out|over|own|possible|put|really|same|see|several|show|something|still"
    r"|such|things?|under|up|us(?:e|es|ing)|via|while|\S*/\S*\d\S*",
    re.I,
)
"""Words that would win by chance and name no subject, and paths from the reader's own machine."""
_RUNS = 2
"""With more gaps than this between them, the missing words say less than the phrase does."""
_LONGEST = 120

Terms = tuple[str, ...]


class Phrases:
    def __init__(self, query: str, analyzer: Analyzer) -> None:
        self.tags = [long or short for kind, long, short in _FILTER.findall(query) if kind == "tag"]
        self._pieces = _FILTER.sub(" ", query).replace('"', " ").split()
        self.whole = " ".join(self._pieces).rstrip("?")
        self._analyzer = analyzer
        words = map(_bare, self._pieces)
        self._stems = [set() if _FILLER.fullmatch(w) else stems_of(analyzer, w) for w in words]

    def additions(self, *texts: str) -> list[Terms]:
        """From the smallest: the words that each text lacks, their phrase, and the whole query."""
        lacking = [
            [at for at, stems in enumerate(self._stems) if not stems <= held]
            for held in (*(stems_of(self._analyzer, text) for text in texts), set[str]())
        ]
        runs = [terms for terms in map(self._runs, lacking) if 0 < len(terms) <= _RUNS]
        spans = [(self._span(places[0], places[-1]),) for places in lacking if places]
        ordered = [*sorted([*runs, *spans], key=lambda t: len(" ".join(t))), (self.whole,)]
        return [
            terms
            for terms in dict.fromkeys(ordered)
            if all(0 < len(term) <= _LONGEST and not _TEMPLATE.search(term) for term in terms)
        ]

    def _runs(self, places: list[int]) -> Terms:
        groups = itertools.groupby(enumerate(places), lambda pair: pair[1] - pair[0])
        runs = ([place for _, place in group] for _, group in groups)
        return tuple(dict.fromkeys(self._span(run[0], run[-1]) for run in runs))

    def _span(self, first: int, last: int) -> str:
        return _bare(" ".join(self._pieces[first : last + 1]))


def _bare(text: str) -> str:
    """Without the punctuation around it, unless that closes something inside."""
    bare = text.rstrip(".").strip(_PUNCTUATION)
    return bare + ")" * (bare.count("(") > bare.count(")"))
