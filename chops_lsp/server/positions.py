"""Between the client's URIs and positions, and the engine's paths and lines."""

import functools
import os
from collections.abc import Sequence
from pathlib import Path

from lsprotocol import types
from pygls import uris

ENCODINGS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
"""Each one's codec, and the bytes in a unit."""


def file_of(uri: str) -> Path | None:
    path = uris.to_fs_path(uri) if uri.startswith("file:") else None
    return Path(path) if path and "\0" not in path else None


@functools.lru_cache(maxsize=4096)
def uri_of(root: Path, path: str) -> str:
    return (root / path).as_uri()


def as_the_client_spells(root: Path, folder: Path) -> Path:
    """The root by way of the client's folder, which may lead through a link."""
    spelt = Path(os.path.normpath(folder / os.path.relpath(root, folder.resolve())))
    return spelt if spelt.resolve() == root else root


class Positions:
    """Columns in the encoding agreed with the client."""

    def __init__(self, encoding: str) -> None:
        self._codec, self._size = ENCODINGS[encoding]

    def width(self, text: str) -> int:
        return len(text.encode(self._codec, "surrogatepass")) // self._size

    def column(self, lines: Sequence[str], position: types.Position) -> int:
        """A position's column in characters."""
        line = lines[position.line] if position.line < len(lines) else ""
        data = line.encode(self._codec, "surrogatepass")
        return len(data[: position.character * self._size].decode(self._codec, "ignore"))

    def span(self, row: int, line: str, start: int, end: int) -> types.Range:
        columns = self.width(line[:start]), self.width(line[:end])
        return types.Range(*(types.Position(row, column) for column in columns))

    def line_range(self, lines: Sequence[str], number: int) -> types.Range:
        """The text of a line, counted from 1, without its indentation."""
        row = max(0, min(number, len(lines)) - 1)
        line = lines[row]
        return self.span(
            row, line, len(line) - len(line.lstrip()) if line.strip() else 0, len(line)
        )

    def whole_lines(self, lines: Sequence[str], start: int, end: int) -> types.Range:
        """From the start of one row to that of another, or to the end of the text."""
        last = types.Position(len(lines) - 1, self.width(lines[-1]))
        ends = (types.Position(row, 0) if row < len(lines) else last for row in (start, end))
        return types.Range(*ends)


def point(line: int) -> types.Range:
    """The start of a line, counted from 1."""
    position = types.Position(max(0, line - 1), 0)
    return types.Range(position, position)
