"""Makes working copies of a corpus at any size, and distinct queries for them."""

import compileall
import os
import random
import re
import shutil
import tempfile
from pathlib import Path

import chops_engine
import chops_lsp
from chops_engine.checks.cases import load_suite
from chops_engine.config.settings import Settings
from chops_engine.models.provider import Provider
from chops_engine.storage.cache import cache_folder
from chops_engine.workspace.workspace import Workspace

_LABELS = Path(__file__).with_name("labels")
_PROSE_WORD = re.compile(r"(?<= )[a-z]{5,}(?= )")
_HEADING = re.compile(r"^(#{1,6} .*?|title(?::| =) *[\"']?[^\"'\n>|]+?)(?=[\"']?$)", re.M)


def compile_source() -> None:
    """Write the bytecode that an installed package has, whatever the environment says."""
    for package in (chops_engine, chops_lsp):
        compileall.compile_dir(package.__path__[0], quiet=1)


def copy_corpus(corpus: Path, target: Path, times: int) -> Path:
    """Copy a site with its content `times` over. No two copies share a title or a passage.

    A site without labelled queries gets ours.
    """
    shutil.copytree(corpus, target, copy_function=shutil.copyfile)
    for folder in (target, *filter(Path.is_dir, target.rglob("*"))):
        folder.chmod(0o755)
    # Marksman only indexes a folder that it recognises as a project.
    (target / ".marksman.toml").touch()
    workspace = Workspace.open(target, {"stage": "keyword"})
    if not (suite := target / workspace.settings.queries).exists():
        suite.parent.mkdir(exist_ok=True)
        shutil.copyfile(_LABELS / f"{corpus.resolve().name}.toml", suite)
    top = workspace.layout.tops[0]
    texts = {path: (target / path).read_text("utf-8") for path in workspace.catalog.pages}
    vocabulary: list[str] = sorted(
        {word for text in texts.values() for word in _PROSE_WORD.findall(text)}
    )
    rng = random.Random(0)

    def vary(match: re.Match[str]) -> str:
        if rng.random() > 0.15:
            return match[0]
        # Some of the new words are unseen, so that the vocabulary grows as a real site's does.
        return rng.choice(vocabulary) + (rng.choice(vocabulary)[:3] if rng.random() < 0.1 else "")

    for copy in range(1, times):
        for path, text in texts.items():
            file = target / top / f"copy{copy}" / Path(path).relative_to(top)
            file.parent.mkdir(parents=True, exist_ok=True)
            named = _HEADING.sub(lambda match: f"{match[0]} {rng.choice(vocabulary)}", text)
            file.write_text(_PROSE_WORD.sub(vary, named), "utf-8")
    return target


def fresh_cache(folder: Path) -> None:
    """Point at a cache that holds the model and nothing else."""
    Provider(Settings(folder), lambda *_: None).load("static")
    cache = Path(tempfile.mkdtemp(dir=folder))
    shutil.copytree(cache_folder() / "models", cache / "models")
    os.environ["CHOPS_LSP_CACHE"] = str(cache)


def distinct_queries(root: Path, count: int) -> list[str]:
    """Titles, headings, sentence fragments and single words in equal shares, none a case."""
    workspace = Workspace.open(root, {"stage": "keyword"})
    pages = list(map(workspace.index.page, workspace.index.doc_ids))
    taken = {case.q for case in load_suite(workspace.settings, workspace.disk.read).cases}
    rng = random.Random(1)
    queries: dict[str, None] = {}
    while len(queries) < count:
        page = rng.choice(pages)
        section = rng.choice(page.sections)
        words = re.findall(r"[A-Za-z]+", section.text) or [page.title]
        start = rng.randrange(len(words))
        fragment = " ".join(words[start : start + rng.randint(3, 9)])
        query = rng.choice([page.title, section.heading, fragment, words[start]])
        if len(query) > 2 and query not in taken:
            queries[query] = None
    return list(queries)
