"""Evidence from one model's vectors, on the scale that all models share."""

from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints, owners
from ..index.vectors import Cosines
from .keyword_signals import Words
from .ranking import Meaning


class Sense:
    """The query's vector against every page's centroid."""

    def __init__(self, words: Words, meaning: Meaning, *, by_word: bool = False) -> None:
        self.words, self.meaning = words, meaning
        self.vectors = meaning.space.embedder.embed_query(words.query.text)
        rows, scale = self.vectors.rows, meaning.scales.page
        cosines = meaning.space.to_centroids(words.index, rows if by_word else rows[:1])
        self.closeness = scale.closeness(cosines[0])
        self.words_alone = 0.0
        """With `by_word`, how close the average word of the query comes to some page."""
        if len(cosines) > 1:
            best = cosines[1:].max(axis=1, initial=-1, where=words.index.live)
            self.words_alone = float(scale.closeness(best).sum()) / len(best)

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

    def __init__(self, sense: Sense, slots: Ints, *, by_word: bool) -> None:
        self.sense, self.slots = sense, slots
        rows = sense.vectors.rows if by_word else sense.vectors.rows[:1]
        columns, starts, sections = sense.meaning.space.to_chunks(sense.words.index, slots, rows.T)
        self.cosines = Cosines(columns[:, 0], starts, sections)
        closeness = np.maximum(sense.meaning.scales.passage.closeness(columns), 0)
        self.closeness, self._by_word = closeness[:, 0], closeness[:, 1:]
        self._starts, self._ends = starts[:-1], starts[1:]
        self._best: Floats = np.maximum.reduceat(self.closeness, self._starts)

    def best(self) -> Floats:
        return self._best

    def centroid(self) -> Floats:
        return np.maximum(self.sense.closeness[self.slots], 0)

    def passage(self) -> Floats:
        """The mean of the two closest chunks, which one lucky chunk cannot carry."""
        # An offset beyond any closeness sorts each page's chunks apart from the next page's.
        offsets = owners(self._ends - self._starts) * 128.0
        ranked = np.sort(self.closeness + offsets) - offsets
        return np.asarray(self._best + ranked[np.maximum(self._ends - 2, self._starts)]) / 2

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

    def least_met_word(self) -> float:
        """How close any chunk comes to the important word that is met least well."""
        shares = self.sense.word_shares
        if not (len(shares) and len(self._by_word)):
            return 0.0
        return float(self._by_word[:, shares >= 0.6 * shares.max()].max(axis=0).min())
