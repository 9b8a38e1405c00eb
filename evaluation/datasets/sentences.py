"""The labelled event sentences from which STAC and the Expert Index are learned."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from emplot.causality.sentences import EventSentence, read_sentences
from emplot.model.text import LANGUAGE_NAMES, LanguageCode
from evaluation.datasets import story_graphs
from evaluation.datasets.files import LABELS, Record, records, table
from evaluation.datasets.plots import fold_of

SITENT_FEATURES = ("genericity", "eventivity", "boundedness")
SITENT_CHUNK = 2000  # Clauses that are parsed at once.

Style = Literal["paraphrase", "extracted", "invented", "sitent"]


@dataclass(frozen=True)
class LabelledSentence:
    """A sentence with its STAC class and Expert Index, as far as they are labelled. `read` is its parse and encoding.

    By its `style` it paraphrases an event, was extracted from a story by emplot, was invented for a rare class, or is
    a clause of the Situation Entities corpus.
    """

    text: str
    language: LanguageCode
    story: str
    style: Style
    stac: str | None
    index: Mapping[str, str | None]
    read: EventSentence

    @property
    def fold(self) -> int:
        return fold_of(self.story)


def paraphrases(graphs: Iterable[Record]) -> list[LabelledSentence]:
    """The events of labelled graphs, in the labeller's words."""
    sentences = []
    for graph in graphs:
        rows = [event | {"story": graph["id"], "style": "paraphrase"} for event in graph["events"]]
        sentences += _parse(rows, graph["lang"])
    return sentences


def model_labelled() -> list[LabelledSentence]:
    """The events of `labels/stories`, and those sentences of `labels/sentences` that have classes."""
    rows = [
        row | {"stac": story_graphs.STAC[row["stac"]], "index": story_graphs.decode_index(row["index"])}
        for path in sorted((LABELS / "sentences").glob("*.tsv"))
        for row in table(path)
        if row["stac"]
    ]
    sentences = paraphrases(story_graphs.labelled())
    for language in LANGUAGE_NAMES:
        sentences += _parse([row for row in rows if row["lang"] == language], language)
    return sentences


def sitent(split: str, *, fiction_only: bool = False) -> list[LabelledSentence]:
    """The clauses of the Situation Entities corpus (Friedrich et al., 2016), with three features of the index."""
    rows = [
        {"text": clause["text"], "style": "sitent", "stac": None, "index": {x: clause[x] for x in SITENT_FEATURES}}
        for clause in records("sitent", split)
        if clause["eventivity"] and (not fiction_only or clause["genre"] in ("fiction", "ficlets"))
    ]
    sentences = []
    for first in range(0, len(rows), SITENT_CHUNK):
        sentences += _parse([row | {"story": f"sitent {first}."} for row in rows[first : first + SITENT_CHUNK]], "en")
    return sentences


def _parse(rows: Sequence[Record], language: LanguageCode) -> list[LabelledSentence]:
    parsed = read_sentences([row["text"] for row in rows], language)
    return [
        LabelledSentence(row["text"], language, row["story"], row["style"], row["stac"], row["index"], read)
        for row, read in zip(rows, parsed, strict=True)
    ]
