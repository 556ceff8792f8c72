"""The one store of the text that an editor has open.

Edits and positions always use the open text. The index uses it only while it is unsaved: Save All
would not write an unedited tab, so such a tab follows its file, even when the file is deleted.
"""

import os
import threading
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from ..base.errors import Unreadable
from ..base.strings import digest_of, normalise
from ..storage.disk import Disk


class Document(NamedTuple):
    name: str
    """What the editor calls it, such as a URI."""
    file: Path
    real: Path
    """The file with links resolved."""
    version: int | None
    text: str
    unsaved: bool


class Documents:
    def __init__(self) -> None:
        self.all: Mapping[Path, Document] = {}
        """By file. Replaced, never changed in place, so any thread may keep it."""
        self._lock = threading.Lock()

    def open(
        self, name: str, file: Path, version: int | None, text: str, digests: Iterable[str] = ()
    ) -> Document:
        """Text with no file is a new page, unless it is one of `digests`: a rename left it."""
        document = Document(name, file, _real(file), version, text, False)
        try:
            saved = _saved_text(document)
        except Unreadable:
            saved = text
        if saved is None:
            unsaved = bool(text.strip()) and digest_of(_plain(text)) not in digests
        else:
            unsaved = not _same(saved, text)
        with self._lock:
            return self._put(document._replace(unsaved=unsaved))

    def change(self, name: str, file: Path, version: int | None, text: str) -> None:
        document = Document(name, file, _real(file), version, text, False)
        with self._lock:
            self._put(document._replace(unsaved=not _is_saved(document)))

    def save(self, file: Path) -> None:
        """The editor has written a file, though perhaps not its newest text."""
        with self._lock:
            document = self.all.get(file)
            if document and (_is_saved(document) or not os.path.lexists(file)):
                self._put(document._replace(unsaved=False))

    def follow_files(self) -> None:
        """Notice text that has reached its file unannounced, and links that lead elsewhere."""
        with self._lock:
            for document in self.all.values():
                now = document._replace(real=_real(document.file))
                now = now._replace(unsaved=now.unsaved and not _is_saved(now))
                if now != document:
                    self._put(now)

    def abandon(self, place: Path) -> None:
        """The editor has renamed or deleted a file or folder, and will save nothing there."""
        with self._lock:
            for document in self.all.values():
                if document.file.is_relative_to(place) and not os.path.lexists(document.file):
                    self._put(document._replace(unsaved=False))

    def close(self, file: Path) -> None:
        with self._lock:
            self.all = {other: kept for other, kept in self.all.items() if other != file}

    def _put(self, document: Document) -> Document:
        self.all = {**self.all, document.file: document}
        return document


def _real(file: Path) -> Path:
    return Path(os.path.realpath(file))


def _saved_text(document: Document) -> str | None:
    return Disk(document.real.parent).read(document.real.name)


def _plain(text: str) -> str:
    return normalise(text.removeprefix("\ufeff"))


def _same(saved: str, text: str) -> bool:
    """Editors even out line ends, and some add one to the last line, without that being an edit."""
    return saved.removesuffix("\n") == _plain(text).removesuffix("\n")


def _is_saved(document: Document) -> bool:
    try:
        saved = _saved_text(document)
    except Unreadable:
        return False
    return saved is not None and _same(saved, document.text)
