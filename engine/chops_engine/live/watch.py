"""Keeps the right folders watched, and polls for what no watch can see."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from ..storage import git
from .inbox import EVERYTHING, Changes
from .inputs import Inputs, surroundings

if TYPE_CHECKING:
    from .watcher import Watcher

_RESCAN_SECONDS = 2.0
"""The time between walks where events cannot be relied on."""


class Watch:
    def __init__(self, root: Path, post: Callable[[Changes], None]) -> None:
        self._root, self._post = root, post
        self._watcher: Watcher | None = None
        self._inputs: Inputs | None = None
        self._git: list[Path] = []
        self._surroundings = surroundings(root)
        self._next_rescan = 0.0

    def follow(self, inputs: Inputs, *, git_changed: bool) -> None:
        from .watcher import Watcher  # The first search need not wait for watchdog.

        self._watcher = self._watcher or Watcher(inputs, self._post)
        if git_changed:
            self._git = git.state_folders(self._root)
        if (unseen := self._watcher.watch(inputs, self._git)) is not None:
            self._post(unseen)
        elif self._inputs and (unheeded := inputs.files - self._inputs.files):
            self._post(Changes(unheeded))
        self._inputs = inputs
        self._next_rescan = time.monotonic() + _RESCAN_SECONDS

    def poll(self) -> Changes | None:
        before, self._surroundings = self._surroundings, surroundings(self._root)
        return EVERYTHING if before != self._surroundings or self._is_blind() else None

    def _is_blind(self) -> bool:
        if self._watcher is None:
            return False
        if self._watcher.failed:
            return time.monotonic() > self._next_rescan
        # A root that is restored may get the identity that it had.
        return not self._watcher.sees(self._root) and self._root.is_dir()

    def stop(self) -> None:
        if self._watcher:
            self._watcher.stop()
