"""Recognises what a site repeats: a theme's own lines, and pages that only list other pages."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping

from ..pages.html import HtmlPage
from ..pages.html_sections import Content
from ..pages.page import CODE, PROSE, Page, Section
from .merging import letters

_EDGE_BLOCKS = 3
_FEWEST_PAGES = 8
_SHARE = 0.6
_LINE_CHARS = 120
_SENTENCE_LETTERS = 24
"""A block with fewer letters outside its links is a label or a date."""
_LETTER = re.compile(r"[^\W\d_]")
_WIDE_LETTER = re.compile(r"[\u2e80-\ud7af]")


def without_theme_lines(
    pages: Mapping[str, HtmlPage], sources: Mapping[str, Page]
) -> dict[str, HtmlPage]:
    """Remove the short lines, such as "Edit this page", that open or close many pages.

    A source tells whether its author wrote the line. With none, most pages must have it.
    """
    counts = Counter(line for html in pages.values() for line in set(_edges(html)))
    lines = {line for line, count in counts.items() if count >= _FEWEST_PAGES}
    cleaned = dict(pages)
    for url, html in pages.items():
        theirs = lines.intersection(_edges(html))
        if url not in sources:
            theirs = {line for line in theirs if counts[line] >= _SHARE * len(pages)}
            if theirs.issuperset(text for _, text in _blocks(html)):
                continue  # They are all that it says.
        elif theirs := theirs | _bare_links(html):
            written = letters("".join(section.text for section in sources[url].sections))
            theirs = {line for line in theirs if letters(line) not in written}
        if theirs:
            sections = [_without(section, theirs) for section in html.content.sections]
            kept = [section for section in sections if section.text or section.heading]
            links = [link for link in html.content.links if link[0] not in theirs]
            cleaned[url] = html._replace(content=Content(kept, links))
    return cleaned


def _bare_links(html: HtmlPage) -> set[str]:
    """The blocks that are only a link, as "Next" is, or an entry of a generated menu."""
    labels = {label for label, _ in html.content.links}
    return {text for kind, text in _blocks(html) if kind == PROSE and text in labels}


def _blocks(html: HtmlPage) -> Iterator[tuple[str, str]]:
    for section in html.content.sections:
        yield from zip(section.kinds, section.text.split("\n"), strict=False)


def is_listing(html: HtmlPage, links: int) -> bool:
    """Whether a page, which has this many links within the site, only leads to others."""
    content = html.content
    if not links and not html.teasers:
        return False
    labels = sorted({label for label, _ in content.links if label}, key=len, reverse=True)
    for section in content.sections:
        if section.level > 1 and section.heading in labels:
            continue  # A teaser, under the title of the page that it is from.
        for block in section.blocks():
            if block.kind == CODE or _says_more(block.text, labels):
                return False
    return True


def _says_more(text: str, labels: Collection[str]) -> bool:
    for label in labels if len(text) >= _SENTENCE_LETTERS // 3 else ():
        text = text.replace(label, "")
    # One Chinese, Japanese or Korean character says as much as three letters.
    return len(_LETTER.findall(text)) + 2 * len(_WIDE_LETTER.findall(text)) >= _SENTENCE_LETTERS


def _edges(html: HtmlPage) -> Iterator[str]:
    """The short lines before a page's headline and at its end."""
    sections = html.content.sections
    if not sections:
        return
    first, last = sections[0], sections[-1].text.split("\n")
    above = first.text.split("\n") if not first.heading and len(sections) > 1 else []
    for line in (*above[:_EDGE_BLOCKS], *last[-_EDGE_BLOCKS:]):
        if 0 < len(line) <= _LINE_CHARS:
            yield line


def _without(section: Section, lines: Collection[str]) -> Section:
    blocks = [block for block in section.blocks() if block.text not in lines]
    return section._replace(
        text="\n".join(block.text for block in blocks),
        kinds="".join(block.kind for block in blocks),
        lines=[block.line for block in blocks],
    )
