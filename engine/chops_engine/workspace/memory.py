"""Gives freed memory back to the system."""

import sys


def trim() -> None:
    """glibc keeps what a first indexing has freed, which is as much again as the index."""
    if sys.platform == "linux":
        import ctypes

        if malloc_trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            malloc_trim(0)
