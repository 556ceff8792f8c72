"""The options that commands share."""

import contextlib
import functools
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

import chops_engine
from chops_engine import KNOBS, RANKINGS, STAGES, ChopsError, Settings

from .terminal import Progress, warn

if TYPE_CHECKING:
    from chops_engine import EvalReport, Site

Command = Callable[..., None]


class Request(NamedTuple):
    start: Path
    flags: dict[str, Any]
    json: bool

    def root(self) -> Path:
        return chops_engine.root_of(self.start)

    @contextlib.contextmanager
    def open(self, *, preload: bool = False) -> Iterator["Site"]:
        """The site, read but not embedded. With `preload`, its models load meanwhile."""
        with (
            Progress() as progress,
            chops_engine.Site(self.start, self.flags, progress, preload=preload) as site,
        ):
            ranking = site.settings.ranking
            for knob in (KNOBS[key] for key in self.flags if key in KNOBS):
                if knob.ranker not in (None, ranking):
                    warn(f"{knob.flag} has no effect: it tunes {knob.ranker}, not {ranking}")
            yield site

    def path_in(self, site: "Site", name: str) -> str:
        """The path from the root of a file named from the working directory, or the root."""
        root = site.root
        full = Path(name).resolve() if os.path.exists(name) else root / name
        return full.relative_to(root).as_posix() if full.is_relative_to(root) else full.as_posix()


def describe(run: "Settings | EvalReport") -> str:
    """What a run measured, with any flags that make it differ from what users run."""
    flags = (
        {k: getattr(run, k) for k in run.overrides} if isinstance(run, Settings) else run.overrides
    )
    text = f"{run.ranking} ranking, {run.stage} stage"
    overrides = ", ".join(f"{key} = {value}" for key, value in flags.items())
    return f"{text}; overridden by flags: {overrides}" if overrides else text


class Numbers(click.ParamType[list[float]]):
    name = "N,N,…"

    def __init__(self, knob: str | None = None) -> None:
        self._knob = knob

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            numbers = [float(item) for item in str(value).split(",")]
            return [KNOBS[self._knob].check(n) for n in numbers] if self._knob else numbers
        except ValueError:
            self.fail(f"{value!r} is not a list of numbers with commas between", param, ctx)
        except ChopsError as error:
            self.fail(f"each {error}", param, ctx)


def report_format(*formats: str) -> Callable[[Command], Command]:
    help = "; ".join(f"{name}: {_FORMATS[name]}" for name in formats)
    choices = click.Choice(["text", *formats])
    return click.option("--format", type=choices, default="text", help=f"{help}.")


_FORMATS = {"github": "annotations", "junit": "XML", "markdown": "a comment for a pull request"}
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_SHARED = [
    click.option("--root", type=_FOLDER, default=".", help="The workspace, or a folder in it."),
    click.option("--ranking", type=click.Choice(RANKINGS), help="The ranker."),
    click.option("--stage", type=click.Choice(STAGES), help="The highest stage to use."),
    click.option("--model", help="The static model: a hub name, a folder, or 'default'."),
    click.option("--encoder", help="The sentence encoder: a hub name, a folder, or 'default'."),
    *(
        click.option(
            knob.flag,
            key,
            type=int if knob.whole else float,
            help=f"({knob.ranker}) {knob.help}" if knob.ranker else knob.help,
        )
        for key, knob in KNOBS.items()
    ),
]


def workspace_options(command: Command) -> Command:
    """As `site_options`, for a command that can print JSON."""
    return click.option("--json", is_flag=True, help="Print JSON.")(site_options(command))


def site_options(command: Command) -> Command:
    """Add the options of every command that reads a workspace, and pass them as a `Request`."""

    @functools.wraps(command)
    def with_request(root: Path, json: bool = False, **options: Any) -> None:
        given = {key: options.pop(key) for key in ("ranking", "stage", "model", "encoder", *KNOBS)}
        flags = {key: value for key, value in given.items() if value is not None}
        for role in flags.keys() & {"model", "encoder"}:
            # A folder given here is relative to where the command runs, not to the root.
            folder = Path(flags[role])
            if flags[role] != "default" and folder.is_dir() and not root.samefile("."):
                flags[role] = str(folder.resolve())
        if json and options.get("format", "text") != "text":
            raise click.UsageError("--json and --format exclude each other")
        command(Request(root, flags, json), **options)

    decorated: Command = with_request
    for option in reversed(_SHARED):
        decorated = option(decorated)
    return decorated
