import dataclasses
import json
import re
import subprocess
import sys

import pytest

import chops_engine
from chops_engine import BadConfig, ChopsError, ModelUnavailable, as_json, open_site
from support import FIXTURES, KEYWORD, cases, commit, page, run_json, write

MANUAL = (FIXTURES.parent / "docs/python.md").read_text()
EXAMPLES = re.findall(r"```python\n(.*?)```", MANUAL, re.S)
SITE = {
    **KEYWORD,
    "docs/kettles.md": page("Kettles", "Boil water.\n\n## Descaling\n\nRemove limescale."),
    "docs/pots.md": page("Pots", "Simmer soup in water."),
    "fixtures/queries.toml": cases(("limescale", "docs/kettles.md")),
}


@pytest.fixture
def site(root):
    return write(root, SITE)


def paths(site, query):
    return [result.path for result in site.search(query)]


@pytest.mark.parametrize("number", range(len(EXAMPLES)))
def test_the_manuals_examples(sample, monkeypatch, number):
    commit(sample)
    monkeypatch.chdir(sample)
    exec(EXAMPLES[number], {})


def test_the_manual_names_every_method():
    methods = {name for name, member in vars(chops_engine.Site).items() if callable(member)}
    assert {name for name in methods if name[0] != "_" and f"`{name}(" not in MANUAL} == set()


def test_every_public_name_exists():
    assert all(getattr(chops_engine, name) is not None for name in chops_engine.__all__)


def test_a_root_may_be_relative_a_link_or_a_folder_within(site, tmp_path, monkeypatch):
    (tmp_path / "link").symlink_to(site)
    monkeypatch.chdir(tmp_path)
    for root in ("site", "link", "./link/docs", tmp_path / "link"):
        with open_site(root) as opened:
            assert (opened.root, paths(opened, "limescale")) == (site, ["docs/kettles.md"])
    with pytest.raises(ChopsError, match="nowhere is not a folder"):
        open_site("nowhere")


def test_a_page_may_be_named_by_an_absolute_path_inside_the_root(site, tmp_path):
    (tmp_path / "link").symlink_to(site)
    write(tmp_path, {"outside.md": page("Outside")})
    with open_site(site) as opened:
        for root in (site, tmp_path / "link"):
            assert opened.read(f"{root}/docs/kettles.md#descaling").anchor == "descaling"
            assert opened.explain("water", f"{root}/docs/pots.md").page.path == "docs/pots.md"
        for name in (f"{tmp_path}/outside.md", f"{site}/../outside.md"):
            with pytest.raises(ChopsError, match="not a page"):
                opened.read(name)


def test_results_are_frozen_and_have_the_keys_of_the_json(site):
    with open_site(site) as opened:
        results = opened.search("limescale")
    assert as_json(results) == run_json(site, "search", "limescale")
    (result,) = results
    assert all(hasattr(result, key) for key in as_json(result))
    assert (result.anchor, result.sections[0].anchor) == ("descaling", "descaling")
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.score = 0


def test_opening_waits_for_the_configured_stage(site, tiny_model):
    with open_site(site, stage="static", model=tiny_model) as opened:
        assert opened.view.stage == "static"
    with pytest.raises(ModelUnavailable):
        open_site(site, stage="static", model="./missing")
    with open_site(site, wait=False, stage="static", model="./missing") as opened:
        assert len(opened.pages().pages) == 2 and opened.view.stage == "keyword"


def test_refresh_takes_in_pages_and_configs_and_leaves_old_views_alone(site):
    with open_site(site) as opened:
        view = opened.view
        for _ in range(3):
            opened.refresh()
        write(site, {"docs/new/pans.md": page("Pans", "Fry eggs.")})
        assert paths(opened, "eggs") == []
        opened.refresh()
        assert (paths(opened, "eggs"), paths(view, "eggs")) == (["docs/new/pans.md"], [])
        write(site, {"chops-lsp.toml": "stage = 3"})
        for _ in range(2):
            with pytest.raises(BadConfig):
                opened.refresh()
        write(site, {"chops-lsp.toml": 'stage = "keyword"\nexclude = ["new/"]'})
        opened.refresh()
        assert paths(opened, "eggs") == []


@pytest.mark.parametrize("path", ["docs/pots.md", "chops-lsp.toml", "mkdocs.yml", "parts/a.txt"])
def test_refresh_sees_a_write_to_the_target_of_a_link(site, path):
    changes = {
        "docs/pots.md": page("Pots"),
        "chops-lsp.toml": 'stage = "keyword"\nexclude = ["pots.md"]',
        "mkdocs.yml": "site_name: A\nexclude_docs: pots.md",
        "parts/a.txt": "Nothing.",
    }
    write(site, {"mkdocs.yml": "site_name: A\nmarkdown_extensions: [pymdownx.snippets]"})
    write(site, {"parts/a.txt": "Soup.", "docs/pots.md": page("Pots", '--8<-- "parts/a.txt"')})
    (site / "far/away").mkdir(parents=True)
    target = (site / path).rename(site / "far/away/file.md")
    (site / path).symlink_to(target)
    with open_site(site) as opened:
        for _ in range(3):
            opened.refresh()
        assert paths(opened, "soup") == ["docs/pots.md"]
        target.write_text(changes[path])
        opened.refresh()
        assert paths(opened, "soup") == []


STATE = """
import gc, json, logging, os, signal, sys, warnings
import numpy

def state():
    root = logging.getLogger()
    return os.environ.copy() | {
        "gc": repr((gc.isenabled(), gc.get_threshold(), gc.get_freeze_count())),
        "logging": repr((root.level, root.handlers)),
        "process": repr((os.getcwd(), sys.getswitchinterval(), sys.getrecursionlimit())),
        "signals": repr(signal.getsignal(signal.SIGINT)),
        "numpy": repr(numpy.geterr()),
    }

before = state()
import chops_engine
with chops_engine.open_site(sys.argv[1]) as site:
    assert site.search("roll back") and site.check().pages
print(json.dumps([key for key, value in state().items() if before.get(key) != value]))
"""


def test_the_callers_state_is_left_alone(sample):
    done = subprocess.run([sys.executable, "-c", STATE, sample], capture_output=True, text=True)
    assert done.stderr == ""
    assert [key for key in json.loads(done.stdout) if "TELEMETRY" not in key] == []
