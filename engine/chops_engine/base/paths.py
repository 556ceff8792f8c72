"""Paths from the root, with forward slashes."""

import posixpath
from collections.abc import Iterator

MARKDOWN = (".md", ".markdown", ".mdx", ".mdown", ".mkd", ".mkdn", ".mkdown")


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN)


def under(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies in it. The root is ""."""
    return not folder or path == folder or path.startswith(folder + "/")


def parents(path: str) -> Iterator[str]:
    """The folders that hold `path`, from the nearest to the root."""
    while path:
        path = path.rpartition("/")[0]
        yield path


def join(folder: str, name: str) -> str:
    path = posixpath.normpath(posixpath.join(folder, name))
    return "" if path == "." else path
