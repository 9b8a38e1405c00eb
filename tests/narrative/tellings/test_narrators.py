from itertools import pairwise

import pytest

SISTERS = """I came home late, and I hung my coat on the nail. I was very tired. I lit the lamp and I cut some bread.

{} came down the stairs and took the knife from me.

"Where have you been?" asked {}.

"At the mill," I said.

I ate my supper, and I went to bed."""


def test_the_narrator_changes_under_a_heading_that_names_another(book, story) -> None:
    journals = book(story("journals"))
    assert "Edith" in journals.teller("I lit the stove")
    assert "Walter" in journals.teller("I hauled my boat")
    assert "Walter" in journals.teller("Walter Penn's Journal")


def test_i_is_whoever_keeps_the_journal(book, story) -> None:
    journals = book(story("journals"))
    assert "Edith" in journals.meant("I lit the stove")
    assert "Walter" in journals.meant("I hauled my boat")
    assert journals.meant("I lit the stove") == journals.meant("Edith was asleep")


def test_a_letter_without_marks_is_told_by_its_writer(book, story) -> None:
    letter = book(story("letter"))
    telling = letter.telling("I scraped hides")
    assert telling.level == 2
    assert letter.content[telling.start : telling.end].startswith("I left your house")
    assert letter.content[telling.start : telling.end].endswith("I remembered every one.")
    assert "Edmund" in letter.teller("I scraped hides")
    assert "Edmund" in letter.meant("I scraped hides")


def test_the_book_around_a_letter_keeps_its_impersonal_narrator(book, story) -> None:
    letter = book(story("letter"))
    assert [(x.level, x.teller is not None) for x in letter.plot.tellings] == [(1, False), (2, True)]


def test_whoever_finds_a_manuscript_is_not_the_one_who_wrote_it(book, story) -> None:
    framed = book(story("manuscript"))
    finder, writer = framed.telling("I bought the old desk").teller, framed.telling("I cut wheels").teller
    assert None not in (finder, writer)
    assert finder != writer
    assert framed.telling("I wound my watch").teller == finder
    assert framed.meant("I bought the old desk") == framed.meant("I wound my watch") != framed.meant("I cut wheels")


@pytest.mark.parametrize("name", ["journals", "letter", "manuscript", "tale", "quoted-letter"])
def test_level_one_covers_the_text(book, story, name: str) -> None:
    tellings = book(story(name)).plot.tellings
    outer = [telling for telling in tellings if telling.level == 1]
    assert len(tellings) > 1
    assert (outer[0].start, outer[-1].end) == (0, len(story(name)))
    assert all(one.end == following.start for one, following in pairwise(outer))


@pytest.mark.parametrize(
    "content",
    [
        "I",
        "Anne",
        "?",
        '"',
        "Dear Anne",
        "Anne's Journal",
        "Anne wrote:",
        "Anne began.\n\nI\n\n.\n\nTom",
        "I went home, and I slept.\n\nTom's Diary",
        "Anne slept.\n\nChapter II\n\nLetter from Tom to Anne",
        "Her letter came from",
    ],
)
def test_a_scrap_of_text_has_one_telling(book, content: str) -> None:
    assert [(x.start, x.end, x.level) for x in book(content).plot.tellings] == [(0, len(content), 1)]


@pytest.mark.parametrize("narrator", [None, "Anne"])
def test_an_empty_text_has_no_telling(book, narrator: str | None) -> None:
    assert book("", narrator=narrator).plot.tellings == ()


def test_the_main_teller_takes_the_name_that_is_given(book) -> None:
    content = SISTERS.format("Susan", "Susan")
    assert "Laura" not in book(content).teller("I ate my supper")
    named = book(content, narrator="Laura")
    assert named.teller("I ate my supper") == named.meant("I ate my supper") == "Laura"
    assert named.speaker("At the mill") == "Laura"


def test_the_given_name_does_not_swallow_a_namesake_who_talks_with_the_teller(book) -> None:
    named = book(SISTERS.format("Laura", "Laura"), narrator="Laura")
    teller = named.telling("I ate my supper").teller
    (namesake,) = {x.character for x in named.plot.mentions if named.content[x.start : x.end] == "Laura"}
    assert "Laura" in named.name(teller)
    assert namesake != teller
    assert [x.speaker for x in named.plot.speech if x.kind == "direct"] == [namesake, teller]


def test_a_name_that_is_called_far_from_the_narrator_is_not_the_narrators(book) -> None:
    frame = "I was caught by the storm, and I took a room at the inn. I dried my coat by the stove. " * 12
    talk = '"Come in, Jasper, and shut the door."\n\n"At once."\n\n'
    told = '"' + "The sea rose over the dyke, and the cattle were driven inland. " * 110 + '"\n\n'
    plot = book(f"{frame}\n\n{(told + talk) * 3}").plot
    narrators = [character.name for character in plot.characters if character.narrator]
    assert len(narrators) == 1 and "Jasper" not in narrators
