"""One site as the client sees it."""

import gc
from typing import TYPE_CHECKING

from chops_engine import LiveSite, LiveView, Root

from .diagnostics import Publisher
from .positions import as_the_client_spells, uri_of
from .progress import ProgressBar

if TYPE_CHECKING:
    from .state import Server


class Folder:
    def __init__(self, server: "Server", root: Root, *, awaited: bool) -> None:
        self._server = server
        self._spelt = as_the_client_spells(root.path, root.start)
        self.site = LiveSite(root, server.documents, self, server.client.foreground)
        self.publisher = Publisher(server.client, self.uri, server.positions)
        self.progress = ProgressBar(server.client if server.can.progress else None)
        self.awaited = awaited
        """Whether requests wait for it to load."""
        self._told: set[str] = set()

    def uri(self, path: str) -> str:
        document = self.site.text.open.get(path)
        return document.name if document else uri_of(self._spelt, path)

    def close(self) -> None:
        self.site.close()
        self.publisher.close()
        self.progress.update(None, None)

    def loaded(self) -> None:
        self._server.client.release()
        if not gc.isenabled():
            gc.freeze()  # Pages hold no cycles, and walking them all would stall a request.
            gc.enable()

    def changed(self, view: LiveView) -> None:
        self.publisher.publish(view, self.site.text)
        problem = self.site.model_problem
        if problem and problem not in self._told:
            self._told.add(problem)
            how = "by keyword only" if view.stage == "keyword" else "without the encoder"
            self._server.tell(
                f"Searching {how}, and labelled queries are not run: {problem}", warn=True
            )
        self._server.announce(changed=True)

    def working(self, activity: str | None, done: float | None) -> None:
        if not self.site.closed and self.progress.update(activity, done):
            self._server.announce(changed=False)

    def moved(self) -> None:
        with self._server.client.foreground:
            if not self.site.closed:
                self._server.arrange_folders(awaited=True)
