"""The query's terms against every page, from the postings alone."""

import functools

import numpy as np

from ...base.arrays import Bools, Floats, sum_by
from ...index.fields import Field
from ...index.reader import Documents, Reader
from .. import bm25
from ..query import Query
from .constants import CONSTANTS

_IN_NAMES = np.isin(np.arange(Field.COUNT), CONSTANTS.name_fields) * 1.0
_EVERYWHERE = np.ones(Field.COUNT)
_TEXT, _TITLES, _LINKS = _GROUPS = range(3)
_GROUP_OF = np.full(Field.COUNT, _TEXT)
_GROUP_OF[list(CONSTANTS.title_fields)], _GROUP_OF[Field.LINK] = _TITLES, _LINKS


def shortened(query: Query) -> Query:
    """The query with only its first terms, which bounds the cost of a pasted page."""
    most = CONSTANTS.max_terms
    if len(query.terms) <= most:
        return query
    return query._replace(
        terms=query.terms[:most],
        sequence=[term for term in query.sequence if term < most],
        expansions=tuple(each for each in query.expansions if each.term < most),
    )


def credits(query: Query) -> Floats:
    """By stem and field, how much an occurrence counts for its term."""
    rows = [_IN_NAMES if term.minor else _EVERYWHERE for term in query.terms]
    for expansion in query.expansions:
        where = _IN_NAMES if expansion.kind == "completion" else _EVERYWHERE
        rows.append(_EVERYWHERE if expansion.needed else where * CONSTANTS.optional_credit)
    return np.array(rows)


@functools.lru_cache(maxsize=8)
def _tf_of_one(documents: Documents) -> Floats:
    """By page and field, the weighted and normalised tf of one occurrence."""
    mean_text = documents.word_count / documents.count
    mean_inbound = documents.inbound[documents.live].mean()
    norms = np.ones((len(documents.live), Field.COUNT))
    norms[:, Field.TITLE] = bm25.length_norm(documents.title_lengths, CONSTANTS.usual_title)
    norms[:, Field.HEADING :] = bm25.length_norm(documents.text_lengths, mean_text)[:, None]
    norms[:, Field.LINK] = bm25.length_norm(documents.inbound, mean_inbound)
    norms[:, Field.OUTLINE] = np.inf  # A page has these words in its headings already.
    return np.asarray(CONSTANTS.field_weights / norms)


class QueryPostings:
    """Tables by term and doc id. Stop words are too common to be worth their postings."""

    def __init__(self, query: Query, reader: Reader) -> None:
        self.query, self.reader = query, reader
        self.count = count = len(query.terms)
        self.major: Bools = np.array([not term.minor for term in query.terms])
        self.stems = query.stems
        self.term_of = np.array([*range(count), *(each.term for each in query.expansions)])
        self.credits = credits(query)

        read = self.major[self.term_of].nonzero()[0]
        self.major_stems = [self.stems[stem] for stem in read.tolist()]
        found = reader.postings(self.major_stems)
        self.postings = stems, docs, fields, counts = found._replace(stems=read[found.stems])
        tf = counts * self.credits[stems, fields] * _tf_of_one(reader.documents)[docs, fields]
        cells = (_GROUP_OF[fields] * count + self.term_of[stems]) * reader.size + docs
        shape = len(_GROUPS), count, reader.size
        text, self.title_tf, self.link_tf = sum_by(cells, tf, shape[0] * count * shape[2]).reshape(
            shape
        )
        tf = text + self.title_tf + self.link_tf

        self.present: Bools = tf > 0
        self.df = self.present.sum(axis=1)
        idf = bm25.idf(reader.documents.count + CONSTANTS.unseen_pages, self.df)
        idf = np.where(self.major, idf, CONSTANTS.minor_idf)
        self.shares: Floats = idf / idf.sum()
        """Each term's share of the query's idf."""
        self.bm25f: Floats = self.shares @ bm25.saturate(tf)
        self.coverage: Floats = self.shares @ self.present
