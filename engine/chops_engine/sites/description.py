"""What a page is called and tagged, from its front matter, headings and file name."""

import html
import re
from collections.abc import Iterable, Sequence

from ..base.strings import visible
from ..base.structured import as_list, as_text
from ..pages.front_matter import FrontMatter, read_tags
from ..pages.page import CELL, ROW, Page, Section
from .generator import Generator, Source

_ENTITY = re.compile(r"&#?\w{1,32};")


def described(
    page: Page, generator: Generator, source: Source, front: FrontMatter, label: str
) -> Page:
    """A page that has its sections, with its metadata. `label` is its name in the navigation."""
    text, sections, mount = source.text, page.sections, source.mount
    given, headline = _shown(source.get("title"), generator), _headline(sections)
    heading = headline.heading if headline and not given else ""
    # A lower heading that opens the page is a title only for want of a label.
    first = heading if headline and headline.level == 1 else ""
    names = [given or generator.default_title(source), first, label, heading]
    if not (titled := any(names)):
        is_index = source.folders and source.stem.lower() in generator.index_stems
        names = [readable(source.folders[-1] if is_index else source.stem)]
    for _, value in _given(source, generator.alias_keys):
        names += map(as_text, as_list(value))
    title, *aliases = _distinct(names) or [source.path]
    title_line = (front.line_of(text, "title") if given else headline and headline.line) or 1

    tags, tag_key, keywords = [], "", []
    for key, value in _given(source, (*generator.tag_keys, "taxonomies.tags")):
        tags += read_tags(value, generator.spaced_tags)
        tag_key = tag_key or (key if tags else "")
    for _, value in _given(source, generator.keyword_keys):
        keywords += read_tags(value)

    description = _shown(source.get("description"), generator)
    if properties := generator.shown_properties(front.values):
        sections = [_properties(properties, front, text), *sections]
    return page._replace(
        title=title,
        aliases=aliases,
        keywords=_distinct(keywords),
        description="" if description == "false" else description,
        tags=_distinct(tags + generator.inline_tags(page.sections)),
        tag_key=tag_key,
        canonical=mount.series and "/".join([mount.series, *source.folders, source.stem]),
        age=mount.age,
        title_line=title_line,
        description_line=front.line_of(text, "description") if "description" in front.values else 0,
        front_matter_end=text.count("\n", 0, front.body - 1) + 1 if front.body else 0,
        titled=titled,
        sections=sections or [Section("", 0, title_line, "", "", [], "", "", [], [])],
    )


def readable(name: str) -> str:
    """A file's or folder's name as a title."""
    name = re.sub(r"[-_]+", " ", name).strip() or name
    return name[:1].upper() + name[1:]


def _shown(text: str, generator: Generator) -> str:
    if generator.html_metadata and "&" in text:
        text = as_text(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text))
    return visible(text)


def _given(source: Source, keys: Iterable[str]) -> list[tuple[str, object]]:
    return [(key, value) for key in keys if (value := source.value(key))]


def _distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, names)))


def _headline(sections: Sequence[Section]) -> Section | None:
    """The heading that can stand as the title: one that opens the page, or a first H1."""
    first = next((section for section in sections[:2] if section.heading), None)
    return first if first and (first is sections[0] or first.level == 1) else None


def _properties(properties: dict[str, str], front: FrontMatter, text: str) -> Section:
    """Front matter as the table that readers see above the page."""
    lines = [front.line_of(text, re.escape(key)) or 1 for key in properties]
    rows = "\n".join(f"{as_text(key)}{CELL}{value}" for key, value in properties.items())
    return Section("", 0, lines[0], rows, ROW * len(lines), lines, "", "", [], [])
