"""Turns the system's file events into changes."""

import contextlib
import logging
import os
from collections.abc import Callable, Collection
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from .inbox import EVERYTHING, Changes
from .inputs import Inputs, identity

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
_REMOVALS = (events.EVENT_TYPE_DELETED, events.EVENT_TYPE_MOVED)


class Watcher(events.FileSystemEventHandler):
    def __init__(self, inputs: Inputs, post: Callable[[Changes], None]) -> None:
        self._inputs, self._post = inputs, post
        self._git: Collection[Path] = ()
        self._watches: dict[tuple[Path, bool], tuple[ObservedWatch, object]] = {}
        """By folder and depth, each watch and the identity that the folder had."""
        self._removed: list[Path] = []
        self.failed = False
        """Set when events may go unseen, as at the system's limit; the owner must then poll."""
        self._complaints = _Complaints(self._give_up)
        logging.getLogger("watchdog").addHandler(self._complaints)
        self._observer = Observer()
        self._observer.start()

    def watch(self, inputs: Inputs, git: Collection[Path]) -> Changes | None:
        """Watch just these. Returns what may have changed before its watch was in place."""
        self._inputs, self._git = inputs, git
        for_git = {(folder, False) for folder in git} | {
            (f / name, True) for f in git for name in ("refs", "reftable") if (f / name).is_dir()
        }
        wanted = {*inputs.plan().items(), *for_git}
        self.failed |= len(wanted) > _MOST_WATCHES
        wanted = set() if self.failed else wanted
        removed, self._removed = self._removed, []
        for key, (watch, then) in list(self._watches.items()):
            replaced = identity(key[0]) != then or any(map(key[0].is_relative_to, removed))
            if replaced or key not in wanted:
                del self._watches[key]
                with contextlib.suppress(KeyError, OSError):
                    self._observer.unschedule(watch)
        added = wanted - self._watches.keys()
        for folder, deep in added:
            then = identity(folder)
            try:
                watch = self._observer.schedule(self, folder, recursive=deep, event_filter=_KINDS)
                self._watches[folder, deep] = watch, then
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError:
                self.failed = True
        if self.failed or not added:
            return None
        return Changes(rescan=bool(added - for_git), git=bool(added & for_git))

    def sees(self, folder: Path) -> bool:
        return (folder, True) in self._watches or (folder, False) in self._watches

    def stop(self) -> None:
        logging.getLogger("watchdog").removeHandler(self._complaints)
        self._observer.stop()

    def _give_up(self) -> None:
        self.failed = True
        self._post(EVERYTHING)

    def dispatch(self, event: events.FileSystemEvent) -> None:
        if isinstance(event, events.EventsLostEvent):
            self._post(EVERYTHING)
            return
        for name in filter(None, (event.src_path, event.dest_path)):
            place = Path(os.fsdecode(name))
            removal = event.event_type in _REMOVALS and name is event.src_path
            # On Windows, a folder that is gone is reported as a file.
            is_folder = event.is_directory or self._was_folder(place)
            if removal and is_folder:
                self._removed.append(place)
            if (changes := self._changes_at(place, is_folder)) is not None:
                self._post(changes)

    def _was_folder(self, place: Path) -> bool:
        return place in self._git or self._inputs.path_of(place) in self._inputs.folders

    def _changes_at(self, place: Path, is_folder: bool) -> Changes | None:
        if place.name == ".git" or any(map(place.is_relative_to, self._git)):
            if place.name == "index":  # A file that git tracks is a page, ignored or not.
                return Changes(rescan=True) if self._inputs.has_ignore_files else None
            return None if place.suffix == ".lock" else Changes(git=True)
        path = self._inputs.path_of(place)
        if path is None:
            return None
        if is_folder or place.is_symlink():
            return Changes(rescan=True) if self._inputs.folder_matters(path) else None
        paths = frozenset(filter(self._inputs.matters, self._inputs.links.paths_to(path)))
        return Changes(paths) if paths else None


class _Complaints(logging.Handler):
    """watchdog only logs that it could not watch a new folder."""

    def __init__(self, callback: Callable[[], None]) -> None:
        super().__init__(logging.WARNING)
        self._callback = callback

    def emit(self, record: logging.LogRecord) -> None:
        self._callback()
