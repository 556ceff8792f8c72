"""The one entry to ranking."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..base import limits
from ..base.errors import ChopsError
from ..base.stages import STAGES, Stage
from ..config.settings import Settings
from ..index.index import Index
from .blend.ranker import BlendRanking
from .blend.weights import Weights
from .classic.ranker import ClassicRanking
from .ranking import DenseIndex, Ranking


@dataclass(frozen=True)
class Searcher:
    index: Index
    settings: Settings
    dense: Mapping[Stage, DenseIndex]
    """The stages above `keyword` for which the index has vectors."""
    weights: Weights | None = None
    """Replaces the blend's own weights."""

    @property
    def stage(self) -> Stage:
        return STAGES[len(self.dense)]

    def search(self, query: str) -> Ranking:
        if len(query) > limits.QUERY_CHARS:
            raise ChopsError(f"the query is over the limit of {limits.QUERY_CHARS:,} characters")
        query = query.encode(errors="replace").decode()
        if self.settings.ranking == "classic":
            return ClassicRanking(query, self.index, self.settings, self.dense.get("static"))
        return BlendRanking(query, self.index, self.settings, self.dense, self.weights)
