"""`plugins: [chops]` in a real MkDocs build."""

import subprocess
import sys

import pytest

from support import KEYWORD, cases, page, run_json, write

CONFIG = "site_name: Docs\nplugins: [chops]\n"
FAILING = {"fixtures/queries.toml": cases(("wheels", "docs/bread.md"))}


@pytest.fixture
def build(root):
    files = {
        "mkdocs.yml": CONFIG,
        "docs/index.md": page("Cars", "An automobile has wheels."),
        "docs/bread.md": page("Bread", "## Rising\n\nBaking a loaf takes yeast."),
        "docs/inner.md": page("Inner", "A zebra.", search={"exclude": True}),
        "fixtures/queries.toml": cases(("yeast", "/bread/#rising"), ("zebra",)),
    }

    def build(changes=None, *arguments):
        write(root, KEYWORD | files | (changes or {}))
        command = [sys.executable, "-m", "mkdocs", "build", *arguments]
        return subprocess.run(command, cwd=root, capture_output=True, text=True)

    return build


def test_a_build_exports_injects_and_gates(root, build):
    done = build({}, "--strict")
    assert (done.returncode, "2 of 2 gate cases pass" in done.stderr) == (0, True)
    assert '<chops-search theme="mkdocs"' in (root / "site/bread/index.html").read_text("utf-8")
    assert run_json(root, "eval", "--site", root / "site")["passed"]


def test_a_failing_case_stops_the_build(build):
    done = build(FAILING)
    assert done.returncode == 1
    assert "fixtures/queries.toml:2: “wheels” should find docs/bread.md" in done.stderr


def test_the_box_and_the_gate_can_be_turned_off(root, build):
    config = "site_name: Docs\nplugins:\n  - chops: {inject: false, gate: false}\n"
    done = build(FAILING | {"mkdocs.yml": config})
    assert (done.returncode, "“wheels” should find" in done.stderr) == (0, True)
    assert "chops-search" not in (root / "site/index.html").read_text("utf-8")


def test_a_config_of_another_name_keeps_the_sources_exclusions(root, build):
    write(root, {"other.yml": CONFIG})
    done = build({"mkdocs.yml": "site_name: Other\ndocs_dir: fixtures\n"}, "-f", "other.yml")
    assert (done.returncode, "Exported 2 pages" in done.stderr) == (0, True)
