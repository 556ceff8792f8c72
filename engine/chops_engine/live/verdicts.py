"""Runs the cases again after each change, keeping what the change has left true."""

from collections.abc import Generator, Sequence

from ..base.progress import Report, counting
from ..checks.baseline import Baseline
from ..checks.cases import Case
from ..checks.run import Evaluation, evaluate
from ..checks.verdicts import Outcome
from ..workspace.catalog import Catalog
from ..workspace.workspace import Workspace


class Verdicts:
    """Holds for one workspace and its models."""

    def __init__(self, workspace: Workspace, first_catalog: Catalog) -> None:
        self.workspace = workspace
        self._commit: str | None = None
        self._first_catalog = first_catalog
        self._baseline: Baseline | None = None
        self._outcomes: Sequence[Outcome] = ()

    def pages_changed(self) -> None:
        self._outcomes = ()

    def compare_with(self, commit: str | None) -> bool:
        """Returns whether that is another commit than before."""
        if moved := commit != self._commit:
            self._commit, self._baseline = commit, None
        return moved

    def run(self, cases: Sequence[Case], report: Report) -> Generator[object, None, Evaluation]:
        """Where git has no baseline, the pages as they were first read stand in."""
        self._baseline = (
            self._baseline
            or Baseline.at_head(self.workspace, self._commit)
            or Baseline(self._first_catalog)
        )
        counted = counting(report, "Running the labelled queries", cases)
        evaluation = yield from evaluate(self.workspace, counted, self._baseline, self._outcomes)
        self._outcomes = evaluation.outcomes
        return evaluation
