import shutil

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from editor import editing
from support import KEYWORD, cases, page, run_json, write

GUIDE = page("Kettles", "Boil water.\n\n## Descaling\n\nUse vinegar on limescale.")


async def test_symbols_come_in_the_order_of_the_command_line(sample):
    async with editing(sample) as editor:
        status = await editor.ready()
        assert (status.stage, status.pages, status.problem) == ("contextual", 30, None)
        for query in ("undo a bad deploy", "database", "rotate-api-keys"):
            results = run_json(sample, "search", query, "-n", 20)["results"]
            assert await editor.search(query) == [result["path"] for result in results]
        assert (await editor.symbols("undo a bad deploy"))[0].name == "Roll back a release"
        reports = [report for each in editor.client.progress_reports.values() for report in each]
        assert (reports[0].kind, reports[-1].kind) == ("begin", "end")


async def test_a_symbol_opens_at_its_best_section(root):
    write(root, {**KEYWORD, "kettles.md": GUIDE})
    async with editing(root, wait=False) as editor:
        (symbol,) = await editor.symbols("limescale")
        assert (symbol.name, symbol.container_name) == ("Kettles", "Descaling")
        assert symbol.location.range.start.line == GUIDE.split("\n").index("## Descaling")
        (result,) = (await editor.request("chops/search", {"query": "limescale"})).results
        assert (result.anchor, result.sections[0].anchor) == ("descaling", "descaling")
        assert (result.sections[0].uri, result.sections[0].line) == (result.uri, result.line)
        assert [result.snippet[start:end] for start, end in result.highlights] == ["limescale"]
        assert sum(reason.points for reason in result.evidence) == pytest.approx(result.score)


async def test_an_empty_query_lists_a_bounded_number_of_pages(root):
    write(root, {**KEYWORD, **{f"{n:03}.md": page(f"Page {n}") for n in range(120)}})
    async with editing(root) as editor:
        assert await editor.search("") == [f"{n:03}.md" for n in range(100)]


async def test_a_save_is_searchable_and_keeps_the_stage(sample):
    path = "content/concepts/regions.md"
    async with editing(sample) as editor:
        await editor.open(path)
        editor.change(path, text := editor.text(path) + "\nZeppelins are not a region.\n")
        while not (status := await editor.request("chops/status")).ready:
            assert status.stage == "contextual"
        await editor.save(path, text)
        await editor.close(path)
        assert await editor.search("zeppelins") == [path]


async def test_changes_outside_the_editor_are_followed(root):
    write(root, {**KEYWORD, "a/kettles.md": GUIDE, "node_modules/x/kettles.md": GUIDE})
    async with editing(root) as editor:
        write(root, {"a/new/deep/pots.md": page("Pots", "Scrub off limescale.")})
        await editor.comes_to_find("limescale", ["a/kettles.md", "a/new/deep/pots.md"])
        write(root, {"a/.swap": page("Kettles", "Only steam.")})
        (root / "a/.swap").replace(root / "a/kettles.md")
        await editor.comes_to_find("steam", ["a/kettles.md"])
        (root / "a").rename(root / "b")
        await editor.comes_to_find("limescale", ["b/new/deep/pots.md"])
        write(root, {"b/new/pans.md": page("Pans", "More steam.")})
        await editor.comes_to_find("steam", ["b/kettles.md", "b/new/pans.md"])
        write(root, {".gitignore": "pans.md\n"})
        await editor.comes_to_find("steam", ["b/kettles.md"])
        (root / "b/new").rename(root.parent / "elsewhere")
        await editor.comes_to_find("", ["b/kettles.md"])
        shutil.rmtree(root / "b")
        write(root, {"b/again.md": GUIDE})
        await editor.comes_to_find("", ["b/again.md"])
        (root / "b/again.md").unlink()
        await editor.comes_to_find("", [])


async def test_a_thousand_files_change_at_once(root):
    write(root, {**KEYWORD, **{f"d{n % 9}/{n}.md": page(f"P{n}", "before") for n in range(1000)}})
    async with editing(root) as editor:
        write(root, {f"d{n % 9}/{n}.md": page(f"P{n}", "after") for n in range(1, 1000)})
        await editor.comes_to_find('"before"', ["d0/0.md"])
        assert (await editor.ready()).pages == 1000


async def test_folders_come_and_go(root):
    write(root, {f"{name}/{path}": text for name in "ab" for path, text in KEYWORD.items()})
    write(root, {"a/kettles.md": GUIDE, "b/pots.md": page("Pots", "limescale", tags=None)})
    async with editing(root, folders=[root / "a"]) as editor:

        def change(added, removed):
            lists = (
                [types.WorkspaceFolder(editor.uri(n), n) for n in each] for each in (added, removed)
            )
            event = types.WorkspaceFoldersChangeEvent(*lists)
            editor.client.workspace_did_change_workspace_folders(
                types.DidChangeWorkspaceFoldersParams(event)
            )

        change("b", "")
        await editor.ready()
        assert sorted(await editor.search("limescale")) == ["a/kettles.md", "b/pots.md"]
        assert editor.codes() == {"b/pots.md": ["missing-tags"]}
        change("", "b")
        assert await editor.search("limescale") == ["a/kettles.md"]
        assert editor.codes() == {}


async def test_folders_with_different_rankers_take_turns(root):
    classic = {"chops-lsp.toml": 'stage = "keyword"\nranking = "classic"\n'}
    write(root / "a", {**KEYWORD, **{f"{n}.md": page(f"P{n}", "Kettle care.") for n in range(25)}})
    write(root / "b", {**classic, "care.md": page("Kettle care", "How to care for a kettle.")})
    async with editing(root, folders=[root / "a", root / "b"]) as editor:
        assert (await editor.search("kettle care"))[:2] == ["b/care.md", "a/0.md"]


async def test_verdicts_come_before_the_encoder_has_read_every_page(root, real_model):
    filler = {f"{n}.md": page(f"P{n}", f"Sentence {n} goes on. " * 900) for n in range(300)}
    suite = cases(("limescale", "kettles.md"))
    write(root, {**filler, "kettles.md": GUIDE, "fixtures/queries.toml": suite})
    async with editing(root, wait=False) as editor:

        async def judged():
            return (await editor.request("chops/status")).cases

        await editor.until(judged)
        status = await editor.request("chops/status")
        assert (status.stage, status.ready, status.cases.passing) == ("static", False, 1)
        assert "so far" not in await editor.hover("fixtures/queries.toml", 1)


async def test_a_lone_file_is_served_without_reading_its_folder(root, real_model):
    write(root, {"note.md": page("Note", "limescale", tags=None), "private.md": GUIDE})
    async with editing(root, folders=[]) as editor:
        await editor.open("note.md")
        assert await editor.search("limescale") == ["note.md"]
        assert editor.codes() == {"note.md": ["missing-tags"]}


async def test_results_use_the_clients_spelling_of_a_linked_folder(root):
    write(root, {"real/" + path: text for path, text in {**KEYWORD, "a #1 50%.md": GUIDE}.items()})
    (root / "link").symlink_to(root / "real")
    async with editing(root, folders=[root / "link"]) as editor:
        assert await editor.search("limescale") == ["link/a #1 50%.md"]


async def test_an_overlong_query_is_refused_by_name(root):
    async with editing(write(root, {**KEYWORD, "a.md": GUIDE})) as editor:
        with pytest.raises(JsonRpcException, match="limit of 1,000 characters"):
            await editor.search("word " * 1000)
        assert await editor.search("limescale") == ["a.md"]
