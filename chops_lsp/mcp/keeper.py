"""Keeps one site open for the tools, and as fresh as the disk."""

import asyncio
import gc
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from chops_engine import ModelUnavailable, Settings, Site, View, open_site

T = TypeVar("T")
_RETRY_SECONDS = 60
"""A download that failed is not tried again by every search."""


class Keeper:
    """All work runs in order on one thread, which leaves the protocol free to answer pings."""

    def __init__(self, root: Path, flags: Mapping[str, Any]) -> None:
        self._root, self._flags = root, flags
        self._site: Site | None = None
        self._failure: tuple[Settings, str] | None = None
        self._retry = 0.0
        self._thread = ThreadPoolExecutor(1, "site")

    def warm_up(self) -> None:
        """Start on the site before it is asked for. The first tool meets any fault again."""
        self._thread.submit(self._load)

    async def run(self, work: Callable[[Site], T]) -> T:
        return await asyncio.wrap_future(self._thread.submit(lambda: work(self._fresh())))

    def best_view(self, site: Site) -> tuple[View, str | None]:
        """The site at the best stage that can be had, and why if that is a lesser one."""
        if (
            self._failure is None
            or self._failure[0] != site.settings
            or time.monotonic() > self._retry
        ):
            try:
                self._failure = None
                return site.wait(), None
            except ModelUnavailable as error:
                self._failure = site.settings, str(error)
                self._retry = time.monotonic() + _RETRY_SECONDS
        return site.view, self._failure[1]

    def _load(self) -> None:
        try:
            self.best_view(self._fresh())
        finally:
            gc.freeze()  # Pages hold no cycles, and walking them all would stall a call.
            gc.enable()

    def _fresh(self) -> Site:
        if self._site is None:
            self._site = open_site(self._root, wait=False, **self._flags)
        self._site.refresh()
        return self._site
