"""The snapshot gives back what was saved, and no fault of the cache changes a result."""

import io
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from chops_engine.base.arrays import Ints
from chops_engine.storage.disk import Disk
from chops_engine.workspace import packing, snapshot
from support import open_workspace, page, write

POTS = {"a.md": page("Kettles", "Boil water."), "b.md": page("Pots", "Simmer soup.")}


def results(workspace, queries):
    rankings = map(workspace.searcher().search, queries)
    return [[(hit.page, hit.score, hit.section) for hit in each.hits()] for each in rankings]


class Leaf(NamedTuple):
    text: str
    number: int = 0


class Row(NamedTuple):
    name: str
    leaves: Sequence[Leaf]
    pairs: Sequence[Sequence[str]]
    best: Leaf | None = None


class Whole(NamedTuple):
    rows: Sequence[Row]
    arrays: Mapping[str, Ints]


class Reordered(NamedTuple):
    arrays: Mapping[str, Ints]
    rows: Sequence[Row]


def packed(record):
    file = io.BytesIO()
    packing.write(file, record)
    return file.getvalue()


texts = st.text() | st.just("caf\udce9.md")
leaves = st.builds(Leaf, texts, st.integers(0, 2))
rows = st.builds(Row, texts, st.lists(leaves), st.lists(st.lists(texts)), st.none() | leaves)
blocks = arrays(st.sampled_from([np.int8, np.int64]), array_shapes(max_dims=2, min_side=0))


@given(st.lists(rows, max_size=3), st.dictionaries(texts, blocks, max_size=2))
def test_a_record_is_read_back_by_the_names_of_its_fields(rows, arrays):
    once = packing.read(memoryview(packed(Whole(rows, arrays))), Whole)
    twice = packing.read(memoryview(packed(once)), Reordered)
    assert twice.rows == rows
    np.testing.assert_equal(twice.arrays, arrays)
    for ours, theirs in zip(twice.rows, rows, strict=True):
        assert [ours.leaves[~at] for at in range(len(ours.leaves))] == theirs.leaves[::-1]
        assert ours.leaves[1:] == theirs.leaves[1:]


def test_any_changed_or_missing_byte_is_noticed():
    data = packed(Whole([Row("a", [Leaf("b")], [])], {"c": np.arange(3)}))
    assert packing.is_intact([data[:9], data[9:]])
    for at in range(len(data)):
        assert not packing.is_intact([data[:at], bytes([data[at] ^ 1]), data[at + 1 :]])
        assert not packing.is_intact([data[:at]])


def test_a_new_release_of_a_library_makes_a_new_snapshot(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "pystemmer-3.0.0.dist-info").mkdir()
    before = snapshot.version.__wrapped__()
    assert snapshot.version.__wrapped__() == before
    (tmp_path / "pystemmer-3.0.0.dist-info").rename(tmp_path / "pystemmer-9.0.0.dist-info")
    assert snapshot.version.__wrapped__() != before


def test_a_cache_cut_short_while_in_use_changes_nothing(root, real_model, cache, tmp_path):
    shutil.copytree(cache / "models", tmp_path / "cache/models")
    program = """if True:
        import os, pathlib, sys, chops_engine
        os.environ["CHOPS_LSP_CACHE"] = sys.argv[2]
        chops_engine.open_site(sys.argv[1]).close()
        site = chops_engine.open_site(sys.argv[1])
        for file in pathlib.Path(sys.argv[2]).rglob("*"):
            if file.is_file():
                file.write_bytes(b"")
        print(site.search("simmer the soup")[0].path)"""
    line = [sys.executable, "-c", program, write(root, POTS), tmp_path / "cache"]
    assert subprocess.run(line, capture_output=True, text=True).stdout == "b.md\n"


def test_a_page_that_is_read_again_equals_its_cached_copy(sample):
    parsed = open_workspace(sample, stage="keyword").index.pages
    assert open_workspace(sample, stage="keyword").index.pages == parsed


@pytest.mark.parametrize("damage", ["garbage", "truncated", "flipped", "not a folder", "deleted"])
def test_a_damaged_cache_recovers(root, real_model, cache, tmp_path, monkeypatch, damage):
    own = tmp_path / "cache"
    shutil.copytree(cache / "models", own / "models")
    monkeypatch.setenv("CHOPS_LSP_CACHE", str(own))
    write(root, POTS)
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
    line = [sys.executable, "-B", "-c", program, "search", "deploy", "--root", sample]
    assert subprocess.run(line, capture_output=True).returncode == code
    assert open_workspace(sample).searcher().search("undo a bad deploy").paths(1)


def test_after_a_fresh_checkout_only_the_first_start_reads_the_files(root, monkeypatch):
    files = {f"{number}.md": page(f"Page {number}") for number in range(80)}
    for _ in range(2):
        open_workspace(write(root, files), stage="keyword")
    read, source = [], Disk.source
    monkeypatch.setattr(
        Disk, "source", lambda *given, **how: read.append(given[1]) or source(*given, **how)
    )
    assert len(open_workspace(root, stage="keyword").index) == len(files)
    assert files.keys().isdisjoint(read)
