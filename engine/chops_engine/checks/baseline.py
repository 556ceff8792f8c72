"""An earlier state of the pages, judged by today's cases and settings."""

from collections.abc import Generator

from ..base.errors import ChopsError
from ..base.paths import under
from ..index.segment import Segment
from ..search.searcher import Searcher
from ..sites.context import Site, shapes_others
from ..storage.git import Revision, require_commit
from ..workspace.catalog import Catalog
from ..workspace.workspace import Workspace
from .cases import Case
from .verdicts import Outcome, judge


class Baseline:
    def __init__(self, catalog: Catalog, commit: str | None = None) -> None:
        self.catalog = catalog
        self.commit = commit
        self._searcher: Searcher | None = None
        self._base: Segment | None = None
        self._outcomes: dict[tuple[str, tuple[str, ...]], Outcome] = {}

    @classmethod
    def at(cls, workspace: Workspace, commit: str) -> "Baseline":
        """The pages of a commit. Only those that differ from today's are read and parsed."""
        revision = Revision(workspace.disk.root, commit)
        today = workspace.catalog
        blobs = {
            path: blob
            for path, blob in revision.blobs.items()
            if path in today.stamps or workspace.is_content(path)
        }
        digests = {path: page.digest for path, page in today.pages.items()}
        for place in revision.borrowed:
            blobs |= {path: digest for path, digest in digests.items() if under(path, place)}
        revision.fetch(p for p in blobs if blobs[p] != digests.get(p) or shapes_others(p))

        def read(path: str) -> str | None:
            same = blobs.get(path) == digests.get(path) and not shapes_others(path)
            return workspace.disk.read(path) if same else revision.read(path)

        site = Site(workspace.layout, blobs, read)
        return cls(Catalog(today.pages, digests).synced(site, blobs, read)[0], commit)

    @classmethod
    def named(cls, workspace: Workspace, ref: str) -> "Baseline":
        """The baseline at a git revision. An error says why git cannot give it."""
        return cls.at(workspace, require_commit(workspace.disk.root, ref))

    @classmethod
    def at_head(cls, workspace: Workspace, commit: str | None) -> "Baseline | None":
        """The baseline that HEAD gives, if there is one and it holds any of the pages."""
        try:
            baseline = cls.at(workspace, commit) if commit else None
        except ChopsError:
            return None
        return baseline if baseline and baseline.catalog.pages else None

    def searcher(self, workspace: Workspace) -> Generator[object, None, Searcher]:
        """Today's index with the differences undone, so unchanged pages share their vectors."""
        base = workspace.index.parts[0].segment
        # After a merge, start again from the new base rather than keep the old one in memory.
        if self._searcher is None or self._base is not base:
            then, now = self.catalog.pages, workspace.catalog.pages
            changed = [
                p for p in then.values() if p.path not in now or now[p.path].version != p.version
            ]
            index = workspace.index.updated(changed, now.keys() - then.keys())
            for meaning in workspace.dense.values():
                for segment in meaning.space.missing(index):
                    index = index.with_segment(segment, (yield from meaning.space.embed(segment)))
            self._searcher, self._base = workspace.searcher(index), base
        return self._searcher

    def outcome(self, case: Case, workspace: Workspace) -> Generator[object, None, Outcome]:
        key = case.q, case.expect
        if key not in self._outcomes:
            searcher = yield from self.searcher(workspace)
            self._outcomes[key] = judge(case, searcher, self.catalog.names)
            yield None
        return self._outcomes[key]._replace(case=case)
