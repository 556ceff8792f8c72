"""`search` and `explain`."""

import contextlib
from collections.abc import Iterable, Iterator

from chops_engine import (
    ChopsError,
    Explanation,
    ModelUnavailable,
    Result,
    Site,
    View,
    excerpt,
    ordinal,
    quoted,
)

from .options import Request
from .terminal import Cell, Styled, bold, dim, print_json, say, table, warn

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


def _name(result: Result) -> str:
    return f"{result.title} › {result.heading}" if result.heading else result.title


def search(request: Request, query: str, limit: int) -> None:
    with _best_available(request) as (_, view):
        results = view.search(query, limit)
    if request.json:
        print_json(results)
        return
    for place, result in enumerate(results, 1):
        say(f"{place:2}. ", bold(_name(result)))
        say("    ", Styled(f"{result.path}:{result.line}", "cyan"), dim(f"  {result.score:.3g}"))
        if result.snippet:
            say("    ", *_highlighted(result))
        for section in result.sections[1:]:
            say("    ", dim(f"also line {section.line}: "), section.heading or result.title)
    if not results:
        say(f"Nothing found in {view.size:,} pages.", err=True)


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


def show_explanations(explanations: Iterable[Explanation]) -> None:
    for explanation in explanations:
        say()
        show_explanation(explanation)


def show_explanation(explanation: Explanation) -> None:
    page, digits = explanation.page, explanation.digits + 1
    say(bold(f"“{explanation.query}”"), dim(f" at the {explanation.stage} stage"))
    for note in explanation.notes:
        say("  ", dim(note))
    rows: list[list[Cell]] = [
        [f"{place}.", f"{result.score:.{digits}f}", Styled(result.path, "cyan"), _name(result)]
        for place, result in enumerate(explanation.results, 1)
    ]
    table(rows, "  ")
    if not rows:
        say("  Nothing is found.")
    if page is None:
        return
    place = ordinal(page.rank) if page.rank else "not listed"
    say()
    say(bold(page.path), f" is {place}, with {page.score:.{digits}f}:")
    reasons = sorted(page.evidence, key=lambda reason: -reason.points)
    table(([f"{r.points:+.{digits}f}", dim(r.signal), r.text] for r in reasons), "  ")
    for detail in page.details:
        say("  ", dim(detail))
    if page.passage:
        say("  ", dim(f"closest passage: {excerpt(page.passage, 200)}"))
    if page.lacks or page.missing_words:
        say()
        say(bold(explanation.results[0].path), " wins with:")
        if page.missing_words:
            say(f"  {quoted(page.missing_words)}, absent from this page")
        table(([f"{r.points:+.{digits}f}", dim(r.signal), r.text] for r in page.lacks), "  ")
