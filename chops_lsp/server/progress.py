"""Shows a site's long work as work-done progress."""

import functools
import itertools
import threading
import time
from concurrent.futures import Future

from .transport import Connection

_QUIET_SECONDS = 0.3
"""Work shorter than this, such as embedding one edit, is not worth showing."""
_tokens = (f"chops-{number}" for number in itertools.count())
_lock = threading.RLock()


class ProgressBar:
    def __init__(self, client: Connection | None) -> None:
        """With no client, the activity is only kept for the status."""
        self._client = client
        self._token: str | None = None
        self._begun = False
        self._next_report: float | None = 0.0
        self.activity: str | None = None
        self.percent: int | None = None

    def update(self, activity: str | None, done: float | None) -> bool:
        """Returns whether the user was told anything new."""
        with _lock:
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
            if self._client and self._token is None:
                token = self._token = next(_tokens)
                created = self._client.request("window/workDoneProgress/create", {"token": token})
                created.add_done_callback(functools.partial(self._begin, token, activity))
            elif self._token and self._begun:
                percent = {} if self.percent is None else {"percentage": self.percent}
                self._send(self._token, kind="report", message=activity, **percent)
            return True

    def _begin(self, token: str, activity: str, created: Future[object]) -> None:
        if created.exception():
            return
        with _lock:
            self._send(token, kind="begin", title="chops", message=activity, percentage=0)
            if token == self._token:
                self._begun = True
            else:
                self._send(token, kind="end")

    def _end(self) -> None:
        if self._token and self._begun:
            self._send(self._token, kind="end")
        self._token, self._begun = None, False

    def _send(self, token: str, **value: object) -> None:
        assert self._client
        self._client.notify("$/progress", {"token": token, "value": value})
