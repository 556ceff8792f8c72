"""What visitors searched for, from the export of an analytics tool or a plain list."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..base import limits
from ..base.errors import ChopsError
from ..base.strings import composed
from ..base.wording import excerpt, listed
from .cases import query_key
from .tables import Row, Table, column_key, is_figure, parse_table, read_text, whole_number

_QUERY = re.compile(
    r"(?:top |site |internal )?(?:search |searched )?(?:quer(?:y|ies)|terms?|keywords?|phrase)"
    r"|q|(?:top )?search(?:es)?|search (?:text|string)|(?:no|zero) results? (?:search|keyword)\w*"
)
_LABELS = ("label", "name", "value")
"""What Matomo and Plausible call the first column of any report."""
_SURELY_A_HEADER = re.compile(r"quer|search.*(?:term|keyword|phrase)|^q$", re.I)
"""At the top of a plain list, a word such as "search" or "label" is a query."""
_COUNTS = (
    *("searches", "total searches", "total unique searches", "unique searches", "search count"),
    *("count", "event count", "events", "total events", "nb visits", "clicks", "url clicks"),
    *("impressions", "visits", "sessions", "visitors", "unique visitors", "users", "total users"),
    *("active users", "views", "frequency", "total"),
)
"""The names of a column of traffic, the best first."""
_NO_COUNT = re.compile(
    r"\b(?:hits?|results?|position|rank|id|index|row|no|date|day|week|month|year|time\w*|rate|ctr)\b"
    r"|^$"
)
_CLICKS = ("clicks", "url clicks", "click count")
_CLICKED = re.compile(
    r".*\b(?:click\w*|destination|landing|selected|target)\b.*"
    r"|(?:top |result |link |page )?(?:url|page|link|result)s?|href|path"
)
"""Not "page path" or "page location", where Google Analytics gives the page searched from."""
_ADDRESS = re.compile(r"(?:https?://|/)\S*|\S+\.(?:mdx?|html)(?:#\S*)?|\S+/")
_PLACEHOLDER = re.compile(
    r"\((?:not set|not provided|none|other)\)|<empty search>|__empty__|-", re.I
)
_SUM = re.compile(r"(?:grand |sub)?totals?:?|sum", re.I)
_FORMULA_GUARD = re.compile(r"^'(?=[-=+@])")
_SAMPLE_ROWS = 500


@dataclass
class Searched:
    """One query, whatever its capitals and spacing."""

    spellings: Counter[str] = field(default_factory=Counter)
    clicks: Counter[str] = field(default_factory=Counter)
    """By the URL that visitors went on to."""

    @property
    def q(self) -> str:
        return self.spellings.most_common(1)[0][0]

    @property
    def count(self) -> int:
        return self.spellings.total()


class SearchLog(NamedTuple):
    queries: list[Searched]
    counted_by: str | None
    """The column of traffic. With none, each row is one search."""
    clicked_by: str | None
    warnings: list[str]


class _Columns(NamedTuple):
    query: int
    traffic: int | None
    clicked: int | None
    clicks: int | None


def read_searches(file: Path, column: str | None = None, count: str | None = None) -> SearchLog:
    """`column` and `count` name the columns of queries and of traffic, where a file is unclear."""
    wanted = {column_key(name) for name in (column, count) if name}

    def names_column(cell: str) -> bool:
        key = column_key(cell)
        return key in wanted or key in _LABELS or bool(_QUERY.fullmatch(key))

    table = parse_table(file, read_text(file), names_column)
    if table.width == 1 and table.header and not _SURELY_A_HEADER.search(table.header.cells[0]):
        table = Table(None, [table.header, *table.rows], 1)
    names = table.header.cells if table.header else [str(n + 1) for n in range(table.width)]
    keys = list(map(column_key, names))
    if "property" in keys and "value" in keys:
        table, column = _one_property(file, table, keys.index("property"), column), "value"
    if not table.rows:
        raise ChopsError(f"{file}: it holds no searches")
    columns = _columns(file, table, names, column, count)
    queries: dict[str, Searched] = {}
    warnings = []
    if table.header and not names_column(name := names[columns.query]):
        warnings.append(f"{file}: the queries are taken from '{name}', its only column of text")
    for row in _without_sums(table, columns, is_matomo=keys[columns.query] in ("label", "keyword")):
        q = " ".join(_FORMULA_GUARD.sub("", composed(row.cell(columns.query))).split())
        if not q or _PLACEHOLDER.fullmatch(q):
            continue
        if len(q) > limits.QUERY_CHARS:
            limit = f"over the limit of {limits.QUERY_CHARS:,} characters"
            warnings.append(f"{file}:{row.line}: the query is {limit}, and is left out")
            continue
        times = _count(row, columns.traffic)
        if any(row.cells[table.width :]):
            cause = "it has more cells than the header; quote any that holds the separator"
            raise ChopsError(f"{file}:{row.line}: {cause}")
        if times is None:
            cell = excerpt(row.cell(columns.traffic or 0))
            warnings.append(f"{file}:{row.line}: '{cell}' is not a count, so “{q}” counts once")
            times = 1
        searched = queries.setdefault(query_key(q), Searched())
        searched.spellings[q] += times
        if (
            columns.clicked is not None
            and (url := row.cell(columns.clicked))
            and not _PLACEHOLDER.fullmatch(url)
        ):
            searched.clicks[url] += (
                times if columns.clicks is None else _count(row, columns.clicks) or 0
            )
    if not queries:
        raise ChopsError(f"{file}: it holds no searches")
    counted_by, clicked_by = (None if at is None else names[at] for at in columns[1:3])
    return SearchLog(list(queries.values()), counted_by, clicked_by, warnings)


def _count(row: Row, column: int | None) -> int | None:
    return 1 if column is None else whole_number(row.cell(column))


def _one_property(file: Path, table: Table, column: int, name: str | None) -> Table:
    """Plausible lists the values of every custom property in one file."""
    found = list(dict.fromkeys(row.cell(column) for row in table.rows))
    if name and column_key(name) != "value":
        chosen = [each for each in found if column_key(each) == column_key(name)]
    else:
        chosen = [each for each in found if _QUERY.fullmatch(column_key(each))] or found
    if len(chosen) != 1 and found:
        raise _unclear(file, table, "which property holds the queries", "properties", found)
    return table._replace(rows=[row for row in table.rows if row.cell(column) in chosen])


def _unclear(file: Path, table: Table, what: str, noun: str, names: Sequence[str]) -> ChopsError:
    line = (table.header or table.rows[0]).line
    choices = listed((f"'{name}'" for name in names), most=len(names))
    option = "--count-column" if "traffic" in what else "--column"
    return ChopsError(
        f"{file}:{line}: cannot tell {what}. Its {noun} are {choices}; name one with {option}"
    )


def _columns(
    file: Path, table: Table, names: Sequence[str], query: str | None, count: str | None
) -> _Columns:
    if table.width == 1:
        return _Columns(0, None, None, None)
    keys = list(map(column_key, names))
    cells = [[cell for row in table.rows if (cell := row.cell(at))] for at in range(len(keys))]

    def mostly(at: int, test: Callable[[str], object]) -> bool:
        sample = cells[at][:_SAMPLE_ROWS]
        return 2 * sum(bool(test(cell)) for cell in sample) > len(sample)

    def named(name: str) -> list[int]:
        return [at for at, key in enumerate(keys) if key == column_key(name)]

    every = [at for at in range(len(keys)) if cells[at]]
    addresses = [at for at in every if mostly(at, _ADDRESS.fullmatch)]
    texts = [at for at in every if at not in addresses and not mostly(at, is_figure)]
    known = [at for at, key in enumerate(keys) if _QUERY.fullmatch(key) and key not in _COUNTS]
    known += [at for at in texts if _QUERY.fullmatch(keys[at]) and at not in known]
    labels = [at for at in texts if keys[at] in _LABELS]
    queries = named(query) if query else known or labels or texts
    if len(queries) != 1:
        raise _unclear(file, table, "which column holds the queries", "columns", names)

    others = [at for at in every if at not in queries]
    whole = [at for at in others if mostly(at, lambda cell: whole_number(cell) is not None)]
    counts = [at for name in _COUNTS for at in named(name) if at in others]
    counts += [at for at in whole if not _NO_COUNT.search(keys[at])]
    if count and not (counts := named(count)):
        raise _unclear(file, table, "which column holds the traffic", "columns", names)
    linking = [at for at in others if any("/" in c or _ADDRESS.fullmatch(c) for c in cells[at])]
    clicked = (at for at in linking if _CLICKED.fullmatch(keys[at]) and not mostly(at, is_figure))
    clicks = (at for at in whole if keys[at] in _CLICKS)
    likeliest = min(clicked, key=lambda at: "click" not in keys[at], default=None)
    return _Columns(queries[0], next(iter(counts), None), likeliest, next(clicks, None))


def _without_sums(table: Table, columns: _Columns, *, is_matomo: bool) -> list[Row]:
    """Leaves out the totals at either end, and the row in which Matomo sums up rare searches."""
    rows = table.rows
    if columns.traffic is None:
        return rows
    largest = max(_count(row, columns.traffic) or 0 for row in rows)

    def is_sum(row: Row) -> bool:
        label = row.cell(columns.query)
        if _SUM.fullmatch(label) and (row is rows[0] or row is rows[-1]):
            return label != label.lower() and (_count(row, columns.traffic) or largest) == largest
        is_note = not any(row.cells[1:]) and row is rows[-1] and row.line > rows[-2:][0].line + 1
        return is_note or (is_matomo and label == "Others")

    return [row._replace(cells=_regrouped(row, columns, table)) for row in rows if not is_sum(row)]


def _regrouped(row: Row, columns: _Columns, table: Table) -> list[str]:
    """The cells, with a count such as 1,204 put together if it was saved without quotes."""
    at, extra = columns.traffic or 0, len(row.cells) - table.width
    if extra > 0 and at == table.width - 1:
        whole = ",".join(row.cells[at:])
        return [*row.cells[:at], whole] if whole_number(whole) is not None else row.cells
    return row.cells
