"""A few small numbers for each page. Every query needs them, so they travel in the manifest."""

import base64
import itertools
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...base.arrays import Bools, Ints
from ...index.fields import Field
from ...index.index import Index
from ...index.languages import MOSTLY
from ...index.reader import Documents
from ...pages.page import Page
from .columns import as_json, gaps, numbers, pack, unpack, varints
from .editions import Edition, prefixes
from .postings import LENGTHS, length_codes
from .texts import Place

_NEWS, _FOREIGN, _IN_EDITION = 1, 2, 4


class Table(NamedTuple):
    documents: Documents
    foreign: Bools
    originals: Ints
    """The versions of one page share a number. 0 for a page that has no others."""
    blocks: list[Place]
    editions: list[Edition]
    mostly_foreign: bool
    cluster_sizes: Ints
    means: bytes


def packed_documents(index: Index, clusters: list[Ints], blocks: list[Place], means: bytes) -> str:
    order, documents = np.concatenate(clusters), index.documents
    pages = [index.pages[doc] for doc in order.tolist()]
    flags = (
        _NEWS * documents.is_news + _FOREIGN * index.foreign + _IN_EDITION * documents.in_edition
    )
    originals = {"": 0}
    docs, sections = np.array(blocks).T
    content = pack(
        varints(documents.title_lengths[order].astype(np.int64)),
        varints(length_codes(documents.text_lengths[order].astype(np.int64))),
        _trimmed(documents.inbound[order]),
        _trimmed(flags[order]),
        _trimmed(documents.ages[order]),
        _trimmed(originals.setdefault(page.canonical, len(originals)) for page in pages),
        varints(gaps(docs, np.array([0, len(docs)]))),
        varints(sections),
        as_json([list(_editions(index, order, pages)), index.mostly_foreign]),
        varints(map(len, clusters)),
        means,
    )
    return base64.b64encode(content).decode()


def _trimmed(values: Ints | Iterable[int]) -> bytes:
    """Most sites have nothing but zeros in some column."""
    return varints(values).rstrip(b"\0")


def _editions(index: Index, order: Ints, pages: Sequence[Page]) -> Iterator[Edition]:
    numbers = {name: n for n, name in enumerate(dict.fromkeys(page.edition for page in pages))}
    edition_of = [numbers[page.edition] for page in pages]
    found = list(prefixes(zip((page.url for page in pages), edition_of, strict=True)))
    edges = np.searchsorted(edition_of, range(len(numbers) + 1)).tolist()
    for number, (first, end) in enumerate(itertools.pairwise(edges)):
        docs = order[first:end]
        lengths = index.field_lengths[docs, Field.BODY]
        yield Edition(
            first=first,
            end=end,
            mostlyForeign=bool(lengths @ index.foreign[docs] > MOSTLY * lengths.sum()),
            prefixes=[prefix for prefix, edition in found if edition == number],
        )


def read_documents(packed: str) -> Table:
    *columns, about, sizes, means = unpack(base64.b64decode(packed))
    titles, texts, *rest, docs, sections = map(numbers, columns)
    inbound, flags, ages, originals = (np.pad(each, (0, len(titles) - len(each))) for each in rest)
    documents = Documents(
        live=np.ones(len(flags), np.bool_),
        order=np.arange(len(flags)),
        title_lengths=titles.astype(np.float64),
        text_lengths=np.take(LENGTHS, texts).astype(np.float64),
        inbound=inbound,
        is_news=flags & _NEWS > 0,
        in_edition=flags & _IN_EDITION > 0,
        ages=ages,
    )
    blocks = list(zip(docs.cumsum().tolist(), sections.tolist(), strict=True))
    editions, mostly_foreign = json.loads(about)
    foreign = flags & _FOREIGN > 0
    return Table(
        documents, foreign, originals, blocks, editions, mostly_foreign, numbers(sizes), means
    )
