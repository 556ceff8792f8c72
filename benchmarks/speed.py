"""Times chops-lsp beside Marksman through one client: python benchmarks/speed.py CORPUS

The corpus needs labelled queries, its own or ours. `marksman` must be on PATH.
"""

import argparse
import shutil
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median, quantiles

import psutil
from client import SERVE, Client, timed

from chops_engine.base.progress import silent
from chops_engine.checks.cases import load_suite
from chops_engine.checks.targets import find_target
from chops_engine.storage.cache import cache_folder
from chops_engine.workspace.workspace import Workspace
from sites import compile_source, copy_corpus, distinct_queries, fresh_cache

Figures = dict[str, float]

MARKSMAN = ["marksman", "server"]
_SERIES = 300
_ROWS = (
    ("First answer, never seen", "cold start", "their start"),
    ("First answer, cache warm", "warm start", "their start"),
    *(
        (f"Query, {what}, {series} {_SERIES}", f"{what} {series}", f"their {what} {series}")
        for series in ("first", "next")
        for what in ("median contextual", "p95 contextual", "median static")
    ),
    ("Memory when ready", "memory contextual", "their memory contextual"),
    ("Memory after the first embedding", "memory after embedding", "their memory contextual"),
    ("Save until searchable, to its first answer", "searchable", "their start"),
    ("Save until diagnostics, to its first answer", "diagnosed", "their start"),
    ("Query while embedding, to ours at rest", "while embedding", "median static first"),
    ("Query during eval, to ours at rest", "during eval", "median contextual first"),
)
"""Each row's name, our figure, and the figure that it is divided by."""


def first_answer(command: Sequence[str], root: Path, query: str) -> tuple[Client, float]:
    client = Client(command, root, {})
    while not client.search(query):
        time.sleep(0.005)
    return client, (time.perf_counter() - client.started) * 1000


def latencies(client: Client, queries: Sequence[str]) -> list[float]:
    return [timed(lambda: client.search(query)) for query in queries]  # noqa: B023


def take_turns(
    one: Client, other: Client, queries: Sequence[str]
) -> tuple[list[float], list[float]]:
    """Time the same queries on two servers in short turns, so that both meet the same noise."""
    times: tuple[list[float], list[float]] = [], []
    for start in range(0, len(queries), 25):
        for client, taken in zip((one, other), times, strict=True):
            taken += latencies(client, queries[start : start + 25])
    return times


def p95(values: Sequence[float]) -> float:
    return quantiles(values, n=20)[-1]


def megabytes(client: Client) -> float:
    process = psutil.Process(client.process.pid)
    return sum(each.memory_info().rss for each in (process, *process.children(True))) / 2**20


def saves(client: Client, root: Path, count: int) -> tuple[list[float], list[float]]:
    """Gut the page that a passing case expects; time until searchable, and until diagnosed."""
    workspace = Workspace.open(root, {"stage": "keyword"})
    suite = load_suite(workspace.settings, workspace.disk.read)
    names, uri = workspace.catalog.names, (root / workspace.settings.queries).as_uri()
    passing = {c["q"] for c in client.request("chops/cases")["cases"] if c["verdict"] == "pass"}
    cases = [c for c in suite.cases if c.q in passing and c.kind == "exact" and len(c.expect) == 1]
    searchable, diagnosed = [], []
    for number, case in enumerate(cases[:count]):
        target = find_target(case.expect[0], names)
        assert target
        file = root / target.page.path
        text = file.read_text("utf-8")
        client.open(file)
        # Two saves, since polling for the first time would take the server's time from the second.
        for word, polls in ((f"zyxwv{number}p", True), (f"zyxwv{number}q", False)):
            client.wait_until_ready()
            start = time.perf_counter()
            client.save(file, text.replace(case.q, word) + f"\n{word}\n")
            if polls:
                while not client.search(f'"{word}"'):
                    time.sleep(0.002)
                searchable.append((time.perf_counter() - start) * 1000)
            elif client.wait_for_diagnostic(uri, f"“{case.q}” regressed", 2):  # It may still pass.
                diagnosed.append((time.perf_counter() - start) * 1000)
            client.wait_until_ready()
            client.save(file, text)
    client.wait_until_ready()
    return searchable, diagnosed


def encode_everything(root: Path) -> None:
    """Fill the cache of vectors on every core, which the server would do on all but one."""
    workspace = Workspace.open(root)
    workspace.complete(silent)
    list(workspace.embed("contextual"))
    workspace.close()
    shutil.rmtree(cache_folder() / "indexes")


def starts(root: Path, scratch: Path, word: str, queries: Sequence[str], rounds: int) -> Figures:
    """The first answer of each server, and ours while and after it embeds for the first time."""
    times: dict[str, list[float]] = defaultdict(list)

    def start(kind: str, command: Sequence[str]) -> None:
        client, elapsed = first_answer(command, root, word)
        times[kind].append(elapsed)
        client.close()

    for _ in range(rounds):
        fresh_cache(scratch)
        start("their start", MARKSMAN)
        start("cold start", SERVE)
    client = Client(SERVE, root, {})
    while client.request("chops/status")["stage"] == "keyword":
        time.sleep(0.05)
    times["while embedding"] = latencies(client, queries)
    client.close()
    encode_everything(root)
    client = Client(SERVE, root, {})
    client.wait_until_ready()
    times["memory after embedding"] = [megabytes(client)]
    client.close()
    for _ in range(rounds):
        start("warm start", SERVE)
    return {kind: median(values) for kind, values in times.items()}


def race(root: Path, word: str, queries: Sequence[str], stage: str) -> Figures:
    """Both servers, newly started. Marksman speeds up as .NET compiles it, so time two series."""
    (root / "chops-lsp.toml").write_text(f'stage = "{stage}"\n')
    marksman, _ = first_answer(MARKSMAN, root, word)
    client = Client(SERVE, root, {})
    client.wait_until_ready()
    figures = {f"memory {stage}": megabytes(client), f"their memory {stage}": megabytes(marksman)}
    for series, part in (("first", queries[:_SERIES]), ("next", queries[_SERIES:])):
        for whose, times in zip(("", "their "), take_turns(client, marksman, part), strict=True):
            figures[f"{whose}median {stage} {series}"] = median(times)
            figures[f"{whose}p95 {stage} {series}"] = p95(times)
    client.close()
    marksman.close()
    (root / "chops-lsp.toml").unlink()
    return figures


def edits(root: Path, file: Path, queries: Iterator[str]) -> Figures:
    """Saves, queries during the eval that follows a save, and the rest after it."""
    client = Client(SERVE, root, {})
    client.wait_until_ready()
    searchable, diagnosed = saves(client, root, 12)
    during_eval: list[float] = []
    text = file.read_text("utf-8")
    for number in range(10):
        client.save(file, f"{text}\nEdit {number}.\n")
        while len(during_eval) < 20 * (number + 1) and not client.request("chops/status")["ready"]:
            during_eval += latencies(client, [next(queries)])
        client.wait_until_ready()
    client.save(file, text)
    client.wait_until_ready()
    time.sleep(1)
    process = psutil.Process(client.process.pid)
    before = sum(process.cpu_times()[:2])
    time.sleep(5)
    idle = sum(process.cpu_times()[:2]) - before
    client.close()
    return {
        "searchable": median(searchable),
        "diagnosed": median(diagnosed),
        "during eval": median(during_eval),
        "idle": idle * 1000,
    }


def measure(root: Path, scratch: Path, rounds: int) -> Figures:
    queries = distinct_queries(root, 2 * _SERIES)
    index = Workspace.open(root, {"stage": "keyword"}).index
    probe = next(page for page in map(index.page, index.doc_ids) if len(page.sections) > 3)
    word = max(probe.sections[1].heading.split(), key=len)
    return (
        starts(root, scratch, word, queries[:100], rounds)
        | race(root, word, queries, "static")
        | race(root, word, queries, "contextual")
        | edits(root, root / probe.path, iter(queries))
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--times", type=int, nargs="+", default=[1, 10], help="the sizes to try")
    parser.add_argument("--rounds", type=int, default=5, help="starts of each kind to time")
    arguments = parser.parse_args()
    compile_source()
    with tempfile.TemporaryDirectory() as scratch:
        for times in arguments.times:
            root = copy_corpus(arguments.corpus, Path(scratch).resolve() / f"x{times}", times)
            figures = measure(root, Path(scratch), arguments.rounds)
            print(f"\n{len(list(root.rglob('*.md*'))):,} files; times in ms, memory in MB\n")
            print("| | chops-lsp | Marksman | Ratio |\n|---|---|---|---|")
            for row, *keys in _ROWS:
                ours, theirs = (figures[key] for key in keys)
                print(f"| {row} | {ours:.1f} | {theirs:.1f} | {ours / theirs:.2f} |")
            print(f"\nCPU in 5 idle seconds: {figures['idle']:.0f} ms", flush=True)


if __name__ == "__main__":
    main()
