"""A catalog that is updated equals one that is read afresh."""

from datetime import datetime

from hypothesis import given
from hypothesis import strategies as st

from chops_engine.storage.disk import Disk
from chops_engine.storage.tree import StoredTree
from sites.reading import SOON, read_site, read_tree
from support import page


def test_a_page_appears_when_its_date_comes(root, monkeypatch):
    before = read_site(root, {"hugo.toml": "", "content/a.md": page("A", date=SOON)})
    assert read_tree(Disk(root), known=before).pages["content/a.md"].hidden
    monkeypatch.setattr("time.time", lambda: datetime.fromisoformat(SOON).timestamp() + 1)
    assert not read_tree(Disk(root), known=before).pages["content/a.md"].hidden


EDITS = st.tuples(
    st.sampled_from(
        [
            *("content/a/_index.md", "content/a/b/_index.md", "content/a/b/index.md"),
            *("content/a/b/c.md", "content/a/part.md", "part.md"),
        ]
    ),
    st.sampled_from(
        [
            None,
            page("A"),
            page("B", cascade={"draft": True}),
            page("C", '{{% include "part.md" %}}'),
        ]
    ),
) | st.tuples(st.just("hugo.toml"), st.sampled_from(["", "buildDrafts = true"]))


@given(st.lists(EDITS, min_size=5, max_size=12))
def test_a_catalog_that_follows_edits_equals_a_fresh_one(edits):
    files, catalog = {"hugo.toml": ""}, None
    for path, text in edits:
        files = {name: text for name, text in (files | {path: text}).items() if text is not None}
        tree = StoredTree(files, {}, lambda name, files=files: files[name].encode())
        catalog = read_tree(tree, known=catalog)
        assert catalog.pages == read_tree(tree).pages
