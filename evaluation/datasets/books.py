"""Labelled books and passages in one form: who each name, description and pronoun is, who speaks, and who is there."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from multiprocessing import get_context
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from emplot.language.annotation import annotate
from emplot.language.encoder import Encoding, threads
from emplot.language.mention_candidate import MentionCandidate
from emplot.language.parse import Parse
from emplot.model.story import Speech
from emplot.model.text import LanguageCode, Span, Text
from emplot.narrative.speech import find_speech
from emplot.narrative.stage_cache import remembered_speech
from emplot.reading.assembly import assemble_verbatim
from emplot.reading.book import read_book
from emplot.reading.formats.plain import read_plain
from evaluation.datasets import files

LABELS = Path(__file__).parent.parent / "labels"
NOBODY = "-"
SHARED = "?"

Result = TypeVar("Result")


@dataclass(frozen=True)
class Labels:
    """What is known of one text. People are keys; everything else is an offset into the text.

    `referents` has the referent at the head of each labelled mention, and `names` the bearer of each form of a name.
    In an `exhaustive` text, what has no label is nobody. `tellings` are start, end, level and teller; `quotes` are
    start, speaker and addressee; `present` lists those who are there at some points.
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
    """A labelled text, parsed."""

    def __init__(self, labels: Labels) -> None:
        self.labels = labels
        edition = assemble_verbatim(read_plain(labels.content), labels.content)
        self.text = Text(labels.content, labels.language, chapters=edition.chapters)
        self.parse: Parse
        self.encoding: Encoding
        self.parse, self.encoding = annotate(labels.content, labels.language)

    @cached_property
    def speech(self) -> tuple[Speech, ...]:
        return remembered_speech(self.text, lambda: find_speech(self.parse, self.encoding))

    @cached_property
    def referents(self) -> dict[int, str]:
        """By token."""
        found = {self.token_at(offset): key for offset, key in self.labels.referents.items()}
        return found | {head: key for span, key in self.labels.spans if (head := self._head_of(span)) is not None}

    def token_at(self, offset: int) -> int:
        return self.parse.covering(Span(offset, offset + 1)).start

    def referent(self, phrase: MentionCandidate) -> str | None:
        """A key, NOBODY, or None where the labels do not say."""
        inside = (self.referents.get(i) for i in (phrase.head, *range(phrase.stop - 1, phrase.first - 1, -1)))
        if labelled := next(filter(None, inside), None):
            return labelled
        if phrase.kind == "name" and (bearer := self.labels.names.get(phrase.form, SHARED)) != SHARED:
            return bearer
        if phrase.person == 1 and not phrase.spoken:
            return self.teller_at(self.parse.tokens[phrase.head].start)
        return NOBODY if self.labels.exhaustive else None

    def teller_at(self, offset: int) -> str | None:
        around = [(level, teller) for start, end, level, teller in self.labels.tellings if start <= offset < end]
        return max(around)[1] if around and max(around)[1] != NOBODY else None

    def gold(self, phrases: Sequence[MentionCandidate]) -> np.ndarray:
        """Each phrase's referent, with "" where it is not known."""
        return np.array([self.referent(phrase) or "" for phrase in phrases], object)

    def _head_of(self, span: Span) -> int | None:
        inside = self.parse.covering(span)
        words = [self.parse.tokens[i] for i in inside if self.parse.tokens[i].pos in ("NOUN", "PROPN", "PRON")]
        outward = (word.i for word in words if word.head not in inside or word.head == word.i)
        return next(outward, words[-1].i if words else None)


def for_each(labelled: Sequence[Labels], work: Callable[[Book], Result]) -> list[Result]:
    """The work on each book, on all cores. One book at a time is in memory on each."""
    global _job
    _job = labelled, work
    order = sorted(range(len(labelled)), key=lambda number: -len(labelled[number].content))
    with get_context("fork").Pool(threads()) as pool:
        return [result for _, result in sorted(zip(order, pool.map(_do, order, 1), strict=True), key=lambda x: x[0])]


def _do(number: int) -> object:
    labelled, work = _job
    return work(Book(labelled[number]))


def everything(split: str) -> list[Labels]:
    return [*novels(split), *stories(split), *litbank(split)]


def novels(split: str) -> list[Labels]:
    """The works of `labels/novels`: whole books, with their names and tellings and some passages."""
    return [novel(name) for name in _names() if _record(name)["split"] == split]


def _names() -> list[str]:
    return [path.stem for path in sorted(LABELS.glob("novels/*.json"))]


def _record(name: str) -> dict[str, Any]:
    unlabelled = {"people": {}, "names": {}, "tellings": [], "passages": []}
    return unlabelled | json.loads((LABELS / "novels" / f"{name}.json").read_text(encoding="utf-8"))


def source_text(source: str) -> str:
    """A file of the data folder, or a record of one of its sets, given as `set:id`."""
    name, _, key = source.partition(":")
    if not key:
        return files.read(name)
    return next(x["text"] for split in ("train", "dev") for x in files.records(name, split) if x["id"] == key)


def novel(name: str) -> Labels:
    record = _record(name)
    content = source_text(record["source"])
    if len(content) != record.get("length", len(content)):
        raise SystemExit(f"{record['source']}: is not the text that labels/novels/{name}.json labels.")
    referents, quotes, present = {}, [], []
    for number, passage in enumerate(record["passages"]):

        def key(label: str, number: int = number) -> str:
            return f"{label} {number}" if re.fullmatch(r"x\d+", label) else label

        referents |= {offset: key(label) for label, offsets in passage["mentions"].items() for offset in offsets}
        quotes += [(start, key(speaker), key(addressee)) for start, speaker, addressee in passage["quotes"]]
        present += [(at, list(map(key, labels))) for at, labels in passage["present"]]
    return Labels(
        name,
        content,
        record["lang"],
        referents,
        passages=[Span(passage["start"], passage["end"]) for passage in record["passages"]],
        names=record["names"],
        people=record["people"],
        tellings=list(map(tuple, record["tellings"])),
        quotes=sorted(quotes),
        present=sorted(present),
    )


def stories(split: str) -> Iterator[Labels]:
    """The texts of `labels/cast/references.jsonl`. Labels give the numbers of words; each "other" is someone else."""
    for record in map(json.loads, (LABELS / "cast" / "references.jsonl").read_text(encoding="utf-8").splitlines()):
        if record["split"] != split:
            continue
        path = files.folder() / record["file"]
        whole = read_book(path, language=record["lang"], verbatim="start" in record).content
        content = whole[record.get("start") : record.get("end")]
        starts = [match.start() for match in re.finditer(r"[^\W_]+", content)]
        if len(starts) != record["words"]:
            raise SystemExit(f"{path}: is not the text that references.jsonl labels.")
        referents = {
            starts[number]: {"other": f"other {number}", "nobody": NOBODY}.get(referent, referent)
            for referent, numbers in record["referents"].items()
            for number in numbers
        }
        yield Labels(path.name, content, record["lang"], referents, passages=[Span(0, len(content))])


def pdnc(split: str) -> Iterator[Labels]:
    """Whole novels with their aliases and speakers, less any that our own labels hold out."""
    held_out = (
        [Path(x["source"]).name for x in map(_record, _names()) if x["split"] != "train"] if split == "train" else []
    )
    for record in files.records("pdnc", split) if split != "test" else ():
        if any(f"_{record['title'].lower().replace(' ', '-')}." in source for source in held_out):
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
