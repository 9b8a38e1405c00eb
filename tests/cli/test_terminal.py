import io
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

import pytest

from emplot.cli import terminal
from emplot.model import progress


class Screen(io.StringIO):
    def isatty(self):
        return True


def test_a_screen_gets_a_bar_and_results_stay_on_standard_output(capsys, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", screen := Screen())
    with terminal.terminal():
        progress.report("Parsing [I]", 0, 4)
        print("A result")
    assert "Parsing [I]" in screen.getvalue()
    assert capsys.readouterr().out == "A result\n"


def test_a_log_file_gets_a_plain_line_now_and_then(capsys, monkeypatch):
    with terminal.terminal(), progress.working_on("emma"):
        progress.report("Parsing", 1, 4)
        monkeypatch.setattr(terminal, "LOG_SECONDS", -1)
        progress.report("Parsing", 3, 4)
    assert capsys.readouterr().err == "emma: Parsing: 75%\n"


@pytest.mark.skipif(signal.getsignal(signal.SIGINT) is not signal.default_int_handler, reason="Ctrl-C is ignored")
def test_ctrl_c_also_stops_work_in_another_thread():
    with terminal.terminal(), ThreadPoolExecutor(1) as pool:
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
        beside = pool.submit(copy_context().run, progress.report, "Encoding", 1, 2)
        assert isinstance(beside.exception(), KeyboardInterrupt)


def test_a_reader_that_has_gone_causes_no_traceback():
    words = [sys.executable, "-m", "emplot", "models", "--list"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
