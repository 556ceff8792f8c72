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
