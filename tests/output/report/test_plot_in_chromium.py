"""The first screen, the summary, the causal graph and the cast. A console error or a request fails any test."""

from dataclasses import replace

from benchmarks.long_report import tiled
from emplot.output.glossary import glossary
from emplot.output.report import report_html
from tests.output.report.browsing import card, keys, marked, slide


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
