"""Evidence from one model's vectors, on the scale that all models share."""

from functools import cached_property

import numpy as np

from ...base.arrays import Floats, Ints, owners
from ...index.vectors import Cosines
from ..ranking import DenseIndex
from .keyword_signals import Words

_BY_PLACE = np.array([2, 2, 1, 1]) / 6
_PLACES = np.arange(1, len(_BY_PLACE) + 1)


class Sense:
    """The query's vector against every page's centroid."""

    def __init__(self, words: Words, meaning: DenseIndex) -> None:
        self.words, self.meaning = words, meaning
        self.vectors = meaning.space.embedder.embed_query(words.query.text)
        cosines = meaning.space.to_centroids(words.index, self.vectors.rows[0])
        self.closeness = meaning.scales.page.closeness(cosines)

    def words_alone(self) -> Floats:
        """How close each word of the query comes to some page."""
        rows = self.vectors.rows[1:] if self.vectors.words else self.vectors.rows
        cosines = self.meaning.space.to_centroids(self.words.index, rows)
        best = cosines.max(axis=1, initial=-1, where=self.words.index.live)
        return self.meaning.scales.page.closeness(best)

    def whole_site(self) -> float:
        """The query's closeness to the average page."""
        return float(self.closeness @ self.words.index.live) / len(self.words.index)

    @cached_property
    def word_shares(self) -> Floats:
        """The weight of each word that the model saw, by its rarity on this site."""
        terms, shares = self.words.query.terms, self.words.shares.tolist()
        by_word = {term.word: share for term, share in zip(terms, shares, strict=True)}
        usual = max(shares)
        weights = np.sqrt([by_word.get(word.lower(), usual) for word in self.vectors.words])
        return np.asarray(weights / max(weights.sum(), 1e-9))


class MeaningSignals:
    """The query's vectors against the chunks of a few pages."""

    def __init__(self, sense: Sense, docs: Ints, *, by_word: bool) -> None:
        self.sense, self.docs = sense, docs
        rows = sense.vectors.rows if by_word else sense.vectors.rows[:1]
        columns, starts, sections = sense.meaning.space.to_chunks(sense.words.index, docs, rows.T)
        self.cosines = Cosines(columns[:, 0], starts, sections)
        closeness = np.maximum(sense.meaning.scales.passage.closeness(columns), 0)
        self.closeness, self._by_word = closeness[:, 0], closeness[:, 1:]
        self._starts, self._ends = starts[:-1], starts[1:]
        self._best: Floats = np.maximum.reduceat(self.closeness, self._starts)

    def best(self) -> Floats:
        return self._best

    def centroid(self) -> Floats:
        return np.maximum(self.sense.closeness[self.docs], 0)

    def passage(self) -> Floats:
        """A mean of the closest few chunks, which one lucky chunk cannot carry."""
        # An offset beyond any closeness sorts each page's chunks apart from the next page's.
        offsets = owners(self._ends - self._starts) * 128.0
        ranked = np.sort(self.closeness + offsets) - offsets
        places = self._ends - _PLACES[:, None]
        return np.asarray(_BY_PLACE @ (ranked.take(places, mode="clip") * (places >= self._starts)))

    def opening(self) -> Floats:
        """The closer of the page's summary and its first passage."""
        second = np.minimum(self._starts + 1, self._ends - 1)
        return np.asarray(np.maximum(self.closeness[self._starts], self.closeness[second]))

    def each_word(self) -> Floats:
        """The chunk that best answers all the query's words, each taken on its own.

        The square root favours a chunk that is somewhat close to every word over one that is
        very close to a single word.
        """
        return np.maximum.reduceat(np.sqrt(self._by_word) @ self.sense.word_shares, self._starts)
