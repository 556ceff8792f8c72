"""Measures the published search beside Pagefind, in Chromium.

    python benchmarks/browser.py SOURCE=BUILT...

SOURCE is a site with labelled queries, and BUILT is the folder that its generator built. Neither
is changed. `chromium` must be on PATH.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median, quantiles
from typing import Any, NamedTuple
from urllib.parse import unquote

import psutil
from corpora import open_corpus
from hosting import BLANK, Host, hosted
from playwright.sync_api import Browser, Page, sync_playwright

from chops_engine.export.published import open_published
from sites import distinct_queries

Figures = dict[str, float]

_LATENCY = 0.1
_SAMPLING = 0.02
"""Seconds between two readings of an indexer's memory."""
_CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-component-update"]


class Engine(NamedTuple):
    folder: str
    script: str
    """Loads the engine, and defines `search`: the URLs of five results whose snippets are ready."""


OURS = Engine(
    "chops",
    """const index = await (await import("/chops/chops.js")).open();
    window.search = async (q) => (await index.search(q, { limit: 5 })).results.map((r) => r.url);
    """,
)
PAGEFIND = Engine(
    "pagefind",
    """const index = await import("/pagefind/pagefind.js");
    window.search = async (q) => {
      const { results } = await index.search(q);
      return (await Promise.all(results.slice(0, 5).map((r) => r.data()))).map((r) => r.url);
    };""",
)
_EACH_QUERY = """async (queries) => {
  const answers = [];
  for (const query of queries) {
    const start = performance.now();
    answers.push({ urls: await search(query), ms: performance.now() - start });
  }
  return answers;
}"""


def index_site(command: Sequence[str | Path], output: Path) -> Figures:
    """Run an indexer. Its memory is the peak of all its processes together."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        try:
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        except psutil.NoSuchProcess:
            continue
        time.sleep(_SAMPLING)
    seconds = time.perf_counter() - start
    files = [path for path in output.rglob("*") if path.is_file()]
    if not files:
        sys.exit(f"Nothing was written by: {' '.join(map(str, command))}")
    return {
        "Indexing, s": seconds,
        "Indexing, MB of memory": peak / 1e6,
        "Files": len(files),
        "MB written": sum(path.stat().st_size for path in files) / 1e6,
    }


def new_visit(browser: Browser, host: Host) -> Page:
    """A page with an empty cache."""
    page = browser.new_page()
    page.goto(host.origin + BLANK)
    host.sent.clear()
    return page


def first_search(browser: Browser, host: Host, engine: Engine, query: str) -> Figures:
    with new_visit(browser, host) as page:
        host.latency = _LATENCY
        ms = page.evaluate(
            f"""async (query) => {{
              const start = performance.now();
              {engine.script}
              await search(query);
              return performance.now() - start;
            }}""",
            query,
        )
        host.latency = 0
    kilobytes = sum(size for _, size in host.sent) / 1e3
    return {
        "First search, KB": kilobytes,
        "First search, requests": len(host.sent),
        "First search, ms": ms,
    }


def one_visit(browser: Browser, host: Host, engine: Engine, *series: list[str]) -> list[Any]:
    """The answers to each series of queries, in one visit."""
    with new_visit(browser, host) as page:
        page.evaluate(f"async () => {{ {engine.script} }}")
        return [page.evaluate(_EACH_QUERY, queries) for queries in series]


def measure(
    browser: Browser, source: Path, site: Path, visits: int, generated: int
) -> dict[Engine, Figures]:
    corpus = open_corpus(source, {"stage": "static"})
    # Pagefind does better when it is told where the content is.
    selector = "main" if any(b"<main" in f.read_bytes() for f in site.rglob("*.html")) else "html"
    python = [sys.executable, "-m"]
    commands: dict[Engine, list[str | Path]] = {
        PAGEFIND: [*python, "pagefind", "--site", site, "--root-selector", selector],
        OURS: [*python, "chops_lsp", "export", site, "--root", source],
    }
    figures = {engine: index_site(line, site / engine.folder) for engine, line in commands.items()}

    searcher = open_published(site / OURS.folder, corpus.workspace.settings)
    urls = {page.path: page.url for page in searcher.index.pages}
    cases = list({case.q: case for case in corpus.training if case.expect}.values())
    labelled = [case.q for case in cases]
    expected = [{urls.get(path) for path in corpus.expected(case)} for case in cases]
    with hosted(site) as host:
        for engine, found in figures.items():
            cold, warm = one_visit(browser, host, engine, labelled, labelled)
            firsts = [unquote(answer["urls"][0]) if answer["urls"] else "" for answer in cold]
            wrong = sum(url not in right for url, right in zip(firsts, expected, strict=True))
            found[f"Wrong first results, of {len(cases)}"] = wrong
            times = [answer["ms"] for answer in warm]
            found["Warm query, ms"] = median(times)
            found["Warm query, 95th percentile, ms"] = quantiles(times, n=20)[-1]

        # The engines take turns, so that both meet the same noise.
        sample = labelled[:: max(1, len(labelled) // visits)][:visits]
        runs = [{e: first_search(browser, host, e, query) for e in figures} for query in sample]
        for engine, found in figures.items():
            found |= {name: median(run[engine][name] for run in runs) for name in runs[0][engine]}

        series = {"labelled": labelled, "generated": distinct_queries(source, generated)}
        answers = one_visit(browser, host, OURS, *series.values())
    for (kind, queries), answered in zip(series.items(), answers, strict=True):
        figures[OURS][f"The same top three as Python, of {len(queries)} {kind}"] = sum(
            [urls[path] for path in searcher.search(query).paths(3)]
            == [unquote(url) for url in answer["urls"][:3]]
            for query, answer in zip(queries, answered, strict=True)
        )
    print(f"\n| {source.name}, {len(urls):,} pages | Ours | Pagefind | Ratio |\n|---|---|---|---|")
    return figures


def show(figures: dict[Engine, Figures]) -> None:
    for name, ours in figures[OURS].items():
        theirs = figures[PAGEFIND].get(name)
        beside = f"{theirs:,.5g} | {ours / theirs:.2f}" if theirs else " | "
        print(f"| {name} | {ours:,.5g} | {beside} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sites", nargs="+", metavar="SOURCE=BUILT")
    parser.add_argument("--visits", type=int, default=15, help="first searches to time")
    parser.add_argument("--generated", type=int, default=1000, help="queries to compare")
    options = parser.parse_args()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=_CHROMIUM_FLAGS
        )
        for pair in options.sites:
            source, built = map(Path, pair.split("="))
            with tempfile.TemporaryDirectory() as folder:
                site = Path(folder) / "site"
                ignored = shutil.ignore_patterns(OURS.folder, PAGEFIND.folder)
                shutil.copytree(built, site, ignore=ignored)
                show(measure(browser, source.resolve(), site, options.visits, options.generated))
        browser.close()


if __name__ == "__main__":
    main()
