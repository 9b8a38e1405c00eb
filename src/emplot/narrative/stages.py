"""The narrative stages, in order: from a text to its story."""

import logging
from functools import cache, partial
from pathlib import Path

from emplot.language.annotation import annotate
from emplot.language.grammar import clauses_of
from emplot.model import progress
from emplot.model.text import Span, Text
from emplot.narrative.actions import triples_in
from emplot.narrative.affect.file import read_norms
from emplot.narrative.affect.predicted import predicted_norms
from emplot.narrative.booknlp import booknlp_cast
from emplot.narrative.cast import find_cast
from emplot.narrative.corrections.applying import corrected
from emplot.narrative.corrections.model_cast import ModelCast, with_model_cast
from emplot.narrative.corrections.statements import Corrections
from emplot.narrative.kinds import kinds_for
from emplot.narrative.measures import measured_scene, rated_action, rated_characters
from emplot.narrative.memory import remembered_cast, remembered_model_cast, remembered_speech, remembered_starts
from emplot.narrative.mentions import find_mentions
from emplot.narrative.mentions.probes import probe
from emplot.narrative.narration import narration_of
from emplot.narrative.presence import Presence, present_in
from emplot.narrative.scenes import find_scene_starts
from emplot.narrative.scenes.file import read_scene_starts
from emplot.narrative.scenes.staged import staged_presence, staged_starts
from emplot.narrative.speech import find_speech
from emplot.narrative.story import Story
from emplot.narrative.vocabulary import scene_words
from emplot.reading.booknlp import BookNLP
from emplot.reading.foreign import parsable_content

_log = logging.getLogger(__name__)


def read_story(
    text: Text,
    *,
    narrator: str | None = None,
    corrections: Corrections | None = None,
    booknlp: BookNLP | None = None,
    model: ModelCast | None = None,
    scene_file: Path | None = None,
    min_scene_words: int | None = None,
    norms: Path | None = None,
    kinds: Path | None = None,
) -> Story:
    """Speech, cast, scenes, actions and their measures. Centrality and weight are left to `emplot.network`.

    What a language `model` says of the cast outranks what emplot finds, and a reader's `corrections` outrank both.
    """
    # The user's files come first, so that a mistake in one shows before the slow work.
    rate = read_norms(norms) if norms else predicted_norms
    action_kinds = kinds_for(text.language, kinds)
    starts = read_scene_starts(scene_file, text.content) if scene_file else None

    parse, encoding = annotate(parsable_content(text), text.language)
    speech = remembered_speech(text, lambda: find_speech(parse, encoding))
    narrator = " ".join((narrator or "").split()) or None
    document = cache(lambda: find_mentions(parse, encoding, speech))
    if booknlp:
        cast = booknlp_cast(booknlp, text, document(), narrator)
    else:
        cast = remembered_cast(text, narrator, lambda: find_cast(text, document(), narrator))
    model_cast = None
    if model and not booknlp:
        apply = partial(with_model_cast, cast, model, parse, narrator=narrator, document=document)
        model_cast = remembered_model_cast(text, (model, narrator), apply)
    cast, staged = (model_cast, model.scenes) if model and model_cast else (cast, ())
    stated: list[Presence] = []
    if corrections:
        cast, stated = corrected(cast, corrections, parse, document, narrator_given=bool(narrator), own=not booknlp)

    progress.report("Finding scenes", 0, 2)
    clauses = clauses_of(parse)
    if not starts:
        starts = remembered_starts(
            text,
            (min_scene_words, [(x.start, x.end) for x in (*cast.tellings, *cast.dialogue)]),
            lambda: find_scene_starts(text, parse, encoding, clauses, cast.dialogue, min_scene_words, cast.tellings),
        )
        starts = staged_starts(text.content, staged, starts, min_scene_words) if staged else starts
    spans = list(map(Span, starts, [*starts[1:], len(text.content)])) if text.content else []
    progress.report("Finding scenes", 1, 2)

    narration = narration_of(parse, clauses, cast, speech)
    if model_cast:
        stated = [*staged_presence(spans, staged, model_cast, cast), *stated]
    present = present_in(spans, text, narration, cast, probe(encoding), stated)
    by_scene = [triples_in(span, number, narration) for number, span in enumerate(spans)]
    triples = [triple for scene in by_scene for triple in scene]
    words = sorted({word for triple in triples for word in triple.words})
    ratings = rate(words, text.language)
    if norms and words and not ratings:
        _log.warning("%s: rates none of the words of this story's actions. Is it in the story's language?", norms)
    scenes = tuple(
        measured_scene(span, there, own, narration, cast, action_kinds, ratings)
        for span, there, own in zip(spans, present, by_scene, strict=True)
    )
    progress.report("Finding scenes", 2, 2)
    return Story(
        text=text,
        parse=parse,
        encoding=encoding,
        clauses=clauses,
        characters=rated_characters(cast.characters, triples, ratings),
        mentions=cast.mentions,
        speech=cast.speech,
        tellings=cast.tellings,
        scenes=scenes,
        actions=tuple(rated_action(triple, ratings) for triple in triples),
        words=scene_words(spans, narration, clauses, cast.mentions),
        dialogue=cast.dialogue,
        narration=narration,
        model_cast=model_cast,
    )
