"""The server's state: its folders, its open files, and what the client can do."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from chops_engine.base.paths import is_markdown
from chops_engine.base.stages import STAGES
from chops_engine.live.session import View
from chops_engine.sites.generators import PLAIN
from chops_engine.sites.layout import detect, find_root
from chops_engine.storage.disk import Disk

from .. import __version__
from ..payloads import Json
from ..text import notification
from .documents import Positions, as_the_client_spells, path_of
from .folder import Folder
from .transport import Protocol


class Document(NamedTuple):
    folder: Folder
    view: View
    path: str


class Server(LanguageServer):
    protocol: Protocol

    def __init__(self) -> None:
        # pygls's incremental sync miscounts lines that hold U+2028, so whole texts are sent.
        super().__init__(
            "chops-lsp", __version__, types.TextDocumentSyncKind.Full, protocol_cls=Protocol
        )
        self.folders: dict[Path, Folder] = {}
        self.positions = Positions("utf-16")
        self.last_search = ""
        self.sends_status = False
        self.texts: dict[str, str] = {}
        """The open documents, by URI."""
        self._had_folders = False
        self._last_status: Json = {}
        self.protocol.is_loading = lambda: any(folder.awaited for folder in self.folders.values())

    def supports(self, capability: str) -> bool:
        value: object = self.client_capabilities
        for name in capability.split("."):
            value = getattr(value, name, None)
        return bool(value)

    def report_server_error(self, error: Exception, source: Any) -> None:
        logging.getLogger(__name__).debug("%s", error)  # pygls has answered, and logged the cause.

    def tell(self, message: str, *, warn: bool = False) -> None:
        kind = types.MessageType.Warning if warn else types.MessageType.Info
        self.window_show_message(types.ShowMessageParams(kind, notification(f"chops: {message}")))

    def arrange_folders(self, *, awaited: bool) -> None:
        """Keep one session for each root that the client's folders, or its lone files, lead to."""
        uris = list(self.workspace.folders)
        if not uris and self.workspace.root_uri and not self._had_folders:
            uris = [self.workspace.root_uri]
        self._had_folders |= bool(self.workspace.folders)
        wanted = {find_root(path): (path, False) for path in filter(None, map(path_of, uris))}
        if not wanted:
            for file in filter(None, map(path_of, filter(is_markdown, self.texts))):
                root = find_root(file.parent)
                is_site = (
                    root != file.parent.resolve() or detect(Disk(root), None).generator is not PLAIN
                )
                wanted.setdefault(root, (file.parent, not is_site))
        folders = {}
        for root, (path, only_open) in wanted.items():
            folder = self.folders.get(root)
            if folder is None or folder.only_open != only_open:
                folder = Folder(self, root, as_the_client_spells(root, path), only_open)
                folder.awaited = awaited
            folders[root] = folder
        old, self.folders = self.folders, folders
        for folder in set(old.values()) - set(folders.values()):
            folder.close()
        for folder in set(folders.values()) - set(old.values()):
            for uri, text in self.texts.items():
                for owner, path_in_root in self.owners(uri):
                    if owner is folder:
                        folder.open_uris[path_in_root] = uri
                        folder.session.inbox.set_buffer(path_in_root, text)
            folder.session.start()
        self.protocol.release()

    def owners(self, uri: str) -> Iterator[tuple[Folder, str]]:
        """The folders that hold a file, the innermost first, each with the path from its root."""
        if path := path_of(uri):
            real = path.resolve()
            for root in sorted(self.folders, key=lambda root: -len(root.parts)):
                if real.is_relative_to(root):
                    yield self.folders[root], real.relative_to(root).as_posix()

    def document(self, uri: str) -> Document | None:
        for folder, path in self.owners(uri):
            if view := folder.session.view:
                return Document(folder, view, path)
        return None

    def views(self) -> list[tuple[Folder, View]]:
        return [(folder, view) for folder in self.folders.values() if (view := folder.session.view)]

    def status(self) -> Json:
        folders = list(self.folders.values())
        # Read first, so that `ready` never describes a later state than the rest does.
        ready = all(folder.session.ready for folder in folders)
        views = [view for _, view in self.views()]
        problems = [f.session.crash for f in folders] + [view.problem for view in views]
        busy = next((folder.progress for folder in folders if folder.progress.activity), None)
        gate = [
            outcome.passed
            for view in views
            for outcome in (view.evaluation.outcomes if view.evaluation else ())
            if outcome.case.gate
        ]
        return {
            "stage": min(
                (view.searcher.stage for view in views), key=STAGES.index, default="keyword"
            ),
            "ready": ready,
            "pages": sum(len(view.searcher.index) for view in views),
            "problem": next(filter(None, problems), None),
            "activity": busy and busy.activity,
            "percent": busy and busy.percent,
            "cases": {"passing": sum(gate), "total": len(gate)} if gate else None,
        }

    def announce(self, *, lenses: bool) -> None:
        """Tell a client that asked for it that the status, or the lenses, have changed."""
        if self.sends_status and ((status := self.status()) != self._last_status or lenses):
            self._last_status = status
            self.protocol.notify("chops/statusChanged", status)
        if lenses and self.texts and self.supports("workspace.code_lens.refresh_support"):
            self.workspace_code_lens_refresh(None)
