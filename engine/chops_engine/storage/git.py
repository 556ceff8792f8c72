"""Reads revisions with plumbing commands, which run no hook, filter or helper of a repository."""

import contextlib
import functools
import os
import posixpath
import subprocess
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..base.errors import ChopsError
from ..base.paths import join
from .tree import StoredTree

# A partial clone would fetch missing objects through whatever command its config names.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_OPTIONAL_LOCKS": "0"}
# Inside a hook these describe the top of the work tree, whatever folder we run in.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_TIMEOUT_SECONDS = 60
_LINK, _SUBMODULE = "120000", "160000"


class GitError(ChopsError):
    """Git is missing, or refuses to read the repository."""


def _command(root: Path, *arguments: str) -> list[str]:
    return ["git", "-C", str(root), "-c", "core.fsmonitor=false", *arguments]


def _environment() -> dict[str, str]:
    return {k: v for k, v in os.environ.items() if k not in _INHERITED} | _OFFLINE


def _run(root: Path, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(
            _command(root, *arguments),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=_environment(),
            timeout=_TIMEOUT_SECONDS,
        )
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        raise GitError(f"cannot run git: {error}") from None


def _git(root: Path, *arguments: str) -> bytes | None:
    try:
        done = _run(root, *arguments)
    except GitError:
        return None
    return done.stdout if done.returncode == 0 else None


def require_commit(root: Path, ref: str) -> str:
    """The commit that `ref` names. Where git refuses, the error gives its reason and remedy."""
    done = _run(root, "rev-parse", "--verify", "--quiet", "--end-of-options", ref + "^{commit}")
    if done.returncode == 0:
        return done.stdout.decode().strip()
    if reason := " ".join(done.stderr.decode(errors="replace").split()):
        raise GitError(f"git cannot read '{ref}': {reason.removeprefix('fatal: ')}")
    shallow = _git(root, "rev-parse", "--is-shallow-repository") == b"true\n"
    hint = "; the clone is shallow, so fetch more of its history" if shallow else ""
    raise GitError(f"git knows no commit '{ref}' in this workspace{hint}")


def commit_of(root: Path, ref: str) -> str | None:
    try:
        return require_commit(root, ref)
    except GitError:
        return None


def tracked(root: Path, *, only_ignored: bool) -> list[str]:
    """The files that git tracks, or just those of them that a saved `.gitignore` matches."""
    ignored = ["-i", "--exclude-per-directory=.gitignore"] if only_ignored else []
    found = _git(root, "ls-files", "-z", "-c", *ignored)
    return os.fsdecode(found or b"").split("\0")[:-1]


class Commit(NamedTuple):
    id: str
    date: str
    subject: str


def recent_commits(root: Path, folders: Sequence[str], most: int) -> list[Commit]:
    """The commits on HEAD's main line that changed some folders, the newest first."""
    options = "--first-parent", f"--max-count={most}", "--encoding=UTF-8", "--format=%cs %s"
    paths = (f":(literal){folder or '.'}" for folder in folders)
    found = _git(root, "rev-list", *options, "HEAD", "--", *paths) or b""
    lines = found.decode(errors="replace").split("\n")
    return [
        Commit(head.removeprefix("commit "), *text.partition(" ")[::2])
        for head, text in zip(lines[::2], lines[1::2], strict=False)
    ]


def state_folders(root: Path) -> list[Path]:
    """The folders that hold HEAD and the refs; in a linked work tree they differ."""
    found = _git(root, "rev-parse", "--git-dir", "--git-common-dir") or b""
    return sorted({(root / line).resolve() for line in os.fsdecode(found).splitlines()})


@contextlib.contextmanager
def open_commit(root: Path, commit: str) -> Iterator[StoredTree]:
    """The files under the root at a commit, with those of its submodules where git has them."""
    files: dict[str, str] = {}
    links: dict[str, str] = {}
    readers: dict[str, Callable[[], bytes]] = {}
    with contextlib.ExitStack() as stack:
        pending = [("", commit)]
        while pending:
            folder, revision = pending.pop()
            entries = _entries(root / folder, revision)
            if entries is None:
                if not folder:
                    raise GitError(f"git cannot list the files of {commit[:12]}")
                # A shallow submodule lacks its older commits, and counts as unchanged.
                entries = _entries(root / folder, "HEAD") or []
            blobs = stack.enter_context(contextlib.closing(_Blobs(root / folder)))
            for name, mode, object_id in entries:
                path = join(folder, name)
                if mode == _LINK:
                    links[path] = _from_inside(root, path, os.fsdecode(blobs.read(object_id)))
                elif mode != _SUBMODULE:
                    files[path] = object_id
                    readers[path] = functools.partial(blobs.read, object_id)
                elif (root / path).resolve() == root / path and (root / path / ".git").exists():
                    pending.append((path, object_id))
        yield StoredTree(files, links, lambda path: readers[path]())


def _from_inside(root: Path, link: str, target: str) -> str:
    """A link's text, in a form that stays within the root if its target does."""
    folder = (root / link).parent
    place = Path(os.path.normpath(folder / target))
    leaves = os.path.isabs(target) or join(posixpath.dirname(link), target).startswith("..")
    if leaves and place.is_relative_to(root):
        return Path(os.path.relpath(place, folder)).as_posix()
    return target


def _entries(folder: Path, commit: str) -> list[tuple[str, str, str]] | None:
    """The path, mode and object id of each file under a folder."""
    listing = _git(folder, "ls-tree", "-r", "-z", commit)
    if listing is None:
        return None
    entries = []
    for row in filter(None, os.fsdecode(listing).split("\0")):
        head, _, path = row.partition("\t")
        mode, _, object_id = head.split()
        entries.append((path, mode, object_id))
    return entries


class _Blobs:
    """Reads any number of files through one git process, which starts with the first."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._process: subprocess.Popen[bytes] | None = None

    def read(self, object_id: str) -> bytes:
        try:
            self._process = self._process or subprocess.Popen(
                _command(self._folder, "cat-file", "--batch"),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=_environment(),
            )
            requests, replies = self._process.stdin, self._process.stdout
            assert requests and replies
            requests.write(f"{object_id}\n".encode())
            requests.flush()
            _, _, size = replies.readline().split()
        except (OSError, ValueError):
            raise GitError(f"this clone lacks the file {object_id[:12]}") from None
        return replies.read(int(size) + 1)[:-1]

    def close(self) -> None:
        if self._process:
            self._process.communicate()
