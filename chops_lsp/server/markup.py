"""An explanation as short Markdown, which also reads well in editors that show it as text."""

import re
from collections.abc import Iterator, Sequence

from chops_engine import ExplainedPage, Explanation, Match, Row, Share, excerpt, quoted

from ..text import markdown

_TITLE_CHARS = 28
_MARKUP = re.compile(r"\\(.)|[*`]")


def plain(text: str) -> str:
    """Our own Markdown without its marks."""
    return _MARKUP.sub(r"\1", text)


def render(explanation: Explanation, heading: str, *, brief: bool = False) -> str:
    page, digits = explanation.page, explanation.digits
    blocks = [heading]
    if not brief:
        results = (
            f"{place}. {markdown(f'{hit.title} · {hit.path}')} · {hit.score:.{digits}f}"
            for place, hit in enumerate(explanation.results, 1)
        )
        blocks.append("\n".join(results))
    rows = [row for row in explanation.rows if _shows(row, digits)]
    if page and any(row.winner for row in rows):
        blocks += _side_by_side(rows, page, explanation.results[0], digits)
    elif page:
        points = _rounded([row.page.points for row in rows], page.score, digits)
        lines = (
            f"- `{share:+.{digits}f}` {row.label}{_grounds(row.page, ': ')}"
            for row, share in zip(rows, points, strict=True)
        )
        subject = "It" if brief else f"**{markdown(page.title)}**"
        blocks += [f"{subject} scores {page.score:.{digits}f}:", "\n".join(lines)]
    if explanation.notes and not (brief and page and page.rank):
        blocks.append(f"*{markdown('; '.join(explanation.notes))}*")
    return "\n\n".join(filter(None, blocks))


def _shows(row: Row, digits: int) -> bool:
    return any(share and round(share.points, digits) for share in (row.page, row.winner))


def _side_by_side(
    rows: Sequence[Row], page: ExplainedPage, winner: Match, digits: int
) -> Iterator[str]:
    ours, theirs = (markdown(excerpt(each.title, _TITLE_CHARS)) for each in (page, winner))
    ours = "This page" if ours == theirs else ours
    columns = [["", *(row.label for row in rows), "Score"]]
    for name, score, shares in (
        (ours, page.score, [row.page for row in rows]),
        (f"{theirs} (1st)", winner.score, [row.winner for row in rows if row.winner]),
    ):
        points = _rounded([share.points for share in shares], score, digits)
        columns.append([name, *(f"{p:+.{digits}f}" for p in points), f"{score:.{digits}f}"])
    yield _table(columns)
    if page.missing_words:
        yield f"Only **{theirs}** has {markdown(quoted(page.missing_words))}."
    quotes = []
    for row in rows:
        sides = ((ours, row.page), (theirs, row.winner))
        grounds = ((name, _grounds(share)) for name, share in sides if share)
        if found := [f"  - {name}: {text}" for name, text in grounds if text]:
            quotes += [f"- **{row.label}**", *found]
    yield "\n".join(quotes)


def _table(columns: Sequence[Sequence[str]]) -> str:
    """Labels and then numbers, padded so that the columns line up as text too."""
    padded = []
    for place, (head, *cells) in enumerate(columns):
        width = max(map(len, (head, *cells)))
        align, rule = (str.rjust, "-" * (width - 1) + ":") if place else (str.ljust, "-" * width)
        padded.append([align(cell, width) for cell in (head, rule, *cells)])
    return "\n".join(f"| {' | '.join(row)} |" for row in zip(*padded, strict=True))


def _grounds(share: Share, prefix: str = "") -> str:
    quote = f"“{share.quote}” (line {share.line})" if share.quote else ""
    text = "; ".join(filter(None, (quote, share.remark)))
    return text and prefix + markdown(text)


def _rounded(points: Sequence[float], total: float, digits: int) -> list[float]:
    """Rounded so that they still add up: the largest takes what the rounding leaves over."""
    rounded = [round(each, digits) for each in points]
    if rounded:
        largest = rounded.index(max(rounded, key=abs))
        rounded[largest] += round(total, digits) - sum(rounded)
    return rounded
