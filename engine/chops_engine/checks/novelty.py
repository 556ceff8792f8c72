"""Tells the findings that a change brings from those that an earlier revision had too."""

from collections.abc import Generator, Iterable

from ..base.findings import Finding
from ..workspace.workspace import Workspace
from .baseline import Baseline
from .cases import Suite
from .metadata import page_findings
from .run import Evaluation, stale_entries
from .targets import find_target
from .terms import gone_terms


def earlier_standing(
    workspace: Workspace, suite: Suite, standing: Iterable[Finding], baseline: Baseline
) -> set[Finding]:
    """Those that the same page or label had then. Their lines and wording may have changed."""
    renames = baseline.renames(workspace.catalog, suite.cases)
    layout = baseline.revision.layout if baseline.revision else workspace.layout
    old = page_findings(baseline.catalog.pages, layout, workspace.settings.require)
    on_pages = {(renames.get(finding.path, finding.path), finding.code) for finding in old}
    earlier = {finding for finding in standing if (finding.path, finding.code) in on_pages}

    def was_stale(q: str, name: str) -> bool:
        if not any(name in label.expect for label in baseline.labels.get(q, ())):
            return False
        target = find_target(name, baseline.catalog.names)
        return (
            not target or bool(workspace.index.schema.refusal(target.page)) or not target.sections()
        )

    return earlier.union(stale_entries(workspace, suite, only=was_stale))


def earlier_verdicts(
    workspace: Workspace, evaluation: Evaluation, baseline: Baseline
) -> Generator[object, None, set[Finding]]:
    """The findings about cases that were there then, and fared the same."""
    renames = baseline.renames(workspace.catalog, (outcome.case for outcome in evaluation.outcomes))
    earlier: set[Finding] = set()
    for outcome in evaluation.outcomes:
        case, findings = outcome.case, list(evaluation.findings_on(outcome))
        if findings and any(old.gate == case.gate for old in baseline.labels.get(case.q, ())):
            before = yield from baseline.outcome(case, workspace, renames)
            index = (yield from baseline.searcher(workspace)).index
            same = {
                "eval-failure": not before.passed,
                "eval-fixed": before.passed,
                "eval-fragile": before.fragile,
                "eval-term-gone": gone_terms(before, index, ()) == evaluation.gone.get(case),
            }
            earlier.update(finding for finding in findings if same.get(finding.code))
    return earlier
