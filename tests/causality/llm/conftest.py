import os
from collections.abc import Iterator
from pathlib import Path

import pytest

import emplot
from emplot.causality.llm import server, store
from emplot.causality.llm.book import reading
from tests.causality.llm.peer import KEY, Peer


@pytest.fixture
def peer(tmp_path, monkeypatch) -> Iterator[Peer]:
    """A server that all three clients are pointed at. Answers are stored under `tmp_path`, and no pause lasts."""
    running = Peer()
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "ANTHROPIC_", "OLLAMA_", "EMPLOT_LLM_", "EMPLOT_BATCH_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("OPENAI_BASE_URL", f"{running.address}/v1")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", running.address)
    monkeypatch.setenv("OLLAMA_HOST", running.address)
    for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "OLLAMA_API_KEY"):
        monkeypatch.setenv(name, KEY)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.setenv(name, ",".join(filter(None, ["127.0.0.1", os.environ.get(name)])))
    monkeypatch.setattr(store, "private_folder", (tmp_path / "home").joinpath)
    monkeypatch.setattr(server, "FIRST_PAUSE", 0.0)
    yield running
    running.close()


@pytest.fixture(scope="session")
def purse(fable, tmp_path_factory) -> Path:
    return fable(tmp_path_factory.mktemp("purse") / "purse.txt")


@pytest.fixture
def lodger(monkeypatch) -> Path:
    """Hester's lodger steals a clock, and explains it in a letter. The model reads each chapter by itself."""
    monkeypatch.setattr(reading, "passage_room", lambda source: 1200)
    return Path(__file__).with_name("lodger.txt")


@pytest.fixture
def read(peer, lodger, tmp_path):
    """Analyzes the lodger with the peer, given the content of cast.toml and edits.toml."""

    def analyze(cast="", edits="", **settings):
        for name, content in {"cast": cast, "edits": edits}.items():
            if content:
                settings[name] = tmp_path / f"{name}.toml"
                settings[name].write_text(content, "utf-8")
        return emplot.analyze(lodger, emplot.Settings(llm="openai:sage", min_scene_words=10, **settings))

    return analyze
