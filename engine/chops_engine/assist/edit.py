"""A proposed change to one file."""

import functools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..base.errors import ChopsError
from ..base.strings import normalise
from ..storage.disk import Disk, within

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_LINE_END = re.compile(r"\r\n?|\n")


class Replacement(NamedTuple):
    """New text for the whole lines from `start` up to `end`, counted from 0."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Edit:
    """`old` and `new` have `\\n` line ends, and `source` and `text` have the file's own."""

    path: str
    source: str | None = field(repr=False)
    """None when the file must be created."""
    new: str = field(repr=False)

    @classmethod
    def unchanged(cls, disk: Disk, path: str) -> "Edit":
        target(disk, path)
        source = disk.source(path)
        return cls(path, source, normalise(source or ""))

    def to(self, new: str) -> "Edit":
        return replace(self, new=new)

    @property
    def old(self) -> str | None:
        return self.source and normalise(self.source)

    @property
    def newline(self) -> str:
        """The line end for new lines: that of the file's first."""
        return found[0] if (found := _LINE_END.search(self.source or "")) else "\n"

    def replacements(self) -> list[Replacement]:
        """The lines that differ. A line that is rewritten keeps its line end."""
        from rapidfuzz.distance import Indel

        own = _LINE.findall(self.source or "")
        old, new = _LINE.findall(self.old or ""), _LINE.findall(self.new)
        found, start, first = [], 0, 0
        for end, last, size in Indel.editops(old, new).as_matching_blocks():
            ends = (line[len(line.rstrip("\r\n")) :] for line in own[start:end])
            lines = [line.replace("\n", next(ends, "") or self.newline) for line in new[first:last]]
            if lines or start < end:
                found.append(Replacement(start, end, "".join(lines)))
            start, first = end + size, last + size
        return found

    @property
    def text(self) -> str:
        lines = _LINE.findall(self.source or "")
        for start, end, text in reversed(self.replacements()):
            lines[start:end] = [text]
        return "".join(lines)

    @property
    def diff(self) -> str:
        return "".join(
            line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
            for line in self._diff_lines()
        )

    def _diff_lines(self) -> Iterator[str]:
        import difflib

        before = "/dev/null" if self.source is None else f"a/{self.path}"
        old, new = _LINE.findall(self.old or ""), _LINE.findall(self.new)
        return difflib.unified_diff(old, new, before, f"b/{self.path}")


def target(disk: Disk, path: str) -> str:
    """The file that an edit of `path` would write, with links followed."""
    real = within(disk.root, path)
    if real is None:
        raise ChopsError(f"cannot edit {path}: it leads outside the workspace")
    if ".git" in real.lower().split("/"):
        raise ChopsError(f"cannot edit {path}: it leads into .git")
    return real


@dataclass(frozen=True)
class Fix:
    title: str
    build: Callable[[], list[Edit]] = field(repr=False)

    @functools.cached_property
    def edits(self) -> list[Edit]:
        """Worked out on first use. Raises `ChopsError` if they cannot be made without harm."""
        return self.build()
