"""A fable through a real Ollama server and a model too small for the task. `make test-llm` runs this; CI does not.

Ollama comes from conda-forge and the model from the Hugging Face Hub. Both are kept in `build/ollama`, or in
EMPLOT_LIVE_FOLDER. EMPLOT_LIVE_MODEL names another SmolLM2 model.
"""

import asyncio
import os
import socket
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import networkx as nx
import ollama
import pytest
import rattler
from huggingface_hub import snapshot_download

import emplot
from emplot.causality.llm import server, store
from emplot.causality.llm.ollama import local_models
from emplot.causality.llm.source import parse_source
from tests.causality.llm.peer import question

FOLDER = Path(os.environ.get("EMPLOT_LIVE_FOLDER") or "build/ollama").absolute()
MODEL = os.environ.get("EMPLOT_LIVE_MODEL") or "HuggingFaceTB/SmolLM2-135M-Instruct"
CHAT = "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n"
STARTING_SECONDS = 120


async def install(prefix: Path) -> None:
    channel = os.environ.get("EMPLOT_CONDA_CHANNEL") or "conda-forge"
    records = await rattler.solve([channel], ["ollama * cpu_*"], virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, cache_dir=FOLDER / "packages", show_progress=False)


def wait_for(client: ollama.Client, process: subprocess.Popen[bytes]) -> None:
    for _ in range(STARTING_SECONDS):
        try:
            client.list()
        except ConnectionError:
            assert process.poll() is None, f"Ollama ended: see {FOLDER / 'server.log'}"
            time.sleep(1)
        else:
            return
    pytest.fail(f"Ollama did not start: see {FOLDER / 'server.log'}")


@pytest.fixture(scope="module")
def address() -> Iterator[str]:
    """A running server that knows the model as `smol`."""
    program = FOLDER / "program" / "bin" / "ollama"
    if not program.exists():
        asyncio.run(install(FOLDER / "program"))
    weights = FOLDER / MODEL.replace("/", "--")
    snapshot_download(MODEL, local_dir=weights, allow_patterns=["*config.json", "model*.safetensors", "tokenizer.json"])
    with socket.create_server(("127.0.0.1", 0)) as free:
        host = f"127.0.0.1:{free.getsockname()[1]}"
    settings = {"HOME": str(FOLDER), "OLLAMA_MODELS": str(FOLDER / "models"), "OLLAMA_HOST": host}
    with (FOLDER / "server.log").open("wb") as log:
        environment = os.environ | settings | {"OLLAMA_NO_CLOUD": "1"}
        process = subprocess.Popen([program, "serve"], env=environment, stdout=log, stderr=log)
    try:
        client = ollama.Client(host)
        wait_for(client, process)
        files = {file.name: client.create_blob(file) for file in weights.iterdir() if file.is_file()}
        parameters = {"stop": ["<|im_end|>"], "num_thread": int(os.environ.get("EMPLOT_THREADS") or 0)}
        client.create("smol", files=files, template=CHAT, parameters=parameters, quantize="q8_0")
        yield host
    finally:
        process.terminate()
        process.wait()


@pytest.fixture(autouse=True)
def pointed_at_the_server(address, tmp_path, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", address)
    monkeypatch.setenv("EMPLOT_LLM_CONTEXT", os.environ.get("EMPLOT_LLM_CONTEXT") or "2048")
    monkeypatch.setattr(store, "private_folder", tmp_path.joinpath)


def test_a_weak_model_still_yields_a_sound_graph_that_says_who_made_what(fable, tmp_path, monkeypatch):
    book, settings = fable(tmp_path / "purse.txt"), emplot.Settings(llm="ollama:smol", events=4, concurrency=1)
    plot = emplot.analyze(book, settings)
    answers = sorted(tmp_path.glob("answers/*/*.json"))
    print(f"\n{len(answers)} answers in {tmp_path}", *plot.warnings, sep="\n")
    print(*(f"{event.id} ({event.origin}) {event.text}" for event in plot.events), sep="\n")

    assert any(answer.name.startswith("read-") for answer in answers)
    assert 1 <= len(plot.events) <= 4
    assert all(0 <= event.start < event.end <= len(plot.text) for event in plot.events)
    graph = nx.DiGraph((link.cause, link.effect) for link in plot.links)
    graph.add_nodes_from(event.id for event in plot.events)
    assert len(graph) == len(plot.events)
    assert nx.is_weakly_connected(graph)
    assert nx.is_directed_acyclic_graph(graph)
    if any(event.origin == "local" for event in plot.events):
        assert any(warning.startswith("The local engine") for warning in plot.warnings)

    monkeypatch.setattr(server.clients, "try_once", lambda *_, **__: pytest.fail("an answer was paid for twice"))
    assert emplot.analyze(book, settings) == plot


def test_a_prompt_beyond_the_window_is_turned_down_and_a_short_one_answered():
    short, long = server.Server(parse_source("ollama:smol")).replies([question(), question("Anna ran far. " * 1000)])
    assert (short.ending, long.ending) == ("complete", "too_long")
    assert "context" in long.text


def test_the_model_is_found_and_is_too_small(address):
    (model,) = local_models(address)
    assert (model.name, model.context, model.is_large_enough) == ("smol:latest", 8192, False)


def test_a_model_that_the_server_lacks_stops_the_run(fable, tmp_path):
    with pytest.raises(emplot.EmplotError, match="does not know this model"):
        emplot.analyze(fable(tmp_path / "purse.txt"), emplot.Settings(llm="ollama:absent"))
