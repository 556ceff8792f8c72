"""Writes a site's first files, and fetches and verifies its models."""

import contextlib
from typing import Any

from ..assist.edit import Edit
from ..assist.starter import starter_files
from ..assist.writer import write_edits
from ..base.errors import ModelUnavailable
from ..base.progress import Report, silent
from ..config.settings import strict_settings
from ..models.provider import Provider
from ..models.store import Pin
from ..storage.disk import Disk
from ..workspace.workspace import Workspace
from .results import Written
from .roots import StrPath, root_of


def init(workspace: Workspace, report: Report) -> Written:
    root = workspace.settings.root
    if not (root / workspace.settings.queries).is_file():
        # Without the models, only cases that cannot fail with them are written.
        with contextlib.suppress(ModelUnavailable):
            workspace.complete(report)
    files = starter_files(workspace)
    kept = tuple(path for path in files if (root / path).is_file())
    edits = (Edit(path, None, text) for path, text in files.items() if path not in kept)
    written = write_edits(root, edits)
    return Written(tuple(path for path in files if path in written), kept)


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
