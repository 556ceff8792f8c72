"""`gaps`."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from chops_engine import counted, excerpt

from .options import Command, Request, workspace_options
from .terminal import Cell, Styled, dim, print_json, say, table, warn

if TYPE_CHECKING:
    from chops_engine import Gap, GapReport

_COLOURS = {"unanswered": "red", "weak": "yellow"}
_QUERY_CHARS = 48
_WARNINGS = 10


def column_options() -> Callable[[Command], Command]:
    queries = click.option("--column", metavar="NAME", help="The column that holds the queries.")
    counts = click.option("--count-column", metavar="NAME", help="The one that holds the traffic.")
    return lambda command: queries(counts(command))


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--label", is_flag=True, help="Add a case for each query that has clicked URLs.")
@click.option("-n", "--limit", type=click.IntRange(1), default=25, help="Show this many gaps.")
@column_options()
@workspace_options
def gaps(
    request: Request,
    file: Path,
    label: bool,
    limit: int,
    column: str | None,
    count_column: str | None,
) -> None:
    """Rank by traffic the searches that the site answers weakly or not at all.

    FILE is a CSV export of Algolia, Google Analytics, Matomo, Plausible or Search Console, or has
    one query to a line.
    """
    with request.open(preload=True) as site:
        report = site.gaps(file, column=column, count_column=count_column, label=label)
        site.apply(report.edits)
    show_warnings(report)
    if request.json:
        print_json(report)
        return
    found = [gap for gap in report.queries if gap.status != "answered"]
    if found:
        width = max(len("searches"), len(f"{found[0].count:,}"))
        header = ("searches".rjust(width), "status", "query", "nearest page", "")
        table([list(map(dim, header)), *(_row(gap, width) for gap in found[:limit])])
    if len(found) > limit:
        say(dim(f"and {len(found) - limit:,} more; --limit shows them"))
    say(_summary(report), err=True)
    for path, count in Counter(case.path for case in report.cases).items():
        say(f"Added {counted(count, 'case')} to {path}.", err=True)
    if label and not report.cases and any(gap.clicked for gap in report.queries):
        say("Every query with clicks has a case already.", err=True)


def show_warnings(report: "GapReport") -> None:
    for warning in report.warnings[:_WARNINGS]:
        warn(warning)
    if len(report.warnings) > _WARNINGS:
        warn(f"and {len(report.warnings) - _WARNINGS:,} more")


def _row(gap: "Gap", width: int) -> list[Cell]:
    others = f" (+{counted(len(gap.variants), 'variant')})" if gap.variants else ""
    return [
        f"{gap.count:,}".rjust(width),
        Styled(gap.status, _COLOURS[gap.status]),
        excerpt(gap.q, _QUERY_CHARS) + others,
        Styled(gap.nearest, "cyan") if gap.nearest else dim("none"),
        dim("" if gap.confidence is None else f"{gap.confidence:.0%} likely"),
    ]


def _summary(report: "GapReport") -> str:
    total = sum(report.searches.values())
    shares = ", ".join(f"{n / max(1, total):.0%} {name}" for name, n in report.searches.items())
    source = f" by '{report.counted_by}'" if report.counted_by else ""
    questions = counted(len(report.queries), "question")
    return f"{counted(total, 'search', 'searches')}{source}, {questions}: {shares}."
