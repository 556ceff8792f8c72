"""Saves a catalog and its index to the cache, so that the next start parses nothing."""

import contextlib
import functools
import hashlib
import json
import os
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from ..index.segment import Postings, Runs, Segment, Vectors
from ..pages.page import Page, Problem, Section
from ..storage.cache import atomic_write, cache_folder, prune
from .catalog import Catalog

_ROWS_PER_MEMBER = 64
_MODELS_KEPT = 3


@functools.cache
def _format() -> int:
    """The version of what is stored: a checksum of the code that makes it, so it cannot lag."""
    files = sorted(Path(__file__).parent.parent.rglob("*.py"))
    return zlib.crc32(b"".join(file.read_bytes() for file in files))


def snapshot_path(*identity: object) -> Path:
    name = hashlib.sha256(ascii((_format(), *identity)).encode()).hexdigest()[:32]
    return cache_folder() / "indexes" / f"{name}.zip"


def save(path: Path, catalog: Catalog, segment: Segment) -> None:
    """Write JSON and plain arrays into a zip file, whose checksums expose any damage."""
    indexed = {page.path for page in segment.pages}
    pages = [*segment.pages, *(p for p in catalog.pages.values() if p.path not in indexed)]
    batches = [pages[at : at + _ROWS_PER_MEMBER] for at in range(0, len(pages), _ROWS_PER_MEMBER)]
    vectors = dict(list(segment.vectors.items())[-_MODELS_KEPT:])
    head = {
        "batches": len(batches),
        "indexed": len(indexed),
        "stamps": catalog.stamps,
        "vectors": list(vectors),
        **{name: getattr(segment, name) for name in ("words", "stems", "routes")},
    }
    groups: dict[str, Any] = {"runs": segment.runs, "postings": segment.postings, **vectors}
    arrays = {name: getattr(segment, name) for name in ("by_spelling", "tokens", "link_routes")}
    for group, columns in groups.items():
        arrays |= {f"{group}/{name}": array for name, array in columns._asdict().items()}
    with contextlib.suppress(OSError):
        with atomic_write(path) as file, zipfile.ZipFile(file, "w") as archive:
            archive.writestr("head", json.dumps(head))
            for number, batch in enumerate(batches):
                archive.writestr(f"pages/{number}", json.dumps(batch, separators=(",", ":")))
            for name, array in arrays.items():
                with archive.open(name, "w", force_zip64=True) as member:
                    np.save(member, array, allow_pickle=False)
        prune(path.parent)


def load(path: Path) -> tuple[Catalog, Segment] | None:
    try:
        with zipfile.ZipFile(path) as archive:
            loaded = _load(archive)
    except Exception:  # Whatever the damage, the answer is to rebuild.
        return None
    with contextlib.suppress(OSError):
        os.utime(path)
    return loaded


def _load(archive: zipfile.ZipFile) -> tuple[Catalog, Segment]:
    def array(name: str) -> Any:
        with archive.open(name) as member:
            return np.lib.format.read_array(member, allow_pickle=False)

    def group(name: str, kind: Any) -> Any:
        return kind(*(array(f"{name}/{column}") for column in kind._fields))

    head = json.loads(archive.read("head"))
    pages = []
    for number in range(head["batches"]):
        for *plain, problem, sections, links in json.loads(archive.read(f"pages/{number}")):
            parsed = problem and Problem(*problem), list(map(Section._make, sections)), links
            pages.append(Page._make((*plain, *parsed)))
    segment = Segment(
        pages[: head["indexed"]],
        head["words"],
        head["stems"],
        array("by_spelling"),
        array("tokens"),
        group("runs", Runs),
        group("postings", Postings),
        head["routes"],
        array("link_routes"),
        {key: group(key, Vectors) for key in head["vectors"]},
    )
    return Catalog({page.path: page for page in pages}, head["stamps"]), segment
