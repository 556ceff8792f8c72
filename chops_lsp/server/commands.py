"""The commands behind lenses and code actions."""

from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from chops_engine.assist.offers import record_query
from chops_engine.base.errors import ChopsError

from .hover import explain_request
from .search import text_param
from .state import Server

ADD_QUERY = "chops.addQuery"
EXPLAIN = "chops.explain"


def add_query(ls: Server, *arguments: Any) -> None:
    """Record `query`, or else the last search or the title, as a case that expects `uri`."""
    argument = arguments[0] if arguments else None
    document = ls.document(text_param(argument, "uri"))
    if document is None or document.path not in document.view.searcher.index.doc_ids:
        raise JsonRpcInvalidParams("This file is not a searchable page")
    folder, view, path = document
    page = view.pages[path]
    query = (text_param(argument, "query") or ls.last_search or page.title).strip()
    try:
        edit = record_query(query, page, folder.session.disk(), view.settings, view.catalog.names)
    except ChopsError as error:
        ls.tell(str(error), warn=True)
        return
    change = folder.workspace_edit([edit])
    ls.workspace_apply_edit(types.ApplyWorkspaceEditParams(change, "Record a labelled query"))


def explain(ls: Server, *arguments: Any) -> None:
    """For clients that cannot show an explanation themselves: its first line, as a message."""
    text = explain_request(ls, arguments[0] if arguments else None)["markdown"]
    headline = text.partition("\n")[0].replace("**", "").replace("\\", "")
    ls.tell(f"{headline}. Hover over the query or the title for the reasons.")
