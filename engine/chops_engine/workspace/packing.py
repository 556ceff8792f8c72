"""Stores typed records in one file, from which arrays and long text are read only as needed.

The types declare the format: every field is stored under its name. The file holds blocks of raw
bytes, then a JSON head that points at them, then the head's offset and a checksum of it all.

| Type | Stored as |
|---|---|
| a named tuple or dataclass | an object |
| an array | a block |
| a sequence of named tuples | a table: an object of columns |
| in a table, a sequence of named tuples or of sequences | JSON in a block, decoded on each use |
"""

import dataclasses
import functools
import itertools
import json
import struct
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from types import UnionType
from typing import Any, BinaryIO, TypeVar, Union, get_args, get_origin, get_type_hints

import numpy as np

T = TypeVar("T")

_OFFSET, _CHECKSUM = struct.Struct("<Q"), struct.Struct("<I")
_ALIGNMENT = 64
_ITEMS_KEPT = 256
_to_json = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False).encode
_from_json = json.JSONDecoder().raw_decode


@functools.cache
def _fields(kind: Any) -> dict[str, Any]:
    """The type of each field of a record; empty for any other type."""
    if dataclasses.is_dataclass(kind):
        hints = get_type_hints(kind)
        return {field.name: hints[field.name] for field in dataclasses.fields(kind) if field.init}
    return get_type_hints(kind) if hasattr(kind, "_fields") else {}


def _item(kind: Any) -> Any:
    """What a sequence holds; None for any other type."""
    return get_args(kind)[0] if get_origin(kind) in (Sequence, list) else None


def _is_deferred(kind: Any) -> bool:
    return bool(_fields(_item(kind)) or _item(_item(kind)))


def _encode(value: object) -> bytes:
    return _to_json(value).encode("utf-8", "surrogatepass")  # File names need not be UTF-8.


def _decode(data: memoryview) -> str:
    return str(data, "utf-8", "surrogatepass")


class _Items:
    """The items of one deferred column, each as JSON with a comma after it."""

    def __init__(self, text: memoryview, starts: Sequence[int], make: Callable[[Any], Any]) -> None:
        self.text, self.starts, self.make = text, starts, make

        # A result reads several fields of its section.
        @functools.lru_cache(_ITEMS_KEPT)
        def one(at: int) -> Any:
            return make(_from_json(_decode(text[starts[at] : starts[at + 1]]))[0])

        self.one = one
        self.last: tuple[int, list[Any]] = -1, []
        """The list that was decoded last, by its start, since a loop often looks items up."""


class Deferred(Sequence[Any]):
    """A list whose items stay in the file."""

    __slots__ = ("_items", "_start", "_stop")

    def __init__(self, items: _Items, start: int, stop: int) -> None:
        self._items, self._start, self._stop = items, start, stop

    def __len__(self) -> int:
        return self._stop - self._start

    def __getitem__(self, index: Any) -> Any:
        start, listed = self._items.last
        if start == self._start:
            return listed[index]
        at = range(self._start, self._stop)[index]
        if isinstance(at, range):
            return list(self)[index]
        return self._items.one(at)

    def __iter__(self) -> Iterator[Any]:
        items = self._items
        start, listed = items.last
        if start != self._start:
            text = _decode(items.text[items.starts[self._start] : items.starts[self._stop]])
            listed = list(map(items.make, _from_json(f"[{text[:-1]}]")[0]))
            items.last = self._start, listed
        return iter(listed)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)

    def encoded(self) -> Iterator[memoryview]:
        text, starts = self._items.text, self._items.starts
        return (text[starts[at] : starts[at + 1]] for at in range(self._start, self._stop))


class _Writer:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.size = self.checksum = 0

    def write(self, data: bytes | memoryview) -> None:
        self.size += self._file.write(data)
        self.checksum = zlib.crc32(data, self.checksum)

    def pack(self, kind: Any, value: Any) -> Any:
        if value is None:
            return None
        if isinstance(value, np.ndarray):
            self.write(bytes(-self.size % _ALIGNMENT))
            block = {"offset": self.size, "dtype": value.dtype.str, "shape": value.shape}
            self.write(np.ascontiguousarray(value).reshape(-1).view(np.uint8).data)
            return block
        if get_origin(kind) in (Union, UnionType):
            return self.pack(get_args(kind)[0], value)
        if fields := _fields(kind):
            return {name: self.pack(each, getattr(value, name)) for name, each in fields.items()}
        if get_origin(kind) in (Mapping, dict) and (held := get_args(kind)[1]) is not str:
            return {key: self.pack(held, each) for key, each in value.items()}
        if fields := _fields(_item(kind)):
            return {name: self._column(_item(kind), name, value) for name in fields}
        return value

    def _column(self, record: Any, name: str, rows: Sequence[Any]) -> Any:
        """A cell that holds its field's default is null."""
        kind, cells = _fields(record)[name], [getattr(row, name) for row in rows]
        if _is_deferred(kind):
            return self._deferred(_item(kind), cells)
        default = record._field_defaults.get(name)
        cells = [None if cell == default else cell for cell in cells]
        return cells if _is_plain(kind) else [self.pack(kind, cell) for cell in cells]

    def _deferred(self, kind: Any, cells: Sequence[Sequence[Any]]) -> Any:
        starts = [self.size]
        for cell in cells:
            items: Iterable[bytes | memoryview]
            if isinstance(cell, Deferred):
                items = list(cell.encoded())
            elif _fields(kind):
                items = [_encode(_given(item)) + b"," for item in cell]
            else:
                items = [_encode(item) + b"," for item in cell]
            starts += itertools.accumulate(map(len, items), initial=starts.pop())
            self.write(b"".join(items))
        counts = [len(cell) for cell in cells]
        return {"counts": counts, "starts": self.pack(np.ndarray, np.array(starts, np.int64))}


def _given(record: Any) -> dict[str, Any]:
    """The fields that differ from their defaults."""
    defaults = record._field_defaults
    pairs = zip(record._fields, record, strict=True)
    return {name: value for name, value in pairs if value != defaults.get(name, ...)}


def _is_plain(kind: Any) -> bool:
    """Whether JSON holds it as it is."""
    is_array = (get_origin(kind) or kind) is np.ndarray
    return not (is_array or _fields(kind)) and all(map(_is_plain, get_args(kind)))


class _Reader:
    def __init__(self, data: memoryview) -> None:
        self._data = data

    def unpack(self, kind: Any, stored: Any) -> Any:
        if stored is None or _is_plain(kind):
            return stored
        if (get_origin(kind) or kind) is np.ndarray:
            return np.ndarray(stored["shape"], stored["dtype"], self._data, stored["offset"])
        if get_origin(kind) in (Union, UnionType):
            return self.unpack(get_args(kind)[0], stored)
        if fields := _fields(kind):
            return kind(**{name: self.unpack(each, stored[name]) for name, each in fields.items()})
        if record := _item(kind):
            columns = (self._column(record, name, stored[name]) for name in record._fields)
            return list(map(record._make, zip(*columns, strict=True)))
        return {key: self.unpack(get_args(kind)[1], each) for key, each in stored.items()}

    def _column(self, record: Any, name: str, stored: Any) -> Sequence[Any]:
        kind, default = _fields(record)[name], record._field_defaults.get(name)
        if not _is_deferred(kind):
            cells = stored if _is_plain(kind) else [self.unpack(kind, cell) for cell in stored]
            return [default if cell is None else cell for cell in cells]
        item = _item(kind)
        make = (lambda fields: item(**fields)) if _fields(item) else lambda value: value
        items = _Items(self._data, self.unpack(np.ndarray, stored["starts"]).data, make)
        spans = itertools.pairwise(itertools.accumulate(stored["counts"], initial=0))
        return [Deferred(items, start, stop) if start < stop else _EMPTY for start, stop in spans]


_EMPTY = Deferred(_Items(memoryview(b""), [0], list), 0, 0)


def write(file: BinaryIO, record: object) -> None:
    writer = _Writer(file)
    head = writer.pack(type(record), record)
    writer.write(_encode(head) + _OFFSET.pack(writer.size))
    file.write(_CHECKSUM.pack(writer.checksum))


def is_intact(pieces: Iterable[bytes | memoryview]) -> bool:
    """Whether these are all the bytes of a file that `write` wrote."""
    checksum = 0
    for piece in pieces:
        checksum = zlib.crc32(piece, checksum)
    # A message followed by its own CRC always has the same CRC, that of an empty one.
    return checksum == zlib.crc32(_CHECKSUM.pack(0))


def read(data: memoryview, kind: type[T]) -> T:
    """The record in an intact file. It points into `data`."""
    end = len(data) - _OFFSET.size - _CHECKSUM.size
    (start,) = _OFFSET.unpack_from(data, end)
    record: T = _Reader(data).unpack(kind, _from_json(_decode(data[start:end]))[0])
    return record
