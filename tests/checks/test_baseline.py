"""`eval --against` reads the old revision as it was, and follows what moved."""

import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import KEYWORD, cases, commit, git, page, run, run_json, write

QUERIES = "fixtures/queries.toml"
CONFIG = KEYWORD["chops-lsp.toml"]
MKDOCS = "site_name: Kitchen\n"
SITE = {
    **KEYWORD,
    "mkdocs.yml": MKDOCS,
    "docs/kettles.md": page("Kettles", "Remove limescale.", tags=["kitchen"]),
    "docs/pots.md": page("Pots", "Simmer soup."),
    QUERIES: cases(("limescale", "/kettles/"), ("soup", "/pots/")),
}


@pytest.fixture
def site(root):
    return write(root, SITE)


def regressions(site, code="eval-regression"):
    assert run(site, "eval", "--against", "HEAD").exit_code == 1
    found = run_json(site, "check")["findings"]
    stories = [c["regression"] for c in run_json(site, "eval", "--against", "HEAD")["cases"]]
    shown = [f["message"] for f in found if (f["code"], f["path"]) == (code, QUERIES)]
    assert shown == list(filter(None, stories))
    return " ".join(shown)


@pytest.mark.parametrize("title", ["Kettles", "Boilers"])
def test_a_page_renamed_and_gutted_while_its_label_follows(site, title):
    commit(site)
    (site / "docs/kettles.md").unlink()
    write(site, {"docs/new.md": page(title, "Soon."), QUERIES: cases(("limescale", "/new/"))})
    assert "'limescale' no longer occurs in docs/new.md" in regressions(site)


def test_the_labels_of_another_file_are_read_as_they_were(site):
    commit(write(site, {"other.toml": cases(("remove", "/kettles/"))}))
    (site / "docs/kettles.md").unlink()
    write(site, {"docs/new.md": page("Boilers"), "other.toml": cases(("remove", "/new/"))})
    assert run(site, "eval", "--against", "HEAD", "--queries", site / "other.toml").exit_code == 1


def test_a_label_changed_for_the_worse_is_shown_on_the_case_alone(site):
    commit(site)
    write(site, {QUERIES: cases(("limescale", "/pots/"))})
    assert "is no longer what the case expects" in regressions(site)
    assert {finding["path"] for finding in run_json(site, "check")["findings"]} == {QUERIES}


def test_a_new_label_is_judged_on_the_page_as_it_was_before_its_move(site):
    commit(site)
    (site / "docs/kettles.md").unlink()
    write(site, {"docs/new.md": page("Kettles", "Soon."), QUERIES: cases(("remove", "/new/"))})
    assert "'remove' no longer occurs" in regressions(site)


def test_a_move_is_no_regression_once_the_label_follows(site):
    commit(site)
    (site / "docs/kettles.md").rename(site / "docs/new.md")
    assert "docs/kettles.md has moved to docs/new.md" in regressions(site, "eval-moved")
    write(site, {QUERIES: cases(("limescale", "/new/"))})
    report = run_json(site, "eval", "--against", "HEAD")
    assert report["passed"] and report["cases"][0]["before"]["verdict"] == "pass"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"mkdocs.yml": MKDOCS + "exclude_docs: kettles.md"}, "is left out of search"),
        ({"chops-lsp.toml": CONFIG + 'exclude = ["kettles.md"]'}, "it matches 'exclude'"),
        (
            {"mkdocs.yml": MKDOCS + "docs_dir: other", "other/a.md": page("A")},
            "outside the content",
        ),
    ],
)
def test_a_config_that_now_hides_a_page(site, change, cause):
    commit(site)
    assert cause in regressions(write(site, change))


def test_a_change_of_language_is_judged_by_the_old_one(site):
    commit(write(site, {QUERIES: cases(("simmering", "/pots/"))}))
    write(site, {"chops-lsp.toml": CONFIG + 'language = "none"'})
    assert "has changed 'language'" in regressions(site)


@pytest.mark.parametrize(
    ("link", "target"),
    [("docs/a.md", "../shared/a.md"), ("docs/in", "../shared"), ("docs/in", "../../site/shared")],
)
def test_a_link_whose_target_was_gutted(site, link, target):
    (site / link).symlink_to(target)
    path = link if link.endswith(".md") else f"{link}/a.md"
    commit(write(site, {"shared/a.md": page("A", "Whisk."), QUERIES: cases(("whisk", path))}))
    write(site, {"shared/a.md": page("A", "Soon.")})
    assert "'whisk' no longer occurs" in regressions(site)


def test_a_page_in_a_submodule(site, tmp_path):
    commit(write(tmp_path / "library", {"a.md": page("A", "Whisk.")}))
    commit(write(site, {QUERIES: cases(("whisk", "docs/in/a.md"))}))
    git(
        site,
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "add",
        tmp_path / "library",
        "docs/in",
    )
    commit(site)
    assert run(site, "eval", "--against", "HEAD").exit_code == 0
    write(site, {"docs/in/a.md": page("A", "Soon.")})
    assert "'whisk' no longer occurs" in regressions(site)


def test_a_query_of_filters_alone_regresses_like_any_other(site):
    commit(write(site, {QUERIES: cases(("tag:kitchen", "/kettles/"))}))
    write(site, {"docs/kettles.md": page("Kettles", "Remove limescale.")})
    assert "“tag:kitchen” regressed" in regressions(site)
    write(site, {"docs/pots.md": page("Pots", "Simmer soup.", tags=["kitchen"])})
    assert "docs/pots.md" in regressions(site)


def test_with_no_pages_to_compare_with_every_case_gates(root):
    commit(write(root, {f"old/{path}": text for path, text in SITE.items()}).resolve())
    site = (root / "old").rename(root / "new")
    assert run(site, "eval", "--against", "HEAD").exit_code == 0
    result = run(write(site, {"docs/pots.md": page("Pots")}), "eval", "--against", "HEAD")
    assert result.exit_code == 1 and "every gate case must pass" in result.stderr


WORDS = ["limescale", "soup", "whisk", "ladle", "griddle"]
names = st.sampled_from(["a", "b", "c", "in/a", "in/d"])
texts = st.lists(st.sampled_from(WORDS), max_size=3).map(" ".join)
steps = st.one_of(
    st.tuples(st.just("edit"), names, texts),
    st.tuples(st.just("rename"), names, names, st.booleans()),
    st.tuples(st.just("rewrite"), names, names, texts),
    st.tuples(st.just("delete"), names),
    st.tuples(st.just("link"), names, texts),
    st.tuples(st.just("relabel"), st.sampled_from(WORDS), names),
    st.tuples(
        st.just("hide"), names, st.sampled_from(["mkdocs.yml", "chops-lsp.toml", ".gitignore"])
    ),
    st.tuples(st.just("tune"), st.sampled_from(['ranking = "classic"', "min_relevance = 1", ""])),
    st.tuples(st.just("move_content")),
)


class Author:
    """Changes a small site, step by step."""

    def __init__(self, root):
        self.root, self.folder, self.tuning = root, "docs", ""
        self.labels = dict(zip(WORDS, ["a", "b", "c", "in/a", "a"], strict=True))
        self.hidden = {}
        for word, name in reversed(self.labels.items()):
            self.edit(name, word)
        self.edit("home", "Welcome.")

    def file(self, name):
        return self.root / self.folder / f"{name}.md"

    def edit(self, name, text):
        write(self.root, {f"{self.folder}/{name}.md": page(f"Page {name} {len(text)}", text)})

    def delete(self, name):
        self.file(name).unlink(missing_ok=True)

    def rename(self, old, new, follow):
        if self.file(old).is_file() and old != new:
            text = self.file(old).read_text()
            self.delete(old)
            self.delete(new)
            write(self.root, {f"{self.folder}/{new}.md": text})
            if follow:
                self.labels = {q: new if n == old else n for q, n in self.labels.items()}

    def rewrite(self, old, new, text):
        self.rename(old, new, True)
        self.edit(new, text)

    def link(self, name, text):
        target = f"shared/{name.replace('/', '-')}.md"
        write(self.root, {target: page(f"Shared {name}", text)})
        self.delete(name)
        self.file(name).parent.mkdir(exist_ok=True)
        self.file(name).symlink_to("../" * (name.count("/") + 1) + target)

    def relabel(self, q, name):
        self.labels[q] = name

    def hide(self, name, where):
        self.hidden[where] = f"{name}.md"

    def tune(self, line):
        self.tuning = line

    def move_content(self):
        old, self.folder = self.folder, self.folder + "s"
        shutil.move(self.root / old, self.root / self.folder)

    def do(self, steps):
        for name, *arguments in steps:
            getattr(self, name)(*arguments)
        hidden = dict.fromkeys(["mkdocs.yml", "chops-lsp.toml", ".gitignore"], "none") | self.hidden
        files = {
            "mkdocs.yml": f"{MKDOCS}docs_dir: {self.folder}\nexclude_docs: {hidden['mkdocs.yml']}",
            "chops-lsp.toml": f'{CONFIG}exclude = ["**/{hidden["chops-lsp.toml"]}"]\n{self.tuning}',
            ".gitignore": f"**/{hidden['.gitignore']}",
            QUERIES: cases(*((q, f"/{name}/") for q, name in self.labels.items())),
        }
        write(self.root, files)
        report = run_json(self.root, "eval")
        return {case["q"] for case in report["cases"] if case["verdict"] == "pass"}


@settings(max_examples=60)
@given(st.lists(steps, max_size=3), st.lists(steps, min_size=1, max_size=4))
def test_against_fails_whenever_a_query_passed_then_and_fails_now(earlier, later):
    with tempfile.TemporaryDirectory() as folder:
        author = Author(Path(folder).resolve())
        then = author.do(earlier)
        commit(author.root)
        assert run(author.root, "eval", "--against", "HEAD").exit_code == 0
        now = author.do(later)
        report = run_json(author.root, "eval", "--against", "HEAD")
        regressed = {case["q"] for case in report["cases"] if case["regression"]}
        assert then - now <= regressed and regressed.isdisjoint(now)
        assert run(author.root, "eval", "--against", "HEAD").exit_code == int(bool(regressed))
