"""Finds the workspace root, and the site within it."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..base.findings import Finding
from ..base.paths import join, parents, under
from ..config.settings import CONFIG, SITE_SEARCH_CONFIG
from ..storage.disk import Disk, within
from ..storage.patterns import compile_patterns
from .generators import GENERATORS, OBSIDIAN, PLAIN, Generator
from .options import Config, Mount, Options

_USUAL_FOLDERS = (
    *("docs", "doc", "website", "site", "documentation", "www", "web", "book", "guide"),
    *("docs-site", "docs-src", "doc-site", "doc-src"),
)
_PACKAGE_FOLDERS = ("docs", "doc", "apps", "packages")
_NOT_DOCS = (
    *("example*", "*[-_]example", "*[-_]examples", "sample*", "demo", "demos", "demo[-_]*"),
    *("test", "tests", "test[-_]*", "testdata", "__tests__", "e2e", "spec", "*fixture*"),
    *("template", "templates", "starter*", "theme", "themes", "playground", "benchmarks"),
    *("vendor", "third[-_]party", "build", "dist", "target"),
)
_REPOSITORY_FILE = re.compile(
    r"(README|CHANGELOG|CHANGES|HISTORY|NEWS|RELEASES|RELEASE[-_]NOTES|CONTRIBUTING|CONTRIBUTORS"
    r"|AUTHORS|MAINTAINERS|LICEN[CS]E|COPYING|NOTICE|CODE[-_]OF[-_]CONDUCT|SECURITY|SUPPORT"
    r"|GOVERNANCE|TODO|AGENTS)([-_.].*)?\.(?i:md|markdown|mdx)"
    r"|(?i:(readme|changelog|contributing|licen[cs]e)\.md)"
)
CONFIG_FOLDERS = ("", "config/_default", ".vitepress", ".vitepress/config", ".obsidian")
"""Where a site's config may lie, from the site's folder."""
_CONFIG_NAMES = (
    *(f"/{name}" for generator in GENERATORS for name in generator.markers),
    *("versions.json", "/Gemfile", "/tags.yml"),
)


def is_site_config(path: str) -> bool:
    return f"/{path}".endswith(_CONFIG_NAMES) or "config/_default/" in path


def is_repository_file(path: str) -> bool:
    """Whether a file is named like those that describe a repository, such as its README."""
    return bool(_REPOSITORY_FILE.fullmatch(path.rpartition("/")[2]))


class Layout(NamedTuple):
    generator: Generator
    folder: str
    """The site's folder. This and the mounts are paths from the root."""
    options: Options
    problems: tuple[Finding, ...] = ()

    @property
    def tops(self) -> list[str]:
        return list(dict.fromkeys(mount.folder for mount in self.options.mounts))

    def mount_of(self, path: str) -> Mount | None:
        return next((mount for mount in self.options.mounts if under(path, mount.folder)), None)


def find_root(start: Path) -> Path:
    """The nearest folder with a config, else the site that holds `start`, else `start`.

    The search ends at the top of a git repository.
    """
    start = start.resolve()
    folders = []
    for folder in (start, *start.parents):
        folders.append(folder)
        if os.path.lexists(folder / ".git"):
            break
    for folder in folders:
        if (folder / CONFIG).is_file() or (folder / SITE_SEARCH_CONFIG).is_file():
            return folder
    for folder in folders:
        path = join("", start.relative_to(folder).as_posix())
        layout = _recognise(Disk(folder), "")
        if layout and any(
            under(path, top) or under(top, path) for top in (*layout.tops, "fixtures")
        ):
            return folder
    return start


def detect(disk: Disk, content: str | None) -> Layout:
    """Recognise the site at the root or in a subfolder. `content` overrides its content folder."""
    if content is None:
        layout = _search(disk)
    else:
        found = (_recognise(disk, folder) for folder in (content, *parents(content)))
        layout = next(filter(None, found), None)
    if layout is None:
        layout = Layout(PLAIN, "", PLAIN.configure(Config(disk, "", [])) or Options(()))
    if content is None:
        return layout
    # Pages keep the URLs that the site gives them when `content` only narrows it.
    mounts = [mount for mount in layout.options.mounts if under(mount.folder, content)]
    outer = layout.mount_of(content) if layout.generator is not PLAIN else None
    if outer and outer.folder != content:
        inner = content[len(outer.folder) :]
        mounts.append(outer._replace(folder=content, prefix=f"{outer.prefix}/{inner}"))
    elif not outer:
        mounts.append(Mount(content))
    return layout._replace(options=layout.options._replace(mounts=tuple(mounts)))


def _search(disk: Disk) -> Layout | None:
    """The site at the root, else in a folder named for docs, else one that holds most pages."""
    at_root = _recognise(disk, "")
    # Opening a repository in Obsidian leaves a vault's marker at its root.
    if at_root and at_root.generator is not OBSIDIAN:
        return at_root
    names = Config(disk, "", []).children("")
    usual = list(_usual_folders(disk, names))
    if named := next(_sites(disk, usual), None):
        return at_root if at_root and named.generator is OBSIDIAN else named
    found = _sites(disk, [name for name in names if name not in usual])
    sites = [site for site in found if site.generator is not OBSIDIAN]
    return (_dominant(disk, sites) if sites else None) or at_root


def _usual_folders(disk: Disk, names: list[str]) -> Iterator[str]:
    def among(names: list[str], wanted: tuple[str, ...]) -> list[str]:
        return sorted(
            (n for n in names if n.lower() in wanted), key=lambda n: wanted.index(n.lower())
        )

    yield from among(names, _USUAL_FOLDERS)
    for parent in among(names, _PACKAGE_FOLDERS):
        for name in among(Config(disk, "", []).children(parent), _USUAL_FOLDERS):
            yield f"{parent}/{name}"


def _sites(disk: Disk, folders: list[str]) -> Iterator[Layout]:
    for folder in folders:
        if not disk.ignored(f"{folder}/index.md", None) and (site := _recognise(disk, folder)):
            yield site


def _dominant(disk: Disk, sites: list[Layout]) -> Layout | None:
    """The largest of some sites, unless the docs seem to lie outside them all.

    Choosing a site hides every other page, so in doubt the tree is read as a plain folder.
    """
    others = compile_patterns(f"{name}/" for name in _NOT_DOCS)
    assert others
    sites = [site for site in sites if not others.match_file(f"{site.folder.lower()}/")]
    if not sites:
        return None
    sizes = {site.folder: len(disk.walk(site.tops, None).stamps) for site in sites}
    largest = max(sites, key=lambda site: sizes[site.folder])
    claimed = {folder for site in sites for folder in (site.folder, *site.tops)}
    rest = [
        path
        for path in disk.walk([""], others).stamps
        if claimed.isdisjoint(parents(path)) and not is_repository_file(path)
    ]
    in_docs = any(path.lower().startswith(("docs/", "doc/")) for path in rest)
    return largest if sizes[largest.folder] >= max(1, len(rest)) and not in_docs else None


def _recognise(disk: Disk, folder: str) -> Layout | None:
    try:
        names = set(os.listdir(disk.root / folder))
    except OSError:
        return None
    for generator in GENERATORS:
        for name in generator.markers:
            config = Config(disk, folder, [])
            if name.partition("/")[0] not in names or not config.has(name):
                continue
            options = generator.configure(config.load(name))
            if options is None:
                continue
            mounts = []
            for mount in options.mounts:
                top = within(disk.root, join(folder, mount.folder))
                if top is not None:
                    mounts.append(mount._replace(folder=top))
                else:
                    message = f"The content folder {mount.folder!r} is outside the workspace."
                    message += " It is not read."
                    config.problems.append(Finding(join(folder, name), 1, "bad-config", message))
            mounts.sort(key=lambda mount: -len(mount.folder))
            options = options._replace(mounts=tuple(mounts))
            return Layout(generator, folder, options, tuple(config.problems))
    return None
