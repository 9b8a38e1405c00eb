import re
from dataclasses import fields, is_dataclass, replace
from typing import get_args

import pytest

import emplot
from emplot.output.graphs import GraphName
from emplot.output.redaction import KEPT, REPLACED, without_wording
from emplot.output.tables import TABLES

# From the text, the events, the reasons, the titles of a chapter and an episode, a description and the word counts;
# then from the places, the stated times and what a language model wrote.
WORDING = re.compile(
    r"purse|\brent\b|\bwood\b|conscience|skinflint|\bcow\b|\bdoor\b|forgave"
    r"|cottage|hovel|watermill|one morning|that night|savings",
    re.IGNORECASE,
)
LEFT_OUT = {
    emplot.Plot: "summaries dropped words",
    emplot.Scene: "time gap",
    emplot.Place: "aliases",
    emplot.Event: "quoted statement not_chosen",
    emplot.Link: "reason",
}
EXPORTS = [
    *(("csv", {"table": table}) for table in TABLES),
    *((to, {"graph": g}) for to in ("gexf", "graphml", "dot", "mermaid", "svg") for g in get_args(GraphName)),
    ("svg", {"graph": "order"}),
    ("svg", {"panels": ["episodes", "tellers", "times", "places", "characters", "ways", "warmth"]}),
    *((to, {}) for to in ("conllu", "html", "json")),
]


@pytest.mark.parametrize(("to", "options"), EXPORTS, ids=str)
def test_no_export_holds_the_wording(world, to, options):
    assert not WORDING.findall(emplot.export(replace(world, title="A Tale"), to, with_text=False, **options))


def test_every_field_is_listed_as_kept_reworded_or_left_out():
    def types_in(hint):
        return [hint] if is_dataclass(hint) else [kind for part in get_args(hint) for kind in types_in(part)]

    kinds = [emplot.Plot]
    for kind in kinds:
        staying = f"{KEPT[kind]} {REPLACED.get(kind, '')}".split()
        assert sorted(staying + LEFT_OUT.get(kind, "").split()) == sorted(field.name for field in fields(kind))
        kinds += [inner for field in fields(kind) if field.name in staying for inner in types_in(field.type)]
    assert set(kinds) == set(KEPT)


def test_a_field_that_is_not_listed_is_left_out(world, monkeypatch):
    monkeypatch.setitem(KEPT, emplot.Relation, "start end a b kind")
    assert [relation.evidence for relation in without_wording(world).relations] == [None] * 3


def test_places_are_numbered_and_the_rest_of_the_world_stays(world):
    plot = without_wording(world)
    assert [scene.place for scene in plot.scenes] == ["place-1", "place-1", "place-2", "place-1"]
    assert [place.name for place in plot.places] == ["Place 1", "Place 2"]
    assert (plot.flashbacks, plot.relations) == (world.flashbacks, world.relations)
    assert [scene.interactions for scene in plot.scenes] == [scene.interactions for scene in world.scenes]
    assert [(x.order, x.inferred, x.retold) for x in plot.events] == [
        (x.order, x.inferred, x.retold) for x in world.events
    ]


def test_the_structure_stays_and_offsets_hold_for_whoever_owns_the_book(purse):
    plot = without_wording(purse)
    assert (len(plot.text), plot.scenes, plot.mentions) == (len(purse.text), purse.scenes, purse.mentions)
    assert [event.text for event in plot.events[2:5]] == ["Anna: hide", "About the miller in scene 3", "Peter: not pay"]
    assert [chapter.title for chapter in plot.chapters] == ["I", "II"]


def test_of_a_quotation_only_the_actions_stay(quoting):
    payment = without_wording(quoting).events[6]
    assert (payment.text, payment.quoted) == ("Anna: pay the miller", False)


def test_an_event_in_speech_says_who_speaks_to_whom_about_whom(purse):
    demand = purse.events[3]
    speech = emplot.Speech(demand.start, demand.end, "direct", "anna", "peter")
    assert without_wording(replace(purse, speech=(speech,))).events[3].text == "Anna speaks to Peter about the miller"


@pytest.mark.parametrize(
    ("certainties", "text"),
    [((0.5, 0.9), "Someone speaks about the miller"), ((0.9, 0.5), "Anna speaks about the miller")],
)
def test_a_doubtful_speaker_or_addressee_is_not_named(purse, certainties, text):
    demand = purse.events[3]
    speech = emplot.Speech(demand.start, demand.end, "direct", "anna", "peter", *certainties)
    assert without_wording(replace(purse, speech=(speech,))).events[3].text == text


def test_an_inferred_event_does_not_take_the_verb_of_its_passage(world):
    assert without_wording(world).events[4].text == "About Peter in scene 3"


def test_a_quotation_is_gone_from_the_report_also_as_a_title_or_a_reason(quoting):
    words = "Someone: “The miller wanted his guilders.”"
    plot = replace(
        quoting,
        events=tuple(replace(event, text=words, quoted=True) for event in quoting.events),
        links=tuple(replace(link, reason=words) for link in quoting.links),
        episodes=tuple(replace(episode, title=words) for episode in quoting.episodes),
    )
    assert "guilders" in emplot.export(plot, "html")
    assert "guilders" not in emplot.export(plot, "html", with_text=False)


def test_who_tells_what_stays(told):
    assert without_wording(told).tellings == told.tellings


def test_a_plot_without_its_text_loads_and_says_why_it_gives_no_parse(purse, tmp_path):
    (tmp_path / "plot.json").write_text(emplot.export(purse, "json", with_text=False), encoding="utf-8")
    with pytest.raises(emplot.InputError, match="without its text"):
        emplot.export(emplot.load(tmp_path), "conllu")
