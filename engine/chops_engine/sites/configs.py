"""Reads what matters to search from each generator's config."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..structured import as_list, as_table, as_text, lookup


class Config(NamedTuple):
    folder: Path
    name: str
    text: str
    """Source text. JavaScript is only searched for literals."""
    data: dict[str, Any]

    def get(self, key: str, default: str = "") -> str:
        return as_text(lookup(self.data, key)) or default

    def strings(self, key: str) -> tuple[str, ...]:
        return tuple(filter(None, map(as_text, as_list(lookup(self.data, key)))))

    def literal(self, key: str, value: str = r"""["'`]([^"'`\n]*)["'`]""") -> str | None:
        found = re.search(rf"(?m)^(?:(?!//).){{0,200}}?\b{key}\s*:\s*{value}", self.text)
        return found[1] if found else None

    def children(self, folder: str) -> list[str]:
        path = self.folder / folder
        return sorted(os.listdir(path)) if path.is_dir() else []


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
    permalinks: tuple[tuple[str, str], ...] = ()
    """URL patterns by top-level folder."""
    titles: tuple[tuple[str, str], ...] = ()
    defaults: tuple[dict[str, Any], ...] = ()
    """Site-wide front matter, in the generator's own form."""


def _flags(**states: object) -> frozenset[str]:
    return frozenset(name for name, state in states.items() if state)


def plain(config: Config) -> Options:
    return Options((Mount("content"), Mount("")))


def zola(config: Config) -> Options | None:
    if config.name == "config.toml" and "base_url" not in config.text:
        return None
    taxonomies = as_list(config.data.get("taxonomies"))
    return Options(
        (Mount("content"),),
        exclude=tuple(
            f"**/{glob.removeprefix('**/')}" for glob in config.strings("ignored_content")
        ),
        declares_tags=any(lookup(taxonomy, "name") == "tags" for taxonomy in taxonomies),
        languages=tuple(as_table(config.data.get("languages"))),
        language=config.get("default_language", "en"),
        flags=_flags(
            keep_dates=config.get("slugify.paths_keep_dates") == "true",
            keep_names=config.get("slugify.paths") in ("safe", "off"),
        ),
    )


def hugo(config: Config) -> Options | None:
    legacy = config.name.startswith("config.")
    if legacy and not re.search(r"(?i)\b(baseurl|languagecode)\b", config.text):
        return None
    main = config.get("defaultcontentlanguage", "en").lower()
    in_subfolder = config.get("defaultcontentlanguageinsubdir") == "true"
    languages = as_table(lookup(config.data, "languages"))

    def mount(folder: str, language: str, prefix: str = "") -> Mount:
        other = language.lower() not in ("", main)
        top = language.lower() if other else main if in_subfolder else ""
        return Mount(folder, f"{top}/{prefix}", top if other else "")

    mounts = [
        mount(folder, code)
        for code, table in languages.items()
        if (folder := as_text(lookup(table, "contentdir")))
    ]
    for table in as_list(lookup(config.data, "module.mounts")):
        top, _, prefix = as_text(lookup(table, "target")).partition("/")
        if top == "content":
            codes = as_list(lookup(table, "lang") or lookup(table, "sites.matrix.languages"))
            code = as_text(codes[0]) if codes else ""
            mounts.append(mount(as_text(lookup(table, "source")), code, prefix))
    if all(found.edition for found in mounts):
        mounts.append(mount(config.get("contentdir", "content"), ""))
    permalinks = as_table(lookup(config.data, "permalinks"))
    permalinks = permalinks | as_table(permalinks.get("page"))
    return Options(
        tuple(mounts),
        declares_tags="tags" in as_table(lookup(config.data, "taxonomies")).values(),
        languages=tuple(code.lower() for code in languages),
        language=main,
        flags=_flags(
            ugly=config.get("uglyurls") == "true",
            keep_case=config.get("disablepathtolower") == "true",
        ),
        permalinks=tuple((top, url) for top, url in permalinks.items() if isinstance(url, str)),
        defaults=tuple(map(as_table, as_list(lookup(config.data, "cascade")))),
    )


def _nav_titles(nav: Any) -> Iterator[tuple[str, str]]:
    for entry in as_list(nav):
        for title, target in as_table(entry).items():
            yield from [(target, title)] if isinstance(target, str) else _nav_titles(target)


def mkdocs(config: Config) -> Options:
    plugins = [
        name
        for plugin in as_list(config.data.get("plugins"))
        for name in (plugin if isinstance(plugin, dict) else [as_text(plugin)])
    ]
    patterns = (config.data.get(key) for key in ("exclude_docs", "draft_docs"))
    return Options(
        (Mount(config.get("docs_dir", "docs")),),
        exclude=tuple(
            line.partition(" #")[0].strip()
            for text in patterns
            if isinstance(text, str)
            for line in text.split("\n")
        ),
        declares_tags=any(name in ("tags", "material/tags") for name in plugins),
        flags=_flags(ugly=config.get("use_directory_urls").lower() == "false"),
        titles=tuple(_nav_titles(config.data.get("nav"))),
    )


def docusaurus(config: Config) -> Options:
    block = config._replace(text=config.literal("docs", r"\{((?s:[^{}]|\{[^{}]*\})*)") or "")
    route = block.literal("routeBasePath")
    route = "docs" if route is None else route.strip("/")
    folder = block.literal("path") or "docs"
    versions = [name.removeprefix("version-") for name in config.children("versioned_docs")]
    latest = block.literal("lastVersion") or next(iter(config.strings("versions")), "current")

    def place(version: str) -> str:
        return route if version == latest else f"{route}/{version.replace('current', 'next')}"

    mounts = [Mount(folder, place("current"))]
    mounts += [Mount(f"versioned_docs/version-{name}", place(name), name) for name in versions]
    for code in config.children("i18n"):
        translated = f"i18n/{code}/docusaurus-plugin-content-docs"
        for name in config.children(translated):
            if (config.folder / translated / name).is_dir():
                prefix = f"{code}/{place(name.removeprefix('version-'))}"
                mounts.append(Mount(f"{translated}/{name}", prefix, f"{code} {name}"))
    return Options(
        tuple(mounts),
        declares_tags=(config.folder / folder / "tags.yml").is_file(),
        flags=_flags(slash=config.literal("trailingSlash", "(true)")),
    )


def vitepress(config: Config) -> Options:
    excluded = config.literal("srcExclude", r"\[([^\]]*)\]") or ""
    return Options(
        (Mount(config.literal("srcDir") or ""),),
        exclude=tuple("/" + glob for glob in re.findall(r"""["'](?:\./)?([^"']+)["']""", excluded)),
        flags=_flags(clean=config.literal("cleanUrls", "(true)")),
    )


def starlight(config: Config) -> Options | None:
    folder = "src/content/docs"
    return Options((Mount(folder),)) if (config.folder / folder).is_dir() else None


def jekyll(config: Config) -> Options:
    collections = as_table(config.data.get("collections"))
    published = [
        name for name in collections if as_text(lookup(collections[name], "output")) == "true"
    ]
    kept = ("_posts", *(f"_{name}" for name in published), *config.strings("include"))
    return Options(
        (Mount(config.get("source")),),
        exclude=(
            *("_*", r"\#*", "~*", "/vendor/"),
            *(f"/{pattern.lstrip('/')}" for pattern in config.strings("exclude")),
            *(f"!{name}" for name in kept),
        ),
        permalinks=(
            ("", config.get("permalink", "date")),
            *((name, as_text(lookup(table, "permalink"))) for name, table in collections.items()),
        ),
        defaults=tuple(map(as_table, as_list(config.data.get("defaults")))),
    )


def mdbook(config: Config) -> Options:
    chapters = as_table(lookup(config.data, "output.html.search.chapter"))
    return Options(
        (Mount(config.get("book.src", "src")),),
        exclude=tuple(
            f"{'/' if lookup(chapters[path], 'enable') is False else '!/'}{path}"
            for path in sorted(chapters)
        ),
        language=config.get("book.language", "en"),
    )


def obsidian(config: Config) -> Options:
    filters = config.strings("userignorefilters")
    return Options((Mount(""),), exclude=tuple(f"/{f}*" for f in filters if not f.startswith("/")))
