"""Docusaurus: its docs, blog and pages plugins, with versions and translations."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ...base.paths import join
from ...base.structured import as_list, as_table, as_text
from ...pages.anchors import AnchorRule, Heading, github_slug
from ...storage.tree import FOLDER_SETTINGS
from .. import globs, mdx
from ..config import YES, ConfigFile
from ..files import SiteFiles
from ..generator import DRAFT, Generator, Mount, NavEntry, Source, url_of
from ..includes import Include

_DEFAULTS = {"docs": ("docs", "docs"), "blog": ("blog", "blog"), "pages": ("src/pages", "")}
"""Each content plugin's folder and route."""
_OPTIONS = {
    *("path", "routeBasePath", "sidebarPath", "lastVersion", "versions", "exclude", "include"),
    *("includeCurrentVersion", "onlyIncludeVersions", "disableVersioning", "numberPrefixParser"),
}
_CURRENT = "current"
_NUMBERED = re.compile(r"^(?!\d+[-_.]\d)\d+\s*[-_.]+\s*(?=[^-_.\s])")
_DATED = r"(?P<folder>.*)(?P<date>\d{4}[-/]\d\d?[-/]\d\d?)[-/]?(?P<text>.*)"
_LIVE_BLOCK = r"(?m)^ *+(`{3,}+)mdx-code-block *+$((?:\n(?! *+\1 *+$).*+)*+)(?:(\n).*+)?"
_SIDEBARS = tuple(f"sidebars.{extension}" for extension in ("js", "ts", "json", "mjs", "cjs"))


class _Plugin(NamedTuple):
    kind: str
    include: tuple[str, ...]
    exclude: tuple[str, ...] | None
    """None for the default, which is every name that starts with `_`."""
    keeps_numbers: bool
    sidebar: str = ""
    original: str = ""
    """For a translation, the folder of the pages that it translates."""


class Docusaurus(Generator):
    name = "Docusaurus"
    markers = tuple(f"docusaurus.config.{end}" for end in ("js", "ts", "mjs", "cjs", "mts", "cts"))
    alias_keys = ("sidebar_label",)
    index_stems = ("index", "readme")
    hidden_by = (DRAFT, ("unlisted", YES))
    mdx = True
    emoji = True

    def __init__(self, config: ConfigFile) -> None:
        super().__init__(config)
        self.base = config.base("baseurl")
        self.language = config.get("i18n.defaultlocale", "en")
        self.trailing_slash = config.get("trailingslash")
        self.keeps_case = config.is_on("markdown.anchors.maintaincase")
        self.sidebars: dict[str, dict[str, NavEntry]] = {}
        plugins = _plugins(config)
        self.mounts = [
            mount for key, table in plugins.items() for mount in self._mounts(config, table, *key)
        ]
        docs = plugins.get(("docs", "default"), config.at(None))
        self.declares_tags = config.has(
            f"{docs.get('path', 'docs')}/{docs.get('tags', 'tags.yml')}"
        )

    def _mounts(
        self, config: ConfigFile, options: ConfigFile, kind: str, instance: str
    ) -> Iterator[Mount]:
        """The folders of one plugin: its own, its versions, and their translations."""
        folder, route = _DEFAULTS[kind]
        folder, given = options.get("path", folder), options.value("routebasepath")
        route = given if isinstance(given, str) else route
        exclude = options.value("exclude")
        rules = _Plugin(
            kind,
            options.globs("include") if all(options.items("include")) else (),
            options.globs("exclude") if isinstance(exclude, list) else None,
            options.is_off("numberprefixparser"),
        )
        if isinstance(exclude, list) and None in exclude:  # The default list may be spread into it.
            rules = rules._replace(exclude=(*options.globs("exclude"), "**/_*", "**/_*/**"))
        if kind == "docs":
            originals = self._versions(options, instance, Mount(folder, route, rules=rules))
        else:
            originals = {"": Mount(folder, route, rules=rules)} if config.has(folder) else {}
        yield from originals.values()
        plugin = f"docusaurus-plugin-content-{kind}" + f"-{instance}" * (instance != "default")
        for code in config.children("i18n"):
            for name, mount in originals.items():
                translated = join(f"i18n/{code}/{plugin}", name)
                if config.has(translated):
                    unlisted = (
                        "" if _is_built(code, config) else f"i18n.locales does not list {code}"
                    )
                    yield mount._replace(
                        folder=translated,
                        prefix=mount.prefix if code == self.language else f"{code}/{mount.prefix}",
                        edition=f"{code} {name}".strip(),
                        hidden=mount.hidden or unlisted,
                        series=mount.series and f"{code}/{mount.series}",
                        rules=rules._replace(original=config.path(mount.folder)),
                    )

    def _versions(self, options: ConfigFile, instance: str, current: Mount) -> dict[str, Mount]:
        """The folder of each version, by the name that its translations have."""
        own = "" if instance == "default" else f"{instance}_"
        listed = [as_text(name) for name in as_list(options.load(f"{own}versions.json").data)]
        built = [] if options.is_on("disableversioning") else listed
        built = built if options.is_off("includecurrentversion") else [_CURRENT, *built]
        if (only := options.items("onlyincludeversions")) and all(only):
            built = [name for name in built if name in only]
        latest = options.get("lastversion") or next((n for n in built if n != _CURRENT), _CURRENT)
        newest_first = [n for n in built if n != _CURRENT or options.has(current.folder)]
        folders = {_CURRENT: current.folder}
        folders |= {n: f"{own}versioned_docs/{n}" for n in options.children(f"{own}versioned_docs")}
        mounts = {}
        for name, folder in folders.items():
            version = name.removeprefix("version-")
            path = as_table(options.table("versions").get(version)).get("path")
            if not isinstance(path, str):
                path = "" if version == latest else "next" if version == _CURRENT else version
            age = newest_first.index(version) if version in newest_first else len(newest_first)
            sidebar = f"{own}versioned_sidebars/{name}-sidebars.json"
            if version == _CURRENT:
                usual = (each for each in _SIDEBARS if not own and options.has(each))
                sidebar = options.get("sidebarpath") or next(usual, "")
            if sidebar and version in built:
                self.sidebars[sidebar] = _sidebars(options._replace(problems=[]).load(sidebar))
            mounts[name] = Mount(
                folder,
                f"{current.prefix}/{path}",
                version if age and version != _CURRENT else "",
                "" if version in built else f"the site does not build the version {version}",
                instance if len(newest_first) > 1 else "",
                age,
                current.rules._replace(sidebar=sidebar),
            )
        return mounts

    def hides_file(self, source: Source, files: SiteFiles) -> str:
        plugin, inner = _plugin_of(source), source.inner
        if not plugin.include and not inner.lower().endswith((".md", ".mdx")):
            return f"{self.name} makes no page of a .{inner.rpartition('.')[2]} file"
        if plugin.exclude is None and "/_" in f"/{inner}":
            return self.reserves_name
        if globs.matches(inner, plugin.exclude or ()):
            return self.excludes
        if plugin.include and not globs.matches(inner, plugin.include):
            return "its plugin's 'include' does not match it"
        if plugin.original:
            folder, _, name = join(plugin.original, inner).rpartition("/")
            if source.name not in files.names(folder):
                return f"it translates {join(folder, name)}, which does not exist"
        return ""

    def url(self, source: Source) -> str:
        plugin = _plugin_of(source)
        path = self._doc_path(source, plugin) if plugin.kind == "docs" else _path(source, plugin)
        slashed = self.trailing_slash == "true" or (
            self.trailing_slash != "false" and path.endswith("/")
        )
        return url_of(source.prefix, path, end="/" * slashed)

    def _doc_path(self, source: Source, plugin: _Plugin) -> str:
        keeps = plugin.keeps_numbers or source.get("parse_number_prefixes") == "false"
        *folders, name = _parts(source, keeps)
        if slug := source.get("slug"):
            return posixpath.normpath(posixpath.join("/", *folders, slug)) + "/" * slug.endswith(
                "/"
            )
        if source.stem.lower() in ("index", "readme", *map(str.lower, source.folders[-1:])):
            return "/".join(folders) + "/"
        return "/".join([*folders, source.get("id") or name])

    def anchor_rule(self) -> AnchorRule:
        return AnchorRule(self._anchor, first_level=2)

    def _anchor(self, heading: Heading) -> str:
        return github_slug(heading.text, self.keeps_case)

    def nav_entry(self, source: Source, files: SiteFiles) -> NavEntry | None:
        plugin = _plugin_of(source)
        sidebar = self.sidebars.get(plugin.sidebar)
        return sidebar.get("/".join(_parts(source, plugin.keeps_numbers))) if sidebar else None

    def folder_title(self, files: SiteFiles, folder: str, language: str) -> str:
        for name in files.names(folder):
            is_category = name.startswith("_category_") and name in FOLDER_SETTINGS
            if is_category and (label := as_text(files.table(join(folder, name)).get("label"))):
                return label
        title, name = super().folder_title(files, folder, language), posixpath.basename(folder)
        return title or (_NUMBERED.sub("", name) if _NUMBERED.match(name) else "")

    def prepare(self, body: str) -> str:
        return re.sub(_LIVE_BLOCK, r"\2\3", body) if "mdx-code-block" in body else body

    def includes(self, text: str, path: str, page: Source, files: SiteFiles) -> Iterable[Include]:
        return mdx.imports(text, path, {"@site/": self.folder})


def _plugins(config: ConfigFile) -> dict[tuple[str, str], ConfigFile]:
    """The options of each content plugin, by its kind and id."""
    tables = [each for each in config.literals if isinstance(each, dict)]
    pairs = [each for each in config.literals if isinstance(each, list) and each[1:]]
    plugins = {}
    for kind in _DEFAULTS:
        given = (table[kind] for table in tables if kind in table)
        preset: Any = next((v for v in given if v is False or _OPTIONS & as_table(v).keys()), {})
        own = [pair[1] for pair in pairs if as_text(pair[0]).endswith(f"content-{kind}")]
        for options in ([] if preset is False else [preset]) + own:
            if not isinstance(options, str):
                plugins[kind, config.at(options).get("id", "default")] = config.at(options)
    return plugins


def _is_built(locale: str, config: ConfigFile) -> bool:
    """Whether a locale is built, or may be because the list is computed."""
    locales = config.value("i18n.locales")
    if isinstance(locales, list) and all(locales):
        return locale in locales
    return "i18n" in config.text or not config.data


def _plugin_of(source: Source) -> _Plugin:
    return source.mount.rules or _Plugin("docs", (), None, False)


def _parts(source: Source, keeps_numbers: bool) -> list[str]:
    parts = [*source.folders, source.stem]
    return parts if keeps_numbers else [_NUMBERED.sub("", part) for part in parts]


def _path(source: Source, plugin: _Plugin) -> str:
    """The path of a post or a page, below its plugin's route."""
    if slug := source.get("slug"):
        return slug
    path = "/".join([*source.folders, source.stem])
    if plugin.kind == "pages":
        return "/".join(source.folders) + "/" if source.stem == "index" else path
    path = path.removesuffix("/index")
    if dated := re.fullmatch(_DATED, path):
        return f"{dated['date'].replace('-', '/')}/{dated['folder']}{dated['text']}"
    return path


def _sidebars(file: ConfigFile) -> dict[str, NavEntry]:
    """Each doc's entry, by its id."""
    tables = [each for each in (file.literals or [file.data]) if isinstance(each, dict)]
    entries: dict[str, NavEntry] = {}
    for table in tables:
        for items in table.values():
            for name, entry in _entries(items, ()) if isinstance(items, list | dict) else ():
                entries.setdefault(name, entry)
    return entries


def _entries(items: Any, groups: tuple[str, ...]) -> Iterator[tuple[str, NavEntry]]:
    for item in as_list(items):
        table = as_table(item)
        label = as_text(table.get("label"))
        if isinstance(item, str):
            yield item, NavEntry("", groups)
        elif "items" in table:
            if linked := as_text(as_table(table.get("link")).get("id")):
                yield linked, NavEntry(label, groups)
            yield from _entries(table["items"], (*groups, label) if label else groups)
        elif "id" in table:
            yield as_text(table["id"]), NavEntry(label, groups)
        elif "type" not in table:
            for name, inner in table.items():
                yield from _entries(inner, (*groups, as_text(name)))
