"""What a request reads: one consistent state of a site, with its cases and their verdicts."""

import functools
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ..api.results import CaseResult, Explanation
from ..api.view import View, case_result
from ..base.findings import Finding
from ..checks.cases import Case, Suite
from ..checks.check import all_findings
from ..checks.run import Evaluation
from ..checks.targets import targets_of
from ..search.searcher import Searcher
from ..sites.layout import Layout
from ..workspace.workspace import Workspace

_PAGES_ON_DEMAND = 32
"""With no more changed pages than this, a search encodes the few chunks of them that it needs."""


@dataclass(frozen=True)
class LiveView(View):
    layout: Layout
    suite: Suite
    standing: Sequence[Finding] = ()
    """The findings that need no model."""
    evaluation: Evaluation | None = None
    """None while it is pending or cannot be had."""
    judge_searcher: Searcher | None = None
    """That of `evaluation`."""
    problem: str | None = None
    """Why the labelled queries cannot be run."""

    @property
    def settled(self) -> bool:
        """Whether `findings` is complete."""
        return bool(self.evaluation or self.problem or not self.suite.cases)

    @functools.cached_property
    def findings(self) -> Sequence[Finding]:
        return all_findings(self.standing, self.evaluation)

    @property
    def judged(self) -> View:
        """The site at the stage of its verdicts, which searches may not have reached yet."""
        return View(self.judge_searcher or self.searcher, self.catalog)

    def judge_and_explain(self, case: Case) -> tuple[CaseResult, Explanation]:
        """One search, unless the case has no verdict yet."""
        if result := self.result_of(case):
            return result, self.judged.explain_case(case)
        return self.judge(case), self.explain_case(case)

    def result_of(self, case: Case) -> CaseResult | None:
        """A case's last verdict, wherever in its file it has moved since."""
        return self._results.get((case.q, case.expect, case.gate))

    def cases_for(self, path: str) -> Sequence[Case]:
        """The cases that expect a page."""
        return self._cases_by_page.get(path, ())

    @functools.cached_property
    def results(self) -> Sequence[CaseResult]:
        if self.evaluation is None:
            return ()
        regressions = self.evaluation.regressions
        return [case_result(each, regressions.get(each.case)) for each in self.evaluation.outcomes]

    @functools.cached_property
    def _results(self) -> Mapping[tuple[str, tuple[str, ...], bool], CaseResult]:
        return {(result.q, result.expect, result.gate): result for result in self.results}

    @functools.cached_property
    def _cases_by_page(self) -> Mapping[str, Sequence[Case]]:
        by_page = defaultdict(list)
        for case in self.suite.cases:
            for path in {target.page.path for target in targets_of(case, self.catalog.names)}:
                by_page[path].append(case)
        return by_page


def searcher_to_serve(workspace: Workspace, last: Searcher) -> Searcher:
    """The newest searcher that keeps the stage through an edit, and never waits for the encoder."""
    searcher = workspace.searcher()
    if workspace.dense and last.dense and not searcher.dense:
        return last  # Until the edit has its static vectors.
    if searcher.stage == "contextual":
        tolerated = _PAGES_ON_DEMAND if last.stage == "contextual" else 0
        if workspace.unembedded("contextual") > tolerated:
            return replace(searcher, dense={"static": searcher.dense["static"]})
    return searcher
