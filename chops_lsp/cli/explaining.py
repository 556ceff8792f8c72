"""Shows an explanation: the page beside the winner, in groups that add up."""

import itertools
import shutil
import textwrap
from collections.abc import Iterable, Sequence

from chops_engine import Explanation, Result, Share, excerpt, ordinal, quoted

from .terminal import Cell, Styled, bold, dim, say, table

_INDENT = "  "
_GAP = 2
_USUAL_SCREEN = (100, 24)
_COLUMN_CHARS = range(24, 64)
_QUOTE_LINES = 3


def name_of(result: Result) -> str:
    return f"{result.title} › {result.heading}" if result.heading else result.title


def show_explanations(explanations: Iterable[Explanation]) -> None:
    for explanation in explanations:
        say()
        show_explanation(explanation)


def show_explanation(explanation: Explanation) -> None:
    page, digits = explanation.page, explanation.digits + 1
    say(bold(f"“{explanation.query}”"), dim(f" at the {explanation.stage} stage"))
    for note in explanation.notes:
        say(_INDENT, dim(note))
    results: list[list[Cell]] = [
        [f"{place}.", f"{result.score:.{digits}f}", Styled(result.path, "cyan"), name_of(result)]
        for place, result in enumerate(explanation.results, 1)
    ]
    table(results, _INDENT)
    if not results:
        say(_INDENT, "Nothing is found.")
    if page is None:
        return
    say()
    _show_rows(explanation, page, page.rank, digits)
    if page.missing_words:
        say()
        say(_INDENT, f"The winner has {quoted(page.missing_words)}, absent from this page.")
    if not page.rank and not explanation.rows:
        for detail in page.details:
            say(_INDENT, dim(detail))


def _show_rows(explanation: Explanation, page: Result, rank: int | None, digits: int) -> None:
    sides = {f"{page.path}, {ordinal(rank) if rank else 'not listed'}": page}
    if rank != 1 and explanation.results:
        sides[f"{explanation.results[0].path}, the winner"] = explanation.results[0]
    margin = max(map(len, ["Score", *(row.label for row in explanation.rows)])) + _GAP
    room = shutil.get_terminal_size(_USUAL_SCREEN).columns - margin - len(_INDENT)
    width = min(max(room // len(sides) - _GAP, _COLUMN_CHARS.start), _COLUMN_CHARS.stop)

    def show(label: str, columns: Sequence[Sequence[Styled]]) -> None:
        for first, *cells in itertools.zip_longest([bold(label)], *columns, fillvalue=Styled("")):
            while cells and not cells[-1].text:
                cells.pop()
            padded = (cell._replace(text=cell.text.ljust(width + _GAP)) for cell in cells[:-1])
            say(_INDENT, first._replace(text=first.text.ljust(margin)), *padded, *cells[-1:])

    show("", [[Styled(line, "cyan") for line in textwrap.wrap(side, width)] for side in sides])
    for row in explanation.rows:
        shares = [row.page, row.winner] if row.winner else [row.page]
        best = max(share.points for share in shares) if row.winner else None
        show(row.label, [_cell(share, share.points == best, width, digits) for share in shares])
    show("Score", [[bold(f"{side.score:.{digits}f}")] for side in sides.values()])


def _cell(share: Share, leads: bool, width: int, digits: int) -> list[Styled]:
    head = textwrap.wrap(f"{share.points:+.{digits}f}  {share.remark}", width)
    place = f"” (line {share.line})"
    quote = f"“{excerpt(share.quote, _QUOTE_LINES * width - 2 * len(place))}{place}"
    return [
        *(Styled(line, "green" if leads else None) for line in head),
        *map(dim, textwrap.wrap(quote, width) if share.quote else ()),
    ]
