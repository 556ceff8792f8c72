"""The pages' centroids, as small integers: each cluster's mean, and how its pages differ from it.

A query reads the clusters that suit it best. Every other page counts as its cluster's mean.
"""

import functools
import math
from collections.abc import Iterable, Sequence
from typing import TypedDict

import numpy as np

from ...base.arrays import Floats, Ints, owners, starts_of
from ...index.dense import DenseIndex
from ...index.reader import Documents, WordSimilarities
from ...models.embedder import UNIT
from ...models.scale import Scale
from ...search.blend.constants import CONSTANTS
from ...search.query import STOP_WORDS
from ...text.analyzer import Analyzer
from . import word_vectors
from .clusters import PROBES
from .columns import pack
from .folders import Input, Output
from .terms import Terms, Word
from .word_lists import Lists, WordLists, start_key, write_lists
from .word_vectors import WordVectors

_STEPS = 3.5
"""How many steps make the usual size of a coordinate, which is 1 / sqrt(dims)."""
_FINER = 2
"""A site of one cluster has bytes to spare."""
_MEAN_STEP = 2
"""Every visitor fetches every mean, so they are coarser."""
_LARGEST = 127


class Model(TypedDict):
    folder: str
    probes: int
    dims: int
    unit: int
    """The length of a page's vector."""
    meanStep: int
    scale: Sequence[float]
    englishOnly: bool
    tokens: Lists
    longestWord: int


def write_vectors(
    output: Output, dense: DenseIndex, clusters: list[Floats], words: WordVectors
) -> tuple[Model, bytes]:
    """`clusters` holds the centroids of each. Also returns the means."""
    dims = dense.space.embedder.dims
    unit = round(_STEPS * math.sqrt(dims) * (_FINER if len(clusters) == 1 else 1))
    means, contents = [], []
    for centroids in clusters:
        steps = centroids.astype(np.float64) * unit
        mean = _rounded(steps.mean(axis=0) / (UNIT * _MEAN_STEP))
        means.append(mean.tobytes())
        contents.append(pack(_rounded(steps / UNIT - mean * float(_MEAN_STEP)).tobytes()))
    tokens = dict.fromkeys(words.words[: words.token_count], 0)
    model = Model(
        folder=output.add("vectors", contents),
        probes=PROBES,
        dims=dims,
        unit=unit,
        meanStep=_MEAN_STEP,
        scale=dense.scales.page,
        englishOnly=dense.english_only,
        tokens=write_lists(output, "tokens", tokens, lambda token: [start_key(token)]),
        longestWord=word_vectors.LONGEST_WORD,
    )
    return model, b"".join(means)


def _rounded(values: Floats) -> Ints:
    return np.rint(values).clip(-_LARGEST, _LARGEST).astype(np.int8)


class Space:
    """The published vectors of words and pages."""

    def __init__(
        self,
        source: Input,
        model: Model,
        terms: Terms,
        analyzer: Analyzer,
        sizes: Ints,
        means: bytes,
    ) -> None:
        self.model, self.analyzer, self.sizes = model, analyzer, sizes
        self._source, self._terms = source, terms
        self._tokens = WordLists(source, model["tokens"])
        self.means = self._rows(means) * model["meanStep"]
        self.cluster = functools.cache(self._read)

    def _rows(self, data: bytes) -> Floats:
        return np.frombuffer(data, np.int8).reshape(-1, self.model["dims"]).astype(np.float64)

    def _read(self, number: int) -> Floats:
        differences = self._rows(next(self._source.columns(self.model["folder"], number)))
        return np.asarray(self.means[number] + differences)

    def word(self, word: str) -> Word | None:
        return self._terms.entry(self.analyzer.stem(word)).words.get(word)

    def embed(self, word: str) -> Floats:
        found = [self.word(word)]
        if not found[0]:
            tokens = word_vectors.tokens_of(word, lambda t: t in self._tokens.under(start_key(t)))
            found = list(map(self.word, tokens))
        total = np.zeros(self.model["dims"])
        for each in found:
            if each and each.scale:
                total += word_vectors.decoded(each.scale, each.codes, len(total))
        return total


class PublishedVectors:
    """The `PageVectors` of one search."""

    def __init__(self, space: Space, documents: Documents) -> None:
        self._space, self._documents = space, documents
        self._firsts = starts_of(space.sizes)[:-1]
        self._probed: list[int] = []

    @property
    def english_only(self) -> bool:
        return self._space.model["englishOnly"]

    def knows(self, word: str) -> bool:
        found = self._space.word(word)
        return bool(found and found.is_token)

    def similarities(self, text: str, keyword_scores: Floats) -> Floats:
        space, documents = self._space, self._documents
        words = self._words(text)
        # Without stop words, the browser need not wait for theirs before it asks for clusters.
        subject = self._sum(word for word in words if word not in STOP_WORDS)
        by_words = keyword_scores - CONSTANTS.first_pass_edition * documents.in_edition
        promise = self._cosines(space.means, subject) + np.maximum.reduceat(by_words, self._firsts)
        ranked = np.argsort(-promise.round(CONSTANTS.digits), kind="stable")
        self._probed = ranked[documents.live[self._firsts[ranked]]][
            : space.model["probes"]
        ].tolist()
        return self._similarities(self._sum(words))

    def word_similarities(self, text: str, docs: Ints) -> WordSimilarities:
        words = self._words(text)
        values = [self._similarities(self._space.embed(word))[docs] for word in words]
        return WordSimilarities(words, np.reshape(values, (len(words), len(docs))))

    def closest_chunk(self, text: str, doc: int) -> None:
        return None

    def _words(self, text: str) -> list[str]:
        return [word for piece in text.split() for word in self._space.analyzer.words(piece)[0]]

    def _sum(self, words: Iterable[str]) -> Floats:
        return sum(map(self._space.embed, words), np.zeros(self._space.model["dims"]))

    def _cosines(self, rows: Floats, vector: Floats) -> Floats:
        """The products are whole numbers, so any order of summing gives the same."""
        length = math.sqrt(vector @ vector) or 1
        return np.asarray(rows @ vector / (length * self._space.model["unit"]))

    def _similarities(self, vector: Floats) -> Floats:
        space = self._space
        cosines = self._cosines(space.means, vector)[owners(space.sizes)]
        for number in self._probed:
            first, pages = self._firsts[number], space.cluster(number)
            cosines[first : first + len(pages)] = self._cosines(pages, vector)
        return Scale(*space.model["scale"]).closeness(cosines)
