"""Pages as people write them read as clean ones do."""

import unicodedata

import pytest

from chops_engine.base import limits
from chops_engine.checks.metadata import page_findings
from support import KEYWORD, open_workspace, page, run_json, write


def read(root, text, name="a.md", marker=None):
    path = {"docusaurus.config.js": "docs/", "hugo.toml": "content/"}.get(marker, "") + name
    write(root, {path: text} | ({marker: ""} if marker else {}))
    return open_workspace(root, stage="keyword").catalog.pages[path]


def blocks(parsed):
    return [block for section in parsed.sections for block in section.blocks()]


def meaning(parsed):
    outline = [(s.heading, s.level, s.text, s.kinds) for s in parsed.sections]
    return parsed.title, parsed.description, list(parsed.tags), parsed.problem, outline


def findings(root):
    workspace = open_workspace(root, stage="keyword")
    found = page_findings(workspace.catalog.pages, workspace.layout, None)
    return [(f.path, f.line, f.code) for f in found]


def found(root, query):
    return [result["path"] for result in run_json(root, "search", query)["results"]]


FRONT = "---\ntitle: Crème\ndescription: A thick glaze.\ntags: [glaze, hot]\n---\n"
BODY = "\n## Mixing\n\nStir it well.\n\n```sh\nmix --slow\n```\n\nThen rest it.\n"
CLEAN = FRONT + BODY
FORMS = {
    "BOM": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "NFD": unicodedata.normalize("NFD", CLEAN),
    "no-break spaces": CLEAN.replace(": ", ":\xa0").replace("## ", "##\xa0"),
    "no last line break": CLEAN.rstrip(),
    "blank lines first": "\n\n" + CLEAN,
    "spaces after fences": CLEAN.replace("---\n", "--- \t\n").replace("```\n", "```  \n"),
    "closed by dots": CLEAN.replace("]\n---", "]\n..."),
    "capital keys": CLEAN.replace("title", "Title").replace("tags", "TAGS"),
    "setext": CLEAN.replace("## Mixing", "Mixing\n------"),
    "heading id": CLEAN.replace("## Mixing", "## Mixing {#mix}"),
    "HTML heading": CLEAN.replace("## Mixing", '<h2 id="mix">Mixing</h2>'),
    "block list": CLEAN.replace(" [glaze, hot]", "\n  - glaze\n  - hot"),
    "comma string": CLEAN.replace("[glaze, hot]", "glaze, hot"),
    "tag objects": CLEAN.replace("[glaze, hot]", "[{label: glaze, permalink: /g}, {name: hot}]"),
    "folded": CLEAN.replace("A thick glaze.", ">\n  A thick\n  glaze."),
    "literal": CLEAN.replace("A thick glaze.", "|-\n  A thick\n  glaze."),
    "TOML": '+++\ntitle = "Crème"\ndescription = "A thick glaze."\n'
    '[taxonomies]\ntags = ["glaze", "hot"]\n+++\n' + BODY,
    "fenced JSON": '---\n{"title": "Crème", "description": "A thick glaze.", '
    '"tags": ["glaze", "hot"]}\n---\n' + BODY,
    "code shortcode": CLEAN.replace("```sh", "{{< highlight sh >}}").replace(
        "```", "{{</ highlight >}}"
    ),
    "Liquid code": CLEAN.replace("```sh", "{% highlight sh %}").replace(
        "```", "{% endhighlight %}"
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_form_reads_as_the_clean_page(root, form):
    outline = [("Mixing", 2, "Stir it well.\nmix --slow\nThen rest it.", "pcp")]
    parsed = read(root, FORMS[form])
    assert meaning(parsed) == ("Crème", "A thick glaze.", ["glaze", "hot"], None, outline)
    assert parsed.description_line


@pytest.mark.parametrize("name", ["b.MD", "b.markdown", "b.mdx", "b c.md", "100%.md", "C#.md"])
def test_a_file_name_changes_nothing(root, name):
    write(root, KEYWORD | {name: CLEAN})
    assert found(root, "creme") == [name]
    assert meaning(read(root, CLEAN, name)) == meaning(read(root, CLEAN))


@pytest.mark.parametrize("title", ["404", "1.10", "2024-03-01", "true"])
@pytest.mark.parametrize("form", ["---\ntitle: {}\n---\n", "+++\ntitle = {}\n+++\n"])
def test_a_title_is_kept_as_typed(root, form, title):
    assert read(root, form.format(title)).title == title


MARKUP = [
    "{{< note >}}\nStir well.\n{{< /note >}}",
    '{{< img\n  src="a.png"\n>}}\nStir well.',
    'Stir {{% since "1.2" %}} well.',
    '{% aside(kind="tip") %}\nStir well.\n{% end %}',
    '{{ card(href="/a/",\n  title="Stir well.") }}',
    "{% comment %}\nNot shown.\n\nNor this.\n{% endcomment %}\nStir well.",
    "%%\nNot shown.\n\nNor this.\n%%\nStir well.",
    "<!--\nNot shown.\n\nNor this.\n-->\nStir well.",
    ":::tip\nStir well.\n:::",
    ':::note[Stir]{icon="pot"}\nwell.\n:::',
    "::: warning Stir\nwell.\n:::",
    "!!! note\n\n    Stir well.",
    '??? tip "Stir"\n    well.',
    '=== "Stir"\n\n    !!! note\n\n        well.',
    "/// note | Stir\nwell.\n///",
    "> [!NOTE]\n> Stir well.",
    "> [!tip]- Stir\n> well.",
    "[[Mixing#Speed|Stir]] [[well]].",
    'Stir well.\n{: .note }\n\n[TOC]\n\n--8<-- "part.md"',
    '<Listing caption="`Stir`" type="Pot<Clay>">\n\nwell.\n\n</Listing>',
    "<script setup>\nconst a = 1\n</script>\n\nStir well.",
]
MDX = [
    "import {\n  Tabs,\n} from 'tabs'\nimport Pot from './pot'\n\nStir well.",
    "export const Pot = () => {\n  const a = 1\n\n  return a\n}\n\nStir well.",
    "<Tabs>\n  <Tab when={a > b} icon={<Pot />}>\n    Stir well.\n  </Tab>\n</Tabs>",
    "<Grid\n  items={[\n    { name: 'a' },\n\n    { name: 'b' },\n  ]}\n/>\n\nStir well.",
    "{/* Not shown.\n\nNor this. */}\n\nStir {/* or this */} <Em>well.</Em>",
    "```mdx-code-block\nimport Pot from './pot'\n```\n\nStir well.",
]


@pytest.mark.parametrize(
    ("name", "source"), [*(("a.md", s) for s in MARKUP), *(("a.mdx", s) for s in MARKUP + MDX)]
)
def test_markup_is_not_prose_and_keeps_lines_in_place(root, name, source):
    *inside, last = blocks(read(root, source + "\n\nEnd.\n", name))
    assert " ".join(block.text for block in inside) == "Stir well."
    assert {block.kind for block in inside} == {"p"}
    assert last == ("p", source.count("\n") + 3, "End.")


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("You can\nimport files as they are.", "You can import files as they are."),
        ("export the pot first.", "export the pot first."),
        ("Write `{{< note >}}` or `<Pot />`.", "Write {{< note >}} or <Pot />."),
        ("```js\nimport a from 'a'\n:::tip\n```", "import a from 'a' :::tip"),
        ("- ```\n  {% if a %}\n  ```", "{% if a %}"),
        ("````\n```\n<Pot />\n```\n````", "``` <Pot /> ```"),
    ],
)
def test_text_that_looks_like_markup_is_kept(root, source, text):
    parsed = read(root, source, marker="docusaurus.config.js")
    assert [block.text for block in blocks(parsed)] == [text]


def test_prose_between_rules_is_not_front_matter(root):
    parsed = read(root, "---\n\nStir well.\n\n---\n")
    assert (parsed.problem, [block.text for block in blocks(parsed)]) == (None, ["Stir well."])


BROKEN = {
    "colon in a title": ("---\ndate: 2020\ntitle: A: B\n---\n", 3, "must be quoted"),
    "open quote": ('---\ntitle: A\ndescription: "B\ntags: [c]\n---\n', 3, "YAML"),
    "open list": ("---\ntitle: A\ntags: [b, c\ndate: 2020\n---\n", 3, "YAML"),
    "tab": ("---\ntitle: A\ntags:\n\t- b\n---\n", 4, "tab|indent with spaces"),
    "control character": ("---\ntitle: é\nb: \x1b\n---\n", 3, "control characters"),
    "unknown alias": ("---\ntitle: A\nb: *c\n---\n", 3, "alias"),
    "a list": ("---\n- a\n---\n", 2, "key: value"),
    "unclosed": ("---\ntitle: A\n", 1, "closing --- is missing"),
    "unclosed TOML": ('+++\ntitle = "A"\n', 1, "closing +++ is missing"),
    "closed by a later rule": ("---\ntitle: A\n\nStir the glaze.\n\n---\n", 4, "YAML"),
    "bare TOML text": ('+++\na = "b"\ntitle = A\n+++\n', 3, "needs quotes"),
    "curly quotes": ("+++\ntitle = “A”\n+++\n", 2, "curly"),
    "JSON": ('{\n"title": "A"\n"b": 1\n}\n', 3, "JSON"),
    "deep YAML": ("---\na: b\nc: " + "[" * 5000 + "\n---\n", 3, "64 levels"),
    "deep TOML": ("+++\na = " + "[" * 70 + "]" * 70 + "\n+++\n", 2, "64 levels"),
    "deeper TOML": ("+++\na = " + "[" * 5000 + "\n+++\n", 2, "64 levels"),
    "deep TOML key": ("+++\na = 1\n" + "b." * 50_000 + "c = 1\n+++\n", 3, "64 levels"),
    "deep JSON": ('{"a": ' + "[" * 5000 + "]" * 5000 + "}\n", 1, "64 levels"),
    "huge number": ("+++\ntitle = 0x" + "f" * 5000 + "\n+++\n", 2, "too large"),
    "too long": ("---\na: " + "b" * limits.FRONT_MATTER_CHARS + "\n---\n", 2, "256 KiB"),
    "alias bomb": (
        "---\nk0: &k0 [a]\n"
        + "".join(f"k{n + 1}: &k{n + 1} [{f'*k{n}, ' * 10}]\n" for n in range(30))
        + "---\n",
        7,
        "200,000 values",
    ),
    "aliased text": (f"---\na: &a {'b' * 50_000}\ntags: [{'*a, ' * 999}]\n---\n", 3, "200,000"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_broken_front_matter_gives_one_finding_and_a_searchable_body(root, name):
    front, line, causes = BROKEN[name]
    write(root, KEYWORD | {"content/b.md": page("B")})
    parsed = read(root, front + "\nStir the glaze.\n", marker="hugo.toml")
    assert findings(root) == [("content/a.md", line, "bad-front-matter")]
    assert any(cause in parsed.problem.message for cause in causes.split("|"))
    assert found(root, "glaze") == ["content/a.md"]


def test_broken_front_matter_keeps_its_title_and_the_prose_it_drew_in(root):
    parsed = read(root, "---\ntitle: A: B\n\nStir well.\n\n---\n")
    assert (parsed.title, blocks(parsed)) == ("A: B", [("p", 4, "Stir well.")])


def test_an_endless_run_of_accents_is_cut(root):
    (block,) = blocks(read(root, "x" + "\u0301\u0323" * 1000 + " well"))
    assert block.text == "x" + "\u0323" * 15 + "\u0301" * 15 + " well"


def test_half_a_surrogate_pair_can_be_printed(root):
    assert read(root, '{"title": "A\\ud800"}', marker="hugo.toml").title == "A?"


UNREADABLE = {
    "Latin-1": ("# A\n\nCrème".encode("latin-1"), 3, "not UTF-8"),
    "UTF-16": ("# A".encode("utf-16"), 1, "not UTF-8"),
    "too large": (b"a" * (limits.FILE_BYTES + 1), 1, "8 MiB"),
    "too much markup": ("*a" * (limits.MARKUP_SIGNS + 1), 1, "2,000,000"),
    "deep quotes": ("# A\n\n" + ">" * 5000, 3, "64 levels"),
    "deep lists": ("".join("  " * n + "- a\n" for n in range(99)), 65, "64 levels"),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_an_unreadable_page_is_refused_by_name_and_the_rest_is_read(root, name):
    text, line, cause = UNREADABLE[name]
    write(root, KEYWORD | {"b.md": page("B", "Stir the glaze.")})
    assert cause in read(root, text).problem.message
    assert findings(root) == [("a.md", line, "unreadable-page")]
    assert found(root, "glaze") == ["b.md"]


def test_a_page_of_fifty_thousand_lines_is_read_whole(root):
    parsed = read(root, "Stir it.\n\n" * 24_999 + "\nGlaze it.\n")
    assert blocks(parsed)[-1] == ("p", 50_000, "Glaze it.")


def test_pages_over_the_limit_are_the_same_on_every_scan(root, monkeypatch):
    monkeypatch.setattr(limits, "PAGES", 2)
    workspace = open_workspace(write(root, {f"{n}.md": page(n) for n in "abc"}), stage="keyword")
    refused = {"c.md": "the workspace is over the limit of 2 pages"}
    assert workspace.left_out() == refused
    workspace.scan()
    assert workspace.left_out() == refused
