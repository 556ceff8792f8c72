"""Search, as workspace symbols and for our own pickers."""

import itertools
from typing import Any, NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from chops_engine.base.errors import ChopsError
from chops_engine.search.ranking import Hit, Ranking

from ..payloads import Json, reasons_json, result_json
from ..text import printable
from .folder import Folder
from .state import Server

_RESULTS = 20
_LISTED = 100


class Found(NamedTuple):
    folder: Folder
    hit: Hit
    ranking: Ranking | None
    """None when pages are only listed."""


def text_param(params: Any, name: str) -> str:
    value = params.get(name) if isinstance(params, dict) else None
    if not isinstance(value, str | None):
        raise JsonRpcInvalidParams(f"'{name}' must be a string")
    return value or ""


def _find(ls: Server, query: str) -> list[Found]:
    found = []
    for folder, view in ls.views():
        index = view.searcher.index
        if not query.strip():
            pages = map(index.page, itertools.islice(index.doc_ids, _LISTED))
            found += [Found(folder, Hit(page, 0.0, 0), None) for page in pages]
            continue
        try:
            ranking = view.searcher.search(query)
        except ChopsError as error:
            raise JsonRpcInvalidParams(str(error)) from None
        ls.last_search = query
        found += [Found(folder, hit, ranking) for hit in ranking.hits(_RESULTS)]
    if len(ls.folders) > 1:
        found.sort(key=lambda each: -each.hit.score)
        # One folder may lie within another.
        first = {each.folder.uri(each.hit.page.path): each for each in reversed(found)}
        found = [each for each in found if first[each.folder.uri(each.hit.page.path)] is each]
    return found[: _RESULTS if query.strip() else _LISTED]


def workspace_symbol(ls: Server, params: types.WorkspaceSymbolParams) -> list[Json]:
    symbols = []
    for folder, hit, _ in _find(ls, params.query):
        start = {"line": hit.line - 1, "character": 0}
        symbols.append(
            {
                "name": printable(hit.page.title),
                "kind": types.SymbolKind.Module.value,
                "location": {
                    "uri": folder.uri(hit.page.path),
                    "range": {"start": start, "end": start},
                },
                "containerName": printable(hit.heading),
            }
        )
    return symbols


def search(ls: Server, params: Any) -> Json:
    results = []
    for folder, hit, ranking in _find(ls, text_param(params, "query")):
        evidence = ranking.reasons(hit.page.path) if ranking else ()
        result = result_json(hit, ranking) | {"evidence": reasons_json(evidence)}
        results.append(result | {"uri": folder.uri(hit.page.path)})
    return {"stage": ls.status()["stage"], "results": results}
