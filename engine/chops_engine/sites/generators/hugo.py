"""Hugo."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from ...base.paths import is_markdown, join
from ...base.strings import composed
from ...base.structured import as_list, as_table, as_text, lookup
from ...pages.anchors import AnchorRule, Heading, is_letter
from ...pages.withheld import blank
from .. import globs
from ..config import NO, YES, ConfigFile, merged
from ..dates import parse_date
from ..files import SiteFiles
from ..generator import Generator, Lifetime, Mount, Source, fill, inheritable, url_of
from ..includes import Include, arguments, filled

_FORMATS = ("toml", "yaml", "yml", "json")
_CONFIG_FOLDERS = ("config/_default", "config/production")
_TABLES = (
    *("languages", "module", "permalinks", "taxonomies", "frontmatter", "cascade", "markup"),
    "uglyurls",
)
"""Those that matter here, of the tables that may have a file of their own."""
_TRUE = (*YES, "1", "t")
_KINDS = ("home", "section", "page", "taxonomy", "term")
_UNLISTED = ("never", "link", *NO)
_DATE_KEYS = {
    "date": ("date", "publishdate", "lastmod"),
    "publishdate": ("publishdate", "date"),
    "expirydate": ("expirydate",),
}
_DATE_ALIASES = {
    "publishdate": ("pubdate", "published"),
    "lastmod": ("modified",),
    "expirydate": ("unpublishdate",),
}
_DATED = re.compile(r"(\d{4}-\d\d-\d\d)(?:.\d\d.\d\d.\d\d)?[ _-]*(.*)")
_CLEAN = re.compile(r"[\w/.-]*")
_SECTIONS = r":(sections|sectionslugs)\[(\d?|last)(:?)(\d?|last)\]"
_SECTION_SLUGS = ":sectionslugs"
"""The key under which a page is handed them; no front matter key starts with a colon."""

_COMMENT = (
    r"\{\{[<%] *+comment *+[>%]\}\}(?:[^{]++|\{(?!\{[<%] *+/? *+comment))*+\{\{[<%] *+/[^{}]*+\}\}"
)
_INCLUDING = r"(?i:include(?:[-_]?(?:file|page|md))?|read[-_]?file|render)"
"""Hugo has no include of its own. These are the names that sites and themes give theirs."""
_PARTIAL_FOLDERS = ("", "_partials", "includes", "_includes")


class _Files(NamedTuple):
    """Which files of a mount are content."""

    included: tuple[str, ...]
    excluded: tuple[str, ...]


class Hugo(Generator):
    name = "Hugo"
    markers = tuple(
        f"{folder}{name}.{extension}"
        for name in ("hugo", "config")
        for folder in ("", "config/_default/")
        for extension in _FORMATS
    )
    unfenced = "json"
    alias_keys = ("linktitle",)
    keyword_keys = ("keywords", "params.keywords")
    index_stems = ("_index", "index")
    extensions = (".md", ".markdown", ".mdown")

    @classmethod
    def claims(cls, config: ConfigFile) -> bool:
        if not config.name.startswith("config."):  # Else it is a name that many programs use.
            return True
        keyed = re.search(r"(?i)\b(baseurl|languagecode|theme)\b", config.text)
        return bool(keyed) and any(config.has(mount.folder) for mount in cls(config).mounts)

    def __init__(self, config: ConfigFile) -> None:
        super().__init__(config)
        config = _with_folders(config)
        self.base = config.base("baseurl")
        self.language = config.get("defaultcontentlanguage", "en").lower()
        if not config.get("defaultcontentlanguage"):
            self.locale = config.get("locale") or config.get("languagecode")
        languages = {code.lower(): config.at(t) for code, t in config.table("languages").items()}
        self.languages = (self.language, *languages)
        self.disabled = [code.lower() for code in config.strings("disablelanguages")]
        self.disabled += [code for code, table in languages.items() if table.is_on("disabled")]
        self.mounts = self._mounts(config, languages)
        self.ignored = config.strings("ignorefiles")
        self.disabled_kinds = [kind.lower() for kind in config.strings("disablekinds")]
        self.hidden_by = (
            *([] if config.is_on("builddrafts") else [("draft", _TRUE)]),
            ("headless", _TRUE),
            *((f"{t}.{key}", _UNLISTED) for t in ("build", "_build") for key in ("render", "list")),
        )
        self.builds_future = config.is_on("buildfuture")
        self.builds_expired = config.is_on("buildexpired")
        self.zone = config.get("timezone")
        self.date_keys = {name: _date_keys(config, name) for name in _DATE_KEYS}
        self.cascade = [as_table(table) for table in config.items("cascade")]
        taxonomies = config.table("taxonomies").values()
        self.declares_tags = "tags" in taxonomies
        keywords = ("keywords",) if "keywords" in taxonomies else ()
        self.tag_keys = ("tags", *keywords, "categories", "params.tags")
        self.permalinks = {
            code: list(_permalinks(table.value("permalinks")))
            for code, table in {**languages, "": config}.items()
        }
        self.has_section_slugs = ":sectionslug" in repr(self.permalinks)
        self.ugly = config.value("uglyurls")
        self.keeps_case = config.is_on("disablepathtolower")
        self.drops_accents = config.is_on("removepathaccents")
        self.emoji = config.is_on("enableemoji")
        parser = config.at(config.table("markup.goldmark.parser"))
        self.id_type = parser.get("autoidtype") or parser.get("autoheadingidtype", "github")
        self.has_ids = not parser.is_off("autoheadingid")
        typographer = "markup.goldmark.extensions.typographer"
        self.sets_dashes = not (
            config.is_off(typographer) or config.is_on(f"{typographer}.disable")
        )
        self.markdown_shortcodes = {
            name[:-3]: config.path(f"{folder}/{name}")
            for folder in ("layouts/shortcodes", "layouts/_shortcodes")
            for name in config.inputs.names(config.path(folder))
            if name.endswith(".md")
        }
        names = "|".join([_INCLUDING, *map(re.escape, self.markdown_shortcodes)])
        self.including_call = rf"\{{\{{[<%]\s*+({names})(?![\w/-])([^{{}}]*?)/?[>%]\}}\}}"

    def _mounts(self, config: ConfigFile, languages: dict[str, ConfigFile]) -> list[Mount]:
        in_subfolder = config.is_on("defaultcontentlanguageinsubdir")

        def mount(folder: str, code: str, prefix: str = "", rules: _Files | None = None) -> Mount:
            other = "" if code == self.language else code
            top = other or (self.language if in_subfolder else "")
            return Mount(folder, f"{top}/{prefix}", other, rules=rules)

        mounts = [
            mount(t.get("contentdir"), c) for c, t in languages.items() if t.get("contentdir")
        ]
        for table in map(config.at, config.items("module.mounts")):
            top, _, prefix = table.get("target").partition("/")
            if top == "content":
                codes = table.strings("lang") or table.strings("sites.matrix.languages") or ("",)
                listed = table.globs("files")
                rules = _Files(
                    (*table.globs("includefiles"), *(g for g in listed if not g.startswith("! "))),
                    (*table.globs("excludefiles"), *(g[2:] for g in listed if g.startswith("! "))),
                )
                picked = rules if any(rules) else None
                mounts.append(mount(table.get("source"), codes[0].lower(), prefix, picked))
        if all(found.edition for found in mounts):
            mounts.append(mount(config.get("contentdir", "content"), ""))
        return mounts

    # Which files are pages

    def hides_file(self, source: Source, files: SiteFiles) -> str:
        if (language := self._language(source)) in self.disabled:
            return f"the language {language} is disabled"
        if self.disabled_kinds and (kind := _kind(source)) in self.disabled_kinds:
            return f"disableKinds lists {kind}"
        if self.ignored and globs.search(f"/{source.path}", self.ignored):
            return self.excludes
        if source.mount.rules and not _is_mounted(source.inner, source.mount.rules):
            return self.excludes
        for bundle in files.once(_bundles, source.parents):
            if posixpath.dirname(bundle) != source.folder or not source.name.startswith("index."):
                return f"it is a resource of the page {bundle}"
        return ""

    def _language(self, source: Source) -> str:
        return source.language or source.mount.edition or self.language

    def inherited(self, source: Source, files: SiteFiles) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for target, given in files.once(self._cascade, source.parents):
            if self._is_target(target, source):
                values |= given
        return values

    def _cascade(
        self, files: SiteFiles, folders: tuple[str, ...]
    ) -> list[tuple[dict[str, Any], dict[str, Any]]]:
        """What some folders hand down, each with its target. A later one wins."""
        tables = self.cascade[::-1]
        for folder in folders:
            tables += files.once(_own_cascade, folder)[::-1]
        return [
            (as_table(table.get("target") or table.get("_target")), given)
            for table in tables
            if (given := inheritable(as_table(table.get("params")) | table))
        ]

    def _is_target(self, target: dict[str, Any], source: Source) -> bool:
        """Whether one of Hugo's page matchers picks a page."""
        if not target:
            return True
        if (kind := target.get("kind")) in _KINDS and kind != _kind(source):
            return False  # As below, but this settles most.
        parts = _logical_path(source)
        actual = {
            "kind": _kind(source),
            "path": "/" + "/".join(parts).lower(),
            "section": "/" + "".join(_sections(source)[:1]).lower(),
            "environment": "production",
            "lang": self._language(source),
        }
        return all(
            globs.matches_loosely(actual[key], (pattern,))
            for key in actual
            if (pattern := as_text(target.get(key)).lower())
        )

    def lifetime(self, source: Source) -> Lifetime:
        return Lifetime(
            None if self.builds_future else self._date(source, "publishdate")[0],
            None if self.builds_expired else self._date(source, "expirydate")[0],
        )

    def _date(self, source: Source, name: str) -> tuple[datetime | None, str]:
        """One of a page's dates, and the rest of its file name where the date comes from there."""
        for key in self.date_keys[name]:
            if key == ":filename":
                if dated := _DATED.fullmatch("".join(_logical_path(source)[-1:])):
                    return parse_date(dated[1], self.zone), dated[2]
            elif key in source.values and (date := parse_date(source.get(key), self.zone)):
                return date, ""
            elif key == "date" != name and ":filename" in self.date_keys["date"]:
                return self._date(source, "date")
        return None, ""

    # Where a page is

    def url_context(self, source: Source, files: SiteFiles) -> dict[str, Any]:
        if not self.has_section_slugs or ":sectionslug" not in self._pattern(source):
            return {}
        folders = source.parents[1 : len(_sections(source)) + 1]
        return {_SECTION_SLUGS: [files.once(_section_slug, folder) for folder in folders]}

    def _pattern(self, source: Source) -> str:
        for code in (self._language(source), ""):
            for target, pattern in self.permalinks.get(code, ()):
                if self._is_target(target, source):
                    return pattern
        return ""

    def url(self, source: Source) -> str:
        if url := source.get("url"):
            end = "" if "." in posixpath.basename(url) else "/"
            prefix = "" if url.startswith("/") else source.prefix
            return url_of(prefix, self._filled(url, source) if ":" in url else url, end=end)
        is_page = _kind(source) == "page"
        if pattern := self._pattern(source):
            path = self._filled(pattern, source)
        else:
            *folders, name = _logical_path(source) or [""]
            path = "/".join([*folders, (is_page and _safe(self._slug(source))) or name])
            path = path if self.keeps_case else path.replace(" ", "-")
        ugly = self.ugly
        if isinstance(ugly, dict):
            ugly = lookup(ugly, "".join(_sections(source)[:1]).lower())
        end = ".html" if is_page and as_text(ugly) in YES else "/"
        url = _safe(url_of(source.prefix, path, end=end))
        if self.drops_accents:
            url = _unaccented(url)
        return url if self.keeps_case else url.lower()

    def _slug(self, source: Source) -> str:
        from_name = ":filename" in self.date_keys["date"]
        return source.get("slug") or (self._date(source, "date")[1] if from_name else "")

    def _filled(self, pattern: str, source: Source) -> str:
        sections, slug = _sections(source), self._slug(source)
        name = "".join(_logical_path(source)[-1:])
        title = source.get("title").replace("+", " ").replace("#", "")
        lists = {"sections": sections, "sectionslugs": source.values.get(_SECTION_SLUGS, sections)}
        fields = _date_fields(self._date(source, "date")[0] or datetime.min) | {
            **{key: "/".join(names) for key, names in lists.items()},
            **{key[:-1]: "".join(names[:1]) for key, names in lists.items()},
            "title": _safe(title),
            "slug": _safe(slug or title),
            **dict.fromkeys(("filename", "contentbasename"), name),
            **dict.fromkeys(("slugorfilename", "slugorcontentbasename"), slug or name),
        }
        return fill(
            re.sub(_SECTIONS, lambda found: _slice(lists[found[1]], found), pattern), fields
        )

    def anchor_rule(self) -> AnchorRule:
        return AnchorRule(self._anchor, avoids="earlier")

    def _anchor(self, heading: Heading) -> str:
        if not self.has_ids:
            return ""
        text = (heading.with_dashes() if self.sets_dashes else heading.text).strip().lower()
        if self.id_type == "blackfriday":
            return "-".join(re.findall(r"[^\W_]+", text)) or "heading"
        if self.id_type == "github-ascii":
            text = _unaccented(text).encode("ascii", "ignore").decode()
        return re.sub(r"[^\w -]", "", text).replace(" ", "-") or "heading"

    # What a page says

    def prepare(self, body: str) -> str:
        return (
            re.sub(_COMMENT, lambda found: blank(found[0]), body)
            if "comment" in body and "{{" in body
            else body
        )

    def includes(self, text: str, path: str, page: Source, files: SiteFiles) -> Iterator[Include]:
        for call in re.finditer(self.including_call, text):
            if template := self.markdown_shortcodes.get(call[1]):
                values = filled(r'\{\{-? *\.Get "(\w+)" *-?\}\}', call[2])
                yield Include(*call.span(), [template], values)
            else:
                given = arguments(call[2])
                first = re.match(r"""\s*+["`]?([^\s"`=]++)(?!=)""", call[2])
                name = given.get("file") or given.get("path") or given.get("page")
                if name := name or (first and first[1]):
                    is_code = given.get("code") in YES
                    places = files.once(self._places, name, page.parents)
                    yield Include(*call.span(), places, code=is_code)

    def _places(self, files: SiteFiles, name: str, parents: tuple[str, ...]) -> list[str]:
        """Where an included file may be: near the page, in the content, or in the site's folder."""
        has_extension = bool(posixpath.splitext(name)[1])
        folders = parents[:1] if name.startswith("/") else parents[::-1]
        inner = _PARTIAL_FOLDERS if is_markdown(name) else ("",)
        tops = [*(f"{folder}/{below}" for folder in folders for below in inner), self.folder]
        places = [posixpath.normpath(f"./{top}/{name}") for top in tops]
        if has_extension:
            return places
        return [place + end for place in places for end in (".md", "/index.md", "/_index.md")]


def _with_folders(config: ConfigFile) -> ConfigFile:
    """The config, with the files in its folders laid over it as a production build has them."""
    data = _lowered(config.data)
    for folder in _CONFIG_FOLDERS:
        for name in config.inputs.names(config.path(folder)):
            key, _, extension = name.lower().rpartition(".")
            if extension in _FORMATS and key in ("hugo", "config", *_TABLES):
                given = config.load(f"{folder}/{name}").data
                whole = _lowered(given)
                data = merged(data, whole if key not in _TABLES or key in whole else {key: given})
    return config.at(data)


def _lowered(table: Any) -> dict[str, Any]:
    return {key.lower(): value for key, value in as_table(table).items()}


def _date_keys(config: ConfigFile, name: str) -> list[str]:
    """The front matter keys that give one of a page's dates, in order."""
    given = [key.lower() for key in config.strings(f"frontmatter.{name}")] or [":default"]
    keys = [each for key in given for each in (_DATE_KEYS[name] if key == ":default" else [key])]
    return [each for key in keys for each in (key, *_DATE_ALIASES.get(key, ()))]


def _permalinks(value: Any) -> Iterator[tuple[dict[str, Any], str]]:
    """Each pattern after its page matcher, whether the config has an array or a table."""
    if isinstance(value, list):
        for entry in value:
            yield as_table(lookup(entry, "target")), as_text(lookup(entry, "pattern"))
    for kind in ("page", "section"):
        patterns = as_table(lookup(value, kind))
        for top, pattern in ((as_table(value) | patterns) if kind == "page" else patterns).items():
            if isinstance(pattern, str):
                yield {"kind": kind, "section": f"/{top.strip('/')}"}, pattern


def _is_mounted(path: str, rules: _Files) -> bool:
    def picks(patterns: tuple[str, ...], path: str) -> bool:
        # Hugo's `**` crosses folders wherever it stands.
        spelt = (re.sub(r"(?<![^/])\*\*(?=[^/])", "**/*", p.lstrip("/").lower()) for p in patterns)
        return globs.matches(path.lower(), tuple(spelt))

    parts = path.split("/")
    places = ("/".join(parts[:depth]) for depth in range(1, len(parts) + 1))
    if any(picks(rules.excluded, place) for place in places):
        return False
    return not rules.included or picks(rules.included, path)


def _bundles(files: SiteFiles, parents: tuple[str, ...]) -> list[str]:
    """The pages whose resources the other files in these folders are."""
    return list(filter(None, (files.once(_bundle, folder) for folder in parents[1:])))


def _bundle(files: SiteFiles, folder: str) -> str:
    pages = (join(folder, name) for name in files.names(folder) if name.startswith("index."))
    return min(pages, key=len, default="")


def _section_pages(files: SiteFiles, folder: str) -> list[str]:
    return [join(folder, name) for name in files.names(folder) if name.startswith("_index.")]


def _own_cascade(files: SiteFiles, folder: str) -> list[dict[str, Any]]:
    return [
        as_table(table)
        for path in _section_pages(files, folder)
        for table in as_list(files.front_matter(path, "cascade", "json").get("cascade"))
    ]


def _section_slug(files: SiteFiles, folder: str) -> str:
    pages = sorted(_section_pages(files, folder), key=len)
    values = files.front_matter(pages[0], "", "json") if pages else {}
    return _safe(as_text(values.get("slug") or values.get("title")) or posixpath.basename(folder))


def _kind(source: Source) -> str:
    if source.stem in ("index", "_index") and not source.folders:
        return "home"
    return "section" if source.stem == "_index" else "page"


def _logical_path(source: Source) -> list[str]:
    return source.folders if source.stem in ("index", "_index") else [*source.folders, source.stem]


def _sections(source: Source) -> list[str]:
    return source.folders[:-1] if source.stem == "index" else source.folders


def _slice(sections: list[str], found: re.Match[str]) -> str:
    start, stop = (-1 if end == "last" else int(end) if end else None for end in found.group(2, 4))
    return "/".join(sections[start:stop] if found[3] else sections[start:][:1])


def _safe(text: str) -> str:
    if _CLEAN.fullmatch(text):
        return text
    kept = "".join(c for c in text if c in "/._#+~@- " or is_letter(c))
    return re.sub(r"-? [ -]*+", "-", kept.strip())


def _unaccented(text: str) -> str:
    letters = (c for letter in text for c in unicodedata.normalize("NFD", letter))
    return composed("".join(c for c in letters if unicodedata.category(c) != "Mn"))


def _date_fields(date: datetime) -> dict[str, str]:
    """The parts of a date, by name and by Go's reference date."""
    year, month, day = f"{date.year:04}", f"{date:%m}", f"{date:%d}"
    return {
        **{"year": year, "2006": year, "06": year[2:], "yearday": f"{date:%j}".lstrip("0")},
        **{"month": month, "01": month, "1": str(date.month), "Jan": f"{date:%b}"},
        **{"day": day, "02": day, "2": str(date.day), "weekday": f"{date:%w}", "Mon": f"{date:%a}"},
        **dict.fromkeys(("monthname", "January"), f"{date:%B}"),
        **dict.fromkeys(("weekdayname", "Monday"), f"{date:%A}"),
    }
