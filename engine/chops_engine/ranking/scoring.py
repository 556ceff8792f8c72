"""The blend's signals for a set of pages, and their weighted sum."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, owners
from ..settings import Stage
from .keyword_signals import Words, WordSignals
from .meaning_signals import MeaningSignals, Sense

_BY_WORDS = ("section", "title", "heading", "phrase", "near", "code", "defined", "links", "stub")
WORD_SIGNALS: dict[Stage, tuple[str, ...]] = {
    "keyword": (*_BY_WORDS, "summary", "prose", "inbound"),
    "static": _BY_WORDS,
    "contextual": _BY_WORDS,
}
MEANING_SIGNALS: dict[Stage, tuple[str, ...]] = {
    "keyword": (),
    "static": ("centroid", "opening", "best"),
    "contextual": ("each_word", "topic", "passage", "opening"),
}
EDITION = "edition"
EDITION_WEIGHT = 1.5
"""A translation or old version yields to the main one, other things being equal."""


class Signals(NamedTuple):
    """The signals of the pages in ascending `slots`. Each is the method of that name."""

    slots: Ints
    words: WordSignals
    meaning: MeaningSignals | None
    values: dict[str, Floats]

    @classmethod
    def of(cls, slots: Ints, stage: Stage, words: Words, sense: Sense | None) -> "Signals":
        by_words = WordSignals(words, slots)
        by_meaning = MeaningSignals(sense, slots) if sense else None
        values = {name: getattr(by_words, name)() for name in WORD_SIGNALS[stage]}
        values |= {name: getattr(by_meaning, name)() for name in MEANING_SIGNALS[stage]}
        values[EDITION] = words.index.in_edition[slots] * -1.0
        return cls(slots, by_words, by_meaning, values)

    def scores(self, weights: Mapping[str, float]) -> Floats:
        vector = np.array([weights[name] for name in self.values])
        return settled(vector @ np.array(list(self.values.values())))

    def best_sections(self, pages: list[int]) -> list[int]:
        """Where to open each page: at its top if the title says it all, else at the best fit."""
        starts = self.words.section_starts
        fit = self.words.section_scores
        if self.meaning:
            values, chunk_starts, sections = self.meaning.cosines
            closest = np.zeros(len(fit))
            np.maximum.at(
                closest, starts[owners(chunk_starts[1:] - chunk_starts[:-1])] + sections, values
            )
            literal = self.words.section_is_whole
            fit = fit + self.meaning.sense.meaning.scale.closeness(closest) + literal
        edges, titled = starts.tolist(), self.words.titled.tolist()
        fit = settled(fit)
        return [0 if titled[at] else int(fit[edges[at] : edges[at + 1]].argmax()) for at in pages]


def settled(scores: Floats) -> Floats:
    """Round away the last bits, which depend on the order of a sum, so that ties stay ties."""
    return scores.round(9)
