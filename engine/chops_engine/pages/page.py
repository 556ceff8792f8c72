"""A parsed page. Lines count from 1."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

PROSE, CODE, ROW, HEADER = "p", "c", "r", "h"
"""The kinds of block. A table is its header row, if it has one, and then its other rows."""
CELL = " | "
"""Stands between the cells of a row."""


class Origin(NamedTuple):
    """Where some text was written."""

    path: str
    line: int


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
    """Terms that are emphasised, or first in a table row, list item or usage; one a line."""
    anchor: str = ""
    """The id that the built page gives the heading, without `#`; blank if it gives none."""
    sources: Sequence[str] = ()
    """The file of the heading and of each block, when the page includes any of them."""
    source_lines: Sequence[int] = ()
    """Their lines in those files. `line` and `lines` give the directive's line in the page."""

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
    canonical: str = ""
    """Equal for the versions of one page in one language; blank on a site without versions."""
    age: int = 0
    """Among those versions, 0 is the newest."""
    includes: Sequence[Sequence[str]] = ()
    """Each file that the page includes or looked for, with its digest; blank for a missing one."""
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
        return self.digest, self.context + "".join(digest for _, digest in self.includes)

    def origin(self, section: int, block: int | None = None) -> Origin:
        """Where to open a section, or one of its blocks: in the page, or in a file it includes."""
        found = self.sections[section]
        if found.sources:
            at = 0 if block is None else block + 1
            return Origin(found.sources[at], found.source_lines[at])
        return Origin(self.path, found.line if block is None else found.lines[block])

    def heading(self, section: int) -> str:
        """A section's heading, or blank where the first heading only repeats the title."""
        heading = self.sections[section].heading
        is_name = heading == self.title or heading in self.aliases
        is_first = is_name and not any(self.sections[at].heading for at in range(section))
        return "" if is_first else heading
