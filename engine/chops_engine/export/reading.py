"""Reads many HTML files, on every core where that pays.

Each helper is a fresh process, since forking is unsafe among threads. What one fails to bring is
read here.
"""

import contextlib
import gc
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from ..base.errors import Unreadable
from ..base.progress import Count, Report
from ..pages.html import HtmlPage, read_html
from .files import read_file, url_of

_LEAST_SHARE = 300
"""With fewer files, a helper would take longer to start than to read them."""
_HEAD_START = 120
"""How many files are read here while a helper starts."""
_MOST_HELPERS = 7
_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import main; main()"


class Task(NamedTuple):
    file: str
    has_source: bool


Reading = HtmlPage | str
"""A page, or why its file cannot be read."""


def read_all(built: Path, tasks: Sequence[Task], cores: int, report: Report) -> dict[str, Reading]:
    helpers = max(0, min(cores - 1, _MOST_HELPERS, len(tasks) // _LEAST_SHARE - 1))
    helpers = helpers if sys.executable and not hasattr(sys, "frozen") else 0
    shares = [tasks[_HEAD_START + number :: helpers + 1] for number in range(helpers)]
    theirs = {task for share in shares for task in share}
    found: dict[str, Reading] = {}

    def read_here(some: Sequence[Task]) -> None:
        for task in some:
            report("Reading the built pages", Count(len(found), len(tasks)))
            found[task.file] = _read(built, task)

    with contextlib.ExitStack() as stack:
        results = []
        with contextlib.suppress(OSError):
            results = [_start(stack, built, share) for share in shares]
        read_here([task for task in tasks if task not in theirs])
        for result in results:
            found |= result()
    read_here([task for task in tasks if task.file not in found])
    return found


def _read(built: Path, task: Task) -> Reading:
    name = url_of(task.file).rstrip("/").rpartition("/")[2]
    try:
        return read_html(read_file(built, task.file), name, not task.has_source)
    except Unreadable as error:
        return str(error)


def _start(
    stack: contextlib.ExitStack, built: Path, share: Sequence[Task]
) -> Callable[[], dict[str, Reading]]:
    """Start a helper, and give the function that waits for its pages."""
    with tempfile.TemporaryFile() as given:
        pickle.dump((built, share), given)
        given.seek(0)
        helper = subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM, *map(str, sys.path)],
            stdin=given,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    stack.enter_context(helper)
    stack.callback(helper.kill)

    def result() -> dict[str, Reading]:
        output = helper.communicate()[0]
        return pickle.loads(output) if helper.returncode == 0 else {}

    return result


def main() -> None:
    gc.disable()
    built, share = pickle.load(sys.stdin.buffer)
    pickle.dump({task.file: _read(built, task) for task in share}, sys.stdout.buffer)
    sys.stdout.flush()
    os._exit(0)  # Freeing the pages one by one would keep the export waiting.
