from itertools import pairwise

import pytest

FAMILY = """Mr. Harlow sat by the fire in Bristol, and he read his newspaper. It was a wet Monday in March.

"Good Heavens!" cried Mrs. Harlow. "Where is Lizzy?" She put down her sewing and looked at Mr. Harlow.

Elizabeth Harlow came in from the garden. She had been to London, and she was tired.

"Lizzy, you are late," said Mr. Harlow.

"I missed the coach," said Elizabeth. Mrs. Harlow kissed Elizabeth, and Mr. Harlow went back to his newspaper.
"""

FABLE = """A Fox fell into a pit, and he could not get out. A Hen came by, and she looked over the edge.

"Help me," said the Fox. "No," said the Hen, and she walked home. The Fox lay down and licked his paws.
"""

MAERCHEN = """Es war einmal ein kleines Mädchen, das hieß Goldhärchen. Eines Tages ging Goldhärchen in den Wald, \
weil es Beeren suchen wollte. Da kam der Bär, und er war sehr hungrig.

»Wohin gehst du?« fragte der Bär. »Ich suche Beeren«, sagte Goldhärchen und zeigte ihm den Korb.

Es regnete, und Goldhärchen lief heim, denn es fürchtete sich. Die Mutter stand vor der Tür, und sie weinte \
vor Freude. Goldhärchens Schuhe waren naß.
"""

MEMOIR = """I was born in Leeds, and I went to sea when I was twelve. My uncle met me at the dock.

"Silas, you are too thin," said my uncle.

"I shall grow," I said. I took my chest and followed him on board.
"""


def test_a_husband_a_wife_and_their_daughter_are_three_people(read):
    reading = read(FAMILY)
    father, mother, daughter = (
        reading.who(x) for x in ("Mr. [Harlow] sat", "cried Mrs. [Harlow]", "[Elizabeth] Harlow")
    )
    assert [x.gender for x in (father, mother, daughter)] == ["male", "female", "female"]
    assert len({father, mother, daughter}) == 3


def test_a_pet_name_is_an_alias(read):
    reading = read(FAMILY)
    assert reading.who("[Lizzy], you") == reading.who("said [Elizabeth]")
    assert "Lizzy" in reading.who("said [Elizabeth]").aliases


def test_places_days_months_and_oaths_are_no_characters(read):
    assert sorted(read(FAMILY).names) == ["Elizabeth", "Mr. Harlow", "Mrs. Harlow"]


def test_pronouns_follow_the_one_last_spoken_of(read):
    reading = read(FAMILY)
    assert reading.who("[She] put down").name == "Mrs. Harlow"
    assert reading.who("and [she] was tired").name == "Elizabeth"
    assert reading.anyone("[It] was a wet") is None


def test_i_and_you_in_dialogue_are_the_speaker_and_the_listener(read):
    reading = read(FAMILY)
    assert reading.who("[I] missed").name == reading.who("[you] are late").name == "Elizabeth"


def test_animals_are_characters(read):
    reading = read(FABLE)
    assert sorted(reading.names) == ["the Fox", "the Hen"]
    assert reading.who("licked [his] paws").name == "the Fox"
    assert reading.who("and [she] walked").name == "the Hen"


def test_a_german_girl_is_es_and_the_weather_is_not(read):
    reading = read(MAERCHEN, "de")
    girl = reading.who("lief heim, denn [es]")
    assert (girl.name, girl.gender) == ("Goldhärchen", "female")
    assert reading.anyone("[Es] regnete") is None
    assert reading.who("und [er] war").name == "der Bär"
    assert reading.who("und [sie] weinte").name == "die Mutter"


def test_a_german_genitive_is_no_second_name(read):
    reading = read(MAERCHEN, "de")
    assert reading.who("[Goldhärchens] Schuhe").name == "Goldhärchen"
    assert "Goldhärchens" not in reading.who("[Goldhärchens] Schuhe").aliases


def test_the_narrator_has_the_name_that_he_answers_to(read):
    narrator = read(MEMOIR).who("[I] was born")
    assert (narrator.name, narrator.narrator) == ("Silas", True)


def test_a_nameless_narrator_is_the_protagonist_unless_a_name_is_given(read):
    nameless = MEMOIR.replace("Silas, you", "You")
    assert read(nameless).who("[I] was born").name == "The Protagonist"
    named = read(nameless, narrator="Ruth Hale").who("[I] was born")
    assert (named.name, named.gender, named.narrator) == ("Ruth Hale", "female", True)


def test_a_third_person_story_has_no_narrator(read):
    assert not any(character.narrator for character in read(FAMILY).cast.characters)


@pytest.mark.parametrize("content", ["", "Rain.", '"', "It rained all day, and then it stopped."])
def test_a_text_without_people_has_no_cast(read, content):
    cast = read(content).cast
    assert (cast.characters, cast.mentions) == ((), ())


@pytest.mark.parametrize("plot", ["english_plot", "german_plot"])
def test_mentions_do_not_overlap_and_only_guesses_have_a_certainty(plot, request):
    mentions = request.getfixturevalue(plot).mentions
    assert all(one.end <= other.start for one, other in pairwise(mentions))
    assert all(x.certainty is None for x in mentions if x.kind == "name")
    assert len({x.certainty for x in mentions if x.kind == "pronoun" and x.certainty and x.certainty <= 1}) > 5
