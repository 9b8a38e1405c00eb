"""The labelled books, as the segmenter sees them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from emplot.language.annotation import annotate
from emplot.language.clause import clauses_of
from emplot.model.story import Speech
from emplot.model.text import LANGUAGE_NAMES, LanguageCode, Text
from emplot.narrative.scenes.breaks import marked_breaks
from emplot.narrative.scenes.sentences import SentenceFeatures, describe_sentences
from emplot.narrative.speech.quotations import find_quotations
from emplot.narrative.speech.utterances import is_utterance
from emplot.reading.book import read_book
from evaluation.datasets import files, story_graphs

HELD_OUT = "to-build-a-fire"  # It has model-made labels, but is also in the held-out part of scenes-en.


@dataclass(frozen=True)
class SceneBook:
    """A labelled book. `starts` and `breaks` are indices of sentences: the scenes' first, and marked breaks."""

    title: str
    language: LanguageCode
    sentences: SentenceFeatures
    starts: list[int]
    breaks: list[int]


def published(split: str) -> Iterator[SceneBook]:
    for language in sorted(LANGUAGE_NAMES):
        for record in files.records(f"scenes-{language}", split):
            starts = [scene["start"] for scene in record["scenes"]]
            yield describe_book(record["title"], with_chapters(record["text"], language), starts)


def model_labelled() -> Iterator[SceneBook]:
    for story in story_graphs.labelled():
        if HELD_OUT not in story_graphs.sources()[story["id"]]["file"]:
            yield describe_book(story["id"], Text(story["text"], story["lang"]), story["scene_starts"])


def with_chapters(content: str, language: LanguageCode) -> Text:
    with TemporaryDirectory() as folder:
        path = Path(folder) / "book.txt"
        path.write_bytes(content.encode())
        return read_book(path, language=language, verbatim=True)


def describe_book(title: str, text: Text, starts: list[int]) -> SceneBook:
    parse, encoding = annotate(text.content, text.language)
    quoted = [Speech(x.start, x.end, "direct") for x in find_quotations(parse) if is_utterance(parse, x)]
    sentences = describe_sentences(parse, encoding, clauses_of(parse), quoted)
    rows = {int(np.abs(sentences.starts - start).argmin()) for start in starts} - {0}
    return SceneBook(title, text.language, sentences, sorted(rows), sorted(marked_breaks(text, parse, sentences)))
