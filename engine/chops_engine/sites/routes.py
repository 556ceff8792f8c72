"""The names by which links and labelled queries refer to a page."""

import functools
import posixpath
import re
import unicodedata
from urllib.parse import unquote

from ..files import is_markdown, join

_ENDING = re.compile(r"(?:(?:^|/)(?:_?index|readme))?(?:\.(?:mdx?|markdown|html))?/*$")


def _plain(path: str) -> str:
    return _ENDING.sub("", unicodedata.normalize("NFC", path).lower(), count=1).strip("/")


@functools.lru_cache(maxsize=65536)
def url_route(url: str) -> str:
    return "/" + _plain(url)


@functools.lru_cache(maxsize=65536)
def routes_of(path: str, url: str) -> tuple[str, str, str]:
    """A page's routes: by file, by URL, and by bare name as wiki links give it."""
    by_file = _plain(path)
    return by_file, url_route(url), "[[" + by_file.rpartition("/")[2]


def link_routes(target: str, path: str, url: str, content: str) -> str:
    """The routes that a link on the page at `path` and `url` may mean, one a line."""
    target = unquote(target.partition("#")[0].partition("?")[0]).replace("\n", " ")
    if target.startswith("[["):
        name = _plain(target[2:])
        return f"{_plain(join(content, name))}\n[[{name.rpartition('/')[2]}" if name else ""
    if not target or ":" in target:
        return ""
    if target.startswith("@/"):
        return _plain(join(content, target[2:]))
    if target.startswith("/"):
        by_url, by_file = url_route(target), _plain(f"{content}{target}")
        return f"{by_url}\n{by_file}\n{by_url[1:]}"
    by_url = url_route(posixpath.normpath(posixpath.join(posixpath.dirname(url), target)))
    by_file = _plain(join(posixpath.dirname(path), target))
    return f"{by_file}\n{by_url}" if is_markdown(target) else f"{by_url}\n{by_file}"
