"""Writes a site's first files, and fetches and verifies its models."""

import contextlib
from typing import Any

from ..assist.starter import starter_files
from ..base.errors import ChopsError, ModelUnavailable
from ..base.progress import Report, silent
from ..config.settings import strict_settings
from ..models.provider import Provider
from ..models.store import Pin
from ..storage.disk import Disk, within
from ..workspace.workspace import Workspace
from .results import Written
from .roots import StrPath, root_of


def init(workspace: Workspace, report: Report) -> Written:
    with contextlib.suppress(ModelUnavailable):  # Then only cases that need no model are written.
        workspace.complete(report)
    root, written, kept = workspace.disk.root, [], []
    for path, text in starter_files(workspace).items():
        try:
            if within(root, path) is None:
                raise ChopsError(f"{path} leads outside the workspace")
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            with (root / path).open("x", encoding="utf-8") as file:
                file.write(text)
            written.append(path)
        except OSError as error:
            if not (root / path).is_file():
                raise ChopsError(f"cannot write {path}: {error.strerror}") from None
            kept.append(path)
    return Written(tuple(written), tuple(kept))


def _provider(folder: StrPath, flags: dict[str, Any], report: Report) -> Provider:
    root = root_of(folder)
    return Provider(strict_settings(root, Disk(root).read, flags), report)


def fetch_models(
    root: StrPath = ".", *, update: bool = False, progress: Report = silent, **settings: Any
) -> dict[str, Pin]:
    """Download the configured models and write the lock file. Gives each role's pin."""
    return _provider(root, settings, progress).fetch(update=update)


def verify_models(root: StrPath = ".", **settings: Any) -> dict[str, str | None]:
    """Check the models against the lock file, offline. Gives each role's fault, or None."""
    return _provider(root, settings, silent).verify()
