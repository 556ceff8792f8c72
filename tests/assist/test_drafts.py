"""Drafted descriptions and tags."""

import pytest

from chops_engine import open_site
from support import KEYWORD, page, write

FIT = "A kettle boils water quickly, and switches itself off when the water is ready."


def drafted(root, body, title="Kettles"):
    write(root, {**KEYWORD, "a.md": page(title, body, description=None)})
    with open_site(root) as site:
        site.apply(site.fixes().edits)
        return site.view.pages["a.md"].description


@pytest.mark.parametrize(
    "unfit",
    [
        "Copyright 2020 The Kettle Authors. Licensed under the Apache License, Version 2.0.",
        "You can see the kettle upgrade guide [here](upgrade.md).",
        "To descale a kettle, run this command:",
        "Kettles are listed in [the catalogue] of the shop.",
        "Kettles need version {{ site.version }} of the firmware.",
        "Kettles look like ![a kettle](kettle.png) from the side.",
        "Kettles are sold at https://example.org/shop all year.",
        "Kettles " + "boil water and " * 20 + "stop.",
        "- Kettles are the first item of a list of things.",
        "> Kettles are the subject of a quotation by someone.",
        ":::note\nKettles are not covered by the warranty any more.\n:::",
        "{{< note >}}\nKettles are not covered by the warranty any more.\n{{< /note >}}",
        '!!! note "Kettles are hot."\n\n    Kettles are not covered by the warranty.',
        "<!-- Kettles are the subject of a hidden comment. -->",
        "It is also the reason why kettles are made of steel.",
    ],
)
def test_unfit_text_is_passed_over(root, unfit):
    assert drafted(root, unfit) == ""
    assert drafted(root, f"{unfit}\n\n{FIT}") == FIT


@pytest.mark.parametrize(
    ("body", "draft"),
    [
        (
            "A **kettle** is a [pot](pots.md) with a `spout`,\ne.g. for tea. It has a lid. Yes.",
            "A kettle is a pot with a spout, e.g. for tea. It has a lid.",
        ),
        (
            "Water is wet and everyone needs it. This guide shows how to choose a kettle.",
            "This guide shows how to choose a kettle.",
        ),
        (f"## Overview\n\n{FIT}", FIT),
        ("## Warranty\n\nThe warranty lasts for two years from the day of the sale.", ""),
    ],
)
def test_a_draft_is_whole_sentences_about_the_page(root, body, draft):
    assert drafted(root, body) == draft


def test_a_draft_in_a_script_without_spaces(root):
    sentence = "電気ケトルは、水をすばやく沸かして自動的に電源を切る台所用の道具です。"
    assert drafted(root, sentence, "電気ケトル") == sentence


def test_tags_come_from_the_site(root):
    files = {
        "a.md": page("Descaling", "Vinegar removes scale.", tags=["Hard water", "care"]),
        "b.md": page("Just hard water filters", "They soften it.", tags=None),
        "c.md": page("Just music", "Songs.", tags=None),
    }
    with open_site(write(root, {**KEYWORD, **files})) as site:
        site.apply(site.fixes().edits)
        assert [list(site.view.pages[path].tags) for path in files][1:] == [["Hard water"], []]


@pytest.mark.parametrize(
    ("lead", "headings", "draft"),
    [
        (
            "",
            ["Prerequisites", "Hard Water", "Descale the kettle", "Is it safe?", "USB power"],
            "Learn about kettles, including hard water, descaling the kettle and USB power.",
        ),
        (
            "",
            ["Step 1: Fill the tank", "Step 2: Choose a heat", "Next steps"],
            "Learn how to fill the tank and choose a heat.",
        ),
        (
            "Kettles come in many sizes.",
            ["Travel models", "Family models"],
            "Kettles come in many sizes. This page covers travel models and family models.",
        ),
        ("", ["Examples", "See also", "Why is it hot?"], ""),
    ],
)
def test_headings_speak_where_no_sentence_says_enough(root, lead, headings, draft):
    sections = (f"## {heading}\n\n- The rest of the text." for heading in headings)
    assert drafted(root, "\n\n".join([lead, *sections])) == draft
