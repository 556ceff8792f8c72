"""An open document belongs to the client, and the index is that of Save All."""

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from editor import apply_text_edits, editing
from support import KEYWORD, cases, commit, git, page, write

QUERIES = "fixtures/queries.toml"
KETTLES = page("Kettles", "Kettles boil water quickly for tea and for cooking.", description=None)
SITE = {
    **KEYWORD,
    "guides/kettles.md": KETTLES,
    "pots.md": page("Pots", "Simmer soup."),
    QUERIES: cases(("soup", "pots.md")),
}


async def test_a_save_of_older_text_leaves_the_newer_text_in_force(root):
    path = "guides/kettles.md"
    newer = KETTLES.replace("---\n", "---\n# One\n# Two\nweight: 1\n", 1) + "\nZeppelins.\n"
    async with editing(write(root, SITE)) as editor:
        await editor.open(path)
        editor.change(path, newer)
        await editor.save(path, KETTLES + "\nOlder.\n")
        assert await editor.search("zeppelins") == [path]
        (action,) = [a for a in await editor.actions(path) if "description" in a.title]
    (change,) = action.edit.document_changes
    assert change.text_document.version == 1
    fixed = apply_text_edits(newer, change.edits)
    assert [line for line in fixed.split("\n") if "description" not in line] == newer.split("\n")
    assert 'title: "Kettles"\ndescription: ' in fixed


async def test_an_edit_is_made_from_text_that_is_not_indexed_yet(root):
    async with editing(write(root, SITE)) as editor:
        await editor.open(QUERIES)
        editor.change(QUERIES, typed := "# New\n# lines\n\n" + cases(("soup", "pot.md")))
        (action,) = [a for a in await editor.actions(QUERIES, 5) if "Change to" in a.title]
    (change,) = action.edit.document_changes
    assert change.text_document.version == 1
    assert apply_text_edits(typed, change.edits) == typed.replace("pot.md", "pots.md")


async def test_a_lightbulbs_fix_is_resolved_only_for_the_text_that_it_was_offered_on(root):
    automatic = types.CodeActionTriggerKind.Automatic
    async with editing(write(root, SITE)) as editor:
        await editor.open(QUERIES)
        (action,) = await editor.actions(QUERIES, 1, trigger_kind=automatic)
        assert action.edit is None
        assert (await editor.client.code_action_resolve_async(action)).edit.document_changes
        editor.change(QUERIES, cases(("other", "pots.md"), ("soup", "pots.md")))
        with pytest.raises(JsonRpcException, match="has changed"):
            await editor.client.code_action_resolve_async(action)


async def test_an_unedited_tab_follows_its_file(root):
    commit(write(root, SITE))
    async with editing(root) as editor:
        await editor.open("pots.md")
        write(root, {"pots.md": page("Pots", "Simmer soup and stew.")})
        await editor.comes_to_find("stew", ["pots.md"])
        git(root, "rm", "-qf", "pots.md")
        await editor.comes_to_find("soup", [])
        assert (await editor.ready()).cases.passing == 0


async def test_an_edited_tab_outlives_its_file_until_it_is_closed(root):
    async with editing(write(root, SITE)) as editor:
        await editor.open("pots.md")
        await editor.edit("pots.md", page("Pots", "Simmer stew."))
        (root / "pots.md").unlink()
        write(root, {"pans.md": page("Pans", "Fry no stew.")})
        await editor.comes_to_find("stew", ["pans.md", "pots.md"])
        await editor.close("pots.md")
        assert await editor.search("stew") == ["pans.md"]


@pytest.mark.parametrize("opened_late", [False, True])
async def test_a_background_tab_leaves_no_ghost_when_it_and_its_folder_are_renamed(
    root, opened_late
):
    async with editing(write(root, SITE)) as editor:
        await editor.open("guides/kettles.md")
        (root / "guides/kettles.md").rename(root / "guides/boiling.md")
        await editor.close("guides/kettles.md")
        await editor.comes_to_find("tea", ["guides/boiling.md"])
        if not opened_late:
            await editor.open("guides/boiling.md")
        (root / "guides").rename(root / "howto")
        if opened_late:
            await editor.open("guides/boiling.md", KETTLES)
        await editor.comes_to_find("tea", ["howto/boiling.md"])


async def test_the_editors_own_rename_drops_unsaved_text_at_the_old_path(root):
    async with editing(write(root, SITE)) as editor:
        await editor.open("guides/kettles.md", KETTLES + "More tea.\n")
        (root / "guides").rename(root / "howto")
        rename = types.FileRename(editor.uri("guides"), editor.uri("howto"))
        editor.client.workspace_did_rename_files(types.RenameFilesParams([rename]))
        await editor.ready()
        assert await editor.search("tea") == ["howto/kettles.md"]


async def test_a_new_page_is_searchable_before_it_is_saved(root):
    async with editing(write(root, SITE)) as editor:
        await editor.open("new.md", page("New", "Zeppelins."))
        assert await editor.search("zeppelins") == ["new.md"]


@pytest.mark.parametrize("opened", ["docs/pots.md", "shared/pots.md"])
async def test_unsaved_text_reaches_a_page_through_its_link(root, opened):
    config = {"chops-lsp.toml": 'stage = "keyword"\ncontent = "docs"\n'}
    write(root, {**config, "docs/a.md": page("A"), "shared/pots.md": page("Pots", "Soup.")})
    (root / "docs/pots.md").symlink_to("../shared/pots.md")
    async with editing(root) as editor:
        await editor.open(opened)
        await editor.edit(opened, page("Pots", "Stew.", tags=None))
        assert await editor.search("stew") == [opened]
        assert editor.codes() == {opened: ["missing-tags"]}
        await editor.close(opened)
        assert editor.codes() == {}


@pytest.mark.parametrize("front", ["", "---\r\ntitle: Kettles\n---\r\n"])
async def test_an_edit_keeps_a_byte_order_mark_and_mixed_line_ends(root, front):
    body = "# Kettles\r\n\nKettles boil water quickly for tea and for cooking."
    text = f"\ufeff{front}{body}"
    async with editing(write(root, {**SITE, "guides/kettles.md": text})) as editor:
        await editor.open("guides/kettles.md")
        await editor.fix("guides/kettles.md", "description")
    fixed = editor.text("guides/kettles.md")
    assert fixed.startswith("\ufeff---\r\n") and fixed.count("\ufeff") == 1
    assert fixed.endswith(body) and "description: " in fixed
    assert ("title: Kettles\n" in fixed) == bool(front)
