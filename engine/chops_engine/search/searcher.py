"""The one entry to ranking."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from ..base import limits
from ..base.errors import ChopsError
from ..base.stages import STAGES, Stage
from ..base.steps import finish
from ..config.settings import Settings
from ..index.dense import DenseIndex
from ..index.index import Index
from ..index.reader import Reader
from ..pages.page import Page
from .blend.weights import Weights
from .rankers import ranker_of
from .ranking import Ranking


class Searchable(Protocol):
    """What cases are judged on: the pages in memory, or the published files."""

    @property
    def index(self) -> Reader: ...

    @property
    def settings(self) -> Settings: ...

    @property
    def stage(self) -> Stage: ...

    def search(self, query: str) -> Ranking: ...


def checked(query: str) -> str:
    """The query as it is searched, unless it is too long."""
    if len(query) > limits.QUERY_CHARS:
        raise ChopsError(f"the query is over the limit of {limits.QUERY_CHARS:,} characters")
    return query.encode(errors="replace").decode()


@dataclass(frozen=True)
class Searcher:
    index: Index
    settings: Settings
    dense: Mapping[Stage, DenseIndex]
    """The stages above `keyword`. The index has every static vector; the encoder's can wait."""
    weights: Weights | None = None
    """Replaces the blend's own weights."""

    @property
    def stage(self) -> Stage:
        return STAGES[len(self.dense)]

    def search(self, query: str) -> Ranking:
        rank = ranker_of(self.settings).rank
        return rank(checked(query), self.index, self.settings, self.dense, self.weights)

    def updated(self, changed: Sequence[Page], removed: Iterable[str] = ()) -> "Searcher":
        """A searcher with these pages added or replaced, and those paths gone."""
        index = self.index.updated(changed, removed)
        if static := self.dense.get("static"):
            for segment in static.space.missing(index):
                index = index.with_segment(segment, finish(static.space.embed(segment)))
        return replace(self, index=index)
