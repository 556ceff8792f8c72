"""Finds the root of a site from a folder as a caller names it."""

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
