"""The page stays legible: by keyboard, on a small screen, in print, in a notebook, and with any words in it."""

import re
from dataclasses import replace
from html import unescape

import pytest
from lxml import etree

import emplot
from benchmarks.long_report import tiled
from emplot.output.report import report_html
from tests.output.report.browsing import card, keys, marked, overflows, saved


@pytest.mark.parametrize("width", [1280, 400])
def test_a_short_prologue_does_not_label_the_chapters_after_it(opened, purse, width):
    cuts = [0, 5, 150, 300, len(purse.text)]
    titles = ["PROLOGUE", "I: A Find", "II: A Want", "III: A Gift"]
    chapters = tuple(map(emplot.Chapter, cuts, cuts[1:], titles))
    page = opened(report_html(replace(purse, chapters=chapters)), width=width)
    assert page.locator("#storyline-chart .chapter text").all_text_contents() == ["I", "II", "III"]
    assert page.locator("#storyline-chart .chapter title").all_text_contents() == titles


def test_the_network_says_whom_it_leaves_out(opened, purse):
    page = opened(report_html(purse))
    caption = " ".join(page.locator("#network-chart > svg > text").all_text_contents())
    assert "It shows 3 of the 4 characters, and leaves out 1 who is present in no scene." in caption
    page.click("#undrawn-list summary")
    page.click("#undrawn-list a")
    assert page.text_content("#character-name") == "Gretel"


@pytest.mark.parametrize("way", ["#character-facts .shared a", "#details .shared a", "#network-chart a:has(.tie)"])
def test_shared_scenes_are_a_click_from_a_character_and_from_a_line_of_the_network(opened, purse, way):
    page = opened(report_html(purse), "#character=anna")
    page.locator(way, has_text="Peter").filter(has_not_text="miller").dispatch_event("click")
    assert page.text_content("#details h2") == "Anna and Peter"
    assert page.locator("#details li > a").all_text_contents() == ["Scene 2", "Scene 4"]


def test_an_episodes_title_is_never_cut(opened, purse):
    title = "Anna finds a purse" + ", and hides it again" * 8
    episodes = (replace(purse.episodes[0], title=title), *purse.episodes[1:])
    page = opened(report_html(replace(purse, episodes=episodes)))
    assert page.locator("#shape-chart .episode-band + text").all_text_contents()[:2] == ["1", "2"]
    page.locator("#episode-list a").first.click()
    heading = " ".join(page.locator("[data-key='fold p1'] .episode-title").all_text_contents())
    assert page.text_content("#episode-list .wording") == page.text_content("#details h2") == title
    assert heading.endswith(title)


def test_the_details_are_the_first_tab_stop_and_the_keys_are_named(opened, purse):
    page = opened(report_html(purse))
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.evaluate("document.activeElement.id") == "details"
    page.keyboard.press("?")
    assert "Go to the details" in page.inner_text("#keys")
    page.keyboard.press("Escape")
    assert page.is_hidden("#keys")


@pytest.mark.parametrize("back", ["d", "Escape"])
def test_a_key_leads_to_the_details_and_back_to_the_same_event(opened, purse, back):
    page = opened(report_html(purse))
    card(page, "e3").focus()
    for key in ("Enter", "d", "Tab"):
        page.keyboard.press(key)
    assert keys(page, "#details :focus") == ["Cite"]
    page.keyboard.press(back)
    assert keys(page, "#causal-chart :focus") == ["e3"]


def test_at_400_pixels_the_panel_never_covers_the_focus(opened, purse):
    page = opened(report_html(purse), width=400)
    page.focus("#turning-points [data-key='e8']")
    for key in ("Enter", *["Tab"] * 25):
        page.keyboard.press(key)
        focus, panel = page.locator(":focus").bounding_box(), page.locator("#side").bounding_box()
        assert 0 < focus["y"] < focus["y"] + min(focus["height"], 100) < panel["y"]


def test_at_400_pixels_no_text_is_smaller_than_11(opened, world):
    page = opened(report_html(tiled(world, 2)), "#character=anna", width=400)
    assert not overflows(page)
    sizes = page.eval_on_selector_all(
        "svg text, small, .note, .label",
        """all => all.map(each => {
            const { a, b } = each.getScreenCTM?.() ?? { a: 1, b: 0 };
            return parseFloat(getComputedStyle(each).fontSize) * Math.hypot(a, b);
        })""",
    )
    assert min(sizes) > 10.9


def test_it_works_by_keyboard(page):
    def tab_to(key):
        for _ in range(80):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.dataset.key") == key:
                return
        pytest.fail(f"The Tab key never reaches {key}.")

    tab_to("scenes")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    assert page.text_content("#details h2") == "Scene 2 of 4"
    tab_to("fold p1")
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert marked(page) == "The miller wanted his money"
    page.keyboard.press("Escape")
    assert marked(page) == ""


def test_it_follows_dark_mode_switches_and_prints_on_white(opened, html):
    def is_dark():
        return page.evaluate("parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 128")

    page = opened(html, scheme="dark")
    assert is_dark()
    page.click("#theme")
    assert not is_dark()
    page.click("#theme")
    page.emulate_media(media="print")
    assert not is_dark()
    assert page.is_hidden("#side")


def test_at_400_pixels_nothing_overflows_and_the_text_opens_over_the_charts(opened, english_plot):
    page = opened(report_html(english_plot), width=400)
    assert not overflows(page)
    assert page.is_hidden("#side")
    event = english_plot.events[-1]
    card(page, event.id).click()
    assert marked(page) == english_plot.text[event.start : event.end]
    page.click("#close-side")
    assert page.is_hidden("#side")


def test_hostile_words_stay_text_in_every_view_and_saved_chart(opened, hostile, attack):
    page = opened(report_html(hostile), width=400)
    assert not overflows(page)
    addresses = ("scene=4", "telling=3", "event=e5", "episode=p1", "character=anna", "action=1", "mention=1")
    for address in (*addresses, "search=</script>"):
        page.evaluate("hash => new Promise(done => { onhashchange = () => done(); location.hash = hash })", address)
        assert attack[5:14] in page.text_content("#details")
        assert page.evaluate("[document.images.length, document.scripts.length, window.hacked]") == [0, 2, None]
    assert page.text_content("h1") == attack
    assert attack in page.text_content("#reader")
    page.click("#close-side")
    assert attack in "".join(etree.fromstring(saved(page, "network", "svg")).itertext())


def test_a_long_book_puts_only_the_passage_in_the_page(opened, purse):
    page = opened(report_html(tiled(purse, 300)), "#event=e5-299")
    assert marked(page) == "Peter could not pay"
    assert page.locator("#reader section").count() < 40
    assert page.locator("#causal-chart a").count() < 200
    assert page.text_content("#events-shown") == "All 2,400 events"


def test_in_a_notebook_the_report_runs_inside_its_frame(opened, hostile, attack):
    cell = hostile._repr_html_()
    assert unescape(cell).count(emplot.export(hostile, "html")) == 1
    frame = opened(f'<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">{cell}').frame_locator(
        "iframe"
    )
    frame.locator("#leads a").first.click()
    assert frame.locator("#details h2").text_content() == attack


def test_the_watch_on_errors_and_requests_can_fail(opened, watched_tab):
    page = opened("<script>missing()</script><img src='elsewhere.png'>")
    page.evaluate("0")
    faults = watched_tab[1]
    assert any("missing" in fault for fault in faults)
    assert any(re.match("request for .*elsewhere.png", fault) for fault in faults)
    faults.clear()
