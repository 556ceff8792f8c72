from chops_engine import Count
from chops_lsp.cli import terminal


def test_only_long_work_shows_progress_and_it_has_a_count(monkeypatch, capsys):
    clock = iter([0, 0, 0.1, 5, 5.1, 6, 7, 17])
    monkeypatch.setattr(terminal.time, "monotonic", lambda: next(clock, 17))
    progress = terminal.Progress()
    for done in range(2):
        progress("Quick", Count(done, 2))
    for done in range(5):
        progress("Slow", Count(done, 1200))
    assert capsys.readouterr().err == "Slow… 2 of 1,200\nSlow… 4 of 1,200\n"
