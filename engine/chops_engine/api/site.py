"""A site on disk, and all that can be asked of it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ..base.errors import ChopsError
from ..base.findings import Finding
from ..base.progress import Report, silent
from ..checks.cases import Case, load_suite
from ..checks.run import why_unknown
from ..checks.targets import find_target
from ..config.settings import Settings, strict_settings
from ..sites.layout import detect
from ..storage.disk import Disk
from ..workspace.workspace import Workspace
from . import checking, evaluating, reading
from .freshness import Tripwire, folders_read
from .results import (
    CheckReport,
    Coverage,
    EvalReport,
    Explanation,
    PageList,
    PageText,
    Results,
    Written,
)
from .roots import StrPath, from_root, root_of
from .view import RESULTS, View

if TYPE_CHECKING:
    from ..assist.edit import Edit
    from ..assist.fixing import Fixes
    from ..assist.suggestions import Suggestions
    from .diffing import DiffReport
    from .gaps import GapReport
    from .publishing import ExportReport
    from .report.gathering import SiteReport
    from .tuning import Calibration, Sweep


def open_site(
    root: StrPath = ".", *, progress: Report = silent, wait: bool = True, **settings: Any
) -> "Site":
    """Open the site that holds the folder `root`. `settings` are the config's keys, and beat it.

    It loads the models of the configured stage, or raises `ModelUnavailable`. With `wait=False`
    that is left to the first call that ranks. Long work reports to `progress`.
    """
    site = Site(root, settings, progress, preload=wait, lasting=True)
    if wait:
        try:
            site.wait()
        except BaseException:
            site.close()
            raise
    return site


class Site:
    """Use it from one thread at a time. Its `view` may be handed to others."""

    def __init__(
        self,
        root: StrPath,
        settings: Mapping[str, Any],
        progress: Report,
        *,
        preload: bool,
        lasting: bool = False,
    ) -> None:
        """With `preload`, the models load while the pages are read.

        A `lasting` site encodes its pages in the background, to make later queries quicker.
        """
        self._lasting = lasting
        self.root = root_of(root)
        self._flags, self._progress = settings, progress
        self._workspace = Workspace.open(self.root, settings, progress if preload else None)
        self._ready: View | None = None
        self._tripwire: Tripwire | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Write the cache, and release the models."""
        self._workspace.save()
        self._workspace.close()
        if self._tripwire:
            self._tripwire.close()

    @property
    def settings(self) -> Settings:
        return self._workspace.settings

    @property
    def problems(self) -> tuple[Finding, ...]:
        """Faults in the generator's config. Search goes on without it, but no gate passes."""
        return self._workspace.layout.problems

    @property
    def view(self) -> View:
        """The site as last read, at the best stage that is ready."""
        return self._ready or View(self._workspace.searcher(), self._workspace.catalog)

    def wait(self) -> View:
        """The site as last read, at the configured stage."""
        if self._ready is None:
            self._workspace.complete(self._progress)
            self._ready = self.view
            if self._lasting:
                self._workspace.embed_in_background()
        return self._ready

    def refresh(self) -> None:
        """Take in what changed on disk: pages, the config and the generator's config."""
        self._tripwire = self._tripwire or Tripwire()
        if not self._tripwire.tripped():
            return
        old, disk = self._workspace, Disk(self.root)
        settings = strict_settings(self.root, disk.read, self._flags)
        layout = detect(disk, settings.content)
        settings = settings.for_site(layout.language)
        if (settings, layout) != (old.settings, old.layout):
            self._workspace, self._ready = Workspace(disk, settings, layout, old.loader), None
        if self._workspace.scan():
            self._ready = None
        self._tripwire.set(folders_read(self._workspace))

    def search(self, query: str, limit: int = RESULTS) -> Results:
        """The best pages for a query, each at its best section."""
        return self.wait().search(query, limit)

    def explain(self, query: str, page: str | None = None) -> Explanation:
        """Why the page with this path or URL, or else the winner, ranks where it does."""
        name = self.locate(page) if page else None
        return self.wait().explain(query, name)

    def locate(self, name: str) -> str:
        """The path of the searchable page with this path or URL. An error says why not."""
        name = from_root(self.root, name)
        target = find_target(name, self._workspace.catalog.names)
        if target is None or target.page.path not in self._workspace.index.doc_ids:
            raise ChopsError(why_unknown(self._workspace, name))
        return target.page.path

    def read(self, page: str, anchor: str | None = None, limit: int | None = None) -> PageText:
        """The text of a searchable page or of one section, cut at `limit` characters."""
        self.locate(page)
        return reading.read(
            self._workspace, self.view.find(from_root(self.root, page)), anchor, limit
        )

    def pages(self, paths: Sequence[str] = ()) -> PageList:
        """What is searchable and what is left out, among `paths` if any are given."""
        return reading.pages(self._workspace, [from_root(self.root, path) for path in paths])

    def cases(self) -> tuple[Case, ...]:
        """The sound cases of the gate and of the known failures."""
        return tuple(load_suite(self.settings, self._workspace.disk.read).cases)

    def check(self, against: str | None = None) -> CheckReport:
        """What the editor shows as diagnostics, less what the git revision `against` had too."""
        return checking.check(self._workspace, self._progress, against)

    def evaluate(
        self,
        against: str | None = None,
        *,
        queries: StrPath | None = None,
        kinds: Collection[str] = (),
        fail_under: float | None = None,
        explain: bool = False,
        site: StrPath | None = None,
    ) -> EvalReport:
        """Run the labelled queries, on the export in the folder `site` if given, and gate."""
        options = evaluating.Options(against, _name(queries), kinds, fail_under, explain)
        if site is not None:
            from . import publishing

            return publishing.evaluate(self._workspace, self._progress, Path(site), options)
        return evaluating.run(self._workspace, self._progress, options)

    def export(self, built: StrPath, *, inject: bool = False) -> "ExportReport":
        """Write the search for the site that was built in a folder, and gate on it."""
        from .publishing import export

        return export(self._workspace, self._progress, Path(built), inject)

    def diff(self, against: str) -> "DiffReport":
        """The answers that have moved, gone or been buried since a git revision. Needs no cases."""
        from .diffing import diff

        return diff(self._workspace, self._progress, against)

    def coverage(self, *, queries: StrPath | None = None, kinds: Collection[str] = ()) -> Coverage:
        """The pages whose ranking no case would notice going wrong."""
        return evaluating.coverage(self._workspace, self._progress, _name(queries), kinds)

    def calibrate(
        self, knobs: Sequence[str] = (), values: Sequence[float] = (), *, explain: bool = False
    ) -> "Calibration":
        """Walk the ranker's knobs, and say what each value gains and loses."""
        from .tuning import calibrate

        return calibrate(self._workspace, self._progress, knobs, values, explain)

    def sweep(
        self,
        rrf_k: Sequence[float] = (),
        rrf_alpha: Sequence[float] = (),
        *,
        queries: StrPath | None = None,
        kinds: Collection[str] = (),
        explain: bool = False,
    ) -> "Sweep":
        """The classic ranker's recall at each pair of values."""
        from .tuning import sweep

        options = evaluating.Options(queries=_name(queries), kinds=kinds, explain=explain)
        return sweep(self._workspace, self._progress, rrf_k, rrf_alpha, options)

    def suggest(
        self, query: str | None = None, page: str | None = None, *, queries: StrPath | None = None
    ) -> "Suggestions":
        """Small edits that make `page` win `query`, or mend every failing case. Writes nothing."""
        from .mending import suggest

        page = page and from_root(self.root, page)
        return suggest(self._workspace, self._progress, query, page, _name(queries))

    def gaps(
        self,
        file: StrPath,
        *,
        column: str | None = None,
        count_column: str | None = None,
        label: bool = False,
    ) -> "GapReport":
        """How well the site answers a file of visitors' searches. Writes nothing.

        With `label`, the result's `edits` add cases for the URLs that visitors clicked.
        """
        from .gaps import gaps

        return gaps(self._workspace, self._progress, Path(file), column, count_column, label)

    def report(
        self,
        file: StrPath | None = None,
        *,
        searches: StrPath | None = None,
        column: str | None = None,
        count_column: str | None = None,
    ) -> "SiteReport":
        """The state of the site's search, which is also written to `file` as one HTML page."""
        from .report import gathering, page

        if file is not None:
            page.check_destination(Path(file))
        log = None if searches is None else Path(searches)
        found = gathering.gather(self._workspace, self._progress, log, column, count_column)
        if file is not None:
            page.write(found, Path(file))
        return found

    def fixes(self, findings: Iterable[Finding] | None = None) -> "Fixes":
        """The edits that clear some findings, by default those of `check`. Writes nothing."""
        from .mending import fixes

        findings = self.check().findings if findings is None else findings
        return fixes(self._workspace, self._progress, findings)

    def apply(self, edits: Iterable["Edit"]) -> tuple[str, ...]:
        """Write edits, all or none, and take them in. Gives the paths that changed."""
        from ..assist.writer import write_edits

        paths = write_edits(self.root, edits)
        self.refresh()
        return tuple(paths)

    def init(self) -> Written:
        """Write a commented config and starter cases. Overwrites nothing."""
        from .setting_up import init

        return init(self._workspace, self._progress)


def _name(path: StrPath | None) -> str | None:
    return None if path is None else Path(path).as_posix()
