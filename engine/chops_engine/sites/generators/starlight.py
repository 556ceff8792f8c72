"""Starlight, on Astro."""

from collections.abc import Iterable, Iterator
from typing import Any

from ...base.paths import join, parents
from ...base.structured import as_list, as_table, as_text, lookup
from ...pages.anchors import AnchorRule, Heading, github_slug
from .. import mdx
from ..config import NO, ConfigFile
from ..editions import LOCALE
from ..files import SiteFiles
from ..generator import DRAFT, Generator, Mount, NavEntry, Source, url_of
from ..includes import Include


def _content(config: ConfigFile) -> str:
    return f"{config.get('srcdir', 'src')}/content/docs"


class Starlight(Generator):
    name = "Starlight"
    markers = tuple(f"astro.config.{extension}" for extension in ("mjs", "ts", "js", "mts"))
    alias_keys = ("sidebar.label",)
    index_stems = ("index",)
    hidden_by = (DRAFT, ("pagefind", NO))

    @classmethod
    def claims(cls, config: ConfigFile) -> bool:
        return config.has(_content(config))

    def __init__(self, config: ConfigFile) -> None:
        super().__init__(config)
        self.mounts = [Mount(_content(config))]
        self.base = config.base("base")
        language = config.get("locales.root.lang") or config.get("defaultlocale", "en")
        self.language = language.lower()
        self.format = config.get("build.format", "directory")
        self.end = "" if config.get("trailingslash") == "never" else "/"
        self.sets_dashes = not config.is_off("markdown.smartypants")
        source = config.path(config.get("srcdir", "src"))
        self.aliases = {"~/": source, "@/": source, "/": join(config.folder, "")}
        self.sidebar = dict(reversed(list(_entries(config.value("sidebar"), ()))))

    def hides_file(self, source: Source, files: SiteFiles) -> str:
        top_folder = len(source.folders) == 1 and source.folders[0]
        is_404 = source.stem == "404" and (not source.folders or LOCALE.fullmatch(top_folder or ""))
        return self.reserves_name if is_404 or source.stem.startswith("_") else ""

    def url(self, source: Source) -> str:
        slug = f"/{source.get('slug') or _slug(source)}".removesuffix("/index")
        if self.format == "directory":
            return url_of(slug, end=self.end)
        if self.format == "preserve" and source.stem == "index":
            return url_of(slug)
        return url_of(slug, end=".html")

    def anchor_rule(self) -> AnchorRule:
        return AnchorRule(self._anchor)

    def _anchor(self, heading: Heading) -> str:
        return github_slug(heading.with_dashes() if self.sets_dashes else heading.text)

    def nav_entry(self, source: Source, files: SiteFiles) -> NavEntry | None:
        if not self.sidebar:
            return None
        if entry := self.sidebar.get(_slug(source)):
            return entry
        for depth, folder in enumerate(parents(source.inner)):
            if group := self.sidebar.get(f"{folder}/"):
                below = source.folders[len(source.folders) - depth :]
                return NavEntry("", (*group.groups, *below))
        return None

    def includes(self, text: str, path: str, page: Source, files: SiteFiles) -> Iterable[Include]:
        return mdx.imports(text, path, self.aliases) if path.lower().endswith(".mdx") else ()


def _slug(source: Source) -> str:
    parts = source.folders if source.stem == "index" else [*source.folders, source.stem]
    return "/".join(map(github_slug, parts))


def _entries(items: Any, groups: tuple[str, ...]) -> Iterator[tuple[str, NavEntry]]:
    """Each slug's entry, and that of each folder, with a `/`, which fills a group."""
    for item in as_list(items):
        table = as_table(item)
        label = as_text(table.get("label"))
        inside = (*groups, label) if label else groups
        if target := as_text(item) or as_text(table.get("slug") or table.get("link")):
            yield target.strip("/"), NavEntry(label, groups)
        if folder := as_text(lookup(table, "autogenerate.directory")):
            yield f"{folder.strip('/')}/", NavEntry("", inside)
        yield from _entries(table.get("items"), inside)
