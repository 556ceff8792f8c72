"""Nothing leaves the machine, and nothing is left on it but our cache."""

import os
import subprocess
import sys

import pytest

WAYS_IN = {
    "command": "from chops_lsp.cli.main import run; sys.argv[1:] = ['search', 'deploy']; run()",
    "api": "import chops_engine; print(chops_engine.open_site().search('deploy')[0].path)",
}
NO_NETWORK = """
import os, sys
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and os._exit(9))
"""


def in_empty_home(home, program, folder, **more):
    home.mkdir()
    kept = {name: os.environ[name] for name in ("PATH", "CHOPS_LSP_CACHE")}
    environment = kept | dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR"), str(home)) | more
    line = [sys.executable, "-B", "-c", program]
    return subprocess.run(line, cwd=folder, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("way", WAYS_IN)
def test_a_search_writes_nothing_outside_our_cache(sample, tmp_path, way):
    before = set(sample.rglob("*"))
    done = in_empty_home(tmp_path / "home", NO_NETWORK + WAYS_IN[way], sample)
    assert done.returncode == 0 and ".md" in done.stdout
    assert set(sample.rglob("*")) == before and not list((tmp_path / "home").iterdir())


def test_a_download_writes_nothing_outside_our_cache(root, hub, tmp_path):
    program = "import chops_engine; chops_engine.open_site(stage='static', model='someone/tiny')"
    done = in_empty_home(tmp_path / "home", program, root, HF_ENDPOINT=hub.url)
    assert done.returncode == 0 and not list((tmp_path / "home").iterdir())
    assert all("someone/tiny" in request for request in hub.requests)


def test_opening_a_site_changes_nothing_global_but_the_telemetry_switches(sample, tmp_path):
    program = """if True:
        import gc, logging, os, signal, sys, threading, warnings, numpy, chops_engine

        def state():
            return (
                {k: v for k, v in os.environ.items() if "TELEMETRY" not in k},
                os.getcwd(), sys.path[:], sys.getswitchinterval(), sys.getrecursionlimit(),
                gc.isenabled(), gc.get_threshold(), gc.get_freeze_count(),
                logging.root.level, logging.root.handlers[:], warnings.filters[:], numpy.geterr(),
                signal.getsignal(signal.SIGINT), sys.excepthook, threading.enumerate(),
            )

        before = state()
        with chops_engine.open_site() as site:
            site.evaluate()
        assert state() == before, [pair for pair in zip(before, state()) if pair[0] != pair[1]]"""
    done = in_empty_home(tmp_path / "home", program, sample)
    assert done.returncode == 0, done.stderr
