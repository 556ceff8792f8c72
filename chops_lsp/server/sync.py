"""Lifecycle and document synchronisation."""

from lsprotocol import types

from chops_engine.base.errors import Unreadable
from chops_engine.live.inbox import SETTLING, TYPING, Changes
from chops_engine.storage.disk import Disk

from .documents import Positions, lines_of
from .state import Server


def initialize(ls: Server, params: types.InitializeParams) -> None:
    options = params.initialization_options
    ls.sends_status = isinstance(options, dict) and options.get("statusNotifications") is True
    encoding = ls.workspace.position_encoding or types.PositionEncodingKind.Utf16
    ls.positions = Positions(types.PositionEncodingKind(encoding).value)


def initialized(ls: Server, params: types.InitializedParams) -> None:
    ls.arrange_folders(awaited=True)


def shutdown(ls: Server, params: None) -> None:
    for folder in ls.folders.values():
        folder.session.inbox.close()


def folders_changed(ls: Server, params: types.DidChangeWorkspaceFoldersParams) -> None:
    ls.arrange_folders(awaited=not ls.folders)


def _set_text(ls: Server, uri: str, text: str | None, delay: float = 0) -> None:
    if text is None:
        ls.texts.pop(uri, None)
    else:
        ls.texts[uri] = text
    for folder, path in ls.owners(uri):
        if text is None:
            folder.open_uris.pop(path, None)
        else:
            folder.open_uris[path] = uri
        folder.session.inbox.set_buffer(path, text, delay)


def did_open(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    _set_text(ls, params.text_document.uri, params.text_document.text)
    for folder, path in ls.owners(params.text_document.uri):
        # What was published is about the saved file, so it holds only for that same text.
        if lines_of(Disk(folder.session.root), path) == lines_of(folder.session.disk(), path):
            folder.publisher.resend(path)
    if not ls.workspace.folders:
        ls.arrange_folders(awaited=True)


def did_change(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    if params.content_changes:
        _set_text(ls, params.text_document.uri, params.content_changes[-1].text, TYPING)


def did_save(ls: Server, params: types.DidSaveTextDocumentParams) -> None:
    uri = params.text_document.uri
    for folder, path in ls.owners(uri):
        # What was saved may differ from the last change that was sent, as after formatting.
        try:
            text = Disk(folder.session.root).source(path) if uri in ls.texts else None
        except Unreadable:
            text = None
        folder.session.inbox.set_buffer(path, ls.texts.get(uri) if text is None else text)


def did_close(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    _set_text(ls, params.text_document.uri, None)


def files_changed(ls: Server, params: types.DidChangeWatchedFilesParams) -> None:
    """A client's events may name a folder for all that is in it, so each is a cue to rescan."""
    for folder in {folder for change in params.changes for folder, _ in ls.owners(change.uri)}:
        folder.session.inbox.post(Changes(rescan=True), SETTLING)
