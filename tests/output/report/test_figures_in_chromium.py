"""Saving a chart, the dialog for a figure, and what only a browser can measure of its labels."""

import re
import shlex
import struct
from dataclasses import replace
from itertools import combinations

import pypdfium2
import pytest
from lxml import etree

import emplot
from tests.output.report.browsing import saved

PANELS = ["episodes", "tellers", "flashbacks", "times", "places", "characters", "ways", "warmth", "valence", "weight"]
NAMES = (
    "Her Serene Highness the Dowager Margravine of Brandenburg-Schwedt",
    "WWWWWWMMMMMMDonaudampfschifffahrtsgesellschaftskapitän",
    "Родион Романович Раскольников",
    "賈寶玉和林黛玉在大觀園裡的故事",
    "شهرزاد بنت الوزير and Dunyazad",
    "Nguyễn Thị Ἀχιλλεύς שרה",
    "Jo",
)
FRAMES = """drawing => [drawing, ...drawing.querySelectorAll('text')].map(part => {
    const {left, right, top, bottom} = part.getBoundingClientRect();
    return {left, right, top, bottom, text: part.textContent};
})"""


@pytest.fixture(scope="module")
def unwieldy(world):
    """Fourteen characters who all meet, and long names in many scripts for them and for everything else."""

    def renamed(items, field):
        return tuple(replace(item, **{field: NAMES[n % len(NAMES)]}) for n, item in enumerate(items))

    extras = tuple(emplot.Character(id=f"extra-{n}", name="", centrality=0.1) for n in range(10))
    present = tuple(who.id for who in extras)
    scenes = tuple(replace(scene, present=scene.present + present[n::2]) for n, scene in enumerate(world.scenes))
    ties = tuple(emplot.Relation(0, 9, "anna", other, "employer") for other in present)
    return replace(
        world,
        title=" ".join(NAMES),
        characters=renamed(world.characters + extras, "name"),
        scenes=renamed(scenes, "time"),
        relations=world.relations + ties,
        places=renamed(world.places, "name"),
        chapters=renamed([emplot.Chapter(start, start + 40, "") for start in range(0, 440, 40)], "title"),
        episodes=renamed(world.episodes, "title"),
        events=renamed(world.events, "text"),
    )


def dialog(opened, plot, graph="scenes", *, with_text=True, **window):
    page = opened(emplot.export(plot, "html", with_text=with_text), **window)
    page.locator(f"[data-figure='{graph}']:visible").first.click()
    return page


def saved_figure(page, kind):
    with page.expect_download() as download:
        page.click(f"[data-figure-format='{kind}']")
    return download.value.path().read_bytes()


def shapes(markup):
    return [(part.tag, dict(part.attrib), (part.text or "").strip()) for part in etree.fromstring(markup).iter()]


def by_its_command(page, command, plot, folder, monkeypatch):
    """The SVG that the command in the dialog writes."""
    (folder / "plot.json").write_text(emplot.export(plot, "json"), encoding="utf-8")
    monkeypatch.chdir(folder)
    _, *words, _ = shlex.split(page.inner_text("#figure-command"))
    assert command(*words, "figure.svg").exit_code == 0
    return (folder / "figure.svg").read_bytes()


@pytest.mark.parametrize("size", ["column", "slide"])
def test_no_label_is_cut_or_covers_another(opened, unwieldy, size):
    charts = [{"graph": graph} for graph in ("scenes", "characters", "causal", "order")]
    parts = (PANELS[:5], PANELS[5:7], PANELS[7:])
    charts += [{"panels": some, "top": 2, "title": "", "key": False} for some in parts]
    drawings = [emplot.export(unwieldy, "svg", size=size, **chart).partition("?>")[2] for chart in charts]
    enlarged = "<style>svg { width: 8000px; height: auto }</style>"  # Chromium rounds a line's height to pixels.
    page = opened(f"<!doctype html><meta charset='utf-8'><link rel='icon' href='data:,'>{enlarged}{''.join(drawings)}")
    for drawing in page.locator("svg").all():
        sheet, *labels = drawing.evaluate(FRAMES)
        assert len(labels) > 5
        for label in labels:
            assert "…" not in label["text"]
            assert sheet["left"] <= label["left"] < label["right"] <= sheet["right"], label
            assert sheet["top"] <= label["top"] < label["bottom"] <= sheet["bottom"], label
        for a, b in combinations(labels, 2):
            across = min(a["right"], b["right"]) - max(a["left"], b["left"])
            down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
            assert min(across, down) <= 0, (a["text"], b["text"])
    last = "".join("".join(etree.fromstring(drawings[-1]).itertext()).split())
    assert "".join(f"{NAMES[0]} and {NAMES[1]}".split()) in last


def test_the_page_and_its_command_give_the_same_storyline(opened, world, command, tmp_path, monkeypatch):
    page = dialog(opened, world, scheme="dark")
    page.select_option("[name=size]", "column")
    page.locator("[name=title]").fill("")
    page.locator("[name=title]").press_sequentially('Ted\'s "debt" / $5?')  # Four of these keys are shortcuts.
    page.fill("[name=smooth]", "4")
    page.select_option("[name=first]", "2")
    page.check("[name=panels][value=warmth]")
    page.uncheck("[name=panels][value=places]")
    page.uncheck("[name=characters][value=miller]")
    preview = page.locator("#figure-preview svg")
    assert preview.bounding_box()["width"] == pytest.approx(85 * 96 / 25.4, abs=0.1)
    assert preview.locator("[data-panel=characters] [text-anchor=end]").all_text_contents() == ["Anna", "Peter"]
    assert preview.locator("text").first.text_content() == 'Ted\'s "debt" / $5?'
    assert [preview.locator(f"[data-panel={name}]").count() for name in ("warmth", "places")] == [1, 0]
    assert shapes(saved_figure(page, "svg")) == shapes(by_its_command(page, command, world, tmp_path, monkeypatch))


def test_so_do_the_other_charts_also_without_the_text(opened, unwieldy, command, tmp_path, monkeypatch):
    page = dialog(opened, unwieldy, "order", with_text=False)
    assert page.input_value("[name=graph]") == "order"
    page.select_option("[name=size]", "slide")
    page.fill("[name=title]", "")
    for graph in ("order", "characters", "causal"):
        page.select_option("[name=graph]", graph)
        assert shapes(saved_figure(page, "svg")) == shapes(
            by_its_command(page, command, unwieldy, tmp_path, monkeypatch)
        )


def test_printing_gives_the_figure_alone_on_one_sheet_of_its_size_and_afterwards_the_report(opened, world):
    page = dialog(opened, world)
    page.select_option("[name=size]", "")
    page.fill("[name=measures]", "12x9cm")
    assert saved_figure(page, "png").startswith(b"\x89PNG")
    page.evaluate("window.print = () => { window.wasAsked = true }; 0")
    page.click("[data-figure-format=pdf]")
    assert page.evaluate("window.wasAsked")
    page.emulate_media(media="print")
    [sheet] = pypdfium2.PdfDocument(page.pdf(prefer_css_page_size=True))
    assert sheet.get_size() == pytest.approx((120 * 72 / 25.4, 90 * 72 / 25.4), abs=1)
    text = sheet.get_textpage().get_text_range()
    assert "Anna" in text
    assert "Summary" not in text
    page.emulate_media(media="screen")
    page.keyboard.press("Escape")
    page.locator("#figure-printed svg").wait_for(state="detached")
    page.emulate_media(media="print")
    assert page.is_visible("#summary")


def test_a_choice_that_cannot_be_drawn_says_why_also_on_a_phone(opened, hostile):
    page = dialog(opened, hostile, width=400)
    assert page.eval_on_selector("#figure-dialog", "dialog => dialog.scrollWidth <= dialog.clientWidth")
    page.select_option("[name=size]", "")
    page.fill("[name=measures]", "big")
    assert '"big" is no size' in page.inner_text("#figure-message")
    assert page.is_disabled("[data-figure-format=svg]")
    page.fill("[name=measures]", "100")
    assert page.inner_text("#figure-message").startswith("100 × ")
    assert not page.evaluate("window.hacked")


def test_each_chart_saves_as_svg_that_needs_no_style_sheet_and_as_png(page):
    for chart in ("shape", "storyline", "network", "relationships", "map", "causal"):
        drawing = etree.fromstring(saved(page, chart, "svg"))
        assert "The Purse: " in "".join(drawing.itertext())
        assert len(drawing.xpath("//*[local-name()='path']")) > 2
        assert not re.search(rb"var\(|class=|color\(", etree.tostring(drawing))
    png = saved(page, "causal", "png")
    assert png.startswith(b"\x89PNG")
    assert struct.unpack(">I", png[16:20])[0] == 3 * int(drawing.get("width"))
