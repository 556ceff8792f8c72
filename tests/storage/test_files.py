"""The walk lists each page once, enters no ignored folder, and stays inside the root."""

import os

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from chops_engine.storage.disk import Disk
from chops_engine.storage.patterns import compile_patterns
from chops_engine.storage.tree import StoredTree
from support import commit, git, open_workspace, page, write

needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links and file names")


def walk(root, names, files=None, top="", exclude=()):
    write(root, dict.fromkeys(names, "Text.") | (files or {}))
    return Disk(root).walk([top], compile_patterns(exclude))


def link(root, links):
    for path, target in links.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).symlink_to(target)


def test_nested_ignore_files_and_negation(root):
    names = ["a.md", "a.tmp.md", "x/b.md", "x/keep.md", "x/y/c.tmp.md", "z/a.md", "z/w/a.md"]
    rules = {
        ".gitignore": "*.tmp.md\n",
        "x/.gitignore": "*.md\n!keep.md\n",
        "x/y/.gitignore": "!c.tmp.md\n",
        "z/.gitignore": "/a.md\n",
    }
    listing = walk(root, names, rules)
    assert sorted(listing.stamps) == ["a.md", "x/keep.md", "x/y/c.tmp.md", "z/w/a.md"]
    assert listing.skipped["x/b.md"] == "it matches x/.gitignore"
    assert {name for name in names if not Disk(root).ignored(name, None)} == set(listing.stamps)


def test_ignored_folders_are_never_entered(root, monkeypatch):
    entered, scandir = [], os.scandir
    names = ["a/a.md", ".git/b.md", "a/node_modules/c/d.md", "built/keep.md", "old/e.md"]
    write(root, dict.fromkeys(names, "") | {".gitignore": "built/\n!keep.md"})
    monkeypatch.setattr(os, "scandir", lambda path: entered.append(path) or scandir(path))
    listing = walk(root, [], exclude=["old"])
    assert entered == [root, root / "a"]
    assert listing.folders == ["", "a"]
    assert listing.skipped == {
        ".git/": "its name starts with a dot",
        "a/node_modules/": "dependencies are never read",
        "built/": "it matches .gitignore",
        "old/": "it matches 'exclude'",
    }


@pytest.mark.parametrize(
    "rules",
    [
        "\ufeffb.md\r\n",
        "# Comment\nb.md  \n",
        "[z-a]\n!\n\\\n[[:x\nb.md",
        "*a" * 30 + "*c\n*b*.m*d",
        "**/a/" * 30 + "c\nb.md",
    ],
    ids=["Windows", "spaces", "malformed", "many stars", "many globstars"],
)
def test_odd_ignore_files_still_apply(root, rules):
    kept = "a/" * 30 + "a" * 60 + ".md"
    assert list(walk(root, [kept, "b.md"], {".gitignore": rules}).stamps) == [kept]


def joined(parts, most):
    return st.lists(st.sampled_from(parts), min_size=1, max_size=most).map("/".join)


@given(
    lines=st.lists(
        st.tuples(
            st.sampled_from(["", "/"]),
            joined(["**", "*", "a", "b", "a*", "*a*b*", "?", "[!a]"], 4),
            st.sampled_from(["", "/"]),
        ).map("".join)
        | st.sampled_from(["!a.md", "!/a/*.md", "!**/b/a.md"]),
        min_size=1,
        max_size=3,
    ),
    folders=st.lists(joined(["a", "b", "ab", "bab"], 4), min_size=6, max_size=6),
)
def test_a_walk_ignores_what_git_does(tmp_path_factory, lines, folders):
    root = tmp_path_factory.mktemp("ignored").resolve()
    listing = walk(root, [f"{each}/a.md" for each in folders], {".gitignore": "\n".join(lines)})
    git(root, "init", "-q", "--template=")
    kept = git(root, "ls-files", "--others", "--exclude-per-directory=.gitignore", "*.md")
    assert sorted(listing.stamps) == sorted(kept.split())


@needs_posix
@given(
    files=st.sets(joined(["a", "b", ".c"], 2).map("{}/p.md".format), max_size=4),
    links=st.dictionaries(
        st.sampled_from(["l", "a/l", "b/l", "a/l.md", "m.md"]),
        joined(["..", "a", "b", "l", "p.md"], 3),
        max_size=3,
    ),
    top=st.sampled_from(["", "a"]),
)
def test_a_stored_tree_is_walked_as_the_disk_is(tmp_path_factory, files, links, top):
    root = write(tmp_path_factory.mktemp("tree").resolve(), {path: path for path in files})
    link(root, links)
    # The disk refuses a link that passes through a file, or a folder that is not there.
    assume(all((root / path).exists() for path in links))
    disk, stored = Disk(root), StoredTree(dict.fromkeys(files, "stamp"), links, str.encode)
    on_disk, in_store = disk.walk([top], None), stored.walk([top], None)
    assert in_store.stamps.keys() == on_disk.stamps.keys()
    assert all(stored.read(path) == disk.read(path) for path in on_disk.stamps)


def test_a_file_that_git_tracks_is_read_though_it_is_ignored(root):
    commit(write(root, {"a.md": "", "built/kept.md": ""}))
    listing = walk(root, ["b.md", "built/new.md"], {".gitignore": "/*.md\nbuilt/"})
    assert sorted(listing.stamps) == ["a.md", "built/kept.md"]


def test_a_generated_content_folder_is_read_though_git_ignores_it(root):
    assert list(walk(root, ["docs/a.md"], {".gitignore": "docs/"}, "docs").stamps) == ["docs/a.md"]


def test_exclude_comes_from_the_config(root):
    write(root, {"chops-lsp.toml": 'exclude = ["b*"]', "a.md": page("A"), "b.md": page("B")})
    assert open_workspace(root, stage="keyword").left_out() == {"b.md": "it matches 'exclude'"}


@needs_posix
def test_loops_and_dangling_links_are_harmless(root):
    link(root, {"a/to-b": "../b", "b/to-a": "../a", "a/up": "..", "a/again.md": "one.md"})
    link(root, {"gone.md": "missing.md", "gone": "missing", "self.md": "self.md"})
    listing = walk(root, ["a/one.md", "b/two.md"])
    assert sorted(listing.stamps) == ["a/one.md", "b/two.md"]
    assert {"a/to-b/", "b/to-a/", "a/up/", "a/again.md", "gone.md"} <= set(listing.skipped)


@needs_posix
def test_links_within_the_workspace_give_each_file_once(root):
    link(root, {"docs/a.md": "../shared/a.md", "docs/s": "../shared", "docs/t": "../shared"})
    link(root, {"shared/back": "../docs", "docs/up": "..", "docs/gone.md": "../missing.md"})
    listing = walk(root, ["shared/a.md", "shared/b.md", "other.md"], top="docs")
    assert sorted(listing.stamps) == ["docs/a.md", "docs/s/b.md"]
    assert listing.skipped["docs/gone.md"] == "it links to nothing"


@needs_posix
def test_links_into_dependencies_or_git_are_not_followed(root):
    link(root, {"docs/lib": "../node_modules/lib", "docs/config.md": "../.git/config"})
    assert walk(root, ["node_modules/lib/a.md", ".git/config"], top="docs").stamps == {}


@needs_posix
@pytest.mark.parametrize("name", ["a.md", "a\\b.md"])
def test_links_that_lead_outside_are_not_read(root, name):
    write(root.parent, {"outside/a.md": "Text.", "outside/rules": "*.md"})
    link(root, {name: "../outside/a.md", "out": "../outside", ".gitignore": "../outside/rules"})
    listing = walk(root, ["own.md"])
    assert list(listing.stamps) == ["own.md"]
    assert listing.skipped[name] == "it links to a place outside the workspace"
    for path in (name, "out/a.md", "../outside/a.md", "a\0.md"):
        assert Disk(root).read(path) is None


@needs_posix
def test_only_regular_files_are_pages(root):
    os.mkfifo(root / "pipe.md")
    assert list(walk(root, ["folder.md/a.md"]).stamps) == ["folder.md/a.md"]
    assert Disk(root).read("pipe.md") is None


def test_a_folder_that_cannot_be_listed_does_not_stop_the_rest(root, monkeypatch):
    def scandir(path, real=os.scandir):
        if path == root / "locked":
            raise PermissionError(13, "Permission denied")
        return real(path)

    monkeypatch.setattr(os, "scandir", scandir)
    listing = walk(root, ["locked/a.md", "open/b.md"])
    assert (list(listing.stamps), listing.denied) == (
        ["open/b.md"],
        {"locked": "permission denied"},
    )
