"""Each graph format is read back by a parser that had no part in writing it."""

import json
from dataclasses import replace
from io import BytesIO
from itertools import pairwise
from typing import get_args

import igraph
import merman
import networkx as nx
import pydot
import pytest
from lxml import etree

import emplot
from benchmarks.long_report import tiled
from emplot.output.graphs import GraphName
from emplot.output.palette import character_colour

GRAPHS = get_args(GraphName)

pytestmark = pytest.mark.filterwarnings("ignore:::pydot")


def from_gexf(plot, graph):
    return nx.read_gexf(BytesIO(emplot.export(plot, "gexf", graph=graph).encode()), version="1.3")


def from_graphml(plot, graph, folder):
    (folder / "plot.graphml").write_text(emplot.export(plot, "graphml", graph=graph), encoding="utf-8")
    return igraph.Graph.Read_GraphML(str(folder / "plot.graphml"))


def from_mermaid(plot, graph, **options):
    return json.loads(merman.Merman().parse_json(emplot.export(plot, "mermaid", graph=graph, **options), None))


def drawn_text(svg, path="//*[local-name()='text']"):
    return ["".join(element.itertext()) for element in etree.fromstring(svg.encode()).xpath(path)]


def test_gexf_says_when_each_character_is_on_stage_and_how_a_tie_grows(purse):
    graph = from_gexf(purse, "characters")
    assert dict(graph.nodes(data="spells")) == {"anna": [(1, 2), (4, 4)], "peter": [(2, 4)], "miller": [(3, 4)]}
    assert graph["anna"]["peter"]["spells"] == [(2, 2), (4, 4)]
    # networkx keeps only the last of an edge's weights.
    file = etree.fromstring(emplot.export(purse, "gexf").encode())
    weights = file.xpath("//*[@source='anna'][@target='peter']//*[@for='weight']")
    assert [(float(w.get("value")), w.get("start"), w.get("end")) for w in weights] == [(1, "2", "2"), (2, "4", "4")]
    assert graph["miller"]["peter"]["fight"] == [(0.5, 3, 3), (0, 4, 4)]


@pytest.mark.parametrize("name", GRAPHS)
def test_gexf_intervals_never_overlap_and_an_edge_never_outlives_its_nodes(english_plot, name):
    def times(spells):
        assert all(earlier[1] < later[0] for earlier, later in pairwise(spells))
        return {time for first, last in spells for time in range(int(first), int(last) + 1)}

    graph = from_gexf(english_plot, name)
    assert graph.number_of_edges() == emplot.to_networkx(english_plot, name).number_of_edges() > 0
    for a, b, spells in graph.edges(data="spells"):
        assert set() < times(spells) <= times(graph.nodes[a]["spells"]) & times(graph.nodes[b]["spells"])


def test_in_gexf_an_event_enters_with_its_scene_and_the_users_own_with_its_cause(purse):
    graph = from_gexf(purse, "causal")
    assert [graph.nodes[event]["spells"] for event in ("e2", "e5", "e8")] == [[(1, 4)], [(3, 4)], [(4, 4)]]


@pytest.mark.parametrize(("name", "nodes", "edges"), [("characters", 4, 3), ("scenes", 8, 8), ("causal", 8, 7)])
def test_graphml_dot_and_mermaid_hold_the_whole_graph(purse, tmp_path, name, nodes, edges):
    graph = from_graphml(purse, name, tmp_path)
    assert (graph.vcount(), graph.ecount(), graph.is_directed()) == (nodes, edges, name == "causal")
    [graph] = pydot.graph_from_dot_data(emplot.export(purse, "dot", graph=name))
    assert (sum(bool(node.get("label")) and node.get_name() != "graph" for node in graph.get_nodes())) == nodes
    assert len(graph.get_edges()) == edges
    chart = from_mermaid(purse, name)
    assert (sum(node["id"].startswith("n") for node in chart["nodes"]), len(chart["edges"])) == (nodes, edges)


def test_graphml_keeps_the_types_of_values(purse, tmp_path):
    choice = from_graphml(purse, "causal", tmp_path).vs.find(id="e6")
    assert (choice["decision"], choice["importance"], choice["page"]) == (True, 0.8, "9")


def test_a_sequence_link_is_no_arrow_in_dot_or_mermaid(purse):
    [graph] = pydot.graph_from_dot_data(emplot.export(purse, "dot"))
    assert [edge.get("arrowhead") for edge in graph.get_edges()[:2]] == ['"none"', None]
    assert [edge["type"] for edge in from_mermaid(purse, "causal")["edges"][:2]] == ["arrow_open", "arrow_point"]


def test_a_picture_of_the_leading_events_bridges_those_left_out_and_data_does_not(purse):
    [graph] = pydot.graph_from_dot_data(emplot.export(purse, "dot", top=3))
    styles = {(edge.get_source(), edge.get_destination()): edge.get("style") for edge in graph.get_edges()}
    assert styles == {('"e5"', '"e6"'): None, ('"e2"', '"e5"'): '"dashed"'}
    assert [edge.get("kind") for edge in graph.get_edges()] == ['"causal"', '"indirect"']
    assert len(emplot.export(purse, "csv", table="links", top=3).splitlines()) == 2


def dot_kinds(plot, **options):
    [graph] = pydot.graph_from_dot_data(emplot.export(plot, "dot", **options))
    return {(x.get_source()[1:-1], x.get_destination()[1:-1]): x.get("kind")[1:-1] for x in graph.get_edges()}


def test_a_picture_draws_possible_links_only_on_request(quoting):
    assert "possible" not in dot_kinds(quoting).values()
    assert dot_kinds(quoting, possible=True)["e4", "e5"] == "possible"
    for to, options, mark in (("mermaid", {}, "possibly"), ("svg", {"graph": "causal", "key": False}, '"possible"')):
        assert mark not in emplot.export(quoting, to, **options)
        assert emplot.export(quoting, to, possible=True, **options).count(mark) == 2


def test_an_event_that_only_a_possible_link_holds_keeps_its_place_by_an_unseen_line(quoting):
    assert dot_kinds(quoting)["e3", "e4"] == "layout"
    assert [edge["stroke"] for edge in from_mermaid(quoting, "causal")["edges"]].count("invisible") == 1


def test_no_indirect_cause_runs_through_a_possible_link(purse):
    links = tuple(replace(link, kind="possible") if link.effect == "e3" else link for link in purse.links)
    assert dot_kinds(replace(purse, links=links), top=3, possible=True)["e2", "e5"] == "layout"


def test_a_title_that_repeats_a_drawn_event_gives_way_to_the_episodes_number(quoting):
    episodes = (replace(quoting.episodes[0], title="Anna hid the purse"), quoting.episodes[1])
    chart = from_mermaid(replace(quoting, episodes=episodes), "causal")
    assert [cluster["title"] for cluster in chart["subgraphs"]] == ["Episode 1", "2. The rent falls due"]


def test_a_small_picture_keeps_the_turning_points(quoting):
    assert dot_kinds(quoting, top=2) == {("e3", "e6"): "indirect"}


def test_data_keeps_the_kind_of_a_link_and_the_marks_of_an_event(quoting, tmp_path):
    graph = from_gexf(quoting, "causal")
    assert graph["e4"]["e5"]["kind"] == "possible"
    assert (graph.nodes["e4"]["quoted"], graph.nodes["e4"]["turning"]) == (True, False)
    assert sum(from_graphml(quoting, "causal", tmp_path).vs["turning"]) == 2
    events = emplot.to_dataframe(quoting, "events").set_index("id")
    assert list(events.index[events["turning"]]) == ["e3", "e6"]
    assert list(events.index[events["quoted"]]) == ["e1", "e4", "e7"]
    with pytest.raises(ValueError, match="`possible` goes with"):
        emplot.export(quoting, "gexf", possible=True)


def test_dot_cuts_a_long_quotation_and_has_it_whole_in_the_tooltip(quoting):
    long = f"Anna: „Ich fand ihn{' und nahm ihn mit' * 20}.“"
    events = (replace(quoting.events[0], text=long), *quoting.events[1:])
    [graph] = pydot.graph_from_dot_data(emplot.export(replace(quoting, events=events), "dot"))
    [node] = graph.get_node('"e1"')
    assert node.get("label").endswith('…“\\n(situation)"')
    assert (node.get("tooltip"), node.get("quoted")) == (f'"{long}"', '"true"')


def test_a_picture_of_a_long_story_reaches_its_end_though_the_beginning_weighs_most(purse):
    long = tiled(purse, 3)
    events = tuple(replace(event, importance=1 / place) for place, event in enumerate(long.events, 1))
    assert '"e1-2"' in emplot.export(replace(long, events=events), "dot", top=9)


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("scenes", {"Anna", "The miller", "Valence", "Personal weight", "Relevance"}),
        ("characters", {"Anna", "Peter", "The miller"}),
        ("causal", {"Anna hid the purse.", "2. The rent falls due"}),
    ],
)
def test_each_chart_is_an_svg_with_real_text(purse, name, shown):
    assert shown <= set(drawn_text(emplot.export(purse, "svg", graph=name)))


def test_the_storyline_nests_its_tellers_in_their_colours_even_those_who_have_no_line(told):
    picture = emplot.export(told, "svg", top=1)
    tellers = etree.fromstring(picture.encode()).find("{*}g[@data-panel='tellers']")
    *level_1, peter, gretel = (bar.attrib for bar in tellers.iterfind("{*}rect"))
    [anna] = (bar for bar in level_1 if bar["stroke"] == character_colour(0).light)
    assert float(anna["x"]) < float(peter["x"]) < float(gretel["x"])
    assert float(anna["y"]) < float(peter["y"]) < float(gretel["y"])
    assert peter["stroke"] == character_colour(1).light
    assert {"Teller", "Level 3", "An impersonal narrator", "Gretel"} <= set(drawn_text(picture))


def test_one_impersonal_narrator_adds_nothing_to_the_storyline(purse):
    impersonal = replace(purse, tellings=(emplot.Telling(0, len(purse.text), 1),))
    assert emplot.export(impersonal, "svg") == emplot.export(purse, "svg")


@pytest.mark.parametrize("name", GRAPHS)
def test_hostile_words_stay_text(hostile, attack, tmp_path, name):
    assert attack in dict(from_gexf(hostile, name).nodes(data="label")).values()
    assert attack in from_graphml(hostile, name, tmp_path).vs["label"]
    assert len(pydot.graph_from_dot_data(emplot.export(hostile, "dot", graph=name))) == 1
    picture = emplot.export(hostile, "svg", graph=name)
    assert attack in " ".join(drawn_text(picture))
    assert not drawn_text(picture, "//*[local-name()='img' or local-name()='script' or @onerror]")
    picture = merman.Merman().render_svg(emplot.export(hostile, "mermaid", graph=name), None)
    assert attack in drawn_text(picture, "//*[local-name()='p']")


@pytest.mark.parametrize("name", GRAPHS)
def test_a_plot_in_which_nothing_was_found_gives_valid_files(bare, tmp_path, name):
    assert from_gexf(bare, name).number_of_edges() == from_graphml(bare, name, tmp_path).ecount() == 0
    assert not pydot.graph_from_dot_data(emplot.export(bare, "dot", graph=name))[0].get_edges()
    assert not from_mermaid(bare, name)["edges"]
    assert "Rain" in drawn_text(emplot.export(bare, "svg", graph=name))
