"""A real scheduler with two workers on loopback. Whatever befalls a run, the results are those of a quiet one."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from importlib import import_module

import psutil
import pytest
from distributed import Client, LocalCluster

from emplot.corpus import cluster
from emplot.corpus.job import Outcome

HEROES = ["Anna", "Clara", "Edith", "Flora", "Helen", "Irene", "Julia", "Laura"]


@pytest.fixture(scope="module")
def root(tmp_path_factory, fable, command):
    """A folder with `books`, and in `expected` their results from one undisturbed process."""
    root = tmp_path_factory.mktemp("corpus")
    for number, hero in enumerate(HEROES):
        fable(root / "books" / f"part{number % 2}" / f"tale{number // 2}.txt", hero)
    assert command("analyze", root / "books", "-o", root / "expected", "--jobs", 1).exit_code == 0
    assert len(list((root / "expected").iterdir())) == len(HEROES)
    return root


@pytest.fixture(scope="module")
def workers(tmp_path_factory):
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            memory_limit=None,
            local_directory=tmp_path_factory.mktemp("dask"),
            env={"EMPLOT_THREADS": "1"},
        ) as running,
        Client(running, set_as_default=False) as client,
    ):
        yield client


def start(root, out, *flags):
    """The command as a process of its own, once it has finished its first book."""
    words = [sys.executable, "-m", "emplot", "analyze", "books", "-o", out, *flags]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    # A test run that was started in the background ignores Ctrl-C, and would pass that on.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    process = subprocess.Popen(words, cwd=root, text=True, start_new_session=True, preexec_fn=heed, **pipes)
    assert process.stdout.readline().startswith("tale"), process.communicate()
    return process


def still_running(processes):
    """Those that have not ended within a minute. Where nothing reaps orphans, an ended one stays as a zombie."""

    def runs(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE
        return False

    for _ in range(600):
        if processes := list(filter(runs, processes)):
            time.sleep(0.1)
    return processes


def test_a_scheduler_gives_the_same_bytes_and_a_bad_book_costs_no_other(root, workers, command, files_in, tmp_path):
    (tmp_path / "noise.txt").write_bytes(bytes(range(256)) * 4)
    result = command(
        "analyze", root / "books", tmp_path / "noise.txt", "-o", root / "out", "--scheduler", workers.scheduler.address
    )
    assert result.exit_code == 1
    assert "noise.txt: " in result.stderr
    assert "9 books: 8 analysed, 1 failed." in result.stdout
    assert files_in(root / "out") == files_in(root / "expected")


def test_after_kill_9_a_rerun_finishes_the_rest(root, workers, command, files_in):
    with start(root, "killed", "--scheduler", workers.scheduler.address) as process:
        process.kill()
    result = command("analyze", root / "books", "-o", root / "killed", "--scheduler", workers.scheduler.address)
    assert result.exit_code == 0
    assert "unchanged" in result.stdout
    assert files_in(root / "killed") == files_in(root / "expected")


def test_a_lost_worker_loses_no_book(root, workers, command, files_in, monkeypatch):
    mark, real = root / "died", cluster.work

    def die_once(job, *rest):
        with suppress(FileExistsError):
            mark.touch(exist_ok=False)
            psutil.Process().kill()
        return real(job, *rest)

    monkeypatch.setattr(cluster, "work", die_once)
    result = command("analyze", root / "books", "-o", root / "lost", "--scheduler", workers.scheduler.address)
    assert (result.exit_code, mark.exists()) == (0, True)
    assert files_in(root / "lost") == files_in(root / "expected")


def test_a_cluster_without_emplot_is_named(root, workers, command, monkeypatch):
    class Uninstalled:
        def __call__(self): ...

        def __reduce__(self):
            return import_module, ("emplot.not_installed",)

    monkeypatch.setattr(cluster, "work", Uninstalled())
    result = command("analyze", root / "books", "-o", root / "bare", "--scheduler", workers.scheduler.address)
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert "cannot run emplot" in result.stderr


def test_a_lost_scheduler_ends_the_run_with_one_line(root):
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=0, **loopback) as idle:
        words = [
            sys.executable,
            "-m",
            "emplot",
            "analyze",
            "books",
            "-o",
            "idle",
            "--scheduler",
            idle.scheduler_address,
        ]
        process = subprocess.Popen(words, cwd=root, text=True, stderr=subprocess.PIPE)
        assert "has no workers yet" in process.stderr.readline()
    try:
        assert process.communicate(timeout=120)[1].startswith("error: The scheduler was lost.")
    finally:
        process.kill()


def test_a_book_that_kills_every_worker_fails_alone(root, command, monkeypatch):
    def work(job, *_):
        if job.book.path.parts[-2:] == ("part0", "tale1.txt"):
            psutil.Process().kill()
        return Outcome(job.folder.name, "done"), [(30, "Something is odd.")]

    monkeypatch.setattr(cluster, "work", work)
    result = command("analyze", root / "books", "-o", root / "fatal", "--jobs", 2)
    assert "8 books: 7 analysed, 1 failed." in result.stdout
    assert "tale1.txt: its worker died each time" in result.stderr
    assert result.stderr.count(": Something is odd.") == 7


@pytest.mark.skipif(os.name != "posix", reason="signals a process group")
def test_ctrl_c_stops_local_workers_quietly_and_a_rerun_finishes(root, command, files_in):
    with start(root, "stopped", "--jobs", "2") as process:
        children = psutil.Process(process.pid).children(recursive=True)
        os.killpg(process.pid, signal.SIGINT)
        said = process.communicate()[1]
    assert process.returncode == 130
    assert [line for line in said.splitlines() if not line.endswith("%")] == ["Stopped. What was finished is kept."]
    assert not still_running(children)
    assert command("analyze", root / "books", "-o", root / "stopped").exit_code == 0
    assert files_in(root / "stopped") == files_in(root / "expected")


def test_local_workers_do_not_outlive_kill_9(root, command, files_in):
    with start(root, "orphaned", "--jobs", "2") as process:
        children = psutil.Process(process.pid).children(recursive=True)
        process.kill()
        assert not still_running(children)
    assert command("analyze", root / "books", "-o", root / "orphaned").exit_code == 0
    assert files_in(root / "orphaned") == files_in(root / "expected")


def test_an_address_with_no_scheduler_is_named(root, command, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        result = command("analyze", root / "books", "-o", root / "none", "--scheduler", address)
    assert result.exit_code == 1
    assert result.stderr.startswith(f"error: {address}: no Dask scheduler answers there.")
