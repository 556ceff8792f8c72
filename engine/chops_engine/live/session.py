"""Turns each batch of changes into new views of a site."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Protocol

from ..base.errors import ChopsError
from ..base.stages import Stage
from ..checks.cases import Suite, load_suite
from ..checks.check import standing_findings
from ..checks.gate import require_pages
from ..config.settings import LOCK
from ..models.loader import Loader
from ..workspace.workspace import Workspace
from .documents import Documents
from .head import Head
from .inbox import Changes, Inbox
from .links import Links
from .roots import Root
from .sources import Sources
from .verdicts import Verdicts
from .view import LiveView, searcher_to_serve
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
        self._loader = Loader(
            listener.working,
            serving=True,
            give_way=foreground.give_way,
            notify=lambda: inbox.post(Changes()),
        )
        self._head = Head(root.path)
        self._sources: Sources
        self._verdicts: Verdicts
        self.links = Links(root.path)
        self.models = self._loader.state
        self.view: LiveView | None = None
        self.loading = True
        self.crash: str | None = None

    @property
    def _workspace(self) -> Workspace:
        return self._sources.workspace

    @property
    def waiting(self) -> bool:
        return self.models.busy

    def apply(self, changes: Changes) -> bool:
        self.crash = None
        if self.view is None:
            self._load()
            outdated = True
        else:
            changes, outdated = self._sources.follow(changes)
            if self._root.is_left_by(changes):
                self._listener.moved()
        assert self.view
        self.links, workspace = self._sources.links, self._sources.workspace
        if self._follow_models(changes) or self._verdicts.workspace is not workspace:
            self._verdicts, outdated = Verdicts(workspace, self._sources.first_catalog), True
        elif outdated:
            self._verdicts.pages_changed()

        suite = load_suite(workspace.settings, workspace.disk.read)
        problem = self._problem(suite)
        outdated |= (suite, problem) != (self.view.suite, self.view.problem)
        self._head.stale |= changes.git
        if suite.cases:
            outdated |= self._verdicts.compare_with(self._head.commit())
        if outdated or changes.rescan or changes.paths:
            standing = self._sources.configuration.problems or standing_findings(workspace, suite)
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
        sources = self._sources = Sources(self._root, self._documents, self._inbox, self._loader)
        workspace, suite = sources.workspace, Suite([], [], [])
        self._verdicts = Verdicts(workspace, sources.first_catalog)
        self.view = LiveView(workspace.searcher(), workspace.catalog, workspace.layout, suite)
        self._listener.loaded()
        self._foreground.give_way()
        sources.start()

    def _follow_models(self, changes: Changes) -> bool:
        """Returns whether the models are other than they were."""
        void = self._loader.want(self._workspace.settings, retry=LOCK in changes.paths)
        self.models = self._loader.state
        return self._workspace.use_models(self.models.models) or void

    def _problem(self, suite: Suite) -> str | None:
        """Why no verdict can be given."""
        for fault in self._sources.configuration.problems:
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
        evaluation = yield from self._verdicts.run(self.view.suite.cases, self._listener.working)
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
        return self._sources.poll() or (Changes(git=True) if self._head.touched() else None)

    def rest(self) -> None:
        self._listener.working(None, None)

    def fail(self, error: Exception) -> None:
        self.crash = f"internal error: {error!r}"
        self.models = self.models._replace(busy=False)
        self._end_loading()

    def stop(self) -> None:
        if self.view:
            self._sources.stop()
        self._loader.close()
