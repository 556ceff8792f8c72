"""The second step: a cheap first pass over every page chooses the few that are read closely."""

from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from ...index.fields import Field
from ...index.reader import PageVectors
from .. import bm25
from ..ranking import best_first
from .constants import CONSTANTS
from .meaning import Encoding
from .terms import QueryPostings


class FirstPass(NamedTuple):
    """By doc id."""

    terms: QueryPostings
    scores: Floats
    centroids: Floats | None
    """The query's similarity to each page."""
    eligible: Bools
    complete: Ints
    """The eligible pages that hold every word that matters."""


class Candidates(NamedTuple):
    first_pass: FirstPass
    docs: Ints
    """Ascending."""
    chunks_read: list[int]
    """For each, how many of its chunks are worth encoding."""

    def including(self, doc: int) -> "Candidates":
        at = int(self.docs.searchsorted(doc))
        counts = [*self.chunks_read[:at], CONSTANTS.chunks_read[-1], *self.chunks_read[at:]]
        return Candidates(self.first_pass, np.insert(self.docs, at, doc), counts)


def first_pass(terms: QueryPostings, allowed: Bools, vectors: PageVectors | None) -> FirstPass:
    by_words = (
        terms.bm25f
        + CONSTANTS.first_pass_coverage * terms.coverage
        + CONSTANTS.first_pass_title * (terms.shares @ bm25.saturate(terms.title_tf))
    )
    scores = by_words - CONSTANTS.first_pass_edition * terms.reader.documents.in_edition
    centroids = vectors.similarities(terms.query.text, by_words) if vectors else None
    if centroids is None:
        allowed = allowed & (terms.bm25f > 0)
    else:
        scores += CONSTANTS.first_pass_meaning * centroids
    complete = (allowed & terms.present[terms.major].all(axis=0)).nonzero()[0]
    return FirstPass(terms, scores.round(CONSTANTS.digits), centroids, allowed, complete)


def select(first: FirstPass, preferred: Ints, encoding: Encoding | None) -> Candidates:
    """The best pages, the best `preferred` ones, and the best with every word in one field."""
    terms, scores, _, eligible, complete = first
    pools = [
        (eligible.nonzero()[0], CONSTANTS.candidates),
        (preferred, CONSTANTS.complete_candidates),
    ]
    if len(complete) > CONSTANTS.complete_candidates:
        pools.append((_complete_in(Field.HEADING, terms, eligible), CONSTANTS.complete_candidates))
        pools.append((_complete_in(Field.KEYWORD, terms, eligible), CONSTANTS.candidates))
    chosen = {doc for docs, count in pools for doc in _best(terms, scores, docs, count)}
    if encoding and not len(complete):
        chosen.update(_closest_summaries(first, encoding))
    docs = np.array(sorted(chosen), np.intp)
    places = best_first(terms.reader, docs, scores[docs]).argsort()
    return Candidates(first, docs, np.take(CONSTANTS.chunks_read, places, mode="clip").tolist())


def _closest_summaries(first: FirstPass, encoding: Encoding) -> list[int]:
    """For a query in other words than the site's, the encoder has a say in the choice too."""
    terms, eligible = first.terms, first.eligible.nonzero()[0]
    if first.centroids is None or not len(eligible):
        return []
    docs = np.array(sorted(_best(terms, first.centroids, eligible, CONSTANTS.summaries_read)))
    order = best_first(terms.reader, docs, encoding.encoder.summary_cosines(terms.query.text, docs))
    closest: list[int] = docs[order[: CONSTANTS.summary_candidates]].tolist()
    return closest


def _complete_in(field: int, terms: QueryPostings, eligible: Bools) -> Ints:
    stems, docs, fields, _ = terms.postings
    rows: Ints = (fields == field).nonzero()[0]
    if not len(rows):
        return rows
    holds = np.zeros_like(terms.present)
    holds[terms.term_of[stems[rows]], docs[rows]] = True
    named: Ints = (eligible & holds[terms.major].all(axis=0)).nonzero()[0]
    return named


def _best(terms: QueryPostings, scores: Floats, docs: Ints, count: int) -> list[int]:
    if len(docs) > count:
        values = scores[docs]
        docs = docs[values >= np.partition(values, -count)[-count]]
    if len(docs) > count:
        docs = docs[best_first(terms.reader, docs, scores[docs])[:count]]
    best: list[int] = docs.tolist()
    return best
