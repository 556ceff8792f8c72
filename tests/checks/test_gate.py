"""A gate is green only when it has checked."""

import json
import os
from xml.etree import ElementTree

import pytest
import yaml

from support import FIXTURES, KEYWORD, cases, commit, page, run, run_json, write

QUERIES, KNOWN = "fixtures/queries.toml", "fixtures/known-failures.toml"
KETTLES = (
    "Boil water.\n\n## Descaling\n\nLimescale.\n\n### Vinegar\n\nAcid.\n\n## Storage\n\nShelf."
)
SITE = {
    **KEYWORD,
    "mkdocs.yml": "site_name: Kitchen\n",
    "docs/kettles.md": page("Kettles", KETTLES),
    "docs/pots.md": page("Pots", "Simmer soup."),
    QUERIES: cases(("limescale", "/kettles/"), ("soup", "/pots/")),
}
FORMS = [
    [],
    ["--fail-under", 0],
    ["--against", "HEAD"],
    ["--kind", "exact"],
    ["--coverage"],
    ["--ranking", "classic", "--sweep-rrf-k", 2],
    ["--format", "github"],
    ["--format", "junit"],
    ["--format", "markdown"],
    ["--json"],
]
UNCHECKED = {
    "querys.toml": {"chops-lsp.toml": 'stage = "keyword"\nqueries = "fixtures/querys.toml"'},
    "known failures never gate": {QUERIES: "# None yet.\n"},
    "mkdocs.yml": {"mkdocs.yml": "site_name: [x"},
    "no searchable pages": {"chops-lsp.toml": 'stage = "keyword"\nexclude = ["*.md"]'},
    "has no 'q'": {QUERIES: SITE[QUERIES] + "\n[[query]]\nexpect = []\n"},
}


@pytest.fixture
def site(root):
    return write(root, SITE)


def codes(site, *flags):
    return [(f["path"], f["code"]) for f in run_json(site, "check", *flags)["findings"]]


@pytest.mark.parametrize("cause", UNCHECKED)
def test_no_form_of_eval_passes_what_it_could_not_check(site, cause):
    commit(write(site, {KNOWN: cases(("soup", "/pots/"))} | UNCHECKED[cause]))
    for form in FORMS:
        result = run(site, "eval", *form)
        assert result.exit_code == 2 and cause in result.stderr, form
    assert run_json(site, "eval")["passed"] is False
    junit = ElementTree.fromstring(run(site, "eval", "--format", "junit").stdout_bytes)
    assert junit.get("failures") == "1"
    assert run(site, "eval", "--format", "markdown").stdout.startswith("### ❌")


@pytest.mark.parametrize("cause", ["mkdocs.yml", "no searchable pages"])
def test_check_does_not_pass_a_site_that_it_could_not_read(site, cause):
    result = run(write(site, UNCHECKED[cause]), "check")
    assert result.exit_code == 2 and cause in result.output
    assert run_json(site, "check")["passed"] is False
    assert b'failures="0"' not in run(site, "check", "--format", "junit").stdout_bytes


def test_check_points_at_a_queries_file_that_is_not_there(site):
    (finding,) = run_json(write(site, UNCHECKED["querys.toml"]), "check")["findings"]
    assert (finding["path"], finding["line"], finding["severity"]) == ("chops-lsp.toml", 2, "error")


def test_a_kind_is_never_a_workflow_command(site):
    write(site, {QUERIES: SITE[QUERIES].replace("exact", " ::error::x ##[error]y")})
    output = run(site, "eval", "--format", "github").stdout
    assert "error" in output and "::" not in output and "##[" not in output


def test_a_comment_carries_text_as_text(site):
    commit(write(site, {QUERIES: cases(("soup @team #1 <b>[x](y)", "/pots/"))}))
    write(site, {"docs/pots.md": page("Pots", "Nothing.")})
    result = run(site, "eval", "--against", "HEAD", "--format", "markdown", "--min-relevance", 0)
    assert result.exit_code == 1 and "1 regression" in result.stdout.splitlines()[0]
    assert not any(raw in result.stdout for raw in ("@team", "#1", "<b>", "[x]("))


def test_git_says_why_it_refuses_a_repository(site, monkeypatch):
    commit(site)
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    result = run(site, "eval", "--against", "HEAD")
    assert result.exit_code == 2
    assert "dubious ownership" in result.stderr and "safe.directory" in result.stderr


def test_the_hooks_run_whatever_was_changed():
    hooks = yaml.safe_load((FIXTURES.parent / ".pre-commit-hooks.yaml").read_text())
    assert {hook["always_run"] for hook in hooks} == {True}


@pytest.mark.parametrize(
    ("q", "expect", "verdict"),
    [
        ("limescale", "/kettles/#descaling", "pass"),
        ("acid", "docs/kettles.md#descaling", "pass"),
        ("acid", "/kettles/#vinegar", "pass"),
        ("limescale", "/kettles/#vinegar", "top3"),
        ("shelf", "/kettles/#descaling", "top3"),
        ("shelf", "/kettles/#nonexistent", "top3"),
        ("shelf", "/kettles/#", "pass"),
    ],
)
def test_an_anchor_passes_when_its_section_or_one_inside_leads(site, q, expect, verdict):
    report = run_json(write(site, {QUERIES: cases((q, expect))}), "eval")
    assert (report["cases"][0]["verdict"], report["passed"]) == (verdict, verdict == "pass")
    assert ((QUERIES, "unknown-page") in codes(site)) == ("nonexistent" in expect)


def test_recall_by_traffic_counts_searches(site):
    counted = (
        cases(("soup", "/pots/")) + 'count = "30"\n' + cases(("shelf", "/pots/")) + "count = 10\n"
    )
    report = run_json(write(site, {QUERIES: counted}), "eval")
    assert report["recall_by_traffic"] == {"cases": 40, "first": 30, "top3": 30}
    assert [case["count"] for case in report["cases"]] == [30, 10]
    assert "75% 30/40" in run(site, "eval").stdout
    write(site, {QUERIES: cases(("soup", "/pots/")) + 'count = "many"\n'})
    assert f"{QUERIES}:5: 'count' must be a whole number" in run(site, "eval").stderr


@pytest.mark.parametrize("kind", ["exact", "keywords"])
def test_a_case_that_passes_without_its_exact_term_is_a_warning(site, kind):
    case = cases(("soup --max-heat", "/pots/")).replace("exact", kind)
    commit(write(site, {QUERIES: case, "docs/pots.md": page("Pots", "Soup on --max-heat.")}))
    assert codes(site) == []
    write(site, {"docs/pots.md": page("Pots", "Soup on stove.--max-heat=9.")})
    assert codes(site) == []
    write(site, {"docs/pots.md": page("Pots", "Soup on max heat.")})
    assert codes(site) == [(QUERIES, "eval-term-gone")]
    result = run(site, "eval", "--against", "HEAD")
    assert result.exit_code == 0 and "--max-heat" in result.stderr


@pytest.mark.parametrize(
    ("rules", "left"),
    [
        (
            ["missing-tags"],
            {("docs/old/a.md", "missing-description"), ("docs/b.md", "missing-description")},
        ),
        (
            [{"path": "docs/old/"}],
            {("docs/b.md", "missing-description"), ("docs/b.md", "missing-tags")},
        ),
        (
            [
                {"code": ["missing-tags", "missing-description"], "path": ["*.md", "!a.md"]},
                "missing-tags",
            ],
            {("docs/old/a.md", "missing-description")},
        ),
    ],
)
def test_ignore_silences_by_code_and_by_path(site, rules, left):
    config = f'stage = "keyword"\nrequire = ["description", "tags"]\nignore = {json.dumps(rules)}'
    write(
        site,
        {
            "chops-lsp.toml": config.replace('": ', '" = '),
            "docs/old/a.md": "# A",
            "docs/b.md": "# B",
        },
    )
    assert set(codes(site)) == left


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ('ignore = ["missing-tag"]', "the nearest is 'missing-tags'"),
        ('ignore = ["bad-config"]', "cannot silence"),
        ("[[ignore]]\npath = []", "empty entry"),
        ('[[ignore]]\npaths = "a"', "has no key 'paths'"),
        ('[export]\nstage = "contextual"', "takes the stage keyword or static"),
    ],
)
def test_a_bad_table_is_refused(site, config, message):
    result = run(write(site, {"chops-lsp.toml": config}), "check")
    assert result.exit_code == 2 and message in result.stdout


def test_an_export_table_judges_at_the_visitors_stage(site, tiny_model):
    model = f"model = {json.dumps(str(tiny_model))}\n"
    assert (
        run_json(write(site, {"chops-lsp.toml": model + "[export]"}), "eval")["stage"] == "static"
    )
    write(site, {"chops-lsp.toml": model + '[export]\nstage = "keyword"'})
    assert run_json(site, "eval")["stage"] == "keyword"
    assert run_json(site, "eval", "--stage", "static")["stage"] == "static"


def test_check_against_shows_only_what_is_new(site):
    old = cases(("shelf", "/pots/"), ("acid", "/nowhere/"), ("soup", "/pots/"))
    commit(write(site, {"docs/a.md": page("A", description=None), QUERIES: old}))
    assert len(codes(site)) == 3
    (site / "docs/a.md").rename(site / "docs/moved.md")
    write(site, {QUERIES: "# Lines move.\n\n" + old})
    result = run(site, "check", "--against", "HEAD")
    assert result.exit_code == 0 and "besides 3 from before" in result.stderr
    write(
        site,
        {
            "docs/b.md": page("B", description=None),
            QUERIES: old + cases(("boil", "/pots/"), ("x", "/no/")),
        },
    )
    assert codes(site, "--against", "HEAD") == [
        ("docs/b.md", "missing-description"),
        (QUERIES, "eval-failure"),
        (QUERIES, "unknown-page"),
    ]
    assert run(site, "check", "--against", "nothing").exit_code == 2
