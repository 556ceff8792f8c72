"""The workspace's files, as saved or as an editor holds them. Nothing outside the root is read."""

import contextlib
import os
import stat
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ..base.errors import Unreadable
from ..base.paths import is_markdown, join, parents, under
from ..base.strings import check_size, decode, normalise
from .patterns import compile_patterns

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

FOLDER_DEFAULTS = ".meta.yml"
_NEVER_READ = ("node_modules", ".git")


def within(root: Path, path: str) -> str | None:
    """`path` from the root with links resolved, or None when it leads outside."""
    return _resolved(root, path.replace("\\", "/"))


def _resolved(root: Path, path: str) -> str | None:
    """As `within`, for a name on disk, where a backslash may be a letter like any other."""
    try:
        real = Path(os.path.realpath(root / path))
    except (OSError, ValueError, RecursionError):
        return None
    return join("", real.relative_to(root).as_posix()) if real.is_relative_to(root) else None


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


class Disk:
    """The files under a root, with unsaved buffers laid over them."""

    def __init__(self, root: Path, buffers: dict[str, str] | None = None) -> None:
        self.root = root
        self.buffers = {} if buffers is None else buffers
        self._ignores: dict[str, GitIgnoreSpec | None] = {}

    def source(self, path: str, *, listed: bool = False) -> str | None:
        """A file's text with its own line ends, or None if there is no such file.

        A `listed` path comes from a walk, which has already checked where links lead.
        """
        if (text := self.buffers.get(path)) is not None:
            check_size(len(text))
            return text.removeprefix("\ufeff")
        if not listed and _resolved(self.root, path) is None:
            return None
        full = f"{self.root}/{path}"
        try:
            info = os.stat(full)
            if not stat.S_ISREG(info.st_mode):
                return None
            check_size(info.st_size)
            with open(full, "rb", buffering=0) as file:
                return decode(file.read())
        except (FileNotFoundError, NotADirectoryError, ValueError):
            return None
        except OSError as error:
            raise Unreadable(str(error.strerror).lower()) from None

    def read(self, path: str, *, listed: bool = False) -> str | None:
        text = self.source(path, listed=listed)
        return text and normalise(text)

    def stamp(self, path: str) -> str | None:
        """The mark of a regular file that is reached through no link."""
        try:
            info = os.lstat(self.root / path)
        except OSError:
            return None
        plain = stat.S_ISREG(info.st_mode) and _resolved(self.root, path) == path
        return _stamp(info) if plain else None

    def ignored(self, path: str, exclude: "GitIgnoreSpec | None", top: str = "") -> str | None:
        """Why a walk from the folder `top` would not reach the file `path`, or None."""
        parts = path.split("/")
        for depth in range(top.count("/") + 2 if top else 1, len(parts) + 1):
            if reason := self._rule("/".join(parts[:depth]), depth < len(parts), exclude, top):
                return reason
        return None

    def _rule(
        self, path: str, is_folder: bool, exclude: "GitIgnoreSpec | None", top: str
    ) -> str | None:
        folder, _, name = path.rpartition("/")
        if name == "node_modules":
            return "dependencies are never read"
        if name.startswith(".") and name != FOLDER_DEFAULTS:
            return "its name starts with a dot"
        slash = "/" if is_folder else ""
        if exclude and exclude.match_file(path + slash):
            return "it matches 'exclude'"
        while True:
            if spec := self._gitignore(folder):
                start = len(folder) + 1 if folder else 0
                verdict = spec.check_file(path[start:] + slash).include
                # A content folder that git ignores as a whole is still the site's content.
                if verdict and len(folder) < len(top) and spec.match_file(top[start:] + "/"):
                    return None
                if verdict is not None:
                    return f"it matches {join(folder, '.gitignore')}" if verdict else None
            if not folder:
                return None
            folder = folder.rpartition("/")[0]

    def _gitignore(self, folder: str) -> "GitIgnoreSpec | None":
        if folder not in self._ignores:
            path = join(folder, ".gitignore")
            try:
                text = self.read(path) if os.path.lexists(f"{self.root}/{path}") else None
            except Unreadable:
                text = None
            self._ignores[folder] = compile_patterns((text or "").split("\n"))
        return self._ignores[folder]

    def walk(self, tops: Sequence[str], exclude: "GitIgnoreSpec | None") -> Listing:
        """Find the Markdown under `tops`, entering no ignored folder and nothing twice."""
        self._ignores.clear()
        listing = Listing()
        links = _Links(self.root, tops, listing)
        for top in tops:
            nested = any(other != top and under(top, other) for other in tops)
            real = _resolved(self.root, top)
            if nested or real is None or not os.path.isdir(self.root / top):
                continue
            pending = [(top, real)]
            while pending:
                folder, real = pending.pop()
                for entry in self._entries(folder, listing):
                    is_folder = os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()
                    if not (is_folder or is_markdown(entry.name) or entry.name == FOLDER_DEFAULTS):
                        continue
                    path = f"{folder}/{entry.name}" if folder else entry.name
                    target = path if real == folder else join(real, entry.name)
                    reason = self._rule(path, is_folder, exclude, top)
                    if not reason and (entry.is_symlink() or real != folder):
                        target, reason = links.follow(path, target, entry.is_symlink())
                    if reason:
                        listing.skipped[path + "/" * is_folder] = reason
                    elif is_folder:
                        pending.append((path, target))
                    elif entry.is_file():
                        with contextlib.suppress(OSError):  # Gone since it was listed.
                            listing.stamps[path] = _stamp(entry.stat())
        return listing

    def _entries(self, folder: str, listing: Listing) -> list[os.DirEntry[str]]:
        try:
            entries = sorted(os.scandir(self.root / folder), key=lambda entry: entry.name)
        except OSError as error:
            if not isinstance(error, FileNotFoundError):
                listing.denied[folder] = str(error.strerror).lower()
            return []
        listing.folders.append(folder)
        return entries


class _Links:
    """Decides which links one walk follows, so that each file is listed by one path."""

    def __init__(self, root: Path, tops: Sequence[str], listing: Listing) -> None:
        self._root = root
        self._listing = listing
        self._claimed = {real for top in tops if (real := _resolved(root, top)) is not None}
        self._above = {folder for top in self._claimed for folder in parents(top)}

    def follow(self, path: str, real: str, is_link: bool) -> tuple[str, str | None]:
        """Where a link, or an entry of a linked folder, leads, and any reason not to go."""
        target = _resolved(self._root, real) if is_link else real
        if target is None:
            reason = "it links to a place outside the workspace"
        elif target in self._claimed or (
            is_link and (target in self._above or not self._claimed.isdisjoint(parents(target)))
        ):
            reason = f"it links to {target or '.'}, which overlaps what is already read"
        elif not is_link:
            return target, None
        elif any(name in _NEVER_READ for name in target.split("/")):
            reason = f"it links to {target}, which is never read"
        else:
            self._claimed.add(target)
            self._listing.follows_links = True
            is_folder = os.path.isdir(self._root / target)
            self._listing.folders.append(target if is_folder else join(target, ".."))
            dangling = not os.path.exists(self._root / target)
            return target, "it links to nothing" if dangling else None
        self._listing.refused_links.append(path)
        return real, reason


class OpenFiles(Disk):
    """Only the files that an editor has open, for a folder that nobody asked us to read."""

    def walk(self, tops: Sequence[str], exclude: "GitIgnoreSpec | None") -> Listing:
        return Listing()

    def stamp(self, path: str) -> str | None:
        return None


def _stamp(info: os.stat_result) -> str:
    return f"{info.st_mtime_ns}:{info.st_ctime_ns}:{info.st_size}"
