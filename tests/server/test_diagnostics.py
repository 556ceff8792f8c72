import pytest
from lsprotocol import types

from editor import editing
from support import KEYWORD, cases, commit, git, page, run, run_json, write

QUERIES, KNOWN = "fixtures/queries.toml", "fixtures/known-failures.toml"
KETTLES = page("Kettles", "Boil water.\n\n## Descaling\n\nUse vinegar on limescale.")
POTS = page("Pots", "Simmer soup.\n\nDry them well.")
SITE = {
    **KEYWORD,
    "kettles.md": KETTLES,
    "pots.md": POTS,
    QUERIES: cases(("limescale", "kettles.md")),
}
BROKEN = KETTLES.replace("limescale", "deposits")


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("pots.md", page("Pots", description=" "), {"pots.md": ["missing-description"]}),
        ("pots.md", page("Pots", tags=[]), {"pots.md": ["missing-tags"]}),
        ("pots.md", "---\ntitle: A: B\n---\nSoup.", {"pots.md": ["bad-front-matter"]}),
        (
            "pots.md",
            page("Kettles", description="Other."),
            {"pots.md": ["duplicate-title"], "kettles.md": ["duplicate-title"]},
        ),
        (
            "pots.md",
            page("Pots", description="About Kettles."),
            {"pots.md": ["duplicate-description"], "kettles.md": ["duplicate-description"]},
        ),
        (QUERIES, "[[query]]\nq = 3\nexpect = []\n", {QUERIES: ["bad-queries"]}),
        (QUERIES, cases(("limescale", "kettle.md")), {QUERIES: ["unknown-page"]}),
        (QUERIES, cases(("limescale", "pots.md")), {QUERIES: ["eval-failure"]}),
        (KNOWN, cases(("soup", "pots.md")), {KNOWN: ["eval-fixed"]}),
        ("chops-lsp.toml", 'stage = "keyword"\nrankng = 1\n', {"chops-lsp.toml": ["bad-config"]}),
    ],
)
async def test_a_diagnostic_follows_the_unsaved_buffer(root, path, text, expected):
    write(root, {KNOWN: "# None yet.\n", **SITE})
    async with editing(root) as editor:
        assert editor.codes() == {}
        await editor.open(path)
        await editor.edit(path, text)
        assert editor.codes() == expected
        assert {d.source for d in editor.diagnostics(path)} == {"chops"}
        assert await editor.search("vinegar") == ["kettles.md"]
        await editor.close(path)
        assert editor.codes() == {}


async def test_an_unreadable_page_is_reported_until_it_is_mended(root):
    write(root, {**SITE, "latin.md": "Line one\ncafé".encode("latin-1")})
    async with editing(root) as editor:
        (diagnostic,) = editor.diagnostics("latin.md")
        assert (diagnostic.code, diagnostic.range.start.line) == ("unreadable-page", 1)
        await editor.save("latin.md", page("Café"))
        assert editor.codes() == {}


async def test_a_tie_is_a_fragile_pass(root):
    twins = {f"{name}.md": page(name.upper(), "Some limescale.") for name in "ab"}
    async with editing(
        write(root, {**KEYWORD, **twins, QUERIES: cases(("limescale", "a.md"))})
    ) as editor:
        assert editor.codes() == {QUERIES: ["eval-fragile"]}
        await editor.save("b.md", page("B", "Nothing alike."))
        assert editor.codes() == {}


async def test_the_story_of_a_regression(sample):
    path = "content/reference/lockfile.md"
    commit(sample)
    sound = (sample / path).read_text()
    harmed = sound.replace("frozen_digest", "checksum")
    async with editing(sample) as editor:
        at_rest = editor.codes()
        await editor.open(path)
        await editor.edit(path, harmed)
        (on_case,), (on_page,) = (editor.diagnostics(p, "eval-regression") for p in (QUERIES, path))
        assert on_page.severity == types.DiagnosticSeverity.Error
        assert "'frozen_digest' no longer occurs here; was 1st, now " in on_page.message
        assert f"no longer occurs in {path}" in on_case.message
        assert on_case.related_information[0].location.uri == editor.uri(path)
        assert on_page.related_information[0].location.uri == editor.uri(QUERIES)
        assert "**Fails** “frozen_digest”" in await editor.hover(QUERIES, on_case.range.start.line)
        assert "regressed" in (await editor.lenses(QUERIES))[0]
        subject = {"uri": editor.uri(QUERIES), "query": "frozen_digest"}
        assert "no longer occurs" in (await editor.request("chops/explain", subject)).markdown
        await editor.edit(path, sound)
        assert editor.codes() == at_rest
        await editor.edit(path, harmed)
        await editor.save(path, harmed)

    async with editing(sample) as editor:
        (again,) = editor.diagnostics(QUERIES, "eval-regression")
        assert again.message == on_case.message
        result = run(sample, "eval", "--against", "HEAD")
        assert result.exit_code == 1 and again.message in result.stdout
        published = {
            (editor.path_of(uri), d.range.start.line + 1, d.code, d.message)
            for uri, found in editor.client.diagnostics.items()
            for d in found
        }
        findings = run_json(sample, "check")["findings"]
        assert published == {(f["path"], f["line"], f["code"], f["message"]) for f in findings}
        await editor.save(path, sound)
        assert editor.codes() == at_rest
    assert run(sample, "eval", "--against", "HEAD").exit_code == 0
    assert git(sample, "status", "--porcelain") == ""


async def test_the_passage_that_took_first_place_is_marked(root):
    async with editing(write(root, SITE)) as editor:
        await editor.open("pots.md")
        text = POTS + "\n## Limescale\n\nLimescale, limescale everywhere.\n"
        await editor.edit("pots.md", text)
        assert editor.codes() == {
            p: ["eval-regression"] for p in (QUERIES, "kettles.md", "pots.md")
        }
        (on_winner,) = editor.diagnostics("pots.md")
        assert text.split("\n")[on_winner.range.start.line] == "Limescale, limescale everywhere."
        assert "this page gained 'limescale'" in on_winner.message
        assert "now 2nd behind pots.md" in editor.diagnostics("kettles.md")[0].message


async def test_deleting_an_expected_page_is_a_regression(root):
    async with editing(write(root, SITE)) as editor:
        (root / "kettles.md").unlink()
        await editor.until(
            lambda: editor.codes() == {QUERIES: ["eval-regression", "unknown-page"]}, 30
        )
        assert "kettles.md is gone" in editor.diagnostics(QUERIES, "eval-regression")[0].message


@pytest.mark.parametrize("place", ["top", "subfolder", "worktree"])
async def test_the_baseline_follows_commits_and_checkouts(root, place):
    site = write(root / "docs" if place == "subfolder" else root, SITE)
    commit(root)
    if place == "worktree":
        git(root, "worktree", "add", "-q", "-b", "other", site := root.parent / "tree")
    top = site if place == "worktree" else root
    write(site, {"kettles.md": BROKEN})
    regressed = {QUERIES: ["eval-regression"], "kettles.md": ["eval-regression"]}
    async with editing(site) as editor:
        assert editor.codes() == regressed
        commit(top)
        await editor.until(lambda: editor.codes() == {QUERIES: ["eval-failure"]}, 30)
        git(top, "reset", "-q", "--soft", "HEAD~")
        await editor.until(lambda: editor.codes() == regressed, 30)
        git(top, "checkout", "-qf", "HEAD")
        await editor.until(lambda: editor.codes() == {}, 30)


async def test_a_first_commit_becomes_the_baseline(root):
    async with editing(write(root, SITE)) as editor:
        await editor.save("kettles.md", BROKEN)
        assert editor.codes()[QUERIES] == ["eval-regression"]
        commit(root)
        await editor.until(lambda: editor.codes() == {QUERIES: ["eval-failure"]}, 30)


async def test_config_changes_apply_live(root):
    async with editing(write(root, {**SITE, "old/x.md": page("Old", "soup", tags=None)})) as editor:
        assert editor.codes() == {"old/x.md": ["missing-tags"]}
        write(root, {"chops-lsp.toml": 'stage = "keyword"\nexclude = ["old/"]\n'})
        await editor.comes_to_find("soup", ["pots.md"])
        await editor.save("chops-lsp.toml", "stage = \n")
        assert editor.codes() == {"chops-lsp.toml": ["bad-config"]}
        assert await editor.search("soup") == ["pots.md"]
        await editor.save("chops-lsp.toml", 'stage = "keyword"\nrequire = []\n')
        assert editor.codes() == {}
        assert len(await editor.search("soup")) == 2


async def test_a_config_that_the_site_inherits_applies_live(root):
    pages = {"docs/a.md": page("A", "soup"), "docs/b.md": page("B", "soup")}
    configs = {"mkdocs.yml": "INHERIT: shared/base.yml", "shared/base.yml": "exclude_docs: a.md"}
    async with editing(write(root, {**KEYWORD, **pages, **configs})) as editor:
        assert await editor.search("soup") == ["docs/b.md"]
        write(root, {"shared/base.yml": "exclude_docs: b.md"})
        await editor.comes_to_find("soup", ["docs/a.md"])


async def test_a_parent_config_outside_the_root_is_not_read(root, tmp_path_factory):
    outside = write(tmp_path_factory.mktemp("outside"), {"base.yml": "exclude_docs: a.md"})
    files = {"mkdocs.yml": f"INHERIT: {outside / 'base.yml'}", "docs/a.md": page("A", "soup")}
    async with editing(write(root, KEYWORD | files)) as editor:
        assert "outside the workspace" in (await editor.ready()).problem
        assert await editor.search("soup") == ["docs/a.md"]


async def test_a_flood_is_one_summary_and_the_open_pages(root):
    write(root, {**KEYWORD, **{f"{n:03}.md": page(f"P{n}", tags=None) for n in range(501)}})
    async with editing(root) as editor:
        (summary,) = [d for found in editor.client.diagnostics.values() for d in found]
        assert summary.message.startswith("501 pages")
        await editor.open("007.md")
        assert editor.codes()["007.md"] == ["missing-tags"]
        await editor.close("007.md")
        assert len(editor.codes()) == 1
    assert len(run_json(root, "check")["findings"]) == 501


@pytest.mark.parametrize(("encoding", "width"), [("utf-16", 12), ("utf-8", 15)])
async def test_ranges_count_in_the_agreed_encoding(root, encoding, width):
    text = "---\r\ntitle: 😀 é!\r\ndescription: x\r\ntags: [a]\r\n---\r\nLine\u2028break\r\n"
    write(root, {**KEYWORD, "a.md": text, "b.md": page("😀 é!")})
    async with editing(root, encoding=encoding) as editor:
        await editor.open("a.md")
        line = types.Range(types.Position(1, 0), types.Position(1, width))
        assert editor.diagnostics("a.md", "duplicate-title")[0].range == line
        hover = await editor.client.text_document_hover_async(
            types.HoverParams(**editor.at("a.md", 1, 10))
        )
        assert hover.range == line


async def test_diagnostics_are_sent_again_when_a_file_is_opened(root):
    async with editing(write(root, {**KEYWORD, "a.md": page("A", tags=None)})) as editor:
        editor.client.diagnostics.clear()
        await editor.open("a.md")
        assert editor.codes() == {"a.md": ["missing-tags"]}


async def test_an_export_table_has_the_editor_judge_at_the_visitors_stage(root, tiny_model):
    config = f"model = '{tiny_model}'\n\n[export]\n"
    async with editing(write(root, {**SITE, "chops-lsp.toml": config})) as editor:
        status = await editor.ready()
        assert (status.stage, status.cases.passing) == ("static", 1)
        await editor.save("chops-lsp.toml", config + 'stage = "keyword"\n')
        status = await editor.ready()
        assert (status.stage, status.cases.passing) == ("keyword", 1)
