"""Reads revisions with plumbing commands, which run no hook, filter or helper of a repository."""

import os
import subprocess
from collections.abc import Iterable
from pathlib import Path

from ..base.errors import ChopsError
from ..base.strings import decode, normalise

# A partial clone would fetch missing objects through whatever command its config names.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_OPTIONAL_LOCKS": "0"}
# Inside a hook these describe the top of the work tree, whatever folder we run in.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_TIMEOUT_SECONDS = 60


class GitError(ChopsError):
    """Git is missing, or refuses to read the repository."""


def _run(root: Path, *arguments: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    environment = {k: v for k, v in os.environ.items() if k not in _INHERITED} | _OFFLINE
    command = ["git", "-C", str(root), "-c", "core.fsmonitor=false", *arguments]
    try:
        return subprocess.run(
            command, input=stdin, capture_output=True, env=environment, timeout=_TIMEOUT_SECONDS
        )
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        raise GitError(f"cannot run git: {error}") from None


def _git(root: Path, *arguments: str, stdin: bytes = b"") -> bytes | None:
    try:
        done = _run(root, *arguments, stdin=stdin)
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


def state_folders(root: Path) -> list[Path]:
    """The folders that hold HEAD and the refs; in a linked work tree they differ."""
    found = _git(root, "rev-parse", "--git-dir", "--git-common-dir") or b""
    return sorted({(root / line).resolve() for line in os.fsdecode(found).splitlines()})


class Revision:
    """The regular files under the root at one commit."""

    def __init__(self, root: Path, commit: str) -> None:
        self.root = root
        self.commit = commit
        self.blobs: dict[str, str] = {}
        self.borrowed: list[str] = []
        """Submodules and links, whose content this commit does not hold."""
        self._contents: dict[str, bytes] = {}
        listing = _git(root, "ls-tree", "-r", "-z", commit)
        if listing is None:
            raise ChopsError(f"git cannot list the files of {commit[:12]}")
        for row in filter(None, os.fsdecode(listing).split("\0")):
            head, _, path = row.partition("\t")
            mode, _, blob = head.split()
            if mode.startswith("100"):
                self.blobs[path] = blob
            else:
                self.borrowed.append(path)

    def fetch(self, paths: Iterable[str]) -> None:
        """Load several files with one call to git."""
        wanted = sorted({self.blobs[p] for p in paths if p in self.blobs} - self._contents.keys())
        if not wanted:
            return
        output = _git(self.root, "cat-file", "--batch", stdin="\n".join(wanted).encode() + b"\n")
        position = 0
        for blob in wanted:
            end = output.find(b"\n", position) if output else -1
            if not output or end < 0 or output[position:end].endswith(b"missing"):
                raise ChopsError(f"this clone lacks some files of {self.commit[:12]}")
            size = int(output[position:end].split()[2])
            self._contents[blob] = output[end + 1 : end + 1 + size]
            position = end + size + 2

    def read(self, path: str) -> str | None:
        if path not in self.blobs:
            return None
        self.fetch([path])
        return normalise(decode(self._contents[self.blobs[path]]))
