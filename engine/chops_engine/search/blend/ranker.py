"""The default ranker. A search is five steps: parse, select, compute features, score, cut.

Only the candidates are read word by word and chunk by chunk, so the cost of a query hardly grows
with the site.
"""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats, Ints
from ...base.stages import Stage
from ...base.wording import quoted
from ...config.settings import Settings
from ...index.dense import DenseReader
from ...index.reader import PageVectors, Reader
from ...text.analyzer import is_latin
from .. import filters
from ..query import parse
from ..ranking import Evidence, Hit, Ranking, Reason, best_first
from . import candidates, evidence, relevance
from .constants import CONSTANTS
from .matches import Matches, Passages
from .scoring import Values, best_sections, features_of, page_weights, score
from .terms import QueryPostings, shortened
from .weights import Weights, fitted


class Encoding(NamedTuple):
    """The contextual stage: static vectors shortlist chunks, and the encoder reads only those."""

    static: DenseReader
    encoder: DenseReader

    def passages(self, text: str, docs: Ints, budgets: Mapping[int, int]) -> Passages:
        counts = np.array([budgets.get(doc, CONSTANTS.chunks_read[-1]) for doc in docs.tolist()])
        shortlist = self.static.shortlist(text, docs, counts)
        return Passages(shortlist, self.encoder.chunk_similarities(text, docs, shortlist))


class Scored(NamedTuple):
    values: Values
    budgets: Mapping[int, int]
    weights: dict[str, float]
    scores: Floats
    relevance: float
    """The chance that the query is about the site."""


class BlendRanking(Ranking):
    def __init__(
        self,
        text: str,
        index: Reader,
        settings: Settings,
        vectors: PageVectors | None = None,
        encoding: Encoding | None = None,
        weights: Weights | None = None,
    ) -> None:
        super().__init__(text, index, _stage(vectors, encoding))
        self._settings = settings
        self.scored: Scored | None = None
        self.abstained = False
        self.parsed = query = shortened(parse(text, index, vectors.knows if vectors else None))
        self._allowed = filters.allowed(query, index)
        if not query.terms or not index.doc_ids:
            if query.is_filtered:
                self.docs = [doc for doc in index.doc_ids.values() if self._allowed[doc]]
                self.scores = [0.0] * len(self.docs)
            return

        if encoding:
            encoding.encoder.expect(query.text)  # It runs on another core meanwhile.
        self.terms = terms = QueryPostings(query, index)
        self.stems = [
            stem for stem, term in zip(terms.stems, terms.term_of, strict=True) if terms.major[term]
        ]
        self._foreign = _is_foreign(terms, encoding.encoder if encoding else vectors)
        self.vectors, self._encoding = (None, None) if self._foreign else (vectors, encoding)
        self.scored_at = _stage(self.vectors, self._encoding)
        self._fitted = (weights or fitted())[self.scored_at]

        by_words = candidates.keyword_scores(terms)
        self._centroids = self.vectors.similarities(query.text, by_words) if self.vectors else None
        first = candidates.first_pass(terms, by_words, self._centroids)
        eligible = self._allowed if self.vectors else self._allowed & (terms.bm25f > 0)
        complete = candidates.complete_pages(terms, self._allowed)
        docs = candidates.select(terms, first, eligible, complete)
        if not len(docs):
            return
        self.scored = scored = self._score(docs, first)
        if self._is_off_topic(scored) and len(complete) > CONSTANTS.complete_candidates:
            # Before answering with nothing, make sure that no section holds all the words.
            if len(whole := complete[Matches(terms, complete).is_whole]):
                docs = candidates.select(terms, first, eligible, whole)
                self.scored = scored = self._score(docs, first)
        self.abstained = self._is_off_topic(scored)
        if not self.abstained:
            self._cut(scored)

    def _features(self, docs: Ints, budgets: Mapping[int, int]) -> Values:
        passages = self._encoding and self._encoding.passages(self.parsed.text, docs, budgets)
        matches = Matches(self.terms, docs, self.vectors, self._centroids, passages)
        return features_of(matches, self.scored_at)

    def _score(self, docs: Ints, first_pass: Floats) -> Scored:
        budgets = candidates.chunk_budgets(self.terms, first_pass, docs) if self._encoding else {}
        values = self._features(docs, budgets)
        literal = values.is_literal
        weights = page_weights(self._fitted, literal, self._settings.meaning_weight)
        if literal or self._foreign or self.parsed.phrases:
            chance = 1.0
        elif relevance.is_unheard_of(values, self.vectors):
            chance = 0.0
        else:
            features = relevance.relevance_features(values)
            chance = relevance.chance(features, self._fitted.relevance)
        return Scored(values, budgets, weights, score(values.pages, weights), chance)

    def _is_off_topic(self, scored: Scored) -> bool:
        return scored.relevance < self._settings.min_relevance

    def _cut(self, scored: Scored) -> None:
        docs, scores = scored.values.matches.docs, scored.scores
        order = best_first(self.index, docs, scores)
        order = order[relevance.worth_listing(scored.values, scores)[order]]
        order = order[relevance.newest_versions(self.index, docs[order])]
        self.docs, self.scores = docs[order].tolist(), scores[order].tolist()

    @property
    def nearest(self) -> str | None:
        if not (self.scored and self.abstained):
            return super().nearest
        docs = self.scored.values.matches.docs
        return self.index.pages[docs[best_first(self.index, docs, self.scored.scores)[0]]].path

    def relevance_features(self) -> dict[str, float]:
        assert self.scored
        return relevance.relevance_features(self.scored.values)

    @cached_property
    def confidence(self) -> float:
        if not (self.scored and self.docs):
            return float(bool(self.docs))
        scores, literal = self.scored.scores, self.scored.values.is_literal
        features = relevance.confidence_features(self.relevance_features(), scores, literal)
        return relevance.chance(features, self._fitted.confidence)

    def _sections(self, docs: list[int]) -> list[list[int]]:
        if self.scored is None:
            return [[0] for _ in docs]
        values = self.scored.values
        pages = values.matches.docs.searchsorted(docs).tolist()
        return best_sections(values, self._fitted.sections, pages)

    def _locate(self, doc: int) -> tuple[Values, int]:
        """A page's features, from the same code whether or not it was a candidate."""
        assert self.scored
        values, docs = self.scored.values, self.scored.values.matches.docs
        at = int(docs.searchsorted(doc))
        if doc not in docs[at : at + 1]:
            values = self._features(np.insert(docs, at, doc), self.scored.budgets)
        return values, at

    def margin(self, paths: Sequence[str]) -> float | None:
        if self.scored is None:
            return None
        if not paths:
            if not (self.abstained and self.scored.relevance):
                return None
            floor = relevance.log_odds(self._settings.min_relevance)
            return floor - relevance.log_odds(self.scored.relevance)
        docs, scores = self.scored.values.matches.docs, self.scored.scores
        own = np.isin(docs, [self.index.doc_ids[path] for path in paths])
        if self.abstained or own.all() or not own.any():
            return None
        return float(scores[own].max() - scores[~own].max())

    def is_thin(self, margin: float) -> bool:
        return margin < CONSTANTS.thin_margin

    def notes(self) -> list[str]:
        query = self.parsed
        notes = [f"searched for '{new}', not '{old}'" for old, new in query.corrections.items()]
        if query.cut_short:
            words = (each.word for each in query.expansions if each.kind == "completion")
            notes.append(f"completed the last word to {quoted(words)}")
        if query.is_filtered:
            pages = len(self.index.doc_ids)
            notes.append(f"filters allow {int(self._allowed.sum())} of {pages} pages")
        if not (query.terms and self.index.doc_ids):
            return notes
        absent = self.terms.major & (self.terms.df == 0)
        if unknown := [term.word for term, no in zip(query.terms, absent, strict=True) if no]:
            notes.append(f"no page has {quoted(unknown)}")
        if self.scored_at != self.stage:
            notes.append("ranked by words alone, since the model reads only English")
        if self.scored and self.abstained:
            percent = math.floor(self.scored.relevance * 100)
            notes.append(
                f"taken to be off topic: the chance that it is about this site is {percent}%"
            )
        return notes

    def reasons(self, path: str) -> Sequence[Reason]:
        if self.scored is None:
            return []
        return evidence.reasons(*self._locate(self.index.doc_ids[path]), self.scored.weights)

    def evidence(self, path: str) -> Evidence:
        doc = self.index.doc_ids[path]
        page = self.index.pages[doc]
        if self.scored is None:
            return Evidence(Hit(page, 0.0, 0), [], {})
        values, at = self._locate(doc)
        best, *others = best_sections(values, self._fitted.sections, [at])[0]
        hit = Hit(page, float(score(values.pages, self.scored.weights)[at]), best, tuple(others))
        chunk = cosine = None
        if self._encoding and (passages := values.matches.passages):
            closest = int(passages.similarities.whole[at].argmax())
            chunk = self._encoding.encoder.chunk(doc, int(passages.shortlist.numbers[at, closest]))
            cosine = float(passages.similarities.cosines[at, closest])
        elif self.vectors:
            chunk = self.vectors.closest_chunk(self.parsed.text, doc)
        found = evidence.gather(values, at, hit, self.scored.weights, chunk)._replace(cosine=cosine)
        if not self._allowed[doc]:
            return found._replace(details=["a filter or phrase of the query rules it out"])
        return found


def _stage(vectors: PageVectors | None, encoding: Encoding | None) -> Stage:
    return "contextual" if encoding else "static" if vectors else "keyword"


def _is_foreign(terms: QueryPostings, model: PageVectors | None) -> bool:
    """Whether the query is in a language that the model and the fitted weights do not know."""
    reader = terms.reader
    if model and not model.english_only:
        return False
    if reader.mostly_foreign or not is_latin(terms.query.text):
        return True
    best = terms.bm25f == terms.bm25f.max()
    if not reader.foreign[best].all() or terms.coverage[best].max() < CONSTANTS.foreign_coverage:
        return False
    # It is, if a word of it occurs only in pages that are not English.
    return bool(((terms.df > 0) & ~terms.present[:, ~reader.foreign].any(axis=1)).any())
