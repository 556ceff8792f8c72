"""`check` and `pages`."""

from collections import Counter
from collections.abc import Sequence

from chops_engine.base.errors import ModelUnavailable
from chops_engine.base.findings import Finding
from chops_engine.base.steps import finish
from chops_engine.base.wording import counted
from chops_engine.checks.baseline import Baseline
from chops_engine.checks.cases import load_suite
from chops_engine.checks.check import standing_findings
from chops_engine.checks.run import evaluate
from chops_engine.storage import git
from chops_engine.workspace.workspace import BadConfig

from . import reports
from .options import Request, describe
from .terminal import Progress, Styled, dim, print_json, say, table, warn

_COLOURS = {"error": "red", "warning": "yellow", "information": "blue"}


def check(request: Request, format: str) -> int:
    try:
        workspace = request.open()
    except BadConfig as error:
        _print_findings(request, error.findings, format)
        return 2
    suite = load_suite(workspace.settings, workspace.disk.read)
    findings = standing_findings(workspace, suite)
    failure = None
    if workspace.settings.overrides:
        say(dim(describe(workspace.settings)), err=True)
    try:
        if suite.cases:
            with Progress() as report:
                workspace.complete(report)
            baseline = Baseline.at_head(workspace, git.commit_of(workspace.disk.root, "HEAD"))
            findings += finish(evaluate(workspace, suite.cases, baseline)).findings()
    except ModelUnavailable as error:
        failure = error
    workspace.save()
    _print_findings(request, findings, format)
    if failure:
        warn(f"the labelled queries were not run: {failure}", "error")
        return 2
    if not request.json and format == "text":
        counts = Counter(f.severity if f.fails else "note" for f in findings)
        summary = ", ".join(counted(count, name) for name, count in sorted(counts.items()))
        say(f"{summary or 'No findings'} in {counted(len(workspace.index), 'page')}.", err=True)
    return int(any(finding.fails for finding in findings))


def _print_findings(request: Request, findings: list[Finding], format: str) -> None:
    findings = sorted(findings)
    if request.json:
        rows = [
            f._asdict() | {"severity": f.severity, "related": [p._asdict() for p in f.related]}
            for f in findings
        ]
        print_json({"findings": rows})
    elif format == "github":
        reports.annotate(findings, request.root())
    elif format == "junit":
        tests = [
            reports.Test(f.code, f"{f.path}:{f.line}", f.path, f.line)._replace(
                failure=f.message if f.fails else None, skipped=None if f.fails else f.message
            )
            for f in findings
        ]
        reports.junit("chops-lsp check", tests or [reports.Test("check", "no findings", ".", 1)])
    else:
        for f in findings:
            severity = Styled(f.severity, _COLOURS[f.severity])
            say(f"{f.path}:{f.line}: ", severity, f": {f.message} ", dim(f"[{f.code}]"))


def pages(request: Request, files: Sequence[str], left_out: bool) -> None:
    workspace = request.open()
    workspace.save()
    index = workspace.index
    paths, reasons = list(index.doc_ids), workspace.left_out()
    if files:
        asked = [request.path_in(workspace, file) for file in files]
        paths = [path for path in asked if path in index.doc_ids]
        reasons = {
            path: workspace.why_not_indexed(path) or reasons.get(path, "there is no such file")
            for path in asked
            if path not in index.doc_ids
        }
    rows = [{"path": p.path, "url": p.url, "title": p.title} for p in map(index.page, paths)]
    generator = workspace.layout.generator.name
    if request.json:
        omitted = [{"path": path, "reason": reason} for path, reason in reasons.items()]
        print_json({"generator": generator, "pages": rows, "left_out": omitted})
        return
    if not left_out:
        table([Styled(row["path"], "cyan"), row["url"], row["title"]] for row in rows)
    if left_out or files:
        table([Styled(path, "cyan"), f"left out: {reason}"] for path, reason in reasons.items())
    if not files:
        hint = f"; {len(reasons)} left out (see --left-out)" if reasons and not left_out else ""
        say(f"{generator}: {counted(len(rows), 'page')}{hint}.", err=True)
