"""An edit names a passage, and holds whichever events the engine chooses."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

import emplot
from tests.causality.edits.reading import is_linked, passages, tells

SCARF, WORN, COW, TRAPS = "her own red scarf", "old red scarf", "sold her cow", "eel traps"
STOKE, TEA = "I reached Stoke", "Alice made tea"


def drop(words):
    return f'[[event]]\nfind = "{words}"\ndrop = true\n'


def reword(words, text):
    return f'[[event]]\nfind = "{words}"\ntext = "{text}"\n'


def add(passage, text):
    return f'[[event]]\npassage = "{passage}"\ntext = "{text}"\n'


def link(cause, effect, more=""):
    return f'[[link]]\ncause = "{cause}"\neffect = "{effect}"\n{more}\n'


def test_events_are_dropped_reworded_and_added(run):
    edits = drop(TEA) + reword(COW, "The cow went.") + add("the wind had taken it", "Martha lied.")
    plot = run([SCARF, COW, TEA], edits=edits)
    _, lie, cow = plot.events
    assert (passages(plot)["Martha lied."], lie.agent) == ("the wind had taken it", plot.characters[0].id)
    assert (cow.text, cow.origin, cow.quoted, plot.warnings) == ("The cow went.", "user", False, ())


def test_links_are_dropped_and_added(run):
    plot = run([SCARF, COW, TEA], edits=link(SCARF, COW, "drop = true") + link(SCARF, TEA, 'reason = "It began."'))
    assert (is_linked(plot, SCARF, COW), [x.pruned_by for x in plot.pruned]) == (False, ["user"])
    assert [(x.cause, x.effect, x.reason) for x in plot.links if x.origin == "user"] == [("e1", "e3", "It began.")]


def test_an_event_that_is_reworded_or_linked_stays_when_the_engine_leaves_it_out(run):
    plot = run([TEA], edits=reword(COW, "The cow went.") + link(SCARF, STOKE))
    assert [event.origin for event in plot.events] == ["user", "user", "local", "user"]
    assert passages(plot)["The cow went."] == "Martha sold her cow."
    assert plot.events[-1].text.startswith("Owen: “I reached Stoke that night")
    assert (is_linked(plot, SCARF, STOKE, "user"), plot.warnings) == (True, ())


def test_a_drop_of_what_is_not_there_is_satisfied(run):
    edits = drop(COW) + drop("red scarf") + link(TEA, TRAPS, "drop = true") + link(SCARF, TEA, "drop = true")
    plot = run([TRAPS, TEA], edits=edits)
    assert (len(plot.events), is_linked(plot, TRAPS, TEA), plot.warnings) == (2, True, ())


@pytest.mark.parametrize("is_chosen", [True, False])
@pytest.mark.parametrize(
    "words", ["Owen: “I [Owen] reached Stoke that night", "I [Owen] reached", "Owen] reached Stoke"]
)
def test_an_event_is_found_by_its_words_in_the_report(run, words, is_chosen):
    plot = run([COW, *[STOKE] * is_chosen], edits=reword(words, "The boy arrived."))
    assert (STOKE in passages(plot)["The boy arrived."], len(plot.events), plot.warnings) == (True, 2, ())


def test_words_keep_their_passage_when_another_event_comes_to_have_them(run):
    run([SCARF, COW])
    edits = drop("red scarf")
    for chosen in ([SCARF, COW], [WORN, COW], [SCARF, WORN]):
        plot = run(chosen, edits=edits)
        assert (tells(plot, SCARF), len(tells(plot, WORN)), plot.warnings) == ([], int(WORN in chosen), ())
    assert Path("out/ferry/edits.toml").read_text("utf-8") == edits


def test_words_that_are_written_anew_mean_what_the_report_then_shows(run):
    run([SCARF, COW])
    run([SCARF, COW], edits=drop("red scarf"))
    run([WORN, COW], edits=drop(COW))
    assert [x.text for x in run([WORN, COW], edits=drop("red scarf")).events] == ["“Martha sold her [Martha] cow.”"]


def test_an_edit_holds_after_a_character_is_renamed(run):
    run([SCARF, STOKE])
    run([SCARF, STOKE], edits=link("she [Martha] noticed", "Owen: I [Owen] reached"))
    cast = Path("out/ferry/cast.toml")
    cast.write_text(re.sub(r'name = "(Owen|Martha).*', r'name = "Old \1s"', cast.read_text("utf-8")), "utf-8")
    plot = run([COW])
    assert (is_linked(plot, SCARF, STOKE, "user"), plot.warnings) == (True, ())
    assert plot.events[-1].text.startswith("Old Owens: ")


def test_an_edit_holds_in_another_edition(run):
    run([SCARF, COW])
    run([SCARF, COW], edits=reword("red scarf", "Martha was kind."))
    book = Path("ferry.txt")
    text = book.read_text("utf-8").replace("was shivering, and she gave", "was shiv'ring; and she gave")
    book.write_text(text.replace("One wet evening", "It had been a hard winter. One wet evening"), "utf-8")
    plot = run([WORN, COW])
    assert (SCARF in passages(plot)["Martha was kind."], plot.warnings) == (True, ())


def test_an_edit_for_another_chapter_goes_to_no_other_passage_and_is_not_forgotten(run):
    run([SCARF, COW])
    plot = run([SCARF, WORN], "--chapters", "5", edits=reword("red scarf", "Martha was kind.") + drop(COW))
    assert [event.origin for event in plot.events] == ["local"]
    assert ["line 1: the passage 'On the far side" in warning for warning in plot.warnings] == [True]
    assert SCARF in passages(run([SCARF, WORN]))["Martha was kind."]


def test_two_clauses_of_one_sentence_can_be_linked(run):
    for _ in range(2):
        plot = run(["stone bridge"], edits=link("built a stone bridge", "the carts stopped coming"))
        assert (is_linked(plot, "stone bridge", "carts stopped", "user"), plot.warnings) == (True, ())
        assert [event.text for event in plot.events[1:]] == ["“the carts stopped coming”"]


def test_of_two_rewordings_of_one_event_the_last_holds_and_says_so(run):
    plot = run([SCARF], edits=reword(SCARF, "A gift.") + reword("he was shivering", "He froze."))
    assert ([event.text for event in plot.events], len(plot.warnings)) == (["He froze."], 1)


def test_a_link_finds_an_event_by_the_users_wording(run):
    run([SCARF, COW, "learned of the debt"])
    edits = add("counted forty pounds", "Owen paid the debt.") + reword(SCARF, "A gift.") + link("a gift", "the debt")
    for _ in range(2):
        plot = run([COW], edits=edits)
        assert (is_linked(plot, SCARF, "counted forty", "user"), len(plot.events), plot.warnings) == (True, 3, ())


def test_a_guess_is_named(run):
    plot = run([WORN, COW], edits=reword("red scarf", "A gift."))
    assert plot.warnings[0].startswith("edits.toml, line 1: 'red scarf' was taken to mean the passage 'Round his neck")


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (drop("a dragon"), "line 1: no event and no passage has the words 'a dragon'"),
        (drop("red scarf"), "line 1: 2 events have the words 'red scarf'"),
        (reword("the constable", "The law."), "line 1: 3 passages have the words 'the constable'"),
        (add("red scarf", "A gift."), "line 1: 2 passages have the words 'red scarf'"),
        (link(SCARF, "red scarf, darned") + drop(WORN), "line 1: another edit drops its cause or its effect"),
        (link(SCARF, "she gave him her own"), "line 1: cause and effect are the same event"),
    ],
)
def test_an_edit_that_does_not_fit_is_named_and_the_others_hold(run, edit, cause):
    plot = run([SCARF, WORN, COW], edits=edit + drop(COW))
    assert (plot.warnings, tells(plot, COW)) == ((f"edits.toml, {cause}, so this edit was left out.",), [])


@pytest.mark.parametrize("damaged", [".anchors.json", "plot.json"])
def test_either_the_anchors_or_the_result_will_do(run, damaged):
    run([SCARF, COW])
    run([SCARF, COW], edits=reword("red scarf", "Martha was kind."))
    Path("out/ferry", damaged).write_text("{")
    assert SCARF in passages(run([WORN, COW]))["Martha was kind."]


def test_saving_from_python_keeps_the_anchors(run):
    run([SCARF, COW])
    Path("out/ferry/edits.toml").write_text(reword("red scarf", "Martha was kind."))
    run([WORN, COW], out="elsewhere")
    emplot.save(emplot.analyze("ferry.txt"), "out/ferry")
    plot = emplot.analyze("ferry.txt", emplot.Settings(edits="out/ferry/edits.toml"))
    assert SCARF in passages(plot)["Martha was kind."]


def turning(plot):
    return [plot.text[event.start : event.end][:15] for event in plot.events if event.turning]


def test_a_turning_point_is_marked_and_unmarked_and_nothing_else_changes(run):
    chosen = ["sold her cow", "Alice made tea", "He left in a rage"]
    before = run(chosen)
    marks = '[[event]]\nfind = "sold her cow"\nturning = false\n[[event]]\nfind = "in a rage"\nturning = true\n'
    for _ in range(2):
        plot = run(chosen, edits=marks)
        assert (turning(before), turning(plot), plot.warnings) == (["Martha sold her"], ["He left in a ra"], ())
    assert [replace(x, turning=False) for x in plot.events] == [replace(x, turning=False) for x in before.events]
    assert (plot.links, plot.episodes) == (before.links, before.episodes)
    assert turning(run(["Alice made tea"], edits=marks))[-1] == "He left in a ra"


def test_a_users_own_events_can_be_turning_points(run):
    edits = (
        '[[event]]\nfind = "Owen paid the debt"\nturning = true\n'
        '[[event]]\npassage = "counted forty pounds"\ntext = "Owen paid the debt."\n'
        '[[event]]\nfind = "sold her cow"\ntext = "The cow went."\nturning = false\n'
        '[[event]]\npassage = "she forgave him"\ntext = "Martha forgave Daniel."\nturning = true\n'
    )
    plot = run(["sold her cow"], edits=edits)
    assert [(x.text[:4], x.turning) for x in plot.events] == [("The ", False), ("Owen", True), ("Mart", True)]
    assert plot.warnings == ()
