"""Finds the root of a site, and paths in it, from those that a caller gives."""

import os
from pathlib import Path

from ..base.errors import ChopsError
from ..sites.layout import find_root

StrPath = str | os.PathLike[str]


def root_of(folder: StrPath) -> Path:
    """The root of the site that holds a folder, as an absolute path without links."""
    if not os.path.isdir(folder):
        raise ChopsError(f"{os.fspath(folder)} is not a folder")
    return find_root(Path(folder))


def from_root(root: Path, name: str) -> str:
    """A page's name, where an absolute path that leads into the root is made relative to it."""
    path = Path(name)
    if path.is_absolute() and "\0" not in name:
        # Links are resolved only as far as the root: below it, a page is known by its link.
        for folder in reversed(path.parents):
            if os.path.realpath(folder) == str(root) and folder.parent != folder:
                return path.relative_to(folder).as_posix()
    return name
