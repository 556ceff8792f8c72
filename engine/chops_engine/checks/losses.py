"""Says whether the answer to a derived query has stayed, moved, gone or been buried."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ..pages.page import Page
from ..search.query import STOP_WORDS
from ..search.ranking import Ranking
from ..search.searcher import Searcher
from .cases import Case
from .derived import Derived, Kind, names_of
from .provenance import Provenance, Shingles, blocks_of, shingles
from .regressions import Side, diagnose
from .targets import Target
from .verdicts import judge_targets

Status = Literal["moved", "removed", "buried"]

_FIRM = 5
"""A lead is firm at this many times the one that an unrelated edit could tip."""
_SAFE = 20
"""And at this many, the encoder does not overturn what static vectors found."""
_SEEN = 3
"""How many results a reader looks at."""
_RARE = 4
"""A name on no more pages than this stands for its answer, and is no everyday phrase."""
_SAME_SUBJECT = 0.5
"""The share of a passage's words that a page has if it explains the same thing."""


@dataclass(frozen=True)
class Change:
    """A query whose answer is not where it was."""

    q: str
    kind: Kind
    status: Status
    was: str
    """The page that was first."""
    now: str | None
    """For a move, the new place. Otherwise the page that is first today, if any is."""
    path: str | None
    """Where the answer's text is today, unless it was removed."""
    line: int | None
    message: str


@dataclass(frozen=True)
class Comparison:
    then: Searcher
    now: Searcher
    provenance: Provenance
    why_left_out: Callable[[str], str | None]

    def change(self, claims: Sequence[Derived]) -> Change | None:
        """What happened to a query, if one of the pages that bore it was its answer."""
        q = claims[0].q
        in_place = [claim.page.path for claim in claims if self._is_in_place(claim)]
        if len(in_place) == len(claims) and self._is_safe(q, in_place):
            return None
        after = self.now.search(q)
        if len(in_place) == len(claims) and set(after.paths(1)) & set(in_place):
            return None
        before = self.then.search(q)
        claim = next((claim for claim in claims if before.paths(1) == [claim.page.path]), None)
        if claim is None:
            return None
        peers = [other.page.path for other in claims if other.weakness <= claim.weakness]
        return self._fate(claim, peers, before, after)

    def _is_safe(self, q: str, paths: Sequence[str]) -> bool:
        """Whether a cheaper stage settles that one of these pages is first."""
        if self.now.stage != "contextual":
            return False
        ranking = replace(self.now, dense={"static": self.now.dense["static"]}).search(q)
        return _leads(ranking, paths, _SAFE)

    def _is_in_place(self, claim: Derived) -> bool:
        """Whether its page is searchable at the same address, and has kept the name and text."""
        old, page = claim.page, self.provenance.successor(claim.page)
        if not page or (page.path, page.url) != (old.path, old.url):
            return False
        if page.path not in self.now.index.doc_ids:
            return False
        return page is old or self._homes(claim)[:1] == [page]

    def _passage(self, claim: Derived) -> Shingles:
        sections = claim.sections()
        if claim.kind == "term":
            blocks = blocks_of(claim.page, sections)
            return shingles(block for block in blocks if _says(block, claim.q))
        return self.provenance.passage(claim.page, sections)

    def _homes(self, claim: Derived) -> list[Page]:
        """The pages that hold its answer today. A name that was rewritten in place stays put."""
        homes = self.provenance.homes(claim.page, self._passage(claim))
        own = self.provenance.successor(claim.page)
        if not homes and own and blocks_of(own) and claim.kind != "link" and _has(own, claim.q):
            return [own] if claim.kind == "term" or _name_like(own, claim) else []
        is_renamed = claim.kind != "title" or (own and claim._replace(q=own.title).is_identifier)
        if claim.kind == "term" or (claim.is_identifier and is_renamed):
            # The name is the answer: where an option or function is renamed, the old one is gone.
            return [page for page in homes if _has(page, claim.q) or not _has(claim.page, claim.q)]
        return homes

    def _fate(
        self, claim: Derived, peers: Sequence[str], before: Ranking, after: Ranking
    ) -> Change | None:
        old, homes = claim.page, self._homes(claim)
        own, first = self.provenance.successor(old), next(iter(after.hits(1)), None)
        winner = first.page if first else None

        def change(status: Status, now: Page | None, home: Page | None, message: str) -> Change:
            path, line = (home.path, _line(home, claim)) if home else (None, None)
            return Change(
                claim.q,
                claim.kind,
                status,
                old.path,
                now.path if now else None,
                path,
                line,
                message,
            )

        def moved(page: Page) -> Change | None:
            if (page.path, page.url) == (old.path, old.url):
                return None
            return change("moved", page, page, f"The answer is now at {page.url or page.path}.")

        if first and winner and winner is not own:
            another_version = winner.canonical and winner.canonical == old.canonical
            heir = winner in homes or self.provenance.came_from(old, winner, first.section)
            if heir or another_version:
                return moved(winner)
        if not homes:
            path = own.path if own else old.path
            if (reason := self.why_left_out(path)) and "redirect" not in reason:
                found = change("buried", winner, None, f"It is left out of search, as {reason}.")
                return replace(found, path=path, line=1)
            if claim.kind == "link" and own:
                return None
            return change("removed", winner, None, "Its text is gone.")
        home = homes[0]
        if reason := self.why_left_out(home.path):
            return change("buried", winner, home, f"It is left out of search, as {reason}.")
        if (own and winner is own) or not self._is_lost(claim, peers, home, before, after):
            return moved(home)
        return change("buried", winner, home, self._story(claim, home, before, after))

    def _is_lost(
        self, claim: Derived, peers: Sequence[str], home: Page, before: Ranking, after: Ranking
    ) -> bool:
        """Whether a reader will miss an answer that is no longer first.

        `peers` had as good a claim to the name. The weaker that is, the further it must fall.
        """
        winner = next((hit.page for hit in after.hits(1)), None)
        earlier = self.provenance.predecessor(winner) if winner else None
        if claim.generic or (earlier and earlier.path in peers):
            return False
        if not (_leads(before, peers, 1) and self._is_to_blame(claim, home, winner)):
            return False
        if self._is_dated(home) and (claim.kind == "link" or _name_like(home, claim)):
            return False
        is_seen = home.path in after.paths(_SEEN)
        rival = _name_like(winner, claim) if winner else None
        if claim.kind in ("title", "keyword"):
            is_reworded = home.title != claim.page.title and _is_like(home.title, claim.q)
            return not (is_seen and is_reworded)
        if claim.kind == "heading" and winner and _is_titled(winner, claim.q):
            return True
        if not (_leads(before, peers, _FIRM) and self._is_rare(claim)):
            return False
        if claim.kind == "heading":
            return not (is_seen and _has(home, claim.q))
        if rival == "term" or (winner and self._explains(winner, claim)):
            return False
        if claim.kind == "link" or claim.is_identifier:
            return not is_seen or (claim.is_identifier and rival is not None)
        return not is_seen and _name_like(home, claim) is not None

    def _is_to_blame(self, claim: Derived, home: Page, winner: Page | None) -> bool:
        """Whether the change touched either page or the ranker, and not just the statistics."""
        return (
            _wording(home) != _wording(claim.page)
            or bool(winner and self.provenance.predecessor(winner) != winner)
            or bool(self.then.settings.ranks_unlike(self.now.settings))
        )

    def _is_dated(self, page: Page) -> bool:
        """An older version, a blog post or a changelog, which is meant to yield to the docs."""
        index = self.now.index
        is_old = bool(page.edition and page.age)
        return is_old or bool(index.documents.is_news[index.doc_ids[page.path]])

    def _is_rare(self, claim: Derived) -> bool:
        pages = (
            page for page in self.provenance.then.values() if page.edition == claim.page.edition
        )
        return sum(_has(page, claim.q) for page in pages) <= _RARE

    def _explains(self, page: Page, claim: Derived) -> bool:
        words = {word for shingle in self._passage(claim) for word in shingle} - STOP_WORDS
        held = {word for shingle in self.provenance.text(page.path) for word in shingle}
        return _has(page, claim.q) and len(words & held) >= _SAME_SUBJECT * len(words)

    def _story(self, claim: Derived, home: Page, before: Ranking, after: Ranking) -> str:
        case = Case(claim.q, (home.path,), claim.kind, True, "", 0, 1, 1, 1, ())
        was = judge_targets(case, [Target(claim.page)], self.then)
        now = judge_targets(case, [Target(home)], self.now)
        regression = diagnose(
            Side(was, self.then, before, self.provenance.then),
            Side(now, self.now, after, self.provenance.now),
            {**self.provenance.renames, claim.page.path: home.path},
            self.why_left_out,
        )
        causes = ", and ".join(cause.told_on("") for cause in regression.causes)
        return f"Was 1st, now {now.standing}" + (f": {causes}." if causes else ".")


def _leads(ranking: Ranking, paths: Sequence[str], times: float) -> bool:
    """Whether one of some pages is first, by some multiple of a thin lead."""
    if not set(ranking.paths(1)) & set(paths):
        return False
    margin = ranking.margin(paths)
    return not ranking.is_thin((math.inf if margin is None else margin) / times)


def _says(text: str, name: str) -> bool:
    text, name = text.casefold(), name.casefold()
    return name in text and bool(re.search(rf"(?<![a-z0-9]){re.escape(name)}(?![a-z0-9])", text))


def _is_titled(page: Page, name: str) -> bool:
    """Whether a name makes up half of a page's title or keyword, or more."""
    titles = (page.title, *page.aliases, *page.keywords)
    return any(_says(each, name) and len(each.split()) <= 2 * len(name.split()) for each in titles)


def _is_like(name: str, other: str) -> bool:
    words, others = (set(text.casefold().split()) for text in (name, other))
    return 2 * len(words & others) > len(others)


def _has(page: Page, name: str) -> bool:
    texts = (text for section in page.sections for text in (section.heading, section.text))
    return any(_says(text, name) for text in (page.title, *page.aliases, *page.keywords, *texts))


def _name_like(page: Page, claim: Derived) -> Kind | None:
    """The strongest of a page's names that holds the query."""
    return next((name.kind for name in names_of(page) if _says(name.q, claim.q)), None)


def _wording(page: Page) -> tuple[object, ...]:
    headings = [section.heading for section in page.sections]
    return page.title, page.description, *page.keywords, *page.tags, headings, blocks_of(page)


def _line(page: Page, claim: Derived) -> int:
    if claim.section is not None:
        passage = shingles(blocks_of(claim.page, [claim.section]))
        for number, section in enumerate(page.sections):
            if _says(section.heading, claim.q) or passage & shingles(blocks_of(page, [number])):
                return max(section.line, page.title_line)
    return page.title_line
