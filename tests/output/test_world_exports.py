"""Places, story order, relations, warmth and a language model's fields, in the tables, graphs and commands."""

from dataclasses import replace
from typing import get_args

import conllu
import pytest

import emplot
from emplot.output.graphs import GraphName
from tests.output.export.test_graph_formats import drawn_text, from_gexf, from_graphml, from_mermaid

INFERRED = "(inferred) Peter had no savings."


def rows(plot, table, *columns):
    frame = emplot.to_dataframe(plot, table)[list(columns)].astype(object)
    return frame.where(frame.notna(), None).values.tolist()


@pytest.fixture
def lines(command, world, tmp_path):
    """What a command prints for a plot."""

    def run(name, *words, plot=world):
        (tmp_path / "plot.json").write_text(emplot.export(plot, "json"), encoding="utf-8")
        return [line.strip() for line in command(name, tmp_path, *words).output.splitlines()]

    return run


def test_a_scene_has_its_place_time_gap_and_share_of_flashback(world):
    assert rows(world, "scenes", "place_name", "time", "gap", "flashback") == [
        ["the cottage", "One morning", None, 0],
        ["the cottage", None, None, 0],
        ["the watermill", None, None, 0.876],
        ["the cottage", None, "That night", 0],
    ]
    scene = emplot.to_networkx(world, "scenes").nodes["scene:3"]
    assert (scene["place"], scene["gap"], "time" in scene) == ("cottage", "That night", False)


def test_places_flashbacks_and_summaries_are_tables(world):
    assert rows(world, "places", "aliases", "scenes", "present", "first_scene_number") == [
        ["the hovel", 3, "anna; peter; miller", 1],
        ["", 1, "miller; peter", 3],
    ]
    assert rows(world, "flashbacks", "scene_number", "chapter", "words") == [[3, "II. The Rent", 22]]
    assert rows(world, "summaries", "chapter", "summary", "origin")[1] == ["II. The Rent", "Anna pays the rent.", "llm"]


def test_a_relation_has_its_stretch_origin_and_passage(world):
    assert rows(world, "relations", "a", "kind", "b", "origin", "start", "evidence_page", "passage") == [
        ["miller", "enemy", "peter", "local", 241, "8", "The miller struck Peter"],
        ["anna", "lover", "peter", "llm", 370, "9", "Peter kissed Anna."],
        ["miller", "parent", "gretel", "user", 0, None, None],
    ]


def test_pairs_by_scene_tell_a_thought_from_a_meeting(world):
    assert rows(world, "pairs", "scene_number", "a", "b", "together", "warmth") == [
        [1, "anna", "peter", False, -0.2],
        [2, "anna", "peter", True, -0.6],
        [3, "miller", "peter", True, -0.9],
        [4, "anna", "miller", True, None],
        [4, "anna", "peter", True, 0.8],
        [4, "miller", "peter", True, None],
    ]


def test_a_kind_of_the_users_does_not_hide_a_column_of_its_name(world):
    plot = replace(world, scenes=tuple(replace(scene, kinds={"time": 0.5, "warmth": 0.1}) for scene in world.scenes))
    assert rows(plot, "scenes", "time", "time_kind")[0] == ["One morning", 0.5]
    assert rows(plot, "pairs", "warmth", "warmth_kind")[3] == [None, 0]
    assert emplot.to_networkx(plot, "scenes").nodes["scene:0"]["time_kind"] == 0.5


def test_an_event_has_its_rank_and_what_a_language_model_says_of_it(world, tmp_path):
    events = {row[0]: row[1:] for row in rows(world, "events", "id", "order", "flashback", "inferred", "retold")}
    assert [events[key] for key in ("e2", "e5", "e8")] == [
        [3, False, False, "169:192"],
        [2, True, True, ""],
        [7, None, False, ""],
    ]
    assert rows(world, "events", "not_chosen")[5] == ["keeping the purse"]
    assert from_gexf(world, "causal").nodes["e2"]["statement"] == "Anna picked up a purse."
    want = from_graphml(world, "causal", tmp_path).vs.find(id="e5")
    assert (want["order"], want["flashback"], want["inferred_from"]) == (2, True, "Peter could not pay")


@pytest.mark.parametrize("to", ["gexf", "graphml", "dot", "mermaid", "svg", "csv"])
def test_an_inferred_event_is_marked_in_every_causal_graph(world, to):
    written = emplot.export(world, to, graph="causal").replace("#40;", "(").replace("#41;", ")")
    assert 0 < written.count("Peter had no savings") == written.count(INFERRED)
    assert to == "csv" or "Peter could not pay" in written


def test_an_edge_is_named_and_a_thought_adds_no_meeting(world):
    graph = emplot.to_networkx(world)
    assert graph["anna"]["peter"].items() >= {"weight": 2, "relation": "lover", "warmth": 0}.items()
    assert not graph.has_edge("miller", "gretel")
    assert "relation" not in emplot.to_networkx(world, scenes=slice(0, 2))["anna"]["peter"]
    edge = from_gexf(world, "characters")["anna"]["peter"]
    assert (edge["label"], edge["warmth"]) == ("lover", [(-0.6, 2, 2), (0.8, 4, 4)])


def test_an_edge_says_who_the_employer_is(world):
    plot = replace(world, relations=(emplot.Relation(0, 9, "peter", "anna", "employer"),))
    assert emplot.to_networkx(plot)["anna"]["peter"]["employer"] == "peter"
    assert "employer: Peter" in emplot.export(plot, "dot", graph="characters")


def test_a_picture_also_draws_the_relation_of_two_who_never_meet(world):
    assert 'style="dashed", label="parent: the miller"' in emplot.export(world, "dot", graph="characters")
    assert [edge["stroke"] for edge in from_mermaid(world, "characters")["edges"]] == ["normal"] * 3 + ["dotted"]


def test_the_svg_storyline_has_bands_only_for_what_was_found(world, purse):
    bands = {"Flashback", "Place", "The cottage", "The watermill"}
    assert bands <= set(drawn_text(emplot.export(world, "svg")))
    assert not bands & set(drawn_text(emplot.export(purse, "svg")))


@pytest.mark.parametrize("to", ["gexf", "graphml", "dot", "mermaid", "svg"])
@pytest.mark.parametrize("graph", get_args(GraphName))
def test_a_cut_to_the_lead_leaves_no_trace_of_a_relation(world, to, graph):
    assert "lover" not in emplot.export(world, to, graph=graph, top=1)


def test_conllu_marks_the_place_the_flashback_and_the_inference(world):
    [want] = [x for x in conllu.parse(emplot.export(world, "conllu")) if "could not pay" in x.metadata["text"]]
    [misc] = [token["misc"] for token in want if token["form"] == "pay"]
    assert want.metadata["place"] == "the watermill"
    assert (misc["Flashback"], misc["InferredEvent"], "Event" in misc) == ("Yes", "e5", False)


def test_the_summary_gives_the_models_words_as_such_and_supports_an_inference(lines):
    printed = lines("summary")
    assert printed[printed.index("II. The Rent") + 1 :][:6] == [
        "In a language model's words: Anna pays the rent.",
        "e4  The miller wanted the rent. (page 8)",
        f"e5  {INFERRED} (page 8)",
        'Inferred from: "Peter could not pay"',
        "e6  Anna chose to confess. (page 9)",
        "Not chosen: keeping the purse",
    ]


def test_the_summary_of_a_book_without_chapters_comes_before_its_episodes(lines, world):
    printed = lines("summary", plot=replace(world, chapters=(), summaries=(emplot.Summary(0, 494, "All is well."),)))
    assert printed.index("In a language model's words: All is well.") < printed.index("Episode 1, scene 1")


def test_the_summary_can_go_in_story_order_unless_the_plot_has_none(lines, purse):
    printed = lines("summary", "--story-order")
    assert [line[:2] for line in printed if line.startswith("e")] == ["e1", "e4", "e5", "e2", "e3", "e6", "e7", "e8"]
    assert printed.count("Told in: I. The Purse") == 2
    assert "has no story order" in lines("summary", "--story-order", plot=purse)[0]


def test_why_marks_an_inferred_cause_and_cites_a_retelling(lines):
    assert lines("why", "e6")[2:5] == [
        "Not chosen: keeping the purse",
        f"because [e5] {INFERRED}",
        'Inferred from II. The Rent, page 8, scene 3: "Peter could not pay"',
    ]
    assert 'Also told in I. The Purse, page 8, scene 2: "Have you seen my purse?"' in lines("why", "e2")
