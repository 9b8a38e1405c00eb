"""Edits of places, times, flashbacks, relations, warmth and story order, in a world whose every value is known."""

import json
from dataclasses import replace

import pytest

import emplot
from emplot.analysis import stages
from emplot.causality.edits.anchors import AnchoredEdits
from emplot.causality.edits.file import read_edits
from emplot.causality.edits.world import edit_world
from emplot.narrative.stages import read_story
from tests.causality.edits.reading import tells

FERRY, DEBT, STOKE, FOG, NOON = "wet evening in March", "sold her cow", "silver spoons", "thick fog", "leather purse"
SCARF, TEA, REACHED = "her own red scarf", "Alice made tea", "I reached Stoke"


def entry(table, **fields):
    return f"[[{table}]]\n" + "".join(f"{key.rstrip('_')} = {json.dumps(value)}\n" for key, value in fields.items())


def span(story, first, last=None):
    content, last = story.text.content, last or first
    return emplot.Span(content.index(first), content.index(last) + len(last))


def wording(story, some):
    return story.text.content[some.start : some.end]


@pytest.fixture(scope="module")
def story(english_example):
    """A scene a chapter: at the ferry, the cottage, Stoke, the landing and the cottage. Owen's tale is a flashback."""
    story = read_story(stages.load_book(english_example, emplot.Settings())[0])
    starts = [0, *(chapter.start for chapter in story.text.chapters[1:]), len(story.text.content)]
    where = ("ferry", "cottage", "stoke", "landing", "cottage")
    scenes = [emplot.Scene(starts[n], starts[n + 1], ("daniel", "martha"), place=where[n]) for n in range(5)]
    quarrel = emplot.Interaction(("daniel", "martha"), talk=0.2, warmth=-0.3)
    scenes[1] = replace(scenes[1], time="on a Monday", interactions=(quarrel,))
    names = {"martha": ("Martha", "Miss Quill"), "daniel": ("Daniel",), "crane": ("Mr. Crane",), "owen": ("Owen",)}
    return replace(
        story,
        characters=tuple(emplot.Character(key, name, tuple(aliases)) for key, (name, *aliases) in names.items()),
        scenes=tuple(scenes),
        places=(
            emplot.Place("ferry", "the ferry"),
            emplot.Place("cottage", "the cottage", ("the kitchen",)),
            emplot.Place("stoke", "Stoke"),
            emplot.Place("landing", "the landing"),
        ),
        flashbacks=(span(story, REACHED, "The rest is interest."),),
        relations=(
            emplot.Relation(0, starts[-1], "daniel", "martha", "sibling", span(story, "her brother Daniel")),
            emplot.Relation(starts[1], starts[-1], "crane", "daniel", "enemy", span(story, "struck him in the face")),
            emplot.Relation(starts[4], starts[-1], "martha", "owen", "employer", span(story, "Owen hired Martha")),
        ),
    )


@pytest.fixture
def edited(story, tmp_path):
    """The story after these edits. They may change only the named fields, and give only the warnings asked for."""

    def apply(changing, *entries, warnings=()):
        (tmp_path / "edits.toml").write_text("".join(entries), "utf-8")
        new, given = edit_world(story, AnchoredEdits(world=read_edits(tmp_path / "edits.toml").world))
        assert all(words in warning for words, warning in zip(warnings, given, strict=True))
        fields = ("scenes", "places", "flashbacks", "relations")
        assert [name for name in fields if getattr(new, name) != getattr(story, name)] == changing.split()
        return new

    return apply


def places(story):
    names = {place.id: place.name for place in story.places}
    return [scene.place and names[scene.place] for scene in story.scenes]


def test_a_scene_moves_to_a_known_place_by_any_of_its_names_or_to_a_new_one_or_to_none(edited):
    new = edited(
        "scenes places",
        entry("scene", passage=FOG, place="Kitchen"),
        entry("scene", passage=STOKE, place="the rectory"),
        entry("scene", passage=FERRY, place=""),
    )
    assert places(new) == [None, "the cottage", "the rectory", "the cottage", "the cottage"]
    assert [place.id for place in new.places] == ["cottage", "rectory"]


def test_several_scenes_get_one_place(edited):
    new = edited("scenes places", entry("scene", passage=DEBT, until=FOG, place="Stoke"))
    assert places(new) == ["the ferry", "Stoke", "Stoke", "Stoke", "the cottage"]


def test_a_gap_is_set_and_a_time_cleared_and_nothing_else_changes(edited, story):
    new = edited("scenes", entry("scene", passage=DEBT, gap="Twelve years", time=""))
    assert new.scenes == (story.scenes[0], replace(story.scenes[1], gap="Twelve years", time=None), *story.scenes[2:])


def test_a_renamed_place_keeps_its_id_and_its_old_name_as_an_alias(edited):
    new = edited("places", entry("place", name="cottage", rename="the kitchen"))
    assert new.places[1] == emplot.Place("cottage", "the kitchen", ("the cottage",))


def test_a_place_is_merged_into_another_or_dropped(edited):
    new = edited(
        "scenes places",
        entry("place", passage=FOG, rename="the ferry"),
        entry("place", name="Stoke", drop=True),
        entry("place", name="the mill", drop=True),
    )
    assert places(new) == ["the ferry", "the cottage", None, "the ferry", "the cottage"]
    assert new.places[0].aliases == ("the landing",)


def test_each_edit_sees_what_those_above_it_did(edited):
    moves = (entry("scene", passage=words, place="Stoke") for words in (FERRY, FOG))
    new = edited("scenes places", next(moves), entry("place", name="Stoke", drop=True), next(moves))
    assert places(new) == [None, "the cottage", None, "Stoke", "the cottage"]


def test_a_flashback_is_added_in_whole_sentences_and_another_dropped(edited):
    new = edited(
        "flashbacks",
        entry("flashback", passage="borrowed forty pounds from", until="whole sum"),
        entry("flashback", passage="spent the whole sum", until="first flood"),
        entry("flashback", passage="learned the trade", drop=True),
    )
    [told] = [wording(new, flashback) for flashback in new.flashbacks]
    assert told.startswith("Daniel, who wanted to help") and told.endswith("out to sea.")


def test_a_part_of_a_flashback_is_dropped(edited):
    new = edited("flashbacks", entry("flashback", passage="owe you sixpence", until="is interest", drop=True))
    assert [wording(new, flashback).strip()[-15:] for flashback in new.flashbacks] == ["my own foundry."]


def test_a_new_relation_has_its_passage_and_leaves_the_others_alone(edited, story):
    new = edited("relations", entry("relation", a="Miss Quill", b="owen", kind="friend", passage="recognised him"))
    *others, added = new.relations
    assert (tuple(others), added.a, added.b, added.origin) == (story.relations, "martha", "owen", "user")
    assert (wording(new, added), wording(new, added.evidence)[:13]) == (story.text.content, "Martha stared")


def test_a_bounded_relation_keeps_its_other_end_and_its_passage(edited, story):
    new = edited("relations", entry("relation", a="Daniel", b="Mr. Crane", kind="enemy", until="left in a rage"))
    old, bounded = story.relations[1], new.relations[1]
    assert (bounded.start, bounded.evidence) == (old.start, old.evidence)
    assert wording(new, bounded).endswith("He left in a rage.")


def test_a_relation_is_turned_round_and_another_dropped(edited):
    new = edited(
        "relations",
        entry("relation", a="Owen", b="Martha", kind="employer", from_="Owen hired"),
        entry("relation", a="Martha", b="Daniel", drop=True),
        entry("relation", a="Daniel", b="Mr. Crane", kind="friend", drop=True),
    )
    assert [(x.a, x.kind, x.b) for x in new.relations] == [("crane", "enemy", "daniel"), ("owen", "employer", "martha")]
    assert wording(new, new.relations[1]).startswith("In the spring")


def test_a_relation_may_hold_twice(edited):
    friends = {"a": "Owen", "b": "Martha", "kind": "friend"}
    new = edited("relations", entry("relation", **friends, until=SCARF), entry("relation", **friends, from_=NOON))
    assert [x.kind for x in new.relations[3:]] == ["friend", "friend"]


def test_a_warmth_is_set_or_dropped_and_makes_nobody_present(edited, story):
    new = edited(
        "scenes",
        entry("warmth", a="Martha", b="Daniel", passage=DEBT, drop=True),
        entry("warmth", a="Owen", b="Martha", passage=FOG, value=1),
    )
    assert new.scenes[1].interactions == (emplot.Interaction(("daniel", "martha"), talk=0.2),)
    assert new.scenes[3] == replace(story.scenes[3], interactions=(emplot.Interaction(("martha", "owen"), warmth=1),))


def test_over_several_scenes_a_warmth_is_set_only_where_the_two_meet(edited):
    stretch = {"passage": DEBT, "until": FOG, "value": 0.5}
    new = edited("scenes", *(entry("warmth", a="Martha", b=other, **stretch) for other in ("Daniel", "Owen")))
    assert [[x.warmth for x in scene.interactions] for scene in new.scenes] == [[], [0.5], [0.5], [0.5], []]


@pytest.mark.parametrize(
    ("edit", "warning"),
    [
        (entry("scene", passage="forty pounds", place="a bank"), "passages have the words 'forty pounds'"),
        (entry("scene", passage="a dragon", time="noon"), "no passages have the words"),
        (entry("flashback", passage=FOG, until=DEBT), "its `until` stands before its `passage`"),
        (entry("place", name="Atlantis", rename="Stoke"), "no place is called 'Atlantis'"),
        (entry("place", name="Stoek", drop=True), "no place is called 'Stoek'"),
        (entry("relation", a="Martha", b="Napoleon", kind="enemy"), "no character is called 'Napoleon'"),
        (entry("relation", a="Martha", b="Miss Quill", kind="kin"), "are one character"),
        (entry("relation", a="Martha", b="Owen", kind="kin", from_=FOG, until=DEBT), "stands before its `from`"),
    ],
)
def test_an_edit_that_does_not_fit_changes_nothing_and_says_why(edited, edit, warning):
    edited("", edit, warnings=[warning])


def in_story_order(plot, *passages):
    return sorted(passages, key=lambda words: tells(plot, words)[0].order)


def test_an_event_is_moved_in_story_time_whichever_events_a_rerun_chooses(run):
    unlinked = entry("link", cause=TEA, effect=REACHED, drop=True)
    edits = entry("order", find=REACHED, after=SCARF) + unlinked
    plot = run([SCARF, DEBT, TEA, REACHED], edits=edits)
    assert ([event.order for event in plot.events], plot.warnings) == ([0, 2, 3, 1], ())
    plot = run([FERRY, SCARF, TEA, REACHED, FOG], edits=edits)
    assert in_story_order(plot, FERRY, SCARF, TEA, FOG, REACHED) == [FERRY, SCARF, REACHED, TEA, FOG]


def test_a_stretch_of_events_is_moved_and_a_link_that_now_runs_backwards_is_warned_of(run):
    before = run([SCARF, DEBT, TEA, FOG])
    plot = run([SCARF, DEBT, TEA, FOG], edits=entry("order", find=STOKE, until=FOG, first=True))
    assert (in_story_order(plot, SCARF, DEBT, TEA, FOG), plot.links) == ([TEA, FOG, SCARF, DEBT], before.links)
    [warning] = plot.warnings
    assert "line 1: '“Alice made tea" in warning and "before its cause '“Martha sold" in warning


def test_the_words_of_a_move_stay_tied_to_their_passage_when_the_event_is_reworded(run):
    run([SCARF, DEBT], edits=entry("event", find=DEBT, text="The beast went to market."))
    move = entry("order", find="The beast went", first=True)
    plot = run([SCARF, DEBT], edits=move)
    assert in_story_order(plot, SCARF, DEBT) == [DEBT, SCARF]


def test_a_move_holds_when_its_events_are_not_chosen_again(run):
    move = entry("order", find=REACHED, after=SCARF)
    run([SCARF, TEA, REACHED], edits=move)
    plot = run([TEA], edits=move)
    assert (in_story_order(plot, SCARF, TEA, REACHED), plot.warnings) == ([SCARF, REACHED, TEA], ())
    assert [event.origin for event in plot.events] == ["user", "local", "user"]


def test_a_move_of_a_dropped_event_is_left_out(run):
    plot = run([SCARF, DEBT, TEA], edits=entry("event", find=TEA, drop=True) + entry("order", find=TEA, first=True))
    assert [event.order for event in plot.events] == [0, 1]
    assert "no event tells the passage 'Alice made tea'" in plot.warnings[0]


def test_the_world_is_edited_without_a_causal_graph(run):
    edits = entry("scene", passage=TEA, place="Alice's room") + entry("order", find=TEA, last=True)
    plot = run([], "--no-causal", edits=edits)
    assert (places(plot).count("Alice's room"), plot.events, plot.warnings) == (1, (), ())
