"""The blend's signals for a set of pages, and their weighted sum."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats, Ints, owners
from ...base.stages import Stage
from .keyword_signals import Words, WordSignals
from .meaning_signals import MeaningSignals, Sense

_BY_WORDS = ("section", "title", "heading", "phrase", "code", "links")
WORD_SIGNALS: dict[Stage, tuple[str, ...]] = {
    "keyword": (*_BY_WORDS, "summary", "prose", "inbound", "overview"),
    "static": (*_BY_WORDS, "near", "stub"),
    "contextual": (*_BY_WORDS, "near", "narrow", "summary", "defined", "overview"),
}
MEANING_SIGNALS: dict[Stage, tuple[str, ...]] = {
    "keyword": (),
    "static": ("centroid", "opening", "best"),
    "contextual": ("each_word", "passage", "opening"),
}
FIXED_WEIGHTS = {"edition": 3.0, "spelling": 3.0}
"""Preferences that are a matter of design, and too rarely at stake in the labels to be fitted."""


class Signals(NamedTuple):
    """The signals of the pages in ascending `docs`. Each is the method of that name."""

    docs: Ints
    words: WordSignals
    meaning: MeaningSignals | None
    values: dict[str, Floats]

    @classmethod
    def of(cls, docs: Ints, stage: Stage, words: Words, sense: Sense | None) -> "Signals":
        by_words = WordSignals(words, docs)
        by_meaning = MeaningSignals(sense, docs, by_word=stage == "contextual") if sense else None
        values = {name: getattr(by_words, name)() for name in WORD_SIGNALS[stage]}
        values |= {name: getattr(by_meaning, name)() for name in MEANING_SIGNALS[stage]}
        values |= {name: getattr(by_words, name)() for name in FIXED_WEIGHTS}
        return cls(docs, by_words, by_meaning, values)

    def scores(self, weights: Mapping[str, float]) -> Floats:
        vector = np.array([weights[name] for name in self.values])
        return settled(vector @ np.array(list(self.values.values())))

    def best_sections(self, pages: list[int]) -> list[int]:
        """Where to open each page: at its top if the title says it all, else at the best fit."""
        starts = self.words.section_starts
        fit = self.words.section_scores
        if self.meaning:
            _, chunk_starts, sections = self.meaning.cosines
            closest = np.zeros(len(fit))
            np.maximum.at(
                closest,
                starts[owners(chunk_starts[1:] - chunk_starts[:-1])] + sections,
                self.meaning.closeness,
            )
            literal = self.words.section_is_whole
            fit = fit + closest + literal
        edges, titled = starts.tolist(), self.words.titled.tolist()
        fit = settled(fit)
        return [0 if titled[at] else int(fit[edges[at] : edges[at + 1]].argmax()) for at in pages]


def settled(scores: Floats) -> Floats:
    """Round away the last bits, which depend on the order of a sum, so that ties stay ties."""
    return scores.round(9)
