"""Opens corpus folders and their labelled queries, for fitting and measuring the ranker."""

import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from chops_engine.base.stages import STAGES, Stage
from chops_engine.checks.cases import Case, load_suite, parse_cases
from chops_engine.checks.targets import Target, targets_of
from chops_engine.search.searcher import Searcher
from chops_engine.workspace.workspace import Workspace

_LABELS = Path(__file__).with_name("labels")


class Corpus(NamedTuple):
    name: str
    workspace: Workspace
    cases: list[Case]
    """The corpus's own cases, which are the ones that are scored."""
    training: list[Case]
    """Those, and ours from `labels/<folder name>.toml`."""

    def searcher(self, stage: Stage) -> Searcher:
        searcher = self.workspace.searcher()
        dense = {s: m for s, m in searcher.dense.items() if STAGES.index(s) <= STAGES.index(stage)}
        return replace(searcher, dense=dense)

    def targets(self, case: Case) -> list[Target]:
        """What a case expects. Where an anchor is one that only a build makes, it is the page."""
        return [
            target if target.sections() else Target(target.page)
            for target in targets_of(case, self.workspace.catalog.names)
            if target.page.path in self.workspace.index.doc_ids
        ]

    def expected(self, case: Case) -> list[str]:
        return [target.page.path for target in self.targets(case)]


def open_corpus(folder: Path, flags: Mapping[str, Any]) -> Corpus:
    print(f"Reading {folder.name}…", file=sys.stderr)
    workspace = Workspace.open(folder.resolve(), flags)
    workspace.complete(lambda *_: None)
    own = load_suite(workspace.settings, workspace.disk.read).cases
    labels = _LABELS / f"{folder.resolve().name}.toml"
    ours = parse_cases(labels.name, labels.read_text("utf-8"), True)[0] if labels.exists() else []
    corpus = Corpus(folder.resolve().name, workspace, own, [])
    corpus.training.extend(case for case in own + ours if not case.expect or corpus.expected(case))
    return corpus
