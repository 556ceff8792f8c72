import pytest

from chops_engine.pages.page import CODE, PROSE, ROW, Block
from chops_engine.text.analyzer import Analyzer, ClassicAnalyzer
from chops_engine.text.excerpts import excerpt, highlights

ENGLISH = Analyzer("en")
FILLER = "and so on " * 30


def stems(query, analyzer=ENGLISH):
    terms = [term for piece in query.split() for terms in analyzer.words(piece) for term in terms]
    return analyzer.stems(terms)


def shown(query, *blocks):
    blocks = [(PROSE, block) if isinstance(block, str) else block for block in blocks]
    return excerpt([Block(kind, 1, text) for kind, text in blocks], stems(query), ENGLISH)


@pytest.mark.parametrize(
    ("query", "text", "marked"),
    [
        ("C++", "Written in C++.", ["C++"]),
        ("$ref", "Use ($ref) here", ["$ref"]),
        ("__init__", "Define __init__ first", ["__init__"]),
        ("%PATH%", "Add it to %PATH%.", ["%PATH%"]),
        ("??", "a ?? b", ["??"]),
        ("🚀", "out🚀!", ["🚀"]),
        ("⚠", "⚠️ hot", ["⚠️"]),
        ("nodejs", "Needs Node.js.", ["Node.js"]),
        ("user", "getUserName, superuser/user", ["User", "user"]),
        ("deploy", "Deploying, deployed", ["Deploying", "deployed"]),
        ("creme", "la cre\u0300me, ﬁne crème", ["cre\u0300me", "crème"]),
        ("किताब", "यह किताब है", ["किताब"]),
        ("مدرسة", "في المَدْرَسَةِ", ["مَدْرَسَةِ"]),
        ("warmwasser", "Warm\xadwasser.", ["Warm\xadwasser"]),
        ("図書館", "この図書館は", ["図書館"]),
        ("한국", "\u1112\u1161\u11ab\u1100\u116e\u11a8", ["\u1112\u1161\u11ab\u1100\u116e\u11a8"]),
    ],
)
def test_highlights_cover_what_matched(query, text, marked):
    assert [text[a:b] for a, b in highlights(text, stems(query), ENGLISH)] == marked


def test_classic_highlights_its_own_terms():
    classic = ClassicAnalyzer()
    assert highlights("Straße, café", stems("straße cafe", classic), classic) == [(0, 6), (8, 12)]


def test_the_excerpt_starts_at_the_sentence_that_answers():
    text = "Uploads are kept. Each upload has a size. The upload limit is 5 MB, e.g. a photo."
    assert shown("upload limit", text).text == "The upload limit is 5 MB, e.g. a photo."


def test_a_word_that_few_rows_have_decides():
    rows = [(ROW, "Queue size | 10"), (ROW, "Cache size | 20"), (ROW, "Message | 128 KB")]
    assert shown("message size", *rows) == ("Message | 128 KB", [(0, 7)], 2)


def test_a_long_row_keeps_its_first_cell():
    text = shown("kettle", (ROW, f"timeout | {FILLER}kettle {FILLER}")).text
    assert text.startswith("timeout | …") and "kettle" in text and text.endswith("…")


def test_prose_wins_a_tie_with_code_and_is_shown_when_nothing_matches():
    blocks = [(CODE, "kettle --boil"), "Boil the kettle."]
    assert shown("kettle", *blocks).block == shown("toaster", *blocks).block == 1


def test_a_colon_brings_what_it_announces():
    assert shown("undo", "To undo, run:", (CODE, "git revert")).text == "To undo, run: git revert"


def test_a_match_deep_in_unspaced_text_is_shown():
    found = shown("検索", "あ" * 500 + "検索" + "い" * 500)
    assert [found.text[a:b] for a, b in found.highlights] == ["検索"]
    assert len(found.text) < 170
