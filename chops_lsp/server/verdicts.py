"""The outcome of each labelled query, as code lenses and for our own clients."""

from typing import Any

from chops_engine import CaseResult, FileView, LiveView, as_json, counted, ordinal

from ..text import printable
from .commands import ADD_QUERY, EXPLAIN, command
from .params import InDocument, Json
from .positions import point
from .state import Server

_CASE_KEYS = ("q", "kind", "expect", "gate", "path", "line")
_VERDICT_KEYS = ("count", "verdict", "top", "rank", "margin", "fragile")


def _waiting(view: LiveView) -> str:
    return "not run: see the chops status" if view.problem else "pending…"


def _verdict(result: CaseResult) -> str:
    parts = [f"{'✓' if result.passed else '✗'} {result.verdict}"]
    if result.regression:
        parts[0] += " (regressed)"
    if not result.expect:
        parts.append("finds pages" if result.top else "finds nothing")
    elif result.rank == 1 and not result.passed:
        parts.append("1st, at another section")
    else:
        parts.append(ordinal(result.rank) if result.rank else "not listed")
    if result.margin is not None:
        parts.append(f"margin {result.margin:+.2f}{' (thin)' * result.fragile}")
    return " · ".join(parts)


def _lens(line: int, title: str, name: str, **argument: str) -> Json:
    return {"range": point(line), "command": command(title, name, argument)}


def code_lens(ls: Server, asked: InDocument) -> list[Json]:
    uri = asked.text_document.uri
    if (found := ls.file(uri)) is None:
        return []
    file, view = found[1], found[1].view
    if view.is_searchable(file.path):
        return [_page_lens(file, uri)]
    lenses = []
    for case in file.cases:
        result = view.result_of(case)
        title = _verdict(result) if result else _waiting(view)
        lenses.append(_lens(case.first_line, title, EXPLAIN, query=case.q, uri=uri))
    return lenses


def _page_lens(file: FileView, uri: str) -> Json:
    own = file.view.cases_for(file.path)
    results = list(filter(None, map(file.view.result_of, own)))
    if not own:
        return _lens(1, "No labelled queries · add one", ADD_QUERY, uri=uri)
    if not results:
        title = f"{counted(len(own), 'query', 'queries')} · {_waiting(file.view)}"
        return _lens(1, title, EXPLAIN, uri=uri)
    parts = []
    if gate := [result.passed for result in results if result.gate]:
        total = counted(len(gate), "query passes", "queries pass")
        parts.append(f"{'✓' if all(gate) else '✗'} {sum(gate)} of {total}")
    if len(own) > len(gate):
        parts.append(counted(len(own) - len(gate), "known failure"))
    # It explains the page's cases, whatever was searched for last.
    return _lens(1, " · ".join(parts), EXPLAIN, uri=uri, lastSearch="")


def cases(ls: Server, _: Any) -> Json:
    """Every case. While `pending`, those of a folder still being judged have no verdict."""
    loading = any(folder.site.loading for folder in ls.folders)
    rows, views = [], ls.views()
    for folder, view in views:
        for case in view.suite.cases:
            row = {key: getattr(case, key) for key in _CASE_KEYS} | {"uri": folder.uri(case.path)}
            if result := view.result_of(case):
                row |= {key: as_json(getattr(result, key)) for key in _VERDICT_KEYS}
                row["regression"] = bool(result.regression)
                row["message"] = result.message and printable(result.message)
            else:
                row |= {"verdict": None, "message": view.problem}
            rows.append(row)
    return {"pending": loading or not all(view.settled for _, view in views), "cases": rows}
