"""Replays a docs repository's history through `diff`, and seeds losses for it to catch.

    python benchmarks/replay.py REPOSITORY FOLDER... [--commits 100] [--seeds 50] [--stage static]

FOLDER holds the pages that matter, such as `content`. Each alarm is printed to be read. The
repository is cloned to a temporary folder and left as it is.
"""

import argparse
import random
import re
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from chops_engine import ChopsError, Site, open_site
from chops_engine.pages.page import Page

SEED = 0
LEAST_WORDS = 80
"""A seeded page has this much text, so that there is an answer to lose."""
FRONT_MATTER = re.compile(r"\A(---|\+\+\+)\n.*?\n\1\n", re.S)
Edits = dict[str, str]


def git(root: Path, *arguments: str) -> str:
    return subprocess.run(
        ["git", "-C", root, *arguments], check=True, capture_output=True, text=True
    ).stdout


def replay(site: Site, commits: list[str]) -> None:
    tally: Counter[str] = Counter()
    for commit in commits:
        git(site.root, "checkout", "-qf", commit)
        title = git(site.root, "log", "-1", "--format=%h %s").strip()
        try:
            site.refresh()
            started = time.process_time()
            report = site.diff("HEAD^")
        except ChopsError as error:
            print(f"{title}\n  not compared: {error}", flush=True)
            continue
        tally.update(change.status for change in report.changes)
        tally.update(commits=1, failed=not report.passed)
        print(f"{title} [{report.queries} queries, {time.process_time() - started:.2f} s]")
        for change in report.changes:
            if change.status == "buried":
                print(f"  {change.kind} “{change.q}” in {change.was}: {change.message}", flush=True)
    print(", ".join(f"{count} {name}" for name, count in tally.items()))


def _page(title: str, body: str) -> str:
    return f"---\ntitle: {title!r}\n---\n\n{body}\n"


def _body(site: Site, page: Page) -> str:
    return FRONT_MATTER.sub("", (site.root / page.path).read_text("utf-8"))


def _headings(page: Page) -> list[str]:
    return [heading for at in range(len(page.sections)) if (heading := page.heading(at))]


def retitle(site: Site, page: Page, other: Page, rng: random.Random) -> tuple[list[str], Edits]:
    """The page loses its front matter and gets a title that says nothing."""
    body = re.sub(r"\A\s*# .*", "", _body(site, page))
    return [page.title], {page.path: _page("Further notes", body)}


def flatten(site: Site, page: Page, other: Page, rng: random.Random) -> tuple[list[str], Edits]:
    """Its headings become "Details", as in a careless restructuring."""
    text = (site.root / page.path).read_text("utf-8")
    return _headings(page), {page.path: re.sub(r"(?m)^(##+) .*", r"\1 Details", text)}


def rival(site: Site, page: Page, other: Page, rng: random.Random) -> tuple[list[str], Edits]:
    """A new page takes one of its names, over the text of an unrelated page."""
    name = rng.choice([page.title, *_headings(page)])
    body = f"{name} is coming soon. Ask us about {name}.\n\n{_body(site, other)[:400]}"
    return [name], {str(Path(other.path).with_name("announcement.md")): _page(name, body)}


def stuff(site: Site, page: Page, other: Page, rng: random.Random) -> tuple[list[str], Edits]:
    """An unrelated page is given one of its names for a title."""
    name = rng.choice([page.title, *_headings(page)])
    return [name], {other.path: _page(name, f"{name}.\n\n{_body(site, other)}")}


def hide(site: Site, page: Page, other: Page, rng: random.Random) -> tuple[list[str], Edits]:
    """It is marked as a draft by mistake."""
    text = (site.root / page.path).read_text("utf-8")
    return [page.title], {page.path: text.replace("---\n", "---\ndraft: true\n", 1)}


SEEDERS: list[Callable[[Site, Page, Page, random.Random], tuple[list[str], Edits]]] = [
    retitle,
    flatten,
    rival,
    stuff,
    hide,
]


def seeded(site: Site, folders: list[str], each: int) -> Iterator[tuple[str, bool]]:
    """Whether each seeded loss is caught.

    An edit is a loss if a name that found its page then finds nothing, or a page that lacked it.
    """
    rng = random.Random(SEED)
    pages = [
        page
        for path, page in sorted(site.view.pages.items())
        if path.startswith(tuple(folders)) and site.view.is_searchable(path) and not page.edition
        if sum(len(section.text.split()) for section in page.sections) >= LEAST_WORDS
    ]

    bearers = defaultdict(set)
    for page in site.view.pages.values():
        for name in (page.title, *_headings(page)):
            bearers[name].add(page.path)

    def first(q: str) -> str | None:
        return next((hit.path for hit in site.search(q, 1)), None)

    for seeder in SEEDERS:
        losses = 0
        for page in rng.sample(pages, len(pages)):
            other = rng.choice([other for other in pages if other is not page])
            names, edits = seeder(site, page, other, rng)
            if not (before := {q for q in names if first(q) == page.path}):
                continue
            for path, text in edits.items():
                (site.root / path).write_text(text, "utf-8")
            site.refresh()
            if lost := {q for q in before if first(q) not in bearers[q]}:
                caught = not site.diff("HEAD").passed
                if not caught:
                    print(f"  missed: {seeder.__name__} of {page.path}, losing {sorted(lost)}")
                yield seeder.__name__, caught
                losses += 1
            git(site.root, "checkout", "-qf")
            git(site.root, "clean", "-qfd")
            site.refresh()
            if losses == each:
                break


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("folders", nargs="+")
    parser.add_argument("--commits", type=int, default=100)
    parser.add_argument("--skip", type=int, default=0, help="start this many commits back")
    parser.add_argument("--seeds", type=int, default=50)
    parser.add_argument("--stage", default="static")
    parser.add_argument("--exclude", action="append", default=[], help="as in the config")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        git(root, "clone", "-q", "--shared", str(options.repository.resolve()), ".")
        span = f"--max-count={options.commits}", f"--skip={options.skip}"
        commits = git(root, "rev-list", "--first-parent", *span, "HEAD", "--", *options.folders)
        with open_site(root, stage=options.stage, exclude=options.exclude) as site:
            if each := options.seeds // len(SEEDERS):
                tally = Counter(seeded(site, options.folders, each))
                for name in (seeder.__name__ for seeder in SEEDERS):
                    caught, missed = tally[name, True], tally[name, False]
                    print(f"{name}: caught {caught} of {caught + missed}", flush=True)
            replay(site, commits.split())


if __name__ == "__main__":
    main()
