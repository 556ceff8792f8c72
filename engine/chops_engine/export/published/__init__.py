"""The files that visitors fetch, written and read. docs/runtime.md describes them."""

from .manifest import MANIFEST
from .reader import PublishedSearcher, open_published
from .writer import published_files

__all__ = ["MANIFEST", "PublishedSearcher", "open_published", "published_files"]
