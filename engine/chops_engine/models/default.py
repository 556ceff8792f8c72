"""The default model: one download, from which this machine makes the encoder and static model."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from ..base.progress import Report
from . import store
from .store import DEFAULT, Pin

# Tests pin the vectors of both. A change that moves them needs new names here.
ENCODER = f"exact/{DEFAULT.key}-2"
STATIC = f"distilled/{DEFAULT.key}-2"
VECTORS = "c9ea1dd64fa6eb5f"
"""Names the encoder's vectors in the cache, where they outlive a new layout of its files."""

Source = Callable[[], Path]
"""Gives the folder of the download, which only a first run needs."""


def encoder(source: Source) -> tuple[Path, Pin]:
    if found := store.stored(ENCODER):
        return found
    from .exact import rebuild

    download = source()
    graph, tokenizer = (download / name for name in DEFAULT.files)
    return _make(ENCODER, lambda folder: rebuild(graph, tokenizer, folder))


def static(source: Source, report: Report, threads: int) -> tuple[Path, Pin]:
    if found := store.stored(STATIC):
        return found
    from .distil import distil
    from .encoder import Encoder

    def step(done: float) -> None:
        report("Distilling the static model", done)

    home, pin = encoder(source)
    with contextlib.closing(Encoder(home, pin, threads, exact=VECTORS)) as teacher:
        return _make(STATIC, lambda folder: distil(teacher, home / "tokenizer.json", folder, step))


def _make(name: str, write: Callable[[Path], None]) -> tuple[Path, Pin]:
    def fill(folder: Path) -> Pin:
        write(folder)
        files = store.digests(folder, store.files_in(folder))
        return Pin(name, Pin(name, "", files).key, files)

    return store.install(name, fill)
