"""The URL that each generator gives a page."""

import contextlib
import datetime
import posixpath
import re
import unicodedata
from typing import Any, NamedTuple

from ..base.strings import composed
from ..base.structured import as_list, as_text, lookup
from .globs import is_target, rewritten
from .options import Options

DATED = re.compile(r"(\d{4}-\d\d-\d\d)(?:T[\d:.+Z-]+?)?\s*[-_]\s*(.+)")
_HUGO_DATED = re.compile(r"(\d{4}-\d\d-\d\d)(?:.\d\d.\d\d.\d\d)?[ _-]*(.*)")
_HUGO_CLEAN = re.compile(r"[\w/.-]*")
_HUGO_DATES = ("date", "publishdate", "pubdate", "published", "lastmod", "modified")
_SECTIONS = re.compile(r":sections\[(\d?|last)(:?)(\d?|last)\]")
_LETTERS = str.maketrans(
    {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "đ": "d", "ð": "d", "ł": "l", "þ": "th", "ı": "i"}
)
_NUMBERED = re.compile(r"^(?!\d+[-_.]\d)\d+\s*[-_.]+\s*(?=[^-_.\s])")
_JEKYLL_STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "ordinal": "/:categories/:year/:y_day/:title:output_ext",
    "none": "/:categories/:title:output_ext",
}


class Route(NamedTuple):
    prefix: str
    folders: list[str]
    stem: str
    values: dict[str, Any]
    options: Options

    def get(self, key: str) -> str:
        return as_text(lookup(self.values, key))


def _url(*parts: str, end: str = "/") -> str:
    path = "/".join(piece for part in parts for piece in part.split("/") if piece)
    return f"/{path}{end}" if path else "/"


def _is_letter(character: str) -> bool:
    """Unlike `\\w`, this takes in the vowel signs of Indic scripts."""
    return unicodedata.category(character)[0] in "LNM"


def _hyphenated(name: str, kept: str = "") -> str:
    return "-".join("".join(c if c in kept or _is_letter(c) else " " for c in name).split())


def slugify(name: str) -> str:
    """Latin letters lose their accents. Other scripts are kept, where Zola transliterates them."""
    letters = (
        base if (base := unicodedata.normalize("NFD", letter)[0]) < "\u0250" else letter
        for letter in name.lower()
    )
    return _hyphenated("".join(letters).translate(_LETTERS))


def _fill(pattern: str, fields: dict[str, str]) -> str:
    names = "|".join(sorted(fields, key=len, reverse=True))
    url = re.sub(f":({names})", lambda found: fields[found[1]][:255], pattern)
    return _url(url, end="/" if url.endswith("/") else "")


def _date_fields(date: str) -> dict[str, str]:
    """The parts of a date, by the names that Hugo and Jekyll give them."""
    fields = {"year": date[:4], "short_year": date[2:4], "month": date[5:7], "day": date[8:10]}
    fields |= {"i_month": fields["month"].lstrip("0"), "i_day": fields["day"].lstrip("0")}
    with contextlib.suppress(ValueError):
        day = datetime.date.fromisoformat(date[:10])
        fields |= {"monthname": f"{day:%B}", "y_day": f"{day:%j}"}
        fields["yearday"] = fields["y_day"].lstrip("0")
    return fields


def zola(route: Route) -> str:
    if route.stem == "_index" or (route.stem == "index" and not route.folders):
        return _url(route.prefix, *route.folders)
    if path := route.get("path"):
        return _url(path)
    *folders, name = route.folders if route.stem == "index" else [*route.folders, route.stem]
    if "keep_dates" not in route.options.flags and (dated := DATED.fullmatch(name)):
        name = dated[2]
    name = route.get("slug") or name
    kept = "keep_names" in route.options.flags
    return _url(route.prefix, *folders, name if kept else slugify(name) or name)


def hugo(route: Route) -> str:
    is_section = route.stem == "_index" or (route.stem == "index" and not route.folders)
    *folders, name = [*route.folders, route.stem]
    if route.stem in ("index", "_index"):
        *folders, name = folders or [""]
    date, slug = hugo_date(route)
    slug = route.get("slug") or slug
    sections = route.folders if is_section else folders
    ugly = "ugly" in route.options.flags

    def fill(pattern: str) -> str:
        title = route.get("title").replace("+", " ")
        fields = _date_fields(date) | {
            "section": "".join(sections[:1]),
            "sections": "/".join(sections),
            "title": _hugo_safe(title),
            "slug": _hugo_safe(slug or title),
            **dict.fromkeys(("filename", "contentbasename"), name),
            **dict.fromkeys(("slugorfilename", "slugorcontentbasename"), slug or name),
        }
        return _fill(_SECTIONS.sub(lambda found: _slice(sections, found), pattern), fields)

    if url := route.get("url"):
        end = "" if "." in posixpath.basename(url) else "/"
        return _url("" if url.startswith("/") else route.prefix, fill(url), end=end)
    stem = "/".join([*route.folders, route.stem])
    patterns = (pattern for target, pattern in route.options.permalinks if is_target(target, stem))
    if pattern := next(patterns, None):
        path = fill(pattern)
    else:
        path = "/".join([*folders, name if is_section else _hugo_safe(slug) or name])
        path = path if "keep_case" in route.options.flags else path.replace(" ", "-")
    url = _url(route.prefix, path, end=".html" if ugly and not is_section else "/")
    url = _hugo_safe(url)
    if "no_accents" in route.options.flags:
        letters = (c for letter in url for c in unicodedata.normalize("NFD", letter))
        url = composed("".join(c for c in letters if unicodedata.category(c) != "Mn"))
    return url if "keep_case" in route.options.flags else url.lower()


def _hugo_safe(text: str) -> str:
    if _HUGO_CLEAN.fullmatch(text):
        return text
    kept = "".join(c for c in text if c in "/._#+~@- " or _is_letter(c))
    return re.sub(r"-? [ -]*+", "-", kept.strip())


def hugo_date(route: Route) -> tuple[str, str]:
    """A page's date, and the rest of its file name where the date comes from there."""
    for key in route.options.date_keys or (":default",):
        if key == ":filename":
            name = route.folders[-1] if route.stem == "index" and route.folders else route.stem
            if dated := _HUGO_DATED.fullmatch(name):
                return dated[1], dated[2]
        for known in _HUGO_DATES if key == ":default" else (key,):
            if date := as_text(route.values.get(known)):
                return date, ""
    return "", ""


def _slice(sections: list[str], found: re.Match[str]) -> str:
    start, stop = (-1 if end == "last" else int(end) if end else None for end in found.group(1, 3))
    return "/".join(sections[start:stop] if found[2] else sections[start:][:1])


def mkdocs(route: Route) -> str:
    name = "index" if route.stem == "README" else route.stem
    if "ugly" in route.options.flags:
        return _url(route.prefix, *route.folders, name, end=".html")
    return _url(route.prefix, *route.folders, "" if name == "index" else name)


def docusaurus(route: Route) -> str:
    flags = route.options.flags
    *folders, name = [*route.folders, route.stem]
    if "keep_numbers" not in flags and route.get("parse_number_prefixes") != "false":
        *folders, name = (_NUMBERED.sub("", part) for part in (*folders, name))
    if slug := route.get("slug"):
        path, slashed = posixpath.normpath(posixpath.join("/", *folders, slug)), slug.endswith("/")
    elif route.stem.lower() in ("index", "readme", *map(str.lower, route.folders[-1:])):
        path, slashed = "/".join(folders), True
    else:
        path, slashed = "/".join([*folders, route.get("id") or name]), False
    slashed = "slash" in flags or (slashed and "no_slash" not in flags)
    return _url(route.prefix, path, end="/" * slashed)


def vitepress(route: Route) -> str:
    path = "/".join([*filter(None, route.prefix.split("/")), *route.folders, route.stem]) + ".md"
    moves = (rewritten(path, *rule) for rule in route.options.permalinks)
    folder, _, name = next(filter(None, moves), path).removesuffix(".md").rpartition("/")
    if name == "index":
        return _url(folder)
    return _url(folder, name, end="" if "clean" in route.options.flags else ".html")


def starlight(route: Route) -> str:
    parts = route.folders if route.stem == "index" else [*route.folders, route.stem]
    slugs = (re.sub(r"[^\w-]", "", part.lower().replace(" ", "-")) for part in parts)
    if slug := route.get("slug"):
        return _url(f"/{slug}".removesuffix("/index"))
    return _url(route.prefix, *slugs)


def jekyll(route: Route) -> str:
    permalinks = dict(route.options.permalinks)
    style = _JEKYLL_STYLES.get(permalinks[""], permalinks[""])
    end = "/" if style.endswith("/") else ".html" if style.endswith(("_ext", ".html")) else ""
    folders, name = [*filter(None, route.prefix.split("/")), *route.folders], route.stem
    fields = {"output_ext": ".html", "path": "/".join([*folders, name]), "basename": name}
    collection = next((f for f in folders if f[0] == "_" and f[1:] and f[1:] in permalinks), None)
    if "_posts" in folders and (dated := DATED.fullmatch(name)):
        given = as_list(route.values.get("categories") or route.values.get("category"))
        if isinstance(route.values.get("categories"), str):
            given = route.get("categories").split()
        categories = [*folders[: folders.index("_posts")], *map(as_text, given)]
        fields["categories"] = "/".join(dict.fromkeys(map(str.lower, categories)))
        fields |= _date_fields(route.get("date") or dated[1])
        name, default = dated[2], permalinks.get("posts") or style
    elif collection:
        path = "/".join([*folders[folders.index(collection) + 1 :], name])
        fields |= {"collection": collection[1:], "path": path}
        default = permalinks[collection[1:]] or f"/:collection/:path{end}"
    else:
        index = name == "index" or (name == "README" and "bare_pages" in route.options.flags)
        default = _url(*folders) if index else f"/:path{end}"
    slug = route.get("slug") or name
    fields["title"] = _hyphenated(slug, "._~!$&'()+,;=@")
    fields |= {"slug": _hyphenated(slug.lower()), "name": _hyphenated(name.lower())}
    return _fill(route.get("permalink") or default, fields)


def mdbook(route: Route) -> str:
    name = "index" if route.stem.lower() == "readme" else route.stem
    return _url(route.prefix, *route.folders, name, end=".html")


def obsidian(route: Route) -> str:
    path = route.get("permalink") or "/".join([route.prefix, *route.folders, route.stem])
    return _url(path.replace(" ", "+"), end="")
