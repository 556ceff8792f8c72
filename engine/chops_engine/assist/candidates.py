"""The small edits that could make a page the answer to a query, smallest first."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..base.wording import listed
from ..pages.page import Section
from ..text.analyzer import tag_form
from .edit import Edit
from .front_matter import with_items, with_suffix
from .phrases import Phrases, Terms
from .preview import Preview
from .tags import SiteTags
from .terms import body_of, names_of, stems_of

_PLAIN = re.compile(r"(?:[^\W_]|[ ,'’.+/#-]|(?<=\w)_(?=\w))+")
_HEADING = re.compile(r" {0,3}#{1,6}\s")
_UNDERLINE = re.compile(r" {0,3}(?:=+|-+)\s*")
_ATTRIBUTES = re.compile(r"\s*\{:.*\}\s*")
_ASIDE_WORDS = 3
_RELATED = "Related terms: "


class Candidate(NamedTuple):
    title: str
    edit: Edit


class Candidates:
    """The edits to one page for one query. Each adds the reader's words, and removes nothing."""

    def __init__(self, preview: Preview, query: str, path: str, site_tags: SiteTags) -> None:
        self._preview, self._site_tags = preview, site_tags
        self._generator = preview.layout.generator
        self._edit = preview.edit(path)
        self._page = preview.read(self._edit)
        self._phrases = Phrases(query, preview.searcher.index)

    def for_page(self) -> Iterator[Candidate]:
        if self._generator.syntax or self._page.front_matter_end:  # Or it would show as text.
            yield from filter(None, self._in_front_matter())

    def for_section(self, anchor: str) -> Iterator[Candidate]:
        """A line of terms under a heading; under the title for a blank anchor."""
        page = self._page
        number = next((n for n, s in enumerate(page.sections) if anchor in ("", s.anchor)), None)
        if number is None or page.origin(number).path != page.path:
            return
        section = page.sections[number]
        named = f"{page.title} {section.heading}"
        for terms in self._phrases.additions(section.text, named):
            if text := _with_terms(self._edit.new, section, terms):
                title = f"Add {_quoted(terms)} under the heading “{section.heading}”"
                yield Candidate(title, self._edit.to(text))

    def _in_front_matter(self) -> Iterator[Candidate | None]:
        page, names = self._page, names_of(self._page)
        additions = self._phrases.additions(body_of(page), names)
        keywords = (
            self._listed("keyword", self._generator.new_keyword_key, terms)
            for terms in additions
            if not any(map(self._is_taken, terms))
        )
        yield next(keywords, None)
        key = page.tag_key if page.tag_key.endswith(("tags", "tag")) else self._site_tags.key
        yield from (self._listed("tag", key, (tag,)) for tag in self._tags())
        yield from keywords
        # Visitors read the description, so it is changed only where nothing else will do.
        yield from map(self._described, additions)

    def _stems(self, text: str) -> set[str]:
        return stems_of(self._preview.searcher.index.analyzer, text)

    def _tags(self) -> Iterator[str]:
        """The site's tags that the query filters by, or else names."""
        filters, asked = set(map(tag_form, self._phrases.tags)), self._stems(self._phrases.whole)
        for tag, stems in self._site_tags.stems.items():
            is_asked = tag_form(tag) in filters if filters else stems and stems <= asked
            if is_asked and tag not in self._page.tags:
                yield tag

    def _is_taken(self, term: str) -> bool:
        """Whether a part of the query, searched alone, rightly finds another page.

        As a keyword it would take that search away.
        """
        return term != self._phrases.whole and any(
            hit.page.path != self._page.path
            and self._stems(term)
            <= self._stems(" ".join([hit.page.title, hit.heading, *hit.page.keywords]))
            for hit in self._preview.searcher.search(term).hits(1)
        )

    def _listed(self, noun: str, key: str, items: Terms) -> Candidate | None:
        new = [item for item in items if item not in self._page.keywords]
        text = with_items(self._edit.new, self._generator, key, new) if new else None
        if text is None:
            return None
        after = self._preview.read(self._edit.to(text))
        if not {*self._page.tags, *self._page.keywords} <= {*after.tags, *after.keywords}:
            return None  # A key of the page's own has hidden a list that it inherits.
        return Candidate(
            f"Add the {noun}{'s' * (len(new) > 1)} {_quoted(new)}", self._edit.to(text)
        )

    def _described(self, terms: Terms) -> Candidate | None:
        text = with_suffix(self._edit.new, self._generator, "description", f" ({', '.join(terms)})")
        is_short = len(" ".join(terms).split()) <= _ASIDE_WORDS
        if not (text and is_short) or self._page.description.rstrip(".。").endswith(")"):
            return None
        return Candidate(f"Add {_quoted(terms)} to the description", self._edit.to(text))


def _quoted(terms: Iterable[str]) -> str:
    return listed(f"“{term}”" for term in terms)


def _with_terms(text: str, section: Section, terms: Terms) -> str | None:
    """The text with terms listed under a section's heading, if that is written as Markdown."""
    lines, line = [*text.split("\n"), "", "", ""], section.line
    if not section.heading or "`" in "".join(terms):
        return None
    if not _HEADING.match(lines[line - 1]):
        if lines[line - 1].strip() != section.heading or not _UNDERLINE.fullmatch(lines[line]):
            return None
        line += 1
    line += bool(_ATTRIBUTES.fullmatch(lines[line]))
    written = ", ".join(f"*{term}*" if _PLAIN.fullmatch(term) else f"`{term}`" for term in terms)
    if not lines[line] and lines[line + 1].startswith(_RELATED):
        if written in lines[line + 1]:
            return None
        lines[line + 1] = f"{lines[line + 1].removesuffix('.')}, {written}."
    else:
        lines[line:line] = ["", f"{_RELATED}{written}.", *[""] * bool(lines[line].strip())]
    return "\n".join(lines[:-3])
