"""The `chops-lsp` command: its options, and the way from errors to exit codes."""

import gc
import os
import sys
from pathlib import Path
from typing import Any

import click

from chops_engine import KNOBS, ChopsError

from .. import __version__
from .diffing import diff
from .exporting import export
from .gaps import gaps
from .options import Numbers, Request, report_format, site_options, workspace_options
from .reporting import report
from .terminal import warn

_QUERY_IS_TEXT = {"ignore_unknown_options": True}
"""A query such as `--force` is text to find, not an option."""


class _Group(click.Group):
    def add_command(self, cmd: click.Command, name: str | None = None) -> None:
        cmd.short_help = cmd.get_short_help_str(sys.maxsize)  # The first sentence, uncut.
        super().add_command(cmd, name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ChopsError as error:
            for line in str(error).split("\n"):
                warn(line, "error")
            ctx.exit(2)


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="chops-lsp")
def cli() -> None:
    """Find Markdown pages, and keep them findable.

    Exits 0; 1 when a gate or check fails; 2 for bad usage or configuration.
    """


@cli.command()
@click.option("--stdio", is_flag=True, help="Accepted because clients add it.")
@click.option("--clientProcessId", hidden=True)
def serve(**_: object) -> None:
    """Run the language server on stdio."""
    from ..server import app

    app.serve()


@cli.command()
@site_options
def mcp(request: Request) -> None:
    """Serve search and checks to a coding agent, over MCP on stdio."""
    from chops_engine import clean_up

    from ..mcp.keeper import Keeper

    keeper = Keeper(request.start, request.flags)
    keeper.warm_up()
    from ..mcp.tools import create_server

    create_server(keeper).run()
    clean_up()
    os._exit(0)  # As for `serve`.


@cli.command(context_settings=_QUERY_IS_TEXT)
@click.argument("query", nargs=-1, required=True)
@click.option("-n", "--limit", type=click.IntRange(1), default=10, help="Show this many results.")
@workspace_options
def search(request: Request, query: tuple[str, ...], limit: int) -> None:
    """Find pages. QUERY may hold "an exact phrase", tag:NAME and path:FOLDER."""
    from . import searching

    searching.search(request, " ".join(query), limit)


@cli.command(context_settings=_QUERY_IS_TEXT)
@click.argument("query")
@click.argument("page", required=False)
@workspace_options
def explain(request: Request, query: str, page: str | None) -> None:
    """Show why a page ranks where it does. PAGE is a path or URL; by default the winner."""
    from . import searching

    searching.explain(request, query, page)


@cli.command("eval")
@click.option("--queries", type=click.Path(path_type=Path), help="Run this file's cases alone.")
@click.option("--kind", multiple=True, help="Run only cases of this kind.")
@click.option("--fail-under", type=click.FloatRange(0, 1), help="Gate on recall@1 instead.")
@click.option("--against", metavar="REF", help="Compare with a git revision; gate on regressions.")
@click.option(
    "--site",
    metavar="BUILT",
    type=click.Path(path_type=Path),
    help="Judge the search exported there.",
)
@click.option("--explain", is_flag=True, help="Explain each case that does not pass.")
@click.option("--coverage", is_flag=True, help="List the pages that the cases do not protect.")
@click.option("--sweep-rrf-k", type=Numbers("rrf_k"), help="Print recall at each of these.")
@click.option("--sweep-rrf-alpha", type=Numbers("rrf_alpha"), help="The grid's other axis.")
@report_format("github", "junit", "markdown")
@workspace_options
def evaluate(request: Request, **options: Any) -> None:
    """Run the labelled queries. Exits 1 if a gate case fails."""
    from . import evaluating

    sys.exit(evaluating.run(request, evaluating.Options(**options)))


@cli.command()
@click.option(
    "--knob",
    "knobs",
    multiple=True,
    type=click.Choice([key for key, knob in KNOBS.items() if knob.walk]),
    help="Walk this knob alone.",
)
@click.option("--values", type=Numbers(), help="The values to try, with one --knob.")
@click.option("--explain", is_flag=True, help="Explain each case that a value gains or loses.")
@workspace_options
def calibrate(
    request: Request, knobs: tuple[str, ...], values: list[float] | None, explain: bool
) -> None:
    """Walk the ranker's knobs. Says which cases each value gains and loses."""
    from . import calibrating

    calibrating.run(request, knobs, values or [], explain)


@cli.command()
@click.option("--against", metavar="REF", help="Only findings that this git revision lacks.")
@click.option("--fix", is_flag=True, help="Write the fixes that need no decision.")
@click.option("--diff", is_flag=True, help="Show those fixes, and write nothing.")
@report_format("github", "junit")
@workspace_options
def check(request: Request, format: str, against: str | None, fix: bool, diff: bool) -> None:
    """Print what the editor shows as diagnostics. Exits 1 on any error or warning."""
    if fix or diff:
        from . import mending

        sys.exit(mending.fix(request, format, against, diff))
    from . import checking

    sys.exit(checking.check(request, format, against))


@cli.command(context_settings=_QUERY_IS_TEXT)
@click.argument("query", required=False)
@click.argument("page", required=False)
@click.option("--apply", is_flag=True, help="Write the edits.")
@click.option("--queries", type=click.Path(path_type=Path), help="Mend this file's cases.")
@workspace_options
def suggest(
    request: Request, query: str | None, page: str | None, apply: bool, queries: Path | None
) -> None:
    """Propose small edits that mend failing cases. Or make PAGE win QUERY, and break no case."""
    from . import mending

    sys.exit(mending.suggest(request, query, page, apply, queries))


@cli.command()
@click.argument("files", nargs=-1)
@click.option("--left-out", is_flag=True, help="List what is not searchable, and why.")
@workspace_options
def pages(request: Request, files: tuple[str, ...], left_out: bool) -> None:
    """List the searchable pages. Given FILES, says of each why it is or is not one."""
    from . import checking

    checking.pages(request, files, left_out)


@cli.command()
@workspace_options
def init(request: Request) -> None:
    """Write a commented config and starter queries. Overwrites nothing."""
    from . import setting_up

    setting_up.init(request)


cli.add_command(diff)
cli.add_command(export)
cli.add_command(gaps)
cli.add_command(report)


@cli.group()
def model() -> None:
    """Download, lock and verify the models."""


@model.command()
@click.option("--update", is_flag=True, help="Take the newest revisions, whatever the lock says.")
@workspace_options
def fetch(request: Request, update: bool) -> None:
    """Download the configured models and write chops-lsp.lock."""
    from . import setting_up

    setting_up.fetch(request, update)


@model.command()
@workspace_options
def verify(request: Request) -> None:
    """Check the models against chops-lsp.lock, offline. Exits 1 on a mismatch."""
    from . import setting_up

    sys.exit(setting_up.verify(request))


@cli.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the completion script for a shell."""
    from click.shell_completion import shell_complete

    shell_complete(cli, {}, "chops-lsp", "_CHOPS_LSP_COMPLETE", f"{shell}_source")


@cli.command()
def schema() -> None:
    """Print the JSON schema of chops-lsp.toml."""
    from chops_engine import json_schema

    from .terminal import print_json

    print_json(json_schema())


def run() -> None:
    # The matrices are small, so BLAS threads would only spin and take the editor's core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Windows would otherwise run a git.exe that lies in the workspace.
    os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
    # Start-up makes many objects and next to no cycles. The server collects once it has loaded.
    gc.disable()
    gc.set_threshold(50_000, 20, 100)
    cli(prog_name="chops-lsp")
