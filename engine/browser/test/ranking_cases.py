"""Publishes sites into a folder, and prints Python's answers for ranking.test.mjs.

    ranking_cases.py FOLDER [EXPORT...]

Each further argument is the `chops` folder of a real site, which is compared too.
"""

import importlib
import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path

from chops_engine.base.steps import finish
from chops_engine.checks.cases import load_suite
from chops_engine.config.settings import Settings
from chops_engine.export.published import open_published, published_files
from chops_engine.search.searcher import Searcher
from chops_engine.search.snippets import snippet
from chops_engine.text.stemmers import stemmer_script
from chops_engine.workspace.workspace import Workspace

ROOT = Path(__file__).parents[3]
sys.path.append(str(ROOT / "tests"))
generated = importlib.import_module("generated_site")

QUERIES = 600
SHOWN = 3


def searchers(sample: Searcher) -> dict[str, Searcher]:
    large, space = generated.generated_index(400), sample.dense["static"].space
    for segment in space.missing(large):
        large = large.with_segment(segment, finish(space.embed(segment)))
    german = replace(sample.settings, language="de")
    return {
        "sample": sample,
        "large": replace(sample, index=large),
        "keyword": Searcher(generated.generated_index(60, "de"), german, {}),
    }


def answer(searcher, query, page):
    if page:
        searcher = replace(searcher, index=searcher.index.edition_at(page))
    ranking = searcher.search(query)
    scored = ranking.scored
    features = scored.values.pages if scored else {}
    return {
        "query": query,
        "page": page,
        "candidates": scored.values.matches.docs.tolist() if scored else [],
        "features": {name: values.tolist() for name, values in features.items()},
        "relevance": ranking.relevance,
        "docs": ranking.docs,
        "scores": ranking.scores,
        "results": [
            {
                "url": hit.page.url,
                "title": hit.page.title,
                "sections": [[each.heading, each.anchor] for each in hit.sections],
                "snippet": snippet(hit, ranking).text,
            }
            for hit in ranking.hits(SHOWN)
        ],
    }


def main(folder: Path, exports: list[Path]) -> None:
    workspace = Workspace.open(ROOT / "fixtures" / "site", {"stage": "static"})
    workspace.complete(lambda *_: None)
    labelled = [case.q for case in load_suite(workspace.settings, workspace.disk.read).cases]
    for name, searcher in searchers(workspace.searcher()).items():
        for file, content in published_files(searcher).items():
            (folder / name / "chops" / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / name / "chops" / file).write_bytes(content)
    for export in exports:
        shutil.copytree(export, folder / export.parent.name / "chops")
    sites = {}
    for site in sorted(folder.iterdir()):
        searcher = open_published(site / "chops", Settings(site))
        pages = searcher.index.pages
        queries = [*labelled, *generated.generated_queries(pages, QUERIES)]
        # Every third query is asked from some page, and so within its edition.
        answers = [
            answer(searcher, query, None if at % 3 else pages[-at % len(pages)].url)
            for at, query in enumerate(queries)
        ]
        sites[site.name] = {"stemmer": stemmer_script(searcher.index.analyzer), "answers": answers}
    json.dump(sites, sys.stdout)


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(argument) for argument in sys.argv[2:]])
