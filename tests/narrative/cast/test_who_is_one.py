"""Names and descriptions that a reader takes for one person's, and those that a reader keeps apart."""

import pytest

from emplot.language import get_language
from emplot.narrative.cast.names import is_familiar_form


def test_a_middle_name_and_a_pet_name_stand_for_the_full_name(read):
    reading = read(
        "Mr. Robert Ashcombe Gray came home at six. Ashcombe was tired. The fire was out.\n\n"
        '"It is cold," said Bob. Bob lit the fire, and then Bob slept.'
    )
    assert len(reading.names) == 1


def test_namesakes_who_talk_to_each_other_are_two(read):
    reading = read(
        'Tom Gray came home at six.\n\n"You are late," said Mr. Gray.\n\n"I know," said Tom Gray.\n\nMr. Gray left.'
    )
    assert sorted(reading.names) == ["Mr. Gray", "Tom Gray"]


def test_a_wife_is_not_the_unknown_first_name_with_her_surname(read):
    reading = read(
        "Mrs. Tarrant sat at the window all day. There had been an accident, and the list had the name of "
        "Lindley Tarrant on it. Mrs. Tarrant wept. At dusk Lindley Tarrant opened the door."
    )
    assert reading.who("Mrs. [Tarrant] wept") != reading.who("Lindley [Tarrant] opened")


def test_a_name_by_which_someone_is_known_is_theirs(read):
    reading = read("Tom was met by Mrs. John Gray, better known as Polly. Polly took his coat, and Polly made tea.")
    assert reading.who("John [Gray]") == reading.who("[Polly] took")


@pytest.mark.parametrize(("short", "name", "expected"), [("Tonino", "Antonino", True), ("Anna", "Johanna", False)])
def test_the_end_of_a_name_is_a_pet_name_unless_it_is_a_name_of_its_own(short, name, expected):
    assert is_familiar_form(short, name, get_language("de")) is expected


def test_a_name_is_the_same_with_an_article(read):
    reading = read(
        '"Red Pirate, come here," said Tom. The Red Pirate came down from the tree. The Red Pirate was hungry.\n\n'
        "Red Pirate ate an apple, and Red Pirate went to bed."
    )
    assert reading.who("The Red [Pirate] came") == reading.who("Red [Pirate] ate")


def test_two_diminutives_of_one_noun_are_one_figure(read):
    reading = read(
        "Da kam ein Männchen herein. Das Männchen setzte sich ans Rad. Der König schlief, und der Müller wachte. "
        "Der Müller sang. Der König träumte. Am Morgen war das Männlein fort. Das Männlein kam nie wieder.",
        "de",
    )
    assert reading.who("Das [Männchen] setzte") == reading.who("Das [Männlein] kam")


def test_a_compound_is_the_figure_that_has_its_last_part(read):
    reading = read(
        "Ein Müller hatte eine Tochter. Die Tochter spann den ganzen Tag. Die Königin ritt vorbei, und die Königin "
        "lachte. Es wurde Winter. Die Müllerstochter saß am Ofen. Die Müllerstochter weinte.",
        "de",
    )
    assert reading.who("Die [Tochter] spann") == reading.who("Die [Müllerstochter] weinte")


def test_a_story_has_one_wolf_until_it_brings_in_another(read):
    story = "The wolf lived in the wood. The wolf was old.\n\nTom slept. {} came to the gate. Tom saw {} there."
    one, two = read(story.format("A wolf", "a wolf")), read(story.format("Another wolf", "the other wolf"))
    assert one.who("The [wolf] lived") == one.who("A [wolf] came")
    assert two.who("The [wolf] lived") != two.anyone("Another [wolf] came")


def test_one_doubtful_clause_does_not_join_two_who_keep_meeting(read):
    reading = read(
        'The aunt gave away a cap, and she was always called "Bluebell". Bluebell loved the aunt. '
        "The aunt taught Bluebell to sew. Bluebell brought the aunt a cake. The aunt kissed Bluebell."
    )
    assert reading.who("[Bluebell] loved") != reading.who("The [aunt] taught")


def test_a_german_name_that_is_given_to_es_is_a_girls(read):
    reading = read(
        "Ein Mädchen schlief am Herd. Die Leute nannten es Rußpudel. Rußpudel ging zum Brunnen. Rußpudel weinte. "
        "Da kam Rußpudel heim. Dort sang Rußpudel.",
        "de",
    )
    assert reading.who("[Rußpudel] ging").gender == "female"


def test_a_narrator_who_is_often_called_has_that_name_though_others_reply(read):
    calls = "".join(
        f'"Agnes, fetch the {thing}," said Tom.\n\n"Yes, do," said Mary.\n\n'
        for thing in ("bread", "salt", "wine", "lamp", "book", "coal", "milk", "soap")
    )
    end = '"Agnes, sit down," said Tom.\n\n"Thank you," I said. I sat down, and I slept. ' + "I was tired. " * 6
    assert read(f"I lived with them for a year, and I worked hard.\n\n{calls}{end}").who("[I] lived").name == "Agnes"


def test_one_reply_does_not_give_the_narrator_the_name_of_someone_talked_about(read):
    reading = read(
        'I was born in Leeds, and I went to sea. My uncle met me at the dock.\n\n"Silas, you rogue!" cried my uncle. '
        '"He has taken the boat. I will flog Silas for it."\n\n"Let him go," I said. I took my chest, and I left.'
    )
    assert reading.who("[I] was born").name == "The Protagonist"


def test_a_title_alone_stands_for_its_bearer(read):
    reading = read('Anna knocked at the door of Mme. Roux. "Have you a room?" asked Anna.\n\n"I have," said Madame.')
    assert reading.who("said [Madame]") == reading.who("Mme. [Roux]") != reading.who("[Anna] knocked")


def test_one_who_gives_a_false_name_stays_himself(read):
    reading = read(
        "Nell met the fox at noon. The fox smiled at Nell. Nell went to the well, and the fox ran to the farm.\n\n"
        '"Who is there?" asked the farmer.\n\n"I am Nell," said the fox. The farmer let the fox in.'
    )
    assert reading.who("said the [fox]") != reading.who("[Nell] met")


def test_the_grandmother_is_not_the_mother(read):
    reading = read(
        "Die Mutter buk einen Kuchen. Die Mutter rief das Kind, und die Mutter gab ihm den Korb.\n\n"
        "Die Großmutter lag im Bett. Die Großmutter hustete. Dann schlief die Großmutter ein.",
        "de",
    )
    assert reading.who("Die [Mutter] buk") != reading.who("Die [Großmutter] lag")


def test_a_quoted_noun_is_not_the_one_who_says_it(read):
    reading = read(
        'Ida knocked at the door of the mill.\n\n"Who is there?" asked Tom.\n\n"A friend," said Ida.\n\n'
        "Tom opened the door, and Ida came in out of the rain."
    )
    assert sorted(reading.names) == ["Ida", "Tom"]


def test_whoever_always_answers_to_a_first_name_bears_it(read):
    talk = (
        '"Will you take some {0}, Horace?" asked Mrs. Bell.\n\n"Thank you, I have had enough {0}," said Mr. Quill.\n\n'
        '"You eat nothing, Horace," said Mrs. Bell.\n\nMr. Quill shook his head and looked at the {0}.\n\n'
    )
    reading = read("".join(map(talk.format, ("soup", "fish", "mutton", "pudding", "cheese"))))
    assert reading.who("soup, [Horace]") == reading.who('soup," said Mr. [Quill]')
    assert len(reading.names) == 2


HOUSEHOLD = "Martha lived with her brother Daniel. Martha rowed the boat, and Daniel mended the nets.\n\n"
DEBT = "Years passed. Daniel borrowed money from Mr. Crane. Daniel was ashamed, and he told his sister nothing."


def test_the_sister_of_a_brother_is_she_whose_brother_he_is(read):
    reading = read(HOUSEHOLD + DEBT)
    assert reading.who("his [sister] nothing") == reading.who("[Martha] rowed")


def test_a_wife_is_the_mrs_of_her_husbands_name(read):
    reading = read(
        "Mrs. Dobbs kept the keys. Alice swept the hall, and Alice lit the fire.\n\n"
        "Weeks passed. Dobbs went to town. Dobbs sold the horse, and he told his wife nothing."
    )
    assert reading.who("his [wife] nothing") == reading.who("Mrs. [Dobbs] kept")


def test_the_young_man_is_not_the_old_man(read):
    reading = read(
        "The old man sat by the fire all evening. The old man was tired, and he fell asleep in his chair.\n\n"
        "Far away in the town, the young man was dancing. The young man laughed and drank until the morning came.\n\n"
        "At dawn the old man woke and fed the hens. The young man went to bed."
    )
    assert reading.names == ["the old man", "the young man"]
