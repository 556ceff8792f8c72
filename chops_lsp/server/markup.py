"""An explanation as short Markdown, which also reads well in editors that show it as text."""

import re
from collections.abc import Iterator, Sequence

from chops_engine import Explanation, Share, excerpt, quoted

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
    if page and any(row.winner for row in explanation.rows):
        blocks += _side_by_side(explanation, page.title, page.missing_words)
    elif page:
        points = _rounded([row.page.points for row in explanation.rows], digits)
        lines = (
            f"- `{share:+.{digits}f}` {row.label}{_grounds(row.page, ': ')}"
            for row, share in zip(explanation.rows, points, strict=True)
        )
        subject = "It" if brief else f"**{markdown(page.title)}**"
        blocks += [f"{subject} scores {page.score:.{digits}f}:", "\n".join(lines)]
    if explanation.notes and not (brief and page and page.rank):
        blocks.append(f"*{markdown('; '.join(explanation.notes))}*")
    return "\n\n".join(filter(None, blocks))


def _side_by_side(explanation: Explanation, title: str, missing: Sequence[str]) -> Iterator[str]:
    rows = [(row.label, row.page, row.winner) for row in explanation.rows if row.winner]
    digits, winner = explanation.digits, explanation.results[0].title
    names = [markdown(excerpt(each, _TITLE_CHARS)) for each in (title, winner)]
    columns = [["", *(label for label, *_ in rows), "Score"]]
    for name, shares in (
        (names[0], [own for _, own, _ in rows]),
        (f"{names[1]} (1st)", [other for *_, other in rows]),
    ):
        points = _rounded([share.points for share in shares], digits)
        columns.append([name, *(f"{p:+.{digits}f}" for p in points), f"{sum(points):.{digits}f}"])
    yield _table(columns)
    if missing:
        yield f"Only **{names[1]}** has {markdown(quoted(missing))}."
    quotes = []
    for label, *pair in rows:
        sides = zip(names, pair, strict=True)
        if found := [f"  - {name}: {text}" for name, share in sides if (text := _grounds(share))]:
            quotes += [f"- **{label}**", *found]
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


def _rounded(points: Sequence[float], digits: int) -> list[float]:
    """Rounded so that they still add up: the largest takes what the rounding leaves over."""
    rounded = [round(each, digits) for each in points]
    if rounded:
        largest = rounded.index(max(rounded, key=abs))
        rounded[largest] += round(sum(points), digits) - sum(rounded)
    return rounded
