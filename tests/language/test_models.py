"""Fetching models, from a conda channel of our own on loopback."""

import hashlib
import io
import json
import os
import re
import socket
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.machinery import PathFinder

import pytest

from emplot import ModelError
from emplot.language import models
from emplot.model import progress

NAME = "en_core_web_md"
FOLDER = f"{NAME}-3.8.0"
ARCHIVE = f"spacy-model-{FOLDER}-0.tar.bz2"


def pack(path, config):
    with tarfile.open(path, "w:bz2") as archive:
        entry = tarfile.TarInfo(f"site-packages/{NAME}/{FOLDER}/config.cfg")
        entry.size = len(config)
        archive.addfile(entry, io.BytesIO(config))


@pytest.fixture(autouse=True)
def kept(tmp_path, monkeypatch):
    """What is under `models` in a new home, on a machine with no model package and no way out."""
    monkeypatch.setenv("EMPLOT_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(models, "find_spec", lambda name: PathFinder.find_spec(name, [str(tmp_path / "site")]))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for variable in ("HF_ENDPOINT", "EMPLOT_CONDA_CHANNEL"):
            monkeypatch.setenv(variable, f"http://127.0.0.1:{deaf.getsockname()[1]}/nothing")
        yield lambda: sorted(path.name for path in (tmp_path / "home/models").iterdir() if path.is_dir())


@pytest.fixture
def channel(tmp_path, monkeypatch, kept):
    """The folder that is served, and the paths that were asked for."""
    noarch, asked = tmp_path / "served/channel/noarch", []
    noarch.mkdir(parents=True)
    pack(noarch / ARCHIVE, b"[nlp]")
    record = {"name": f"spacy-model-{NAME}", "version": "3.8.0", "build": "0", "build_number": 0, "subdir": "noarch"}
    record |= {"depends": [], "sha256": hashlib.sha256((noarch / ARCHIVE).read_bytes()).hexdigest()}
    (noarch / "repodata.json").write_text(json.dumps({"info": {"subdir": "noarch"}, "packages": {ARCHIVE: record}}))

    class Files(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=tmp_path / "served")) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("EMPLOT_CONDA_CHANNEL", f"http://127.0.0.1:{server.server_port}/channel")
        yield noarch, asked
        server.shutdown()


def test_a_model_is_announced_and_fetched_once_though_two_ask_at_once(channel, kept, caplog):
    with ThreadPoolExecutor(2) as pool:
        folders = list(pool.map(models.pipeline_folder, [NAME, NAME]))
    assert [(folder / "config.cfg").read_text() for folder in folders] == ["[nlp]"] * 2
    assert kept() == [FOLDER]
    assert sum(path.endswith(ARCHIVE) for path in channel[1]) == 1
    assert caplog.text.count("MB to download") == 1


def test_an_interrupted_fetch_leaves_nothing_and_a_killed_one_is_cleared_away(channel, kept, tmp_path):
    def interrupt(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), progress.watched_by(interrupt):
        models.pipeline_folder(NAME)
    assert kept() == []
    (tmp_path / f"home/models/.{FOLDER}.0123abcd.part/download").mkdir(parents=True)
    models.pipeline_folder(NAME)
    assert kept() == [FOLDER]


def test_a_damaged_download_is_not_kept(channel, kept):
    (channel[0] / ARCHIVE).write_bytes(b"Please log in to use this network.")
    with pytest.raises(ModelError, match="cannot be fetched"):
        models.pipeline_folder(NAME)
    assert kept() == []


def test_another_package_than_the_listed_one_is_not_kept(channel, kept):
    pack(channel[0] / ARCHIVE, b"[other]")
    with pytest.raises(ModelError, match="wrong checksum"):
        models.pipeline_folder(NAME)
    assert kept() == []


def test_the_encoder_is_asked_for_at_its_pinned_revision(channel, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", os.environ["EMPLOT_CONDA_CHANNEL"])
    with pytest.raises(ModelError):
        models.encoder_folder()
    asked = [path for path in channel[1] if "/resolve/" in path]
    assert asked and all(re.search("/resolve/[0-9a-f]{40}/", path) for path in asked)


@pytest.mark.parametrize("source", [NAME, models.ENCODER])
def test_with_no_network_the_error_says_what_to_do(source, kept):
    with pytest.raises(ModelError, match=r"^[^\n]* cannot be fetched [^\n]* run `emplot models`"):
        models.ensure_installed(models.MODELS[source])
    assert kept() == []


def test_an_installed_package_is_used_but_not_an_empty_placeholder(tmp_path):
    package = tmp_path / "site" / NAME
    (package / FOLDER).mkdir(parents=True)
    (package / "__init__.py").touch()
    assert models.installed_folder(models.MODELS[NAME]) is None
    (package / FOLDER / "config.cfg").touch()
    assert models.pipeline_folder(NAME) == package / FOLDER


def test_a_home_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "home").touch()
    with pytest.raises(ModelError, match="Set EMPLOT_HOME"):
        models.encoder_folder()
