"""Numbered files in a folder that is named by their content.

One name for many files keeps the manifest small, and a file of one version can never be taken
for a file of another.
"""

import hashlib
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ...base.errors import ChopsError
from .columns import unpack

_NAME_LENGTH = 12


def digest(contents: Iterable[bytes]) -> str:
    total = hashlib.sha256()
    for content in contents:
        total.update(len(content).to_bytes(8))
        total.update(content)
    return total.hexdigest()[:_NAME_LENGTH]


def file_name(folder: str, number: int) -> str:
    return f"{folder}/{number}.bin"


class Output:
    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}

    def add(self, kind: str, contents: Sequence[bytes]) -> str:
        """Add a folder, and return its name."""
        folder = f"{kind}-{digest(contents)}"
        self.files.update((file_name(folder, n), content) for n, content in enumerate(contents))
        return folder


class Input:
    def __init__(self, root: Path) -> None:
        self.root = root

    def columns(self, folder: str, number: int) -> Iterator[bytes]:
        path = self.root / file_name(folder, number)
        try:
            return iter(list(unpack(path.read_bytes())))
        except OSError as error:
            raise damaged(path, error.strerror) from error
        except zlib.error as error:
            raise damaged(path, "it is damaged") from error


def damaged(path: Path, cause: str | None) -> ChopsError:
    return ChopsError(f"cannot read {path}: {cause}. Run `chops-lsp export` again")
