"""Turns an index into the files that visitors fetch."""

import itertools
from collections.abc import Sequence

import numpy as np

from ...base import limits
from ...base.arrays import Floats, Ints
from ...base.stages import STAGES
from ...index.index import Index
from ...pages.page import Page
from ...search.blend.weights import as_data
from ...search.rules import text_rules
from ...search.searcher import Searcher
from ...text.stemmers import stemmer_licence
from .clusters import cluster_size, clusters
from .columns import as_json, pack
from .documents import packed_documents
from .folders import Output
from .manifest import MANIFEST, RUNTIME, Manifest, runtime_code, runtime_id
from .page_vectors import write_vectors
from .postings import LENGTHS
from .terms import write_terms
from .texts import write_texts
from .word_lists import typo_and_part_keys, typo_keys, write_lists
from .word_vectors import NO_VECTORS, word_vectors

_LICENCE = "SNOWBALL-LICENSE.txt"


def published_files(searcher: Searcher) -> dict[str, bytes]:
    """The files of a blend searcher that has pages, by their names within one folder."""
    index, settings = searcher.index.merged(base=True), searcher.settings
    segment, analyzer = index.parts[0].segment, index.analyzer
    dense, output = searcher.dense.get("static"), Output()
    centroids = segment.vectors[dense.space.key].centroids if dense else None
    groups = _groups(index, centroids)
    order = np.concatenate(groups)
    doc_of = order.argsort()
    pages = [index.pages[doc] for doc in order.tolist()]

    words, model, means = NO_VECTORS, None, b""
    if dense and centroids is not None:
        words = word_vectors(*dense.space.embedder.table(), segment.words, dense.english_only)
        model, means = write_vectors(output, dense, [centroids[docs] for docs in groups], words)
    text, blocks = write_texts(output, pages)
    counts = zip(segment.words, segment.postings.page_counts.tolist(), strict=True)
    alphabetic = {word: count for word, count in counts if word.isalpha()}
    keys = typo_and_part_keys if analyzer.compounds else typo_keys
    table = as_data(*STAGES[: 1 + bool(dense)])
    manifest = Manifest(
        runtime=runtime_id(analyzer),
        language=settings.language,
        rules=text_rules(analyzer),
        constants=table["constants"],
        weights=table["weights"],
        minRelevance=settings.min_relevance,
        meaningWeight=settings.meaning_weight,
        queryChars=limits.QUERY_CHARS,
        lengths=LENGTHS,
        pages=packed_documents(index, groups, blocks, means),
        filters=_write_filters(output, index, pages, doc_of),
        text=text,
        terms=write_terms(output, index, doc_of, words),
        words=write_lists(output, "words", alphabetic, keys),
        model=model,
    )
    data = as_json(manifest)
    # The runtime carries the manifest, which saves every visitor a round trip.
    texts = {MANIFEST: data, RUNTIME: f"const CHOPS_MANIFEST={data};\n{runtime_code(analyzer)}"}
    if analyzer.algorithm:
        texts[_LICENCE] = stemmer_licence()
    return output.files | {name: text.encode(errors="replace") for name, text in texts.items()}


def _groups(index: Index, centroids: Floats | None) -> list[Ints]:
    """The pages in their published order: by edition, then by cluster, then by path."""

    def edition(doc: int) -> str:
        return index.pages[doc].edition

    by_edition = itertools.groupby(sorted(index.doc_ids.values(), key=edition), edition)
    groups: list[Ints] = [np.array(list(docs)) for _, docs in by_edition]
    if centroids is None:
        return groups
    size = cluster_size(len(index))
    return [docs[own] for docs in groups for own in clusters(centroids[docs], size)]


def _write_filters(output: Output, index: Index, pages: Sequence[Page], doc_of: Ints) -> str:
    tagged = sorted((tag, sorted(doc_of[docs].tolist())) for tag, docs in index.tagged.items())
    paths = [page.path for page in pages]
    return output.add("filters", [pack(as_json(paths)), pack(as_json(tagged))])
