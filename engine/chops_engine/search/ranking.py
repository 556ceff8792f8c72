"""What a search returns, whichever ranker ran."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.stages import Stage
from ..index.index import Index
from ..index.vectors import Space
from ..models.scale import Scales
from ..pages.page import Page
from ..text.analyzer import Field
from ..text.chunks import Chunk

K1 = 1.2
"""BM25's saturation."""

FIELD_NAMES = {
    Field.TITLE: "title",
    Field.ALIAS: "other names",
    Field.TAGS: "tags",
    Field.DESCRIPTION: "description",
    Field.PATH: "URL",
    Field.HEADING: "headings",
    Field.DEFINED: "defined terms",
    Field.BODY: "text",
    Field.CODE: "code",
    Field.LINK: "links to it",
}


def idf(pages: int, df: Ints) -> Floats:
    """Lucene's form of Robertson's inverse document frequency, which is never negative."""
    weights: Floats = np.log((pages - df + 0.5) / (df + 0.5) + 1)
    return weights


def saturate(tf: Floats) -> Floats:
    return tf * (K1 + 1) / (tf + K1)


def best_first(index: Index, docs: Ints, scores: Floats) -> Ints:
    """The positions that sort pages by falling score, and ties by path."""
    return np.lexsort((index.path_order[docs], -scores))


class DenseIndex(NamedTuple):
    """One model's view of the index."""

    space: Space
    scales: Scales
    english_only: bool


class Hit(NamedTuple):
    page: Page
    score: float
    section: int
    others: tuple[int, ...] = ()
    """Up to two more sections that also answer, best first."""

    @property
    def anchor(self) -> str:
        """Blank at the top of the page."""
        return self.page.sections[self.section].anchor if self.heading else ""

    @property
    def sections(self) -> list["Hit"]:
        return [Hit(self.page, self.score, section) for section in (self.section, *self.others)]

    @property
    def heading(self) -> str:
        return self.page.heading(self.section)

    @property
    def line(self) -> int:
        return self.page.sections[self.section].line if self.heading else self.page.title_line


class Reason(NamedTuple):
    """One signal's share of a score."""

    signal: str
    points: float
    text: str


class Evidence(NamedTuple):
    """Why one page scores what it does. The points of `reasons` sum to the score."""

    hit: Hit
    reasons: Sequence[Reason]
    words: Mapping[str, Mapping[str, int]]
    """For each query word that the page holds, its count by field."""
    passage: Chunk | None = None
    """The chunk closest in meaning."""
    details: Sequence[str] = ()


class Ranking(ABC):
    """The results of one query on one index, best first."""

    digits = 1
    """How many decimals of a score are worth showing."""

    def __init__(self, query: str, index: Index, stage: Stage) -> None:
        self.query = query
        self.index = index
        self.stage = stage
        self.docs: list[int] = []
        self.scores: list[float] = []
        self.stems: Sequence[str] = ()
        """The stems that were searched for."""

    def paths(self, limit: int | None = None) -> list[str]:
        return [self.index.pages[doc].path for doc in self.docs[:limit]]

    def hits(self, limit: int | None = None) -> list[Hit]:
        docs = self.docs[:limit]
        pages = map(self.index.pages.__getitem__, docs)
        return list(map(Hit, pages, self.scores, self._sections(docs)))

    def rank(self, path: str) -> int | None:
        """A page's place in the results, from 1."""
        doc = self.index.doc_ids.get(path, -1)
        return self.docs.index(doc) + 1 if doc in self.docs else None

    def reasons(self, path: str) -> Sequence[Reason]:
        return self.evidence(path).reasons

    @abstractmethod
    def _sections(self, docs: list[int]) -> list[int]:
        """The best section of each of some results."""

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
