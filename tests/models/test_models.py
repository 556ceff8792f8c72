import json
import shutil
import subprocess
import sys
import tomllib

import numpy as np
import pytest
from model2vec import StaticModel

from chops_engine.config.settings import Settings
from chops_engine.models import default, store
from chops_engine.models.embedder import UNIT
from chops_engine.models.provider import Provider
from support import cases, page, run, run_json, write

SITE = {
    "cars.md": page("Automobile", "vehicle"),
    "food.md": page("Bread", "loaf"),
    "fixtures/queries.toml": cases(("car", "cars.md")),
}
HUB_CONFIG = 'model = "someone/tiny"\nranking = "classic"\nmin_cos = 0.3\n'


def command(root, *arguments):
    """Run in a process of its own, since the hub client reads its environment on import."""
    line = [sys.executable, "-m", "chops_lsp", *arguments, "--root", root]
    return subprocess.run(line, capture_output=True, text=True)


@pytest.mark.parametrize("which", ["tiny", "distilled"])
def test_our_vectors_are_those_of_model2vec(root, tiny_model, real_model, which):
    folder = tiny_model if which == "tiny" else store.stored(default.STATIC)[0]
    texts = ["A car by the sea", "Bread, music & unknownwordxyz ☃ garden", "cost " * 600 + "song"]
    ours = Provider(Settings(root, model=str(folder)), print).load("static").embedder
    theirs = StaticModel.from_pretrained(folder).encode(texts, normalize=True)
    np.testing.assert_allclose(ours.embed(texts) / UNIT, theirs, atol=1e-3)
    np.testing.assert_allclose(ours.embed_query(texts[0]).rows[0] / UNIT, theirs[0], atol=1e-3)


def test_a_fetched_model_is_locked_and_needs_no_network(root, hub):
    write(root, SITE | {"chops-lsp.toml": HUB_CONFIG})
    refused = command(root, "eval")
    assert refused.returncode == 2 and "model fetch" in refused.stderr and not hub.requests
    assert command(root, "model", "fetch").returncode == 0
    lock = tomllib.loads((root / "chops-lsp.lock").read_text())
    assert (lock["version"], lock["model"]["revision"]) == (1, "a" * 40)
    assert set(lock["model"]["files"]) == {"model.safetensors", "tokenizer.json"}
    hub.requests.clear()
    assert command(root, "model", "verify").returncode == command(root, "eval").returncode == 0
    assert hub.requests == []


def test_the_lock_outlives_the_cache_and_a_newer_revision(root, hub, tmp_path):
    write(root, SITE | {"chops-lsp.toml": HUB_CONFIG})
    command(root, "model", "fetch")
    next(tmp_path.glob("cache/models/*/*/model.safetensors")).write_bytes(b"damaged")
    assert command(root, "model", "verify").returncode == 1
    shutil.rmtree(tmp_path / "cache")
    hub.revision = "b" * 40
    for flags, revision in (([], "a"), (["--update"], "b")):
        assert (
            json.loads(command(root, "model", "fetch", "--json", *flags).stdout)["model"][
                "revision"
            ]
            == revision * 40
        )


def test_a_download_cut_short_is_not_kept(root, hub, tmp_path):
    write(root, SITE | {"chops-lsp.toml": HUB_CONFIG})
    command(root, "model", "fetch")
    shutil.rmtree(tmp_path / "cache")
    hub.cut_short = True
    result = command(root, "model", "fetch")
    assert result.returncode == 2 and "does not match" in result.stderr
    hub.cut_short = False
    assert command(root, "model", "fetch").returncode == command(root, "eval").returncode == 0


def test_a_model_is_used_when_the_cache_cannot_be_written(root, hub, tmp_path):
    (tmp_path / "cache").touch()
    write(root, SITE | {"chops-lsp.toml": HUB_CONFIG})
    assert command(root, "eval", "--model", "someone/tiny").returncode == 0


def test_offline_search_goes_on_by_keyword_and_eval_stops(root, hub, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    found = command(write(root, SITE), "search", "loaf", "--json")
    assert json.loads(found.stdout)["stage"] == "keyword" and "cannot download" in found.stderr
    stopped = command(root, "eval")
    assert (stopped.returncode, stopped.stdout) == (2, "") and "cannot download" in stopped.stderr


def test_a_changed_model_folder_breaks_the_lock(root, tiny_model):
    shutil.copytree(tiny_model, root / "m")
    write(root, SITE | {"chops-lsp.toml": HUB_CONFIG.replace("someone/tiny", "m")})
    assert run(root, "model", "fetch").exit_code == run(root, "eval").exit_code == 0
    write(root, {"m/tokenizer.json": (root / "m/tokenizer.json").read_text() + " "})
    assert run(root, "model", "verify").exit_code == 1
    assert "differ from chops-lsp.lock" in run(root, "eval").stderr


def test_a_missing_model_is_never_replaced_silently(root, real_model):
    write(
        root,
        {
            "chops-search.toml": 'model = ".chops-search/model"\n',
            "content/cars.md": SITE["cars.md"],
        },
    )
    write(root, {"fixtures/queries.toml": cases(("car", "/cars/"))})
    assert ".chops-search/model does not exist" in run(root, "eval").stderr
    assert run_json(root, "eval", "--model", "default")["passed"]


@pytest.mark.parametrize(
    "lock",
    [
        "version = 9",
        "[model",
        'version = 1\n[model]\nname = "a/b"\nrevision = "../.."\nfiles = {x = "y"}',
    ],
)
def test_a_bad_lock_is_named(root, lock):
    result = run(write(root, SITE | {"chops-lsp.lock": lock}), "eval")
    assert result.exit_code == 2 and "chops-lsp.lock" in result.stderr


def test_an_encoder_is_taken_from_a_folder(sample):
    folder, _ = store.stored(store.DEFAULT.name, store.DEFAULT)
    results = run_json(sample, "search", "undo a bad deploy", "--encoder", folder)
    assert (
        results["stage"] == "contextual" and results["results"][0]["title"] == "Roll back a release"
    )


def test_an_encoder_in_the_workspace_runs_only_once_fetched(sample):
    shutil.copytree(store.stored(store.DEFAULT.name, store.DEFAULT)[0], sample / "mine")
    write(sample, {"chops-lsp.toml": 'encoder = "mine"\n'})
    assert "`chops-lsp model fetch` allows it to run" in run(sample, "eval").stderr
    assert run(sample, "model", "fetch").exit_code == run(sample, "eval").exit_code == 0
