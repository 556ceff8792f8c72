"""Shows a workspace's long work as work-done progress."""

import threading
import time
import uuid

from lsprotocol import types
from pygls.progress import Progress

_QUIET_SECONDS = 0.3
"""Work shorter than this, such as embedding one edit, is not worth showing."""


class ProgressBar:
    def __init__(self, progress: Progress | None) -> None:
        self._progress = progress
        self._lock = threading.RLock()
        self._token: str | None = None
        self._begun = False
        self._next_report: float | None = 0.0
        self.activity: str | None = None
        self.percent: int | None = None

    def update(self, activity: str | None, done: float | None) -> bool:
        """Returns whether the user was told anything new."""
        with self._lock:
            now = time.monotonic()
            if activity is None:
                self.activity = self.percent = self._next_report = None
                self._end()
                return True
            if self._next_report is None:
                self._next_report = now + _QUIET_SECONDS
            if now < self._next_report and (self.activity in (None, activity)):
                return False
            self._next_report = now + _QUIET_SECONDS
            self.activity, self.percent = activity, None if done is None else int(done * 100)
            if self._progress and self._token is None:
                token = self._token = str(uuid.uuid4())
                self._progress.create(token, lambda *_: self._begin(token, activity))
            elif self._progress and self._token and self._begun:
                report = types.WorkDoneProgressReport(message=activity, percentage=self.percent)
                self._progress.report(self._token, report)
            return True

    def _begin(self, token: str, activity: str) -> None:
        assert self._progress
        with self._lock:
            begin = types.WorkDoneProgressBegin("chops", message=activity, percentage=0)
            self._progress.begin(token, begin)
            if token == self._token:
                self._begun = True
            else:
                self._progress.end(token, types.WorkDoneProgressEnd())

    def _end(self) -> None:
        if self._progress and self._token and self._begun:
            self._progress.end(self._token, types.WorkDoneProgressEnd())
        self._token, self._begun = None, False
