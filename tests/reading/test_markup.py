"""Books as Standard Ebooks, publishers, Calibre, Word, LibreOffice, ELTeC and the Deutsches Textarchiv shape them."""

import pytest

from tests.reading import editions
from tests.reading.editions import (
    AUTHOR,
    BOOK,
    HEADINGS,
    TITLE,
    docx_members,
    epub_chapters,
    epub_members,
    markup,
    pdf_line,
    pdf_with,
    plain,
    tei_with,
    titles,
    word_paragraph,
    xhtml,
    zipped,
)


def pages(text):
    return [(page.label, text.content[page.start :].split()[0]) for page in text.pages]


def test_standard_ebooks(read):
    def matter(where, kind, body):
        return kind.title(), xhtml(f'<section epub:type="{kind}">{body}</section>', f'epub:type="{where}"')

    note = '<a href="endnotes.xhtml#note-1" id="noteref-1" epub:type="noteref">1</a>'
    names = [("I", "The Bridge"), ("II", "The Market"), ("III", "Winter")]
    chapters = [
        (
            f"{number}: {name}",
            xhtml(
                f'<section epub:type="chapter"><header><hgroup><h2 epub:type="ordinal z3998:roman">{number}</h2>'
                f'<p epub:type="title">{name}</p></hgroup></header>'
                + markup(own)
                .replace("years,", f"years,{note}")
                .replace("—", "\u2060—")
                .replace("Mr. ", "<abbr>Mr.</abbr>\xa0")
                + "</section>",
                'epub:type="bodymatter z3998:fiction"',
            ),
        )
        for (number, name), (_, own) in zip(names, BOOK, strict=True)
    ]
    documents = [
        matter("frontmatter", "titlepage", f"<h1>{TITLE}</h1><p>By {AUTHOR}.</p>"),
        matter("frontmatter", "imprint", "<h2>Imprint</h2><p>This ebook is the work of many.</p>"),
        matter("frontmatter", "epigraph", "<blockquote><p>Salt is good.</p></blockquote>"),
        matter("frontmatter", "introduction", "<h2>Introduction</h2><p>Marlowe wrote this novel in 1890.</p>"),
        matter("frontmatter", "halftitlepage", f"<h2>{TITLE}</h2>"),
        *chapters,
        matter("backmatter", "endnotes", '<h2>Endnotes</h2><ol><li id="note-1"><p>Or twelve.</p></li></ol>'),
        matter("backmatter", "copyright-page", "<h2>Uncopyright</h2><p>Do as you like.</p>"),
    ]
    text = read(zipped(epub_members(documents)), "book.epub")
    assert text.content == plain([("\n".join(name), own) for name, (_, own) in zip(names, BOOK, strict=True)]).replace(
        "I The", "I\nThe"
    )
    assert titles(text) == ["I: The Bridge", "II: The Market", "III: Winter"]


def test_a_publishers_epub_is_understood_by_its_contents(read):
    leaves = {
        "Cover": '<img src="cover.jpg" alt="Cover"/>',
        "Praise for Edith Marlowe": "<p>“A marvel of a tale,” wrote one paper. Another agreed with it.</p>",
        "Title Page": "<p>The</p><p>Salt Road</p><p>Quay Press</p>",
        "Copyright": "<p>No part of it may be copied. Any likeness to living persons is by chance.</p>",
        "Dedication": "<p>For Anne, who drove.</p>",
    }
    chapters = [(heading, xhtml(f'<p><img src="number.png"/></p>{markup(own)}')) for heading, own in BOOK]
    back = ("About the Author", xhtml("<p>She lives by the sea.</p>"))
    documents = [*((label, xhtml(body)) for label, body in leaves.items()), *chapters, back]
    text = read(zipped(epub_members(documents, version=2)), "book.epub")
    assert (text.content, titles(text)) == (plain(), HEADINGS)


def test_a_chapter_may_be_called_like_front_matter(read):
    book = [("Salt", BOOK[0][1]), ("Cover", ["She drew the canvas over the cart."]), ("Rain", BOOK[0][1])]
    assert read(editions.epub(book), "book.epub").content == plain(book)


def test_calibre_splits_files_anywhere_and_styles_headings_as_paragraphs(read):
    blocks = [f'<div class="calibre2"><span>{each}</span></div>' for each in plain().split("\n\n")]
    blocks[3] += '<div class="mbp_pagebreak"/><p class="calibre1">&nbsp;</p>'
    documents = [("Start", xhtml("".join(blocks[:4]))), ("", xhtml("".join(blocks[4:])))]
    text = read(zipped(epub_members(documents, version=2)), "book.epub")
    assert (text.content, titles(text)) == (plain(), HEADINGS)


def test_a_title_page_that_the_contents_call_a_section(read):
    documents = [("Section 1", xhtml(f"<p>{TITLE}</p><p>{AUTHOR}</p>")), *epub_chapters()]
    assert read(zipped(epub_members(documents)), "book.epub").content == plain()


@pytest.mark.parametrize(
    ("mark", "note"),
    [
        ('<a class="fnanchor" href="#f1">[1]</a>', '<div class="footnote"><p>[1] A tax.</p></div>'),
        ('<a href="#_ftn1" name="_ftnref1">[1]</a>', '<div id="ftn1"><p><a name="_ftn1">[1]</a> A tax.</p></div>'),
        ('<sup><a href="#n1">1</a></sup>', '<ol><li id="n1">A tax.</li></ol>'),
        ('<a href="#n1">1</a>', '<p id="n1">1. A tax.</p>'),
        ('<a role="doc-noteref" href="#n1">i</a>', '<aside role="doc-footnote">A tax.</aside>'),
    ],
)
def test_notes_in_html(read, mark, note):
    text = read(f"<html><p>She paid the toll.{mark} Then she drove on.</p>{note}<p>It rained.</p>", "book.html")
    assert text.content == "She paid the toll. Then she drove on.\n\nIt rained."


@pytest.mark.parametrize(
    "mark",
    ['<span class="pagenum"><a id="Page_7">[Pg 7]</a></span>', '<span epub:type="pagebreak" title="7"></span>'],
)
def test_page_marks_in_html(read, mark):
    text = read(f"<html><p><img alt='S'>he paid the {mark}toll.</p><script>alert(1)</script>", "book.html")
    assert (text.content, pages(text)) == ("She paid the toll.", [("7", "toll.")])


def test_html_in_a_declared_code_page(read):
    page = '<html><meta charset="iso-8859-15"><p>Sie zahlte 5 € für das Œuvre.</p>'
    assert read(page.encode("iso-8859-15"), "book.htm").content == "Sie zahlte 5 € für das Œuvre."


@pytest.mark.parametrize(("width", "line"), [(0, "{}<br>"), (66, "{}<br>"), (66, "<p>{}</p>")])
def test_markup_that_misstates_the_paragraphs(read, width, line):
    def chapter(heading, own):
        lines = plain([("", own)], width=width, between="\n").split("\n")
        return f"<h2>{heading}</h2>" + "".join(map(line.format, lines))

    first = BOOK[0][0], [BOOK[0][1][index] for index in (0, 2, 3, 4)]
    assert read("<html>" + chapter(*first), "book.html").content == plain([first])


def test_markdown_as_writers_type_it(read):
    body = "\n".join(f"## {heading}\n" + "\n".join(own) for heading, own in BOOK).replace("years,", "*years*,[^1]")
    contents = "".join(f"- [{heading}](#chapter)\n" for heading in HEADINGS)
    text = read(f"# {TITLE}\n\n{contents}\n{body}\n[^1]: Or twelve.\n", "book.md")
    assert (text.content, text.title, titles(text)) == (plain(), TITLE, HEADINGS)


def test_a_dash_in_markdown_opens_speech(read):
    assert read("- Who paid you?\n\n- Nobody, he said.", "book.md").content == "- Who paid you?\n\n- Nobody, he said."


def test_word_with_tracked_changes_an_initial_and_pages(read):
    body = (
        word_paragraph("The Toll 1", "Verzeichnis1")
        + word_paragraph("S", properties='<w:framePr w:dropCap="drop"/>')
        + "<w:p><w:r><w:t>he paid </w:t></w:r><w:del><w:r><w:delText>a </w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>the </w:t></w:r></w:ins><w:r><w:lastRenderedPageBreak/><w:t>toll.</w:t></w:r>"
        '<w:r><w:footnoteReference w:id="2"/></w:r><w:r><w:rPr><w:vanish/></w:rPr><w:t>Check this.</w:t></w:r></w:p>'
    )
    text = read(zipped(docx_members(body)), "book.docx")
    assert (text.content, pages(text)) == ("She paid the toll.", [("[1]", "She"), ("[2]", "toll.")])


def test_libreoffice_with_a_note_a_comment_and_pages(read):
    body = (
        "<text:p>She<text:s/>paid<text:note><text:note-citation>1</text:note-citation>"
        "<text:p>A tax.</text:p></text:note>"
        " the <office:annotation><text:p>Check.</text:p></office:annotation><text:soft-page-break/>toll.</text:p>"
    )
    text = read(zipped(editions.odt_members(body)), "book.odt")
    assert (text.content, pages(text)) == ("She paid the toll.", [("[1]", "She"), ("[2]", "toll.")])


def test_deutsches_textarchiv(read):
    body = (
        '<pb n="5"/><div n="1"><head>Erſtes Kapitel.</head><lb/><p><hi rendition="#in">J</hi>ch ging u\u0364ber die '
        'Bru\u0364k-<lb/>\n<fw type="sig">A 2</fw><fw type="catch">ke</fw><lb/>\n<pb n="6"/>'
        '<fw type="header">Jm Salz.</fw>'
        '<lb/>\nke, und Jakob<note place="foot" n="*)">Ein Fuhrmann.</note> '
        "<choice><sic>kan</sic><corr>kam</corr></choice>"
        " mit Salz-<lb/>\nund Mehlſa\u0364cken.</p></div>"
    )
    text = read(tei_with(body, front="<titlePage>Leipzig</titlePage>", back="<p>Druckfehler.</p>"), "book.xml")
    assert text.content == "Erstes Kapitel.\n\nIch ging über die Brükke, und Jakob kam mit Salz- und Mehlsäcken."
    assert (text.language, [page.label for page in text.pages]) == ("de", ["5", "6"])
    assert text.content[text.pages[1].start :].startswith("ke, und")


def test_eltec_with_a_tag_around_each_word(read):
    words = '<w>She</w>\n<w>read</w>\n<label><w join="right">TOLL</w>\n</label><pc>,</pc>\n<w>and</w>\n<w>paid</w>\n'
    body = f'<div type="chapter"><p><s>{words}<pc join="left">.</pc></s></p></div>'
    assert read(tei_with(body), "book.xml").content == "She read TOLL, and paid."


def test_letters_without_headings_are_cited_by_date_or_number(read):
    prose = markup(BOOK[0][1])
    body = f'<div type="letter"><dateline>4 May.</dateline>{prose}</div><div type="letter" n="2">{prose}</div>'
    assert titles(read(tei_with(body), "book.xml")) == ["4 May.", "2"]


@pytest.mark.parametrize("margin", ["{title}    {page}", "- {page} -", "file:///books/salt.html {page}/40"])
def test_a_pdf_is_cited_by_its_printed_page_numbers(read, margin):
    text = read(editions.pdf(margin=margin), "book.pdf")
    assert text.content == plain()
    assert pages(text) == [(str(number), lines[0].split()[0]) for number, lines in enumerate(editions.printed(), 11)]


def test_a_pdf_with_divided_words_and_a_footnote(read):
    lines = [
        "She paid the toll at the bridge, and the kee-",
        "per counted every penny twice over before he",
        "let her go.",
    ]
    page = b"".join(pdf_line(line, 72, 700 - 12 * row) for row, line in enumerate(lines))
    page += pdf_line("1", 138, 679, 6) + pdf_line("1 As was the custom.", 72, 100, 8)
    expected = "She paid the toll at the bridge, and the keeper counted every penny twice over before he let her go."
    assert read(pdf_with([page]), "book.pdf").content == expected


def test_a_hard_space_after_markdowns_hash(read):
    assert read(editions.markdown().replace(b"# ", "#\xa0".encode()), "book.md").content == plain()
