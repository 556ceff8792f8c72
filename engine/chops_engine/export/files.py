"""The HTML files of a built site, and the URLs at which a static host serves them."""

import os
import re
from pathlib import Path

from ..base.errors import ChopsError, Unreadable
from ..base.strings import composed

PAGE_BYTES = 64 * 2**20

_EXTENSIONS = (".html", ".htm")
_INDEX = re.compile(r"/index\.html?$")
_ROUTE_END = re.compile(r"(?:/index)?\.html?$|/+$")
_NO_PAGE = {
    "it is an error page": re.compile(r"(?:/[a-z]{2}(?:-\w+)?)?/(?:404|500|50x)|.*/404\.html"),
    "it is the theme's search page": re.compile(r"(?:/[a-z]{2}(?:-\w+)?)?/search\.html"),
    "it is part of Sphinx's own indexes": re.compile(
        r".*/(?:_(?:modules|static|downloads)(?:/.*)?|genindex(?:-[^/]+)?|\w+-modindex)"
    ),
}


def require_folder(built: Path) -> None:
    if not built.is_dir():
        cause = "it is not a folder" if built.exists() else "there is no such folder"
        raise ChopsError(f"{built}: {cause}; build the site first, and name the generator's output")


def html_files(built: Path) -> list[str]:
    """Paths from `built`, in order. Links are not followed: each repeats a page or leaves."""
    found: list[str] = []
    folders = [""]
    while folders:
        folder = folders.pop()
        try:
            with os.scandir(built / folder) as entries:
                for entry in entries:
                    if entry.name.startswith(".") or entry.is_symlink():
                        continue
                    if entry.is_dir():
                        folders.append(f"{folder}{entry.name}/")
                    elif entry.name.lower().endswith(_EXTENSIONS) and entry.is_file():
                        found.append(folder + entry.name)
        except OSError as error:
            raise ChopsError(f"{built / folder}: cannot list it: {error.strerror}") from None
    return sorted(found)


def read_file(built: Path, file: str) -> bytes:
    try:
        file.encode()
        with open(built / file, "rb") as stream:
            if os.fstat(stream.fileno()).st_size > PAGE_BYTES:
                raise Unreadable(f"it is over the limit of {PAGE_BYTES // 2**20} MiB")
            return stream.read()
    except UnicodeEncodeError:
        raise Unreadable("its file name is not UTF-8") from None
    except OSError as error:
        raise Unreadable(error.strerror or str(error)) from None


def url_of(file: str) -> str:
    """From the site's root, and not percent-encoded."""
    return _INDEX.sub("/", f"/{file}")


def route_of(url: str) -> str:
    """One name for `/a`, `/a/`, `/a.html` and `/a/index.html`; blank for the home page."""
    return _ROUTE_END.sub("", composed(url))


def why_no_page(url: str) -> str:
    """Why the file at this URL, which no author wrote, is not for visitors to find."""
    names = (route_of(url), url)
    return next((why for why, rule in _NO_PAGE.items() if any(map(rule.fullmatch, names))), "")
