"""The narrative stages, in order: from a text to its story."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from emplot.model import progress
from emplot.model.text import LanguageCode, Span, Text
from emplot.narrative.actions import extract_triples
from emplot.narrative.affect.file import read_norms
from emplot.narrative.affect.norms import Affect
from emplot.narrative.affect.predicted import predicted_norms
from emplot.narrative.annotated import AnnotatedText, annotated
from emplot.narrative.booknlp import booknlp_cast
from emplot.narrative.cast import find_cast
from emplot.narrative.corrections.applying import apply_corrections
from emplot.narrative.corrections.entries import Corrections
from emplot.narrative.corrections.model_cast import ModelCast, ModelScene, with_model_cast
from emplot.narrative.kinds import ActionKind, load_kinds
from emplot.narrative.measures import measure_scene, rate_action, rate_characters
from emplot.narrative.narration import find_narration
from emplot.narrative.presence import Presence, predict_presence
from emplot.narrative.scenes import find_scene_starts
from emplot.narrative.scenes.file import read_scene_starts
from emplot.narrative.scenes.model_scenes import model_presence, model_scene_starts
from emplot.narrative.stage_cache import remembered_cast, remembered_model_cast, remembered_starts
from emplot.narrative.story import Cast, Story
from emplot.narrative.vocabulary import scene_words
from emplot.reading.formats.booknlp import BookNLP

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Scales:
    """What actions are measured by: norms that `rate` words, their file if they are a user's, and the kinds."""

    rate: Callable[[Sequence[str], LanguageCode], Mapping[str, Affect]]
    kinds: Sequence[ActionKind]
    norms: Path | None = None


@dataclass(frozen=True, slots=True)
class AmendedCast:
    """A cast, and what others have said of it.

    `model_cast` is a language model's cast before any correction, and `staged` are that model's scenes. `stated` is
    what a reader says of who is where, and `vouched` are the spans whose person a reader has named.
    """

    cast: Cast
    model_cast: Cast | None = None
    staged: Sequence[ModelScene] = ()
    stated: Sequence[Presence] = ()
    vouched: Sequence[Span] = ()


def read_story(
    text: Text,
    *,
    narrator: str | None = None,
    scene_file: Path | None = None,
    min_scene_words: int | None = None,
    norms: Path | None = None,
    kinds: Path | None = None,
) -> Story:
    """The stages below, for a text without corrections. Centrality and weight are left to `emplot.network`."""
    scales = read_scales(text.language, norms, kinds)
    given = read_scene_starts(scene_file, text.content) if scene_file else None
    book = annotated(text)
    casting = find_casting(book, narrator)
    return story_of(book, casting, given or scene_starts(book, casting, min_scene_words), scales)


def read_scales(language: LanguageCode, norms: Path | None, kinds: Path | None) -> Scales:
    return Scales(read_norms(norms) if norms else predicted_norms, load_kinds(language, kinds), norms)


def find_casting(
    book: AnnotatedText, narrator: str | None, booknlp: BookNLP | None = None, model: ModelCast | None = None
) -> AmendedCast:
    """The cast before corrections. What a language `model` says of it outranks what emplot finds."""
    text, narrator = book.text, " ".join((narrator or "").split()) or None
    if booknlp:
        return AmendedCast(booknlp_cast(booknlp, text, book.document, narrator))
    cast = remembered_cast(text, narrator, lambda: find_cast(text, book.document, narrator))
    if model:
        apply = partial(with_model_cast, cast, model, book.parse, narrator=narrator, document=lambda: book.document)
        if model_cast := remembered_model_cast(text, (model, narrator), apply):
            return AmendedCast(model_cast, model_cast, model.scenes)
    return AmendedCast(cast)


def corrected_casting(
    book: AnnotatedText, casting: AmendedCast, corrections: Corrections, narrator: str | None, *, own: bool
) -> AmendedCast:
    """A reader outranks emplot and a model. Only emplot's `own` pronouns and speakers are resolved again."""
    is_given = bool((narrator or "").strip())
    cast, stated, vouched = apply_corrections(
        casting.cast, corrections, book.parse, lambda: book.document, narrator_given=is_given, own=own
    )
    return replace(casting, cast=cast, stated=stated, vouched=vouched)


def scene_starts(book: AnnotatedText, casting: AmendedCast, min_words: int | None) -> list[int]:
    progress.report("Finding scenes", 0, 2)
    text, cast = book.text, casting.cast
    starts = remembered_starts(
        text,
        (min_words, [(x.start, x.end) for x in (*cast.tellings, *cast.dialogue)]),
        lambda: find_scene_starts(
            text, book.parse, book.encoding, book.clauses, cast.dialogue, min_words, cast.tellings
        ),
    )
    return model_scene_starts(text.content, casting.staged, starts, min_words) if casting.staged else starts


def story_of(book: AnnotatedText, casting: AmendedCast, starts: Sequence[int], scales: Scales) -> Story:
    """Presence, actions and their measures, for the scenes that begin at these offsets."""
    progress.report("Finding scenes", 1, 2)
    text, cast, stated = book.text, casting.cast, casting.stated
    spans = list(map(Span, starts, [*starts[1:], len(text.content)])) if text.content else []
    narration = find_narration(book.parse, book.clauses, cast, book.speech)
    if casting.model_cast:
        stated = [*model_presence(spans, casting.staged, casting.model_cast, cast), *stated]
    present = predict_presence(spans, text, narration, cast, book.probes, stated)
    by_scene = [extract_triples(span, number, narration) for number, span in enumerate(spans)]
    triples = [triple for scene in by_scene for triple in scene]
    words = sorted({word for triple in triples for word in triple.words})
    ratings = scales.rate(words, text.language)
    if scales.norms and words and not ratings:
        advice = "Is it in the story's language?"
        _log.warning("%s: rates none of the words of this story's actions. %s", scales.norms, advice)
    scenes = tuple(
        measure_scene(span, there, own, narration, scales.kinds, ratings)
        for span, there, own in zip(spans, present, by_scene, strict=True)
    )
    progress.report("Finding scenes", 2, 2)
    return Story(
        text=text,
        parse=book.parse,
        encoding=book.encoding,
        clauses=book.clauses,
        characters=rate_characters(cast.characters, triples, ratings),
        mentions=cast.mentions,
        speech=cast.speech,
        tellings=cast.tellings,
        scenes=scenes,
        actions=tuple(rate_action(triple, ratings) for triple in triples),
        words=scene_words(spans, narration, book.clauses),
        dialogue=cast.dialogue,
        narration=narration,
        model_cast=casting.model_cast,
        suspicions=cast.suspicions,
    )
