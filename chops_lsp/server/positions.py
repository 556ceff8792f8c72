"""Between the client's URIs and positions, and the engine's paths and lines."""

import functools
import os
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

from .params import Json, Position

ENCODINGS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
"""Each one's codec, and the bytes in a unit."""
_FILE_URI = re.compile(r"file:(?://([^/]*))?(/.*)", re.S)
_DRIVE = re.compile(r"^/([A-Za-z]:)")


def file_of(uri: str) -> Path | None:
    found = _FILE_URI.fullmatch(uri)
    if not found or "\0" in (path := unquote(found[2], errors="surrogateescape")):
        return None
    if found[1] not in (None, "", "localhost"):
        return Path(f"//{found[1]}{path}")
    return Path(_DRIVE.sub(lambda drive: drive[1].lower(), path))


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

    def column(self, lines: Sequence[str], position: Position) -> int:
        """A position's column in characters."""
        line = lines[position.line] if position.line < len(lines) else ""
        data = line.encode(self._codec, "surrogatepass")
        return len(data[: position.character * self._size].decode(self._codec, "ignore"))

    def span(self, row: int, line: str, start: int, end: int) -> Json:
        return _range((row, self.width(line[:start])), (row, self.width(line[:end])))

    def line_range(self, lines: Sequence[str], number: int) -> Json:
        """The text of a line, counted from 1, without its indentation."""
        row = max(0, min(number, len(lines)) - 1)
        line = lines[row]
        indent = len(line) - len(line.lstrip()) if line.strip() else 0
        return self.span(row, line, indent, len(line))

    def whole_lines(self, lines: Sequence[str], start: int, end: int) -> Json:
        """From the start of one row to that of another, or to the end of the text."""
        last = len(lines) - 1, self.width(lines[-1])
        return _range(*((row, 0) if row < len(lines) else last for row in (start, end)))


def _range(start: tuple[int, int], end: tuple[int, int]) -> Json:
    return {
        "start": {"line": start[0], "character": start[1]},
        "end": {"line": end[0], "character": end[1]},
    }


def point(line: int) -> Json:
    """The start of a line, counted from 1."""
    start = max(0, line - 1), 0
    return _range(start, start)


def location(uri: str, line: int) -> Json:
    return {"uri": uri, "range": point(line)}
