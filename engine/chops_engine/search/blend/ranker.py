"""The default ranker. A search is five steps: parse, select, compute features, score, cut.

Only the candidates are read word by word and chunk by chunk, so the cost of a query hardly grows
with the site.
"""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...base.wording import quoted
from ...config.settings import Settings
from ...index.reader import PageVectors, Reader
from .. import filters
from ..query import parse
from ..ranking import Evidence, Hit, Ranking, Reason, best_first
from . import cut, evidence
from .candidates import Candidates, FirstPass, first_pass, select
from .constants import CONSTANTS
from .matches import Matches
from .meaning import Encoding, Models
from .relevance import chance, confidence_features, log_odds, relevance, relevance_features
from .scoring import Scored, Values, features_of, score, weighted_sum
from .terms import QueryPostings, shortened
from .weights import Weights, fitted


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
        self.models = Models(vectors, encoding)
        """Those that the query is scored with: none, if they cannot read it."""
        super().__init__(text, index, self.models.stage)
        self._settings, self._weights = settings, weights or fitted()
        self.terms: QueryPostings | None = None
        self.scored: Scored | None = None
        self.relevance = 1.0
        self.parsed = shortened(parse(text, index, vectors.knows if vectors else None))
        self._allowed = filters.allowed(self.parsed, index)
        if self.parsed.terms and index.doc_ids:
            self._rank()
        elif self.parsed.is_filtered:
            self.docs = [doc for doc in index.doc_ids.values() if self._allowed[doc]]
            self.scores = [0.0] * len(self.docs)

    def _rank(self) -> None:
        if encoding := self.models.encoding:
            encoding.encoder.expect(self.parsed.text)  # It runs on another core meanwhile.
        self.terms = terms = QueryPostings(self.parsed, self.index)
        self.stems = terms.major_stems
        if is_foreign := self.models.is_foreign(terms):
            self.models = Models()
        weights = self._weights[self.models.stage]

        first = first_pass(terms, self._allowed, self.models.vectors)
        candidates = select(first, first.complete, self.models.encoding)
        if not len(candidates.docs):
            return
        values = features_of(candidates, self.models)
        if not is_foreign:
            self.relevance = relevance(values, self.models.vectors, weights.relevance)
        if self.abstained and (others := _with_whole_sections(first)):
            values, self.relevance = features_of(others, self.models), 1.0
        self.scored = score(values, weights, self._settings.meaning_weight)
        if not self.abstained:
            listed = cut.listed(self.scored)
            self.docs = values.matches.docs[listed].tolist()
            self.scores = self.scored.scores[listed].tolist()

    @property
    def abstained(self) -> bool:
        return self.relevance < self._settings.min_relevance

    @property
    def nearest(self) -> str | None:
        if not (self.scored and self.abstained):
            return super().nearest
        docs = self.scored.values.matches.docs
        best = best_first(self.index, docs, self.scored.scores)[0]
        return self.index.pages[int(docs[best])].path

    @cached_property
    def confidence(self) -> float:
        if not (self.scored and self.docs):
            return float(bool(self.docs))
        values, _, scores = self.scored
        features = confidence_features(relevance_features(values), scores, values.is_literal)
        return chance(features, self._weights[self.models.stage].confidence)

    def _sections(self, docs: list[int]) -> list[list[int]]:
        if self.scored is None:
            return [[0] for _ in docs]
        values = self.scored.values
        pages = values.matches.docs.searchsorted(docs).tolist()
        return cut.best_sections(values, self._weights[self.models.stage].sections, pages)

    def _locate(self, doc: int) -> tuple[Values, int]:
        """A page's features, from the same code whether or not it was a candidate."""
        assert self.scored
        values, docs = self.scored.values, self.scored.values.matches.docs
        at = int(docs.searchsorted(doc))
        if doc not in docs[at : at + 1]:
            values = features_of(values.candidates.including(doc), self.models)
        return values, at

    def margin(self, paths: Sequence[str]) -> float | None:
        if self.scored is None:
            return None
        if not paths:
            if not (self.abstained and self.relevance):
                return None
            floor = log_odds(self._settings.min_relevance)
            return floor - log_odds(self.relevance)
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
        if self.terms is None:
            return notes
        absent = self.terms.major & (self.terms.df == 0)
        if unknown := [term.word for term, no in zip(query.terms, absent, strict=True) if no]:
            notes.append(f"no page has {quoted(unknown)}")
        if self.models.stage != self.stage:
            notes.append("ranked by words alone, since the model reads only English")
        if self.abstained:
            percent = math.floor(self.relevance * 100)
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
        best, *others = cut.best_sections(values, self._weights[self.models.stage].sections, [at])[
            0
        ]
        hit = Hit(
            page, float(weighted_sum(values.pages, self.scored.weights)[at]), best, tuple(others)
        )
        chunk = cosine = None
        vectors, encoding = self.models
        if encoding and (passages := values.matches.passages):
            closest = int(passages.similarities.whole[at].argmax())
            chunk = encoding.encoder.chunk(doc, int(passages.shortlist.numbers[at, closest]))
            cosine = float(passages.similarities.cosines[at, closest])
        elif vectors:
            chunk = vectors.closest_chunk(self.parsed.text, doc)
        found = evidence.gather(values, at, hit, self.scored.weights, chunk)._replace(cosine=cosine)
        if not self._allowed[doc]:
            return found._replace(details=["a filter or phrase of the query rules it out"])
        return found


def _with_whole_sections(first: FirstPass) -> Candidates | None:
    """Before a search answers with nothing: other candidates, if a section has all the words."""
    complete = first.complete
    if len(complete) <= CONSTANTS.complete_candidates:
        return None
    whole = complete[Matches(first.terms, complete).is_whole]
    return select(first, whole, None) if len(whole) else None
