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
from emplot.narrative.annotated import AnnotatedText, annotate_text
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
from emplot.narrative.stage_cache import cached_cast, cached_model_cast, cached_scene_starts
from emplot.narrative.story import Cast, Story
from emplot.narrative.vocabulary import scene_words
from emplot.reading.formats.booknlp import BookNLP

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class ActionLexicons:
    """What actions are measured by: a function that rates words, the kinds of action, and any user's file of norms."""

    rate: Callable[[Sequence[str], LanguageCode], Mapping[str, Affect]]
    kinds: Sequence[ActionKind]
    norms: Path | None = None


@dataclass(frozen=True, slots=True)
class AmendedCast:
    """A cast, with what a language model or a reader has said of it.

    `model_cast` is a language model's cast before any correction, and `model_scenes` are that model's scenes.
    `stated_presence` is what a reader says of who is where, and `vouched` are the spans whose person they have named.
    """

    cast: Cast
    model_cast: Cast | None = None
    model_scenes: Sequence[ModelScene] = ()
    stated_presence: Sequence[Presence] = ()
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
    """Run the stages below on a text without corrections. Centrality and weight are left to `emplot.network`."""
    lexicons = read_lexicons(text.language, norms, kinds)
    given = read_scene_starts(scene_file, text.content) if scene_file else None
    book = annotate_text(text)
    amended = build_cast(book, narrator)
    return build_story(book, amended, given or segment_scenes(book, amended, min_scene_words), lexicons)


def read_lexicons(language: LanguageCode, norms: Path | None, kinds: Path | None) -> ActionLexicons:
    return ActionLexicons(read_norms(norms) if norms else predicted_norms, load_kinds(language, kinds), norms)


def build_cast(
    book: AnnotatedText, narrator: str | None, booknlp: BookNLP | None = None, model: ModelCast | None = None
) -> AmendedCast:
    """The cast before corrections. What a language `model` says of it outranks what emplot finds."""
    text, narrator = book.text, " ".join((narrator or "").split()) or None
    if booknlp:
        return AmendedCast(booknlp_cast(booknlp, text, book.document, narrator))
    cast = cached_cast(text, narrator, lambda: find_cast(text, book.document, narrator))
    if model:
        apply = partial(with_model_cast, cast, model, book.parse, narrator=narrator, document=lambda: book.document)
        if model_cast := cached_model_cast(text, (model, narrator), apply):
            return AmendedCast(model_cast, model_cast, model.scenes)
    return AmendedCast(cast)


def correct_cast(
    book: AnnotatedText, amended: AmendedCast, corrections: Corrections, narrator: str | None, *, own: bool
) -> AmendedCast:
    """Apply a reader's corrections. Pronouns and speakers are resolved again only if the cast is emplot's `own`."""
    is_given = bool((narrator or "").strip())
    cast, stated_presence, vouched = apply_corrections(
        amended.cast, corrections, book.parse, lambda: book.document, narrator_given=is_given, own=own
    )
    return replace(amended, cast=cast, stated_presence=stated_presence, vouched=vouched)


def segment_scenes(book: AnnotatedText, amended: AmendedCast, min_words: int | None) -> list[int]:
    """The offsets at which scenes begin."""
    progress.report("Finding scenes", 0, 2)
    text, cast = book.text, amended.cast
    starts = cached_scene_starts(
        text,
        (min_words, [(x.start, x.end) for x in (*cast.tellings, *cast.dialogue)]),
        lambda: find_scene_starts(
            text, book.parse, book.encoding, book.clauses, cast.dialogue, min_words, cast.tellings
        ),
    )
    return model_scene_starts(text.content, amended.model_scenes, starts, min_words) if amended.model_scenes else starts


def build_story(book: AnnotatedText, amended: AmendedCast, starts: Sequence[int], lexicons: ActionLexicons) -> Story:
    """The story whose scenes begin at `starts`: who is present in each, the actions, and their measures."""
    progress.report("Finding scenes", 1, 2)
    text, cast, stated_presence = book.text, amended.cast, amended.stated_presence
    spans = list(map(Span, starts, [*starts[1:], len(text.content)])) if text.content else []
    narration = find_narration(book.parse, book.clauses, cast, book.speech)
    if amended.model_cast:
        stated_presence = [*model_presence(spans, amended.model_scenes, amended.model_cast, cast), *stated_presence]
    present = predict_presence(spans, text, narration, cast, book.probes, stated_presence)
    by_scene = [extract_triples(span, number, narration) for number, span in enumerate(spans)]
    triples = [triple for scene in by_scene for triple in scene]
    words = sorted({word for triple in triples for word in triple.words})
    ratings = lexicons.rate(words, text.language)
    if lexicons.norms and words and not ratings:
        advice = "Is it in the story's language?"
        _log.warning("%s: rates none of the words of this story's actions. %s", lexicons.norms, advice)
    scenes = tuple(
        measure_scene(span, there, own, narration, lexicons.kinds, ratings)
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
        model_cast=amended.model_cast,
        scored_doubts=cast.scored_doubts,
    )
