"""MkDocs, with Material's blog and the common plugins."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...base import limits
from ...base.paths import join, under
from ...base.strings import composed
from ...base.structured import as_list, as_table, as_text
from ...pages import front_matter
from ...pages.anchors import AnchorRule, Heading
from ...storage.patterns import compile_patterns
from .. import globs
from ..config import NO, YES, ConfigFile, merged
from ..dates import parse_date
from ..files import SiteFiles
from ..generator import (
    Generator,
    Lifetime,
    Mount,
    NavEntry,
    Source,
    inheritable,
    url_of,
)
from ..includes import Include, Lines, Select, arguments, between, line_range, without

_META = ".meta.yml"
_SCISSORS = r"-++8<-++"
_SNIPPET = (
    rf"""(?m)^[ \t]*+(?P<line>{_SCISSORS}[ \t]++["'](?P<name>.+)["'])[ \t]*+$"""
    rf"|^[ \t]*+{_SCISSORS}$(?P<names>(?:\n(?![ \t]*+{_SCISSORS}$).*+)*+)\n[ \t]*+{_SCISSORS}$"
)
_SNIPPET_MARK = rf"(?<![;-]){_SCISSORS}[ \t]++\[ *+(?:start|end) *+:"
_LINES = r"(-?\d{0,9})(?::(-?\d{0,9}))?"
_INCLUDE = (
    r"""\{%-?\s*+include(?P<markdown>-markdown)?\s++["'](?P<name>[^"'\n]++)["'][^%]*+%\}"""
    r"|\{! *+(?P<plain>[^!{}\n]+?) *+!\}"
)
_TERMLESS = r"(-->[ \t]*+\n\s*+):(?=   )"
"""Opens a definition whose term is a comment. A list item holds the same blocks."""
_DATE_PARTS = {"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "dd": "%d"}


class _Slugs(NamedTuple):
    """A `slugify` setting."""

    style: str = "ascii"
    """Python-Markdown's `ascii` or `unicode`, or `pymdownx`."""
    case: str = "lower"
    separator: str = "-"

    @classmethod
    def of(cls, setting: Any, separator: str, default: "_Slugs") -> "_Slugs":
        if isinstance(setting, dict):
            return cls("pymdownx", as_text(as_table(setting.get("kwds")).get("case")), separator)
        name = as_text(setting)
        if "pymdownx" in name:
            return cls("pymdownx", "" if "cased" in name else "lower", separator)
        style = "unicode" if name.endswith("slugify_unicode") else default.style
        return cls(style, default.case, separator)

    def slug(self, text: str) -> str:
        if self.style == "ascii" and not text.isascii():
            text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
        if self.style != "pymdownx":
            text = re.sub(r"[^\w\s-]", "", text).strip().lower()
            return re.sub(rf"[{re.escape(self.separator)}\s]+", lambda _: self.separator, text)
        text = re.sub(r"</?[^<>]*>", "", text).strip()
        if self.case == "lower-ascii":
            text = re.sub("[A-Z]", lambda letter: letter[0].lower(), text)
        text = (
            text.casefold()
            if self.case == "fold"
            else text.lower()
            if self.case == "lower"
            else text
        )
        return re.sub(r"[^\w -]", "", text).replace(" ", self.separator)


class _Blog(NamedTuple):
    folder: str
    posts: str
    url_format: str
    date_format: str
    categories: int
    slugs: _Slugs
    builds_drafts: bool
    drafts_future: bool

    @classmethod
    def of(cls, plugin: ConfigFile) -> "_Blog":
        folder, most = (
            join("", plugin.get("blog_dir", "blog")),
            plugin.get("post_url_max_categories"),
        )
        separator = plugin.get("post_slugify_separator", "-")
        return cls(
            folder,
            join("", plugin.get("post_dir", "{blog}/posts").replace("{blog}", folder or ".")),
            plugin.get("post_url_format", "{date}/{slug}"),
            plugin.get("post_url_date_format", "yyyy/MM/dd"),
            int(most) if re.fullmatch("[0-9]{1,3}", most) else 1,
            _Slugs.of(plugin.value("post_slugify"), separator, _Slugs("pymdownx")),
            plugin.is_on("draft"),
            plugin.is_on("draft_if_future_date"),
        )

    def path(self, post: Source) -> str:
        date = parse_date(post.get("date") or post.get("date.created"))

        def part(found: re.Match[str]) -> str:
            padded = _DATE_PARTS.get(found[0]) or _DATE_PARTS.get(found[0] * 2, "")
            text = format(date, padded) if date and padded else ""
            return text if len(found[0]) > 1 else text.lstrip("0")

        categories = map(as_text, as_list(post.values.get("categories"))[: self.categories])
        fields = {
            "date": re.sub("y+|M+|d+", part, self.date_format),
            "categories": "/".join(map(_Slugs("pymdownx").slug, categories)),
            "file": post.stem,
            "slug": post.get("slug")
            or self.slugs.slug(front_matter.peek_title(post.text) or post.stem.replace("_", " ")),
        }
        path = re.sub(r"\{(\w+)\}", lambda found: fields.get(found[1], ""), self.url_format)
        return f"{self.folder}/{path}"


class MkDocs(Generator):
    name = "MkDocs"
    markers = ("mkdocs.yml", "mkdocs.yaml")
    unfenced = "unfenced"
    html_metadata = True
    index_stems = ("index", "readme")
    extensions = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")
    hidden_by = (("search.exclude", YES),)

    def __init__(self, config: ConfigFile) -> None:
        super().__init__(config)
        config = _with_parents(config)
        plugins = [(n.removeprefix("material/"), t) for n, t in _named(config, "plugins")]
        plugin = {name: table for name, table in plugins if not table.is_off("enabled")}
        extension = {n.rpartition(".")[2]: t for n, t in _named(config, "markdown_extensions")}
        unset = config.at(None)

        self.base = config.base("site_url")
        self.language = config.get("theme.language") or config.get("theme.locale", "en")
        self.docs = config.get("docs_dir", "docs")
        self.mounts = [Mount(self.docs)]
        self.unbuilt: list[str] = []
        if "i18n" in plugin:
            self._translate(plugin["i18n"])
        self.excluded = [_lines(config, "exclude_docs"), _lines(config, "draft_docs")]
        self.excluded_globs = plugin.get("exclude", unset).strings("glob")
        self.excluded_regexes = tuple(
            f"^(?:{r})" for r in plugin.get("exclude", unset).strings("regex")
        )
        if "meta" in plugin:
            _check_meta(config, config.path(self.docs))
        self.declares_tags = "tags" in plugin
        self.blogs = [_Blog.of(t) for n, t in plugins if n == "blog" and not t.is_off("enabled")]
        self.ugly = config.is_off("use_directory_urls")
        self.nav = dict(reversed(list(_nav(config.items("nav"), ()))))
        toc = extension.get("toc", unset)
        self.slugs = _Slugs.of(toc.value("slugify"), toc.get("separator", "-"), _Slugs())
        self.cross_references = "mkdocstrings" in plugin or "autorefs" in plugin
        self.emoji = "emoji" in extension
        snippets = extension.get("snippets", unset).strings("base_path") or (".",)
        self.snippet_folders = [config.path(folder) for folder in snippets]
        self.include_folders = [
            config.path(self.docs),
            config.path(plugin.get("macros", unset).get("include_dir", self.docs)),
            config.path(extension.get("include", unset).get("base_path")),
        ]
        self.has_includes = "include" in extension or not {"macros", "include-markdown"}.isdisjoint(
            plugin
        )

    def _translate(self, plugin: ConfigFile) -> None:
        """Take in the settings of mkdocs-static-i18n."""
        locales = [plugin.at(each) for each in plugin.items("languages")]
        codes = tuple(code for each in locales if (code := each.get("locale")))
        main = (each.get("locale") for each in locales if each.is_on("default"))
        self.language = next(main, self.language)
        self.unbuilt = [each.get("locale") for each in locales if each.is_off("build")]
        if plugin.get("docs_structure") != "folder":
            self.languages = codes
            return
        others = {code: "" if code == self.language else code for code in codes}
        self.mounts = [*self.mounts, *(Mount(f"{self.docs}/{c}", o, o) for c, o in others.items())]

    def hides_file(self, source: Source, files: SiteFiles) -> str:
        if (language := source.language or source.mount.edition) in self.unbuilt:
            return f"the language {language} is not built"
        # A language's folder is a mount, but patterns start above it.
        in_docs = source.path.removeprefix(join(self.folder, self.docs)).lstrip("/")
        inner = in_docs if len(self.mounts) > 1 else source.inner
        excluded, drafts = files.once(self._patterns)
        verdict = excluded.verdict(inner) if excluded else None
        if verdict is None and inner.startswith("templates/"):
            return self.reserves_name
        if (
            verdict
            or (drafts and drafts.match_file(inner))
            or globs.matches_loosely(inner, self.excluded_globs)
            or globs.search(inner, self.excluded_regexes)
        ):
            return self.excludes
        if source.name == "README.md" and "index.md" in files.names(source.folder):
            return "index.md takes its place"
        return ""

    def _patterns(self, files: SiteFiles) -> list[Any]:
        return [compile_patterns(lines) for lines in self.excluded]

    def _blog_of(self, source: Source) -> _Blog | None:
        return next((blog for blog in self.blogs if under(source.inner, blog.posts)), None)

    def hides_page(self, source: Source) -> str:
        blog = self._blog_of(source)
        if blog and not blog.builds_drafts and source.get("draft").lower() in YES:
            return "it is a draft of a post"
        return ""

    def lifetime(self, source: Source) -> Lifetime:
        blog = self._blog_of(source)
        if not blog or blog.builds_drafts or not blog.drafts_future:
            return Lifetime()
        date = parse_date(source.get("date") or source.get("date.created"))
        return Lifetime(None if source.get("draft").lower() in NO else date)

    def inherited(self, source: Source, files: SiteFiles) -> dict[str, Any]:
        return files.once(_meta, source.parents)

    def url(self, source: Source) -> str:
        if blog := self._blog_of(source):
            return url_of(source.prefix, blog.path(source), end=".html" if self.ugly else "/")
        name = "index" if source.stem == "README" else source.stem
        if self.ugly:
            return url_of(source.prefix, *source.folders, name, end=".html")
        return url_of(source.prefix, *source.folders, "" if name == "index" else name)

    def anchor_rule(self) -> AnchorRule:
        return AnchorRule(self._anchor, "_", "all")

    def _anchor(self, heading: Heading) -> str:
        return self.slugs.slug(" ".join(heading.shown.split()))

    def nav_entry(self, source: Source, files: SiteFiles) -> NavEntry | None:
        return self.nav.get(source.inner)

    def prepare(self, body: str) -> str:
        return re.sub(_TERMLESS, r"\1-", body) if "-->" in body else body

    def includes(self, text: str, path: str, page: Source, files: SiteFiles) -> Iterator[Include]:
        for found in re.finditer(_SNIPPET, text) if "8<-" in text else ():
            if found["line"]:
                yield self._snippet(found["name"], *found.span("line"))
                continue
            start = found.start("names")
            yield Include(found.start(), start, [])
            for line in re.finditer(r"[^\s].*", found["names"]):
                yield self._snippet(line[0].strip(), start + line.start(), start + line.end())
            yield Include(found.end("names") + 1, found.end(), [])
        for found in re.finditer(_INCLUDE, text) if self.has_includes else ():
            name, given = found["name"] or found["plain"], arguments(found[0])
            near = name.startswith(("./", "../"))
            folders = [posixpath.dirname(path)] * near + self.include_folders
            select = _delimited(given.get("start", ""), given.get("end", ""))
            yield Include(*found.span(), [join(folder, name) for folder in folders], select)

    def _snippet(self, target: str, start: int, end: int) -> Include:
        """One of PyMdown's snippets: `file`, `file:first:last` or `file:section`."""
        name, _, part = target.partition(":")
        ranges = [re.fullmatch(_LINES, each) for each in part.split(",")]
        select: Select | None = None
        if part and all(ranges):
            picks = [line_range(each[1], each[2] or "") for each in ranges if each]
            select = lambda lines: [line for pick in picks for line in pick(lines)]  # noqa: E731
        elif part:
            opening, closing = (
                rf"8<-+ +\[ *{e} *: *{re.escape(part)} *\]" for e in ("start", "end")
            )
            select = between(opening, closing)
        places = [] if name.startswith(";") else [join(top, name) for top in self.snippet_folders]
        return Include(start, end, places, without(_SNIPPET_MARK, select))


def _with_parents(config: ConfigFile) -> ConfigFile:
    """The config laid over each that it inherits from."""
    data, child = config.data, config
    for _ in range(limits.NESTING):
        if not (parent := child.get("inherit")):
            return config.at(data)
        name = join(posixpath.dirname(child.name), parent.replace("\\", "/"))
        if not config.has(name):
            message = f"INHERIT names {parent}, which does not exist."
            if config.inputs.tree.resolve(config.path(name)) is None:
                message = (
                    f"INHERIT names {parent}, which is outside the workspace and is not read."
                    " Put chops-lsp.toml in a folder that holds both files."
                )
            child.report(message, child.line_of("INHERIT"))
            return config.at(data)
        child = config.load(name)
        data = merged(child.data, data)
    config.report("INHERIT leads in a circle.", config.line_of("INHERIT"))
    return config.at(data)


def _named(config: ConfigFile, key: str) -> Iterator[tuple[str, ConfigFile]]:
    """The plugins or extensions, each with its settings."""
    for item in config.items(key):
        for name, table in item.items() if isinstance(item, dict) else [(as_text(item), None)]:
            yield name, config.at(table)


def _lines(config: ConfigFile, key: str) -> list[str]:
    texts = [text for text in config.items(key) if isinstance(text, str)]
    if texts != config.items(key):
        config.report(f"'{key}' must be text, with a pattern on each line.", config.line_of(key))
    return [line for text in texts for line in text.split("\n")]


def _check_meta(config: ConfigFile, docs: str) -> None:
    """Report each `.meta.yml` that cannot be read, since it may hide the pages below it."""
    from_root = config._replace(folder="")
    for path in config.inputs.find(docs, _META):
        from_root.load(path)


def _nav(entries: Any, groups: tuple[str, ...]) -> Iterator[tuple[str, NavEntry]]:
    for entry in as_list(entries):
        for label, target in entry.items() if isinstance(entry, dict) else [("", entry)]:
            label = composed(as_text(label))
            if isinstance(target, str):
                yield composed(join("", target.lstrip("/"))), NavEntry(label, groups)
            else:
                yield from _nav(target, (*groups, label) if label else groups)


def _meta(files: SiteFiles, folders: tuple[str, ...]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for folder in folders:
        if _META in files.names(folder):
            values |= inheritable(files.table(join(folder, _META)))
    return values


def _delimited(start: str, end: str) -> Select | None:
    """The text between two strings, as the include-markdown plugin cuts it."""

    def select(lines: Lines) -> Lines:
        text = "\n".join(line for _, line in lines)
        before, found, rest = text.partition(start) if start else ("", "", text)
        if start and not found:
            return []
        kept = (rest.partition(end)[0] if end else rest).split("\n")
        return list(enumerate(kept, (before + found).count("\n") + 1))

    return select if start or end else None
