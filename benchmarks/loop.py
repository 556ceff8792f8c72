"""Times `diff` beside `eval --against`, and `gaps` beside the bare searches, with a warm cache.

    python benchmarks/loop.py FOLDER [--stage static] [--queries 10000]

FOLDER is a site with labelled queries. It is copied, and left as it is.
"""

import argparse
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from chops_engine.api.gaps import gaps
from chops_engine.base.progress import silent
from chops_engine.checks.provenance import blocks_of
from chops_engine.pages.page import Page
from chops_engine.workspace.workspace import Workspace

SEED = 0
COMMITS = 5
EDITED_PAGES = 3
TYPO_SHARE = 0.1
AUTHOR = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@example.org")


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def time_diff(root: Path, pages: list[Page], stage: str, rng: random.Random) -> None:
    """Each commit adds a section of another page's text to a few pages."""

    def command(*arguments: str) -> float:
        line = [sys.executable, "-m", "chops_lsp", *arguments, "--stage", stage]
        done = subprocess.run(line, cwd=root, capture_output=True)  # Warms the cache.
        assert done.returncode < 2, done.stderr
        return seconds(lambda: subprocess.run(line, cwd=root, capture_output=True))

    times = []
    for _ in range(COMMITS):
        for page in rng.sample(pages, EDITED_PAGES):
            text = "\n\n".join(blocks_of(rng.choice(pages))[:3])
            with (root / page.path).open("a", encoding="utf-8") as file:
                file.write(f"\n## Known issues\n\n{text}\n")
        times.append((command("diff", "HEAD"), command("eval", "--against", "HEAD")))
        subprocess.run(["git", "checkout", "-qf"], cwd=root, check=True)
    ours, theirs = (statistics.median(each) for each in zip(*times, strict=True))
    print(f"diff {ours:.2f} s, eval --against {theirs:.2f} s: {ours / theirs:.2f} times")


def time_gaps(workspace: Workspace, pages: list[Page], size: int, rng: random.Random) -> None:
    """The queries are distinct runs of the site's own words, some with a typo."""
    blocks = [block.lower().split() for page in pages for block in blocks_of(page)]
    queries: set[str] = set()
    while len(queries) < size:
        words = [word for word in rng.choice(blocks) if word.isalpha()]
        start = rng.randrange(len(words) + 1)
        q = " ".join(words[start : start + rng.randint(1, 4)])
        if len(q) > 1:
            slip = rng.randrange(len(q)) if rng.random() < TYPO_SHARE else len(q)
            queries.add(" ".join((q[:slip] + q[slip + 1 :]).split()))
    file = workspace.settings.root / "searches.csv"
    file.write_text("query,count\n" + "".join(f"{q},1\n" for q in sorted(queries)), "utf-8")
    ours = seconds(lambda: gaps(workspace, silent, file))
    searcher = workspace.searcher()
    bare = seconds(lambda: [searcher.search(q).paths(1) for q in sorted(queries)])
    print(f"gaps {ours:.1f} s, {size:,} bare searches {bare:.1f} s: {ours / bare:.2f} times")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--stage", default="static")
    parser.add_argument("--queries", type=int, default=10_000)
    options = parser.parse_args()
    rng = random.Random(SEED)
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve() / "site"
        shutil.copytree(options.folder, root, ignore=shutil.ignore_patterns(".git"))
        subprocess.run(["chmod", "-R", "u+w", root], check=True)
        for step in (["init", "-q"], ["add", "-A"], [*AUTHOR, "commit", "-qm", "Add the site"]):
            subprocess.run(["git", *step], cwd=root, check=True)
        workspace = Workspace.open(root, {"stage": options.stage})
        workspace.complete(silent)
        pages = list(map(workspace.index.page, workspace.index.doc_ids))
        time_diff(root, pages, options.stage, rng)
        time_gaps(workspace, pages, options.queries, rng)
        workspace.close()


if __name__ == "__main__":
    main()
