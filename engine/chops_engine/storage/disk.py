"""The workspace's files, as saved or as an editor holds them. Nothing outside the root is read."""

import os
import stat
from collections.abc import Sequence
from pathlib import Path

from ..base.errors import Unreadable
from ..base.paths import join, parents
from ..base.strings import check_size, decode
from .patterns import Patterns
from .tree import Entry, Kind, Listing, Tree, is_listed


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


class Disk(Tree):
    """The files under a root, with unsaved buffers laid over them."""

    def __init__(self, root: Path, buffers: dict[str, str] | None = None) -> None:
        super().__init__()
        self.root = root
        self.buffers = {} if buffers is None else buffers
        self._tracked: set[str] | None = None

    def source(self, path: str, *, listed: bool = False) -> str | None:
        if (text := self.buffers.get(path)) is not None:
            check_size(len(text))
            return text.removeprefix("\ufeff")
        full = f"{self.root}/{path}"
        try:
            info = os.stat(full)
            if not stat.S_ISREG(info.st_mode) or (not listed and self.resolve(path) is None):
                return None
            check_size(info.st_size)
            with open(full, "rb", buffering=0) as file:
                return decode(file.read())
        except (FileNotFoundError, NotADirectoryError, ValueError):
            return None
        except OSError as error:
            raise Unreadable(str(error.strerror).lower()) from None

    def resolve(self, path: str) -> str | None:
        return _resolved(self.root, path)

    def kind(self, path: str) -> Kind | None:
        if path in self.buffers:
            return "file"
        try:
            mode = os.stat(os.path.join(self.root, path)).st_mode
        except (OSError, ValueError):
            return None
        if self.resolve(path) is None:
            return None
        return "folder" if stat.S_ISDIR(mode) else "file" if stat.S_ISREG(mode) else None

    def entries(self, folder: str) -> list[Entry]:
        return sorted(map(_entry, os.scandir(self.root / folder)))

    def is_tracked(self, path: str) -> bool:
        if self._tracked is None:
            from .git import tracked

            in_git = any(os.path.lexists(top / ".git") for top in (self.root, *self.root.parents))
            saved = not any(path.endswith(".gitignore") for path in self.buffers)
            files = tracked(self.root, only_ignored=saved) if in_git else []
            self._tracked = {place for file in files for place in (file, *parents(file))}
        return path in self._tracked

    def _ignore_file(self, folder: str) -> str:
        try:
            return self.read(join(folder, ".gitignore")) or ""
        except Unreadable:
            return ""

    def walk(self, tops: Sequence[str], exclude: Patterns | None) -> Listing:
        self._tracked = None
        return super().walk(tops, exclude)

    def stamp(self, path: str) -> str | None:
        """The mark of a regular file that is reached through no link."""
        try:
            info = os.lstat(self.root / path)
        except OSError:
            return None
        plain = stat.S_ISREG(info.st_mode) and self.resolve(path) == path
        return _stamp(info) if plain else None


class OpenFiles(Disk):
    """Only the files that an editor has open, for a folder that nobody asked us to read."""

    def walk(self, tops: Sequence[str], exclude: Patterns | None) -> Listing:
        return Listing()

    def stamp(self, path: str) -> str | None:
        return None


def _entry(found: os.DirEntry[str]) -> Entry:
    name, is_link = found.name, found.is_symlink()
    try:
        if found.is_file():
            return Entry(name, "file", is_link, _stamp(found.stat()) if is_listed(name) else "")
        return Entry(name, "folder" if found.is_dir() else None, is_link, "")
    except OSError:  # A loop of links, or gone since it was listed.
        return Entry(name, None, is_link, "")


def _stamp(info: os.stat_result) -> str:
    return f"{info.st_mtime_ns}:{info.st_ctime_ns}:{info.st_size}"
