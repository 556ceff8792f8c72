"""Runs every check on a workspace."""

from ..base.errors import ChopsError, ModelUnavailable
from ..base.progress import Report, counting
from ..base.steps import finish
from ..checks.baseline import Baseline
from ..checks.cases import load_suite
from ..checks.check import all_findings, standing_findings
from ..checks.gate import require_pages
from ..checks.novelty import earlier_standing, earlier_verdicts
from ..checks.run import evaluate
from ..storage import git
from ..workspace.workspace import Workspace
from .results import CheckReport


def check(workspace: Workspace, report: Report, against: str | None) -> CheckReport:
    suite = load_suite(workspace.settings, workspace.disk.read)
    standing = standing_findings(workspace, suite)
    pages = len(workspace.index)
    try:
        require_pages(workspace)
    except ChopsError as error:
        return CheckReport(False, pages, tuple(all_findings(standing, None)), str(error))
    reference = None if against is None else Baseline.named(workspace, against)
    earlier = earlier_standing(workspace, suite, standing, reference) if reference else set()
    evaluation = problem = None
    if suite.cases:
        try:
            workspace.complete(report)
            root = workspace.settings.root
            baseline = reference or Baseline.at_head(workspace, git.commit_of(root, "HEAD"))
            cases = counting(report, "Running the labelled queries", suite.cases)
            evaluation = finish(evaluate(workspace, cases, baseline))
            if reference:
                earlier |= finish(earlier_verdicts(workspace, evaluation, reference))
        except ModelUnavailable as error:
            problem = f"the labelled queries were not run: {error}"
    found = all_findings(standing, evaluation)
    findings = [finding for finding in found if finding not in earlier]
    passed = not problem and not any(finding.fails for finding in findings)
    return CheckReport(passed, pages, tuple(findings), problem, len(found) - len(findings))
