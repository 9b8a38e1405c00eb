"""The narrative stages, in order: from a text to its story."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from emplot.language.annotation import annotate
from emplot.language.grammar import clauses_of
from emplot.model.story import Action, Character, Scene
from emplot.model.text import Text
from emplot.narrative.actions import Triple, triples_in
from emplot.narrative.affect.norms import Affect, mean_affect
from emplot.narrative.cast import find_cast
from emplot.narrative.cast.file import Corrections
from emplot.narrative.narration import narration_of
from emplot.narrative.presence import present_in
from emplot.narrative.scenes import find_scenes
from emplot.narrative.speech import find_speech
from emplot.narrative.story import Cast, Story
from emplot.narrative.vocabulary import scene_words


def read_story(
    text: Text,
    *,
    narrator: str | None = None,
    corrections: Corrections | None = None,
    outside_cast: Cast | None = None,
    scene_file: Path | None = None,
    min_scene_words: int | None = None,
    norms: Path | None = None,
    kinds: Path | None = None,
) -> Story:
    parse, encoding = annotate(text.content, text.language)
    clauses = clauses_of(parse)
    cast = outside_cast or find_cast(
        text, parse, encoding, find_speech(parse, encoding), narrator=narrator, corrections=corrections
    )
    narration = narration_of(parse, clauses, cast.speech, cast.mentions)
    spans = find_scenes(text, parse, encoding, clauses, cast.speech, min_scene_words)
    triples = [triples_in(span, number, narration) for number, span in enumerate(spans)]
    scenes = [Scene(s.start, s.end, tuple(sorted(present_in(s, narration, cast.speech)))) for s in spans]
    return Story(
        text=text,
        parse=parse,
        encoding=encoding,
        clauses=clauses,
        characters=cast.characters,
        mentions=cast.mentions,
        speech=cast.speech,
        scenes=tuple(scenes),
        actions=tuple(t.action for ts in triples for t in ts),
        words=scene_words(spans, narration, clauses, cast.mentions),
    )
