"""The files and folders that a site's findings depend on."""

import functools
import os
from pathlib import Path

from ..base.paths import join, parents, under
from ..config.settings import CONFIG, LOCK, SITE_SEARCH_CONFIG
from ..sites.layout import Layout
from ..sites.reader import is_listed
from ..storage.disk import within
from ..workspace.workspace import Workspace
from .links import Links

SETTINGS_FILES = (CONFIG, SITE_SEARCH_CONFIG, LOCK)
_IGNORE_FILE = ".gitignore"


class Inputs:
    """As of one walk. The watcher's threads read it, so it is replaced and never changed."""

    def __init__(self, workspace: Workspace, layout: Layout) -> None:
        settings, listing = workspace.settings, workspace.listing
        self.root = workspace.disk.root
        self._layout, self._listing = layout, listing
        self._for_pages = _read_for_pages(workspace)
        self.files = self._for_pages | {*SETTINGS_FILES, settings.queries, settings.known_failures}
        """Those that are read by name, whether or not they exist."""
        named = self.files | layout.inputs
        walked = (*listing.stamps, *listing.folders) if listing.follows_links else ()
        self.links = Links(self.root, (*named, *walked))
        places = {*named, *self.links.targets, *layout.tops, *workspace.layout.tops}
        self._around = {"", *places, *(above for place in places for above in parents(place))}
        self.folders = {*listing.folders, *filter(self._is_folder, self._around)}

    def hold_for(self, workspace: Workspace) -> bool:
        return workspace.listing is self._listing and _read_for_pages(workspace) == self._for_pages

    @functools.cached_property
    def has_ignore_files(self) -> bool:
        above = {
            parent for folder in self._listing.folders for parent in (folder, *parents(folder))
        }
        return any(os.path.lexists(self.root / folder / _IGNORE_FILE) for folder in above)

    def _is_folder(self, path: str) -> bool:
        return os.path.isdir(self.root / path)

    def path_of(self, place: Path) -> str | None:
        inside = place.is_relative_to(self.root)
        return join("", place.relative_to(self.root).as_posix()) if inside else None

    def is_config(self, path: str) -> bool:
        return path in SETTINGS_FILES or self._layout.depends_on(path)

    def matters(self, path: str) -> bool:
        return is_listed(path) or path in self.files or is_ignore_file(path) or self.is_config(path)

    def folder_matters(self, path: str) -> bool:
        skipped = self._listing.skipped
        return path in self._around or not any(f"{above}/" in skipped for above in parents(path))

    def plan(self) -> dict[Path, bool]:
        """The folders to watch, and whether recursively: only where nothing below is ignored."""
        skipped = (path[:-1] for path in self._listing.skipped if path.endswith("/"))
        mixed = {above for folder in skipped for above in parents(folder)}
        real = {folder for folder in self.folders if within(self.root, folder) == folder}
        clean = real.intersection(self._listing.folders) - mixed
        deep = {folder for folder in clean if not folder or folder.rpartition("/")[0] not in clean}
        shallow = {f for f in real - clean if not any(under(f, top) for top in deep)}
        return {self.root / folder: folder in deep for folder in deep | shallow}


def _read_for_pages(workspace: Workspace) -> frozenset[str]:
    """Partials, and the files that give pages their context."""
    return workspace.reader.consulted.union(workspace.catalog.included)


def is_ignore_file(path: str) -> bool:
    return path.rpartition("/")[2] == _IGNORE_FILE


def identity(place: Path) -> object:
    """What tells a file or folder from another that has taken its place; None if it is gone."""
    try:
        info = os.stat(place)
    except OSError:
        return None
    return info.st_dev, info.st_ino


def surroundings(root: Path) -> object:
    """What decides where the root is. No watch inside it sees these change."""
    names = (CONFIG, SITE_SEARCH_CONFIG, ".git")
    above = [os.path.lexists(f"{folder}/{name}") for folder in root.parents for name in names]
    return identity(root), above
