"""One consistent state of the searchable pages.

An index is a large base segment, a small delta, and marks on the rows that have been replaced.
Every statistic counts live rows only, so an index ranks the same however it came about.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..base.arrays import Bools, Floats, Ints, owners, ranges, sum_by
from ..pages.page import Page
from ..pages.routes import routes_of
from ..text.analyzer import Analyzer, tag_form
from . import segment as segments
from .fields import Field, Schema
from .languages import MOSTLY, foreign_pages
from .reader import Documents, Occurrences, Postings
from .segment import OWN_FIELDS, Segment

_DELTA_PAGES = 64
_DELTA_SHARE = 0.05


class Part(NamedTuple):
    """A segment within an index. Its rows take the doc ids from `first_doc` on."""

    segment: Segment
    live: Bools
    page_counts: Ints
    first_doc: int = 0
    first_unit: int = 0
    first_span: int = 0


class _Units(NamedTuple):
    """For each field of a page, and each link: the page that it counts for, and where it stands."""

    docs: Ints
    """`Index.size` for a unit that counts for no page."""
    fields: Ints
    sources: Ints


class Index:
    """The `Reader` over pages in memory."""

    def __init__(self, schema: Schema, parts: Iterable[Part]) -> None:
        self.schema = schema
        self.parts: list[Part] = []
        self.pages: list[Page] = []
        """By doc id, including those that are no longer live."""
        units = spans = 0
        for part in parts:
            self.parts.append(
                part._replace(first_doc=len(self.pages), first_unit=units, first_span=spans)
            )
            spans += len(part.segment.spans.fields)
            self.pages += part.segment.pages
            units += len(part.segment.postings.unit_lengths)
        self.size = len(self.pages)
        self.live = np.concatenate([part.live for part in self.parts])
        live = {self.pages[doc].path: doc for doc in np.flatnonzero(self.live).tolist()}
        self.doc_ids = {path: live[path] for path in sorted(live)}
        self._units = self._resolve_units()
        self.field_lengths = self._field_lengths()
        self.documents = self._documents()

    @classmethod
    def of(cls, schema: Schema, *parts: Segment) -> "Index":
        return cls(schema, map(_whole, parts))

    @classmethod
    def build(cls, schema: Schema, pages: Iterable[Page]) -> "Index":
        admitted = [page for page in pages if not schema.refusal(page)]
        return cls.of(schema, segments.build(admitted, schema))

    @property
    def analyzer(self) -> Analyzer:
        return self.schema.analyzer

    def __len__(self) -> int:
        return len(self.doc_ids)

    def page(self, path: str) -> Page:
        return self.pages[self.doc_ids[path]]

    def updated(self, changed: Sequence[Page], removed: Iterable[str] = ()) -> "Index":
        """An index with these pages added or replaced, and those paths gone."""
        paths = {*removed, *(page.path for page in changed)}
        dead = [self.doc_ids[path] for path in paths if path in self.doc_ids]
        added = [page for page in changed if not self.schema.refusal(page)]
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
            parts.append(_whole(segments.build(added, self.schema)))
        return Index(self.schema, [part for part in parts if part.live.any()] or parts[:1])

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
        return self.is_many(changed)

    def is_many(self, pages: int) -> bool:
        return pages > max(_DELTA_PAGES, len(self.parts[0].live) * _DELTA_SHARE)

    def merged(self, *, base: bool) -> "Index":
        """The same pages in one delta, or with `base` in one segment."""
        kept, parts = ([], self.parts) if base else (self.parts[:1], self.parts[1:])
        if len(parts) < 2 and all(part.live.all() for part in parts):
            return self
        merged = segments.merge([(part.segment, np.flatnonzero(part.live)) for part in parts])
        return Index(self.schema, [*kept, _whole(merged)])

    def link_targets(self) -> Ints:
        """The page that each link leads to, or `size`."""
        known = self.parts[0].segment.link_targets
        if known is not None and len(self.parts) == 1 and self.live.all():
            return known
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

    def _resolve_units(self) -> _Units:
        counts = np.concatenate([np.diff(p.segment.postings.unit_starts) for p in self.parts])
        sources = owners(counts)
        fields = np.minimum(ranges(np.zeros_like(counts), counts), OWN_FIELDS)
        links = fields == Field.LINK
        docs = sources.copy()
        docs[links] = self.link_targets()
        docs[~self.live[sources] | (links & (docs == sources))] = self.size
        return _Units(docs, fields, sources)

    def _field_lengths(self) -> Floats:
        cells = self._units.docs * Field.COUNT + self._units.fields
        lengths = np.concatenate([part.segment.postings.unit_lengths for part in self.parts])
        return sum_by(cells, lengths, (self.size + 1) * Field.COUNT).reshape(-1, Field.COUNT)[:-1]

    def _documents(self) -> Documents:
        order = np.full(self.size, self.size)
        order[list(self.doc_ids.values())] = np.arange(len(self.doc_ids))
        targets, fields, sources = self._units
        links = np.sort((targets << 32 | sources)[fields == Field.LINK])
        linked = links[np.diff(links, prepend=-1) != 0] >> 32
        in_edition, is_news, ages = np.concatenate([p.segment.traits for p in self.parts]).T
        lengths = self.field_lengths
        return Documents(
            live=self.live,
            order=order,
            title_lengths=lengths[:, Field.TITLE],
            text_lengths=lengths[:, Field.BODY] + lengths[:, Field.CODE],
            inbound=np.bincount(linked, minlength=self.size + 1)[:-1],
            is_news=is_news > 0,
            in_edition=in_edition > 0,
            ages=ages.copy(),
        )

    def postings(self, stems: Sequence[str]) -> Postings:
        units: list[Ints] = [np.empty(0, np.intp)]
        counts: list[Ints] = [np.empty(0, np.int32)]
        numbers, lengths = [], []
        for part in self.parts:
            inverted = part.segment.postings
            for number, stem in enumerate(stems):
                low, high = part.segment.forms(stem)
                if low < high:
                    start, end = inverted.starts.item(low), inverted.starts.item(high)
                    found = inverted.units[start:end]
                    units.append(found + part.first_unit if part.first_unit else found)
                    counts.append(inverted.counts[start:end])
                    numbers.append(number)
                    lengths.append(end - start)
        unit = np.concatenate(units)
        docs = self._units.docs[unit]
        kept = (docs < self.size).nonzero()[0]
        return Postings(
            np.array(numbers, np.intp).repeat(lengths)[kept],
            docs[kept],
            self._units.fields[unit[kept]],
            np.concatenate(counts)[kept],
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
        found = []
        for part, first, rows in self.by_part(docs):
            pages, *columns = part.segment.occurrences(rows, stems, spellings)
            each = Occurrences(pages + first, *columns)
            found.append(each._replace(spans=each.spans + part.first_span))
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

    def containing(self, piece: str) -> Counter[str]:
        """The longer alphabetic words that hold `piece`, with the number of pages for each."""
        found: Counter[str] = Counter()
        for part in self.parts:
            for number, word in enumerate(part.segment.words):
                if piece in word and word != piece and word.isalpha():
                    found[word] += part.page_counts.item(number)
        return +found

    @cached_property
    def foreign(self) -> Bools:
        def count(words: list[str]) -> Floats:
            found = self.postings(self.analyzer.stems(words))
            in_text = found.counts * (found.fields == Field.BODY)
            return sum_by(found.docs, in_text, self.size)

        return foreign_pages(self.pages, self.field_lengths[:, Field.BODY], count) & self.live

    @cached_property
    def mostly_foreign(self) -> bool:
        lengths = self.field_lengths[:, Field.BODY] * ~self.documents.in_edition
        return bool(lengths[self.foreign].sum() > MOSTLY * lengths.sum())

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
