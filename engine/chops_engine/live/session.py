"""Brings a workspace up to date with each batch of changes, and hands out its views."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Protocol

from ..base.errors import ChopsError
from ..base.progress import counting
from ..base.stages import Stage
from ..checks.cases import Suite, load_suite
from ..checks.check import standing_findings
from ..checks.gate import require_pages
from ..checks.run import evaluate
from ..config.settings import LOCK
from ..models.loader import Loader
from ..sites.layout import find_root
from ..storage.disk import Disk, OpenFiles
from ..workspace.workspace import Workspace
from .configuration import Configuration, read_configuration
from .documents import Documents
from .head import Head
from .inbox import SETTLING, Changes, Inbox
from .inputs import Inputs, is_ignore_file
from .links import Links
from .roots import Root
from .view import LiveView, searcher_to_serve
from .watch import Watch
from .worker import Foreground


class Listener(Protocol):
    """Called on the site's own threads."""

    def loaded(self) -> None:
        """The pages are read; and once more when `loading` ends."""

    def changed(self, view: LiveView) -> None:
        """There are new findings."""

    def working(self, activity: str | None, done: float | None) -> None:
        """What is being done, or None when all is finished."""

    def moved(self) -> None:
        """The editor's folder now leads to another root."""


class Session:
    """The `Work` of one site. Other threads only read its public attributes."""

    def __init__(
        self,
        root: Root,
        documents: Documents,
        listener: Listener,
        inbox: Inbox,
        foreground: Foreground,
    ) -> None:
        self._root, self._documents, self._listener = root, documents, listener
        self._inbox, self._foreground = inbox, foreground
        self._disk = OpenFiles(root.path) if root.only_open else Disk(root.path)
        self._loader = Loader(
            listener.working,
            serving=True,
            give_way=foreground.give_way,
            notify=lambda: inbox.post(Changes()),
        )
        self._head = Head(root.path)
        self._watch = Watch(root.path, lambda changes: inbox.post(changes, SETTLING))
        self._configuration: Configuration
        self._workspace: Workspace
        self._inputs: Inputs | None = None
        self.links = Links(root.path)
        self.models = self._loader.state
        self.view: LiveView | None = None
        self.loading = True
        self.crash: str | None = None

    @property
    def waiting(self) -> bool:
        return self.models.busy

    def apply(self, changes: Changes) -> bool:
        self.crash = None
        if self.view is None:
            self._load()
            self._follow_inputs(git_changed=True)
            outdated = True
        else:
            changes = changes._replace(paths=changes.paths | self._follow_documents())
            outdated = self._follow_files(changes)
        outdated |= self._follow_models(changes)
        self._head.stale |= changes.git

        assert self.view
        suite = load_suite(self._workspace.settings, self._disk.read)
        problem = self._problem(suite)
        outdated |= (suite, problem) != (self.view.suite, self.view.problem)
        outdated = outdated or (bool(suite.cases) and self._head.moved())
        if outdated or changes.rescan or changes.paths:
            standing = self._configuration.problems or standing_findings(self._workspace, suite)
            pending = {"evaluation": None, "judge_searcher": None} if outdated else {}
            self._show(suite=suite, standing=standing, problem=problem, **pending)
        self._end_loading()
        self._publish()
        return outdated

    def _end_loading(self) -> None:
        if self.loading:
            self.loading = False
            self._listener.loaded()

    def _load(self) -> None:
        """Read the pages, and answer the requests that wait for them before doing anything else."""
        self._listener.working("Reading pages", None)
        configuration = self._configuration = read_configuration(self._disk, None)
        workspace = Workspace(
            self._disk, configuration.settings, configuration.layout, self._loader
        )
        self._workspace = workspace
        workspace.scan()
        self._head.mark_start(self._workspace)
        if unsaved := self._follow_documents():
            workspace.refresh(unsaved)
            self._inbox.post(Changes(unsaved))  # Any that is a config has yet to take effect.
        suite = Suite([], [], [])
        self.view = LiveView(workspace.searcher(), workspace.catalog, workspace.layout, suite)
        self._listener.loaded()
        self._foreground.give_way()

    def _follow_documents(self) -> frozenset[str]:
        """Lay the unsaved text over the disk. Returns the paths at which that made a change."""
        self._documents.follow_files()
        old, new = self._disk.buffers, dict[str, str]()
        for document in self._documents.all.values():
            if document.unsaved or self._root.only_open:
                new |= dict.fromkeys(self.links.paths_to_file(document.real), document.text)
        self._disk.buffers = new
        return frozenset(path for path in old.keys() | new.keys() if old.get(path) != new.get(path))

    def _follow_files(self, changes: Changes) -> bool:
        """Returns whether any page, or the way that pages are ranked, has changed."""
        inputs = self._inputs
        reconfigure = changes.rescan or inputs is None or any(map(inputs.is_config, changes.paths))
        rebuilt = reconfigure and self._reconfigure()
        if changes.rescan or rebuilt or any(map(is_ignore_file, changes.paths)):
            change = self._workspace.scan(changes.paths)
        else:
            change = self._workspace.refresh(changes.paths)
        if reconfigure or changes.git or not (inputs and inputs.hold_for(self._workspace)):
            self._follow_inputs(git_changed=changes.git or changes.rescan)
        return rebuilt or bool(change)

    def _reconfigure(self) -> bool:
        """Returns whether the workspace is a new one."""
        if find_root(self._root.start) != self._root.path:
            self._listener.moved()
        old = self._configuration
        new = self._configuration = read_configuration(self._disk, old)
        if new.identity == old.identity:
            self._workspace.layout = new.layout
            return False
        self._workspace = Workspace(self._disk, new.settings, new.layout, self._loader)
        self._head.forget()
        if new.content != old.content:
            self._workspace.scan()
            self._head.mark_start(self._workspace)
        return True

    def _follow_inputs(self, *, git_changed: bool) -> None:
        self._inputs = Inputs(self._workspace, self._configuration.detected)
        self.links = self._inputs.links
        if unsaved := self._follow_documents():
            self._inbox.post(Changes(unsaved))
        if not self._root.only_open:
            self._watch.follow(self._inputs, git_changed=git_changed)

    def _follow_models(self, changes: Changes) -> bool:
        if void := self._loader.want(self._workspace.settings, retry=LOCK in changes.paths):
            self._head.forget()
        self.models = self._loader.state
        return self._workspace.use_models(self.models.models) or void

    def _problem(self, suite: Suite) -> str | None:
        """Why no verdict can be given."""
        for fault in self._configuration.problems:
            return f"{fault.path}: {fault.message}"
        if not self._root.path.is_dir():
            return f"the folder {self._root.path} is gone"
        try:
            if suite.cases:
                require_pages(self._workspace)
        except ChopsError as error:
            return str(error)
        return self.models.problem

    def _show(self, **fields: Any) -> None:
        assert self.view
        workspace = self._workspace
        self.view = replace(
            self.view,
            searcher=searcher_to_serve(workspace, self.view.searcher),
            catalog=workspace.catalog,
            layout=workspace.layout,
            **fields,
        )

    def _publish(self) -> None:
        """Findings that newer input has overtaken are not published."""
        if self.view and self._inbox.empty:
            self._listener.changed(self.view)

    def catch_up(self) -> Iterator[object]:
        """Verdicts first: they encode only the chunks they need. Changes may start this over."""
        workspace = self._workspace
        yield from self._embed("static")
        yield from self._evaluate()
        if self.models.busy:
            if "static" in workspace.dense:
                self._save()  # The encoder may be a download away.
            return
        if "contextual" in workspace.dense and workspace.unembedded("contextual"):
            self._save()  # What follows takes long, and the editor may close first.
            yield from self._embed("contextual")
        workspace.index = workspace.index.merged(base=False)
        yield None
        self._save()
        yield None
        workspace.searcher().search("warmingg up")  # Builds what the first typo would wait for.

    def _embed(self, stage: Stage) -> Iterator[object]:
        if stage in self._workspace.dense:
            for done in self._workspace.embed(stage):
                self._listener.working(f"Embedding pages ({stage})", done)
                yield None
            self._show()

    def _evaluate(self) -> Iterator[object]:
        assert self.view
        workspace = self._workspace
        if self.view.settled or workspace.searcher().stage != workspace.settings.stage:
            return
        baseline = self._head.baseline(workspace, self.view.suite.cases)
        cases = counting(
            self._listener.working, "Running the labelled queries", self.view.suite.cases
        )
        evaluation = yield from evaluate(workspace, cases, baseline)
        self._show(evaluation=evaluation, judge_searcher=workspace.searcher())
        self._publish()
        yield None

    def _save(self) -> None:
        if not self._root.only_open:
            self._workspace.save()
        self._show()

    def poll(self) -> Changes | None:
        if self._root.only_open or self.view is None:
            return None
        if self._configuration.is_outdated(self._disk):
            return Changes(rescan=True)
        return self._watch.poll() or (Changes(git=True) if self._head.touched() else None)

    def rest(self) -> None:
        self._listener.working(None, None)

    def fail(self, error: Exception) -> None:
        self.crash = f"internal error: {error!r}"
        self.models = self.models._replace(busy=False)
        self._end_loading()

    def stop(self) -> None:
        self._watch.stop()
        self._loader.close()
