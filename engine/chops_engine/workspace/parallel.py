"""Reads a large site that has no snapshot on every core.

Each child process parses and indexes a share of the files, and writes a snapshot of them. That is
no more trusted than one from the cache: what a child fails to bring, or read under another config,
the parent reads itself. Forking would be quicker, but is unsafe among threads.
"""

import contextlib
import gc
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ..base.paths import is_markdown
from ..config.settings import Settings
from ..index import segment as segments
from ..index.fields import Schema
from ..index.index import Index
from ..index.segment import Segment
from ..models.loader import usable_cores
from ..search.rankers import ranker_of
from ..sites.layout import detect
from ..sites.reader import SiteReader
from ..storage.cache import cache_folder
from ..storage.disk import Disk
from . import snapshot
from .catalog import Catalog

# Work is reckoned in bytes of Markdown.
_PAGE_COST = 1000
_START_COST = 500_000
_LEAST_SHARE = 1_000_000
_MOST_CHILDREN = 7
_SAMPLED_FILES = 50
_GOLDEN_RATIO = 0.6180339887
_PROGRAM = f"""
import sys
sys.path[:] = sys.argv[1:]
from {__name__} import main
main()
"""


class _Job(NamedTuple):
    root: str
    content: str | None
    ranking: str
    language: str
    stamps: Mapping[str, str]
    share: Sequence[str] = ()


def shares(root: Path, stamps: Mapping[str, str]) -> list[list[str]]:
    """The paths for each child that is worth starting. The caller reads the rest."""
    paths = list(filter(is_markdown, stamps))
    sample, size = paths[:: len(paths) // _SAMPLED_FILES + 1], 0
    for path in sample:
        with contextlib.suppress(OSError):
            size += os.path.getsize(root / path)
    work = len(paths) * (_PAGE_COST + size / max(1, len(sample)))
    count = min(usable_cores() - 1, _MOST_CHILDREN, int(work / _LEAST_SHARE) - 1)
    if count < 1 or not sys.executable or hasattr(sys, "frozen"):
        return []
    part = (1 - _START_COST / work) / (count + 1)
    dealt: list[list[str]] = [[] for _ in range(count + 1)]
    for number, path in enumerate(paths):  # These multiples spread evenly over any stretch.
        dealt[min(count, int(number * _GOLDEN_RATIO % 1 / part))].append(path)
    return dealt[:count]


def _start(job: _Job, output: BinaryIO) -> subprocess.Popen[bytes]:
    with tempfile.TemporaryFile(dir=cache_folder()) as given:
        given.write(json.dumps(job._asdict()).encode())
        given.seek(0)
        return subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM, *map(str, sys.path)],
            stdin=given,
            stdout=output,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )


@contextlib.contextmanager
def _children(
    job: _Job, dealt: Sequence[Sequence[str]]
) -> Iterator[Iterator[tuple[Catalog, Segment]]]:
    """Start a child for each share. The iterator waits for those that succeed."""
    with contextlib.ExitStack() as stack:
        started = []
        with contextlib.suppress(OSError):
            cache_folder().mkdir(parents=True, exist_ok=True)
            for share in dealt:
                output = stack.enter_context(tempfile.TemporaryFile(dir=cache_folder()))
                process = stack.enter_context(_start(job._replace(share=share), output))
                stack.callback(process.kill)
                started.append((process, output))
        yield filter(None, (snapshot.read(out) for each, out in started if each.wait() == 0))


def _indexed(catalog: Catalog, schema: Schema) -> Segment:
    return segments.build([p for p in catalog.pages.values() if not schema.refusal(p)], schema)


def read(
    settings: Settings, reader: SiteReader, stamps: Mapping[str, str], dealt: list[list[str]]
) -> tuple[Catalog, Index]:
    """The site's pages, indexed in a segment for each process."""
    job = _Job(str(settings.root), settings.content, settings.ranking, settings.language, stamps)
    schema = ranker_of(settings).schema(settings.language)
    theirs = [path for share in dealt for path in share]
    with _children(job, dealt) as results:
        ours, _ = Catalog().updated(reader, stamps, sorted(stamps.keys() - set(theirs)))
        pages, parts = dict(ours.pages), [_indexed(ours, schema)]
        for catalog, segment in results:
            pages |= catalog.pages
            parts.append(segment)
    catalog, change = Catalog(pages, stamps).updated(reader, stamps, theirs)
    index = Index.of(schema, *parts).updated(*change)
    return replace(catalog, witness=reader.witness), index  # The reader has now met every page.


def main() -> None:
    gc.disable()
    job = _Job(**json.load(sys.stdin))
    disk = Disk(Path(job.root))
    schema = ranker_of(Settings(disk.root, ranking=job.ranking)).schema(job.language)
    reader = SiteReader(detect(disk, job.content), disk, job.stamps)
    catalog, _ = Catalog().updated(reader, job.stamps, job.share)
    snapshot.write(sys.stdout.buffer, Catalog(catalog.pages), _indexed(catalog, schema))
    sys.stdout.flush()
    os._exit(0)  # Freeing the pages one by one would keep the workspace waiting.
