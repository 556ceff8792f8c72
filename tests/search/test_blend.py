import unicodedata

import numpy as np
import pytest
from model2vec import StaticModel

from chops_engine.models import store
from chops_engine.search.explanation import explain
from support import open_workspace, page, run_json, write

FILLER = {
    "billing.md": page("Billing", "Invoices are sent on the first day of each month."),
    "teams.md": page("Teams", "Invite members and give each of them a role."),
    "logs.md": page("Logs", "Read the output of your running service."),
}


@pytest.fixture(params=["keyword", "static", "contextual"])
def searcher_of(request, root, real_model):
    return lambda files, **flags: open_workspace(
        write(root, files), stage=request.param, **flags
    ).searcher()


@pytest.mark.parametrize(
    ("query", "wanted", "rival"),
    [
        ("rotating", "Rotate the key.", "Something else."),
        ("kuberentes", "Run on Kubernetes.", "Something else."),
        ("run on kuber", "Run on Kubernetes.", "Run on a laptop."),
        ("reading time", "Call `ReadingTime` here.", "It is about time."),
        ("secretflag", "```sh\nrun secretflag\n```", "Something else."),
        ("dry-run", "Pass dry-run to preview.", "Run it when the paint is dry."),
        ("--force", "Pass `--force` to skip.", "Gravity is a force. Use the force."),
        ("10-20", "It takes 10-20 seconds.", "It takes 20 seconds, or 10."),
        ("a.b", "Set a.b to one.", "Plan b is a fallback."),
        ("c++", "Bindings for C++ exist.", "Bindings for C exist."),
        ("hypercalcemia", "About hypercalcemia.", "About hyperglycemia. " * 20),
        ("creme", "Whip the Crème.", "Something else."),
        ("crème", unicodedata.normalize("NFD", "Whip the crème."), "Something else."),
        ("検索", "全文検索の設定", "画面の色を変更"),
        ("搜索", "如何配置全文搜索功能", "更改页面颜色"),
        (
            "Seitenleiste anpassen",
            "Sie können die Seitenleiste anpassen und die Farben.",
            "The sidebar.",
        ),
    ],
)
def test_finds(searcher_of, query, wanted, rival):
    files = FILLER | {"x.md": page("Notes", wanted), "a.md": page("Remarks", rival)}
    assert searcher_of(files).search(query).paths(1) == ["x.md"]


def test_a_version_in_a_title_beats_a_page_full_of_its_digits(searcher_of):
    files = {
        "x.md": page("Release 3.1"),
        "a.md": page("Releases", "Release 1 and 3, then 3 or 1. " * 50),
    }
    assert searcher_of(FILLER | files).search("Release 3.1").paths(1) == ["x.md"]


def test_accents_are_kept_for_display(searcher_of):
    searcher = searcher_of({"x.md": page(unicodedata.normalize("NFD", "Crème"))})
    assert searcher.search("creme").hits()[0].page.title == "Crème"


def test_hyphens_find_what_spaces_find(sample):
    searcher = open_workspace(sample).searcher()
    for query in ("rotate api keys", "undo a bad deploy", "what does --force skip"):
        spaced, joined = searcher.search(query), searcher.search(query.replace(" ", "-"))
        assert (joined.docs, joined.scores) == (spaced.docs, spaced.scores) and spaced.docs


def test_phrases_tags_and_paths_filter(searcher_of):
    searcher = searcher_of(
        {
            "how/a.md": page("A", "rotate the key", tags=["Key Care"]),
            "how/b.md": page("B", "the key must rotate", tags=["other"]),
            "ref/c.md": page("C", "rotating the key; see path::join", tags=["other"]),
        }
    )

    def found(query):
        return sorted(searcher.search(query).paths())

    assert found('"rotate the key"') == ["how/a.md"]
    assert found('"key the"') == found("key tag:none") == []
    assert found("key tag:other") == found("tag:other") == ["how/b.md", "ref/c.md"]
    assert found('tag:"key care"') == found("tag:key-care") == ["how/a.md"]
    assert found("key path:how tag:other") == ["how/b.md"]
    assert found("path:ho") == []
    assert searcher.search("path::join").paths(1) == ["ref/c.md"]


def test_link_text_counts_for_its_target(searcher_of):
    files = FILLER | {
        "x.md": page("Notes", "Plain."),
        "a.md": page("A", "See the [zeppelin](x.md)."),
    }
    evidence = searcher_of(files).search("zeppelin").evidence("x.md")
    assert evidence.words == {"zeppelin": {"links to it": 1}}


def test_a_translation_wins_only_in_its_own_words(searcher_of):
    docs = "src/content/docs"
    files = {f"{docs}/{path}": text for path, text in FILLER.items()} | {
        "astro.config.mjs": "",
        f"{docs}/router.md": page("Router reference", "The router maps each path to a page."),
        f"{docs}/de/router.md": page("Router", "Der Router ordnet die Pfade den Seiten zu."),
    }
    searcher = searcher_of(files)
    assert searcher.search("router").paths(2) == [f"{docs}/router.md", f"{docs}/de/router.md"]
    assert searcher.search("Router Pfade").paths(1) == [f"{docs}/de/router.md"]


def test_the_language_picks_the_stemmer(root):
    write(
        root, {"x.md": page("Notizen", "Die Häuser sind alt."), "a.md": page("Anderes", "Nichts.")}
    )
    ranking = open_workspace(root, stage="keyword", language="de").searcher().search("Hauses")
    assert ranking.paths() == ["x.md"] and not ranking.notes()


@pytest.mark.parametrize("size", [1, 3, 10])
def test_a_tiny_site_finds_and_abstains(searcher_of, size):
    files = {
        f"{n}.md": page(f"Option {n}", f"Set option number {n} in the config.")
        for n in range(size - 1)
    }
    searcher = searcher_of(
        files | {"x.md": page("Backups", "Restore a database from a nightly snapshot.")}
    )
    assert searcher.search("restore snapshot").paths() == ["x.md"]
    assert searcher.search("how do I restore my database").paths(1) == ["x.md"]
    assert searcher.search("sourdough starter hydration").paths() == []


def test_words_that_share_a_section_are_never_answered_with_nothing(searcher_of):
    files = {
        f"{n}.md": page(f"P{n}", "## A\n\ntulip tulip\n\n## B\n\nwombat wombat") for n in range(80)
    }
    files["x.md"] = page(
        "Long", "Routine words. " * 300 + "A tulip. " + "More words. " * 50 + "A wombat."
    )
    assert "x.md" in searcher_of(files, min_relevance=1).search("tulip wombat").paths()


@pytest.mark.parametrize(
    "query", ["", "?", '"', '""', "tag:", "---", "the", "\0", "a" * 1000, "a b " * 250]
)
def test_odd_queries_are_answered(searcher_of, query):
    ranking = searcher_of(FILLER).search(query)
    assert len(ranking.hits()) == len(ranking.paths()) <= len(FILLER)
    assert explain(ranking, ["logs.md"]).evidence.hit.page.path == "logs.md"


def test_a_synonym_finds_a_page_that_shares_no_word(root, real_model):
    write(root, FILLER | {"x.md": page("Automobiles", "Engines, wheels and driving on the road.")})
    assert open_workspace(root).searcher().search("car").paths() == ["x.md"]


def test_reasons_sum_to_the_score_for_every_page(sample):
    searcher = open_workspace(sample).searcher()
    for query in ("rotate kyes", "undo a bad deploy", "knitting a scarf"):
        ranking = searcher.search(query)
        scores = dict(zip(ranking.paths(), ranking.scores, strict=True))
        for path in searcher.index.doc_ids:
            evidence = ranking.evidence(path)
            total = sum(reason.points for reason in evidence.reasons)
            assert total == pytest.approx(scores.get(path, evidence.hit.score), abs=1e-6)
    assert searcher.search("rotate kyes").notes() == ["searched for 'keys', not 'kyes'"]


def test_a_page_that_was_no_candidate_is_scored_all_the_same(searcher_of):
    files = {f"{n:02}.md": page("Same", "A tulip.") for n in range(70)}
    ranking = searcher_of(files).search("tulip")
    assert ranking.paths(2) == ["00.md", "01.md"] and ranking.rank("69.md") is None
    assert ranking.evidence("69.md").hit.score == pytest.approx(ranking.scores[0])


def test_the_sample_site_passes_its_gate(sample):
    report = run_json(sample, "eval")
    assert (report["stage"], report["passed"]) == ("contextual", True)
    assert report["recall"]["all"]["cases"] >= 40


def test_a_model_with_another_cosine_scale_ranks_and_abstains(sample, tmp_path):
    folder, _ = store.stored(f"distilled/{store.DEFAULT.key}")
    model = StaticModel.from_pretrained(folder)
    vectors = model.embedding[:, :128] * model.weights[:, None]
    # A shared component lifts every cosine, as many models have.
    vectors = np.hstack([vectors, 0.6 * np.linalg.norm(vectors, axis=1, keepdims=True)])
    StaticModel(vectors.astype(np.float32), model.tokenizer, normalize=True).save_pretrained(
        tmp_path / "m"
    )
    recall = run_json(sample, "eval", "--stage", "static", "--model", tmp_path / "m")["recall"]
    assert recall["negative"]["first"] >= recall["negative"]["cases"] - 1
    assert recall["all"]["first"] >= 0.85 * recall["all"]["cases"]


def test_a_keyword_wins_unless_it_is_another_pages_title(searcher_of):
    files = FILLER | {
        "x.md": page("Appearance", "Pick a palette.", keywords=["dark mode", "logs"]),
        "a.md": page("Dark mode tips", "## Dark mode\n\n" + "Dark mode is dark. " * 20),
    }
    searcher = searcher_of(files)
    assert searcher.search("Dark Mode").paths(1) == ["x.md"]
    assert searcher.search("dark mode tips").paths(1) == ["a.md"]
    assert searcher.search("logs").paths(1) == ["logs.md"]


def test_a_keyword_keeps_its_signs(searcher_of):
    files = {"x.md": page("Notes", "For C++."), "a.md": page("Remarks", "Text.", keywords=["C#"])}
    searcher = searcher_of(FILLER | files)
    assert searcher.search("c++").paths(1) + searcher.search("c#").paths(1) == ["x.md", "a.md"]


@pytest.mark.parametrize("query", ["asdfgh", "plantuml", "zxqv wrtpl"])
def test_a_word_that_nobody_knows_finds_nothing(searcher_of, query):
    assert searcher_of(FILLER).search(query).paths() == []


def test_a_key_lands_where_it_is_defined(searcher_of):
    body = (
        "## Tips\n\nSlow? See `cache_size`.\n\n## Options\n\n| Key | Meaning |\n|---|---|\n"
        "| `cache_size` | How much is kept. |\n| `retries` | How often to try. |\n"
    )
    hit = searcher_of(FILLER | {"x.md": page("Settings", body)}).search("cache_size").hits(1)[0]
    assert (hit.page.path, hit.anchor) == ("x.md", "options")


def test_a_pasted_message_reaches_its_section(searcher_of):
    body = (
        "## Slow starts\n\nA deployment may take long, and its progress shows in the log.\n\n"
        '## Stalls\n\n```\nerror: deployment "web" exceeded its progress deadline\n```\n'
    )
    searcher = searcher_of(FILLER | {"x.md": page("Troubleshooting", body)})
    hits = searcher.search('error: deployment "my-shop" exceeded its progress deadline').hits(1)
    assert [(hit.page.path, hit.anchor) for hit in hits] == [("x.md", "stalls")]


def test_a_result_has_up_to_three_sections_that_answer(searcher_of):
    body = "".join(f"## Part {n}\n\nWater the tulip.\n\n" for n in range(5)) + "## Other\n\nNo."
    hit = searcher_of({"x.md": page("Notes", body)}).search("tulip").hits(1)[0]
    assert len(hit.sections) == 3 and all(each.heading[:4] == "Part" for each in hit.sections)


def test_a_product_may_be_named_by_its_folder_alone(searcher_of):
    limits = page("Limits", "| Item | Maximum |\n|---|---|\n| Message size | 64 KB |")
    files = {f"{product}/limits.md": limits for product in ("buckets", "queues", "topics")}
    ranking = searcher_of(FILLER | files).search("how big can a message be in queues")
    assert ranking.paths(1) == ["queues/limits.md"]


def test_an_exact_heading_is_a_candidate_on_a_long_page(searcher_of):
    files = {f"{n:02}.md": page(f"P{n}", "Place the map. " * 3) for n in range(60)}
    files["x.md"] = page("Long", "Routine words. " * 900 + "\n\n## Place map\n\nHere.")
    ranking = searcher_of(files).search("place map")
    assert "x.md" in ranking.paths()


def test_groups_add_up_and_quote_the_page(sample):
    ranking = open_workspace(sample).searcher().search("deploy key")
    loser = ranking.paths(2)[1]
    explanation = explain(ranking, [loser])
    for side, score in (("winner", ranking.scores[0]), ("page", ranking.scores[1])):
        groups = {row.label: getattr(row, side) for row in explanation.rows}
        assert sum(group.points for group in groups.values()) == pytest.approx(score)
        assert groups["Meaning"].quote and groups["Words in the text"].quote


def test_a_completion_is_not_called_a_missing_word(searcher_of):
    files = {"x.md": page("Dark mode, modern style"), "a.md": page("Colours", "A dark mode.")}
    assert explain(searcher_of(files).search("dark mode"), ["a.md"]).missing_words == []


def test_confidence_is_higher_for_a_clear_answer(sample):
    searcher = open_workspace(sample).searcher()
    assert searcher.search("rotate api keys").confidence > 0.9 > searcher.search("app").confidence


def test_the_encoder_makes_sense_of_a_word_that_no_page_holds(root, real_model):
    files = FILLER | {"x.md": page("Run a web server", "Serve HTTP pages from a web server.")}
    assert open_workspace(write(root, files)).searcher().search("webserver").paths() == ["x.md"]
