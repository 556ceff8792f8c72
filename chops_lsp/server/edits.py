"""Sends edits in the safest form that the client takes."""

from collections.abc import Sequence
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any

from chops_engine import ChopsError, OpenText

from .folder import Folder
from .params import Json
from .state import Server

if TYPE_CHECKING:
    from chops_engine import Edit


def can_send(ls: Server, edits: Sequence["Edit"]) -> bool:
    return ls.can.create_file or all(edit.old is not None for edit in edits)


def workspace_edit(ls: Server, edits: Sequence[tuple[Folder, OpenText, "Edit"]]) -> Json:
    """Each edit comes with the text that it was made from, and bears that text's version."""
    changes, steps = {}, list[Json]()
    for folder, text, edit in edits:
        document = text.open.get(edit.path)
        uri = document.name if document else folder.uri(edit.path)
        changes[uri] = _text_edits(ls, edit, document.text if document else "")
        if edit.old is None:
            steps.append({"kind": "create", "uri": uri, "options": {"ignoreIfExists": True}})
        identifier = {"uri": uri, "version": document.version if document else None}
        steps.append({"textDocument": identifier, "edits": changes[uri]})
    return {"documentChanges": steps} if ls.can.versioned_edits else {"changes": changes}


def _text_edits(ls: Server, edit: "Edit", open_text: str) -> list[Json]:
    """Whole lines, so that the rest keeps its marks and its line ends."""
    mark = "\ufeff" if open_text.startswith("\ufeff") else ""
    lines = (mark + (edit.old or "")).split("\n")
    made = []
    for start, end, text in edit.replacements():
        place = ls.positions.whole_lines(lines, start, end)
        for position in place.values():
            if position == {"line": 0, "character": 0}:
                position["character"] = ls.positions.width(mark)
        made.append({"range": place, "newText": text})
    return made


def apply(ls: Server, folder: Folder, text: OpenText, edits: Sequence["Edit"], label: str) -> None:
    """Have the client make the edits. Files that it cannot edit, and has not open, are written."""
    if not (ls.can.apply_edit and can_send(ls, edits)):
        written = [edit for edit in edits if not ls.can.apply_edit or edit.old is None]
        for edit in written:
            if edit.path in text.open:
                raise ChopsError(f"this editor cannot apply edits; close {edit.path} and try again")
        text.write(written)
        folder.site.rescan()
        if not (edits := [edit for edit in edits if edit not in written]):
            ls.tell(f"{label}.")
            return

    def answered(reply: Future[Any]) -> None:
        answer = None if reply.exception() else reply.result()
        if not (answer and answer.get("applied")):
            ls.tell(f"the editor did not make this edit: {label}", warn=True)

    change = workspace_edit(ls, [(folder, text, edit) for edit in edits])
    reply = ls.client.request("workspace/applyEdit", {"label": label, "edit": change})
    reply.add_done_callback(answered)
