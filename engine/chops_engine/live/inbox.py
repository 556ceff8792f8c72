"""Collects what has happened to a workspace until its worker is ready for it."""

import threading
import time
from dataclasses import dataclass, field

from ..base.errors import ModelUnavailable
from ..base.stages import Stage
from ..models.provider import Model

TYPING = 0.15
"""Seconds of quiet that end a burst of keystrokes."""
SETTLING = 0.025
"""The same for a burst of file events."""
_LONGEST_WAIT = 1.0


@dataclass
class Changes:
    paths: set[str] = field(default_factory=set)
    rescan: bool = False
    head_moved: bool = False
    models: list[tuple[object, Stage, Model | ModelUnavailable]] = field(default_factory=list)
    """What a loader has found, with the token of the request that it answers."""


class Inbox:
    def __init__(self) -> None:
        self.lock = threading.Condition()
        self.buffers: dict[str, str] = {}
        """The editor's text of each open file. Replaced, never changed in place."""
        self.closed = False
        self._mail: Changes | None = None
        self._due = self._latest = 0.0

    @property
    def empty(self) -> bool:
        return self._mail is None

    def post(self, mail: Changes, delay: float = 0) -> None:
        with self.lock:
            now = time.monotonic()
            if self._mail is None:
                self._mail, self._latest = Changes(), now + _LONGEST_WAIT
            self._mail.paths |= mail.paths
            self._mail.rescan |= mail.rescan
            self._mail.head_moved |= mail.head_moved
            self._mail.models += mail.models
            self._due = min(now + delay, self._latest)
            if not delay:
                self._latest = now
            self.lock.notify()

    def set_buffer(self, path: str, text: str | None, delay: float = 0) -> None:
        with self.lock:
            others = {other: kept for other, kept in self.buffers.items() if other != path}
            self.buffers = others if text is None else others | {path: text}
            self.post(Changes({path}), delay)

    def close(self) -> None:
        with self.lock:
            self.closed = True
            self.lock.notify()

    def take(self, patience: float | None) -> Changes | None:
        """Wait out any burst and return its mail. With none, give up after `patience` seconds.

        With no patience at all, only mail that is already due is taken.
        """
        with self.lock:
            self.lock.wait_for(lambda: self._mail or self.closed, patience)
            while self._mail and not self.closed and (left := self._due - time.monotonic()) > 0:
                if patience == 0:
                    return None
                self.lock.wait(left)
            mail, self._mail = self._mail, None
            return mail


class Foreground:
    """Lets requests go first: background work pauses between steps while one is served."""

    def __init__(self) -> None:
        self._lock = threading.RLock()

    def __enter__(self) -> None:
        self._lock.acquire()

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def give_way(self) -> None:
        with self._lock:
            pass
