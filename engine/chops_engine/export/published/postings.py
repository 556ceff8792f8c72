"""Positional postings, as columns of small numbers.

A stem has docs, a doc has spans, and a span has occurrences. All links to a doc count as one
span, of which only the count is kept.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools, Ints, opens_group, owners, ranges, select_rows, starts_of
from ...index.fields import Field
from ...index.index import Index
from ...search.blend.constants import CONSTANTS
from .columns import from_gaps, gaps, numbers, varints_by_row

_EXACT_LENGTHS = 12
_LENGTH_RATIO = 1.15
LENGTHS = [*range(_EXACT_LENGTHS), *(round(_EXACT_LENGTHS * _LENGTH_RATIO**n) for n in range(70))]
"""A length in words is published as its place on this scale."""

_SLAB = 500_000
"""How many occurrences are encoded at a time, to bound memory."""
_LOW = 0xFFFFFFFF


def length_codes(lengths: Ints) -> Ints:
    scale = np.array(LENGTHS)
    return np.searchsorted((scale[:-1] + scale[1:]) / 2, lengths)


class Encoded(NamedTuple):
    """The postings of every stem."""

    doc_counts: Ints
    columns: list[bytes]
    starts: list[Ints]
    """For each column, the byte at which each stem starts."""

    def sizes(self) -> Ints:
        return np.asarray(np.diff(np.sum(self.starts, axis=0)))

    def between(self, low: int, high: int) -> list[bytes]:
        pairs = zip(self.columns, self.starts, strict=True)
        return [column[starts[low] : starts[high]] for column, starts in pairs]


class Inverter:
    """Every occurrence in an index of one segment, in order of stem, doc, span and offset."""

    def __init__(self, index: Index, doc_of: Ints, stem_of: Ints, stem_count: int) -> None:
        """`doc_of` gives each page its published doc id, and `stem_of` each word its stem's."""
        segment = index.parts[0].segment
        spans = segment.spans
        sources = owners(np.diff(spans.of_page))
        is_link = spans.fields == Field.LINK
        first_links = starts_of([len(page.links) for page in segment.pages])
        targets = sources.copy()
        targets[is_link] = index.link_targets()[(first_links[sources] + spans.parts)[is_link]]
        kept = np.flatnonzero(~is_link | ((targets != sources) & (targets < index.size)))
        docs, parts = doc_of[targets[kept]], (spans.parts * ~is_link)[kept]
        order = np.lexsort((spans.fields[kept], parts, docs))
        self._docs, self._parts, kept = docs[order], parts[order], kept[order]
        self._fields, self._lengths = spans.fields[kept], length_codes(spans.lengths[kept])

        sizes = np.diff(spans.starts)[kept]
        slabs = np.array_split(kept, len(segment.tokens) // _SLAB + 1)
        self._words = np.concatenate(
            [segment.tokens[select_rows(spans.starts, s)[0]] for s in slabs]
        )
        self._starts = starts_of(sizes)
        self._span_at = np.arange(len(kept), dtype=np.int32).repeat(sizes)
        forms = np.diff(np.flatnonzero(opens_group(stem_of)), append=len(stem_of))
        self._forms = ranges(np.zeros_like(forms), forms)
        self._keys = (stem_of.astype(np.int64) << 32)[self._words]
        self._keys |= np.arange(len(self._words), dtype=np.int32)
        self._keys.sort()
        self._edges = self._keys.searchsorted(np.arange(stem_count + 1) << 32)
        self.counts = np.diff(self._edges)
        """How many occurrences each stem has."""

    def encode(self, in_full: Bools, in_names: Bools) -> Encoded:
        """The postings of some stems in full, and of some others only in titles and headings."""
        is_name = np.isin(self._fields, CONSTANTS.name_fields)
        cuts = self._edges.searchsorted(range(_SLAB, len(self._keys), _SLAB)).tolist()
        slabs = []
        for low, high in itertools.pairwise([0, *cuts, len(self.counts)]):
            keys = self._keys[self._edges[low] : self._edges[high]]
            stems, at = keys >> 32, keys & _LOW
            spans = self._span_at[at]
            kept = np.flatnonzero(in_full[stems] | (in_names[stems] & is_name[spans]))
            slabs.append(self._encode(stems[kept] - low, at[kept], spans[kept], high - low))
        columns = zip(*(slab.columns for slab in slabs), strict=True)
        sizes = zip(*(map(np.diff, slab.starts) for slab in slabs), strict=True)
        return Encoded(
            np.concatenate([slab.doc_counts for slab in slabs]),
            [b"".join(column) for column in columns],
            [starts_of(np.concatenate(column)) for column in sizes],
        )

    def _encode(self, stems: Ints, at: Ints, spans: Ints, count: int) -> Encoded:
        docs, fields = self._docs[spans], self._fields[spans]
        opens_doc = opens_group(stems) | opens_group(docs)
        opens_span = opens_doc | opens_group(self._parts[spans]) | opens_group(fields)
        by_doc, by_span = np.flatnonzero(opens_doc), np.flatnonzero(opens_span)
        stem_rows = stems.searchsorted(np.arange(count + 1))
        doc_rows, span_rows = by_doc.searchsorted(stem_rows), by_span.searchsorted(stem_rows)
        first_spans = np.append(np.flatnonzero(opens_doc[by_span]), len(by_span))
        first_occurrences = np.append(by_span, len(stems))
        placed = np.flatnonzero(fields != Field.LINK)
        placed_rows = placed.searchsorted(stem_rows)
        span = spans[by_span]
        columns = (
            (gaps(docs[by_doc], doc_rows), doc_rows),
            (np.diff(first_spans) - 1, doc_rows),
            (gaps(self._parts[span], first_spans), span_rows),
            (self._fields[span].astype(np.int32), span_rows),
            (self._lengths[span] * (self._fields[span] != Field.LINK), span_rows),
            (np.diff(first_occurrences) - 1, span_rows),
            (gaps(at - self._starts[spans], first_occurrences)[placed], placed_rows),
            (self._forms[self._words[at[placed]]], placed_rows),
        )
        encoded = list(itertools.starmap(varints_by_row, columns))
        return Encoded(np.diff(doc_rows), [e[0] for e in encoded], [e[1] for e in encoded])


class Spans(NamedTuple):
    """The spans that hold one stem."""

    docs: Ints
    parts: Ints
    fields: Ints
    lengths: Ints
    counts: Ints
    offsets: Ints
    """Of each occurrence outside links."""
    forms: Ints
    """Of each occurrence outside links: its place among the stem's words."""

    @property
    def of_occurrences(self) -> Ints:
        return owners(self.counts * (self.fields != Field.LINK))


NO_SPANS = Spans(*[np.empty(0, np.int64)] * len(Spans._fields))


def decode(doc_counts: Ints, columns: Sequence[bytes]) -> Iterator[Spans]:
    doc_gaps, more_spans, part_gaps, fields, lengths, more, offset_gaps, forms = map(
        numbers, columns
    )
    span_counts, counts = more_spans + 1, more + 1
    placed = counts * (fields != Field.LINK)
    docs = from_gaps(doc_gaps, doc_counts).repeat(span_counts)
    by_span = docs, from_gaps(part_gaps, span_counts), fields, np.take(LENGTHS, lengths), counts
    by_occurrence = from_gaps(offset_gaps, placed), forms
    rows, starts = starts_of(span_counts)[starts_of(doc_counts)], starts_of(placed)
    for low, high in itertools.pairwise(rows.tolist()):
        yield Spans(
            *(column[low:high] for column in by_span),
            *(column[starts[low] : starts[high]] for column in by_occurrence),
        )
