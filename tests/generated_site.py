"""A seeded site with every kind of field, edition and word that ranking tells apart."""

import random
from pathlib import Path

from chops_engine.index.fields import Schema
from chops_engine.index.index import Index
from chops_engine.pages.page import CODE, PROSE, ROW, Page, Section
from chops_engine.pages.routes import routes_of
from chops_engine.text.analyzer import Analyzer

_SAMPLE = Path(__file__).parent.parent / "fixtures" / "site"
_ODD_WORDS = """Node.js nodejs --dry-run $ref ?? C++ getUserName snake_case 4.2 🚀 Crème Straße
𐐔𐐯𐑅𐐨𐑉 𠮷野家 全文検索の設定 ｶﾞｲﾄﾞ книга Regenwasserpumpe Gartenpumpe Wasserhaus constructor __proto__
like likes""".split()  # noqa: SIM905
_GERMAN = "der die das und ist mit nicht eine Pumpe Wasser Garten Haus Einstellungen Suche".split()  # noqa: SIM905
_FOLDERS = ["guide", "guide/deep", "reference", "blog", "Straße"]
_TAGS = ["setup", "Getting Started", "größe", "constructor"]


def generated_pages(count, seed=0):
    """`count` main pages, and an older version and a translation of a few."""
    draw = random.Random(seed)
    text = [w for file in sorted(_SAMPLE.rglob("*.md")) for w in file.read_text("utf-8").split()]

    def words(most):
        start = draw.randrange(len(text))
        found = text[start : start + draw.randint(1, most)]
        if draw.random() < 0.2:
            found.insert(draw.randrange(len(found)), draw.choice(_ODD_WORDS))
        return " ".join(found)

    def section(number):
        kinds = "".join(draw.choices([PROSE, PROSE, CODE, ROW], k=draw.randint(0, 4)))
        body = "\n".join(words(60) for _ in kinds)
        heading, level = (words(4), draw.randint(2, 4)) if number else ("", 1)
        defined = words(2) * (draw.random() < 0.2)
        return Section(heading, level, 1, body, kinds, [1] * len(kinds), defined, f"s{number}")

    paths = [f"{draw.choice(_FOLDERS)}/page-{number}.md" for number in range(count)]
    routes = [next(iter(routes_of(path, _url(path)))) for path in paths]
    pages = [
        Page(
            path,
            "",
            "",
            url=_url(path),
            title=words(4),
            aliases=[words(3) for _ in range(draw.choice([0, 0, 2]))],
            keywords=[words(2) for _ in range(draw.choice([0, 0, 0, 2]))],
            breadcrumbs=[words(2)],
            description=words(15) * draw.randint(0, 1),
            tags=draw.sample(_TAGS, draw.randint(0, 2)),
            sections=[section(number) for number in range(draw.choice([1, 3, 6, 6, 60]))],
            links=[(words(3), draw.choice(routes)) for _ in range(draw.randint(0, 6))],
        )
        for path in paths
    ]
    for at, page in enumerate(pages[: count // 10]):
        pages[at] = page = page._replace(canonical=page.path)
        old, german = f"v1/{page.path}", f"de/{page.path}"
        body = " ".join(draw.choices(_GERMAN + _ODD_WORDS, k=80))
        translated = {"sections": [Section("", 1, 1, body, PROSE, [1], "")], "canonical": ""}
        pages.append(page._replace(path=old, url=_url(old), edition="v1", age=1))
        pages.append(page._replace(path=german, url=_url(german), edition="de", **translated))
    return pages


def _url(path):
    return f"/{path.removesuffix('.md')}/"


def generated_index(count, language="en"):
    return Index.build(Schema(Analyzer(language)), generated_pages(count))


def generated_queries(pages, count, seed=0):
    """What people might type: names, passages, slips, prefixes, phrases, filters and noise."""
    draw = random.Random(seed)

    def passage(page, most):
        words = draw.choice(page.sections).text.split() or page.title.split() or ["the"]
        start = draw.randrange(len(words))
        return " ".join(words[start : start + draw.randint(1, most)])

    def slip(text):
        at = draw.randrange(len(text))
        swapped = text[at : at + 2][::-1]
        return text[:at] + draw.choice(["", "e", f"x{text[at]}", swapped]) + text[at + 1 :]

    kinds = [
        lambda page: page.title,
        lambda page: draw.choice([*page.keywords, *page.aliases, page.title]),
        lambda page: draw.choice(page.sections).heading,
        lambda page: passage(page, 2),
        lambda page: passage(page, 9),
        lambda page: passage(page, 60),
        lambda page: f"how do I {passage(page, 2)} with {passage(draw.choice(pages), 2)}",
        lambda page: passage(page, 3)[: draw.randint(1, 12)],
        lambda page: slip(passage(page, 2)),
        lambda page: f'"{passage(page, 3)}" {passage(page, 1) * draw.randint(0, 1)}',
        lambda page: f'{passage(page, 4)} "{passage(draw.choice(pages), 1)}"',
        lambda page: f"{draw.choice(['how many', 'largest', 'max'])} {passage(page, 2)}",
        lambda page: f'tag:"{draw.choice([*page.tags, "none"])}" {draw.choice(["", page.title])}',
        lambda page: f"path:{page.path.split('/')[0]} {draw.choice(['', passage(page, 2)])}",
        lambda _: " ".join(draw.sample(_ODD_WORDS + _GERMAN, draw.randint(1, 3))),
        lambda _: draw.choice(["asdfgh", "watermark barcode", "soup for cold evenings", "to be"]),
        lambda _: "".join(chr(draw.randrange(1, 1 << draw.choice([7, 11, 17]))) for _ in range(5)),
    ]
    return [draw.choice(kinds)(draw.choice(pages)) for _ in range(count)]
