"""The fourth step: weighted sums of the features order the pages, and each page's sections."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats
from ...base.stages import Stage
from ...index.fields import Field
from .constants import CONSTANTS
from .features import FEATURES, MEANING, PAGE_FEATURES, SECTION_FEATURES, compute
from .matches import Matches
from .weights import StageWeights


class Values(NamedTuple):
    """The features of some pages, by name."""

    matches: Matches
    pages: dict[str, Floats]
    sections: dict[str, Floats]
    """By row of `matches`."""

    @property
    def is_literal(self) -> bool:
        """Whether the query is in the site's own words, which one section has together."""
        return bool(self.matches.is_whole.any())


def features_of(matches: Matches, stage: Stage) -> Values:
    for_pages, for_sections = (
        (*PAGE_FEATURES[stage], *CONSTANTS.fixed_weights),
        SECTION_FEATURES[stage],
    )
    values = compute(matches, (*for_pages, *for_sections))
    pages = {
        name: matches.by_page(values[name]) if FEATURES[name].by_section else values[name]
        for name in for_pages
    }
    return Values(matches, pages, {name: values[name] for name in for_sections})


def page_weights(fitted: StageWeights, literal: bool, meaning_weight: float) -> dict[str, float]:
    weights = {**(fitted.literal if literal else fitted.loose), **CONSTANTS.fixed_weights}
    return {
        name: weight * meaning_weight if FEATURES[name].group == MEANING else weight
        for name, weight in weights.items()
    }


def score(values: Mapping[str, Floats], weights: Mapping[str, float]) -> Floats:
    vector = np.array([weights[name] for name in values])
    scores: Floats = (vector @ np.array(list(values.values()))).round(CONSTANTS.digits)
    return scores


def best_sections(
    values: Values, weights: Mapping[str, float], pages: list[int]
) -> list[list[int]]:
    """For each page, its best section and those close behind it that answer by themselves."""
    matches, scores = values.matches, score(values.sections, weights)
    in_text = matches.own_tf - CONSTANTS.field_weights[Field.OUTLINE] * matches.in_field(
        Field.OUTLINE
    )
    answers = (in_text * (1 - matches.in_title[matches.pages]) > 0)[:, matches.terms.major].any(
        axis=1
    )
    answers |= values.sections["heading"] > 0
    if matches.passages:
        answers |= values.sections["chunk"] >= CONSTANTS.related
    leads = matches.by_page(scores)[matches.pages] - scores
    shown = ((leads == 0) | (answers & (leads <= CONSTANTS.section_tail))).nonzero()[0]
    shown = shown[leads[shown].argsort(kind="stable")]
    found: dict[int, list[int]] = {page: [] for page in pages}
    columns = matches.pages[shown], matches.sections[shown], answers[shown]
    for page, section, does_answer in zip(*(column.tolist() for column in columns), strict=True):
        best = found.get(page)
        if best is not None and (not best or (does_answer and section)):
            best.append(section)
    return [found[page][: CONSTANTS.sections] for page in pages]
