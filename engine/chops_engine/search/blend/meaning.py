"""The models that a search has, which set its stage."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...base.arrays import Ints
from ...base.stages import Stage
from ...index.dense import ChunkSimilarities, DenseReader, Shortlist
from ...index.reader import PageVectors
from ...text.analyzer import is_latin
from .constants import CONSTANTS
from .terms import QueryPostings


class Passages(NamedTuple):
    """What the encoder has read."""

    shortlist: Shortlist
    similarities: ChunkSimilarities


class Encoding(NamedTuple):
    """The contextual stage: static vectors shortlist chunks, and the encoder reads only those."""

    static: DenseReader
    encoder: DenseReader

    def passages(self, text: str, docs: Ints, counts: Sequence[int]) -> Passages:
        shortlist = self.static.shortlist(text, docs, np.array(counts))
        return Passages(shortlist, self.encoder.chunk_similarities(text, docs, shortlist))


class Models(NamedTuple):
    vectors: PageVectors | None = None
    encoding: Encoding | None = None

    @property
    def stage(self) -> Stage:
        return "contextual" if self.encoding else "static" if self.vectors else "keyword"

    def is_foreign(self, terms: QueryPostings) -> bool:
        """Whether the query is in a language that the models and the fitted weights do not know."""
        reader, best_model = terms.reader, self.encoding.encoder if self.encoding else self.vectors
        if best_model and not best_model.english_only:
            return False
        if reader.mostly_foreign or not is_latin(terms.query.text):
            return True
        best = terms.bm25f == terms.bm25f.max()
        if (
            not reader.foreign[best].all()
            or terms.coverage[best].max() < CONSTANTS.foreign_coverage
        ):
            return False
        # It is, if a word of it occurs only in pages that are not English.
        return bool(((terms.df > 0) & ~terms.present[:, ~reader.foreign].any(axis=1)).any())
