"""An immutable set of pages with their words, in order and inverted.

The words in order (`tokens`) are the source of truth. They answer questions about a few pages,
such as phrases and sections, and the postings are derived from them to answer questions about
all pages.
"""

import array
import itertools
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Ints, owners, select_rows, starts_of
from ..pages.page import Page
from .fields import Field, Schema
from .partial import PartialVectors
from .reader import Occurrences

OWN_FIELDS = Field.LINK
_REMEMBERED = 4096
"""Look-ups are remembered, since the labelled queries repeat them after every edit."""
_NEWS = re.compile(r"(^|/)(change-?log|release[-_]?notes|whats[-_]?new|(blog|news|_posts)/)", re.I)


class Vectors(NamedTuple):
    """One model's vectors for the chunks of a segment's pages."""

    starts: Ints
    chunks: Ints
    sections: Ints
    centroids: Floats
    """The encoder's have no columns: only static vectors choose pages."""


class Spans(NamedTuple):
    """Stretches of `tokens` that lie in one field."""

    of_page: Ints
    starts: Ints
    fields: Ints
    parts: Ints
    """The section that a span is in, or the link or name whose text it is."""
    lengths: Ints
    """In words. Their other forms follow them, and are not counted."""


class InvertedIndex(NamedTuple):
    """For each word, the units that hold it. A unit is a field of a page, or one of its links."""

    starts: Ints
    units: Ints
    counts: Ints
    page_counts: Ints
    """For each word, how many pages hold it."""
    unit_starts: Ints
    unit_lengths: Ints
    """In tokens, other forms included."""


@dataclass(frozen=True, eq=False)
class Segment:
    pages: Sequence[Page]
    words: list[str]
    stems: list[str]
    """Sorted, with `words` alongside, so the forms of one stem have adjacent postings."""
    by_spelling: Ints
    tokens: Ints
    spans: Spans
    postings: InvertedIndex
    routes: list[str]
    link_routes: Ints
    """For each link, its place in `routes`."""
    vectors: Mapping[str, Vectors] = field(default_factory=dict)
    link_targets: Ints | None = None
    """Where its links lead when it is the whole index, if that has been worked out."""

    @cached_property
    def partial(self) -> dict[str, PartialVectors]:
        """What has been embedded on demand, for each model that `vectors` lacks."""
        return {}

    def forms(self, stem: str) -> tuple[int, int]:
        """The range of words that have this stem."""
        return self._forms(stem)

    @cached_property
    def _forms(self) -> Callable[[str], tuple[int, int]]:
        stems = self.stems  # Not `self`: a cycle would keep a replaced segment in memory.
        return lru_cache(_REMEMBERED)(
            lambda stem: (bisect_left(stems, stem), bisect_right(stems, stem))
        )

    def starting_with(self, prefix: str) -> Ints:
        spelling = self.words.__getitem__
        low = bisect_left(self.by_spelling, prefix, key=spelling)
        high = bisect_left(self.by_spelling, prefix + "\U0010ffff", low, key=spelling)
        return self.by_spelling[low:high]

    @cached_property
    def traits(self) -> Ints:
        """For each page: whether it is an edition, whether it is news, and its age."""
        rows = [(bool(p.edition), bool(_NEWS.search(p.path)), p.age) for p in self.pages]
        return np.array(rows, np.int64).reshape(-1, 3)

    @cached_property
    def one_edit_from(self) -> Callable[[str], list[int]]:
        """Finds the alphabetic words that are one edit from a word."""
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extract

        by_length: dict[int, tuple[list[str], list[int]]] = defaultdict(lambda: ([], []))
        for number, word in enumerate(self.words):
            if word.isalpha():
                words, numbers = by_length[len(word)]
                words.append(word)
                numbers.append(number)

        @lru_cache(_REMEMBERED)
        def find(word: str) -> list[int]:
            return [
                numbers[at]
                for words, numbers in (by_length[len(word) + change] for change in (-1, 0, 1))
                for _, edits, at in extract(
                    word, words, scorer=OSA.distance, score_cutoff=1, limit=None
                )
                if edits
            ]

        return find

    def occurrences(
        self, rows: Ints, stems: Sequence[str], spellings: Sequence[str]
    ) -> Occurrences:
        """Scan the tokens of some pages for some stems, leaving out the text of links."""
        spans = self.spans
        starts, ends = spans.starts[spans.of_page[rows]], spans.starts[spans.of_page[rows + 1]]
        tokens = map(self.tokens.__getitem__, map(slice, starts.tolist(), ends.tolist()))
        scanned = np.concatenate([self.tokens[:0], *tokens], dtype=np.intp)
        marks = self._marks(stems, spellings).take(scanned)
        at = (marks != 0).nonzero()[0]
        page_starts = starts_of(ends - starts)
        pages = page_starts.searchsorted(at, "right") - 1
        positions = at + (starts - page_starts[:-1])[pages]
        span = spans.starts.searchsorted(positions, "right") - 1
        found = Occurrences(
            pages=pages,
            stems=marks[at] - 1,
            spans=span,
            offsets=positions - spans.starts[span],
            fields=spans.fields[span],
            parts=spans.parts[span],
            lengths=spans.lengths[span],
        )
        return found.where(found.fields != Field.LINK)

    def _marks(self, stems: Sequence[str], spellings: Sequence[str]) -> Ints:
        """For each word, the number of the stem that it matches, from 1; else 0."""
        marks = np.zeros(len(self.words), np.int16)
        for number, stem in enumerate(stems, 1):
            low, high = self.forms(stem)
            if not spellings:
                marks[low:high] = number
            elif spellings[number - 1] in self.words[low:high]:
                marks[self.words.index(spellings[number - 1], low)] = number
        return marks

    def page_tokens(self, row: int) -> Ints:
        starts, of_page = self.spans.starts, self.spans.of_page
        return self.tokens[starts[of_page[row]] : starts[of_page[row + 1]]]

    def with_vectors(self, key: str, vectors: Vectors) -> "Segment":
        return replace(self, vectors={**self.vectors, key: vectors})


def _numbering() -> defaultdict[str, int]:
    return defaultdict(itertools.count().__next__)


def build(pages: Sequence[Page], schema: Schema) -> Segment:
    """Index pages. Each distinct piece of text is analysed once, and numpy does the rest."""
    analyzer = schema.analyzer
    piece_ids = _numbering()
    number = piece_ids.__getitem__
    stream = array.array("i")
    ends, fields, parts, of_page = [0], [], [], [0]
    for page in pages:
        for span_field, part, text in schema.spans(page):
            if text:
                stream.fromlist(list(map(number, text.split())))
                ends.append(len(stream))
                fields.append(span_field)
                parts.append(part)
        of_page.append(len(fields))

    word_ids = _numbering()
    number = word_ids.__getitem__
    flat: list[int] = []
    edges = [0]
    for piece in piece_ids:
        in_order, others = analyzer.words(piece)
        flat += map(number, in_order)
        edges.append(len(flat))
        flat += map(number, others)
        edges.append(len(flat))

    # Within a span the other forms follow all the words, so that phrases stay adjacent.
    pieces, span_ends = np.frombuffer(stream, np.intc), np.array(ends)
    table, bounds = np.array(flat, np.int32), np.array(edges, np.int32)
    positions, lengths = select_rows(bounds, 2 * pieces)
    in_order_ids, in_order_starts = table[positions], starts_of(lengths)[span_ends]
    with_others = np.flatnonzero((bounds[2::2] > bounds[1::2])[pieces])
    positions, lengths = select_rows(bounds, 2 * pieces[with_others] + 1)
    other_starts = starts_of(lengths)[with_others.searchsorted(span_ends)]
    places = in_order_starts[1:].repeat(np.diff(other_starts))
    tokens = np.insert(in_order_ids, places, table[positions])

    starts = in_order_starts + other_starts
    kinds = np.array(fields, np.int8), np.array(parts, np.int32)
    spans = Spans(np.array(of_page), starts, *kinds, np.diff(in_order_starts).astype(np.int32))
    words = list(word_ids)
    return _invert(pages, words, analyzer.stems(words), tokens, spans)


def merge(sources: Sequence[tuple[Segment, Ints]]) -> Segment:
    """One segment from chosen rows of several. It keeps the vectors that all of them have."""
    word_ids = _numbering()
    stems: dict[str, str] = {}
    columns = []
    for segment, rows in sources:
        stems.update(zip(segment.words, segment.stems, strict=True))
        renumbered = np.array([word_ids[word] for word in segment.words], np.int32)
        kept, span_counts = select_rows(segment.spans.of_page, rows)
        positions, lengths = select_rows(segment.spans.starts, kept)
        kinds = segment.spans.fields[kept], segment.spans.parts[kept], segment.spans.lengths[kept]
        columns.append((renumbered[segment.tokens[positions]], span_counts, lengths, *kinds))
    tokens, span_counts, lengths, *rest = map(np.concatenate, zip(*columns, strict=True))
    pages = [segment.pages[row] for segment, rows in sources for row in rows.tolist()]
    spans = Spans(starts_of(span_counts), starts_of(lengths), *rest)
    merged = _invert(pages, list(stems), list(stems.values()), tokens, spans)
    filled = [source for source in sources if len(source[1])] or sources
    keys = set.intersection(*(set(segment.vectors) for segment, _ in filled))
    return replace(merged, vectors={key: _merge_vectors(filled, key) for key in keys})


def _merge_vectors(sources: Sequence[tuple[Segment, Ints]], key: str) -> Vectors:
    columns = []
    for segment, rows in sources:
        starts, chunks, sections, centroids = segment.vectors[key]
        kept, counts = select_rows(starts, rows)
        columns.append((counts, chunks[kept], sections[kept], centroids[rows]))
    counts, chunks, sections, centroids = map(np.concatenate, zip(*columns, strict=True))
    return Vectors(starts_of(counts), chunks, sections, centroids)


def _invert(
    pages: Sequence[Page], words: list[str], stems: list[str], tokens: Ints, spans: Spans
) -> Segment:
    used = np.flatnonzero(np.bincount(tokens, minlength=len(words))).tolist()
    used.sort(key=words.__getitem__)
    order = sorted(used, key=stems.__getitem__)
    renumbered = np.zeros(len(words), np.int32)
    renumbered[order] = np.arange(len(order))
    tokens = renumbered[tokens]

    unit_counts = np.array([OWN_FIELDS + len(page.links) for page in pages], np.int64)
    unit_starts = starts_of(unit_counts)
    span_units = unit_starts[:-1].repeat(np.diff(spans.of_page)) + spans.fields
    span_units += spans.parts * (spans.fields == Field.LINK)
    span_lengths = np.diff(spans.starts)
    keys = tokens.astype(np.int64) << 32
    keys |= span_units.repeat(span_lengths)
    keys, counts = np.unique(keys, return_counts=True)
    posted, units = keys >> 32, keys.astype(np.int32)
    opens_page = np.diff(posted << 32 | owners(unit_counts)[units], prepend=-1) != 0
    postings = InvertedIndex(
        starts_of(np.bincount(posted, minlength=len(order))),
        units,
        counts.astype(np.int32),
        np.bincount(posted[opens_page], minlength=len(order)),
        unit_starts,
        np.bincount(span_units, span_lengths, int(unit_starts[-1])).astype(np.int32),
    )
    route_ids = _numbering()
    link_routes = [route_ids[routes] for page in pages for _, routes in page.links]
    return Segment(
        pages,
        [words[word] for word in order],
        [stems[word] for word in order],
        renumbered[used],
        tokens,
        spans,
        postings,
        list(route_ids),
        np.array(link_routes, np.int32),
    )
