import sys

import pytest

from assay.core import progress


@pytest.mark.parametrize(
    ("terminal", "quiet_seconds", "shown"), [(True, 0, True), (True, 600, False), (False, 0, False)]
)
def test_only_long_work_on_a_terminal_shows_progress(
    terminal, quiet_seconds, shown, capsys, monkeypatch
):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.setattr(progress, "QUIET_SECONDS", quiet_seconds)
    with progress.progress("reading [logs]", 2) as advance:
        advance(1)
    out, err = capsys.readouterr()
    assert (out, "reading [logs]" in err) == ("", shown)
