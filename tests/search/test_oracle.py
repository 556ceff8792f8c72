"""Holds the ranker to `oracle`, feature by feature."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chops_engine.checks.cases import load_suite
from chops_engine.search.blend.constants import CONSTANTS
from chops_engine.search.blend.features import FEATURES
from chops_engine.search.blend.weights import fitted
from search import oracle
from support import open_workspace, page, write

WORDS = ["car", "cars", "carpet", "bread", "ocean", "the", "of", "--dry-run", "ReadingTime", "a.b"]
DOCS = "src/content/docs"
PATHS = ["car.md", "ocean/bread.md", "ocean/index.md", "blog/cars.md", "de/car.md"]

texts = st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join)
blocks = st.one_of(
    st.lists(texts, min_size=1, max_size=9).map(" ".join),
    st.builds("{} {}".format, st.sampled_from(["##", "###"]), texts),
    st.builds("```\n{}\n```".format, texts),
    st.builds("- `{}`: a term".format, texts),
    st.builds("[{}](/{})".format, texts, st.sampled_from(PATHS)),
)
pages = st.builds(
    page, texts, st.lists(blocks, max_size=8).map("\n\n".join), keywords=st.lists(texts, max_size=2)
)


def hold_to_oracle(searcher, query):
    """Returns the names of the features that were put to the test."""
    ranking = searcher.search(query)
    if ranking.scored is None or ranking.models.stage != searcher.stage:
        return set()
    site, values = oracle.Site(searcher, ranking.parsed), ranking.scored.values
    matches, weights, tested = values.matches, fitted()[searcher.stage], set()
    paths = [searcher.index.pages[doc].path for doc in matches.docs]
    first_pass = {path: round(each.first_pass(), 9) for path, each in site.pages.items()}
    likeliest = sorted(first_pass, key=lambda path: -first_pass[path])
    if searcher.dense:
        assert set(paths) >= set(likeliest[: CONSTANTS.candidates])
    places = {path: at for at, path in enumerate(p for p in likeliest if p in paths)}

    scores = {}
    for at, path in enumerate(paths):
        budget = CONSTANTS.chunks_read[min(places[path], len(CONSTANTS.chunks_read) - 1)]
        wanted, sections = site.pages[path].features(budget * (searcher.stage == "contextual"))
        found = {name: column[at] for name, column in values.pages.items()}
        assert found == pytest.approx({name: float(wanted[name]) for name in found}), path
        tested |= {name for name in found if found[name]}
        for row in (matches.pages == at).nonzero()[0]:
            found = {name: column[row] for name, column in values.sections.items()}
            section = sections[matches.sections[row]]
            assert found == pytest.approx({name: float(section[name]) for name in found}), path
            tested |= {name for name in found if found[name]}
        table = weights.literal if values.is_literal else weights.loose
        table = {**table, **CONSTANTS.fixed_weights}
        scores[path] = sum(weight * wanted[name] for name, weight in table.items())
    listed = [scores[path] for path in ranking.paths()]
    assert ranking.scores == pytest.approx(listed)
    assert not listed or listed[0] == pytest.approx(max(scores.values()))
    return tested


def test_every_feature_of_the_sample_site(sample):
    write(sample, {"content/a.md": page("Remarks", "Text.", extra={"keywords": ["zeppelin ride"]})})
    tested = set()
    for stage in ("keyword", "static", "contextual"):
        workspace = open_workspace(sample, stage=stage)
        cases = load_suite(workspace.settings, workspace.disk.read).cases
        for query in [case.q for case in cases[::8]] + [
            "zeppelin ride",
            "guides deploy --force",
            "rotate api keys",
        ]:
            tested |= hold_to_oracle(workspace.searcher(), query)
    assert tested >= FEATURES.keys() - {"edition", "age", "news"}


@pytest.mark.parametrize("stage", ["keyword", "static"])
def test_generated_sites(tmp_path_factory, tiny_model, stage):
    tested = set()

    @settings(max_examples=15)
    @given(
        st.lists(pages, min_size=len(PATHS), max_size=len(PATHS)),
        st.lists(texts, min_size=4, max_size=6),
    )
    def check(texts, queries):
        files = {f"{DOCS}/{path}": text for path, text in zip(PATHS, texts, strict=True)}
        root = write(tmp_path_factory.mktemp("site"), files | {"astro.config.mjs": ""})
        searcher = open_workspace(root, stage=stage, model=str(tiny_model)).searcher()
        for query in queries:
            tested.update(hold_to_oracle(searcher, query))

    check()
    assert tested >= {"edition", "keyword", "news", "spelling", "links"}
