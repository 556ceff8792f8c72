"""`report` writes one page that holds everything, and nothing that acts."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from support import KEYWORD, cases, commit, page, run, run_json, write

QUERIES = "fixtures/queries.toml"
HOSTILE = '"><img src=//example.org/x onerror=alert(1)><script>{{7*7}}</script>'
SITE = {
    **KEYWORD,
    "kettles.md": page("Kettles", "Boil water, and remove limescale."),
    "pots.md": page("Pots", "Simmer soup in water."),
    "spare.md": page("Pots", "Soon.", description=None),
    QUERIES: cases(("limescale", "kettles.md"), ("soup", "pots.md"), ("stockpot", "pots.md")),
}


def written(root, *options):
    assert run(root, "report", root / "out/report.html", *options).exit_code == 0
    return LexborHTMLParser((root / "out/report.html").read_text("utf-8"))


def test_it_shows_recall_history_edits_gaps_and_pages_that_nothing_finds(root):
    commit(write(root, SITE | {"kettles.md": page("Kettles", "Boil water.")}))
    commit(write(root, SITE))
    commit(write(root, {"log.csv": "query,count\nzebra,1204\nsoup,9\n"}))
    html = written(root, "--searches", root / "log.csv")
    assert "2 of 3" in html.css_first("#recall").text()
    assert len(html.css("#history g.good circle")) == 4
    assert "stockpot" in html.css_first("#failing ins").text()
    assert html.css_first("#gaps tbody tr").text().split()[:3] == ["zebra", "1,204", "unanswered"]
    report = run_json(root, "report", root / "out/report.html")
    assert [past["recall"]["first"] for past in report["history"]] == [1, 2, 2]
    (lost,) = report["unfound"]
    assert lost["path"] == "spare.md" and "spare.md" in html.css_first("#unfound").text()
    assert (root / "pots.md").read_text() == SITE["pots.md"]


def test_users_text_stays_text_and_nothing_is_fetched(root):
    files = {
        "a.md": page(HOSTILE),
        "b.md": page(HOSTILE),
        QUERIES: cases((HOSTILE, "pots.md")).replace('"exact"', f"'{HOSTILE}'"),
        "log.txt": f"zebra{HOSTILE}",
    }
    commit(write(root, SITE | files))
    html = written(root, "--searches", root / "log.txt")
    assert not html.css("script, img, link, iframe, [src], [onerror], [href]:not([href^='#'])")
    assert "url(" not in html.css_first("style").text()
    for section in ("recall", "failing", "unfound"):
        assert HOSTILE in html.css_first(f"#{section}").text()


def test_it_needs_neither_cases_nor_git(root):
    write(root, KEYWORD | {"pots.md": SITE["pots.md"]})
    assert "No labelled queries yet" in written(root).text()


@pytest.mark.parametrize("name", ["log.csv", "pots.md"])
def test_it_overwrites_no_other_kind_of_file(root, name):
    write(root, SITE | {name: "soup\n"})
    result = run(root, "report", root / name)
    assert result.exit_code == 2 and "must end in .html" in result.stderr
    assert (root / name).read_text() == "soup\n"
