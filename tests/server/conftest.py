"""`emplot open` as a user starts it."""

import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import httpx2
import pytest

PATIENCE = 120  # Seconds.


class Server:
    def __init__(self, process, folder):
        self.process, self.folder = process, folder
        self.address = process.stdout.readline().strip()
        self.origin = "/".join(self.address.split("/")[:3])
        self.client = httpx2.Client(
            base_url=self.address, headers={"Origin": self.origin}, trust_env=False, timeout=PATIENCE
        )

    def until(self, path, holds):
        """The first answer of which that holds."""
        deadline = time.monotonic() + PATIENCE
        while not holds(answer := self.client.get(path).json()):
            assert time.monotonic() < deadline, answer
            time.sleep(0.05)
        return answer


@contextmanager
def _serving(folder, *flags, env=None):
    call = [sys.executable, "-m", "emplot", "open", str(folder), *(flags or ["--no-browser"])]
    with subprocess.Popen(call, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=env) as process:
        server = Server(process, folder)
        try:
            yield server
        finally:
            server.client.close()
            process.terminate()
            assert "Traceback" not in process.communicate(timeout=PATIENCE)[1]


@pytest.fixture(scope="session")
def serving():
    """The test fails if the server or a worker prints a traceback, or if one of them outlives it."""
    return _serving


@pytest.fixture
def start(serving):
    with ExitStack() as stack:
        yield lambda *words, **more: stack.enter_context(serving(*words, **more))


@pytest.fixture(scope="session")
def shelved(tmp_path_factory, command, english_example):
    """Copy the example's results to the given folder of a book."""
    out = tmp_path_factory.mktemp("shelved")
    assert command("analyze", english_example, "-o", out).exit_code == 0
    return lambda folder: shutil.copytree(out / english_example.stem, folder)
