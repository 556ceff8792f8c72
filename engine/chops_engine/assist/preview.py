"""A site as it would be after some edits."""

import functools
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ..base.errors import ChopsError
from ..checks.cases import Case
from ..checks.verdicts import Outcome, judge
from ..pages.page import Page
from ..search.searcher import Searcher
from ..sites.layout import Layout
from ..sites.reader import SiteReader
from ..storage.disk import Disk
from ..workspace.catalog import Catalog
from ..workspace.workspace import Workspace
from .edit import Edit


@dataclass(frozen=True)
class Preview:
    """Edits are tried on a copy of the index, so nothing that is passed in ever changes."""

    disk: Disk
    layout: Layout
    searcher: Searcher
    catalog: Catalog
    cases: Sequence[Case]
    """The cases that no edit may break."""
    edits: Mapping[str, Edit] = field(default_factory=dict)
    """For each page that has been edited, the edit from its text on disk."""
    _outcomes: dict[Case, Outcome] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, workspace: Workspace, cases: Sequence[Case]) -> "Preview":
        return cls(workspace.disk, workspace.layout, workspace.searcher(), workspace.catalog, cases)

    @functools.cached_property
    def read(self) -> Callable[[Edit], Page]:
        """Gives the page that an edit makes."""
        reader = SiteReader(self.layout, self.disk, self.catalog.stamps)
        return lambda edit: reader.page(edit.path, edit.new)

    def edit(self, path: str) -> Edit:
        """The edits to a page so far, to build on."""
        if includers := self.catalog.included.get(path):
            raise ChopsError(
                f"cannot edit {path}: that would change {includers[0]}, which includes it"
            )
        return self.edits.get(path) or Edit.unchanged(self.disk, path)

    def after(self, edits: Collection[Edit]) -> "Preview":
        searcher = self.searcher.updated([self.read(edit) for edit in edits])
        later = replace(self, searcher=searcher, edits={**self.edits, **{e.path: e for e in edits}})
        vars(later)["read"] = self.read
        return later

    def outcome(self, case: Case) -> Outcome:
        if case not in self._outcomes:
            self._outcomes[case] = judge(case, self.searcher, self.catalog.names)
        return self._outcomes[case]

    def broken_since(self, before: "Preview", first: Iterable[Case] = ()) -> Iterator[Case]:
        """The cases that passed before and fail here, trying the likeliest `first`."""
        for case in dict.fromkeys([*first, *self.cases]):
            if not self.outcome(case).passed and before.outcome(case).passed:
                yield case
