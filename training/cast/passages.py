"""Labelled passages: who each name, description and pronoun refers to."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from emplot.language.annotation import annotate, parse_text
from emplot.language.encoder import Encoding
from emplot.language.parse import Parse, Token
from emplot.language.phrase import Phrase
from emplot.model.text import Language, Span
from emplot.narrative.cast.page import Page, page_of
from emplot.narrative.speech import find_speech
from emplot.reading.book import read_book
from training import data

LABELS = Path(__file__).parent.parent / "labels" / "cast" / "references.jsonl"
NOBODY = "nobody"
PART = 25_000  # Tokens.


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


@dataclass(frozen=True)
class Labelled:
    """A model-labelled text, with the referent of each labelled word."""

    name: str
    text: str
    language: Language
    referents: dict[Span, str]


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
    passages = []
    for labelled in labelled_texts(data.folder(), split):
        parse, encoding = annotate(labelled.text, labelled.language)
        quotes = [parse.covering(span) for span in find_speech(parse, encoding) if span.kind == "direct"]
        referents = {parse.covering(span)[0]: referent for span, referent in labelled.referents.items()}
        passages.append(Passage(parse, encoding, quotes, referents))
    return passages


def novels(split: str) -> Iterator[tuple[Page, Callable[[Phrase], str | None]]]:
    """PDNC's novels, each with whose each name is. Names need no encoder, so every word is taken for a person's."""
    for record in data.records("pdnc", split):
        parse = parse_text(record["text"], "en")
        quotes = sorted((parse.covering(Span(x["start"], x["end"])) for x in record["quotes"]), key=lambda x: x.start)
        blank = Encoding(np.zeros((0, 1), np.float32), np.zeros((len(parse.tokens), 1), np.int8))
        page = page_of(parse, blank, quotes, np.array([[0, 0, 0, 0], [1, 0, 0, 0]], np.float32))
        known = {_plain(name): x["name"] for x in record["characters"] for name in (*x["aliases"], x["name"])}
        for part in (page, *_parts(page)):
            yield part, lambda phrase, known=known: known.get(_plain(phrase.form))


def _parts(page: Page) -> Iterator[Page]:
    """A novel cut into pieces, which stand for shorter books."""
    for start in range(0, len(page.parse.tokens), PART):
        inside = range(start, start + PART)
        turns = [turn for turn in page.turns if turn.tokens.start in inside]
        phrases = {*(x for x in page.phrases if x.first in inside), *(x for turn in turns for x in turn.phrases)}
        yield replace(page, phrases=sorted(phrases, key=lambda phrase: phrase.first), turns=turns)


def _plain(name: str) -> str:
    return name.casefold().replace(".", "")


def labelled_texts(folder: Path, split: str) -> list[Labelled]:
    """The texts of a split: train or test. Labels give the numbers of words; each "other" is someone else."""
    texts = []
    for record in map(json.loads, LABELS.read_text(encoding="utf-8").splitlines()):
        if record["split"] != split:
            continue
        path = folder / record["file"]
        whole = read_book(path, language=record["lang"], verbatim="start" in record).content
        text = whole[record.get("start") : record.get("end")]
        words = [Span(*match.span()) for match in re.finditer(r"[^\W_]+", text)]
        if len(words) != record["words"]:
            raise SystemExit(f"{path}: is not the text that {LABELS.name} labels.")
        referents = {
            words[number]: f"other {number}" if referent == "other" else referent
            for referent, numbers in record["referents"].items()
            for number in numbers
        }
        texts.append(Labelled(path.name, text, record["lang"], referents))
    return texts


def head_of(parse: Parse, span: Span) -> Token | None:
    inside = parse.covering(span)
    words = [parse.tokens[i] for i in inside if parse.tokens[i].pos in ("NOUN", "PROPN", "PRON")]
    outward = (word for word in words if word.head not in inside or word.head == word.i)
    return next(outward, words[-1] if words else None)
