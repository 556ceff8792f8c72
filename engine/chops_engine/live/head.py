"""Follows git's HEAD, against which a failing case is told from a regression."""

import contextlib
import os
from pathlib import Path

from ..storage import git


class Head:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._commit: str | None = None
        self._stamp = self._repository_stamp()
        self.stale = True

    def commit(self) -> str | None:
        """Asks git only if something has happened since it was last asked."""
        if self.stale:
            self._commit, self.stale = git.commit_of(self._root, "HEAD"), False
        return self._commit

    def touched(self) -> bool:
        """Whether the repository has changed since the last call. A new one has no watch yet."""
        stamp, self._stamp = self._stamp, self._repository_stamp()
        return stamp != self._stamp

    def _repository_stamp(self) -> object:
        for folder in (self._root, *self._root.parents):
            with contextlib.suppress(OSError):
                info = os.stat(f"{folder}/.git")
                return info.st_ino, info.st_mtime_ns
        return None
