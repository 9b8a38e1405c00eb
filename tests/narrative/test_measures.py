"""Presence, actions, affect and interactions in small stories whose cast is given."""

import re

import pytest

from emplot.model.story import Character, Mention, Speech
from emplot.model.text import Text
from emplot.narrative.stages import read_story
from emplot.narrative.story import Cast

NAMES = ("Anna", "Peter", "Paul")


@pytest.fixture
def told(tmp_path, monkeypatch):
    """A story of one scene. Each quotation takes the next of the speakers; other keywords are the user's files."""

    def tell(content, language="en", speakers=(), **files):
        mentions = [Mention(*name.span(), name[0].lower()) for name in re.finditer("|".join(NAMES), content)]
        quotations = re.finditer(r'"[^"]*"', content)
        speech = [Speech(*said.span(), "direct", who) for said, who in zip(quotations, speakers, strict=True)]
        cast = Cast(tuple(Character(name.lower(), name) for name in NAMES), tuple(mentions), *[tuple(speech)] * 2, ())
        for name, lines in files.items():
            (tmp_path / name).write_text(lines, encoding="utf-8")
        paths = {name: tmp_path / name for name in files}
        monkeypatch.setattr("emplot.narrative.stages.cached_cast", lambda *_, **__: cast)
        return read_story(Text(content, language), min_scene_words=1000, **paths)

    return tell


def triples(story):
    return [(x.subject, f"not {x.verb}" if x.negated else x.verb, x.object) for x in story.actions]


@pytest.mark.parametrize(
    ("language", "content", "speakers", "present"),
    [
        ("en", "Anna thought of Peter.", [], ["anna"]),
        ("en", "Anna wept. Peter had left the town.", [], ["anna"]),
        ("en", "Anna feared that Peter was dead.", [], ["anna"]),
        ("en", "Anna saw that Peter was asleep.", [], ["anna", "peter"]),
        ("en", "Anna was arrested by Peter.", [], ["anna", "peter"]),
        ("en", 'The door opened. "Peter sleeps."', ["anna"], ["anna"]),
        ("en", 'Anna wept. "Never," Peter had told her.', ["peter"], ["anna"]),
        ("de", "Anna weinte. Peter hatte die Stadt verlassen.", [], ["anna"]),
        ("de", "Anna und Peter sprachen über Paul.", [], ["anna", "peter"]),
    ],
)
def test_who_is_present(told, language, content, speakers, present):
    assert list(told(content, language, speakers).scenes[0].present) == present


@pytest.mark.parametrize(
    ("language", "content", "expected"),
    [
        ("en", "Anna was robbed by Peter.", [("peter", "rob", "anna")]),
        ("en", "Anna and Peter gave up the search.", [("anna", "give up", "search"), ("peter", "give up", "search")]),
        ("en", "Anna did not sell the horses.", [("anna", "not sell", "horse")]),
        ("en", "Anna found nothing.", [("anna", "not find", None)]),
        ("en", "Anna was happy.", [("anna", "be", "happy")]),
        ("en", "Anna began to weep.", [("anna", "weep", None)]),
        ("en", "Anna wanted to kill Peter.", [("anna", "want", None)]),
        ("en", "Anna might kill Peter.", []),
        ("en", "Anna had killed Peter.", []),
        ("en", "Anna opened a letter written in French.", [("anna", "open", "letter")]),
        ("en", "When Anna had eaten, Peter cleared the table.", [("peter", "clear", "table")]),
        ("de", "Anna machte die Tür nicht auf.", [("anna", "not aufmachen", "Tür")]),
        ("de", "Anna wurde von Peter beraubt.", [("peter", "berauben", "anna")]),
        ("de", "Anna wollte den Wolf töten.", []),
        ("de", "Anna hatte den Wolf getötet.", []),
    ],
)
def test_actions(told, language, content, expected):
    assert triples(told(content, language)) == expected


def test_what_a_character_is_called_stays_a_word(told):
    assert triples(told("Paul was Paul.")) == [("paul", "be", "Paul")]


def test_nothing_is_done_in_direct_speech(told):
    assert triples(told('"Peter killed Paul," said Anna.', speakers=["anna"])) == [("anna", "say", None)]


def test_affect_is_the_mean_over_the_words_of_the_triples(told):
    norms = "word,valence (1-9),arousal (1-9)\nbake,7,3\ncake,9,5\nsteal,1,9\nweep,1,1\n"
    story = told("Anna baked a cake. Peter stole the cake. Anna did not weep. Paul sneezed.", norms=norms)
    assert [(x.valence, x.arousal) for x in story.characters] == [(0.75, -0.25), (0, 0.5), (None, None)]
    assert (story.scenes[0].valence, story.scenes[0].arousal) == (0.375, 0.125)


def test_a_battle_is_worse_and_more_stirring_than_a_picnic(told):
    battle = told("Peter attacked Paul. Paul screamed. Peter killed Paul.").scenes[0]
    picnic = told("Anna rested. Anna picked flowers. The sun warmed the meadow.").scenes[0]
    assert battle.valence < 0 < picnic.valence
    assert battle.arousal > picnic.arousal


@pytest.mark.parametrize(
    ("language", "content"),
    [
        ("en", "The clock struck. Peter struck Paul. Anna kissed Peter. Anna did not stab Paul."),
        ("de", "Die Uhr schlug. Peter schlug den armen Paul. Anna küßte Peter. Anna schoß nicht."),
    ],
)
def test_fight_and_love_are_shares_of_the_actions_and_belong_to_a_pair(told, language, content):
    scene = told(content + {"en": " Paul fell.", "de": " Paul fiel."}[language] * 16, language).scenes[0]
    assert (scene.fight, scene.erotic) == (0.05, 0.05)
    scored = {x.characters: (x.fight, x.erotic) for x in scene.interactions if x.fight or x.erotic}
    assert scored == {("paul", "peter"): (0.05, 0), ("anna", "peter"): (0, 0.05)}


def test_allies_do_not_fight_each_other(told):
    scene = told("Anna and Peter killed the bear.").scenes[0]
    assert (scene.fight, scene.interactions) == (0.2, ())


def test_they_are_the_two_who_are_present(told):
    scene = told("Anna smiled. Peter smiled. Then they embraced.").scenes[0]
    assert [(x.characters, x.erotic) for x in scene.interactions] == [(("anna", "peter"), 0.1)]


def test_talk_is_a_share_of_words_between_those_who_take_turns(told):
    story = told('Paul slept soundly. "Is he dead?" asked Anna. "No, asleep."', speakers=["anna", "peter"])
    assert story.scenes[0].talk == 0.5
    assert [(x.characters, x.talk) for x in story.scenes[0].interactions] == [(("anna", "peter"), 0.5)]


def test_a_user_s_kind_is_scored_for_the_scene_and_the_pair(told):
    scene = told("Anna paid Peter. Peter rode home.", kinds="trade: pay, sell\ntravel: rode\n").scenes[0]
    assert scene.kinds == {"trade": 0.1, "travel": 0.1}
    assert scene.interactions[0].kinds == {"trade": 0.1, "travel": 0}


def test_scene_words_keep_speech_apart_and_names_out(told):
    words = told('Anna gave up her horses. "The winter is cold."', speakers=["anna"]).words[0]
    assert (words.narration, words.speech) == ({"give up": 1, "horse": 1}, {"cold": 1, "winter": 1})


@pytest.mark.parametrize("example", ["english_plot", "german_plot"])
def test_in_a_whole_story_each_action_lies_in_its_scene(example, request):
    plot = request.getfixturevalue(example)
    assert len(plot.actions) > 50
    for action in plot.actions:
        assert plot.scenes[action.scene].start <= action.start < action.end <= plot.scenes[action.scene].end
