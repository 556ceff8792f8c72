"""Editors and file events name a link's target, while the site knows the file by the link."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from ..base.paths import join
from ..storage.disk import within


class Links:
    def __init__(self, root: Path, paths: Iterable[str] = ()) -> None:
        """Find which of some files and folders are reached through a link."""
        self._root = root
        self._by_target: dict[str, list[str]] = defaultdict(list)
        for path in paths:
            if (target := within(root, path)) not in (None, path):
                self._by_target[target or ""].append(path)

    @property
    def targets(self) -> Iterable[str]:
        return self._by_target.keys()

    def paths_to(self, target: str) -> list[str]:
        """Each path that leads to a file, and last its own."""
        folder, name = posixpath.split(target)
        beside = (join(link, name) for link in self._by_target.get(folder, ()))
        return list(dict.fromkeys((*self._by_target.get(target, ()), *beside, target)))

    def paths_to_file(self, real: Path) -> list[str]:
        inside = real.is_relative_to(self._root)
        return self.paths_to(real.relative_to(self._root).as_posix()) if inside else []
