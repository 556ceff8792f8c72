"""Recognises a case that fails only because its answer now stands somewhere else."""

from typing import Literal, NamedTuple

from ..pages.page import Page
from ..search.ranking import Hit
from ..workspace.names import PageNames
from .cases import Case
from .provenance import Provenance, Shingles, blocks_of, contains, shingles
from .targets import Target, find_target, in_style_of

How = Literal["moved", "merged", "split", "readdressed"]


class Move(NamedTuple):
    how: How
    old: Target
    new: Target
    line: int
    entry: str
    """The entry of `expect` that named the old place."""
    new_entry: str

    @property
    def story(self) -> str:
        old, new = _name(self.old), _name(self.new)
        return {
            "moved": f"{old} has moved to {new}",
            "merged": f"{old} was merged into {new}",
            "split": f"the text has moved from {old} to {new}",
            "readdressed": f"{new} now has the URL {self.new.page.url}",
        }[self.how]


def _name(target: Target) -> str:
    return target.page.path + (f"#{target.anchor}" if target.anchor else "")


def find_move(
    case: Case, was: Hit, first: Hit, then: PageNames, now: PageNames, provenance: Provenance
) -> Move | None:
    """The move, if today's first result is the very text that used to answer the case.

    A page that wins with other words, or with a copy of them, is a rival and no heir.
    """
    entries = ((name, find_target(name, then)) for name in case.expect)
    entry, old = next(((name, t) for name, t in entries if t and t.holds(was)), ("", None))
    if old is None:
        return None
    page, own = first.page, provenance.successor(old.page)
    sections = old.sections() if old.anchor else [was.section] if was.heading else None
    passage = provenance.passage(old.page, sections)
    homes = provenance.homes(old.page, passage)
    if page is not own and page not in homes:
        # Of a page that was split, the part that leads today may not be the one that led then.
        is_part = homes and not old.anchor and provenance.came_from(old.page, page, first.section)
        if not is_part:
            return None
    new = _section_with(page, first, passage) if old.anchor else Target(page)
    if new is None or not homes:
        return None
    name = in_style_of(entry.rpartition("#")[0] if old.anchor else entry, page)
    name = name if now.paths([name]) == [page.path] else page.path
    new_entry = f"{name}#{new.anchor}" if new.anchor else name
    line = page.sections[new.sections()[0]].line if new.anchor else first.line
    if page is own:
        how: How = "readdressed" if _name(old) == _name(new) else "moved"
    elif own is None and len(homes) == 1 and provenance.predecessor(page):
        how = "merged"
    else:
        how = "split"
    return Move(how, old, new, line, entry, new_entry)


def _section_with(page: Page, first: Hit, passage: Shingles) -> Target | None:
    """The smallest place around the leading section that holds the passage."""
    anchors = [section.anchor for at, section in enumerate(page.sections) if page.heading(at)]
    places = [Target(page, anchor) for anchor in reversed(anchors) if anchor]
    if not first.heading or len(page.sections) == 1:
        places.append(Target(page))
    return next(
        (
            place
            for place in places
            if place.holds(first) and contains(shingles(blocks_of(page, place.sections())), passage)
        ),
        None,
    )
