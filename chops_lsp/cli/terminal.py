"""Writes results to stdout and progress to stderr. All text passes through `printable`."""

import json
import sys
import time
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import click

import chops_engine

from ..text import printable

_QUIET_SECONDS = 0.5
"""Work that ends sooner shows no progress."""
_REDRAW_SECONDS = 0.1
_LOG_SECONDS = 10


class Styled(NamedTuple):
    text: str
    colour: str | None = None
    bold: bool = False
    dim: bool = False


Cell = str | Styled


def _styled(cell: Cell) -> Styled:
    return Styled(cell) if isinstance(cell, str) else cell


def say(*cells: Cell, err: bool = False) -> None:
    styled = (
        click.style(printable(text), fg=colour, bold=bold or None, dim=dim or None)
        for text, colour, bold, dim in map(_styled, cells)
    )
    Progress.wipe()
    encoding = (sys.stderr if err else sys.stdout).encoding
    click.echo("".join(styled).encode(encoding, "replace").decode(encoding), err=err)


def bold(text: str) -> Styled:
    return Styled(text, bold=True)


def dim(text: str) -> Styled:
    return Styled(text, dim=True)


def table(rows: Iterable[Sequence[Cell]], indent: str = "") -> None:
    """Columns as wide as their widest cell, within reason."""
    grid = [[_styled(cell) for cell in row] for row in rows]
    widths = [min(60, max(len(c.text) for c in column)) for column in zip(*grid, strict=True)]
    for row in grid:
        while row and not row[-1].text:
            row.pop()
        padded = [
            c._replace(text=c.text.ljust(w) + "  ") for c, w in zip(row[:-1], widths, strict=False)
        ]
        say(indent, *padded, *row[-1:])


def warn(message: str, label: str = "warning") -> None:
    say(Styled(f"{label}: ", "red" if label == "error" else "yellow", bold=True), message, err=True)


def print_json(value: Any) -> None:
    Progress.wipe()
    click.echo(json.dumps(chops_engine.as_json(value), indent=2))


class Progress:
    """One line that rewrites itself on a terminal, and a line now and then elsewhere."""

    _on_screen = False
    """Whether that line stands on the terminal, where any other output must first wipe it."""

    def __init__(self) -> None:
        self._live = sys.stderr.isatty()
        self._activity = ""
        self._start = self._due = time.monotonic()

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        self.wipe()

    @classmethod
    def wipe(cls) -> None:
        if cls._on_screen:
            click.echo("\r\x1b[K", err=True, nl=False)
            cls._on_screen = False

    def __call__(self, activity: str, done: float | None) -> None:
        now = time.monotonic()
        if activity != self._activity:
            # Work with no count may report only once, so that report cannot wait for a next one.
            since = now if isinstance(done, chops_engine.Count) else self._start
            self._activity, self._due = activity, 0 if done is None else since + _QUIET_SECONDS
        if now < self._due:
            return
        self._due = now + (_REDRAW_SECONDS if self._live else _LOG_SECONDS)
        line = f"{printable(activity)}…{_amount(done)}"
        if self._live:
            click.echo(f"\r\x1b[K{line}", err=True, nl=False)
            Progress._on_screen = True
        else:
            say(line, err=True)


def _amount(done: float | None) -> str:
    if isinstance(done, chops_engine.Count):
        return f" {done.done:,} of {done.total:,}"
    return f" {done:.0%}" if done else ""
