"""Finds the pages whose ranking no case would notice going wrong."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..base import limits
from ..pages.page import Page
from ..search.searcher import Searcher
from ..workspace.names import PageNames
from .cases import Case


class TitleSearch(NamedTuple):
    page: Page
    rank: int | None
    winner: str | None


def unexpected(searcher: Searcher, names: PageNames, cases: Iterable[Case]) -> list[str]:
    """The pages that are no case's first expectation."""
    wanted = set(names.paths(case.expect[0] for case in cases if case.expect))
    return [path for path in searcher.index.doc_ids if path not in wanted]


def title_searches(searcher: Searcher) -> Iterator[TitleSearch]:
    """How each page of the main edition fares for its own title."""
    for page in map(searcher.index.page, searcher.index.doc_ids):
        if not page.edition:
            ranking = searcher.search(page.title[: limits.QUERY_CHARS])
            yield TitleSearch(page, ranking.rank(page.path), next(iter(ranking.paths(1)), None))
