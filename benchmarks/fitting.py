"""Fits the blend: the order of pages, that of sections, abstaining, and confidence."""

import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from corpora import Corpus
from regression import listwise, logistic

from chops_engine.base.arrays import Bools, Floats
from chops_engine.base.stages import STAGES, Stage
from chops_engine.checks.targets import Target
from chops_engine.search.blend.features import PAGE_FEATURES, SECTION_FEATURES
from chops_engine.search.blend.ranker import BlendRanking
from chops_engine.search.blend.relevance import (
    confidence_features,
    is_unheard_of,
    relevance_features,
)
from chops_engine.search.blend.scoring import Values, page_weights, weighted_sum
from chops_engine.search.blend.weights import StageWeights
from chops_engine.search.searcher import Searcher

_L2 = 0.1
_L2_BETWEEN_KINDS = 0.5
_L2_LOGISTIC = 0.02
_EMPTIED = {"keyword": 0.025, "static": 0.011, "contextual": 0.007}
"""Sets the threshold: the share of real training queries that the model may answer with nothing.
Words alone cannot answer a query in other words, so the keyword stage loses little by it."""
_SMALL_SITES = (1, 3, 10)
_TRIED_ON_A_SMALL_SITE = 0.25
_EITHER_WAY = ("bias", "guessed", "site_size", "average_word", "no_word")
"""The features of relevance that may count against it."""
_FOR_A_PAGE = ("navigational", "prefix", "typo")
"""Where labels name sections, a case of these kinds that names none wants the top of its page."""
_DECIMALS = 3


class Example(NamedTuple):
    literal: bool
    pages: dict[str, Floats]
    right: Bools
    sections: list[tuple[Floats, Bools]]
    """For each expected page that says which sections are right: their features, and which."""
    relevance: dict[str, float]
    unheard_of: bool
    on_topic: bool
    small_site: bool


def gather(corpus: Corpus, stage: Stage) -> list[Example]:
    """The features of every training case, on the whole site and on small parts of it."""
    unfitted = {s: _unfitted(s) for s in STAGES}
    searcher = replace(corpus.searcher(stage), weights=unfitted)
    searcher = replace(searcher, settings=searcher.settings.with_knobs({"min_relevance": 0}))
    labelled = [(case, corpus.targets(case)) for case in corpus.training]
    has_sections = _names_a_section(target for _, targets in labelled for target in targets)
    examples = []
    for case, targets in labelled:
        by_section = _names_a_section(targets) or (has_sections and case.kind in _FOR_A_PAGE)
        examples.append(_example(searcher, case.q, targets, by_section))

    rng, index = random.Random(0), searcher.index
    main = [path for path in index.doc_ids if not index.page(path).edition]
    for case, targets in labelled:
        if not targets or rng.random() < _TRIED_ON_A_SMALL_SITE:
            kept = [target.page.path for target in targets[:1]]
            kept += rng.sample(main, min(len(main), rng.choice(_SMALL_SITES) - len(kept)))
            small = searcher.updated([], index.doc_ids.keys() - kept)
            example = _example(small, case.q, targets[:1], False)
            examples.append(example and example._replace(small_site=True))
    return list(filter(None, examples))


def _names_a_section(targets: Iterable[Target]) -> bool:
    return any(target.anchor for target in targets)


def _unfitted(stage: Stage) -> StageWeights:
    pages, unused = dict.fromkeys(PAGE_FEATURES[stage], 0.0), defaultdict[str, float](float)
    return StageWeights(pages, pages, unused, unused, unused)


def _example(searcher: Searcher, q: str, targets: list[Target], by_section: bool) -> Example | None:
    ranking = searcher.search(q)
    assert isinstance(ranking, BlendRanking)
    if ranking.scored is None or ranking.models.stage != searcher.stage:
        return None
    values = ranking.scored.values
    paths = [searcher.index.pages[doc].path for doc in values.matches.docs]
    return Example(
        values.is_literal,
        values.pages,
        np.isin(paths, [target.page.path for target in targets]),
        list(_section_lists(values, paths, targets)) if by_section else [],
        relevance_features(values),
        is_unheard_of(values, ranking.models.vectors),
        on_topic=bool(targets),
        small_site=False,
    )


def _section_lists(
    values: Values, paths: list[str], targets: list[Target]
) -> Iterator[tuple[Floats, Bools]]:
    table = np.array(list(values.sections.values())).T
    for page, path in enumerate(paths):
        own = [target for target in targets if target.page.path == path]
        wanted = [s for target in own for s in (target.sections() if target.anchor else [0])]
        rows = values.matches.pages == page
        if (right := np.isin(values.matches.sections[rows], wanted)).any():
            yield table[rows], right


def fit(examples: Sequence[Example], stage: Stage, without: Collection[str] = ()) -> StageWeights:
    whole = [example for example in examples if not example.small_site]
    literal, loose = _fit_pages(whole, PAGE_FEATURES[stage], without)
    names = SECTION_FEATURES[stage]
    lists = [each for example in whole for each in example.sections]
    free = np.array([f"section {name}" not in without for name in names])
    sections = _named(names, listwise(lists, np.eye(len(names)) * _L2, free))
    relevance = _fit_relevance(examples, _EMPTIED[stage])
    weights = StageWeights(literal, loose, sections, relevance, {})
    return weights._replace(confidence=_fit_confidence(whole, weights))


def _named(names: Sequence[str], weights: Floats) -> dict[str, float]:
    return dict(zip(names, weights.round(_DECIMALS).tolist(), strict=True))


def _fit_pages(
    examples: Sequence[Example], names: Sequence[str], without: Collection[str]
) -> list[dict[str, float]]:
    """The weights for literal and for loose queries, each drawn towards the other."""
    lists = []
    for example in examples:
        # What a fixed weight puts out of the running has nothing to teach.
        running = (example.pages["edition"] == 0) & (example.pages["spelling"] == 0)
        if example.right[running].any():
            values = np.array([example.pages[name][running] for name in names]).T
            halves = [values * example.literal, values * (not example.literal)]
            lists.append((np.hstack(halves), example.right[running]))
    coupling = np.array([[1, -1], [-1, 1]]) * _L2_BETWEEN_KINDS + np.eye(2) * _L2 / 2
    free = np.array([name not in without for name in names] * 2)
    weights = listwise(lists, np.kron(coupling, np.eye(len(names))), free)
    return [_named(names, half) for half in weights.reshape(2, -1)]


def _table(rows: Sequence[Mapping[str, float]]) -> tuple[list[str], Floats]:
    return list(rows[0]), np.array([list(row.values()) for row in rows])


def _fit_relevance(examples: Sequence[Example], emptied: float) -> dict[str, float]:
    # A literal query is always answered and an unheard-of one seldom, so the rest fit the model.
    judged = [example for example in examples if not (example.literal or example.unheard_of)]
    names, values = _table([example.relevance for example in judged])
    on_topic = np.array([example.on_topic for example in judged])
    weights = logistic(values, on_topic, _L2_LOGISTIC, np.isin(names, _EITHER_WAY))
    real = [example for example in examples if example.on_topic and not example.small_site]
    odds = np.sort((values @ weights)[on_topic & [not each.small_site for each in judged]])
    weights[names.index("bias")] -= odds[int(emptied * len(real))] - 0.01
    return _named(names, weights)


def scores_of(example: Example, weights: StageWeights) -> Floats:
    return weighted_sum(example.pages, page_weights(weights, example.literal, 1))


def _fit_confidence(examples: Sequence[Example], weights: StageWeights) -> dict[str, float]:
    rows, right = [], []
    for example in examples:
        scores = scores_of(example, weights)
        rows.append(confidence_features(example.relevance, scores, example.literal))
        right.append(example.right[scores.argmax()])
    names, values = _table(rows)
    signed = np.ones(len(names), np.bool_)
    return _named(names, logistic(values, np.array(right), _L2_LOGISTIC, signed))


def log_losses(examples: Sequence[Example], weights: StageWeights) -> list[float]:
    """For each query, minus the log of the chance that the softmax gives its right pages."""
    losses = []
    for example in examples:
        if example.right.any() and not example.small_site:
            chances = np.exp(scores_of(example, weights))
            losses.append(-float(np.log(chances[example.right].sum() / chances.sum())))
    return losses
