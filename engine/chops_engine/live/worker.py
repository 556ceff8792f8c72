"""Schedules a site's work: requests first, then changes, then long jobs in short steps."""

import logging
import threading
import time
from collections.abc import Iterator
from typing import Protocol

from .inbox import EVERYTHING, Changes, Inbox

_POLL_SECONDS = 0.5
_log = logging.getLogger(__name__)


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


class Work(Protocol):
    """What a worker drives. Every call comes from the worker's thread."""

    def apply(self, changes: Changes) -> bool:
        """Take in what has happened. Returns whether the job under way is now out of date."""

    def catch_up(self) -> Iterator[object]:
        """The long job that changes leave behind, in short steps."""

    def poll(self) -> Changes | None:
        """Look for what no event reports."""

    @property
    def waiting(self) -> bool:
        """Whether another thread is working on something that will bring changes."""

    def rest(self) -> None:
        """All is done."""

    def fail(self, error: Exception) -> None:
        """A fault of ours, which must not leave requests waiting for ever."""

    def stop(self) -> None: ...


class Worker:
    def __init__(self, work: Work, inbox: Inbox, foreground: Foreground) -> None:
        self._work, self._inbox, self._foreground = work, inbox, foreground
        self._job: Iterator[object] | None = None
        self._idle = False
        self._next_poll = 0.0

    def start(self, name: str) -> None:
        threading.Thread(target=self._run, name=name, daemon=True).start()

    @property
    def idle(self) -> bool:
        with self._inbox.lock:
            return self._idle and self._inbox.empty

    def _run(self) -> None:
        changes: Changes | None = EVERYTHING
        while not self._inbox.closed:
            try:
                self._turn(changes)
            except Exception as error:
                _log.exception("the worker failed")
                self._job = None
                self._work.fail(error)
            if not (self._idle or self._job or self._work.waiting) and self._inbox.empty:
                self._idle = True
                self._work.rest()
            with self._inbox.lock:
                changes = self._inbox.take(0 if self._job else _POLL_SECONDS)
                self._idle &= changes is None
        self._work.stop()

    def _turn(self, changes: Changes | None) -> None:
        if changes is not None and (self._work.apply(changes) or self._job is None):
            self._job = self._work.catch_up()
        self._foreground.give_way()
        if self._job and next(self._job, StopIteration) is StopIteration:
            self._job = None
        if time.monotonic() >= self._next_poll:
            self._next_poll = time.monotonic() + _POLL_SECONDS
            if (found := self._work.poll()) is not None:
                self._inbox.post(found)
