"""Explanations as short Markdown, for hovers and for our own clients."""

from collections.abc import Sequence
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from chops_engine.base.errors import ChopsError
from chops_engine.base.wording import listed, ordinal, quoted
from chops_engine.checks.cases import Case, load_suite
from chops_engine.checks.verdicts import judge
from chops_engine.live.session import View
from chops_engine.search.explanation import Explanation, explain
from chops_engine.search.ranking import Reason

from ..payloads import Json
from ..text import markdown
from .documents import lines_of
from .search import text_param
from .state import Document, Server

_REASONS = 4
_CASES = 2
_RULE = "\n\n---\n\n"


def _points(reasons: Sequence[Reason], digits: int) -> list[str]:
    return [f"- `{reason.points:+.{digits}f}` {markdown(reason.text)}" for reason in reasons]


def render(explanation: Explanation, heading: str, *, brief: bool = False) -> str:
    ranking, evidence = explanation.ranking, explanation.evidence
    digits = ranking.digits
    blocks = [heading]
    if explanation.top and not brief:
        rows = (
            f"{place}. {markdown(f'{hit.page.title} · {hit.page.path}')} · {hit.score:.{digits}f}"
            for place, hit in enumerate(explanation.top, 1)
        )
        blocks.append("\n".join(rows))
    if evidence:
        reasons = sorted(evidence.reasons, key=lambda reason: -abs(reason.points))
        if len(reasons) > _REASONS + 1:
            rest = reasons[_REASONS:]
            others = Reason("", sum(r.points for r in rest), f"from {len(rest)} smaller signals")
            reasons[_REASONS:] = [others]
        reasons = [reason for reason in reasons if round(reason.points, digits) or digits > 1]
        subject = "It" if brief else f"**{markdown(evidence.hit.page.title)}**"
        blocks += [
            f"{subject} scores {evidence.hit.score:.{digits}f}:",
            "\n".join(_points(reasons, digits)),
        ]
        if evidence.words and not brief:
            words = (f"'{word}' in {listed(fields, 3)}" for word, fields in evidence.words.items())
            blocks.append(markdown(f"Matched: {'; '.join(list(words)[:5])}."))
    if explanation.lacks or explanation.missing_words:
        lines = _points(explanation.lacks[:2], digits)
        if explanation.missing_words:
            lines.insert(
                0, f"- {markdown(quoted(explanation.missing_words))}, absent from this page"
            )
        blocks += [f"**{markdown(explanation.top[0].page.title)}** wins with:", "\n".join(lines)]
    if (notes := ranking.notes()) and not (brief and explanation.rank):
        blocks.append(f"*{markdown('; '.join(notes))}*")
    return "\n\n".join(blocks)


def _place(explanation: Explanation) -> str:
    return ordinal(explanation.rank) if explanation.rank else "not listed"


def _provisional(view: View) -> str:
    stage = view.searcher.stage
    return "" if stage == view.settings.stage else f" (so far, at the {stage} stage)"


def case_markdown(view: View, case: Case, *, brief: bool = False) -> str:
    outcome = judge(case, view.searcher, view.catalog.names)
    explanation = explain(view.searcher.search(case.q), outcome.expected)
    if not case.expect:
        standing = "expects nothing, and " + ("finds nothing" if outcome.passed else "finds pages")
    elif outcome.expected:
        standing = f"the expected page is {_place(explanation)}"
    else:
        standing = "no expected page is in the index"
    verdict = "**Passes**" if outcome.passed else "**Fails**"
    heading = f"{verdict} “{markdown(case.q)}”: {standing}{_provisional(view)}"
    return render(explanation, heading, brief=brief)


def _cause(view: View, case: Case) -> str:
    """What made a case regress. A hover leaves this to the diagnostic that shows beside it."""
    regression = view.evaluation and view.evaluation.regressions.get(case)
    return f"{markdown(regression.told_on(''))}\n\n" if regression else ""


def _page_markdown(ls: Server, document: Document) -> str:
    folder, view, path = document
    if path not in view.searcher.index.doc_ids:
        return markdown(f"Not searchable: {view.pages[path].hidden or 'it is a section page'}.")
    names = view.catalog.names
    suite = load_suite(view.settings, folder.session.disk().read)
    cases = [case for case in suite.cases if path in names.paths(case.expect)]
    outcomes = [judge(case, view.searcher, names) for case in cases]
    outcomes.sort(key=lambda outcome: (outcome.passed, not outcome.case.gate))
    shown = outcomes[: _CASES - bool(ls.last_search)]
    parts = [case_markdown(view, outcome.case, brief=True) for outcome in shown]
    if ls.last_search:
        explanation = explain(view.searcher.search(ls.last_search), [path])
        heading = (
            f"Last search, “{markdown(ls.last_search)}”: this page is **{_place(explanation)}**"
        )
        broken = bool(shown) and shown[0].case.gate and not shown[0].passed
        parts.insert(int(broken), render(explanation, heading + _provisional(view), brief=True))
    if others := outcomes[len(shown) :]:
        rows = [f"- “{markdown(o.case.q)}”: {markdown(o.standing)}" for o in others[:8]]
        parts.append("\n".join(["Also expected by:\n", *rows, *["- …"] * (len(others) > 8)]))
    return (
        _RULE.join(parts)
        or "No labelled query expects this page. Search, then hover here to see why it ranks."
    )


def hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    document = ls.document(params.text_document.uri)
    if document is None:
        return None
    folder, view, path = document
    line, disk = params.position.line + 1, folder.session.disk()
    if page := view.pages.get(path):
        if line > page.front_matter_end and line != page.title_line:
            return None
        text = _page_markdown(ls, document)
    else:
        cases = load_suite(view.settings, disk.read).cases
        here = (c for c in cases if c.path == path and c.first_line <= line <= c.last_line)
        if (case := next(here, None)) is None:
            return None
        text = case_markdown(view, case)
    content = types.MarkupContent(types.MarkupKind.Markdown, text)
    return types.Hover(content, ls.positions.line_range(lines_of(disk, path), line))


def explain_request(ls: Server, params: Any) -> Json:
    """Why the page at `uri`, or the winner, ranks where it does for `query`.

    Where `uri` is a queries file, the case with that query is explained. With a page and no
    query, the answer is the page's hover.
    """
    query, uri = text_param(params, "query"), text_param(params, "uri")
    document = ls.document(uri) or next((Document(*pair, "") for pair in ls.views()), None)
    if document is None:
        return {"markdown": "No docs folder is open."}
    folder, view, path = document
    if not query and path in view.pages:
        return {"markdown": _page_markdown(ls, document)}
    query = query or ls.last_search
    for case in load_suite(view.settings, folder.session.disk().read).cases:
        if (case.path, case.q) == (path, query):
            return {"markdown": _cause(view, case) + case_markdown(view, case)}
    try:
        explanation = explain(view.searcher.search(query), [path])
    except ChopsError as error:
        raise JsonRpcInvalidParams(str(error)) from None
    standing = "nothing is found"
    if explanation.evidence:
        standing = f"{markdown(explanation.evidence.hit.page.title)} is **{_place(explanation)}**"
    return {"markdown": render(explanation, f"“{markdown(query)}”: {standing}{_provisional(view)}")}
