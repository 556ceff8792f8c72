import json
import subprocess

import pytest

from chops_engine.live import watcher
from chops_engine.live.inbox import Foreground
from chops_engine.live.session import Session
from chops_engine.storage.disk import Disk
from chops_lsp.server.documents import path_of
from editor import SERVE, Editor, editing
from support import KEYWORD, cases, commit, git, page, write

SITE = {
    "a.md": page("Kettles", "limescale", tags=None),
    "fixtures/queries.toml": cases(("soup", "a.md")),
}


def frame(message):
    body = (
        message
        if isinstance(message, bytes)
        else json.dumps({"jsonrpc": "2.0", **message}).encode()
    )
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


class Raw:
    """A client that can say what a well-behaved one cannot."""

    def __init__(self, root, *messages):
        self.process = subprocess.Popen(SERVE, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        params = {"processId": None, "rootUri": root.as_uri(), "capabilities": {}}
        self.send(
            {"id": 0, "method": "initialize", "params": params},
            {"method": "initialized", "params": {}},
            *messages,
        )

    def send(self, *messages):
        self.process.stdin.write(b"".join(map(frame, messages)))
        self.process.stdin.flush()

    def replies(self, *ids):
        found = {}
        while set(ids) - found.keys():
            length = int(self.process.stdout.readline().removeprefix(b"Content-Length:"))
            while self.process.stdout.readline().strip():
                pass
            message = json.loads(self.process.stdout.read(length))
            if "method" not in message:
                found[message["id"]] = message
        return [found[number] for number in ids]

    def leave(self):
        self.process.stdin.close()
        with self.process.stdout:
            self.process.stdout.read()
        return self.process.wait(20)


def test_every_request_gets_a_response(root):
    client = Raw(
        write(root, {**KEYWORD, **SITE}),
        b"{not json",
        {"id": 1, "method": "workspace/symbol", "params": {}},
        {"id": 2, "method": "no/such", "params": {}},
        {"id": 3, "method": "chops/search", "params": {"query": 7}},
        {"id": 4, "method": "workspace/symbol", "params": {"query": "\ud800 limescale"}},
        {"id": 5, "method": "chops/status"},
    )
    *refused, found, status = client.replies(1, 2, 3, 4, 5)
    assert [reply["error"]["code"] for reply in refused] == [-32602, -32601, -32602]
    assert found["result"][0]["name"] == "Kettles"
    assert "ready" in status["result"]
    assert client.leave() == 0


def test_a_request_that_waits_for_the_pages_can_be_cancelled(root):
    write(root, {**KEYWORD, **{f"{n}.md": page(f"P{n}", "word " * 200) for n in range(1500)}})
    search = {"method": "workspace/symbol", "params": {"query": "word"}}
    client = Raw(
        root,
        {"id": 1, **search},
        {"method": "$/cancelRequest", "params": {"id": 1}},
        {"id": 2, **search},
    )
    cancelled, answered = client.replies(1, 2)
    assert cancelled["error"]["code"] == -32800
    assert len(answered["result"]) == 20
    client.leave()


def test_the_server_leaves_with_its_client_while_embedding(root, real_model):
    write(root, {f"{n}.md": page(f"P{n}", f"Sentence {n} goes on. " * 900) for n in range(300)})
    client = Raw(root)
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


def test_ignored_folders_are_not_watched(root):
    names = ("a/b/c.md", "app/node_modules/x/y.md", "app/docs/z.md", "build/q.md")
    write(root, {".gitignore": "build/\n", **dict.fromkeys(names, "")})
    plan = watcher.plan(root, Disk(root).walk([""], None), [""])
    assert plan == {root: False, root / "a": True, root / "app": False, root / "app/docs": True}


class Silent:
    def loaded(self): ...
    def changed(self, view, settled): ...
    def working(self, activity, done): ...


@pytest.mark.parametrize("fault", ["limit", "overflow"])
async def test_the_index_is_true_when_watching_fails(root, monkeypatch, fault):
    from watchdog.events import EventsLostEvent

    from editor import Editor

    def refuse(*_, **__):
        raise OSError(28, "inotify watch limit reached")

    def lose(self, event):
        dispatch(self, EventsLostEvent(str(root)))

    dispatch = watcher.Watcher.dispatch
    if fault == "limit":
        monkeypatch.setattr(watcher.Observer, "schedule", refuse)
    else:
        monkeypatch.setattr(watcher.Watcher, "dispatch", lose)
    session = Session(write(root, {**KEYWORD, **SITE}), Silent(), Foreground())
    session.start()
    until = Editor(root).until
    await until(lambda: session.ready)
    write(root, {"b.md": page("Pots")})
    await until(lambda: "b.md" in session.view.searcher.index.doc_ids, 30)
    session.inbox.close()


async def test_keystrokes_never_rebuild_the_index(root):
    write(root, {**KEYWORD, **{f"{n}.md": page(f"P{n}", "word") for n in range(200)}})
    session, until = Session(root, Silent(), Foreground()), Editor(root).until
    session.start()
    await until(lambda: session.ready)
    base = session.view.searcher.index.parts[0].segment
    for count in range(1, 101):
        session.inbox.set_buffer("7.md", page("P7", "z" * count))
    await until(lambda: session.ready)
    assert session.view.searcher.search("z" * 100).paths() == ["7.md"]
    assert session.view.searcher.index.parts[0].segment is base
    session.inbox.close()


def test_the_spellings_of_a_windows_uri_are_one_file():
    assert path_of("file:///c%3A/My%20Docs/a.md") == path_of("file:///C:/My%20Docs/a.md")


async def test_a_file_opened_by_another_spelling_is_one_page(root):
    async with editing(write(root, {**KEYWORD, "a b+c.md": page("A", "old")})) as editor:
        editor.uri = lambda path: f"{root.as_uri()}/%61%20b+c.md"
        await editor.open("a b+c.md", page("A", "fresh"))
        assert await editor.search("fresh") == await editor.search("") == ["a b+c.md"]
