"""Tells at once whether a site's files may have changed, so that a refresh can skip its walk.

Linux queues an inotify event before the write returns, so an empty queue proves that nothing was
written. A watcher thread proves nothing, as it may lag. Elsewhere every refresh walks.
"""

import contextlib
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..base.paths import parents
from ..config.settings import CONFIG, LOCK, SITE_SEARCH_CONFIG
from ..workspace.workspace import Workspace

_TRUSTED_SECONDS = 10
"""Some changes send no event: a publish date that comes, or a write by another machine."""


def folders_read(workspace: Workspace) -> set[Path]:
    """Every folder in which a change could alter the workspace, among some other paths."""
    root = workspace.settings.root
    layout = workspace.layout
    named = {CONFIG, SITE_SEARCH_CONFIG, LOCK, *layout.tops, *layout.inputs}
    named |= workspace.catalog.included.keys()
    named |= {workspace.disk.resolve(path) or "" for path in named}
    folders = {above for path in named for above in parents(path)}
    return {root / path for path in (*named, *folders, *workspace.listing.folders)}


class Tripwire:
    def __init__(self) -> None:
        self._queue: Any = None
        self._watched: set[int] = set()
        self._quiet_until = 0.0
        if sys.platform == "linux":
            from inotify_simple import INotify, flags

            self._mask = flags.MODIFY | flags.ATTRIB | flags.CREATE | flags.DELETE | flags.ONLYDIR
            self._mask |= flags.MOVED_FROM | flags.MOVED_TO | flags.DELETE_SELF | flags.MOVE_SELF
            with contextlib.suppress(OSError):  # At the system's limit.
                self._queue = INotify()

    def tripped(self) -> bool:
        """Whether anything may have changed. Once true, it stays so until `set` is called."""
        if self._queue is None or self._queue.read(timeout=0):
            self._quiet_until = 0.0
        return time.monotonic() >= self._quiet_until

    def set(self, folders: Iterable[Path]) -> None:
        """Watch the folders that were just read."""
        if self._queue is None:
            return
        known, self._watched = self._watched, set()
        for folder in folders:
            try:
                self._watched.add(self._queue.add_watch(folder, self._mask))
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError:
                return
        # A folder that had no watch while it was read may have changed unseen.
        if self._watched <= known:
            self._quiet_until = time.monotonic() + _TRUSTED_SECONDS

    def close(self) -> None:
        if self._queue is not None:
            self._queue.close()
            self._queue = None
