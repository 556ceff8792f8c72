"""`export` and `eval --site`, as a user runs them."""

import http.client
import os
import re
import shutil
import threading
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from chops_engine import ChopsError, Preview
from support import KEYWORD, cases, page, run, run_json, write

QUERIES = "fixtures/queries.toml"


def html(title, text, head=""):
    return (
        f'<!doctype html><html lang="en"><head><title>{title}</title>{head}</head>\r\n'
        f"<body><main><h1>{title}</h1><p>{text}</p></main></body></html>\r\n"
    )


@pytest.fixture
def built(root):
    source = {
        "mkdocs.yml": "site_name: Docs\n",
        "docs/cars.md": page("Cars", "An automobile has wheels."),
        "docs/bread.md": page("Bread", "Baking a loaf takes yeast."),
        QUERIES: cases(
            ("wheels", "docs/cars.md"), ("yeast", "/bread/"), ("waves", "/api/sea.html")
        ),
    }
    write(root, KEYWORD | source)
    pages = {
        "cars/index.html": html("Cars", "An automobile has wheels."),
        "bread/index.html": html("Bread", "Baking a loaf takes yeast."),
        "api/sea.html": html("Sea", "The ocean makes waves."),
    }
    return write(root / "site", pages)


def files_of(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def test_it_writes_one_folder_and_judges_it(root, built):
    before = files_of(built)
    report = run_json(root, "export", built)
    written = files_of(built / "chops")
    assert (report["pages"], report["passed"]) == (3, True)
    assert (report["files"], report["bytes"]) == (len(written), sum(map(len, written.values())))
    assert files_of(built) == before | {f"chops/{name}": data for name, data in written.items()}
    tops = [case["top"][0] for case in run_json(root, "eval", "--site", built)["cases"]]
    assert tops == ["docs/cars.md", "docs/bread.md", "/api/sea.html"]


def test_visitors_get_the_static_stage(root, built, tiny_model):
    write(
        root, {"chops-lsp.toml": "min_relevance = 0\n", QUERIES: cases(("vehicle", "docs/cars.md"))}
    )
    report = run_json(root, "export", built, "--model", tiny_model)
    assert (report["stage"], report["passed"]) == ("static", True)


def test_the_gate_judges_the_build_not_the_source(root, built):
    write(built, {"cars/index.html": html("Cars", "Gutted by a template.")})
    assert run(root, "export", built).exit_code == 1
    assert run(root, "eval", "--site", built).exit_code == 1
    write(root, {QUERIES: cases(("wheels", "docs/cars.md"))})
    assert run(root, "eval").exit_code == 0


def test_the_same_input_gives_the_same_bytes(root, built, tmp_path, tiny_model):
    write(root, {"chops-lsp.toml": ""})
    copy = shutil.copytree(root, tmp_path / "elsewhere")
    for each in (root, root, copy):
        run(each, "export", each / "site", "--inject", "--model", tiny_model)
    assert files_of(built) == files_of(copy / "site")


def test_a_new_export_leaves_nothing_of_the_old(root, built):
    run(root, "export", built)
    shutil.rmtree(built / "bread")
    write(built, {".chops-export-killed/new/x": "", "chops/stale.bin": ""})
    run(root, "export", built)
    again = files_of(built)
    shutil.rmtree(built / "chops")
    run(root, "export", built)
    assert again == files_of(built)
    assert sorted(os.listdir(built)) == ["api", "cars", "chops"]


@pytest.mark.parametrize("step", ["write_bytes", "rename"])
def test_a_failed_write_leaves_the_old_export(root, built, monkeypatch, step):
    run(root, "export", built)
    write(built, {"new.html": html("New", "More text.")})
    before, real = files_of(built), getattr(Path, step)

    def failing(path, argument):
        if path.name in ("new", "box.js"):
            raise OSError(28, "No space left on device")
        return real(path, argument)

    monkeypatch.setattr(Path, step, failing)
    result = run(root, "export", built)
    assert (result.exit_code, files_of(built)) == (2, before)
    assert "No space left" in result.stderr


@pytest.mark.parametrize("own", ["chops", "chops/index.html", "chops/manifest.json"])
def test_the_sites_own_chops_is_never_replaced(root, built, own):
    before = files_of(write(built, {own: html("Pork chops", "A recipe.")}))
    result = run(root, "export", built, "--inject")
    assert (result.exit_code, files_of(built)) == (2, before)
    assert "left as it is" in result.stderr


def test_nor_is_a_page_that_the_site_later_builds_there(root, built):
    run(root, "export", built)
    write(built, {"chops/lamb/index.html": html("Lamb chops", "A recipe.")})
    assert "lamb/index.html" in run(root, "export", built).stderr


@pytest.mark.parametrize(
    ("folder", "files", "said"),
    [
        ("missing", {}, "no such folder"),
        (".", {}, "is the site's source"),
        ("docs", {}, "no HTML pages"),
        (
            "out",
            {"out/404.html": html("Lost", "Not here.")},
            "404.html, for one: it is an error page",
        ),
        ("site", {"chops-lsp.toml": 'ranking = "classic"\n'}, 'ranking = "blend"'),
        ("site", {"mkdocs.yml": "site_name: [x"}, "mkdocs.yml"),
        ("site", {"chops-lsp.toml": 'queries = "typo.toml"\n'}, "typo.toml"),
    ],
)
def test_what_cannot_be_exported_is_refused_by_name(root, built, folder, files, said):
    result = run(write(root, files), "export", root / folder)
    assert (result.exit_code, said in result.stderr) == (2, True)
    assert not (root / folder / "chops").exists()


def test_a_build_is_not_exported_without_its_own_source(root, built, tmp_path):
    (root / "chops-lsp.toml").unlink()
    result = run(write(tmp_path / "elsewhere", KEYWORD), "export", built)
    assert (result.exit_code, f"--root {root}" in result.stderr) == (2, True)


def test_eval_needs_an_export(root, built):
    result = run(root, "eval", "--site", built)
    assert (result.exit_code, "chops-lsp export" in result.stderr) == (2, True)


def test_a_site_with_no_source_and_no_cases_says_that_it_is_untested(tmp_path):
    write(tmp_path, KEYWORD | {"html/index.html": html("Home", "Built by Sphinx.")})
    result = run(tmp_path, "export", tmp_path / "html")
    assert (result.exit_code, "No labelled queries" in result.stdout) == (0, True)


def test_a_site_with_no_source_is_stemmed_in_its_pages_language(tmp_path):
    german = html("Garten", "Die Häuser stehen im Tal.").replace('"en"', '"de"')
    write(tmp_path, KEYWORD | {"html/a.html": german, QUERIES: cases(("Haus", "/a.html"))})
    assert run(tmp_path, "export", tmp_path / "html").exit_code == 0


def injected(root, built, file, content):
    write(built, {file: content})
    run(root, "export", built, "--inject")
    return (built / file).read_bytes()


def test_inject_adds_the_box_once_and_changes_no_other_byte(root, built):
    original = html("Grüße", "Use <code>&lt;/body&gt;</code><script>'</body>'</script>")
    original = original.replace("<head>", '<head><meta charset="latin1">').encode("latin1")
    once = injected(root, built, "a/b/index.html", original)
    assert re.sub(rb"<!--chops-->.*<!--/chops-->", b"", once) == original
    assert b'src="../../chops/box.js"></script><!--/chops--></body></html>' in once
    assert injected(root, built, "a/b/index.html", once) == once


def test_inject_finds_the_root_as_the_page_finds_its_styles(root, built):
    write(built, {"css/site.css": ""})
    head = '<link rel="stylesheet" href="/base/css/site.css?v=1">'
    assert b'src="/base/chops/box.js"' in injected(root, built, "404.html", html("Lost", "", head))


def test_inject_keeps_a_box_that_the_site_placed(root, built):
    page = injected(root, built, "a.html", html("A", "Text <chops-search></chops-search>"))
    assert (page.count(b"<chops-search"), page.count(b"box.js")) == (1, 1)


def test_inject_speaks_the_pages_language(root, built):
    german = html("A", "Text").replace('"en"', '"de-AT"')
    assert b'text-close="Schlie&#223;en"' in injected(root, built, "a.html", german)


@pytest.mark.parametrize(
    "content", ["verification: 1", html("Moved", "", '<meta http-equiv=refresh content="0;url=/">')]
)
def test_inject_leaves_what_no_visitor_reads(root, built, content):
    assert injected(root, built, "x.html", content) == content.encode()


def test_the_preview_serves_the_site_and_nothing_else(root, built):
    (built / "out").symlink_to(root)
    write(built, {"a b.js": ""})
    with Preview(built, "base", port=0) as preview:
        threading.Thread(target=preview.serve).start()
        address = urlsplit(preview.url)

        def get(path, **headers):
            connection = http.client.HTTPConnection(address.netloc)
            connection.request("GET", path, headers=headers)
            response = connection.getresponse()
            connection.close()
            return response.status, response.headers.get_content_type()

        try:
            assert (address.hostname, address.path) == ("127.0.0.1", "/base/")
            for path in ("/base/cars/", "/cars/", "/base/api/sea"):
                assert get(path) == (200, "text/html")
            assert get("/base/a%20b.js") == (200, "text/javascript")
            for path in ("/../mkdocs.yml", "/out/mkdocs.yml", "/api/", "/%00"):
                assert get(path)[0] == 404
            assert get("/cars/", Host="example.org")[0] == 403
            with pytest.raises(ChopsError, match="cannot listen"):
                Preview(built, port=address.port)
        finally:
            preview.stop()
