import os

import numpy as np
import pytest

from emplot.storage.cache import cached


@pytest.fixture
def computes(tmp_path, monkeypatch):
    """Ask for 400 kB under a key, from a cache of 1 MB. The answer is whether they had to be computed."""
    monkeypatch.setenv("EMPLOT_HOME", str(tmp_path))
    monkeypatch.setenv("EMPLOT_CACHE_MB", "1")

    def ask(key):
        calls = []

        def compute():
            calls.append(key)
            return {"letters": np.full(400_000, ord(key), np.uint8)}

        assert (cached("test", key, compute)["letters"] == ord(key)).all()
        return bool(calls)

    return ask


def grow_old(folder):
    for path in folder.iterdir():
        os.utime(path, (0, 0))


def test_what_was_used_longest_ago_makes_room(computes, tmp_path):
    assert [computes(key) for key in "aba"] == [True, True, False]
    grow_old(tmp_path / "cache")
    assert [computes(key) for key in "acab"] == [False, True, False, True]


@pytest.mark.parametrize("kept", [0, 1000])
def test_a_damaged_entry_is_computed_again(computes, tmp_path, kept):
    computes("a")
    (path,) = (tmp_path / "cache").iterdir()
    path.write_bytes(path.read_bytes()[:kept])
    assert [computes("a"), computes("a")] == [True, False]


def test_a_cache_that_cannot_be_written_only_costs_time(computes, tmp_path):
    (tmp_path / "cache").touch()
    assert [computes("a"), computes("a")] == [True, True]


def test_a_limit_of_nothing_keeps_nothing(computes, monkeypatch, files_in, tmp_path):
    computes("a")
    monkeypatch.setenv("EMPLOT_CACHE_MB", "0")
    computes("b")
    assert not files_in(tmp_path)


def test_an_abandoned_draft_is_cleared_away_but_not_one_being_written(computes, tmp_path):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache/.old.part").touch()
    grow_old(tmp_path / "cache")
    (tmp_path / "cache/.new.part").touch()
    computes("a")
    assert [path.name for path in (tmp_path / "cache").glob(".*")] == [".new.part"]
