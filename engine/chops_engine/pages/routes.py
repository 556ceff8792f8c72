"""The names by which links and labelled queries refer to a page."""

import functools
import posixpath
from urllib.parse import unquote

from ..base.paths import MARKDOWN, is_markdown, join, under
from ..base.strings import composed

_LONGEST = 2048
"""No page has a longer route, and a page's own URL is copied for each of its links."""
_CACHED = 65536
_EXTENSIONS = (*MARKDOWN, ".html")


@functools.lru_cache(maxsize=_CACHED)
def _plain(path: str) -> str:
    path = composed(path).lower().rstrip("/")
    if path.endswith(_EXTENSIONS):
        path = path.rpartition(".")[0]
    folder, _, name = path.rpartition("/")
    return (folder if name in ("index", "_index", "readme") else path).strip("/")


@functools.lru_cache(maxsize=_CACHED)
def url_route(url: str) -> str:
    return "/" + _plain(url)


def below_base(route: str, base: str) -> str:
    """A route without the path at which the site is served."""
    top = url_route(base)
    return (route.removeprefix(top) or "/") if base and under(route, top) else route


@functools.lru_cache(maxsize=_CACHED)
def routes_of(path: str, url: str) -> tuple[str, str, str]:
    """A page's routes: by file, by URL, and by bare name as wiki links give it."""
    by_file = _plain(path)
    return by_file, url_route(url), "[[" + by_file.rpartition("/")[2]


def link_routes(target: str, path: str, url: str, content: str, base: str = "") -> str:
    """The routes that a link on the page at `path` and `url` may mean, one a line."""
    target = target.partition("#")[0]
    if not target or len(target) + len(url) > _LONGEST:
        return ""
    if target.startswith(("/", "@/", "[[")):
        return _from_top(target, content, base)
    target = _decoded(target)
    if not target or ":" in target:
        return ""
    by_url = url_route(posixpath.normpath(f"{url.rpartition('/')[0]}/{target}"))
    by_file = _plain(join(path.rpartition("/")[0], target))
    return f"{by_file}\n{by_url}" if is_markdown(target) else f"{by_url}\n{by_file}"


def _decoded(target: str) -> str:
    return unquote(target.partition("?")[0]).replace("\n", " ")


@functools.lru_cache(maxsize=_CACHED)
def _from_top(target: str, content: str, base: str) -> str:
    """The routes of a link that means the same on every page."""
    target = _decoded(target)
    if target.startswith("[["):
        name = _plain(target[2:])
        return f"{_plain(join(content, name))}\n[[{name.rpartition('/')[2]}" if name else ""
    if ":" in target:
        return ""
    if target.startswith("@/"):
        return _plain(join(content, target[2:]))
    by_url, by_file = url_route(target), _plain(f"{content}{target}")
    routes = f"{by_url}\n{by_file}\n{by_url[1:]}"
    below = below_base(by_url, base)
    return routes if below == by_url else f"{below}\n{routes}"
