"""Merges the results of several sites into one list."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar

from ..api.results import Match
from ..pages.page import Page
from .view import LiveView

Owner = TypeVar("Owner")
Scored = TypeVar("Scored", bound=Match)


def merged(
    query: str, lists: Iterable[tuple[Owner, LiveView, Sequence[Scored]]]
) -> list[tuple[Owner, Scored]]:
    """Sites that share a ranker and stage merge by score. Other scores are on another scale, so
    those lists take turns, and in each turn the page with more of the query's words goes first.
    """
    by_scale: dict[object, list[tuple[Owner, Scored, Page]]] = defaultdict(list)
    for owner, view, results in lists:
        scale = view.settings.ranking, view.stage
        by_scale[scale] += [
            (owner, result, view.searcher.index.page(result.path)) for result in results
        ]
    words = re.findall(r"\w+", query.casefold()) if len(by_scale) > 1 else []
    turns = [
        ((rank, _missing(words, page)), owner, result)
        for rows in by_scale.values()
        for rank, (owner, result, page) in enumerate(sorted(rows, key=lambda row: -row[1].score))
    ]
    return [(owner, result) for _, owner, result in sorted(turns, key=lambda turn: turn[0])]


def _missing(words: Sequence[str], page: Page) -> tuple[int, int]:
    """How many of the words a page lacks, and how many its title does."""
    outside_title = [word for word in words if word not in page.title.casefold()]
    if not outside_title:
        return 0, 0
    text = "\n".join(f"{s.heading}\n{s.text}" for s in page.sections).casefold()
    return sum(word not in text for word in outside_title), len(outside_title)
