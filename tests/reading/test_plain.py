import pytest

from tests.reading.editions import AUTHOR, BOOK, HEADINGS, TITLE, plain, printed, titles

PROSE = "\n\n".join(BOOK[0][1])


def test_a_file_from_project_gutenberg(read):
    text = read(
        f"The Project Gutenberg EBook of {TITLE}, by {AUTHOR}\n\nThis eBook is for the use of anyone.\n\n"
        f"Title: {TITLE}\n\nAuthor: {AUTHOR}\n\n*** START OF THIS PROJECT GUTENBERG EBOOK THE SALT\nROAD ***\n\n\n"
        "Produced by Some Volunteers\n\n\n[Illustration: The bridge,\nfrom the hill]\n\n"
        "THE SALT ROAD\n\nBY\n\nEDITH MARLOWE\n\n\nTo my mother.\n\n\n"
        "CONTENTS\n\n  Chapter I      1\n  Chapter II     9\n  Chapter III   17\n\n\n"
        "PREFACE\n\nThe author thanks the readers of the first edition.\n\n\n"
        f"{plain(width=70).replace('—', '--').replace('eleven', '_eleven_')}\n\n\nTHE END\n\n\n"
        "Transcriber's Notes:\n\nTwo misprints were corrected.\n\n"
        "*** END OF THIS PROJECT GUTENBERG EBOOK THE SALT ROAD ***\n\nThe licence follows.\n"
    )
    assert (text.content, text.title, text.author, titles(text)) == (plain(), TITLE, AUTHOR, HEADINGS)


@pytest.mark.parametrize(
    ("page", "title", "author"),
    [
        (f"{TITLE}\n\nby {AUTHOR}", TITLE, AUTHOR),
        (f"{TITLE}\n{AUTHOR}", TITLE, AUTHOR),
        (TITLE, TITLE, None),
        ("Nora Pell\n\nAn Autobiography", None, None),
    ],
)
def test_a_title_page_is_read_and_left_out(read, page, title, author):
    text = read(f"{page}\n\n\n{plain(width=70)}")
    assert (text.content, text.title, text.author) == (plain(), title, author)


@pytest.mark.parametrize(
    "headings",
    [
        ["I.", "II.", "III."],
        ["1", "2", "3"],
        ["One", "Two", "Three"],
        ["CHAPTER THE FIRST", "CHAPTER THE SECOND", "CHAPTER THE LAST"],
        ["Erstes Kapitel.", "Zweites Kapitel.", "Drittes Kapitel."],
        ["1. Kapitel: Die Brücke", "2. Kapitel: Der Markt", "3. Kapitel: Der Winter"],
        ["Prologue", "Chapter 1. The Bridge", "Epilogue"],
        ["THE BRIDGE", "THE MARKET", "WINTER"],
    ],
)
@pytest.mark.parametrize("listed", [False, True])
def test_chapters_are_found_and_their_list_is_not(read, headings, listed):
    story = "\n\n".join(f"{heading}\n\n{PROSE}" for heading in headings)
    text = read(("Contents\n\n" + "\n\n".join(headings) + "\n\n") * listed + story)
    assert (titles(text), text.content) == (headings, story)


def test_restarting_chapters_are_cited_with_their_part(read):
    parts = (f"BOOK {n}\n\nCHAPTER I\n\n{PROSE}\n\nCHAPTER II\n\n{PROSE}" for n in ("ONE", "TWO"))
    text = read("\n\n".join(parts))
    assert titles(text) == [f"BOOK {part}, CHAPTER {number}" for part in ("ONE", "TWO") for number in ("I", "II")]


def test_lists_initials_and_sentences_are_no_headings(read):
    inside = "V.R.\n\nA reward is offered.\n\n1. Salt\n\n2. Flour\n\nThe first book I read was dull."
    text = read(f"I\n\n{PROSE}\n\nII\n\n{PROSE}\n\nIII\n\n{inside}\n\n{PROSE}\n\nIV\n\n{PROSE}\n\nV\n\n{PROSE}")
    assert titles(text) == ["I", "II", "III", "IV", "V"] and inside in text.content


def test_an_introduction_that_is_story_stays(read):
    story = f"Introduction\n\n{PROSE}\n\n{plain()}"
    assert read(story).content == story


@pytest.mark.parametrize(
    ("mark", "note"),
    [
        ("[1]", "[1] A kind of tax."),
        ("[A]", "[Footnote A: A kind of tax.\n\nIt was small.]"),
        ("*", "* A kind of tax."),
        (" [*]", "* A kind of tax."),
        ("¹", ""),
    ],
)
def test_notes_go_with_their_marks(read, mark, note):
    text = read(f"She paid the toll.{mark} Then she drove on.\n\n{note}\n\nThe road was empty.")
    assert text.content == "She paid the toll. Then she drove on.\n\nThe road was empty."


def test_marks_that_were_saved_as_plain_numbers_go_but_amounts_stay(read):
    text = read("She paid the toll.1 It was 2.50 a cart.2\n\nThe road was empty.3 It led to No.4 Mill Lane.")
    assert text.content == "She paid the toll. It was 2.50 a cart.\n\nThe road was empty. It led to No.4 Mill Lane."


def test_verse_keeps_its_lines(read):
    verse = "Salt for the table,\nSalt for the sea,\nAnd none for me."
    assert verse in read(plain(width=70) + "\n\n" + verse.replace("\n", "\n    ")).content


def test_quotation_marks_made_of_angles(read):
    text = read(">>Das ist der >grüne Star<, und nichts weiter,<< sagte er, denn 3 < 4 und 5 > 4.")
    assert text.content == "»Das ist der ›grüne Star‹, und nichts weiter,« sagte er, denn 3 < 4 und 5 > 4."


def test_page_marks_in_brackets(read):
    text = read("She paid the [Pg 7]toll, and then she drove on.")
    assert text.content[text.pages[0].start :].startswith("toll") and text.pages[0].label == "7"


def test_text_taken_from_a_pdf_loses_its_running_heads(read):
    pages = [f"{number}    THE SALT ROAD\n\n" + "\n".join(lines) for number, lines in enumerate(printed(), 11)]
    text = read("\n\f".join(pages))
    assert (text.content, titles(text)) == (plain(), HEADINGS)
    assert [page.label for page in text.pages] == [str(11 + number) for number in range(len(pages))]


def test_a_story_on_one_line_or_without_punctuation_is_kept_whole(read):
    line = " ".join(plain().split()) * 20
    bare = " ".join("".join(filter(str.isalpha, word)).lower() for word in line.split() if word != "*")
    assert (read(line).content, read(bare).content, read(bare, "book.md").content) == (line, bare, bare)


def test_a_divided_word_is_joined_and_a_compound_keeps_its_hyphen(read):
    lines = [
        "Nora Pell left the harbour before dawn, and took the book to the magis-",
        "trate, who had never met her before that morning. They stood face-to-",
        "face in the cold hall, and he asked her to sit down by the fire, a well-",
        "bred man who was in no hurry to read it.",
    ]
    content = read("\n".join(lines)).content
    assert all(word in content for word in ("magistrate", "face-to-face", "well-bred"))
