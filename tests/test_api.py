import dataclasses
import subprocess
import sys

import pytest

import emplot

HEAVY = {"numpy", "spacy", "rich", "dask", "distributed", "xgboost", "networkx", "jinja2", "torch", "ctranslate2"}


def imported_by(code):
    script = f"import sys\ntry:\n    {code}\nexcept SystemExit:\n    pass\nprint(*sys.modules)"
    return set(
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    )


@pytest.mark.parametrize(
    "code", ["import emplot", "from emplot.cli import main; sys.argv = ['emplot', 'analyze', '--help']; main()"]
)
def test_importing_and_asking_for_help_load_nothing_heavy(code):
    assert not imported_by(code) & HEAVY


def test_every_public_name_is_there_and_no_other():
    assert {"analyze", "load", "save", "temporal_closeness", "Plot", "Settings", "EmplotError"} <= set(emplot.__all__)
    assert all(getattr(emplot, name) for name in emplot.__all__)
    with pytest.raises(AttributeError):
        emplot.analyse_this  # noqa: B018


def test_a_plot_is_frozen(english_plot):
    with pytest.raises(dataclasses.FrozenInstanceError):
        english_plot.title = "Another"


def test_a_plot_shows_its_report_in_a_notebook_that_has_done_nothing_else():
    cell = (
        "import emplot; text = emplot.Text('Martha rang the bell.', 'en'); "
        "assert 'Martha' in emplot.analyze(text, emplot.Settings(causal=False))._repr_html_()"
    )
    assert subprocess.run([sys.executable, "-c", cell], check=False).returncode == 0
