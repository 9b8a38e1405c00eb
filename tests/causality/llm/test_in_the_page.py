"""A book that a language model has read is corrected in the page, and nothing is sent unasked."""

import shutil

import msgspec
import pytest

import emplot
from emplot.analysis.stage_memo import StageMemo
from emplot.causality.llm.source import parse_source
from emplot.causality.llm.store import store_folder
from emplot.editing.corrections import AnyCorrection, apply_correction
from emplot.editing.quoting import Quoter
from emplot.editing.rerun import ask_model, rerun
from emplot.model.errors import InputError

ADDED = {"do": "AddEvent", "passage": {"start": 20, "end": 60}, "text": "Hester lived in a house."}


@pytest.fixture
def folder(read, peer, tmp_path):
    emplot.save(read(), tmp_path / "lodger")
    peer.calls.clear()
    return tmp_path / "lodger"


@pytest.fixture
def corrected(folder, peer):
    reuse = StageMemo()

    def send(**correction):
        plot = emplot.load(folder)
        apply_correction(folder, plot, Quoter(plot.text), msgspec.convert(correction, AnyCorrection))
        standing = rerun(folder, reuse)
        assert peer.calls == []
        return standing

    return send


def shown(event):
    return {"id": event.id, "passage": {"start": event.start, "end": event.end}}


def test_a_new_name(corrected, folder):
    assert corrected(do="Rename", who=emplot.load(folder).characters[0].id, name="Hetty") == "current"
    assert emplot.load(folder).characters[0].name == "Hetty"


def test_each_event_is_reworded_alone_though_some_share_a_sentence(corrected, folder):
    texts = [event.text for event in emplot.load(folder).events]
    for number in range(len(texts)):
        event, texts[number] = emplot.load(folder).events[number], f"Hester did thing {number}."
        assert corrected(do="RewordEvent", event=shown(event), text=texts[number]) == "current"
        assert [event.text for event in emplot.load(folder).events] == texts


def test_an_added_event_waits_until_the_user_has_the_model_asked(corrected, folder, peer):
    assert corrected(**ADDED) == "unanswered"
    ask_model(folder)
    assert peer.calls and rerun(folder, StageMemo()) == "current"
    assert ADDED["text"] in [event.text for event in emplot.load(folder).events]


def test_the_page_never_has_the_whole_book_read_again(corrected, folder, peer):
    corrected(**ADDED)
    shutil.rmtree(store_folder(parse_source("openai:sage")))
    with pytest.raises(InputError, match="run emplot analyze with --llm openai:sage"):
        ask_model(folder)
    assert peer.calls == []
