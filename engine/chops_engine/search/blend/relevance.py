"""Two logistic models: whether the site answers a query at all, and whether its winner does."""

import math
from collections.abc import Mapping

import numpy as np

from ...base.arrays import Floats
from ...index.reader import PageVectors
from .constants import CONSTANTS
from .scoring import Values

_BEST_OF = ("section", "passage", "phrase", "verbatim", "centroid", "closest", "each_word")
_LARGEST_EXPONENT = 700
_LEAST_CHANCE = 1e-9


def relevance(values: Values, vectors: PageVectors | None, weights: Mapping[str, float]) -> float:
    """The chance that the query is about the site."""
    if values.is_literal or values.matches.terms.query.phrases:
        return 1.0
    if not is_unheard_of(values, vectors):
        return chance(relevance_features(values), weights)
    # Only the encoder can make sense of a word from its pieces.
    if values.matches.passages:
        return chance(relevance_features(values), weights, CONSTANTS.unheard_of_odds)
    return 0.0


def is_unheard_of(values: Values, vectors: PageVectors | None) -> bool:
    """Whether no page holds any word of the query, and the model does not know them either."""
    terms = values.matches.terms
    words = (term.word for term in terms.query.terms if not term.minor)
    return not terms.df.any() and not (vectors and any(map(vectors.knows, words)))


def relevance_features(values: Values) -> dict[str, float]:
    """What tells a query about the site from one about something else."""
    matches = values.matches
    terms, documents = matches.terms, matches.documents
    query, known = terms.query, int(np.count_nonzero(terms.df))
    found = {
        "bias": 1.0,
        "known_words": math.log1p(known),
        "no_word": float(not known),
        # A sentence matches less closely than its keywords would.
        "stop_words": math.log1p(terms.count - int(terms.major.sum())),
        # The larger the site, the less it means that it has a word.
        "site_size": math.log1p(min(documents.word_count, CONSTANTS.largest_fitted_site)),
        "guessed": float(bool(query.corrections) or query.cut_short),
        **{name: float(values.pages[name].max()) for name in _BEST_OF if name in values.pages},
    }
    if matches.centroids is not None:
        # A stray query has one word that fits the site well, and others that do not.
        alone = matches.centroids_by_word.values.max(axis=1).tolist() or [0.0]
        found["average_word"], found["oddest_word"] = sum(alone) / len(alone), min(alone)
    if matches.passages:
        # The summaries of the candidates stand for the site's subject.
        found["subject"] = float(matches.passages.similarities.whole[:, 0].mean())
    return {name: round(value, CONSTANTS.digits) for name, value in found.items()}


def confidence_features(
    relevance: Mapping[str, float], scores: Floats, literal: bool
) -> dict[str, float]:
    """What tells whether the first result is right. A score alone does not; a lead helps."""
    best = float(scores.max())
    return {
        **relevance,
        "literal": float(literal),
        "best": min(best, CONSTANTS.fixed_weights["keyword"]),
        "lead": float(1 / np.exp(scores - best).sum()),
    }


def chance(
    features: Mapping[str, float], weights: Mapping[str, float], against: float = 0
) -> float:
    odds = sum(weights[name] * value for name, value in features.items()) - against
    return 1 / (1 + math.exp(min(-odds, _LARGEST_EXPONENT)))


def log_odds(probability: float) -> float:
    probability = min(max(probability, _LEAST_CHANCE), 1 - _LEAST_CHANCE)
    return math.log(probability / (1 - probability))
