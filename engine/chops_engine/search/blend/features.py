"""The third step: the evidence for each candidate, one pure function for each feature.

A feature is about 0 when absent and about 1 at its fullest, or down to -1 if it counts against.
One that is by section counts for a page at the page's best section.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats, max_by
from ...base.stages import Stage
from ...index.fields import Field
from .. import bm25
from .constants import CONSTANTS
from .matches import Matches

Formula = Callable[[Matches], Floats]

TITLE = "Title and place"
HEADING = "Heading"
TEXT = "Words in the text"
MEANING = "Meaning"
LINKS = "Links from other pages"
KIND = "Kind of page"
GROUPS = (TITLE, HEADING, TEXT, MEANING, LINKS, KIND)


class Feature(NamedTuple):
    formula: Formula
    group: str
    wording: str
    by_section: bool


FEATURES: dict[str, Feature] = {}

_BY_WORDS = (
    *("section", "passage", "phrase", "verbatim", "heading"),
    *("title", "location", "links", "inbound", "news"),
)
PAGE_FEATURES: dict[Stage, tuple[str, ...]] = {
    "keyword": (*_BY_WORDS, "page", "summary"),
    "static": (*_BY_WORDS, "page", "centroid", "centroid_by_word"),
    "contextual": (*_BY_WORDS, "closest", "each_word", "opening"),
}
"""What orders the pages, besides the features whose weights are fixed."""
_WITHIN_PAGE = ("section", "phrase", "verbatim", "heading", "trail", "titled", "late")
SECTION_FEATURES: dict[Stage, tuple[str, ...]] = {
    "keyword": _WITHIN_PAGE,
    "static": _WITHIN_PAGE,
    "contextual": (*_WITHIN_PAGE, "chunk"),
}
"""What orders the sections of one page."""


def compute(matches: Matches, names: Iterable[str]) -> dict[str, Floats]:
    # Meaning comes last, since the encoder may still be reading the query on another core.
    ordered = sorted(set(names), key=lambda name: FEATURES[name].group == MEANING)
    return {name: FEATURES[name].formula(matches) for name in ordered}


def _feature(group: str, wording: str, *, by_section: bool = False) -> Callable[[Formula], Formula]:
    def declare(formula: Formula) -> Formula:
        FEATURES[formula.__name__] = Feature(formula, group, wording, by_section)
        return formula

    return declare


@_feature(TEXT, "the words in one section", by_section=True)
def section(m: Matches) -> Floats:
    """BM25F of the section, as a small document that also carries its page's title and place."""
    inherited = CONSTANTS.section_title_weight * m.in_title + m.in_location
    return bm25.saturate(m.own_tf + inherited[m.pages]) @ m.shares


@_feature(TEXT, "the words in one sentence or row, or in the headings above it", by_section=True)
def passage(m: Matches) -> Floats:
    """The most of the query in one window of text, whose trail supplies the words it leaves out."""
    rows, in_window = m.windows()
    best = max_by(rows, np.maximum(in_window, m.in_trail[rows]) @ m.shares, len(m.pages))
    return np.maximum(best, trail(m)) ** CONSTANTS.passage_power


@_feature(TEXT, "words side by side, as in the query", by_section=True)
def phrase(m: Matches) -> Floats:
    """The share of the query's pairs of words that it has, each weighed by its commoner word."""
    pairs = m.pairs
    holds = np.zeros((len(m.pages), len(pairs.weights)))
    holds[pairs.rows[pairs.is_pair], pairs.numbers[pairs.is_pair]] = 1
    return np.asarray(holds @ (pairs.weights / pairs.weights.sum()))


@_feature(TEXT, "a long stretch of the query, word for word", by_section=True)
def verbatim(m: Matches) -> Floats:
    """The longest chain of pairs, as when a message is pasted with the user's own names in it."""
    chains = (~m.pairs.is_pair).cumsum()
    words = max_by(m.pairs.rows, np.bincount(chains)[chains] * 1.0, len(m.pages))
    chance, certain = CONSTANTS.verbatim_words
    return np.minimum(np.maximum(words - chance, 0) / (certain - chance), 1)


@_feature(HEADING, "a heading like the query", by_section=True)
def heading(m: Matches) -> Floats:
    names = m.names
    fit = (names.fields == Field.HEADING) * names.share * names.fill
    return max_by(names.rows, fit, len(m.pages))


@_feature(HEADING, "the words in the title and headings that lead to a section", by_section=True)
def trail(m: Matches) -> Floats:
    return m.in_trail @ m.shares


@_feature(KIND, "standing far down the page", by_section=True)
def late(m: Matches) -> Floats:
    """A page explains a thing before it mentions it in passing."""
    return -np.log1p(m.sections)


@_feature(TITLE, "a title that says it all", by_section=True)
def titled(m: Matches) -> Floats:
    fit = (m.in_own_title @ m.shares) ** CONSTANTS.title_power
    return np.where(m.sections == 0, fit[m.pages], 0.0)


@_feature(MEANING, "a passage like the query in meaning", by_section=True)
def chunk(m: Matches) -> Floats:
    assert m.passages
    return max_by(m.chunk_rows, m.passages.similarities.whole.ravel(), len(m.pages))


@_feature(TITLE, "a title, keyword or URL like the query")
def title(m: Matches) -> Floats:
    names = m.names
    fit = (names.fields != Field.HEADING) * names.share * names.fill
    return max_by(names.pages, fit, len(m.docs)) ** CONSTANTS.title_power


@_feature(TITLE, "the query as a keyword, or as the title that overrides another page's keyword")
def keyword(m: Matches) -> Floats:
    names = m.names
    claimed = names.pages[names.is_query & (names.fields == Field.KEYWORD)]
    values = np.zeros(len(m.docs))
    if len(claimed):
        owners = names.pages[names.is_query & (names.fields == Field.TITLE)]
        owners = owners[~m.documents.in_edition[m.docs[owners]]]
        values[owners if len(owners) else claimed] = 1
    return values


@_feature(TITLE, "words in the folders or navigation above the page")
def location(m: Matches) -> Floats:
    return (m.in_location * (1 - m.in_title)) @ m.shares


@_feature(TITLE, "words in the title, tags or description")
def summary(m: Matches) -> Floats:
    return np.maximum(m.in_title, m.in_summary) @ m.shares


@_feature(TEXT, "the words throughout the page")
def page(m: Matches) -> Floats:
    return m.terms.bm25f[m.docs]


@_feature(TEXT, "lacking a flag or identifier as it was typed")
def spelling(m: Matches) -> Floats:
    """By idf share, so that it decides a search for `$ref` but not one for a pasted message."""
    is_identifier = [term.is_identifier for term in m.terms.query.terms]
    return -(m.shares * is_identifier) @ ~m.terms.present[:, m.docs]


@_feature(LINKS, "the words in links to this page")
def links(m: Matches) -> Floats:
    return m.shares @ bm25.saturate(m.terms.link_tf[:, m.docs])


@_feature(LINKS, "being linked to by other pages")
def inbound(m: Matches) -> Floats:
    return np.log1p(m.documents.inbound[m.docs])


@_feature(KIND, "being a changelog or a post")
def news(m: Matches) -> Floats:
    """Against a page that mentions many subjects in passing."""
    return m.documents.is_news[m.docs] * -1.0


@_feature(KIND, "being a translation or another version")
def edition(m: Matches) -> Floats:
    """More so if a page of the main edition fits the words as well."""
    bm25f, in_edition = m.terms.bm25f, m.documents.in_edition
    if not in_edition[m.docs].any():
        return np.zeros(len(m.docs))
    rivalled = CONSTANTS.rival_share * bm25f[m.docs] <= bm25f.max(initial=0, where=~in_edition)
    return np.where(rivalled, -CONSTANTS.rivalled_edition, -1.0) * in_edition[m.docs]


@_feature(KIND, "being an older version")
def age(m: Matches) -> Floats:
    return m.documents.ages[m.docs] * -1.0


@_feature(MEANING, "a like subject, taking the page as a whole")
def centroid(m: Matches) -> Floats:
    assert m.centroids is not None
    return np.maximum(m.centroids[m.docs], 0)


@_feature(MEANING, "a subject near in meaning to each word of the query")
def centroid_by_word(m: Matches) -> Floats:
    words, similarities = m.centroids_by_word
    return m.word_weights(words) @ np.sqrt(np.maximum(similarities, 0))


@_feature(MEANING, "passages like the query in meaning")
def closest(m: Matches) -> Floats:
    """A weighted mean of the closest chunks, which one lucky chunk cannot carry."""
    assert m.passages
    weights = CONSTANTS.chunk_weights
    falling = np.sort(m.passages.similarities.whole, axis=1)[:, ::-1][:, : len(weights)]
    return np.asarray(falling @ weights[: falling.shape[1]])


@_feature(MEANING, "one passage near in meaning to each word of the query")
def each_word(m: Matches) -> Floats:
    """Square roots favour a chunk that is somewhat close to every word over one close to one."""
    assert m.passages
    similarities = m.passages.similarities
    by_chunk = np.sqrt(similarities.by_word) @ m.word_weights(similarities.words)
    return np.asarray(by_chunk.max(axis=1))


@_feature(MEANING, "a title, description or opening with a like meaning")
def opening(m: Matches) -> Floats:
    """The closer of the page's summary and, if it was read, its first passage."""
    assert m.passages
    shortlist, similarities = m.passages
    return np.asarray((similarities.whole * (shortlist.numbers <= 1)).max(axis=1))
