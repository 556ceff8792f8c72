"""What a request reads: one consistent state of a site, with its cases and their verdicts."""

import functools
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..api.results import CaseResult, Explanation
from ..api.view import View, case_result
from ..base.findings import Finding
from ..checks.cases import Case, Suite
from ..checks.check import all_findings
from ..checks.run import Evaluation
from ..checks.targets import targets_of
from ..sites.layout import Layout


@dataclass(frozen=True)
class LiveView(View):
    layout: Layout
    suite: Suite
    standing: Sequence[Finding] = ()
    """The findings that need no model."""
    evaluation: Evaluation | None = None
    """None while it is pending or cannot be had."""
    problem: str | None = None
    """Why the labelled queries cannot be run."""

    @property
    def settled(self) -> bool:
        """Whether `findings` is complete."""
        return bool(self.evaluation or self.problem or not self.suite.cases)

    @functools.cached_property
    def findings(self) -> Sequence[Finding]:
        return all_findings(self.standing, self.evaluation)

    def judge_and_explain(self, case: Case) -> tuple[CaseResult, Explanation]:
        """One search, unless the case has no verdict yet."""
        return self.result_of(case) or self.judge(case), self.explain_case(case)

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
