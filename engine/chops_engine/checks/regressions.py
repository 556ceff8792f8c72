"""Finds out why a case that used to pass no longer does."""

from typing import NamedTuple

from ..base.findings import Place
from ..base.wording import listed, quoted
from ..pages.page import Page
from ..search.ranking import Evidence, Ranking
from ..search.snippets import best_block
from ..workspace.names import PageNames
from .verdicts import Outcome

_HERE = "\0"


class Regression(NamedTuple):
    before: Outcome
    after: Outcome
    cause: str
    """Names each page as `\\0path\\0`, for `told_on` to resolve."""
    loser: Place | None
    winner: Place | None
    """The passage of the page that is now first."""
    winner_edited: bool

    def told_on(self, path: str) -> str:
        """The whole story, as it reads in the file at `path`."""
        cause = self.cause.replace(f" in {_HERE}{path}{_HERE}", " here")
        cause = cause.replace(f"{_HERE}{path}{_HERE}", "this page").replace(_HERE, "")
        case = self.after.case
        if not case.expect:
            return f"“{case.q}” should find nothing, but now {self.after.standing}: {cause}."
        return f"“{case.q}” regressed: {cause}; was 1st, now {self.after.standing}."


def _named(path: str) -> str:
    return f"{_HERE}{path}{_HERE}"


def diagnose(
    before: Outcome, after: Outcome, then: Ranking, now: Ranking, names: PageNames
) -> Regression:
    causes = []
    loser = winner = None
    if before.expected:
        path = before.expected[0]
        was, page = then.evidence(path), names.pages.get(path)
        if page is None:
            causes.append(f"{_named(path)} is gone")
        elif path not in now.index.doc_ids:
            causes.append(
                f"{_named(path)} is left out of search, as {page.hidden or 'it is empty'}"
            )
        elif path not in after.expected:
            causes.append(f"the URL of {_named(path)} is now {page.url}")
        elif page.version != was.hit.page.version:
            causes.append(_what_it_lost(was, now.evidence(path)))
        if page:
            loser = Place(path, _former_line(was, page), "The page that lost")

    edited = False
    if after.top:
        path = after.top[0]
        evidence = now.evidence(path)
        earlier = then.evidence(path) if path in then.index.doc_ids else None
        edited = earlier is None or earlier.hit.page.version != evidence.hit.page.version
        winner = Place(path, _passage_line(evidence, earlier, now), "The page that is now first")
        if edited:
            causes.append(_what_it_gained(earlier, evidence))
    cause = ", and ".join(causes) or "edits to other pages changed links or the rarity of its words"
    return Regression(before, after, cause, loser, winner, edited)


def _fields_gained(old: Evidence, new: Evidence) -> dict[str, list[str]]:
    """For each field, the query words that only `new` has there."""
    gained: dict[str, list[str]] = {}
    for word, fields in new.words.items():
        for field in fields.keys() - old.words.get(word, {}).keys():
            gained.setdefault(field, []).append(word)
    return dict(sorted(gained.items(), key=lambda item: (item[0] != "title", item[0])))


def _what_it_lost(old: Evidence, new: Evidence) -> str:
    page = _named(new.hit.page.path)
    own = {word for word, fields in new.words.items() if fields.keys() - {"URL", "links to it"}}
    had = [word for word, fields in old.words.items() if fields.keys() - {"URL", "links to it"}]
    if gone := [word for word in had if word not in own]:
        return f"{quoted(gone)} no longer {'occur' if ' ' in quoted(gone) else 'occurs'} in {page}"
    if fields := _fields_gained(new, old):
        words = dict.fromkeys(word for words in fields.values() for word in words)
        return f"{page} lost {quoted(words)} from its {listed(fields)}"
    points = {reason.signal: reason.points for reason in new.reasons}
    worst = max(old.reasons, key=lambda reason: reason.points - points.get(reason.signal, 0))
    return f"{page} is weaker where it scored for {worst.text}"


def _what_it_gained(old: Evidence | None, new: Evidence) -> str:
    page = _named(new.hit.page.path)
    if old is None:
        return f"{page} is new" + (f" and has {quoted(new.words)}" if new.words else "")
    if fields := _fields_gained(old, new):
        words = dict.fromkeys(word for words in fields.values() for word in words)
        return f"{page} gained {quoted(words)} in its {listed(fields)}"
    points = {reason.signal: reason.points for reason in old.reasons}
    best = max(new.reasons, key=lambda reason: reason.points - points.get(reason.signal, 0))
    return f"{page} now scores more for {best.text}"


def _former_line(was: Evidence, page: Page) -> int:
    """The section that used to answer the query, where it still exists."""
    heading = was.hit.heading
    same = (section.line for section in page.sections if heading and section.heading == heading)
    return next(same, page.title_line)


def _passage_line(evidence: Evidence, earlier: Evidence | None, ranking: Ranking) -> int:
    """The edited text that matches best, or else the best text of all."""
    page = evidence.hit.page
    old = earlier.hit.page if earlier else page
    if page.title != old.title:
        return page.title_line
    known = {block.text for section in old.sections for block in section.blocks()}
    blocks = [block for section in page.sections for block in section.blocks()]
    if fresh := [block for block in blocks if block.text not in known]:
        return best_block(fresh, ranking).line
    if page.description != old.description or page.tags != old.tags:
        return page.description_line or page.title_line
    return evidence.hit.line
