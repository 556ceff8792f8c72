"""The commands behind lenses."""

from typing import Any

import chops_engine
from chops_engine import ChopsError, excerpt

from ..text import printable
from . import edits, explanations
from .markup import plain
from .state import Server
from .transport import text_param

ADD_QUERY = "chops.addQuery"
EXPLAIN = "chops.explain"
_LABEL_CHARS = 40


def quote(query: str) -> str:
    return printable(f"“{excerpt(query, _LABEL_CHARS)}”")


def add_query(ls: Server, argument: Any) -> None:
    """Record that `query`, or else the last search or the title, should find `uri`."""
    folder, file = ls.file(text_param(argument, "uri")) or (None, None)
    if not (folder and file and file.page and file.view.is_searchable(file.path)):
        raise ChopsError("This file is not a searchable page")
    query = (text_param(argument, "query") or ls.last_search or file.page.title).strip()
    try:
        edit = chops_engine.record_query(file, query, replace=argument.get("replace") is True)
        label = f"Record {quote(query)} for this page in {printable(edit.path)}"
        edits.apply(ls, folder, file.text, [edit], label)
    except ChopsError as error:
        ls.tell(str(error), warn=True)


def explain(ls: Server, argument: Any) -> None:
    """For clients that cannot show an explanation themselves: its first line, as a message."""
    headline = plain(explanations.explain(ls, argument)["markdown"].partition("\n")[0])
    ls.tell(f"{headline.rstrip('.')}. Hover over the query or the title for the reasons.")
