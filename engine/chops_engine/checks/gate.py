"""Decides whether the labelled queries pass. A gate is green only when it has checked."""

from collections.abc import Collection
from pathlib import Path

from ..base.errors import BadConfig, ChopsError, Unreadable
from ..base.findings import Finding
from ..base.wording import listed
from ..storage.disk import Disk
from ..workspace.workspace import Workspace
from .cases import Suite, load_suite, parse_cases
from .run import Evaluation
from .verdicts import Outcome, Recall

_ROUNDING = 1e-9


def require_pages(workspace: Workspace) -> None:
    """Refuse a site whose pages are not known for sure, or that has none."""
    if workspace.layout.problems:
        raise BadConfig(workspace.layout.problems)
    if not workspace.index.doc_ids:
        raise ChopsError(
            f"there are no searchable pages in {workspace.settings.root}; "
            "`chops-lsp pages --left-out` says what is left out"
        )


def select_cases(
    workspace: Workspace, file: str | None = None, kinds: Collection[str] = ()
) -> Suite:
    """The cases of some kinds, from the configured files or from one other."""
    settings = workspace.settings
    if file is None:
        suite = load_suite(settings, workspace.disk.read)
    else:
        text = _read_anywhere(settings.root, file)
        suite = Suite(*parse_cases(file, text, file != settings.known_failures), [file])
    known = sorted({case.kind for case in suite.cases})
    if known and (unknown := set(kinds).difference(known)):
        raise ChopsError(f"no case is of the kind '{min(unknown)}'; there are {', '.join(known)}")
    return suite._replace(cases=[case for case in suite.cases if not kinds or case.kind in kinds])


def _read_anywhere(root: Path, path: str) -> str:
    full = (root / path).resolve()
    try:
        text = Disk(full.parent).read(full.name)
    except Unreadable as error:
        message = f"Cannot read this file: {error}."
        raise BadConfig([Finding(path, error.line, "bad-queries", message)]) from None
    if text is None:
        raise ChopsError(f"{path}: there is no such file")
    return text


def require_gate(
    workspace: Workspace, suite: Suite, file: str | None = None, kinds: Collection[str] = ()
) -> None:
    """Refuse a suite with no case that could fail, unless it is the known failures by request."""
    if any(case.gate or file for case in suite.cases):
        return
    if suite.problems:
        raise BadConfig(suite.problems)
    which = f" of the kind {listed(kinds)}" if kinds else ""
    hint = "" if suite.files else "; `chops-lsp init` writes some to start from"
    if suite.cases:
        hint = ", and known failures never gate"
    raise ChopsError(
        f"there are no cases{which} to run in {file or workspace.settings.queries}{hint}"
    )


def failing(evaluation: Evaluation, *, against: bool, fail_under: float | None) -> list[Outcome]:
    """The outcomes that fail the gate: regressions, or else misses beyond those allowed."""
    if against:
        return [regression.after for regression in evaluation.regressions.values()]
    gate = [outcome for outcome in evaluation.outcomes if outcome.case.gate]
    recall = Recall.of(gate)
    if fail_under is not None and recall.first >= fail_under * recall.cases - _ROUNDING:
        return []
    return [outcome for outcome in gate if not outcome.passed]
