"""Finds out why a case that used to pass no longer does."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from ..base.findings import Place
from ..base.wording import excerpt, listed, quoted
from ..config.settings import CONFIG
from ..pages.page import Page
from ..search.ranking import Evidence, Ranking
from ..search.searcher import Searcher
from ..search.snippets import best_block
from .moves import Move
from .verdicts import Outcome

_BORROWED_FIELDS = {"URL", "links to it"}
"""Fields whose words are not in the page's own text."""
_EDITABLE = ("digest", "includes", "title", "aliases", "tags", "description", "url")
_NO_CAUSE = "edits to other pages changed links or the rarity of its words"


class Cause(NamedTuple):
    """Something that happened to a page."""

    path: str
    clause: str
    """Has the page as its subject, as in "is gone", or with `inside` as its place."""
    inside: bool = False

    def told_on(self, path: str) -> str:
        if self.inside:
            return f"{self.clause} {'here' if path == self.path else f'in {self.path}'}"
        return f"{'this page' if path == self.path else self.path} {self.clause}"


class Regression(NamedTuple):
    before: Outcome
    after: Outcome
    causes: tuple[Cause, ...]
    loser: Place | None
    winner: Place | None
    """The passage of the page that is now first."""
    winner_edited: bool
    move: Move | None = None
    """Set when the answer is still first, and only the label is behind."""

    def told_on(self, path: str) -> str:
        """The whole story, as it reads in the file at `path`."""
        why = ", and ".join(cause.told_on(path) for cause in self.causes) or _NO_CAUSE
        case, standing = self.after.case, self.after.standing
        if not case.expect:
            return f"“{case.q}” should find nothing, but now {standing}: {why}."
        if move := self.move:
            return f"“{case.q}” still finds its answer, but {move.story}. Expect {move.new_entry}."
        return f"“{case.q}” regressed: {why}; was 1st, now {standing}."


class Side(NamedTuple):
    """One case at one revision."""

    outcome: Outcome
    searcher: Searcher
    ranking: Ranking
    pages: Mapping[str, Page]

    def evidence(self, path: str) -> Evidence | None:
        return self.ranking.evidence(path) if path in self.searcher.index.doc_ids else None


def diagnose(
    then: Side, now: Side, renames: Mapping[str, str], why_left_out: Callable[[str], str | None]
) -> Regression:
    """`renames` gives today's path for an old one."""
    causes = []
    if keys := then.searcher.settings.ranks_unlike(now.searcher.settings):
        causes.append(Cause(CONFIG, f"has changed {quoted(keys)}"))
    loser = winner = None
    if then.outcome.expected:
        old_path = then.outcome.expected[0]
        was, path = then.ranking.evidence(old_path), renames.get(old_path, old_path)
        if path in now.searcher.index.doc_ids:
            causes += filter(None, [_fall(was, now.ranking.evidence(path), now.outcome)])
        elif reason := why_left_out(path):
            causes.append(Cause(path, f"is left out of search, as {reason}"))
        else:
            causes.append(Cause(path, "is gone"))
        if page := now.pages.get(path):
            loser = Place(path, _former_line(was, page), "The page that lost")

    edited = False
    if now.outcome.top and not (loser and loser.path == now.outcome.top[0]):
        path = now.outcome.top[0]
        evidence = now.ranking.evidence(path)
        earlier = then.evidence(next((old for old, new in renames.items() if new == path), path))
        edited = earlier is None or _differ(earlier, evidence)
        line = _passage_line(evidence, earlier, now.ranking)
        winner = Place(path, line, "The page that is now first")
        if edited:
            causes.append(_gain(earlier, evidence))
    return Regression(then.outcome, now.outcome, tuple(causes), loser, winner, edited)


def _differ(old: Evidence, new: Evidence) -> bool:
    """Whether the page was edited, which a change elsewhere in the site's config is not."""
    then, now = old.hit.page, new.hit.page
    return any(getattr(then, field) != getattr(now, field) for field in _EDITABLE)


def _fall(was: Evidence, evidence: Evidence, outcome: Outcome) -> Cause | None:
    """What happened to the page that used to win."""
    old, page = was.hit.page, evidence.hit.page
    path = page.path
    if path not in outcome.expected:
        if path != old.path:
            return Cause(old.path, f"has moved to {path}")
        if page.url != old.url:
            return Cause(path, f"now has the URL {page.url}")
        return Cause(path, "is no longer what the case expects")
    if not _differ(was, evidence):
        return None
    if gone := [word for word in _own_words(was) if word not in _own_words(evidence)]:
        verb = "occur" if " " in quoted(gone) else "occurs"
        return Cause(path, f"{quoted(gone)} no longer {verb}", inside=True)
    if outcome.rank == 1:
        return Cause(path, "has changed its sections")
    if lost := _only_in(was, evidence):
        return Cause(path, f"lost {quoted(lost.words)} from its {listed(lost.fields)}")
    return Cause(path, _shift("scores less", was, evidence, "it had"))


def _gain(old: Evidence | None, new: Evidence) -> Cause:
    """What happened to the page that wins now."""
    path = new.hit.page.path
    if old is None:
        return Cause(path, "is new" + (f" and has {quoted(new.words)}" if new.words else ""))
    if gained := _only_in(new, old):
        return Cause(path, f"gained {quoted(gained.words)} in its {listed(gained.fields)}")
    return Cause(path, _shift("scores more", new, old, "it has"))


def _own_words(evidence: Evidence) -> list[str]:
    return [word for word, fields in evidence.words.items() if fields.keys() - _BORROWED_FIELDS]


class _Extra(NamedTuple):
    words: list[str]
    fields: list[str]


def _only_in(one: Evidence, other: Evidence) -> _Extra | None:
    """The query words that `one` has in a field where `other` lacks them, and those fields."""
    pairs = [
        (word, field)
        for word, fields in one.words.items()
        for field in fields
        if field not in other.words.get(word, {})
    ]
    fields = sorted({field for _, field in pairs}, key=lambda field: (field != "title", field))
    return _Extra(list(dict.fromkeys(word for word, _ in pairs)), fields) if pairs else None


def _shift(verb: str, better: Evidence, worse: Evidence, has: str) -> str:
    """The group of evidence that moved most, with the text behind it where it scored."""
    pairs = zip(better.groups, worse.groups, strict=False)  # Another ranker has other groups.
    group, other = max(pairs, key=lambda two: two[0].points - two[1].points, default=(None, None))
    if not group or not other or group.label != other.label or group.points <= other.points:
        return "was edited"
    quote = f", where {has} “{excerpt(group.quote)}”" if group.quote else ""
    return f"{verb} for its {group.label.lower()}{quote}"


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
