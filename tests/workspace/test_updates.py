"""An index after any series of updates ranks exactly as a fresh build does."""

import random
import shutil
import subprocess
import sys

import pytest

from chops_engine.models.encoder import Encoder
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


def words(rng, most):
    return " ".join(rng.choices(WORDS, k=rng.randint(1, most)))


def random_page(rng):
    blocks = [
        rng.choice(
            [words(rng, 30), f"## {words(rng, 3)}", f"[{words(rng, 2)}](/{rng.choice(NAMES)})"]
        )
        for _ in range(rng.randint(0, 6))
    ]
    return page(words(rng, 2), "\n\n".join(blocks), tags=[words(rng, 1)], draft=rng.random() < 0.1)


def mutate(root, rng):
    """Edit, copy, rename or delete a file, and return the paths that were touched."""
    one, other = rng.sample(NAMES, 2)
    action = (
        rng.choice(["edit", "edit", "copy", "rename", "delete"])
        if (root / one).exists()
        else "edit"
    )
    if action == "edit":
        write(root, {one: random_page(rng)})
    if action in ("copy", "rename"):
        write(root, {other: (root / one).read_text()})
    if action in ("rename", "delete"):
        (root / one).unlink()
    return [one, other]


def results(workspace, queries):
    rankings = map(workspace.searcher().search, queries)
    return [
        [(hit.page.path, hit.score, hit.section) for hit in r.hits()] + r.notes() for r in rankings
    ]


def fresh(root, monkeypatch, flags):
    with monkeypatch.context() as patch:
        patch.setattr("chops_engine.workspace.snapshot.load", lambda path: None)
        patch.setattr("chops_engine.workspace.snapshot.save", lambda *_: None)
        return open_workspace(root, **flags)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("ranking", "stage"),
    [("classic", "static"), ("blend", "keyword"), ("blend", "static"), ("blend", "contextual")],
)
def test_updates_rank_as_a_fresh_build(
    root, tiny_model, request, monkeypatch, ranking, stage, seed
):
    rng = random.Random(seed)
    flags = {
        "ranking": ranking,
        "stage": stage,
        "model": str(tiny_model),
        "min_cos": 0.2,
        "min_relevance": 0,
    }
    if stage == "contextual":
        request.getfixturevalue("real_model")
    write(root, {name: random_page(rng) for name in rng.sample(NAMES, 6)})
    workspace, answered = open_workspace(root, **flags), 0
    for _ in range(8 if stage == "contextual" else 25):
        workspace.refresh(mutate(root, rng))
        for each in workspace.dense:
            list(workspace.embed(each))
        chance = rng.random()
        if chance < 0.3:
            workspace.index = workspace.index.merged(base=chance < 0.1)
        elif chance < 0.4:
            workspace = open_workspace(root, **flags)  # From the cache.
        queries = [words(rng, 3), words(rng, 1)[:4], "automobeel", "gardne", f'"{words(rng, 2)}"']
        found = results(workspace, queries)
        assert found == results(fresh(root, monkeypatch, flags), queries)
        answered += bool(found[0])
    assert answered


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
    base = workspace.index.parts[0].segment
    write(root, {"a.md": text.replace("Second", f"Changed {root.parent.name}")})
    encoded.clear()
    workspace.refresh(["a.md"])
    list(workspace.embed("contextual"))
    assert encoded == [f"Kettles: Two. Changed {root.parent.name} part."]
    assert workspace.index.parts[0].segment is base


def test_a_page_that_is_read_again_equals_its_cached_copy(sample):
    parsed = open_workspace(sample, stage="keyword").index.pages
    assert open_workspace(sample, stage="keyword").index.pages == parsed


def test_a_warm_start_parses_and_embeds_nothing(sample, encoded, monkeypatch):
    before = results(open_workspace(sample), ["undo a bad deploy"])
    encoded.clear()
    monkeypatch.setattr("chops_engine.workspace.catalog.read_page", None)
    assert results(open_workspace(sample), ["undo a bad deploy"]) == before
    assert not any(encoded)


@pytest.mark.parametrize("damage", ["garbage", "truncated", "flipped", "not a folder", "deleted"])
def test_a_damaged_cache_recovers(root, real_model, cache, tmp_path, monkeypatch, damage):
    own = tmp_path / "cache"
    shutil.copytree(cache / "models", own / "models")
    monkeypatch.setenv("CHOPS_LSP_CACHE", str(own))
    write(root, {"a.md": page("Kettles", "Boil water."), "b.md": page("Pots", "Simmer soup.")})
    before = results(open_workspace(root), ["hot drink water"])
    for file in [*own.glob("indexes/*"), *own.glob("vectors*")]:
        data = bytearray(file.read_bytes())
        data[len(data) // 3 :: 97] = bytes(len(data[len(data) // 3 :: 97]))
        file.unlink()
        if damage == "not a folder" and file.suffix == ".snapshot":
            file.parent.rmdir()
            file.parent.touch()
        elif damage == "not a folder":
            file.mkdir()
        elif damage != "deleted":
            file.write_bytes(
                {"garbage": b"junk" * 999, "truncated": data[:100], "flipped": data}[damage]
            )
    for _ in range(2):
        assert results(open_workspace(root), ["hot drink water"]) == before


def test_old_snapshots_are_pruned(tmp_path, monkeypatch):
    monkeypatch.setenv("CHOPS_LSP_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("chops_engine.storage.cache._SNAPSHOT_BYTES", 1)
    for name in "abc":
        open_workspace(write(tmp_path / name, {"a.md": page(name)}), stage="keyword")
    assert len(list(tmp_path.glob("cache/indexes/*"))) == 1


FULL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))"
KILLED_MID_WRITE = "import os; os.replace = lambda *_: os._exit(9)"


@pytest.mark.parametrize(("fault", "code"), [(FULL_DISK, 0), (KILLED_MID_WRITE, 9)])
def test_a_failed_write_leaves_a_usable_cache(sample, cache, tmp_path, monkeypatch, fault, code):
    shutil.copytree(cache / "models", tmp_path / "cache/models")
    monkeypatch.setenv("CHOPS_LSP_CACHE", str(tmp_path / "cache"))
    program = f"{fault}; from chops_lsp.cli.main import run; run()"
    line = [sys.executable, "-B", "-c", program, "eval", "--root", sample]
    assert subprocess.run(line, capture_output=True).returncode == code
    assert open_workspace(sample).searcher().search("undo a bad deploy").paths(1)
