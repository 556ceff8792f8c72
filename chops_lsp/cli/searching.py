"""`search` and `explain`."""

import contextlib
from collections.abc import Iterator

from chops_engine import (
    ChopsError,
    ModelUnavailable,
    Result,
    Site,
    View,
    counted,
)

from .explaining import name_of, show_explanation
from .options import Request
from .terminal import Cell, Styled, bold, dim, print_json, say, warn

_MODEL_FLAGS = {"model", "encoder", "stage", "dims"}


@contextlib.contextmanager
def _best_available(request: Request) -> Iterator[tuple[Site, View]]:
    """A lesser stage serves a search, unless a flag asked for the one that cannot be had."""
    with request.open(preload=True) as site:
        try:
            view = site.wait()
        except ModelUnavailable as error:
            if request.flags.keys() & _MODEL_FLAGS:
                raise
            view = site.view
            warn(f"searching at the {view.stage} stage only: {error}")
        for problem in site.problems:
            warn(str(problem))
        yield site, view


def _highlighted(result: Result) -> list[Cell]:
    cells: list[Cell] = []
    text, position = result.snippet, 0
    for start, end in result.highlights:
        cells += [text[position:start], Styled(text[start:end], "yellow", bold=True)]
        position = end
    return [*cells, text[position:]]


def _score(score: float) -> str:
    """Points need one decimal, and the small scores of rank fusion more."""
    return f"{score:.1f}" if abs(score) >= 1 else f"{score:.3g}"


def search(request: Request, query: str, limit: int) -> None:
    with _best_available(request) as (_, view):
        results = view.search(query, limit)
    if request.json:
        print_json(results)
        return
    for place, result in enumerate(results, 1):
        say(f"{place:2}. ", bold(name_of(result)))
        say(
            "    ",
            Styled(f"{result.source.path}:{result.source.line}", "cyan"),
            dim(f"  {_score(result.score)}"),
        )
        if result.snippet:
            say("    ", *_highlighted(result))
        for section in result.sections[1:]:
            say("    ", dim(f"also line {section.line}: "), section.heading or result.title)
    if not results:
        say(f"Nothing found in {counted(view.size, 'page')}.", err=True)


def explain(request: Request, query: str, name: str | None) -> None:
    with _best_available(request) as (site, view):
        explanation = view.explain(query, name and _page(request, site, name))
    if request.json:
        print_json(explanation)
    else:
        show_explanation(explanation)


def _page(request: Request, site: Site, name: str) -> str:
    """A page may also be named by its path from the working directory."""
    try:
        return site.locate(name)
    except ChopsError:
        with contextlib.suppress(ChopsError):
            return site.locate(request.path_in(site, name))
        raise
