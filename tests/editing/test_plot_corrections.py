"""Each correction of events, links, scenes and the world, from what the page sends to the new result."""

import pytest

import emplot
from emplot.model.errors import InputError

SCARF, PAYS = "she gave him her own red scarf", "counted forty pounds onto the table"


def event_at(desk, words):
    return desk.holding(words, desk.plot.events)


def passages(plot):
    return [(event.start, event.end) for event in plot.events]


def link_between(desk, cause, effect):
    """Of the events that begin there."""
    ids = [next(x.id for x in desk.plot.events if x.start == event.start) for event in (cause, effect)]
    return next((link for link in desk.plot.links if [link.cause, link.effect] == ids), None)


def add(desk, words, text):
    desk.correct("AddEvent", passage=desk.at(words), text=text)
    return next(event for event in desk.plot.events if event.text == text)


def test_every_event_can_be_reworded_and_dropped(quiet_desk):
    desk, before = quiet_desk, passages(quiet_desk.plot)
    for number, event in enumerate(desk.plot.events):
        desk.send("RewordEvent", event=desk.shown(event), text=f"Martha did thing {number}.")
    plot = desk.update()
    assert [event.text for event in plot.events] == [f"Martha did thing {number}." for number in range(len(before))]
    for event in plot.events[1::2]:
        desk.send("DropEvent", event=desk.shown(event))
    assert passages(desk.update()) == before[::2]
    assert desk.text("edits.toml").count("[[event]]") == len(before)


def test_an_event_is_added_reworded_linked_and_dropped_with_its_link(quiet_desk):
    desk, before = quiet_desk, passages(quiet_desk.plot)
    gift, payment = add(desk, SCARF, "Martha gave Owen her scarf."), add(desk, PAYS, "Owen paid the debt.")
    assert (gift.start, gift.end, gift.agent) == (desk.span(SCARF).start, desk.span(SCARF).end, "martha")
    desk.correct("SetLink", cause=desk.shown(gift), effect=desk.shown(payment), reason="He repays her.")
    desk.correct("RewordEvent", event=desk.shown(gift), text="Martha was kind.")
    link = link_between(desk, gift, payment)
    assert (link.kind, link.origin, link.reason) == ("causal", "user", "He repays her.")
    for event in (gift, payment):
        desk.correct("DropEvent", event=desk.shown(event))
    assert passages(desk.plot) == before
    assert not (desk.folder / "edits.toml").exists()


def test_a_link_is_confirmed_turned_round_and_deleted(quiet_desk):
    desk, events = quiet_desk, {event.id: event for event in quiet_desk.plot.events}
    cause, effect = next((events[x.cause], events[x.effect]) for x in desk.plot.links if x.kind != "causal")
    ends = {"cause": desk.shown(cause), "effect": desk.shown(effect)}
    desk.correct("SetLink", **ends)
    assert link_between(desk, cause, effect).kind == "causal"
    desk.correct("SetLink", cause=ends["effect"], effect=ends["cause"])
    assert link_between(desk, effect, cause).origin == "user"
    desk.correct("SetLink", cause=ends["effect"], effect=ends["cause"], drop=True)
    assert not link_between(desk, effect, cause)
    assert desk.text("edits.toml").count("[[link]]") == 1


def test_a_turning_point_is_marked_reworded_unmarked_and_dropped(quiet_desk):
    desk = quiet_desk
    own = next(event for event in desk.plot.events if not event.turning)
    for event in (own, add(desk, SCARF, "Martha gave Owen her scarf.")):
        words = desk.plot.text[event.start : event.end]
        desk.correct("SetTurning", event=desk.shown(event), turning=True)
        desk.correct("RewordEvent", event=desk.shown(event), text="Martha changed her mind.")
        assert (event_at(desk, words).turning, event_at(desk, words).text) == (True, "Martha changed her mind.")
        desk.correct("SetTurning", event=desk.shown(event), turning=False)
        assert not event_at(desk, words).turning
        desk.correct("DropEvent", event=desk.shown(event))
    assert "turning" not in desk.text("edits.toml")


def test_an_edit_holds_through_a_correction_of_the_cast(quiet_desk):
    desk, event = quiet_desk, quiet_desk.plot.events[2]
    desk.correct("DropEvent", event=desk.shown(event))
    plot = desk.correct("Rename", who="martha", name="Patty")
    assert (event.start, event.end) not in passages(plot)


def test_the_user_s_own_entries_are_changed_in_place(desk):
    desk.write(
        "edits.toml",
        f'# Mine.\n[[event]]\npassage = "{PAYS}"\ntext = "Owen paid."  # p. 9\n\n'
        '[[link]]\ncause = "caught his collar"\neffect = "Owen paid"\n',
    )
    desk.update()
    plot = desk.correct("RewordEvent", event=desk.shown(event_at(desk, PAYS)), text="Owen settled the debt.")
    assert 'text = "Owen settled the debt."  # p. 9' in desk.text("edits.toml")
    assert link_between(desk, event_at(desk, "caught his collar"), event_at(desk, PAYS)).origin == "user"
    assert not plot.warnings


def test_one_of_two_events_in_the_same_words_is_corrected_alone(tmp_path, desk_for, fable):
    story = fable(tmp_path / "fable.txt").read_text(encoding="utf-8")
    twice = "Peter broke the window with a stone."
    text = f"It was Monday in the town. {twice} Nobody saw it.\n\n{story}\nIt was Friday. {twice} Everybody saw it.\n"
    emplot.save(emplot.analyze(emplot.Text(text, "en")), tmp_path / "fable")
    desk = desk_for(tmp_path / "fable")
    spans = [emplot.Span(start, start + len(twice)) for start in (text.index(twice), text.rindex(twice))]
    desk.correct("AddEvent", passage=desk.at(spans[1]), text="Peter did it again.")
    (added,) = [event for event in desk.plot.events if event.origin == "user"]
    assert added.start <= spans[1].start < added.end and added.start > spans[0].end


def test_a_page_that_is_out_of_date_cannot_correct_another_event_by_its_id(desk):
    first, second = desk.plot.events[:2]
    desk.correct("DropEvent", event=desk.shown(first))
    with pytest.raises(InputError, match="no longer"):
        desk.send("DropEvent", event=desk.shown(first))
    desk.correct("RewordEvent", event=desk.shown(second), text="Martha rowed.")
    assert (desk.plot.events[0].start, desk.plot.events[0].text) == (second.start, "Martha rowed.")


def test_a_boundary_is_added_moved_and_taken_out(quiet_desk):
    desk = quiet_desk
    starts = {scene.start for scene in desk.plot.scenes}
    first, second = (desk.span(words).start for words in ("The current knocked him", "On the far side"))
    desk.correct("BeginScene", passage=desk.at("The current [knocked him]"))
    assert {scene.start for scene in desk.plot.scenes} == starts | {first}
    moved = desk.at(desk.holding("The current", desk.plot.scenes))
    desk.correct("BeginScene", passage=desk.at("On the far side"), moved=moved)
    assert {scene.start for scene in desk.plot.scenes} == starts | {second}
    desk.correct("JoinScene", scene=desk.at(desk.holding("On the far side", desk.plot.scenes)))
    desk.correct("JoinScene", scene=desk.at(desk.plot.scenes[-1]))
    assert {scene.start for scene in desk.plot.scenes} == starts - {max(starts)}


@pytest.mark.parametrize("words", ["[Twelve years] passed", "Twelve years [passed]", "[II]\n\nTwelve"])
def test_no_scene_begins_in_the_first_sentence_of_another(desk, words):
    with pytest.raises(InputError, match="begins here already"):
        desk.send("BeginScene", passage=desk.at(words))


def test_a_scene_s_place_and_time(quiet_desk):
    desk = quiet_desk
    for place in ("the towpath", "the bank", "the towpath"):
        plot = desk.correct("SetScene", scene=desk.at(desk.plot.scenes[0]), place=place, time="in March")
        assert {x.id: x.name for x in plot.places}[plot.scenes[0].place] == place
    assert plot.scenes[0].time == "in March"
    plot = desk.correct("RenamePlace", place=plot.scenes[0].place, name="Harrow Towpath")
    assert {x.id: x.name for x in plot.places}[plot.scenes[0].place] == "Harrow Towpath"
    assert desk.correct("RenamePlace", place=plot.scenes[0].place, name="").scenes[0].place is None


def test_a_relation_is_set_changed_and_dropped_and_outlasts_a_merge(quiet_desk):
    desk = quiet_desk

    def kinds(a, b):
        return [(x.a, x.kind) for x in desk.plot.relations if {x.a, x.b} == {a, b}]

    desk.correct("SetRelation", a="owen", b="alice", kind="employer", passage=desk.at("Alice made tea"))
    assert desk.holding("Alice made tea", [x.evidence for x in desk.plot.relations if x.origin == "user"])
    desk.correct("SetRelation", a="alice", b="owen", kind="parent", instead_of="employer")
    assert kinds("owen", "alice") == [("alice", "parent")]
    desk.correct("Merge", who="alice", into="constable")
    assert kinds("owen", "constable") == [("constable", "parent")]
    desk.correct("SetRelation", a="constable", b="owen", instead_of="parent")
    assert kinds("owen", "constable") == []


def test_a_relation_of_another_kind_keeps_its_stretch(quiet_desk):
    desk = quiet_desk
    span = emplot.Span(desk.span("Alice made tea").start, desk.span("counted eleven shillings.").end)
    plot = desk.correct("SetRelation", a="alice", b="martha", kind="lover", instead_of="friend", stretch=desk.at(span))
    between = [x for x in plot.relations if {x.a, x.b} == {"alice", "martha"}]
    assert [(x.kind, x.start, x.end) for x in between] == [("lover", span.start, span.end)]


def test_a_flashback_is_marked_and_dropped(quiet_desk):
    desk = quiet_desk
    span = emplot.Span(desk.span("Alice made tea").start, desk.span("counted eleven shillings.").end)
    assert span in desk.correct("SetFlashback", passage=desk.at(span)).flashbacks
    desk.correct("SetFlashback", passage=desk.at(span), drop=True)
    assert not desk.holding("counted eleven shillings", desk.plot.flashbacks)
