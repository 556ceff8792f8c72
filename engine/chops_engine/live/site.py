"""A site that follows an editor. Any thread may call it, and no call waits for indexing."""

import os
from pathlib import Path

from .documents import Documents
from .files import FileView, OpenText
from .inbox import SETTLING, TYPING, Changes, Inbox
from .roots import Root
from .session import Listener, Session
from .view import LiveView
from .worker import Foreground, Worker


class LiveSite:
    def __init__(
        self, root: Root, documents: Documents, listener: Listener, foreground: Foreground
    ) -> None:
        self.root, self._documents = root, documents
        self._inbox = Inbox()
        self._session = Session(root, documents, listener, self._inbox, foreground)
        self._worker = Worker(self._session, self._inbox, foreground)
        self._text = OpenText(root.path, documents.all, self._session.links)

    def start(self) -> None:
        self._worker.start(f"site {self.root.path.name}")

    def close(self) -> None:
        self._inbox.close()

    @property
    def closed(self) -> bool:
        return self._inbox.closed

    @property
    def view(self) -> LiveView | None:
        """None until the pages are read."""
        return self._session.view

    @property
    def loading(self) -> bool:
        """Whether the view, if there is one, has only the pages so far."""
        return self._session.loading

    @property
    def ready(self) -> bool:
        """Whether no work is pending, and the listener has heard the newest findings."""
        return self._worker.idle

    @property
    def problem(self) -> str | None:
        return self._session.crash or (self.view.problem if self.view else None)

    @property
    def model_problem(self) -> str | None:
        return self._session.models.problem

    @property
    def text(self) -> OpenText:
        """The files as the editor has them at this moment."""
        text, documents, links = self._text, self._documents.all, self._session.links
        if text.documents is not documents or text.links is not links:
            text = self._text = OpenText(self.root.path, documents, links)
        return text

    def file(self, file: Path) -> FileView | None:
        """A file or folder of this site, by any path that leads to it."""
        view, paths = self.view, self._paths_to(file)
        if view is None or not paths:
            return None
        queries = view.settings.queries, view.settings.known_failures
        path = next((path for path in paths if path in view.pages or path in queries), paths[0])
        return FileView(view, self.text, path)

    def holds(self, file: Path) -> bool:
        return bool(self._paths_to(file))

    def _paths_to(self, file: Path) -> list[str]:
        return self._session.links.paths_to_file(Path(os.path.realpath(file)))

    def notice(self, file: Path, *, typing: bool = False) -> None:
        """A document has been opened, changed, saved or closed."""
        if paths := self._paths_to(file):
            self._inbox.post(Changes(frozenset(paths)), TYPING if typing else 0)

    def rescan(self) -> None:
        self._inbox.post(Changes(rescan=True), SETTLING)
