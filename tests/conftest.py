import shutil

import numpy as np
import pytest
from hypothesis import HealthCheck, settings
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from chops_engine.config.settings import Settings
from chops_engine.models.provider import Provider
from chops_engine.storage.cache import cache_folder
from support import FIXTURES, TINY_MEANINGS

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="session")
def user_cache():
    return cache_folder()


@pytest.fixture(autouse=True)
def cache(user_cache, shared_cache, monkeypatch):
    monkeypatch.setenv("CHOPS_LSP_CACHE", str(shared_cache))
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    return shared_cache


@pytest.fixture(scope="session")
def real_model(user_cache, shared_cache):
    """The default model, downloaded to the user's cache once and copied to the tests' own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CHOPS_LSP_CACHE", str(user_cache))
        Provider(Settings(shared_cache), lambda *_: None).load("static")
    shutil.copytree(user_cache / "models", shared_cache / "models", dirs_exist_ok=True)


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    vocabulary, rows = {"[UNK]": 0}, [np.zeros(8)]
    rng = np.random.default_rng(0)
    for axis, words in enumerate(TINY_MEANINGS):
        for word in words.split():
            vocabulary[word] = len(rows)
            rows.append(np.eye(8)[axis] + rng.normal(0, 0.05, 8))
    tokenizer = Tokenizer(models.WordLevel(vocabulary, "[UNK]"))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    save_file({"embeddings": np.array(rows, np.float32)}, folder / "model.safetensors")
    (folder / "config.json").write_text('{"normalize": true}')
    return folder


@pytest.fixture
def root(tmp_path):
    folder = tmp_path / "site"
    folder.mkdir()
    return folder.resolve()


@pytest.fixture
def sample(root, real_model):
    """A copy of the sample site."""
    shutil.copytree(FIXTURES / "site", root, dirs_exist_ok=True)
    return root


@pytest.fixture
def hub(tiny_model, tmp_path, monkeypatch):
    """A model hub on loopback that serves the tiny model, and an empty cache. For subprocesses."""
    from fake_hub import FakeHub

    with FakeHub(tiny_model) as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
        monkeypatch.setenv("CHOPS_LSP_CACHE", str(tmp_path / "cache"))
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        yield server
