"""The former names of `reader.py`, for callers that have not moved yet."""

from collections.abc import Callable, Collection

from ..storage.tree import FOLDER_SETTINGS, StoredTree
from .layout import Layout
from .reader import SiteReader


def shapes_others(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    return name in FOLDER_SETTINGS or name.startswith(("summary.", "_index.", "index.", "readme."))


class _Callback(StoredTree):
    def __init__(self, paths: Collection[str], read: Callable[[str], str | None]) -> None:
        super().__init__(dict.fromkeys(paths, ""), {}, lambda _: b"")
        self._read = read

    def source(self, path: str, *, listed: bool = False) -> str | None:
        return self._read(path)


class Site(SiteReader):
    def __init__(
        self, layout: Layout, paths: Collection[str], read: Callable[[str], str | None]
    ) -> None:
        super().__init__(layout, _Callback(paths, read), paths)
