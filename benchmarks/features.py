"""Times each feature at each size of a corpus: python benchmarks/features.py CORPUS

The corpus needs labelled queries. No time should grow faster than the workspace does.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from client import SERVE, Client, timed

from chops_engine.checks.cases import load_suite
from chops_engine.models import store
from chops_engine.models.encoder import Encoder
from chops_engine.text.chunks import Chunker
from chops_engine.workspace.workspace import Workspace, usable_cores
from sites import copy_corpus, distinct_queries, fresh_cache

_FLOOR = """
import sys, click, numpy, onnxruntime, pyromark, safetensors.numpy, Stemmer, tokenizers
tokenizers.Tokenizer.from_file(sys.argv[1] + "/tokenizer.json")
onnxruntime.InferenceSession(sys.argv[1] + "/onnx/model_quantized.onnx")
"""


def git(root: Path, *arguments: str) -> None:
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.org"]
    subprocess.run(["git", "-C", root, *identity, *arguments], check=True, capture_output=True)


def process_time(*arguments: str | Path, rounds: int = 3) -> float:
    def run() -> None:
        done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True)
        if done.returncode > 1:
            raise RuntimeError(done.stderr)

    return statistics.median(timed(run) for _ in range(rounds))


def bare_embedding(workspace: Workspace, model: Path) -> float:
    """How long the encoder alone would take on every core, judged from a sample of the chunks."""
    chunker, encoder = Chunker.of(workspace.settings), Encoder(model, store.DEFAULT)
    texts = list({c.text: None for p in workspace.index.pages for c in chunker(p)})
    sample = [
        np.array([encoder.tokenizer.encode(t).ids[:256]]) for t in texts[:: len(texts) // 1500 + 1]
    ]
    with ThreadPoolExecutor(usable_cores()) as pool:
        return (
            timed(lambda: [None for _ in pool.map(encoder.run, sample)]) * len(texts) / len(sample)
        )


def commands(root: Path, workspace: Workspace) -> dict[str, float]:
    def command(*arguments: str, rounds: int = 3) -> float:
        return process_time("-m", "chops_lsp", *arguments, "--root", root, rounds=rounds)

    found = store.stored(store.DEFAULT.name, store.DEFAULT)
    assert found
    figures = {
        "first `search`, which embeds everything": command("search", "install", rounds=1),
        "the bare encoder on those chunks": bare_embedding(workspace, found[0]),
        "warm `search`": command("search", "how do I install it", rounds=7),
        "importing its libraries and loading the encoder": process_time(
            "-c", _FLOOR, found[0], rounds=7
        ),
    }
    for arguments in (["check"], ["eval"], ["eval", "--against", "edited"], ["calibrate"]):
        if "--against" in arguments:
            command(*arguments, rounds=1)  # Embeds the other revision's text.
        figures[f"`{' '.join(arguments[:2])}`"] = command(*arguments)
    return figures


def requests(root: Path, workspace: Workspace) -> dict[str, float]:
    settings = workspace.settings
    cases = [
        case
        for case in load_suite(settings, workspace.disk.read).cases
        if case.gate and case.expect
    ]
    names, suite = workspace.catalog.names, root / settings.queries
    pages = [page for case in cases[:20] if (page := names.find(case.expect[0]))]
    client = Client(SERVE, root, {})
    client.wait_until_ready()

    def median(method: str, places: list[tuple[Path, int]]) -> float:
        times = []
        for file, line in places:
            at = {"line": line - 1, "character": 12}
            params: dict[str, object] = {"textDocument": {"uri": file.as_uri()}, "position": at}
            params |= {
                "range": {"start": at, "end": at},
                "context": {"diagnostics": [], "triggerKind": 1},
            }
            times.append(timed(lambda: client.request(f"textDocument/{method}", params)))  # noqa: B023
        return statistics.median(times)

    def search(query: str) -> float:
        return timed(lambda: client.request("chops/search", {"query": query}))

    on_cases = [(suite, case.entries[0].line) for case in cases[:20]]
    on_pages = [(root / page.path, page.title_line) for page in pages]
    queries = distinct_queries(root, 20)
    figures = {
        "`chops/search`": statistics.median(map(search, queries)),
        "hover on a case": median("hover", on_cases),
        "hover on a title": median("hover", on_pages),
        "lenses of the queries file": median("codeLens", on_cases),
        "lens of a page": median("codeLens", on_pages),
        "quick fixes of a case": median("codeAction", on_cases),
        "quick fixes of a page": median("codeAction", on_pages),
        "completion in `expect`": median("completion", on_cases),
    }
    start = time.perf_counter()
    git(root, "checkout", "-q", "edited")
    while not client.search('"switched branch"'):
        time.sleep(0.01)
    client.wait_until_ready()
    figures["a branch switch of up to 1,000 pages"] = (time.perf_counter() - start) * 1000
    client.close()
    return figures


def measure(root: Path) -> dict[str, float]:
    workspace = Workspace.open(root, {"stage": "keyword"})
    git(root, "init", "-qb", "main")
    git(root, "add", "-A")
    git(root, "commit", "-qm", "main")
    git(root, "checkout", "-qb", "edited")
    for path in list(workspace.index.doc_ids)[:1000]:
        with (root / path).open("a", encoding="utf-8") as file:
            file.write("\nThis switched branch.\n")
    git(root, "commit", "-qam", "edited")
    git(root, "checkout", "-q", "main")
    return commands(root, workspace) | requests(root, workspace)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--times", type=int, nargs="+", default=[1, 10], help="the sizes to try")
    arguments = parser.parse_args()
    columns = {}
    with tempfile.TemporaryDirectory() as name:
        for times in arguments.times:
            fresh_cache(scratch := Path(name).resolve())
            columns[f"×{times}"] = measure(
                copy_corpus(arguments.corpus, scratch / f"x{times}", times)
            )
    print("| Milliseconds | " + " | ".join(columns) + " |\n|" + "---|" * (len(columns) + 1))
    for row in next(iter(columns.values())):
        print(f"| {row} | " + " | ".join(f"{c[row]:,.0f}" for c in columns.values()) + " |")


if __name__ == "__main__":
    main()
