"""An earlier state of the site, with the config and the labels that it had."""

from collections import defaultdict
from collections.abc import Generator, Iterable, Mapping

from ..base.errors import ChopsError, ModelUnavailable
from ..search.searcher import Searcher
from ..storage.git import require_commit
from ..workspace.catalog import Catalog
from ..workspace.names import PageNames
from ..workspace.workspace import Workspace
from .cases import Case
from .renames import find_renames
from .revision import Revision, read_revision
from .targets import Target, targets_of
from .verdicts import Outcome, judge_targets

_Key = tuple[str, bool, tuple[tuple[str, str], ...]]


class Baseline:
    def __init__(
        self, catalog: Catalog, cases: Iterable[Case] = (), revision: Revision | None = None
    ) -> None:
        """With no `revision`, the pages are judged by today's settings."""
        self.catalog = catalog
        self.revision = revision
        self.labels: dict[str, list[Case]] = defaultdict(list)
        """The cases of that time, by query."""
        for case in cases:
            self.labels[case.q].append(case)
        self._searcher: Searcher | None = None
        self._base: object = None
        self._outcomes: dict[_Key, Outcome] = {}

    @classmethod
    def at(cls, workspace: Workspace, commit: str, queries: str | None = None) -> "Baseline":
        revision = read_revision(workspace, commit, queries)
        return cls(revision.catalog, revision.suite.cases, revision)

    @classmethod
    def named(cls, workspace: Workspace, ref: str, queries: str | None = None) -> "Baseline":
        """The baseline at a git revision. An error says why git cannot give it."""
        return cls.at(workspace, require_commit(workspace.disk.root, ref), queries)

    @classmethod
    def at_head(cls, workspace: Workspace, commit: str | None) -> "Baseline | None":
        """The baseline that HEAD gives, if there is one and it holds any of the pages."""
        try:
            baseline = cls.at(workspace, commit) if commit else None
        except ChopsError:
            return None
        return None if baseline is None or baseline.is_empty else baseline

    @property
    def is_empty(self) -> bool:
        return all(page.hidden for page in self.catalog.pages.values())

    def renames(self, today: Catalog, cases: Iterable[Case] = ()) -> dict[str, str]:
        """Today's path for each old one that moved. A label that followed a page is a hint."""
        hints = (
            (old.page.path, new.page.path)
            for case in cases
            for label in self.labels.get(case.q, ())
            if label.expect != case.expect
            for old in targets_of(label, self.catalog.names)
            for new in targets_of(case, today.names)
        )
        return find_renames(self.catalog.pages, today.pages, hints)

    def searcher(self, workspace: Workspace) -> Generator[object, None, Searcher]:
        """Today's index with the differences undone, so unchanged pages share their vectors."""
        base = workspace.base
        # After a merge, start again from the new base rather than keep the old one in memory.
        if self._searcher is None or self._base is not base:
            settings = self.revision.settings if self.revision else workspace.settings
            try:
                self._searcher = yield from workspace.searcher_over(self.catalog.pages, settings)
            except ModelUnavailable:  # The models of that time are not at hand.
                settings = workspace.settings
                self._searcher = yield from workspace.searcher_over(self.catalog.pages, settings)
            self._base = base
        return self._searcher

    def targets(self, case: Case, today: PageNames, renames: Mapping[str, str]) -> list[Target]:
        """What today's case expects, as it was then: under the same name, or before a move."""
        old_paths = {new: old for old, new in renames.items()}
        moved = (
            Target(self.catalog.pages[path], target.anchor)
            for target in targets_of(case, today)
            if (path := old_paths.get(target.page.path, target.page.path)) in self.catalog.pages
        )
        return [*targets_of(case, self.catalog.names), *moved]

    def outcome(
        self, case: Case, workspace: Workspace, renames: Mapping[str, str]
    ) -> Generator[object, None, Outcome]:
        """How the query fared then: by today's label, or else by the one that gated then."""
        targets = self.targets(case, workspace.catalog.names, renames)
        outcome = yield from self._judge(case, targets, workspace)
        for label in self.labels.get(case.q, ()):
            if label.gate and not outcome.passed:
                targets = list(targets_of(label, self.catalog.names))
                labelled = yield from self._judge(label, targets, workspace)
                outcome = labelled if labelled.passed else outcome
        return outcome

    def _judge(
        self, case: Case, targets: list[Target], workspace: Workspace
    ) -> Generator[object, None, Outcome]:
        places = tuple(sorted({(target.page.path, target.anchor) for target in targets}))
        key = case.q, bool(case.expect), places
        if key not in self._outcomes:
            searcher = yield from self.searcher(workspace)
            self._outcomes[key] = judge_targets(case, targets, searcher)
            yield None
        return self._outcomes[key]._replace(case=case)
