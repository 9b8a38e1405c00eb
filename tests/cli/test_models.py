import pytest

from emplot.language import models
from tests.causality.llm.peer import Model, Peer


def test_models_says_where_each_one_is(command):
    result = command("models")
    assert result.exit_code == 0
    assert str(models.encoder_folder()) in result.stdout
    assert "not installed" not in result.stdout


def test_a_list_fetches_nothing(command, monkeypatch, tmp_path):
    monkeypatch.setenv("EMPLOT_HOME", str(tmp_path))
    assert "not installed (476 MB to download)" in command("models", "--list").stdout
    assert not list(tmp_path.iterdir())


@pytest.fixture
def ollama(monkeypatch):
    running = Peer()
    monkeypatch.setenv("OLLAMA_HOST", running.address.removeprefix("http://"))
    yield running
    running.close()


def test_the_largest_model_of_a_local_ollama_gets_a_command(command, ollama):
    ollama.models = {"tiny:1b": Model("999.89M"), "sage:8b": Model("8.2B"), "sage:27b": Model("27.4B")}
    said = command("models", "--list").stdout
    assert "sage:27b (27.4 billion parameters), sage:8b (8.2 billion parameters)\n" in said
    assert said.endswith(" emplot analyze BOOK --llm ollama:sage:27b\n")


@pytest.mark.parametrize(
    ("name", "model"),
    [
        ("sage:3b", Model("3.2B")),
        ("sage:old", Model("13B", context=4096)),
        ("sage:unknown", Model("")),
        ("sage-embedding:8b", Model("7.6B", capabilities=("embedding",))),
        ("sage:renamed", Model("120B", remote_host="https://cloud.invalid")),
        ("sage:120b-cloud", Model("120B")),
        ("sage:cloud", Model("1T")),
    ],
)
def test_a_model_that_is_small_or_in_the_cloud_is_never_offered(command, ollama, name, model):
    ollama.models = {name: model}
    said = command("models", "--list").stdout
    assert "sage" not in said
    assert "no model on this computer is large enough" in said
    assert "ollama pull" in said


def test_a_models_name_cannot_steer_the_shell_or_the_terminal(command, ollama):
    ollama.models = {"sage;$(ls)\x1b[2J": Model()}
    assert "--llm 'ollama:sage;$(ls) [2J'\n" in command("models", "--list").stdout


def test_no_server_is_no_error(command, ollama):
    ollama.close()
    result = command("models", "--list")
    assert (result.exit_code, result.stderr) == (0, "")
    assert "no server answers" in result.stdout.splitlines()[-1]


def test_another_program_at_the_address_is_no_server(command, ollama, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", f"{ollama.address}/other")
    assert "no server answers" in command("models", "--list").stdout
    assert ollama.paths == ["/other/api/tags"]


@pytest.mark.parametrize("address", ["https://gpu.invalid", "gpu.invalid:port"])
def test_a_server_elsewhere_is_not_asked(command, monkeypatch, address):
    monkeypatch.setenv("OLLAMA_HOST", address)
    monkeypatch.setattr("httpx2.Client", lambda **_: pytest.fail("a request was made"))
    assert "not looked for" in command("models", "--list").stdout
