"""The storyline and its bands: tellers, places, story order, relations and warmth."""

import re
from dataclasses import replace
from itertools import pairwise

import pytest
from lxml import etree

import emplot
from benchmarks.long_report import tiled
from emplot.output.glossary import glossary
from emplot.output.report import report_html
from tests.output.report.browsing import card, keys, marked, overflows, saved, slide

STORY_ORDER = ["e1", "e4", "e5", "e2", "e3", "e6", "e7", "e8"]


@pytest.fixture(scope="module")
def html(world):
    return report_html(world)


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


def bar(page, number):
    return page.locator(f"#storyline-chart [data-key='telling {number}']")


def in_letters(purse):
    """The plot 25 times over. Each of its 100 scenes is a letter, by Anna and Peter in turn."""
    long = tiled(purse, 25)
    letters = (emplot.Telling(s.start, s.end, 2, ("anna", "peter")[n % 2]) for n, s in enumerate(long.scenes))
    return replace(long, tellings=(emplot.Telling(0, len(long.text), 1), *letters))


def test_smoothing_can_be_turned_off_and_leaves_the_ends_apart(opened, purse):
    long = tiled(purse, 8)
    rising = tuple(replace(scene, valence=place / 32) for place, scene in enumerate(long.scenes))
    page = opened(report_html(replace(long, scenes=rising)))

    def heights():
        return [float(y) for y in re.findall(r" ([\d.]+)", page.get_attribute("[data-track=valence] .curve", "d"))]

    smooth = heights()
    page.uncheck("#smooth")
    assert len(set(heights())) == 32 < len(set(smooth))
    assert smooth == sorted(smooth, reverse=True)


def test_smoothing_invents_no_curve_where_nothing_was_measured(opened, purse):
    long = tiled(purse, 8)
    scenes = tuple(replace(scene, valence=None if 12 <= n < 16 else n % 3) for n, scene in enumerate(long.scenes))
    page = opened(report_html(replace(long, scenes=scenes)))
    assert page.is_checked("#smooth")
    assert page.get_attribute("[data-track=valence] .curve", "d").count("M") == 2


def test_a_drag_zooms_the_storyline_and_a_click_chooses_a_scene(opened, purse):
    page = opened(report_html(tiled(purse, 8)), "#storyline")
    area = page.locator("#storyline-chart .target").bounding_box()
    level = area["y"] + 60
    page.mouse.move(area["x"] + area["width"] * 0.51, level)
    page.mouse.down()
    page.mouse.move(area["x"] + area["width"] * 0.75, level)
    page.mouse.up()
    page.mouse.click(area["x"] + 2, level)
    assert page.text_content("#details h2") == "Scene 17 of 32"


def test_the_storyline_nests_its_tellers_in_their_colours_even_one_who_is_in_no_scene(opened, told):
    page = opened(report_html(told))
    names = page.locator(".telling text").all_text_contents()
    assert names == ["An impersonal narrator", "Anna", "Peter", "Gretel"]
    for outer, inner in pairwise(bar(page, number).bounding_box() for number in (2, 3, 4)):
        assert outer["x"] < inner["x"] < inner["x"] + inner["width"] < outer["x"] + outer["width"]
        assert outer["y"] + outer["height"] <= inner["y"]
    stroke = "each => getComputedStyle(each).stroke"
    line = page.locator("#storyline-chart [data-key='peter'] + .stroked")
    assert bar(page, 3).locator("rect").evaluate(stroke) == line.evaluate(stroke)
    assert (
        bar(page, 3).locator("title").text_content() == "Told by Peter\nA tale, letter or diary\nII. The Rent · pp. 8–9"
    )
    shown = "".join(page.text_content("#storyline").split())
    assert all("".join(sentence.split()) in shown for sentence in glossary()["telling"].values())
    assert "Told by Gretel" in "".join(etree.fromstring(saved(page, "storyline", "svg")).itertext())


@pytest.mark.parametrize(("tellers", "bars"), [((), 0), ((None,), 0), (("anna",), 1)])
def test_there_is_no_band_for_an_impersonal_narrator_alone_or_a_plot_without_tellings(opened, purse, tellers, bars):
    tellings = tuple(emplot.Telling(0, len(purse.text), 1, teller) for teller in tellers)
    page = opened(report_html(replace(purse, tellings=tellings)))
    assert page.locator(".telling").count() == page.text_content("#storyline-chart").count("Teller") == bars


def test_a_telling_leads_to_its_opening_and_to_the_tellings_around_it(opened, told):
    page = opened(report_html(told))
    bar(page, 3).click()
    assert (page.text_content("#details h2"), keys(page, ".telling.selected")) == ("Told by Peter", ["telling 3"])
    assert marked(page).startswith("The miller wanted his money")
    assert marked(page).endswith("took his cow.")
    assert page.locator("#details li a[href^='#telling']").all_text_contents() == ["Told by Anna", "Told by Gretel"]


@pytest.mark.parametrize("with_text", [True, False])
def test_a_characters_details_say_what_they_tell(opened, told, with_text):
    page = opened(report_html(told, with_text=with_text), "#character=anna")
    assert all("Narrates 51% of the book." in page.text_content(part) for part in ("#details", "#character-facts"))
    page.select_option("#cast", label="Peter")
    assert "Tells 1 tale, letter or diary (31% of the book)." in page.text_content("#details")
    page.click("#details a[href^='#telling']")
    assert page.text_content("#details h2") == "Told by Peter"


def test_a_hundred_letters_are_one_tab_stop_and_the_zoom_follows_the_arrow_keys(opened, purse):
    page = opened(report_html(in_letters(purse)), width=400)
    assert not overflows(page)
    assert (page.locator(".telling").count(), page.locator(".telling text").count()) == (101, 1)
    for _ in range(5):
        page.click("#zoom-in")
    assert page.locator(".telling").count() < 7
    assert "Peter" in page.locator(".telling text").all_text_contents()
    page.focus("[data-key='scenes']")
    for key in ("Tab", "End", "ArrowLeft"):
        page.keyboard.press(key)
    assert keys(page, ".telling.selected") == keys(page, ":focus") == ["telling 100"]
    assert keys(page, ".telling[tabindex='0']") == ["telling 100"]
