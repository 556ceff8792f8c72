"""The outcome of each labelled query, as code lenses and for our own clients."""

from typing import Any

from lsprotocol import types

from chops_engine.base.wording import counted, ordinal
from chops_engine.checks.cases import load_suite
from chops_engine.checks.run import failure_message
from chops_engine.checks.verdicts import Outcome
from chops_engine.live.session import View

from ..payloads import Json, outcome_json
from ..text import printable
from .commands import ADD_QUERY, EXPLAIN
from .documents import point
from .state import Server


def _waiting(view: View) -> str:
    return "not run: see the chops status" if view.problem else "pending…"


def _verdict(outcome: Outcome, view: View) -> str:
    assert view.evaluation
    parts = [f"{'✓' if outcome.passed else '✗'} {outcome.verdict}"]
    if outcome.case in view.evaluation.regressions:
        parts[0] += " (regressed)"
    if outcome.case.expect:
        parts.append(ordinal(outcome.rank) if outcome.rank else "not listed")
    else:
        parts.append("finds pages" if outcome.top else "finds nothing")
    if outcome.margin is not None:
        parts.append(f"margin {outcome.margin:+.2f}{' (thin)' * outcome.fragile}")
    return " · ".join(parts)


def _lens(line: int, title: str, command: str, **argument: str) -> types.CodeLens:
    return types.CodeLens(
        point(line), types.Command(title=title, command=command, arguments=[argument])
    )


def code_lens(ls: Server, params: types.CodeLensParams) -> list[types.CodeLens]:
    uri = params.text_document.uri
    if (document := ls.document(uri)) is None:
        return []
    folder, view, path = document
    cases = load_suite(view.settings, folder.session.disk().read).cases
    judged = {o.case[:2]: o for o in view.evaluation.outcomes} if view.evaluation else {}
    if path not in view.searcher.index.doc_ids:
        lenses = []
        for case in (case for case in cases if case.path == path):
            outcome = judged.get(case[:2])
            title = _verdict(outcome, view) if outcome else _waiting(view)
            lenses.append(_lens(case.first_line, title, EXPLAIN, query=case.q, uri=uri))
        return lenses
    own = [case for case in cases if path in view.catalog.names.paths(case.expect)]
    if not own:
        return [_lens(1, "No labelled queries · add one", ADD_QUERY, uri=uri)]
    if any(case[:2] not in judged for case in own):
        title = f"{counted(len(own), 'query', 'queries')} · {_waiting(view)}"
        return [_lens(1, title, EXPLAIN, uri=uri)]
    parts = []
    if gate := [judged[case[:2]].passed for case in own if case.gate]:
        total = counted(len(gate), "query passes", "queries pass")
        parts.append(f"{'✓' if all(gate) else '✗'} {sum(gate)} of {total}")
    if len(own) > len(gate):
        parts.append(counted(len(own) - len(gate), "known failure"))
    return [_lens(1, " · ".join(parts), EXPLAIN, uri=uri)]


def cases(ls: Server, params: Any) -> Json:
    """Every case. While `pending`, those of a folder still being judged have no verdict."""
    rows, pending = [], False
    for folder, view in ls.views():
        if view.evaluation is None:
            for case in load_suite(view.settings, folder.session.disk().read).cases:
                pending |= not view.problem
                row = {
                    key: getattr(case, key)
                    for key in ("q", "kind", "expect", "gate", "path", "line")
                }
                rows.append(
                    row | {"uri": folder.uri(case.path), "verdict": None, "message": view.problem}
                )
            continue
        for outcome in view.evaluation.outcomes:
            regression = view.evaluation.regressions.get(outcome.case)
            message = regression.told_on("") if regression else failure_message(outcome)
            rows.append(
                outcome_json(outcome)
                | {
                    "uri": folder.uri(outcome.case.path),
                    "regression": regression is not None,
                    "message": None if outcome.passed else printable(message),
                }
            )
    return {"pending": pending, "cases": rows}
