"""Places, story order, relations and warmth in the page."""

import re
from dataclasses import replace
from itertools import pairwise

import pytest
from lxml import etree

import emplot
from benchmarks.long_report import tiled
from emplot.output.report import report_html
from tests.output.report.test_in_chromium import card, keys, marked, overflows, saved, slide

STORY_ORDER = ["e1", "e4", "e5", "e2", "e3", "e6", "e7", "e8"]


@pytest.fixture(scope="module")
def html(world):
    return report_html(world)


@pytest.fixture
def page(opened, html):
    return opened(html)


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def numbers(page, selector, attribute):
    return [float(each.get_attribute(attribute)) for each in page.locator(selector).all()]


def test_a_plot_of_the_first_release_shows_nothing_empty(opened, purse):
    page = opened(report_html(purse))
    parts = ("#order", "[href='#order']", "#ways", "#story-order", "#summary-order")
    assert all(map(page.is_hidden, (*parts, "#time-list", "#flashback-list", "#relation-list")))
    assert page.locator("[data-band], .relation, .warmth, .retelling, #way").count() == 0


def test_a_story_told_in_order_has_no_chart_of_its_order(opened, world):
    events = tuple(replace(event, order=rank) for rank, event in enumerate(world.events))
    assert opened(report_html(replace(world, events=events))).is_hidden("#order")


def test_the_chart_of_story_order_puts_a_flashback_above_what_was_told_before_it(page):
    heights = dict(zip(keys(page, "#order-chart a.moment"), numbers(page, "#order-chart a .filled", "cy"), strict=True))
    assert sorted(heights, key=heights.get) == STORY_ORDER[:-1]  # The last has no passage.
    assert keys(page, "#order-chart a.earlier") == ["e4", "e5"]
    page.click("#order-chart [data-key='e4']")
    assert keys(page, "#order-chart .selected") == ["e4"]
    assert "In a flashback. Told as no. 4, happens as no. 2 of 8." in page.text_content("#details")


def test_switches_put_the_causal_graph_and_the_summary_into_story_order(page):
    lines = page.locator("#causal-chart .link.causal").count()
    page.check("#story-order input")
    assert (keys(page, "#causal-chart a"), page.locator("#causal-chart .link.causal").count()) == (STORY_ORDER, lines)
    page.check("#summary-order input")
    assert keys(page, "#summary a") == STORY_ORDER
    page.uncheck("#story-order input")
    assert keys(page, "#causal-chart a") == sorted(STORY_ORDER)


def test_in_a_folded_graph_in_story_order_a_chosen_event_unfolds(opened, world):
    page = opened(report_html(tiled(world, 10)))
    page.check("#story-order input")
    assert keys(page, "#causal-chart a") == []
    page.dispatch_event("#order-chart [data-key='e7-9']", "click")
    assert "e8-9" in keys(page, "#causal-chart a")


def test_the_storyline_has_bands_that_lead_to_their_passages(page):
    assert texts(page, "[data-band=place] a text") == ["The cottage", "The watermill", "The cottage"]
    assert texts(page, "[data-band=gap] a text, [data-band=time] a text") == ["That night", "One morning"]
    page.click("[data-band=flashback] a")
    assert marked(page).startswith("The rent was due.")
    assert page.locator("#details li").count() == 2
    page.locator("[data-band=place] a").last.click()
    assert all(words in page.text_content("#details") for words in ("Also called the hovel", "3 of 3 scenes"))


def test_a_place_is_named_below_its_bar_where_that_is_too_short(opened, world):
    page = opened(report_html(tiled(world, 20)))
    names = sorted(
        (each.bounding_box() for each in page.locator("[data-band=place] a text").all()), key=lambda b: b["x"]
    )
    assert len(names) > 4
    assert all(a["x"] + a["width"] <= b["x"] for a, b in pairwise(names))


def test_a_way_joins_places_but_leads_into_no_flashback(opened, world):
    def moves(plot):
        page = opened(report_html(plot), "#character=peter")
        return page.get_attribute("[data-way=peter] path", "d").count("C"), page.text_content("#way")

    assert moves(replace(world, flashbacks=())) == (2, "the cottage → the watermill → the cottage")
    assert moves(world) == (0, "the cottage → (in flashback: the watermill) → the cottage")


def test_an_edge_is_named_while_its_relation_holds_and_leads_to_the_passage(page):
    assert sorted(texts(page, "#network-chart .relation text")) == ["enemy", "lover"]
    page.locator("#network-chart .relation text", has_text="lover").click()
    assert (page.text_content("#details h2"), marked(page)) == ("Anna and Peter: lovers", "Peter kissed Anna.")
    assert "found by a language model" in page.text_content("#details")
    slide(page, "#network-scene", 2)
    assert texts(page, "#network-chart .relation text") == ["enemy"]


def test_a_users_relation_without_a_passage_marks_none(opened, html):
    page = opened(html, "#relation=3")
    assert (page.text_content("#details h2"), marked(page)) == ("The miller: parent of Gretel", "")


def test_a_relationship_goes_from_cold_to_warm_and_a_thought_is_no_meeting(page):
    row = "#relationships-chart [data-with=peter]"
    dots = [dot.get_attribute("class") for dot in page.locator(f"{row} circle").all()]
    assert dots == ["cold hollow", "cold filled", "warm filled"]
    thought, quarrel, kiss = numbers(page, f"{row} circle", "cy")
    assert kiss < thought < quarrel
    assert texts(page, f"{row} [data-key] text") == ["lover", "2 scenes"]


def test_an_inferred_event_is_marked_wherever_it_is_shown(page):
    card(page, "e5").click()
    for part in ("#turning-points", "#summary", "#order", "#map-chart", "#causal-chart", "#details"):
        assert set(re.findall(r"(.{11})Peter had no", page.text_content(part))) == {"(inferred) "}, part
    for part in ("#turning-points", "#summary", "#causal-chart", "#details"):
        assert "Inferred from: “Peter could not pay”" in page.text_content(part)


def test_the_models_summaries_alternatives_and_retellings_are_shown(page):
    assert texts(page, ".retelling")[1] == "In a language model’s wordsAnna pays the rent."
    assert "Not chosen: keeping the purse" in card(page, "e6").text_content()
    card(page, "e2").click()
    assert "Anna picked up a purse." in page.text_content("#details")
    page.click("#details a[href^='#retold']")
    assert marked(page) == "Have you seen my purse?"


def test_the_new_charts_save_and_fit_a_phone(opened, html):
    page = opened(html, width=400)
    assert not overflows(page)
    for chart in ("order", "ways"):
        assert not re.search(rb"var\(|class=|color\(", etree.tostring(etree.fromstring(saved(page, chart, "svg"))))


@pytest.mark.parametrize("with_text", [True, False])
def test_every_new_view_opens_with_hostile_words_and_without_the_text(opened, hostile, with_text):
    page = opened(report_html(hostile, with_text=with_text))
    place = "cottage" if with_text else "place-1"
    for address in (f"place={place}", "flashback=1", "relation=1", "retold=e2", "together=anna/peter", "scene=3"):
        page.evaluate("hash => new Promise(done => { onhashchange = () => done(); location.hash = hash })", address)
        assert page.text_content("#details h2")
        assert page.evaluate("[document.images.length, window.hacked]") == [0, None]


def test_a_fable_in_one_place_has_its_band_and_no_ways(opened, bare):
    plot = replace(bare, places=(emplot.Place("yard", "the yard"),), scenes=(emplot.Scene(0, 5, place="yard"),))
    page = opened(report_html(plot))
    assert (texts(page, "[data-band=place] a text"), page.is_hidden("#ways")) == (["The yard"], True)
