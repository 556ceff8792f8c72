import shutil
import time

import pytest
from watchdog.events import EventsLostEvent, FileDeletedEvent

from chops_engine import Documents, Foreground, LiveSite, Root
from chops_engine.live import watcher
from chops_engine.live.inputs import Inputs
from support import KEYWORD, open_workspace, page, write


class Silent:
    def loaded(self): ...
    def changed(self, view): ...
    def working(self, activity, done): ...
    def moved(self): ...


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def documents():
    return Documents()


@pytest.fixture
def start(root, documents):
    site = LiveSite(Root(root, root), documents, Silent(), Foreground())

    def start(files):
        write(root, {**KEYWORD, **files})
        site.start()
        until(lambda: site.ready)
        return site

    yield start
    site.close()


def test_no_watch_descends_into_an_ignored_folder(root):
    names = ("a/b/c.md", "app/node_modules/x/y.md", "app/docs/z.md", "build/q.md")
    write(root, {**KEYWORD, ".gitignore": "build/\n", **dict.fromkeys(names, "")})
    workspace = open_workspace(root)
    plan = Inputs(workspace, workspace.layout).plan()
    assert {folder for folder, deep in plan.items() if deep} == {root / "a", root / "app/docs"}
    assert not any("node_modules" in folder.parts for folder in plan)


@pytest.mark.parametrize("fault", ["limit", "overflow"])
def test_the_index_is_true_when_watching_fails(root, start, monkeypatch, fault):
    def refuse(*_, **__):
        raise OSError(28, "inotify watch limit reached")

    def lose(self, event):
        dispatch(self, EventsLostEvent(str(root)))

    dispatch = watcher.Watcher.dispatch
    if fault == "limit":
        monkeypatch.setattr(watcher.Observer, "schedule", refuse)
    else:
        monkeypatch.setattr(watcher.Watcher, "dispatch", lose)
    site = start({"a.md": page("Kettles")})
    write(root, {"b.md": page("Pots")})
    until(lambda: site.view.is_searchable("b.md"))


def test_a_removed_folder_that_is_reported_as_a_file_is_dropped(root, start, monkeypatch):
    """So watchdog reports it on Windows."""

    def as_on_windows(self, event):
        dispatch(self, FileDeletedEvent(event.src_path))

    dispatch = watcher.Watcher.dispatch
    monkeypatch.setattr(watcher.Watcher, "dispatch", as_on_windows)
    site = start({"a.md": page("Kettles"), "old/deep/b.md": page("Pots")})
    shutil.move(root / "old/deep", root.parent / "bin")
    until(lambda: list(site.view.pages) == ["a.md"])


def test_keystrokes_never_rebuild_the_index(root, start, documents):
    site = start({f"{n}.md": page(f"P{n}", "word") for n in range(200)})
    base = site.view.searcher.index.parts[0].segment
    for count in range(1, 101):
        documents.change("7", root / "7.md", count, page("P7", "z" * count))
        site.notice(root / "7.md")
    until(lambda: site.ready)
    assert [match.path for match in site.view.matches("z" * 100)] == ["7.md"]
    assert site.view.searcher.index.parts[0].segment is base
