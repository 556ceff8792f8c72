"""What a page takes from the other files of its site."""

import contextlib
import posixpath
import re
from collections import Counter
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from ..base.errors import Malformed, Unreadable
from ..base.paths import join, parents, under
from ..base.strings import composed
from ..base.structured import as_list, as_table, as_text, load_yaml, lookup
from ..pages import front_matter
from ..storage.disk import FOLDER_DEFAULTS
from ..storage.patterns import compile_patterns
from .generators import HUGO, JEKYLL, MDBOOK, MKDOCS, ZOLA
from .globs import in_scope, is_target
from .layout import Layout
from .urls import DATED

_LOCALE = re.compile(
    r"(ar|bg|bn|ca|cs|da|de|el|en|es|fa|fi|fr|he|hi|hu|id|it|ja|ko|nb|nl|no|pl|pt|ro|ru|sk|sv|th"
    r"|tr|uk|vi|zh)([-_][a-z]{2,4})?",
    re.I,
)
_VERSION = re.compile(r"v\d+(\.(\d+|x))*|\d+(\.(\d+|x))+")
_INHERITABLE = {
    *("title", "description", "tags", "keywords", "categories"),
    *("draft", "headless", "build", "_build", "search"),
}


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
        self._titles = {_key(path): as_text(title) for path, title in layout.options.titles}
        self._languages = {code.lower(): code for code in layout.options.languages}
        self._inherited: dict[str, list[dict[str, Any]]] = {}
        self._cascades: dict[str, list[tuple[dict[str, Any], dict[str, Any]]]] = {}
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
                self._inherited.setdefault(folder, []).extend(map(as_table, as_list(cascade)))
            elif generator is ZOLA and name.lower() == "_index.md":
                if as_text(front_matter.split(self._text(path)).values.get("draft")) == "true":
                    self._closed[folder] = path
            elif generator is MKDOCS and name == FOLDER_DEFAULTS:
                try:
                    self._inherited[folder] = [as_table(load_yaml(self._text(path)))]
                except Malformed:
                    continue
            elif generator is MDBOOK and name == "SUMMARY.md" and folder in tops:
                from ..pages.markdown import parse_body

                with contextlib.suppress(Unreadable):
                    for title, target in parse_body(composed(self._text(path)), 1, False)[1]:
                        self._titles.setdefault(_key(target.replace("%20", " ")), title)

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
        main = self.layout.options.language.lower()
        split = [(top, inner, *inner.partition("/")[::2]) for top, inner in places]
        copies = Counter(
            (top, rest if name in names else inner) for top, inner, name, rest in split
        )
        return {
            join(top, name): name
            for top, _, name, rest in split
            if name in names and name.lower() != main and copies[top, rest] > 1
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
        title, defaults = self._titles.get(composed(inner), ""), self._defaults(path, inner)
        return Context(self._hidden(path, inner), title, edition, defaults or None)

    def language_suffix(self, path: str) -> str:
        """The `fr` of `page.fr.md`, where it marks a translation."""
        parts = path.rpartition("/")[2].split(".")
        if len(parts) < 3:
            return ""
        code = parts[-2].lower()
        if code in self._languages:
            return self._languages[code]
        original = join(posixpath.dirname(path), ".".join(parts[:-2] + parts[-1:]))
        return code if _LOCALE.fullmatch(code) and original in self._paths else ""

    def _hidden(self, path: str, inner: str) -> str:
        generator = self.layout.generator
        if generator.partials and re.search(generator.partials, inner):
            return f"{generator.name} leaves a file with this name out of search"
        if self._exclude and self._exclude.match_file(inner):
            return f"{generator.name} excludes it"
        if generator is MDBOOK and self._titles and composed(inner) not in self._titles:
            return "SUMMARY.md does not list it"
        folder, _, name = path.rpartition("/")
        if generator is MKDOCS and name == "README.md" and join(folder, "index.md") in self._paths:
            return "index.md takes its place"
        if generator is JEKYLL and "/_posts/" in f"/{path}" and not DATED.fullmatch(name):
            return "the name of a post must start with its date"
        for parent in parents(path) if self._closed else ():
            if owner := self._closed.get(parent):
                if generator is ZOLA:
                    return f"the section {owner} is a draft"
                if parent != folder or not name.startswith("index."):
                    return f"it is a resource of the page {owner}"
        return ""

    def _defaults(self, path: str, inner: str) -> dict[str, Any]:
        values: dict[str, Any] = {}
        if self.layout.generator is JEKYLL:
            tables = self.layout.options.defaults
            for table in sorted(tables, key=lambda t: len(as_text(lookup(t, "scope.path")))):
                if in_scope(as_table(table.get("scope")), inner):
                    values |= as_table(table.get("values"))
            return values
        for target, given in self._cascade(path):
            if not target or is_target(target, self._stem(path, inner)):
                values |= given
        return values

    def _cascade(self, path: str) -> list[tuple[dict[str, Any], dict[str, Any]]]:
        """What a file's folders hand down that search has a use for, each with its target."""
        folder = path.rpartition("/")[0]
        if folder not in self._cascades:
            tables = list(self.layout.options.defaults)
            for parent in reversed(list(parents(path))):
                tables += reversed(self._inherited.get(parent, ()))
            found = self._cascades[folder] = []
            for table in tables:
                pairs = (as_table(table.get("params")) | table).items()
                if given := {k.lower(): value for k, value in pairs if k.lower() in _INHERITABLE}:
                    found.append((as_table(table.get("target") or table.get("_target")), given))
        return self._cascades[folder]

    def _stem(self, path: str, inner: str) -> str:
        stem = inner.rpartition(".")[0]
        return stem.rpartition(".")[0] if self.language_suffix(path) else stem


def _key(path: str) -> str:
    return composed(join("", path))
