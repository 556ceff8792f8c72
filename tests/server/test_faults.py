from chops_lsp.server.positions import file_of
from editor import Raw, editing
from support import KEYWORD, cases, commit, git, page, write

SITE = {
    "a.md": page("Kettles", "limescale", tags=None),
    "fixtures/queries.toml": cases(("soup", "a.md")),
}


def test_the_server_leaves_with_its_client_while_embedding(root, real_model):
    write(root, {f"{n}.md": page(f"P{n}", f"Sentence {n} goes on. " * 900) for n in range(300)})
    client = Raw()
    client.initialize(root)
    for number in range(1, 10**6):
        client.send({"id": number, "method": "chops/status"})
        if client.replies(number)[0]["result"]["stage"] == "static":
            break
    assert client.leave() == 0


async def test_without_a_model_it_says_so_once_and_searches_by_keyword(root, tmp_path):
    offline = {
        "HF_HUB_OFFLINE": "1",
        "CHOPS_LSP_CACHE": str(tmp_path / "empty"),
        "HF_HOME": str(tmp_path / "hf"),
    }
    async with editing(write(root, SITE), environment=offline) as editor:
        await editor.save("a.md", page("Kettles", "More limescale.", tags=None))
        status = await editor.ready()
        assert status.stage == "keyword" and "cannot download" in status.problem
        assert len(editor.client.messages) == 1
        assert await editor.search("limescale") == ["a.md"]
        assert editor.codes() == {"a.md": ["missing-tags"]}
        assert "not run" in (await editor.lenses("fixtures/queries.toml"))[0]


async def test_a_repository_cannot_choose_what_is_downloaded(root, hub):
    write(root, {**SITE, "chops-lsp.toml": 'model = "someone/tiny"\n'})
    async with editing(root) as editor:
        assert "model fetch" in (await editor.ready()).problem
    assert hub.requests == []


async def test_a_repository_runs_no_code_through_git(root):
    write(root, {**KEYWORD, **SITE, ".gitattributes": "*.md filter=x diff=x\n"})
    commit(root)
    marker = root.parent / "ran"
    for key in (
        "core.fsmonitor",
        "filter.x.clean",
        "filter.x.smudge",
        "diff.x.textconv",
        "core.pager",
    ):
        git(root, "config", key, f"touch {marker}")
    write(root, {"a.md": page("Kettles", "changed")})
    async with editing(root) as editor:
        assert editor.codes() == {"fixtures/queries.toml": ["eval-failure"]}
    assert not marker.exists()


async def test_two_servers_share_one_cache(sample):
    async with editing(sample, wait=False) as one, editing(sample, wait=False) as two:
        assert (await one.ready()).stage == (await two.ready()).stage == "contextual"
        assert await one.search("undo a bad deploy") == await two.search("undo a bad deploy")


async def test_a_model_path_that_cannot_be_expanded_is_a_problem(root):
    write(root, {**SITE, "chops-lsp.toml": 'model = "~models/potion"\n'})
    async with editing(root) as editor:
        assert "~models/potion" in (await editor.ready()).problem


def test_the_spellings_of_a_windows_uri_are_one_file():
    assert file_of("file:///c%3A/My%20Docs/a.md") == file_of("file:///C:/My%20Docs/a.md")


async def test_a_file_opened_by_another_spelling_is_one_page(root):
    async with editing(write(root, {**KEYWORD, "a b+c.md": page("A", "old")})) as editor:
        editor.uri = lambda path: f"{root.as_uri()}/%61%20b+c.md"
        await editor.open("a b+c.md", page("A", "fresh"))
        assert await editor.search("fresh") == await editor.search("") == ["a b+c.md"]
