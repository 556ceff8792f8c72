"""The container of every published data file: columns of bytes in one zlib stream.

Each column is preceded by its length. Numbers are unsigned LEB128 varints.
"""

import functools
import itertools
import json
import zlib
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from ...base.arrays import Ints, owners, starts_of

_ZLIB_HEADER = b"\x78\x9c"
_LAST_BLOCK = b"\x03\x00"
_LEVEL = 5
_BITS = 7
_MORE = 1 << _BITS
"""Marks a byte that is not the last of its varint."""


def pack(*columns: bytes | str) -> bytes:
    """Compress columns, each with its own Huffman code. Only text is searched for repeats."""
    blocks, checksum = [_ZLIB_HEADER], zlib.adler32(b"")
    for is_text, run in itertools.groupby(columns, lambda column: isinstance(column, str)):
        strategy = zlib.Z_DEFAULT_STRATEGY if is_text else zlib.Z_HUFFMAN_ONLY
        deflater = zlib.compressobj(_LEVEL, wbits=-zlib.MAX_WBITS, memLevel=7, strategy=strategy)
        for column in run:
            data = column.encode(errors="replace") if isinstance(column, str) else column
            data = _varint(len(data)) + data
            blocks += deflater.compress(data), deflater.flush(zlib.Z_BLOCK)
            checksum = zlib.adler32(data, checksum)
        blocks.append(deflater.flush(zlib.Z_SYNC_FLUSH))  # The next run starts on a whole byte.
    return b"".join([*blocks, _LAST_BLOCK, checksum.to_bytes(4)])


def unpack(file: bytes) -> Iterator[bytes]:
    data, at = zlib.decompress(file), 0
    while at < len(data):
        length = shift = 0
        while data[at] >= _MORE:
            length |= (data[at] - _MORE) << shift
            at, shift = at + 1, shift + _BITS
        length |= data[at] << shift
        yield data[at + 1 : at + 1 + length]
        at += 1 + length


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


@functools.lru_cache(1 << 2 * _BITS)
def _varint(number: int) -> bytes:
    if number < _MORE:
        return bytes([number])
    return bytes([number % _MORE | _MORE]) + _varint(number >> _BITS)


def varints(numbers: Ints | Iterable[int]) -> bytes:
    return b"".join(map(_varint, numbers.tolist() if isinstance(numbers, np.ndarray) else numbers))


def varints_by_row(numbers: Ints, starts: Ints) -> tuple[bytes, Ints]:
    """A ragged array as varints, and the byte at which each of its rows starts."""
    encoded = (numbers & (_MORE - 1)).astype(np.uint8)
    long = np.flatnonzero(numbers >= _MORE)
    if not len(long):
        return encoded.tobytes(), starts
    encoded[long] |= _MORE
    rest, rest_starts = varints_by_row(numbers[long] >> _BITS, np.arange(len(long) + 1))
    encoded = np.insert(encoded, (long + 1).repeat(np.diff(rest_starts)), np.frombuffer(rest, "B"))
    return encoded.tobytes(), starts + rest_starts[long.searchsorted(starts)]


def numbers(column: bytes) -> Ints:
    data = np.frombuffer(column, np.uint8).astype(np.int64)
    ends = np.flatnonzero(data < _MORE) + 1
    if len(ends) == len(data):
        return data
    lengths = np.diff(ends, prepend=0)
    starts = ends - lengths
    places = np.arange(len(data)) - starts[owners(lengths)]
    return np.asarray(np.add.reduceat((data % _MORE) << (_BITS * places), starts))


def gaps(values: Ints, starts: Ints) -> Ints:
    """Each value of a ragged array less the one before it in its row."""
    differences = values.copy()
    differences[1:] -= values[:-1]
    firsts = starts[:-1][starts[:-1] < len(values)]
    differences[firsts] = values[firsts]
    return differences


def from_gaps(differences: Ints, lengths: Ints) -> Ints:
    totals = starts_of(differences)
    return np.asarray(totals[1:] - totals[starts_of(lengths)[:-1]].repeat(lengths))
