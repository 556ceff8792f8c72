"""VitePress."""

import html
import posixpath
import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from ...base.paths import join, parents
from ...base.structured import as_list, as_table, as_text
from ...pages.anchors import AnchorRule, Heading
from ...pages.routes import url_route
from ...pages.withheld import CODE
from ...storage.patterns import compile_regex, encodable
from .. import globs
from ..config import NO, ConfigFile
from ..files import SiteFiles
from ..generator import Generator, Mount, NavEntry, Source, url_of
from ..includes import Include, Lines, Select, between, line_range, under_heading, without

_NO_PAGE = r"(^|/)dist/|\[\w+\]"
_PARAMETER = r":(\w+)(?:\(((?:[^()\\]|\\.)+)\))?([*+?]?)|\(((?:[^()\\]|\\.)+)\)"
_PUNCTUATION = r"""[\s~`!@#$%^&*()\-_+=\[\]{}|\\;:"'“”‘’<>,.?/]+"""
_INCLUDE = (
    r"<!--\s*+@include:\s*+(?P<name>[^#{}<>\n]+?)(?:#(?P<part>[\w-]+?))?"
    r"(?:\{(?P<first>\d{0,9}),(?P<last>\d{0,9})\})?\s*+-->"
)
_SNIPPET = r"^[ \t]*+(?P<line><<< ++(?P<name>[^\s#{\[]++)(?:#(?P<part>[\w-]++))?.*+)"
_REGION = r"#? ?(?:end)?region\b"


class VitePress(Generator):
    name = "VitePress"
    markers = (
        *(
            f".vitepress/{name}.{extension}"
            for name in ("config", "config/index")
            for extension in ("mts", "ts", "js", "mjs")
        ),
        ".vitepress",
    )
    index_stems = ("index",)
    extensions = (".md",)
    hidden_by = (("search", NO),)
    emoji = True

    def __init__(self, config: ConfigFile) -> None:
        super().__init__(config)
        self.mounts = [Mount(config.get("srcdir"))]
        self.base = config.base("base")
        self.language = config.get("locales.root.lang", "en").lower()
        self.locale = "" if config.table("locales") else config.get("lang")
        self.excluded = config.globs("srcexclude")
        self.clean = config.is_on("cleanurls")
        self.rewrites = [(a, b) for a, b in config.table("rewrites").items() if isinstance(b, str)]
        self.sidebar: dict[str, NavEntry] = {}
        # Sidebars are often made by functions, so any list of groups is taken for one.
        menus = [table.get("nav") for table in map(as_table, config.literals)]
        linked = {id(item) for menu in menus for item in _nested(menu)}
        for found in config.literals:
            if id(found) not in linked and "items" in as_table(found):
                for route, entry in _entries(found, (), ""):
                    self.sidebar.setdefault(route, entry)

    def hides_file(self, source: Source, files: SiteFiles) -> str:
        if re.search(_NO_PAGE, source.inner):
            return self.reserves_name
        places = (source.inner, *parents(source.inner)) if self.excluded else ()
        return self.excludes if any(globs.matches(p, self.excluded) for p in places if p) else ""

    def url(self, source: Source) -> str:
        path = "/".join([*source.folders, source.stem]) + ".md"
        moves = (_rewritten(path, *rule) for rule in self.rewrites)
        folder, _, name = next(filter(None, moves), path).removesuffix(".md").rpartition("/")
        if name == "index":
            return url_of(folder)
        return url_of(folder, name, end="" if self.clean else ".html")

    def anchor_rule(self) -> AnchorRule:
        return AnchorRule(_anchor, avoids="earlier")

    def nav_entry(self, source: Source, files: SiteFiles) -> NavEntry | None:
        return self.sidebar.get(url_route(self.url(source))) if self.sidebar else None

    def includes(self, text: str, path: str, page: Source, files: SiteFiles) -> Iterator[Include]:
        def places(name: str) -> list[str]:
            if name.startswith("@"):
                return [join(page.mount.folder, name[1:].lstrip("/"))]
            return [join(posixpath.dirname(path), name.lstrip("/"))]

        for found in re.finditer(_INCLUDE, text) if "@include" in text else ():
            select = _selection(found["part"], found["first"], found["last"])
            yield Include(*found.span(), places(found["name"]), select)
        for found in re.finditer(f"{CODE}|{_SNIPPET}", text, re.M) if "<<<" in text else ():
            if found["line"]:
                select = without(_REGION, _region(found["part"])) if found["part"] else None
                yield Include(*found.span("line"), places(found["name"]), select, code=True)


def _slug(text: str) -> str:
    if not text.isascii():
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    slug = re.sub(_PUNCTUATION, "-", text).strip("-").lower()
    return f"_{slug}" if "0" <= slug[:1] <= "9" else slug


def _anchor(heading: Heading) -> str:
    text = heading.shown
    for entity in re.findall(r"&#?\w{1,32};", heading.source):  # They stay as they were typed.
        if not any(entity in code for code in heading.code):
            text = text.replace(html.unescape(entity), f"-{entity[1:-1]}-", 1)
    return _slug(text)


def _region(name: str) -> Select:
    return between(rf"(?<!end)region {name}(?![\w-])", rf"endregion(?: {name}(?![\w-])|\W*$)")


def _selection(part: str | None, first: str | None, last: str | None) -> Select | None:
    """A region, else the text under the heading with that anchor; then a range of its lines."""

    def is_wanted(heading: str) -> bool:
        return f"{{#{part}}}" in heading or _slug(heading) == part

    def select(lines: Lines) -> Lines:
        if part:
            lines = _region(part)(lines) or under_heading(is_wanted)(lines)[1:]
        return line_range(first or "", last or "")(lines)

    return select if part or first or last else None


def _rewritten(path: str, source: str, target: str) -> str | None:
    """`path` under a rewrite such as `en/:rest*` to `:rest*`, if that applies."""
    pattern, names, position = "", [], 0
    for found in re.finditer(_PARAMETER, source):
        inner = found[2] or found[4] or "[^/]+"
        repeated = f"(?:{inner})(?:/(?:{inner}))*" if found[3] in ("*", "+") else inner
        pattern += re.escape(source[position : found.start()]) + f"({repeated})"
        pattern += "?" if found[3] in ("*", "?") else ""
        names.append(found[1])
        position = found.end()
    regex = compile_regex(
        source if source.startswith("^") else pattern + re.escape(source[position:])
    )
    if not (match := regex and regex.fullmatch(encodable(path))):
        return None
    values = dict(zip(names, match.groups(), strict=False))
    return posixpath.normpath(re.sub(_PARAMETER, lambda found: values.get(found[1]) or "", target))


def _nested(items: Any) -> Iterator[Any]:
    for item in as_list(items):
        yield item
        yield from _nested(as_table(item).get("items"))


def _entries(items: Any, groups: tuple[str, ...], base: str) -> Iterator[tuple[str, NavEntry]]:
    for item in map(as_table, as_list(items)):
        label, link = re.sub("<[^<>]*>", "", as_text(item.get("text"))), as_text(item.get("link"))
        own = as_text(item.get("base")) or base
        if link and "#" not in link:
            yield url_route(own + link), NavEntry(label, groups)
        yield from _entries(item.get("items"), (*groups, label) if label else groups, own)
