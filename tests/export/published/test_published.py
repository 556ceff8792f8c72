"""The published files say what the index says. engine/browser/test holds the browser to them."""

import itertools
import json
import zlib
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chops_engine.base.errors import ChopsError
from chops_engine.base.steps import finish
from chops_engine.config.settings import Settings
from chops_engine.export.published import MANIFEST, open_published, published_files
from chops_engine.export.published.columns import numbers, pack, unpack, varints, varints_by_row
from chops_engine.export.published.editions import Edition, edition_at, prefixes
from chops_engine.index.fields import Field
from chops_engine.search.query import LIMITS
from chops_engine.search.searcher import Searcher
from chops_engine.text.analyzer import is_plain
from generated_site import generated_index, generated_queries
from support import open_workspace, page, write


def publish(searcher, folder):
    write(folder, published_files(searcher))
    return open_published(folder, searcher.settings)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """An index and its published reader, in German so that compounds are filed too."""
    folder = tmp_path_factory.mktemp("published")
    searcher = Searcher(generated_index(120, "de"), Settings(folder, language="de"), {})
    return searcher.index, publish(searcher, folder).index


@given(st.lists(st.lists(st.integers(0, 2**40))), st.text())
def test_columns_come_back_as_they_were_packed(rows, text):
    flat = np.array([number for row in rows for number in row], np.int64)
    data, starts = varints_by_row(flat, np.cumsum([0, *map(len, rows)]))
    assert [data[a:b] for a, b in itertools.pairwise(starts)] == list(map(varints, rows))
    first, second, third = unpack(pack(data, text, b""))
    assert (numbers(first).tolist(), second.decode(), third) == (flat.tolist(), text, b"")


def test_every_stem_keeps_its_words_and_postings(site):
    live, published = site
    stems = sorted(set(live.parts[0].segment.stems))

    def counts(index):
        found = Counter()
        for stem, doc, field, count in zip(
            *map(np.ndarray.tolist, index.postings(stems)), strict=True
        ):
            found[stem, index.pages[doc].path, field] += count
        return found

    assert counts(published) == counts(live)
    assert list(map(published.spellings, stems)) == list(map(live.spellings, stems))


def test_every_occurrence_keeps_its_place_and_nearly_its_spans_length(site):
    live, published = site
    stems = sorted(set(live.parts[0].segment.stems))
    for path in list(live.doc_ids)[::20]:
        exact, found = (index.occurrences(np.array([index.doc_ids[path]]), stems) for index in site)
        for column in ("stems", "offsets", "fields", "parts"):
            assert getattr(found, column).tolist() == getattr(exact, column).tolist()
        assert (np.diff(found.spans) > 0).tolist() == (np.diff(exact.spans) > 0).tolist()
        assert found.lengths == pytest.approx(exact.lengths, rel=0.08)
        assert (found.lengths == exact.lengths)[found.fields == Field.TITLE].all()
    assert published.documents.count == live.documents.count


def test_one_file_completes_any_prefix(site):
    def commonest(index, prefix):
        found = index.completions(prefix)
        ranked = sorted((-pages, word) for word, pages in found.items() if is_plain(word))
        return ranked[: LIMITS.spellings_read]

    live, published = site
    words = live.parts[0].segment.words
    for prefix in {word[:length] for word in words for length in range(2, len(word) + 1)}:
        assert commonest(published, prefix) == commonest(live, prefix), prefix


def test_a_few_files_find_every_near_spelling_and_compound(site):
    live, published = site
    for word in [word for word in live.parts[0].segment.words if word.isalpha()][::12]:
        for at in range(len(word)):
            before, after = word[:at], word[at + 1 :]
            swapped = before + after[:1] + word[at] + after[1:]
            for slip in (before + after, f"{before}x{after}", f"{before}x{word[at:]}", swapped):
                if len(slip) >= LIMITS.min_typo - 1:
                    assert published.near_spellings(slip) == live.near_spellings(slip), slip
        if len(part := word[1:5]) >= LIMITS.min_part:
            assert published.containing(part) == live.containing(part)


def test_every_page_keeps_what_a_result_shows(site):
    def shown(page):
        sections = [
            (page.heading(n), s.level, s.kinds, s.text) for n, s in enumerate(page.sections)
        ]
        return page.url, page.title, page.description, list(page.breadcrumbs), sections

    live, published = site
    assert {path: shown(published.page(path)) for path in published.doc_ids} == {
        path: shown(live.page(path)) for path in live.doc_ids
    }


@given(
    st.dictionaries(
        st.lists(st.sampled_from(["a", "ab", "de"]), min_size=1).map(tuple), st.integers(0, 2)
    )
)
def test_each_pages_url_leads_to_its_edition(paths):
    urls = {"/".join(["", *path, ""]): edition for path, edition in paths.items()}
    found = list(prefixes(urls.items()))
    editions = [
        Edition(first=n, end=n, mostlyForeign=False, prefixes=[p for p, e in found if e == n])
        for n in range(3)
    ]
    for url, edition in urls.items():
        for form in (url, f"{url}index.html", url.rstrip("/")):
            assert edition_at(form, editions)["first"] == edition


def test_clustered_vectors_seldom_change_the_first_result(sample, tmp_path):
    searcher = open_workspace(sample, stage="static").searcher()
    index, space = generated_index(300), searcher.dense["static"].space
    for segment in space.missing(index):
        index = index.with_segment(segment, finish(space.embed(segment)))
    live = replace(searcher, index=index)
    published = publish(live, tmp_path / "chops")
    assert len(published.space.sizes) > published.space.model["probes"]
    queries = generated_queries(index.pages, 200)
    queries = [query for query in queries if live.search(query).parsed.terms]
    same = [published.search(query).paths(1) == live.search(query).paths(1) for query in queries]
    assert sum(same) >= 0.9 * len(same)


def test_a_word_that_the_site_lacks_is_understood_by_its_tokens(sample, tmp_path):
    searcher = open_workspace(sample, stage="static").searcher()
    found = publish(searcher, tmp_path / "chops").space.embed("watermarked")
    exact = searcher.dense["static"].space.embedder.embed(["watermarked"])[0].astype(float)
    assert found @ exact / np.linalg.norm(found) / np.linalg.norm(exact) > 0.97


def test_the_same_pages_give_the_same_files_and_a_name_never_changes_its_content(root, tiny_model):
    def files():
        return published_files(
            open_workspace(root, model=str(tiny_model), stage="static").searcher()
        )

    write(root, {"a.md": page("Cars", "An automobile."), "b.md": page("Bread", "A loaf.")})
    before = files()
    assert files() == before
    write(root, {"b.md": page("Bread", "A loaf, and music.")})
    changed = {name for name, data in files().items() if before.get(name, data) != data}
    assert changed == {MANIFEST, "chops.js"}


@pytest.mark.parametrize("title", ["Ocean", "…"])
def test_a_site_of_one_page_with_hardly_a_word(root, tmp_path, tiny_model, title):
    write(root, {"index.md": f"# {title}\n"})
    searcher = open_workspace(root, model=str(tiny_model), stage="static").searcher()
    published = publish(searcher, tmp_path / "chops")
    for query in (title, "sea", "asdfgh", "", "tag:x"):
        assert published.search(query).paths() == searcher.search(query).paths()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (MANIFEST, b"[", "it is damaged"),
        (MANIFEST, json.dumps({"runtime": "", "language": "en"}).encode(), "another version"),
        ("terms-*/*", zlib.compress(b"\x01a")[:-1], "it is damaged"),
        ("text-*/*", None, "No such file"),
    ],
)
def test_a_damaged_export_names_the_file(root, tmp_path, name, content, cause):
    write(root, {"a.md": page("Cars", "An automobile.")})
    searcher, folder = open_workspace(root, stage="keyword").searcher(), tmp_path / "chops"
    publish(searcher, folder)
    for file in folder.glob(name):
        file.write_bytes(content) if content else file.unlink()
    with pytest.raises(ChopsError, match=rf"cannot read .*\.(bin|json): {cause}"):
        open_published(folder, searcher.settings).search("cars").paths()
