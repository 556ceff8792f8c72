import json
import subprocess
import sys
import tomllib
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from chops_engine import json_schema, open_site
from chops_engine.config.settings import KEYS, KNOBS
from chops_lsp.cli.main import cli
from support import FIXTURES, KEYWORD, cases, commit, page, run, run_json, write

QUERIES, KNOWN = "fixtures/queries.toml", "fixtures/known-failures.toml"
SITE = {
    **KEYWORD,
    "kettles.md": page("Kettles", "Boil water.\n\n## Descaling\n\nPass --force on limescale."),
    "pots.md": page("Pots", "Simmer soup in water."),
    QUERIES: cases(("limescale", "kettles.md"), ("soup", "/pots/"), ("zebra",)),
    KNOWN: cases(("simmer", "kettles.md")),
}
FAILING = {QUERIES: SITE[QUERIES] + "\n" + cases(("boil", "pots.md")).replace("exact", "odd")}


@pytest.fixture
def site(root):
    return write(root, SITE)


def test_search_gives_the_section_and_takes_a_flag_as_text(site):
    (result,) = run_json(site, "search", "--force")["results"]
    expected = {
        "path": "kettles.md",
        "url": "/kettles/",
        "title": "Kettles",
        "heading": "Descaling",
        "line": 9,
    }
    assert expected.items() <= result.items()
    assert "Pass --force on limescale." in run(site, "search", "limescale").stdout


def test_the_root_is_found_by_walking_up(site):
    write(site, {"deep/er/note.md": page("Note")})
    assert len(run_json(site / "deep/er", "pages")["pages"]) == 3


def test_explain_shows_what_the_winner_has(site):
    output = run(site, "explain", "boil water", "/pots/").stdout
    assert "kettles.md, the winner" in output and "'boil', absent from this page" in output
    assert "The nearest is pots.md" in run(site, "explain", "water", "pot.md").stderr


@pytest.mark.parametrize("ranking", ["blend", "classic"])
def test_each_side_of_an_explanation_adds_up(site, ranking):
    why = run_json(site, "explain", "boil water", "/pots/", "--ranking", ranking)
    for side, page_ in (("page", why["page"]), ("winner", why["results"][0])):
        assert sum(row[side]["points"] for row in why["rows"]) == pytest.approx(page_["score"])


def test_a_hit_in_included_text_opens_the_partial(site):
    config = "site_name: A\nmarkdown_extensions: [pymdownx.snippets]"
    body = 'Intro.\n\n## Proxy\n\n--8<-- "parts/proxy.md"\n\n## Next\n\nOutro.'
    write(
        site, {"mkdocs.yml": config, "docs/a.md": page("A", body), "parts/proxy.md": "\nA tunnel."}
    )
    (result,) = run_json(site, "search", "tunnel")["results"]
    assert (result["path"], result["anchor"]) == ("docs/a.md", "proxy")
    assert result["source"] == {"path": "parts/proxy.md", "line": 2}
    with open_site(site) as opened:
        assert opened.read("/a/#proxy").text == "## Proxy\n\nA tunnel."


def test_known_failures_never_gate(site):
    result = run(site, "eval")
    assert result.exit_code == 0 and "100% 3/3" in result.stdout
    assert [(c["q"], c["verdict"], c["top"]) for c in run_json(site, "eval")["cases"]] == [
        ("limescale", "pass", ["kettles.md"]),
        ("soup", "pass", ["pots.md"]),
        ("zebra", "pass", []),
        ("simmer", "fail", ["pots.md"]),
    ]


@pytest.mark.parametrize(
    ("flags", "code"),
    [
        ([], 1),
        (["--fail-under", 0.75], 0),
        (["--fail-under", 0.8], 1),
        (["--kind", "exact"], 0),
        (["--kind", "no"], 2),
    ],
)
def test_the_gate(site, flags, code):
    assert run(write(site, FAILING), "eval", *flags).exit_code == code


def test_a_failing_row_names_both_pages_and_overrides_are_declared(site):
    output = run(write(site, FAILING), "eval", "--explain", "--min-relevance", 0).stdout
    assert "pots.md: not listed, and kettles.md is first" in output
    assert "overridden by flags: min_relevance = 0" in output and "the winner" in output


def test_a_bad_case_is_located_and_the_rest_run(site, tmp_path):
    write(tmp_path, {"other.toml": cases(("soup", "pots.md")) + "\n[[query]]\nexpect = []\n"})
    result = run(site, "eval", "--queries", tmp_path / "other.toml")
    assert result.exit_code == 2 and "other.toml:6: This case has no 'q'" in result.stderr
    assert "100% 1/1" in result.stdout


def test_against_gates_on_regressions_alone(site):
    commit(write(site, FAILING))
    assert run(site, "eval", "--against", "HEAD").exit_code == 0
    write(site, {"pots.md": page("Pots", "Boil, boil and boil.")})
    result = run(site, "eval", "--against", "HEAD")
    assert result.exit_code == 1
    assert (
        "'soup' no longer occurs in pots.md" in result.stdout
        and "gained     “boil”" in result.stdout
    )
    assert run(site, "eval", "--against", "no-such-ref").exit_code == 2


def test_coverage(site):
    write(site, {"a.md": page("Twin", "x"), "b.md": page("Twin", "x")})
    report = run_json(site, "eval", "--coverage")
    assert report["unexpected"] == ["a.md", "b.md"]
    assert [(row["path"], row["winner"]) for row in report["not_first_for_title"]] == [
        ("b.md", "a.md")
    ]


def test_the_sweeps_current_cell_equals_the_plain_run(site):
    write(site, FAILING)
    flags = ["eval", "--ranking", "classic"]
    result = run(site, *flags, "--sweep-rrf-k", "2,60", "--sweep-rrf-alpha", "0,1")
    assert result.exit_code == 0 and "3 / 3 *" in result.stdout
    assert run_json(site, *flags)["recall"]["all"] == {"cases": 4, "first": 3, "top3": 3}
    assert run(site, "eval", "--sweep-rrf-k", "2").exit_code == 2


def test_calibrate_keeps_or_asks_for_review_with_casualties(site):
    weak = [("limescale zebra yak", "kettles.md"), ("soup zebra yak", "pots.md")]
    write(site, {QUERIES: cases(*weak), KNOWN: cases(("boil zebra yak",))})
    flags = ["calibrate", "--ranking", "classic", "--knob", "kw_floor"]
    (walk,) = run_json(site, *flags, "--values", "0,0.9")["knobs"]
    assert (walk["advice"], walk["proposal"]) == ("review", 0)
    assert walk["collateral"] == {"gained": [], "lost": ["boil zebra yak"]}
    kept = run(site, *flags, "--kw-floor", 0.1, "--explain").stdout
    assert "keep 0.1: the plateau is 0 to 0.1; below, the axis ends; above, 0.2 loses 2." in kept
    assert "At kw_floor = 0.2:" in kept
    assert [w["knob"] for w in run_json(site, "calibrate")["knobs"]] == [
        "meaning_weight",
        "min_relevance",
    ]
    assert (site / "chops-lsp.toml").read_text() == KEYWORD["chops-lsp.toml"]


HOSTILE = "x\x1b[31m\n::error::y ##[error]z <&\x00"


def test_annotations_and_junit_carry_text_as_text(site, monkeypatch):
    write(site, {QUERIES: cases((HOSTILE, "pots.md")), "a,b%.md": page("A", tags=None)})
    monkeypatch.setenv("GITHUB_WORKSPACE", str(site.parent))
    first, second = run(site, "check", "--format", "github").stdout.splitlines()
    assert (
        first == "::warning file=site/a%2Cb%25.md,line=1,title=missing-tags::This page has no tags."
    )
    assert second.startswith(f"::warning file=site/{QUERIES},line=2,") and "##[" not in second
    assert f"::error file=site/{QUERIES},line=2," in run(site, "eval", "--format", "github").stdout
    for name, counts in (("eval", ("2", "1", "1")), ("check", ("2", "2", "0"))):
        result = run(site, name, "--format", "junit")
        suite = ElementTree.fromstring(result.stdout_bytes).find("testsuite")
        assert (result.exit_code, *map(suite.get, ("tests", "failures", "skipped"))) == (1, *counts)


def test_page_text_cannot_drive_the_terminal(site):
    write(site, {"evil.md": page("Evil \x1b]0;x\x07", "evil \x1b[2J \x9b2J")})
    for arguments in (["search", "evil"], ["explain", "evil"], ["pages"]):
        result = CliRunner().invoke(cli, [*arguments, "--root", str(site)], color=True)
        assert "Evil" in result.stdout and not any(
            bad in result.stdout for bad in ("\x1b]", "\x1b[2J", "\x9b")
        )


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("\nrrf_kk = 1", "chops-lsp.toml:2: 'rrf_kk' is not a setting; the nearest is 'rrf_k'"),
        ("kw_floor = 1.5", "must be a number from 0 to 1, not 1.5"),
        ("rrf_k = 0", "must be a number above 0"),
        ("dims = 1.5", "must be a whole number"),
        ('content = ".."', "must stay inside the workspace"),
        ('queries = "/etc/q.toml"', "must stay inside the workspace"),
        ('language = "klingon"', "has no stemmer"),
        ("a = \nb", "chops-lsp.toml:1: Cannot read this file"),
    ],
)
def test_a_bad_config_is_refused_and_located(site, config, message):
    result = run(write(site, {"chops-lsp.toml": config}), "search", "water")
    assert result.exit_code == 2 and message in result.stderr
    assert run_json(site, "check")["findings"][0]["code"] == "bad-config"


def test_a_chops_search_site_defaults_to_classic_with_its_knobs(root):
    site_config = 'content = "pages"\nout = "x"\nprefix_rows = 1\nkw_floor = 0\n'
    write(
        root,
        {**KEYWORD, "chops-search.toml": site_config, "pages/a.md": page("Kettles"), "b.md": ""},
    )
    write(root, {QUERIES: cases(("kettles zebra yak", "/a/"))})
    report = run_json(root, "eval")
    assert (report["ranking"], report["passed"]) == ("classic", True)
    assert not run_json(root, "eval", "--kw-floor", 0.9)["passed"]
    assert run_json(root, "eval", "--ranking", "blend")["ranking"] == "blend"


def test_init_writes_files_that_work_and_overwrites_nothing(root):
    write(root, {"kettles.md": SITE["kettles.md"], "odd.md": page('Say "hi" \\ there')})
    assert run_json(root, "init")["written"] == ["chops-lsp.toml", QUERIES]
    assert {case["kind"] for case in tomllib.loads((root / QUERIES).read_text())["query"]} == {
        "generated"
    }
    lines = (root / "chops-lsp.toml").read_text().splitlines()
    uncommented = "\n".join(line[2:] for line in lines if " = " in line)
    write(root, {"chops-lsp.toml": uncommented})
    assert run(root, "eval", "--stage", "keyword").exit_code == 0
    assert run_json(root, "init")["written"] == []
    assert (root / "chops-lsp.toml").read_text() == uncommented


@pytest.mark.parametrize("flags", [[], ["--ranking", "classic"]])
def test_eval_passes_after_init(root, flags):
    twins = {f"{name}/start.md": page("Getting started", f"Use {name}.") for name in "ab"}
    write(root, {**KEYWORD, **twins, "c.md": page("Getting Started!"), "d.md": page("Kettles")})
    assert run(root, "init", *flags).exit_code == run(root, "eval", *flags).exit_code == 0


def test_only_init_and_fetch_write_in_the_workspace(site):
    before = sorted(site.rglob("*"))
    for arguments in (["search", "water"], ["eval"], ["check"], ["pages"], ["calibrate"]):
        run(site, *arguments)
    assert sorted(site.rglob("*")) == before


def test_the_schema_and_the_completion_script():
    assert json_schema()["properties"].keys() == {*KEYS, *KNOBS}
    shipped = FIXTURES.parent / "editors/vscode/schemas/chops-lsp.json"
    assert json.loads(shipped.read_text()) == json_schema()
    assert "_CHOPS_LSP_COMPLETE" in CliRunner().invoke(cli, ["completion", "zsh"]).stdout


def test_help_imports_no_heavy_library():
    line = [sys.executable, "-X", "importtime", "-m", "chops_lsp", "--help"]
    imported = subprocess.run(line, capture_output=True, text=True, check=True).stderr
    assert not any(name in imported for name in ("numpy", "pygls", "onnxruntime", "tokenizers"))
