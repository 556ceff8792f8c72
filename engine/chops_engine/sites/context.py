"""What a page takes from the other files of its site."""

import fnmatch
import posixpath
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote

from ..errors import Malformed, Unreadable
from ..files import FOLDER_DEFAULTS, compile_patterns, join, under
from ..pages import front_matter
from ..structured import as_list, as_table, as_text, load_yaml, lookup
from .generators import HUGO, JEKYLL, MDBOOK, MKDOCS, ZOLA
from .layout import Layout

_LOCALE = re.compile(
    r"(ar|bg|bn|ca|cs|da|de|el|en|es|fa|fi|fr|he|hi|hu|id|it|ja|ko|nb|nl|no|pl|pt|ro|ru|sk|sv|th"
    r"|tr|uk|vi|zh)([-_][a-z]{2,4})?",
    re.I,
)
_VERSION = re.compile(r"v\d+(\.(\d+|x))*|\d+(\.(\d+|x))+")


class Context(NamedTuple):
    hidden: str = ""
    title: str = ""
    edition: str = ""
    defaults: dict[str, Any] | None = None


def shapes_others(path: str) -> bool:
    """Whether other pages may depend on this file's text."""
    name = path.rpartition("/")[2]
    return name in ("SUMMARY.md", FOLDER_DEFAULTS) or name.startswith("_index.")


class Site:
    """A layout together with its files."""

    def __init__(
        self, layout: Layout, paths: Collection[str], read: Callable[[str], str | None]
    ) -> None:
        self.layout = layout
        self._paths = paths
        self._read = read
        self._exclude = compile_patterns(layout.options.exclude)
        self._titles = {join("", path): title for path, title in layout.options.titles}
        self._inherited: dict[str, list[dict[str, Any]]] = {}
        self._closed: dict[str, str] = {}
        """Folders whose other files are not pages, each with the file that says so."""
        self._scan()
        self._editions = self._edition_folders()

    def _text(self, path: str) -> str:
        try:
            return self._read(path) or ""
        except Unreadable:
            return ""  # Reported on that file, where it is a page.

    def _scan(self) -> None:
        generator, tops = self.layout.generator, self.layout.tops
        for path in sorted(self._paths):
            folder, _, name = path.rpartition("/")
            if generator is HUGO and name.startswith("index.") and folder not in tops:
                self._closed[folder] = path
            elif not shapes_others(path):
                continue
            elif generator is HUGO and "cascade" in (text := self._text(path)).lower():
                cascade = front_matter.split(text, "json").values.get("cascade")
                self._inherited[folder] = [as_table(table) for table in as_list(cascade)]
            elif generator is ZOLA and name == "_index.md":
                if as_text(front_matter.split(self._text(path)).values.get("draft")) == "true":
                    self._closed[folder] = path
            elif generator is MKDOCS and name == FOLDER_DEFAULTS:
                try:
                    self._inherited[folder] = [as_table(load_yaml(self._text(path)))]
                except Malformed:
                    continue
            elif generator is MDBOOK and folder in tops:
                from ..pages.markdown import parse_body

                for title, target in parse_body(self._text(path), 1, False)[1]:
                    self._titles.setdefault(join("", unquote(target)), title)

    def _edition_folders(self) -> dict[str, str]:
        """Top folders named for a language or version that mirror pages found elsewhere."""
        places: list[tuple[str, str]] = []
        for top in self.layout.tops:
            start = len(top) + 1 if top else 0
            for path in self._paths:
                if under(path, top):
                    places.append((top, path[start:]))
        names = {inner.partition("/")[0] for _, inner in places}
        names = {name for name in names if _LOCALE.fullmatch(name) or _VERSION.fullmatch(name)}
        if not names:
            return {}
        split = [(top, inner, *inner.partition("/")[::2]) for top, inner in places]
        copies = Counter(
            (top, rest if name in names else inner) for top, inner, name, rest in split
        )
        return {
            join(top, name): name
            for top, _, name, rest in split
            if name in names and name != self.layout.options.language and copies[top, rest] > 1
        }

    def context(self, path: str) -> Context:
        mount = self.layout.mount_of(path)
        if mount is None:
            return Context("it is outside the content folder")
        inner = path[len(mount.folder) :].lstrip("/")
        edition = mount.edition or self.language_suffix(path)
        if not edition and self._editions:
            edition = self._editions.get(join(mount.folder, inner.partition("/")[0]), "")
        if edition == self.layout.options.language:
            edition = ""
        title, defaults = self._titles.get(inner, ""), self._defaults(path, inner)
        return Context(self._hidden(path, inner), title, edition, defaults or None)

    def language_suffix(self, path: str) -> str:
        """The `fr` of `page.fr.md`, where it marks a translation."""
        parts = path.rpartition("/")[2].split(".")
        if len(parts) < 3:
            return ""
        code = parts[-2].lower()
        if code in self.layout.options.languages:
            return code
        original = join(posixpath.dirname(path), ".".join(parts[:-2] + parts[-1:]))
        return code if _LOCALE.fullmatch(code) and original in self._paths else ""

    def _hidden(self, path: str, inner: str) -> str:
        generator = self.layout.generator
        if generator.partials and re.search(generator.partials, inner):
            return f"{generator.name} does not make a page of a file with this name"
        if self._exclude and self._excluded(inner):
            return f"{generator.name} excludes it"
        if generator is MDBOOK and self._titles and inner not in self._titles:
            return "SUMMARY.md does not list it"
        folder, _, name = path.rpartition("/")
        if generator is MKDOCS and name == "README.md" and join(folder, "index.md") in self._paths:
            return "index.md takes its place"
        for parent in _parents(path) if self._closed else ():
            if owner := self._closed.get(parent):
                if generator is ZOLA:
                    return f"the section {owner} is a draft"
                if parent != folder or not name.startswith("index."):
                    return f"it is a resource of the page {owner}"
        return ""

    def _excluded(self, inner: str) -> bool:
        assert self._exclude
        if self.layout.generator is not JEKYLL:
            return self._exclude.match_file(inner)
        # Jekyll judges each name alone, so `_posts` may be kept and `_posts/_old.md` not.
        return self._exclude.match_file(inner) or inner.rpartition("/")[2].startswith(("_", "#"))

    def _defaults(self, path: str, inner: str) -> dict[str, Any]:
        tables = list(self.layout.options.defaults)
        values: dict[str, Any] = {}
        if self.layout.generator is JEKYLL:
            for table in sorted(tables, key=lambda t: len(as_text(lookup(t, "scope.path")))):
                if _in_scope(as_table(table.get("scope")), inner):
                    values |= as_table(table.get("values"))
            return values
        for parent in reversed(list(_parents(path))) if self._inherited else ():
            tables += reversed(self._inherited.get(parent, ()))
        for table in tables:
            if _is_target(as_table(table.get("target") or table.get("_target")), inner):
                for key, value in (as_table(table.get("params")) | table).items():
                    if key.lower() in _INHERITABLE:
                        values[key.lower()] = value
        return values


_INHERITABLE = {
    *("title", "description", "tags", "keywords", "categories"),
    *("draft", "headless", "build", "_build", "search"),
}


def _parents(path: str) -> Iterator[str]:
    while path:
        path = path.rpartition("/")[0]
        yield path


def _is_target(target: dict[str, Any], inner: str) -> bool:
    """Whether a Hugo cascade applies to a page."""
    if not target:
        return True
    stem = "/" + posixpath.splitext(inner)[0].lower()
    kind = "home" if stem == "/_index" else "section" if stem.endswith("/_index") else "page"
    actual = {"kind": kind, "path": stem.removesuffix("/_index").removesuffix("/index") or "/"}
    return all(
        any(fnmatch.fnmatchcase(actual[key], glob) for glob in globs.strip("{}").split(","))
        for key in actual
        if (globs := as_text(target.get(key)).lower())
    )


def _in_scope(scope: dict[str, Any], inner: str) -> bool:
    """Whether a Jekyll default applies to a page."""
    collection = re.search(r"(?:^|/)_([^/]+)/", inner)
    path = as_text(scope.get("path")).strip("/")
    return as_text(scope.get("type")) in ("", collection[1] if collection else "pages") and (
        under(inner, path) or fnmatch.fnmatchcase(inner, path + "*" * ("*" in path))
    )
