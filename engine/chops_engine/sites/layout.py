"""Finds the workspace root, and the site within it."""

import functools
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..base.findings import Finding
from ..base.paths import join, parents, under
from ..base.strings import digest_of
from ..config.settings import CONFIG, SITE_SEARCH_CONFIG
from ..storage.disk import Disk
from ..storage.patterns import compile_patterns
from ..storage.tree import NEVER_READ, Tree
from .config import ConfigFile, Inputs
from .generator import Generator, Mount
from .generators import GENERATORS
from .generators.plain import Plain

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
_IDENTITY_DIGITS = 12


def is_repository_file(path: str) -> bool:
    """Whether a file is named like those that describe a repository, such as its README."""
    return bool(_REPOSITORY_FILE.fullmatch(path.rpartition("/")[2]))


@dataclass(frozen=True)
class Layout:
    """A site's generator, and where its pages lie. Every path is from the root."""

    generator: Generator = field(compare=False)
    folder: str
    mounts: tuple[Mount, ...]
    """The deepest first."""
    tops: list[str]
    """The folders to walk."""
    problems: tuple[Finding, ...]
    """What is wrong with the site's config. With any, the pages may not be the published ones."""
    _inputs: Inputs = field(compare=False)
    _settings: str

    @functools.cached_property
    def identity(self) -> str:
        """Equal for layouts that read every file alike."""
        return digest_of(ascii((self._settings, self.mounts, self.tops)))[:_IDENTITY_DIGITS]

    @property
    def base(self) -> str:
        return self.generator.base

    @property
    def language(self) -> str:
        """That of the main edition's text, as the site's config spells it."""
        return self.generator.locale or self.generator.language

    @property
    def inputs(self) -> frozenset[str]:
        """Every path that was read, looked for or listed to make this layout."""
        return frozenset((*self._inputs.paths, *self._inputs.listed))

    def depends_on(self, path: str) -> bool:
        """Whether a change to this file or folder may give another layout."""
        return self._inputs.depend_on(path)

    def mount_of(self, path: str) -> Mount | None:
        for mount in self.mounts:
            if under(path, mount.folder):
                return mount
        return None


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
        layout = _recognise(Inputs(Disk(folder)), "")
        if layout and any(
            under(path, top) or under(top, path) for top in (*layout.tops, "fixtures")
        ):
            return folder
    return start


def detect(tree: Tree, content: str | None) -> Layout:
    """Recognise the site at the root or in a subfolder. `content` overrides its content folder."""
    inputs = Inputs(tree)
    if content is None:
        layout = _search(inputs)
    else:
        found = (_recognise(inputs, folder) for folder in (content, *parents(content)))
        layout = next(filter(None, found), None)
    layout = layout or _configured(Plain, ConfigFile(inputs, "", []))
    if content is None:
        return layout
    # Pages keep their URLs and exclusions when `content` only narrows the site.
    mounts = layout.mounts
    if layout.generator.is_plain or not layout.mount_of(content):
        mounts = (*(mount for mount in mounts if under(mount.folder, content)), Mount(content))
    return replace(layout, mounts=mounts, tops=[content])


def _search(inputs: Inputs) -> Layout | None:
    """The site at the root, else in a folder named for docs, else one that holds most pages."""
    at_root = _recognise(inputs, "")
    if at_root and not at_root.generator.is_editor:
        return at_root
    names = inputs.folders("")
    usual = list(_usual_folders(inputs, names))
    if named := next(_sites(inputs, usual), None):
        return at_root if at_root and named.generator.is_editor else named
    found = _sites(inputs, [name for name in names if name not in usual])
    sites = [site for site in found if not site.generator.is_editor]
    return (_dominant(inputs.tree, sites) if sites else None) or at_root


def _usual_folders(inputs: Inputs, names: list[str]) -> Iterator[str]:
    def among(names: list[str], wanted: tuple[str, ...]) -> list[str]:
        return sorted(
            (n for n in names if n.lower() in wanted), key=lambda n: wanted.index(n.lower())
        )

    yield from among(names, _USUAL_FOLDERS)
    for parent in among(names, _PACKAGE_FOLDERS):
        for name in among(inputs.folders(parent), _USUAL_FOLDERS):
            yield f"{parent}/{name}"


def _sites(inputs: Inputs, folders: list[str]) -> Iterator[Layout]:
    inputs.paths.add(".gitignore")
    for folder in folders:
        if folder.startswith(".") or folder in NEVER_READ:
            continue
        # Whether git ignores the folder is asked last, as that may run git.
        site = _recognise(inputs, folder)
        if site and not inputs.tree.ignored(f"{folder}/index.md", None):
            yield site


def _dominant(tree: Tree, sites: list[Layout]) -> Layout | None:
    """The largest of some sites, unless the docs seem to lie outside them all.

    Choosing a site hides every other page, so in doubt the tree is read as a plain folder.
    """
    others = compile_patterns(f"{name}/" for name in _NOT_DOCS)
    assert others
    sites = [site for site in sites if not others.match_file(f"{site.folder.lower()}/")]
    if not sites:
        return None
    sizes = {site.folder: len(tree.walk(site.tops, None).stamps) for site in sites}
    largest = max(sites, key=lambda site: sizes[site.folder])
    claimed = {folder for site in sites for folder in (site.folder, *site.tops)}
    rest = [
        path
        for path in tree.walk([""], others).stamps
        if claimed.isdisjoint(parents(path)) and not is_repository_file(path)
    ]
    in_docs = any(path.lower().startswith(("docs/", "doc/")) for path in rest)
    return largest if sizes[largest.folder] >= max(1, len(rest)) and not in_docs else None


def _recognise(inputs: Inputs, folder: str) -> Layout | None:
    names = set(inputs.tree.names(folder))
    for generator in GENERATORS:
        for name in generator.markers:
            path = f"{folder}/{name}" if folder else name
            inputs.paths.add(path)
            if name.partition("/")[0] in names and inputs.exists(path):
                config = ConfigFile(inputs, folder, []).load(name)
                if generator.claims(config):
                    return _configured(generator, config)
    return None


def _configured(kind: type[Generator], config: ConfigFile) -> Layout:
    if not isinstance(config.data, dict | None):
        config.report("Cannot read this file: it must hold 'key: value' lines.")
        config = config.at(None)
    generator, mounts = kind(config), []
    for mount in generator.mounts:
        config.inputs.paths.add(config.path(mount.folder))
        top = config.inputs.tree.resolve(config.path(mount.folder))
        if top is not None:
            mounts.append(mount._replace(folder=top))
        else:
            message = f"The content folder {mount.folder!r} is outside the workspace."
            config.report(f"{message} It is not read.")
    mounts.sort(key=lambda mount: -len(mount.folder))
    tops = list(dict.fromkeys(mount.folder for mount in mounts))
    problems = tuple(dict.fromkeys(config.problems))
    return Layout(
        generator, config.folder, tuple(mounts), tops, problems, config.inputs, repr(generator)
    )
