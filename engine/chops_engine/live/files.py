"""What an editor asks about one file. Lines count from 1, and columns are characters."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ..base.errors import Unreadable
from ..checks.cases import Case, load_suite
from ..checks.targets import find_target
from ..pages.page import Page
from ..storage.disk import Disk
from .documents import Document
from .links import Links
from .view import LiveView

if TYPE_CHECKING:
    from ..assist.edit import Edit


class OpenText:
    """A site's files with the newest text of every open document laid over them."""

    def __init__(self, root: Path, documents: Mapping[Path, Document], links: Links) -> None:
        self.documents, self.links = documents, links
        self.open = {
            path: document
            for document in sorted(documents.values(), key=lambda document: document.unsaved)
            for path in links.paths_to_file(document.real)
        }
        """By path. Of two that are one file, the one with unsaved text."""
        self.disk = Disk(root, {path: document.text for path, document in self.open.items()})

    def lines(self, path: str) -> list[str]:
        try:
            return (self.disk.read(path) or "").split("\n")
        except Unreadable as error:
            return [""] * error.line

    def write(self, edits: Iterable["Edit"]) -> None:
        """Make edits on disk, for an editor that cannot make them itself."""
        from ..assist.writer import write_edits

        write_edits(self.disk.root, edits)


@dataclass(frozen=True)
class FileView:
    """The view may be a keystroke older than the text, so places come from the text."""

    view: LiveView
    text: OpenText
    path: str

    @property
    def document(self) -> Document | None:
        return self.text.open.get(self.path)

    @property
    def page(self) -> Page | None:
        return self.view.pages.get(self.path)

    @property
    def holds_cases(self) -> bool:
        return self.path in (self.view.settings.queries, self.view.settings.known_failures)

    @functools.cached_property
    def lines(self) -> list[str]:
        return self.text.lines(self.path)

    @functools.cached_property
    def cases(self) -> Sequence[Case]:
        """Those that this file holds."""
        suite = self.view.suite
        if self.holds_cases and self.document:
            suite = load_suite(self.view.settings, self.text.disk.read)
        return [case for case in suite.cases if case.path == self.path]

    def cases_in(self, lines: range) -> list[Case]:
        return [c for c in self.cases if c.first_line < lines.stop and lines.start <= c.last_line]

    def names_page(self, lines: range) -> bool:
        """Whether some lines touch a page's title or front matter."""
        page = self.page
        return bool(page and (lines.start <= page.front_matter_end or page.title_line in lines))

    def definition(self, line: int, column: int) -> tuple[str, int] | None:
        """The file and line of the page, or the section, that an entry of `expect` names."""
        entries = [
            (token, name)
            for case in self.cases_in(range(line, line + 1))
            for name, token in zip(case.expect, case.entries, strict=False)
            if token.line == line
        ]
        if not entries:
            return None
        offset = sum(len(text) + 1 for text in self.lines[: line - 1]) + column
        name = next((name for token, name in entries if offset <= token.end), entries[-1][1])
        if (target := find_target(name, self.view.catalog.names)) is None:
            return None
        if target.anchor and (sections := target.sections()):
            return target.page.origin(sections[0])
        return target.page.path, target.page.title_line
