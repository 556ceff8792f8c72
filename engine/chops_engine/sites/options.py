"""A site's config as it is written, and what search takes from it."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..base.errors import Malformed, Unreadable
from ..base.findings import Finding
from ..base.paths import join
from ..base.structured import as_list, as_table, as_text, load_json, load_toml, load_yaml, lookup
from ..config.settings import SITE_SEARCH_CONFIG
from ..storage.disk import Disk, within
from . import javascript

Hiding = tuple[tuple[str, tuple[str, ...]], ...]
"""Front matter keys, each with the values that take a page out of search; none means any."""


class Config(NamedTuple):
    disk: Disk
    folder: str
    problems: list[Finding]
    name: str = ""
    text: str = ""
    data: Any = None
    literals: Sequence[javascript.Literal] = ()

    def load(self, name: str) -> "Config":
        """Another file of the site. One that is missing or broken holds no data."""
        path, config = join(self.folder, name), Config(self.disk, self.folder, self.problems, name)
        try:
            text = self.disk.read(path) or ""
            config = config._replace(text=text)
            if name.endswith(".toml"):
                return config._replace(data=load_toml(text))
            if name.endswith((".yml", ".yaml")):
                return config._replace(data=load_yaml(text))
            if name.endswith(".json") and text.strip():
                return config._replace(data=load_json(text)[0])
            if name.endswith(("js", "ts")):
                found = javascript.literals(text)
                return config._replace(data=javascript.settings(found), literals=found)
        except (Unreadable, Malformed) as error:
            if name != SITE_SEARCH_CONFIG:  # The settings report that one.
                message = f"Cannot read this file: {error}."
                self.problems.append(Finding(path, error.line, "bad-config", message))
        return config

    def get(self, key: str, default: str = "") -> str:
        return as_text(lookup(self.data, key)) or default

    def table(self, key: str) -> dict[str, Any]:
        return as_table(lookup(self.data, key))

    def items(self, key: str) -> list[Any]:
        return as_list(lookup(self.data, key))

    def strings(self, key: str) -> tuple[str, ...]:
        return tuple(filter(None, map(as_text, self.items(key))))

    def has(self, name: str) -> bool:
        path = within(self.disk.root, join(self.folder, name))
        return path is not None and os.path.exists(self.disk.root / path)

    def children(self, name: str) -> list[str]:
        """The folders in one of the site's folders."""
        path = within(self.disk.root, join(self.folder, name))
        if path is None:
            return []
        try:
            return sorted(e.name for e in os.scandir(self.disk.root / path) if os.path.isdir(e))
        except OSError:
            return []


class Mount(NamedTuple):
    """A folder of pages, the URL under which they appear, and their language or version."""

    folder: str
    prefix: str = ""
    edition: str = ""


class Options(NamedTuple):
    mounts: tuple[Mount, ...]
    exclude: tuple[str, ...] = ()
    """Patterns from the content folder, in .gitignore syntax."""
    declares_tags: bool = False
    languages: tuple[str, ...] = ()
    """Codes that mark a translation, as in `page.fr.md`."""
    language: str = "en"
    flags: frozenset[str] = frozenset()
    permalinks: tuple[tuple[Any, str], ...] = ()
    """URL patterns, each after what it applies to, in the generator's own form."""
    titles: tuple[tuple[str, str], ...] = ()
    defaults: tuple[dict[str, Any], ...] = ()
    """Site-wide front matter, in the generator's own form."""
    base: str = ""
    """The path at which the site is served. Links may start with it; page URLs do not."""
    hidden_by: Hiding = ()
    date_keys: tuple[str, ...] = ()
    """Where a page's date comes from, in order."""
    parent: str = ""
    """Another file that the config builds on, from the root."""
