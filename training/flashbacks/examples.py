"""The labelled segments: people's labels of German stories, and model-labelled passages of novels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from emplot.model.text import LanguageCode, Span
from emplot.world.chronology.analepses import segment_states
from emplot.world.chronology.features import SegmentColumns, group_total, segment_features
from emplot.world.chronology.segments import Segments, split_into_segments
from evaluation.datasets import books, files
from evaluation.datasets.flashbacks import labelled_passages
from evaluation.datasets.matching import mostly_inside
from evaluation.datasets.texts import analyse_story

UNKNOWN = -1
FRAMED = 0.6  # The share of a story from which people have marked it whole, as told after an opening remark.


@dataclass(frozen=True)
class FlashbackExample:
    """One work's segments with their features and mean word vectors.

    `labels` has 1 for an earlier segment, 0 for another, and UNKNOWN.
    """

    segments: Segments
    columns: SegmentColumns
    states: np.ndarray
    labels: np.ndarray


def flashback_examples() -> Iterator[FlashbackExample]:
    for record in files.records("flashbacks-de", "train"):
        segments, columns, states = _describe(record["text"], "de")
        yield FlashbackExample(segments, columns, states, people_labels(record, segments, columns))
    passages = labelled_passages()
    for book in books.novels("train"):
        if book.name in passages:
            segments, columns, states = _describe(book.content, book.language)
            yield FlashbackExample(segments, columns, states, model_labels(passages[book.name], segments, columns))


def people_labels(record: dict, segments: Segments, columns: SegmentColumns) -> np.ndarray:
    """The segments' labels from a record of `flashbacks-de`.

    A narrator's ordinary past tense is not earlier, so of a story that is marked whole the inner flashbacks count.
    Those are marked less fully, so there a tense that looks back without a mark is left open.
    """
    framed = sum(span["end"] - span["start"] for span in record["earlier"]) > FRAMED * len(record["text"])
    earlier = _inside(segments, [(x["start"], x["end"]) for x in record["earlier_nested" if framed else "earlier"]])
    return np.where(framed & ~earlier & (columns["anterior"] > 0), UNKNOWN, earlier)


def model_labels(passages: Sequence[dict], segments: Segments, columns: SegmentColumns) -> np.ndarray:
    """The segments' labels from our own passages.

    Whole sentences were labelled, which says nothing of a speech tag, or of a subordinate clause that looks back.
    """
    labelled = _inside(segments, [(x["start"], x["end"]) for x in passages])
    earlier, mixed = (_inside(segments, [span for x in passages for span in x[key]]) for key in ("earlier", "mixed"))
    looks_back = columns["anterior"] > 0
    tag = ~segments.spoken & (group_total(segments.spoken, segments.sentence) > 0) & ~looks_back
    subordinate = looks_back & (columns["finite"] > columns["main"])
    return np.where(~labelled | mixed | np.where(earlier, tag, subordinate), UNKNOWN, earlier)


def _describe(text: str, language: LanguageCode) -> tuple[Segments, SegmentColumns, np.ndarray]:
    story = analyse_story(text, language)
    segments = split_into_segments(story)
    return segments, segment_features(story, segments), segment_states(story, segments)


def _inside(segments: Segments, spans: Sequence[Sequence[int]]) -> np.ndarray:
    units = list(map(Span, segments.starts.tolist(), segments.ends.tolist()))
    return mostly_inside(units, [Span(*span) for span in spans])
