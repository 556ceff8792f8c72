"""Builds small sites, and runs commands on them."""

import json
import subprocess
from pathlib import Path

from click.testing import CliRunner

from chops_engine.workspace.workspace import Workspace
from chops_lsp.cli.main import cli

FIXTURES = Path(__file__).parent.parent / "fixtures"
KEYWORD = {"chops-lsp.toml": 'stage = "keyword"\n'}

# Words in one row mean the same to the tiny model.
TINY_MEANINGS = [
    "car automobile vehicle",
    "bread loaf baking",
    "ocean sea waves",
    "music song melody",
    "garden plants flowers",
    "money price cost",
]


def write(root, files):
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def page(title, body="", **front):
    """A page with sound YAML front matter. A key given as None is left out."""
    values = {"title": title, "description": f"About {title}.", "tags": ["docs"]} | front
    lines = [
        f"{k}: {json.dumps(v, ensure_ascii=False)}" for k, v in values.items() if v is not None
    ]
    return "\n".join(["---", *lines, "---", "", body, ""])


def cases(*pairs):
    return "\n".join(
        f'[[query]]\nq = {json.dumps(q)}\nexpect = {json.dumps(expect)}\nkind = "exact"\n'
        for q, *expect in pairs
    )


def open_workspace(root, **flags):
    workspace = Workspace.open(root, flags)
    workspace.complete(lambda *_: None)
    return workspace


def run(root, *arguments):
    """Run a command in this process."""
    return CliRunner().invoke(
        cli, [*map(str, arguments), "--root", str(root)], catch_exceptions=False
    )


def run_json(root, *arguments):
    return json.loads(run(root, *arguments, "--json").stdout)


def git(root, *arguments):
    identity = [
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.org",
        "-c",
        "commit.gpgsign=false",
    ]
    done = subprocess.run(
        ["git", "-C", root, *identity, *arguments], check=True, capture_output=True
    )
    return done.stdout.decode().strip()


def commit(root):
    if not (root / ".git").exists():
        git(root, "init", "-q", "-b", "main")
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Change the docs")
