"""Each correction of the cast, from what the page sends to the new result."""

from dataclasses import replace

import pytest

import emplot
from emplot.editing.corrections.doubts import doubt_key
from emplot.model.errors import InputError


def meant(desk, words):
    mention = desk.holding(words, desk.plot.mentions)
    return mention and mention.character


def test_a_merge_and_a_split_that_takes_it_back(quiet_desk):
    desk = quiet_desk
    desk.correct("Merge", who="alice", into="martha")
    assert meant(desk, "[Alice] made tea") == "martha"
    desk.correct("Split", who="martha", aliases=["Alice", "Alice Penn"])
    assert meant(desk, "[Alice] made tea") == "alice"
    assert "same_as" not in desk.text("cast.toml").partition("[martha]")[2]


def test_a_name_goes_to_someone_new_and_then_to_a_known_character(quiet_desk):
    desk = quiet_desk
    desk.correct("Split", who="martha", aliases=["Miss Quill"])
    assert meant(desk, "signed this, [Miss Quill]") == desk.who("Miss Quill").id != "martha"
    desk.correct("Split", who="mr-crane", aliases=["the miller"], to="daniel")
    assert meant(desk, "[The miller] had a black eye") == "daniel"


def test_a_merged_character_is_split_off_into_a_third_who_stays_apart(quiet_desk):
    desk = quiet_desk
    desk.correct("Merge", who="constable", into="owen")
    desk.correct("Split", who="owen", aliases=["the constable"], to="alice")
    assert (desk.who("the constable").id, desk.who("Alice").id) == ("alice", "alice")


def test_taking_a_merged_character_s_name_by_hand_does_not_merge_the_taker(desk):
    desk.write("cast.toml", '[constable]\nsame_as = "owen"\n\n[alice]\naliases = ["the constable"]\n')
    desk.update()
    assert (desk.who("the constable").id, desk.who("Alice").id) == ("alice", "alice")


def test_a_renamed_character_can_be_corrected_further(quiet_desk):
    desk = quiet_desk
    desk.correct("Rename", who="owen", name='  Master\n"Reed" ')
    desk.correct("SetGender", who="owen", gender="unknown")
    desk.correct("Merge", who="alice", into="owen")
    assert (desk.who("Alice").name, desk.who("Alice").id) == ('Master "Reed"', "owen")


def test_dropping_a_character_drops_those_who_were_merged_into_it(quiet_desk):
    desk = quiet_desk
    desk.correct("Merge", who="alice", into="owen")
    desk.correct("DropCharacter", who="owen")
    assert not desk.who("Alice") and not desk.who("Owen")


def test_words_of_the_book_become_a_character(quiet_desk):
    desk = quiet_desk
    desk.correct("AddCharacter", passage=desk.at("and under the fares on [the board]"))
    assert meant(desk, "before [the board] on which") == desk.who("the board").id


def test_a_mention_is_corrected_twice_with_one_entry(quiet_desk):
    desk, words = quiet_desk, "the boat and counted the money; [he] mended"
    desk.correct("SetMention", passage=desk.at(words), who="owen")
    assert meant(desk, words) == "owen"
    desk.correct("SetMention", passage=desk.at(words), who=None)
    assert meant(desk, words) is None
    assert desk.text("cast.toml").count("\n[[passage]]") == 1


def test_a_speaker(quiet_desk):
    desk, words = quiet_desk, "Then you should have started sooner"
    desk.correct("SetSpeaker", passage=desk.at(words), who="daniel")
    assert desk.holding(words, desk.plot.speech).speaker == "daniel"
    with pytest.raises(InputError, match="no direct speech"):
        desk.send("SetSpeaker", passage=desk.at("Martha sold her cow"), who="daniel")


def test_a_tale_and_then_another_teller_for_it_and_for_the_book(quiet_desk):
    desk = quiet_desk
    span = emplot.Span(desk.span("Twelve years passed").start, desk.span("out to sea").end)
    desk.correct("MarkTale", passage=desk.at(span), who="alice")
    assert emplot.Telling(span.start, span.end, 2, "alice") in desk.plot.tellings
    desk.correct("SetTeller", passage=desk.at(span), level=2, who="daniel")
    desk.correct("SetTeller", passage=desk.at(desk.plot.tellings[0]), level=1, who="owen")
    assert [telling.teller for telling in desk.plot.tellings] == ["owen", "daniel"]


def test_the_narrator_changes_hands(quiet_desk):
    for who in ("owen", "alice"):
        plot = quiet_desk.correct("SetNarrator", who=who)
        assert [character.id for character in plot.characters if character.narrator] == [who]


def test_presence_is_set_and_taken_back_in_one_scene_alone(quiet_desk):
    desk = quiet_desk
    before = [scene.present for scene in desk.plot.scenes]
    scene = desk.at(desk.plot.scenes[0])
    plot = desk.correct("SetPresence", scene=scene, who="alice", there=True)
    assert [set(x.present) - set(old) for x, old in zip(plot.scenes, before, strict=True)][:2] == [{"alice"}, set()]
    plot = desk.correct("SetPresence", scene=scene, who="alice", there=False)
    assert [set(scene.present) for scene in plot.scenes] == list(map(set, before))


@pytest.mark.parametrize(
    ("kind", "about", "yes", "line"),
    [
        ("same", {"other": "alice"}, True, 'same_as = "owen"'),
        ("same", {"other": "alice"}, False, None),
        ("alias", {"alias": "the boy"}, False, 'name = "the boy"'),
        ("alias", {"alias": "the boy"}, True, None),
        ("teller", {}, True, 'teller = "owen"'),
        ("teller", {}, False, 'teller = "nobody"'),
    ],
)
def test_an_answer_is_remembered_and_changes_the_file_where_it_must(desk, kind, about, yes, line):
    before, doubt = desk.text("cast.toml"), emplot.Doubt(0, 20, kind, "owen", **about)
    desk.plot = replace(desk.plot, doubts=(doubt,))
    desk.send("Answer", question=doubt_key(doubt), yes=yes)
    assert [step.answers for step in desk.history.done] == [doubt_key(doubt)]
    assert f"\n{line}\n" in desk.text("cast.toml") if line else desk.text("cast.toml") == before


@pytest.mark.parametrize(
    ("do", "fields", "cause"),
    [
        ("Merge", {"who": "owen", "into": "owen"}, "two different"),
        ("Merge", {"who": "owen", "into": "hamlet"}, "no longer"),
        ("Rename", {"who": "owen", "name": " … "}, "Type a name"),
        ("Rename", {"who": "owen", "name": "alice"}, "merge them"),
        ("Split", {"who": "owen", "aliases": []}, "Choose the names"),
        ("SetGender", {"who": "owen", "gender": "male"}, "already"),
        ("SetMention", {"passage": {"start": 5, "end": 10**9}, "who": "owen"}, "no longer"),
    ],
)
def test_a_correction_that_makes_no_sense_says_why_and_changes_nothing(desk, files_in, do, fields, cause):
    before = files_in(desk.folder)
    with pytest.raises(InputError, match=cause):
        desk.send(do, **fields)
    assert files_in(desk.folder) == before


def test_offsets_are_those_of_the_page_after_letters_that_count_twice(tmp_path, desk_for, fable):
    story = fable(tmp_path / "fable.txt").read_text(encoding="utf-8").replace("cottage", "🏠🏠🏠🏠🏠🏠 cottage")
    emplot.save(emplot.analyze(emplot.Text(story, "en")), tmp_path / "fable")
    desk = desk_for(tmp_path / "fable")
    desk.correct("SetMention", passage=desk.at("So [Anna] ran"), who="peter")
    assert meant(desk, "So [Anna] ran") == "peter"
