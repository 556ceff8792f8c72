"""A proposed change to one file."""

from typing import NamedTuple

from ..base.strings import normalise
from ..storage.disk import Disk


class Edit(NamedTuple):
    """Both texts have `\\n` line ends; `newline` is what the file uses."""

    path: str
    old: str | None
    """None when the file must be created."""
    new: str
    newline: str = "\n"

    @classmethod
    def unchanged(cls, disk: Disk, path: str) -> "Edit":
        source = disk.source(path)
        if source is None:
            return cls(path, None, "")
        text = normalise(source)
        return cls(path, text, text, "\r\n" if "\r\n" in source else "\n")


class Fix(NamedTuple):
    title: str
    edits: list[Edit]
