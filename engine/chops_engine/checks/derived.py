"""Queries that a site's own text gives: its titles, headings, defined terms and link texts."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from ..pages.page import Page
from ..pages.routes import routes_of
from .targets import Target

Kind = Literal["title", "keyword", "heading", "term", "link"]

_STRENGTH: Mapping[Kind, int] = {"title": 0, "keyword": 0, "heading": 1, "term": 2, "link": 3}
_MOST_WORDS: Mapping[Kind, int] = {"title": 16, "keyword": 16, "heading": 12, "term": 4, "link": 6}
_MOST_CHARS = 160
_FEW_PAGES = 3
_NUMBERING = re.compile(r"^(?:step\s+\d+[.:)]?|\d+(?:\.\d+)*[.:)])\s+", re.I)
_SYNTAX = re.compile(r'["“”]|\b(?:tag|path):')
"""What a search would take for a phrase or a filter."""
_STOCK = frozenset(
    name.replace("-", " ")
    for name in """about advanced background basics caveats conclusion description details example
    examples further-reading general here introduction learn-more limitations links miscellaneous
    more next-steps note notes other others overview references related see-also summary this-page
    tips usage""".split()  # noqa: SIM905
)
"""Names that any page might use, though only one does."""
_IDENTIFIER = re.compile(r"\w[_./]\w|[a-z][A-Z]|^--?\w")
_HAS_A_WORD = re.compile(r"[^\W\d_]{2}")


class Derived(NamedTuple):
    """A query, and the page that bears it as a name."""

    q: str
    kind: Kind
    page: Page
    section: int | None = None
    """None when the name stands for the whole page."""
    generic: bool = False
    """Whether the name is so common that no page has a claim to come first for it."""

    @property
    def weakness(self) -> tuple[bool, int]:
        """Orders the claims to a name. The ranker puts translations and other versions second."""
        return bool(self.page.edition), _STRENGTH[self.kind]

    @property
    def is_identifier(self) -> bool:
        return bool(_IDENTIFIER.search(self.q))

    def sections(self) -> Sequence[int] | None:
        """Those that answer it."""
        if self.section is None:
            return None
        anchor = self.page.sections[self.section].anchor
        inside = Target(self.page, anchor).sections() if anchor and self.kind == "heading" else ()
        return inside or [self.section]


def names_of(page: Page) -> Iterator[Derived]:
    """The queries that one page gives for itself, the strongest first."""
    names = [Derived(name, "title", page) for name in (page.title, *page.aliases)]
    names += [Derived(name, "keyword", page) for name in page.keywords]
    for number, section in enumerate(page.sections):
        if page.heading(number):
            names.append(Derived(_NUMBERING.sub("", section.heading), "heading", page, number))
    for number, section in enumerate(page.sections):
        names += [Derived(term, "term", page, number) for term in section.defined.split("\n")]
    return _as_queries(names)


def _links(pages: Sequence[Page]) -> Iterator[Derived]:
    by_route = {route: page for page in reversed(pages) for route in routes_of(page.path, page.url)}
    links = []
    for page in pages:
        for text, routes in page.links:
            target = next(filter(None, map(by_route.get, routes.split("\n"))), page)
            if target is not page:
                links.append(Derived(text, "link", target))
    return _as_queries(links)


def _as_queries(names: Iterable[Derived]) -> Iterator[Derived]:
    for name in names:
        if len(name.q) <= _MOST_CHARS and _HAS_A_WORD.search(name.q):
            words = _SYNTAX.sub(" ", name.q).rstrip(" :.").split()
            if 0 < len(words) <= _MOST_WORDS[name.kind]:
                q = " ".join(words)
                yield name if q == name.q else name._replace(q=q)


def derive(pages: Sequence[Page]) -> dict[str, Sequence[Derived]]:
    """For each query in lower case, one claim for each page that bears it; the strongest first."""
    claims: dict[str, dict[str, Derived]] = defaultdict(dict)
    for name in (*(name for page in pages for name in names_of(page)), *_links(pages)):
        claims[name.q.casefold()].setdefault(name.page.path, name)
    return {q: _ranked(q, list(by_page.values())) for q, by_page in claims.items()}


def _ranked(q: str, claims: list[Derived]) -> list[Derived]:
    if len(claims) == 1 and q not in _STOCK:
        return claims
    claims.sort(key=lambda claim: claim.weakness)
    best = claims[0]
    peers = sum(claim.weakness == best.weakness for claim in claims)
    if peers > _FEW_PAGES or (q in _STOCK and (best.kind != "title" or peers > 1)):
        return [claim._replace(generic=True) for claim in claims]
    return claims
