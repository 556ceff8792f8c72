"""How long work tells of itself."""

from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

T = TypeVar("T")

Report = Callable[[str, float | None], None]
"""Tells the user what is being done, and what share of it is finished."""


class Count(float):
    """A share of the work that also knows how many items it stands for."""

    done: int
    total: int

    def __new__(cls, done: int, total: int) -> "Count":
        count = super().__new__(cls, done / max(1, total))
        count.done, count.total = done, total
        return count


def counting(report: Report, activity: str, items: Collection[T]) -> Iterator[T]:
    """The items, with a report before each."""
    for done, item in enumerate(items):
        report(activity, Count(done, len(items)))
        yield item


def silent(activity: str, done: float | None) -> None:
    """The `Report` for work that nobody watches."""
