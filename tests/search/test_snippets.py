from chops_engine.search.snippets import snippet
from support import KEYWORD, open_workspace, page, write


def shown(root, query, files):
    ranking = open_workspace(write(root, KEYWORD | files)).searcher().search(query)
    return {hit.page.path: snippet(hit, ranking) for hit in ranking.hits()}


def test_included_text_opens_in_its_own_file(tmp_path):
    files = {
        ".vitepress/config.ts": "",
        "guide.md": page("Guide", "Start here.\n\n<!--@include: ./parts/proxy.md-->"),
        "parts/proxy.md": "First line.\n\nSet the proxy port.\n",
    }
    found = shown(tmp_path, "proxy port", files)["guide.md"]
    assert (found.text, found.origin) == ("Set the proxy port.", ("parts/proxy.md", 3))


def test_a_bare_heading_shows_the_text_below_it(tmp_path):
    body = "Welcome.\n\n## Kettles\n\n### Care\n\nDescale monthly."
    found = shown(tmp_path, "kettles", {"a.md": page("Kitchen", body)})["a.md"]
    assert found.text == "Descale monthly."
