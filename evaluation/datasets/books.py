"""Labels of the cast in one form: whom each mention refers to, who speaks, who tells, and who is present.

They come from our own labels of novels and stories, from LitBank and from PDNC.
"""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from emplot.language.annotation import annotate
from emplot.language.encoder import threads
from emplot.language.mention_candidate import MentionCandidate
from emplot.model.story import Speech
from emplot.model.text import LanguageCode, Span
from emplot.narrative.mentions import Document, find_mentions
from emplot.narrative.speech import find_speech
from emplot.narrative.stage_cache import cached_speech
from evaluation.datasets import files
from evaluation.datasets.files import LABELS, Record
from evaluation.datasets.matching import Coverage
from evaluation.datasets.texts import read_text, verbatim_text

NOBODY = "-"  # The label of what is no single person.
SHARED = "?"  # The label of a name that several people bear, and of a speaker who cannot be told.

Result = TypeVar("Result")

_job: tuple[Sequence["Labels"], Callable[["Book"], Any]]


@dataclass(frozen=True)
class Labels:
    """The labels of one text's cast. People are keys, and positions are offsets into `content`.

    Attributes:
        referents: The person at the head of each labelled mention.
        spans: The same for mentions that are labelled with their whole extent.
        passages: Where mentions are labelled.
        names: The bearer of each form of a name.
        people: Each person's `name`, `gender` and `lead`.
        tellings: Start, end, level and teller.
        quotes: Start, speaker and addressee.
        present: Points in the text, each with those who are there.
        exhaustive: Whether whatever has no label is known to be nobody.
    """

    name: str
    content: str
    language: LanguageCode
    referents: Mapping[int, str] = field(default_factory=dict)
    spans: Sequence[tuple[Span, str]] = ()
    passages: Sequence[Span] = ()
    names: Mapping[str, str] = field(default_factory=dict)
    people: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    tellings: Sequence[tuple[int, int, int, str]] = ()
    quotes: Sequence[tuple[int, str, str]] = ()
    present: Sequence[tuple[int, Sequence[str]]] = ()
    exhaustive: bool = False


class Book:
    """A labelled text with its parse. `coverage` counts the labels that emplot finds no mention or speech for."""

    def __init__(self, labels: Labels) -> None:
        self.labels = labels
        self.text = verbatim_text(labels.content, labels.language)
        self.parse, self.encoding = annotate(labels.content, labels.language)
        self.coverage = Coverage()

    @cached_property
    def speech(self) -> tuple[Speech, ...]:
        return cached_speech(self.text, lambda: find_speech(self.parse, self.encoding))

    @cached_property
    def document(self) -> Document:
        """The mentions that emplot finds."""
        return find_mentions(self.parse, self.encoding, self.speech)

    @cached_property
    def referents(self) -> dict[int, str]:
        """The person at the head of each labelled mention, by the index of its token."""
        found = {self.token_at(offset): key for offset, key in self.labels.referents.items()}
        return found | {head: key for span, key in self.labels.spans if (head := self._head_of(span)) is not None}

    def token_at(self, offset: int) -> int:
        """The index of the token at the offset, or else of the next one."""
        return self.parse.covering(Span(offset, offset + 1)).start

    def referent(self, phrase: MentionCandidate) -> str | None:
        """The person whom a mention refers to, NOBODY, or None where the labels do not say."""
        inside = (self.referents.get(i) for i in (phrase.head, *range(phrase.stop - 1, phrase.first - 1, -1)))
        if labelled := next(filter(None, inside), None):
            return labelled
        if phrase.kind == "name" and (bearer := self.labels.names.get(phrase.form, SHARED)) != SHARED:
            return bearer
        if phrase.person == 1 and not phrase.spoken:
            return self.teller_at(self.parse.tokens[phrase.head].start)
        return NOBODY if self.labels.exhaustive else None

    def teller_at(self, offset: int) -> str | None:
        """The teller of the innermost telling at the offset, if that is a character."""
        around = [(level, teller) for start, end, level, teller in self.labels.tellings if start <= offset < end]
        return max(around)[1] if around and max(around)[1] != NOBODY else None

    def gold(self, phrases: Sequence[MentionCandidate]) -> np.ndarray:
        """Each phrase's referent, with "" where it is not known."""
        if not self.coverage.labels:
            self._count_unmatched(phrases)
        return np.array([self.referent(phrase) or "" for phrase in phrases], object)

    def _count_unmatched(self, phrases: Sequence[MentionCandidate]) -> None:
        mentions = [Span(at, at + 1) for at, person in self.labels.referents.items() if person != NOBODY]
        quotes = [Span(at, at + 1) for at, speaker, _ in self.labels.quotes if speaker not in (NOBODY, SHARED)]
        self.coverage.match("mentions", mentions, [self.parse.span(range(x.first, x.stop)) for x in phrases])
        self.coverage.match("quotations", quotes, self.speech)

    def _head_of(self, span: Span) -> int | None:
        inside = self.parse.covering(span)
        words = [self.parse.tokens[i] for i in inside if self.parse.tokens[i].pos in ("NOUN", "PROPN", "PRON")]
        outward = (word.i for word in words if word.head not in inside or word.head == word.i)
        return next(outward, words[-1].i if words else None)


def for_each(labelled: Sequence[Labels], work: Callable[[Book], Result]) -> list[Result]:
    """Parses each text and does the work on it, on all cores, and reports the labels that matched nothing."""
    global _job  # A forked process inherits it, so `work` need not be picklable.
    _job = labelled, work
    longest_first = sorted(range(len(labelled)), key=lambda index: -len(labelled[index].content))
    results = {}
    with Coverage() as coverage, get_context("fork").Pool(threads()) as pool:
        for index, (result, book_coverage) in zip(longest_first, pool.imap(_run_job, longest_first), strict=True):
            results[index] = result
            coverage.add(book_coverage)
    return [results[index] for index in range(len(labelled))]


def _run_job(index: int) -> tuple[Any, Coverage]:
    labelled, work = _job
    book = Book(labelled[index])
    return work(book), book.coverage


def with_mentions(split: str) -> list[Labels]:
    """All texts in which mentions are labelled."""
    return [*novels(split), *stories(split), *litbank(split)]


def novels(split: str) -> list[Labels]:
    """The works of `labels/novels`: whole books, with their names and tellings and some passages."""
    return [novel(name) for name, record in _novel_records().items() if record["split"] == split]


@cache
def _novel_records() -> dict[str, Record]:
    unlabelled = {"people": {}, "names": {}, "tellings": [], "passages": []}
    return {path.stem: unlabelled | json.loads(files.read(path)) for path in sorted(LABELS.glob("novels/*.json"))}


def novel(name: str) -> Labels:
    """The labels of `labels/novels/<name>.json`."""
    if not (record := _novel_records().get(name)):
        raise SystemExit(f"{LABELS / 'novels'}: holds no {name}.json.")
    referents, quotes, present = {}, [], []
    for index, passage in enumerate(record["passages"]):
        key = partial(_person_key, index)
        referents |= {offset: key(label) for label, offsets in passage["mentions"].items() for offset in offsets}
        quotes += [(start, key(speaker), key(addressee)) for start, speaker, addressee in passage["quotes"]]
        present += [(at, list(map(key, labels))) for at, labels in passage["present"]]
    return Labels(
        name,
        read_text(record["source"]),
        record["lang"],
        referents,
        passages=[Span(passage["start"], passage["end"]) for passage in record["passages"]],
        names=record["names"],
        people=record["people"],
        tellings=list(map(tuple, record["tellings"])),
        quotes=sorted(quotes),
        present=sorted(present),
    )


def _person_key(passage: int, label: str) -> str:
    """A minor character is labelled `x1`, `x2` and so on, which holds only within one passage."""
    return f"{label} {passage}" if re.fullmatch(r"x\d+", label) else label


def stories(split: str) -> Iterator[Labels]:
    """The stories and excerpts of `labels/cast/references.jsonl`. Each mention labelled "other" is another person."""
    for record in files.json_lines(LABELS / "cast" / "references.jsonl"):
        if record["split"] == split:
            content = read_text(record["file"])[record["start"] : record["end"]]
            referents = {
                offset - record["start"]: {"other": f"other {offset}", "nobody": NOBODY}.get(person, person)
                for person, offsets in record["referents"].items()
                for offset in offsets
            }
            yield Labels(
                Path(record["file"]).name, content, record["lang"], referents, passages=[Span(0, len(content))]
            )


def pdnc(split: str) -> Iterator[Labels]:
    """The novels of PDNC, with their aliases and speakers. `train` leaves out those that our own labels hold out."""
    held_out = [Path(record["source"]).name for record in _novel_records().values() if record["split"] != "train"]
    for record in files.records("pdnc", split) if split != "test" else ():
        file_title = record["title"].lower().replace(" ", "-")
        if split == "train" and any(f"_{file_title}." in source for source in held_out):
            continue
        people = [x for x in record["characters"] if not x["name"].startswith("_")]
        names: dict[str, str] = {}
        for person in people:
            for form in {form for alias in (*person["aliases"], person["name"]) for form in _spellings(alias)}:
                names[form] = SHARED if form in names else person["name"]
        quotes = [(x["start"], x["speaker"], "|".join(x["addressees"]) or NOBODY) for x in record["quotes"]]
        yield Labels(record["id"], record["text"], "en", names=names, quotes=sorted(quotes))


def _spellings(alias: str) -> set[str]:
    """With and without the full stop of "Mr."."""
    return {alias, alias.replace(".", ""), re.sub(r"\b(Mrs?|Dr) ", r"\1. ", alias)}


def litbank(split: str) -> Iterator[Labels]:
    """The openings of LitBank, in which every mention of a person and every speaker is labelled."""
    for record in files.records("litbank", split) if split != "test" else ():
        people = sorted((x for x in record["mentions"] if x["type"] == "PER"), key=lambda x: x["start"] - x["end"])
        yield Labels(
            record["id"],
            record["text"],
            "en",
            spans=[(Span(x["start"], x["end"]), str(x.get("link_entity") or x["entity"])) for x in people],
            passages=[Span(0, len(record["text"]))],
            quotes=sorted((x["start"], str(x["speaker"]), SHARED) for x in record["quotes"]),
            exhaustive=True,
        )
