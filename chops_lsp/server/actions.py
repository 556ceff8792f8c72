"""Code actions, and the edits that follow a rename."""

import contextlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import msgspec

import chops_engine
from chops_engine import ChopsError, FileView

from ..text import printable
from . import edits, params
from .commands import ADD_QUERY, command, quote
from .folder import Folder
from .params import Json, OfferKey
from .state import Server

if TYPE_CHECKING:
    from chops_engine import Offer

APPLY_FIX = "chops.applyFix"
_SEARCHES_FOR_A_MENU = 250
"""A menu that the user has asked for waits for this many, to show a fix under its exact title."""
KINDS = _QUICK_FIX, _REFACTOR, _REWRITE, _FIX_ALL = (
    "quickfix",
    "refactor",
    "refactor.rewrite",
    "source.fixAll",
)


class _Place(NamedTuple):
    """Where actions were asked for."""

    ls: Server
    uri: str
    folder: Folder
    file: FileView
    lines: range

    def offers(self) -> list["Offer"]:
        return chops_engine.offers_at(self.file, self.lines)

    def key(self, offer: "Offer") -> OfferKey:
        version = self.file.document.version if self.file.document else None
        lines = self.lines.start, self.lines.stop
        return OfferKey(self.uri, version, lines, offer.title, [f.line for f in offer.answers[:1]])

    def command(self, offer: "Offer") -> Json:
        return command(printable(offer.title), APPLY_FIX, msgspec.structs.asdict(self.key(offer)))

    def action(self, offer: "Offer") -> Json:
        diagnostics = [self.folder.publisher.diagnostic(f, self.file.lines) for f in offer.answers]
        action: Json = {"title": printable(offer.title), "kind": _kind(offer)}
        return action | {"diagnostics": diagnostics} if diagnostics else action

    def deferred(self, offer: "Offer") -> Json:
        """The action with a way to ask for its edit."""
        if self.ls.can.resolve_edits:
            return self.action(offer) | {"data": msgspec.structs.asdict(self.key(offer))}
        return self.action(offer) | {"command": self.command(offer)}

    def resolved(self, offer: "Offer") -> Json:
        fix = offer.fix()
        action = self.action(offer) | {"title": printable(fix.title)}
        if not edits.can_send(self.ls, fix.edits):
            return action | {"command": self.command(offer)}
        made = [(self.folder, self.file.text, edit) for edit in fix.edits]
        return action | {"edit": edits.workspace_edit(self.ls, made)}


def _kind(offer: "Offer") -> str:
    return _FIX_ALL if offer.whole_file else _QUICK_FIX if offer.answers else _REWRITE


def _is_wanted(kind: str, only: Sequence[str] | None) -> bool:
    return not only or any(not name or f"{kind}.".startswith(f"{name}.") for name in only)


def code_action(ls: Server, asked: params.CodeAction) -> list[Json] | Callable[[], list[Json]]:
    uri, only = asked.text_document.uri, asked.context.only
    if (found := ls.file(uri)) is None:
        return []
    place = _Place(ls, uri, *found, range(asked.range.start.line + 1, asked.range.end.line + 2))
    offers = [
        offer
        for offer in place.offers()
        if _is_wanted(_kind(offer), only)
        and (only or not offer.whole_file or _saves_steps(offer, place.lines))
    ]
    recording = _recording(place) if _is_wanted(_REFACTOR, only) else []
    if not ls.can.action_literals:
        return [*map(place.command, offers), *recording]

    def waits(offer: "Offer") -> bool:
        """A lightbulb asks at each move of the cursor, so it gets titles alone where it can."""
        if offer.whole_file:
            return not only
        if asked.context.trigger_kind == params.AUTOMATIC:
            return ls.can.resolve_edits or offer.searches > 0
        return offer.searches > _SEARCHES_FOR_A_MENU

    def actions() -> list[Json]:
        made = []
        for offer in offers:
            with contextlib.suppress(ChopsError):
                made.append(place.deferred(offer) if waits(offer) else place.resolved(offer))
        return made + [{"title": c["title"], "kind": _REFACTOR, "command": c} for c in recording]

    return actions if any(offer.searches and not waits(offer) for offer in offers) else actions()


def _saves_steps(offer: "Offer", lines: range) -> bool:
    return len(offer.answers) > 1 and any(finding.line in lines for finding in offer.answers)


def _recording(place: _Place) -> list[Json]:
    query, file = place.ls.last_search, place.file
    if not (query and file.view.is_searchable(file.path) and file.names_page(place.lines)):
        return []
    title = f"Record {quote(query)} as a query for this page"
    return [command(title, ADD_QUERY, {"uri": place.uri, "query": query})]


def _find_again(ls: Server, key: OfferKey) -> tuple[_Place, "Offer"]:
    if found := ls.file(key.uri):
        place = _Place(ls, key.uri, *found, range(*key.lines))
        for offer in place.offers():
            if place.key(offer) == key:
                return place, offer
    raise ChopsError("The file has changed since this fix was offered. Ask for it again.")


def resolve(ls: Server, action: Json) -> Json | Callable[[], Json]:
    if action.get("data") is None:
        return action
    place, offer = _find_again(ls, msgspec.convert(action["data"], OfferKey))
    return lambda: place.resolved(offer)


def apply_fix(ls: Server, key: OfferKey) -> Callable[[], None]:
    place, offer = _find_again(ls, key)

    def apply() -> None:
        try:
            fix = offer.fix()
            edits.apply(ls, place.folder, place.file.text, fix.edits, printable(fix.title))
        except ChopsError as error:
            ls.tell(str(error), warn=True)

    return apply


def will_rename(ls: Server, asked: params.Renames) -> Json | None:
    renames: dict[Folder, list[tuple[FileView, FileView]]] = defaultdict(list)
    for rename in asked.files:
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
