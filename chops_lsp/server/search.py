"""Search, as workspace symbols and for our own pickers."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from chops_engine import LiveView, Match, Result, Source, as_json, merged

from ..text import printable
from .folder import Folder
from .params import Json, Subject, Symbols
from .positions import location
from .state import Server

_RESULTS = 20
_LISTED = 100
_MODULE = 2
"""The one kind of symbol that no picker filters out."""

Found = TypeVar("Found", bound=Match)


def _gather(
    ls: Server, query: str, find: Callable[[LiveView], Sequence[Found]], limit: int
) -> list[tuple[Folder, Found]]:
    lists = [(folder, view, find(view)) for folder, view in ls.views()]
    if len(lists) == 1:
        return [(lists[0][0], match) for match in lists[0][2]]
    first: dict[str, tuple[Folder, Found]] = {}
    for folder, match in merged(query, lists):  # One folder may lie within another.
        first.setdefault(folder.uri(match.path), (folder, match))
    return list(first.values())[:limit]


def _listing(ls: Server) -> list[tuple[Folder, Result]]:
    return _gather(ls, "", lambda view: view.listing(_LISTED), _LISTED)


def _search(
    ls: Server, query: str, find: Callable[[LiveView], Sequence[Found]]
) -> list[tuple[Folder, Found]]:
    found = _gather(ls, query, find, _RESULTS)
    ls.last_search = query
    return found


def view_with_best_answer(ls: Server, query: str) -> LiveView | None:
    views = ls.views()
    best = _gather(ls, query, lambda view: view.matches(query, 1), 1) if len(views) > 1 else ()
    return next((folder.site.view for folder, _ in (*best, *views)), None)


def workspace_symbol(ls: Server, asked: Symbols) -> list[Json]:
    query = asked.query
    found: Sequence[tuple[Folder, Match]]
    if query.strip():
        found = _search(ls, query, lambda view: view.matches(query, _RESULTS))
    else:
        found = _listing(ls)
    return [_symbol(folder, match) for folder, match in found]


def _symbol(folder: Folder, match: Match) -> Json:
    return {
        "name": printable(match.title),
        "kind": _MODULE,
        "location": location(folder.uri(match.source.path), match.source.line),
        "containerName": printable(match.heading),
    }


def search(ls: Server, asked: Subject) -> Json:
    if (query := asked.query or "").strip():
        found = _search(ls, query, lambda view: view.search(query, _RESULTS, evidence=True))
    else:
        found = _listing(ls)
    return {"stage": ls.stage, "results": [_result(folder, result) for folder, result in found]}


def _result(folder: Folder, result: Result) -> Json:
    """Each `uri` and its lines are the place to open, which for included text is the partial."""

    def opening(source: Source) -> Json:
        return {"uri": folder.uri(source.path), "line": source.line}

    row: Json = as_json(result) | opening(result.source) | {"pageUri": folder.uri(result.path)}
    for shown, section in zip(row["sections"], result.sections, strict=True):
        shown.update(opening(section.source))
    if result.source.path != result.path:
        row["snippetLine"] = result.source.line
    return row
