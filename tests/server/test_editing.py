import re
import tomllib

import pyromark
import pytest
from lsprotocol import types

from chops_engine.pages.front_matter import split
from editor import apply_text_edits, editing
from support import KEYWORD, cases, commit, page, write

QUERIES, KNOWN = "fixtures/queries.toml", "fixtures/known-failures.toml"
SITE = {
    **KEYWORD,
    "guides/kettles.md": page("Kettles", "Use vinegar on limescale.", tags=["water", "care"]),
    "guides/pots.md": page("Pots", "Simmer soup.\n\n## Care\n\nDry them.", tags=["stove"]),
}
BODY = "\nA filter keeps the water in kettles free of scale. See below:\n"
line_ends = pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["lf", "crlf"])


async def test_hovers_explain_cases_and_titles_but_not_prose(root):
    write(root, {**SITE, QUERIES: cases(("soup limescale vinegar", "guides/pots.md"))})
    async with editing(root) as editor:
        on_case = await editor.hover(QUERIES, 1)
        assert on_case.startswith("**Fails** “soup limescale vinegar”: the expected page is ")
        assert "1. Kettles · guides/kettles.md" in on_case
        assert "Only **Kettles** has 'limescale' and 'vinegar'." in on_case
        assert "Pots: “Simmer soup.” (line 7)" in on_case
        assert "Kettles: “Use vinegar on limescale.” (line 7)" in on_case
        head, _, *groups, score = (
            [cell.strip() for cell in line.split("|")[2:-1]]
            for line in on_case.split("\n")
            if line.startswith("|")
        )
        assert head == ["Pots", "Kettles (1st)"]
        for side in (0, 1):
            assert sum(float(row[side]) for row in groups) == pytest.approx(float(score[side]))
        await editor.search("kettles")
        on_title = await editor.hover("guides/kettles.md", 1)
        assert "Last search, “kettles”: this page is **1st**" in on_title
        assert "Kettles” (line 2)" in on_title
        assert "soup limescale vinegar" in await editor.hover("guides/pots.md", 2)
        assert await editor.hover("guides/kettles.md", 6) is None


async def test_page_text_is_inert_in_hovers(root):
    title = "[x](command:evil) <img src=y> `z` https://example.org *bold* limescale"
    write(root, {**KEYWORD, "a.md": page(title), QUERIES: cases(("limescale", "a.md"))})
    async with editing(root) as editor:
        rendered = pyromark.html(await editor.hover(QUERIES, 1))
        assert not re.search("<a |<img|<em>bold", rendered)
        assert "[x](command:evil) &lt;img src=y&gt; `z` https://example.org *bold*" in rendered


async def test_lenses_give_verdicts_and_counts(root):
    suite = cases(("limescale", "guides/kettles.md"), ("soup", "guides/kettles.md"), ("zebra",))
    async with editing(write(root, {**SITE, QUERIES: suite})) as editor:
        first, second, third = await editor.lenses(QUERIES)
        assert first == "✓ pass · 1st"
        assert second == "✗ fail · not listed"
        assert third.startswith("✓ pass · finds nothing")
        assert await editor.lenses("guides/kettles.md") == ["✗ 1 of 2 queries pass"]
        assert await editor.lenses("guides/pots.md") == ["No labelled queries · add one"]


@line_ends
@pytest.mark.parametrize(
    "front",
    [
        "---\n# Keep me\ntitle: Filters  # and me\nweight: 3\n---\n",
        "---\ntitle: Filters\ndescription: ''  # and me\ntags:\n  # Keep me\nweight: 3\n---\n",
        '+++\n# Keep me\ntitle = "Filters"  # and me\nweight = 3\n\n[extra]\nx = 1\n+++\n',
        '+++\ntitle = "Filters"\ndescription = ""  # and me\n# Keep me\nweight = 3\n+++\n',
    ],
)
async def test_metadata_fixes_keep_the_rest_of_the_file(root, front, newline):
    write(root, {**SITE, "filters.md": (front + BODY).replace("\n", newline)})
    async with editing(root) as editor:
        await editor.fix("filters.md", "Add description")
        await editor.until(lambda: editor.codes() == {"filters.md": ["missing-tags"]}, 30)
        await editor.fix("filters.md", "Add tags")
        await editor.until(lambda: editor.codes() == {}, 30)
    text = editor.text("filters.md")
    assert set(re.findall("\r?\n", text)) == {newline}
    text = text.replace("\r\n", "\n")
    assert text.startswith(front[:3]) and text.endswith(BODY)
    assert "# Keep me" in text and "# and me" in text
    values = split(text).values
    assert values["description"] == "A filter keeps the water in kettles free of scale."
    assert values["tags"][0] == "water"
    assert [key for key in values if key in ("title", "weight")] == ["title", "weight"]


@line_ends
async def test_front_matter_is_created_in_the_sites_own_syntax(root, newline):
    config = 'base_url = "https://example.org"\ntaxonomies = [{ name = "tags" }]\n'
    body = f"# Filters\n{BODY}".replace("\n", newline)
    write(root, {**KEYWORD, "zola.toml": config, "content/filters.md": body})
    tagged = '+++\ntitle = "Other"\n[taxonomies]\ntags = ["filters"]\n+++\nText.\n'
    write(root, {"content/other.md": tagged})
    async with editing(root) as editor:
        await editor.fix("content/filters.md", "Create front matter with tags")
    text = editor.text("content/filters.md")
    assert text.endswith(body) and set(re.findall("\r?\n", text)) == {newline}
    assert tomllib.loads(text.split("+++")[1]) == {"taxonomies": {"tags": ["filters"]}}


@line_ends
async def test_a_case_moves_with_its_comments_and_back(root, newline):
    kept = "# About this file.\n\n" + cases(("limescale", "guides/kettles.md"))
    moved = (
        '# Why this matters.\n[[query]]\nq = "soup" # Note\nexpect = [\n  "guides/kettles.md",\n]\n'
    )
    write(root, {**SITE, QUERIES: f"{kept}\n{moved}".replace("\n", newline)})
    async with editing(root) as editor:
        await editor.fix(QUERIES, "Move to known failures", 9)
        assert (editor.text(QUERIES), editor.text(KNOWN)) == (kept.replace("\n", newline), moved)
        await editor.until(lambda: editor.codes() == {}, 30)
        await editor.fix(KNOWN, "Move to the gate", 2)
    assert editor.text(QUERIES).count("[[query]]") == 2
    assert tomllib.loads(editor.text(KNOWN)) == {}
    assert set(re.findall("\r?\n", editor.text(QUERIES))) == {newline}


@line_ends
async def test_a_stale_expect_is_mended_in_its_own_style(root, newline):
    suite = cases(("limescale", "/guide/kettle/", "guides/pot.md")).replace("\n", newline)
    async with editing(write(root, {**SITE, QUERIES: suite})) as editor:
        await editor.fix(QUERIES, "Change to /guides/kettles/", 2)
        await editor.fix(QUERIES, "Change to guides/pots.md", 2)
    mended = cases(("limescale", "/guides/kettles/", "guides/pots.md"))
    assert editor.text(QUERIES) == mended.replace("\n", newline)


async def test_a_query_is_recorded_in_a_new_file(root):
    async with editing(write(root, SITE)) as editor:
        for count, query in enumerate(['the "hard" water\\', "descale"], 1):
            await editor.command("chops.addQuery", uri=editor.uri("guides/kettles.md"), query=query)
            await editor.until(lambda count=count: len(editor.applied) == count)
    assert [
        (case["q"], case["expect"]) for case in tomllib.loads(editor.text(QUERIES))["query"]
    ] == [
        ('the "hard" water\\', ["guides/kettles.md"]),
        ("descale", ["guides/kettles.md"]),
    ]


@pytest.mark.parametrize(
    ("path", "typed", "label", "completed"),
    [
        (QUERIES, '[[query]]\nexpect = ["gui|"]', "guides/pots.md", 'expect = ["guides/pots.md"]'),
        (
            QUERIES,
            '[[query]]\nexpect = [\n  "/a/",\n  |\n]',
            "/guides/pots/",
            '  "/guides/pots/"\n]',
        ),
        (QUERIES, '[[query]]\nexpect = ["/guides/pots/#|"]', "/guides/pots/#care", '/#care"]'),
        ("new.md", "---\ntags: [care, wa|]\n---", "water", "tags: [care, water]"),
        ("new.md", "---\ntags:\n  - |\n---", "stove", "  - stove\n"),
        ("new.md", '+++\n[taxonomies]\ntags = ["😀", "|"]\n+++', "stove", '["😀", "stove"]'),
        ("new.md", "---\ntitle: |\n---", None, None),
        ("new.md", "---\ntitle: A\n---\ntags: |", None, None),
        (QUERIES, '[[query]]\nexpect = []\nq = "|"', None, None),
    ],
)
async def test_completion(root, path, typed, label, completed):
    before, _, after = typed.partition("|")
    async with editing(write(root, SITE)) as editor:
        await editor.open(path, before + after)
        column = len(before.rpartition("\n")[2].encode("utf-16-le")) // 2
        params = types.CompletionParams(**editor.at(path, before.count("\n"), column))
        result = await editor.client.text_document_completion_async(params)
    if label is None:
        assert result is None
    else:
        (item,) = [item for item in result.items if item.label == label]
        assert completed in apply_text_edits(before + after, [item.text_edit])


async def test_expect_leads_to_its_page_and_follows_a_rename(root):
    suite = cases(("limescale", "/guides/kettles/", "guides/pots.md"))
    async with editing(write(root, {**SITE, QUERIES: suite})) as editor:
        for column, path in ((14, "guides/kettles.md"), (36, "guides/pots.md")):
            params = types.DefinitionParams(**editor.at(QUERIES, 2, column))
            assert (await editor.client.text_document_definition_async(params)).uri == editor.uri(
                path
            )
        rename = types.FileRename(editor.uri("guides"), editor.uri("howto"))
        editor.apply(
            await editor.client.workspace_will_rename_files_async(types.RenameFilesParams([rename]))
        )
    assert editor.text(QUERIES) == cases(("limescale", "/howto/kettles/", "howto/pots.md"))


async def test_an_anchor_leads_to_its_section(root):
    async with editing(
        write(root, {**SITE, QUERIES: cases(("dry", "/guides/pots/#care"))})
    ) as editor:
        params = types.DefinitionParams(**editor.at(QUERIES, 2, 14))
        found = await editor.client.text_document_definition_async(params)
        assert editor.text("guides/pots.md").split("\n")[found.range.start.line] == "## Care"
        assert await editor.lenses("guides/pots.md") == ["✓ 1 of 1 query passes"]


@pytest.mark.parametrize(
    ("replace", "expect"),
    [(False, ["guides/pots.md", "guides/kettles.md"]), (True, ["guides/kettles.md"])],
)
async def test_a_query_that_has_a_case_gets_no_second_one(root, replace, expect):
    async with editing(write(root, {**SITE, QUERIES: cases(("soup", "guides/pots.md"))})) as editor:
        uri = editor.uri("guides/kettles.md")
        await editor.command("chops.addQuery", uri=uri, query="Soup", replace=replace)
        await editor.until(lambda: editor.applied)
    assert editor.text(QUERIES) == cases(("soup", *expect))


async def test_an_explanation_can_be_asked_again_after_an_edit(root):
    path = "guides/kettles.md"
    async with editing(write(root, SITE)) as editor:
        await editor.search("limescale")
        shown = await editor.request("chops/explain", {"uri": editor.uri(path)})
        assert "“limescale”: this page is **1st**" in shown.markdown
        await editor.search("soup")
        await editor.open(path, page("Kettles", "Boil water."))
        again = await editor.request("chops/explain", shown.subject._asdict())
        assert "“limescale”: this page is **not listed**" in again.markdown
        await editor.edit(path, page("Kettles", "Limescale.", draft=True))
        hidden = await editor.request("chops/explain", {"uri": editor.uri(path), "query": "boil"})
        assert "Not searchable" in hidden.markdown


@pytest.mark.parametrize("trigger", types.CodeActionTriggerKind)
async def test_a_suggested_edit_mends_a_failing_case(root, trigger):
    suite = cases(("vinegar limescale soup", "guides/pots.md"))
    async with editing(write(root, {**SITE, QUERIES: suite})) as editor:
        assert editor.codes() == {QUERIES: ["eval-failure"]}
        action, _move = await editor.actions(QUERIES, 1, trigger_kind=trigger)
        if trigger is types.CodeActionTriggerKind.Automatic:
            assert action.edit is None
            action = await editor.client.code_action_resolve_async(action)
        assert [diagnostic.code for diagnostic in action.diagnostics] == ["eval-failure"]
        editor.apply(action.edit)
        await editor.until(lambda: editor.codes() == {}, 30)
    assert editor.text(QUERIES) == suite


async def test_fix_all_mends_a_file_in_one_edit(root):
    async with editing(write(root, {**SITE, "filters.md": "# Filters\n" + BODY})) as editor:
        assert editor.codes() == {"filters.md": ["missing-description", "missing-tags"]}
        (action,) = await editor.actions("filters.md", 3, only=["source.fixAll"])
        editor.apply(action.edit)
        await editor.until(lambda: editor.codes() == {}, 30)


async def test_actions_over_a_whole_file_do_not_grow_with_it(root):
    suite = cases(*[("limescale", "guides/kettles.md"), ("vinegar", "guides/pots.md")] * 150)
    async with editing(write(root, {**SITE, QUERIES: suite})) as editor:
        actions = await editor.actions(QUERIES, 0, suite.count("\n"))
    assert [action.title for action in actions] == [
        "Move 150 failing cases to known failures",
        "Move 300 cases to known failures",
    ]


async def test_a_label_follows_its_answer_to_another_page(root):
    section = (
        "\n\n## Descaling\n\nUse white vinegar on limescale, and rinse the kettle twice after."
    )
    suite = cases(("vinegar limescale", "guides/kettles.md"))
    kettles = page("Kettles", "Boil water for tea." + section)
    commit(write(root, {**SITE, "guides/kettles.md": kettles, QUERIES: suite}))
    care = page("Care", "Keep things clean." + section)
    write(root, {"guides/kettles.md": kettles.replace(section, ""), "guides/care.md": care})
    async with editing(root) as editor:
        assert editor.codes() == {QUERIES: ["eval-moved"]}
        action, _move = await editor.actions(QUERIES, 1)
        assert [diagnostic.code for diagnostic in action.diagnostics] == ["eval-moved"]
        editor.apply(action.edit)
        await editor.until(lambda: editor.codes() == {}, 30)
    assert editor.text(QUERIES) == suite.replace("kettles", "care")
