import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import diskcache
import numpy as np
import pytest

from emplot.causality.llm.source import LlmSource
from emplot.causality.llm.store import store_folder
from emplot.storage.cache import cache_bytes, cached


@pytest.fixture
def computes(tmp_path, monkeypatch):
    """Ask for 40 kB under a key, from a cache of 1 MB. The answer is whether they had to be computed."""
    monkeypatch.setenv("EMPLOT_HOME", str(tmp_path))
    monkeypatch.setenv("EMPLOT_CACHE_MB", "1")

    def ask(key):
        calls = []

        def compute():
            calls.append(key)
            return {"letters": np.full(40_000, ord(key), np.uint8)}

        assert (cached("test", key, compute)["letters"] == ord(key)).all()
        return bool(calls)

    return ask


def test_what_was_used_longest_ago_makes_room(computes):
    assert [computes(key) for key in "aba"] == [True, True, False]
    for number in range(40):
        computes(chr(128 + number))
        assert not computes("a")
        assert cache_bytes() <= 1_000_000
    assert computes("b")


@pytest.mark.parametrize("kept", [0, 1000])
def test_a_damaged_entry_is_computed_again(computes, tmp_path, kept):
    computes("a")
    (path,) = (tmp_path / "cache").rglob("*.val")
    path.write_bytes(path.read_bytes()[:kept])
    assert [computes("a"), computes("a")] == [True, False]


@pytest.mark.parametrize("content", [b"", b"not a database" * 100])
def test_a_damaged_database_is_begun_anew(computes, tmp_path, content):
    computes("a")
    (tmp_path / "cache/cache.db").write_bytes(content)
    assert [computes("a"), computes("a")] == [True, False]
    assert len(list((tmp_path / "cache").rglob("*.val"))) == 1


def test_the_cache_can_be_deleted_at_any_time(computes, tmp_path):
    computes("a")
    shutil.rmtree(tmp_path / "cache")
    assert [computes("a"), computes("a")] == [True, False]


def test_threads_share_the_cache(computes):
    with ThreadPoolExecutor(4) as pool:
        computes("z")
        assert all(pool.map(computes, "abcdefgh"))
        assert not any(pool.map(computes, "abcdefgh"))


def test_a_cache_that_cannot_be_written_only_costs_time(computes, tmp_path):
    (tmp_path / "cache").touch()
    assert [computes("a"), computes("a")] == [True, True]


def test_a_limit_of_nothing_keeps_nothing(computes, monkeypatch, tmp_path):
    computes("a")
    monkeypatch.setenv("EMPLOT_CACHE_MB", "0")
    assert [computes(key) for key in "bba"] == [True, True, True]
    assert not list(tmp_path.rglob("*.val"))


def test_a_pickle_in_the_cache_is_never_opened(computes, tmp_path):
    class Planted:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "opened"),)

    computes("a")
    with diskcache.Cache(tmp_path / "cache") as cache:
        (key,) = cache
        cache[key] = Planted()
    assert computes("a")
    assert not (tmp_path / "opened").exists()


def test_the_entries_of_the_first_release_are_cleared_away(computes, tmp_path):
    (tmp_path / "cache").mkdir()
    for name in (f"parse-{'0a' * 16}.npz", "mine.npz"):
        (tmp_path / "cache" / name).touch()
    computes("a")
    assert [path.name for path in (tmp_path / "cache").glob("*.npz")] == ["mine.npz"]


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such permissions.")
@pytest.mark.parametrize("existing", [(), ("cache", "answers")])
def test_others_cannot_read_the_cache_or_the_answers_but_may_share_the_models(computes, tmp_path, existing):
    for name in (*existing, "models"):
        (tmp_path / name).mkdir()
        (tmp_path / name).chmod(0o755)
    computes("a")
    if not existing:
        store_folder(LlmSource("openai", "any"))
    modes = {path.name: path.stat().st_mode & 0o777 for path in tmp_path.iterdir()}
    assert modes == {"cache": 0o700, "answers": 0o700, "models": 0o755}
