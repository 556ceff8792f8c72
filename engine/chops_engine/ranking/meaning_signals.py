"""Evidence from one model's vectors, on the scale that all models share."""

from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints, owners
from ..index.index import Index
from ..index.vectors import UNIT, Cosines
from .keyword_signals import Words
from .ranking import Meaning

_SHARED = 0.9
"""How much of what all of a site's pages have in common is discounted."""


class Sense:
    """The query's vector against every page's centroid."""

    def __init__(self, words: Words, meaning: Meaning) -> None:
        self.words, self.meaning = words, meaning
        self.index: Index = words.index
        self.vectors = meaning.space.embedder.embed_query(words.query.text)
        self.cosines = meaning.space.to_centroids(self.index, self.vectors.rows[0])

    def promise(self) -> Floats:
        return self.meaning.scale.closeness(self.cosines)

    def word_shares(self) -> Floats:
        """The weight of each word that the model saw, by its rarity on this site."""
        query, shares = self.words.query, self.words.shares.tolist()
        by_word = {term.word: share for term, share in zip(query.terms, shares, strict=True)}
        usual = max(shares)
        weights = np.array([by_word.get(word.lower(), usual) for word in self.vectors.words]) ** 0.5
        return np.asarray(weights / max(weights.sum(), 1e-9))


class MeaningSignals:
    """The query's vectors against the chunks of a few pages."""

    def __init__(self, sense: Sense, slots: Ints) -> None:
        self.sense, self.slots = sense, slots
        self._closeness = sense.meaning.scale.closeness
        self._columns = sense.meaning.space.to_chunks(sense.index, slots, sense.vectors.rows.T)
        self.cosines = Cosines(self._columns.values[:, 0], *self._columns[1:])

    @cached_property
    def _best(self) -> Floats:
        return self._columns.best()

    def best(self) -> Floats:
        return self._closeness(self._best[:, 0])

    def passage(self) -> Floats:
        """The mean of the two closest chunks, which one lucky chunk cannot carry."""
        values, starts, _ = self.cosines
        lengths = starts[1:] - starts[:-1]
        # Cosines lie within ±1, so an offset of 4 per page sorts each page's chunks apart.
        offsets = owners(lengths) * 4.0
        ranked = np.sort(values + offsets) - offsets
        second = ranked[np.maximum(starts[1:] - 2, starts[:-1])]
        return self._closeness((self._best[:, 0] + second) / 2)

    def opening(self) -> Floats:
        """The closer of the page's summary and its first passage."""
        values, starts, _ = self.cosines
        first = starts[:-1]
        return self._closeness(
            np.maximum(values[first], values[np.minimum(first + 1, starts[1:] - 1)])
        )

    def each_word(self) -> Floats:
        """How close each query word comes to some chunk: late interaction, as in ColBERT."""
        return self._closeness(self._best[:, 1:]) @ self.sense.word_shares()

    def topic(self) -> Floats:
        """The cosine to the page's centroid, once the site's own subject is taken out of both."""
        sense = self.sense
        direction, to_centre = sense.meaning.space.centre(sense.index)
        page, query = to_centre[self.slots], float(sense.vectors.rows[0] @ direction) / UNIT**2
        shared = _SHARED * len(sense.index) / (len(sense.index) + 1)
        lengths = np.sqrt((1 - shared * page**2) * (1 - shared * query**2))
        return np.asarray(2 * (sense.cosines[self.slots] - shared * page * query) / lengths)

    def centroid(self) -> Floats:
        return self._closeness(self.sense.cosines[self.slots])
