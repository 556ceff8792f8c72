"""The rankers, behind the one interface that the rest of the engine uses."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from ..base.stages import Stage
from ..config.settings import Settings
from ..index.dense import DenseIndex, DenseReader
from ..index.fields import Schema
from ..index.index import Index
from ..text.analyzer import Analyzer
from ..text.chunks import Chunker, PageChunker
from .blend.meaning import Encoding
from .blend.ranker import BlendRanking
from .blend.weights import Weights
from .classic.ranker import ClassicRanking
from .classic.schema import ClassicSchema
from .ranking import Ranking

Dense = Mapping[Stage, DenseIndex]


class Ranker(NamedTuple):
    schema: Callable[[str], Schema]
    """What is indexed, given the site's language."""
    cutter: type[Chunker]
    rank: Callable[[str, Index, Settings, Dense, Weights | None], Ranking]

    def chunker(self, settings: Settings) -> Chunker:
        return self.cutter(settings.chunk_chars or self.cutter.usual_size)


def _blend(
    text: str, index: Index, settings: Settings, dense: Dense, weights: Weights | None
) -> Ranking:
    static = DenseReader(dense["static"], index) if dense else None
    encoding = None
    if static and "contextual" in dense:
        encoding = Encoding(static, DenseReader(dense["contextual"], index))
    return BlendRanking(text, index, settings, static, encoding, weights)


def _classic(text: str, index: Index, settings: Settings, dense: Dense, _: object) -> Ranking:
    return ClassicRanking(text, index, settings, dense.get("static"))


_RANKERS = {
    "blend": Ranker(lambda language: Schema(Analyzer(language)), Chunker, _blend),
    "classic": Ranker(lambda _: ClassicSchema(), PageChunker, _classic),
}


def ranker_of(settings: Settings) -> Ranker:
    return _RANKERS[settings.ranking]
