"""The server's state: its folders, its open documents, and what the client can do."""

import threading
from collections.abc import Iterator
from pathlib import Path

from chops_engine import STAGES, Documents, FileView, LiveView, Root, Stage, roots_of

from ..text import notification
from .capabilities import Capabilities
from .folder import Folder
from .params import Json
from .positions import Positions, file_of
from .transport import Connection

_SEARCHES = ("workspace/symbol", "chops/search")
_WARNING, _INFO = 2, 3


class Server:
    def __init__(self, client: Connection) -> None:
        self.client = client
        self.can = Capabilities()
        self.positions = Positions(self.can.encoding)
        self.documents = Documents()
        self.client_folders: list[Path] = []
        self.folders: list[Folder] = []
        self.last_search = ""
        self._last_status: Json = {}
        self._announcing = threading.Lock()
        client.must_wait = self._must_wait

    def _must_wait(self, method: str) -> bool:
        """A search needs only the pages. All else needs the cases and findings too."""
        sites = (folder.site for folder in self.folders if folder.awaited)
        return any(site.loading and not (site.view and method in _SEARCHES) for site in sites)

    def tell(self, message: str, *, warn: bool = False) -> None:
        shown = {"type": _WARNING if warn else _INFO, "message": notification(f"chops: {message}")}
        self.client.notify("window/showMessage", shown)

    def arrange_folders(self, *, awaited: bool) -> None:
        """Keep one site for each root that the client's folders, or its lone files, lead to."""
        old = {_identity(folder.site.root): folder for folder in self.folders}
        new = {
            _identity(root): old.get(_identity(root)) or Folder(self, root, awaited=awaited)
            for root in roots_of(self.client_folders, self.documents.all)
        }
        self.folders = list(new.values())
        for gone in old.keys() - new.keys():
            old[gone].close()
        for added in new.keys() - old.keys():
            new[added].site.start()
        self.client.release()

    def files(self, uri: str) -> Iterator[tuple[Folder, FileView]]:
        """A file as each site that holds it sees it, the innermost first."""
        if path := file_of(uri):
            for folder in sorted(self.folders, key=lambda each: -len(each.site.root.path.parts)):
                if file := folder.site.file(path):
                    yield folder, file

    def file(self, uri: str) -> tuple[Folder, FileView] | None:
        return next(self.files(uri), None)

    def views(self) -> list[tuple[Folder, LiveView]]:
        return [(folder, view) for folder in self.folders if (view := folder.site.view)]

    @property
    def stage(self) -> Stage:
        return min((view.stage for _, view in self.views()), key=STAGES.index, default="keyword")

    def status(self) -> Json:
        folders = self.folders
        # Read first, so that `ready` never describes a later state than the rest does.
        ready = all(folder.site.ready for folder in folders)
        views = [view for _, view in self.views()]
        busy = next((folder.progress for folder in folders if folder.progress.activity), None)
        gate = [result.passed for view in views for result in view.results if result.gate]
        return {
            "stage": self.stage,
            "ready": ready,
            "pages": sum(view.size for view in views),
            "problem": next(filter(None, (folder.site.problem for folder in folders)), None),
            "activity": busy and busy.activity,
            "percent": busy and busy.percent,
            "cases": {"passing": sum(gate), "total": len(gate)} if gate else None,
        }

    def announce(self, *, changed: bool) -> None:
        """Tell a client that asked for it of a new status, or that a site has `changed`."""
        if self.can.status_notifications:
            with self._announcing:  # Or an older status could be the last to arrive.
                if (status := self.status()) != self._last_status or changed:
                    self._last_status = status
                    self.client.notify("chops/statusChanged", status)
        if changed and self.documents.all and self.can.lens_refresh:
            self.client.request("workspace/codeLens/refresh", None)


def _identity(root: Root) -> tuple[Path, bool]:
    return root.path, root.only_open
