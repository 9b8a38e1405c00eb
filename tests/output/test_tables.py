from dataclasses import replace

import pytest

import emplot
from emplot.output.tables import TABLES


def test_an_event_carries_its_passage_chapter_page_episode_and_index(purse):
    hiding = emplot.to_dataframe(purse, "events").set_index("id").loc["e3"]
    assert hiding["passage"] == "Anna hid the purse under her bed"
    assert list(hiding[["chapter", "page", "episode", "eventivity"]]) == ["I. The Purse", "8", "p1", "dynamic"]


def test_a_link_cites_both_of_its_ends(purse):
    link = emplot.to_dataframe(purse, "links").set_index(["cause", "effect"]).loc["e3", "e5"]
    assert list(link[["cause_chapter", "effect_chapter"]]) == ["I. The Purse", "II. The Rent"]


def test_scenes_are_counted_both_as_in_plot_json_and_as_in_the_report(purse):
    blow = emplot.to_dataframe(purse, "actions").set_index("verb").loc["strike"]
    assert (blow["scene"], blow["scene_number"]) == (2, 3)


def test_an_unmeasured_scene_is_missing_and_not_zero(purse):
    assert list(emplot.to_dataframe(purse, "scenes")["valence"].isna()) == [False, True, False, False]


def test_a_kind_that_the_user_added_gets_a_column(purse):
    scenes = tuple(replace(scene, kinds={"money": place / 10}) for place, scene in enumerate(purse.scenes))
    assert list(emplot.to_dataframe(replace(purse, scenes=scenes), "scenes")["money"]) == [0, 0.1, 0.2, 0.3]


def test_a_character_is_counted_and_cited_by_the_first_mention(purse):
    miller = emplot.to_dataframe(purse, "characters").set_index("id").loc["miller"]
    assert list(miller[["scenes", "mentions", "chapter"]]) == [2, 3, "II. The Rent"]


def test_a_telling_has_its_teller_level_place_and_opening(told):
    tellings = emplot.to_dataframe(told, "tellings")
    assert list(tellings["teller"].fillna("nobody")) == ["nobody", "anna", "peter", "gretel"]
    inmost = tellings.iloc[-1][["level", "scene_number", "chapter", "words", "opening"]]
    assert list(inmost) == [3, 3, "II. The Rent", 8, "The miller struck Peter and took his cow."]


@pytest.mark.parametrize("table", TABLES)
def test_an_empty_table_keeps_its_columns(purse, bare, table):
    assert list(emplot.to_dataframe(bare, table)) == list(emplot.to_dataframe(purse, table))


def test_an_unknown_table_is_answered_with_the_choices(purse):
    with pytest.raises(ValueError, match="scenes, characters"):
        emplot.to_dataframe(purse, "people")
