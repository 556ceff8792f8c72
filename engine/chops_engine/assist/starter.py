"""The files that `init` writes."""

import itertools
import json
import re
from collections import defaultdict
from collections.abc import Iterator

from ..checks.cases import parse_cases
from ..checks.verdicts import judge
from ..config.settings import CONFIG, KEYS, KNOBS
from ..pages.page import Page
from ..workspace.workspace import Workspace
from .cases import format_case, query_key
from .terms import body_of

_CASES = 30
_NAMESAKES = 5
"""Pages with one title are all right answers to it, unless there are more than this."""
_WORDS = 8
_QUERIES_HEAD = """\
# Labelled queries: any page in `expect` is right in first place, and [] means no result is.
# The cases of kind "generated" were generated from page titles. They are only a start:
# add what your readers really search for.
"""


def starter_files(workspace: Workspace) -> dict[str, str]:
    """The cases are judged at the best stage that the workspace has completed."""
    return {CONFIG: _config(workspace), workspace.settings.queries: _queries(workspace)}


def _config(workspace: Workspace) -> str:
    settings = workspace.settings
    examples = {
        "content": min(workspace.layout.tops, key=len, default="") or ".",
        "exclude": ["archive/"],
        "require": ["description", "tags"],
    }
    helps = KEYS | {
        key: knob.help for key, knob in KNOBS.items() if knob.ranker == settings.ranking
    }
    lines = ["# Settings for chops-lsp. All are optional; uncomment one to set it."]
    for key, text in helps.items():
        if (value := examples.get(key, getattr(settings, key))) is not None:
            lines += ["", f"# {text}", f"# {key} = {json.dumps(value, ensure_ascii=False)}"]
    return "\n".join(lines) + "\n"


def _queries(workspace: Workspace) -> str:
    return "\n".join([_QUERIES_HEAD, *itertools.islice(_passing(workspace), _CASES)])


def _passing(workspace: Workspace) -> Iterator[str]:
    """Cases from all over the site that pass, and safely so unless none does."""
    searcher, names = workspace.searcher(), workspace.catalog.names
    pages = [searcher.index.page(path) for path in searcher.index.doc_ids]
    for query_of, safely in itertools.product((_title, _opening_words), (True, False)):
        groups: dict[str, list[Page]] = defaultdict(list)
        for page in pages:
            groups[query_key(query_of(page))].append(page)
        main = [g for key, g in groups.items() if key and len(g) <= _NAMESAKES]
        main = [g for g in main if not all(page.edition for page in g)] or main
        found = False
        for group in main[:: -(-len(main) // _CASES) or 1]:
            block = format_case(query_of(group[0]), [page.path for page in group], "generated")
            for case in parse_cases(workspace.settings.queries, block, True)[0]:
                outcome = judge(case, searcher, names)
                if outcome.passed and not (safely and outcome.fragile):
                    found = True
                    yield block
        if found:
            return


def _title(page: Page) -> str:
    return page.title


def _opening_words(page: Page) -> str:
    return " ".join(re.findall(r"\w+", f"{page.title} {body_of(page)}")[:_WORDS])
