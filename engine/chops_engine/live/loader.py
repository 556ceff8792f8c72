"""Loads models on a thread of their own, so that no edit waits for a download."""

import contextlib
import threading
import time

from ..base.errors import ModelUnavailable
from ..base.progress import Report
from ..base.stages import Stage
from ..config.settings import Settings
from ..models.lock import read_lock
from ..models.provider import Model, Provider
from ..workspace.workspace import usable_cores
from .inbox import Changes, Foreground, Inbox

_RETRY_SECONDS = 60
_MOST_THREADS = 4


class Loader:
    def __init__(self, inbox: Inbox, foreground: Foreground, report: Report) -> None:
        self._inbox, self._foreground, self._report = inbox, foreground, report
        self._wanted: tuple[object, ...] = ()
        self._token = object()
        self._failed_at = 0.0
        self.models: dict[Stage, Model] = {}
        self.problem: str | None = None
        self.busy = False

    def want(self, settings: Settings, *, retry: bool) -> bool:
        """Start loading unless that is in hand. Returns whether the models so far are void."""
        lock = None
        with contextlib.suppress(ModelUnavailable):
            lock = read_lock(settings.root)
        names = settings.model, settings.encoder
        wanted = settings.ranking, settings.stage, names, settings.dims, lock
        void = wanted != self._wanted
        overdue = time.monotonic() > self._failed_at + _RETRY_SECONDS
        if void or (self.problem and not self.busy and (retry or overdue)):
            if void:
                self.models, self.problem = {}, None
            self._wanted, self._token = wanted, object()
            stages = [stage for stage in settings.stages[1:] if stage not in self.models]
            self.busy = bool(stages)
            arguments = settings, stages, self._token
            threading.Thread(target=self._load, args=arguments, name="models", daemon=True).start()
        return void

    def _load(self, settings: Settings, stages: list[Stage], token: object) -> None:
        # One core stays free for the editor and for queries.
        cores = usable_cores()
        provider = Provider(
            settings, self._report, min(_MOST_THREADS, max(1, cores - 1)), quick=cores > 1
        )
        for stage in stages:
            self._foreground.give_way()
            try:
                self._inbox.post(Changes(models=[(token, stage, provider.load(stage))]))
            except ModelUnavailable as error:
                self._inbox.post(Changes(models=[(token, stage, error)]))
                return

    def receive(self, mail: Changes, settings: Settings) -> None:
        for token, stage, result in mail.models:
            if token is not self._token:
                continue
            if isinstance(result, ModelUnavailable):
                self.problem, self.busy, self._failed_at = str(result), False, time.monotonic()
            else:
                self.models[stage] = result
                if stage == settings.stage:
                    self.problem, self.busy = None, False
