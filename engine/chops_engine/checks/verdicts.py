"""Judges cases, and sums up their verdicts."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from ..base.wording import ordinal
from ..search.searcher import Searcher
from ..workspace.names import PageNames
from .cases import Case

Verdict = Literal["pass", "top3", "fail"]


class Outcome(NamedTuple):
    case: Case
    verdict: Verdict
    expected: list[str]
    """The paths of the expected pages that are in the index, the best ranked first."""
    top: list[str]
    rank: int | None
    margin: float | None
    fragile: bool

    @property
    def passed(self) -> bool:
        return self.verdict == "pass"

    @property
    def standing(self) -> str:
        """Where the expected page stands, such as "3rd behind a.md"."""
        if not self.case.expect:
            return f"returns {self.top[0]}" if self.top else "returns nothing"
        if self.passed:
            return "1st"
        if not self.expected:
            return "not in the index"
        if self.rank:
            return f"{ordinal(self.rank)} behind {self.top[0]}"
        return f"not listed, and {self.top[0]} is first" if self.top else "nothing is found"


def judge(case: Case, searcher: Searcher, names: PageNames) -> Outcome:
    ranking = searcher.search(case.q)
    paths = names.paths(case.expect)
    ranks = {path: ranking.rank(path) for path in paths if path in searcher.index.doc_ids}
    expected = sorted(ranks, key=lambda path: ranks[path] or searcher.index.size + 1)
    rank = ranks[expected[0]] if expected else None
    verdict: Verdict = "pass" if rank == 1 else "top3" if rank and rank <= 3 else "fail"
    if not case.expect and not ranking.docs:
        verdict = "pass"
    margin = ranking.margin(expected) if expected or not case.expect else None
    fragile = verdict == "pass" and margin is not None and ranking.is_thin(margin)
    return Outcome(case, verdict, expected, ranking.paths(3), rank, margin, fragile)


def judge_all(cases: Iterable[Case], searcher: Searcher, names: PageNames) -> list[Outcome]:
    return [judge(case, searcher, names) for case in cases]


class Recall(NamedTuple):
    cases: int
    first: int
    top3: int

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> "Recall":
        verdicts = [outcome.verdict for outcome in outcomes]
        return cls(len(verdicts), verdicts.count("pass"), len(verdicts) - verdicts.count("fail"))


def recall_by_kind(outcomes: Sequence[Outcome]) -> dict[str, Recall]:
    kinds = sorted({outcome.case.kind for outcome in outcomes})
    return {kind: Recall.of([o for o in outcomes if o.case.kind == kind]) for kind in kinds}


class Difference(NamedTuple):
    """Two runs compared case by case, since equal totals can hide a gain and a loss."""

    gained: list[Outcome]
    lost: list[Outcome]

    @classmethod
    def between(cls, before: Sequence[Outcome], after: Sequence[Outcome]) -> "Difference":
        flipped = [new for old, new in zip(before, after, strict=True) if old.passed != new.passed]
        return cls([o for o in flipped if o.passed], [o for o in flipped if not o.passed])

    @property
    def net(self) -> int:
        return len(self.gained) - len(self.lost)
