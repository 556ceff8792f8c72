"""The files that `init` writes."""

import json
from collections import Counter

from ..base import limits
from ..config.settings import CONFIG, KEYS, KNOBS
from ..workspace.workspace import Workspace
from .cases import format_case

_CASES = 30
_QUERIES_HEAD = """\
# Labelled queries: any page in `expect` is right in first place, and [] means no result is.
# The cases of kind "generated" were generated from page titles. They are only a start:
# add what your readers really search for.
"""


def starter_files(workspace: Workspace) -> dict[str, str]:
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
    pages = [p for p in map(workspace.index.page, workspace.index.doc_ids) if not p.edition]
    titles = Counter(page.title.lower() for page in pages)
    usable = [
        page
        for page in pages
        if titles[page.title.lower()] == 1 and len(page.title) <= limits.QUERY_CHARS
    ]
    spread = usable[:: -(-len(usable) // _CASES) or 1]
    return "\n".join(
        [_QUERIES_HEAD, *(format_case(p.title, [p.path], "generated") for p in spread)]
    )
