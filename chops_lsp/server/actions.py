"""Code actions, and the edits that follow a rename."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcException

import chops_engine
from chops_engine import ChopsError, FileView

from ..text import printable
from . import edits
from .commands import ADD_QUERY, quote
from .folder import Folder
from .state import Json, Server
from .transport import Later, text_param

if TYPE_CHECKING:
    from chops_engine import Offer

APPLY_FIX = "chops.applyFix"
_Kind = types.CodeActionKind
KINDS = [_Kind.QuickFix, _Kind.Refactor, _Kind.RefactorRewrite, _Kind.SourceFixAll]
_Actions = list[types.CodeAction | types.Command]


class _Place(NamedTuple):
    """Where actions were asked for."""

    ls: Server
    uri: str
    folder: Folder
    file: FileView
    lines: range

    def offers(self) -> list["Offer"]:
        return chops_engine.offers_at(self.file, self.lines)

    def key(self, offer: "Offer") -> Json:
        """What finds an offer again, so that its edits come from the text of that later time."""
        version = self.file.document.version if self.file.document else None
        return {
            "uri": self.uri,
            "version": version,
            "lines": [self.lines.start, self.lines.stop],
            "title": offer.title,
            "answers": [finding.line for finding in offer.answers[:1]],
        }

    def command(self, offer: "Offer") -> types.Command:
        title = printable(offer.title)
        return types.Command(title=title, command=APPLY_FIX, arguments=[self.key(offer)])

    def action(self, offer: "Offer") -> types.CodeAction:
        """The action without its edit."""
        diagnostics = [self.folder.publisher.diagnostic(f, self.file.lines) for f in offer.answers]
        return types.CodeAction(printable(offer.title), _kind(offer), diagnostics or None)

    def fill(self, action: types.CodeAction, offer: "Offer") -> types.CodeAction:
        fix = offer.fix()
        action.title = printable(fix.title)
        if edits.can_send(self.ls, fix.edits):
            made = [(self.folder, self.file.text, edit) for edit in fix.edits]
            action.edit = edits.workspace_edit(self.ls, made)
        else:
            action.command = self.command(offer)
        return action


def _kind(offer: "Offer") -> _Kind:
    if offer.whole_file:
        return _Kind.SourceFixAll
    return _Kind.QuickFix if offer.answers else _Kind.RefactorRewrite


def _is_wanted(kind: _Kind, only: Sequence[_Kind | str] | None) -> bool:
    names = (each.value if isinstance(each, _Kind) else each for each in only or ())
    return not only or any(f"{kind.value}.".startswith(f"{name}.") or not name for name in names)


def code_action(ls: Server, params: types.CodeActionParams) -> _Actions | Later:
    uri, context = params.text_document.uri, params.context
    if (found := ls.file(uri)) is None:
        return []
    place = _Place(ls, uri, *found, range(params.range.start.line + 1, params.range.end.line + 2))
    offers = [
        offer
        for offer in place.offers()
        if _is_wanted(_kind(offer), context.only)
        and (context.only or not offer.whole_file or _answers_here(offer, place.lines))
    ]
    recording = _recording(place) if _is_wanted(_Kind.Refactor, context.only) else []
    if not ls.can.action_literals:
        return [*map(place.command, offers), *recording]

    # A lightbulb asks at each move of the cursor, so it gets titles alone where it can.
    unasked = context.trigger_kind is types.CodeActionTriggerKind.Automatic

    def waits(offer: "Offer") -> bool:
        if offer.whole_file:
            return not context.only
        return unasked and (offer.slow or ls.can.resolve_edits)

    def actions() -> _Actions:
        made = (_deferred(place, o) if waits(o) else _complete(place, o) for o in offers)
        records = (types.CodeAction(c.title, _Kind.Refactor, command=c) for c in recording)
        return [*filter(None, made), *records]

    return Later(actions) if any(o.slow and not waits(o) for o in offers) else actions()


def _answers_here(offer: "Offer", lines: range) -> bool:
    return len(offer.answers) > 1 and any(finding.line in lines for finding in offer.answers)


def _recording(place: _Place) -> list[types.Command]:
    query, file = place.ls.last_search, place.file
    if not (query and file.view.is_searchable(file.path) and file.names_page(place.lines)):
        return []
    title = f"Record {quote(query)} as a query for this page"
    argument = {"uri": place.uri, "query": query}
    return [types.Command(title=title, command=ADD_QUERY, arguments=[argument])]


def _complete(place: _Place, offer: "Offer") -> types.CodeAction | None:
    try:
        return place.fill(place.action(offer), offer)
    except ChopsError:
        return None


def _deferred(place: _Place, offer: "Offer") -> types.CodeAction:
    action = place.action(offer)
    if place.ls.can.resolve_edits:
        action.data = place.key(offer)
    else:
        action.command = place.command(offer)
    return action


def _find_again(ls: Server, key: Any) -> tuple[_Place, "Offer"]:
    uri = text_param(key, "uri")
    match ls.file(uri), key:
        case (Folder() as folder, FileView() as file), {"lines": [int(start), int(stop)]}:
            place = _Place(ls, uri, folder, file, range(start, stop))
            for offer in place.offers():
                if place.key(offer) == key:
                    return place, offer
    message = "The file has changed since this fix was offered. Ask for it again."
    raise JsonRpcException(message, types.LSPErrorCodes.RequestFailed)


def resolve(ls: Server, action: types.CodeAction) -> types.CodeAction | Later:
    if action.data is None:
        return action
    place, offer = _find_again(ls, action.data)
    return Later(lambda: place.fill(action, offer))


def apply_fix(ls: Server, key: Any) -> Later:
    place, offer = _find_again(ls, key)

    def apply() -> None:
        try:
            fix = offer.fix()
            edits.apply(ls, place.folder, place.file.text, fix.edits, printable(fix.title))
        except ChopsError as error:
            ls.tell(str(error), warn=True)

    return Later(apply)


def will_rename(ls: Server, params: types.RenameFilesParams) -> types.WorkspaceEdit | None:
    renames: dict[Folder, list[tuple[FileView, FileView]]] = defaultdict(list)
    for rename in params.files:
        destinations = dict(ls.files(rename.new_uri))
        for folder, old in ls.files(rename.old_uri):
            if folder in destinations:
                renames[folder].append((old, destinations[folder]))
    made = []
    for folder, pairs in renames.items():
        try:
            made += [(folder, pairs[0][0].text, e) for e in chops_engine.follow_renames(pairs)]
        except ChopsError as error:
            ls.tell(f"the labelled queries do not follow this rename: {error}", warn=True)
    return edits.workspace_edit(ls, made) if made else None
