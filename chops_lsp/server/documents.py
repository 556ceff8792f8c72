"""Between the client's URIs and positions, and the engine's paths and lines."""

import functools
import os
import re
from pathlib import Path

from lsprotocol import types
from pygls import uris

from chops_engine.assist.edit import Edit
from chops_engine.base.errors import Unreadable
from chops_engine.storage.disk import Disk

_UNIT_BYTES = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def path_of(uri: str) -> Path | None:
    path = uris.to_fs_path(uri) if uri.startswith("file:") else None
    return Path(path) if path else None


@functools.lru_cache(maxsize=4096)
def uri_of(root: Path, path: str) -> str:
    return (root / path).as_uri()


def as_the_client_spells(root: Path, folder: Path) -> Path:
    """The root by way of the client's folder, which may lead through a link."""
    spelt = Path(os.path.normpath(folder / os.path.relpath(root, folder.resolve())))
    return spelt if spelt.resolve() == root else root


def lines_of(disk: Disk, path: str) -> list[str]:
    try:
        return (disk.read(path) or "").split("\n")
    except Unreadable as error:
        return [""] * error.line


class Positions:
    """Columns in the encoding agreed with the client."""

    def __init__(self, encoding: str) -> None:
        self._codec, self._size = _UNIT_BYTES[encoding]

    def width(self, text: str) -> int:
        return len(text.encode(self._codec, "surrogatepass")) // self._size

    def before(self, line: str, column: int) -> str:
        """The part of a line that lies before a column."""
        data = line.encode(self._codec, "surrogatepass")
        return data[: column * self._size].decode(self._codec, "ignore")

    def span(self, row: int, line: str, start: int, end: int) -> types.Range:
        columns = self.width(line[:start]), self.width(line[:end])
        return types.Range(*(types.Position(row, column) for column in columns))

    def line_range(self, lines: list[str], number: int) -> types.Range:
        """The text of a line, counted from 1, without its indentation."""
        row = max(0, min(number, len(lines)) - 1)
        line = lines[row]
        return self.span(
            row, line, len(line) - len(line.lstrip()) if line.strip() else 0, len(line)
        )

    def text_edit(self, edit: Edit) -> types.TextEdit:
        """The whole lines that differ, so that the rest keeps its marks and its line ends."""
        old, new = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (edit.old or "", edit.new))
        start, old_end, new_end = 0, len(old), len(new)
        while start < min(old_end, new_end) and old[start] == new[start]:
            start += 1
        while start < min(old_end, new_end) and old[old_end - 1] == new[new_end - 1]:
            old_end, new_end = old_end - 1, new_end - 1
        end = types.Position(old_end, 0)
        if old_end > start and not old[old_end - 1].endswith("\n"):
            end = types.Position(old_end - 1, self.width(old[old_end - 1]))
        text = "".join(new[start:new_end]).replace("\n", edit.newline)
        return types.TextEdit(types.Range(types.Position(start, 0), end), text)


def point(line: int) -> types.Range:
    """The start of a line, counted from 1."""
    position = types.Position(max(0, line - 1), 0)
    return types.Range(position, position)
