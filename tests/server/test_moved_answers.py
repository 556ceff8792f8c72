"""The editor offers to let a label follow its answer."""

from editor import editing
from support import KEYWORD, cases, commit, page, write

QUERIES = "fixtures/queries.toml"
DESCALE = "## Descaling\n\nSoak the element in vinegar, then rinse away the limescale."


async def test_a_quick_fix_follows_a_section_to_its_new_page(root):
    files = {"kettles.md": page("Kettles", f"Boil water.\n\n{DESCALE}")}
    commit(write(root, KEYWORD | files | {QUERIES: cases(("limescale", "/kettles/#descaling"))}))
    write(root, {"kettles.md": page("Kettles", "Boil water."), "care.md": page("Care", DESCALE)})
    async with editing(root) as editor:
        await editor.fix(QUERIES, "Follow the answer to /care/#descaling", 2)
    assert editor.text(QUERIES) == cases(("limescale", "/care/#descaling"))
