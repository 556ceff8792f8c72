"""Follows git's HEAD, against which a failing case is told from a regression."""

import contextlib
import os
from pathlib import Path

from ..checks.baseline import Baseline
from ..checks.cases import Case
from ..storage import git
from ..workspace.catalog import Catalog
from ..workspace.workspace import Workspace


class Head:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._commit: str | None = None
        self._baseline: Baseline | None = None
        self._at_start = Catalog()
        self._cases_at_start: list[Case] = []
        self._stamp = self._repository_stamp()
        self.stale = True

    def mark_start(self, workspace: Workspace) -> None:
        """Where git has no baseline, the pages as they are now stand in."""
        self._at_start, self._cases_at_start = workspace.catalog, []

    def touched(self) -> bool:
        """Whether the repository has changed since the last call. A new one has no watch yet."""
        stamp, self._stamp = self._stamp, self._repository_stamp()
        return stamp != self._stamp

    def _repository_stamp(self) -> object:
        for folder in (self._root, *self._root.parents):
            with contextlib.suppress(OSError):
                info = os.stat(f"{folder}/.git")
                return info.st_ino, info.st_mtime_ns
        return None

    def moved(self) -> bool:
        """Ask git, if anything has happened since it was last asked."""
        if not self.stale:
            return False
        commit, self._commit, self.stale = self._commit, git.commit_of(self._root, "HEAD"), False
        if commit != self._commit:
            self.forget()
        return commit != self._commit

    def forget(self) -> None:
        """The baseline was judged with settings or models that no longer hold."""
        self._baseline = None

    def baseline(self, workspace: Workspace, cases: list[Case]) -> Baseline:
        self.moved()
        self._cases_at_start = self._cases_at_start or cases
        self._baseline = (
            self._baseline
            or Baseline.at_head(workspace, self._commit)
            or Baseline(self._at_start, self._cases_at_start)
        )
        return self._baseline
