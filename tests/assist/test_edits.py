"""An edit never destroys text."""

import json
import os
import re
import tomllib
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chops_engine.assist import cases as editing
from chops_engine.assist.edit import Edit
from chops_engine.assist.front_matter import with_items, with_suffix, with_value
from chops_engine.assist.offers import case_fixes, follow_renames, record_query
from chops_engine.assist.writer import write_edits
from chops_engine.base.errors import ChopsError
from chops_engine.base.findings import Finding
from chops_engine.checks.cases import parse_cases
from chops_engine.pages.front_matter import split
from chops_engine.sites.generators import Hugo, MkDocs
from chops_engine.storage.disk import Disk
from support import KEYWORD, cases, open_workspace, page, run, write

QUERIES, KNOWN = "fixtures/queries.toml", "fixtures/known-failures.toml"
SITE = {**KEYWORD, "guides/a.md": page("Kettles", "## Care\n\nVinegar."), "b.md": page("Pots")}


def is_subsequence(short, long):
    rest = iter(long)
    return all(item in rest for item in short)


BLANK = ["", ' ""', ' " "', " ''", " ~", " null", " []"]
HELD = [
    *(" [WIP]", " {{summary}}", " {{ .Title }}", " {}", " !ENV SUMMARY", " !include a.md"),
    *(" &own text", " *shared", " false", " 0", " [{a: b}]", " [[x]]", " '#'", " text"),
]
BLOCKS = ["\n  en: Hello\n  de: Hallo", "\n  - a\n  - b", "\n- a", " >\n  folded\n  # text", " |"]
OTHERS = [
    "title: A # one",
    "# two",
    "",
    "weight: 3",
    "nested:\n  description: x\n  tags: [y]",
    'quoted: "a\n  description: b"',
    "text: |\n  tags:\n  # three",
    "emoji: 😀 é",
]


@st.composite
def yaml_pages(draw):
    key = draw(st.sampled_from(["description", "Description", '"description"']))
    value = draw(st.sampled_from([None, *BLANK, *HELD, *BLOCKS]))
    comment = "" if value in BLOCKS else draw(st.sampled_from(["", " # fill me"]))
    lines = draw(st.lists(st.sampled_from(OTHERS), unique=True))
    if value is not None:
        lines.insert(draw(st.integers(0, len(lines))), f"{key}:{value}{comment}")
    return "\n".join(["---", "first: &shared", *lines, "---", "Body.", ""]), value


@given(yaml_pages(), st.sampled_from(['Say "hi": it\'s #1 \\ é.', ["a: b", "c"]]))
def test_a_yaml_value_is_set_only_where_it_is_blank(drawn, new):
    text, value = drawn
    changed = with_value(text, Hugo, "description", new)
    if value not in (None, " |", *BLANK):
        assert changed is None
        return
    assert split(changed).values == split(text).values | {"description": new}
    placeholder = re.compile(rf'(?im)^("?description"?:){re.escape(value or "")}')
    assert is_subsequence(placeholder.sub(r"\1", text), changed)


@given(yaml_pages())
def test_extending_a_value_deletes_nothing(drawn):
    text, value = drawn
    for changed in (
        with_items(text, Hugo, "description", ["new words"]),
        with_suffix(text, Hugo, "description", " (new words)"),
    ):
        if changed and value not in (" |", *BLANK):
            assert is_subsequence(text, changed) and "new words" in changed


@pytest.mark.parametrize(
    ("front", "extended"),
    [
        ("---\nk: [a] # c\n---\n", "---\nk: [a, x y] # c\n---\n"),
        ("---\nk:\n  - a # c\n# d\nz: 1\n---\n", "---\nk:\n  - a # c\n  - x y\n# d\nz: 1\n---\n"),
        ("---\nk:\n- 'a'\n---\n", "---\nk:\n- 'a'\n- \"x y\"\n---\n"),
        ("---\nk: a, b\n---\n", "---\nk: a, b, x y\n---\n"),
        ("---\nk: [ # c\n]\n---\n", '---\nk: ["x y" # c\n]\n---\n'),
        ('+++\nk = ["a"] # c\n+++\n', '+++\nk = ["a", "x y"] # c\n+++\n'),
        ('{\n\t"a": {"k": []}\n}\n', '{\n\t"a": {"k": []},\n\t"k": ["x y"]\n}\n'),
        ("Title: A\nK: a\n\n", "Title: A\nK: a, x y\n\n"),
    ],
)
def test_a_list_grows_in_its_own_style(front, extended):
    generator = MkDocs if front.startswith("Title") else Hugo
    assert with_items(front, generator, "k", ["x y"]) == extended


@pytest.mark.parametrize(
    "front",
    [
        '+++\ndescription = ["WIP"]\n+++\n',
        '+++\n[description]\nen = "Hello"\n+++\n',
        "+++\ndescription = {}\n+++\n",
        '{"description": {"en": "Hello"}}\n',
        "---\ndescription: [unclosed\n---\n",
    ],
)
def test_other_syntaxes_keep_a_value_too(front):
    assert with_value(front, Hugo, "description", "New.") is None


@pytest.mark.parametrize(
    "front",
    [
        '+++\ntaxonomies = "none"\n+++\n',
        "---\ntaxonomies: [x]\n---\n",
        "---\ntaxonomies: !ENV X\n---\n",
    ],
)
def test_a_value_on_the_way_to_a_key_is_kept(front):
    assert with_value(front, Hugo, "taxonomies.tags", ["a"]) is None


PARTS = [
    "",
    'note = """\ntext\n# no comment"""\n',
    "note = '''\n[[query]]\n\n# no comment\n'''\n",
    "weights = [\n  1,\n\n  # inside\n  [2],\n]\n",
    "# trailing\n",
    '\n[query.meta]\nowner = "x"\n',
    '\n# on links\n[[query.links]]\nto = """\n#"""\n',
    "\n# detached\n\n",
]
EXPECTS = ['["a.md"]', '"a.md"', "[]", "[\n  'a.md', # why\n  'b.md' # so\n  ,'c.md',\n]"]


@st.composite
def queries_files(draw, least=0):
    text = draw(st.sampled_from(["", "# About the file.\n\n"]))
    for number in range(draw(st.integers(least, 4))):
        text += draw(st.sampled_from(["", "\n", f"\n# Case {number}\n"]))
        text += f'[[query]] # head\nq = "q{number}"\nexpect = {draw(st.sampled_from(EXPECTS))}\n'
        text += draw(st.sampled_from(PARTS))
    return text if draw(st.booleans()) else text.removesuffix("\n")


def entries(text):
    return tomllib.loads(text).get("query", [])


def written_lines(*texts):
    return Counter(line for text in texts for line in text.split("\n") if line.strip())


@given(queries_files(1), queries_files(), st.data())
def test_moved_cases_arrive_whole_and_no_line_is_lost(tmp_path_factory, origin, other, data):
    disk = Disk(tmp_path_factory.getbasetemp(), {QUERIES: origin, KNOWN: other})
    found = parse_cases(QUERIES, origin, True)[0]
    moved = data.draw(st.lists(st.sampled_from(found), min_size=1, unique=True))
    left, joined = (edit.new for edit in editing.move(disk, moved, KNOWN))
    queries = {case.q for case in moved}
    assert entries(left) == [e for e in entries(origin) if e["q"] not in queries]
    assert entries(joined) == entries(other) + [e for e in entries(origin) if e["q"] in queries]
    assert written_lines(left, joined) == written_lines(origin, other)


@given(queries_files(1), st.booleans())
def test_entries_are_added_without_losing_a_comment(text, replace):
    found = parse_cases(QUERIES, text, True)[0]
    added = {case: ['n"ew.md'] for case in found}
    new = editing.add_entries(Edit(QUERIES, text, text), added, replace=replace).new
    assert [e["expect"] for e in entries(new)] == [
        [*(() if replace else case.expect), 'n"ew.md'] for case in found
    ]
    assert re.findall("#.*", new) == re.findall("#.*", text)


@given(st.lists(st.sampled_from(["\n", "\r\n"]), min_size=1, max_size=8), st.data())
def test_every_line_that_stays_keeps_its_line_end(ends, data):
    lines = [f"line\u2028{number}{end}" for number, end in enumerate(ends)]
    kept = [line for line in lines if data.draw(st.booleans())]
    edit = Edit("a.md", "".join(lines), "".join(kept).replace("\r", "") + "added\n")
    assert edit.text.replace("\r", "") == edit.new
    assert edit.text.startswith("".join(kept))


def test_the_writer_keeps_the_mode_the_bom_the_line_ends_and_a_link(root):
    write(root, {"real/a.md": "\ufeffone\r\ntwo\nthree\r\n"})
    (root / "real/a.md").chmod(0o640)
    (root / "a.md").symlink_to("real/a.md")
    edit = Edit.unchanged(Disk(root), "a.md").to("one\nadded\ntwo\n3\n")
    assert write_edits(root, [edit]) == ["a.md"]
    assert (root / "real/a.md").read_bytes().decode() == "\ufeffone\r\nadded\r\ntwo\n3\r\n"
    assert (root / "a.md").is_symlink() and (root / "a.md").stat().st_mode & 0o777 == 0o640
    assert os.listdir(root / "real") == ["a.md"]


@pytest.mark.parametrize("path", ["b.md", "new.md"])
def test_nothing_is_written_if_one_file_changed_meanwhile(root, path):
    disk = Disk(write(root, {"a.md": "a\n", "b.md": "b\n"}))
    edits = [Edit.unchanged(disk, name).to("ours\n") for name in ("a.md", path)]
    write(root, {path: "theirs\n"})
    with pytest.raises(ChopsError, match=f"{path} changed meanwhile"):
        write_edits(root, edits)
    assert (disk.read("a.md"), disk.read(path)) == ("a\n", "theirs\n")
    assert not list(root.glob(".*"))


def record(root, query, path, **options):
    workspace = open_workspace(root)
    names = workspace.catalog.names
    return record_query(
        query, names.pages[path], workspace.disk, workspace.settings, names, **options
    )


@pytest.mark.parametrize("link", ["fixtures", QUERIES])
def test_no_edit_leads_through_a_link_out_of_the_root(root, tmp_path, link):
    workspace = open_workspace(write(root, SITE))
    (root / link).parent.mkdir(exist_ok=True)
    (root / link).symlink_to(tmp_path / "outside")
    names = workspace.catalog.names
    with pytest.raises(ChopsError, match="outside the workspace"):
        record_query("soup", names.pages["b.md"], workspace.disk, workspace.settings, names)
    with pytest.raises(ChopsError, match="outside the workspace"):
        write_edits(root, [Edit(QUERIES, None, "text")])
    assert not (tmp_path / "outside").exists()


@pytest.mark.parametrize("path", [QUERIES, KNOWN])
def test_recording_a_query_again_updates_its_case(root, path):
    write(root, {**SITE, QUERIES: cases(("pots", "b.md")), path: cases(("soup", "/guides/a/"))})
    edit = record(root, " Soup", "b.md")
    assert (edit.path, edit.new) == (path, cases(("soup", "/guides/a/", "/b/")))
    assert record(root, "soup", "b.md", replace=True).new == cases(("soup", "/b/"))
    with pytest.raises(ChopsError, match="already expects"):
        record(root, "soup", "guides/a.md")


def test_a_rename_keeps_anchors_and_mixed_line_ends(root):
    def suite(folder):
        return (
            f'[[query]]\r\nq = "a"\nexpect = ["{folder}/a.md#care"]\n\r\n'
            f'[[query]]\nq = "b"\r\nexpect = ["/{folder}/a/#care", "b.md"]\r\n'
        )

    w = open_workspace(write(root, {**SITE, QUERIES: suite("guides")}))
    (edit,) = follow_renames({"guides": "howto"}, w.disk, w.settings, w.layout, w.catalog.names)
    assert edit.text == suite("howto")


def test_a_range_over_many_cases_gets_few_fixes(root):
    suite = cases(*((f"query {number}", "guides/aa.md#care") for number in range(2000)))
    w = open_workspace(write(root, {**SITE, QUERIES: suite}))
    failing = [Finding(QUERIES, 2, "eval-failure", "")]
    offered = case_fixes(QUERIES, range(1, 10**6), w.disk, w.settings, w.catalog.names, failing)
    *changes, some, every = (fix for fix, *_ in offered)
    assert [fix.title for fix in changes] == ["Change to guides/a.md#care"] * 10
    assert some.title == "Move 1 failing case to known failures"
    assert [len(entries(edit.new)) for edit in some.edits] == [1999, 1]
    assert [edit.new for edit in every.edits] == ["", suite]


@pytest.mark.parametrize(
    "titles",
    [
        {"a.md": "Getting started", "b.md": "Getting started"},
        {"a.md": "Getting started", "b.md": "Getting Started!", "c.md": "getting-started"},
        {"a.md": "tag:kitchen", "b.md": '"quoted" path:x'},
        {"a.md": "…"},
    ],
    ids=json.dumps,
)
def test_eval_passes_after_init(root, titles):
    write(root, {**KEYWORD, **{path: page(title, "Boil water.") for path, title in titles.items()}})
    assert run(root, "init").exit_code == 0
    assert entries((root / QUERIES).read_text())
    assert run(root, "eval").exit_code == 0
