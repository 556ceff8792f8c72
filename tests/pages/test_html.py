"""Built HTML reads as its Markdown does, less the theme around it."""

import pyromark
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chops_engine.pages.html import read_html
from chops_engine.pages.markdown import Dialect, parse_body


def read(body, head="<title>Page</title>"):
    return read_html(f"<!doctype html><head>{head}</head><body>{body}</body>".encode(), "page")


def outline(body):
    return [(s.heading, s.anchor, s.text) for s in read(body).content.sections]


def text_of(body):
    return " ".join(f"{heading} {text}" for heading, _, text in outline(body)).split()


MARKDOWN = """\
Opening with **a term**, *a stress that is too long to be one* and [a link](../other/).

## Options & `flags`

- `--force` overwrites.
- Plain item
  - Inner `code`

1. `loose`

2. Second

| Key | Meaning |
|---|---|
| `port` | Where it *listens* |
| host | |

```console
$ tool --help
  -q, --quiet   Say less
```

### Terms

Cache
: Keeps ![a diagram](a.png) of results.

> Quoted
> over two lines.
"""


def test_it_gives_what_the_markdown_gives():
    options = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_DEFINITION_LIST
    built = read(f"<main>{pyromark.html(MARKDOWN, options=options)}</main>").content
    written = parse_body(MARKDOWN, 1, Dialect())

    def parts(sections):
        return [(s.heading, s.level, s.text, s.kinds, s.defined.split()) for s in sections]

    assert parts(built.sections) == parts(written.sections)
    assert built.links == written.links


CONTENT = "<h1>Kept</h1><p>text</p>"
THEMES = {
    "landmarks": f"<header>no</header><nav>no</nav><main>{CONTENT}</main><footer>no</footer>",
    "chrome inside main": f"<main><nav>no</nav>{CONTENT}<aside>no</aside><footer>no</main>",
    "one article": f"<h1>no</h1><div>no</div><article>{CONTENT}</article>",
    "a named division": f'<div class="links">no</div><div id="content">{CONTENT}</div>',
    "a bare body": f'<header>no</header><div class="sidebar">no</div>{CONTENT}<footer>no</footer>',
    "a marked body": f"<main>no<div data-pagefind-body>{CONTENT}</div></main>",
    "Material": f'<main><div class="md-sidebar">no</div><article class="md-content__inner">'
    f'{CONTENT}<aside class="md-source-file">no</aside><form class="md-feedback">no</form></main>',
    "Docusaurus": '<main><article><span class="badge">no</span>'
    f'<div class="theme-doc-markdown">{CONTENT}</div></article></main>',
    "Sphinx": f'<div role="main">{CONTENT}<div class="toctree-wrapper">no</div></div>'
    '<div class="sphinxsidebar" role="navigation">no</div>',
    "what is not shown": f"<main>{CONTENT}<script>no</script><style>no</style><!-- no -->"
    '<p hidden>no</p><span class="sr-only">no</span><button>no</button><template>no</template>'
    '<noscript>no</noscript><svg><title>no</title></svg><i aria-hidden="true">no</i></main>',
}


@pytest.mark.parametrize("theme", THEMES)
def test_only_the_content_is_read(theme):
    assert text_of(THEMES[theme]) == ["Kept", "text"]


def test_a_small_division_is_not_taken_for_the_content():
    body = '<h1>Kept</h1><p>and also this</p><div class="content"><p>text</p></div>'
    assert text_of(body) == ["Kept", "and", "also", "this", "text"]


@pytest.mark.parametrize(
    "heading",
    [
        '<h2 id="set-up">Set up<a class="headerlink" href="#set-up">¶</a></h2>',
        '<h2 id="set-up"><a class="header" href="#set-up">Set up</a></h2>',
        '<h2 id="set-up"><a href="#set-up">🔗</a>Set up</h2>',
        '<h2 class="anchor" id="set-up">Set up<a class="hash-link" href="#set-up">\u200b</a></h2>',
        '<div><h2 id="set-up">Set up</h2><a href="#set-up"><i class="sr-only">x</i></a></div>',
        '<section id="set-up"><span id="label"></span><h2>Set up</h2></section>',
        '<h2><a id="set-up" aria-hidden="true" href="#set-up"></a>Set up</h2>',
        '<a name="set-up"></a>\n<h2>Set up</h2>',
        '<h2 id="set-up">Set up<span class="VPBadge">beta</span></h2>',
    ],
)
def test_a_heading_has_its_anchor_and_no_permalink(heading):
    assert outline(f"<main>{heading}<p>Text</p></main>") == [("Set up", "set-up", "Text")]


@pytest.mark.parametrize(
    "code",
    [
        "<pre><code><span>a</span><span>b</span>\nc</code></pre>",
        "<pre><code><span>ab<br></span><span>c<br></span></code></pre>",
        '<pre><code><div class="ec-line">ab</div><div class="ec-line">c</div></code></pre>',
        '<pre><span class="linenos">1</span>ab\n<span class="linenos">2</span>c</pre>',
        '<table><tr><td class="linenos"><pre>1\n2</pre></td><td><pre>ab\nc</pre></td></tr></table>',
        '<table><tr><td><pre><span class="lnt">1</span></pre></td><td><pre>ab\nc</pre></table>',
        "<pre><code><table><tr><td>1</td><td>ab</td></tr><tr><td>2<td>c</table></code></pre>",
        '<div class="language-js"><button>+</button><span class="lang">js</span><pre>ab\nc</pre>',
        '<pre><code><span class="boring">fn main() {\n</span>ab\nc</code></pre>',
    ],
)
def test_highlighted_code_is_one_block_of_its_lines(code):
    (section,) = read(f"<main>{code}</main>").content.sections
    assert (section.text, section.kinds) == ("ab c", "c")


@pytest.mark.parametrize(
    "mark", ["data-chops-ignore", "data-pagefind-ignore", "data-search-exclude"]
)
def test_marked_elements_are_left_out(mark):
    inner = f'<h1>Kept</h1><div {mark}><h2>no</h2><a href="x">no</a></div><p><code>text<b {mark}>no'
    assert text_of(f"<main>{inner}</main>") == ["Kept", "text"]
    assert read(f"<main>{inner}</main>").content.links == []
    assert read(f"<div {mark}><main>{CONTENT}</main></div>").hidden


def test_a_marked_heading_takes_its_section():
    body = "<main><h2 data-search-exclude>no</h2><p>no</p><h3>no</h3>no<h2>Kept</h2>text</main>"
    assert text_of(body) == ["Kept", "text"]


def test_what_a_click_reveals_is_read():
    body = """<main><div role="tabpanel" hidden>tab</div><details><summary>Why</summary>folded
    </details><aside class="note"><p class="admonition-title">Note</p>callout</aside></main>"""
    assert text_of(body) == ["tab", "Why", "folded", "callout"]


def test_a_tab_follows_its_label():
    body = """<main><div class="tabbed-labels"><label>one</label><label>two</label></div>
    <div class="tabbed-content"><div>first</div>\n<div>second</div></div></main>"""
    assert text_of(body) == ["one", "first", "two", "second"]


def test_words_are_whole():
    body = """<main><p>Warm&shy;wasser <b>Py</b>thon a<br>b
    <ruby>図<rt>と</rt>書<rt>しょ</rt></ruby>
    cafe\u0301<sup><a href="#fn1">1</a></sup></p><div>one</div><div>two</div></main>"""
    assert text_of(body) == ["Warmwasser", "Python", "a", "b", "図書", "café", "one", "two"]


def test_an_api_entry_is_a_section():
    body = """<div role="main"><section id="api"><h1>API</h1><p>Before.</p>
    <dl><dt class="sig" id="pkg.Client">class <span class="descname">Client</span>(<em>url</em>)
    <a href="_modules/pkg.html"><span class="viewcode-link">[source]</span></a></dt>
    <dd><p>Talks.</p><dl>
    <dt class="sig" id="pkg.Client.get"><span class="descname">get</span>()</dt>
    <dd>Fetches.</dd></dl></dd></dl><p>After.</p></section></div>"""
    assert outline(body) == [
        ("API", "api", "Before.\nAfter."),
        ("pkg.Client", "pkg.Client", "class Client(url)\nTalks."),
        ("pkg.Client.get", "pkg.Client.get", "get()\nFetches."),
    ]
    assert [(s.level, s.defined) for s in read(body).content.sections[1:]] == [
        (2, "Client"),
        (3, "get"),
    ]


@pytest.mark.parametrize(
    ("head", "why"),
    [
        ('<meta http-equiv="Refresh" content="0; url=/new/">', "redirect"),
        (
            '<meta name="ROBOTS" content="NoIndex, follow"><meta name="robots" content="x">',
            "noindex",
        ),
        ('<meta name="robots" content="none">', "noindex"),
    ],
)
def test_a_page_can_say_that_it_is_not_for_search(head, why):
    assert why in read(CONTENT, head).hidden


def test_a_page_that_only_reloads_or_limits_previews_is_read():
    head = '<meta http-equiv=refresh content=60><meta name=robots content="max-image-preview:none">'
    assert not read(CONTENT, head).hidden


@pytest.mark.parametrize(
    "data",
    [
        "\ufeff<title>x</title><p>Grüße".encode(),
        "<title>x</title><p>Grüße".encode("utf-16"),
        '<meta charset="windows-1252"><title>x</title><p>Grüße'.encode("cp1252"),
    ],
)
def test_the_encoding_is_the_browsers(data):
    assert read_html(data, "").content.sections[0].text == "Grüße"


def test_any_depth_is_read():
    assert text_of("<main>" + "<div><dl><dd><a><em>" * 600 + "deep<script>no</script>") == ["deep"]


_TAGS = "main p a h1 h2 pre code table tr td th dl dt dd li em aside article section sup footer"
_ATTRIBUTES = [
    "",
    " id=a",
    " href=#a",
    " href=b",
    " class=sig id=c",
    " data-chops-ignore",
    " class",
]
_PIECES = st.one_of(
    st.builds("<{}{}>".format, st.sampled_from(_TAGS.split()), st.sampled_from(_ATTRIBUTES)),
    st.builds("</{}>".format, st.sampled_from(_TAGS.split())),
    st.sampled_from(["word", " ", "\n", "<", "\0"]),
)


@given(st.lists(_PIECES, max_size=40))
def test_any_markup_gives_sound_sections(pieces):
    for section in read("".join(pieces)).content.sections:
        blocks = section.text.split("\n") if section.text else []
        assert len(blocks) == len(section.kinds) == len(section.lines)
        assert all(blocks)
