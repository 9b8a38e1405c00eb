"""Labelled dialogue as the ranker will meet it: with emplot's own cast and mentions, mistakes included."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from emplot.language.annotation import annotate, parse_text
from emplot.language.encoder import WIDTH, Encoding, unit
from emplot.language.parse import Parse
from emplot.language.segmentation import ranges
from emplot.model.story import Speech
from emplot.model.text import Span, Text, place_of, within
from emplot.narrative.cast import find_cast
from emplot.narrative.speakers.evidence import NOBODY, Evidence, evidence_of
from emplot.narrative.speakers.references import references_of
from emplot.narrative.speakers.turns import turns_of
from emplot.narrative.speech.utterances import utterances_in
from emplot.narrative.story import Cast
from training import data

Record = dict[str, Any]
Mask = NDArray[np.bool_]

CLEAR_MAJORITY = 0.6  # A character such as "the doctor" stands for the person who says this share of what it says.
RUN_ON_EVERY = 4  # Every so manyth novel is used again, printed with whole exchanges in one paragraph.
KEPT_BREAKS = 0.12
LONGEST_ARTICLE = 20  # Characters of a mention, such as "der alte", that may come before the word that was marked.


@dataclass(frozen=True)
class Book:
    """The evidence for each turn, which candidates truly speak and hear it, and for which turns each is known."""

    evidence: Evidence
    speaks: Mask
    hears: Mask
    speaker_known: Mask
    addressee_known: Mask


@dataclass(frozen=True, slots=True)
class Quote(Span):
    speaker: str
    addressees: Sequence[str] | None


def training_books(seed: int) -> Iterator[Book]:
    draw, states = random.Random(seed), usual_states()
    for number, record in enumerate(data.records("pdnc", "train")):
        parse = parse_text(record["text"], "en")
        cast = cast_of(parse, usual_encoding(parse, states))
        yield labelled_book(record, parse, cast, people_by_name(record, cast))
        if number % RUN_ON_EVERY == 0:
            yield labelled_book(record, run_on(parse, draw), cast, people_by_name(record, cast))
    for record in data.records("litbank", "train"):
        parse, encoding = annotate(record["text"], "en")
        cast = cast_of(parse, encoding)
        if cast.speech:
            yield labelled_book(record, parse, cast, people_by_mentions(record, cast))
    for record in (x for x in data.records("redewiedergabe", "train") if x["fictional"]):
        parse, encoding = annotate(record["text"], "de")
        cast = cast_of(parse, encoding)
        if cast.speech and (quotes := list(frameless_quotes(record, cast))):
            yield labelled_book({"quotes": quotes}, parse, cast, [character.id for character in cast.characters])


def usual_states() -> dict[str, np.ndarray]:
    """The mean state in the encoder of each word of LitBank, and of each tag for the words that it lacks."""
    sums: defaultdict[str, np.ndarray] = defaultdict(lambda: np.zeros(WIDTH + 1, np.float32))
    for record in data.records("litbank", "train"):
        parse, encoding = annotate(record["text"], "en")
        counted = np.pad(encoding.packed_states, ((0, 0), (0, 1)), constant_values=1)
        for token, state in zip(parse.tokens, counted, strict=True):
            for key in (f"{token.text} {token.pos}", token.tag, ""):
                sums[key] += state
    return {key: np.rint(total[:-1] / total[-1]).astype(np.int8) for key, total in sums.items()}


def usual_encoding(parse: Parse, states: Mapping[str, np.ndarray]) -> Encoding:
    """Each word's usual state stands in for the encoder, which would take twice as long as all the rest."""
    packed = np.array([states.get(f"{x.text} {x.pos}", states.get(x.tag, states[""])) for x in parse.tokens])
    means = np.array([packed[sentence.start : sentence.stop].mean(axis=0) for sentence in parse.sentences], np.float32)
    return Encoding(unit(means), packed)


def cast_of(parse: Parse, encoding: Encoding) -> Cast:
    speech = [Speech(quotation.start, quotation.end, "direct") for quotation in utterances_in(parse)]
    return find_cast(Text(parse.content, parse.language), parse, encoding, speech)


def run_on(parse: Parse, draw: random.Random) -> Parse:
    """The same text with most of its paragraph breaks left out."""
    firsts = [paragraph.start for paragraph in parse.paragraphs if not paragraph.start or draw.random() < KEPT_BREAKS]
    paragraphs = ranges(firsts, len(parse.tokens))
    tokens = [replace(parse.tokens[i], paragraph=number) for number, own in enumerate(paragraphs) for i in own]
    return replace(parse, tokens=tokens, paragraphs=paragraphs)


def people_by_name(record: Record, cast: Cast) -> list[str | None]:
    """Whom in PDNC's list each of emplot's characters stands for."""
    known = {_plain(alias): x["name"] for x in record["characters"] for alias in (*x["aliases"], x["name"])}
    return [next(filter(None, (known.get(_plain(x)) for x in (y.name, *y.aliases))), None) for y in cast.characters]


def people_by_mentions(record: Record, cast: Cast) -> list[str | None]:
    """Which of LitBank's entities each of emplot's characters stands for."""
    entities = {x["start"]: x["entity"] for x in sorted(record["mentions"], key=lambda x: -x["end"])}
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for mention in cast.mentions:
        if mention.start in entities:
            votes[mention.character][entities[mention.start]] += 1 if mention.kind == "pronoun" else 3
    return [next((entity for entity, _ in votes[x.id].most_common(1)), None) for x in cast.characters]


def frameless_quotes(record: Record, cast: Cast) -> Iterator[Record]:
    """Redewiedergabe points at a mention of the speaker, so its labels pass through emplot's reading of that mention.

    Within a frame that would only teach the ranker to trust this reading.
    """
    framed = {group for frame in record["frames"] for group in frame["groups"]}
    speakers = {group: Span(x["start"], x["end"]) for x in record["speakers"] for group in x["groups"]}
    for span in record["spans"]:
        if span["type"] == "direct" and span["level"] == 1 and span["group"] in speakers.keys() - framed:
            speaker = speakers[span["group"]]
            near = within(Span(speaker.start - LONGEST_ARTICLE, speaker.end), cast.mentions)
            if mention := next((x for x in near if x.end >= speaker.end), None):
                yield span | {"speaker": mention.character}


def labelled_book(record: Record, parse: Parse, cast: Cast, people: Sequence[str | None]) -> Book:
    direct = [speech for speech in cast.speech if speech.kind == "direct"]
    given = [x for x in cast.mentions if not _follows_from_speaker(parse, x, direct)]
    turns = turns_of(parse, direct)
    evidence = evidence_of(parse, turns, references_of(parse, direct, given), cast.characters)
    quotes = [Quote(x["start"], x["end"], x["speaker"], x.get("addressees")) for x in record["quotes"]]
    quotes.sort(key=lambda quote: quote.start)
    true = [next(iter(within(parse.span(turn.tokens), quotes)), None) for turn in turns]
    readings = (people, _people_by_frames(len(people), evidence, true))
    speaks, hears = np.zeros((2, *evidence.candidates.shape), np.bool_)
    for row, quote in enumerate(true):
        for wanted, marks in (([quote.speaker], speaks), (quote.addressees or (), hears)) if quote else ():
            for reading in readings:
                if not marks[row].any():
                    marks[row] = [who != NOBODY and reading[who] in wanted for who in evidence.candidates[row]]
    speaker_known = np.array([quote is not None for quote in true])
    return Book(evidence, speaks, hears, speaker_known, np.array([bool(x and x.addressees is not None) for x in true]))


def _follows_from_speaker(parse: Parse, mention: Span, direct: Sequence[Speech]) -> bool:
    word = parse.tokens[parse.covering(mention).start]
    lone_pronoun = word.end == mention.end and word.pos == "PRON"
    return lone_pronoun and not word.has("Person=3") and place_of(mention.start, direct) is not None


def _people_by_frames(count: int, evidence: Evidence, true: Sequence[Quote | None]) -> list[str | None]:
    """Whom each character stands for, going by what frames give them to say. This finds the narrator, for one."""
    said: list[Counter[str]] = [Counter() for _ in range(count)]
    for candidates, named, quote in zip(evidence.candidates, evidence.named, true, strict=True):
        if quote and named != NOBODY:
            said[candidates[named]][quote.speaker] += 1
    return [next((who for who, n in own.items() if n >= CLEAR_MAJORITY * own.total()), None) for own in said]


def _plain(name: str) -> str:
    return " ".join(word for word in re.findall(r"\w+", name.casefold()) if word != "the")
