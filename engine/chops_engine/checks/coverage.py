"""Finds the pages whose ranking no case would notice going wrong."""

from collections.abc import Iterable
from typing import NamedTuple

from ..base import limits
from ..pages.page import Page
from ..search.searcher import Searcher
from ..workspace.names import PageNames
from .cases import Case
from .targets import find_target


class TitleSearch(NamedTuple):
    rank: int | None
    winner: str | None


def unexpected(searcher: Searcher, names: PageNames, cases: Iterable[Case]) -> list[str]:
    """The pages that are no case's first expectation."""
    targets = (find_target(case.expect[0], names) for case in cases if case.expect)
    wanted = {target.page.path for target in targets if target}
    return [path for path in searcher.index.doc_ids if path not in wanted]


def title_search(searcher: Searcher, page: Page) -> TitleSearch:
    """How a page fares for its own title."""
    ranking = searcher.search(page.title[: limits.QUERY_CHARS])
    return TitleSearch(ranking.rank(page.path), next(iter(ranking.paths(1)), None))
