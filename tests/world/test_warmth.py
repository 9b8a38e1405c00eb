from dataclasses import replace

import pytest

from emplot.language import get_language
from emplot.model.text import Text
from emplot.narrative.stages import read_story
from emplot.network.graphs import meetings
from emplot.world.relations import with_warmth
from emplot.world.relations.lexicon import lexicon

MEETING = {
    "en": "Tom came into the garden. Mary sat on the bench.\n\n",
    "de": "Konrad kam in den Garten. Marie saß auf der Bank.\n\n",
}


def warmth_after(words, language="en"):
    (scene,) = with_warmth(read_story(Text(MEETING[language] + words, language))).scenes
    return next((x.warmth for x in scene.interactions), None)


@pytest.mark.parametrize(
    ("words", "language"),
    [
        ('"I love you, my darling Mary," said Tom.\n\n"Dearest Tom!" said Mary.', "en"),
        ("„Ich liebe dich, meine geliebte Marie“, sagte Konrad.\n\n„Liebster Konrad!“, sagte Marie.", "de"),
        ("Tom looked tenderly at Mary.", "en"),
    ],
)
def test_courtship_is_warm(words, language):
    assert warmth_after(words, language) > 0.4


@pytest.mark.parametrize(
    ("words", "language"),
    [
        ('"I hate you, Tom, you scoundrel!" said Mary.\n\n"And I despise you, Mary," said Tom.', "en"),
        ("„Ich hasse dich, Konrad, du Schurke!“, rief Marie.\n\n„Ich verachte dich, Marie“, sagte Konrad.", "de"),
        ('"Good morning, Tom," said Mary coldly.\n\n"Good morning," said Tom stiffly.', "en"),
    ],
)
def test_enmity_and_a_cold_manner_are_cold(words, language):
    assert warmth_after(words, language) < -0.4


def test_small_talk_has_no_warmth():
    assert warmth_after('"Tom, the train leaves at six," said Mary.\n\n"The station is near," said Tom.') is None


def test_love_that_is_denied_or_past_counts_for_less():
    now = warmth_after("Tom loved Mary.")
    assert (warmth_after("Tom did not love Mary.") or 0) < now - 0.3
    assert warmth_after("Tom had loved Mary.") is None


def test_speaking_of_someone_absent_gives_warmth_but_no_meeting_and_the_papers_scores_stay():
    words = '"I hate Mr. Gray, that cruel villain," said Mary.\n\n"Mr. Gray lives in London," said Tom.'
    story = read_story(Text(MEETING["en"] + words, "en"))
    (before,), (after,) = story.scenes, with_warmth(story).scenes
    absent = next(x for x in after.interactions if x.characters == ("mary", "mr-gray"))
    assert absent.warmth < -0.3
    assert (absent.fight, absent.erotic, absent.talk) == (0, 0, 0)
    assert [replace(x, warmth=None) for x in meetings(after)] == meetings(before)
    assert replace(after, interactions=()) == replace(before, interactions=())


def course(tmp_path, *parts):
    """The warmth of Tom and Mary in each scene, one for each part."""
    (scenes := tmp_path / "scenes.txt").write_text("\n".join(part.split("\n")[0] for part in parts))
    story = with_warmth(read_story(Text("\n\n".join(parts), "en"), scene_file=scenes))
    return [
        next((x.warmth for x in scene.interactions if x.characters == ("mary", "tom")), None) for scene in story.scenes
    ]


COURTSHIP = 'Tom kissed Mary.\n\n"I love you, my darling Mary," said Tom.\n\n"Dearest Tom!" said Mary.'


def test_one_frown_does_not_undo_a_courtship(tmp_path):
    frown = "Mary came in. Tom frowned and looked at Mary with cold disdain."
    assert course(tmp_path, frown)[0] < 0 < course(tmp_path, COURTSHIP, frown)[1]


def test_a_real_quarrel_does(tmp_path):
    quarrel = (
        'Next day Mary glared at Tom with hatred.\n\n"I hate you, Tom, you scoundrel!" said Mary.\n\n'
        '"And I despise you, Mary," said Tom.\n\n"You are a cruel coward, Tom!" said Mary angrily.'
    )
    assert course(tmp_path, COURTSHIP, quarrel)[1] < -0.15


def test_in_company_a_feeling_counts_in_full_only_if_it_is_for_the_other(tmp_path):
    def warmth(company, words):
        return course(tmp_path, f"Tom came in. Mary sat down. {company} {words}")[0] or 0

    seen, aimed = "Mary saw bitter contempt in Tom's eyes.", "Tom looked at Mary with bitter contempt."
    company = "Mr. Gray stood up and poured the tea."
    assert warmth(company, seen) > warmth("", seen) + 0.15
    assert warmth(company, aimed) == pytest.approx(warmth("", aimed), abs=0.05)


def test_only_german_words_are_looked_up_without_the_old_th():
    english, german = (lexicon(get_language(code), "warmth") for code in ("en", "de"))
    assert english.of_word("threatened") == "hostile"
    assert english.of_word("treated") is None
    assert german.of_word("wüthend") == german.of_word("wütend") is not None
