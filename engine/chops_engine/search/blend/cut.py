"""The last step: which pages are worth listing, and which of their sections."""

from collections.abc import Mapping

import numpy as np

from ...base.arrays import Bools, Ints
from ...index.reader import Reader
from ..ranking import best_first
from .constants import CONSTANTS
from .scoring import Scored, Values, weighted_sum


def listed(scored: Scored) -> Ints:
    """The candidates to show, best first, as positions among them."""
    matches = scored.values.matches
    reader = matches.terms.reader
    order = best_first(reader, matches.docs, scored.scores)
    order = order[_worth_listing(scored)[order]]
    return order[_first_versions(reader, matches.docs[order])]


def _worth_listing(scored: Scored) -> Bools:
    """Pages near the winner that have a word or the meaning, and all that have every word."""
    values, _, scores = scored
    matches = values.matches
    related = matches.terms.bm25f[matches.docs] > 0
    if matches.passages:
        related |= matches.passages.similarities.whole.max(axis=1) >= CONSTANTS.related
    elif matches.centroids is not None:
        related |= values.pages["centroid"] >= CONSTANTS.related
    is_near = scores >= scores.max() - CONSTANTS.tail
    worthy: Bools = matches.is_whole | bool(matches.terms.query.phrases) | (is_near & related)
    return worthy


def _first_versions(reader: Reader, docs: Ints) -> Bools:
    """Marks each page that is not another version of one before it."""
    kept = np.ones(len(docs), np.bool_)
    if reader.documents.ages[docs].any():
        seen = set()
        for at, doc in enumerate(docs.tolist()):
            canonical = reader.pages[doc].canonical
            kept[at] = not canonical or canonical not in seen
            seen.add(canonical)
    return kept


def best_sections(
    values: Values, weights: Mapping[str, float], pages: list[int]
) -> list[list[int]]:
    """For each page, its best section and those close behind it that answer by themselves."""
    matches, scores, answers = (
        values.matches,
        weighted_sum(values.sections, weights),
        _answers(values),
    )
    behind = matches.by_page(scores)[matches.pages] - scores
    rows = ((behind == 0) | (answers & (behind <= CONSTANTS.section_tail))).nonzero()[0]
    rows = rows[behind[rows].argsort(kind="stable")]
    found: dict[int, list[int]] = {page: [] for page in pages}
    columns = matches.pages[rows].tolist(), matches.sections[rows].tolist(), answers[rows].tolist()
    for page, section, does_answer in zip(*columns, strict=True):
        best = found.get(page)
        if best is not None and (not best or (does_answer and section)):
            best.append(section)
    return [found[page][: CONSTANTS.sections] for page in pages]


def _answers(values: Values) -> Bools:
    """By section: whether it has a word that the title lacks, a like heading, or the meaning."""
    matches = values.matches
    is_new = (matches.in_title < 1) & matches.terms.major
    answers = np.asarray((matches.in_text & is_new[matches.pages]).any(axis=1))
    answers |= values.sections["heading"] > 0
    if matches.passages:
        answers |= values.sections["chunk"] >= CONSTANTS.related
    return answers
