"""A correction changes only what it touches."""

import pytest

import emplot
from benchmarks.correcting import changes_between, correct
from emplot.world.places.clustering import with_new_owners
from tests.analysis.test_stage_memo import ADDED, MERGED, RENAMED, REWORDED
from tests.causality.edits.reading import tells


@pytest.mark.parametrize("example", ["english_example", "german_example"])
def test_no_correction_of_the_story_changes_the_events_or_their_links(example, request, tmp_path, caplog):
    steps = {x.name: x.changes for x in correct(request.getfixturevalue(example), tmp_path) if x.kind != "graph"}
    assert (len(steps) >= 10, caplog.messages) == (True, [])
    assert {(x.events, x.reranked, x.links, x.episodes) for x in steps.values()} == {(0, 0, 0, 0)}
    assert {name for name, x in steps.items() if x.reordered} <= {"a tale and its teller"}
    assert steps["the speaker of a main event"].reworded
    assert not any(steps[name].reworded for name in ("a place", "a relation", "move a scene's boundary"))


def test_a_new_boundary_or_speaker_leaves_the_other_scenes_alone(english_example, english_plot, corrected):
    def scenes(plot):
        names = {place.id: place.name for place in plot.places}
        return {(x.start, x.end): (names.get(x.place), frozenset(x.present)) for x in plot.scenes}

    cast = '[[passage]]\nwords = "I want my forty pounds"\nspeaker = "Alice"\n'
    plot = emplot.analyze(english_example, corrected(cast, '[[boundary]]\npassage = "Afterwards she fetched a pot"\n'))
    before, after, said = scenes(english_plot), scenes(plot), plot.text.index("I want my forty")
    assert [start <= said < end for start, end in list(before)[:-1] if before[start, end] != after[start, end]] == [
        True
    ]
    assert [place for place, _ in after.values()][-2:] == [list(before.values())[-1][0]] * 2


@pytest.mark.parametrize(
    ("language", "name", "new", "expected"),
    [
        ("en", "Laura's room", "Miss Holt", "Miss Holt's room"),
        ("en", "Laura's room", "the lady who tells it", "Laura's room"),
        ("en", "Laurasia", "Miss Holt", "Laurasia"),
        ("de", "Lauras Zimmer", "Agnes", "Agnes’ Zimmer"),
    ],
)
def test_a_place_follows_its_owner_s_name(language, name, new, expected):
    assert with_new_owners([emplot.Place("room", name)], {"Laura": new}, language) == (emplot.Place("room", expected),)


def test_a_new_name_is_in_the_events_the_episodes_and_the_reasons(english_example, english_plot, corrected):
    def wordings(plot):
        reasons = (link.reason for link in plot.pruned)
        return [*(event.text for event in plot.events), *(episode.title for episode in plot.episodes), *reasons]

    plot = emplot.analyze(english_example, corrected(RENAMED))
    assert "Mattie" in " ".join(wordings(plot))
    assert [words.replace("Mattie", "Martha") for words in wordings(plot)] == wordings(english_plot)
    assert all(any(x.reason.endswith(event.text) for event in plot.events) for x in plot.pruned if ": " in x.reason)


def test_a_speaker_whom_a_reader_has_named_is_not_doubted(corrected):
    text = emplot.Text('Peter met Anna at the inn.\n\n"Anna has stolen the purse," said a voice.', "en")
    plot = emplot.analyze(text, corrected('[[passage]]\nwords = "has stolen"\nspeaker = "Anna"\n', events=9))
    assert [(x.text, x.agent) for x in tells(plot, "stolen")] == [("Anna: “Anna has stolen the purse”", "anna")]


def test_nor_is_a_teller(corrected):
    text = emplot.Text("Peter met Anna at the inn. Anna wept.\n\nI was born poor, and I stole the purse.", "en")
    tale = '[[passage]]\nwords = "I was born"\nuntil = "the purse"\nteller = "Peter"\n'
    [event] = tells(emplot.analyze(text, corrected(tale, events=9)), "I was born")
    assert event.text.startswith("Peter: ")


def test_nor_is_a_pronoun_whose_person_was_last_named_long_before(english_example, corrected):
    cast = '[[passage]]\nwords = "[She] fell asleep on a packing case"\nmention = "Alice"\n'
    [event] = tells(emplot.analyze(english_example, corrected(cast)), "fell asleep")
    assert ("Alice" in event.text, event.agent) == (True, "alice")


def test_an_edit_of_one_event_leaves_the_others_alone(english_example, english_plot, corrected):
    before = emplot.analyze(english_example, corrected(edits=ADDED))
    assert changes_between(english_plot, before).episodes == 1
    assert any(
        link.step == "why" and tells(before, "black eye")[0].id in (link.cause, link.effect) for link in before.links
    )
    find = before.text[before.events[2].start : before.events[2].end].replace('"', "")
    edits = ADDED.replace("showed a black eye", "was hurt") + REWORDED.replace("she gave him her own red scarf", find)
    after = emplot.analyze(english_example, corrected(RENAMED + MERGED, edits))
    changes = changes_between(before, after)
    assert (changes.events, changes.reranked, changes.reordered, changes.links, changes.episodes) == (0, 0, 0, 0, 0)
    assert {
        (a.stac, a.index) == (b.stac, b.index)
        for a, b in zip(before.events, after.events, strict=True)
        if b.origin != "user"
    } == {True}
