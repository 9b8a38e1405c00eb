"""A book that a language model has read is corrected in the page from the stored answers alone."""

import msgspec
import pytest

import emplot
from emplot.analysis.reuse import Reuse
from emplot.editing.corrections import AnyCorrection, correct
from emplot.editing.quoting import Quoter
from emplot.editing.rerun import rerun


@pytest.fixture
def corrected(read, peer, tmp_path):
    emplot.save(read(), folder := tmp_path / "lodger")
    peer.calls.clear()

    def send(correction_of):
        plot = emplot.load(folder)
        correct(folder, plot, Quoter(plot.text), msgspec.convert(correction_of(plot), AnyCorrection))
        rerun(folder, Reuse())
        assert peer.calls == []
        return plot, emplot.load(folder)

    return send


def shown(event):
    return {"id": event.id, "passage": {"start": event.start, "end": event.end}}


def test_a_new_name(corrected):
    before, after = corrected(lambda plot: {"do": "Rename", "who": plot.characters[0].id, "name": "Hetty"})
    assert after.characters[0].name == "Hetty" and len(after.events) == len(before.events)


def test_each_event_is_reworded_alone_though_some_share_a_sentence(corrected):
    number = 0
    while True:
        text = f"Hester did thing {number}."
        before, after = corrected(
            lambda plot, n=number, t=text: {"do": "RewordEvent", "event": shown(plot.events[n]), "text": t}
        )
        expected = [text if n == number else event.text for n, event in enumerate(before.events)]
        assert [event.text for event in after.events] == expected
        if (number := number + 1) == len(after.events):
            break


def test_an_added_event(corrected):
    text = "Hester lived in a house."
    _, after = corrected(lambda plot: {"do": "AddEvent", "passage": {"start": 20, "end": 60}, "text": text})
    assert text in [event.text for event in after.events]
