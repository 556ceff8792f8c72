"""Keeps one site open for the tools, and as fresh as the disk."""

import asyncio
import gc
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from chops_engine import Site, open_site

T = TypeVar("T")


class Keeper:
    """All work runs in order on one thread, which leaves the protocol free to answer pings."""

    def __init__(self, root: Path, flags: Mapping[str, Any]) -> None:
        self._root, self._flags = root, flags
        self._site: Site | None = None
        self._thread = ThreadPoolExecutor(1, "site")

    def warm_up(self) -> None:
        """Start on the site before it is asked for. The first tool meets any fault again."""
        self._thread.submit(self._load)

    async def run(self, work: Callable[[Site], T]) -> T:
        return await asyncio.wrap_future(self._thread.submit(lambda: work(self._fresh())))

    def _load(self) -> None:
        try:
            self._fresh().wait()
        finally:
            gc.freeze()  # Pages hold no cycles, and walking them all would stall a call.
            gc.enable()

    def _fresh(self) -> Site:
        if self._site is None:
            self._site = open_site(self._root, wait=False, **self._flags)
        self._site.refresh()
        return self._site
