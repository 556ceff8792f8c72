"""The fourth step: a page's score is the weighted sum of its features."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats
from .candidates import Candidates
from .constants import CONSTANTS
from .features import FEATURES, MEANING, PAGE_FEATURES, SECTION_FEATURES, compute
from .matches import Matches
from .meaning import Models
from .weights import StageWeights


class Values(NamedTuple):
    """The features of some pages, by name."""

    candidates: Candidates
    matches: Matches
    pages: dict[str, Floats]
    sections: dict[str, Floats]
    """By row of `matches`."""

    @property
    def is_literal(self) -> bool:
        """Whether the query is in the site's own words, which one section has together."""
        return bool(self.matches.is_whole.any())


class Scored(NamedTuple):
    values: Values
    weights: dict[str, float]
    scores: Floats


def features_of(candidates: Candidates, models: Models) -> Values:
    first, docs, chunks_read = candidates
    terms, centroids = first.terms, first.centroids
    passages = models.encoding and models.encoding.passages(terms.query.text, docs, chunks_read)
    matches = Matches(terms, docs, models.vectors, centroids, passages)
    for_pages = (*PAGE_FEATURES[models.stage], *CONSTANTS.fixed_weights)
    for_sections = SECTION_FEATURES[models.stage]
    values = compute(matches, (*for_pages, *for_sections))
    pages = {
        name: matches.by_page(values[name]) if FEATURES[name].by_section else values[name]
        for name in for_pages
    }
    return Values(candidates, matches, pages, {name: values[name] for name in for_sections})


def page_weights(fitted: StageWeights, literal: bool, meaning_weight: float) -> dict[str, float]:
    weights = {**(fitted.literal if literal else fitted.loose), **CONSTANTS.fixed_weights}
    return {
        name: weight * meaning_weight if FEATURES[name].group == MEANING else weight
        for name, weight in weights.items()
    }


def weighted_sum(values: Mapping[str, Floats], weights: Mapping[str, float]) -> Floats:
    vector = np.array([weights[name] for name in values])
    scores: Floats = (vector @ np.array(list(values.values()))).round(CONSTANTS.digits)
    return scores


def score(values: Values, fitted: StageWeights, meaning_weight: float) -> Scored:
    weights = page_weights(fitted, values.is_literal, meaning_weight)
    return Scored(values, weights, weighted_sum(values.pages, weights))
