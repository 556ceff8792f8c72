"""The second step: a cheap first pass over every page chooses the few that are read closely."""

import numpy as np

from ...base.arrays import Bools, Floats, Ints
from ...index.fields import Field
from .. import bm25
from ..ranking import best_first
from .constants import CONSTANTS
from .terms import QueryPostings


def keyword_scores(terms: QueryPostings) -> Floats:
    """The first pass by words alone."""
    return (
        terms.bm25f
        + CONSTANTS.first_pass_coverage * terms.coverage
        + CONSTANTS.first_pass_title * (terms.shares @ bm25.saturate(terms.title_tf))
    )


def first_pass(terms: QueryPostings, by_words: Floats, by_meaning: Floats | None) -> Floats:
    scores = by_words - CONSTANTS.first_pass_edition * terms.reader.documents.in_edition
    if by_meaning is not None:
        scores += CONSTANTS.first_pass_meaning * by_meaning
    return scores.round(CONSTANTS.digits)


def complete_pages(terms: QueryPostings, allowed: Bools) -> Ints:
    """The pages that hold every word that matters."""
    complete: Ints = (allowed & terms.present[terms.major].all(axis=0)).nonzero()[0]
    return complete


def select(terms: QueryPostings, scores: Floats, eligible: Bools, complete: Ints) -> Ints:
    """The best pages, and the best of those that have every word: anywhere, or in one field."""
    pools = (
        (eligible.nonzero()[0], CONSTANTS.candidates),
        (complete, CONSTANTS.complete_candidates),
        (_complete_in(Field.HEADING, terms, eligible), CONSTANTS.complete_candidates),
        (_complete_in(Field.KEYWORD, terms, eligible), CONSTANTS.candidates),
    )
    chosen = {doc for docs, count in pools for doc in _best(terms, scores, docs, count)}
    return np.array(sorted(chosen), np.intp)


def chunk_budgets(terms: QueryPostings, scores: Floats, docs: Ints) -> dict[int, int]:
    """How many chunks are worth encoding for the likeliest of the candidates."""
    likeliest = docs[best_first(terms.reader, docs, scores[docs])].tolist()
    return dict(zip(likeliest, CONSTANTS.chunks_read, strict=False))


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
