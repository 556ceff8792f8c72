"""`search` and `explain`."""

from chops_engine.base.errors import ChopsError, ModelUnavailable
from chops_engine.base.wording import excerpt, ordinal, quoted
from chops_engine.search import explanation as explanations
from chops_engine.search.explanation import Explanation
from chops_engine.search.ranking import Hit
from chops_engine.search.snippets import Snippet, snippet
from chops_engine.workspace.workspace import Workspace

from ..payloads import explanation_json, result_json
from .options import Request
from .terminal import Cell, Progress, Styled, bold, dim, print_json, say, table, warn


def _best_available(request: Request) -> Workspace:
    report = Progress()
    workspace = request.open(preload=report)
    try:
        with report:
            workspace.complete(report)
    except ModelUnavailable as error:
        if request.flags.keys() & {"model", "encoder", "stage", "dims"}:
            raise
        warn(f"searching at the {workspace.searcher().stage} stage only: {error}")
    return workspace


def _highlighted(shown: Snippet) -> list[Cell]:
    cells: list[Cell] = []
    position = 0
    for start, end in shown.highlights:
        cells += [shown.text[position:start], Styled(shown.text[start:end], "yellow", bold=True)]
        position = end
    return [*cells, shown.text[position:]]


def _name(hit: Hit) -> str:
    return f"{hit.page.title} › {hit.heading}" if hit.heading else hit.page.title


def search(request: Request, query: str, limit: int) -> None:
    ranking = _best_available(request).searcher().search(query)
    hits = ranking.hits(limit)
    if request.json:
        print_json({"stage": ranking.stage, "results": [result_json(hit, ranking) for hit in hits]})
        return
    for place, hit in enumerate(hits, 1):
        say(f"{place:2}. ", bold(_name(hit)))
        say(
            "    ",
            Styled(f"{hit.page.path}:{hit.line}", "cyan"),
            dim(f"  {hit.score:.{ranking.digits}f}"),
        )
        if (shown := snippet(hit, ranking)).text:
            say("    ", *_highlighted(shown))
    if not hits:
        say(f"Nothing found in {len(ranking.index):,} pages.", err=True)


def explain(request: Request, query: str, name: str | None) -> None:
    from chops_engine.checks.run import why_unknown

    workspace = _best_available(request)
    paths = []
    if name:
        names = workspace.catalog.names
        page = names.find(name) or names.find(request.path_in(workspace, name))
        if page is None or page.path not in workspace.index.doc_ids:
            raise ChopsError(why_unknown(workspace, name))
        paths = [page.path]
    explanation = explanations.explain(workspace.searcher().search(query), paths, top=5)
    if request.json:
        print_json(explanation_json(explanation))
    else:
        show_explanation(explanation)


def show_explanation(explanation: Explanation) -> None:
    ranking, evidence = explanation.ranking, explanation.evidence
    digits = ranking.digits + 1
    say(bold(f"“{ranking.query}”"), dim(f" at the {ranking.stage} stage"))
    for note in ranking.notes():
        say("  ", dim(note))
    table(
        ([f"{place}.", f"{hit.score:.{digits}f}", Styled(hit.page.path, "cyan"), _name(hit)]
         for place, hit in enumerate(explanation.top, 1)),
        "  ",
    )  # fmt: skip
    if not explanation.top:
        say("  Nothing is found.")
    if evidence:
        place = ordinal(explanation.rank) if explanation.rank else "not listed"
        say()
        say(bold(evidence.hit.page.path), f" is {place}, with {evidence.hit.score:.{digits}f}:")
        reasons = sorted(evidence.reasons, key=lambda reason: -reason.points)
        table(([f"{r.points:+.{digits}f}", dim(r.signal), r.text] for r in reasons), "  ")
        for detail in evidence.details:
            say("  ", dim(detail))
        if evidence.passage:
            passage = evidence.passage
            say("  ", dim(f"closest passage, line {passage.line}: {excerpt(passage.quote, 200)}"))
    if explanation.lacks or explanation.missing_words:
        say()
        say(bold(explanation.top[0].page.path), " wins with:")
        if explanation.missing_words:
            say(f"  {quoted(explanation.missing_words)}, absent from this page")
        table(([f"{r.points:+.{digits}f}", dim(r.signal), r.text] for r in explanation.lacks), "  ")
