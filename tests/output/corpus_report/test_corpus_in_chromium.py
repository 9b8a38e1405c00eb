import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

import emplot
from benchmarks.made_up_plots import made_up_plot, write_corpus, write_plot
from emplot.corpus import report
from emplot.output.report import report_html

SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll("main *")]
  .filter((each) => each.checkVisibility() && [...each.childNodes].some((child) => child.data?.trim()))
  .map((each) => parseFloat(getComputedStyle(each).fontSize) * (each.getScreenCTM?.().a ?? 1)))"""
CUT_LABELS = """() => [...document.querySelectorAll(".chart text")].filter((text) => {
  const [own, frame] = [text, text.closest("svg")].map((each) => each.getBoundingClientRect());
  return text.checkVisibility() && (own.left < frame.left - 1 || own.right > frame.right + 1);
}).map((text) => text.textContent)"""


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Four English horror novels, and four German romances, of which one is spelled "Romance" and dated "c. 1790"."""
    folder = tmp_path_factory.mktemp("corpus") / "out"
    meta = write_corpus(folder, 4)
    for seed in range(4):
        write_plot(folder / f"horror{seed}", made_up_plot("horror", seed, scenes=70, sentences=3))
        plot = made_up_plot("romance", seed, scenes=30 + 3 * seed)
        write_plot(folder / f"romance{seed}", replace(plot, language="de", author="Müller" if seed == 3 else None))
    meta.write_text(meta.read_text().replace("romance,1815", "Romance,c. 1790"))
    return emplot.Corpus(folder, meta=meta)


@pytest.fixture(scope="module")
def html(corpus, tmp_path_factory):
    file = tmp_path_factory.mktemp("report") / "corpus.html"
    corpus.report(file)
    return file.read_text(encoding="utf-8")


def shown(page):
    """The two books that the menus name, and the two that the arcs do."""
    menus = [page.locator(f"#{menu} option:checked").text_content() for menu in ("first", "second")]
    return menus, [name.split(":")[0] for name in page.locator("#arcs-chart .name").all_text_contents()]


def test_the_map_is_coloured_by_any_column(opened, html):
    page = opened(html)
    legend = page.locator("#map-chart .legend text")
    assert page.locator("#map-chart [data-book]").count() == 8
    assert legend.all_text_contents() == ["horror (4)", "romance (4)"]
    page.select_option("#colour-by", "year")
    assert legend.all_text_contents()[::4] == ["1790 (1)", "1821 to 1824 (2)"]


def test_a_pair_has_the_one_distance_and_the_reasons_that_similar_gives(opened, html, corpus):
    page, similar = opened(html), corpus.similar("horror2")
    page.locator('#map-chart [data-book="2"]').dispatch_event("click")
    assert page.locator("#chosen h3").inner_text() == "Horror 2"
    assert page.locator("#neighbours li > button").all_inner_texts() == similar["title"].tolist()
    listed, near = page.locator("#neighbours li").nth(1), similar.iloc[1]
    assert f"Alike: {'; '.join(near.alike)}." in listed.inner_text()
    listed.get_by_role("button", name="Compare").click()
    assert f"Distance {near.distance:.4g} ·" in listed.inner_text()
    assert page.locator("#distance output").inner_text() == f"{near.distance:.4g}"
    farther = (corpus.distances().to_numpy() > near.distance + 1e-6).sum() // 2
    assert f"nearer than {100 * farther // 28}% of the 28 pairs" in page.inner_text("#distance")
    assert page.locator("#alike li > span:first-child").all_inner_texts() == list(near.alike)
    assert page.locator("#arcs-chart .name").first.text_content() == f"Horror 2: {near.alike[0].split(' (')[0]}"
    assert page.locator("#aligned .card").count() == len(near.scenes) > 0


@pytest.mark.parametrize("address", ["#book=horror0&against=romance3", "#book=romance3&against=horror0"])
def test_any_two_books_are_explained_in_either_order(opened, html, address):
    lines = sorted(opened(html, address).locator("#unlike li").all_inner_texts())
    assert lines[0].startswith("Horror 0 has more:")
    assert "death" in lines[0]


def test_the_arcs_explain_the_chosen_feature_and_name_what_a_thread_joins(opened, html):
    page = opened(html)
    page.locator("#features").get_by_role("button", name="marriage").click()
    assert page.locator("#arcs-chart .name").first.text_content() == "Horror 0: marriage"
    assert "Marriage: The share of words such as" in page.text_content("#arcs-chart")
    page.locator("#arcs-chart .match").first.focus()
    assert page.locator("#arc-match").inner_text().startswith("Horror 0, Chapter One, scene 3 ↔ Horror")


def test_the_address_keeps_every_choice_and_back_undoes_one(opened, html):
    page = opened(html)
    page.select_option("#first", "romance1")
    page.select_option("#second", "horror2")
    distance = page.inner_text("#distance")
    page.select_option("#colour-by", "year")
    page.locator("#en-event-1 summary").click()
    page.wait_for_url("**open=en-event-1")
    page.get_by_role("link", name="Motifs").click()
    address = page.url
    page.select_option("#second", "horror3")
    page.go_back()
    assert page.url == address
    assert page.inner_text("#distance") == distance
    assert shown(page) == (["Romance 1", "Horror 2"],) * 2
    page = opened(html, address[address.index("#") :])
    assert shown(page) == (["Romance 1", "Horror 2"],) * 2
    assert page.input_value("#colour-by") == "year"
    assert page.locator("#en-event-1 blockquote").first.is_visible()
    assert 0 < page.locator("#motifs").bounding_box()["y"] < 100


def test_a_link_to_a_book_that_is_gone_says_so(opened, html):
    assert "This link names “emma”" in opened(html, "#book=emma").inner_text("#notice")


def test_search_finds_books_by_any_column_and_motifs_by_their_words(opened, html):
    page = opened(html)
    page.fill("#find", "MULLER")
    assert (
        page.locator(".book-list li:visible").count() == page.locator("#map-chart [data-book]:not(.dim)").count() == 1
    )
    page.locator("#found li button").click()
    assert page.inner_text("#chosen h3") == "Romance 3"
    page.fill("#find", "ghost")
    cards = page.locator("#motifs .card:visible").all_text_contents()
    assert cards
    assert all("ghost" in card for card in cards)
    page.fill("#find", "zebra")
    assert page.inner_text("#found") == "No book and no motif matches."


def test_the_experiments_have_intervals_and_a_caution_and_motifs_one_language(opened, html):
    page = opened(html)
    assert "plot: 1.00 (0.68 to 1.00), above chance" in page.text_content("#shuffle-scores-chart")
    assert "Language coincides with the groups" in page.inner_text("#experiments .caution")
    for row in page.locator("#genre-plot-chart .second, #reorder-plot-chart .second").all():
        assert row.locator(".reference").bounding_box()["x"] < row.locator(".mean").bounding_box()["x"]
    assert "Horror" not in page.text_content("#de-event-kinds")
    sequence = page.locator("#en-sequences details", has_text="captivity → rescue").first
    sequence.locator("summary").click()
    assert sequence.locator("blockquote p").first.is_visible()


def test_every_figure_can_be_saved_with_what_it_needs_to_be_read(opened, html):
    page = opened(html, "#open=en-event-all")
    assert page.locator("[data-save]").count() == 2 * page.locator(".chart > svg").count()

    def saved(chart, form):
        with page.expect_download() as download:
            page.click(f"[data-save={chart}][data-format={form}]")
        assert download.value.suggested_filename == f"out-{chart}.{form}"
        return Path(download.value.path()).read_bytes()

    for chart, words in {
        "map": "romance (4)",
        "arcs": "place in the text",
        "genre-plot": "also differ in language",
        "en-event-shares": "the words of its narration",
    }.items():
        file = saved(chart, "svg")
        assert words in " ".join(ElementTree.fromstring(file).itertext())
        assert b"var(--" not in file
    assert saved("distances", "png").startswith(b"\x89PNG")


@pytest.mark.parametrize(("width", "scheme"), [(375, "dark"), (1280, "light")])
def test_all_text_is_legible_and_nothing_reaches_past_the_edge(opened, html, width, scheme):
    page = opened(html, "#open=en-event-all", width=width, scheme=scheme)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate(SMALLEST_TEXT) > 10.9
    assert page.evaluate(CUT_LABELS) == []


@pytest.fixture
def linked(opened, command, tmp_path):
    """Two books with their reports, and a corpus report in another folder. An emoji moves a browser's offsets."""

    def open_corpus(*flags):
        for seed in range(2):
            plot = made_up_plot("horror", seed, title=f"b{seed}")
            plot = replace(plot, text=plot.text.replace("did", "d🙂d", 1))
            write_plot(tmp_path / "out" / f"no #{seed}", plot)
            # Since the corpus report was written, the first two scenes have been joined.
            scenes = (replace(plot.scenes[0], end=plot.scenes[1].end), *plot.scenes[2:])
            joined = replace(plot, scenes=scenes, actions=(), events=(), links=())
            (tmp_path / "out" / f"no #{seed}" / "report.html").write_text(report_html(joined), encoding="utf-8")
        (tmp_path / "meta.csv").write_text("file,title\nno #0,Carmilla & Co\nno #1,Dracula\n")
        file = tmp_path / "my corpus.html"
        assert command("report", tmp_path / "out", "-o", file, "--meta", tmp_path / "meta.csv", *flags).exit_code == 0
        page = opened("")
        page.goto(file.as_uri())
        return page

    return open_corpus


def test_a_books_report_has_the_title_of_the_table_and_leads_back(linked):
    page = linked()
    page.select_option("#book", "no #1")
    page.locator("#en-event-1 summary").click()
    quotation = page.locator("#en-event-1 blockquote").first
    words, title = quotation.locator("p").inner_text(), quotation.locator("cite").inner_text().split(",")[0]
    quotation.locator("a").click()
    page.wait_for_url("**/report.html?**")
    assert (page.inner_text("h1"), page.title()) == (title, f"{title} · emplot")
    assert "".join(page.locator("#reader .selected").all_text_contents()) == words
    page.click("#way-back")
    page.wait_for_url("**/my%20corpus.html#**")
    assert shown(page) == (["Dracula", "Carmilla & Co"],) * 2
    assert quotation.is_visible()
    page.click("#own-report")
    page.wait_for_url("**/report.html?**")
    page.go_back()
    assert shown(page) == (["Dracula", "Carmilla & Co"],) * 2


@pytest.mark.parametrize("flags", [(), ("--no-text",)])
def test_a_link_finds_its_scene_after_a_correction(linked, flags):
    page = linked(*flags)
    assert ("hope" in " ".join(page.locator("blockquote").all_text_contents())) == (not flags)
    assert bool(re.search(r"Ada\d did ", page.content())) == (not flags)
    link = page.locator("#aligned a").last
    number = int(link.inner_text().removeprefix("scene "))
    link.click()
    page.wait_for_url("**/report.html?**")
    assert re.search(rf"scene {number - 1}\b", page.inner_text("#details"), re.I)


@pytest.mark.parametrize("way", ["", "?corpus=https://example.invalid/&title=X", "?corpus=javascript:1&title=X"])
def test_a_book_leads_back_only_to_a_page_beside_it(opened, purse, way):
    page = opened(report_html(purse), way)
    assert (page.locator("#way-back").count(), page.inner_text("h1")) == (0, purse.title)


def test_a_large_corpus_explains_neighbours_only(opened, monkeypatch, tmp_path):
    monkeypatch.setattr(report, "FULLY_EXPLAINED", 2)
    for seed in range(8):
        write_plot(tmp_path / "out" / f"b{seed}", made_up_plot("horror" if seed < 6 else "romance", seed, scenes=2))
    corpus = emplot.Corpus(tmp_path / "out")
    corpus.report(tmp_path / "corpus.html", by="global")
    near = {name: corpus.similar(name, by="global").set_index("name")["distance"] for name in corpus.books().index}
    page = opened((tmp_path / "corpus.html").read_text(encoding="utf-8"))
    assert f"Distance by global: {near['b0'].iloc[0]:.4g}." in page.inner_text("#distance")
    first, second = next((a, b) for a in near for b in near if a != b and b not in near[a] and a not in near[b])
    page.select_option("#first", first)
    page.select_option("#second", second)
    assert "only for a book’s nearest five" in page.inner_text("#distance")
    assert page.locator("#arcs-chart .curve").count() == 2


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
    assert page.text_content("#map-chart .legend") == "<img src=x> (2)"
    assert page.locator("img").count() == 0


def test_groups_of_two_get_no_experiment_but_their_map_a_caution(opened, tmp_path):
    for seed, (genre, language) in enumerate([("horror", "en"), ("romance", "de")] * 2):
        write_plot(tmp_path / "out" / f"b{seed}", replace(made_up_plot(genre, seed, scenes=6), language=language))
    (tmp_path / "meta.csv").write_text("file,genre\nb0,fable\nb1,tale\nb2,fable\nb3,tale\n")
    emplot.Corpus(tmp_path / "out", meta=tmp_path / "meta.csv").report(tmp_path / "corpus.html")
    page = opened((tmp_path / "corpus.html").read_text(encoding="utf-8"))
    assert page.inner_text("#experiments").count("Not run") == 3
    assert "also differ in language" in page.inner_text("#map .caution")


def test_one_bare_book_gives_a_page_that_says_what_is_missing(opened, bare, tmp_path):
    write_plot(tmp_path / "out" / "rain", bare)
    emplot.Corpus(tmp_path / "out").report(tmp_path / "corpus.html")
    text = opened((tmp_path / "corpus.html").read_text(encoding="utf-8")).text_content("main")
    assert "There is no other book." in text
    assert text.count("Not run") == 3
