"""The commands behind lenses."""

import chops_engine
from chops_engine import ChopsError, excerpt

from ..text import printable
from . import edits, explanations
from .markup import plain
from .params import Json, Subject
from .state import Server

ADD_QUERY = "chops.addQuery"
EXPLAIN = "chops.explain"
_LABEL_CHARS = 40


def command(title: str, name: str, argument: object) -> Json:
    return {"title": title, "command": name, "arguments": [argument]}


def quote(query: str) -> str:
    return printable(f"“{excerpt(query, _LABEL_CHARS)}”")


def add_query(ls: Server, subject: Subject) -> None:
    """Record that `query`, or else the last search or the title, should find `uri`."""
    folder, file = ls.file(subject.uri or "") or (None, None)
    if not (folder and file and file.page and file.view.is_searchable(file.path)):
        raise ChopsError("This file is not a searchable page")
    query = (subject.query or ls.last_search or file.page.title).strip()
    try:
        edit = chops_engine.record_query(file, query, replace=subject.replace)
        label = f"Record {quote(query)} for this page in {printable(edit.path)}"
        edits.apply(ls, folder, file.text, [edit], label)
    except ChopsError as error:
        ls.tell(str(error), warn=True)


def explain(ls: Server, subject: Subject) -> None:
    """For clients that cannot show an explanation themselves: its first line, as a message."""
    headline = plain(explanations.explain(ls, subject)["markdown"].partition("\n")[0])
    ls.tell(f"{headline.rstrip('.')}. Hover over the query or the title for the reasons.")
