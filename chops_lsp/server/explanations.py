"""Why a case passes or a page ranks where it does: as a hover, and for our own clients."""

from chops_engine import Case, CaseResult, Explanation, FileView, LiveView, is_markdown, ordinal

from ..text import markdown
from .markup import plain, render
from .params import AtPosition, Json, Subject
from .search import view_with_best_answer
from .state import Server

_LISTED = 3
_OTHER_CASES = 8
_RULE = "\n\n---\n\n"


def _place(explanation: Explanation) -> str:
    rank = explanation.page and explanation.page.rank
    return ordinal(rank) if rank else "not listed"


def _provisional(view: LiveView, explanation: Explanation) -> str:
    stage = explanation.stage
    return "" if stage == view.settings.stage else f" (so far, at the {stage} stage)"


def _on_case(view: LiveView, case: Case, *, brief: bool = False) -> str:
    result, explanation = view.judge_and_explain(case)
    if not case.expect:
        standing = "expects nothing, and " + ("finds nothing" if result.passed else "finds pages")
    elif not result.expected:
        standing = "no expected page is in the index"
    elif result.rank == 1 and not result.passed:
        standing = f"the expected page is {markdown(result.standing)}"
    else:
        standing = f"the expected page is {_place(explanation)}"
    verdict = "**Passes**" if result.passed else "**Fails**"
    heading = f"{verdict} “{markdown(case.q)}”: {standing}{_provisional(view, explanation)}"
    return render(explanation, heading, brief=brief)


def _not_searchable(file: FileView) -> str:
    why = (file.page.hidden or "it is a section page") if file.page else "it is no page of the site"
    return markdown(f"Not searchable: {why}.")


def _urgency(result: CaseResult | None) -> tuple[bool, bool]:
    return (result.passed, not result.gate) if result else (True, True)


def _on_page(file: FileView, query: str) -> str:
    """One search explains the last query, or else the worst case. The rest keep their verdicts."""
    view = file.view
    if not view.is_searchable(file.path):
        return _not_searchable(file)
    cases = sorted(view.cases_for(file.path), key=lambda case: _urgency(view.result_of(case)))
    if query:
        explanation = view.explain(query, file.path, 1)
        heading = f"Last search, “{markdown(query)}”: this page is **{_place(explanation)}**"
        explained = render(explanation, heading + _provisional(view, explanation), brief=True)
    elif cases:
        explained = _on_case(view, cases.pop(0), brief=True)
    else:
        return "No labelled query expects this page. Search, then hover here to see why it ranks."
    rows = []
    for case in cases[:_OTHER_CASES]:
        result = view.result_of(case)
        standing = f"{'✓' if result.passed else '✗'} {result.standing}" if result else "not run yet"
        rows.append(f"- “{markdown(case.q)}”: {markdown(standing)}")
    if len(cases) > _OTHER_CASES:
        rows.append(f"- and {len(cases) - _OTHER_CASES} more")
    title = "Expected by:" if query else "Also expected by:"
    return explained + (_RULE + "\n".join([title, "", *rows]) if rows else "")


def hover(ls: Server, at: AtPosition) -> Json | None:
    if (found := ls.file(at.text_document.uri)) is None:
        return None
    file, line = found[1], at.position.line + 1
    if file.names_page(here := range(line, line + 1)):
        text = _on_page(file, ls.last_search)
    elif cases := file.cases_in(here):
        text = _on_case(file.view, cases[0])
    else:
        return None
    kind, value = ("markdown", text) if ls.can.markdown_hover else ("plaintext", plain(text))
    contents = {"kind": kind, "value": value}
    return {"contents": contents, "range": ls.positions.line_range(file.lines, line)}


def explain(ls: Server, subject: Subject) -> Json:
    """Why the page at `uri`, or the winner, ranks where it does for `query`.

    Where `uri` is a queries file, the case with that query is explained. With a page and no
    query, the answer is the page's hover. `subject` asks the same again, after an edit.
    """
    query, uri = subject.query, subject.uri or ""
    _, file = ls.file(uri) or (None, None)
    if file and file.page and not query:
        last = subject.last_search if isinstance(subject.last_search, str) else ls.last_search
        return {"markdown": _on_page(file, last), "subject": {"uri": uri, "lastSearch": last}}
    query = query or ls.last_search
    return {"markdown": _on_query(ls, file, query), "subject": {"uri": uri or None, "query": query}}


def _on_query(ls: Server, file: FileView | None, query: str) -> str:
    view = file.view if file else view_with_best_answer(ls, query)
    if view is None:
        return "No docs folder is open."
    for case in file.cases if file else ():
        if case.q == query:
            result = view.result_of(case)
            # A hover leaves the cause to the diagnostic that shows beside it.
            cause = f"{markdown(result.regression)}\n\n" if result and result.regression else ""
            return cause + _on_case(view, case)
    page = file.path if file and is_markdown(file.path) else None
    if file and page and not view.is_searchable(page):
        return f"“{markdown(query)}”: {_not_searchable(file)}"
    explanation = view.explain(query, page, _LISTED)
    standing = "nothing is found"
    if explanation.page:
        standing = f"{markdown(explanation.page.title)} is **{_place(explanation)}**"
    return render(explanation, f"“{markdown(query)}”: {standing}{_provisional(view, explanation)}")
