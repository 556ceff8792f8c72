"""Everything that is wrong with a workspace: what the editor shows, and `check` prints."""

from collections.abc import Sequence

from ..base.findings import Finding
from ..workspace.workspace import Workspace
from .cases import Suite
from .ignoring import heeded
from .metadata import page_findings
from .run import Evaluation, stale_entries


def standing_findings(workspace: Workspace, suite: Suite) -> list[Finding]:
    """The findings that need no model."""
    if workspace.layout.problems:  # Any other finding might be about the wrong pages.
        return list(workspace.layout.problems)
    pages, require = workspace.catalog.pages, workspace.settings.require
    findings = [
        *page_findings(pages, workspace.layout, require, workspace.listing.denied),
        *suite.problems,
        *stale_entries(workspace, suite),
    ]
    return heeded(findings, workspace.settings)


def all_findings(standing: Sequence[Finding], evaluation: Evaluation | None) -> list[Finding]:
    return sorted([*standing, *(evaluation.findings() if evaluation else ())])
