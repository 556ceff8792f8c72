"""Chooses tags for a page from those that its site already uses."""

import functools
import heapq
import posixpath
from collections import Counter

from ..pages.page import Page
from ..search.searcher import Searcher
from ..sites.layout import Layout
from .terms import body_of, stems_of

_TAGS = 3
_NEIGHBOURS = 5
_OPENING_CHARS = 500
_SAME_FOLDER = 0.1
"""What sharing a folder adds to the likeness of two pages, which is otherwise at most 1."""
_SHARE_IF_MENTIONED = 0.6
"""The share of neighbours that must carry a tag that only the page's text mentions."""


def _is_tagged(page: Page) -> bool:
    """Categories and the like are searched as tags, but are no words for the `tags` key."""
    return page.tag_key.endswith(("tags", "tag"))


class SiteTags:
    def __init__(self, searcher: Searcher, layout: Layout) -> None:
        self._analyzer = searcher.index.analyzer
        self._tagged = list(filter(_is_tagged, map(searcher.index.page, searcher.index.doc_ids)))
        tags = sorted({tag for page in self._tagged for tag in page.tags})
        self.stems = {tag: stems_of(self._analyzer, tag) for tag in tags}
        """Each tag of the site, with its stems."""
        keys = Counter(page.tag_key for page in self._tagged if page.tag_key.endswith("tags"))
        self.key = keys.most_common(1)[0][0] if keys else layout.generator.new_tag_key
        """The front matter key under which the site keeps them."""

    def for_page(self, page: Page) -> list[str]:
        """Tags that the page mentions. The less prominently, the more its neighbours must agree."""
        if not self.stems:
            return []
        title, summary, text = (
            stems_of(self._analyzer, part) for part in (page.title, page.description, body_of(page))
        )
        neighbours = self._neighbours(page)
        votes = Counter(tag for other in neighbours for tag in other.tags)

        def fits(tag: str) -> bool:
            if not (stems := self.stems[tag]) or not stems <= title | summary | text:
                return votes[tag] == _NEIGHBOURS
            if stems <= title or (votes[tag] and stems <= summary):
                return True
            return votes[tag] >= max(1, _SHARE_IF_MENTIONED * len(neighbours))

        ranked = sorted(
            filter(fits, self.stems), key=lambda tag: (not self.stems[tag] <= title, -votes[tag])
        )
        spellings: dict[frozenset[str], str] = {}
        for tag in ranked:
            spellings.setdefault(frozenset(self.stems[tag] or {tag}), tag)
        return list(spellings.values())[:_TAGS]

    def _subject(self, page: Page) -> set[str]:
        opening = page.sections[0].text[:_OPENING_CHARS] if page.sections else ""
        return stems_of(self._analyzer, f"{page.title} {page.description} {opening}")

    @functools.cached_property
    def _subjects(self) -> list[set[str]]:
        return list(map(self._subject, self._tagged))

    def _neighbours(self, page: Page) -> list[Page]:
        """The tagged pages that are most like this one, by Jaccard's index of their subjects."""
        subject, folder = self._subject(page), posixpath.dirname(page.path)
        likeness = [
            len(subject & stems) / max(1, len(subject | stems))
            + _SAME_FOLDER * (posixpath.dirname(other.path) == folder)
            if other.path != page.path and other.edition == page.edition
            else 0
            for other, stems in zip(self._tagged, self._subjects, strict=True)
        ]
        nearest = heapq.nlargest(_NEIGHBOURS, range(len(likeness)), key=likeness.__getitem__)
        return [self._tagged[at] for at in nearest if likeness[at]]
