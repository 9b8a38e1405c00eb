"""A book of several passages: what only a view of the whole can settle, and how a reader's corrections outrank it."""

import pytest

import emplot
from emplot.causality.llm.book.cast import nest_tellings
from emplot.causality.llm.book.notes import PersonNote, TellerNote
from emplot.causality.llm.book.outline import complete_order
from emplot.causality.llm.source import LlmSource
from emplot.model.text import index_at
from tests.causality.llm.peer import Says
from tests.causality.llm.reader import LODGER, REPEATS
from tests.causality.llm.test_engine import amend, causal, texts

PLOT = [event for _, event, _ in LODGER if event not in REPEATS]


def meant(plot, words):
    """Whom the mention at the start of the words means."""
    return plot.mentions[index_at(plot.text.index(words), plot.mentions)].character


def scene(plot, words):
    return plot.scenes[index_at(plot.text.index(words), plot.scenes)]


def words(plot, span):
    return plot.text[span.start : span.end]


def test_a_false_name_and_a_nameless_narrator_are_settled_across_passages(read, peer):
    plot = read()
    assert (peer.kinds().count("read"), plot.warnings) == (2, ())
    assert {(x.id, x.narrator) for x in plot.characters} == {("hester", True), ("felix-lorne", False), ("tom", False)}
    assert {meant(plot, x) for x in ("Mr. Grey, and he paid", "lodger", "Felix Lorne")} == {"felix-lorne"}
    assert "Mr. Grey" in next(x for x in plot.characters if x.id == "felix-lorne").aliases
    assert [x.speaker for x in plot.speech if x.kind == "direct"] == ["felix-lorne"]


def test_an_unquoted_letter_has_its_own_teller_whom_its_i_means(read):
    plot = read()
    outer, letter = plot.tellings
    assert (outer.start, outer.end, outer.teller, letter.level, letter.teller) == (
        (0, len(plot.text), "hester", 2, "felix-lorne")
    )
    assert words(plot, letter).startswith("My true name")
    assert words(plot, letter).strip().endswith("never yours.")
    assert (meant(plot, "I made that clock"), meant(plot, "I burned")) == ("felix-lorne", "hester")


def test_scenes_have_the_models_company_and_places(read):
    plot = read()
    assert scene(plot, "I thought of Tom").present == ("hester",)
    assert set(scene(plot, "a stranger knocked").present) == {"hester", "tom", "felix-lorne"}
    assert [(x.name, x.aliases) for x in plot.places] == [("the inn", ("Marby inn",)), ("Dunmoor", ("the workshop",))]
    assert [x.place for x in plot.scenes] == ["inn", "inn", "inn", "dunmoor", "inn"]
    assert [words(plot, x)[:12] for x in plot.flashbacks] == ["My true name"]


def test_only_a_relation_that_holds_in_the_end_stays_with_the_sentence_that_shows_it(read):
    plot = read()
    (tie,) = plot.relations
    assert (tie.a, tie.kind, tie.b, tie.start, tie.end) == ("tom", "sibling", "hester", 0, len(plot.text))
    assert words(plot, tie.evidence).endswith("my brother Tom.")


def test_what_is_told_twice_happens_once_and_a_cause_told_last_comes_first(read):
    plot = read()
    assert (texts(plot), plot.dropped) == (PLOT, ())
    assert ["carried the clock away" in words(plot, x) for x in plot.events[2].retold] == [True]
    assert ("The father never paid Felix Lorne.", "A stranger came to the inn.") in causal(plot)
    assert [event.order for event in plot.events] == [2, 3, 4, 0, 1, 5]


def test_the_model_cuts_the_episodes_picks_the_turning_points_and_sums_up_each_chapter(read):
    plot = read()
    assert [(x.title, len(x.events)) for x in plot.episodes] == [("Act 1", 3), ("Act 2", 3)]
    assert [event.text for event in plot.events if event.turning] == PLOT[-2:]
    assert [(x.start, x.end) for x in plot.summaries] == [(x.start, x.end) for x in plot.chapters]
    assert plot.summaries[1].text == "It tells of Tom and Hester and Felix Lorne."


def test_a_hidden_motive_is_marked_as_inferred_and_has_its_supporting_passage(read, peer):
    motive = {"note": 7, "event": "Hester felt ashamed of the father.", "inferred": True}
    amend(peer, plot=lambda events: events.append(motive))
    plot = read()
    (event,) = [event for event in plot.events if event.inferred]
    assert (event.text, "I burned the letter" in words(plot, event)) == (motive["event"], True)


def test_an_event_that_the_notes_missed_needs_a_quotation_from_the_story(read, peer):
    missed = [
        {"note": 0, "quote": "wanted to send for the constable", "event": "Tom wanted to call the constable."},
        {"note": 0, "quote": "Tom rode after the thief at once", "event": "Tom rode after the thief."},
        {"note": 0, "quote": "", "event": "Hester showed the letter to Tom."},
    ]
    amend(peer, plot=lambda events: events.extend(missed))
    plot = read(events=9)
    assert texts(plot) == [*PLOT[:-1], missed[0]["event"], PLOT[-1]]
    assert missed[0]["quote"] in words(plot, plot.events[-2])
    assert [(x.text, x.dropped_by) for x in plot.dropped] == [(x["event"], "evidence") for x in missed[1:]]


def test_a_note_on_something_else_is_no_repeat_and_stays_on_record(read, peer):
    def change(events):
        events[2]["retold"].append(events.pop(1)["note"])

    amend(peer, plot=change)
    plot = read()
    assert ["carried the clock away" in words(plot, x) for x in plot.events[1].retold] == [True]
    assert [(x.text, x.dropped_by) for x in plot.dropped] == [("Tom rode to the fair.", "choice")]


def test_a_relation_whose_quotation_is_not_in_the_book_is_not_offered(read, peer):
    def react(call):
        answer = call.answer()
        for tie in answer.get("relations", ()) if call.kind == "read" else ():
            tie["quote"] = "whom she had married in May"
        return answer

    peer.react = react
    assert read().relations == ()


def test_a_model_that_finds_no_people_leaves_the_cast_to_emplot(read, peer, lodger):
    peer.react = lambda call: call.answer() | {"people": [{"name": "Zorg"}]} if call.kind == "read" else None
    plot = read()
    assert plot.mentions == emplot.analyze(lodger).mentions
    assert "The model's cast, scenes, places and relations were not used." in plot.warnings


@pytest.mark.parametrize("kind", ["cast", "world", "plot", "outline"])
def test_a_failed_view_of_the_whole_loses_no_event_and_is_told(read, peer, kind):
    peer.react = lambda call: Says("No.") if call.kind == kind else None
    plot = read()
    assert set(PLOT) <= set(texts(plot))
    assert ["holds no JSON" in warning for warning in plot.warnings] == [True]


def test_a_model_that_makes_everyone_one_person_is_not_believed(read, peer):
    everyone = {"characters": [{"name": "Tom", "who": "", "notes": list(range(1, 9))}]}
    peer.react = lambda call: everyone if call.kind == "cast" else None
    assert {"tom", "felix-lorne"} < {character.id for character in read().characters}


def test_a_book_too_long_for_one_view_goes_by_parts_and_then_across_them(read, peer, monkeypatch):
    monkeypatch.setattr(LlmSource, "book_room", 1100)
    monkeypatch.setattr("emplot.causality.llm.book.outline.FEWEST_LISTED", 5)
    plot = read()
    assert [peer.kinds().count(kind) for kind in ("cast", "world", "plot", "outline")] == [3, 2, 2, 3]
    assert {character.id for character in plot.characters} == {"hester", "felix-lorne", "tom"}
    assert (texts(plot), len(plot.events[2].retold)) == (PLOT, 1)
    assert [event.order for event in plot.events][3:5] == [0, 1]


def test_a_new_name_needs_no_request_and_is_in_every_sentence(read, peer):
    before = read()
    peer.calls.clear()
    plot = read(cast='[felix-lorne]\nname = "the clockmaker"\n')
    assert (peer.calls, len(plot.links)) == ([], len(before.links))
    assert texts(plot)[2:5:2] == ["The clockmaker stole the clock.", "The father never paid the clockmaker."]
    assert not any("Lorne" in x for x in (*(x.reason for x in plot.links), *(x.text for x in plot.summaries)))


def test_another_teller_repeats_one_request_about_the_sentences_that_it_touches(read, peer):
    before = read()
    peer.calls.clear()
    plot = read(cast='[[passage]]\nwords = "it cost me three years"\nteller = "Tom"\n')
    assert (peer.kinds(), "stole" in peer.calls[0].material) == (["reword"], False)
    assert (plot.events[3].text, plot.events[3].agent) == ("Tom made the clock.", "tom")
    assert [(x.cause, x.effect) for x in plot.links] == [(x.cause, x.effect) for x in before.links]


def test_a_reader_outranks_the_model_on_who_is_there_and_who_exists(read):
    plot = read(cast='[[passage]]\nwords = "I thought of Tom all day"\npresent = ["Felix Lorne"]\n[tom]\ndrop = true\n')
    assert set(scene(plot, "I thought of Tom").present) == {"hester", "felix-lorne"}
    assert (scene(plot, "I read the letter").present, plot.relations) == (("hester",), ())


def test_the_narrator_that_a_reader_names_is_the_models_narrator(read):
    plot = read(narrator="Miss Vane")
    assert [(x.name, x.aliases) for x in plot.characters if x.narrator] == [("Miss Vane", ("Hester",))]
    assert texts(plot)[-1] == "Miss Vane burned the letter."


def test_dropping_or_rewording_an_event_needs_no_request_and_adding_one_asks_only_why(read, peer):
    read()
    peer.calls.clear()
    edits = '[[event]]\nfind = "Tom rode"\ndrop = true\n[[event]]\nfind = "stole the clock"\ntext = "Lorne took it."\n'
    assert (("A stranger came to the inn.", "Lorne took it.") in causal(read(edits=edits)), peer.calls) == (True, [])
    plot = read(edits='[[event]]\npassage = "I send you ten pounds"\ntext = "Lorne sent ten pounds."\n')
    assert (peer.kinds(), "e6" in plot.episodes[1].events) == (["why"], True)


def test_a_tale_that_a_later_passage_took_for_the_book_lies_inside_it():
    ann, bob = PersonNote(0, 9, "Ann"), PersonNote(0, 9, "Bob")
    tellers = [TellerNote(*x) for x in ((0, 10, ann, 1), (10, 20, bob, 2), (20, 30, ann, 3), (30, 40, bob, 2))]
    tellings = nest_tellings([*tellers, TellerNote(40, 50, None, 1)], {ann: "ann", bob: "bob"}, 55)
    assert [(x.start, x.end, x.level, x.teller) for x in tellings] == [
        (0, 40, 1, "ann"),
        (10, 40, 2, "bob"),
        (20, 30, 3, "ann"),
        (40, 55, 1, None),
    ]


def test_what_an_order_leaves_out_follows_the_event_told_before_it():
    assert complete_order([3, 1], [0, 1, 2, 3, 4]) == [0, 3, 4, 1, 2]


def test_a_name_that_the_model_gives_with_an_article_and_a_place_that_it_inflects_are_found(peer, purse):
    def react(call):
        answer = call.answer()
        if call.kind == "read":
            for person in answer["people"]:
                person["called"] = [f"the {person['name']}"]
            answer["scenes"][0]["place"] = "the cottage's door"
        return answer

    peer.react = react
    book = emplot.Text(f"{purse.read_text('utf-8')}\nSo ends the tale of the Anna and the Peter.\n", "en")
    plot = emplot.analyze(book, emplot.Settings(llm="openai:sage"))
    assert (plot.warnings, [place.name for place in plot.places]) == ((), ["the cottage's door"])
