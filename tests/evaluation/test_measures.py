"""The arithmetic of the measures, on records small enough to work out by hand."""

import json

import pytest

from evaluation.datasets.books import NOBODY, Labels
from evaluation.labelling.verdicts import digest
from evaluation.measures import (
    agreement,
    cast,
    chronology,
    coreference,
    doubts,
    events,
    judged,
    links,
    llm,
    one_go,
    people,
    places,
    pronouns,
    relations,
    scenes,
    speakers,
    speech,
)
from evaluation.measures.floors import floor_plot
from evaluation.measures.metrics import Score, macro_f1, span_at, table
from evaluation.measures.runner import Runner


def span(start, end, **fields):
    return {"start": start, "end": end, **fields}


def spans_of(text, **characters):
    """A mention for each of the text's words that is given a character."""
    found, start = [], 0
    for word in text.split(" "):
        if word in characters:
            found.append(span(start, start + len(word), character=characters[word], kind="name"))
        start += len(word) + 1
    return found


def character(name, *aliases, gender="female"):
    return {"id": name.lower(), "name": name, "aliases": list(aliases), "gender": gender, "narrator": False}


def graph(starts, edges, turning=(), kind="causal"):
    found = [span(start, start + 10, id=f"e{i}", order=i, turning=i in turning) for i, start in enumerate(starts)]
    return {"events": found, "links": [{"cause": f"e{a}", "effect": f"e{b}", "kind": kind} for a, b in edges]}


def reference(starts, edges, turning=()):
    labelled = [{"spans": [[start, start + 10]], "turning": i in turning} for i, start in enumerate(starts)]
    return {"events": labelled, "edges": edges}


def test_a_table_has_the_rows_and_cases_of_its_first_column():
    rows = table("de", emplot={"a": Score(0.5, 8), "b": Score(1, 2)}, floor={"a": Score(0.25, 9)})
    assert rows == {"de a": {"cases": 8, "emplot": 0.5, "floor": 0.25}, "de b": {"cases": 2, "emplot": 1.0}}


def test_macro_f1_weighs_a_rare_class_like_a_common_one():
    assert macro_f1([("a", "a")] * 3 + [("b", "a")]) == (pytest.approx((6 / 7 + 0) / 2), 4)


def test_a_span_holds_its_start_but_not_its_end():
    assert [bool(span_at([span(2, 4)], offset)) for offset in (1, 2, 3, 4)] == [False, True, True, False]


def test_a_found_boundary_counts_once_and_only_within_fifty_words():
    gold = {"text": "a " * 400, "scenes": [{"start": 2 * word} for word in (0, 100, 120, 300)]}
    plot = {"scenes": [{"start": 2 * word} for word in (0, 110, 351)]}
    assert scenes.boundary_f1([(gold, plot)]) == (2 / 5, 3)


def test_speech_is_scored_by_words_and_by_kind():
    plot = {"text": "a b c d", "speech": [span(0, 3, kind="direct"), span(6, 7, kind="reported")]}
    gold = {"speech": [span(2, 5, kind="direct"), span(6, 7, kind="indirect")]}
    assert speech.word_f1([(gold, plot)], ["direct", "indirect"]) == {"direct": (0.5, 2), "indirect": (0, 1)}


def test_b_cubed_leaves_a_missed_mention_alone_and_skips_plurals():
    text = "Ann she Bob he they"
    mentions = spans_of(text, Ann=1, she=1, Bob=2, he=2, they=3)
    gold = {"text": text, "mentions": [x | {"entity": x["character"], "type": "PER"} for x in mentions]}
    plot = {"mentions": spans_of(text, Ann="ann", she="ann", Bob="ann")}
    precision, recall = (2 / 3 + 2 / 3 + 1 / 3 + 1) / 4, (1 + 1 + 1 / 2 + 1 / 2) / 4
    assert coreference.b_cubed([(gold, plot)]) == (pytest.approx(2 * precision * recall / (precision + recall)), 4)


def test_a_person_who_stands_twice_in_the_cast_is_not_found_once():
    ann, bob = character("Ann", "Miss Lee", gender="F"), character("Bob", gender="M")
    gold = {"characters": [person | {"category": "major"} for person in (ann, bob)]}
    plot = {"characters": [character("Ann"), character("Miss Lee"), character("Bob")]}
    assert cast.cast_scores([(gold, plot)]) == {"found once": (0.5, 2), "gender": (0.5, 2)}


def test_one_character_cannot_be_right_for_two_speakers():
    gold = {"quotes": [span(i, i + 1, kind="direct", speaker=name) for i, name in enumerate("AABB")]}
    plot = {"speech": [span(0, 3, kind="direct", speaker="x"), span(3, 4, kind="direct", speaker="y")]}
    assert speakers.accuracy_by_pairing([(gold, plot)]) == (0.75, 4)


def test_a_pronoun_can_be_wrong_missed_or_given_to_nobody():
    text = "Ann Bob she her he it him"
    referents = {0: "Ann", 4: "Bob", 8: "Ann", 12: "Ann", 16: "Bob", 19: NOBODY, 22: "Bob"}
    plot = {"mentions": spans_of(text, Ann="a", Bob="b", she="a", he="a", it="b")}
    scores = pronouns.pronoun_scores([(Labels("", text, "en", referents), plot)])
    assert scores == {"precision": (1 / 3, 3), "recall": (1 / 4, 4)}


def split_cast():
    """Ann's married name is a second character, and she is taken for the teller of Bob's letter."""
    text = " ".join(["Ann"] * 30 + ["Lee"] * 20 + ["Bob"] * 50)
    labels = Labels(
        "",
        text,
        "en",
        names={"Ann": "Ann", "Lee": "Ann", "Bob": "Bob"},
        people={"Ann": {"lead": True}, "Bob": {"lead": False}},
        tellings=[(0, len(text), 1, "Ann"), (200, 300, 2, "Bob")],
        present=[(0, ["Ann"])],
    )
    plot = {
        "text": text,
        "characters": [character("Ann"), character("Lee"), character("Bob")],
        "mentions": spans_of(text, Ann="ann", Lee="lee", Bob="bob"),
        "tellings": [span(0, len(text), level=1, teller="ann")],
        "scenes": [span(0, len(text), present=["ann", "bob"])],
    }
    return labels, plot


def test_people_who_are_split_are_not_whole_and_each_telling_counts_once():
    scores = people.people_scores([split_cast()])
    assert scores == {"leads": (0, 1), "cast": (0.5, 2), "tellers": (0.5, 2), "presence": (2 / 3, 1)}


def test_answering_a_doubt_mends_a_split_person():
    questions = [{"kind": "same", "character": "ann", "other": other} for other in ("bob", "lee")]
    scores = doubts.doubt_scores([split_cast()], lambda plot: questions)
    assert (scores["first five"], scores["cast mended"], scores["tellers mended"]) == ((0.5, 2), (1, 1), (0, 1))


def test_links_count_only_between_judged_pairs_and_distant_ones_apart():
    gold = {"edges": [[0, 1], [0, 2]], "judged": [[0, 1], [0, 2], [1, 2]]}
    assert links.link_scores([(gold, {(0, 1), (1, 2), (0, 3)})]) == {"all": (0.5, 2), "distant": (0, 1)}


def test_a_mere_sequence_claims_no_cause():
    assert links.claimed_links(graph([0, 20], [(0, 1)], kind="sequence")) == set()


def test_a_link_to_an_event_outside_the_reference_is_wrong():
    pair = reference([0, 20, 40], [[0, 1], [1, 2]]), graph([0, 20, 90], [(0, 1), (1, 2)])
    assert events.story_scores([pair]) == {"key events": (2 / 3, 3), "links": (0.5, 2)}


def test_a_cause_is_found_over_two_links_but_not_over_three():
    gold = reference([0, 40, 60, 200], [[0, 1], [0, 2]], turning=[1, 3])
    plot = graph([0, 20, 40, 60], [(0, 1), (1, 2), (2, 3)], turning=[1])
    scores = events.novel_scores([(gold, plot)])
    assert scores == {
        "key events": (0.75, 4),
        "turning points": (0.5, 2),
        "own turning points": (0, 1),
        "causes": (0.5, 2),
    }


def test_the_order_told_gets_one_half_and_the_true_order_one():
    true = [1, 2, 0]
    assert chronology.order_scores([list(enumerate(true))])["order"] == (0.5, 3)
    assert chronology.order_scores([list(zip(true, true, strict=True))])["order"] == (1, 3)


def test_flashbacks_are_scored_at_the_labelled_points():
    gold = {"probes": [{"at": offset, "earlier": offset < 20} for offset in (0, 10, 20, 30)]}
    assert chronology.probe_scores([(gold, {"flashbacks": [span(5, 35)]})]) == {"flashbacks": (0.4, 2)}


def test_a_place_needs_a_labelled_word_that_is_no_article():
    gold = {"probes": [{"at": 0, "place": ["the garden"]}, {"at": 0, "place": ["Hall"]}, {"at": 0, "place": []}]}
    plot = {"places": [{"id": "p", "name": "the hall"}], "scenes": [span(0, 9, place="p")]}
    assert places.place_scores([(gold, plot)]) == {"place": (0.5, 2)}


def test_a_relation_of_parent_has_a_direction_and_one_of_siblings_has_none():
    names = ["Ann", "Bob", "Cy"]
    gold = {
        "text": "Ann Bob Cy",
        "narrator": None,
        "characters": [{"name": name, "names": [name]} for name in names],
        "relations": [["Ann", "parent", "Bob"], ["Bob", "sibling", "Cy"]],
    }
    plot = {
        "characters": list(map(character, names)),
        "mentions": spans_of(gold["text"], Ann="ann", Bob="bob", Cy="cy"),
        "relations": [span(0, 9, a="bob", b="ann", kind="parent"), span(0, 9, a="cy", b="bob", kind="sibling")],
    }
    assert relations.relation_scores([(gold, plot)]) == {"relations": (0.5, 2)}


def test_two_labellings_are_compared_on_the_events_that_they_share():
    first, second = reference([0, 20, 40], [[0, 1], [1, 2]]), reference([20, 40], [[0, 1]])
    assert agreement.graph_agreement([(first, second)]) == {"key events": (0.8, 3), "links": (1, 1)}


def test_verdicts_are_counted_by_language_and_sample():
    scores = judged.verdict_scores([("en", "causal", "yes"), ("en", "causal", "no"), ("de", "causal", "no")])
    assert scores == {"de causal yes": (0, 1), "en causal yes": (0.5, 2)}


def test_a_verdict_no_longer_holds_for_a_reworded_event_or_a_link_of_another_kind():
    plot = graph([0, 20], [(0, 1)], kind="possible")
    plot["events"] = [event | {"text": "Ann left."} for event in plot["events"]]
    items = [{"event": [0, 10], "wording": digest(wording)} for wording in ("Ann left.", "She left.")]
    items += [{"link": [[0, 10], [20, 30]], "sample": kind} for kind in ("possible", "causal")]
    assert [judged.has_graph_item(plot, item) for item in items] == [True, False, True, False]


def test_a_story_counts_once_in_a_win_rate_and_a_tie_as_a_half():
    points = [("1", "1"), ("0.5", "0")]
    rates = one_go.win_rates({"dimension": "accuracy", "shown_first": a, "shown_second": b} for a, b in points)
    assert rates["accuracy"]["at least"] < rates["accuracy"]["win rate"] == 0.625 < rates["accuracy"]["at most"]


def test_a_stored_result_keeps_what_the_measures_read_and_no_wording():
    plot = graph([0, 20], [(0, 1)])
    worded = plot | {"events": [event | {"text": "Ann left."} for event in plot["events"]]}
    assert llm.unpack(llm.pack(worded, llm.GRAPH_FIELDS)) == plot


def test_the_floor_finds_names_quotations_and_their_speakers():
    text = 'So Ann saw Mr. Lee. "Go," said Ann, and she sat.\n\n"No," said Mr. Lee, and he left.\n\n"Do go."'
    plot = floor_plot(text, "en", events=1)
    assert {x["name"]: x["gender"] for x in plot["characters"]} == {"Ann": "female", "Mr. Lee": "male"}
    said = [(text[x["start"] : x["end"]], x["speaker"]) for x in plot["speech"]]
    assert said[:2] == [('"Go,"', "Ann"), ('"No,"', "Lee")]
    assert len(said) == 3
    assert len(plot["events"]) == 1


def test_a_result_is_reused_only_if_it_has_the_graph_that_is_needed(tmp_path, monkeypatch):
    calls = []

    def analyze(runner, _, sources, __, target, *flags):
        calls.append(target.name)
        events = flags[flags.index("--events") + 1] if "--events" in flags else None
        for source in sources.iterdir():
            settings = {"causal": "--causal" in flags, "events": events}
            (target / source.stem).mkdir(parents=True)
            plot = {"text": source.read_text(), "provenance": {"settings": settings}}
            (target / source.stem / "plot.json").write_text(json.dumps(plot))

    monkeypatch.setattr(Runner, "call", analyze)
    runner, books = Runner(tmp_path), [{"text": "One.", "lang": "en"}, {"text": "Eins", "lang": "de"}]
    assert [plot["text"] for _, plot in runner.analyze("first", books, events=5)] == ["One.", "Eins"]
    runner.analyze("same", books, events=5)
    runner.analyze("cast", books, causal=False)
    runner.analyze("more", books[:1], events=6)
    assert calls == ["first-en", "first-de", "more-en"]
