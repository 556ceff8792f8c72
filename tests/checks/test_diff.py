"""`diff` sorts the answers that a change loses, and labels follow the answers that only moved."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chops_engine import open_site
from support import KEYWORD, cases, commit, git, page, run, run_json, write

QUERIES = "fixtures/queries.toml"
BOIL = "Fill it to the line, close the lid and wait for the click of the switch."
DESCALE = "Soak the element in vinegar overnight, then rinse away the limescale twice."
FILTER = "Pull the mesh out of the spout and brush it gently under a running tap."
SOUP = "Simmer soup slowly on a low flame, and stir it from time to time."
KETTLES = f"{BOIL}\n\n## Descaling\n\n{DESCALE}\n\n## Spout filter\n\n{FILTER}"
WITHOUT_DESCALING = f"{BOIL}\n\n## Spout filter\n\n{FILTER}"
SITE = {
    **KEYWORD,
    "mkdocs.yml": "site_name: Kitchen\n",
    "docs/kettles.md": page("Kettles", KETTLES),
    "docs/pots.md": page("Pots", f"{SOUP}\n\n## Notes\n\n- `max_heat`: the top of the dial."),
    "docs/pans.md": page(
        "Pans", "Fry eggs in butter.\n\n## Notes\n\nSee the [boiler](kettles.md)."
    ),
}
RIVAL = {"docs/sale.md": page("Descaling", "Descaling offers. Buy our descaling kit today.")}


@pytest.fixture
def site(root):
    commit(write(root, SITE))
    return root


def changes(site):
    result = run(site, "diff", "HEAD", "--json")
    report = run_json(site, "diff", "HEAD")
    assert result.exit_code == (not report["passed"])
    assert report["passed"] == all(change["status"] != "buried" for change in report["changes"])
    return {c["q"]: (c["status"], c["was"], c["now"]) for c in report["changes"]}


def test_an_ordinary_edit_changes_nothing(site):
    write(site, {"docs/kettles.md": page("Kettles", KETTLES.replace("gently", "with care"))})
    assert changes(site) == {}
    assert "no answer is lost" in run(site, "diff", "HEAD").stderr


def test_only_the_queries_that_a_change_can_affect_are_run(site):
    assert run_json(site, "diff", "HEAD")["queries"] == 0
    write(site, RIVAL)
    assert run_json(site, "diff", "HEAD")["queries"] == 1


def test_a_renamed_page_has_moved_and_needs_a_redirect_until_it_has_one(site):
    git(site, "mv", "docs/kettles.md", "docs/boilers.md")
    assert changes(site)["Descaling"] == ("moved", "docs/kettles.md", "docs/boilers.md")
    (redirect,) = run_json(site, "diff", "HEAD")["redirects"]
    assert (redirect["old_url"], redirect["new_url"]) == ("/kettles/", "/boilers/")
    assert '"kettles.md": "boilers.md"' in redirect["how"]
    plugin = "plugins:\n- redirects:\n    redirect_maps:\n      kettles.md: boilers.md\n"
    write(site, {"mkdocs.yml": SITE["mkdocs.yml"] + plugin})
    assert run_json(site, "diff", "HEAD")["redirects"] == []


def test_a_section_that_becomes_a_page_has_moved(site):
    care = page("Descaling", DESCALE.replace("twice", "three times"))
    write(site, {"docs/kettles.md": page("Kettles", WITHOUT_DESCALING), "docs/care.md": care})
    assert changes(site) == {"Descaling": ("moved", "docs/kettles.md", "docs/care.md")}
    assert run_json(site, "diff", "HEAD")["redirects"] == []


def test_a_page_that_is_merged_into_another_has_moved(site):
    (site / "docs/kettles.md").unlink()
    write(site, {"docs/pans.md": SITE["docs/pans.md"] + f"\n## Kettles\n\n{KETTLES}\n"})
    assert changes(site)["Kettles"] == ("moved", "docs/kettles.md", "docs/pans.md")
    assert run_json(site, "diff", "HEAD")["redirects"][0]["new_url"] == "/pans/"


def test_deleted_text_and_a_renamed_option_are_removed(site):
    pots = SITE["docs/pots.md"].replace("max_heat", "ceiling")
    write(site, {"docs/kettles.md": page("Kettles", WITHOUT_DESCALING), "docs/pots.md": pots})
    assert changes(site) == {
        "Descaling": ("removed", "docs/kettles.md", None),
        "max_heat": ("removed", "docs/pots.md", None),
    }


@pytest.mark.parametrize(
    ("files", "now", "why"),
    [
        (RIVAL, "docs/sale.md", "docs/sale.md is new"),
        ({"docs/pans.md": page("Descaling", "Descaling pans.")}, "docs/pans.md", "gained"),
        (
            {"docs/kettles.md": page("Kettles", KETTLES.replace("Descaling", "Care"))},
            None,
            "no longer occurs",
        ),
        ({"mkdocs.yml": "site_name: K\nexclude_docs: kettles.md\n"}, None, "left out of search"),
        ({"chops-lsp.toml": 'stage = "keyword"\nexclude = ["kettles.md"]'}, None, "left out"),
    ],
)
def test_text_that_is_there_but_not_found_is_buried(site, files, now, why):
    write(site, files)
    assert changes(site)["Descaling"] == ("buried", "docs/kettles.md", now)
    assert why in run(site, "diff", "HEAD").stdout


def test_a_move_does_not_excuse_a_burial(site):
    git(site, "mv", "docs/kettles.md", "docs/boilers.md")
    write(site, RIVAL)
    assert changes(site)["Descaling"] == ("buried", "docs/kettles.md", "docs/sale.md")


def test_no_page_has_a_claim_to_a_stock_heading(site):
    write(site, {"docs/notes.md": page("Notes", "Notes on notes.")})
    assert changes(site) == {}


def test_a_case_settles_which_page_should_win(site):
    write(site, RIVAL | {QUERIES: cases(("descaling", "docs/kettles.md"))})
    assert "Descaling" in changes(site)
    write(site, {QUERIES: cases(("descaling", "docs/sale.md"))})
    assert changes(site) == {}


def test_only_a_rule_that_names_the_code_accepts_a_burial(site):
    config = KEYWORD["chops-lsp.toml"]
    write(site, RIVAL | {"chops-lsp.toml": config + 'ignore = [{ path = "docs/" }]'})
    assert "Descaling" in changes(site)
    write(site, {"chops-lsp.toml": config + 'ignore = [{ code = "buried", path = "kettles.md" }]'})
    assert changes(site) == {}


def test_a_comment_keeps_text_as_text(root):
    name = "@admin <img src=x> #12"
    commit(write(root, SITE | {"docs/odd.md": page(name, "Whisk the cream until it stands.")}))
    (root / "docs/odd.md").unlink()
    comment = run(root, "diff", "HEAD", "--format", "markdown").stdout
    assert comment.startswith("### ✅") and "**removed**" in comment
    assert not any(live in comment for live in ("@admin", " <img", "#12"))


def test_what_was_not_compared_has_not_passed(root):
    commit(write(root, KEYWORD))
    write(root, SITE)
    for ref, cause in ("HEAD", "none of this site's pages"), ("nope", "no commit 'nope'"):
        assert run(root, "diff", ref).exit_code == 2
        report = run_json(root, "diff", ref)
        assert not report["passed"] and cause in report["error"]


def test_a_rival_buries_a_page_at_the_default_stage(sample):
    commit(sample)
    title = "Roll back a release"
    rival = f'+++\ntitle = "{title}"\n+++\n\nSoon you can roll back a release from your phone.\n'
    path = sample / "content/guides/roll-back-a-release.md"
    write(sample, {"content/news.md": rival})
    path.write_text(path.read_text().replace(title, "Operations"))
    assert changes(sample)[title][::2] == ("buried", "content/news.md")


SPLIT = {
    "docs/kettles.md": page("Kettles", WITHOUT_DESCALING),
    "docs/care.md": page("Care", f"Dust it.\n\n## Hard water\n\n{DESCALE}"),
}
MERGED = {"docs/kettles.md": None, "docs/pans.md": f"{SITE['docs/pans.md']}\n## Tea\n\n{KETTLES}"}
RENAMED = {"docs/kettles.md": None, "docs/tea/boilers.md": SITE["docs/kettles.md"]}
REHEADED = {"docs/kettles.md": page("Kettles", KETTLES.replace("Descaling", "Hard water"))}


def restructure(root, entry, files):
    commit(write(root, SITE | {QUERIES: "# Ours.\n" + cases(("limescale", entry, "/pots/"))}))
    for path in (path for path, text in files.items() if text is None):
        (root / path).unlink()
    write(root, {path: text for path, text in files.items() if text})
    found = run_json(root, "check")["findings"]
    return [f for f in found if f["code"] in ("eval-moved", "eval-regression")]


@pytest.mark.parametrize(
    ("entry", "files", "story", "new_entry"),
    [
        ("/kettles/", SPLIT, "moved from docs/kettles.md to docs/care.md", "/care/"),
        ("/kettles/#descaling", SPLIT, "to docs/care.md#hard-water", "/care/#hard-water"),
        ("docs/kettles.md", MERGED, "was merged into docs/pans.md", "docs/pans.md"),
        ("/kettles/", RENAMED, "has moved to docs/tea/boilers.md", "/tea/boilers/"),
        ("/kettles/#descaling", REHEADED, "kettles.md#hard-water", "/kettles/#hard-water"),
    ],
)
def test_a_label_follows_its_answer(root, entry, files, story, new_entry):
    (finding,) = restructure(root, entry, files)
    assert (finding["code"], finding["path"]) == ("eval-moved", QUERIES)
    assert story in finding["message"]
    assert run(root, "eval", "--against", "HEAD").exit_code == 1
    run(root, "check", "--fix")
    assert (root / QUERIES).read_text() == "# Ours.\n" + cases(("limescale", new_entry, "/pots/"))
    assert run(root, "eval", "--against", "HEAD").exit_code == 0
    assert run_json(root, "check", "--fix")["fixed"] == []


@pytest.mark.parametrize(
    "files",
    [
        {"docs/copy.md": page("Limescale", DESCALE)},
        SPLIT | {"docs/care.md": page("Care", "We no longer give advice on limescale.")},
        SPLIT | {"docs/sale.md": page("Limescale", "Limescale, limescale.")},
        {"docs/kettles.md": None, "docs/new.md": page("Kettles", "Limescale: coming soon.")},
        {
            "docs/kettles.md": page("Kettles", BOIL),
            "docs/care.md": page("Care", f"{FILTER} No limescale."),
        },
    ],
    ids=["copied", "replaced", "moved and buried", "renamed and gutted", "another part moved"],
)
def test_a_label_does_not_follow_a_rival(root, files):
    assert {finding["code"] for finding in restructure(root, "/kettles/", files)} == {
        "eval-regression"
    }
    run(root, "check", "--fix")
    assert run(root, "eval", "--against", "HEAD").exit_code == 1


WORDS = st.lists(st.sampled_from((BOIL + DESCALE).lower().split()), min_size=1, max_size=2)
NAMES = WORDS.map(" ".join)
PAGES = st.builds(
    lambda title, heading, text: page(title, f"## {heading}\n\n{text}"),
    NAMES,
    NAMES,
    st.sampled_from([BOIL, DESCALE, FILTER, SOUP]),
)
PATHS = st.sampled_from(["a.md", "b.md", "c.md", "d.md"])


@settings(max_examples=30)
@given(st.dictionaries(PATHS, PAGES, min_size=2), st.dictionaries(PATHS, PAGES, max_size=2))
def test_running_only_the_exposed_queries_misses_no_burial(before, edits):
    def buried(site):
        return [change for change in site.diff("HEAD").changes if change.status == "buried"]

    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        commit(write(Path(folder), KEYWORD | before))
        with open_site(write(Path(folder), edits)) as site:
            found = buried(site)
            patch.setattr("chops_engine.api.diffing.exposed", lambda claims, *_: claims.values())
            assert found == buried(site)
