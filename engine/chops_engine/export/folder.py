"""Writes `BUILT/chops/`: whole or not at all, and never over a folder of the site's own."""

import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from ..base.errors import ChopsError
from .files import html_files

FOLDER = "chops"
MARKER = "generated.txt"
_NOTICE = b"Written by `chops-lsp export`, which replaces this whole folder each time.\n"
_STAGING = ".chops-export-"


def require_replaceable(built: Path) -> None:
    folder = built / FOLDER
    if not os.path.lexists(folder):
        return
    try:
        if folder.is_symlink() or not folder.is_dir():
            cause = "it is a link" if folder.is_symlink() else "it is a file"
        elif pages := html_files(folder):
            cause = f"it holds the site's page {pages[0]}"
        elif any(folder.iterdir()) and not _is_marked(folder):
            cause = "it holds files that `chops-lsp export` did not write"
        else:
            return
    except OSError as error:
        cause = error.strerror or str(error)
    raise ChopsError(f"{folder} is left as it is, since {cause}; the search needs that name")


def replace_folder(built: Path, files: Mapping[str, bytes]) -> dict[str, int]:
    """Make these files the whole folder. Returns the size of each file in it."""
    require_replaceable(built)
    files = {**files, MARKER: _NOTICE}
    folder = built / FOLDER
    try:
        for abandoned in built.glob(f"{_STAGING}*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        with tempfile.TemporaryDirectory(prefix=_STAGING, dir=built) as staging:
            new, old = Path(staging, "new"), Path(staging, "old")
            for parent in {(new / name).parent for name in files}:
                parent.mkdir(parents=True, exist_ok=True)
            for name, data in files.items():
                (new / name).write_bytes(data)
            try:
                if folder.exists():
                    folder.rename(old)
                new.rename(folder)
            finally:
                if old.exists() and not folder.exists():
                    old.rename(folder)
    except OSError as error:
        raise ChopsError(f"cannot write {folder}: {error.strerror or error}") from None
    return {name: len(data) for name, data in files.items()}


def _is_marked(folder: Path) -> bool:
    marker = folder / MARKER
    return marker.is_file() and marker.read_bytes().strip() == _NOTICE.strip()
