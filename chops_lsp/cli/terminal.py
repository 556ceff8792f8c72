"""Writes results to stdout and progress to stderr. All text passes through `printable`."""

import json
import sys
import time
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import click

from ..text import printable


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
    click.echo(json.dumps(value, indent=2))


class Progress:
    """One line that rewrites itself on a terminal, and a line for each activity elsewhere."""

    def __init__(self) -> None:
        self._live = sys.stderr.isatty()
        self._due = time.monotonic() + 0.5
        self._shown = ""

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        if self._live and self._shown:
            click.echo("\r\x1b[K", err=True, nl=False)

    def __call__(self, activity: str, done: float | None) -> None:
        if done is not None and time.monotonic() < self._due:
            return
        self._due = time.monotonic() + 0.1
        if self._live:
            percent = "" if done is None else f" {done:.0%}"
            click.echo(f"\r\x1b[K{printable(activity)}…{percent}", err=True, nl=False)
        elif activity != self._shown:
            say(f"{activity}…", err=True)
        self._shown = activity
