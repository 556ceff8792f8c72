"""One workspace root as the client sees it."""

import gc
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from lsprotocol import types

from chops_engine.assist.edit import Edit
from chops_engine.live.session import Session, View

from .diagnostics import Publisher, all_findings
from .documents import uri_of
from .progress import ProgressBar

if TYPE_CHECKING:
    from .state import Server


class Folder:
    def __init__(self, server: "Server", root: Path, spelt: Path, only_open: bool) -> None:
        self._server, self._spelt = server, spelt
        self.only_open = only_open
        self.open_uris: dict[str, str] = {}
        """By path, the URI under which the client opened a file."""
        self.session = Session(root, self, server.protocol.foreground, only_open=only_open)
        self.publisher = Publisher(
            server.text_document_publish_diagnostics, self.uri, server.positions
        )
        shows_progress = server.supports("window.work_done_progress")
        self.progress = ProgressBar(server.work_done_progress if shows_progress else None)
        self.awaited = False
        """Whether requests wait for the pages to be read."""
        self._told: set[str] = set()

    def uri(self, path: str) -> str:
        return self.open_uris.get(path) or uri_of(self._spelt, path)

    def workspace_edit(self, edits: Iterable[Edit]) -> types.WorkspaceEdit:
        changes = [(self.uri(e.path), self._server.positions.text_edit(e), e.old) for e in edits]
        if all(old is not None for *_, old in changes):
            return types.WorkspaceEdit(changes={uri: [edit] for uri, edit, _ in changes})
        steps: list[
            types.TextDocumentEdit | types.CreateFile | types.RenameFile | types.DeleteFile
        ] = []
        for uri, edit, old in changes:
            if old is None:
                steps.append(
                    types.CreateFile(uri, options=types.CreateFileOptions(ignore_if_exists=True))
                )
            document = types.OptionalVersionedTextDocumentIdentifier(uri=uri, version=None)
            steps.append(types.TextDocumentEdit(document, [edit]))
        return types.WorkspaceEdit(document_changes=steps)

    def close(self) -> None:
        self.session.inbox.close()
        self.publisher.close()
        self.progress.update(None, None)

    def loaded(self) -> None:
        self.awaited = False
        self._server.protocol.release()
        if not gc.isenabled():
            gc.freeze()  # Pages hold no cycles, and walking them all would stall a request.
            gc.enable()

    def changed(self, view: View, settled: bool) -> None:
        self.publisher.publish(all_findings(view), self.session.disk(), settled)
        problem = self.session.model_problem
        if problem and problem not in self._told:
            self._told.add(problem)
            how = "by keyword only" if view.searcher.stage == "keyword" else "without the encoder"
            self._server.tell(
                f"Searching {how}, and labelled queries are not run: {problem}", warn=True
            )
        self._server.announce(lenses=True)

    def working(self, activity: str | None, done: float | None) -> None:
        if not self.session.inbox.closed and self.progress.update(activity, done):
            self._server.announce(lenses=False)
