"""Watches the folders that matter, and no ignored one."""

import contextlib
import logging
import os
from collections.abc import Callable, Collection
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from ..base.paths import under
from ..storage.disk import Listing, within
from .inbox import Changes

_MOST_WATCHES = 400
"""Each costs a thread; past this, polling is cheaper."""
_KINDS: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
    events.EventsLostEvent,
]


def plan(root: Path, listing: Listing, extra: Collection[str]) -> dict[Path, bool]:
    """The folders to watch, and whether recursively: so only where nothing below is ignored."""
    mixed = set()
    for path in listing.skipped:
        while path.endswith("/") and path != "/":
            path = path[:-1].rpartition("/")[0] + "/"
            mixed.add(path[:-1])
    walked = {folder for folder in listing.folders if within(root, folder) == folder}
    clean = walked - mixed
    deep = {folder for folder in clean if not folder or folder.rpartition("/")[0] not in clean}
    shallow = {
        folder
        for folder in {*mixed, *extra}
        if within(root, folder) == folder and not any(under(folder, top) for top in deep)
    }
    return {root / folder: folder in deep for folder in deep | shallow if (root / folder).is_dir()}


class Watcher(events.FileSystemEventHandler):
    def __init__(
        self, root: Path, matters: Callable[[str, bool], bool], post: Callable[[Changes], None]
    ):
        self._root, self._matters, self._post = root, matters, post
        self._git: Collection[Path] = ()
        self._watches: dict[tuple[Path, bool], ObservedWatch] = {}
        self._vanished: list[Path] = []
        self.failed = False
        """Set when events may go unseen, as at the system's limit; the owner must then poll."""
        self._complaints = _Complaints(self._give_up)
        logging.getLogger("watchdog").addHandler(self._complaints)
        self._observer = Observer()
        self._observer.start()

    def watch(self, folders: dict[Path, bool], git: Collection[Path]) -> bool:
        """Watch just these. Returns whether any is new, and so may have changed unseen."""
        self._git = git
        wanted = {*folders.items(), *((folder, False) for folder in git)}
        wanted |= {
            (f / name, True) for f in git for name in ("refs", "reftable") if (f / name).is_dir()
        }
        self.failed |= len(wanted) > _MOST_WATCHES
        wanted = set() if self.failed else wanted
        vanished, self._vanished = self._vanished, []
        for key in list(self._watches):
            if key not in wanted or any(map(key[0].is_relative_to, vanished)):
                with contextlib.suppress(KeyError, OSError):
                    self._observer.unschedule(self._watches.pop(key))
        added = wanted - self._watches.keys()
        for folder, deep in added:
            try:
                watch = self._observer.schedule(self, folder, recursive=deep, event_filter=_KINDS)
                self._watches[folder, deep] = watch
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError:
                self.failed = True
        return bool(added) and not self.failed

    def stop(self) -> None:
        logging.getLogger("watchdog").removeHandler(self._complaints)
        self._observer.stop()

    def _give_up(self) -> None:
        self.failed = True
        self._post(Changes(rescan=True))

    def dispatch(self, event: events.FileSystemEvent) -> None:
        if isinstance(event, events.EventsLostEvent):
            self._post(Changes(rescan=True, head_moved=True))
            return
        if isinstance(event, events.DirMovedEvent | events.DirDeletedEvent):
            self._vanished.append(Path(os.fsdecode(event.src_path)))
        for place in (Path(os.fsdecode(p)) for p in (event.src_path, event.dest_path) if p):
            if any(map(place.is_relative_to, self._git)):
                if place.suffix != ".lock" and place.name != "index":
                    self._post(Changes(head_moved=True))
            elif place.is_relative_to(self._root):
                path = place.relative_to(self._root).as_posix()
                is_folder = event.is_directory or place.is_symlink()
                if self._matters(path, is_folder):
                    self._post(Changes(rescan=True) if is_folder else Changes({path}))


class _Complaints(logging.Handler):
    """watchdog only logs that it could not watch a new folder."""

    def __init__(self, callback: Callable[[], None]) -> None:
        super().__init__(logging.WARNING)
        self._callback = callback

    def emit(self, record: logging.LogRecord) -> None:
        self._callback()
