"""Labelled dialogue as the ranker will meet it: with emplot's own clusters and mentions, mistakes included."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from emplot.language.parse import Parse
from emplot.language.segmentation import ranges
from emplot.model.story import direct_speech
from emplot.model.text import Span, within
from emplot.narrative.cast.attribution import as_mentions, as_tellings, cluster_genders
from emplot.narrative.cast.coreference import Coreference, resolve_coreference
from emplot.narrative.cast.links import most_probable
from emplot.narrative.mentions import find_mentions
from emplot.narrative.ranker import Mask
from emplot.narrative.speakers.features import NOBODY, SpeakerFeatures, speaker_features
from emplot.narrative.speakers.token_mentions import token_mentions_of
from emplot.narrative.speakers.turns import Turn, turns_of
from emplot.narrative.tellings.tales import LONG_TURN
from evaluation.datasets import books
from evaluation.datasets.books import Book

People = Sequence[str | None]  # For each cluster, the labelled person whom it stands for.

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
class LabelledQuote(Span):
    """The labels of a speech. `addressees` is None where they were not labelled."""

    speaker: str
    addressees: Sequence[str] | None


def training_dialogues(split: str) -> list[LabelledDialogue]:
    labelled = [x for x in (*books.novels(split), *books.litbank(split), *books.pdnc(split)) if x.quotes]
    return [dialogue for own in books.for_each(labelled, lambda book: list(_dialogues(book))) for dialogue in own]


def _dialogues(book: Book) -> Iterator[LabelledDialogue]:
    """The book's dialogue as it is printed, and for some novels again with most paragraph breaks left out."""
    coreference = resolve_coreference(book.text, find_mentions(book.parse, book.encoding, book.speech))
    document, generator = coreference.document, random.Random(book.labels.name)
    if document.outer_turns:
        yield _label_dialogue(book, coreference, book.parse, document.outer_turns)
        if not book.labels.passages and generator.random() < RUN_ON_SHARE:
            parse = _run_on(book.parse, generator)
            yield _label_dialogue(book, coreference, parse, turns_of(parse, direct_speech(document.speech)))


def _run_on(parse: Parse, generator: random.Random) -> Parse:
    """The same text with most of its paragraph breaks left out."""
    firsts = [
        paragraph.start for paragraph in parse.paragraphs if not paragraph.start or generator.random() < KEPT_BREAKS
    ]
    paragraphs = ranges(firsts, len(parse.tokens))
    tokens = [replace(parse.tokens[i], paragraph=index) for index, own in enumerate(paragraphs) for i in own]
    return replace(parse, tokens=tokens, paragraphs=paragraphs)


def _label_dialogue(book: Book, coreference: Coreference, parse: Parse, turns: Sequence[Turn]) -> LabelledDialogue:
    document, (labels, certainty) = coreference.document, most_probable(coreference.beliefs)
    direct, genders = direct_speech(document.speech), cluster_genders(document, labels)
    references = token_mentions_of(parse, direct, as_mentions(document, labels, certainty))
    features = speaker_features(parse, turns, references, genders, as_tellings(document, coreference.narrations))
    labelled = [
        LabelledQuote(at, at + 1, who, None if to == books.SHARED else to.split("|"))
        for at, who, to in book.labels.quotes
    ]
    quotes = [next(iter(within(parse.span(turn.tokens), labelled)), None) for turn in turns]
    by_mentions = _people_by_mentions(book, coreference, labels.tolist())
    identities = [by_mentions.get(cluster) for cluster in genders], _people_by_tags(len(genders), features, quotes)
    tellers = {book.token_at(start): teller for start, _, level, teller in book.labels.tellings if level > 1}
    speaks, hears = np.zeros((2, *features.candidates.shape), np.bool_)
    for row, (turn, own_quote) in enumerate(zip(turns, quotes, strict=True)):
        if quote := own_quote or _tale_quote(turn, tellers):
            speaks[row] = _true_candidates(features.candidates[row], identities, [quote.speaker])
            hears[row] = _true_candidates(features.candidates[row], identities, quote.addressees or ())
    has_speaker = np.array([quote is not None and quote.speaker != books.SHARED for quote in quotes])
    has_addressees = np.array([quote is not None and quote.addressees is not None for quote in quotes])
    return LabelledDialogue(features, speaks, hears, has_speaker | speaks.any(axis=1), has_addressees)


def _true_candidates(candidates: np.ndarray, identities: Sequence[People], wanted: Sequence[str]) -> list[bool]:
    """Which candidates stand for one of the wanted people, by the first of the identities that finds any."""
    for people in identities:
        if any(marks := [who != NOBODY and people[who] in wanted for who in candidates]):
            break
    return marks


def _people_by_mentions(book: Book, coreference: Coreference, clusters: Sequence[int]) -> dict[str, str]:
    """Whom each cluster stands for, going by the labels of its mentions. "He" and "she" count for less."""
    phrases = coreference.document.phrases
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for phrase, cluster, referent in zip(phrases, clusters, book.gold(phrases), strict=True):
        if referent not in ("", books.NOBODY):
            votes[str(cluster)][referent] += 1 if phrase.kind == "pronoun" and phrase.person == 3 else 4
    return {cluster: people.most_common(1)[0][0] for cluster, people in votes.items()}


def _tale_quote(turn: Turn, tellers: Mapping[int, str]) -> LabelledQuote | None:
    """A long turn that opens a labelled tale is its teller's."""
    teller = tellers.get(turn.tokens.start)
    return LabelledQuote(0, 0, teller, None) if teller and len(turn.tokens) >= LONG_TURN else None


def _people_by_tags(count: int, features: SpeakerFeatures, quotes: Sequence[LabelledQuote | None]) -> People:
    """Whom each cluster stands for, going by what speech tags give it to say. This finds the narrator, for one."""
    said: list[Counter[str]] = [Counter() for _ in range(count)]
    for candidates, named, quote in zip(features.candidates, features.named, quotes, strict=True):
        if quote and named != NOBODY:
            said[candidates[named]][quote.speaker] += 1
    return [next((who for who, n in own.items() if n >= CLEAR_MAJORITY * own.total()), None) for own in said]
