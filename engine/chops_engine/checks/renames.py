"""Pairs the pages that have left a site with those that took their place."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping

from ..pages.page import Page

_SHARED_TEXT = 0.5
"""The share of a page's blocks that must carry over, as in git's own detection."""
_COMMON_BLOCK = 5
"""A block in more new pages than this is boilerplate."""
_INDEX_NAMES = ("index", "_index", "readme")


def _name(page: Page) -> str:
    """The file's name, or its folder's for an index page."""
    folder, name = posixpath.split(posixpath.splitext(page.path)[0])
    return posixpath.basename(folder) if name.lower() in _INDEX_NAMES else name


_MARKS: tuple[Callable[[Page], str], ...] = (
    lambda page: page.digest,
    lambda page: page.url,
    lambda page: page.title.casefold(),
)


def find_renames(
    then: Mapping[str, Page], now: Mapping[str, Page], hints: Iterable[tuple[str, str]] = ()
) -> dict[str, str]:
    """Today's path for each old one that moved. `hints` are pairs that the labels suggest.

    A page may be renamed and rewritten at once, so any one thing that it kept is enough.
    """
    gone = {path: then[path] for path in sorted(then.keys() - now.keys())}
    new = {path: now[path] for path in sorted(now.keys() - then.keys())}
    renames: dict[str, str] = {}

    def take(pairs: Iterable[tuple[str, str]]) -> None:
        for old_path, new_path in list(pairs):
            if old_path in gone and new_path in new:
                renames[old_path] = new_path
                del gone[old_path], new[new_path]

    for mark in _MARKS:
        take(_alike(gone.values(), new.values(), mark))
    take(hints)
    take(_sharing_text(gone.values(), new.values()))
    take(_alike(gone.values(), new.values(), _name))
    return renames


def _alike(
    gone: Iterable[Page], new: Iterable[Page], mark: Callable[[Page], str]
) -> Iterable[tuple[str, str]]:
    """The pairs of pages that alone on their sides have some mark."""
    olds: dict[tuple[str, str], list[str]] = defaultdict(list)
    news: dict[tuple[str, str], list[str]] = defaultdict(list)
    for pages, groups in ((gone, olds), (new, news)):
        for page in filter(mark, pages):
            groups[page.edition, mark(page)].append(page.path)
    return [(old[0], news[key][0]) for key, old in olds.items() if len(old) == 1 == len(news[key])]


def _blocks(page: Page) -> set[str]:
    return {block.text for section in page.sections for block in section.blocks()}


def _sharing_text(gone: Iterable[Page], new: Iterable[Page]) -> Iterable[tuple[str, str]]:
    holders = defaultdict(list)
    for page in new:
        for text in _blocks(page):
            holders[text].append(page.path)
    for page in gone if holders else ():
        blocks = [text for text in _blocks(page) if len(holders[text]) <= _COMMON_BLOCK]
        counts = Counter(path for text in blocks for path in holders[text])
        path = max(sorted(counts), key=counts.__getitem__, default=None)
        if path and counts[path] >= _SHARED_TEXT * len(blocks):
            yield page.path, path
