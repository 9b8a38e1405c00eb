"""Labelled dialogue as the ranker will meet it: with emplot's own clusters and mentions, mistakes included."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from emplot.language.parse import Parse
from emplot.language.segmentation import ranges
from emplot.model.story import direct_speech
from emplot.model.text import Span, within
from emplot.narrative.cast.attribution import as_mentions, as_tellings, cluster_genders
from emplot.narrative.cast.coreference import Coreference, resolve_coreference
from emplot.narrative.cast.links import most_probable
from emplot.narrative.mentions import find_mentions
from emplot.narrative.speakers.features import NOBODY, SpeakerFeatures, speaker_features
from emplot.narrative.speakers.token_mentions import references_of
from emplot.narrative.speakers.turns import Turn, turns_of
from emplot.narrative.tellings.tales import LONG_TURN
from evaluation.datasets import books
from evaluation.datasets.books import Book

Mask = NDArray[np.bool_]

CLEAR_MAJORITY = 0.6  # A cluster such as "the doctor" stands for the person who says this share of what it says.
RUN_ON_SHARE = 0.25  # Of the novels, those that are used again, printed with whole exchanges in one paragraph.
KEPT_BREAKS = 0.12


@dataclass(frozen=True)
class LabelledDialogue:
    """The features of each turn, which candidates truly speak and hear it, and for which turns each is known."""

    features: SpeakerFeatures
    speaks: Mask
    hears: Mask
    speaker_known: Mask
    addressee_known: Mask


@dataclass(frozen=True, slots=True)
class Quote(Span):
    speaker: str
    addressees: Sequence[str] | None


def training_dialogues(split: str) -> list[LabelledDialogue]:
    labelled = [x for x in (*books.novels(split), *books.litbank(split), *books.pdnc(split)) if x.quotes]
    return [dialogue for own in books.for_each(labelled, lambda book: list(_dialogues(book))) for dialogue in own]


def _dialogues(book: Book) -> Iterator[LabelledDialogue]:
    found, generator = (
        resolve_coreference(book.text, find_mentions(book.parse, book.encoding, book.speech)),
        random.Random(book.labels.name),
    )
    if found.document.outer_turns:
        yield _label_dialogue(book, found, book.parse, found.document.outer_turns)
        if not book.labels.passages and generator.random() < RUN_ON_SHARE:
            parse = _run_on(book.parse, generator)
            yield _label_dialogue(book, found, parse, turns_of(parse, direct_speech(found.document.speech)))


def _run_on(parse: Parse, generator: random.Random) -> Parse:
    """The same text with most of its paragraph breaks left out."""
    firsts = [
        paragraph.start for paragraph in parse.paragraphs if not paragraph.start or generator.random() < KEPT_BREAKS
    ]
    paragraphs = ranges(firsts, len(parse.tokens))
    tokens = [replace(parse.tokens[i], paragraph=number) for number, own in enumerate(paragraphs) for i in own]
    return replace(parse, tokens=tokens, paragraphs=paragraphs)


def _label_dialogue(book: Book, found: Coreference, parse: Parse, turns: Sequence[Turn]) -> LabelledDialogue:
    document, (labels, certainty) = found.document, most_probable(found.beliefs)
    direct, genders = direct_speech(document.speech), cluster_genders(document, labels)
    references = references_of(parse, direct, as_mentions(document, labels, certainty))
    features = speaker_features(parse, turns, references, genders, as_tellings(document, found.narrations))
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for phrase, label, referent in zip(document.phrases, labels.tolist(), book.gold(document.phrases), strict=True):
        if referent not in ("", books.NOBODY):
            votes[str(label)][referent] += 1 if phrase.kind == "pronoun" and phrase.person == 3 else 4
    people = [next((who for who, _ in votes[cluster].most_common(1)), None) for cluster in genders]
    quotes = [
        Quote(at, at + 1, who, None if to == books.SHARED else to.split("|")) for at, who, to in book.labels.quotes
    ]
    true = [next(iter(within(parse.span(turn.tokens), quotes)), None) for turn in turns]
    readings = (people, _people_by_tags(len(people), features, true))
    tellers = {x: y for start, _, level, y in book.labels.tellings if level > 1 for x in [book.token_at(start)]}
    speaks, hears = np.zeros((2, *features.candidates.shape), np.bool_)
    for row, quote in enumerate(true):
        quote = quote or _tale_quote(turns[row], tellers)
        for wanted, marks in (([quote.speaker], speaks), (quote.addressees or (), hears)) if quote else ():
            for reading in readings:
                if not marks[row].any():
                    marks[row] = [who != NOBODY and reading[who] in wanted for who in features.candidates[row]]
    speaker_known = np.array([quote is not None and quote.speaker != books.SHARED for quote in true]) | speaks.any(
        axis=1
    )
    return LabelledDialogue(
        features, speaks, hears, speaker_known, np.array([bool(x and x.addressees is not None) for x in true])
    )


def _tale_quote(turn: Turn, tellers: Mapping[int, str]) -> Quote | None:
    """A long turn that opens a labelled tale is its teller's."""
    teller = tellers.get(turn.tokens.start)
    return Quote(0, 0, teller, None) if teller and len(turn.tokens) >= LONG_TURN else None


def _people_by_tags(count: int, features: SpeakerFeatures, true: Sequence[Quote | None]) -> list[str | None]:
    """Whom each cluster stands for, going by what speech tags give it to say. This finds the narrator, for one."""
    said: list[Counter[str]] = [Counter() for _ in range(count)]
    for candidates, named, quote in zip(features.candidates, features.named, true, strict=True):
        if quote and named != NOBODY:
            said[candidates[named]][quote.speaker] += 1
    return [next((who for who, n in own.items() if n >= CLEAR_MAJORITY * own.total()), None) for own in said]
