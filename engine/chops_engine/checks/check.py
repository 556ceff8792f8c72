"""Everything that is wrong with a workspace, short of running its labelled queries."""

from ..base.findings import Finding
from ..workspace.workspace import Workspace
from .cases import Suite
from .metadata import page_findings
from .run import stale_entries


def standing_findings(workspace: Workspace, suite: Suite) -> list[Finding]:
    """The findings that need no model."""
    return [
        *workspace.layout.problems,
        *page_findings(workspace),
        *suite.problems,
        *stale_entries(workspace, suite),
    ]
