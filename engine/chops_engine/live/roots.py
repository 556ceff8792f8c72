"""Which sites an editor's folders, or its lone files, lead to."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from ..base.paths import is_markdown
from ..sites.layout import detect, find_root
from ..storage.disk import Disk
from .inbox import Changes


class Root(NamedTuple):
    path: Path
    start: Path
    """The folder from which it was found."""
    only_open: bool = False
    """Whether to read only the open files, since nobody asked for the folder to be read."""

    def is_left_by(self, changes: Changes) -> bool:
        """Whether, after some changes, `start` leads to another root."""
        configs = changes.rescan or not all(map(is_markdown, changes.paths))
        return configs and find_root(self.start) != self.path


def roots_of(folders: Collection[Path], files: Iterable[Path]) -> list[Root]:
    roots: dict[Path, Root] = {}
    for start in folders or dict.fromkeys(f.parent for f in files if is_markdown(f.name)):
        path = find_root(start)
        lone = not folders and path == start.resolve() and _is_plain(path)
        roots.setdefault(path, Root(path, start, lone))
    return list(roots.values())


def _is_plain(folder: Path) -> bool:
    return detect(Disk(folder), None).generator.is_plain
