"""Tells a query about the site from one about something else."""

import math
from collections.abc import Mapping

from .meaning_signals import Sense
from .scoring import Signals


def relevance_signals(signals: Signals, static: Sense | None) -> dict[str, float]:
    words, by_meaning = signals.words.words, signals.meaning
    query, live = words.query, words.index.live
    found = {
        "bias": 1.0,
        "known": float((words.df[words.major] > 0).mean()),
        "together": float(signals.words.together().max(initial=0)),
        "phrase": float(signals.values["phrase"].max(initial=0)),
        "guessed": float(bool(query.corrections) or query.cut_short),
    }
    if static and by_meaning:
        # Static vectors keep the register of a text, which the encoder is trained to ignore.
        found["nearest_page"] = float(static.closeness[live].max())
        found["whole_site"] = float(by_meaning.sense.closeness[live].mean())
        if by_meaning.sense is not static:
            found["least_met_word"] = by_meaning.least_met_word()
    return {name: round(value, 9) for name, value in found.items()}


def chance(signals: Mapping[str, float], weights: Mapping[str, float]) -> float:
    odds = sum(weights[name] * value for name, value in signals.items())
    return 1 / (1 + math.exp(min(-odds, 700)))


def log_odds(probability: float) -> float:
    probability = min(max(probability, 1e-9), 1 - 1e-9)
    return math.log(probability / (1 - probability))
