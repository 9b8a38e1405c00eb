"""Finding a passage and linking to it, also after a correction, and the advice on how to make one."""

import tomllib
from dataclasses import replace

import pytest

import emplot
from emplot.output.report import report_html
from tests.output.report.browsing import card, keys, marked


def link_after(page, selector):
    page.locator(selector).first.click()
    return page.evaluate("location.hash")


def without_event(plot, dropped):
    """The plot after a rerun, which numbers the remaining events anew."""
    kept = [event for event in plot.events if event.id != dropped]
    events = tuple(replace(event, id=f"e{number}") for number, event in enumerate(kept, 1))
    return replace(plot, events=events, links=(), pruned=(), episodes=())


@pytest.fixture
def link(opened, purse):
    return link_after(opened(report_html(purse)), "#causal-chart [data-key='e5']")


@pytest.mark.parametrize("with_text", [True, False])
def test_a_link_follows_its_event_to_another_id(opened, purse, link, with_text):
    page = opened(report_html(without_event(purse, "e2"), with_text=with_text), link)
    assert page.get_attribute("#causal-chart a.selected", "data-key") == "e4"
    assert page.locator("#details .notice").count() == 0


def test_a_link_to_a_dropped_event_says_so_and_shows_its_passage(opened, purse, link):
    page = opened(report_html(without_event(purse, "e5")), link)
    assert "no longer in the report" in page.text_content("#details .notice")
    assert (marked(page), page.locator("#causal-chart a.selected").count()) == ("Peter could not pay", 0)


def test_a_link_finds_its_passage_where_the_text_begins_elsewhere(opened, purse, link):
    event, preface = purse.events[4], "A preface.\n\n"
    moved = replace(event, id="e1", start=event.start + len(preface), end=event.end + len(preface), agent=None, scene=0)
    text = preface + purse.text
    plot = emplot.Plot(title="Purse", language="en", text=text, scenes=(emplot.Scene(0, len(text)),), events=(moved,))
    page = opened(report_html(plot), link)
    assert (page.text_content("#details h2"), marked(page)) == (event.text, "Peter could not pay")


def test_a_link_into_another_book_opens_nothing(opened, purse, link):
    page = opened(report_html(replace(purse, text=purse.text.replace("could not pay", "would not sow"))), link)
    assert "not in this text" in page.text_content("#details .notice")
    assert marked(page) == ""


def test_events_on_one_passage_or_on_none_keep_their_own_links(opened, purse):
    *others, told = purse.events
    twin = replace(told, id="e9", text="All was well.")
    own = replace(told, id="e10", text="Winter came.", start=None, end=None, scene=None, origin="user")
    plot = replace(purse, events=(*others, told, twin, own))
    for event in (told, twin, own):
        link = link_after(opened(report_html(plot)), f"#causal-chart [data-key='{event.id}']")
        assert opened(report_html(without_event(plot, "e1")), link).text_content("#details h2") == event.text


def test_a_link_follows_a_merged_character_and_says_so(opened, purse):
    link = link_after(opened(report_html(purse)), "#leads a[href*='miller']")
    mentions = tuple(replace(m, character="peter") if m.character == "miller" else m for m in purse.mentions)
    cast = tuple(who for who in purse.characters if who.id != "miller")
    scenes = (emplot.Scene(0, len(purse.text)),)
    merged = emplot.Plot(title="P", language="en", text=purse.text, characters=cast, mentions=mentions, scenes=scenes)
    page = opened(report_html(merged), link)
    assert (page.text_content("#details h2"), marked(page).lower()) == ("Peter", "the miller")
    assert "“miller”" in page.text_content("#details .notice")


def test_a_link_follows_a_relation_to_another_number(opened, world):
    page = opened(report_html(world), "#character=anna")
    link = link_after(page, "#character-facts a[href^='#relation']")
    page = opened(report_html(replace(world, relations=world.relations[1:])), link)
    assert page.text_content("#details h2") == "Anna and Peter: lovers"


def test_a_link_by_id_alone_still_works_and_is_copied_with_its_passage(opened, purse, link):
    page = opened(report_html(purse), "#event=e5")
    assert marked(page) == "Peter could not pay"
    page.evaluate("navigator.clipboard.writeText = async (text) => { window.copied = text }; 0")
    page.click("[data-key='Copy link']")
    assert page.evaluate("copied").endswith(link)
    card(page, "e5").dispatch_event("contextmenu")
    assert card(page, "e5").get_attribute("href") == link


@pytest.mark.parametrize("address", ["#event=e99", "#character=nobody", "#scene=0", "#evnt=e1", "#event=e1&at=x"])
def test_a_link_that_matches_nothing_says_so_even_on_a_narrow_screen(opened, purse, address):
    page = opened(report_html(purse), address, width=400)
    assert page.is_visible("#details .notice")
    page.keyboard.press("Escape")
    assert page.locator("#details .notice").count() == 0


def test_a_link_to_a_part_of_the_page_is_no_mistake(opened, purse):
    assert opened(report_html(purse), "#storyline").locator("#details .notice").count() == 0


def test_a_character_says_where_and_how_to_correct_them(opened, purse):
    page = opened(report_html(purse), "#character=miller")
    for part in ("#details", "#character-facts"):
        assert "cast.toml in a text editor. Under [miller]" in page.text_content(f"{part} .correction")
    lines = page.locator("#details .correction pre").all_text_contents()
    assert list(tomllib.loads("\n".join(lines))) == ["same_as", "name", "drop"]


def test_the_lines_shown_beside_an_event_correct_that_event(opened, tmp_path):
    story = (
        'Anna stole the purse from Peter. Peter could not pay the miller. "I will take your cow," said the miller. '
        "The miller took the cow. Anna wept, and gave the purse back. Peter forgave her."
    )
    book, out = tmp_path / "story.txt", tmp_path / "story"
    book.write_text(story, encoding="utf-8")
    plot = emplot.analyze(book, emplot.Settings(language="en"))
    out.mkdir()
    (out / "plot.json").write_text(emplot.export(plot, "json"), encoding="utf-8")
    first, last = plot.events[0], plot.events[-1]
    html = report_html(plot)
    reword = opened(html, f"#event={first.id}").locator("#details .correction pre").nth(0).text_content()
    drop = opened(html, f"#event={last.id}").locator("#details .correction pre").nth(1).text_content()
    (out / "edits.toml").write_text(f"{reword}\n{drop}\n", encoding="utf-8")
    edited = emplot.analyze(book, emplot.Settings(language="en", edits=out / "edits.toml"))
    assert [event.text for event in edited.events] == ["Your wording.", *(x.text for x in plot.events[1:-1])]
    assert not edited.warnings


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
