"""Story is never dropped, and apparatus is never story, whatever the headings say and whatever the format."""

import pytest

from tests.reading import editions
from tests.reading.editions import AUTHOR, BOOK, FORMATS, HEADINGS, TITLE, markup, plain, titles

ONE, TWO, THREE = (own for _, own in BOOK)
GERMAN = [
    [
        "Klara Rehbein fuhr seit elf Jahren den Salzkarren, und in all der Zeit war sie nie zu spät an die Brücke "
        "gekommen. Am Morgen des Marktes fand Klara den Zöllner schlafend, und auf seinem Stuhl saß ein Fremder.",
        "»Heute kommt keiner hinüber«, sagte der Fremde. »Der Fluss hat den mittleren Bogen fortgerissen.«",
        "Klara sah hin, und der Bogen stand noch. Sie sagte es ihm, und da wurde sein Gesicht lang und länger.",
    ],
    [
        "Der Markt war voll, als Klara in die Stadt kam, und es gab dort kein anderes Salz als das von Jakob Vogt, der "
        "seinen Preis seit dem Frühstück verdoppelt hatte und eben daran dachte, ihn noch einmal zu verdoppeln.",
        "Klara verkaufte zum alten Preis. Am Mittag war der Karren leer, und die Frauen erzählten einander von der "
        "Brücke, eine immer lauter als die andere, bis Vogt seine Läden schloss und durch die Hintertür ging.",
    ],
    [
        "Im Winter fiel der Bogen wirklich. Klara nahm eine Laterne und stand bis zum Morgen auf der Straße, und der "
        "erste Karren, den sie anhielt, gehörte Vogt. Er vergaß es ihr nie und blieb von da an beim alten Preis.",
    ],
]
SURVEY = "The road was first surveyed in 1764, and was not paved for another hundred years."


def text_edition(book):
    return f"{TITLE}\n\nby {AUTHOR}\n\n\n{plain(book, width=70)}".encode()


EDITIONS = FORMATS | {"book.txt": text_edition}


def html(body, head=f"<title>{TITLE}</title>"):
    return f"<html><head>{head}</head><body>{body}</body></html>"


def sections(book, tag="h2"):
    return "".join(f"<{tag}>{heading}</{tag}>{markup(own)}" for heading, own in book)


@pytest.mark.parametrize("name", EDITIONS)
@pytest.mark.parametrize(
    "book",
    [
        [("By Lantern Light", ONE), ("The Market", TWO), ("Winter", THREE)],
        [("The Bridge", ONE), ("By Old Prices", TWO), ("Dedication", THREE)],
        [("Dedication", ONE), ("Imprint", TWO), ("Notes", THREE)],
        [("Printed In Salt", ONE), ("The Market", TWO), ("Advertisements", THREE)],
        [("Von Zöllnern und Fremden", GERMAN[0]), ("Der Markt", GERMAN[1]), ("Widmung", GERMAN[2])],
        [("Der Bogen", GERMAN[0]), ("Von Jakob Vogt", GERMAN[1]), ("Danksagung", GERMAN[2])],
    ],
    ids=lambda book: "/".join(heading for heading, _ in book),
)
def test_chapters_that_are_called_like_a_byline_or_apparatus_are_story(read, name, book):
    text = read(EDITIONS[name](book), name)
    assert (text.content, text.author, titles(text)) == (plain(book), AUTHOR, [heading for heading, _ in book])


@pytest.mark.parametrize("tag", ["section", "article", "main"])
def test_html_that_leaves_out_its_head_and_body_tags(read, tag):
    page = f"<!doctype html><title>{TITLE}</title><{tag}>{sections(BOOK[:1])}</{tag}>{sections(BOOK[1:])}"
    text = read(page.replace("</main>", ""), "book.html")
    assert (text.title, text.content) == (TITLE, plain())


def test_a_title_above_a_dedication_is_the_books(read):
    text = read(html(f"<h1>{TITLE}</h1><h2>Dedication</h2><p>For my mother.</p>{sections(BOOK)}", ""), "book.html")
    assert (text.title, text.content) == (TITLE, plain())


@pytest.mark.parametrize("second", ["The Market", "Chapter II"])
@pytest.mark.parametrize(("first", "author"), [("By Lantern Glow", None), (f"By {AUTHOR}", AUTHOR)])
def test_a_byline_or_the_first_of_two_chapters(read, first, second, author):
    text = read(f"{TITLE}\n\n" + plain([(first, ONE + THREE), (second, TWO)]))
    assert (text.title, text.author, text.content.startswith(first)) == (TITLE, author, not author)


@pytest.mark.parametrize("second", ["By Lantern Light", "By Osric Vane", TITLE, "Translated By Love"])
def test_nothing_that_follows_a_short_first_chapter_deletes_it(read, second):
    book = [("The Bridge", ["Nora Pell was late."]), (second, ONE), ("Winter", THREE)]
    text = read(html(f"<h1>{TITLE}</h1>{sections(book)}"), "book.html")
    assert (text.content, text.author) == (plain(book), None)


@pytest.mark.parametrize(
    ("page", "author"),
    [
        (f"<h2>By {AUTHOR}</h2>", AUTHOR),
        (f"<h2>By {AUTHOR}</h2><p>Author of “Winter”, etc.</p>", AUTHOR),
        (f"<p>BY</p><p>{AUTHOR}</p><p>AND</p><p>Piers Holt</p>", f"{AUTHOR} and Piers Holt"),
        (f"<p>by {AUTHOR} &amp; Piers Holt</p>", f"{AUTHOR} & Piers Holt"),
    ],
)
@pytest.mark.parametrize("book", [BOOK, [("The Bridge", ONE), ("The Market", TWO)], [("", ONE)]], ids=len)
def test_a_true_byline_is_still_one(read, page, author, book):
    text = read(html(f"<h1>{TITLE}</h1>{page}{sections(book)}"), "book.html")
    assert (text.content, text.author) == (plain(book), author)


def test_an_opening_without_a_heading_is_story_even_with_a_web_address(read):
    book = [("", ["Nora had written www.salt.example on the side of her cart.", THREE[0]]), *BOOK]
    assert read(text_edition(book)).content == plain(book)


@pytest.mark.parametrize("name", EDITIONS)
@pytest.mark.parametrize(
    ("heading", "paragraph"),
    [
        ("Dedication", "For Nora, who drove."),
        (
            "Widmung",
            "Meiner lieben Mutter, die mir diese Geschichte an vielen Abenden erzählt hat, ehe ich sie schrieb.",
        ),
        ("Acknowledgments", "I should like to thank my sister, who knew Nora before I did."),
        ("Appendix A: The Road", SURVEY),
        ("Anhang", SURVEY),
        ("Notes", "Page 3. The toll was a penny a wheel, and was not given up until the bridge had fallen twice."),
    ],
)
def test_apparatus_after_the_last_chapter_goes(read, name, heading, paragraph):
    text = read(EDITIONS[name]([*BOOK, (heading, [paragraph])]), name)
    assert (text.content, titles(text)) == (plain(), HEADINGS)


@pytest.mark.parametrize("name", EDITIONS)
@pytest.mark.parametrize("numbers", [("I.", "II."), ("Chapter I", "Chapter III")])
def test_an_appendix_goes_with_its_own_numbered_sections(read, name, numbers):
    appendix = [("HISTORICAL NOTES", ["These are few."]), *((number, [SURVEY]) for number in numbers)]
    text = read(EDITIONS[name]([*BOOK, *appendix]), name)
    assert (text.content, titles(text)) == (plain(), HEADINGS)


@pytest.mark.parametrize("book", [BOOK, [("The Bridge", ONE), ("The Market", TWO), ("Winter", THREE)]], ids=str)
def test_the_story_goes_on_after_an_appendix(read, book):
    assert read(editions.html([*book[:2], ("Appendix", [SURVEY]), book[2]]), "book.html").content == plain(book)


def test_an_appendix_that_tells_more_of_the_story_stays(read):
    book = [*BOOK[1:], ("Appendix", ONE)]
    assert read(editions.html(book), "book.html").content == plain(book)


def test_latex_letters_its_appendices(read):
    book = [(f"{number}. Salt", own) for number, (_, own) in enumerate(BOOK, 1)]
    assert read(editions.html([*book, ("A. The Road", [SURVEY])]), "book.html").content == plain(book)


@pytest.mark.parametrize("name", ["book.html", "book.md", "book.txt"])
@pytest.mark.parametrize("first", ["THE BRIDGE", TITLE.upper()])
def test_the_first_tale_of_a_collection_keeps_its_title(read, name, first):
    outline = [(2, first, []), (3, "I", ONE), (3, "II", TWO), (2, "WINTER", []), (3, "I", ONE), (3, "II", THREE)]
    story = "\n\n".join(part for _, heading, own in outline for part in (heading, *own))
    content = {
        "book.html": html(f"<h1>{TITLE}</h1>" + "".join(f"<h{n}>{x}</h{n}>{markup(own)}" for n, x, own in outline)),
        "book.md": f"# {TITLE}\n\n" + "".join(f"{'#' * n} {x}\n\n{plain([('', own)])}\n\n" for n, x, own in outline),
        "book.txt": f"{TITLE}\n\nby {AUTHOR}\n\n{story}",
    }[name]
    text = read(content, name)
    assert (text.content, text.title) == (story, TITLE)
    assert titles(text) == [f"{first}, I", f"{first}, II", "WINTER, I", "WINTER, II"]


@pytest.mark.parametrize("name", ["book.html", "book.txt"])
def test_only_the_first_tale_has_sections(read, name):
    story = f"THE BRIDGE\n\n{plain([('I', ONE), ('II', TWO), ('WINTER', THREE)])}"
    body = (
        f"<h1>{TITLE}</h1><h2>THE BRIDGE</h2>{sections([('I', ONE), ('II', TWO)], 'h3')}{sections([('WINTER', THREE)])}"
    )
    text = read(html(body) if name == "book.html" else f"{TITLE}\n\nby {AUTHOR}\n\n{story}", name)
    assert (text.content, titles(text)) == (story, ["THE BRIDGE, I", "THE BRIDGE, II", "WINTER"])


def test_a_collection_that_is_named_after_its_first_tale(read):
    book = [(TITLE, ONE), ("The Market", TWO), ("Winter", THREE)]
    for name in ("book.html", "book.epub", "book.md", "book.docx", "book.xml"):
        assert read(FORMATS[name](book), name).content == plain(book), name


def test_word_heads_each_tale_with_its_title_style(read):
    book = [("The Bridge", ONE), ("Winter", THREE)]
    word = editions.word_paragraph
    body = word(TITLE, "Titel") + "".join(word(x, "Titel") + "".join(map(word, own)) for x, own in book)
    text = read(editions.zipped(editions.docx_members(body)), "book.docx")
    assert (text.content, text.title, titles(text)) == (plain(book), TITLE, ["The Bridge", "Winter"])


@pytest.mark.parametrize(
    "heading",
    [
        "<h2>{}</h2><h2>{}</h2>",
        "<h2>{}</h2><hr/><h3>{}</h3>",
        "<h2>{}</h2><p>This tale was taken down from a net maker.</p><h3>{}</h3>",
        "<h2>{}</h2><p>This tale was taken down from a net maker.</p><h2>{}</h2>",
    ],
)
def test_a_number_and_its_title_are_one_chapter(read, heading):
    names = [("1", "The Bridge"), ("2", "The Market"), ("3", "Winter")]
    body = "".join(heading.format(*name) + markup(own) for name, (_, own) in zip(names, BOOK, strict=True))
    assert titles(read(html(body), "book.html")) == [": ".join(name) for name in names]


def test_a_long_headnote_may_part_a_number_from_its_title(read):
    headnote = f"<p>{' '.join([SURVEY] * 8)}</p>"
    first = f"<h3>41</h3>{headnote}<h4>The Bridge</h4>{markup(ONE * 2)}"
    second = f"<h3>42</h3>{headnote}<h4>The Market</h4>{sections(BOOK[:2], 'h5')}"
    expected = ["41: The Bridge", "42: The Market", "42: The Market, Chapter I", "42: The Market, Chapter II"]
    assert titles(read(html(first + second), "book.html")) == expected


def test_one_titled_chapter_among_untitled_ones(read):
    body = sections(BOOK).replace("Chapter II</h2>", "Chapter II</h2><h2>The Market</h2>")
    assert titles(read(html(body), "book.html")) == ["Chapter I", "Chapter II: The Market", "Chapter III"]


def test_a_subtitle_in_word_is_its_chapters_title(read):
    word = editions.word_paragraph
    body = "".join(word(x, "berschrift1") + word("Salt", "Subtitle") + "".join(map(word, own)) for x, own in BOOK)
    text = read(editions.zipped(editions.docx_members(body)), "book.docx")
    assert titles(text) == [f"{heading}: Salt" for heading in HEADINGS]


def test_a_prologue_and_an_epilogue_in_teis_front_and_back_are_story(read):
    front = (
        f'<div type="liminal"><head>Preface</head><p>{SURVEY}</p></div><div><head>Prologue</head>{markup(THREE)}</div>'
    )
    back = f'<div type="epilogue">{markup(THREE)}</div><div type="notes"><p>{SURVEY}</p></div>'
    text = read(editions.tei_with(f"<div><head>Chapter I</head>{markup(ONE)}</div>", front, back), "book.xml")
    assert text.content == plain([("Prologue", THREE), ("Chapter I", ONE), ("", THREE)])


def test_a_magazines_blurb_is_no_story(read):
    assert read(text_edition([("", ["Nora feared no carter—except one!"]), *BOOK])).content == plain()


@pytest.mark.parametrize("heading", ["Dedication", "Acknowledgements", "Afterword", "Contents"])
def test_a_last_chapter_without_talk_is_known_by_its_characters(read, heading):
    book = [
        ("The Bridge", ONE),
        ("The Market", TWO),
        (heading, [f"For Nora the winter was long. {THREE[0]}", THREE[1]]),
    ]
    assert read(editions.markdown(book), "book.md").content == plain(book)


def test_each_tale_of_an_anthology_keeps_its_title_and_byline(read):
    tales = [("The Bridge", AUTHOR, ONE), ("The Market", "Piers Holt", TWO)]
    body = "".join(f"<h2>{title}</h2><h3>By {name}</h3>{markup(own)}" for title, name, own in tales)
    text = read(html(f"<h1>{TITLE}</h1>{body}"), "book.html")
    assert (text.author, titles(text)) == (None, ["The Bridge", "The Market"])


def test_a_parts_first_chapter_is_not_its_title(read):
    first, second = [("The Bridge", ONE), ("The Market", TWO)], [("Winter", THREE), ("Spring", ONE)]
    body = f"<h2>Book I</h2>{sections(first, 'h3')}<h2>Book II</h2>{sections(second, 'h3')}"
    assert titles(read(html(body), "book.html")) == [heading for heading, _ in first + second]
