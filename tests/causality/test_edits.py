import pytest

import emplot
from emplot.causality.edits import read_edits
from emplot.model.errors import InputError

ADDED = """
[[event]]
passage = "the wind had taken it"
text = "Martha lied about the scarf."
"""


@pytest.fixture
def edited(tmp_path, english_example):
    def analyze(content):
        (tmp_path / "edits.toml").write_text(content, encoding="utf-8")
        return emplot.analyze(english_example, emplot.Settings(edits=tmp_path / "edits.toml"))

    return analyze


def worded(plot):
    text = {event.id: event.text for event in plot.events}
    return {(text[link.cause], text[link.effect]): link for link in plot.links if link.kind == "causal"}


def test_events_are_dropped_reworded_and_added(english_plot, edited):
    first, second = english_plot.events[:2]
    plot = edited(
        f'[[event]]\nfind = "{first.text}"\ndrop = true\n[[event]]\nfind = "{second.text}"\ntext = "It rained."{ADDED}'
    )
    events = {event.text: event for event in plot.events}
    assert first.text not in events
    assert (events["It rained."].start, events["It rained."].origin) == (second.start, "user")
    lie = events["Martha lied about the scarf."]
    assert plot.text[lie.start : lie.end] == "the wind had taken it"
    assert lie.agent == english_plot.characters[0].id
    assert not plot.warnings


def test_links_are_dropped_and_added(english_plot, edited):
    (cause, effect), last = (
        max(worded(english_plot), key=lambda x: worded(english_plot)[x].score),
        english_plot.events[-1].text,
    )
    plot = edited(
        f'[[link]]\ncause = "{cause}"\neffect = "{effect}"\ndrop = true\n'
        f'[[link]]\ncause = "{english_plot.events[0].text}"\neffect = "{last}"\nreason = "It all began there."'
    )
    assert (cause, effect) not in worded(plot)
    assert [link.pruned_by for link in plot.pruned].count("user") == 1
    assert worded(plot)[english_plot.events[0].text, last].reason == "It all began there."


def test_an_edit_that_no_longer_fits_is_named_and_the_others_hold(edited):
    plot = edited(f'[[event]]\nfind = "a dragon"\ndrop = true\n{ADDED}')
    assert plot.warnings == ("edits.toml, line 1: no events have the words 'a dragon', so this edit was left out.",)
    assert "Martha lied about the scarf." in [event.text for event in plot.events]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ('[[event]]\nfind = "a"\ndrop = true\n\n[[event]]\nfind = "b"', "line 5: an event needs"),
        ('\n[[link]]\ncause = "a"\nefect = "b"', "line 2: .*efect"),
        ("[[event]]\nfind = a", "line 2"),
        ('[[scene]]\nfind = "a"', "'scene' is not understood"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, content, complaint):
    (tmp_path / "edits.toml").write_text(content)
    with pytest.raises(InputError, match=f"edits.toml.*{complaint}"):
        read_edits(tmp_path / "edits.toml")
