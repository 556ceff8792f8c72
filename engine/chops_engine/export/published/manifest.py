"""The manifest names every other file, and carries every weight, threshold and word list."""

import json
from pathlib import Path
from typing import Any, TypedDict

from ...text.analyzer import Analyzer
from ...text.stemmers import stemmer_script
from .folders import damaged, digest
from .page_vectors import Model
from .terms import Directory
from .word_lists import Lists

MANIFEST = "manifest.json"
RUNTIME = "chops.js"

_BUNDLE = Path(__file__).parents[1] / "assets" / RUNTIME


class Manifest(TypedDict):
    """engine/browser/src/manifest.ts has the same."""

    runtime: str
    """Identifies the code that can read these files."""
    language: str
    rules: dict[str, Any]
    constants: dict[str, Any]
    weights: dict[str, Any]
    minRelevance: float
    meaningWeight: float
    queryChars: int
    lengths: list[int]
    pages: str
    """The table of documents, in base64."""
    filters: str
    text: str
    terms: Directory
    words: Lists
    model: Model | None


def runtime_code(analyzer: Analyzer) -> str:
    return f"{stemmer_script(analyzer) or ''}\n{_BUNDLE.read_text('utf-8')}"


def runtime_id(analyzer: Analyzer) -> str:
    return digest([runtime_code(analyzer).encode()])


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        manifest: Manifest = json.loads(path.read_bytes())
        is_current = manifest["runtime"] == runtime_id(Analyzer(manifest["language"]))
    except OSError as error:
        raise damaged(path, error.strerror) from error
    except (ValueError, LookupError, TypeError) as error:
        raise damaged(path, "it is damaged") from error
    if not is_current:
        raise damaged(path, "another version of chops-lsp wrote it")
    return manifest
