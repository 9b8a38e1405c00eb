"""The labelled passages that the tagger learns from."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from emplot.model.text import LanguageCode
from evaluation.datasets import files

LabelledKinds = Literal["full", "free_indirect", "direct"]

UNMARKED_WORDS = 45_000  # Of each language, with the quotation marks taken out.
FREE_INDIRECT_WORDS = 60_000
DASHED_SHARE = 0.25  # Of the unmarked passages, those in which a dash opens each paragraph of speech.
CONTEXT = 220  # Characters around a span of the free indirect corpus. Its remainder has too many unmarked instances.
SPANS_A_WORK = 14
EXCERPT = 4_000  # Characters of an English novel.


@dataclass(frozen=True)
class SpeechPassage:
    """A text with spans of (kind, start, end). `source` says which kinds were labelled: all, or only the one named."""

    text: str
    language: LanguageCode
    spans: tuple[tuple[str, int, int], ...]
    source: LabelledKinds


def german(name: str, split: str, *, fiction: bool = True) -> list[SpeechPassage]:
    return [_german(record) for record in files.records(name, split) if record["fictional"] == fiction]


def training_passages(seed: int) -> list[SpeechPassage]:
    """All that the tagger learns from, some of it again without quotation marks."""
    generator = random.Random(seed)
    fiction = german("redewiedergabe", "train") + german("redewiedergabe/single-annotated", "train")
    marked = [passage for passage in fiction if passage.text.count("»") > 5 and len(passage.text) < 2 * EXCERPT]
    openings = [_english(record, 0, len(record["text"])) for record in files.records("litbank", "train")]
    return [
        *fiction,
        *german("redewiedergabe", "train", fiction=False),
        *openings,
        *(unmarked(passage, generator) for passage in _sample(marked, UNMARKED_WORDS, generator)),
        *(unmarked(passage, generator) for passage in _sample(list(excerpts("train")), UNMARKED_WORDS, generator)),
        *_sample(list(_free_indirect()), FREE_INDIRECT_WORDS, generator),
    ]


def unmarked(passage: SpeechPassage, generator: random.Random) -> SpeechPassage:
    """The passage as an author would print it who uses no quotation marks, or only a dash before a turn."""
    dash = generator.choice(["—", "– "]) if generator.random() < DASHED_SHARE else ""
    pieces = ["" if letter in '"„“”»«›‹' else letter for letter in passage.text]
    for match in re.finditer(r'(?:^|(?<=\n\n))["„“»]', passage.text):
        pieces[match.start()] = dash
    moved = np.cumsum([0, *map(len, pieces)]).tolist()
    spans = tuple((kind, moved[start], moved[end]) for kind, start, end in passage.spans)
    return SpeechPassage("".join(pieces), passage.language, spans, passage.source)


def excerpts(split: str) -> Iterator[SpeechPassage]:
    """Stretches of the English novels that hold some dialogue."""
    for record in files.records("pdnc", split):
        for match in re.finditer(rf"(?s).{{{EXCERPT}}}.*?\n\n", record["text"]):
            passage = _english(record, *match.span())
            if len(passage.spans) > 5:
                yield passage


def _german(record: dict[str, Any]) -> SpeechPassage:
    spans = [(x["type"].replace("freeIndirect", "free_indirect"), x["start"], x["end"]) for x in record["spans"]]
    spans += [("frame", x["start"], x["end"]) for x in record["frames"]]
    return SpeechPassage(record["text"], "de", tuple(spans), "full")


def _english(record: dict[str, Any], start: int, end: int) -> SpeechPassage:
    quotes = [x for x in record["quotes"] if start <= x["start"] < end]
    spans = tuple(("direct", x["start"] - start, min(x["end"], end) - start) for x in quotes)
    return SpeechPassage(record["text"][start:end], "en", spans, "direct")


def _free_indirect() -> Iterator[SpeechPassage]:
    for record in files.records("redewiedergabe/free-indirect", "train"):
        text, spans, reached = record["text"], record["spans"], 0
        for span in spans[:: 1 + len(spans) // SPANS_A_WORK]:
            start = text.rfind(". ", 0, max(0, span["start"] - CONTEXT)) + 2
            end = text.find(". ", span["end"] + CONTEXT // 2) + 1
            if reached <= start < end < start + EXCERPT:
                near = [x for x in spans if x["start"] < end and start < x["end"]]
                inside = (("free_indirect", max(0, x["start"] - start), min(end, x["end"]) - start) for x in near)
                yield SpeechPassage(text[start:end], "de", tuple(inside), "free_indirect")
                reached = end


def _sample(passages: list[SpeechPassage], words: int, generator: random.Random) -> Iterator[SpeechPassage]:
    for passage in generator.sample(passages, len(passages)):
        if (words := words - len(passage.text.split())) < 0:
            return
        yield passage
