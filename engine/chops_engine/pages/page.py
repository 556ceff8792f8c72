"""A parsed page. Lines count from 1."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

PROSE, CODE, ROW = "p", "c", "r"


class Block(NamedTuple):
    """A paragraph, list item, table row or code block, as one line of plain text."""

    kind: str
    line: int
    text: str


class Section(NamedTuple):
    """A heading and what follows it. The blocks are stored in columns, to load quickly."""

    heading: str
    level: int
    line: int
    text: str
    kinds: str
    lines: Sequence[int]
    defined: str
    """Terms set off as being defined: by emphasis, or first in a table row, list item or usage."""
    anchor: str = ""
    """The id that the built page gives the heading, without `#`."""

    def blocks(self) -> Iterator[Block]:
        return map(Block, self.kinds, self.lines, self.text.split("\n"))


class Problem(NamedTuple):
    code: str
    line: int
    message: str


class Page(NamedTuple):
    path: str
    digest: str
    """Identifies the file's text."""
    context: str
    """Identifies what the page takes from other files of the site."""
    url: str = ""
    title: str = ""
    aliases: Sequence[str] = ()
    keywords: Sequence[str] = ()
    """Queries that the author wants this page to win."""
    breadcrumbs: Sequence[str] = ()
    """The names of the folders or navigation entries above the page."""
    description: str = ""
    tags: Sequence[str] = ()
    tag_key: str = ""
    edition: str = ""
    """The language or version of the docs; blank for the main one."""
    hidden: str = ""
    """Why the page is left out of search; blank if it is not."""
    title_line: int = 1
    description_line: int = 0
    """0 when the page has no description of its own."""
    front_matter_end: int = 0
    titled: bool = False
    """Whether an author gave the title, which otherwise comes from the file name."""
    problem: Problem | None = None
    sections: Sequence[Section] = ()
    links: Sequence[Sequence[str]] = ()
    """For each link within the site: its text, and the routes that it may mean, one a line."""

    @property
    def version(self) -> tuple[str, str]:
        return self.digest, self.context

    def heading(self, section: int) -> str:
        """A section's heading, or blank where it only repeats the title."""
        heading = self.sections[section].heading
        return "" if heading == self.title or heading in self.aliases else heading
