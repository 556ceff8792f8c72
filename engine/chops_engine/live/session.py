"""The worker that keeps a workspace current, and the immutable views that it hands out."""

import logging
import posixpath
import threading
from collections.abc import Generator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from ..base.findings import Finding
from ..base.paths import is_markdown, join, parents
from ..checks.baseline import Baseline
from ..checks.cases import Suite, load_suite
from ..checks.check import standing_findings
from ..checks.run import Evaluation, evaluate
from ..config.settings import CONFIG, LOCK, SITE_SEARCH_CONFIG, Settings, resolve
from ..pages.page import Page
from ..search.searcher import Searcher
from ..sites.layout import CONFIG_FOLDERS, Layout, detect, is_site_config
from ..storage import git
from ..storage.disk import FOLDER_DEFAULTS, Disk, OpenFiles
from ..workspace.catalog import Catalog
from ..workspace.workspace import Workspace
from .inbox import SETTLING, Changes, Foreground, Inbox
from .loader import Loader

if TYPE_CHECKING:
    from .watcher import Watcher

_POLL_SECONDS = 2.0
_log = logging.getLogger(__name__)


class View(NamedTuple):
    """One consistent state, for requests to read."""

    settings: Settings
    layout: Layout
    catalog: Catalog
    searcher: Searcher
    findings: list[Finding]
    """Those that need no model."""
    evaluation: Evaluation | None = None
    """None while it is pending or cannot be had."""
    problem: str | None = None
    """Why the labelled queries cannot be run."""

    @property
    def pages(self) -> Mapping[str, Page]:
        return self.catalog.pages


class Listener(Protocol):
    def loaded(self) -> None:
        """The first view is there."""

    def changed(self, view: View, settled: bool) -> None:
        """There are new findings. Until `settled`, those of eval are still to come."""

    def working(self, activity: str | None, done: float | None) -> None:
        """What is being done, or None when all is finished."""


class Session:
    def __init__(
        self, root: Path, listener: Listener, foreground: Foreground, *, only_open: bool = False
    ) -> None:
        self.root = root
        self.inbox = Inbox()
        self.view: View | None = None
        self.crash: str | None = None
        self._listener, self._foreground, self._only_open = listener, foreground, only_open
        self._disk = OpenFiles(root) if only_open else Disk(root)
        self._loader = Loader(self.inbox, foreground, listener.working)
        self._watcher: Watcher | None = None
        self._idle = False
        self._config_problems: list[Finding] = []
        self._suite = Suite([], [], [])
        self._head: str | None = None
        self._head_is_stale = True
        self._baseline: Baseline | None = None
        self._at_start = Catalog()
        self._workspace: Workspace

    def start(self) -> None:
        threading.Thread(target=self._run, name=f"session {self.root.name}", daemon=True).start()

    @property
    def ready(self) -> bool:
        with self.inbox.lock:
            return self._idle and self.inbox.empty

    @property
    def model_problem(self) -> str | None:
        return self._loader.problem

    def disk(self) -> Disk:
        """The files as the editor has them at this moment."""
        return Disk(self.root, self.inbox.buffers)

    def _run(self) -> None:
        job: Generator[object, None, None] | None = None
        mail: Changes | None = Changes(rescan=True)
        while not self.inbox.closed:
            try:
                if mail and (self._apply(mail) or job is None):
                    job = self._catch_up()
                self._foreground.give_way()
                if job and next(job, StopIteration) is StopIteration:
                    job = None
            except Exception as error:  # A fault of ours must not leave requests waiting for ever.
                _log.exception("the worker for %s failed", self.root)
                self.crash, job = f"internal error: {error!r}", None
                self._listener.loaded()
            finished = job is None and not self._loader.busy
            if finished and self.inbox.empty:
                self._idle = True
                self._listener.working(None, None)
            polls = self._watcher is not None and self._watcher.failed
            with self.inbox.lock:
                mail = self.inbox.take(0 if job else _POLL_SECONDS if polls else None)
                if mail is None and polls and job is None:
                    mail = Changes(rescan=True, head_moved=True)
                self._idle &= mail is None
        if self._watcher:
            self._watcher.stop()

    def _apply(self, mail: Changes) -> bool:
        """Take in what has happened. Returns whether work under way is now out of date."""
        self.crash = None
        outdated = self._load() if self.view is None else self._follow_files(mail)
        outdated |= self._follow_models(mail)
        suite, self._suite = self._suite, load_suite(self._workspace.settings, self._disk.read)
        self._head_is_stale |= mail.head_moved or mail.rescan
        assert self.view
        problem = self._problem()
        outdated = (
            outdated or (suite, self.view.problem) != (self._suite, problem) or self._head_moved()
        )

        if outdated or mail.rescan or any(map(self._is_config, mail.paths)):
            self._show(outdated)
            findings = [*self._config_problems, *standing_findings(self._workspace, self._suite)]
            self.view = self.view._replace(findings=findings, problem=problem)
        if self.inbox.empty:
            self._listener.changed(self.view, self._settled())
        return outdated

    def _load(self) -> bool:
        """Read the pages, and answer the requests that wait for them before doing anything else."""
        self._listener.working("Reading pages", None)
        self._configure()
        self._workspace.scan()
        self._at_start = self._workspace.catalog
        self._disk.buffers = self.inbox.buffers
        self._workspace.refresh(self._disk.buffers)
        self._show()
        self._listener.loaded()
        self._foreground.give_way()
        self._watch()
        return True

    def _follow_files(self, mail: Changes) -> bool:
        self._disk.buffers = self.inbox.buffers
        rebuilt = (mail.rescan or any(map(self._is_config, mail.paths))) and self._configure()
        if not (mail.rescan or rebuilt or any(path.endswith(".gitignore") for path in mail.paths)):
            return bool(self._workspace.refresh(mail.paths))
        changed = self._workspace.scan(mail.paths)
        self._watch()
        return bool(changed or rebuilt)

    def _follow_models(self, mail: Changes) -> bool:
        workspace, loader = self._workspace, self._loader
        if void := loader.want(workspace.settings, retry=LOCK in mail.paths):
            workspace.dense.clear()
            self._baseline = None
        loader.receive(mail, workspace.settings)
        for stage in loader.models.keys() - workspace.dense.keys():
            workspace.add_model(stage, loader.models[stage])
        return void or bool(mail.models)

    def _settled(self) -> bool:
        assert self.view
        return bool(self.view.evaluation or self.view.problem or not self._suite.cases)

    def _problem(self) -> str | None:
        if self._config_problems:
            return f"{self._config_problems[0].path}: {self._config_problems[0].message}"
        return self._loader.problem

    def _is_config(self, path: str) -> bool:
        parent = self._workspace.layout.options.parent
        return path in (CONFIG, SITE_SEARCH_CONFIG, LOCK, parent) or is_site_config(path)

    def _configure(self) -> bool:
        """Read the settings and the site's config. Returns whether the workspace is a new one."""
        settings, self._config_problems = resolve(self.root, self._disk.read, {})
        old = self.view and self._workspace
        if old and self._config_problems:
            settings = old.settings  # Search goes on as it was until the config is mended.
        layout = detect(self._disk, settings.content)
        if old and (old.settings, old.layout) == (settings, layout):
            return False
        if old and layout.problems and old.settings == settings:
            old.layout = old.layout._replace(problems=layout.problems)
            return False
        self._workspace = Workspace(self._disk, settings, layout)
        self._baseline = None
        if old and (old.layout[:3], old.settings.exclude) != (layout[:3], settings.exclude):
            self._workspace.scan()
            self._at_start = self._workspace.catalog
        return True

    def _show(self, outdated: bool = False) -> None:
        """Serve the newest index, unless that would drop search to a lower stage."""
        workspace, view = self._workspace, self.view
        searcher = workspace.searcher()
        floor = min(len(view.searcher.dense), len(workspace.dense)) if view else 0
        if view and len(searcher.dense) < floor:
            searcher = view.searcher
        shown = View(workspace.settings, workspace.layout, workspace.catalog, searcher, [])
        if view:
            evaluation = None if outdated else view.evaluation
            shown = shown._replace(
                findings=view.findings, evaluation=evaluation, problem=view.problem
            )
        self.view = shown

    def _head_moved(self) -> bool:
        if not (self._head_is_stale and self._suite.cases):
            return False
        head, self._head, self._head_is_stale = self._head, git.commit_of(self.root, "HEAD"), False
        if head != self._head:
            self._baseline = None
        return head != self._head

    def _catch_up(self) -> Generator[object, None, None]:
        """Embed, evaluate and save, in short steps. New mail may start this over."""
        assert self.view
        workspace = self._workspace
        for stage in workspace.settings.stages[1:]:
            if stage not in workspace.dense:
                break
            for done in workspace.embed(stage):
                self._listener.working(f"Embedding pages ({stage})", done)
                yield None
            self._show()
            if stage != workspace.settings.stage and self.view.searcher.stage == stage:
                self._save()  # The next stage takes long, and the editor may close first.
        if not self._settled() and workspace.searcher().stage == workspace.settings.stage:
            self._head_moved()
            self._baseline = (
                self._baseline
                or Baseline.at_head(workspace, self._head)
                or Baseline(self._at_start)
            )
            self._listener.working("Running the labelled queries", None)
            evaluation = yield from evaluate(workspace, self._suite.cases, self._baseline)
            self.view = self.view._replace(evaluation=evaluation)
            if self.inbox.empty:
                self._listener.changed(self.view, True)
            yield None
        if self._loader.busy:
            return
        workspace.index = workspace.index.merged(base=False)
        yield None
        self._save()
        yield None
        self.view.searcher.search("warmingg up")  # Builds what the first typo would wait for.

    def _save(self) -> None:
        if not self._only_open:
            self._workspace.save()
        self._show()

    def _watch(self) -> None:
        if self._only_open:
            return
        from .watcher import Watcher, plan

        workspace = self._workspace
        if self._watcher is None:
            self._watcher = Watcher(
                self.root, self._matters, lambda m: self.inbox.post(m, SETTLING)
            )
        settings, layout = workspace.settings, workspace.layout
        folders = {"", *layout.tops, *(join(layout.folder, name) for name in CONFIG_FOLDERS)}
        files = settings.queries, settings.known_failures, layout.options.parent
        folders |= {above for path in (*folders, *files) for above in parents(path)}
        watches = plan(self.root, workspace.listing, folders)
        if self._watcher.watch(watches, git.state_folders(self.root)):
            self.inbox.post(
                Changes(rescan=True)
            )  # For what changed between the walk and the watch.

    def _matters(self, path: str, is_folder: bool) -> bool:
        if is_folder:
            return "/node_modules/" not in f"/{posixpath.dirname(path)}/"
        settings = self._workspace.settings
        return (
            is_markdown(path)
            or path in (settings.queries, settings.known_failures, ".git")
            or path.endswith((".gitignore", FOLDER_DEFAULTS))
            or self._is_config(path)
        )
