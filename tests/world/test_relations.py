from collections import Counter
from functools import cache

import numpy as np
import pytest

from emplot.model.story import Character
from emplot.model.text import Text
from emplot.narrative.stages import read_story
from emplot.world.relations import with_relations
from emplot.world.relations.assembly import build_relations
from emplot.world.relations.cues import FIRM, RelationCue
from emplot.world.relations.evidence import CharacterTraits, gather_relation_evidence
from emplot.world.relations.features import TieFeatures
from emplot.world.relations.kinship_inference import infer_ties
from emplot.world.relations.name_cues import NameCounts
from emplot.world.relations.network_features import NetworkFeatures
from emplot.world.relations.scoring import ScoredTie
from emplot.world.relations.selection import select_consistent_ties
from emplot.world.relations.tone import TONE_ROLES

MILL = """Thomas Hale kept the mill at Dunford. He lived there with his daughter Alice, who baked the bread.

"Father, the wheel has stopped," said Alice one morning.

"Then I must mend it, my child," said Thomas. He took his hammer and went out. Alice followed her father to the water.

In the evening Mr. Gray came to buy flour. Mr. Gray paid for two sacks and drove home. Thomas thanked his daughter \
Alice for her help, and Alice kissed her father good night."""

SMITHY = """Der Schmied Konrad wohnte mit seiner Schwester Marie am Ende des Dorfes. Marie führte ihm das Haus.

„Bruder, das Feuer ist aus“, sagte Marie eines Morgens.

„Dann hole ich Holz, liebe Schwester“, sagte Konrad. Er nahm die Axt und ging in den Wald. Marie sah ihrem Bruder nach.

Am Abend kam Herr Berger und ließ sein Pferd beschlagen. Herr Berger zahlte und ritt davon. Konrad gab das Geld seiner \
Schwester Marie."""


@cache
def story_of(content, language="en"):
    return read_story(Text(content, language))


def ties(story):
    return {(x.a, x.kind, x.b) for x in with_relations(story).relations}


def firm_cues(content):
    return {
        cue.tie for cue in gather_relation_evidence(story_of(content)).cues if cue.source in FIRM and not cue.unreal
    }


def test_a_father_is_found_and_the_customer_is_nobody_to_him():
    assert ties(story_of(MILL)) == {("thomas", "parent", "alice")}


def test_a_german_sister_is_found():
    assert ties(story_of(SMITHY, "de")) == {("konrad", "sibling", "marie")}


def test_the_evidence_shows_the_tie_and_kin_holds_throughout():
    (relation,) = with_relations(story_of(MILL)).relations
    assert "his daughter Alice" in MILL[relation.evidence.start : relation.evidence.end]
    assert (relation.start, relation.end) == (0, len(MILL))


@pytest.mark.parametrize("content", ["", "It rained all day on the hills.", "Tom met Mary. Mary sold Tom a hen."])
def test_nothing_is_said_without_evidence(content):
    assert ties(story_of(content)) == set()


@pytest.mark.parametrize(
    ("sentence", "tie"),
    [
        ("Mary is the sister of Tom.", ("mary", "sibling", "tom")),
        ("Tom, the butler of Mary, opened the door.", ("mary", "employer", "tom")),
        ("Mary had a son, Tom.", ("mary", "parent", "tom")),
        ("Tom married Mary in June.", ("mary", "spouse", "tom")),
        ("Tom hated Mary.", ("mary", "enemy", "tom")),
    ],
)
def test_ways_of_saying_a_tie(sentence, tie):
    assert tie in firm_cues(f"Tom walked to town. Mary sat at home. {sentence} Then Tom slept, and Mary read.")


@pytest.mark.parametrize("sentence", ["Tom did not marry Mary.", "Tom would marry Mary.", "Mary was not Tom's sister."])
def test_what_is_denied_or_only_planned_is_no_firm_cue(sentence):
    assert firm_cues(f"Tom walked to town. Mary sat at home. {sentence} Then Tom slept, and Mary read.") == set()


def evidence_of(sentence):
    return gather_relation_evidence(
        story_of(f"Tom walked to town. Mary sat at home. {sentence} Then Tom slept, and Mary read.")
    )


def test_both_owners_of_one_relative_are_found():
    cues = evidence_of("John came in. John was old. He was Tom and Mary's uncle.").cues
    assert {("john", "kin", "tom"), ("john", "kin", "mary")} <= {cue.tie for cue in cues}


def test_a_wife_who_bears_her_husbands_name_is_his():
    content = "Tom Gray walked to town. Peter Gray sat at home. Mrs. Tom Gray baked a pie for Peter Gray."
    (cue,) = (cue for cue in gather_relation_evidence(story_of(content)).cues if cue.source == "husband")
    assert cue.owner.startswith("tom")


def test_someone_named_beside_a_relative_is_someone_else():
    cues = evidence_of("Tom greeted his sister and Mary.").cues
    (cue,) = (cue for cue in cues if cue.tie == ("mary", "sibling", "tom"))
    assert "bearer joined by and" in cue.traits


def test_forms_of_address_are_counted_for_each_direction():
    content = '"Bring the tea, Tom," said Mrs. Gray.\n\n"It is ready, Mrs. Gray," said Tom.'
    manners = gather_relation_evidence(story_of(content)).address_forms
    assert {("mrs-gray", "tom", "calls by first name"), ("tom", "mrs-gray", "calls by title")} <= manners.keys()
    assert ("mrs-gray", "tom", "calls by title") not in manners


def test_a_sure_sister_takes_the_word_from_whoever_else_is_near():
    evidence = evidence_of("Jane sang. Tom thanked his sister.")
    cues, silent = evidence.cues, np.zeros((len(evidence.passages), len(TONE_ROLES)))
    features = TieFeatures(evidence, cues, np.full(len(cues), 0.5), silent[:, 0], silent)

    def left(probabilities):
        return NetworkFeatures(probabilities, features).of(("jane", "sibling", "tom"))["best cue left by word"]

    assert left({}) == 0.5
    assert left({("mary", "sibling", "tom"): 0.9}) == pytest.approx(0.05)


def test_what_follows_in_a_family():
    found = {x.tie for x in infer_ties([("ada", "parent", "ben"), ("ada", "parent", "cy"), ("cy", "spouse", "di")])}
    assert found == {("ben", "sibling", "cy"), ("ada", "kin", "di")}


def kept(*scored):
    """The ties that can stand together among Ada and Eve, Ben, Cy and Dan, and a nameless father."""
    genders = {"ada": "female", "eve": "female", "ben": "male", "cy": "male", "dan": "male", "father": "male"}
    people = {
        who: CharacterTraits(
            Character(who, who, gender=gender),
            NameCounts({}, Counter(), who != "father"),
            [],
            [],
            Counter(),
            0,
            frozenset({0}),
        )
        for who, gender in genders.items()
    }
    return {x.tie for x in select_consistent_ties([ScoredTie(tuple(tie.split()), p, ()) for tie, p in scored], people)}


def test_an_unlikely_tie_is_not_stated():
    assert kept(("ada friend ben", 0.5)) == set()


def test_lovers_are_stated_on_less_than_friends():
    assert kept(("ada lover ben", 0.65), ("cy friend dan", 0.65)) == {("ada", "lover", "ben")}


def test_a_sister_is_no_wife():
    assert kept(("ada sibling ben", 0.95), ("ada spouse ben", 0.85)) == {("ada", "sibling", "ben")}


def test_a_child_has_one_father_and_one_mother():
    found = kept(("ben parent ada", 0.9), ("cy parent ada", 0.8), ("eve parent ada", 0.8))
    assert found == {("ben", "parent", "ada"), ("eve", "parent", "ada")}


def test_a_named_father_beats_a_likelier_nameless_one():
    assert kept(("father parent ada", 0.95), ("ben parent ada", 0.8)) == {("ben", "parent", "ada")}


def test_a_second_husband_must_be_nearly_certain():
    found = kept(("ada spouse ben", 0.97), ("ada spouse cy", 0.93), ("ada spouse dan", 0.8))
    assert found == {("ada", "spouse", "ben"), ("ada", "spouse", "cy")}


def courtship_and_marriage(tmp_path, love, marriage):
    """The relations of Tom and Mary in three scenes, given the scenes with a cue of love and of marriage."""
    parts = ["Tom met Mary at the fair.", "Tom walked home with Mary.", "Tom and Mary sat by the fire."]
    content, scenes = "\n\n".join(parts), tmp_path / "scenes.txt"
    starts = [content.index(part) for part in parts]
    scenes.write_text("\n".join(parts))
    story = read_story(Text(content, "en"), scene_file=scenes)

    def scored(role, numbers):
        spans = [(starts[n], starts[n] + len(parts[n])) for n in numbers]
        common = {"bearer": "tom", "owner": "mary", "role": role, "source": "verb", "word": "", "token": 0}
        return ScoredTie(("mary", role, "tom"), 0.9, [(RelationCue(start=a, end=b, **common), 0.6) for a, b in spans])

    both = [scored("lover", love), scored("spouse", marriage)]
    return [(x.kind, starts.index(x.start), x.end) for x in build_relations(both, story)], starts, len(content)


def test_lovers_become_spouses_at_the_wedding(tmp_path):
    found, starts, end = courtship_and_marriage(tmp_path, love=[1], marriage=[2])
    assert found == [("lover", 1, starts[2]), ("spouse", 2, end)]


def test_spouses_who_love_each_other_are_only_spouses(tmp_path):
    found, _, end = courtship_and_marriage(tmp_path, love=[1, 2], marriage=[0, 2])
    assert found == [("spouse", 0, end)]
