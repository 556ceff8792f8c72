"""Loads models on a thread of their own, so that nothing waits for one before it needs it."""

import contextlib
import os
import threading
import time
from collections.abc import Callable, Mapping
from typing import NamedTuple

from ..base.errors import ChopsError, ModelUnavailable
from ..base.progress import Report
from ..base.stages import Stage
from ..config.settings import Settings
from .embedder import blaming
from .lock import read_lock
from .provider import ROLES, Model, Provider

_RETRY_SECONDS = 60
_MOST_THREADS_SERVING = 4


class Loaded(NamedTuple):
    """How far the loader has come."""

    models: Mapping[Stage, Model] = {}
    problem: str | None = None
    """Why the next stage's model cannot be had."""
    busy: bool = False


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _identity(settings: Settings) -> tuple[object, ...]:
    """All that decides which models are loaded."""
    lock = None
    with contextlib.suppress(ModelUnavailable):  # Loading reports it.
        lock = read_lock(settings.root)
    return settings.ranking, settings.stage, settings.model, settings.encoder, settings.dims, lock


class Loader:
    def __init__(
        self,
        report: Report,
        *,
        serving: bool = False,
        offline: bool = False,
        give_way: Callable[[], None] = lambda: None,
        notify: Callable[[], None] = lambda: None,
    ) -> None:
        """When `serving`, the models leave a core free for the editor and for queries. When
        `offline`, nothing is downloaded.

        The loading thread calls `give_way` before each model, and `notify` after it.
        """
        self.report = report
        self.serving, self._give_way, self._notify = serving, give_way, notify
        self._offline = offline
        self._changed = threading.Condition()
        self._wanted: tuple[object, ...] = ()
        self._thread: threading.Thread | None = None
        self._failed_at = 0.0
        self.state = Loaded()

    def want(self, settings: Settings, *, retry: bool = False) -> bool:
        """Start loading unless that is in hand. Returns whether the models so far are void."""
        wanted = _identity(settings)
        with self._changed:
            void, state = wanted != self._wanted, self.state
            overdue = time.monotonic() > self._failed_at + _RETRY_SECONDS
            if not (void or (state.problem and not state.busy and (retry or overdue))):
                return False
            state = Loaded() if void else state
            stages = [stage for stage in settings.stages[1:] if stage not in state.models]
            self._wanted, self._thread = wanted, None
            self.state = state._replace(busy=bool(stages))
            if stages:
                self._thread = threading.Thread(
                    target=self._load, args=(settings, stages), name="models", daemon=True
                )
                self._thread.start()
        return void

    def wait(self, stage: Stage) -> Model:
        with self._changed:
            self._changed.wait_for(lambda: stage in self.state.models or not self.state.busy)
            if stage not in self.state.models:
                raise ModelUnavailable(self.state.problem or f"the {stage} stage is turned off")
            return self.state.models[stage]

    def close(self) -> None:
        """Load no more, and end the models' threads."""
        with self._changed:
            state, thread = self.state, self._thread
            self._wanted, self._thread, self.state = (), None, Loaded()
            self._changed.notify_all()
        if thread and not state.busy:
            thread.join()
        for model in state.models.values():
            model.embedder.close()

    def _load(self, settings: Settings, stages: list[Stage]) -> None:
        cores = usable_cores()
        threads = min(_MOST_THREADS_SERVING, max(1, cores - 1)) if self.serving else cores
        provider = Provider(
            settings,
            lambda *news: self.report(*news),
            threads,
            offline=self._offline,
        )
        for stage in stages:
            try:
                with blaming(f"cannot load the {ROLES[stage]}"):
                    self._give_way()
                    model = provider.load(stage)
            except ChopsError as error:
                self._publish({}, str(error), busy=False)
                return
            if not self._publish({stage: model}, None, busy=stage != stages[-1]):
                model.embedder.close()
                return

    def _publish(self, models: Mapping[Stage, Model], problem: str | None, *, busy: bool) -> bool:
        """Returns False if other models are wanted by now."""
        with self._changed:
            if self._thread is not threading.current_thread():
                return False
            if problem:
                self._failed_at = time.monotonic()
            self.state = Loaded({**self.state.models, **models}, problem, busy)
            self._changed.notify_all()
        self._notify()
        return True
