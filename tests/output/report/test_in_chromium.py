"""The page as a reader uses it. Each test also fails on a console error or a request: see `opened`."""

import re
import struct
from dataclasses import replace
from html import unescape
from itertools import pairwise

import pytest
from lxml import etree

import emplot
from benchmarks.long_report import tiled
from emplot.output.glossary import glossary
from emplot.output.report import report_html

CHARTS = ("shape", "storyline", "network", "relationships", "map", "causal")


@pytest.fixture(scope="module")
def html(purse):
    return report_html(purse)


@pytest.fixture
def page(opened, html):
    return opened(html)


def marked(page):
    """The words that the text beside the charts marks."""
    return "".join(page.locator("#reader .selected").all_text_contents())


def keys(page, selector):
    return page.eval_on_selector_all(selector, "found => found.map(each => each.dataset.key)")


def card(page, event):
    return page.locator(f"#causal-chart [data-key='{event}']")


def slide(page, slider, value):
    page.locator(slider).fill(str(value))


def saved(page, chart, kind):
    with page.expect_download() as download:
        page.click(f"[data-save='{chart}'][data-format='{kind}']")
    return download.value.path().read_bytes()


def overflows(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


def bar(page, number):
    return page.locator(f"#storyline-chart [data-key='telling {number}']")


def in_letters(purse):
    """The plot 25 times over. Each of its 100 scenes is a letter, by Anna and Peter in turn."""
    long = tiled(purse, 25)
    letters = (emplot.Telling(s.start, s.end, 2, ("anna", "peter")[n % 2]) for n, s in enumerate(long.scenes))
    return replace(long, tellings=(emplot.Telling(0, len(long.text), 1), *letters))


def test_the_first_screen_shows_who_what_and_the_shape(page):
    assert page.locator("#leads .name").all_text_contents() == ["Anna", "Peter", "the miller"]
    assert keys(page, "#turning-points a") == [f"e{number}" for number in range(1, 9)]
    assert "Main events" in page.text_content("#overview")  # None is marked as a turning point.
    for part in ("#leads", "#turning-points", "#shape-chart .curve"):
        place = page.locator(part).bounding_box()
        assert 0 < place["y"] < place["y"] + place["height"] < 800


def test_the_first_screen_tells_the_turning_points_and_each_leads_to_its_passage(opened, quoting):
    page = opened(report_html(quoting))
    assert "Turning points" in page.text_content("#overview")
    assert keys(page, "#turning-points a") == ["e3", "e6"]
    page.click("#turning-points [data-key='e3']")
    assert marked(page) == "Anna hid the purse under her bed"


def test_the_summary_goes_by_chapters_is_as_long_as_asked_and_leads_to_the_passages(opened, quoting):
    page = opened(report_html(quoting))
    assert page.locator("#summary h3").all_text_contents() == ["I. The Purse", "II. The Rent"]
    assert keys(page, "#summary a:has(.star)") == ["e3", "e6"]
    assert keys(page, "#summary a:has(.quoted)") == ["e1", "e4", "e7"]
    page.click("#summary [data-key='e4']")
    assert marked(page) == "The miller wanted his money"
    page.select_option("#summary-length", index=0)
    assert keys(page, "#summary a") == ["e3", "e6"]


def test_possible_links_wait_for_the_switch_and_are_never_a_because(opened, quoting):
    def listed(heading):
        return page.locator(f"#details h3:has-text('{heading}') + ul a").all_text_contents()

    page = opened(report_html(quoting), "#event=e5")
    assert page.locator(".link.possible").count() == 0
    assert "The miller wanted" not in page.text_content("#details")
    page.click("#details [data-key='possible']")
    assert page.is_checked("#show-possible input")
    assert page.locator("#causal-chart .link.possible:has(title)").count() == 2
    assert listed("Because") == ["Anna hid the purse."]
    assert listed("Possible causes") == ["Someone: “The miller wanted his money.”"]
    assert keys(page, "#causal-chart a.lit") == ["e3", "e6"]
    assert "e4" not in keys(page, "#map-chart a")


def test_a_long_quotation_is_cut_beside_its_passage_and_in_the_figure_and_whole_on_its_card(opened, quoting):
    long = f"“Anna paid the miller{', and paid him again' * 30}.”"
    events = tuple(replace(event, text=long) if event.id == "e7" else event for event in quoting.events)
    page = opened(report_html(replace(quoting, events=events)), "#event=e7")
    assert page.text_content("#details h2").endswith("…”")
    assert page.locator("#map-chart [data-key='e7'] .quoted text").last.text_content().endswith("…”")
    assert " ".join(card(page, "e7").locator(".quoted").all_text_contents()) == long


def test_the_figure_of_a_sparse_graph_gives_a_main_event_its_cause(opened, purse):
    long = tiled(purse, 40)
    links = tuple(link for link in long.links if link.cause.startswith("e2"))  # From the find to the minor hiding.
    page = opened(report_html(replace(long, links=links)))
    assert {key[:2] for key in keys(page, "#map-chart a")} == {"e2", "e3"}


def test_each_measure_is_explained_where_it_appears(page):
    card(page, "e2").click()
    parts = {"scene": "#storyline", "character": "#character", "stac": "#causal", "index": "#details"}
    for measures, part in parts.items():
        shown = "".join(page.text_content(part).split())
        assert all("".join(sentence.split()) in shown for sentence in glossary()[measures].values())


def test_an_event_lights_up_its_causes_and_effects_and_leads_to_its_cited_passage(page):
    card(page, "e5").click()
    assert keys(page, "#causal-chart a.lit") == ["e3", "e4", "e6"]
    assert keys(page, "#causal-chart a.dim") == ["e1"]  # Only a sequence link leads from it.
    details = page.text_content("#details")
    assert all(part in details for part in ("The hidden purse held the rent.", "stative", "II. The Rent · p. 8"))
    assert marked(page) == "Peter could not pay"  # A letter that JavaScript counts twice stands before it.


def test_the_text_leads_back_to_the_charts(page):
    page.locator("#reader a", has_text="under her bed").click()
    assert keys(page, "#causal-chart a.selected") == ["e3"]
    assert 0 < card(page, "e3").bounding_box()["y"] < 800
    page.locator("#reader a").get_by_text("he", exact=True).click()
    assert page.text_content("#details h2") == "“he” refers to Peter"


def test_a_selection_can_be_shared_and_gone_back_from(opened, html):
    page = opened(html, "#character=miller&n=2")
    assert (page.text_content("#character-name"), marked(page)) == ("the miller", "The miller")
    card(page, "e7").click()
    assert "#event=e7&at=" in page.url
    page.go_back()
    page.get_by_text("2 of 3 mentions").wait_for()
    assert marked(opened(html, "#event=e99&n=x")) == ""


def test_a_sequence_link_is_dotted_and_has_no_arrow(page):
    def look(kind):
        line = page.locator(f"#causal-chart .link.{kind}:has(title)").first
        return line.locator("path").count(), line.evaluate(
            "g => getComputedStyle(g.firstChild).strokeDasharray != 'none'"
        )

    assert (look("causal"), look("sequence")) == ((2, False), (1, True))


def test_episodes_fold_and_the_slider_keeps_the_important_events(page):
    page.click("[data-key='fold p1']")
    assert keys(page, "#causal-chart a") == ["e4", "e5", "e6", "e7", "e8"]
    page.click("#unfold-all")
    slide(page, "#event-count", 3)
    assert keys(page, "#causal-chart a") == ["e2", "e5", "e6"]
    assert page.locator("#causal-chart .link.indirect:has(title)").count() == 1


def test_the_main_events_are_one_figure_of_causes_only(page):
    assert keys(page, "#map-chart a") == [f"e{number}" for number in range(2, 9)]  # No cause joins e1 to the rest.
    page.click("#map-chart [data-key='e3']")
    assert (keys(page, "#map-chart a.lit"), marked(page)) == (["e2", "e5"], "Anna hid the purse under her bed")
    page.check("#chain-only")
    assert keys(page, "#causal-chart a") == ["e2", "e3", "e5", "e6", "e7", "e8"]


def test_print_cuts_a_long_causal_graph_between_its_cards(opened, purse):
    page = opened(report_html(tiled(purse, 6)))
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    cuts = page.eval_on_selector_all("#causal-pages svg", "all => all.map(each => each.viewBox.baseVal.y)")
    cards = page.eval_on_selector_all("#causal-chart .card", "all => all.map(c => [c.getBBox().y, c.getBBox().height])")
    assert len(cuts) > 1
    assert not any(top < cut < top + height for cut in cuts for top, height in cards)


def test_pruned_links_are_shown_on_request(page):
    assert page.locator("#causal-chart .pruned").count() == 0
    page.check("#show-pruned input")
    assert "Rent falls due wherever Anna lives." in page.text_content("#causal-chart .pruned title")


def test_the_network_grows_with_the_slider_and_nobody_moves(page):
    def places():
        return page.eval_on_selector_all(
            "#network-chart [data-key]", "all => all.map(a => a.children[1].cx.baseVal.value)"
        )

    whole, ties = places(), []
    for scene in range(4):
        slide(page, "#network-scene", scene)
        ties.append(page.locator("#network-chart .tie").count())
        assert places() == whole
    assert ties == [0, 1, 2, 3]


def test_a_characters_page_leads_to_their_actions(page):
    page.click("#network-chart [data-key='miller'] circle")
    facts = page.text_content("#character-facts")
    assert "the old skinflint" in facts
    assert "Supporting, negative, male" in facts
    assert keys(page, "#relationships-chart [data-key]") == ["peter", "anna"]
    page.click("#character-facts [data-key='strike']")
    assert marked(page) == "The miller struck Peter"


def test_search_finds_words_and_aliases(page):
    page.fill("#search input", "HIS  cow")
    page.get_by_text("1 of 2 matches").wait_for()
    assert marked(page) == "his cow"
    page.fill("#search input", '"he"')
    page.get_by_text("1 of 1 match").wait_for()
    page.fill("#search input", "skinflint")
    page.click("#details .chips a")
    assert page.text_content("#character-name") == "the miller"
    page.fill("#search input", "(*")
    page.get_by_text("Nothing was found.").wait_for()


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


def test_each_chart_saves_as_svg_that_needs_no_style_sheet_and_as_png(page):
    for chart in CHARTS:
        drawing = etree.fromstring(saved(page, chart, "svg"))
        assert "The Purse: " in "".join(drawing.itertext())
        assert len(drawing.xpath("//*[local-name()='path']")) > 2
        assert not re.search(rb"var\(|class=|color\(", etree.tostring(drawing))
    png = saved(page, "causal", "png")
    assert png.startswith(b"\x89PNG")
    assert struct.unpack(">I", png[16:20])[0] == 3 * int(drawing.get("width"))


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


def test_without_the_text_everything_else_works(opened, purse):
    page = opened(report_html(purse, with_text=False))
    card(page, "e3").click()
    assert page.text_content("#details h2") == "Anna: hide"
    assert "Chapter I · p. 8" in page.text_content("#details")
    assert page.is_hidden("#reader")


def test_a_text_in_which_nothing_was_found_says_so(opened, bare):
    page = opened(report_html(bare))
    assert "No character was found." in page.text_content("#overview")
    assert "no causal graph" in page.text_content("#causal")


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
