"""The pages that a query's phrases, tags and folders allow."""

import unicodedata

import numpy as np

from ..base.arrays import Bools, Ints
from ..index.index import Index
from .query import Query


def allowed(query: Query, index: Index) -> Bools:
    mask = index.live.copy()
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


def _holding(phrase: list[str], index: Index, mask: Bools) -> Ints:
    """The docs in which the words stand side by side, exactly as spelt."""
    words = list(dict.fromkeys(phrase))
    stems = index.analyzer.stems(words)
    matches = index.matches(stems)
    present = np.zeros((len(words), index.size + 1), np.bool_)
    present[matches.stems, matches.docs] = True
    docs = (present[:, :-1].all(axis=0) & mask).nonzero()[0]
    found = index.occurrences(docs, stems, words)
    starts = np.arange(max(0, len(found.stems) - len(phrase) + 1))
    for step, word in enumerate(phrase):
        at = starts + step
        follows = (found.positions[at] == found.positions[starts] + step) & (
            found.runs[at] == found.runs[starts]
        )
        starts = starts[follows & (found.stems[at] == words.index(word))]
    return docs[found.pages[starts]]
