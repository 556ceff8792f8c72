"""Editors for tests, talking to the real server over stdio."""

import asyncio
import contextlib
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest_lsp
from lsprotocol import types
from pygls import uris

SERVE = [sys.executable, "-m", "chops_lsp", "serve", "--stdio"]


def apply_text_edits(text, edits):
    lines = re.findall(r"[^\n]*\n|[^\n]+", text)

    def offset(position):
        line = "".join(lines[position.line : position.line + 1])
        within = line.encode("utf-16-le")[: position.character * 2].decode("utf-16-le")
        return sum(map(len, lines[: position.line])) + len(within)

    for edit in sorted(edits, key=lambda edit: -offset(edit.range.start)):
        text = text[: offset(edit.range.start)] + edit.new_text + text[offset(edit.range.end) :]
    return text


class Editor:
    def __init__(self, root):
        self.root = root
        self.client = pytest_lsp.make_test_lsp_client()
        self.applied = []
        self._version = 0

        @self.client.feature(types.WORKSPACE_CODE_LENS_REFRESH)
        def refresh(params):
            return None

        @self.client.feature(types.WORKSPACE_APPLY_EDIT)
        def apply_edit(params):
            self.apply(params.edit)
            self.applied.append(params.edit)
            return types.ApplyWorkspaceEditResult(applied=True)

    def uri(self, path):
        return (self.root / path).as_uri()

    def document(self, path):
        return types.TextDocumentIdentifier(self.uri(path))

    def text(self, path):
        return (self.root / path).read_bytes().decode()

    async def request(self, method, params=None):
        return await self.client.protocol.send_request_async(method, params or {})

    async def until(self, condition, seconds=120):
        async with asyncio.timeout(seconds):
            while not (await result if asyncio.iscoroutine(result := condition()) else result):
                await asyncio.sleep(0.02)

    async def ready(self):
        async with asyncio.timeout(180):
            while not (status := await self.request("chops/status")).ready:
                await asyncio.sleep(0.02)
        return status

    def path_of(self, uri):
        return Path(uris.to_fs_path(uri)).relative_to(self.root).as_posix()

    async def symbols(self, query):
        return await self.client.workspace_symbol_async(types.WorkspaceSymbolParams(query))

    async def search(self, query):
        return [self.path_of(symbol.location.uri) for symbol in await self.symbols(query)]

    async def comes_to_find(self, query, paths):
        async def finds():
            return sorted(await self.search(query)) == sorted(paths)

        await self.until(finds, 30)

    def diagnostics(self, path, code=None):
        return [
            d for d in self.client.diagnostics.get(self.uri(path), ()) if code in (None, d.code)
        ]

    def codes(self):
        """The codes shown, by file."""
        shown = self.client.diagnostics.items()
        return {self.path_of(uri): sorted(d.code for d in found) for uri, found in shown if found}

    async def open(self, path, text=None):
        item = types.TextDocumentItem(self.uri(path), "markdown", 0, text or self.text(path))
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        await self.ready()

    def change(self, path, text):
        self._version += 1
        document = types.VersionedTextDocumentIdentifier(uri=self.uri(path), version=self._version)
        changes = [types.TextDocumentContentChangeWholeDocument(text)]
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, changes))

    async def edit(self, path, text):
        self.change(path, text)
        await self.ready()

    async def save(self, path, text):
        (self.root / path).write_bytes(text.encode())
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(self.document(path)))
        await self.ready()

    async def close(self, path):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.document(path)))
        await self.ready()

    def at(self, path, line, character=0):
        return {"text_document": self.document(path), "position": types.Position(line, character)}

    async def hover(self, path, line):
        hover = await self.client.text_document_hover_async(
            types.HoverParams(**self.at(path, line))
        )
        return hover and hover.contents.value

    async def lenses(self, path):
        lenses = await self.client.text_document_code_lens_async(
            types.CodeLensParams(self.document(path))
        )
        return [lens.command.title for lens in lenses]

    async def actions(self, path, line=0, last=None, **context):
        place = types.Range(types.Position(line, 0), types.Position(last or line, 0))
        context = types.CodeActionContext([], **context)
        params = types.CodeActionParams(self.document(path), place, context)
        return await self.client.text_document_code_action_async(params)

    async def fix(self, path, title, line=0):
        (action,) = [a for a in await self.actions(path, line) if title in a.title]
        self.apply(action.edit)

    async def command(self, name, **argument):
        params = types.ExecuteCommandParams(name, [argument])
        return await self.client.workspace_execute_command_async(params)

    def apply(self, edit):
        """Apply a workspace edit to the files on disk."""
        changes = list((edit.changes or {}).items())
        for step in edit.document_changes or ():
            if isinstance(step, types.CreateFile):
                file = self.root / self.path_of(step.uri)
                file.parent.mkdir(parents=True, exist_ok=True)
                file.touch()
            else:
                changes.append((step.text_document.uri, step.edits))
        for uri, edits in changes:
            path = self.path_of(uri)
            (self.root / path).write_bytes(apply_text_edits(self.text(path), edits).encode())


@contextlib.asynccontextmanager
async def editing(root, *, folders=None, encoding="utf-16", environment=None, wait=True):
    editor = Editor(root)
    await editor.client.start_io(*SERVE, env={**os.environ, **(environment or {})})
    capabilities = pytest_lsp.client_capabilities("visual-studio-code")
    capabilities.general.position_encodings = [encoding]
    folders = [root] if folders is None else folders
    await editor.client.initialize_session(
        types.InitializeParams(
            capabilities=capabilities,
            workspace_folders=[types.WorkspaceFolder(f.as_uri(), f.name) for f in folders],
        )
    )
    try:
        if wait:
            await editor.ready()
        yield editor
    finally:
        await editor.client.shutdown_session()
        await editor.client.stop()


def frame(message):
    body = (
        message
        if isinstance(message, bytes)
        else json.dumps({"jsonrpc": "2.0", **message}).encode()
    )
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


class Raw:
    """A blocking client that sends plain JSON, and so can say what a typed one cannot."""

    def __init__(self):
        self.process = subprocess.Popen(SERVE, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.heard = []
        """The server's own requests and notifications."""
        self.diagnostics = {}
        self._replies = {}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.leave()

    def initialize(self, root, capabilities=None):
        params = {"rootUri": root and root.as_uri(), "capabilities": capabilities or {}}
        result = self.request("initialize", {"processId": None, **params})
        self.notify("initialized", {})
        return result

    def send(self, *messages):
        self.process.stdin.write(b"".join(map(frame, messages)))
        self.process.stdin.flush()

    def notify(self, method, params):
        self.send({"method": method, "params": params})

    def request(self, method, params=None):
        self.send({"id": "next", "method": method, "params": params})
        (reply,) = self.replies("next")
        assert "error" not in reply, reply
        return reply["result"]

    def replies(self, *ids):
        while set(ids) - self._replies.keys():
            length = int(self.process.stdout.readline().removeprefix(b"Content-Length:"))
            while self.process.stdout.readline().strip():
                pass
            message = json.loads(self.process.stdout.read(length))
            if "method" not in message:
                self._replies[message["id"]] = message
            elif message["method"] == "textDocument/publishDiagnostics":
                self.diagnostics[message["params"]["uri"]] = message["params"]["diagnostics"]
            else:
                self.heard.append(message)
        return [self._replies.pop(number) for number in ids]

    def ready(self):
        deadline = time.monotonic() + 120
        while not (status := self.request("chops/status"))["ready"]:
            assert time.monotonic() < deadline
            time.sleep(0.005)
        return status

    def open(self, file, text):
        item = {"uri": file.as_uri(), "languageId": "markdown", "version": 1, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})

    def leave(self):
        if not self.process.stdin.closed:
            self.process.stdin.close()
            with self.process.stdout:
                self.process.stdout.read()
        return self.process.wait(20)
