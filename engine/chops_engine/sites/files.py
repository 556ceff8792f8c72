"""The other files of a site, as one of its pages sees them."""

import functools
import posixpath
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import Any, TypeVar

from ..base.errors import Malformed, Unreadable
from ..base.paths import is_markdown, under
from ..base.strings import composed
from ..base.structured import as_table, load_yaml
from ..pages import front_matter
from ..storage.tree import Tree

_T = TypeVar("_T")


class SiteFiles:
    """Holds for one set of paths, until a file in `consulted` changes."""

    def __init__(self, tree: Tree, paths: Collection[str], tops: Sequence[str]) -> None:
        """`paths` are the files that a walk of `tops` lists."""
        self.tree = tree
        self.paths = paths
        self.consulted: set[str] = set()
        self.looked_outside = False
        """Whether a folder was listed that the walk does not cover."""
        self._tops = tops
        self._remembered: dict[tuple[object, ...], Any] = {}

    def once(self, compute: Callable[..., _T], *arguments: object) -> _T:
        """`compute(self, *arguments)`, which many pages may ask for."""
        key = (compute, *arguments)
        if key not in self._remembered:
            self._remembered[key] = compute(self, *arguments)
        value: _T = self._remembered[key]
        return value

    @functools.cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        names = defaultdict(list)
        for path in sorted(self.paths):
            folder, _, name = path.rpartition("/")
            names[folder].append(name)
        return names

    @functools.cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in sorted(filter(is_markdown, self.paths), key=lambda p: (p.count("/"), p)):
            paths[composed(posixpath.splitext(posixpath.basename(path))[0]).lower()].append(path)
        return paths

    def names(self, folder: str) -> list[str]:
        """The files in a folder, which lies above the walk when `content` narrows the site."""
        if folder not in self._by_folder:
            walked = any(under(folder, top) for top in self._tops)
            self.looked_outside |= not walked
            self._by_folder[folder] = [] if walked else self.tree.names(folder, "file")
        return self._by_folder[folder]

    def named(self, stem: str) -> list[str]:
        """The pages with this name in any folder, the shallowest first."""
        return self._by_stem.get(stem.lower(), [])

    def text(self, path: str) -> str:
        """Blank for a file that is missing or unreadable. A page reports that itself."""
        self.consulted.add(path)
        try:
            return composed(self.tree.read(path, listed=path in self.paths) or "")
        except Unreadable:
            return ""

    def front_matter(self, path: str, key: str, unfenced: str = "") -> dict[str, Any]:
        """A page's front matter, which is parsed only if it may hold `key`."""
        text = self.text(path).replace("\xa0", " ")
        return front_matter.split(text, unfenced).values if key in text.lower() else {}

    def table(self, path: str) -> dict[str, Any]:
        """A YAML or JSON file's table."""
        try:
            return as_table(load_yaml(self.text(path)))
        except Malformed:
            return {}
