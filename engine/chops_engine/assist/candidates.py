"""The small edits that could make a page the answer to a query, smallest first."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..base.structured import lookup
from ..pages.front_matter import split
from ..pages.page import Page, Section
from .edit import Edit
from .front_matter import with_items, with_suffix
from .preview import Preview
from .tags import SiteTags
from .terms import body_of, names_of, stems_of

_FILTER = re.compile(r'(?<!\S)(tag|path):(?:"([^"]+)"|(\S+))')
_PUNCTUATION = "\"“”'‘’`?!,;:()¿¡"
_TEMPLATE = re.compile(r"\{[{%#]")
_PLAIN = re.compile(r"(?:[^\W_]|[ '’.+/#-]|(?<=\w)_(?=\w))+")
_HEADING = re.compile(r" {0,3}#{1,6}\s")
_UNDERLINE = re.compile(r" {0,3}(?:=+|-+)\s*")
_ATTRIBUTES = re.compile(r"\s*\{:.*\}\s*")
_RELATED = "Related terms: "
_LONGEST_TERM = 120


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
        self._tags = [
            long or short for kind, long, short in _FILTER.findall(query) if kind == "tag"
        ]
        self._query = " ".join(_FILTER.sub(" ", query).replace('"', " ").split()).rstrip("?")
        self._words = {
            word: stems
            for piece in self._query.split()
            if (stems := self._stems(word := piece.strip(_PUNCTUATION).rstrip(".")))
        }

    def for_page(self) -> Iterator[Candidate]:
        page, generator = self._page, self._generator
        terms = self._terms(f"{names_of(page)} {body_of(page)}", names_of(page))
        if not (generator.syntax or page.front_matter_end):
            return  # Such a generator would show front matter as text.
        asked = self._stems(self._query)
        tags = self._tags or [
            t for t, stems in self._site_tags.stems.items() if set() < stems <= asked
        ]
        tag_key = page.tag_key if page.tag_key.endswith(("tags", "tag")) else self._site_tags.key
        keywords = [self._listed("keyword", generator.new_keyword_key, term) for term in terms]
        tagged = [self._listed("tag", tag_key, tag) for tag in tags if tag not in page.tags]
        # Visitors read the description, so it is changed only where nothing else will do.
        described = map(self._described, terms)
        yield from filter(None, itertools.chain(keywords[:1], tagged, keywords[1:], described))

    def for_section(self, anchor: str) -> Iterator[Candidate]:
        """A line of terms under a heading; under the title for a blank anchor."""
        page = self._page
        section = next((s for s in page.sections if s.anchor == anchor or not anchor), None)
        if (
            section is None
            or not section.heading
            or page.origin(page.sections.index(section)).path != page.path
        ):
            return
        for term in self._terms(f"{page.title} {section.heading} {section.text}", section.heading):
            if text := _with_term(self._edit.new, section, term):
                title = f"Add “{term}” under the heading “{section.heading}”"
                yield Candidate(title, self._edit.to(text))

    def _stems(self, text: str) -> set[str]:
        return stems_of(self._preview.searcher.index.analyzer, text)

    def _terms(self, *texts: str) -> list[str]:
        """The query's words that each text lacks, then all that count, then the whole query."""
        parts = [
            " ".join(word for word, stems in self._words.items() if not stems <= held)
            for held in (*map(self._stems, texts), set[str]())
        ]
        parts = [
            p for p in dict.fromkeys(parts) if p and p != self._query and not self._is_taken(p)
        ]
        return [
            term
            for term in (*parts, self._query)
            if 0 < len(term) <= _LONGEST_TERM and not _TEMPLATE.search(term)
        ]

    def _is_taken(self, term: str) -> bool:
        """Whether a part of the query, searched alone, rightly finds another page."""
        first = [hit.page for hit in self._preview.searcher.search(term).hits(1)]
        return any(
            page.path != self._page.path
            and self._stems(term) <= self._stems(" ".join([page.title, *page.keywords]))
            for page in first
        )

    def _listed(self, noun: str, key: str, item: str) -> Candidate | None:
        text = with_items(self._edit.new, self._generator, key, [item])
        own = lookup(split(self._edit.new, self._generator.unfenced).values, key)
        # A key of the page's own would hide a list that it inherits.
        if text is None or (own is None and not self._keeps_lists(self._edit.to(text))):
            return None
        return Candidate(f"Add the {noun} “{item}”", self._edit.to(text))

    def _keeps_lists(self, edit: Edit) -> bool:
        def items(page: Page) -> set[str]:
            return {*page.tags, *page.keywords}

        return items(self._page) <= items(self._preview.read(edit))

    def _described(self, term: str) -> Candidate | None:
        text = with_suffix(self._edit.new, self._generator, "description", f" ({term})")
        if text is None or self._page.description.rstrip(".。").endswith(")"):
            return None
        return Candidate(f"Add “{term}” to the description", self._edit.to(text))


def _with_term(text: str, section: Section, term: str) -> str | None:
    """The text with a term listed under a heading; None if the heading is in another file."""
    lines = [*text.split("\n"), "", "", ""]
    line = section.line
    if "`" in term:
        return None
    if not _HEADING.match(lines[line - 1]):
        if lines[line - 1].strip() != section.heading or not _UNDERLINE.fullmatch(lines[line]):
            return None
        line += 1
    line += bool(_ATTRIBUTES.fullmatch(lines[line]))
    written = f"*{term}*" if _PLAIN.fullmatch(term) else f"`{term}`"
    if not lines[line] and lines[line + 1].startswith(_RELATED):
        if written in lines[line + 1]:
            return None
        lines[line + 1] = f"{lines[line + 1].removesuffix('.')}, {written}."
    else:
        lines[line:line] = ["", f"{_RELATED}{written}.", *[""] * bool(lines[line].strip())]
    return "\n".join(lines[:-3])
