"""Words as people type them: how a query is read, and the page that it then finds."""

import pytest

from chops_engine.search.query import parse
from chops_engine.text.analyzer import Analyzer
from support import page, run_json, write
from wordlist import WordList

OTHERS = {
    "git.md": page("Git ref", "A ref names a commit. Every ref is like a pointer."),
    "nodes.md": page("Nodes", "Nodes join a cluster, much like workers. Why? Ask the nodes."),
    "bread.md": page("Bread", "Flour and water, like always."),
}


def read(query, text, language="en"):
    return parse(query, WordList([text], Analyzer(language)), None)


def found(root, query, text, language="en"):
    config = f'stage = "keyword"\nlanguage = "{language}"\n'
    write(root, {"chops-lsp.toml": config, "it.md": page("Notes", text), **OTHERS})
    return [result["path"] for result in run_json(root, "search", query)["results"]]


@pytest.mark.parametrize(
    ("language", "text", "query"),
    [
        ("en", "Write `a ?? b` for a default.", "??"),
        ("en", "Write `user?.name` to be safe.", "what is ?."),
        ("en", "The `%` sign gives the rest.", "%"),
        ("en", "The release went out 🚀", "🚀"),
        ("en", "Point at a schema with `$ref`.", "$ref"),
        ("en", "It runs on Node.js.", "nodejs"),
        ("en", "It runs on NodeJS.", "node.js"),
        ("en", "Join the Wi-Fi.", "wifi"),
        ("en", "Join the wifi.", "wi-fi"),
        ("en", "مَدْرَسَةٍ", "مدرسة"),
        ("ar", "ذهبت إلى المدرسة", "مدرسة"),
        ("en", "هذه مدرسة", "المدرسة"),
        ("he", "קראתי את הַסֵּפֶר", "ספר"),
        ("he", "זה ספר", "הספר"),
        ("fr", "Près de l’école.", "ecole"),
        ("de", "Der Warm&shy;wasser&shy;speicher", "Warmwasserspeicher"),
        ("de", "Die Regenwasserpumpe läuft.", "Pumpe"),
        ("de", "Die Regenwasserpumpe läuft.", "Wasser läuft"),
        ("de", "Die Haustür klemmt.", "Tür"),
        ("sv", "En ny diskmaskin.", "maskiner"),
        ("nl", "De fietsenstalling is vol.", "stalling"),
        ("de", "Eine Pumpe für Regenwasser.", "Regenwasserpumpe"),
    ],
)
def test_the_page_that_holds_it_comes_first(tmp_path, language, text, query):
    assert found(tmp_path, query, text, language)[:1] == ["it.md"]


def test_a_stop_word_does_not_hide_a_word_with_its_stem():
    terms = read("i like likes", "likes").terms
    assert [(term.word, term.minor) for term in terms] == [("i", True), ("likes", False)]


def test_punctuation_is_not_taken_for_an_operator():
    assert [term.word for term in read("why?? wait...", "?? ... wait").terms] == ["why", "wait"]
    assert [term.word for term in read("wait ->", "wait").terms] == ["wait"]


def test_an_operator_among_words_is_not_required():
    query = read("backup & restore -> now", "backup & restore ->")
    assert [(t.word, t.minor) for t in query.terms if t.literal] == [("&", True), ("->", False)]
    assert not any(term.is_identifier for term in query.terms)


def test_english_words_are_not_split():
    assert not read("pump it", "waterpump").expansions


def test_an_unknown_compound_is_searched_by_its_head():
    assert [term.word for term in read("Gartenpumpe", "Pumpe", "de").terms] == ["garten", "pumpe"]


def test_a_function_word_is_no_part():
    assert not read("eine x", "eine allgemeinen", "de").expansions


def test_a_part_needs_a_word_beside_it():
    query = read("rate x", "Strategie Bitrate", "de")
    assert [each.word for each in query.expansions] == ["bitrate"]


def test_filters_phrases_typos_and_completions():
    query = read('tag:"Two Words" path:./Guides "old keys" rotaet kub', "rotate kubernetes")
    assert (query.tags, query.folders) == (["two-words"], ["guides"])
    assert (query.phrases, query.corrections) == ([["old", "keys"]], {"rotaet": "rotate"})
    assert query.text == "old keys rotate kubernetes"
    assert query.cut_short
