"""The names by which people refer to a page: its URL, or its path from the root."""

import functools
from collections.abc import Iterable, Mapping
from urllib.parse import unquote, urlsplit

from ..base.paths import is_markdown
from ..base.strings import composed
from ..pages.page import Page
from ..pages.routes import below_base, url_route

_LIKE_ENOUGH = 55
"""Out of 100."""


class PageNames:
    def __init__(self, pages: Mapping[str, Page], base: str) -> None:
        """A URL may start with `base`, the path at which the site is served."""
        self.pages = pages
        self._base = base

    @functools.cached_property
    def _by_url(self) -> dict[str, Page]:
        by_url: dict[str, Page] = {}
        for page in self.pages.values():
            other = by_url.setdefault(page.url, page)
            # Where two pages share a URL, a searchable one with the first path has it.
            if other is not page:
                by_url[page.url] = min(page, other, key=lambda p: (bool(p.hidden), p.path))
        return by_url

    @functools.cached_property
    def _by_loose_name(self) -> dict[str, Page]:
        by_route = {url_route(url): page for url, page in self._by_url.items() if url}
        return by_route | {composed(path): page for path, page in self.pages.items()}

    def find(self, name: str) -> Page | None:
        if page := self.pages.get(name) or self._by_url.get(name):
            return page
        name = composed(name.strip().replace("\\", "/"))
        if page := self._by_loose_name.get(name.removeprefix("./").lstrip("/")):
            return page
        try:
            path = unquote(urlsplit(name).path)
        except ValueError:
            return None
        if not path:
            return None
        route = url_route(path)
        below = below_base(route, self._base)
        return self._by_loose_name.get(below) or self._by_loose_name.get(route)

    def paths(self, names: Iterable[str]) -> list[str]:
        """The path of each name that is a page's."""
        return [page.path for page in map(self.find, names) if page]

    def nearest(self, name: str) -> Page | None:
        """The searchable page that a stale name most likely meant."""
        from rapidfuzz import fuzz

        by_path = is_markdown(name)
        route = url_route(name) if by_path else below_base(url_route(name), self._base)

        def likeness(page: Page) -> float:
            other = url_route(page.path if by_path else page.url)
            last = fuzz.ratio(route.rpartition("/")[2], other.rpartition("/")[2])
            return (fuzz.ratio(route, other) + 2 * last) / 3

        pages = (page for _, page in sorted(self.pages.items()) if not page.hidden)
        best = max(pages, key=likeness, default=None)
        return best if best and likeness(best) >= _LIKE_ENOUGH else None
