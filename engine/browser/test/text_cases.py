"""Prints inputs with Python's answers, as JSON, for text.test.mjs to hold the browser to.

Arguments are folders of Markdown, whose words join those of the project's own docs.
"""

import importlib
import json
import random
import sys
import unicodedata
from pathlib import Path

from chops_engine.base.languages import ALGORITHMS
from chops_engine.pages.page import Block
from chops_engine.search.query import parse
from chops_engine.search.rules import text_rules
from chops_engine.text.analyzer import Analyzer, is_latin, tag_form
from chops_engine.text.excerpts import excerpt
from chops_engine.text.stemmers import stemmer_script

ROOT = Path(__file__).parents[3]
sys.path.append(str(ROOT / "tests"))
WordList = importlib.import_module("wordlist").WordList

TRICKY = """Node.js nodejs Wi-Fi wi-fi e-mail email CI/CD --dry-run -f $ref @media .env C++ c#
?? ?. a?.b ... => {{ & % | _index __init__ getUserName URLs 4.2 utf-8 a::b 🚀 👍🏽 🇩🇪 ⚠️ ≠ Acme™
Crème Cre\u0300me Straße İstanbul ΔΡΌΜΟΣ ǅ ﬁne Warm\xadwasser Regenwasserpumpe Pumpe Wasser
Regenwasser Haustür Tür Haus Pumpenhaus مَدْرَسَةٍ المدرسة وبالمدرسة הַסֵּפֶר ספר книгата книга новый
हिन्दी। किताबें 全文検索の設定 検索 ｶﾞｲﾄﾞ 𠮷野家 𐐔𐐯𐑅𐐨𐑉𐐯𐐻 𝐁𝐨𝐥𝐝 한국어를 ภาษาไทย l’école like likes
Gartenpumpe Wasserhaus کتاب\u200cها constructor __proto__ toString""".split()  # noqa: SIM905
SIGNS = [*"-_.:/?!$#+&<>=()[]{}\"',;|\\“”。—\u0301\u200d\ufeff\ud83d", "tag:", "path:", "./"]
SPACES = "       \t\xa0\u3000\x1c\x85"

draw = random.Random(0)


def characters() -> list[str]:
    """All but the large uniform blocks and the unassigned code points, which are sampled."""
    return [
        character
        for character in map(chr, range(sys.maxunicode + 1))
        if not character.isspace()
        and (
            draw.random() < 0.003
            or not (
                unicodedata.category(character) in ("Cn", "Co", "Cs")
                or unicodedata.name(character, "").startswith(("CJK UNIFIED", "HANGUL SYLLABLE"))
            )
        )
    ]


def mangled(word: str) -> str:
    at = draw.randrange(len(word))
    head, tail = word[:at], word[at:]
    return draw.choice(
        [
            *[word] * 4,
            word.upper(),
            head or word,
            head + tail[1:] or word,
            head + tail[1:2] + tail[:1] + tail[2:],
            head + draw.choice(SIGNS) + tail,
            draw.choice(SIGNS) + word + draw.choice(SIGNS),
            word + draw.choice(["", "-", "."]) + draw.choice(TRICKY),
        ]
    )


def phrase(words: list[str], most: int) -> str:
    chosen = [draw.choice(draw.choice([words, TRICKY])) for _ in range(draw.randint(1, most))]
    text = "".join(mangled(word) + draw.choice(SPACES) for word in chosen)
    return draw.choice([text, text, text.strip(), f'"{text.strip()}" {chosen[0]}', f"tag:{text}"])


def stem_cases(algorithm: str, real: list[str]) -> dict[str, object]:
    """Real words, and words made of the affixes that the algorithm itself lists."""
    module = importlib.import_module(f"snowballstemmer.{algorithm}_stemmer")
    stemmer = next(v for v in vars(module).values() if hasattr(v, "a_0"))
    tables = [table for name, table in vars(stemmer).items() if name.startswith("a_")]
    affixes = [entry.s for table in tables for entry in table]
    letters = sorted(set("".join(affixes)))
    words = draw.sample(real, min(len(real), 30_000 if algorithm == "english" else 2000))
    for affix in affixes * (1 + 4000 // len(affixes)):
        root = "".join(draw.choices(letters, k=draw.randint(0, 7)))
        other = draw.choice(draw.choice(tables)).s
        words.append(draw.choice([root + affix, root + other + affix, affix + root + other]))
    analyzer = Analyzer(algorithm)
    return {"script": stemmer_script(analyzer), "words": words, "stems": analyzer.stems(words)}


def query_case(text: str, vocabulary: object, vouches: bool) -> dict[str, object]:
    query = parse(text, vocabulary, (lambda word: word.endswith("e")) if vouches else None)
    parsed = query._asdict() | {
        "terms": [term._asdict() | {"isIdentifier": term.is_identifier} for term in query.terms],
        "expansions": [each._asdict() for each in query.expansions],
        "corrections": list(query.corrections.items()),
        "isFiltered": query.is_filtered,
        "stems": query.stems,
        "cutShort": query.cut_short,
    }
    return {"text": text, "vouches": vouches, "parsed": parsed}


def snippet_case(lines: list[str], analyzer: Analyzer) -> dict[str, object]:
    texts = [
        draw.choice([" ", " ", " | ", ""]).join(
            draw.choice(draw.choice([lines, TRICKY])) for _ in range(draw.randint(1, 8))
        )
        for _ in range(draw.randint(1, 4))
    ]
    blocks = [Block(draw.choice("ppprch"), 1, text) for text in texts]
    typed = draw.choices(" ".join(texts).split(), k=draw.randint(0, 3))
    stems = analyzer.stems([t for piece in typed for each in analyzer.words(piece) for t in each])
    text, highlights, block = excerpt(blocks, stems, analyzer)
    in_units = [[len(text[:at].encode("utf-16-le")) // 2 for at in span] for span in highlights]
    return {
        "blocks": [each._asdict() for each in blocks],
        "stems": stems,
        "snippet": {"text": text, "highlights": in_units, "block": block},
    }


def language_cases(language: str, lines: list[str], pieces: list[str]) -> dict[str, object]:
    analyzer = Analyzer(language)
    pages = [" ".join(draw.sample(lines, 8) + draw.sample(TRICKY, 6)) for _ in range(15)]
    vocabulary, words = WordList(pages, analyzer), " ".join(pages).split()
    # The engine replaces a lone surrogate before it reads a query.
    queries = [phrase(words, 4).replace("\ud83d", "?") for _ in range(700)] + ["", *TRICKY]
    pieces = pieces + " ".join(phrase(words, 9) for _ in range(1000)).split()
    return {
        "rules": text_rules(analyzer),
        "script": stemmer_script(analyzer),
        "pieces": [[each, analyzer.words(each), tag_form(each), is_latin(each)] for each in pieces],
        "vocabulary": [[w, n, vocabulary.stems[w]] for w, n in vocabulary.pages.items()],
        "queries": [query_case(text, vocabulary, draw.random() < 0.5) for text in queries],
        "snippets": [snippet_case(lines, analyzer) for _ in range(300)],
    }


def main() -> None:
    folders = [ROOT / "docs", ROOT / "fixtures/site", *map(Path, sys.argv[1:])]
    texts = [p.read_text("utf-8") for f in folders for p in sorted(f.rglob("*.md*")) if p.is_file()]
    lines = [" ".join(line.split()) for text in texts for line in text.split("\n") if line.strip()]
    real = sorted({piece for line in lines for piece in line.split()})
    every = characters()
    made = [draw.choice(["{}", "a{}B", "Σ{}-x", "検{0}{0}"]).format(each) for each in every]
    made += ["".join(draw.choices(every, k=4)) for _ in range(3000)]
    made += [word * 70 for word in TRICKY]
    words = sorted({word for piece in real for word in Analyzer("none").words(piece)[0]})
    unassigned = [each for each in every if unicodedata.category(each) == "Cn"]
    cases = {
        "unassigned": unassigned,
        "stemmers": {algorithm: stem_cases(algorithm, words) for algorithm in ALGORITHMS},
        "languages": {
            language: language_cases(language, lines, real + made if language == "en" else TRICKY)
            for language in ("en", "de", "ar", "bg")
        },
    }
    json.dump(cases, sys.stdout)


if __name__ == "__main__":
    main()
