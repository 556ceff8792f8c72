"""Keeps one workspace's pages, index and vectors in step with its files.

A workspace is driven by one thread. What it hands out (catalog, index, searcher) is immutable,
so other threads may use those at any time.
"""

import os
from collections import defaultdict
from collections.abc import Collection, Generator, Iterator, Mapping
from dataclasses import replace
from operator import attrgetter
from pathlib import Path
from typing import Any

from ..base.paths import is_markdown, under
from ..base.progress import Count, Report, silent
from ..base.stages import Stage
from ..config.settings import Settings, strict_settings
from ..index.dense import DenseIndex
from ..index.fields import Schema
from ..index.index import Index
from ..index.segment import Segment
from ..index.vectors import Space
from ..models.loader import Loader
from ..models.provider import Model
from ..pages.page import Page
from ..search.rankers import ranker_of
from ..search.searcher import Searcher
from ..sites.layout import Layout, detect
from ..sites.reader import SiteReader
from ..storage.disk import Disk
from ..storage.patterns import compile_patterns
from ..storage.tree import Listing, is_listed
from . import memory, parallel, snapshot
from .background import Background
from .catalog import Catalog, Change

_SHAPING = attrgetter("ranking", "language", "stage", "model", "encoder", "dims", "chunk_chars")
"""The settings that an index and its vectors depend on."""


def schema_for(settings: Settings) -> Schema:
    return ranker_of(settings).schema(settings.language)


def dense_index(model: Model, settings: Settings) -> DenseIndex:
    space = Space(model.embedder, ranker_of(settings).chunker(settings))
    return DenseIndex(space, model.scales, model.english_only)


class Workspace:
    def __init__(
        self, disk: Disk, settings: Settings, layout: Layout, loader: Loader | None = None
    ) -> None:
        """Workspaces that share a `loader` share its models."""
        self.disk = disk
        self.loader = loader or Loader(silent)
        self.settings = settings
        self.layout = layout
        self.exclude = compile_patterns(settings.exclude)
        self.listing = Listing()
        self.reader = SiteReader(layout, disk, ())
        self.dense: dict[Stage, DenseIndex] = {}
        self._jobs: dict[Stage, dict[Segment, Generator[int, None, Segment]]] = defaultdict(dict)
        """Embedding that is under way, which an update does not restart."""
        self._in_shares = False
        """Whether the index is still a segment for each process, best merged before embedding."""
        self._background: Background | None = None
        schema = schema_for(settings)
        self._snapshot = snapshot.snapshot_path(
            disk.root, settings.ranking, settings.language, layout.identity
        )
        self._saved: Segment | None = None
        if cached := snapshot.load(self._snapshot):
            self.catalog, self._saved = cached
            self.index = Index.of(schema, self._saved)
        else:
            self.catalog, self.index = Catalog(), Index.build(schema, ())
        self._saved_stamps = self.catalog.stamps

    @classmethod
    def open(
        cls, root: Path, flags: Mapping[str, Any] | None = None, preload: Report | None = None
    ) -> "Workspace":
        """Read a workspace from disk, refusing a broken configuration.

        With `preload`, the models for `complete` load meanwhile, and report to it.
        """
        disk = Disk(root)
        settings = strict_settings(disk.root, disk.read, flags or {})
        loader = Loader(preload) if preload else None
        if loader:
            loader.want(settings)
        layout = detect(disk, settings.content)
        workspace = cls(disk, settings.for_site(layout.language), layout, loader)
        workspace.scan()
        return workspace

    def scan(self, forced: Collection[str] = ()) -> Change:
        """Walk the content folders and take in all that differs. `forced` files are read anew."""
        self.listing = self.disk.walk(self.layout.tops, self.exclude)
        stamps = self.listing.stamps
        stamps.update({path: "" for path in self.disk.buffers if self.is_content(path)})
        is_first = not (self.catalog.pages or self.disk.buffers)
        if not (is_first and (shares := parallel.shares(self.disk.root, stamps))):
            return self._sync(stamps, None, forced)
        self.reader = SiteReader(self.layout, self.disk, stamps)
        self.catalog, self.index = parallel.read(self.settings, self.reader, stamps, shares)
        self._in_shares = True
        return Change(list(self.catalog.pages.values()), [])

    def refresh(self, paths: Collection[str]) -> Change:
        """Take in the present state of some files."""
        if self.listing.follows_links and any(map(is_markdown, paths)):
            return self.scan(paths)  # The file may be known by another path.
        listed = [path for path in paths if self.is_content(path)]
        included = [path for path in paths if path in self.catalog.included]
        shaping = any(map(self.reader.shapes_others, paths))
        if not (listed or included or shaping):
            return Change([], [])
        stamps = dict(self.catalog.stamps)
        for path in listed:
            if path in self.disk.buffers:
                stamps[path] = ""
            elif stamp := self.disk.stamp(path):
                stamps[path] = stamp
            elif os.path.lexists(self.disk.root / path):
                return self.scan(paths)  # A link, which only a walk can judge.
            else:
                stamps.pop(path, None)
        alone = not shaping and stamps.keys() == self.catalog.stamps.keys()
        return self._sync(stamps, {*listed, *included} if alone else None, listed)

    def is_content(self, path: str) -> bool:
        """Whether a walk would list this file."""
        top = min((top for top in self.layout.tops if under(path, top)), key=len, default=None)
        return (
            top is not None
            and is_listed(path)
            and not self.disk.ignored(path, self.exclude, top)
            and not any(under(path, link) for link in self.listing.refused_links)
        )

    def _sync(
        self, stamps: dict[str, str], only: Collection[str] | None, forced: Collection[str]
    ) -> Change:
        if only is None:
            self.reader = SiteReader(self.layout, self.disk, stamps)
        self.catalog, change = self.catalog.updated(self.reader, stamps, only, forced)
        self.index = self.index.updated(*change)
        return change

    def use_models(self, models: Mapping[Stage, Model]) -> bool:
        """Rank with exactly these. Returns whether that is a change."""
        now = {stage: dense.space.embedder for stage, dense in self.dense.items()}
        if now == {stage: model.embedder for stage, model in models.items()}:
            return False
        kept = {stage for stage, model in models.items() if now.get(stage) is model.embedder}
        self.dense = {
            stage: self.dense[stage] if stage in kept else dense_index(model, self.settings)
            for stage, model in models.items()
        }
        for stage in self._jobs.keys() - kept:
            del self._jobs[stage]
        return True

    def embed(self, stage: Stage) -> Iterator[float]:
        """Embed what lacks vectors, in short steps. The index may be updated between them."""
        space = self.dense[stage].space
        if self._in_shares:
            self.index, self._in_shares = self.index.merged(base=True), False
        while missing := space.missing(self.index):
            if stage != "static" and self.dense["static"].space.missing(self.index):
                yield from self.embed("static")  # The encoder's vectors are laid out as these are.
                continue
            # The newest first: an edit is then searchable while a long job goes on.
            segment = missing[-1]
            jobs = self._jobs[stage] = {
                s: job for s, job in self._jobs[stage].items() if s in missing
            }
            job = jobs.setdefault(
                segment, space.embed(segment) if stage == "static" else space.embed_rest(segment)
            )
            try:
                yield Count(next(job), len(segment.pages))
            except StopIteration as finished:
                self.index = self.index.with_segment(segment, finished.value)
                del jobs[segment]

    def unembedded(self, stage: Stage) -> int:
        """How many searchable pages lack this stage's vectors."""
        missing = self.dense[stage].space.missing(self.index)
        return sum(int(part.live.sum()) for part in self.index.parts if part.segment in missing)

    def searcher(self, index: Index | None = None) -> Searcher:
        """A searcher at the best stage that can be had. It encodes the chunks that it lacks."""
        index = self.index if index is None else index
        static = self.dense.get("static")
        ready = static and not static.space.missing(index)
        return Searcher(index, self.settings, dict(self.dense) if ready else {})

    def searcher_over(
        self, pages: Mapping[str, Page], settings: Settings
    ) -> Generator[object, None, Searcher]:
        """A searcher over other pages, in short steps. Those that are ours share their vectors.

        Raises `ModelUnavailable` if the settings name other models that are not at hand.
        """
        if _SHAPING(settings) == _SHAPING(self.settings):
            ours = self.catalog.pages
            changed = [
                page
                for path, page in pages.items()
                if path not in ours or ours[path].version != page.version
            ]
            index, dense = self.index.updated(changed, ours.keys() - pages.keys()), dict(self.dense)
        else:
            loader = Loader(silent, offline=True)
            loader.want(settings)
            index = Index.build(schema_for(settings), pages.values())
            dense = {s: dense_index(loader.wait(s), settings) for s in settings.stages[1:]}
            loader.close()
        if static := dense.get("static"):
            for segment in static.space.missing(index):
                index = index.with_segment(segment, (yield from static.space.embed(segment)))
        return Searcher(index, settings, dense)

    @property
    def base(self) -> object:
        """What a searcher made earlier keeps in memory, once this is another object."""
        return self.index.parts[0].segment

    def complete(self, report: Report) -> None:
        """Get ready to search at the configured stage: load the models, and embed statically."""
        self.loader.report = report
        self.loader.want(self.settings, retry=True)
        try:
            for stage in self.settings.stages[1:]:
                self.loader.wait(stage)
                self.use_models(self.loader.state.models)
                for done in self.embed("static"):
                    report("Embedding pages", done)
        finally:
            self.save()

    def embed_in_background(self) -> None:
        """Spare later searches the wait for their chunks. Call it again after a change."""
        self._stop_background()
        if (encoder := self.dense.get("contextual")) and not self.unembedded("static"):
            self._background = Background(encoder.space.embed_ahead(self.index))

    def _stop_background(self) -> None:
        if self._background:
            self._background.stop()

    def save(self) -> None:
        """Write the cache, unless the next start would gain little from it."""
        if encoder := self.dense.get("contextual"):
            self.index = encoder.space.adopted(self.index)
            lacking = len(encoder.space.missing(self.index))
            if self.loader.serving and 0 < lacking < len(self.index.parts):
                return  # A merge would drop the others' vectors, and the rest are on their way.
        # A fresh checkout changes no page, but every start would read them all to find that out.
        touched = len(self.catalog.stamps.items() - self._saved_stamps.items())
        if self._saved is self.base and not self.index.outgrown and not self.index.is_many(touched):
            return
        self._saved_stamps = self.catalog.stamps
        self.index = self.index.merged(base=True)
        self._saved = self.index.parts[0].segment
        stored = replace(self._saved, link_targets=self.index.link_targets())
        snapshot.save(self._snapshot, self.catalog, stored)
        if self.loader.serving:
            memory.trim()

    def close(self) -> None:
        self._stop_background()
        self.loader.close()

    def why_not_indexed(self, path: str) -> str | None:
        """Why a file that exists is not searchable."""
        if page := self.catalog.pages.get(path):
            return self.index.schema.refusal(page) or None
        if "\0" in path or not self.disk.stamp(path):
            return None
        if not is_markdown(path):
            return "it is not Markdown"
        return self.disk.ignored(path, self.exclude) or "it is outside the content folder"

    def left_out(self) -> dict[str, str]:
        """Each file or folder in the content folder that search does not see, with why."""
        reasons = self.listing.skipped | {f"{f}/": why for f, why in self.listing.denied.items()}
        reasons |= {path: why for path in self.catalog.pages if (why := self.why_not_indexed(path))}
        return dict(sorted(reasons.items()))
