"""`suggest` and `check --fix`, as a user runs them."""

import subprocess

import pytest

from support import KEYWORD, cases, page, run, run_json, write

QUERIES, KNOWN = "fixtures/queries.toml", "fixtures/known-failures.toml"
SITE = {
    **KEYWORD,
    "rollback.md": page("Rollbacks", "Return a deploy to an earlier release."),
    "deploy.md": page("Deploy", "Ship a release.\n\n## Regions\n\nEurope.\n\n## Limits\n\nTen."),
    "billing.md": page("Billing", "Invoices come monthly.", tags=["money"]),
    QUERIES: cases(("deploy", "deploy.md")),
}


def texts(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def added(diff):
    return [line[1:] for line in diff.splitlines() if line[:1] == "+" and line[:3] != "+++"]


def test_the_missing_word_alone_is_proposed_then_applied_once(root):
    before = texts(write(root, {**SITE, KNOWN: cases(("how to undo a deploy", "rollback.md"))}))
    (suggestion,) = run_json(root, "suggest")["suggestions"]
    assert (suggestion["q"], suggestion["path"]) == ("how to undo a deploy", "rollback.md")
    assert added(suggestion["diff"]) == ['keywords: ["undo"]']
    assert texts(root) == before

    assert run_json(root, "suggest", "--apply")["written"] == ["rollback.md"]
    for wording in ("how to undo a deploy", "undo my last release"):
        assert run_json(root, "search", wording)["results"][0]["path"] == "rollback.md"
    after = texts(root)
    assert "Nothing to mend" in run(root, "suggest", "--apply").stderr
    assert texts(root) == after


def test_edits_to_one_page_add_up_and_keep_its_bytes(root):
    source = "\ufeff" + SITE["rollback.md"].replace("\n", "\r\n")
    wanted = cases(("undo", "rollback.md"), ("revert", "/rollback/"))
    write(root, {**SITE, "rollback.md": source, "wanted.toml": wanted})
    run(root, "suggest", "--apply", "--queries", root / "wanted.toml")
    mended = source.replace("]\r\n---", ']\r\nkeywords: ["undo", "revert"]\r\n---')
    assert (root / "rollback.md").read_bytes().decode() == mended


def test_no_edit_breaks_another_case(root):
    write(root, {**SITE, QUERIES: cases(("invoices", "billing.md"))})
    found = run_json(root, "suggest", "invoices", "rollback.md", "--apply")
    assert (found["suggestions"], found["written"]) == ([], [])
    assert [(left["reason"], left["message"]) for left in found["unmended"]] == [
        ("conflict", "Every edit that wins would break “invoices”.")
    ]


def test_a_case_that_expects_a_section_gets_its_words_there(root):
    write(root, {**SITE, QUERIES: cases(("deploy quota", "deploy.md#limits"))})
    assert run(root, "eval").exit_code == 1
    run(root, "suggest", "--apply")
    assert "## Limits\n\nRelated terms: *quota*.\n\nTen." in (root / "deploy.md").read_text()
    assert run(root, "eval").exit_code == 0


@pytest.mark.parametrize(
    ("files", "path", "lines"),
    [
        (
            {"zola.toml": 'base_url = "/"', "content/a.md": '+++\ntitle = "A"\n+++\nText.\n'},
            "content/a.md",
            ["[extra]", 'keywords = ["undo"]'],
        ),
        (
            {"book.toml": "[book]", "src/SUMMARY.md": "[A](a.md)", "src/a.md": "# A\nText.\n"},
            "src/a.md",
            ["Related terms: *undo*."],
        ),
    ],
)
def test_an_edit_suits_the_generator(root, files, path, lines):
    (suggestion,) = run_json(write(root, KEYWORD | files), "suggest", "undo", path)["suggestions"]
    assert list(filter(None, added(suggestion["diff"]))) == lines


def test_the_classic_ranker_gets_the_word_in_the_description(root, real_model):
    write(root, {**SITE, "chops-lsp.toml": 'ranking = "classic"\nstage = "keyword"\n'})
    (suggestion,) = run_json(root, "suggest", "undo", "rollback.md")["suggestions"]
    assert added(suggestion["diff"]) == ['description: "About Rollbacks (undo)."']


def test_a_query_on_another_subject_needs_a_new_page(root, real_model):
    write(root, {**SITE, "chops-lsp.toml": 'stage = "static"\n'})
    found = run_json(root, "suggest", "sourdough bread recipe", "rollback.md")
    assert found["suggestions"] == []
    assert "needs a new page" in found["unmended"][0]["message"]


def test_cases_that_no_edit_can_mend_say_why(root):
    suite = cases(("deploy",), ("undo", "gone.md"), ("quota", "deploy.md#nowhere"))
    left = run_json(write(root, {**SITE, KNOWN: suite}), "suggest")["unmended"]
    assert [each["reason"] for each in left] == ["no-edit", "unknown-page", "unknown-page"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["undo"], "name the page"),
        (["undo", "rolback.md"], "The nearest is rollback.md"),
        (["undo", "deploy.md#limit"], "has no section"),
        ([" ", "deploy.md"], "a query must have"),
    ],
)
def test_bad_arguments_are_named(root, arguments, message):
    result = run(write(root, SITE), "suggest", *arguments)
    assert result.exit_code == 2 and message in result.stderr


REFUNDS = "Refunds return money to a card within five working days."
UNFIXED = {
    **SITE,
    "refunds.md": f"---\ntitle: Refunds # Keep me\n---\n\t\n{REFUNDS}\n",
    "zrefunds.md": f"---\ntitle: Refunds again\ntags: [money]\n---\n{REFUNDS}\n",
    QUERIES: cases(("regions europe", "old/deploy.md#regions")),
}


def test_fix_writes_what_diff_showed_and_then_nothing(root, tmp_path):
    before = texts(write(root, UNFIXED))
    shown = run(root, "check", "--fix", "--diff")
    assert shown.exit_code == 1 and texts(root) == before
    patched = write(tmp_path / "patched", UNFIXED)
    subprocess.run(["git", "apply"], cwd=patched, input=shown.stdout.encode(), check=True)

    report = run_json(root, "check", "--fix")
    assert [(f["path"], f["code"]) for f in report["fixed"]] == [
        (QUERIES, "unknown-page"),
        ("refunds.md", "missing-description"),
        ("refunds.md", "missing-tags"),
    ]
    # Its draft would be a duplicate.
    assert [(f["path"], f["code"]) for f in report["findings"]] == [
        ("zrefunds.md", "missing-description")
    ]
    assert (root / QUERIES).read_text() == cases(("regions europe", "deploy.md#regions"))
    assert all((root / path).read_bytes() == (patched / path).read_bytes() for path in UNFIXED)
    after = texts(root)
    assert run_json(root, "check", "--fix")["fixed"] == [] and texts(root) == after


def test_a_fix_that_would_break_a_case_is_withheld(root):
    files = {
        "a.md": page(
            "Money", "Money is what refunds return to a card.", description=None, tags=None
        ),
        "b.md": page("Money matters", "Notes.", tags=None),
        QUERIES: cases(("tag:money", "billing.md"), ("tag:money card",)),
    }
    report = run_json(write(root, SITE | files), "check", "--fix")
    assert ("a.md", "missing-tags") in [(f["path"], f["code"]) for f in report["withheld"]]
    assert ("a.md", "missing-description") in [(f["path"], f["code"]) for f in report["fixed"]]
    assert run(root, "eval").exit_code == 0


def test_fix_leaves_a_label_that_only_resembles_a_page(root):
    write(root, {**SITE, QUERIES: cases(("deploy", "deploys.md"))})
    assert run_json(root, "check", "--fix")["fixed"] == []


def test_a_paraphrase_that_shares_no_word_with_its_page_is_mended(sample):
    found = run_json(sample, "suggest", "my credentials were exposed", "/guides/rotate-api-keys/")
    assert found["unmended"] == []
