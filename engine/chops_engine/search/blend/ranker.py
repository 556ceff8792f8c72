"""The default ranker: a weighted sum of named signals.

Postings and centroids give every page a rough score. Only the most promising are then read word
by word and chunk by chunk, so the cost of a query hardly grows with the site.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from ...base.stages import STAGES, Stage
from ...base.wording import quoted
from ...config.settings import Settings
from ...index.index import Index
from ...text.analyzer import is_latin
from .. import filters
from ..query import parse
from ..ranking import DenseIndex, Evidence, Hit, Ranking, best_first
from . import reasons
from .keyword_signals import Words, WordSignals
from .meaning_signals import Sense
from .relevance import chance, log_odds, relevance_signals
from .scoring import FIXED_WEIGHTS, MEANING_SIGNALS, Signals, settled
from .weights import Weights, fitted

_CANDIDATES = 32
_COMPLETE = 16
_PROMISE_OF_MEANING = {"static": 0.7, "contextual": 1.2}
_TAIL = 4.0
"""Scores are log odds, so a page this far behind is some 50 times less likely to be wanted."""
_RELATED = 0.3
"""The closeness that a page needs to be listed without having any word of the query."""
_THIN = 0.1


class BlendRanking(Ranking):
    def __init__(
        self,
        text: str,
        index: Index,
        settings: Settings,
        dense: Mapping[Stage, DenseIndex],
        weights: Weights | None = None,
    ) -> None:
        super().__init__(text, index, STAGES[len(dense)])
        self._settings = settings
        meaning = dense.get(self.stage)
        self.parsed = query = parse(text, index, meaning.space.embedder.knows if meaning else None)
        self._allowed = filters.allowed(query, index) if query.is_filtered else index.live
        self.signals: Signals | None = None
        self.relevance = 1.0
        self.abstained = False
        if not query.terms or not index:
            if query.is_filtered:
                self.docs = [doc for doc in index.doc_ids.values() if self._allowed[doc]]
                self.scores = [0.0] * len(self.docs)
            return

        self.words = words = Words(query, index)
        self.stems = [t.stem for t in query.terms if not t.minor] + list(query.completions)
        self._foreign = self._is_foreign(meaning)
        self.scored_at: Stage = "keyword" if self._foreign else self.stage
        self._dense = dense
        self._sense = Sense(words, meaning) if meaning and not self._foreign else None
        self._table = (weights or fitted())[self.scored_at]

        promise = words.promise() - 0.3 * index.in_edition
        if self._sense:
            promise += _PROMISE_OF_MEANING[self.stage] * self._sense.closeness
        promise = settled(promise)
        eligible = (self._allowed if self._sense else self._allowed & (words.bm25f > 0)).nonzero()[
            0
        ]
        chosen = _most_promising(index, eligible, promise, _CANDIDATES)
        # Pages with every word are candidates however far off they are in meaning.
        complete = (self._allowed & words.present[words.major].all(axis=0)).nonzero()[0]
        self._rank(_union(chosen, _most_promising(index, complete, promise, _COMPLETE)))
        if self.abstained and len(complete) > _COMPLETE:
            # Before answering with nothing, make sure that no section holds all the words.
            whole = complete[WordSignals(words, complete).whole]
            if len(whole):
                self._rank(_union(chosen, _most_promising(index, whole, promise, _COMPLETE)))

    def _rank(self, candidates: Ints) -> None:
        self.signals = signals = self._signals(candidates)
        self.literal = bool(signals.words.whole.any())
        self._weights = {
            **(self._table.literal if self.literal else self._table.loose),
            **FIXED_WEIGHTS,
        }
        for name in MEANING_SIGNALS[self.scored_at]:
            self._weights[name] *= self._settings.meaning_weight
        self._scores = signals.scores(self._weights)
        self._order = best_first(self.index, candidates, self._scores)

        self.abstained = False
        if not (self.literal or self._foreign or self.parsed.phrases):
            self.relevance = chance(self.relevance_signals(), self._table.relevance)
            self.abstained = self.relevance < self._settings.min_relevance
        if not self.abstained:
            listed = self._order[self._worth_listing(signals)[self._order]]
            self.docs, self.scores = candidates[listed].tolist(), self._scores[listed].tolist()

    def relevance_signals(self) -> dict[str, float]:
        assert self.signals
        static = self._sense
        if self.scored_at == "contextual":
            static = Sense(self.words, self._dense["static"])
        return relevance_signals(self.signals, static)

    def _signals(self, docs: Ints) -> Signals:
        return Signals.of(docs, self.scored_at, self.words, self._sense)

    def _is_foreign(self, meaning: DenseIndex | None) -> bool:
        """Whether the query is in a language that the model and the fitted weights do not know."""
        index, words = self.index, self.words
        if meaning and not meaning.english_only:
            return False
        if index.mostly_foreign or not is_latin(self.parsed.text):
            return True
        best = (words.bm25f == words.bm25f.max()).nonzero()[0]
        if not index.foreign[best].all() or words.coverage[best].max() < 0.5:
            return False
        # It is, if a word of it occurs only in pages that are not English.
        return bool(((words.df > 0) & ~words.present[:, ~index.foreign].any(axis=1)).any())

    def _worth_listing(self, signals: Signals) -> Bools:
        related = self.words.any_in(signals.docs)
        if signals.meaning:
            related |= signals.meaning.best() >= _RELATED
        close = self._scores >= self._scores.max(initial=-math.inf) - _TAIL
        exact = signals.words.whole | bool(self.parsed.phrases)
        listed: Bools = exact | (close & related)
        return listed

    def _sections(self, docs: list[int]) -> list[int]:
        if self.signals is None:
            return [0] * len(docs)
        return self.signals.best_sections(self.signals.docs.searchsorted(docs).tolist())

    def _locate(self, doc: int) -> tuple[Signals, int]:
        """A page's signals, from the same code whether or not it was a candidate."""
        assert self.signals
        at = int(self.signals.docs.searchsorted(doc))
        if doc in self.signals.docs[at : at + 1]:
            return self.signals, at
        return self._signals(np.array([doc])), 0

    def margin(self, paths: Sequence[str]) -> float | None:
        if self.signals is None:
            return None
        if not paths:
            floor = self._settings.min_relevance
            return (
                None
                if self.docs or not self.abstained
                else log_odds(floor) - log_odds(self.relevance)
            )
        own = [self.index.doc_ids[path] for path in paths]
        ranked = zip(
            self.signals.docs[self._order].tolist(),
            self._scores[self._order].tolist(),
            strict=True,
        )
        scores = dict(ranked)
        rival = next((score for doc, score in scores.items() if doc not in own), None)
        best = max((scores[doc] for doc in own if doc in scores), default=None)
        return None if rival is None or best is None or self.abstained else float(best - rival)

    def is_thin(self, margin: float) -> bool:
        return margin < _THIN

    def notes(self) -> list[str]:
        query = self.parsed
        notes = [f"searched for '{new}', not '{old}'" for old, new in query.corrections.items()]
        if query.cut_short and query.completions:
            notes.append(f"completed the last word to {quoted(query.completions.values())}")
        if query.is_filtered:
            notes.append(f"filters allow {int(self._allowed.sum())} of {len(self.index)} pages")
        if self.signals is None:
            return notes
        if unknown := [
            t.word for t, df in zip(query.terms, self.words.df, strict=True) if not (df or t.minor)
        ]:
            notes.append(f"no page has {quoted(unknown)}")
        if self.scored_at != self.stage:
            notes.append("ranked by words alone, since the model reads only English")
        if self.abstained:
            notes.append(
                f"taken to be off topic: the chance that it is about this site is "
                f"{math.floor(self.relevance * 100)}%, and min_relevance asks for "
                f"{self._settings.min_relevance:.0%}"
            )
        return notes

    def evidence(self, path: str) -> Evidence:
        doc = self.index.doc_ids[path]
        page = self.index.pages[doc]
        if self.signals is None:
            return Evidence(Hit(page, 0.0, 0), [], {})
        signals, at = self._locate(doc)
        hit = Hit(page, float(signals.scores(self._weights)[at]), signals.best_sections([at])[0])
        evidence = reasons.tell(signals, at, hit, self._weights)
        if not self._allowed[doc]:
            return evidence._replace(details=["a filter or phrase of the query rules it out"])
        return evidence


def _most_promising(index: Index, docs: Ints, promise: Floats, count: int) -> Ints:
    if len(docs) > count:
        values = promise[docs]
        docs = docs[values >= np.partition(values, -count)[-count]]
    if len(docs) > count:
        docs = docs[best_first(index, docs, promise[docs])[:count]]
    return docs


def _union(some: Ints, others: Ints) -> Ints:
    return np.array(sorted({*some.tolist(), *others.tolist()}), np.intp)
