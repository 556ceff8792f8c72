"""Tells a query about the site from one about something else."""

import math
from collections.abc import Mapping

import numpy as np

from .meaning_signals import Sense
from .scoring import Signals

_LARGEST_FITTED = 400_000
"""In words. The model is not trusted to extrapolate to larger sites."""


def relevance_signals(signals: Signals, static: Sense | None) -> dict[str, float]:
    words, by_meaning = signals.words.words, signals.meaning
    query, index = words.query, words.index
    known = np.count_nonzero(words.df[words.major])
    found = {
        "bias": 1.0,
        "known_words": math.log1p(known),
        "no_word": float(not known),
        # The larger the site, the less it means that it has a word.
        "site_size": math.log1p(min(index.word_count, _LARGEST_FITTED)) / 10,
        "together": float(signals.words.together().max(initial=0)),
        "phrase": float(signals.values["phrase"].max(initial=0)),
        "guessed": float(bool(query.corrections) or query.cut_short),
    }
    if static and by_meaning:
        found["passage"] = float(by_meaning.best().max(initial=0))
        # Static vectors keep the register of a text, which the encoder is trained to ignore.
        found["register"] = static.whole_site()
        if by_meaning.sense is not static:
            found["subject"] = by_meaning.sense.whole_site()
        # Words too rare for the model's vocabulary are more often jargon than small talk.
        rare = [not static.meaning.space.embedder.knows(t.word) for t in query.terms if not t.minor]
        found["jargon"] = sum(rare) / len(rare)
        # A stray query has one word that fits the site well, and others that do not.
        alone = static.words_alone().tolist()
        found["average_word"], found["oddest_word"] = sum(alone) / len(alone), min(alone)
    return {name: round(value, 9) for name, value in found.items()}


def chance(signals: Mapping[str, float], weights: Mapping[str, float]) -> float:
    odds = sum(weights[name] * value for name, value in signals.items())
    return 1 / (1 + math.exp(min(-odds, 700)))


def log_odds(probability: float) -> float:
    probability = min(max(probability, 1e-9), 1 - 1e-9)
    return math.log(probability / (1 - probability))
