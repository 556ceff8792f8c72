"""Judges cases, and sums up their verdicts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..base.wording import ordinal
from ..search.searcher import Searchable
from ..workspace.names import PageNames
from .cases import Case
from .targets import Target, targets_of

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
    anchor: str = ""
    """That of the first result's leading section, where the case expects a section."""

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
        if self.rank == 1:
            return f"1st, but led by {f'#{self.anchor}' if self.anchor else 'the top of the page'}"
        if self.rank:
            return f"{ordinal(self.rank)} behind {self.top[0]}"
        return "not listed, and " + (f"{self.top[0]} is first" if self.top else "nothing is found")


def judge(case: Case, searcher: Searchable, names: PageNames) -> Outcome:
    return judge_targets(case, targets_of(case, names), searcher)


def judge_targets(case: Case, wanted: Iterable[Target], searcher: Searchable) -> Outcome:
    ranking = searcher.search(case.q)
    targets = [target for target in wanted if target.page.path in searcher.index.doc_ids]
    ranks = {target.page.path: ranking.rank(target.page.path) for target in targets}
    expected = sorted(ranks, key=lambda path: ranks[path] or searcher.index.size + 1)
    rank = ranks[expected[0]] if expected else None
    verdict: Verdict = "pass" if rank == 1 else "top3" if rank and rank <= 3 else "fail"
    anchor = ""
    if rank == 1 and any(target.anchor for target in targets):
        (first,) = ranking.hits(1)
        anchor = first.anchor
        if not any(target.holds(first) for target in targets):
            verdict = "top3"
    if not case.expect and not ranking.docs:
        verdict = "pass"
    margin = ranking.margin(expected) if expected or not case.expect else None
    fragile = verdict == "pass" and margin is not None and ranking.is_thin(margin)
    return Outcome(case, verdict, expected, ranking.paths(3), rank, margin, fragile, anchor)


def judge_all(cases: Iterable[Case], searcher: Searchable, names: PageNames) -> list[Outcome]:
    return [judge(case, searcher, names) for case in cases]


@dataclass(frozen=True, order=True)
class Recall:
    cases: int
    first: int
    top3: int

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> "Recall":
        verdicts = [outcome.verdict for outcome in outcomes]
        return cls(len(verdicts), verdicts.count("pass"), len(verdicts) - verdicts.count("fail"))

    @classmethod
    def by_traffic(cls, outcomes: Sequence[Outcome]) -> "Recall | None":
        """Counts searches where `of` counts cases. None unless some case has a `count`."""
        searches: Counter[Verdict] = Counter()
        for outcome in outcomes:
            searches[outcome.verdict] += outcome.case.searches or 0
        total = searches.total()
        return cls(total, searches["pass"], total - searches["fail"]) if total else None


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
