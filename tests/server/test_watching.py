"""Changes that no editor reports."""

import shutil

from editor import editing
from support import KEYWORD, cases, commit, page, write

QUERIES = "fixtures/queries.toml"
SITE = {**KEYWORD, "pots.md": page("Pots", "Simmer soup."), QUERIES: cases(("soup", "pots.md"))}


async def shows(editor, codes):
    await editor.until(lambda: editor.codes() == codes, 30)


async def test_a_root_that_is_deleted_and_restored_is_followed(root, tmp_path):
    shutil.copytree(write(root, SITE), tmp_path / "copy")
    async with editing(root, environment={"HF_HUB_OFFLINE": "1"}) as editor:
        shutil.rmtree(root)
        await editor.comes_to_find("soup", [])

        async def says_so():
            return "is gone" in ((await editor.ready()).problem or "")

        await editor.until(says_so, 30)
        shutil.copytree(tmp_path / "copy", root)
        await editor.comes_to_find("soup", ["pots.md"])
        write(root, {"pans.md": page("Pans", "No soup.")})
        await editor.comes_to_find("soup", ["pots.md", "pans.md"])


async def test_a_root_that_is_swapped_for_another_is_followed(root, tmp_path):
    async with editing(write(root, SITE)) as editor:
        write(tmp_path / "next", {**KEYWORD, "pans.md": page("Pans", "Soup.")})
        root.rename(tmp_path / "last")
        (tmp_path / "next").rename(root)
        await editor.comes_to_find("soup", ["pans.md"])
        (root / "pans.md").unlink()
        await editor.comes_to_find("soup", [])


async def test_a_new_repository_above_the_root_gives_the_baseline(root):
    site = write(root / "docs", SITE)
    commit(root)
    async with editing(site) as editor:
        for _ in range(2):
            write(site, {"pots.md": page("Pots", "Simmer.")})
            await shows(editor, {QUERIES: ["eval-regression"], "pots.md": ["eval-regression"]})
            shutil.rmtree(root / ".git")
            commit(root)
            await shows(editor, {QUERIES: ["eval-failure"]})
            write(site, SITE)
            commit(root)


async def test_the_target_of_a_linked_queries_file_is_followed(root):
    write(root, {**KEYWORD, "pots.md": SITE["pots.md"], ".shared/deep/q.txt": SITE[QUERIES]})
    (root / "fixtures").mkdir()
    (root / QUERIES).symlink_to("../.shared/deep/q.txt")
    async with editing(root) as editor:
        write(root, {".shared/deep/q.txt": cases(("soup", "pans.md"))})
        await shows(editor, {QUERIES: ["unknown-page"]})


async def test_a_content_folder_that_comes_later_mends_the_config(root):
    write(root, {"chops-lsp.toml": 'stage = "keyword"\ncontent = ".a/b/c"\n', ".a/b/x.txt": ""})
    async with editing(root) as editor:
        assert editor.codes() == {"chops-lsp.toml": ["bad-config"]}
        write(root, {".a/b/c/pots.md": SITE["pots.md"]})
        await editor.comes_to_find("soup", [".a/b/c/pots.md"])


async def test_a_config_above_the_folder_moves_the_root(root):
    write(root, {f"docs/{path}": text for path, text in SITE.items()})
    write(root, {"pans.md": page("Pans", "Soup."), **KEYWORD})
    async with editing(root, folders=[root / "docs"]) as editor:
        assert await editor.search("soup") == ["docs/pots.md"]
        (root / "docs/chops-lsp.toml").unlink()
        await editor.comes_to_find("soup", ["docs/pots.md", "pans.md"])
        write(root / "docs", KEYWORD)
        await editor.comes_to_find("soup", ["docs/pots.md"])


async def test_a_partial_updates_its_page_and_a_hit_opens_it(root):
    config = "site_name: x\nmarkdown_extensions: [pymdownx.snippets]\n"
    text = page("Pots", '## Care\n\n--8<-- "parts/care.txt"')
    write(root, {**KEYWORD, "mkdocs.yml": config, "docs/pots.md": text})
    async with editing(root) as editor:
        write(root, {"parts/care.txt": "Dry them.\n\nOil them with linseed.\n"})
        await editor.comes_to_find("linseed", ["parts/care.txt"])
        (symbol,) = await editor.symbols("linseed")
        assert (symbol.name, symbol.location.range.start.line) == ("Pots", 2)
        await editor.open("parts/care.txt")
        await editor.edit("parts/care.txt", "Wax them.\n")
        (result,) = (await editor.request("chops/search", {"query": "wax"})).results
        assert (result.path, result.pageUri) == ("docs/pots.md", editor.uri("docs/pots.md"))
        assert (result.uri, result.snippetLine) == (editor.uri("parts/care.txt"), 1)
