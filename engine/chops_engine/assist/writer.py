"""Writes edits to disk."""

import codecs
import contextlib
import os
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path

from ..base.errors import ChopsError
from ..storage.disk import Disk
from .edit import Edit, target


def write_edits(root: Path, edits: Iterable[Edit]) -> list[str]:
    """Write the edits, one for each file, and return the paths that changed.

    Every new text is saved beside its file before the first file is replaced, so a full disk
    or a file that changed meanwhile leaves them all as they were.
    """
    disk = Disk(root.resolve())
    files: dict[Path, Edit] = {}
    for edit in edits:
        if edit.new != edit.old:
            other = files.setdefault(disk.root / target(disk, edit.path), edit)
            if other is not edit:
                raise ChopsError(f"cannot edit {edit.path}: it is the same file as {other.path}")
    staged = {file: file.with_name(f".chops-{secrets.token_hex(8)}.tmp") for file in files}
    try:
        for file, edit in files.items():
            _stage(edit, file, staged[file])
        for edit in files.values():
            if disk.source(edit.path) != edit.source:
                raise ChopsError(f"{edit.path} changed meanwhile, so nothing was written")
        # Files that grow go first: a move that is cut short then leaves a copy, not a loss.
        for file, edit in sorted(files.items(), key=lambda item: _shrinkage(item[1])):  # noqa: B007
            os.replace(staged[file], file)
    except OSError as error:
        raise ChopsError(f"cannot write {edit.path}: {str(error.strerror).lower()}") from None
    finally:
        for temporary in staged.values():
            with contextlib.suppress(OSError):
                temporary.unlink()
    return [edit.path for edit in files.values()]


def _shrinkage(edit: Edit) -> int:
    return len(edit.old or "") - len(edit.new)


def _stage(edit: Edit, file: Path, temporary: Path) -> None:
    exists = file.exists()
    if exists and not (file.is_file() and os.access(file, os.W_OK)):
        cause = "it is read-only" if file.is_file() else "it is not a file"
        raise ChopsError(f"cannot write {edit.path}: {cause}")
    marked = exists and file.read_bytes().startswith(codecs.BOM_UTF8)
    file.parent.mkdir(parents=True, exist_ok=True)
    with temporary.open("xb") as output:
        if exists:
            shutil.copymode(file, temporary)
        output.write(edit.text.encode("utf-8-sig" if marked else "utf-8"))
        output.flush()
        os.fsync(output.fileno())
