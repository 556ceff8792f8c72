"""Times each feature through each interface: python benchmarks/features.py CORPUS[:TIMES]...

A corpus needs labelled queries, its own or ours. With :TIMES its content is copied that often.
`export` and the browser are timed by browser.py.
"""

import argparse
import asyncio
import functools
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from statistics import median
from typing import Any, TypeVar

from client import SERVE, Client, timed

from chops_engine import open_site
from chops_engine.base.progress import silent
from chops_engine.checks.cases import load_suite
from chops_engine.checks.targets import find_target
from chops_engine.models import default, store
from chops_engine.models.loader import Loader
from chops_engine.search.rankers import ranker_of
from chops_engine.workspace.workspace import Workspace
from mcp import ClientSession, StdioServerParameters, stdio_client
from sites import compile_source, copy_corpus, distinct_queries, fresh_cache

T = TypeVar("T")
Figures = dict[str, float]

_SAMPLED_CHUNKS = 1000
_CALLS = 20
_LOGGED_QUERIES = 1000
_LONG_QUERY_WORDS = 180
_HUGE_PAGE_BYTES = 900_000
_FLOOR = """
import os, sys
os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
import click, numpy, onnxruntime, safetensors.numpy, Stemmer, tokenizers
tokenizers.Tokenizer.from_file(sys.argv[1] + "/tokenizer.json")
onnxruntime.InferenceSession(sys.argv[1] + "/model.onnx")
"""
_PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run([sys.executable, *sys.argv[1:]], capture_output=True, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def git(root: Path, *arguments: str) -> None:
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.org"]
    subprocess.run(["git", "-C", root, *identity, *arguments], check=True, capture_output=True)


def python(*arguments: str | Path) -> str:
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True)
    if done.returncode > 1 or "Traceback" in done.stderr:
        raise RuntimeError(done.stderr)
    return done.stdout


def typical(action: Callable[[T], object], inputs: Iterable[T]) -> float:
    return median(timed(functools.partial(action, each)) for each in inputs)


class Bench:
    """A copy of a corpus in git. A few pages differ on one branch, and many on another."""

    def __init__(self, root: Path, scratch: Path) -> None:
        self.root, self.scratch = root, scratch
        self.workspace = workspace = Workspace.open(root, {})
        cases = load_suite(workspace.settings, workspace.disk.read).cases
        self.cases = [case for case in cases if case.gate and case.expect][:_CALLS]
        targets = (find_target(case.expect[0], workspace.catalog.names) for case in self.cases)
        self.pages = [target.page for target in targets if target]
        self.queries = distinct_queries(root, min(_LOGGED_QUERIES, 2 * len(workspace.index)))
        git(root, "init", "-qb", "main")
        git(root, "add", "-A")
        git(root, "commit", "-qm", "main")
        for branch, count in (("few", 3), ("many", 1000)):
            git(root, "checkout", "-qb", branch)
            for path in list(workspace.index.doc_ids)[:count]:
                with (root / path).open("a", encoding="utf-8") as file:
                    file.write(f"\nThis switched to {branch}.\n")
            git(root, "commit", "-qam", branch)
            git(root, "checkout", "-q", "main")

    def command(self, *arguments: str | Path, rounds: int = 1) -> float:
        line = "-m", "chops_lsp", *arguments, "--root", self.root
        return typical(lambda _: python(*line), range(rounds))

    def _embedding_everything(self) -> float:
        """How long the encoder would take on every core, judged from a sample of the chunks."""
        settings, loader = self.workspace.settings, Loader(silent)
        loader.want(settings)
        encoder, chunker = loader.wait("contextual").embedder, ranker_of(settings).chunker(settings)
        texts = list({c.text: None for p in self.workspace.index.pages for c in chunker(p)})
        sample = texts[:: len(texts) // _SAMPLED_CHUNKS + 1]
        elapsed = timed(lambda: encoder.embed(sample))
        loader.close()
        return elapsed * len(texts) / len(sample)

    def first_runs(self) -> Figures:
        fresh_cache(self.scratch)
        everything = self._embedding_everything()
        figures = {"Embedding every chunk": everything}
        for name, *arguments in (["search", self.cases[0].q], ["eval"]):
            fresh_cache(self.scratch)
            figures[f"First `{name}`"] = elapsed = self.command(name, *arguments)
            figures[f"First `{name}`, as a percentage of embedding"] = 100 * elapsed / everything
        return figures

    def commands(self) -> Figures:
        encoder = store.stored(default.ENCODER)
        assert encoder
        figures = {
            "CLI: `search`": self.command("search", self.cases[0].q, rounds=5),
            "CLI: its floor, the libraries and the encoder": typical(
                lambda _: python("-c", _FLOOR, encoder[0]), range(5)
            ),
        }
        report = str(self.scratch / "report.html")
        lines = "check", "eval", "eval --against few", "diff few", "check --fix --diff", "suggest"
        for line in (*(each.split() for each in lines), ["report", report]):
            self.command(*line)  # Embeds what it needs.
            figures[f"CLI: `{' '.join(line).removesuffix(f' {report}')}`"] = self.command(*line)
        return figures

    def api(self) -> Figures:
        log = self.scratch / "searches.txt"
        log.write_text("\n".join(self.queries), "utf-8")
        queries = self.queries[:_CALLS]
        with open_site(self.root) as site:
            for query in self.queries:
                site.search(query)  # Embeds what it needs.
        with open_site(self.root) as site:
            figures = {
                "API: `search`": typical(site.search, queries),
                "API: `explain`": typical(site.explain, (case.q for case in self.cases)),
                "API: `read`": typical(site.read, (page.path for page in self.pages)),
                "API: `refresh`": typical(lambda _: site.refresh(), range(_CALLS)),
                "API: `evaluate`": timed(site.evaluate),
            }
        searches = f"API: bare searches for {_LOGGED_QUERIES:,} queries or fewer"
        with open_site(self.root) as site:
            figures[searches] = timed(lambda: [site.view.matches(q, 1) for q in self.queries])
        with open_site(self.root) as site:
            return figures | {"API: `gaps` of those": timed(lambda: site.gaps(log))}

    def mcp(self) -> Figures:
        calls: dict[str, list[dict[str, Any]]] = {
            "search": [{"query": query} for query in self.queries[:_CALLS]],
            "read": [{"page": page.path} for page in self.pages],
            "explain": [{"query": case.q} for case in self.cases],
            "check": [{}] * 3,
            "evaluate": [{}] * 3,
        }
        arguments = ["-m", "chops_lsp", "mcp", "--root", str(self.root)]
        server = StdioServerParameters(command=sys.executable, args=arguments, env={**os.environ})

        async def call(session: ClientSession, tool: str, given: dict[str, Any]) -> float:
            start = time.perf_counter()
            assert not (await session.call_tool(tool, given)).is_error
            return (time.perf_counter() - start) * 1000

        async def run() -> Figures:
            async with stdio_client(server) as streams, ClientSession(*streams) as session:
                await session.initialize()
                return {
                    f"MCP: `{tool}`": median([await call(session, tool, given) for given in each])
                    for tool, each in calls.items()
                }

        return asyncio.run(run())

    def lsp(self) -> Figures:
        client = Client(SERVE, self.root, {})
        client.wait_for_verdicts()

        def request(method: str, place: tuple[Path, int]) -> None:
            at = {"line": place[1] - 1, "character": 12}
            params: dict[str, object] = {"textDocument": {"uri": place[0].as_uri()}, "position": at}
            params |= {
                "range": {"start": at, "end": at},
                "context": {"diagnostics": [], "triggerKind": 1},
            }
            client.request(f"textDocument/{method}", params)

        def search(query: str) -> None:
            client.request("chops/search", {"query": query})

        suite = self.root / self.workspace.settings.queries
        on_cases = [(suite, case.entries[0].line) for case in self.cases]
        on_pages = [(self.root / page.path, page.title_line) for page in self.pages]
        figures = {"LSP: `chops/search`": typical(search, self.queries[:_CALLS])}
        for name, method, places in (
            ("hover on a case", "hover", on_cases),
            ("hover on a title", "hover", on_pages),
            ("lenses of the queries file", "codeLens", on_cases),
            ("quick fixes of a case", "codeAction", on_cases),
            ("quick fixes of a page", "codeAction", on_pages),
            ("completion in `expect`", "completion", on_cases),
        ):
            figures[f"LSP: {name}"] = typical(functools.partial(request, method), places)
        start = time.perf_counter()
        git(self.root, "checkout", "-q", "many")
        while not client.search('"switched to many"'):
            time.sleep(0.01)
        figures["LSP: a branch switch of up to 1,000 pages"] = (time.perf_counter() - start) * 1000
        client.close()
        git(self.root, "checkout", "-q", "main")
        return figures

    def long_query(self) -> Figures:
        """A pasted paragraph, on a site whose one page holds much of this site's text."""
        sections = (s for page in self.workspace.index.pages for s in page.sections)
        text = "".join(f"## {s.heading}\n\n{s.text}\n\n" for s in sections)[:_HUGE_PAGE_BYTES]
        root = Path(tempfile.mkdtemp(dir=self.scratch))
        (root / "huge.md").write_text(f"# Everything\n\n{text}", "utf-8")
        short = re.findall(r"\b[a-z]{3,4}\b", text)  # A query holds 1,000 characters at most.
        words = list(dict.fromkeys(short))[:_LONG_QUERY_WORDS]
        line = "-m", "chops_lsp", "search", "--json", "--root", root, " ".join(words)
        assert json.loads(python(*line))["stage"] == "contextual"
        name = f"CLI: a {_LONG_QUERY_WORDS}-word query on a huge page"
        return {
            name: timed(lambda: python(*line)),
            f"{name}, peak MB": float(python("-c", _PEAK_MEMORY, *line)),
        }

    def parts(self) -> Iterator[Callable[[], Figures]]:
        yield from (self.first_runs, self.commands, self.api, self.mcp, self.lsp, self.long_query)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", metavar="CORPUS[:TIMES]")
    parser.add_argument("--only", nargs="+", help="some of the parts, such as first_runs or lsp")
    arguments = parser.parse_args()
    compile_source()
    columns: dict[str, Figures] = {}
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        for number, given in enumerate(arguments.corpora):
            corpus, _, times = given.partition(":")
            fresh_cache(scratch)
            bench = Bench(
                copy_corpus(Path(corpus), scratch / str(number), int(times or 1)), scratch
            )
            title = f"{Path(given).name.replace(':', ' ×')}, {len(bench.workspace.index):,} pages"
            columns[title] = {}
            for part in bench.parts():
                if not arguments.only or part.__name__ in arguments.only:
                    print(f"{title}: {part.__name__}…", file=sys.stderr)
                    columns[title] |= part()
    print("| Milliseconds | " + " | ".join(columns) + " |\n|" + "---|" * (len(columns) + 1))
    for row in next(iter(columns.values())):
        cells = (f"{c[row]:,.{0 if c[row] >= 10 else 1}f}" for c in columns.values())
        print(f"| {row} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
