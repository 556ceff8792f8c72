"""An index after any series of updates ranks exactly as a fresh build does."""

import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chops_engine.base.steps import finish
from chops_engine.models.encoder import Encoder
from chops_engine.sites.reader import SiteReader
from chops_engine.workspace import parallel
from support import TINY_MEANINGS, open_workspace, page, write

WORDS = [
    *" ".join(TINY_MEANINGS).split(),
    "running",
    "runs",
    "dry-run",
    "ReadingTime",
    "検索",
    "the",
    "4.2",
]
NAMES = [
    f"{folder}{name}.md" for folder in ("", "a/", "a/b/") for name in ("x", "y", "z", "_index")
]


def words(most):
    return st.lists(st.sampled_from(WORDS), min_size=1, max_size=most).map(" ".join)


names = st.sampled_from(NAMES)
blocks = st.one_of(
    words(30), words(3).map("## {}".format), st.builds("[{}](/{})".format, words(2), names)
)
pages = st.builds(
    page,
    words(2),
    st.lists(blocks, max_size=6).map("\n\n".join),
    tags=st.lists(words(1), max_size=1),
    draft=st.sampled_from([False] * 9 + [True]),
)
steps = st.fixed_dictionaries(
    {
        "action": st.sampled_from(["edit", "edit", "copy", "rename", "delete"]),
        "paths": st.lists(names, min_size=2, max_size=2, unique=True),
        "text": pages,
        "stages embedded": st.sampled_from([1, 2]),
        "then": st.sampled_from([None, None, None, "merge the delta", "merge all", "restart"]),
        "queries": st.tuples(
            words(3), words(1).map(lambda word: word[:4]), words(2).map('"{}"'.format)
        ),
    }
)


def mutate(root, action, one, other, text):
    if action == "edit" or not (root / one).exists():
        write(root, {one: text})
        return
    if action in ("copy", "rename"):
        write(root, {other: (root / one).read_text()})
    if action in ("rename", "delete"):
        (root / one).unlink()


def results(workspace, queries):
    rankings = map(workspace.searcher().search, queries)
    return [
        [(hit.page.path, hit.score, hit.section) for hit in r.hits()] + r.notes() for r in rankings
    ]


def fresh(root, flags):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("chops_engine.workspace.snapshot.load", lambda path: None)
        patch.setattr("chops_engine.workspace.snapshot.save", lambda *_: None)
        return open_workspace(root, **flags)


@pytest.mark.parametrize(
    ("ranking", "stage"),
    [("classic", "static"), ("blend", "keyword"), ("blend", "static"), ("blend", "contextual")],
)
def test_updates_rank_as_a_fresh_build(tmp_path_factory, tiny_model, request, ranking, stage):
    flags = {
        "ranking": ranking,
        "stage": stage,
        "model": str(tiny_model),
        "min_cos": 0.2,
        "min_relevance": 0,
    }
    if stage == "contextual":
        request.getfixturevalue("real_model")
    answered = []

    @settings(max_examples=4 if stage == "contextual" else 12)
    @given(st.dictionaries(names, pages, min_size=4), st.lists(steps, min_size=6, max_size=12))
    def holds(files, series):
        root = write(tmp_path_factory.mktemp("site").resolve(), files)
        workspace = open_workspace(root, **flags)
        for step in series:
            mutate(root, step["action"], *step["paths"], step["text"])
            workspace.refresh(step["paths"])
            for each in list(workspace.dense)[: step["stages embedded"]]:
                list(workspace.embed(each))
            if step["then"] == "restart":
                workspace = open_workspace(root, **flags)
            elif step["then"]:
                workspace.index = workspace.index.merged(base=step["then"] == "merge all")
            queries = [*step["queries"], "automobeel", "gardne"]
            found = results(workspace, queries)
            assert found == results(fresh(root, flags), queries)
            answered.append(bool(found[0]))

    holds()
    assert any(answered)


@pytest.mark.parametrize("other", [{}, {"language": "de"}, {"ranking": "classic"}])
def test_a_searcher_over_other_pages_ranks_as_their_own_site(root, tmp_path, tiny_model, other):
    flags = {"stage": "static", "model": str(tiny_model), "min_cos": 0.2}
    shared = {"a.md": page("Cars", "A vehicle by the sea."), "b.md": page("Bread", "A loaf.")}
    ours = open_workspace(write(root, shared | {"c.md": page("Sea", "Waves.")}), **flags)
    changes = {"b.md": page("Bread", "Baking by the ocean."), "d.md": page("Songs", "Sea music.")}
    theirs = open_workspace(write(tmp_path.resolve() / "old", shared | changes), **flags | other)
    searcher = finish(ours.searcher_over(theirs.catalog.pages, theirs.settings))
    found, expected = (each.search("sea").hits() for each in (searcher, theirs.searcher()))
    assert [(h.page.path, h.score) for h in found] == [(h.page.path, h.score) for h in expected]
    assert found


@pytest.fixture
def encoded(monkeypatch):
    texts, encode = [], Encoder._encode
    monkeypatch.setattr(
        Encoder, "_encode", lambda self, text: texts.append(text) or encode(self, text)
    )
    return texts


def test_an_edit_embeds_only_the_chunks_that_changed(root, real_model, encoded):
    text = page("Kettles", "Intro.\n\n## One\n\nFirst part.\n\n## Two\n\nSecond part.")
    workspace = open_workspace(write(root, {"a.md": text, "b.md": page("Pots")}))
    list(workspace.embed("contextual"))
    base = workspace.base
    write(root, {"a.md": text.replace("Second", f"Changed {root.parent.name}")})
    encoded.clear()
    workspace.refresh(["a.md"])
    for stage in workspace.dense:
        list(workspace.embed(stage))
    assert encoded == [f"Kettles: Two. Changed {root.parent.name} part."]
    assert workspace.base is base


def test_a_warm_start_parses_and_embeds_nothing(sample, encoded, monkeypatch):
    before = results(open_workspace(sample), ["undo a bad deploy"])
    encoded.clear()
    monkeypatch.setattr("chops_engine.sites.reader.SiteReader.page", None)
    assert results(open_workspace(sample), ["undo a bad deploy"]) == before
    assert not any(encoded)


def test_a_search_encodes_only_its_candidates_and_ranks_as_if_all_were(root, real_model, encoded):
    files = {f"{n}.md": page(f"Recipe {n}", f"Soup {n} of {root.parent.name}.") for n in range(400)}
    workspace = open_workspace(write(root, files))
    encoded.clear()
    first = results(workspace, ["a warm meal", "soup 7"])
    assert first[1] and 0 < len(encoded) < len(files) == workspace.unembedded("contextual")
    list(workspace.embed("contextual"))
    assert results(workspace, ["a warm meal", "soup 7"]) == first


def test_what_is_embedded_in_the_background_is_saved(sample):
    workspace, before = open_workspace(sample), set(threading.enumerate())
    found = results(open_workspace(sample), ["undo a bad deploy"])
    workspace.embed_in_background()
    for thread in set(threading.enumerate()) - before:
        if thread.name == "embed":
            thread.join()
    workspace.save()
    again = open_workspace(sample)
    assert not again.unembedded("contextual") and results(again, ["undo a bad deploy"]) == found


def test_an_edit_to_a_partial_outside_the_content_reaches_its_includer(root):
    config = "site_name: x\nmarkdown_extensions: [pymdownx.snippets]\n"
    files = {"mkdocs.yml": config, "docs/a.md": '# A\n\n--8<-- "part.txt"\n', "part.txt": "kettle"}
    workspace = open_workspace(write(root, files), stage="keyword")
    write(root, {"part.txt": "saucepan"})
    assert workspace.refresh(["part.txt"])
    assert workspace.searcher().search("saucepan").paths() == ["docs/a.md"]


@pytest.mark.parametrize("program", [parallel._PROGRAM, "raise SystemExit(1)", "print('junk')"])
def test_child_processes_change_no_page_and_no_result(sample, monkeypatch, program):
    queries = ["undo a bad deploy", "rollback", "enviroment variables"]
    alone, parsed, parse = fresh(sample, {"stage": "static"}), [], SiteReader.page
    monkeypatch.setattr(SiteReader, "page", lambda *given: parsed.append(1) or parse(*given))
    for name, value in {"_LEAST_SHARE": 1, "_START_COST": 0, "_PROGRAM": program}.items():
        monkeypatch.setattr(parallel, name, value)
    monkeypatch.setattr(parallel, "usable_cores", lambda: 3)
    shared = open_workspace(sample, stage="static")
    assert shared.catalog.pages == alone.catalog.pages
    assert results(shared, queries) == results(alone, queries)
    assert (len(parsed) < len(alone.catalog.pages) / 2) == ("main" in program)
