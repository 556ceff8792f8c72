"""Exports a built site's search, and opens what was exported."""

from dataclasses import dataclass, replace
from pathlib import Path

from ..base.errors import BadConfig, ChopsError
from ..base.progress import Report
from ..base.steps import finish
from ..base.wording import counted
from ..config.settings import CONFIG, Settings
from ..index.index import Index
from ..models.loader import Loader
from ..pages.page import Page
from ..search.searcher import Searcher
from ..sites.layout import detect
from ..storage.disk import Disk
from ..workspace.names import PageNames
from ..workspace.workspace import Workspace, dense_index, schema_for
from . import inject as injecting
from .built import BuiltSite, read_built
from .files import require_folder
from .folder import FOLDER, replace_folder, require_replaceable
from .published import MANIFEST, PublishedSearcher, open_published, published_files

_OUTPUT_DEPTH = 3
"""How far below its site a generator builds, as in `docs/.vitepress/dist`."""


@dataclass(frozen=True)
class Exported:
    """What was written."""

    folder: str
    stage: str
    pages: int
    files: int
    bytes: int
    base: str
    """The path at which the generator's config says that the site is served."""
    injected: int
    """How many pages were given the search box, or had it."""
    left_out: dict[str, str]
    """Each HTML file that is not searchable, with why."""
    warnings: tuple[str, ...]


def export(workspace: Workspace, built: Path, report: Report, *, inject: bool = False) -> Exported:
    """Write `built/chops/`. The workspace need only have been scanned."""
    _require_blend(workspace)
    if workspace.layout.problems:  # What the generator's config excludes would be published.
        raise BadConfig(workspace.layout.problems)
    require_folder(built)
    if built.samefile(workspace.disk.root) and not workspace.layout.generator.is_plain:
        raise ChopsError(f"{built} is the site's source; name the folder that its generator builds")
    require_replaceable(built)
    settings = replace(workspace.settings, stage=workspace.settings.visitors_stage)
    workspace.loader.report = report
    workspace.loader.want(settings, retry=True)

    site = read_built(built, workspace, report)
    if workspace.catalog.pages.keys().isdisjoint(page.path for page in site.pages):
        _require_no_other_source(workspace, built)
        settings = settings.for_site(site.language)  # No generator's config has told it.
    searcher = _searcher(site.pages, settings, workspace.loader, report)
    if not searcher.index.doc_ids:
        raise ChopsError(_why_no_pages(built, site))
    report("Writing the search files", 0)
    box = {name: injecting.asset(name) for name in (injecting.SCRIPT, injecting.STYLES)}
    sizes = replace_folder(built, published_files(searcher) | box)

    warnings = [f"{built / file} is left out: {site.left_out[file]}" for file in site.unreadable]
    injected = 0
    if inject:
        injected, failed = injecting.inject(built, site.files, report)
        warnings += (f"{built / file} gets no search box: {why}" for file, why in failed.items())
    return Exported(
        folder=str(built / FOLDER),
        stage=searcher.stage,
        pages=len(searcher.index.doc_ids),
        files=len(sizes),
        bytes=sum(sizes.values()),
        base=workspace.layout.base,
        injected=injected,
        left_out=site.left_out,
        warnings=tuple(warnings),
    )


def published(workspace: Workspace, built: Path) -> tuple[PublishedSearcher, PageNames]:
    """The search that visitors get, read from the exported files, and the names of its pages."""
    require_folder(built)
    if not (built / FOLDER / MANIFEST).is_file():
        raise ChopsError(f"{built} has no exported search; run `chops-lsp export {built}` first")
    searcher = open_published(built / FOLDER, workspace.settings)
    pages = {path: searcher.index.page(path) for path in searcher.index.doc_ids}
    return searcher, PageNames(pages, workspace.layout.base)


def _searcher(pages: list[Page], settings: Settings, loader: Loader, report: Report) -> Searcher:
    report("Indexing the built pages", 0)
    index = Index.build(schema_for(settings), pages)
    dense = {stage: dense_index(loader.wait(stage), settings) for stage in settings.stages[1:]}
    for each in dense.values():
        report("Embedding the built pages", 0)
        for segment in each.space.missing(index):
            index = index.with_segment(segment, finish(each.space.embed(segment)))
    return Searcher(index, settings, dense)


def _require_blend(workspace: Workspace) -> None:
    if workspace.settings.ranking == "classic":
        raise ChopsError(
            "`export` publishes the blend ranker, and this site's cases are judged by classic, so "
            'visitors would not get what was tested; set ranking = "blend" in chops-lsp.toml'
        )


def _require_no_other_source(workspace: Workspace, built: Path) -> None:
    """Without its own source, a build would be exported with none of its exclusions."""
    for folder in built.resolve().parents[:_OUTPUT_DEPTH]:
        if workspace.disk.root.is_relative_to(folder):
            return
        layout = detect(Disk(folder), "")
        if (folder / CONFIG).is_file() or not layout.generator.is_plain:
            raise ChopsError(f"{built} belongs to the site in {folder}; add --root {folder}")


def _why_no_pages(built: Path, site: BuiltSite) -> str:
    if not site.left_out:
        return f"{built} has no HTML pages; build the site first, and name the generator's output"
    file, why = next(iter(site.left_out.items()))
    found = counted(len(site.left_out), "HTML file")
    return f"{built} has no searchable pages among its {found}; {file}, for one: {why}"
