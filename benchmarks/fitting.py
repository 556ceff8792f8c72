"""Fits the blend's weights: a listwise softmax for the order, a logistic model for abstaining."""

import random
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from corpora import Corpus

from chops_engine.base.arrays import Bools, Floats
from chops_engine.base.stages import STAGES, Stage
from chops_engine.search.blend.ranker import BlendRanking
from chops_engine.search.blend.scoring import MEANING_SIGNALS, WORD_SIGNALS
from chops_engine.search.blend.weights import StageWeights
from chops_engine.search.searcher import Searcher

_L2 = 0.15
_L2_BETWEEN_KINDS = 0.15
_L2_RELEVANCE = 0.02
_EMPTIED = {"keyword": 0.05, "static": 0.015, "contextual": 0.012}
"""Sets the threshold: the share of real training queries that may return nothing. Words alone
cannot answer a query whose words the site lacks, so the keyword stage loses little by it."""
_SMALL_SITES = (1, 3, 10)


class Example(NamedTuple):
    literal: bool
    values: Floats
    """A row for each candidate and a column for each signal."""
    right: Bools
    relevance: dict[str, float]
    on_topic: bool
    small_site: bool


def signal_names(stage: Stage) -> tuple[str, ...]:
    return WORD_SIGNALS[stage] + MEANING_SIGNALS[stage]


def gather(corpus: Corpus, stage: Stage) -> list[Example]:
    """The signals of every training case, on the whole site and on small parts of it."""
    unfitted: dict[str, float] = defaultdict(
        float, dict.fromkeys((n for s in STAGES for n in signal_names(s)), 0)
    )
    weights = dict.fromkeys(STAGES, StageWeights(unfitted, unfitted, unfitted))
    searcher = replace(corpus.searcher(stage), weights=weights)
    index = searcher.index
    examples = [
        _example(searcher, case.q, corpus.expected(case), False) for case in corpus.training
    ]

    rng = random.Random(0)
    main = [path for path in index.doc_ids if not index.page(path).edition]
    for case in corpus.training:
        if not case.expect or rng.random() < 0.3:
            expected = corpus.expected(case)[:1]
            kept = {
                *expected,
                *rng.sample(main, min(len(main), rng.choice(_SMALL_SITES) - len(expected))),
            }
            small = replace(searcher, index=index.updated([], index.doc_ids.keys() - kept))
            examples.append(_example(small, case.q, expected, True))
    return list(filter(None, examples))


def _example(searcher: Searcher, query: str, expected: list[str], small: bool) -> Example | None:
    ranking = searcher.search(query)
    assert isinstance(ranking, BlendRanking)
    if ranking.signals is None or ranking.scored_at != searcher.stage:
        return None
    pages = [searcher.index.pages[doc] for doc in ranking.signals.docs]
    main = np.array([not page.edition for page in pages], np.bool_)
    values = np.array([ranking.signals.values[name] for name in signal_names(searcher.stage)]).T
    right = np.array([page.path in expected for page in pages], np.bool_)
    return Example(
        ranking.literal,
        values[main],
        right[main],
        ranking.relevance_signals(),
        bool(expected),
        small,
    )


def fit(examples: Sequence[Example], stage: Stage, without: Collection[str] = ()) -> StageWeights:
    names = signal_names(stage)
    free = np.array([name not in without for name in names] * 2)
    literal, loose = _fit_order(examples, len(names), free).round(3).reshape(2, -1).tolist()
    return StageWeights(
        dict(zip(names, literal, strict=True)),
        dict(zip(names, loose, strict=True)),
        _fit_relevance(examples, _EMPTIED[stage]),
    )


def _newton(
    derivatives: Callable[[Floats], tuple[Floats, Floats]],
    penalty: Floats,
    free: Bools,
    signed: Bools,
) -> Floats:
    """Minimise a loss plus a quadratic penalty. Only `signed` weights may be negative."""
    weights = np.zeros(len(free))
    for _ in range(100):
        gradient, hessian = derivatives(weights)
        gradient, hessian = gradient + penalty @ weights, hessian + penalty
        moving = free & (signed | (weights > 0) | (gradient < 0))
        step = np.linalg.solve(hessian[np.ix_(moving, moving)], gradient[moving])
        before = weights.copy()
        weights[moving] -= step * min(0.9, 4 / max(1e-9, np.abs(step).max()))
        weights = np.where(signed, weights, np.maximum(weights, 0))
        if np.abs(weights - before).max() < 1e-4:
            break
    return weights


def _fit_order(examples: Sequence[Example], count: int, free: Bools) -> Floats:
    """No weight is negative, so no explanation ever marks a page down for matching."""
    usable = [example for example in examples if example.right.any() and not example.small_site]
    shape = len(usable), max(len(example.right) for example in usable)
    values: Floats = np.zeros((*shape, 2, count))
    real, right = np.zeros(shape, np.bool_), np.zeros(shape, np.bool_)
    for row, example in enumerate(usable):
        size = len(example.right)
        values[row, :size, int(not example.literal)] = example.values
        real[row, :size], right[row, :size] = True, example.right
    values = values.reshape(*shape, -1)
    flat = values.reshape(-1, 2 * count)

    def derivatives(weights: Floats) -> tuple[Floats, Floats]:
        scores = np.where(real, values @ weights, -np.inf)
        chances = np.exp(scores - scores.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        wanted = (chances + 1e-300) * right
        wanted /= wanted.sum(axis=1, keepdims=True)
        means = np.einsum("qk,qkn->qn", chances, values)
        return (chances - wanted).ravel() @ flat, (
            flat * chances.reshape(-1, 1)
        ).T @ flat - means.T @ means

    coupling = np.array([[1, -1], [-1, 1]]) * _L2_BETWEEN_KINDS + np.eye(2) * _L2 / 2
    return _newton(
        derivatives, np.kron(coupling, np.eye(count)), free, np.zeros(2 * count, np.bool_)
    )


def _fit_relevance(examples: Sequence[Example], emptied: float) -> dict[str, float]:
    # A literal query is always answered, so the model only ever judges the others.
    judged = [example for example in examples if not example.literal]
    names = list(judged[0].relevance)
    values = np.array([list(example.relevance.values()) for example in judged])
    on_topic = np.array([example.on_topic for example in judged])

    def derivatives(weights: Floats) -> tuple[Floats, Floats]:
        chances = 1 / (1 + np.exp(-values @ weights))
        return (chances - on_topic) @ values, (values.T * chances * (1 - chances)) @ values

    signed = np.array(
        [name in ("bias", "guessed", "site_size", "average_word", "no_word") for name in names]
    )
    weights = _newton(
        derivatives, np.eye(len(names)) * _L2_RELEVANCE, np.ones(len(names), np.bool_), signed
    )
    whole_site = np.array([not example.small_site for example in judged])
    real = sum(example.on_topic and not example.small_site for example in examples)
    odds = np.sort((values @ weights)[on_topic & whole_site])
    weights[names.index("bias")] -= odds[int(emptied * real)] - 0.01
    return dict(zip(names, weights.round(3).tolist(), strict=True))


def log_losses(examples: Sequence[Example], weights: StageWeights) -> list[float]:
    """For each query, minus the log of the chance that the softmax gives its right pages."""
    losses = []
    for example in examples:
        if example.right.any() and not example.small_site:
            table = weights.literal if example.literal else weights.loose
            chances = np.exp(example.values @ np.array(list(table.values())))
            losses.append(-float(np.log(chances[example.right].sum() / chances.sum())))
    return losses
