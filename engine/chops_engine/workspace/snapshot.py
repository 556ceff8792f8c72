"""Saves a catalog and its index to the cache, so that the next start parses nothing."""

import contextlib
import functools
import hashlib
import mmap
import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ..index.segment import Segment
from ..pages.page import Page
from ..storage.cache import atomic_write, cache_folder, prune
from . import packing
from .catalog import Catalog

_MODELS_KEPT = 3
_PIECE_BYTES = 2**18
_SOURCES = (".py", ".json", ".toml", ".txt")


class Snapshot(NamedTuple):
    segment: Segment
    unindexed: Sequence[Page]
    stamps: Mapping[str, str]
    witness: Sequence[str]


@functools.cache
def version() -> int:
    """A checksum of all that could shape a snapshot, so that no list of such things can lag.

    That is the engine's source, Python with its Unicode tables, and the installed libraries.
    """
    checksum = zlib.crc32(ascii((sys.version, sys.byteorder, _libraries())).encode())
    for folder, _, names in sorted(os.walk(Path(__file__).parent.parent)):
        for name in sorted(names):
            if name.endswith(_SOURCES):
                checksum = zlib.crc32(Path(folder, name).read_bytes(), checksum)
    return checksum


def _libraries() -> list[str]:
    """Each library's name and version, which is the name of its record's folder."""
    names: set[str] = set()
    for folder in filter(None, sys.path):
        with contextlib.suppress(OSError):
            names.update(name for name in os.listdir(folder) if name.endswith(".dist-info"))
    return sorted(names)


def snapshot_path(*identity: object) -> Path:
    name = hashlib.sha256(ascii((version(), *identity)).encode()).hexdigest()[:32]
    return cache_folder() / "indexes" / f"{name}.snapshot"


def write(file: BinaryIO, catalog: Catalog, segment: Segment) -> None:
    indexed = {page.path for page in segment.pages}
    snapshot = Snapshot(
        replace(segment, vectors=dict(list(segment.vectors.items())[-_MODELS_KEPT:])),
        [page for page in catalog.pages.values() if page.path not in indexed],
        catalog.stamps,
        catalog.witness,
    )
    packing.write(file, snapshot)


def save(path: Path, catalog: Catalog, segment: Segment) -> None:
    with contextlib.suppress(OSError):
        with atomic_write(path) as file:
            write(file, catalog, segment)
        prune(path.parent)


def read(file: BinaryIO) -> tuple[Catalog, Segment] | None:
    """Map a file that nobody else can change. None if it is no whole snapshot."""
    file.seek(0)
    if not packing.is_intact(iter(lambda: file.read(_PIECE_BYTES), b"")):
        return None
    return _unpack(memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)))


def _unpack(data: memoryview) -> tuple[Catalog, Segment]:
    stored = packing.read(data, Snapshot)
    pages = {page.path: page for page in (*stored.segment.pages, *stored.unindexed)}
    return Catalog(pages, stored.stamps, witness=stored.witness), stored.segment


def load(path: Path) -> tuple[Catalog, Segment] | None:
    with contextlib.suppress(OSError):
        os.utime(path)
    try:
        return _load(path)
    except Exception:  # Whatever the damage, the answer is to rebuild.
        return None


def _load(path: Path) -> tuple[Catalog, Segment] | None:
    """Map a nameless copy of the file.

    Were the file itself mapped, cutting it short would kill this process, and Windows would let
    nobody replace it.
    """
    with path.open("rb") as file:
        try:
            with tempfile.TemporaryFile(suffix=".partial", dir=path.parent) as copy:
                shutil.copyfileobj(file, copy, _PIECE_BYTES)
                return read(copy)
        except OSError:  # A cache that is full or read-only still serves.
            data = path.read_bytes()
            return _unpack(memoryview(data)) if packing.is_intact([data]) else None
