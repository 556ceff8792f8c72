"""Measures `suggest` and the drafted descriptions on real sites, without writing to them.

    python benchmarks/mending.py [--stage static] [--drafts 20] FOLDER...

Each site's cases are its own and those in labels/<folder name>.toml. Cases that expect no result
are protected, but are not counted as failing, since no added word can mend them.
"""

import argparse
import random
import statistics
import time
import tomllib
from collections import Counter
from pathlib import Path

from chops_engine.assist.drafts import draft_description
from chops_engine.assist.preview import Preview
from chops_engine.assist.suggestions import suggest
from chops_engine.base.progress import silent
from chops_engine.base.stages import STAGES
from chops_engine.checks.cases import Case, load_suite, parse_cases
from chops_engine.workspace.workspace import Workspace

_HERE = Path(__file__).parent
_TIMED = 10
"""How many suggestions are also timed alone on each site, as a lightbulb asks for them."""


def _cases(workspace: Workspace, name: str) -> list[Case]:
    labels = _HERE / "labels" / f"{name}.toml"
    ours = parse_cases(labels.name, labels.read_text("utf-8"), True)[0] if labels.exists() else []
    return load_suite(workspace.settings, workspace.disk.read).cases + ours


def _suggestions(workspace: Workspace, name: str) -> Counter[str]:
    before = Preview.of(workspace, _cases(workspace, name))
    outcomes = [before.outcome(case) for case in before.cases]
    failing = [outcome.case for outcome in outcomes if outcome.expected and not outcome.passed]
    found = suggest(before, failing)
    after = Preview.of(workspace, before.cases).after(found.edits)

    rewordings = tomllib.loads((_HERE / "rewordings.toml").read_text("utf-8")).get(name, {})
    reworded = [c._replace(q=rewordings[c.q]) for c in failing if c.q in rewordings]
    elsewhere = [case for case in failing if before.outcome(case).rank != 1]
    counts = Counter(
        {
            "failing": len(failing),
            "mended": sum(after.outcome(case).passed for case in failing),
            "failing on the page": len(elsewhere),
            "mended of those": sum(after.outcome(case).passed for case in elsewhere),
            "broken": len(list(after.broken_since(before))),
            "edits": len(found.suggestions),
            "edits with the whole query": sum(f"“{s.q}”" in s.title for s in found.suggestions),
            "reworded": len(reworded),
            "reworded, page first before": sum(before.outcome(c).rank == 1 for c in reworded),
            "reworded, page first after": sum(after.outcome(c).rank == 1 for c in reworded),
            "reworded, passing before": sum(before.outcome(c).passed for c in reworded),
            "reworded, passing after": sum(after.outcome(c).passed for c in reworded),
        }
    )
    counts.update(f"left: {each.reason}" for each in found.unmended)

    seconds = []
    for case in failing[:: max(1, len(failing) // _TIMED)]:
        start = time.perf_counter()
        suggest(Preview.of(workspace, before.cases), [case])
        seconds.append(time.perf_counter() - start)
    if seconds:
        median, longest = statistics.median(seconds), max(seconds)
        print(f"  one suggestion, {len(before.cases)} cases: {median:.2f} s, at most {longest:.2f}")
    return counts


def _drafts(workspace: Workspace, sample: int) -> Counter[str]:
    """Drafts for every page of the main edition, as if it had no description."""
    index, read = workspace.index, workspace.disk.read
    generator = workspace.layout.generator
    pages = [page for page in map(index.page, index.doc_ids) if not page.edition]
    drafts = [
        (page, draft)
        for page in pages
        if (draft := draft_description(page, read(page.path) or "", generator, index.analyzer))
    ]
    for page, draft in random.Random(0).sample(drafts, min(sample, len(drafts))):
        print(f"  {page.title}: {draft}")
    return Counter({"pages": len(pages), "pages with a draft": len(drafts)})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--stage", choices=STAGES, default=STAGES[-1])
    parser.add_argument("--drafts", type=int, default=0, help="print this many drafts, to be read")
    options = parser.parse_args()
    total: Counter[str] = Counter()
    for folder in map(Path.resolve, options.folders):
        print(folder.name, flush=True)
        workspace = Workspace.open(folder, {"stage": options.stage})
        workspace.complete(silent)
        counts = _drafts(workspace, options.drafts)
        counts.update(_suggestions(workspace, folder.name))
        workspace.save()
        print("  " + "; ".join(f"{name} {count}" for name, count in counts.items()))
        total.update(counts)
    print("all sites", *(f"{count:7,}  {name}" for name, count in total.items()), sep="\n")


if __name__ == "__main__":
    main()
