"""The user's cache folder. All of it is disposable, so no fault here is an error."""

import contextlib
import os
import sqlite3
import tempfile
import threading
import time
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import BinaryIO

_SNAPSHOT_BYTES = 2**30
_VECTORS = 500_000
_ABANDONED_SECONDS = 3600
_RETRY_SECONDS = 60
_KEYS_PER_STATEMENT = 900


def cache_folder() -> Path:
    if folder := os.environ.get("CHOPS_LSP_CACHE"):
        return Path(folder).absolute()
    import platformdirs

    return platformdirs.user_cache_path("chops-lsp", appauthor=False)


@contextlib.contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Other processes see the old file or the whole new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(".partial", dir=path.parent)
    try:
        with open(handle, "wb") as file:
            yield file
        os.replace(name, path)
    finally:
        Path(name).unlink(missing_ok=True)


def abandoned(path: Path) -> bool:
    """Whether a killed process left this behind."""
    return path.suffix == ".partial" and time.time() - path.stat().st_mtime > _ABANDONED_SECONDS


def prune(folder: Path) -> None:
    """Keep the most recently used files that fit the bound, and always the newest."""
    total = 0
    for path in sorted(folder.iterdir(), key=lambda path: -path.stat().st_mtime):
        if (total and total + path.stat().st_size > _SNAPSHOT_BYTES) or abandoned(path):
            path.unlink()
        else:
            total += path.stat().st_size


class VectorCache:
    """Encoded chunks by content hash, shared by all workspaces and processes."""

    def __init__(self) -> None:
        self._path = cache_folder() / "vectors-1.sqlite"
        self._lock = threading.Lock()
        self._memory: dict[bytes, bytes] = {}
        """What the database refused to store."""
        self._database: sqlite3.Connection | None = None
        self._retry_at = 0.0

    @contextlib.contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except (OSError, sqlite3.Error) as error:
                self._database = None
                if type(error) is not sqlite3.DatabaseError:
                    self._retry_at = time.monotonic() + _RETRY_SECONDS  # Full, locked or read-only.
                    return
                for suffix in ("", "-journal", "-wal", "-shm"):
                    with contextlib.suppress(OSError):
                        os.unlink(f"{self._path}{suffix}")

    def _open(self) -> sqlite3.Connection | None:
        if self._database is None and time.monotonic() >= self._retry_at:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            database = sqlite3.connect(self._path, timeout=2, check_same_thread=False)
            database.executescript(
                f"""PRAGMA synchronous = OFF;
                CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE, vector BLOB, crc INTEGER);
                DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - {_VECTORS}"""
            )
            self._database = database
        return self._database

    def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        found = {key: self._memory[key] for key in keys if key in self._memory}
        with self._guarded():
            if database := self._open():
                for start in range(0, len(keys), _KEYS_PER_STATEMENT):
                    some = keys[start : start + _KEYS_PER_STATEMENT]
                    select = f"SELECT * FROM vectors WHERE key IN ({','.join('?' * len(some))})"
                    for key, vector, crc in database.execute(select, some):
                        if isinstance(vector, bytes) and zlib.crc32(vector) == crc:
                            found[key] = vector
        return found

    def put(self, vectors: Mapping[bytes, bytes]) -> None:
        with self._guarded():
            if database := self._open():
                rows = ((key, vector, zlib.crc32(vector)) for key, vector in vectors.items())
                with database:
                    database.executemany("REPLACE INTO vectors VALUES (?, ?, ?)", rows)
                return
        self._memory.update(vectors)

    def close(self) -> None:
        with self._guarded():
            if self._database:
                self._database.close()
            self._database = None
