"""Finds the source of each built page, and what that source keeps out of search."""

import contextlib
import functools
from collections import defaultdict
from collections.abc import Iterable, Mapping
from urllib.parse import unquote

from ..base.errors import Unreadable
from ..base.paths import is_markdown
from ..pages.page import Page
from ..pages.withheld import MARK
from ..sites.reader import SiteReader
from ..storage.disk import Disk
from ..storage.patterns import compile_patterns
from ..workspace.workspace import Workspace
from .files import route_of
from .merging import letters

_EXCLUDED = "`exclude` in the config matches its source"
_UNMARKED = "data-search-include"
_DISTINCT_LETTERS = 16


def source_pages(workspace: Workspace) -> list[Page]:
    """Every source that has a URL, searchable or not."""
    return [page for page in (*workspace.catalog.pages.values(), *_excluded(workspace)) if page.url]


def by_url(pages: Iterable[Page], urls: Iterable[str]) -> dict[str, Page]:
    """The source of each of these built URLs that has one."""
    # Of pages that share a URL, a searchable one with the first path has it.
    pages = sorted(pages, key=lambda page: (bool(page.hidden), page.path), reverse=True)
    by_route = {route_of(unquote(page.url)): page for page in pages}
    by_route |= {route_of(page.url): page for page in pages}
    return _matched(by_route, {url: route_of(url) for url in urls})


def by_title(pages: Iterable[Page], titles: Mapping[str, str]) -> dict[str, Page]:
    """Pair the leftovers, where a plugin or a config that we cannot run has moved a page.

    A title must be one page's on each side, and be long or come with the URL's last part.
    """
    sources, built = defaultdict(list), defaultdict(list)
    for page in pages:
        sources[letters(page.title)].append(page)
    for url, title in titles.items():
        built[letters(title)].append(url)
    found = {}
    for title in sources.keys() & built.keys():
        (page, *others), (url, *copies) = sources[title], built[title]
        slugs = {route_of(each).rpartition("/")[2] for each in (url, page.url)}
        if not others and not copies and (len(slugs) == 1 or len(title) >= _DISTINCT_LETTERS):
            found[url] = page
    return found


def _matched(by_route: Mapping[str, Page], routes: Mapping[str, str]) -> dict[str, Page]:
    """Pair URLs with pages, though the build may lie a folder above or below the source's root."""
    folded = {route.casefold(): page for route, page in by_route.items()}

    def pairs(built_top: str, source_top: str) -> dict[str, Page]:
        found = {}
        for url, route in routes.items():
            if f"{route}/".startswith(f"{built_top}/"):
                name = source_top + route[len(built_top) :]
                if page := by_route.get(name) or folded.get(name.casefold()):
                    found[url] = page
        return found

    best = pairs("", "")
    if 2 * len(best) < min(len(by_route), len(routes)):
        shifts = [(top, "") for top in _tops(routes.values())]
        shifts += [("", top) for top in _tops(by_route)]
        best = max([best, *(pairs(*shift) for shift in shifts)], key=len)
    # `a.html` and `a/index.html` are two pages, and one source cannot be both.
    ranked = sorted(best, key=lambda url: (url == best[url].url, url))
    owner = {best[url].path: url for url in ranked}
    return {url: page for url, page in best.items() if page.hidden or owner[page.path] == url}


def _tops(routes: Iterable[str]) -> list[str]:
    """The folders, one or two deep, that these routes lie in."""
    parts = [route.split("/")[:-1] for route in routes]
    return sorted({"/".join(each[:depth]) for each in parts for depth in (2, 3)} - {""})


def _excluded(workspace: Workspace) -> list[Page]:
    """The pages that `exclude` hides from the catalog, though the generator builds them."""
    if not workspace.settings.exclude:
        return []
    disk, layout = workspace.disk, workspace.layout
    paths = disk.walk(layout.tops, compile_patterns(())).stamps
    reader, pages = SiteReader(layout, disk, paths), []
    for path in filter(is_markdown, paths.keys() - workspace.catalog.pages.keys()):
        pages.append(reader.page(path, _text(disk, path))._replace(hidden=_EXCLUDED))
    return pages


def unmarked(workspace: Workspace, pages: Iterable[Page]) -> dict[str, Page]:
    """By path, how each page that withholds text would read if it did not.

    Material for MkDocs removes its mark from the HTML, so only the source knows that text.
    """
    disk, marked = Disk(workspace.disk.root), []

    @functools.cache
    def has_mark(path: str) -> bool:
        with contextlib.suppress(OSError), open(f"{disk.root}/{path}", "rb") as file:
            return MARK.encode() in file.read()
        return False

    for page in pages:
        for path in (page.path, *(included for included, digest in page.includes if digest)):
            if has_mark(path):
                disk.buffers[path] = _text(workspace.disk, path).replace(MARK, _UNMARKED)
                marked.append(page.path)
    if not marked:
        return {}
    reader = SiteReader(workspace.layout, disk, workspace.catalog.stamps)
    return {path: reader.page(path, _text(disk, path)) for path in marked}


def _text(disk: Disk, path: str) -> str:
    with contextlib.suppress(Unreadable):
        return disk.read(path) or ""
    return ""
