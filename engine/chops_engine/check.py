"""Everything that is wrong with a workspace, short of running its labelled queries."""

from .evaluation.cases import Suite
from .evaluation.run import stale_entries
from .findings import Finding
from .metadata import page_findings
from .workspace import Workspace


def standing_findings(workspace: Workspace, suite: Suite) -> list[Finding]:
    """The findings that need no model."""
    return [
        *workspace.layout.problems,
        *page_findings(workspace),
        *suite.problems,
        *stale_entries(workspace, suite),
    ]
