"""What a search returns, whichever ranker ran."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.stages import Stage
from ..index.reader import Reader
from ..pages.page import Origin, Page
from ..text.chunks import Chunk


def best_first(reader: Reader, docs: Ints, scores: Floats) -> Ints:
    """The positions that sort pages by falling score, and ties in the reader's order."""
    return np.lexsort((reader.documents.order[docs], -scores))


@dataclass(frozen=True)
class Hit:
    page: Page
    score: float
    section: int
    others: tuple[int, ...] = ()
    """Up to two more sections that also answer, best first."""
    heading: str = field(init=False)
    anchor: str = field(init=False)
    """This and the heading are blank at the top of the page."""
    line: int = field(init=False)
    origin: Origin = field(init=False)
    """Where to open it, which may be in a file that the page includes."""

    def __post_init__(self) -> None:
        page, number = self.page, self.section
        if heading := page.heading(number):
            section = page.sections[number]
            anchor, line, origin = section.anchor, section.line, page.origin(number)
        else:
            anchor, line, origin = "", page.title_line, Origin(page.path, page.title_line)
        vars(self).update(heading=heading, anchor=anchor, line=line, origin=origin)

    @property
    def sections(self) -> list["Hit"]:
        return [self, *(Hit(self.page, self.score, section) for section in self.others)]


class Reason(NamedTuple):
    """One feature's share of a score."""

    signal: str
    points: float
    text: str


class Group(NamedTuple):
    """A share of a score that an author can act on."""

    label: str
    points: float
    quote: str = ""
    """The page's own text behind it."""
    line: int = 0
    """Where that stands; 0 with no quote."""
    remark: str = ""
    """What there is to say besides, in our words."""


class Evidence(NamedTuple):
    """Why one page scores what it does. The points of `reasons`, or of `groups`, sum to it."""

    hit: Hit
    reasons: Sequence[Reason]
    words: Mapping[str, Mapping[str, int]]
    """For each query word that the page holds, its count by field."""
    passage: Chunk | None = None
    """The chunk closest in meaning."""
    details: Sequence[str] = ()
    groups: Sequence[Group] = ()
    """The same ones, in the same order, for every page."""
    cosine: float | None = None
    """Of `passage`."""


class Ranking(ABC):
    """The results of one query on one index, best first."""

    digits = 1
    """How many decimals of a score are worth showing."""

    def __init__(self, query: str, index: Reader, stage: Stage) -> None:
        self.query = query
        self.index = index
        self.stage = stage
        self.docs: list[int] = []
        self.scores: list[float] = []
        self.stems: Sequence[str] = ()
        """The stems that were searched for."""

    def paths(self, limit: int | None = None) -> list[str]:
        return [self.index.pages[doc].path for doc in self.docs[:limit]]

    @property
    def nearest(self) -> str | None:
        """The best page, even if it was not good enough to list."""
        return next(iter(self.paths(1)), None)

    def hits(self, limit: int | None = None) -> list[Hit]:
        docs = self.docs[:limit]
        pages = map(self.index.pages.__getitem__, docs)
        return [
            Hit(page, score, best, tuple(others))
            for page, score, (best, *others) in zip(
                pages, self.scores, self._sections(docs), strict=False
            )
        ]

    def rank(self, path: str) -> int | None:
        """A page's place in the results, from 1."""
        doc = self.index.doc_ids.get(path, -1)
        return self.docs.index(doc) + 1 if doc in self.docs else None

    def reasons(self, path: str) -> Sequence[Reason]:
        return self.evidence(path).reasons

    @abstractmethod
    def _sections(self, docs: list[int]) -> list[list[int]]:
        """The sections to show for each of some results, best first."""

    @property
    @abstractmethod
    def confidence(self) -> float | None:
        """The chance that the first result answers the query; None if the ranker cannot tell."""

    @abstractmethod
    def margin(self, paths: Sequence[str]) -> float | None:
        """How far the best of some pages leads the best other page; None when there is no other.

        With no paths, how safely the query returns nothing.
        """

    @abstractmethod
    def is_thin(self, margin: float) -> bool:
        """Whether an unrelated edit could tip a lead of this size."""

    @abstractmethod
    def notes(self) -> list[str]:
        """How the query was read, and what each gate decided."""

    @abstractmethod
    def evidence(self, path: str) -> Evidence:
        """The evidence for any page of the index, listed or not."""
