"""Figures from the export. That no label is cut or covered is measured in a browser: see the report's tests."""

import re
from dataclasses import replace

import pypdfium2
import pypdfium2.raw as pdfium
import pytest
from lxml import etree

import emplot

FIGURES = ("scenes", "characters", "causal", "order")
POINTS_A_MM = 72 / 25.4


def figure(plot, **choices):
    return etree.fromstring(emplot.export(plot, "svg", **choices).encode())


def panels(drawing):
    return [name for name in drawing.xpath("//@data-panel") if name not in ("axis", "key")]


def names(drawing):
    return drawing.xpath("//*[@data-panel='characters']/*[@text-anchor='end']/text()")


def words(drawing, panel=None):
    part = drawing if panel is None else drawing.find(f".//*[@data-panel='{panel}']")
    return [text.text.replace("\u00a0", " ") for text in part.iterfind(".//{*}text")]


def in_chapters(plot, titles_and_starts):
    ends = [*list(titles_and_starts.values())[1:], len(plot.text)]
    spans = zip(titles_and_starts.items(), ends, strict=True)
    return replace(plot, chapters=tuple(emplot.Chapter(start, end, title) for (title, start), end in spans))


def test_only_the_chosen_panels_are_drawn_in_the_storylines_order(world):
    chosen = ["talk", "warmth", "ways", "characters", "places", "times", "flashbacks", "tellers", "episodes"]
    drawing = figure(world, panels=chosen)
    assert panels(drawing) == chosen[::-1]
    assert {"One morning", "That night"} <= set(words(drawing, "times"))
    assert "Anna and Peter" in words(drawing, "warmth")


def test_an_empty_panel_is_left_out_and_the_user_who_asked_for_it_is_told(world, caplog):
    peaceful = replace(world, scenes=tuple(replace(scene, fight=0) for scene in world.scenes))
    assert "fight" in panels(figure(world))
    assert "fight" not in panels(figure(peaceful))
    assert not caplog.messages
    assert panels(figure(world, panels=["flashbacks", "characters"], chapters=1)) == ["characters"]
    assert caplog.messages == ['The panel "flashbacks" would be empty, and is left out.']


def test_a_kind_of_the_users_is_a_panel_even_if_its_name_is_taken(world):
    scenes = tuple(replace(scene, kinds={"warmth": 0.1, "travel": 0.2}) for scene in world.scenes)
    chosen = ["warmth", "travel", "warmth_kind"]
    assert panels(figure(replace(world, scenes=scenes), panels=chosen)) == chosen


def test_characters_are_chosen_by_id_name_or_alias_and_keep_that_order(purse):
    cast = tuple(replace(x, aliases=("Pete, the younger",)) if x.id == "peter" else x for x in purse.characters)
    plot = replace(purse, characters=cast)
    for wanted in (["miller", "Pete, the younger"], ["The Miller, PETER"]):
        assert names(figure(plot, characters=wanted)) == ["The miller", "Peter"]
    assert words(figure(plot, graph="characters", characters=["anna"], title="", key=False)) == ["Anna"]


def test_a_short_story_shows_what_each_character_does(purse):
    assert "hide" in words(figure(purse, characters=["Anna"]), "characters")


def test_a_name_that_two_share_is_refused_with_their_ids(purse):
    twins = replace(purse, characters=tuple(replace(who, name="Kim") for who in purse.characters[:2]))
    with pytest.raises(ValueError, match=r"may be Kim \(anna\) or Kim \(peter\)"):
        figure(twins, characters=["Kim"])


def test_a_range_holds_only_its_own_chapters_cast_and_events(world, caplog):
    first = figure(world, chapters="1", characters=["Anna", "the miller"])
    assert (words(first, "axis"), names(first)) == (["Chapter", "I"], ["Anna"])
    assert caplog.messages == ["The miller is present in no scene of this range, and is left out."]
    assert "The miller" not in words(figure(world, graph="characters", scenes="1-2"))
    assert figure(world, graph="causal", chapters="2-").xpath("//@data-event") == ["e4", "e5", "e6", "e7"]


def test_smoothing_flattens_a_curve_and_the_key_says_by_how_much(purse):
    def highest_talk(drawing):
        return float(words(drawing, "talk")[1])

    steps, curve = (figure(purse, panels=["talk"], smooth=percent) for percent in (0, 20))
    assert highest_talk(curve) < highest_talk(steps) == round(max(scene.talk for scene in purse.scenes), 2)
    assert "σ = 20%" in " ".join(words(curve, "key"))
    assert "smoothed" not in " ".join(words(steps, "key"))


def test_a_short_prologue_does_not_lend_its_name_to_the_chapters_after_it(purse):
    plot = in_chapters(purse, {"PROLOGUE": 0, "I: An Early Fright": 5, "CHAPTER II. A Guest": 40, "Chapter 3": 90})
    assert words(figure(plot), "axis") == ["Chapter", "I", "II", "3"]


def test_titles_without_room_are_counted_on_the_axis_and_named_in_the_key(purse):
    plot = in_chapters(purse, {"The Door": 0, "The Incomprehensible Letter": 241, "The End": 300})
    assert " ".join(words(figure(plot, size="400mm", font_size=8), "axis")).endswith("Incomprehensible Letter The End")
    narrow = figure(plot, size="column")
    assert words(narrow, "axis") == ["Chapter", "#1", "#2", "#3"]
    assert "#2 The Incomprehensible Letter" in " ".join(words(narrow, "key"))


def test_the_arrow_of_a_relation_points_to_the_employee(world):
    plot = replace(world, relations=(emplot.Relation(0, 9, "peter", "anna", "employer"),))
    drawing = figure(plot, graph="characters", characters=["peter", "anna"])
    peter, anna = (float(circle.get("cx")) for circle in drawing.iterfind("{*}circle"))
    [tip] = (float(re.match(r"M(\S+)", d)[1]) for d in drawing.xpath("//@d") if d.endswith("Z"))
    assert abs(tip - anna) < abs(tip - peter)
    assert "employer" in words(drawing)


def test_a_relation_bends_round_a_character_who_stands_in_its_way(bare):
    # Eight meet only the host, who thus stands in the middle, between the enemies.
    guests = list("abcdefgh")
    plot = replace(
        bare,
        text="x" * len(guests),
        characters=tuple(emplot.Character(id=who, name=who, centrality=1) for who in ["host", *guests]),
        scenes=tuple(emplot.Scene(n, n + 1, present=("host", who)) for n, who in enumerate(guests)),
        relations=tuple(emplot.Relation(0, 1, "a", who, "enemy") for who in guests[1:]),
    )
    drawing = figure(plot, graph="characters", size="column")
    host = drawing.find("{*}circle")
    middle, radius = complex(float(host.get("cx")), float(host.get("cy"))), float(host.get("r"))
    curves = [re.findall(r"([\d.]+) ([\d.]+)", d) for d in drawing.xpath("//@d") if "Q" in d]
    curves = [[complex(float(x), float(y)) for x, y in curve] for curve in curves]

    def hits_the_host(start, control, end):
        points = ((1 - t) ** 2 * start + 2 * t * (1 - t) * control + t**2 * end for t in (n / 50 for n in range(50)))
        return any(abs(point - middle) < radius for point in points)

    assert any(hits_the_host(start, (start + end) / 2, end) for start, _, end in curves)
    assert not any(hits_the_host(*curve) for curve in curves)


def test_a_relation_that_has_no_room_on_its_line_is_named_in_the_key(world):
    kinds = ("parent", "employer", "sibling", "spouse", "kin", "lover", "friend", "enemy")
    plot = replace(world, relations=tuple(emplot.Relation(0, 9, "anna", "peter", kind) for kind in kinds))
    key = " ".join(words(figure(plot, graph="characters", size="60mm"), "key"))
    assert "Anna, parent of Peter; Anna, employer of Peter; Anna and Peter, sibling" in key


def test_a_small_causal_figure_keeps_linked_events_and_says_what_it_leaves_out(purse):
    drawing = figure(purse, graph="causal", top=4)
    shown = drawing.xpath("//@data-event")
    causal = [{link.cause, link.effect} for link in purse.links if link.kind == "causal"]
    assert len(shown) == 4
    assert all(any(event in ends and ends <= set(shown) for ends in causal) for event in shown)
    assert "4 of 8 events" in " ".join(words(drawing, "key"))


def test_a_low_sheet_gets_fewer_panels_unless_the_user_chose_them(world):
    usual = panels(figure(world))
    assert 0 < len(panels(figure(world, size="170x60"))) < len(usual)
    with pytest.raises(ValueError, match=r"needs a height of \d+ mm") as refusal:
        figure(world, size="170x60", panels=usual)
    needed = re.search(r"\d+", str(refusal.value))[0]
    assert panels(figure(world, size=f"170x{needed}", panels=usual)) == usual


@pytest.mark.parametrize("graph", FIGURES)
@pytest.mark.parametrize(("size", "width", "points"), [("column", 85, 7), ("slide", 338.7, 14), ("6x5in", 152.4, 7)])
def test_a_pdf_has_its_true_size_and_legible_embedded_text(world, graph, size, width, points):
    [page] = pypdfium2.PdfDocument(emplot.export(world, "pdf", graph=graph, size=size, title="Größe & Жук"))
    assert page.get_width() == pytest.approx(width * POINTS_A_MM, abs=0.01)
    assert "Größe & Жук" in page.get_textpage().get_text_range()
    objects = list(page.get_objects())
    texts = [each for each in objects if each.type == pdfium.FPDF_PAGEOBJ_TEXT]
    assert pdfium.FPDF_PAGEOBJ_IMAGE not in {each.type for each in objects}
    assert all(pdfium.FPDFFont_GetIsEmbedded(pdfium.FPDFTextObj_GetFont(each)) for each in texts)
    sizes = [each.get_font_size() * abs(complex(each.get_matrix().a, each.get_matrix().b)) for each in texts]
    assert min(sizes) == pytest.approx(points, abs=0.01)


def test_the_same_choices_give_the_same_pdf_and_hostile_words_stay_text(hostile, attack):
    first, second = (emplot.export(hostile, "pdf", size="400mm", font_size=7) for _ in range(2))
    assert first == second
    assert attack in pypdfium2.PdfDocument(first)[0].get_textpage().get_text_range()


def test_a_letter_that_no_font_has_is_refused_and_not_printed_as_a_box(purse):
    with pytest.raises(emplot.OutputError, match="no font on this computer has"):
        emplot.export(purse, "pdf", title="\U000f1234\U00050000")


def test_a_pdf_without_the_text_holds_none_of_it(world):
    def text(**choices):
        return pypdfium2.PdfDocument(emplot.export(world, "pdf", **choices))[0].get_textpage().get_text_range()

    assert "cottage" in text()
    assert "Place 1" in text(with_text=False)
    assert "cottage" not in text(with_text=False)


@pytest.fixture
def book(world, tmp_path):
    emplot.save(world, tmp_path / "purse")
    return tmp_path / "purse"


def test_the_command_writes_a_pdf_and_names_what_it_left_out(command, book):
    result = command("export", book, "-o", book / "a.pdf", "--panels", "flashbacks, talk", "--chapters", "1")
    assert (result.exit_code, (book / "a.pdf").read_bytes()[:5]) == (0, b"%PDF-")
    assert '"flashbacks" would be empty' in result.stderr


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ("--to gexf --size column", "--size goes with the formats svg and pdf, not with gexf"),
        ("--to dot --smooth 0", "--smooth goes with the formats svg and pdf"),
        ("--to csv --no-key", "--no-key goes with the formats svg and pdf"),
        ("--to dot --graph order", "Story order is drawn as svg or pdf"),
        ("--to svg --graph causal --panels talk", "--panels goes with --graph scenes, not with causal"),
        ("--to pdf --possible", "--possible goes with --graph causal, not with scenes"),
        ("--to svg --top 2 --characters Anna", "Give --characters or --top"),
        ("--to svg --characters Ana", "Did you mean Anna (anna)?"),
        ("--to svg --characters Xerxes", "Its cast begins: Anna (anna), Peter (peter)"),
        ("--to svg --characters ,", "Name at least one character"),
        ("--to svg --panels mood", 'no panel "mood". Choose among episodes, tellers'),
        ("--to svg --panels flashbacks --chapters 1", "Nothing is left to draw"),
        ("--to svg --chapters 2-9", "within 1-2"),
        ("--to svg --size huge", "Give column, page, slide"),
        ("--to svg --size 0x0", "from 40 to 2000 mm"),
        ("--to svg --size column --font-size 30", "needs a width of 240 mm"),
        ("--to svg --smooth -1", "Smoothing must be 0 for none"),
        ("--to svg --smooth nan", "--smooth must be a number"),
    ],
)
def test_a_choice_that_cannot_be_drawn_gets_advice(command, book, options, advice):
    result = command("export", book, *options.split())
    assert result.exit_code == 2
    assert advice in " ".join(result.stderr.split())
