"""One consistent state of the searchable pages.

An index is a large base segment, a small delta, and marks on the rows that have been replaced.
Every statistic counts live rows only, so an index ranks the same however it came about.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints, owners, ranges, starts_of, sum_by
from ..pages.page import Page
from ..pages.routes import routes_of
from ..text.analyzer import Analyzer, Field, tag_form
from . import segment as segments
from .languages import foreign_pages
from .segment import OWN_FIELDS, Segment

B = 0.75
"""BM25's length normalisation."""

_DELTA_PAGES = 64


class Part(NamedTuple):
    """A segment within an index. Its rows take the docs from `first_doc` on."""

    segment: Segment
    live: Bools
    page_counts: Ints
    first_doc: int = 0
    first_unit: int = 0


class Matches(NamedTuple):
    """The postings of some stems."""

    stems: Ints
    """Positions in the list of stems that was asked for."""
    docs: Ints
    """`Index.size` for postings that count for no page."""
    fields: Ints
    counts: Ints
    normalised: Floats
    """Counts divided by the field's length factor."""


class Occurrences(NamedTuple):
    """Where some stems occur in some pages, in reading order."""

    pages: Ints
    """Positions in the list of docs that was asked for."""
    stems: Ints
    positions: Ints
    runs: Ints
    fields: Ints
    sections: Ints
    run_lengths: Ints


class Index:
    def __init__(self, analyzer: Analyzer, parts: Iterable[Part]) -> None:
        self.analyzer = analyzer
        self.parts: list[Part] = []
        self.pages: list[Page] = []
        """By doc, including docs that are no longer live."""
        units = 0
        for part in parts:
            self.parts.append(part._replace(first_doc=len(self.pages), first_unit=units))
            self.pages += part.segment.pages
            units += len(part.segment.postings.unit_lengths)
        self.size = len(self.pages)
        self.live = np.concatenate([part.live for part in self.parts])
        live = {self.pages[doc].path: doc for doc in np.flatnonzero(self.live).tolist()}
        self.doc_ids = {path: live[path] for path in sorted(live)}
        """The live pages, by path."""
        self.path_order = np.full(self.size, self.size)
        self.path_order[list(self.doc_ids.values())] = np.arange(len(self.doc_ids))
        traits = np.concatenate([part.segment.traits for part in self.parts]).T
        self.section_counts: Ints = traits[0].copy()
        self.in_edition: Bools = traits[1] > 0
        self.is_overview: Bools = traits[2] > 0
        self._weigh_units()

    @classmethod
    def of(cls, analyzer: Analyzer, segment: Segment) -> "Index":
        return cls(analyzer, [_whole(segment)])

    @classmethod
    def build(cls, analyzer: Analyzer, pages: Iterable[Page]) -> "Index":
        return cls.of(analyzer, segments.build(list(filter(analyzer.admits, pages)), analyzer))

    def __len__(self) -> int:
        return len(self.doc_ids)

    def page(self, path: str) -> Page:
        return self.pages[self.doc_ids[path]]

    def updated(self, changed: Sequence[Page], removed: Iterable[str] = ()) -> "Index":
        """An index with these pages added or replaced, and those paths gone."""
        paths = {*removed, *(page.path for page in changed)}
        dead = [self.doc_ids[path] for path in paths if path in self.doc_ids]
        added = list(filter(self.analyzer.admits, changed))
        if not dead and not added:
            return self
        parts = []
        for part in self.parts:
            rows = [s - part.first_doc for s in dead if 0 <= s - part.first_doc < len(part.live)]
            if rows:
                part = part._replace(live=part.live.copy(), page_counts=part.page_counts.copy())
                part.live[rows] = False
                for row in rows:
                    part.page_counts[part.segment.page_tokens(row)] -= 1  # Once per word.
            parts.append(part)
        if added:
            parts.append(_whole(segments.build(added, self.analyzer)))
        return Index(self.analyzer, [part for part in parts if part.live.any()] or parts[:1])

    def with_segment(self, old: Segment, new: Segment) -> "Index":
        """An index in which a segment has gained vectors."""
        index = object.__new__(Index)
        vars(index).update(vars(self))
        index.parts = [p._replace(segment=new) if p.segment is old else p for p in self.parts]
        return index

    @property
    def outgrown(self) -> bool:
        """Whether enough has changed to be worth a new base."""
        base = self.parts[0].live
        changed = max(self.size - len(base), len(base) - int(base.sum()))
        return changed > max(_DELTA_PAGES, len(base) // 20)

    def merged(self, *, base: bool) -> "Index":
        """The same pages in one delta, or with `base` in one segment."""
        kept, parts = ([], self.parts) if base else (self.parts[:1], self.parts[1:])
        if len(parts) < 2 and all(part.live.all() for part in parts):
            return self
        merged = segments.merge([(part.segment, np.flatnonzero(part.live)) for part in parts])
        return Index(self.analyzer, [*kept, _whole(merged)])

    def _link_targets(self) -> Ints:
        docs: dict[str, int] = {}
        for doc in reversed(self.doc_ids.values()):
            page = self.pages[doc]
            for route in routes_of(page.path, page.url):
                docs[route] = doc
        targets = []
        for part in self.parts:
            found = []
            for routes in part.segment.routes:
                for route in routes.split("\n"):
                    if (doc := docs.get(route, self.size)) < self.size:
                        break
                found.append(doc)
            targets.append(np.array(found, np.int64)[part.segment.link_routes])
        return np.concatenate(targets)

    def _weigh_units(self) -> None:
        """Find the page that each unit counts for, and the length factor of its field there."""
        postings = [part.segment.postings for part in self.parts]
        counts = np.concatenate([np.diff(each.unit_starts) for each in postings])
        sources = owners(counts)
        fields = np.minimum(ranges(np.zeros_like(counts), counts), OWN_FIELDS)
        links = fields == Field.LINK
        docs = sources.copy()
        docs[links] = self._link_targets()
        docs[~self.live[sources] | (links & (docs == sources))] = self.size

        width = Field.COUNT
        cells = docs * width + fields
        unit_lengths = np.concatenate([each.unit_lengths for each in postings])
        lengths = np.bincount(cells, unit_lengths, (self.size + 1) * width).reshape(-1, width)
        self.field_lengths = lengths[:-1]
        totals = self.field_lengths.sum(axis=0)
        self.word_count = int(totals.sum())
        means = totals / max(1, len(self))
        factors = 1 - B + B * lengths / np.maximum(1, means)
        self._unit_docs, self._unit_fields = docs, fields
        self._unit_norms = (1 / factors).ravel()[cells]
        pairs = np.sort(docs[links] << 32 | sources[links])
        pairs = pairs[np.diff(pairs, prepend=-1) != 0]
        self.inbound = np.bincount(pairs >> 32, minlength=self.size + 1)[:-1]
        """How many pages link to each page."""

    def matches(self, stems: Sequence[str]) -> Matches:
        units: list[Ints] = [np.empty(0, np.intp)]
        counts: list[Ints] = [np.empty(0, np.int32)]
        numbers, lengths = [], []
        for part in self.parts:
            postings = part.segment.postings
            for number, stem in enumerate(stems):
                low, high = part.segment.forms(stem)
                if low < high:
                    start, end = postings.starts.item(low), postings.starts.item(high)
                    found = postings.units[start:end]
                    units.append(found + part.first_unit if part.first_unit else found)
                    counts.append(postings.counts[start:end])
                    numbers.append(number)
                    lengths.append(end - start)
        unit, count = np.concatenate(units), np.concatenate(counts)
        return Matches(
            np.array(numbers, np.intp).repeat(lengths),
            self._unit_docs[unit],
            self._unit_fields[unit],
            count,
            count * self._unit_norms[unit],
        )

    def by_part(self, docs: Ints) -> list[tuple[Part, int, Ints]]:
        """Split ascending docs into each part's rows, with the position of the first."""
        if len(self.parts) == 1:
            return [(self.parts[0], 0, docs)]
        edges = docs.searchsorted([part.first_doc for part in self.parts] + [self.size]).tolist()
        return [
            (part, start, docs[start:end] - part.first_doc)
            for part, start, end in zip(self.parts, edges, edges[1:], strict=False)
            if start < end
        ] or [(self.parts[0], 0, docs)]

    def occurrences(
        self, docs: Ints, stems: Sequence[str], spellings: Sequence[str] = ()
    ) -> Occurrences:
        """Scan the pages in ascending `docs` for some stems, leaving out the text of links.

        With `spellings`, each stem matches in that one form.
        """
        found = []
        for part, first, rows in self.by_part(docs):
            segment, runs = part.segment, part.segment.runs
            wanted = np.zeros(len(segment.words), np.int16)
            for number, stem in enumerate(stems, 1):
                low, high = segment.forms(stem)
                if not spellings:
                    wanted[low:high] = number
                elif spellings[number - 1] in segment.words[low:high]:
                    wanted[segment.words.index(spellings[number - 1], low)] = number
            starts, ends = runs.starts[runs.of_page[rows]], runs.starts[runs.of_page[rows + 1]]
            spans = map(slice, starts.tolist(), ends.tolist())
            tokens = [segment.tokens[:0], *map(segment.tokens.__getitem__, spans)]
            marks = wanted.take(np.concatenate(tokens, dtype=np.intp))
            at = (marks != 0).nonzero()[0]
            offsets = starts_of(ends - starts)
            pages = offsets.searchsorted(at, "right") - 1
            positions = at + (starts - offsets[:-1])[pages]
            run = runs.starts.searchsorted(positions, "right") - 1
            own = runs.fields[run] != Field.LINK
            run, at = run[own], at[own]
            found.append(
                Occurrences(
                    pages[own] + first,
                    marks[at] - 1,
                    positions[own],
                    run + (part.first_doc << 32),
                    runs.fields[run],
                    runs.parts[run],
                    runs.starts[run + 1] - runs.starts[run],
                )
            )
        if len(found) == 1:
            return found[0]
        return Occurrences(*map(np.concatenate, zip(*found, strict=True)))

    def spellings(self, stem: str) -> dict[str, int]:
        """The words of live pages that have this stem, with the number of pages for each."""
        found: dict[str, int] = {}
        for part in self.parts:
            for word in range(*part.segment.forms(stem)):
                if count := part.page_counts.item(word):
                    spelling = part.segment.words[word]
                    found[spelling] = found.get(spelling, 0) + count
        return found

    def completions(self, prefix: str) -> Counter[str]:
        """The longer words that start with `prefix`, with the number of pages for each."""
        found: Counter[str] = Counter()
        for part in self.parts:
            ids, words = part.segment.starting_with(prefix), part.segment.words
            for word, count in zip(ids.tolist(), part.page_counts[ids].tolist(), strict=True):
                if count and words[word] != prefix:
                    found[words[word]] += count
        return found

    def near_spellings(self, word: str) -> Counter[str]:
        """The words one edit away, with the number of pages for each."""
        found: Counter[str] = Counter()
        for part in self.parts:
            for near in part.segment.one_edit_from(word):
                if count := part.page_counts.item(near):
                    found[part.segment.words[near]] += count
        return found

    @cached_property
    def foreign(self) -> Bools:
        def count(words: list[str]) -> Floats:
            found = self.matches(self.analyzer.stems(words))
            in_text = found.counts * (found.fields == Field.BODY)
            return sum_by(found.docs, in_text, self.size + 1)[:-1]

        return foreign_pages(self.pages, self.field_lengths[:, Field.BODY], count) & self.live

    @cached_property
    def mostly_foreign(self) -> bool:
        lengths = self.field_lengths[:, Field.BODY] * ~self.in_edition
        return bool(lengths[self.foreign].sum() > 0.7 * lengths.sum())

    @cached_property
    def tagged(self) -> dict[str, list[int]]:
        """Slots by tag, in the form that `tag:` filters use."""
        docs: dict[str, list[int]] = {}
        for doc in self.doc_ids.values():
            for tag in self.pages[doc].tags:
                docs.setdefault(tag_form(tag), []).append(doc)
        return docs


def _whole(segment: Segment) -> Part:
    return Part(segment, np.ones(len(segment.pages), np.bool_), segment.postings.page_counts)
