"""The URL that each generator gives a page."""

import posixpath
import re
import unicodedata
from typing import Any, NamedTuple

from ..structured import as_list, as_text, lookup
from .configs import Options

_DATED = re.compile(r"(\d{4})-(\d\d)-(\d\d)(?:T[\d:.+Z-]+?)?\s*[-_]\s*(.+)")
_NUMBERED = re.compile(r"^(?!\d+[-_.]\d)\d+\s*[-_.]+\s*(?=[^-_.\s])")
_JEKYLL_STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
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


def slugify(name: str) -> str:
    letters = (c for c in unicodedata.normalize("NFD", name) if not "\u0300" <= c <= "\u036f")
    return re.sub(r"[\W_]+", "-", unicodedata.normalize("NFC", "".join(letters)).lower()).strip("-")


def _fill(pattern: str, fields: dict[str, str]) -> str:
    names = "|".join(sorted(fields, key=len, reverse=True))
    url = re.sub(f":({names})", lambda found: fields[found[1]], pattern)
    return _url(url, end="/" if url.endswith("/") else "")


def _date_fields(date: str) -> dict[str, str]:
    return {"year": date[:4], "month": date[5:7], "day": date[8:10]}


def zola(route: Route) -> str:
    if route.stem == "_index" or (route.stem == "index" and not route.folders):
        return _url(route.prefix, *route.folders)
    if path := route.get("path"):
        return _url(path)
    *folders, name = route.folders if route.stem == "index" else [*route.folders, route.stem]
    if "keep_dates" not in route.options.flags and (dated := _DATED.fullmatch(name)):
        name = dated[4]
    name = route.get("slug") or name
    kept = "keep_names" in route.options.flags
    return _url(route.prefix, *folders, name if kept else slugify(name) or name)


def hugo(route: Route) -> str:
    if url := route.get("url"):
        end = "" if "." in posixpath.basename(url) else "/"
        return _url("" if url.startswith("/") else route.prefix, url, end=end)
    if route.stem == "_index" or (route.stem == "index" and not route.folders):
        url = _url(route.prefix, *route.folders)
    else:
        *folders, name = route.folders if route.stem == "index" else [*route.folders, route.stem]
        slug = route.get("slug")
        if pattern := dict(route.options.permalinks).get(folders[0] if folders else "/"):
            fields = _date_fields(route.get("date")) | {
                "section": "".join(folders[:1]),
                "sections": "/".join(folders),
                "title": route.get("title"),
                "slug": slug or route.get("title"),
                **dict.fromkeys(("filename", "contentbasename"), name),
                **dict.fromkeys(("slugorfilename", "slugorcontentbasename"), slug or name),
            }
            url = _url(route.prefix, _fill(pattern, fields))
        else:
            end = ".html" if "ugly" in route.options.flags else "/"
            url = _url(route.prefix, *folders, slug or name, end=end)
    url = re.sub(r"[^\w/.#+~@-]", "", re.sub(r"\s+", "-", url))
    return url if "keep_case" in route.options.flags else url.lower()


def mkdocs(route: Route) -> str:
    name = "index" if route.stem == "README" else route.stem
    if "ugly" in route.options.flags:
        return _url(route.prefix, *route.folders, name, end=".html")
    return _url(route.prefix, *route.folders, "" if name == "index" else name)


def docusaurus(route: Route) -> str:
    *folders, name = (_NUMBERED.sub("", part) for part in (*route.folders, route.stem))
    end = "/" if "slash" in route.options.flags else ""
    if slug := route.get("slug"):
        path = posixpath.normpath(posixpath.join("/", *folders, slug))
        return _url(route.prefix, path, end="/" if slug.endswith("/") else end)
    if route.stem.lower() in ("index", "readme", *map(str.lower, route.folders[-1:])):
        return _url(route.prefix, *folders)
    return _url(route.prefix, *folders, route.get("id") or name, end=end)


def vitepress(route: Route) -> str:
    if route.stem == "index":
        return _url(*route.folders)
    return _url(*route.folders, route.stem, end="" if "clean" in route.options.flags else ".html")


def starlight(route: Route) -> str:
    parts = route.folders if route.stem == "index" else [*route.folders, route.stem]
    slugs = (re.sub(r"[^\w-]", "", part.lower().replace(" ", "-")) for part in parts)
    return _url(route.get("slug") or "/".join(slugs))


def jekyll(route: Route) -> str:
    permalinks = dict(route.options.permalinks)
    style = _JEKYLL_STYLES.get(permalinks[""], permalinks[""])
    end = "/" if style.endswith("/") else ".html" if style.endswith(("_ext", ".html")) else ""
    name = route.stem
    fields = {"output_ext": ".html", "path": "/".join([*route.folders, name]), "basename": name}
    if "_posts" in route.folders and (dated := _DATED.fullmatch(name)):
        given = as_list(route.values.get("categories") or route.values.get("category"))
        categories = [*route.folders[: route.folders.index("_posts")], *map(as_text, given)]
        fields["categories"] = "/".join(" ".join(categories).lower().split())
        fields |= _date_fields(route.get("date") or name)
        name, default = dated[4], permalinks.get("posts") or style
    elif route.folders and (collection := route.folders[0][1:]) in permalinks:
        fields |= {"collection": collection, "path": fields["path"].partition("/")[2]}
        default = permalinks[collection] or f"/:collection/:path{end}"
    else:
        default = _url(*route.folders) if name == "index" else f"/:path{end}"
    fields |= dict.fromkeys(("title", "slug", "name"), route.get("slug") or name.replace(" ", "-"))
    return _fill(route.get("permalink") or default, fields)


def mdbook(route: Route) -> str:
    name = "index" if route.stem.lower() == "readme" else route.stem
    return _url(*route.folders, name, end=".html")


def obsidian(route: Route) -> str:
    path = route.get("permalink") or "/".join([*route.folders, route.stem])
    return _url(path.replace(" ", "+"), end="")
