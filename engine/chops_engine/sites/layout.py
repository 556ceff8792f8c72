"""Finds the workspace root, and the site within it."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import Malformed, Unreadable
from ..files import Disk, join, under, within
from ..findings import Finding
from ..settings import CONFIG, SITE_SEARCH_CONFIG
from ..structured import as_table, load_json, load_toml, load_yaml
from .configs import Config, Mount, Options
from .generators import DOCUSAURUS, GENERATORS, HUGO, PLAIN, Generator

_USUAL_FOLDERS = ("docs", "doc", "website", "site", "documentation", "www", "web", "book", "guide")
_PACKAGE_FOLDERS = ("apps", "packages")
CONFIG_FOLDERS = ("", "config/_default", ".vitepress", ".obsidian")
"""Where a site's config may lie, from the site's folder."""
_CONFIG_NAMES = (*(f"/{name}" for each in GENERATORS for name in each.markers), "/versions.json")


def is_site_config(path: str) -> bool:
    return f"/{path}".endswith(_CONFIG_NAMES) or "config/_default/" in path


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
        folders = ["", *_USUAL_FOLDERS, "docs/website", "docs/site"]
        folders += [f"{parent}/{name}" for parent in _PACKAGE_FOLDERS for name in _USUAL_FOLDERS]
        folders += [f"{name}-{kind}" for name in ("docs", "doc") for kind in ("site", "src")]
    else:
        folders = [content, *(join("", parent.as_posix()) for parent in Path(content).parents)]
    found = (_recognise(disk, folder) for folder in folders if (disk.root / folder).is_dir())
    layout = next(filter(None, found), None)
    if layout is None:
        layout = Layout(PLAIN, "", PLAIN.configure(Config(disk.root, "", "", {})) or Options(()))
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


def _recognise(disk: Disk, folder: str) -> Layout | None:
    for generator in GENERATORS:
        for name in generator.markers:
            path = join(folder, name)
            if not os.path.exists(f"{disk.root}/{path}") or within(disk.root, path) is None:
                continue
            problems: list[Finding] = []
            text, data = _load(disk, path, problems)
            if generator is HUGO:
                data |= _hugo_fragments(disk, folder, problems)
            elif generator is DOCUSAURUS:
                data = {"versions": _load(disk, join(folder, "versions.json"), problems)[1].get("")}
            options = generator.configure(Config(disk.root / folder, name, text, data))
            if options is None:
                continue
            mounts = []
            for mount in options.mounts:
                top = within(disk.root, join(folder, mount.folder.replace("\0", "")))
                if top is not None:
                    mounts.append(mount._replace(folder=top))
                else:
                    message = f"The content folder '{mount.folder}' is outside the workspace."
                    problems.append(Finding(path, 1, "bad-config", message + " It is not read."))
            mounts.sort(key=lambda mount: -len(mount.folder))
            options = options._replace(mounts=tuple(mounts))
            return Layout(generator, folder, options, tuple(problems))
    return None


def _load(disk: Disk, path: str, problems: list[Finding]) -> tuple[str, dict[str, Any]]:
    text = ""
    try:
        text = disk.read(path) or ""
        if path.endswith(".toml"):
            return text, load_toml(text)
        if path.endswith((".yml", ".yaml")):
            return text, as_table(load_yaml(text))
        if path.endswith(".json") and text.strip():
            value = load_json(text.lstrip())[0]
            return text, value if isinstance(value, dict) else {"": value}
    except (Unreadable, Malformed) as error:
        if not path.endswith(SITE_SEARCH_CONFIG):  # The settings report that one.
            message = f"Cannot read this file: {error}."
            problems.append(Finding(path, error.line, "bad-config", message))
    return text, {}


def _hugo_fragments(disk: Disk, folder: str, problems: list[Finding]) -> dict[str, Any]:
    """Hugo also takes each top-level table from a file of that name."""
    return {
        key: data
        for key in ("languages", "module", "permalinks", "taxonomies")
        for extension in ("toml", "yaml", "yml", "json")
        if (data := _load(disk, join(folder, f"config/_default/{key}.{extension}"), problems)[1])
    }
