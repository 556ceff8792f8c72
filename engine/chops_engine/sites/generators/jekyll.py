"""Jekyll."""

import fnmatch
import posixpath
import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from ...base.paths import join, under
from ...base.structured import as_list, as_table, as_text, lookup
from ...pages.anchors import AnchorRule, Heading, github_slug, is_letter
from ...pages.withheld import blank
from ..config import NO, YES, ConfigFile
from ..dates import parse_date, zone_of
from ..files import SiteFiles
from ..generator import Generator, Hiding, Lifetime, Mount, Source, fill, url_of
from ..includes import Include, filled

_STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "ordinal": "/:categories/:year/:y_day/:title:output_ext",
    "weekdate": "/:categories/:year/W:week/:short_day/:title:output_ext",
    "none": "/:categories/:title:output_ext",
}
_DATE_FIELDS = {
    **{"year": "%Y", "short_year": "%y", "month": "%m", "short_month": "%b", "long_month": "%B"},
    **{"day": "%d", "y_day": "%j", "short_day": "%a", "long_day": "%A", "w_day": "%u"},
    **{"w_year": "%G", "week": "%V", "hour": "%H", "minute": "%M", "second": "%S"},
}
_EXCLUDED = ("gemfiles", "vendor/bundle/", "vendor/cache/", "vendor/gems/", "vendor/ruby/")
_DATED = re.compile(r"(\d{4}-\d\d?-\d\d?)-(.+)")
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d")
"""What YAML takes for a time in UTC. Jekyll reads any other text in the site's zone."""
_TAG = r"\{%-?\s*+(\w++)\s*+([^%{}]*?)[\s-]*+%\}"
_MAY_WITHHOLD = re.compile(r"\{%-?\s*+(?:comment|if\s++(?:false|nil)|unless\s++true)")
_NEVER = (("if", "false"), ("if", "nil"), ("unless", "true"))
_INCLUDE = (
    r"\{%-?\s*+raw[\s-]*+%\}(?:[^{]++|\{(?!%-?\s*+endraw))*+"
    r"|\{%-?\s*+include(?P<relative>_relative)?(?:_cached)?\s++(?P<name>[^\s{}%]++)"
    r"(?P<values>(?:[^%{]++|%(?!\})|\{(?!%))*+)%\}"
)
_ATTRIBUTES_BELOW = r"(?m)^(#{1,6} .*+)\n(\{:[^{}\n]*+\}) *+$"


class Jekyll(Generator):
    name = "Jekyll"
    markers = ("_config.yml", "_config.yaml", "_config.toml")
    spaced_tags = True
    html_metadata = True
    whole_html = True
    index_stems = ("index", "readme")
    tag_keys = ("tags", "tag")
    hidden_by: Hiding = (("published", NO), ("search_exclude", YES), ("redirect_to", ()))

    @classmethod
    def claims(cls, config: ConfigFile) -> bool:
        return not (config.has("_toc.yml") or config.get("source_dir"))  # Jupyter Book and Hexo.

    def __init__(self, config: ConfigFile) -> None:
        super().__init__(config)
        self.locale = config.get("lang") or config.get("locale")
        self.mounts = [Mount(config.get("source"))]
        self.base = config.base("baseurl")
        extensions = config.get("markdown_ext", "markdown,mkdown,mkdn,mkd,md")
        self.extensions = tuple(f".{each.strip().lower()}" for each in extensions.split(","))
        self.excluded = (*_EXCLUDED, *(each.lstrip("/") for each in config.strings("exclude")))
        self.included = config.strings("include")
        self.collections_folder = join("", config.get("collections_dir"))
        self.includes_folder = config.get("includes_dir", "_includes")
        self.permalinks = {
            name: table.get("permalink")
            for name, given in ({"posts": None} | config.table("collections")).items()
            if (table := config.at(given)).is_on("output") or name == "posts"
        }
        """Each published collection's own pattern."""
        style = config.get("permalink", "date")
        self.style = _STYLES.get(style, style)
        self.bare_pages = bool(
            config.get("theme").startswith("jekyll-theme-")
            or config.get("remote_theme")
            or "jekyll-optional-front-matter" in config.strings("plugins")
            or re.search(r"""(?m)^ *+gem ["']github-pages""", config.load("Gemfile").text)
        )
        self.builds_future = config.is_on("future")
        if config.is_on("unpublished"):
            self.hidden_by = self.hidden_by[1:]
        self.zone = config.get("timezone")
        defaults = map(as_table, config.items("defaults"))
        self.defaults = sorted(defaults, key=lambda each: len(as_text(lookup(each, "scope.path"))))
        self.is_gfm = config.get("kramdown.input", "GFM").lower() != "kramdown"

    def _collection(self, source: Source) -> tuple[str, list[str], list[str]]:
        """A document's collection, with the folders above and below it; blank for a page."""
        top = self.collections_folder
        if not under(source.inner, top):
            return "", [], []
        folders = source.folders[top.count("/") + 1 if top else 0 :]
        if "_posts" in folders:
            at = folders.index("_posts")
            return "posts", folders[:at], folders[at + 1 :]
        if folders and folders[0].startswith("_") and folders[0][1:] in self.permalinks:
            return folders[0][1:], [], folders[1:]
        return "", [], []

    def hides_file(self, source: Source, files: SiteFiles) -> str:
        collection = self._collection(source)[0]
        if source.inner not in self.included:
            path = ""
            for name in source.inner.split("/"):
                path = f"{path}/{name}" if path else name
                special = name.startswith(("_", "#", "~")) and name != f"_{collection or '/'}"
                special = special and not (collection and path == self.collections_folder)
                is_file = path == source.inner
                dropped = special or _picks(self.excluded, path + "/" * (not is_file))
                if dropped and not _picks(self.included, name):
                    return self.excludes
        if collection == "posts" and not _DATED.fullmatch(source.stem):
            return "the name of a post must start with its date"
        return ""

    def hides_page(self, source: Source) -> str:
        is_post = self._collection(source)[0] == "posts"
        if is_post or self.bare_pages or re.match(r"---[ \t]*\n", source.text):
            return ""
        return "Jekyll only makes pages of files with front matter"

    def lifetime(self, source: Source) -> Lifetime:
        is_timed = self._collection(source)[0] and not self.builds_future
        return Lifetime(self._date(source) if is_timed else None)

    def _date(self, source: Source) -> datetime | None:
        given, dated = source.get("date"), _DATED.fullmatch(source.stem)
        date = parse_date(given, "" if _TIMESTAMP.fullmatch(given) else self.zone)
        date = date or (parse_date(dated[1], self.zone) if dated else None)
        return date.astimezone(zone_of(self.zone)) if date and self.zone else date

    def inherited(self, source: Source, files: SiteFiles) -> dict[str, Any]:
        values: dict[str, Any] = {}
        collection = self._collection(source)[0]
        path = source.inner.removeprefix(f"{self.collections_folder}/" if collection else "")
        for default in self.defaults:
            folder = as_text(lookup(default, "scope.path")).strip("/")
            in_folder = under(path, folder) or under(source.inner, folder)
            if as_text(lookup(default, "scope.type")) in ("", collection or "pages") and (
                in_folder or fnmatch.fnmatchcase(path, folder + "*" * ("*" in folder))
            ):
                values |= {k.lower(): v for k, v in as_table(default.get("values")).items()}
        return values

    def url(self, source: Source) -> str:
        end = "/" if self.style.endswith("/") else ".html" * self.style.endswith(("_ext", ".html"))
        collection, above, below = self._collection(source)
        name = source.stem
        path = "/".join([*(below if collection else source.folders), name])
        fields = {"output_ext": ".html", "path": path, "basename": name, "collection": collection}
        if collection == "posts":
            default = self.permalinks[collection] or self.style
        elif collection:
            default = self.permalinks[collection] or f"/:collection/:path{end}"
        elif name == "index" or (name == "README" and self.bare_pages):
            default = url_of(*source.folders)
        else:
            default = f"/:path{end}"
        pattern = source.get("permalink") or default
        if collection and ":" in pattern:
            fields |= self._document_fields(source, above)
        return fill(pattern, fields).removesuffix("index.html")

    def _document_fields(self, source: Source, above: list[str]) -> dict[str, str]:
        given = as_list(source.values.get("categories") or source.values.get("category"))
        if isinstance(source.values.get("categories"), str):
            given = source.get("categories").split()
        categories = list(dict.fromkeys(each.lower() for each in (*above, *map(as_text, given))))
        dated = _DATED.fullmatch(source.stem)
        slug = source.get("slug") or (dated[2] if dated else source.stem)
        fields = {
            "categories": "/".join(categories),
            "slugified_categories": "/".join(map(_hyphenated, categories)),
            "title": _hyphenated(slug, "._~!$&'()+,;=@"),
            "slug": _hyphenated(slug.lower()),
            "name": _hyphenated(source.stem.lower()),
        }
        if date := self._date(source):
            fields |= zip(
                _DATE_FIELDS, format(date, "|".join(_DATE_FIELDS.values())).split("|"), strict=True
            )
            fields |= {"i_month": str(date.month), "i_day": str(date.day)}
        return fields

    def anchor_rule(self) -> AnchorRule:
        return AnchorRule(self._anchor)

    def _anchor(self, heading: Heading) -> str:
        if self.is_gfm:
            return github_slug(heading.with_dashes())
        kept = re.sub(r"^[^a-zA-Z]+|[^a-zA-Z0-9 -]", "", heading.source.strip("# \n"))
        return kept.replace(" ", "-").lower() or "section"

    def prepare(self, body: str) -> str:
        if "\n{:" in body:
            body = re.sub(_ATTRIBUTES_BELOW, "\\1 \\2\n", body)
        return _without_unrendered(body) if _MAY_WITHHOLD.search(body) else body

    def includes(self, text: str, path: str, page: Source, files: SiteFiles) -> Iterator[Include]:
        for found in re.finditer(_INCLUDE, text) if "include" in text else ():
            if found["name"]:
                shared = join(page.mount.folder, self.includes_folder)
                folder = posixpath.dirname(page.path) if found["relative"] else shared
                values = filled(r"\{\{-? *include\.([\w-]+)[^{}]*\}\}", found["values"])
                start = found.start()
                if found[0].startswith("{%-"):  # It takes the spaces before it along.
                    line = text.rfind("\n", 0, start) + 1
                    start = line + len(text[line:start].rstrip())
                yield Include(start, found.end(), [join(folder, found["name"].lstrip("/"))], values)

    def tag_group(self, path: str) -> str | None:
        return "posts" if "_posts/" in path else "pages"


def _picks(patterns: tuple[str, ...], path: str) -> bool:
    """Jekyll takes a pattern as a prefix too, and its `*` crosses folders."""
    return any(
        path.startswith(pattern) or fnmatch.fnmatchcase(path.rstrip("/"), pattern)
        for pattern in patterns
        if pattern
    )


def _hyphenated(name: str, kept: str = "") -> str:
    return "-".join("".join(c if c in kept or is_letter(c) else " " for c in name).split())


def _without_unrendered(body: str) -> str:
    """The body without Liquid's comments, and the branches that can never be taken."""
    kept: list[str] = []
    position = depth = 0
    opener, is_raw = "", False
    for tag in re.finditer(_TAG, body):
        name = tag[1]
        if is_raw or name == "raw":
            is_raw = name != "endraw"
        elif not depth:
            if name == "comment" or (name, tag[2]) in _NEVER:
                kept.append(body[position : tag.start()])
                position, opener, depth = tag.start(), name, 1
        else:
            nests = ("comment",) if opener == "comment" else ("if", "unless", "case", "for")
            depth += (name in nests) - (name.startswith("end") and name[3:] in nests)
            if depth == 1 and opener != "comment" and name in ("else", "elsif"):
                depth = 0
            if not depth:
                kept.append(blank(body[position : tag.end()]))
                position = tag.end()
    return "".join(kept) + (blank(body[position:]) if depth else body[position:])
