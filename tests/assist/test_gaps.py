"""`gaps` reads each product's export, groups wordings, and labels only what was clicked."""

import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chops_engine import ChopsError
from chops_engine.assist.searches import read_searches
from chops_engine.assist.tables import whole_number
from support import KEYWORD, cases, page, run, run_json, write

QUERIES, KNOWN = "fixtures/queries.toml", "fixtures/known-failures.toml"
SITE = {
    **KEYWORD,
    "kettles.md": page("Kettles", "Boil water.\n\n## Descaling\n\nVinegar removes limescale."),
    "pots.md": page("Pots", "Simmer soup."),
}
RULE = "# " + "-" * 40
EXPORTS = {
    "Algolia": "search,count,nbHits,clickThroughRate,clickCount\n"
    ',9000,50,0,0\n"soup, hot",1204,3,0.5,2\ncrème,7,0,,\n',
    "Google Analytics 4": f'{RULE}\n# Site "search\n# 20260101-20260131\n{RULE}\n\n'
    'Search term,Total users,Event count\n,800,1216,Grand total\n"soup, hot",790,"1,204"\n'
    "(not set),3,5\ncrème,7,7\n\n# All Users\nNth day,Event count\n0000,12\n",
    "Universal Analytics": f"{RULE}\n# All Web Site Data\n{RULE}\n\n"
    'Search Term,Total Unique Searches,% Search Exits\n"soup, hot","1,204",3.50%\ncrème,7,0.00%\n'
    ',"1,211",3.40%\n\nDay Index,Total Unique Searches\n1/1/26,40\n',
    "Plausible": "property,value,visitors,events,percentage\nauthor,kim,9,9,90.0\n"
    'search_query,(none),4,4,1.0\nsearch_query,"soup, hot",900,1204,98.0\n'
    "search_query,crème,6,7,1.0\n",
    "Matomo": (
        "Label,Searches,Search Results pages,% Search Exits,Metadata: segment\n"
        '"soup, hot",1204,1.1,10%,siteSearchKeyword==soup\n'
        "crème,7,1,0%,siteSearchKeyword==cr%C3%A8me\nOthers,55,1,0%,\n"
    ).encode("utf-16"),
    "Matomo's API": 'label,nb_visits,nb_hits\n"soup, hot",1204,1300\ncrème,7,9\n',
    "Search Console": "\ufeffTop queries,Clicks,Impressions,CTR,Position\r\n"
    '"soup, hot",1204,5000,24%,1.5\r\ncrème,7,90,7.8%,3\r\n',
    "translated": "Häufigste Suchanfragen;Klicks;CTR\nsoup, hot;1.204;2,1 %\ncrème;7;0 %\n",
    "Excel": "Searches;;\n;;\nQuery;Count;\nsoup, hot;1 204;\n;;\ncrème;7;\nTotal;1 211;\n",
    "tabs": "count\tquery\n1,204\tsoup, hot\n7\tcrème\n",
    "no header": '"soup, hot",1204\ncrème,7\n',
    "an unquoted count": 'query,count\n"soup, hot",1,204\ncrème,7\n',
    "by day": 'Date,Query,Count\n2026-01-01,"soup, hot",1200\n2026-01-02,"Soup,  hot",4\n'
    "2026-01-02,crème,7\n",
}


def read(tmp_path, content, name="searches.csv", *columns):
    write(tmp_path, {name: content})
    log = read_searches(tmp_path / name, *columns)
    return {searched.q: searched.count for searched in log.queries}


@pytest.mark.parametrize("product", EXPORTS)
def test_every_export_reads_alike(tmp_path, product):
    assert read(tmp_path, EXPORTS[product]) == {"soup, hot": 1204, "crème": 7}


@pytest.mark.parametrize(
    "lines",
    [
        ["install, then upgrade", "#include", '"exact words"', "404", "a | b"],
        ["soup, hot"],
        ["error 404", "name, value", "limits", "pricing", "regions"],
        ["name", "value"],
    ],
)
def test_each_line_of_a_list_is_one_query(tmp_path, lines):
    text = "# From the help desk\n" + "\n\n".join([*lines, lines[0]])
    assert read(tmp_path, text, "searches.txt") == dict.fromkeys(lines, 1) | {lines[0]: 2}


@given(st.integers(0, 10**9), st.sampled_from(["", ",", ".", " ", "\u202f", "'"]))
def test_a_count_reads_the_same_in_any_locale(number, mark):
    assert whole_number(f"{number:,}".replace(",", mark)) == number


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Query,Keyword,Count\na,b,1\n", r"csv:1: .* 'Query', 'Keyword' and 'Count'; .* --column"),
        ("foo,bar\nsoup,pots\nlid,pans\n", "'foo' and 'bar'"),
        ("property,value,events\nauthor,kim,1\ntheme,dark,2\n", "'author' and 'theme'"),
        ('query,count\n"soup,1\nlid,2\n', "csv:2: a quote"),
        ("query,count\nsoup,hot,1\n", "csv:2: it has more cells"),
        ("query,count\n", "no searches"),
        ("", "no searches"),
        (b"query\ncr\xe8me\n", "csv:2: it is not UTF-8"),
        (b"PK\x03\x04", "unpack it"),
    ],
)
def test_a_file_that_is_unclear_is_refused_with_the_cause(tmp_path, content, message):
    with pytest.raises(ChopsError, match=message):
        read(tmp_path, content)


def test_columns_can_be_named(tmp_path):
    content = "Query,Keyword,Clicks,Impressions\nsoup,lid,1,20\n"
    assert read(tmp_path, content, "a.csv", "keyword", "Impressions") == {"lid": 20}


def gaps(root, content, *options):
    write(root, {"searches.csv": content})
    return run_json(root, "gaps", root / "searches.csv", *options)


def test_a_bad_count_is_reported_and_its_query_kept(root):
    report = gaps(write(root, SITE), "query,count\nsoup,many\nlimescale,3\n")
    assert {gap["q"]: gap["count"] for gap in report["queries"]} == {"limescale": 3, "soup": 1}
    assert "searches.csv:2: 'many' is not a count" in report["warnings"][0]


def test_wordings_are_grouped_and_gaps_come_first_by_traffic(root):
    rows = {
        **{"descaling kettles": 500, "How to descale a kettle?": 40, "kettle descalng": 2},
        **{"limescale": 9, "limesc": 3},
        **{"export to pdf": 30, "PDF export": 25, "zebra": 49, "ze bra": 1, "c++": 2, "c#": 1},
    }
    content = "query,count\n" + "".join(f"{q},{count}\n" for q, count in rows.items())
    report = gaps(write(root, SITE), content)
    assert [(gap["q"], gap["count"], gap["status"], gap["top"]) for gap in report["queries"]] == [
        ("export to pdf", 55, "unanswered", []),
        ("zebra", 50, "unanswered", []),
        ("c++", 2, "unanswered", []),
        ("c#", 1, "unanswered", []),
        ("descaling kettles", 542, "answered", ["kettles.md"]),
        ("limescale", 12, "answered", ["kettles.md"]),
    ]
    assert report["searches"] == {"answered": 554, "weak": 0, "unanswered": 108}


@pytest.mark.parametrize("ranking", ["blend", "classic"])
def test_a_near_miss_is_a_gap_with_its_nearest_page(sample, ranking):
    content = "query\nroll back a release\nexport to pdf\n"
    missed, found = gaps(sample, content, "--ranking", ranking)["queries"]
    assert (found["q"], found["status"]) == ("roll back a release", "answered")
    assert missed["status"] != "answered" and missed["nearest"]


def test_labels_come_from_clicks_and_never_from_the_winner(root):
    write(root, SITE | {QUERIES: cases(("water", "/kettles/"))})
    content = (
        "Query,Clicked URL,Count\nlimescale,https://example.org/kettles/?from=search#top,9\n"
        "limescale,/pots/,1\nsoup,/kettles/,4\nvinegar,,7\nboil,/gone/,3\nWater,/pots/,2\n"
    )
    gaps(root, content, "--label")
    gate, known = (tomllib.loads((root / path).read_text())["query"] for path in (QUERIES, KNOWN))
    assert gate[1:] == [{"q": "limescale", "expect": ["/kettles/"], "kind": "clicked", "count": 10}]
    assert known == [{"q": "soup", "expect": ["/kettles/"], "kind": "clicked", "count": 4}]
    assert run(root, "eval").exit_code == 0
    assert gaps(root, content, "--label")["cases"] == []


@pytest.mark.parametrize(
    "content",
    [
        "query,count\nsoup,3\n",
        "Search term,Page path and screen class,Event count\nsoup,/kettles/,3\n",
        "Query,Page,Clicks,Impressions\nsoup,/kettles/,0,30\n",
    ],
)
def test_without_clicks_nothing_is_labelled(root, content):
    report = gaps(write(root, SITE), content, "--label")
    assert report["warnings"] and not (root / "fixtures").exists()
