"""Searches the published files with the engine's own ranker, as the browser does with its twin."""

import copy
import functools
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ...base.arrays import Ints, opens_group
from ...base.stages import Stage
from ...config.settings import Settings
from ...index.fields import Field
from ...index.reader import Occurrences, Postings
from ...pages.page import Page
from ...search.blend.ranker import BlendRanking
from ...search.blend.weights import StageWeights, Weights
from ...search.searcher import checked
from ...text.analyzer import Analyzer
from .documents import read_documents
from .editions import edition_at
from .folders import Input
from .manifest import Manifest, read_manifest
from .page_vectors import PublishedVectors, Space
from .postings import NO_SPANS
from .terms import Terms
from .texts import Texts
from .word_lists import WordLists, keys_one_edit_from, part_key

_PATHS, _TAGS = range(2)


class _Pages(Sequence[Page]):
    """Pages that are read when they are first asked for."""

    def __init__(self, count: int, read: Callable[[int], Page]) -> None:
        self._docs, self._read = range(count), functools.cache(read)

    def __len__(self) -> int:
        return len(self._docs)

    def __getitem__(self, at: Any) -> Any:
        docs = self._docs[at]
        return list(map(self._read, docs)) if isinstance(docs, range) else self._read(docs)


class PublishedIndex:
    """The `Reader` over the published files."""

    def __init__(self, source: Input, manifest: Manifest) -> None:
        self.analyzer = Analyzer(manifest["language"])
        self.table = table = read_documents(manifest["pages"])
        self.documents, self.foreign = table.documents, table.foreign
        self.mostly_foreign = table.mostly_foreign
        self.terms = Terms(source, manifest["terms"])
        self._words = WordLists(source, manifest["words"])
        self._texts = Texts(source, manifest["text"], table.blocks)
        self._paths: list[str] = json.loads(next(source.columns(manifest["filters"], _PATHS)))
        tagged = json.loads(next(source.columns(manifest["filters"], _TAGS)))
        self.tagged: dict[str, list[int]] = dict(tagged)
        self.doc_ids = {path: doc for doc, path in enumerate(self._paths)}
        self.size = len(self._paths)
        self.pages = _Pages(self.size, self._page)

    def _page(self, doc: int) -> Page:
        canonical = str(self.table.originals[doc] or "")
        return self._texts.page(doc)._replace(path=self._paths[doc], canonical=canonical)

    def page(self, path: str) -> Page:
        page: Page = self.pages[self.doc_ids[path]]
        return page

    def edition_at(self, url: str) -> "PublishedIndex":
        """Only the edition that a URL lies in, as if it were the whole site."""
        edition, view = edition_at(url, self.table.editions), copy.copy(self)
        docs = range(edition["first"], edition["end"])
        view.documents = replace(
            self.documents,
            live=np.isin(self.documents.order, docs),
            in_edition=np.zeros(self.size, np.bool_),
            ages=np.zeros(self.size, np.int64),
        )
        view.doc_ids = {self._paths[doc]: doc for doc in docs}
        view.mostly_foreign = edition["mostlyForeign"]
        return view

    def postings(self, stems: Sequence[str]) -> Postings:
        rows = []
        for number, spans in enumerate([*(self.terms.entry(s).spans for s in stems), NO_SPANS]):
            columns = np.full_like(spans.docs, number), spans.docs, spans.fields, spans.counts
            rows.append(np.array(columns)[:, self.documents.live[spans.docs]])
        return Postings(*np.hstack(rows))

    def occurrences(
        self, docs: Ints, stems: Sequence[str], spellings: Sequence[str] = ()
    ) -> Occurrences:
        rows = []
        for number, stem in enumerate(stems):
            words, spans = self.terms.entry(stem)
            owners = spans.of_occurrences
            kept = np.isin(spans.docs, docs)[owners]
            if spellings:
                forms = [form for form, word in enumerate(words) if word == spellings[number]]
                kept &= np.isin(spans.forms, forms)
            at = owners[kept]
            own = spans.fields[at], spans.parts[at], spans.lengths[at], spans.offsets[kept]
            rows.append([docs.searchsorted(spans.docs[at]), np.full_like(at, number), *own])
        pages, _, fields, parts, _, offsets = table = np.hstack(rows)
        sections = (parts + 1) * (fields >= Field.HEADING)
        order = np.lexsort((offsets, parts, fields, sections, pages))
        pages, numbers, fields, parts, lengths, offsets = table[:, order]
        opens = opens_group(pages) | opens_group(fields) | opens_group(parts)
        return Occurrences(pages, numbers, opens.cumsum(), offsets, fields, parts, lengths)

    def spellings(self, stem: str) -> dict[str, int]:
        words = self.terms.entry(stem).words
        return {spelling: word.pages for spelling, word in words.items() if word.pages}

    def completions(self, prefix: str) -> dict[str, int]:
        return self.terms.completions(prefix)

    def near_spellings(self, word: str) -> dict[str, int]:
        from rapidfuzz.distance import OSA

        lists = map(self._words.under, keys_one_edit_from(word))
        return {w: n for found in lists for w, n in found.items() if OSA.distance(w, word) == 1}

    def containing(self, part: str) -> dict[str, int]:
        found = self._words.under(part_key(part))
        return {word: pages for word, pages in found.items() if part in word and word != part}


@dataclass(frozen=True)
class PublishedSearcher:
    index: PublishedIndex
    settings: Settings
    space: Space | None
    weights: Weights

    @property
    def stage(self) -> Stage:
        return "static" if self.space else "keyword"

    def search(self, query: str) -> BlendRanking:
        vectors = PublishedVectors(self.space, self.index.documents) if self.space else None
        return BlendRanking(checked(query), self.index, self.settings, vectors, None, self.weights)


def open_published(folder: Path, settings: Settings) -> PublishedSearcher:
    """Ranks by what was published, whatever `settings` now say of ranking. Needs no model."""
    manifest, source = read_manifest(folder), Input(folder)
    index, space = PublishedIndex(source, manifest), None
    if model := manifest["model"]:
        sizes, means = index.table.cluster_sizes, index.table.means
        space = Space(source, model, index.terms, index.analyzer, sizes, means)
    settings = replace(
        settings,
        ranking="blend",
        min_relevance=manifest["minRelevance"],
        meaning_weight=manifest["meaningWeight"],
    )
    weights: Any = {stage: StageWeights(**table) for stage, table in manifest["weights"].items()}
    return PublishedSearcher(index, settings, space, weights)
