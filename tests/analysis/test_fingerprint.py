import pytest

from emplot.analysis.fingerprint import LEAST_SHARE, fingerprint_of

LICENCE = """This edition is made available to teachers and pupils free of charge. You may give it away or print it for
a class, as long as this notice stays with it and nothing is asked in return.

Schools and libraries that keep it on their shelves are asked to write to the address below once a year.

It comes with no warranty of any kind, and those who have prepared it answer for no loss that arises from its use.

Diese Ausgabe steht unter einer freien Lizenz. Sie dürfen sie weitergeben, solange dieser Hinweis erhalten bleibt."""
ANNA = "Anna lost the key of the barn. She searched the yard all morning, but she found nothing there."
TOM = "Tom rowed across the lake at night. He had heard a cry from the island, and he was afraid."


@pytest.fixture
def story(english_example):
    return english_example.read_text("utf-8")


def is_like(one, other):
    return max(fingerprint_of(one).shares(fingerprint_of(other))) >= LEAST_SHARE


def test_layout_and_punctuation_do_not_count():
    assert fingerprint_of(ANNA) == fingerprint_of(ANNA.upper().replace(" ", "\r\n").replace(".", "!"))


def test_a_text_with_every_eighth_word_changed_is_the_same_book(story):
    revised = " ".join("other" if index % 8 == 0 else word for index, word in enumerate(story.split(" ")))
    assert is_like(story, revised)


def test_a_second_volume_is_another_book_and_a_part_of_the_whole(story):
    first, second = story[: len(story) // 2], story[len(story) // 2 :]
    assert not is_like(first, second)
    assert is_like(first, story)


def test_a_licence_longer_than_the_tales_does_not_make_them_one():
    anna, tom = (f"{LICENCE}\n\n{tale}\n\n{LICENCE}" for tale in (ANNA, TOM))
    assert not is_like(anna, tom)
    assert is_like(anna, ANNA)


def test_the_stored_sample_knows_the_text_but_holds_little_of_it(story):
    whole = fingerprint_of(story)
    assert whole.sample().shares(whole) == (1, 1)
    assert len(whole.sample().hashes) < len(story.split()) / 6
