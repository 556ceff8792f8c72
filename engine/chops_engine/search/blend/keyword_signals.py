"""Evidence from the query's words. A signal is about 0 when absent and about 1 at its fullest."""

import itertools
from functools import cached_property

import numpy as np

from ...base.arrays import Bools, Floats, Ints, owners, starts_of, sum_by
from ...index.index import Index
from ...index.segment import OWN_FIELDS
from ...text.analyzer import Field
from ..query import Query
from ..ranking import K1, idf

#                          title, alias, tags, description, path, heading, defined, body, code, link
_FIELD_WEIGHTS = np.array([4, 3, 2, 2, 1, 2, 2, 1, 0.5, 1])
_MINOR = 0.125
_OPTIONAL_COMPLETION = 0.25
_UNSEEN_PAGES = 10
"""Added to the page count, so that idf means something on a site of three pages."""
_USUAL_RUN = 100
_WINDOW = 8
_AS_WELL = 0.9


def _saturated(tf: Floats) -> Floats:
    return tf / (tf + K1)


class Words:
    """The query's terms against all pages, from the postings."""

    def __init__(self, query: Query, index: Index) -> None:
        self.query, self.index = query, index
        self.stems = query.stems
        self.count = count = len(query.terms)
        extra = len(query.completions)
        self.term_of = np.array([*range(count), *query.sequence[-1:] * extra])
        completion = 1 if query.cut_short else _OPTIONAL_COMPLETION
        self.credit = np.array([1.0] * count + [completion] * extra)
        """How much an occurrence of each stem counts for its term."""

        self.matches = found = index.matches(self.stems)
        self._cells = self.term_of[found.stems] * (index.size + 1) + found.docs
        self._tf = found.normalised * self.credit[found.stems]
        tf = self._by_term(self._tf * _FIELD_WEIGHTS[found.fields])
        self.present: Bools = tf > 0
        if completion < 1 and extra:
            self.present = self._by_term((found.stems < count) * 1.0) > 0
        self.df = self.present.sum(axis=1)
        self.major = np.array([not term.minor for term in query.terms])
        rarity = idf(len(index) + _UNSEEN_PAGES, self.df) * np.where(self.major, 1, _MINOR)
        self.mass = float(rarity.sum())
        self.shares = rarity / self.mass
        """Each term's share of the query's idf mass."""
        self.bm25f = self.shares @ _saturated(tf)
        self.coverage = self.shares @ self.present

    def _by_term(self, values: Floats) -> Floats:
        width = self.index.size + 1
        return sum_by(self._cells, values, self.count * width).reshape(-1, width)[:, :-1]

    def field_bm25(self, chosen: Bools) -> Floats:
        """BM25 over the postings that `chosen` marks."""
        return self.shares @ _saturated(self._by_term(self._tf * chosen))

    def any_in(self, docs: Ints) -> Bools:
        """Whether each page has any word that matters."""
        return np.asarray(self.present[:, docs][self.major].any(axis=0))

    def promise(self) -> Floats:
        """A cheap guess at each doc's score, good enough to choose candidates by."""
        in_title = self.field_bm25(self.matches.fields <= Field.ALIAS)
        return self.bm25f + 0.3 * self.coverage + 0.6 * in_title


class WordSignals:
    """The query's terms within a few pages, from their words in order."""

    def __init__(self, words: Words, docs: Ints) -> None:
        self.words, self.docs, self._shares = words, docs, words.shares
        self._found = found = words.index.occurrences(docs, words.stems)
        self._terms, self._credit = words.term_of[found.stems], words.credit[found.stems]
        count = words.count
        cells = (found.pages * OWN_FIELDS + found.fields) * count + self._terms
        by_field = np.bincount(cells, self._credit, len(docs) * OWN_FIELDS * count)
        self._has = np.minimum(by_field * 2, 1).reshape(-1, OWN_FIELDS, count)
        self._in_title = np.maximum(self._has[:, Field.TITLE], self._has[:, Field.ALIAS])

        # Each section is scored as a small document that also carries the page's title.
        lengths = words.index.section_counts[docs]
        self.section_starts = starts_of(lengths)
        length = np.where(found.fields >= Field.BODY, found.run_lengths, _USUAL_RUN)
        tf = self._credit * _FIELD_WEIGHTS[found.fields] / (0.5 + length * (0.5 / _USUAL_RUN))
        tf *= found.fields >= Field.HEADING
        cells = (self.section_starts[found.pages] + found.sections) * count + self._terms
        section_tf = np.bincount(cells, tf, self.section_starts[-1] * count).reshape(-1, count)
        section_tf = section_tf + 2 * self._in_title[owners(lengths)]
        self.section_scores = _saturated(section_tf) @ self._shares
        self._section_holds = section_tf > 0
        self.section_is_whole = self._section_holds[:, words.major].all(axis=1)
        self.whole: Bools = np.logical_or.reduceat(self.section_is_whole, self.section_starts[:-1])
        """Whether one section of the page holds every word that matters."""

    def _best_section(self, values: Floats) -> Floats:
        return np.maximum.reduceat(values, self.section_starts[:-1])

    def best_section(self, page: int) -> tuple[int, list[int]]:
        """A page's best section by words alone, and the terms that it holds."""
        start, end = self.section_starts[page : page + 2]
        section = int(self.section_scores[start:end].argmax())
        return section, self._section_holds[start + section].nonzero()[0].tolist()

    @cached_property
    def titled(self) -> Bools:
        """Whether the title holds every word that matters."""
        return np.asarray(self._in_title[:, self.words.major].all(axis=1))

    @cached_property
    def _names(self) -> tuple[Ints, Ints, Floats, Floats]:
        """For each title or heading hit: page, field, share of the query, share of its words."""
        found, count = self._found, self.words.count
        at = ((found.fields <= Field.ALIAS) | (found.fields == Field.HEADING)).nonzero()[0]
        opens = np.ones(len(at), np.bool_)
        runs = found.runs[at]
        opens[1:] = runs[1:] != runs[:-1]
        first = at[opens]
        cells = (opens.cumsum() - 1) * count + self._terms[at]
        hits = np.bincount(cells, self._credit[at] * 3, len(first) * count)
        holds = np.minimum(hits, 1).reshape(-1, count)
        filled = np.minimum(1, holds.sum(axis=1) / found.run_lengths[first])
        return found.pages[first], found.fields[first], holds @ self._shares, filled

    def _best_name(self, values: Floats) -> Floats:
        best = np.zeros(len(self.docs))
        np.maximum.at(best, self._names[0], values)
        return best

    def prose(self) -> Floats:
        return self.words.field_bm25(self.words.matches.fields == Field.BODY)[self.docs]

    def section(self) -> Floats:
        return self._best_section(self.section_scores)

    def together(self) -> Floats:
        return self._best_section(self._section_holds @ self._shares) ** 2

    def title(self) -> Floats:
        _, fields, share, filled = self._names
        return self._best_name((fields != Field.HEADING) * (share * filled) ** 4)

    def narrow(self) -> Floats:
        """Down to -1 for a title such as "Month", which is a passing word of a longer query."""
        _, fields, share, filled = self._names
        return -self._best_name((fields != Field.HEADING) * filled * (1 - share))

    def heading(self) -> Floats:
        _, fields, share, filled = self._names
        return self._best_name((fields == Field.HEADING) * share * filled)

    def summary(self) -> Floats:
        return np.asarray(self._has[:, : Field.HEADING].max(axis=1) @ self._shares)

    def defined(self) -> Floats:
        return np.asarray(self._has[:, Field.DEFINED] @ self._shares)

    def code(self) -> Floats:
        return np.asarray(self._has[:, Field.CODE] @ self._shares)

    def links(self) -> Floats:
        return self.words.field_bm25(self.words.matches.fields == Field.LINK)[self.docs]

    def phrase(self) -> Floats:
        """The share of the query's word pairs that stand side by side in the page."""
        found, count, sequence = self._found, self.words.count, self.words.query.sequence
        shares = self._shares.tolist()
        pairs = {a * count + b: min(shares[a], shares[b]) for a, b in itertools.pairwise(sequence)}
        if not pairs:
            return np.zeros(len(self.docs))
        numbers = np.zeros(count * count, np.intp)
        numbers[list(pairs)] = np.arange(1, len(pairs) + 1)
        adjacent = found.positions[1:] - found.positions[:-1] == 1
        at = (adjacent & (found.runs[1:] == found.runs[:-1])).nonzero()[0]
        holds = np.zeros((len(self.docs), len(pairs) + 1))
        holds[found.pages[at], numbers[self._terms[at] * count + self._terms[at + 1]]] = 1
        return np.asarray(holds @ np.array([0, *pairs.values()]) / sum(pairs.values()))

    def stub(self) -> Floats:
        """Below 0 for a page of under 90 words, whose few words all look important."""
        lengths = self.words.index.field_lengths[self.docs]
        size: Floats = np.log1p(lengths[:, Field.BODY] + lengths[:, Field.CODE])
        return np.minimum(0, size / 4.5 - 1)

    def overview(self) -> Floats:
        """-1 for a page that mentions many subjects and is the place for none."""
        return self.words.index.is_overview[self.docs] * -1.0

    def edition(self) -> Floats:
        """-1 for a translation or an old version, and -3 if a main page fits the words as well."""
        bm25f, in_edition = self.words.bm25f, self.words.index.in_edition
        if not in_edition[self.docs].any():
            return np.zeros(len(self.docs))
        rivalled = _AS_WELL * bm25f[self.docs] <= bm25f.max(initial=0, where=~in_edition)
        return np.where(in_edition[self.docs], -1.0 - 2 * rivalled, 0.0)

    def spelling(self) -> Floats:
        """Down to -1 for a page that lacks the query's flags and identifiers as they were typed."""
        terms = self.words.query.terms
        rows = [at for at, term in enumerate(terms) if term.is_identifier]
        if not rows:
            return np.zeros(len(self.docs))
        return np.asarray(self.words.present[rows][:, self.docs].mean(axis=0) - 1)

    def inbound(self) -> Floats:
        return np.log1p(self.words.index.inbound[self.docs]) / 3

    def near(self) -> Floats:
        """The most of the query that falls within a few words."""
        major = self.words.major[self._terms]
        pages, terms = self._found.pages[major], self._terms[major]
        places = pages << 32 | self._found.positions[major]
        seen = np.zeros((len(places) + 1, self.words.count), np.int32)
        seen[np.arange(1, len(seen)), terms] = 1
        seen = seen.cumsum(axis=0, dtype=np.int32)
        best = np.zeros(len(self.docs))
        within = seen[places.searchsorted(places + _WINDOW)] > seen[:-1]
        np.maximum.at(best, pages, within @ self._shares)
        return best

    def counts(self, page: int) -> Ints:
        """How often a page has each stem, by field."""
        found, own = self._found, self._found.pages == page
        counts = np.zeros((len(self.words.stems), Field.COUNT), np.int64)
        np.add.at(counts, (found.stems[own], found.fields[own]), 1)
        matches = self.words.matches
        links = (matches.docs == self.docs[page]) & (matches.fields == Field.LINK)
        np.add.at(counts[:, Field.LINK], matches.stems[links], matches.counts[links])
        return counts
