"""Drafted descriptions and tags."""

import pytest

from chops_engine import open_site
from support import KEYWORD, page, write

FIT = "A kettle is a pot that boils water, and switches itself off when the water is ready."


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
        "This document still contains a lot of gaps about kettles.",
        "Often a kettle is left with water in it overnight.",
        "Kettles are available in three kinds:\n\n- Glass",
        "To descale a kettle, you can run the command:\n\n```\ndescale\n```",
        "You already saw how you can fill a kettle.",
        "Kettles are stored in the cupboard under the stairs.",
        "Kettles live at the back of the kitchen cupboard.",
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
        (
            "The kettle command is used to boil water:\n\n```\nkettle\n```",
            "The kettle command is used to boil water.",
        ),
        (
            "If you want to make tea, you can use a kettle.",
            "If you want to make tea, you can use a kettle.",
        ),
        (
            "A kettle boils water at the press of a key.",
            "A kettle boils water at the press of a key.",
        ),
        ("## Name\n\nboil --- Heat the water in the tank", "Heat the water in the tank."),
        (f"## Usage\n\n{FIT}", FIT),
        (f"## Overview\n\n{FIT}", FIT),
        ("## Warranty\n\nThe warranty lasts for two years from the day of the sale.", ""),
    ],
)
def test_a_draft_is_whole_sentences_about_the_page(root, body, draft):
    assert drafted(root, body) == draft


def test_a_command_is_described_by_its_summary(root):
    summary = "Heats the water that is in the tank."
    assert drafted(root, f"Added in: v2.1\n\n{summary}", "kettle boil") == summary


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


def test_a_page_with_no_introduction_gets_no_draft(root):
    headings = ["Water filters", "Descaling the kettle", "USB plugs"]
    body = "\n\n".join(f"## {heading}\n\nThe rest of the text is here." for heading in headings)
    assert drafted(root, body) == ""
