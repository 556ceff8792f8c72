"""Measures the blend beside classic and SQLite FTS5: python benchmarks/recall.py FOLDER...

Each corpus is scored with weights fitted on the others alone.
"""

import argparse
import re
import sqlite3
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from corpora import Corpus, open_corpus
from fitting import Example, fit, gather, log_losses, signal_names

from chops_engine.base.stages import STAGES, Stage
from chops_engine.checks.cases import Case
from chops_engine.config.settings import Settings
from chops_engine.search.blend.weights import fitted
from chops_engine.search.searcher import Searcher

Engine = Callable[[str], list[str]]


class Result(NamedTuple):
    corpus: str
    case: Case
    top: list[str]
    rank: int | None
    """1 also for an off-topic query that returns nothing."""


def run(corpus: Corpus, cases: Sequence[Case], engine: Engine) -> list[Result]:
    results = []
    for case in cases:
        top, expected = engine(case.q), corpus.expected(case)
        rank = next((place for place, path in enumerate(top, 1) if path in expected), None)
        results.append(Result(corpus.name, case, top, rank if case.expect or top else 1))
    return results


def ours(searcher: Searcher) -> Engine:
    return lambda query: searcher.search(query).paths(3)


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

    def search(query: str) -> list[str]:
        match = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query)) + "*"
        sql = "SELECT path FROM pages(?) ORDER BY bm25(pages, 0, 10, 5, 3, 3, 1) LIMIT 3"
        return [path for (path,) in database.execute(sql, [match])]

    return search


def held_out(
    corpora: Sequence[Corpus],
    examples: Mapping[str, list[Example]],
    stage: Stage,
    without: Collection[str] = (),
) -> tuple[list[Result], float]:
    """The results and mean log loss of each corpus's cases, under weights that never saw it."""
    results, losses = [], []
    for corpus in corpora:
        others = [e for name, found in examples.items() if name != corpus.name for e in found]
        weights = fit(others, stage, without)
        searcher = replace(corpus.searcher(stage), weights={**fitted(), stage: weights})
        results += run(corpus, corpus.training, ours(searcher))
        losses += log_losses(examples[corpus.name], weights)
    return results, sum(losses) / len(losses)


def ablate(
    corpora: Sequence[Corpus], examples: Mapping[str, list[Example]], stage: Stage
) -> dict[str, str]:
    changes = dict.fromkeys((name for s in reversed(STAGES) for name in signal_names(s)), "")
    results, loss = held_out(corpora, examples, stage)
    for name in signal_names(stage):
        ablated, worse = held_out(corpora, examples, stage, [name])
        firsts = sum(r.rank == 1 for r in ablated) - sum(r.rank == 1 for r in results)
        changes[name] = f"{worse / loss - 1:+.1%}, {firsts:+}"
    return changes


def share(results: Sequence[Result], counts: Callable[[Result], object]) -> str:
    count = sum(bool(counts(result)) for result in results)
    return f"{count / len(results):.1%} ({count}/{len(results)})" if results else "-"


def summary(results: Sequence[Result]) -> dict[str, str]:
    def first(chosen: Callable[[Result], object]) -> str:
        return share([result for result in results if chosen(result)], lambda r: r.rank == 1)

    lookups = ("exact", "navigational", "prefix", "typo")
    return {
        "recall@1": first(lambda r: True),
        "recall@3": share(results, lambda r: r.rank),
        "exact, navigational, prefix, typo": first(lambda r: r.case.kind in lookups),
        "question": first(lambda r: r.case.kind == "question"),
        "paraphrase": first(lambda r: r.case.kind == "paraphrase"),
        "off-topic returns nothing": first(lambda r: not r.case.expect),
        "real query returns nothing": share(
            [r for r in results if r.case.expect], lambda r: not r.top
        ),
        **{n: first(lambda r, n=n: r.corpus == n) for n in sorted({r.corpus for r in results})},  # type: ignore[misc]
    }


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
    parser.add_argument("--ablation", action="store_true", help="refit without each signal")
    parser.add_argument("--misses", action="store_true", help="list the default's misses")
    parser.add_argument("--model", default="default", help="another static model")
    parser.add_argument("--encoder", default="default", help="another sentence encoder")
    arguments = parser.parse_args()
    flags = {"ranking": "blend", "model": arguments.model, "encoder": arguments.encoder}
    corpora = [open_corpus(folder, flags) for folder in arguments.folders + arguments.train]
    scored = list(zip(arguments.folders, corpora, strict=False))
    own = {case for _, corpus in scored for case in corpus.cases}
    examples = {s: {corpus.name: gather(corpus, s) for corpus in corpora} for s in STAGES}
    blend = {stage: held_out(corpora, examples[stage], stage)[0] for stage in reversed(STAGES)}

    columns = {f"blend, {s}": [r for r in results if r.case in own] for s, results in blend.items()}
    for folder, corpus in scored:
        if corpus.cases:
            # Classic at its defaults, not as one site has calibrated it.
            defaults = Settings(folder)
            knobs = ("min_gap", "rrf_alpha", "chunk_penalty")
            classic = open_corpus(
                folder, {**flags, "ranking": "classic", **{k: getattr(defaults, k) for k in knobs}}
            )
            engines = {"classic": ours(classic.workspace.searcher()), "SQLite FTS5": fts5(corpus)}
            for name, engine in engines.items():
                columns.setdefault(name, []).extend(run(corpus, corpus.cases, engine))
    print("The corpora's own cases:\n")
    print_table({name: summary(results) for name, results in columns.items()})
    print("The training cases:\n")
    print_table(
        {s: summary([r for r in results if r.case not in own]) for s, results in blend.items()}
    )

    if arguments.ablation:
        print("Without each signal: the change in log loss, and in right first results:\n")
        print_table({stage: ablate(corpora, examples[stage], stage) for stage in blend})
    if arguments.misses:
        for name, case, top, rank in blend["contextual"]:
            if rank != 1:
                print(name, case.kind, repr(case.q), rank, top[:1], "wanted", case.expect[:1])


if __name__ == "__main__":
    main()
