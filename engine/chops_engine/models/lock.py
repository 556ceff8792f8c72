"""The lock file, which pins the models that a workspace is judged with."""

import re
from pathlib import Path

from ..base.errors import ChopsError, Malformed, ModelUnavailable, Unreadable
from ..base.structured import load_toml
from ..config.settings import LOCK
from ..storage.disk import Disk, within
from .store import Pin

VERSION = 1
_FILE_NAME = re.compile(r"(\w[\w.-]*/)*\w[\w.-]*")


def read_lock(root: Path) -> dict[str, Pin]:
    """The pins by setting, `model` or `encoder`."""
    try:
        text = Disk(root).read(LOCK)
        table = load_toml(text) if text is not None else {"version": VERSION}
    except (Unreadable, Malformed) as error:
        raise ModelUnavailable(f"{LOCK}:{error.line}: {error}") from None
    if table.pop("version", None) != VERSION:
        raise ModelUnavailable(f"{LOCK} is not of format version {VERSION}; upgrade chops-lsp")
    pins = {}
    for role, entry in table.items():
        match entry:
            case {"name": str(name), "revision": str(revision), "files": dict(files)} if (
                re.fullmatch("[0-9a-f]*", revision)
                and files
                and all(map(_FILE_NAME.fullmatch, files))
            ):
                pins[role] = Pin(name, revision, files)
            case _:
                raise ModelUnavailable(
                    f"{LOCK}: [{role}] needs a name, a revision and files; "
                    "`chops-lsp model fetch --update` writes it anew"
                )
    return pins


def write_lock(root: Path, pins: dict[str, Pin]) -> None:
    import tomlkit

    if within(root, LOCK) is None:
        raise ChopsError(f"{LOCK} links to a place outside the workspace")
    table = {"version": VERSION} | {role: pin._asdict() for role, pin in pins.items()}
    header = "# Written by `chops-lsp model fetch`. Commit it.\n"
    try:
        (root / LOCK).write_text(header + tomlkit.dumps(table), "utf-8", newline="\n")
    except OSError as error:
        raise ChopsError(f"cannot write {LOCK}: {error.strerror}") from None
