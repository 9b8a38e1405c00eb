import shutil
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.fixture
def lib(tmp_path, monkeypatch):
    """The folder `lib` in the working folder, with key.txt, of two chapters, first.txt, told by "I", and second.txt."""
    monkeypatch.chdir(tmp_path)
    return Path(shutil.copytree(HERE / "tales", "lib"))


@pytest.fixture
def analyze(command, lib):
    """Run `emplot analyze`, which must succeed, and give what it says on standard error."""

    def run(*words, stdin=None):
        result = command("analyze", *words, stdin=stdin)
        assert result.exit_code == 0, result.stderr
        return result.stderr

    return run


@pytest.fixture
def first_release(lib):
    """`out` as emplot 0.1.0 wrote it, but that the reports are cut down to their head and data.

    first.txt had `--no-text --narrator Mara --events 4`, key.txt `--chapters 2 --no-causal`, and second.txt `--scenes`
    with the line "You carried him upstairs".
    """
    return Path(shutil.copytree(HERE / "first-release", "out"))
