"""Collects what has happened to a site until its worker is ready for it."""

import threading
import time
from typing import NamedTuple

TYPING = 0.15
"""Seconds of quiet that end a burst of keystrokes."""
SETTLING = 0.025
"""The same for a burst of file events."""
_LONGEST_WAIT = 1.0


class Changes(NamedTuple):
    """Empty changes only wake the worker, to look at the open documents and the models."""

    paths: frozenset[str] = frozenset()
    rescan: bool = False
    git: bool = False


EVERYTHING = Changes(rescan=True, git=True)


class Inbox:
    def __init__(self) -> None:
        self.lock = threading.Condition()
        self.closed = False
        self._waiting: list[Changes] = []
        self._due = self._latest = 0.0

    @property
    def empty(self) -> bool:
        return not self._waiting

    def post(self, changes: Changes, delay: float = 0) -> None:
        with self.lock:
            now = time.monotonic()
            if not self._waiting:
                self._latest = now + _LONGEST_WAIT
            self._waiting.append(changes)
            self._due = min(now + delay, self._latest)
            if not delay:
                self._latest = now
            self.lock.notify()

    def close(self) -> None:
        with self.lock:
            self.closed = True
            self.lock.notify()

    def take(self, patience: float) -> Changes | None:
        """Wait out any burst and return its changes. With none, give up after `patience` seconds.

        With no patience at all, only changes that are already due are taken.
        """
        with self.lock:
            self.lock.wait_for(lambda: self._waiting or self.closed, patience)
            while self._waiting and not self.closed and (left := self._due - time.monotonic()) > 0:
                if not patience:
                    return None
                self.lock.wait(left)
            taken, self._waiting = self._waiting, []
        if not taken:
            return None
        paths = frozenset(path for changes in taken for path in changes.paths)
        return Changes(paths, any(c.rescan for c in taken), any(c.git for c in taken))
