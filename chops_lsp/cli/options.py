"""The options that commands share."""

import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from chops_engine.base.errors import ChopsError
from chops_engine.base.stages import STAGES
from chops_engine.config.settings import KNOBS, RANKINGS, Settings

from .terminal import Progress, warn

if TYPE_CHECKING:
    from chops_engine.workspace.workspace import Workspace

Command = Callable[..., None]


class Request(NamedTuple):
    start: Path
    flags: dict[str, Any]
    json: bool

    def root(self) -> Path:
        from chops_engine.sites.layout import find_root

        return find_root(self.start)

    def open(self, preload: Progress | None = None) -> "Workspace":
        """The workspace, read but not embedded."""
        from chops_engine.workspace.workspace import Workspace

        workspace = Workspace.open(self.root(), self.flags, preload)
        ranking = workspace.settings.ranking
        for key in self.flags.keys() & KNOBS.keys():
            if KNOBS[key].ranker not in (None, ranking):
                warn(
                    f"{KNOBS[key].flag} has no effect: it tunes {KNOBS[key].ranker}, not {ranking}"
                )
        return workspace

    def path_in(self, workspace: "Workspace", name: str) -> str:
        """The path from the root of a file named from the working directory, or the root."""
        root = workspace.disk.root
        full = Path(name).resolve() if os.path.exists(name) else root / name
        return full.relative_to(root).as_posix() if full.is_relative_to(root) else full.as_posix()


def describe(settings: Settings) -> str:
    """What a run measured, with any flags that make it differ from what users run."""
    text = f"{settings.ranking} ranking, {settings.stage} stage"
    overrides = ", ".join(f"{key} = {getattr(settings, key)}" for key in settings.overrides)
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


report_format = click.option(
    "--format",
    type=click.Choice(["text", "github", "junit"]),
    default="text",
    help="Plain text, GitHub annotations or JUnit XML.",
)

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_SHARED = [
    click.option("--root", type=_FOLDER, default=".", help="The workspace, or a folder in it."),
    click.option("--json", is_flag=True, help="Print JSON."),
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
    """Add the options of every command that reads a workspace, and pass them as a `Request`."""

    @functools.wraps(command)
    def with_request(root: Path, json: bool, **options: Any) -> None:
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
