"""`check` and `pages`."""

from collections import Counter
from collections.abc import Sequence

from chops_engine import BadConfig, CheckReport, counted

from . import reports
from .options import Request, describe
from .terminal import Styled, dim, print_json, say, table, warn

_COLOURS = {"error": "red", "warning": "yellow", "information": "blue"}


def check(request: Request, format: str, against: str | None) -> int:
    try:
        with request.open() as site:
            if site.settings.overrides:
                say(dim(describe(site.settings)), err=True)
            report = site.check(against)
    except BadConfig as error:
        report = CheckReport.refused(error)
    return show_check(request, report, format)


def show_check(request: Request, report: CheckReport, format: str) -> int:
    """Print a report, and give its exit code."""
    if request.json:
        print_json(report)
    elif format == "github":
        reports.annotate(report.findings, request.root())
    elif format == "junit":
        reports.junit("chops-lsp check", _tests(report))
    else:
        for f in report.findings:
            severity = Styled(f.severity, _COLOURS[f.severity])
            say(f"{f.path}:{f.line}: ", severity, f": {f.message} ", dim(f"[{f.code}]"))
    if report.problem:
        printed = set(map(str, report.findings)) if format == "text" and not request.json else ()
        for line in report.problem.split("\n"):
            if line not in printed:
                warn(line, "error")
        return 2
    if format == "text" and not request.json:
        counts = Counter(f.severity if f.fails else "note" for f in report.findings)
        summary = ", ".join(counted(count, name) for name, count in sorted(counts.items()))
        earlier = f", besides {report.earlier:,} from before" if report.earlier else ""
        say(f"{summary or 'No findings'} in {counted(report.pages, 'page')}{earlier}.", err=True)
    return int(not report.passed)


def _tests(report: CheckReport) -> list[reports.Test]:
    tests = list(map(reports.Test.of, report.findings))
    if report.problem:
        tests.append(reports.Test("check", "completed", ".", 1, failure=report.problem))
    return tests or [reports.Test("check", "no findings", ".", 1)]


def pages(request: Request, files: Sequence[str], left_out: bool) -> None:
    with request.open() as site:
        found = site.pages([request.path_in(site, file) for file in files])
    for problem in site.problems:
        warn(str(problem))
    if request.json:
        print_json(found)
        return
    if not left_out:
        table([Styled(page.path, "cyan"), page.url, page.title] for page in found.pages)
    if left_out or files:
        table([Styled(each.path, "cyan"), f"left out: {each.reason}"] for each in found.left_out)
    if not files:
        others = 0 if left_out else len(found.left_out)
        hint = f"; {others} left out (see --left-out)" if others else ""
        say(f"{found.generator}: {counted(len(found.pages), 'page')}{hint}.", err=True)
