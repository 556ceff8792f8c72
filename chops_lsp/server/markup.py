"""An explanation as short Markdown."""

import re
from collections.abc import Sequence

from chops_engine import Explanation, Reason, listed, quoted

from ..text import markdown

_REASONS = 4
_MARKUP = re.compile(r"\\(.)|[*`]")


def plain(text: str) -> str:
    """Our own Markdown without its marks."""
    return _MARKUP.sub(r"\1", text)


def _points(reasons: Sequence[Reason], digits: int) -> list[str]:
    return [f"- `{reason.points:+.{digits}f}` {markdown(reason.text)}" for reason in reasons]


def render(explanation: Explanation, heading: str, *, brief: bool = False) -> str:
    page, digits = explanation.page, explanation.digits
    blocks = [heading]
    if explanation.results and not brief:
        rows = (
            f"{place}. {markdown(f'{hit.title} · {hit.path}')} · {hit.score:.{digits}f}"
            for place, hit in enumerate(explanation.results, 1)
        )
        blocks.append("\n".join(rows))
    if page:
        reasons = sorted(page.evidence, key=lambda reason: -abs(reason.points))
        if len(reasons) > _REASONS + 1:
            rest = reasons[_REASONS:]
            others = Reason("", sum(r.points for r in rest), f"from {len(rest)} smaller signals")
            reasons[_REASONS:] = [others]
        reasons = [reason for reason in reasons if round(reason.points, digits) or digits > 1]
        subject = "It" if brief else f"**{markdown(page.title)}**"
        blocks += [
            f"{subject} scores {page.score:.{digits}f}:",
            "\n".join(_points(reasons, digits)),
        ]
        if page.words and not brief:
            words = (f"'{word}' in {listed(fields, 3)}" for word, fields in page.words.items())
            blocks.append(markdown(f"Matched: {'; '.join(list(words)[:5])}."))
    if page and (page.lacks or page.missing_words):
        lines = _points(page.lacks[:2], digits)
        if page.missing_words:
            lines.insert(0, f"- {markdown(quoted(page.missing_words))}, absent from this page")
        blocks += [f"**{markdown(explanation.results[0].title)}** wins with:", "\n".join(lines)]
    if explanation.notes and not (brief and page and page.rank):
        blocks.append(f"*{markdown('; '.join(explanation.notes))}*")
    return "\n\n".join(blocks)
