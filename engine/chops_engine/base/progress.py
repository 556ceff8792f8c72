"""How long work tells of itself."""

from collections.abc import Callable

Report = Callable[[str, float | None], None]
"""Tells the user what is being done, and what share of it is finished."""
