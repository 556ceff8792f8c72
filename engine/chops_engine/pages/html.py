"""Reads a built page: what it says of itself, and its content."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

from selectolax.lexbor import LexborHTMLParser as Document
from selectolax.lexbor import LexborNode as Node

from .html_content import HEADINGS, MARKED_CONTENT, main_content
from .html_sections import Content, read_content, spaced

_BREADCRUMBS = ".md-path, .breadcrumbs, .breadcrumb, .wy-breadcrumbs, nav[aria-label^=breadcrumb i]"
_NOINDEX = re.compile(r"\bnoindex\b|(?:^|,)\s*none\s*(?:,|$)", re.I)
_REFRESH_TARGET = re.compile(r"\s*[\d.]+\s*[;,]\s*\S")


class HtmlPage(NamedTuple):
    title: str = ""
    """The text of `<title>`, which may also name the site."""
    description: str = ""
    keywords: Sequence[str] = ()
    language: str = ""
    breadcrumbs: Sequence[str] = ()
    hosts: frozenset[str] = frozenset()
    """Where the page says that it, or its stylesheets, are served from."""
    marked: bool = False
    """Whether the page marks its own content for search."""
    teasers: int = 0
    """How many excerpts of other pages were left out of the content."""
    content: Content = Content([], [])
    hidden: str = ""
    """Why the page is left out of search; blank if it is not."""


def parse_html(data: bytes) -> Document:
    return Document(data, encoding=True, scripting=True)


def read_html(data: bytes, name: str, terms_open_sections: bool = True) -> HtmlPage:
    """`name` is the last part of the page's URL, by which it may link to itself."""
    document = parse_html(data)
    body, head = document.body, document.head
    if body is None or head is None or document.root is None:
        return HtmlPage(hidden="it has no body")
    meta = _meta(document)
    if is_redirect(document):
        return HtmlPage(hidden="it is a redirect")
    if _NOINDEX.search(meta.get("robots", "")):
        return HtmlPage(hidden="it is marked noindex")
    title = spaced(node.text()) if (node := document.css_first("title:not(svg title)")) else ""
    if not title and body.css_first(f"{HEADINGS}, main, article") is None:
        return HtmlPage(hidden="it is a fragment, with no title and no heading")

    breadcrumbs, marked = _breadcrumbs(body), body.css_first(MARKED_CONTENT) is not None
    roots = main_content(body)
    if not roots:
        return HtmlPage(hidden="it is marked to be left out of search")
    teasers = sum(_remove_teasers(root, name) for root in roots)
    places = [link.attributes.get("href") for link in head.css("link[href]")]
    return HtmlPage(
        title=title,
        description=spaced(meta.get("description") or meta.get("og:description", "")),
        keywords=list(filter(None, map(spaced, meta.get("keywords", "").split(",")))),
        language=(document.root.attributes.get("lang") or "").strip(),
        breadcrumbs=breadcrumbs,
        hosts=frozenset(filter(None, map(host_of, (meta.get("og:url"), *places)))),
        marked=marked,
        teasers=teasers,
        content=read_content(roots, terms_open_sections),
    )


def is_redirect(document: Document) -> bool:
    refresh = document.css_first("meta[http-equiv=refresh i]")
    return bool(refresh and _REFRESH_TARGET.match(refresh.attributes.get("content") or ""))


def host_of(url: str | None) -> str:
    try:
        return urlsplit(url).netloc.lower() if url and "//" in url else ""
    except ValueError:
        return ""


def _meta(document: Document) -> dict[str, str]:
    found: dict[str, str] = {}
    for node in document.tags("meta"):
        attributes = node.attributes
        name = (attributes.get("name") or attributes.get("property") or "").lower()
        content = attributes.get("content") or ""
        # A theme and its author may each give rules for robots, and all of them hold.
        found[name] = f"{found.get(name, '')},{content}" if name == "robots" else content
    return found


def _breadcrumbs(body: Node) -> list[str]:
    trail = body.css_first(_BREADCRUMBS)
    if trail is None:
        return []
    items = trail.css("li:not(.wy-breadcrumbs-aside)") or trail.css("a")
    names = [spaced(item.text()).strip("»›>/ ") for item in items]
    return list(filter(None, names[1:]))  # The first is the home page.


def _remove_teasers(root: Node, name: str) -> int:
    """Remove the articles that only lead to another page, as the cards of a listing do."""
    teasers = [
        article
        for article in root.css("article")
        if article.mem_id != root.mem_id and _leads_elsewhere(article, name)
    ]
    for article in teasers:
        article.decompose(recursive=False)
    return len(teasers)


def _leads_elsewhere(article: Node, name: str) -> bool:
    heading = article.css_first(HEADINGS)
    if heading is None:
        return False
    text = heading.text(strip=True)
    links = (*heading.css("a[href]"), *article.css(f"a[href]:has({HEADINGS})")[:1])
    for link in links:
        path = (link.attributes.get("href") or "").partition("#")[0].rstrip("/")
        is_own = path.rpartition("/")[2] in (name, "", ".")
        if text in link.text(strip=True) and not is_own and (name or "//" not in path):
            return True
    return False
