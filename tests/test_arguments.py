"""A wrong argument is named at once, and nothing is written."""

from dataclasses import fields, replace

import numpy as np
import pytest

import emplot
from benchmarks.made_up_plots import write_corpus
from emplot import Chapter, Corpus, Page, Settings, Text

PLOT = emplot.Plot(title="Rain", language="en", text="It rained.")


@pytest.mark.parametrize("name", [field.name for field in fields(Settings)])
@pytest.mark.parametrize("value", [19.84, ["Ann"], b"en"])
def test_every_setting_is_checked(name, value):
    with pytest.raises(emplot.InputError, match=f"`{name}` must be"):
        Settings(**{name: value})


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: Settings(title=1984), "`title` must be a string or None, not 1984"),
        (lambda: Settings(title="Half \ud83d"), "`title` holds half a character"),
        (lambda: Settings(events=True), "`events` must be a whole number"),
        (lambda: Settings(causal="no"), "`causal` must be True or False"),
        (lambda: Settings(concurrency=0), "1 or more"),
        (lambda: Settings(cast=""), "`cast` is '', which is no path"),
        (lambda: emplot.temporal_closeness(["Ann", "Ben"]), r"`steps\[0\]` must be a list or a set, not 'Ann'"),
        (lambda: emplot.temporal_closeness("Ann"), "`steps` must be a list"),
        (lambda: emplot.temporal_closeness([["Ann", None]]), r"`steps\[0\]\[1\]` must be a string"),
        (lambda: emplot.temporal_closeness([], "fast"), "Choose one of harmonic, teneto"),
        (lambda: emplot.analyze(["a.txt"]), "`book` must be"),
        (lambda: emplot.analyze("a.txt", {"events": 3}), "`settings` must be a Settings"),
        (lambda: emplot.analyze(Text(b"It rained.", "en")), "`Text.content` must be a string"),
        (lambda: emplot.analyze(Text("It rained.", "en", title=1984)), "`Text.title` must be"),
        (lambda: emplot.analyze(Text("It rained.", "en", chapters=[(0, 9, "I")])), "must be a Chapter"),
        (lambda: emplot.analyze(Text("It rained.", "en", chapters=[Chapter(0, 99, "I")])), "within its 10 characters"),
        (lambda: emplot.analyze(Text("It rained.", "en", pages=[Page(0, 7)])), r"`Text.pages\[0\].label` must be"),
        (lambda: emplot.save("out", PLOT), "`plot` must be a Plot"),
        (lambda: emplot.save(PLOT, None), "`folder` must be"),
        (lambda: emplot.save(PLOT, "out", with_text="no"), "`with_text` must be"),
        (lambda: emplot.save(replace(PLOT, title=1984), "out"), r"not sound .*\$\.title"),
        (lambda: emplot.save(replace(PLOT, scenes=(emplot.Scene(0, 99),)), "out"), "outside the text"),
        (lambda: emplot.load(PLOT), "`path` must be"),
        (lambda: emplot.export("out/rain", "csv"), "`plot` must be a Plot"),
        (lambda: emplot.export(replace(PLOT, title=1984), "json"), "not sound"),
        (lambda: emplot.export(PLOT, "dot", top=-1), "`top` cannot be -1"),
        (lambda: emplot.export(PLOT, "dot", table="events"), "`table` goes with"),
        (lambda: emplot.export(PLOT, "html", graph="causal"), "`graph` does not go with"),
        (lambda: emplot.to_dataframe(PLOT, "event"), "Choose one of scenes"),
        (lambda: emplot.to_networkx(PLOT, scenes=3), "`scenes` must be a slice"),
        (lambda: emplot.to_networkx(PLOT, scenes=slice("I", "II")), "`scenes.start` must be"),
        (lambda: emplot.to_networkx(PLOT, scenes=slice(0, 2, 0)), "`scenes.step` cannot be 0"),
        (lambda: emplot.analyze_many([Text("It rained.", "en")], "out"), r"`books\[0\]` must be"),
        (lambda: emplot.analyze_many("a.txt", "out", jobs=-1), "`jobs` cannot be -1"),
        (lambda: emplot.analyze_many("a.txt", "out", force="no"), "`force` must be"),
        (lambda: Corpus(["out"]), "`folder` must be"),
    ],
)
def test_a_wrong_argument_is_named(call, said, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(emplot.InputError, match=said):
        call()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("method", "given"),
    [
        ("distances", {"by": None}),
        ("arc", {"name": 0}),
        ("similar", {"name": "horror0", "count": "3"}),
        ("topics", {"count": 2.5}),
        ("motifs", {"column": None}),
        ("evaluate", {"experiment": "genre", "genres": [1]}),
        ("evaluate", {"experiment": "genre", "variants": True, "keep": "arousal"}),
        ("report", {"file": None}),
    ],
)
def test_a_corpus_checks_its_arguments(method, given, tmp_path):
    write_corpus(tmp_path / "out", 1)
    with pytest.raises(emplot.InputError, match=f"`{list(given)[-1]}"):
        getattr(Corpus(tmp_path / "out"), method)(**given)


def test_cells_of_a_dataframe_lists_and_generators_are_taken(tmp_path):
    settings = Settings(title=np.str_("Rain"), events=np.int64(3), bonds=np.False_)
    plot = emplot.analyze(Text("It rained.", "en", chapters=[Chapter(np.int64(0), 10, "I")]), settings)
    emplot.save(plot, tmp_path)
    assert emplot.load(tmp_path) == plot
    assert emplot.temporal_closeness(iter([iter(["Ann", "Ben"])])) == {"Ann": 1.0, "Ben": 1.0}
