"""Titles and authors, as catalogues, converters and writers give them."""

import pytest

from tests.reading import editions
from tests.reading.editions import AUTHOR, BOOK, HEADINGS, TITLE, plain, titles, word_paragraph, zipped

BOTH = f"{AUTHOR} and Piers Holt"
CHAPTERS = plain([(f"## {heading}", own) for heading, own in BOOK])


@pytest.mark.parametrize(
    ("entry", "author"),
    [
        ("Marlowe, Edith [pseud.] (1850-1920).", AUTHOR),
        ("Marlowe, Edith [i.e. Ann Pell (Mrs.)], 1850-1920", AUTHOR),
        ("Marlowe, E. [pseud.] (1850-1920)", "E. Marlowe"),
        ("Salina, [pseud.] (1850-1920)", "Salina"),
        ("Marlowe, Henry, Mrs. (1850-1920)", "Mrs. Henry Marlowe"),
        ("Marlowe, Henry, Jr.", "Henry Marlowe, Jr."),
        ("Le Marle, Edith Ann", "Edith Ann Le Marle"),
        ("Marlow, Edith Anna von (1850-1920)", "Edith Anna von Marlow"),
        ("Edith Marlowe, Piers Holt", BOTH),
        ("Marlowe, Edith; Holt, Piers", BOTH),
        ("Marlowe, Edith</author><author>Holt, Piers", BOTH),
        ('Marlowe, Edith<idno type="viaf">12</idno>', AUTHOR),
        (
            "<persName><surname>Marlowe</surname><forename>Edith</forename></persName>"
            "<persName><surname>Pell</surname><forename>Ann</forename></persName>",
            AUTHOR,
        ),
    ],
)
def test_authors_in_tei(read, entry, author):
    assert read(editions.tei().replace(b"Marlowe, Edith (1850-1920)", entry.encode()), "book.xml").author == author


def role(creator, code):
    return f'<meta property="role" refines="#{creator}">{code}</meta>'


@pytest.mark.parametrize(
    ("roles", "author"),
    [
        (role("a", "aut") + role("a", "wpr") + role("b", "trl"), AUTHOR),
        (role("a", "ann") + role("a", "aut") + role("b", "aut") + role("b", "ill"), BOTH),
        ("", BOTH),
    ],
)
def test_authors_in_an_epub_may_have_other_roles_too(read, roles, author):
    members = editions.epub_members(editions.epub_chapters())
    creators = f'<dc:creator id="a">{AUTHOR}</dc:creator><dc:creator id="b">Piers Holt</dc:creator>{roles}'
    members["OPS/book.opf"] = members["OPS/book.opf"].replace(f"<dc:creator>{AUTHOR}</dc:creator>", creators)
    assert read(zipped(members), "book.epub").author == author


def test_two_authors_in_word_libreoffice_html_and_gutenberg(read):
    word = word_paragraph(TITLE, "Titel") + word_paragraph(AUTHOR, "Author") + word_paragraph("Piers Holt", "Author")
    odt = "".join(f'<text:p text:style-name="Author">{name}</text:p>' for name in (AUTHOR, "Piers Holt"))
    start = "\r\n\r\nLanguage: English\r\n\r\n*** START OF THE PROJECT GUTENBERG EBOOK SALT ***\r\n\r\n"
    files = {
        "book.docx": zipped(editions.docx_members(word + editions.word_body().split("</w:p>", 1)[1])),
        "book.odt": zipped(editions.odt_members(odt + editions.odt_body())),
        "book.html": editions.html().replace(b"</head>", b'<meta name="author" content="Holt, Piers, 1850-"></head>'),
        "book.txt": f"Title: {TITLE}\r\n\r\nAuthor: {AUTHOR}\r\n        Piers Holt{start}{plain()}",
    }
    for name, content in files.items():
        text = read(content, name)
        assert (text.title, text.author, text.content) == (TITLE, BOTH, plain()), name


@pytest.mark.parametrize(
    ("head", "title", "author"),
    [
        (f"# Title: {TITLE}\n\n## Author: {AUTHOR}\n\n## Year: 1891\n\n-------", TITLE, AUTHOR),
        (f"Title: {TITLE}\nAuthor: {AUTHOR}\nDate: 1891", TITLE, AUTHOR),
        (f"**Titel:** {TITLE}  \n**Autorin:** {AUTHOR}  \n**Jahr:** 1891", TITLE, AUTHOR),
        (f"# {TITLE}\n\n- Authors: {AUTHOR}; Piers Holt\n- Genre: Comedy", TITLE, BOTH),
        (f"% {TITLE}\n% {AUTHOR}; Piers Holt\n% 1891", TITLE, BOTH),
        (f"---\ntitle: '{TITLE}'\nauthor:\n  - {AUTHOR}\n  - name: Piers Holt\n    email: none\n---", TITLE, BOTH),
        (f"---\nTitle: >\n  {TITLE}\nauthors: [{AUTHOR}, Piers Holt]\n---", TITLE, BOTH),
        (f"---\ntitle: Salt: A Tale\nauthor: {AUTHOR}\n---", "Salt: A Tale", AUTHOR),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_head_of_a_markdown_file(read, head, title, author, line_end):
    text = read(f"{head}\n\n{CHAPTERS}".replace("\n", line_end), "book.md")
    assert (text.title, text.author, text.content, titles(text)) == (title, author, plain(), HEADINGS)


@pytest.mark.parametrize(
    "head", [f"Title: {TITLE}\nAuthor: {BOTH}\nYear: 1891", f"{TITLE}\n{AUTHOR}; Piers Holt\n1891"]
)
def test_the_head_of_a_text_file(read, head):
    text = read(f"{head}\n\n{plain(width=70)}")
    assert (text.title, text.author, text.content) == (TITLE, BOTH, plain())


def test_a_story_may_begin_with_a_labelled_date(read):
    assert read(f"Date: 4 May\n\n{plain()}").content == f"Date: 4 May\n\n{plain()}"
