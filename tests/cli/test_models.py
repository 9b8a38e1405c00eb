from emplot.language import models


def test_models_says_where_each_one_is(command):
    result = command("models")
    assert result.exit_code == 0
    assert str(models.encoder_folder()) in result.stdout
    assert "not installed" not in result.stdout


def test_a_list_fetches_nothing(command, monkeypatch, tmp_path):
    monkeypatch.setenv("EMPLOT_HOME", str(tmp_path))
    assert "not installed (476 MB to download)" in command("models", "--list").stdout
    assert not list(tmp_path.iterdir())
