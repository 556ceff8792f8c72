"""Measures the blend beside classic and SQLite FTS5: python benchmarks/recall.py FOLDER...

Each corpus is scored with weights fitted on the others alone.
"""

import argparse
import itertools
import re
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from corpora import Corpus, open_corpus
from fitting import Example, fit, gather, log_losses, scores_of

from chops_engine.base.stages import STAGES, Stage
from chops_engine.checks.cases import Case
from chops_engine.config.settings import Settings
from chops_engine.search.blend.features import PAGE_FEATURES
from chops_engine.search.blend.weights import fitted
from chops_engine.search.ranking import Hit
from chops_engine.search.searcher import Searcher

_LOOK_UPS = ("exact", "navigational", "prefix", "typo")
_LARGE_SITE = 500
"""In pages."""
_CONFIDENCE_BANDS = (0, 0.25, 0.5, 0.75, 0.9, 1)


class Answer(NamedTuple):
    top: list[str]
    first: Hit | None = None
    confidence: float | None = None


Engine = Callable[[str], Answer]


class Result(NamedTuple):
    corpus: Corpus
    case: Case
    answer: Answer
    rank: int | None
    """Of the page. 1 also for an off-topic query that returns nothing."""
    in_section: bool | None
    """Whether the right section leads; None for a case that names none."""


def run(corpus: Corpus, cases: Sequence[Case], engine: Engine) -> list[Result]:
    results = []
    for case in cases:
        answer, targets, expected = engine(case.q), corpus.targets(case), corpus.expected(case)
        rank = next((at for at, path in enumerate(answer.top, 1) if path in expected), None)
        in_section = None
        if any(target.anchor for target in targets):
            in_section = any(answer.first and target.holds(answer.first) for target in targets)
        rank = rank if case.expect or answer.top else 1
        results.append(Result(corpus, case, answer, rank, in_section))
    return results


def ours(searcher: Searcher) -> Engine:
    def search(query: str) -> Answer:
        ranking = searcher.search(query)
        return Answer(ranking.paths(3), next(iter(ranking.hits(1)), None), ranking.confidence)

    return search


def fts5(corpus: Corpus) -> Engine:
    """Porter stemming, weighted columns, any word matching, and the last one as a prefix."""
    database, index = sqlite3.connect(":memory:"), corpus.workspace.index
    database.execute(
        "CREATE VIRTUAL TABLE pages USING fts5(path UNINDEXED, title, tags, description, headings,"
        " body, tokenize = 'porter unicode61')"
    )
    for page in map(index.page, index.doc_ids):
        headings, body = (
            " ".join(getattr(s, part) for s in page.sections) for part in ("heading", "text")
        )
        row = page.path, page.title, " ".join(page.tags), page.description, headings, body
        database.execute("INSERT INTO pages VALUES (?, ?, ?, ?, ?, ?)", row)

    def search(query: str) -> Answer:
        match = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query)) + "*"
        sql = "SELECT path FROM pages(?) ORDER BY bm25(pages, 0, 10, 5, 3, 3, 1) LIMIT 3"
        return Answer([path for (path,) in database.execute(sql, [match])])

    return search


def held_out(
    corpora: Sequence[Corpus], examples: Mapping[str, list[Example]], stage: Stage
) -> list[Result]:
    """The results of each corpus's cases, under weights that never saw it."""
    results = []
    for corpus in corpora:
        others = [e for name, found in examples.items() if name != corpus.name for e in found]
        searcher = replace(corpus.searcher(stage), weights={**fitted(), stage: fit(others, stage)})
        results += run(corpus, corpus.training, ours(searcher))
    return results


def ablate(examples: Mapping[str, list[Example]], stage: Stage) -> dict[str, str]:
    def measure(*without: str) -> tuple[float, int]:
        losses, firsts = [], 0
        for name, own in examples.items():
            others = [e for other, found in examples.items() if other != name for e in found]
            weights = fit(others, stage, without)
            losses += log_losses(own, weights)
            firsts += sum(e.right[scores_of(e, weights).argmax()] for e in own if not e.small_site)
        return sum(losses), firsts

    changes = dict.fromkeys((name for s in reversed(STAGES) for name in PAGE_FEATURES[s]), "")
    loss, firsts = measure()
    for name in PAGE_FEATURES[stage]:
        worse, fewer = measure(name)
        changes[name] = f"{worse / loss - 1:+.1%}, {fewer - firsts:+}"
    return changes


def share(results: Sequence[Result], counts: Callable[[Result], object]) -> str:
    count = sum(bool(counts(result)) for result in results)
    return f"{count / len(results):.1%} ({count}/{len(results)})" if results else "-"


def summary(results: Sequence[Result]) -> dict[str, str]:
    def first(chosen: Callable[[Result], object]) -> str:
        return share([result for result in results if chosen(result)], lambda r: r.rank == 1)

    large = [r for r in results if len(r.corpus.workspace.index) >= _LARGE_SITE]
    facts = [result for result in large if result.case.kind == "fact"]
    by_section = [result for result in results if result.in_section is not None]
    names = sorted({result.corpus.name for result in results})
    return {
        "recall@1": first(lambda r: True),
        "recall@3": share(results, lambda r: r.rank),
        "page and section first": share(by_section, lambda r: r.in_section),
        "… for an exact term": share(
            [r for r in by_section if r.case.kind == "exact"], lambda r: r.in_section
        ),
        "… for an error message": share(
            [r for r in by_section if r.case.kind == "error"], lambda r: r.in_section
        ),
        "facts on large sites, first": share(facts, lambda r: r.rank == 1),
        "facts on large sites, top three": share(facts, lambda r: r.rank),
        ", ".join(_LOOK_UPS): first(lambda r: r.case.kind in _LOOK_UPS),
        "question": first(lambda r: r.case.kind == "question"),
        "paraphrase": first(lambda r: r.case.kind == "paraphrase"),
        "off-topic returns nothing": first(lambda r: not r.case.expect),
        "real query returns nothing": share(
            [r for r in results if r.case.expect], lambda r: not r.answer.top
        ),
        **{
            n: share([r for r in results if r.corpus.name == n], lambda r: r.rank == 1)
            for n in names
        },
    }


def calibration(results: Sequence[Result]) -> dict[str, str]:
    """How often the first result is right at each confidence, and how well that separates."""
    pairs = [(r.answer.confidence, r.rank == 1) for r in results if r.answer.top]
    chances, right = map(np.array, zip(*pairs, strict=True))
    rows = {"area under the ROC curve": f"{(chances[right, None] > chances[~right]).mean():.3f}"}
    for low, high in itertools.pairwise(_CONFIDENCE_BANDS):
        band = right[(low <= chances) & (chances < high)]
        rows[f"right at {low} to {high}"] = (
            f"{band.mean():.0%} of {len(band)}" if len(band) else "-"
        )
    return rows


def print_table(columns: Mapping[str, Mapping[str, str]]) -> None:
    print("| | " + " | ".join(columns) + " |\n|" + "---|" * (len(columns) + 1))
    for row in next(iter(columns.values())):
        print(
            f"| {row} | " + " | ".join(column.get(row, "-") for column in columns.values()) + " |"
        )
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="two or more corpora")
    parser.add_argument("--train", nargs="+", type=Path, default=[], help="more, to fit on only")
    parser.add_argument("--ablation", action="store_true", help="refit without each feature")
    parser.add_argument("--misses", action="store_true", help="list the default's misses")
    parser.add_argument("--model", default="default", help="another static model")
    parser.add_argument("--encoder", default="default", help="another sentence encoder")
    parser.add_argument("--peers", action="store_true", help="also run classic and FTS5")
    parser.add_argument("--stages", nargs="+", choices=STAGES, default=STAGES[::-1])
    arguments = parser.parse_args()
    flags = {"ranking": "blend", "model": arguments.model, "encoder": arguments.encoder}
    corpora = [open_corpus(folder, flags) for folder in arguments.folders + arguments.train]
    scored = corpora[: len(arguments.folders)]
    examples = {s: {corpus.name: gather(corpus, s) for corpus in corpora} for s in arguments.stages}
    blend = {stage: held_out(scored, found, stage) for stage, found in examples.items()}

    columns: dict[str, list[Result]] = dict(blend)
    for folder, corpus in zip(arguments.folders, scored if arguments.peers else (), strict=False):
        # Classic at its defaults, not as one site has calibrated it.
        knobs = {k: getattr(Settings(folder), k) for k in ("min_gap", "rrf_alpha", "chunk_penalty")}
        classic = open_corpus(folder, {**flags, "ranking": "classic", **knobs})
        engines = {"classic": ours(classic.workspace.searcher()), "SQLite FTS5": fts5(corpus)}
        for name, engine in engines.items():
            columns.setdefault(name, []).extend(run(corpus, corpus.training, engine))
    print_table({name: summary(results) for name, results in columns.items()})
    print("The cases that come with the corpora:\n")
    own = {case for corpus in scored for case in corpus.cases}
    print_table({n: summary([r for r in found if r.case in own]) for n, found in columns.items()})
    print("Confidence:\n")
    print_table({stage: calibration(results) for stage, results in blend.items()})

    if arguments.ablation:
        print("Without each feature: the change in log loss, and in right first results:\n")
        print_table({stage: ablate(found, stage) for stage, found in examples.items()})
    if arguments.misses:
        for corpus, case, answer, rank, in_section in blend[arguments.stages[0]]:
            if rank != 1 or in_section is False:
                got = answer.first and f"{answer.first.page.path}#{answer.first.anchor}"
                print(corpus.name, case.kind, repr(case.q), rank, got, "wanted", case.expect[:1])


if __name__ == "__main__":
    main()
