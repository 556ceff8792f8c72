"""After any series of changes, the server shows what a fresh `check` says after Save All."""

import contextlib
import itertools
import shutil
import time

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from chops_lsp.server.positions import file_of
from editor import Raw
from support import cases, commit, git, page, run_json, write

QUERIES, KNOWN = "fixtures/queries.toml", "fixtures/known-failures.toml"
MKDOCS = "site_name: Pots\nmarkdown_extensions: [pymdownx.snippets]\n"
KEYWORD = 'stage = "keyword"\n'
PAGES = ["docs/a.md", "docs/b.md", "docs/one/a.md", "docs/one/deep/c.md", "docs/two/a.md"]
FOLDERS = ["docs/one", "docs/two", "docs/one/deep", "docs/.hidden", "attic"]
PAGE_TEXTS = [
    page("Kettles", "Use vinegar on limescale."),
    page("Kettles", "Boil water.", description=None),
    page("Pots", "Simmer soup.\n\n## Limescale\n\nLimescale, limescale.", tags=None),
    page("Pans", 'Fry eggs.\n\n--8<-- "parts/care.txt"'),
    page("Draft", "Soup.", draft=True),
    "---\ntitle: A: B\n---\nSoup.\n",
]
SUITES = [
    cases(("limescale", "docs/a.md"), ("soup", "/b/"), ("linseed", "/one/a/"), ("zebra",)),
    cases(("limescale", "/b/#limescale"), ("eggs", "docs/two/a.md"), ("wax", "docs/link.md")),
    "[[query]]\nq = 3\n",
]
TEXTS = {
    **dict.fromkeys([*PAGES, "shared/linked.md", "README.md"], PAGE_TEXTS),
    **dict.fromkeys([QUERIES, KNOWN, "shared/queries.toml"], SUITES),
    "parts/care.txt": ["Oil with linseed.\n", "Wax and soup.\n"],
    ".gitignore": ["deep/\n", "b.md\n"],
    "docs/one/.gitignore": ["a.md\n"],
    "mkdocs.yml": [MKDOCS, MKDOCS + "exclude_docs: one/\n", "INHERIT: base/b.yml\n", "a: [x\n"],
    "base/b.yml": [MKDOCS, MKDOCS + "use_directory_urls: false\nexclude_docs: a.md\n"],
    "chops-lsp.toml": [
        KEYWORD,
        KEYWORD + 'exclude = ["two/", "b.md"]\n',
        KEYWORD + 'require = ["tags"]\nlanguage = "de"\n',
        KEYWORD + 'queries = "shared/queries.toml"\n',
        KEYWORD + 'content = "docs"\nranking = "classic"\n',
        KEYWORD + "rankng = 1\n",
    ],
}
LINKS = {"docs/link.md": "../shared/linked.md", "docs/linked": "../shared"}
LINKS |= {KNOWN: "../shared/queries.toml"}
START = {
    **dict(zip(PAGES, [PAGE_TEXTS[at] for at in (0, 2, 3, 4, 1)], strict=True)),
    **{path: TEXTS[path][0] for path in (QUERIES, "parts/care.txt", "shared/linked.md")},
    **{path: TEXTS[path][0] for path in ("mkdocs.yml", "chops-lsp.toml")},
    # With no page at HEAD, the editor compares with the start of its session, as `check` cannot.
    "docs/index.md": page("Home", "Welcome."),
}


def step(name, *arguments):
    return st.tuples(st.just(name), *(st.sampled_from(list(each)) for each in arguments))


FILES = [path for path in TEXTS if path != "chops-lsp.toml"]
OPENED = [path for path in TEXTS if path != KNOWN]  # Two tabs on one file could disagree.
STEPS = st.one_of(
    step("write", TEXTS, range(6)),
    step("type", OPENED, range(6)),
    step("open", OPENED),
    step("save", range(3)),
    step("close", range(3)),
    step("delete", [*FILES, *FOLDERS, *LINKS]),
    step("rename", PAGES, PAGES),
    step("rename", FOLDERS, FOLDERS),
    step("link", LINKS),
    step("git", ["commit", "checkout", "undo", "recreate"]),
    step("use_model"),
    step("replace_root"),
)


class Author:
    def __init__(self, client, root, model):
        self.client, self.root, self.model = client, root, model
        self.tabs = {}
        """For each open path, its unsaved text or None."""
        self.numbers = itertools.count(2)

    def _tell(self, what, path, **params):
        document = {"uri": (self.root / path).as_uri(), "version": next(self.numbers)}
        self.client.notify(f"textDocument/{what}", {"textDocument": document, **params})
        self.client.request("chops/status")  # The server has now read it.

    def _tab(self, number):
        return list(self.tabs)[number % len(self.tabs)] if self.tabs else None

    def write(self, path, choice):
        with contextlib.suppress(FileNotFoundError):  # A link that leads into no folder.
            write(self.root, {path: TEXTS[path][choice % len(TEXTS[path])]})

    def use_model(self):
        write(self.root, {"chops-lsp.toml": f"stage = 'static'\nmodel = '{self.model}'\n"})

    def open(self, path):
        if path not in self.tabs:
            file = self.root / path
            self.tabs[path] = None
            self.client.open(file, file.read_text() if file.exists() else "")
            self.client.request("chops/status")

    def type(self, path, choice):
        self.open(path)
        text = self.tabs[path] = (
            f"{TEXTS[path][choice % len(TEXTS[path])]}\n#{next(self.numbers)}\n"
        )
        self._tell("didChange", path, contentChanges=[{"text": text}])

    def save(self, number):
        if (path := self._tab(number)) and self.tabs[path]:
            write(self.root, {path: self.tabs[path]})
            self.tabs[path] = None
            self._tell("didSave", path)

    def close(self, number):
        if path := self._tab(number):
            del self.tabs[path]
            self._tell("didClose", path)

    def delete(self, path):
        place = self.root / path
        if place.is_dir() and not place.is_symlink():
            shutil.rmtree(place)
        else:
            place.unlink(missing_ok=True)

    def rename(self, old, new):
        with contextlib.suppress(OSError):
            (self.root / old).rename(self.root / new)

    def link(self, path):
        self.delete(path)
        (self.root / path).parent.mkdir(exist_ok=True)
        (self.root / path).symlink_to(LINKS[path])

    def git(self, what):
        if what == "checkout":
            git(self.root, "reset", "-q", "--hard")
        elif what == "undo":
            first = git(self.root, "rev-list", "--max-parents=0", "HEAD")
            git(self.root, "reset", "-q", "--soft", first)
        elif what == "recreate" or git(self.root, "status", "--porcelain"):
            if what == "recreate":
                shutil.rmtree(self.root / ".git")
            commit(self.root)

    def replace_root(self):
        copy = self._copy()
        self.root.rename(f"{copy}-old")
        copy.rename(self.root)

    def _copy(self):
        copy = self.root.with_name(f"copy{next(self.numbers)}")
        return shutil.copytree(self.root, copy, symlinks=True)

    def _told(self, file, root, line, finding):
        path = file.resolve().relative_to(root).as_posix()
        # An unedited tab may hold older and shorter text than its file, and lines fit the tab.
        line = 0 if self.tabs.get(path, "closed") is None else line
        return path, line, finding["code"], finding["message"]

    def checked(self):
        saved = write(self._copy(), {path: text for path, text in self.tabs.items() if text})
        findings = run_json(saved, "check")["findings"]
        return {self._told(saved / each["path"], saved, each["line"], each) for each in findings}

    def shown(self):
        self.client.ready()
        return {
            self._told(file_of(uri), self.root, each["range"]["start"]["line"] + 1, each)
            for uri, diagnostics in self.client.diagnostics.items()
            for each in diagnostics
        }


@pytest.fixture(scope="module")
def client(shared_cache):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CHOPS_LSP_CACHE", str(shared_cache))
        patch.setenv("HF_HUB_OFFLINE", "1")
        client = Raw()
    with client:
        client.initialize(None)
        yield client


@contextlib.contextmanager
def writing(client, root, model):
    def change(added, removed):
        event = {"added": added, "removed": removed}
        client.notify("workspace/didChangeWorkspaceFolders", {"event": event})

    commit(write(root, START))
    author, folder = Author(client, root, model), {"uri": root.as_uri(), "name": "site"}
    change([folder], [])
    try:
        client.ready()
        yield author
    finally:
        while author.tabs:
            author.close(0)
        change([], [folder])
        client.ready()
        client.diagnostics.clear()


# Each failure takes the whole wait, so shrinking one would take minutes.
@settings(max_examples=25, phases=[Phase.generate], database=None)
@given(bursts=st.lists(st.lists(STEPS, min_size=1, max_size=4), min_size=3, max_size=6))
def test_the_server_shows_what_check_says_after_save_all(
    client, tiny_model, tmp_path_factory, bursts
):
    root = tmp_path_factory.mktemp("agreement").resolve() / "site"
    with writing(client, root, tiny_model) as author:
        for burst in bursts:
            for name, *arguments in burst:
                getattr(author, name)(*arguments)
            expected, deadline = author.checked(), time.monotonic() + 20
            while author.shown() != expected and time.monotonic() < deadline:
                time.sleep(0.02)
            assert author.shown() == expected
