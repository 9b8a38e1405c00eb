from dataclasses import replace

import pytest

import emplot
from benchmarks.long_report import tiled


def wordy(plot):
    return replace(plot, events=tuple(replace(event, text=event.text + " And so on." * 300) for event in plot.events))


def many(plot):
    return tiled(plot, 30)


@pytest.mark.parametrize("enlarged", [wordy, many])
def test_a_chart_that_mermaid_would_refuse_is_cut_to_fit(english_plot, caplog, enlarged):
    chart = emplot.export(enlarged(english_plot), "mermaid")
    edges = sum(map(chart.count, (" -->", " -.- ", " ~~~ ")))
    assert len(chart) <= 50_000 and edges <= 500
    assert len(chart) > 45_000 or edges > 450
    assert "so the chart has the leading" in caplog.text


def test_a_size_that_the_user_chose_is_kept(english_plot, caplog):
    assert len(emplot.export(wordy(english_plot), "mermaid", top=1000)) > 50_000
    assert "50,000 characters, and this chart has more" in caplog.text
