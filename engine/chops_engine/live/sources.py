"""Keeps a workspace in step with its config, its files and the editor's unsaved text."""

from ..models.loader import Loader
from ..storage.disk import Disk, OpenFiles
from ..workspace.workspace import Workspace
from .configuration import read_configuration
from .documents import Documents
from .inbox import SETTLING, Changes, Inbox
from .inputs import Inputs, is_ignore_file
from .links import Links
from .roots import Root
from .watch import Watch


class Sources:
    def __init__(self, root: Root, documents: Documents, inbox: Inbox, loader: Loader) -> None:
        """Read the pages. All else waits for `start`, so that it holds up no search."""
        self._root, self._documents, self._inbox, self._loader = root, documents, inbox, loader
        self._disk = OpenFiles(root.path) if root.only_open else Disk(root.path)
        self._watch = Watch(root.path, lambda changes: inbox.post(changes, SETTLING))
        self._inputs: Inputs | None = None
        self.links = Links(root.path)
        self.configuration = read_configuration(self._disk, None)
        self.workspace = self._new_workspace()
        self.workspace.scan()
        self.first_catalog = self.workspace.catalog
        """The pages as first read under this layout."""
        if unsaved := self._follow_documents():
            self.workspace.refresh(unsaved)
            inbox.post(Changes(unsaved))  # Any that is a config has yet to take effect.

    def start(self) -> None:
        self._follow_inputs(git_changed=True)

    def stop(self) -> None:
        self._watch.stop()

    def follow(self, changes: Changes) -> tuple[Changes, bool]:
        """Returns all that has changed, and whether any page or setting is among it."""
        changes = changes._replace(paths=changes.paths | self._follow_documents())
        inputs, paths = self._inputs, changes.paths
        reconfigure = changes.rescan or inputs is None or any(map(inputs.is_config, paths))
        rebuilt = reconfigure and self._reconfigure()
        if changes.rescan or rebuilt or any(map(is_ignore_file, paths)):
            change = self.workspace.scan(paths)
        else:
            change = self.workspace.refresh(paths)
        if reconfigure or changes.git or not (inputs and inputs.hold_for(self.workspace)):
            self._follow_inputs(git_changed=changes.git or changes.rescan)
        return changes, rebuilt or bool(change)

    def poll(self) -> Changes | None:
        if self.configuration.is_outdated(self._disk):
            return Changes(rescan=True)
        return self._watch.poll()

    def _new_workspace(self) -> Workspace:
        settings, layout = self.configuration.settings, self.configuration.layout
        return Workspace(self._disk, settings, layout, self._loader)

    def _reconfigure(self) -> bool:
        """Returns whether the workspace is a new one."""
        old = self.configuration
        new = self.configuration = read_configuration(self._disk, old)
        if new.identity == old.identity:
            self.workspace.layout = new.layout
            return False
        self.workspace = self._new_workspace()
        if new.content != old.content:
            self.workspace.scan()
            self.first_catalog = self.workspace.catalog
        return True

    def _follow_documents(self) -> frozenset[str]:
        """Lay the unsaved text over the disk. Returns the paths at which that made a change."""
        self._documents.follow_files()
        old, new = self._disk.buffers, dict[str, str]()
        for document in self._documents.all.values():
            if document.unsaved or self._root.only_open:
                new |= dict.fromkeys(self.links.paths_to_file(document.real), document.text)
        self._disk.buffers = new
        return frozenset(path for path in old.keys() | new.keys() if old.get(path) != new.get(path))

    def _follow_inputs(self, *, git_changed: bool) -> None:
        self._inputs = Inputs(self.workspace, self.configuration.detected)
        self.links = self._inputs.links
        if unsaved := self._follow_documents():
            self._inbox.post(Changes(unsaved))
        if not self._root.only_open:
            self._watch.follow(self._inputs, git_changed=git_changed)
