"""The labelled event sentences that the Expert Index and STAC are trained on."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from zlib import crc32

from emplot.causality.sentences import EventSentence, read_sentences
from emplot.model.text import LanguageCode
from evaluation.datasets import files, story_graphs

FOLDS = 5
SITENT_FEATURES = ("genericity", "eventivity", "boundedness")
SITENT_CHUNK = 2000


@dataclass(frozen=True)
class Labelled:
    """`style` is "paraphrase", "extracted" (by our own retelling), "invented" (for the rare classes) or "sitent"."""

    text: str
    language: LanguageCode
    story: str
    style: str
    stac: str | None
    index: dict[str, str | None]
    read: EventSentence

    @property
    def fold(self) -> int:
        return fold_of(self.story)


def fold_of(story: str) -> int:
    """Chapters of one novel share a fold, as do a tale's German and English versions."""
    work = "grimm" if story.startswith("grimm") else story.rstrip("0123456789")
    return crc32(work.encode()) % FOLDS


def _read(
    rows: Iterable[tuple[str, str | None, dict]], language: LanguageCode, story: str, style: str
) -> list[Labelled]:
    rows = list(rows)
    readings = read_sentences([text for text, _, _ in rows], language)
    return [Labelled(x[0], language, story, style, x[1], x[2], read) for x, read in zip(rows, readings, strict=True)]


def of_stories(stories: Iterable[dict]) -> list[Labelled]:
    found = []
    for story in stories:
        rows = ((event["text"], event["stac"], event["index"]) for event in story["events"])
        found += _read(rows, story["lang"], story["id"], "paraphrase")
    return found


def loose_rows() -> list[dict[str, str]]:
    """The rows of labels/sentences/*.tsv: story, lang, style, stac, index, verdict, text."""
    rows: list[dict[str, str]] = []
    for path in sorted((story_graphs.LABELS / "sentences").glob("*.tsv")):
        with path.open(encoding="utf-8", newline="") as file:
            rows += csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
    return rows


def ours() -> list[Labelled]:
    """All our model-labelled sentences."""
    found = of_stories(story_graphs.labelled())
    for language in ("en", "de"):
        rows = [row for row in loose_rows() if row["lang"] == language and row["stac"]]
        for row, read in zip(rows, read_sentences([row["text"] for row in rows], language), strict=True):
            stac, index = story_graphs.STAC[row["stac"]], story_graphs.decode_index(row["index"])
            found.append(Labelled(row["text"], language, row["story"], row["style"], stac, index, read))
    return found


def sitent(split: str, *, fiction_only: bool = False) -> list[Labelled]:
    records = [x for x in files.records("sitent", split) if x["eventivity"]]
    records = [x for x in records if not fiction_only or x["genre"] in ("fiction", "ficlets")]
    found = []
    for first in range(0, len(records), SITENT_CHUNK):
        rows = ((x["text"], None, {name: x[name] for name in SITENT_FEATURES}) for x in records[first:][:SITENT_CHUNK])
        found += _read(rows, "en", f"sitent {first}.", "sitent")
    return found
