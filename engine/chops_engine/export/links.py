"""Resolves the links between built pages, wherever the site is served from."""

import functools
import posixpath
from collections import Counter
from collections.abc import Mapping
from urllib.parse import unquote, urlsplit

from ..pages.html import HtmlPage, host_of
from ..pages.routes import url_route
from .files import route_of

_BASE_DEPTH = 4
"""The most folders that a site's base path is taken to have."""


def links_of(pages: Mapping[str, HtmlPage]) -> dict[str, list[list[str]]]:
    """For each URL, its links to other pages as `Page.links` holds them."""
    urls = {route_of(url): url for url in pages}
    paths = {
        url: [(text, _path(href, url, html.hosts)) for text, href in html.content.links]
        for url, html in pages.items()
    }
    base = _base({path for links in paths.values() for _, path in links if path}, urls)

    @functools.cache
    def target(path: str) -> str | None:
        if not path.startswith("/"):
            return urls.get(route_of(path.removeprefix(".")))
        return urls.get(route_of(path.removeprefix(base)))

    return {
        url: [[text, url_route(to)] for text, path in links if path and (to := target(path))]
        for url, links in paths.items()
    }


def _path(href: str, url: str, hosts: frozenset[str]) -> str:
    """`/path` from the host's root or `./path` from the site's; blank for another site."""
    if "//" in href or ":" in href:
        host = host_of(href)
        return unquote(urlsplit(href).path or "/") if host and host in hosts else ""
    path = unquote(href.partition("#")[0].partition("?")[0])
    if not path or path.startswith("/"):
        return path
    return "." + posixpath.normpath(posixpath.join(posixpath.dirname(url), path))


def _base(paths: set[str], urls: Mapping[str, str]) -> str:
    """The base path under which the most links lead to a page."""
    votes: Counter[str] = Counter()
    for path in paths:
        parts = route_of(path).split("/")
        for depth in range(1, min(len(parts), _BASE_DEPTH + 2)) if path[0] == "/" else ():
            if "/" + "/".join(parts[depth:]) in urls:
                votes["/".join(parts[:depth])] += 1
    return max(sorted(votes), key=votes.__getitem__, default="")
