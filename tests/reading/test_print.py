"""PDFs as LaTeX sets them, and as printers put them on paper."""

import pytest

from tests.reading.editions import BOOK, HEADINGS, pdf_line, pdf_with, plain, printed, titles

NAMES = ["The Bridge", "The Market", "Winter"]
BLANK = ()


def set_pages(head="", foot="{page}", rows=5):
    """Each page's lines as (text, x, y, size). A chapter opens a page, which has no head."""
    pages = []
    for number, (chapter, name) in enumerate(zip(BOOK, NAMES, strict=True), 1):
        for index, lines in enumerate(printed([chapter], rows)):
            fields = {"page": len(pages) + 1, "number": number, "name": name, "NAME": name.upper()}
            own = (head[len(pages) % 2] if isinstance(head, tuple) else head).format(**fields) * bool(index)
            page = [
                (own, 20, 390, 10),
                ((foot if index else "{page}" * bool(foot or head)).format(**fields), 200, 30, 10),
            ]
            for row, line in enumerate(lines):
                indent = 6 * (len(line) - len(line.lstrip()))
                page.insert(-1, (line.strip(), 20 + indent, 360 - 14 * row, 14 if line in HEADINGS else 10))
            pages.append(tuple(line for line in page if line[0]))
    return pages


def drawn(page, shift=0):
    return b"".join(pdf_line(text, x + shift, y, size) for text, x, y, size in page)


def two_up(pages, turns=(b"",)):
    sides = [drawn(left) + drawn(right, 421) for left, right in zip(pages[::2], pages[1::2], strict=True)]
    if turns == (b"",):
        return pdf_with(sides, size=(842, 420))
    return pdf_with([turns[n % len(turns)] + side for n, side in enumerate(sides)], size=(420, 842))


def filled(pages):
    return [*pages, *[BLANK] * (-len(pages) % 4)]


def folded(pages):
    order = []
    while pages:
        order, pages = [*order, pages[-1], pages[0], pages[1], pages[-2]], pages[2:-2]
    return order


@pytest.mark.parametrize(
    ("head", "foot"),
    [
        (("{page}", "{page}    CHAPTER {number}. {NAME}"), ""),
        ("CHAPTER {number}. {NAME}    {page}", ""),
        ("{page}    KAPITEL {number}. {NAME}", ""),
        ("CHAPTER {number}. {NAME}", "{page}"),
        ("Chapter {number} {name}", "{page}"),
    ],
)
@pytest.mark.parametrize("rows", [5, 8])
def test_running_heads_that_name_the_chapter_go(read, head, foot, rows):
    text = read(pdf_with([drawn(page) for page in set_pages(head, foot, rows)]), "book.pdf")
    assert (text.content, titles(text)) == (plain(), HEADINGS)


LEFT, RIGHT = b"0 1 -1 0 420 0 cm\n", b"0 -1 1 0 0 842 cm\n"


@pytest.mark.parametrize("turns", [(b"",), (LEFT,), (LEFT, RIGHT)], ids=["wide", "sideways", "tumbled"])
@pytest.mark.parametrize("foot", ["{page}", ""])
@pytest.mark.parametrize(
    "imposed",
    [list, folded, lambda pages: folded(pages[:4]) + folded(pages[4:])],
    ids=["in order", "booklet", "gatherings"],
)
def test_two_pages_on_a_sheet(read, imposed, foot, turns):
    pages = set_pages(foot=foot)
    text = read(two_up(imposed(filled(pages)), turns), "book.pdf")
    assert (text.content, titles(text)) == (plain(), HEADINGS)
    assert [page.label for page in text.pages] == [str(number + 1) for number in range(len(pages))]


def test_a_wide_page_of_one_column_is_not_cut(read):
    assert read(pdf_with([drawn(page, 200) for page in set_pages()], size=(842, 420)), "book.pdf").content == plain()


def test_line_numbers_in_the_margin_go(read):
    pages = [
        drawn([(str(5 * n), 2, page[2][2], 6), *page] if len(page) > 3 else page)
        for n, page in enumerate(set_pages(), 1)
    ]
    assert read(pdf_with(pages), "book.pdf").content == plain()


def test_umlauts_that_latex_prints_as_two_signs(read):
    page = pdf_line("Sie fuhr ¨uber die Br¨ucke, und das Caf´e war sch¨on.", 72, 700)
    assert read(pdf_with([page]), "book.pdf").content == "Sie fuhr über die Brücke, und das Café war schön."


def test_a_footnote_that_runs_on_to_the_next_page(read):
    pages = set_pages(foot="")
    pages[0] += (("1 The toll was a penny a wheel, and", 20, 60, 8),)
    pages[1] += (("twopence on market days.", 20, 60, 8),)
    assert read(pdf_with([drawn(page) for page in pages]), "book.pdf").content == plain()
