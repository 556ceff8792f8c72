"""Gathers what explain and hover show. Every number is read from the ranking."""

from collections.abc import Sequence
from typing import NamedTuple

from .ranking import Evidence, Hit, Ranking, Reason

_NEGLIGIBLE = 0.03
"""As a share of the winner's largest reason."""


class Explanation(NamedTuple):
    ranking: Ranking
    top: list[Hit]
    evidence: Evidence | None
    """For the page asked about, or else the winner."""
    rank: int | None
    lacks: list[Reason]
    """What the winner has that the page does not, each with the points that it makes."""
    missing_words: list[str]


def explain(ranking: Ranking, paths: Sequence[str] = (), top: int = 3) -> Explanation:
    """Explain the best placed of `paths`, or the winner when there are none."""
    hits = ranking.hits(top)
    paths = [path for path in paths if path in ranking.index.doc_ids] or ranking.paths(1)
    if not paths:
        return Explanation(ranking, hits, None, None, [], [])
    path = min(paths, key=lambda path: ranking.rank(path) or ranking.index.size + 1)
    evidence, rank = ranking.evidence(path), ranking.rank(path)
    if rank == 1 or not hits:
        return Explanation(ranking, hits, evidence, rank, [], [])
    winner = ranking.evidence(hits[0].page.path)
    own = {reason.signal: reason.points for reason in evidence.reasons}
    leads = [r._replace(points=r.points - own.pop(r.signal, 0)) for r in winner.reasons]
    leads += [
        Reason(r.signal, -r.points, f"not marked down for {r.text}")
        for r in evidence.reasons
        if r.signal in own
    ]
    least = _NEGLIGIBLE * max((reason.points for reason in leads), default=0)
    lacks = sorted((r for r in leads if r.points > max(least, 0)), key=lambda r: -r.points)
    missing = [word for word in winner.words if word not in evidence.words]
    return Explanation(ranking, hits, evidence, rank, lacks, missing)
