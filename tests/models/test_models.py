import json
import os
import shutil
import subprocess
import sys
import threading
import tomllib
from pathlib import Path

import numpy as np
import pytest
from model2vec import StaticModel

from chops_engine.base.errors import ModelUnavailable
from chops_engine.config.settings import Settings
from chops_engine.models import default, store
from chops_engine.models.embedder import UNIT
from chops_engine.models.loader import Loaded, Loader
from chops_engine.models.provider import Provider
from fake_hub import SocksProxy
from support import cases, page, run, run_json, write

SITE = {
    "cars.md": page("Automobile", "vehicle"),
    "food.md": page("Bread", "loaf"),
    "fixtures/queries.toml": cases(("car", "cars.md")),
}
HUB_CONFIG = 'model = "someone/tiny"\nranking = "classic"\nmin_cos = 0.3\n'
RELEASED_LOCK = (Path(__file__).parent / "released.lock").read_text()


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


@pytest.mark.parametrize(
    ("place", "name", "repository"),
    [
        ("site/mine", "mine", None),
        ("enc", "../enc", "."),
        ("enc", "../enc", None),
        ("enc", "{top}/enc", "."),
        ("enc", "{top}/enc", "site ."),
        ("enc", "{outside}/link", "."),
    ],
)
def test_an_encoder_that_came_with_the_site_runs_only_once_fetched(
    sample, tmp_path_factory, place, name, repository
):
    top, outside = sample.parent, tmp_path_factory.mktemp("outside")
    shutil.copytree(store.stored(store.DEFAULT.name, store.DEFAULT)[0], top / place)
    # Approval goes by hash, so each case needs files of its own.
    with (top / place / "tokenizer.json").open("a") as file:
        file.write("".join(" \n"[bit == "1"] for byte in bytes(top) for bit in f"{byte:b}"))
    (outside / "link").symlink_to(top / place)
    for folder in (repository or "").split():
        (top / folder / ".git").mkdir()
    name = json.dumps(name.format(top=top, outside=outside))
    write(sample, {"chops-lsp.toml": f"encoder = {name}\n"})
    assert "`chops-lsp model fetch` allows it to run" in run(sample, "eval").stderr
    assert run(sample, "model", "fetch").exit_code == 0
    assert Provider(Settings(sample, encoder=json.loads(name)), print).load("contextual")


def test_an_encoder_outside_the_repository_needs_no_asking(root, real_model):
    (root / ".git").mkdir()
    folder, _ = store.stored(store.DEFAULT.name, store.DEFAULT)
    assert Provider(Settings(root, encoder=str(folder)), print).load("contextual")


@pytest.mark.parametrize("name", ["~models/potion", "a\0b", "x" * 5000, "empty", "junk", "loop"])
@pytest.mark.parametrize("role", ["model", "encoder"])
def test_a_model_that_cannot_load_is_a_problem_with_its_name(root, tiny_model, role, name):
    files = ("model.safetensors", "model.onnx", "tokenizer.json")
    write(root, {"empty/.keep": ""} | {f"junk/{file}": "junk" for file in files})
    (root / "loop").symlink_to("loop")
    names = {"model": str(tiny_model), role: name}
    loader = Loader(print)
    loader.want(Settings(root, overrides=tuple(names), **names))
    with pytest.raises(ModelUnavailable, match=role):
        loader.wait("contextual")
    assert name in loader.state.problem and not loader.state.busy
    assert list(loader.state.models) == ["static"] * (role == "encoder")


def test_a_panic_in_a_native_library_is_a_problem_and_is_retried(root, tiny_model, monkeypatch):
    def panic(*_):
        raise type("PanicException", (BaseException,), {})("index out of bounds")

    loader, settings = Loader(print), Settings(root, stage="static", model=str(tiny_model))
    with monkeypatch.context() as patch:
        patch.setattr("chops_engine.models.static.load_file", panic)
        loader.want(settings)
        with pytest.raises(ModelUnavailable, match="index out of bounds"):
            loader.wait("static")
    assert not loader.want(settings, retry=True)
    assert loader.wait("static") and loader.state.problem is None


def test_a_model_that_is_no_longer_wanted_never_arrives(root, tiny_model):
    go, before = threading.Event(), set(threading.enumerate())
    loader = Loader(print, give_way=go.wait)
    loader.want(Settings(root, stage="static", model=str(tiny_model)))
    assert loader.want(Settings(root, stage="keyword"))
    go.set()
    for thread in set(threading.enumerate()) - before:
        thread.join()
    assert loader.state == Loaded()


def test_a_lock_of_the_first_release_verifies(root, real_model):
    write(root, SITE | {"chops-lsp.lock": RELEASED_LOCK})
    assert run(root, "model", "verify").exit_code == run(root, "eval").exit_code == 0
    assert run(root, "model", "fetch").exit_code == 0
    assert (root / "chops-lsp.lock").read_text() == RELEASED_LOCK


def into_hub_cache(tmp_path, name, folder):
    home = tmp_path / "hf/hub" / f"models--{name.replace('/', '--')}"
    shutil.copytree(folder, home / "snapshots" / ("c" * 40))
    write(home, {"refs/main": "c" * 40})


def test_offline_a_model_comes_from_the_hubs_own_cache(
    root, hub, tiny_model, tmp_path, monkeypatch
):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    into_hub_cache(tmp_path, "someone/tiny", tiny_model)
    write(root, SITE | {"chops-lsp.toml": HUB_CONFIG})
    assert command(root, "model", "fetch").returncode == 0
    shutil.rmtree(tmp_path / "cache")
    assert command(root, "model", "fetch").returncode == command(root, "eval").returncode == 0
    assert hub.requests == []


def test_offline_the_default_comes_from_the_hubs_own_cache(
    root, real_model, cache, hub, tmp_path, monkeypatch
):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    into_hub_cache(tmp_path, store.DEFAULT.name, next(cache.glob("models/Xenova--*/*/")))
    found = command(write(root, SITE), "search", "loaf", "--json")
    assert json.loads(found.stdout)["stage"] == "contextual"


def test_a_model_is_fetched_through_a_socks_proxy(root, hub, monkeypatch):
    with SocksProxy(hub) as proxy:
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("ALL_PROXY", proxy.url)
        write(root, SITE | {"chops-lsp.toml": HUB_CONFIG})
        assert command(root, "model", "fetch").returncode == 0
        assert proxy.connections
