"""Reads what matters to search from each generator's config."""

import re
from collections.abc import Iterator
from typing import Any

from ..base.paths import join
from ..base.structured import as_list, as_table, as_text, lookup
from .globs import alternatives
from .options import Config, Mount, Options

YES = ("true", "yes", "on")
NO = ("false", "no", "off")
_HUGO_TABLES = ("languages", "module", "permalinks", "taxonomies", "frontmatter", "cascade")
_DOCS_OPTIONS = {"path", "routeBasePath", "sidebarPath", "lastVersion", "versions", "exclude"}


def _flags(**states: object) -> frozenset[str]:
    return frozenset(name for name, state in states.items() if state)


def _base(url: str) -> str:
    return re.sub(r"^(?:\w+:)?//[^/]*", "", url).strip("/")


def _globs(config: Config, key: str, start: str) -> tuple[str, ...]:
    return tuple(
        start + glob.removeprefix("./")
        for pattern in config.strings(key)
        for glob in alternatives(pattern)
    )


def plain(config: Config) -> Options:
    return Options((Mount("content"), Mount("")))


def zola(config: Config) -> Options | None:
    if config.name == "config.toml" and not ("base_url" in config.text and config.has("content")):
        return None
    language = config.get("default_language", "en")
    return Options(
        (Mount("content"),),
        exclude=_globs(config, "ignored_content", "**/"),
        declares_tags=any(lookup(each, "name") == "tags" for each in config.items("taxonomies")),
        languages=(language, *config.table("languages")),
        language=language,
        flags=_flags(
            keep_dates=config.get("slugify.paths_keep_dates") in YES,
            keep_names=config.get("slugify.paths") in ("safe", "off"),
        ),
        base=_base(config.get("base_url")),
    )


def hugo(config: Config) -> Options | None:
    # Hugo also takes each top-level table from a file of that name.
    fragments = {
        key: as_table(data).get(key, data)
        for key in (_HUGO_TABLES if config.has("config/_default") else ())
        for extension in ("toml", "yaml", "yml", "json")
        if (data := config.load(f"config/_default/{key}.{extension}").data)
    }
    config = config._replace(data=as_table(config.data) | fragments)
    main = config.get("defaultcontentlanguage", "en").lower()
    mounts = _hugo_mounts(config, main)
    if config.name.startswith("config."):  # A name that many programs use.
        keyed = re.search(r"(?i)\b(baseurl|languagecode|theme)\b", config.text)
        if not (keyed and any(config.has(mount.folder) for mount in mounts)):
            return None
    return Options(
        mounts,
        declares_tags="tags" in config.table("taxonomies").values(),
        languages=(main, *map(str.lower, config.table("languages"))),
        language=main,
        flags=_flags(
            ugly=config.get("uglyurls") in YES,
            keep_case=config.get("disablepathtolower") in YES,
            no_accents=config.get("removepathaccents") in YES,
        ),
        permalinks=tuple(_hugo_permalinks(lookup(config.data, "permalinks"))),
        defaults=tuple(map(as_table, reversed(config.items("cascade")))),
        base=_base(config.get("baseurl")),
        date_keys=tuple(map(str.lower, config.strings("frontmatter.date"))),
    )


def _hugo_mounts(config: Config, main: str) -> tuple[Mount, ...]:
    in_subfolder = config.get("defaultcontentlanguageinsubdir") in YES

    def mount(folder: str, language: str, prefix: str = "") -> Mount:
        other = language.lower() not in ("", main)
        top = language.lower() if other else main if in_subfolder else ""
        return Mount(folder, f"{top}/{prefix}", top if other else "")

    mounts = [
        mount(folder, code)
        for code, table in config.table("languages").items()
        if (folder := as_text(lookup(table, "contentdir")))
    ]
    for table in config.items("module.mounts"):
        top, _, prefix = as_text(lookup(table, "target")).partition("/")
        if top == "content":
            codes = as_list(lookup(table, "lang") or lookup(table, "sites.matrix.languages"))
            code = as_text(codes[0]) if codes else ""
            mounts.append(mount(as_text(lookup(table, "source")), code, prefix))
    if all(found.edition for found in mounts):
        mounts.append(mount(config.get("contentdir", "content"), ""))
    return tuple(mounts)


def _hugo_permalinks(value: Any) -> Iterator[tuple[dict[str, Any], str]]:
    """Each pattern after its page matcher, whether the config has an array or a table."""
    if isinstance(value, list):
        for entry in value:
            yield as_table(lookup(entry, "target")), as_text(lookup(entry, "pattern"))
    for kind in ("page", "section"):
        patterns = as_table(lookup(value, kind))
        for top, pattern in ((as_table(value) | patterns) if kind == "page" else patterns).items():
            if isinstance(pattern, str):
                yield {"kind": kind, "section": f"/{top.strip('/')}"}, pattern


def _nav_titles(nav: Any) -> Iterator[tuple[str, str]]:
    for entry in as_list(nav):
        for title, target in as_table(entry).items():
            yield from [(target, title)] if isinstance(target, str) else _nav_titles(target)


def mkdocs(config: Config) -> Options:
    if parent := config.get("inherit"):
        config = config._replace(data=as_table(config.load(parent).data) | config.data)
    plugins = {
        name.removeprefix("material/")
        for plugin in config.items("plugins")
        for name in (plugin if isinstance(plugin, dict) else [as_text(plugin)])
    }
    return Options(
        (Mount(config.get("docs_dir", "docs")),),
        exclude=tuple(
            line
            for text in (*config.items("exclude_docs"), *config.items("draft_docs"))
            if isinstance(text, str)
            for line in text.split("\n")
        ),
        declares_tags="tags" in plugins,
        language=config.get("theme.language", "en"),
        flags=_flags(ugly=config.get("use_directory_urls").lower() in NO),
        titles=tuple(_nav_titles(config.items("nav"))),
        base=_base(config.get("site_url")),
        hidden_by=(("draft", YES),) if "blog" in plugins else (),
        parent=parent and join(config.folder, parent),
    )


def docusaurus(config: Config) -> Options:
    instances = [
        docs
        for found in config.literals
        if isinstance(found, dict) and _DOCS_OPTIONS & (docs := as_table(found.get("docs"))).keys()
    ][:1]
    instances += [
        as_table(found[1])
        for found in config.literals
        if isinstance(found, list) and found[1:] and as_text(found[0]).endswith("content-docs")
    ]
    by_id: dict[str, dict[str, Any]] = {"default": {}}
    by_id |= {as_text(docs.get("id")) or "default": docs for docs in instances}
    main = config._replace(data=by_id["default"])
    slash = config.get("trailingslash")
    return Options(
        tuple(
            mount
            for name, docs in by_id.items()
            for mount in _docusaurus_mounts(config._replace(data=docs), name)
        ),
        exclude=_globs(main, "exclude", "/"),
        declares_tags=config.has(f"{main.get('path', 'docs')}/{main.get('tags', 'tags.yml')}"),
        flags=_flags(
            slash=slash in YES,
            no_slash=slash in NO,
            keep_numbers=main.get("numberprefixparser") in NO,
        ),
        base=_base(config.get("baseurl")),
    )


def _docusaurus_mounts(docs: Config, instance: str) -> Iterator[Mount]:
    """The folders of one docs plugin: its present docs, their versions and translations."""
    before, after = ("", "") if instance == "default" else (f"{instance}_", f"-{instance}")
    route = docs.data.get("routeBasePath")
    route = route if isinstance(route, str) else "docs"
    released = as_list(docs.load(f"{before}versions.json").data)
    latest = docs.get("lastversion") or next(map(as_text, released), "current")

    def place(name: str) -> str:
        version = name.removeprefix("version-")
        path = lookup(docs.table("versions").get(version), "path")
        if not isinstance(path, str):
            path = "" if version == latest else version.replace("current", "next")
        return f"{route}/{path}"

    yield Mount(docs.get("path", "docs"), place("current"))
    for name in docs.children(f"{before}versioned_docs"):
        yield Mount(f"{before}versioned_docs/{name}", place(name), name.removeprefix("version-"))
    for code in docs.children("i18n"):
        translated = f"i18n/{code}/docusaurus-plugin-content-docs{after}"
        for name in docs.children(translated):
            yield Mount(f"{translated}/{name}", f"{code}/{place(name)}", f"{code} {name}")


def vitepress(config: Config) -> Options:
    rewrites = config.table("rewrites").items()
    return Options(
        (Mount(config.get("srcdir")),),
        exclude=_globs(config, "srcexclude", "/"),
        language=config.get("locales.root.lang", "en").lower(),
        flags=_flags(clean=config.get("cleanurls") in YES),
        permalinks=tuple((source, to) for source, to in rewrites if isinstance(to, str)),
        base=_base(config.get("base")),
    )


def starlight(config: Config) -> Options | None:
    folder = f"{config.get('srcdir', 'src')}/content/docs"
    if not config.has(folder):
        return None
    language = config.get("locales.root.lang") or config.get("defaultlocale", "en")
    return Options((Mount(folder),), language=language.lower(), base=_base(config.get("base")))


def jekyll(config: Config) -> Options | None:
    if config.has("_toc.yml") or config.get("source_dir"):  # Jupyter Book and Hexo.
        return None
    collections = config.table("collections")
    published = [
        name for name in collections if as_text(lookup(collections[name], "output")) in YES
    ]
    kept = ("_posts", *(f"_{name}" for name in published), *config.strings("include"))
    on_github = (
        config.get("theme").startswith("jekyll-theme-")
        or config.get("remote_theme")
        or re.search(r"""(?m)^ *+gem ["']github-pages""", config.load("Gemfile").text)
    )
    return Options(
        (Mount(config.get("source")),),
        exclude=(
            *("_*", r"\#*", "~*", "/vendor/"),
            *(f"/{pattern.lstrip('/')}" for pattern in config.strings("exclude")),
            *(f"!{name}" for name in kept),
        ),
        flags=_flags(
            bare_pages=on_github or "jekyll-optional-front-matter" in config.strings("plugins"),
            future=config.get("future") in YES,
        ),
        permalinks=(
            ("", config.get("permalink", "date")),
            *((name, as_text(lookup(table, "permalink"))) for name, table in collections.items()),
        ),
        defaults=tuple(map(as_table, config.items("defaults"))),
        base=_base(config.get("baseurl")),
    )


def mdbook(config: Config) -> Options:
    chapters = config.table("output.html.search.chapter")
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
