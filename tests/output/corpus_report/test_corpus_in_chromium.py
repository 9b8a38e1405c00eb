from dataclasses import replace

import pytest

import emplot
from benchmarks.made_up_plots import made_up_plot, write_corpus, write_plot


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus") / "out"
    return emplot.Corpus(folder, meta=write_corpus(folder, 4))


@pytest.fixture(scope="module")
def html(corpus, tmp_path_factory):
    file = tmp_path_factory.mktemp("report") / "corpus.html"
    corpus.report(file)
    return file.read_text(encoding="utf-8")


def test_the_map_is_coloured_by_any_column(opened, html):
    page = opened(html)
    assert page.locator("#map-chart .mark").count() == 8
    assert page.locator("#legend li").all_inner_texts() == ["horror (4)", "romance (4)"]
    page.select_option("#colour-by", "year")
    assert page.locator("#legend li").last.inner_text() == "1821 to 1824 (2)"


def test_a_mark_shows_the_neighbours_and_the_distance_that_python_gives(opened, html, corpus):
    page, similar = opened(html), corpus.similar("romance2")
    page.locator('#map-chart [data-book="6"]').dispatch_event("click")
    assert page.locator("#chosen h3").inner_text() == "Romance 2"
    assert page.locator("#neighbours button").all_inner_texts() == similar["title"].tolist()
    page.locator("#neighbours a").last.click()
    shown = float(page.locator("#arc-distance").inner_text().split()[-1])
    assert shown == pytest.approx(similar["distance"].iloc[-1], abs=0.01)


def test_the_arcs_show_the_chosen_feature_and_name_what_a_thread_joins(opened, html):
    page = opened(html)
    page.get_by_role("button", name="marriage").click()
    assert page.locator("#arc-chart .thread").first.evaluate("thread => getComputedStyle(thread).stroke") != "none"
    assert page.locator("#arc-chart .name").first.text_content() == "Horror 0: marriage"
    page.locator("#arc-chart .match").first.focus()
    assert page.locator("#arc-place").inner_text().startswith("Horror 0, Chapter One, scene 1 ↔ Horror")


def test_the_experiments_and_motifs_are_drawn(opened, html):
    page = opened(html)
    within, _, between = (
        box.bounding_box() for box in page.locator("#genre-experiment .card").first.locator(".box").all()
    )
    assert within["x"] + within["width"] < between["x"]
    assert page.locator("#shuffle-experiment .card").count() == page.locator("#reorder-experiment .card").count() == 3
    sequence = page.locator("#sequences details", has_text="captivity → rescue").first
    sequence.locator("summary").click()
    assert sequence.locator("blockquote p").first.is_visible()


@pytest.mark.parametrize(("width", "scheme"), [(375, "dark"), (1280, "light")])
def test_nothing_reaches_past_the_edge(opened, html, width, scheme):
    page = opened(html, width=width, scheme=scheme)
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_passage_links_to_its_scene_in_the_books_report(opened, command, tmp_path):
    for seed in range(2):
        write_plot(tmp_path / "out" / f"no #{seed}", made_up_plot("horror", seed))
        (tmp_path / "out" / f"no #{seed}" / "report.html").write_text("<h1>Arrived</h1>")
    assert command("report", tmp_path / "out", "-o", tmp_path / "corpus.html", "--no-text").exit_code == 0
    html = (tmp_path / "corpus.html").read_text(encoding="utf-8")
    assert " did " not in html
    page = opened(html)
    page.locator("#event-kinds summary").first.click()
    link = page.locator("#event-kinds cite a").first
    scene = link.inner_text().removeprefix("scene ")
    link.click()
    page.wait_for_url(f"**/report.html#scene={scene}")
    assert page.inner_text("h1") == "Arrived"


def test_what_books_and_tables_say_stays_text(opened, attack, tmp_path):
    for seed in range(2):
        plot = made_up_plot("horror", seed, title=attack)
        cast = tuple(replace(who, name=attack) for who in plot.characters)
        chapters = (replace(plot.chapters[0], title=attack),)
        write_plot(tmp_path / "out" / f"b{seed}", replace(plot, author=attack, characters=cast, chapters=chapters))
    (tmp_path / "meta.csv").write_text("file,genre,__proto__\nb0,<img src=x>,1\nb1,<img src=x>,2\n")
    emplot.Corpus(tmp_path / "out", meta=tmp_path / "meta.csv").report(tmp_path / "corpus.html")
    page = opened((tmp_path / "corpus.html").read_text(encoding="utf-8"))
    assert page.locator("#chosen h3").text_content() == attack
    assert page.locator("#legend").inner_text() == "<img src=x> (2)"
    assert page.locator("img").count() == 0


def test_one_bare_book_gives_a_page_that_says_what_is_missing(opened, bare, tmp_path):
    write_plot(tmp_path / "out" / "rain", bare)
    emplot.Corpus(tmp_path / "out").report(tmp_path / "corpus.html")
    text = opened((tmp_path / "corpus.html").read_text(encoding="utf-8")).text_content("main")
    assert "There is no other book." in text
    assert text.count("Not run") == 3
