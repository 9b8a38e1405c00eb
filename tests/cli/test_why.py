"""`emplot why`."""

from dataclasses import replace

import pytest

import emplot


@pytest.fixture
def why(command, quoting, tmp_path):
    def ask(*words, plot=quoting):
        (tmp_path / "plot.json").write_text(emplot.export(plot, "json"), encoding="utf-8")
        return command("why", tmp_path, *words)

    return ask


def test_a_cause_comes_with_its_passage_and_reason_and_effects_only_on_request(why):
    assert why("e3").stdout.splitlines() == [
        "[e3] Anna hid the purse.",
        '  I. The Purse, page 8, scene 1: "Anna hid the purse under her bed"',
        "    because [e2] Anna found a purse.",
        '      I. The Purse, page 7, scene 1: "she found a purse on the road"',
        "      Only a purse that was found can be hidden. (score 0.90)",
    ]
    assert "so [e5]" in why("e3", "--effects").stdout


def test_a_quotation_is_not_followed_by_its_own_passage(why):
    assert why("e4").stdout.count("wanted his money") == 1


def test_a_link_without_a_reason_or_a_score_gets_no_line(why):
    assert [line.split()[0] for line in why("e8", "--depth", 1).stdout.splitlines()] == [
        "[e8]",
        "because",
        "II.",
        "...",
    ]


def test_a_possible_link_is_shown_on_request_and_never_as_because(why):
    assert "[e4]" not in why("e5").stdout
    assert "--possible shows 1 weaker candidate" in why("e5").stdout
    shown = why("e5", "--possible").stdout
    assert "possibly [e4]" in shown
    assert "because [e4]" not in shown
    assert "possibly [e5]" in why("e4", "--possible", "--effects").stdout


@pytest.mark.parametrize(
    ("words", "event"),
    [("Why does Anna hide the purse?", "e3"), ("under her bed", "e3"), ("Anna pays the miller", "e7"), ("7", "e7")],
)
def test_an_event_is_found_by_other_forms_of_its_words_and_by_its_passage(why, words, event):
    assert why(words).stdout.startswith(f"[{event}]")


def test_words_that_fit_two_events_explain_neither(why):
    result = why("purse")
    assert result.exit_code == 0
    assert all(part in result.stdout for part in ("not clear which event", "[e2]", "[e3]"))
    assert "because" not in result.stdout


def test_an_event_that_has_the_words_only_in_passing_is_offered_beside_the_passage(why, quoting):
    passing = "The village, where the cow grazed, held a fair and forgave Anna for her long silence about the money."
    events = (*quoting.events[:-1], replace(quoting.events[-1], text=passing))
    shown = why("cow", plot=replace(quoting, events=events)).stdout
    assert all(part in shown for part in ("not clear which event", "[e8]", "took his cow"))


def test_a_passage_that_is_no_event_is_shown_with_the_events_around_it(why):
    result = why("Peter knocks at the door")
    assert result.exit_code == 0
    assert result.stdout.splitlines()[:5] == [
        "These words match a passage of the book, but no event:",
        '    I. The Purse, page 8, scene 2: "Peter knocked at the door."',
        "        Events near it:",
        "        [e3] Anna hid the purse.",
        "        [e4] Someone: “The miller wanted his money.”",
    ]


def test_words_that_match_only_in_part_get_the_nearest_event_and_exit_with_1(why):
    result = why("Anna paid the miller twice")
    assert result.exit_code == 1
    assert result.stdout.startswith("No event has all of these words. The nearest:\n    [e7]")


@pytest.mark.parametrize("words", ["the dragon of the mountain", "?", "e99"])
def test_words_that_match_nothing_get_one_line_and_exit_with_1(why, words):
    result = why(words)
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
