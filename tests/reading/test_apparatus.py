"""What an edition adds inside the story: notes, line numbers, initials, variants and hidden text."""

import pytest

from tests.reading import editions
from tests.reading.editions import BOOK, HEADINGS, epub_members, markup, plain, tei_with, titles, xhtml, zipped

SUNG = ["wind", "rain", "salt", "sea", "gulls", "mud", "tolls", "ale", "home", "sleep"]
VERSES = [f"The carter sang of {thing}," for thing in SUNG * 2]
NOTE = "See the county survey, which has more."


def docx(body, styles=""):
    members = editions.docx_members(body)
    members["word/styles.xml"] = members["word/styles.xml"].replace("</w:styles>", f"{styles}</w:styles>")
    return zipped(members)


def odt(body, styles=""):
    members = editions.odt_members(body)
    automatic = f'<office:automatic-styles xmlns:style="style">{styles}</office:automatic-styles><office:body>'
    return zipped(members | {"content.xml": members["content.xml"].replace("<office:body>", automatic)})


@pytest.mark.parametrize(
    ("mark", "notes"),
    [
        (
            '<a id="r" href="{0}#n"><sup>[1]</sup></a>',
            '<p><a id="n" href="{0}#r">[1]</a> A tax.</p><p>A small one.</p>',
        ),
        ('<sup>[<a href="{0}#n">a</a>]</sup>', '<h2>Remarks</h2><p><span><a id="n"/>a.</span> A tax.</p>'),
        ('<a href="{0}#n">*</a>', '<a id="n"/><p>A tax.</p>'),
        ('<a href="{0}#n">1</a>', '<dl><dt id="n">1</dt><dd>A tax.</dd></dl>'),
    ],
)
def test_notes_in_another_file_of_an_epub(read, mark, notes):
    chapters = editions.epub_chapters()
    chapters[0] = chapters[0][0], chapters[0][1].replace("years,", "years," + mark.format("part%203.xhtml"))
    documents = [*chapters, ("", xhtml(notes.format("part%200.xhtml")))]
    text = read(zipped(epub_members(documents)), "book.epub")
    assert (text.content, titles(text)) == (plain(), HEADINGS)


def test_a_link_to_a_chapter_does_not_make_it_a_note(read):
    body = f'<p>She had paid before.<a href="#two">2</a></p><div id="two"><h2>Winter</h2>{markup(BOOK[2][1])}</div>'
    assert read(f"<html>{body}", "book.html").content.endswith(plain([("Winter", BOOK[2][1])]))


@pytest.mark.parametrize("name", sorted(editions.FORMATS.keys() - {"book.pdf"} | {"book.txt"}))
@pytest.mark.parametrize(
    ("mark", "heading", "note"),
    [("¹", "Footnotes", "1. "), ("1", "Anmerkungen", "1) "), (" (1)", "NOTES", "(1) "), ("[1]", "FOOTNOTES:", "[1] ")],
)
def test_a_list_of_notes_after_each_chapter(read, name, mark, heading, note):
    book = [each for x, own in BOOK for each in [(x, [own[0] + mark, *own[1:]]), (heading, [note + NOTE])]]
    text = read(editions.FORMATS.get(name, plain)(book), name)
    assert (text.content, titles(text)) == (plain(), HEADINGS)


def test_raised_numbers_and_their_notes_need_no_heading(read):
    run = '<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>1</w:t></w:r>'
    style = '<style:style style:name="T1" style:family="text"><style:text-properties style:text-position="super 58%"/>'
    span = '<text:span text:style-name="T1">1</text:span>'
    files = {
        "book.html": f"<html><p>She paid.<sup>1</sup></p><p><sup>1</sup> {NOTE}</p><p>It rained.</p>",
        "book.xml": tei_with('<p>She paid.<ref target="#n">1</ref></p><p>It rained.<hi rend="sup">2</hi></p>'),
        "book.md": f"She paid.^[{NOTE}]\n\nIt rained.[^a]\n\n[^a]: See the\nsurvey.\n\n    Or not.\n",
        "book.docx": docx(
            f"<w:p><w:r><w:t>She paid.</w:t></w:r>{run}</w:p>"
            + "".join(map(editions.word_paragraph, ["It rained.", f"1 {NOTE}"]))
        ),
        "book.odt": odt(
            f"<text:p>She paid.{span}</text:p><text:p>{span}{NOTE}</text:p><text:p>It rained.</text:p>",
            f"{style}</style:style>",
        ),
    }
    for name, content in files.items():
        assert read(content, name).content == "She paid.\n\nIt rained.", name


MORE = "The toll was given up in 1840, when the bridge passed to the parish."


@pytest.mark.parametrize(
    "notes",
    [
        [f"[1] {NOTE}", MORE],
        [f"[1] {NOTE}", "It has maps too.", "[2] A tax."],
        ["FOOTNOTES:", f"[1] {NOTE}", "It has maps too."],
    ],
)
def test_the_later_paragraphs_of_a_note_at_a_chapters_end(read, notes):
    heading, (first, *others) = BOOK[0]
    assert read(plain([(heading, [f"{first}[1][2]", *others, *notes]), *BOOK[1:]])).content == plain()


@pytest.mark.parametrize("mark", ["[1]", "[*]"])
def test_the_later_paragraphs_of_an_indented_note(read, mark):
    first = BOOK[0][1][0]
    assert (
        read(plain().replace(first, f"{first}{mark}\n\n    {mark} {NOTE}\n\n    It has maps too.")).content == plain()
    )


@pytest.mark.parametrize("indent", ["", "    "])
@pytest.mark.parametrize("last", ["She never came back.", "In 1840 Nora gave up the cart."])
def test_story_after_a_note_stays(read, last, indent):
    heading, (first, *others) = BOOK[0]
    book = [(heading, [f"{first}[1]", *others, f"[1] {NOTE}", last]), *BOOK[1:]]
    saved = plain(book).replace("\n\n", f"\n\n{indent}")
    assert read(saved).content == plain([(heading, [first, *others, last]), *BOOK[1:]])


def test_notes_and_lists_that_belong_to_the_story_stay(read):
    story = plain([("", [*BOOK[0][1], "Notes", "1. Buy salt for the inn.", "2. Ask who paid.", *BOOK[2][1]])])
    assert read(story).content == story


@pytest.mark.parametrize("numbered", ["{1}      {0}", "{1} {0}", "{0} {1}", "{1} [{0}]"])
def test_every_fifth_verse_is_numbered(read, numbered):
    lines = [numbered.format(n, line) if n % 5 == 0 else line for n, line in enumerate(VERSES, 1)]
    page = b"".join(editions.pdf_line(line, 72, 700 - 12 * row) for row, line in enumerate(lines))
    files = {
        "book.txt": "\n".join(lines),
        "book.html": "<html><p>" + "<br>".join(lines),
        "book.docx": docx("".join(map(editions.word_paragraph, lines))),
        "book.xml": tei_with(f"<lg>{markup(lines, 'l')}</lg>"),
        "book.pdf": editions.pdf_with([page]),
    }
    for name, content in files.items():
        assert read(content, name).content.split() == " ".join(VERSES).split(), name


@pytest.mark.parametrize("name", ["lnum", "linenum", "line-number", "versenum", "zeilennummer"])
def test_a_verse_number_by_its_class(read, name):
    page = f'<html><p>She waited for the turning tide <span class="{name}">7</span><br>That never came.</p>'
    assert read(page, "book.html").content == "She waited for the turning tide\nThat never came."


def test_numbers_that_belong_to_the_story_stay(read):
    story = "She counted them, and there were 15\n\nShe counted again.\n\nSalt 5\nFlour 10\nAle 15\n\n20 was too many."
    assert read(story).content.split() == story.split()


@pytest.mark.parametrize(
    ("opening", "words"),
    [
        ('<div class="figleft"><img src="a.png" alt="N"/></div><p>ora Pell', "Nora Pell"),
        ('<div><img src="a.png" alt="“N"/></div><p>ORA Pell', "“NORA Pell"),
        ('<p><img src="a.png" alt="Drop cap N"/>\n ora Pell', "Nora Pell"),
        ('<div><img src="img/dropcap-n.jpg" alt=""/></div><p>ora Pell', "Nora Pell"),
        ('<p><img src="17.jpg"/>ora Pell', "Nora Pell"),
        ('<img class="drop-cap" src="a.png" alt="N"/><p class="drop-cap">Nora Pell', "Nora Pell"),
        ('<div class="initial">N</div><p>ora Pell', "Nora Pell"),
        ('<div><img alt="A"/></div><p>stranger', "A stranger"),
        ('<div><img alt="A"/></div><p>nd Nora', "And Nora"),
        ('<p><img alt="I"/> often', "I often"),
        ('<div><img src="plate-b.png" alt="The bridge"/></div><p>Nora Pell', "Nora Pell"),
    ],
)
def test_an_initial_joins_its_word(read, opening, words):
    text = read(f"<html><h2>Chapter I</h2>{opening} came late.</p>{markup(BOOK[0][1])}", "book.html")
    assert text.content == plain([("Chapter I", [f"{words} came late.", *BOOK[0][1]])])


def test_an_initial_as_a_picture_in_other_formats(read):
    files = {
        "book.txt": "[Illustration: N]\n\nora came late.",
        "second.txt": "[Illustration: N]ora came late.",
        "book.md": "![N](1.png)\n\nora came late.",
        "book.xml": tei_with("<p><figure><figDesc>Initiale N</figDesc></figure>ora came late.</p>"),
        "book.docx": docx('<w:p><w:r><w:drawing><w:docPr descr="N"/></w:drawing><w:t>ora came late.</w:t></w:r></w:p>'),
        "book.odt": odt("<text:p><text:frame><text:title>N</text:title></text:frame>ora came late.</text:p>"),
    }
    for name, content in files.items():
        assert read(content, name).content == "Nora came late.", name
    book = [("Chapter I", ["ora came late.", *BOOK[0][1]]), *BOOK[1:]]
    assert read(editions.pdf(book), "book.pdf").content.startswith("Chapter I\n\nNora came late.")


@pytest.mark.parametrize(
    ("tagged", "marked"),
    [
        ("<p><said>Who paid you?</said> she asked.</p>", "“Who paid you?” she asked."),
        ("<p>She said, <q> He cried <q>stop</q> at me. </q></p>", "She said, “He cried ‘stop’ at me.”"),
        ("<p><q>“Who paid?”</q> she asked, and “<said>why?</said>”</p>", "“Who paid?” she asked, and “why?”"),
        ("<p><said><q>Who paid you?</q></said> she asked.</p>", "“Who paid you?” she asked."),
        ("<p><said>—Who paid you?</said> she asked.</p>", "—Who paid you? she asked."),
        ('<p>She said <said direct="false">that she would</said>.</p>', "She said that she would."),
        ("<q><p>I went there.</p><p>It was shut.<note>So.</note></p></q>", "“I went there.\n\n“It was shut.”"),
        ("<p><q>Ich zahle nicht</q>, sagte sie.</p>", "„Ich zahle nicht“, sagte sie."),
    ],
)
def test_tagged_speech_has_quotation_marks(read, tagged, marked):
    assert read(tei_with(tagged), "book.xml").content == marked


def test_html_shows_marks_around_a_q(read):
    assert read("<html><p><q>Who paid you?</q> she asked.", "book.html").content == "“Who paid you?” she asked."


@pytest.mark.parametrize(
    "readings",
    [
        '<app>\n<rdg wit="#A">old</rdg>\n<rdg wit="#B">new</rdg>\n</app>',
        "<app><rdg>new</rdg><lem>old</lem><note>Unclear.</note></app>",
        "<app><rdg/><rdgGrp><rdg>old</rdg><wit>A</wit><rdg>olde</rdg></rdgGrp></app>",
        "<app><rdg>new</rdg><rdgGrp><lem>old</lem><rdg>olde</rdg></rdgGrp></app>",
        "<choice><unclear>old</unclear><unclear>odd</unclear></choice>",
        "o<subst>\n<del>d</del>\n<add>l</add>\n</subst>d",
    ],
)
def test_one_reading_is_taken_of_several(read, readings):
    assert read(tei_with(f"<p>She paid the {readings} toll.</p>"), "book.xml").content == "She paid the old toll."


@pytest.mark.parametrize(
    "hidden",
    [
        '<text:section text:display="none"><text:h>Draft</text:h><text:p>Cut this.</text:p></text:section>',
        '<text:section text:display="condition" text:is-hidden="true"><text:p>Cut this.</text:p></text:section>',
        '<text:p>Cut <text:hidden-paragraph text:is-hidden="true"/>this.</text:p>',
        '<text:p><text:hidden-text text:is-hidden="true">Cut this.</text:hidden-text></text:p>',
        '<text:p><text:span text:style-name="Aside">Cut this.</text:span></text:p>',
        '<text:p text:style-name="P1">Cut this.</text:p>',
    ],
)
def test_what_libreoffice_hides_is_not_read(read, hidden):
    hides = '<style:text-properties text:display="none"/></style:style>'
    styles = (
        f'<style:style style:name="Aside" style:family="text">{hides}'
        f'<style:style style:name="Cut" style:family="paragraph">{hides}'
        '<style:style style:name="P1" style:family="paragraph" style:parent-style-name="Cut"/>'
    )
    shown = '<text:section text:display="condition"><text:p>It rained.</text:p></text:section>'
    text = read(odt(f"<text:p>She paid.</text:p>{hidden}{shown}", styles), "book.odt")
    assert text.content == "She paid.\n\nIt rained."


def test_what_word_and_html_hide_by_a_style_is_not_read(read):
    body = editions.word_paragraph("She paid.") + editions.word_paragraph("Cut this.", "Cut")
    style = '<w:style w:styleId="Cut"><w:rPr><w:vanish/></w:rPr></w:style>'
    page = '<html><p>She paid.<span style="display: none">Cut this.</span></p>'
    assert read(docx(body, style), "book.docx").content == read(page, "book.html").content == "She paid."


@pytest.mark.parametrize("kind", ["image/jpeg", "application/x-dtbook+xml"])
def test_a_chapter_that_is_the_fallback_of_another_format(read, kind):
    members = epub_members(editions.epub_chapters())
    items = (
        f'<item id="a" href="a" media-type="{kind}" fallback="b"/>'
        '<item id="b" href="b" media-type="image/svg+xml" fallback="i1"/>'
        '<item id="loop" href="c" media-type="image/png" fallback="loop"/></manifest><spine><itemref idref="loop"/>'
    )
    package = members["OPS/book.opf"].replace("</manifest><spine>", items).replace('idref="i1"', 'idref="a"')
    assert read(zipped(members | {"OPS/book.opf": package}), "book.epub").content == plain()


def test_a_link_to_a_page_does_not_make_its_paragraph_a_note(read):
    page = '<html><p>She had paid before, on page<a href="#p9">9</a></p><p><a id="p9"></a>It rained all day.</p>'
    assert read(page, "book.html").content.endswith("It rained all day.")
