import contextlib
import json
import os
import shutil
import sys

import pytest

from chops_lsp.mcp.tools import READ_CHARS
from mcp import Client, StdioServerParameters
from support import KEYWORD, cases, commit, page, run_json, write

QUERIES = "fixtures/queries.toml"
KETTLES = """Boil water.

## Descaling

Remove limescale:

```sh
kettle --force
kettle --rinse
```

### Vinegar

It smells.

## Storage

Keep it dry."""
SITE = {
    **KEYWORD,
    "mkdocs.yml": "site_name: Kitchen\nexclude_docs: secret.md\n",
    "docs/kettles.md": page("Kettles", KETTLES),
    "docs/pots.md": page("Pots", "Simmer soup in water."),
    "docs/secret.md": page("Secret", "The combination."),
    "notes.md": "The combination.",
    QUERIES: cases(("limescale", "/kettles/"), ("soup", "/pots/")),
}


@pytest.fixture
def site(root):
    return write(root, SITE)


@contextlib.asynccontextmanager
async def agent(root):
    arguments = ["-m", "chops_lsp", "mcp", "--root", str(root)]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    async with Client(server) as client:
        yield client


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    assert json.loads(result.content[0].text) == result.structured_content
    return result.structured_content


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


async def found(client, query):
    return [row["path"] for row in (await call(client, "search", query=query))["results"]]


async def test_each_tool_is_read_only_and_gives_its_commands_json(site):
    commit(site)
    (site / "docs/kettles.md").rename(site / "docs/boilers.md")
    before = sorted(site.rglob("*"))
    async with agent(site) as client:
        tools = (await client.list_tools()).tools
        assert {t.name for t in tools} >= {"search", "read", "explain", "check", "evaluate"}
        assert all(t.annotations.read_only_hint and t.output_schema["properties"] for t in tools)
        for tool, arguments, command in [
            ("search", {"query": "water", "limit": 1}, ["search", "water", "-n", 1]),
            ("explain", {"query": "boil", "page": "/pots/"}, ["explain", "boil", "/pots/"]),
            ("check", {}, ["check"]),
            ("evaluate", {"against": "HEAD"}, ["eval", "--against", "HEAD"]),
            ("diff", {}, ["diff", "HEAD"]),
        ]:
            assert await call(client, tool, **arguments) == run_json(site, *command)
    assert sorted(site.rglob("*")) == before


async def test_an_agent_sees_its_own_write_at_once(site):
    async with agent(site) as client:
        for turn in range(12):
            path, word = f"docs/{'new/' * (turn % 3)}page.md", f"zeppelin{'abcdefghijkl'[turn] * 4}"
            assert path not in await found(client, f'"{word}"')
            await found(client, "water")
            write(site, {path: page("Airships", word)})
            assert await found(client, f'"{word}"') == [path]
        shutil.rmtree(site / "docs/new")
        assert await found(client, "airships") == ["docs/page.md"]
        write(site, {"mkdocs.yml": "site_name: Kitchen\nexclude_docs: p*.md\n"})
        assert await found(client, "airships") == []
        assert not (await call(client, "evaluate"))["passed"]
        write(site, {QUERIES: cases(("limescale", "/kettles/"))})
        assert (await call(client, "evaluate"))["passed"]


async def test_read_gives_searchable_pages_only_and_says_when_it_cuts(site):
    write(site, {"docs/long.md": page("Long", "word " * READ_CHARS + "\n\n## End\n\nAt last.")})
    (site.parent / "outside.md").write_text("The combination.")
    (site / "docs/link.md").symlink_to(site.parent / "outside.md")
    async with agent(site) as client:
        whole = await call(client, "read", page="docs/kettles.md")
        assert KETTLES in whole["text"] and not whole["truncated"]
        section = await call(client, "read", page="/kettles/", anchor="descaling")
        assert section["text"] == KETTLES[KETTLES.index("## Desc") : KETTLES.index("\n\n## Stor")]
        assert section == await call(client, "read", page="/kettles/#descaling")
        long = await call(client, "read", page="/long/")
        assert long["truncated"] and len(long["text"]) <= READ_CHARS
        end = await call(client, "read", page="/long/", anchor=long["sections"][-1]["anchor"])
        assert end["text"] == "## End\n\nAt last."
        outside = str(site.parent / "outside.md")
        for name in (
            "docs/secret.md",
            "notes.md",
            "../outside.md",
            outside,
            "docs/link.md",
            QUERIES,
        ):
            assert "combination" not in await refusal(client, "read", page=name)


async def test_a_long_report_keeps_what_matters_and_says_that_it_was_cut(site):
    write(site, {f"docs/{n}.md": page(f"Page {n}", description=None) for n in range(300)})
    write(
        site,
        {
            "docs/z.md": "---\n[\n---\n",
            QUERIES: cases(*[("soup", "/pots/")] * 150, ("soup", "/1/")),
        },
    )
    async with agent(site) as client:
        check, evaluation = [await client.call_tool(tool, {}) for tool in ("check", "evaluate")]
    assert check.structured_content["findings"][0]["code"] == "bad-front-matter"
    assert "250 of 30" in check.content[1].text and "151 cases" in evaluation.content[1].text
    assert [case["expect"] for case in evaluation.structured_content["cases"]] == [["/1/"]]


async def test_without_its_model_search_goes_on_and_no_gate_passes(site):
    write(site, {"chops-lsp.toml": 'model = "./missing"'})
    async with agent(site) as client:
        reply = await client.call_tool("search", {"query": "soup"})
        assert reply.structured_content["stage"] == "keyword" and "missing" in reply.content[1].text
        assert "missing" in await refusal(client, "evaluate")
        assert not (await call(client, "check"))["passed"]


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such a name.")
async def test_a_file_name_that_is_not_text_is_reported(site):
    write(site, {os.fsdecode(b"docs/caf\xe9.md"): "# Cafe"})
    async with agent(site) as client:
        findings = (await call(client, "check"))["findings"]
    assert ("docs/caf?.md", "unreadable-page") in [(f["path"], f["code"]) for f in findings]


async def test_suggest_only_proposes(site):
    async with agent(site) as client:
        reply = await call(client, "suggest", query="simmer water", page="/kettles/")
        assert reply.items() <= run_json(site, "suggest", "simmer water", "/kettles/").items()
        assert reply["suggestions"] or reply["unmended"]
    assert (site / "docs/kettles.md").read_text() == SITE["docs/kettles.md"]


async def test_a_bad_argument_or_config_is_named_and_the_server_goes_on(site):
    write(site, {"chops-lsp.toml": "stage = 3"})
    async with agent(site) as client:
        assert "chops-lsp.toml:1" in await refusal(client, "search", query="soup")
        report = await call(client, "check")
        assert not report["passed"] and report["findings"][0]["code"] == "bad-config"
        write(site, KEYWORD)
        for tool, arguments, cause in [
            ("search", {}, "query"),
            ("search", {"query": " "}, "blank"),
            ("search", {"query": "soup", "limit": 0}, "limit"),
            ("search", {"query": "x" * 2000}, "1,000 characters"),
            ("read", {"page": "/pot/"}, "The nearest is /pots/"),
            ("read", {"page": "/kettles/", "anchor": "descale"}, "'#descaling'"),
            ("read", {"page": "a\0b"}, "not a page"),
            ("explain", {"query": "soup", "page": "docs/secret.md"}, "not searchable"),
            ("evaluate", {"against": "--help"}, "git"),
        ]:
            assert cause in await refusal(client, tool, **arguments)
        assert await found(client, "soup") == ["docs/pots.md"]
