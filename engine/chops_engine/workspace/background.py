"""Runs a long job on a thread of its own, for a caller that has no loop to give it turns."""

import contextlib
import threading
import weakref
from collections.abc import Iterator

from ..base.errors import ChopsError


def _run(steps: Iterator[object], stopping: threading.Event) -> None:
    with contextlib.suppress(ChopsError):  # A search that needs the result meets it again.
        for _ in steps:
            if stopping.is_set():
                return


def _stop(thread: threading.Thread, stopping: threading.Event) -> None:
    stopping.set()
    if thread is not threading.current_thread():
        thread.join()


class Background:
    def __init__(self, steps: Iterator[object]) -> None:
        stopping = threading.Event()
        thread = threading.Thread(target=_run, args=(steps, stopping), name="embed", daemon=True)
        thread.start()
        self.stop = weakref.finalize(self, _stop, thread, stopping)
        """Also runs when this is dropped, and at exit, which native code would not survive."""
