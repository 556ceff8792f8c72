"""Tells from a URL which language or version a visitor is reading."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import TypedDict

_Placed = tuple[list[str], int]
"""The segments of a page's URL, and its edition."""


class Edition(TypedDict):
    """Its pages have consecutive doc ids."""

    first: int
    end: int
    mostlyForeign: bool
    prefixes: list[str]
    """A URL belongs to the edition that has its longest prefix."""


def segments(url: str) -> list[str]:
    return [part for part in url.removesuffix(".html").removesuffix("/index").split("/") if part]


def prefixes(urls: Iterable[tuple[str, int]]) -> Iterator[tuple[str, int]]:
    """A few prefixes that give each URL its edition. Any other URL belongs to edition 0."""
    yield "/", 0
    yield from _exceptions("/", [(segments(url), edition) for url, edition in urls], 0)


def _exceptions(prefix: str, pages: list[_Placed], usual: int) -> Iterator[tuple[str, int]]:
    below: dict[str, list[_Placed]] = defaultdict(list)
    for path, edition in pages:
        if path:
            below[path[0]].append((path[1:], edition))
    for name, inside in below.items():
        counts = Counter(edition for _, edition in inside)
        own = next(
            (edition for path, edition in inside if not path), max(counts, key=counts.__getitem__)
        )
        if own != usual:
            yield f"{prefix}{name}/", own
        if len(counts) > 1:
            yield from _exceptions(f"{prefix}{name}/", inside, own)


def edition_at(url: str, editions: list[Edition]) -> Edition:
    path = "/".join(["", *segments(url), ""])

    def longest(edition: Edition) -> int:
        return max((len(each) for each in edition["prefixes"] if path.startswith(each)), default=0)

    return max(editions, key=longest)
