"""What LSP 3.17 asks of a server, tried with clients that declare little or say odd things."""

import tomllib

import pytest

from editor import Raw
from support import KEYWORD, cases, page, write

QUERIES, KNOWN = "fixtures/queries.toml", "fixtures/known-failures.toml"
SITE = {**KEYWORD, "a.md": page("Kettles", "limescale"), QUERIES: cases(("limescale", "a.md"))}
LITERALS = {"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}}


@pytest.fixture
def client():
    with Raw() as client:
        yield client


def actions(client, file):
    start = {"line": 1, "character": 0}
    place = {"textDocument": {"uri": file.as_uri()}, "range": {"start": start, "end": start}}
    return client.request("textDocument/codeAction", {**place, "context": {"diagnostics": []}})


def execute(client, command):
    client.request("workspace/executeCommand", command)
    return [each for each in client.heard if each["method"] == "workspace/applyEdit"]


def test_every_request_gets_a_response(root, client):
    client.initialize(write(root, SITE))
    client.send(
        b"[]",
        {"id": 1, "method": "workspace/symbol", "params": {}},
        {"id": 2, "method": "no/such", "params": {}},
        {"id": 3, "method": "chops/search", "params": {"query": 7}},
        {"id": 4, "method": "textDocument/hover", "params": {"position": 3}},
        {"id": 5, "method": "workspace/executeCommand", "params": {"command": "no.such"}},
        {"id": 6, "method": "initialize", "params": {"capabilities": {}}},
    )
    codes = [reply["error"]["code"] for reply in client.replies(None, 1, 2, 3, 4, 5, 6)]
    assert codes == [-32600, -32602, -32601, -32602, -32602, -32602, -32600]
    found = client.request("workspace/symbol", {"query": "\ud800 limescale"})
    assert found[0]["name"] == "Kettles"
    assert client.leave() == 0


@pytest.mark.parametrize("body", [b"{not json", b"", b'"\xff"', b"[" * 100_000], ids=len)
def test_malformed_json_gets_a_parse_error(root, client, body):
    client.send(body)
    assert client.replies(None)[0]["error"]["code"] == -32700
    assert client.initialize(write(root, SITE))["serverInfo"]["name"] == "chops-lsp"


@pytest.mark.parametrize(
    "headers",
    [
        b"Content-Type: application/vscode-jsonrpc; charset=utf-8\r\nContent-Length: %d",
        b"Content-Length: %d\r\nContent-Type: application/vscode-jsonrpc; charset=utf-8",
        b"\r\ncontent-length:%d",
    ],
)
def test_headers_come_in_any_order_and_case(root, client, headers):
    body = b'{"jsonrpc": "2.0", "id": 1, "method": "chops/status"}'
    client.process.stdin.write(headers % len(body) + b"\r\n\r\n" + body)
    client.initialize(write(root, SITE))
    assert client.replies(1)[0]["error"]["code"] == -32002


def test_nothing_is_served_before_initialize_or_after_shutdown(root, client):
    client.open(write(root, SITE) / "a.md", page("Kettles", "dropped"))
    client.send({"id": 1, "method": "workspace/symbol", "params": {"query": ""}})
    client.send({"id": 2, "method": "shutdown"})
    assert [reply["error"]["code"] for reply in client.replies(1, 2)] == [-32002, -32002]
    client.initialize(root)
    assert client.request("workspace/symbol", {"query": "dropped"}) == []
    assert client.request("shutdown") is None
    client.send({"id": 3, "method": "chops/status"}, {"method": "exit"})
    assert client.replies(3)[0]["error"]["code"] == -32600
    assert client.process.wait(20) == 0


def test_exit_without_shutdown_is_a_failure(root, client):
    client.initialize(root)
    client.send({"method": "exit"})
    assert client.process.wait(20) == 1


def test_values_from_a_later_protocol_are_passed_over(root, client):
    capabilities = {
        "general": {"positionEncodings": ["utf-7", "utf-8"]},
        "workspace": {
            "symbol": {"symbolKind": {"valueSet": [1, 99]}},
            "workspaceEdit": {"resourceOperations": ["create", "copy"], "failureHandling": "new"},
        },
        "textDocument": {"hover": {"contentFormat": ["asciidoc", "plaintext"]}, "rename": 3},
    }
    result = client.initialize(write(root, SITE), capabilities)
    assert result["capabilities"]["positionEncoding"] == "utf-8"
    place = {"uri": (root / QUERIES).as_uri()}
    hover = client.request(
        "textDocument/hover", {"textDocument": place, "position": {"line": 1, "character": 0}}
    )
    assert hover["contents"]["kind"] == "plaintext"
    assert hover["contents"]["value"].startswith("Passes “limescale”")


def test_a_request_that_waits_for_the_pages_can_be_cancelled(root, client):
    write(root, {**KEYWORD, **{f"{n}.md": page(f"P{n}", "word " * 200) for n in range(1500)}})
    search = {"method": "workspace/symbol", "params": {"query": "word"}}
    client.initialize(root)
    client.send(
        {"id": 1, **search}, {"method": "$/cancelRequest", "params": {"id": 1}}, {"id": 2, **search}
    )
    cancelled, answered = client.replies(1, 2)
    assert cancelled["error"]["code"] == -32800
    assert len(answered["result"]) == 20


def test_a_client_that_declares_nothing_gets_commands_and_the_files_are_written(root, client):
    client.initialize(write(root, SITE))
    client.ready()
    (move,) = actions(client, root / QUERIES)
    assert move.keys() == {"title", "command", "arguments"}
    execute(client, move)
    argument = {"uri": (root / "a.md").as_uri(), "query": "kettle care"}
    execute(client, {"command": "chops.addQuery", "arguments": [argument]})
    assert {each["method"] for each in client.heard} == {"window/showMessage"}
    queries = {p: tomllib.loads((root / p).read_text())["query"] for p in (QUERIES, KNOWN)}
    assert [[case["q"] for case in each] for each in queries.values()] == [
        ["kettle care"],
        ["limescale"],
    ]


def test_an_open_file_is_never_written_behind_its_editor(root, client):
    client.initialize(write(root, SITE))
    client.open(root / QUERIES, SITE[QUERIES] + "# Unsaved\n")
    argument = {"uri": (root / "a.md").as_uri(), "query": "kettle care"}
    assert execute(client, {"command": "chops.addQuery", "arguments": [argument]}) == []
    assert (root / QUERIES).read_text() == SITE[QUERIES]
    assert f"close {QUERIES}" in client.heard[-1]["params"]["message"]


def test_a_client_that_cannot_create_files_is_not_asked_to(root, client):
    can = {"textDocument": LITERALS, "workspace": {"applyEdit": True}}
    client.initialize(write(root, SITE), can)
    client.ready()
    (move,) = actions(client, root / QUERIES)
    assert "edit" not in move
    (request,) = execute(client, move["command"])
    assert list(request["params"]["edit"]) == ["changes"]
    assert list(request["params"]["edit"]["changes"]) == [(root / QUERIES).as_uri()]
    assert (root / KNOWN).read_text() == SITE[QUERIES]
