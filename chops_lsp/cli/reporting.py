"""`report`."""

from pathlib import Path

import click

from .gaps import column_options, show_warnings
from .options import Request, workspace_options
from .terminal import print_json, say


@click.command()
@click.argument("file", metavar="FILE.html", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--searches", type=click.Path(path_type=Path), help="Visitors' searches, as for gaps."
)
@column_options()
@workspace_options
def report(
    request: Request,
    file: Path,
    searches: Path | None,
    column: str | None,
    count_column: str | None,
) -> None:
    """Write one self-contained page on how well the site's search works, and what to mend."""
    if not searches and (column or count_column):
        raise click.UsageError("--column and --count-column are for --searches")
    with request.open(preload=True) as site:
        found = site.report(file, searches=searches, column=column, count_column=count_column)
    if found.gaps:
        show_warnings(found.gaps)
    if request.json:
        print_json(found)
    else:
        say(f"Wrote {file}.", err=True)
