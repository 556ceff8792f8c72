import pytest
import Stemmer
from hypothesis import given
from hypothesis import strategies as st

from chops_engine.base.languages import ALGORITHMS
from chops_engine.text.analyzer import Analyzer, ClassicAnalyzer

ENGLISH = Analyzer("en")


@pytest.mark.parametrize(
    ("piece", "words", "others"),
    [
        ("(Hello),", "hello", ""),
        ("getURLs", "geturls", "get urls"),
        ("Node.js", "node js", "node.js nodejs"),
        ("CI/CD", "ci cd", "cicd"),
        ("4.2", "4 2", "4.2"),
        ("utf\u20108", "utf 8", "utf-8 utf8"),
        ("--force", "force", "--force"),
        ("C++,", "c", "c++"),
        ("$ref", "ref", "$ref"),
        ("@media", "media", "@media"),
        ("(.env)", "env", ".env"),
        ("$5", "5", ""),
        ("??", "", "??"),
        ("(??).", "", "??"),
        ("??.", "", "??"),
        ("a?.b", "a b", "?."),
        ("[...rest]", "rest", "..."),
        ("{{", "", "{{"),
        ("&", "", "&"),
        ("|", "", ""),
        ("https://a", "https a", ""),
        ("out🚀", "out", "🚀"),
        ("👍🏽⚠️🇩🇪", "", "👍 ⚠ 🇩🇪"),
        ("≠", "", "≠"),
        ("Acme™", "acme", ""),
        ("Cre\u0300me", "creme", ""),
        ("Straße", "strasse", ""),
        ("Warm\xadwasser\u200bspeicher\u2060", "warmwasserspeicher", ""),
        ("مَدْرَسَةٍ", "مدرسة", ""),
        ("وبالمدرسة،", "وبالمدرسة", "مدرسة"),
        ("הַסֵּפֶר", "הספר", "ספר"),
        ("کتاب\u200cها", "كتاب ها", "كتاب-ها كتابها"),
        ("Auf\u200clage", "auflage", ""),
        ("l’école", "l ecole", ""),
        ("हिन्दी।", "हिन्दी", ""),
        ("новый", "новый", ""),
        ("API検索機", "api 検索 索機", "検 索 機"),
        ("𠮷", "𠮷", ""),
    ],
)
def test_terms(piece, words, others):
    assert ENGLISH.words(piece) == (words.split(), others.split())


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("ru", "новый", "новая"),
        ("hi", "किताबें", "किताब"),
        ("el", "ΔΡΌΜΟΣ", "δρόμοι"),
        ("fa", "کتابهای", "کتاب"),
    ],
)
def test_inflections_share_a_stem(language, one, other):
    analyzer = Analyzer(language)
    first, second = (analyzer.stem(analyzer.words(word)[0][0]) for word in (one, other))
    assert first == second


def test_a_bulgarian_article_is_known_only_on_a_bulgarian_site():
    assert Analyzer("bg").words("книгата")[1] == ["книга"]
    assert Analyzer("ru").words("работа")[1] == []


def test_every_name_of_a_language_selects_the_stemmer_that_snowball_gives_it():
    assert set(Stemmer.algorithms()) - set(ALGORITHMS) == {"dutch_porter"}
    assert all(Analyzer(n).algorithm == key for key, names in ALGORITHMS.items() for n in names)


def test_classic_knows_no_operator_or_joined_name():
    classic = ClassicAnalyzer()
    assert classic.words("$Node.js??🚀") == (["node", "js"], ["node.js"])


@given(st.text("aB1.-_$?()é\u0301\xad🚀検索ｶﾞالمהß’", max_size=12))
def test_every_term_has_a_place_in_its_piece(piece):
    words, others = ENGLISH.words(piece)
    spans = ENGLISH.spans(piece)
    assert {*words, *others} == {span.term for span in spans}
    assert all(0 <= span.start < span.end <= len(piece) for span in spans)
