def test_a_quoted_tale_is_a_telling_and_its_i_is_the_teller(book, story) -> None:
    tale = book(story("tale"))
    telling = tale.telling("I steered")
    assert (telling.level, telling.start) == (2, tale.at('"I sailed from Bergen'))
    assert tale.content[: telling.end].endswith('so good a mate again."')
    assert "Drew" in tale.teller("I steered")
    assert "Drew" in tale.meant("I steered")


def test_a_tale_has_its_own_scenes_with_its_own_people(book, story) -> None:
    tale = book(story("tale"))
    assert tale.scene("I steered").start == tale.at('"I sailed from Bergen')
    assert {"Captain Drew", "Peter"} <= tale.present("I steered")
    assert tale.present("Alice poured the tea") == {"Captain Drew", "Alice", "Robert"}


def test_the_listeners_are_not_present_in_a_tale(book, story) -> None:
    assert book(story("tale")).present("I steered") == {"Captain Drew", "Peter"}


def test_what_is_done_in_a_tale_counts_as_action(book, story) -> None:
    tale = book(story("tale"))
    doers = {x.verb: tale.name(x.subject) for x in tale.plot.actions if x.subject_is_character}
    assert "Drew" in doers["steer"]
    assert "Greta" in doers["wade"]


def test_speech_within_a_tale_has_its_own_speakers(book, story) -> None:
    tale = book(story("tale"))
    assert "Peter" in tale.speaker("The pumps are choked")
    assert "Drew" in tale.speaker("Then cut the boat loose")
    assert "Greta" in tale.speaker("You shall stay")


def test_a_letter_that_is_read_out_is_its_writers_and_not_its_readers(book, story) -> None:
    letter = book(story("quoted-letter"))
    assert letter.telling("I sewed buttons").level == 2
    assert "Agnes" in letter.teller("I sewed buttons")
    assert "Agnes" in letter.meant("I sewed buttons")


def test_a_tale_without_a_named_speaker_is_his_whose_story_is_announced(book, story) -> None:
    lead_in = "Robert put down the knife and smiled. Then the room grew still for Captain Drew's story."
    tale = book(story("tale").replace("Captain Drew lit his pipe and said:", lead_in))
    assert "Drew" in tale.teller("I steered")
