"""Times chops-lsp beside Marksman through one client: python benchmarks/speed.py CORPUS

The corpus needs labelled queries. `marksman` must be on PATH.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import psutil
from client import SERVE, Client, timed
from sites import copy_corpus, distinct_queries, fresh_cache

from chops_engine.evaluation.cases import load_suite
from chops_engine.workspace import Workspace

Figures = dict[str, float]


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
    return statistics.quantiles(values, n=20)[-1]


def megabytes(client: Client) -> float:
    process = psutil.Process(client.process.pid)
    return sum(each.memory_info().rss for each in (process, *process.children(True))) / 2**20


def saves(client: Client, root: Path, count: int) -> Iterator[tuple[float, float]]:
    """Gut the page that a passing case expects; time until searchable, and until diagnosed."""
    workspace = Workspace.open(root, {"stage": "keyword"})
    suite = load_suite(workspace.settings, workspace.disk.read)
    names, uri = workspace.catalog.names, (root / workspace.settings.queries).as_uri()
    passing = {c["q"] for c in client.request("chops/cases")["cases"] if c["verdict"] == "pass"}
    cases = [c for c in suite.cases if c.q in passing and c.kind == "exact" and len(c.expect) == 1]
    for number, case in enumerate(cases[:count]):
        page = names.find(case.expect[0])
        assert page
        file, word = root / page.path, f"zyxwv{number}q"
        text = file.read_text("utf-8")
        client.open(file)
        client.wait_until_ready()
        start = time.perf_counter()
        client.save(file, text.replace(case.q, word) + f"\n{word}\n")
        while not client.search(f'"{word}"'):
            time.sleep(0.002)
        searchable = time.perf_counter()
        if client.wait_for_diagnostic(uri, f"“{case.q}” regressed", 5):  # It may pass even so.
            yield (searchable - start) * 1000, (time.perf_counter() - start) * 1000
        client.save(file, text)
        client.wait_until_ready()


def measure(root: Path, scratch: Path, rounds: int) -> tuple[Figures, Figures]:
    queries = distinct_queries(root, 1000)
    index = Workspace.open(root, {"stage": "keyword"}).index
    probe = next(page for page in map(index.page, index.slots) if len(page.sections) > 3)
    word = max(probe.sections[1].heading.split(), key=len)
    cold: list[float] = []
    theirs: list[float] = []
    warm: list[float] = []
    for _ in range(rounds):
        fresh_cache(scratch)
        for command, times in ((["marksman", "server"], theirs), (SERVE, cold)):
            client, elapsed = first_answer(command, root, word)
            times.append(elapsed)
            client.close()

    client = Client(SERVE, root, {})
    while client.request("chops/status")["stage"] != "static":
        time.sleep(0.05)
    while_embedding = latencies(client, queries[:100])
    client.wait_until_ready()
    ours: Figures = {"memory, after embedding": megabytes(client)}
    client.close()
    for _ in range(rounds):
        client, elapsed = first_answer(SERVE, root, word)
        warm.append(elapsed)
        client.close()

    marksman, _ = first_answer(["marksman", "server"], root, word)
    their_memory = megabytes(marksman)
    (root / "chops-lsp.toml").write_text('stage = "static"\n')
    client = Client(SERVE, root, {})
    client.wait_until_ready()
    at_static, beside_static = take_turns(client, marksman, queries[100:400])
    client.close()
    (root / "chops-lsp.toml").unlink()

    client = Client(SERVE, root, {})
    client.wait_until_ready()
    ours["memory"] = megabytes(client)
    by_us, by_them = take_turns(client, marksman, queries[400:700])
    marksman.close()
    searchable, diagnosed = zip(*saves(client, root, 8), strict=True)

    during_eval: list[float] = []
    file, pending = root / probe.path, iter(queries[700:])
    text = file.read_text("utf-8")
    for number in range(10):
        client.save(file, f"{text}\nEdit {number}.\n")
        while len(during_eval) < 20 * (number + 1) and not client.request("chops/status")["ready"]:
            during_eval += latencies(client, [next(pending)])
        client.wait_until_ready()
    client.save(file, text)
    client.wait_until_ready()
    time.sleep(1)
    process = psutil.Process(client.process.pid)
    before = sum(process.cpu_times()[:2])
    time.sleep(5)
    idle = sum(process.cpu_times()[:2]) - before
    client.close()

    median = statistics.median
    ours |= {
        "first answer, never seen": median(cold),
        "first answer, cache warm": median(warm),
        "median query, contextual": median(by_us),
        "p95 query, contextual": p95(by_us),
        "median query, static": median(at_static),
        "save until searchable": median(searchable),
        "save until diagnostics": median(diagnosed),
        "median query while embedding (÷ ours at rest)": median(while_embedding),
        "median query during eval (÷ ours at rest)": median(during_eval),
        "CPU in 5 idle seconds": idle * 1000,
    }
    references = {
        "first answer": median(theirs),
        "save": median(theirs),
        "memory": their_memory,
        "median query, contextual": median(by_them),
        "median query, static": median(beside_static),
        "p95": p95(by_them),
        "median query while": median(at_static),
        "median query during": median(by_us),
    }
    return ours, {
        row: v for row in ours for start, v in references.items() if row.startswith(start)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--times", type=int, nargs="+", default=[1, 10], help="the sizes to try")
    parser.add_argument("--rounds", type=int, default=5, help="starts of each kind to time")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for times in arguments.times:
            root = copy_corpus(arguments.corpus, Path(scratch).resolve() / f"x{times}", times)
            ours, reference = measure(root, Path(scratch), arguments.rounds)
            print(f"\n{len(list(root.rglob('*.md*'))):,} files; times in ms, memory in MB\n")
            print("| | chops-lsp | Marksman | Ratio |\n|---|---|---|---|")
            for row, value in ours.items():
                other = (
                    f"{reference[row]:.1f} | {value / reference[row]:.2f}"
                    if row in reference
                    else " | "
                )
                print(f"| {row} | {value:.1f} | {other} |", flush=True)


if __name__ == "__main__":
    main()
