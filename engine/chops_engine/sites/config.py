"""A site's config as it is written. It is read, and never run."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..base.errors import Malformed, Unreadable
from ..base.findings import Finding
from ..base.paths import is_markdown, join, parents, under
from ..base.structured import as_list, as_table, as_text, load_json, load_toml, load_yaml, lookup
from ..config.settings import SITE_SEARCH_CONFIG
from ..storage.tree import Tree
from . import globs, javascript

YES = ("true", "yes", "on")
NO = ("false", "no", "off")


class Inputs:
    """A view of a tree that remembers what was asked of it."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.paths: set[str] = set()
        """What was read or looked for."""
        self.listed: dict[str, list[str]] = {}
        """Folders, with the names that they held."""
        self._sought: set[tuple[str, str]] = set()

    def read(self, path: str) -> str | None:
        self.paths.update({path, self.tree.resolve(path) or path})
        return self.tree.read(path)

    def exists(self, path: str) -> bool:
        self.paths.add(path)
        return self.tree.exists(path)

    def names(self, folder: str) -> list[str]:
        if folder not in self.listed:
            self.listed[folder] = self.tree.names(folder)
        return self.listed[folder]

    def folders(self, folder: str) -> list[str]:
        self.names(folder)
        return self.tree.folders(folder)

    def find(self, top: str, name: str) -> list[str]:
        """The files of one of `FOLDER_SETTINGS`' names, in a folder and all below it."""
        self._sought.add((top, name))
        listed = self.tree.walk([top], None).stamps
        return sorted(path for path in listed if path.rpartition("/")[2] == name)

    def depend_on(self, path: str) -> bool:
        """Whether a change to a file or folder may change an answer."""
        if path in self.paths or path in self.listed:
            return True
        for top, name in self._sought:
            if under(path, top) and (path.endswith(name) or self.tree.kind(path) == "folder"):
                return True
        for child, folder in zip((path, *parents(path)), parents(path), strict=False):
            names = self.listed.get(folder)
            is_new = names is not None and child.rpartition("/")[2] not in names
            if is_new and not is_markdown(child):
                return True
        inside = f"{path}/"
        return not is_markdown(path) and any(
            known.startswith(inside) for known in (*self.paths, *self.listed)
        )


class ConfigFile(NamedTuple):
    """One file of a site's config, or a table in it. Keys are given in lower case, with dots."""

    inputs: Inputs
    folder: str
    """The site's folder, from the root. Names are paths from there."""
    problems: list[Finding]
    name: str = ""
    text: str = ""
    data: Any = None
    literals: Sequence[javascript.Literal] = ()

    def path(self, name: str) -> str:
        return join(self.folder, name.replace("\\", "/"))

    def load(self, name: str) -> "ConfigFile":
        """Another file of the site. One that is missing or broken holds no data."""
        config = ConfigFile(self.inputs, self.folder, self.problems, name)
        try:
            text = self.inputs.read(self.path(name)) or ""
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
                config.report(f"Cannot read this file: {error}.", error.line)
        return config

    def report(self, message: str, line: int = 1) -> None:
        self.problems.append(Finding(self.path(self.name), line, "bad-config", message))

    def line_of(self, text: str) -> int:
        return self.text.count("\n", 0, max(self.text.find(text), 0)) + 1

    def at(self, data: Any) -> "ConfigFile":
        return self._replace(data=data)

    def value(self, key: str) -> Any:
        return lookup(self.data, key)

    def get(self, key: str, default: str = "") -> str:
        return as_text(self.value(key)) or default

    def is_on(self, key: str) -> bool:
        return self.get(key).lower() in YES

    def is_off(self, key: str) -> bool:
        return self.get(key).lower() in NO

    def table(self, key: str) -> dict[str, Any]:
        return as_table(self.value(key))

    def items(self, key: str) -> list[Any]:
        return as_list(self.value(key))

    def strings(self, key: str) -> tuple[str, ...]:
        return tuple(filter(None, map(as_text, self.items(key))))

    def globs(self, key: str) -> tuple[str, ...]:
        """Glob patterns, without any that would take too long to match."""
        kept = []
        for pattern in self.strings(key):
            if cause := globs.refusal(pattern):
                self.report(f"A pattern in '{key}' cannot be used: {cause}.", self.line_of(pattern))
            else:
                kept.append(pattern)
        return tuple(kept)

    def base(self, key: str) -> str:
        """The path of the URL at which the site is served."""
        return re.sub(r"^(?:\w+:)?//[^/]*", "", self.get(key)).strip("/")

    def has(self, name: str) -> bool:
        return self.inputs.exists(self.path(name))

    def children(self, name: str) -> list[str]:
        """The folders in one of the site's folders."""
        return self.inputs.folders(self.path(name))


def merged(base: Any, over: Any) -> Any:
    """One value laid over another: tables merge, and anything else is replaced."""
    if isinstance(base, dict) and isinstance(over, dict):
        return base | {key: merged(base.get(key), value) for key, value in over.items()}
    return base if over is None else over
