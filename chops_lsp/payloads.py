"""The JSON forms that the server and the command line share."""

from collections.abc import Iterable
from typing import Any

from chops_engine.checks.verdicts import Outcome
from chops_engine.search.explanation import Explanation
from chops_engine.search.ranking import Hit, Ranking, Reason
from chops_engine.search.snippets import Snippet, snippet

Json = dict[str, Any]


def hit_json(hit: Hit) -> Json:
    return {
        "path": hit.page.path,
        "url": hit.page.url,
        "title": hit.page.title,
        "heading": hit.heading,
        "line": hit.line,
        "score": hit.score,
    }


def result_json(hit: Hit, ranking: Ranking | None) -> Json:
    shown = snippet(hit, ranking) if ranking else Snippet(hit.page.description, [], hit.line)
    return hit_json(hit) | {
        "snippet": shown.text,
        "highlights": shown.highlights,
        "snippetLine": shown.line,
    }


def reasons_json(reasons: Iterable[Reason]) -> list[Json]:
    return [reason._asdict() for reason in reasons]


def outcome_json(outcome: Outcome) -> Json:
    case = outcome.case
    return {
        "q": case.q,
        "kind": case.kind,
        "verdict": outcome.verdict,
        "top": outcome.top,
        "expect": case.expect,
        "rank": outcome.rank,
        "margin": outcome.margin,
        "fragile": outcome.fragile,
        "gate": case.gate,
        "path": case.path,
        "line": case.line,
    }


def explanation_json(explanation: Explanation) -> Json:
    ranking, evidence = explanation.ranking, explanation.evidence
    page = evidence and hit_json(evidence.hit) | {
        "rank": explanation.rank,
        "evidence": reasons_json(evidence.reasons),
        "words": evidence.words,
        "details": evidence.details,
        "passage": evidence.passage and evidence.passage.passage,
        "lacks": reasons_json(explanation.lacks),
    }
    return {
        "stage": ranking.stage,
        "query": ranking.query,
        "notes": ranking.notes(),
        "results": [
            hit_json(hit) | {"evidence": reasons_json(ranking.reasons(hit.page.path))}
            for hit in explanation.top
        ],
        "page": page,
    }
