"""Array types, and ragged arrays held as one flat array and the starts of its rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]


def starts_of(lengths: Ints | list[int]) -> Ints:
    """Where each row starts, followed by where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, out=starts[1:], dtype=np.int64)
    return starts


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Every `range(start, start + length)`, joined."""
    ends = lengths.cumsum()
    joined: Ints = (starts - ends + lengths).repeat(lengths)
    joined += np.arange(len(joined))
    return joined


def select_rows(starts: Ints, rows: Ints) -> tuple[Ints, Ints]:
    """The flat positions of some rows' items, and those rows' lengths."""
    first = starts[rows]
    lengths = starts[rows + 1] - first
    return ranges(first, lengths), lengths


def owners(lengths: Ints) -> Ints:
    """The row of each item."""
    return np.arange(len(lengths)).repeat(lengths)


def sum_by(cells: Ints, values: Floats | Ints | Bools, size: int) -> Floats:
    """The sum of the values that fall in each of `size` cells."""
    return np.bincount(cells, values, size).astype(np.float64, copy=False)


def max_by(cells: Ints, values: Floats, size: int) -> Floats:
    """The largest of the values that fall in each of `size` cells, and at least 0."""
    largest = np.zeros(size)
    np.maximum.at(largest, cells, values)
    return largest


def opens_group(keys: Ints) -> Bools:
    """Whether each key differs from the one before it."""
    opens = np.ones(len(keys), np.bool_)
    np.not_equal(keys[1:], keys[:-1], out=opens[1:])
    return opens


def top_k_by_row(values: Floats, starts: Ints, counts: Ints) -> tuple[Ints, Bools]:
    """Where each row has its `counts` largest values, in order, and which of those exist.

    The earlier of two equal values comes first, and a place that does not exist is given as 0.
    """
    first, lengths = starts[:-1, None], starts[1:] - starts[:-1]
    order = np.lexsort((-values, owners(lengths)))
    ranks = np.arange(counts.max())
    exists = ranks < np.minimum(lengths, counts)[:, None]
    return (order.take(first + ranks, mode="clip") - first) * exists, exists


def within_windows(positions: Ints, items: Ints, width: int) -> Bools:
    """For the window that starts at each ascending position, which of 32 items stand in it."""
    bits = np.zeros(len(items) + 1, "<u4")
    bits[:-1] = 1 << items.astype(np.int64)
    bounds = np.arange(len(items)).repeat(2)
    bounds[1::2] = positions.searchsorted(positions + width)
    windows = np.ascontiguousarray(np.bitwise_or.reduceat(bits, bounds)[::2], "<u4")
    return np.unpackbits(windows.view(np.uint8), bitorder="little").view(np.bool_).reshape(-1, 32)
