"""The life cycle, and what the client says of its documents and files."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from . import params
from .capabilities import Capabilities
from .positions import Positions, file_of
from .state import Server


def initialize(ls: Server, asked: params.Initialize) -> None:
    ls.can = Capabilities.of(asked)
    ls.positions = Positions(ls.can.encoding)
    uris = [folder.uri for folder in asked.workspace_folders or ()]
    ls.client_folders = _files(uris or [asked.root_uri or ""])
    if asked.root_path and not ls.client_folders:
        ls.client_folders = [Path(asked.root_path)]


def _files(uris: Iterable[str]) -> list[Path]:
    return list(filter(None, map(file_of, uris)))


def initialized(ls: Server, _: Any) -> None:
    ls.arrange_folders(awaited=True)


def shutdown(ls: Server, _: Any) -> None:
    for folder in ls.folders:
        folder.site.close()


def folders_changed(ls: Server, told: params.FolderEvent) -> None:
    added, removed = (
        _files(folder.uri for folder in each) for each in (told.event.added, told.event.removed)
    )
    ls.client_folders = [path for path in ls.client_folders if path not in removed] + added
    ls.arrange_folders(awaited=not ls.folders)


def _notice(ls: Server, file: Path, *, typing: bool = False) -> None:
    for folder in ls.folders:
        folder.site.notice(file, typing=typing)


def did_open(ls: Server, told: params.Synced) -> None:
    item = told.text_document
    if (file := file_of(item.uri)) is None:
        return
    known = (page.digest for _, view in ls.views() for page in view.pages.values())
    document = ls.documents.open(item.uri, file, item.version, item.text, known)
    # What was published is about the saved file, so it holds only for that same text.
    if not document.unsaved:
        for folder in ls.folders:
            folder.publisher.resend(item.uri)
    _notice(ls, file)
    if not ls.client_folders:
        ls.arrange_folders(awaited=True)


def did_change(ls: Server, told: params.Synced) -> None:
    item = told.text_document
    if told.content_changes and (file := file_of(item.uri)):
        ls.documents.change(item.uri, file, item.version, told.content_changes[-1].text)
        _notice(ls, file, typing=True)


def did_save(ls: Server, told: params.InDocument) -> None:
    if file := file_of(told.text_document.uri):
        ls.documents.save(file)
        _notice(ls, file)


def did_close(ls: Server, told: params.InDocument) -> None:
    if file := file_of(told.text_document.uri):
        ls.documents.close(file)
        _notice(ls, file)


def did_rename(ls: Server, told: params.Renames) -> None:
    _abandon(ls, [file.old_uri for file in told.files])
    _rescan(ls, [file.new_uri for file in told.files])


def did_delete(ls: Server, told: params.Deletions) -> None:
    _abandon(ls, [file.uri for file in told.files])


def files_changed(ls: Server, told: params.FileEvents) -> None:
    _rescan(ls, [change.uri for change in told.changes])


def _abandon(ls: Server, uris: list[str]) -> None:
    for place in _files(uris):
        ls.documents.abandon(place)
    _rescan(ls, uris)


def _rescan(ls: Server, uris: list[str]) -> None:
    """A client's event may name a folder for all that is in it, so each is a cue to rescan."""
    for folder in ls.folders:
        if any(map(folder.site.holds, _files(uris))):
            folder.site.rescan()
