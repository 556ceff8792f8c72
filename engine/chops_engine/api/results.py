"""What the API returns. The fields of each result are the keys of its JSON."""

import dataclasses
import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, overload

from ..base.errors import BadConfig
from ..base.findings import Finding
from ..base.stages import Stage
from ..checks.verdicts import Recall, Verdict

_SCALARS = (str, int, float, type(None))


@functools.cache
def _shown_fields(kind: Any) -> list[str]:
    return [field.name for field in dataclasses.fields(kind) if field.repr]


def as_json(value: Any) -> Any:
    """A result as the dicts, lists and scalars that `json.dumps` takes.

    A field that is left out of the `repr`, such as an edit to apply, is left out here too.
    """
    if isinstance(value, _SCALARS):
        return value
    if hasattr(value, "__dataclass_fields__"):
        return {name: as_json(getattr(value, name)) for name in _shown_fields(value.__class__)}
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {key: as_json(item) for key, item in value.items()}
    return [as_json(item) for item in value]


@dataclass(frozen=True)
class Source:
    """Where to open something: in its page, or in a file that the page includes."""

    path: str
    line: int


@dataclass(frozen=True)
class Heading:
    """Where a section starts. At the top of a page, `heading` and `anchor` are blank."""

    heading: str
    anchor: str
    line: int
    source: Source


@dataclass(frozen=True)
class Match:
    """A page that a search found, at its best section."""

    path: str
    url: str
    title: str
    heading: str
    anchor: str
    line: int
    score: float
    source: Source


@dataclass(frozen=True)
class Result(Match):
    """A match with the text to show for it."""

    sections: tuple[Heading, ...]
    """The best section and up to two more that also answer."""
    snippet: str
    highlights: tuple[tuple[int, int], ...]
    """The spans of `snippet` that matched, in code points."""
    snippetLine: int


@dataclass(frozen=True)
class Reason:
    """One feature's share of a score."""

    signal: str
    points: float
    text: str


@dataclass(frozen=True)
class ScoredResult(Result):
    evidence: tuple[Reason, ...]
    """Its points add up to the score."""


@dataclass(frozen=True)
class Results(Sequence[Result]):
    """The results of a search, best first."""

    stage: Stage
    results: tuple[Result, ...]

    @overload
    def __getitem__(self, at: int) -> Result: ...
    @overload
    def __getitem__(self, at: slice) -> Sequence[Result]: ...
    def __getitem__(self, at: int | slice) -> Result | Sequence[Result]:
        return self.results[at]

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)


@dataclass(frozen=True)
class ExplainedPage(ScoredResult):
    rank: int | None
    words: Mapping[str, Mapping[str, int]]
    """For each query word that the page holds, its count by field."""
    details: tuple[str, ...]
    passage: str | None
    """The passage closest in meaning."""
    cosine: float | None
    lacks: tuple[Reason, ...]
    """The features in which the winner leads, each with the difference in points."""
    missing_words: tuple[str, ...]
    """The query words that only the winner holds."""


@dataclass(frozen=True)
class Share:
    """What one page scores for one group of evidence."""

    points: float
    quote: str
    """The page's own text behind it, if there is any."""
    line: int
    remark: str


@dataclass(frozen=True)
class Row:
    """A group of evidence. The points of each side's rows add up to that page's score."""

    label: str
    page: Share
    winner: Share | None
    """None when the page is the winner, or nothing is found."""


@dataclass(frozen=True)
class Explanation:
    """Why a page ranks where it does for a query."""

    stage: Stage
    query: str
    notes: tuple[str, ...]
    """How the query was read."""
    results: tuple[ScoredResult, ...]
    page: ExplainedPage | None
    """The page asked about, or else the winner."""
    rows: tuple[Row, ...]
    digits: int
    """How many decimals of a score are worth showing."""


@dataclass(frozen=True)
class Standing:
    """How a case fared at an earlier revision."""

    verdict: Verdict
    rank: int | None
    top: tuple[str, ...]
    standing: str


@dataclass(frozen=True)
class CaseResult:
    """A labelled query and how it fares."""

    q: str
    kind: str
    expect: tuple[str, ...]
    count: int | None
    gate: bool
    """False for a known failure."""
    path: str
    line: int
    verdict: Verdict
    top: tuple[str, ...]
    rank: int | None
    margin: float | None
    fragile: bool
    expected: tuple[str, ...]
    """The paths of the expected pages that are searchable, the best ranked first."""
    standing: str
    """Where the expected page stands, such as "3rd behind a.md"."""
    message: str | None
    """What is wrong, unless it passes."""
    regression: str | None = None
    """What made it regress, if it did."""
    before: Standing | None = None
    explanation: Explanation | None = None
    fails_gate: bool = False
    moved: bool = False
    """Whether the regression is only that the answer moved, and the label did not follow."""

    @property
    def passed(self) -> bool:
        return self.verdict == "pass"


@dataclass(frozen=True)
class EvalReport:
    """A run of the labelled queries."""

    passed: bool
    stage: Stage
    ranking: str
    overrides: Mapping[str, Any]
    against: str | None
    cases: tuple[CaseResult, ...]
    recall: Mapping[str, Recall]
    """Of the gate's cases: by kind, and under "all"."""
    recall_with_known_failures: Recall
    recall_by_traffic: Recall | None
    """Counts searches, over every case that has a `count`."""
    findings: tuple[Finding, ...]
    problems: tuple[Finding, ...]
    """Malformed cases. With any, the run has not passed."""
    note: str | None = None


@dataclass(frozen=True)
class CheckReport:
    """What the editor shows as diagnostics."""

    passed: bool
    pages: int
    findings: tuple[Finding, ...]
    problem: str | None = None
    """Why the check could not be completed. With one, it has not passed."""
    earlier: int = 0
    """How many findings are left out because the revision compared with had them too."""

    @classmethod
    def refused(cls, error: BadConfig) -> "CheckReport":
        """The report on a site whose config is too broken to open it."""
        return cls(False, 0, tuple(error.findings), str(error))


@dataclass(frozen=True)
class PageName:
    path: str
    url: str
    title: str


@dataclass(frozen=True)
class LeftOut:
    path: str
    reason: str


@dataclass(frozen=True)
class PageList:
    generator: str
    pages: tuple[PageName, ...]
    left_out: tuple[LeftOut, ...]


@dataclass(frozen=True)
class PageText(PageName):
    """The text of a page, or of one section with those inside it."""

    anchor: str
    line: int
    text: str
    truncated: bool
    """Whether `text` was cut short. The rest can be read by section."""
    sections: tuple[Heading, ...]


@dataclass(frozen=True)
class LostTitle:
    path: str
    title: str
    rank: int | None
    winner: str | None


@dataclass(frozen=True)
class Coverage:
    stage: Stage
    unexpected: tuple[str, ...]
    """The pages that no case expects first."""
    not_first_for_title: tuple[LostTitle, ...]
    problems: tuple[Finding, ...]


@dataclass(frozen=True)
class Written:
    written: tuple[str, ...]
    kept: tuple[str, ...]
