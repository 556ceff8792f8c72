"""The pages that a query's phrases, tags and folders allow."""

import unicodedata

import numpy as np

from ..base.arrays import Bools, Ints
from ..index.reader import Reader
from .query import Query


def allowed(query: Query, index: Reader) -> Bools:
    mask = index.documents.live
    if query.is_filtered:
        mask = mask.copy()
    for tag in query.tags:
        tagged = np.zeros_like(mask)
        tagged[index.tagged.get(tag, [])] = True
        mask &= tagged
    if query.folders:
        wanted = [f"/{folder.strip('/')}" for folder in query.folders]
        mask &= [_lies_in(page.path, wanted) for page in index.pages] or False
    for phrase in query.phrases:
        holding = _holding(phrase, index, mask)
        mask = np.zeros_like(mask)
        mask[holding] = True
    return mask


def _lies_in(path: str, folders: list[str]) -> bool:
    path = "/" + unicodedata.normalize("NFC", path).lower()
    stem = path.rpartition(".")[0]
    return any(f"{folder}/" in f"{path}/" or stem.endswith(folder) for folder in folders)


def _holding(phrase: list[str], index: Reader, mask: Bools) -> Ints:
    """The docs in which the words stand side by side, exactly as spelt."""
    words = list(dict.fromkeys(phrase))
    stems = index.analyzer.stems(words)
    matches = index.postings(stems)
    present = np.zeros((len(words), index.size), np.bool_)
    present[matches.stems, matches.docs] = True
    docs = (present.all(axis=0) & mask).nonzero()[0]
    found = index.occurrences(docs, stems, words)
    starts = np.arange(max(0, len(found.stems) - len(phrase) + 1))
    for step, word in enumerate(phrase):
        at = starts + step
        follows = (found.offsets[at] == found.offsets[starts] + step) & (
            found.spans[at] == found.spans[starts]
        )
        starts = starts[follows & (found.stems[at] == words.index(word))]
    return docs[found.pages[starts]]
