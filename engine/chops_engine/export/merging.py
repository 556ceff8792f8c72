"""Makes one `Page` of a built page and its source. The HTML decides the text and the anchors."""

import re
from collections.abc import Sequence

from ..pages.html import HtmlPage
from ..pages.page import Page, Section

_SITE_NAME = re.compile(r"\s+[|–—·•»:-]+\s+(?!.*\s[|–—·•»:-]+\s).*")
_NOT_LETTERS = re.compile(r"[\W_]+")
_EXCERPT_LETTERS = 40
_OPENING_BLOCKS = 3
_BLANK = Section("", 0, 1, "", "", [], "")


def letters(text: str) -> str:
    """What stays of a text whatever its markup, quotes and spacing."""
    return _NOT_LETTERS.sub("", text).casefold()


def unsourced(url: str, html: HtmlPage, description: str) -> Page:
    sections = html.content.sections
    title = title_of(url, html)
    return Page(
        url,
        "",
        "",
        url=url,
        title=title,
        keywords=html.keywords,
        breadcrumbs=[name for name in html.breadcrumbs if name != title],
        description="" if _is_excerpt(description, sections) else description,
        titled=True,
        sections=sections or [_BLANK],
    )


def sourced(url: str, html: HtmlPage, description: str, page: Page, whole: Page | None) -> Page:
    """`whole` is the source with the text that it withholds, if it withholds any."""
    sections = html.content.sections
    if whole:
        sections = _without_withheld(sections, page.sections, whole.sections)
    headline = _headline(sections)
    shown = (letters(html.title), letters(headline.heading if headline else ""))
    # The source knows which part of `<title>` is the page's, and which name the author prefers.
    is_shown = any(letters(page.title) in name for name in shown)
    title = page.title if is_shown else title_of(url, html)
    if headline and not _has_heading(page, headline):
        sections = _without_heading(sections, headline)
    return page._replace(
        url=url,
        title=title,
        # Generators make up a description for a page that has none.
        description=page.description and (description or page.description),
        sections=_with_lines(sections or [_BLANK], page),
        links=_shown(page.links, sections),
        includes=(),
        problem=None,
    )


def _headline(sections: Sequence[Section]) -> Section | None:
    first = next((section for section in sections[:2] if section.heading), None)
    return first if first and first.level == 1 else None


def title_of(url: str, html: HtmlPage) -> str:
    sections = html.content.sections
    headline = _headline(sections) or next((s for s in sections if s.level == 1), None)
    if headline:
        return headline.heading
    if (first := next((s.heading for s in sections if s.heading), "")) and first in html.title:
        return first
    return _SITE_NAME.sub("", html.title).strip("| ") or url.strip("/").rpartition("/")[2] or url


def _has_heading(page: Page, headline: Section) -> bool:
    """Whether the author wrote this heading, and not the theme from the page's title."""
    written = _headline(page.sections)
    if written and letters(written.heading) == letters(headline.heading):
        return True
    return letters(headline.heading) not in map(letters, (page.title, *page.aliases))


def _without_heading(sections: Sequence[Section], headline: Section) -> list[Section]:
    bare = headline._replace(heading="", level=0, anchor="")
    return [s for s in (bare if s is headline else s for s in sections) if s.text or s.heading]


def _with_lines(sections: Sequence[Section], page: Page) -> list[Section]:
    """Sections at the lines of the source's, for explanations to point at."""
    lines = {section.anchor or section.heading: section.line for section in page.sections}
    found = [lines.get(section.anchor or section.heading, 1) for section in sections]
    return [
        section._replace(line=line, lines=[line] * len(section.kinds))
        for section, line in zip(sections, found, strict=True)
    ]


def _shown(links: Sequence[Sequence[str]], sections: Sequence[Section]) -> list[Sequence[str]]:
    """The author's links whose text was published. Those that a theme adds count for nothing."""
    text = "\n".join(f"{section.heading}\n{section.text}" for section in sections)
    if all(label in text for label, _ in links):
        return list(links)
    text = letters(text)
    return [link for link in links if letters(link[0]) in text]


def _is_excerpt(description: str, sections: Sequence[Section]) -> bool:
    blocks = [text for section in sections[:2] for text in section.text.split("\n")]
    return letters(description)[:_EXCERPT_LETTERS] in letters("".join(blocks[:_OPENING_BLOCKS]))


def _without_withheld(
    built: Sequence[Section], kept: Sequence[Section], whole: Sequence[Section]
) -> list[Section]:
    """Drop each section that the source withholds, and take from it those it withholds part of."""
    kept_by_line = {(section.line, section.heading): section for section in kept}
    by_anchor: dict[str, Section | None] = {}
    by_heading: dict[str, Section | None] = {}
    for section in whole:
        left = kept_by_line.get((section.line, section.heading))
        if left is None or left.text != section.text:
            by_heading[letters(section.heading)] = left
            if section.anchor:
                by_anchor[section.anchor] = left
    anchors = {section.anchor for section in whole} - {""}
    headline = _headline(built)
    found = []
    for section in built:
        name = letters(section.heading)
        if section is headline and name not in map(letters, (each.heading for each in whole)):
            name = ""  # The theme's headline stands over the source's untitled opening.
        if section.anchor in anchors:
            left = by_anchor.get(section.anchor, section)
        else:
            left = by_heading.get(name, section)
        if left is not None:
            found.append(section._replace(text=left.text, kinds=left.kinds, defined=left.defined))
    return found
