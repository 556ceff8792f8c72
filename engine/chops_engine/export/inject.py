"""Adds the search box to built pages, changing no other byte of them."""

import codecs
import functools
import html
import os
import re
import shutil
import tomllib
from collections.abc import Collection, Mapping
from importlib import resources
from pathlib import Path
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser as Document

from ..base.errors import Unreadable
from ..base.progress import Report, counting
from ..pages.html import is_redirect, parse_html
from .files import html_files, read_file
from .folder import FOLDER
from .themes import placing

SCRIPT, STYLES = "box.js", "themes.css"

_OPENING, _CLOSING = "<!--chops-->", "<!--/chops-->"
_INJECTED = re.compile(rf"{_OPENING}(?:(?!<!--).)*{_CLOSING}".encode(), re.S)
_PAGE_END = re.compile(rb"</body\s*>(?:\s|</html\s*>|<!--(?:(?!-->).)*+-->)*+\Z", re.I | re.S)
_OWN_ASSETS = "link[rel=stylesheet][href^='/'], script[src^='/']"


def asset(name: str) -> bytes:
    return (resources.files(__package__) / "assets" / name).read_bytes()


def inject(built: Path, searchable: Collection[str], report: Report) -> tuple[int, dict[str, str]]:
    """Returns how many pages now have the box, and why each file that failed did."""
    done, failed = 0, {}
    for file in counting(report, "Adding the search box", html_files(built)):
        try:
            before = read_file(built, file)
            after = _with_box(before, built, file, file in searchable)
            if after is not None and after != before:
                _replace(built / file, after)
            done += after is not None
        except (Unreadable, OSError) as error:
            failed[file] = getattr(error, "strerror", None) or str(error)
    return done, failed


def _with_box(data: bytes, built: Path, file: str, is_searchable: bool) -> bytes | None:
    """None for a file that no visitor reads as a page: a redirect, a frame or a fragment."""
    data = _INJECTED.sub(b"", data)
    document = parse_html(data)
    if not is_searchable and (document.css_first("head > title") is None or is_redirect(document)):
        return None
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise Unreadable("it is UTF-16; save it as UTF-8")
    folder = html.escape(f"{_site_root(document, built, file)}{FOLDER}")
    tags = []
    if document.css_first("chops-search") is None:  # The site has not placed a box itself.
        language = document.root.attributes.get("lang") if document.root else ""
        attributes = {**placing(document), **_texts(language or "")}
        listed = "".join(f' {name}="{html.escape(value)}"' for name, value in attributes.items())
        if "theme" in attributes:
            tags.append(f'<link rel="stylesheet" href="{folder}/{STYLES}">')
        tags.append(f"<chops-search{listed}></chops-search>")
    if document.css_first(f"script[src$='{FOLDER}/{SCRIPT}']") is None:
        tags.append(f'<script type="module" src="{folder}/{SCRIPT}"></script>')
    if not tags:
        return data
    # In ASCII, which reads the same whatever the page's encoding.
    added = "".join([_OPENING, *tags, _CLOSING]).encode("ascii", "xmlcharrefreplace")
    at = end.start() if (end := _PAGE_END.search(data)) else len(data)
    return data[:at] + added + data[at:]


def _site_root(document: Document, built: Path, file: str) -> str:
    """The way from a page to the site's root, given as the page gives the way to its own assets.

    A page with absolute links may be served as `/a` for `a/index.html`, or anywhere for a 404,
    and a relative link would then miss.
    """
    for node in document.css(_OWN_ASSETS):
        url = node.attributes.get("href") or node.attributes.get("src") or ""
        if (root := _root_of_asset(built, re.split("[?#]", url)[0])) is not None:
            return root
    if (base := document.css_first("base[href]")) and (href := base.attributes.get("href")):
        return href if href.endswith("/") else href.rpartition("/")[0] + "/"
    return "../" * file.count("/") or "./"


def _root_of_asset(built: Path, path: str) -> str | None:
    parts = [] if path.startswith("//") else path.split("/")
    for depth in range(1, len(parts)):
        if os.path.isfile(built / unquote("/".join(parts[depth:])).lstrip("/")):
            return "/".join(parts[:depth]) + "/"
    return None


@functools.cache
def _texts(language: str) -> Mapping[str, str]:
    """The box's texts in a page's language. English is built in."""
    known = tomllib.loads(asset("texts.toml").decode())
    code = language.lower().replace("_", "-")
    is_traditional = code.startswith(("zh-hant", "zh-tw", "zh-hk"))
    texts = known.get("zh-hant" if is_traditional else code.partition("-")[0], {})
    return {f"text-{name}": text for name, text in texts.items()}


def _replace(file: Path, data: bytes) -> None:
    temporary = file.with_name(f".chops-{os.getpid()}.tmp")
    try:
        temporary.write_bytes(data)
        shutil.copymode(file, temporary)
        temporary.replace(file)
    finally:
        temporary.unlink(missing_ok=True)
