"""A tree of files, on disk or at a revision, and the walk that finds the pages in it."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..base import limits
from ..base.paths import is_markdown, join, parents, under
from ..base.strings import decode, normalise
from .patterns import Patterns, compile_patterns

FOLDER_SETTINGS = (".meta.yml", "_category_.json", "_category_.yml", "_category_.yaml")
"""Files in which a generator finds settings for the pages of a folder."""
NEVER_READ = frozenset(("node_modules", ".git"))

Kind = Literal["file", "folder"]


def is_listed(path: str) -> bool:
    """Whether a walk lists a file of this name."""
    return is_markdown(path) or path.rpartition("/")[2] in FOLDER_SETTINGS


class Entry(NamedTuple):
    name: str
    kind: Kind | None
    """What it is, or links to; None for a device or a link to nothing."""
    is_link: bool
    stamp: str
    """For a listed file, a mark that changes when its content may have."""


@dataclass
class Listing:
    """What a walk found."""

    stamps: dict[str, str] = field(default_factory=dict)
    """Files, each with a mark that changes when its content may have."""
    skipped: dict[str, str] = field(default_factory=dict)
    """Files and folders that were passed over, with the reason."""
    follows_links: bool = False
    refused_links: list[str] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)
    denied: dict[str, str] = field(default_factory=dict)


class Tree(ABC):
    """The files under a root. Nothing outside it is read."""

    def __init__(self) -> None:
        self._ignores: dict[str, Patterns | None] = {}

    @abstractmethod
    def source(self, path: str, *, listed: bool = False) -> str | None:
        """A file's text with its own line ends, or None if there is no such file.

        A `listed` path comes from a walk, which has already checked where links lead.
        Raises `Unreadable`.
        """

    @abstractmethod
    def resolve(self, path: str) -> str | None:
        """`path` with its links resolved, or None when it leads outside."""

    @abstractmethod
    def kind(self, path: str) -> Kind | None:
        """What lies at `path`, following links."""

    @abstractmethod
    def entries(self, folder: str) -> list[Entry]:
        """What a folder inside the root holds, by name. Raises `OSError`."""

    @abstractmethod
    def is_tracked(self, path: str) -> bool:
        """For a path that a `.gitignore` matches, whether git tracks it or a file in it."""

    def read(self, path: str, *, listed: bool = False) -> str | None:
        text = self.source(path, listed=listed)
        return text and normalise(text)

    def exists(self, path: str) -> bool:
        return self.kind(path) is not None

    def names(self, folder: str, kind: Kind | None = None) -> list[str]:
        """The names in a folder, of one kind if given; none if it cannot be listed."""
        try:
            entries = self.entries(folder) if self.kind(folder) == "folder" else []
        except OSError:
            return []
        return [entry.name for entry in entries if kind in (None, entry.kind)]

    def folders(self, folder: str) -> list[str]:
        return self.names(folder, "folder")

    def ignored(self, path: str, exclude: Patterns | None, top: str = "") -> str | None:
        """Why a walk from the folder `top` would not reach the file `path`, or None."""
        parts = path.split("/")
        for depth in range(top.count("/") + 2 if top else 1, len(parts) + 1):
            if reason := self._rule("/".join(parts[:depth]), depth < len(parts), exclude, top):
                return reason
        return None

    def _rule(self, path: str, is_folder: bool, exclude: Patterns | None, top: str) -> str | None:
        folder, _, name = path.rpartition("/")
        if name == "node_modules":
            return "dependencies are never read"
        if name.startswith(".") and name not in FOLDER_SETTINGS:
            return "its name starts with a dot"
        slash = "/" if is_folder else ""
        if exclude and exclude.match_file(path + slash):
            return "it matches 'exclude'"
        while True:
            if patterns := self._gitignore(folder):
                start = len(folder) + 1 if folder else 0
                verdict = patterns.verdict(path[start:] + slash)
                # A content folder that git ignores as a whole is still the site's content.
                if verdict and len(folder) < len(top) and patterns.match_file(top[start:] + "/"):
                    return None
                if verdict is not None:
                    ignored = verdict and not self.is_tracked(path)
                    return f"it matches {join(folder, '.gitignore')}" if ignored else None
            if not folder:
                return None
            folder = folder.rpartition("/")[0]

    def _gitignore(self, folder: str) -> Patterns | None:
        if folder not in self._ignores:
            self._ignores[folder] = compile_patterns(self._ignore_file(folder).split("\n"))
        return self._ignores[folder]

    def _ignore_file(self, folder: str) -> str:
        """A folder's `.gitignore`, in a tree that holds files which git does not track."""
        return ""

    def walk(self, tops: Sequence[str], exclude: Patterns | None) -> Listing:
        """Find the Markdown under `tops`, entering no ignored folder and nothing twice."""
        self._ignores.clear()
        listing = Listing()
        links = _Links(self, tops, listing)
        for top in tops:
            nested = any(other != top and under(top, other) for other in tops)
            real = self.resolve(top)
            if nested or real is None or self.kind(top) != "folder":
                continue
            pending = [(top, real)]
            while pending:
                folder, real = pending.pop()
                for name, kind, is_link, stamp in self._enter(folder, listing):
                    is_folder = kind == "folder"
                    if not (stamp or is_folder or is_listed(name)):
                        continue
                    path = f"{folder}/{name}" if folder else name
                    target = path if real == folder else join(real, name)
                    reason = self._rule(path, is_folder, exclude, top)
                    if not reason and (is_link or real != folder):
                        target, reason = links.follow(path, target, is_link)
                    if reason:
                        listing.skipped[path + "/" * is_folder] = reason
                    elif is_folder:
                        pending.append((path, target))
                    elif stamp:
                        listing.stamps[path] = stamp
        return listing

    def _enter(self, folder: str, listing: Listing) -> list[Entry]:
        try:
            entries = self.entries(folder)
        except OSError as error:
            if not isinstance(error, FileNotFoundError):
                listing.denied[folder] = str(error.strerror).lower()
            return []
        listing.folders.append(folder)
        return entries


class _Links:
    """Decides which links one walk follows, so that each file is listed by one path."""

    def __init__(self, tree: Tree, tops: Sequence[str], listing: Listing) -> None:
        self._tree = tree
        self._listing = listing
        self._claimed = {real for top in tops if (real := tree.resolve(top)) is not None}
        self._above = {folder for top in self._claimed for folder in parents(top)}

    def follow(self, path: str, real: str, is_link: bool) -> tuple[str, str | None]:
        """Where a link, or an entry of a linked folder, leads, and any reason not to go."""
        target = self._tree.resolve(real) if is_link else real
        if target is None:
            reason = "it links to a place outside the workspace"
        elif target in self._claimed or (
            is_link and (target in self._above or not self._claimed.isdisjoint(parents(target)))
        ):
            reason = f"it links to {target or '.'}, which overlaps what is already read"
        elif not is_link:
            return target, None
        elif not NEVER_READ.isdisjoint(target.split("/")):
            reason = f"it links to {target}, which is never read"
        else:
            self._claimed.add(target)
            self._listing.follows_links = True
            kind = self._tree.kind(target)
            self._listing.folders.append(target if kind == "folder" else join(target, ".."))
            return target, None if kind else "it links to nothing"
        self._listing.refused_links.append(path)
        return real, reason


class StoredTree(Tree):
    """A tree that is known in full, as a commit's is."""

    def __init__(
        self, files: Mapping[str, str], links: Mapping[str, str], load: Callable[[str], bytes]
    ) -> None:
        """`files` gives each file's stamp, `links` each link's text, and `load` a file's bytes."""
        super().__init__()
        self._files = files
        self._links = links
        self._load = load
        self._folders: dict[str, set[str]] = defaultdict(set, {"": set()})
        for path in (*files, *links):
            while path:
                path, _, name = path.rpartition("/")
                known = path in self._folders
                self._folders[path].add(name)
                if known:
                    break

    def source(self, path: str, *, listed: bool = False) -> str | None:
        real = self.resolve(path)
        return decode(self._load(real)) if real is not None and real in self._files else None

    def resolve(self, path: str) -> str | None:
        if path in self._files:
            return path
        if path.startswith("/"):
            return None
        done: list[str] = []
        pending, hops = path.split("/")[::-1], 0
        while pending:
            name = pending.pop()
            if name == "..":
                if not done:
                    return None
                done.pop()
            elif (target := self._links.get("/".join([*done, name]))) is not None:
                if target.startswith("/") or (hops := hops + 1) > limits.NESTING:
                    return None
                pending += target.split("/")[::-1]
            elif name not in ("", "."):
                done.append(name)
        return "/".join(done)

    def kind(self, path: str) -> Kind | None:
        real = self.resolve(path)
        return "file" if real in self._files else "folder" if real in self._folders else None

    def entries(self, folder: str) -> list[Entry]:
        real = self.resolve(folder)
        if real is None or real not in self._folders:
            raise FileNotFoundError(folder)
        entries = []
        for name in sorted(self._folders[real]):
            path = f"{real}/{name}" if real else name
            stamp = self._files.get(self.resolve(path) or "", "") if is_listed(name) else ""
            entries.append(Entry(name, self.kind(path), path in self._links, stamp))
        return entries

    def is_tracked(self, path: str) -> bool:
        return True
