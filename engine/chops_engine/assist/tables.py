"""Reads a table as analytics tools and spreadsheets save it."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..base.errors import ChopsError
from ..base.strings import normalise

_LARGEST = 256 * 2**20
_SEPARATORS = ",;\t|"
_SAMPLE_LINES = 200
_TABULAR = 0.8
"""The share of rows with one number of cells that makes a file a table."""
_ZIP = b"PK\x03\x04"
_COMMENT = re.compile(r"#(?:\s|$|--)|```\w*$")
_CAMEL_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])")
_WHOLE = re.compile(
    r"\+?(?P<digits>\d{1,3}(?P<mark>[,.'’\s])(?:\d{2,3}(?P=mark))*\d{3}|\d+)(?:[.,]0+)?"
)
_SCALED = re.compile(r"(\d+(?:[.,]\d+)?)\s*(k|m|e\+?\d\d?)", re.I)
_SCALES = {"k": "e3", "m": "e6"}
_MOST_DIGITS = 24


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def is_comment(self) -> bool:
        return bool(_COMMENT.match(self.cell(0))) and not any(map(is_figure, self.cells[1:]))


class Table(NamedTuple):
    header: Row | None
    rows: list[Row]
    """None is blank, and they end where another table starts."""
    width: int


def column_key(name: str) -> str:
    """What `Search term`, `search_term` and `searchTerm` have in common."""
    return " ".join(re.findall(r"[^\W_]+", _CAMEL_JOINT.sub(" ", name).casefold()))


def whole_number(cell: str) -> int | None:
    """A count has no fraction, so `1,204`, `1.204` and `1 204` are all the same."""
    cell = cell.removeprefix("'")
    if len(cell) > _MOST_DIGITS:
        return None
    if found := _WHOLE.fullmatch(cell):
        return int(re.sub(r"\D", "", found["digits"]))
    if found := _SCALED.fullmatch(cell):
        return round(float(found[1].replace(",", ".") + _SCALES.get(found[2].lower(), found[2])))
    return None


def is_figure(cell: str) -> bool:
    """A number, share, date or time."""
    return bool(re.fullmatch(r"[-+(<$€£']*\d[\d\s.,:/'’%TZ+-]*(?:[kKmMs)€]|[eE]\+?\d+)?", cell))


def read_text(file: Path) -> str:
    try:
        with file.open("rb") as opened:
            data = opened.read(_LARGEST + 1)
    except OSError as error:
        raise ChopsError(f"{file}: {str(error.strerror).lower()}") from None
    if len(data) > _LARGEST:
        raise ChopsError(f"{file}: it is over the limit of {_LARGEST // 2**20} MiB")
    if data.startswith(_ZIP):
        raise ChopsError(f"{file}: it is an archive or a workbook; unpack it, or save it as CSV")
    try:
        return normalise(data.decode(json.detect_encoding(data)))  # Matomo writes UTF-16.
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ChopsError(f"{file}:{line}: it is not UTF-8; save it as UTF-8") from None


def parse_table(file: Path, text: str, names_column: Callable[[str], bool]) -> Table:
    """The first table of a file, or its lines as one column. `names_column` tells a header cell."""
    head = "\n".join(text.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES])
    is_csv = file.suffix.lower() in (".csv", ".tsv")
    samples = {mark: list(_rows(file, head, mark)) for mark in _SEPARATORS}
    shapes = {mark: _shape(rows, names_column, is_csv) for mark, rows in samples.items()}
    mark = max(_SEPARATORS, key=shapes.__getitem__)
    named, figures, share, width = shapes[mark]
    is_tabular = share >= _TABULAR and (figures or is_csv)
    if not (named or is_tabular):
        return _as_list(file, text, names_column)
    rows = [row for row in _rows(file, text, mark, strict=True) if any(row.cells)]
    start = _header_at(rows, names_column)
    if start is None:
        filled = Counter(map(_filled, rows)).most_common(1)[0][0]
        start = next(at for at, row in enumerate(rows) if _filled(row) >= filled > row.is_comment)
        if any(map(is_figure, rows[start].cells)):
            return Table(None, _until_next_table(rows[start:], None), width)
    header = rows[start]
    return Table(header, _until_next_table(rows[start + 1 :], header), len(header.cells))


def _rows(file: Path, text: str, mark: str, *, strict: bool = False) -> Iterator[Row]:
    """With `strict`, a quote that is never closed is an error, as it would swallow other rows."""
    # A comment is not CSV, and may hold a lone quote.
    lines = (re.sub('"', "", line) if line[:2] == "# " else line for line in io.StringIO(text))
    reader, line = csv.reader(lines, delimiter=mark, skipinitialspace=True), 1
    try:
        for cells in reader:
            if strict and any(mark in cell.partition("\n")[2] for cell in cells):
                raise csv.Error("a quote that opens here is not closed on this line")
            yield Row(line, [cell.strip() for cell in cells])
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise ChopsError(f"{file}:{line}: {error}") from None


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _header_at(rows: Sequence[Row], names_column: Callable[[str], bool]) -> int | None:
    """The widest row with a known name above the figures, since a title may have one too."""
    found = []
    for at, row in enumerate(rows[:_SAMPLE_LINES]):
        if len(row.cells) > 1 and not row.is_comment:
            if not any(map(is_figure, row.cells)) and any(map(names_column, row.cells)):
                found.append(at)
            elif found and _filled(row) >= _filled(rows[found[-1]]) > 1:
                break
    return max(found, key=lambda at: _filled(rows[at]), default=None)


def _shape(
    rows: list[Row], names_column: Callable[[str], bool], is_csv: bool
) -> tuple[bool, bool, float, int]:
    """How like a table some rows are: with a header, figures, and a share of them of one width."""
    rows = [row for row in rows if any(row.cells) and not row.is_comment]
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    if not widths:
        return False, False, 0.0, 1
    width, count = widths.most_common(1)[0]
    wide = [row for row in rows if len(row.cells) == width]
    below = rows[rows.index(wide[0]) :]
    named = (start := _header_at(rows, names_column)) is not None and (
        (is_csv and start == 0)
        or 2 * sum(len(row.cells) > 1 for row in rows[start:]) > len(rows) - start
    )
    figures = 2 * sum(any(map(is_figure, row.cells)) for row in wide) >= count
    is_most = figures and count > 1
    return named, figures, count / len(below if is_most else rows), width


def _until_next_table(rows: Sequence[Row], header: Row | None) -> list[Row]:
    """Google Analytics puts other tables below, after an empty line."""
    kept: list[Row] = []
    has_figures = bool(rows) and any(map(is_figure, rows[0].cells))
    for row in rows:
        if row.is_comment or (header and row.cells == header.cells):
            continue
        is_header = has_figures and _filled(row) > 1 and not any(map(is_figure, row.cells))
        if is_header and kept and row.line > kept[-1].line + 1:
            break
        kept.append(row)
    return kept


def _as_list(file: Path, text: str, names_column: Callable[[str], bool]) -> Table:
    lines = (line.strip() for line in text.split("\n"))
    rows = [Row(number, [line]) for number, line in enumerate(lines, 1) if line]
    if file.suffix.lower() == ".csv":  # A spreadsheet quotes a cell that holds a comma.
        quoted = re.compile(r'"((?:[^"]|"")*)"')
        rows = [
            Row(row.line, [found[1].replace('""', '"')]) if found else row
            for row in rows
            for found in [quoted.fullmatch(row.cells[0])]
        ]
    rows = [row for row in rows if not row.is_comment]
    header = rows.pop(0) if rows and names_column(rows[0].cells[0]) else None
    return Table(header, rows, 1)
