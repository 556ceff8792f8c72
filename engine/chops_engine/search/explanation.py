"""Sets a page beside the winner. Every number is read from the ranking."""

from collections.abc import Sequence
from typing import NamedTuple

from .ranking import Evidence, Group, Hit, Ranking, Reason

_NEGLIGIBLE = 0.03
"""As a share of the winner's largest lead."""


class Row(NamedTuple):
    """One group of evidence. Each column's points add up to that page's score."""

    label: str
    page: Group
    winner: Group | None
    """None when the page is the winner, or nothing is found."""


class Explanation(NamedTuple):
    ranking: Ranking
    top: list[Hit]
    evidence: Evidence | None
    """For the page asked about, or else the winner."""
    rank: int | None
    rows: list[Row]
    lacks: list[Reason]
    """The features in which the winner leads, each with the difference in points."""
    missing_words: list[str]
    """Words of the query that only the winner has."""


def explain(ranking: Ranking, paths: Sequence[str] = (), top: int = 3) -> Explanation:
    """Explain the best placed of `paths`, or the winner when there are none."""
    hits = ranking.hits(top)
    paths = [path for path in paths if path in ranking.index.doc_ids] or ranking.paths(1)
    if not paths:
        return Explanation(ranking, hits, None, None, [], [], [])
    path = min(paths, key=lambda path: ranking.rank(path) or ranking.index.size + 1)
    evidence, rank = ranking.evidence(path), ranking.rank(path)
    if rank == 1 or not hits:
        rows = [Row(group.label, group, None) for group in evidence.groups if group.points]
        return Explanation(ranking, hits, evidence, rank, rows, [], [])
    winner = ranking.evidence(hits[0].page.path)
    rows = [
        Row(own.label, own, other)
        for own, other in zip(evidence.groups, winner.groups, strict=True)
        if own.points or other.points
    ]
    missing = [word for word in winner.words if word not in evidence.words]
    return Explanation(ranking, hits, evidence, rank, rows, _leads(winner, evidence), missing)


def _leads(winner: Evidence, loser: Evidence) -> list[Reason]:
    own = {reason.signal: reason.points for reason in loser.reasons}
    leads = [r._replace(points=r.points - own.pop(r.signal, 0)) for r in winner.reasons]
    leads += [
        Reason(r.signal, -r.points, f"not marked down for {r.text}")
        for r in loser.reasons
        if r.signal in own
    ]
    least = _NEGLIGIBLE * max((reason.points for reason in leads), default=0)
    return sorted((r for r in leads if r.points > max(least, 0)), key=lambda r: -r.points)
