import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

import emplot
from emplot.output import plot_json
from emplot.output.plot_schema import schema

PUBLISHED = json.loads((Path(__file__).parents[2] / "docs" / "plot.schema.json").read_text(encoding="utf-8"))

WORDS = st.text(max_size=8)
NUMBERS = st.floats(allow_nan=False, allow_infinity=False)
UNKNOWN = st.none() | NUMBERS
SCORES = st.dictionaries(WORDS, NUMBERS, max_size=2)
COUNTS = st.dictionaries(WORDS, st.integers(0, 999), max_size=2)


def some(items, least=0):
    return st.lists(items, min_size=least, max_size=3).map(tuple)


@st.composite
def plots(draw):
    text = draw(st.text(max_size=40))
    middle = len(text) // 2
    span = {"start": st.integers(0, middle), "end": st.integers(middle, len(text))}
    affect = {"valence": UNKNOWN, "arousal": UNKNOWN}
    person = st.builds(emplot.Character, aliases=some(WORDS), gender=..., polarity=..., centrality=NUMBERS, **affect)
    cast = draw(some(person, 1))
    who = st.sampled_from([character.id for character in cast])
    met = st.builds(emplot.Interaction, characters=st.tuples(who, who), fight=NUMBERS, kinds=SCORES)
    scene = st.builds(emplot.Scene, present=some(who), kinds=SCORES, interactions=some(met), **affect, **span)
    told = st.builds(emplot.Event, scene=st.just(0), agent=who, importance=NUMBERS, decision=..., origin=..., **span)
    events = draw(some(told | st.builds(emplot.Event), 1))
    event = st.sampled_from([event.id for event in events])
    ends = {"cause": event, "effect": event, "reason": WORDS}
    options = st.dictionaries(WORDS, UNKNOWN | WORDS | st.booleans() | st.integers(-9, 9), max_size=3)
    return draw(
        st.builds(
            emplot.Plot,
            text=st.just(text),
            author=...,
            provenance=st.builds(emplot.Provenance, settings=options),
            chapters=some(st.builds(emplot.Chapter, **span)),
            pages=some(st.builds(emplot.Page, start=span["start"])),
            characters=st.just(cast),
            mentions=some(st.builds(emplot.Mention, character=who, kind=..., **span)),
            speech=some(st.builds(emplot.Speech, speaker=st.none() | who, **span)),
            tellings=some(st.builds(emplot.Telling, level=st.integers(1, 3), teller=st.none() | who, **span)),
            scenes=some(scene, 1),
            actions=some(st.builds(emplot.Action, scene=st.just(0), negated=..., **affect, **span)),
            events=st.just(events),
            links=some(st.builds(emplot.Link, kind=..., score=UNKNOWN, step=..., **ends)),
            episodes=some(st.builds(emplot.Episode, events=some(event))),
            pruned=some(st.builds(emplot.PrunedLink, **ends)),
            words=some(st.builds(emplot.SceneWords, COUNTS, COUNTS)),
            warnings=some(WORDS),
        )
    )


@settings(derandomize=True, database=None, max_examples=25, deadline=None, suppress_health_check=list(HealthCheck))
@given(plots())
def test_any_plot_loads_back_equal_gives_the_same_bytes_and_fits_the_schema(tmp_path, plot):
    written = plot_json.dumps(plot)
    (tmp_path / "plot.json").write_bytes(written)
    loaded = emplot.load(tmp_path)
    assert loaded == plot
    assert plot_json.dumps(loaded) == written
    Draft202012Validator(PUBLISHED).validate(json.loads(written))


def test_a_file_of_the_first_release_opens_with_everything_in_it(version_1_file):
    def holds(new, old):
        if isinstance(old, dict):
            return all(holds(new[key], value) for key, value in old.items() if key != "version")
        return len(new) == len(old) and all(map(holds, new, old)) if isinstance(old, list) else new == old

    plot = emplot.load(str(version_1_file))
    assert plot.text[plot.events[2].start : plot.events[2].end] == "Anna hid the purse under her bed"
    assert holds(json.loads(plot_json.dumps(plot)), json.loads(version_1_file.read_bytes()))


def test_the_order_in_which_a_mapping_was_filled_does_not_change_the_bytes(purse):
    one, other = (emplot.Provenance(settings=dict.fromkeys(keys)) for keys in ("ab", "ba"))
    assert plot_json.dumps(replace(purse, provenance=one)) == plot_json.dumps(replace(purse, provenance=other))


def test_a_file_that_an_editor_or_another_tool_saved_again_still_opens(purse, version_1_file, tmp_path):
    content = json.loads(version_1_file.read_bytes()) | {"my_notes": [1]}
    (tmp_path / "plot.json").write_text(json.dumps(content, indent=2), encoding="utf-8-sig", newline="\r\n")
    assert emplot.load(tmp_path) == purse


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "newer emplot .*format 2.*Upgrade emplot"),
        ('"version": 1,', "", "names no version"),
        ("emplot-plot", "something-else", "is not a plot.json"),
        ("\n}\n", "", "not complete JSON"),
        ('"language": "en"', '"language": 7', r"damaged .*\$.language"),
        ('"text": "I. The Purse\\n', '"text": "', "lies outside the text"),
        ('"id":"peter"', '"id":"paul"', "'peter' is not in the cast"),
        ('"id":"e3"', '"id":"e9"', "no event 'e3'"),
        ('"scene":3', '"scene":4', "no scene 4"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused_by_name_and_cause(version_1_file, tmp_path, old, new, message):
    (tmp_path / "plot.json").write_text(version_1_file.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    with pytest.raises(emplot.InputError, match=f"plot.json: .*{message}"):
        emplot.load(tmp_path)


@pytest.mark.parametrize(
    ("telling", "message"),
    [
        (emplot.Telling(0, 9999, 1), "a span in `tellings` lies outside the text"),
        (emplot.Telling(0, 9, 1, "paul"), "'paul' is not in the cast"),
        (emplot.Telling(0, 9, 0), "a telling has the level 0"),
    ],
)
def test_a_telling_that_points_nowhere_is_refused(purse, tmp_path, telling, message):
    (tmp_path / "plot.json").write_bytes(plot_json.dumps(replace(purse, tellings=(telling,))))
    with pytest.raises(emplot.InputError, match=message):
        emplot.load(tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"id":"watermill"', '"id":"windmill"', "there is no place 'watermill'"),
        ('"flashbacks":[{"end":368', '"flashbacks":[{"end":9999', "`flashbacks` lies outside the text"),
        ('"b":"gretel"', '"b":"hansel"', "'hansel' is not in the cast"),
        ('"characters":["miller",', '"characters":["baker",', "'baker' is not in the cast"),
        ('"evidence":{"end":350', '"evidence":{"end":9999', "`evidence` lies outside the text"),
        ('"retold":[{"end":192', '"retold":[{"end":9999', "`retold` lies outside the text"),
        ('"order":0', '"order":-1', "an event has the order -1"),
    ],
)
def test_a_world_that_points_nowhere_is_refused(world, tmp_path, old, new, message):
    written = json.dumps(json.loads(plot_json.dumps(world)), separators=(",", ":"), sort_keys=True)
    (tmp_path / "plot.json").write_text(written.replace(old, new), encoding="utf-8")
    with pytest.raises(emplot.InputError, match=message):
        emplot.load(tmp_path)


def test_a_world_loads_back_whole_and_cut_to_its_leads_keeps_their_relations(world, tmp_path):
    (tmp_path / "plot.json").write_bytes(plot_json.dumps(world))
    assert emplot.load(tmp_path) == world
    (tmp_path / "plot.json").write_text(emplot.export(world, "json", top=2), encoding="utf-8")
    assert [relation.kind for relation in emplot.load(tmp_path).relations] == ["lover"]


def test_a_plot_cut_to_its_leads_loads_without_the_tellings_of_the_rest(told, tmp_path):
    (tmp_path / "plot.json").write_text(emplot.export(told, "json", top=2), encoding="utf-8")
    assert [telling.teller for telling in emplot.load(tmp_path).tellings] == [None, "anna", "peter"]


def test_the_folder_above_the_books_is_answered_with_one_of_them(tmp_path):
    (tmp_path / "purse").mkdir()
    (tmp_path / "purse" / "plot.json").touch()
    with pytest.raises(emplot.InputError, match=r"such as .*purse"):
        emplot.load(tmp_path)


def test_the_published_schema_is_that_of_the_types():
    def undescribed(text):
        return json.loads(text, object_hook=lambda found: {k: v for k, v in found.items() if k != "description"})

    advice = "Run: python -m emplot.output.plot_schema > docs/plot.schema.json"
    assert undescribed(json.dumps(PUBLISHED)) == undescribed(json.dumps(schema())), advice


def test_the_schema_accepts_a_real_plot_and_rejects_a_wrong_one(english_plot):
    Draft202012Validator.check_schema(PUBLISHED)
    content = json.loads(plot_json.dumps(english_plot))
    Draft202012Validator(PUBLISHED).validate(content)
    content["events"][0]["stac"] = "climax"
    assert not Draft202012Validator(PUBLISHED).is_valid(content)
