"""Labelled passages: who each name, description and pronoun refers to."""

import json
from dataclasses import dataclass
from pathlib import Path

from emplot.language.annotation import annotate
from emplot.language.encoder import Encoding
from emplot.language.parse import Parse, Token
from emplot.language.phrase import Phrase
from emplot.model.text import Language, Span
from emplot.narrative.speech import find_speech
from training import data

LABELS = Path(__file__).parent.parent / "labels" / "cast" / "references.jsonl"
NOBODY = "nobody"


@dataclass(frozen=True)
class Passage:
    """`referents` is keyed by token: the head of each labelled phrase. `others` is the label of any other "it"."""

    parse: Parse
    encoding: Encoding
    quotes: list[range]
    referents: dict[int, str]
    others: str | None = None

    def referent(self, phrase: Phrase) -> str | None:
        inside = (self.referents.get(i) for i in (phrase.head, *range(phrase.stop - 1, phrase.first - 1, -1)))
        return next(filter(None, inside), self.others if phrase.doubtful else None)


def litbank(split: str) -> list[Passage]:
    passages = []
    for record in data.records("litbank", split):
        parse, encoding = annotate(record["text"], "en")
        referents = {}
        for mention in sorted(record["mentions"], key=lambda mention: mention["start"] - mention["end"]):
            if mention["type"] == "PER" and (head := head_of(parse, Span(mention["start"], mention["end"]))):
                referents[head.i] = mention.get("link_entity") or mention["entity"]
        quotes = [parse.covering(Span(quote["start"], quote["end"])) for quote in record["quotes"]]
        passages.append(Passage(parse, encoding, sorted(quotes, key=lambda quote: quote.start), referents, NOBODY))
    return passages


def own(split: str) -> list[Passage]:
    """The model-labelled passages of a split: train or test."""
    passages = []
    for record in map(json.loads, LABELS.read_text(encoding="utf-8").splitlines()):
        if record["split"] == split:
            passage = unlabelled(record["file"], record["start"], record["end"], record["lang"])
            for referent, offsets in record["referents"].items():
                for offset in offsets:
                    place = offset - record["start"]
                    passage.referents[passage.parse.covering(Span(place, place + 1))[0]] = referent
            passages.append(passage)
    return passages


def unlabelled(file: str, start: int, end: int, language: Language) -> Passage:
    parse, encoding = annotate(data.read(file)[start:end], language)
    quotes = [parse.covering(span) for span in find_speech(parse, encoding) if span.kind == "direct"]
    return Passage(parse, encoding, quotes, {})


def head_of(parse: Parse, span: Span) -> Token | None:
    inside = parse.covering(span)
    words = [parse.tokens[i] for i in inside if parse.tokens[i].pos in ("NOUN", "PROPN", "PRON")]
    return next((word for word in words if word.head not in inside or word.head == word.i), words[-1] if words else None)
