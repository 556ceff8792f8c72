"""The fields of a page, and the schema that says which text goes in each."""

import re
from collections.abc import Iterator

from ..pages.page import CODE, Page, Section
from ..text.analyzer import Analyzer

_URL_WORD = re.compile(r"[^\W_]+")
_OUTLINE_CHARS = 100
"""Of each heading, since it is repeated for every section below it."""


class Field:
    """Plain integers, since numpy is slow to convert an enum."""

    TITLE = 0
    ALIAS = 1
    KEYWORD = 2
    SLUG = 3
    """The last part of the URL."""
    TAGS = 4
    DESCRIPTION = 5
    LOCATION = 6
    """The rest of the URL, and the breadcrumbs."""
    HEADING = 7
    """This and the fields up to `CODE` belong to a section."""
    OUTLINE = 8
    """The headings above a section's own."""
    DEFINED = 9
    BODY = 10
    CODE = 11
    LINK = 12
    """The text of a link. It is stored with its source and counts for its target."""
    COUNT = 13


FIELD_NAMES = {
    Field.TITLE: "title",
    Field.ALIAS: "other names",
    Field.KEYWORD: "keywords",
    Field.SLUG: "URL",
    Field.TAGS: "tags",
    Field.DESCRIPTION: "description",
    Field.LOCATION: "URL",
    Field.HEADING: "headings",
    Field.DEFINED: "defined terms",
    Field.BODY: "text",
    Field.CODE: "code",
    Field.LINK: "links to it",
}
"""What an author calls each field. The outline only repeats headings."""


def is_listing(page: Page) -> bool:
    return page.path.rpartition("/")[2].startswith("_index.")


class Schema:
    """What the blend indexes."""

    def __init__(self, analyzer: Analyzer) -> None:
        self.analyzer = analyzer

    def refusal(self, page: Page) -> str:
        """Why a page is not indexed; blank if it is."""
        if page.hidden:
            return page.hidden
        is_empty = is_listing(page) and not (page.description or any(s.text for s in page.sections))
        return "it has no text" if is_empty else ""

    def spans(self, page: Page) -> Iterator[tuple[int, int, str]]:
        """Each stretch of text with its field and part: the number of its section, link or name.

        The page's own fields come first, then each section's, then the links. No phrase reaches
        from one span into another.
        """
        yield Field.TITLE, 0, page.title
        for field, names in ((Field.ALIAS, page.aliases), (Field.KEYWORD, page.keywords)):
            yield from ((field, number, name) for number, name in enumerate(names))
        url = page.url.removesuffix(".html").removesuffix("/index")
        folders, _, slug = url.strip("/").rpartition("/")
        yield Field.SLUG, 0, " ".join(_URL_WORD.findall(slug))
        yield Field.TAGS, 0, " ".join(page.tags)
        yield Field.DESCRIPTION, 0, page.description
        yield Field.LOCATION, 0, " ".join([*_URL_WORD.findall(folders), *page.breadcrumbs])
        for number, (section, outline) in enumerate(outlined(page)):
            yield Field.HEADING, number, page.heading(number)
            yield Field.OUTLINE, number, " ".join(outline)
            yield Field.DEFINED, number, section.defined
            if CODE in section.kinds:
                blocks = list(zip(section.kinds, section.text.split("\n"), strict=True))
                yield Field.BODY, number, " ".join([t for kind, t in blocks if kind != CODE])
                yield Field.CODE, number, " ".join([t for kind, t in blocks if kind == CODE])
            else:
                yield Field.BODY, number, section.text
        for number, (label, _) in enumerate(page.links):
            yield Field.LINK, number, label


def outlined(page: Page) -> Iterator[tuple[Section, list[str]]]:
    """Each section, with the headings above its own."""
    levels: list[int] = []
    headings: list[str] = []
    for number, section in enumerate(page.sections):
        while levels and levels[-1] >= section.level:
            del levels[-1], headings[-1]
        yield section, headings
        if heading := page.heading(number):
            levels.append(section.level)
            headings.append(heading[:_OUTLINE_CHARS])
