"""The first step: each passage is read once, for its events, people, tellers, scenes, flashbacks and relations.

A request holds nothing but the text, so no correction and no change to emplot's own cast makes it new.
"""

from dataclasses import dataclass
from math import ceil

from emplot.causality.llm import excerpts
from emplot.causality.llm.book.context import BookContext
from emplot.causality.llm.book.notes import (
    Notes,
)
from emplot.causality.llm.book.reading_answer import ReadingAnswer, notes_from_answer
from emplot.causality.llm.book.sections import chapter_parts, covered_span
from emplot.causality.llm.request import Request, build_request, clipped_line
from emplot.causality.llm.source import LlmSource

WORDS_PER_EVENT = 18  # Our most densely labelled fables have about this many.
SURPLUS, FEWEST_ASKED = 1.3, 5  # More is noted than the plot can hold, since only the end shows what mattered.
LEAD_IN = 800  # Characters of the text before a passage, by which its reader can tell who is speaking.
LONGER_PROMPT = 2000  # Characters by which this request's instructions exceed those that `LlmSource.room` allows for.
READ_PER_ANSWERED = 7  # Characters of text whose notes take a token at most.
NOTE_TOKENS = 130  # Of the answer, for an event with its share of the other notes.
SHORTEST_PASSAGE = 500  # Characters, however small the context.


@dataclass(frozen=True, slots=True)
class ReadingPassage:
    """Sentences of the book, and about how many events to note in them."""

    sentences: range
    aim: int


def take_notes(book: BookContext, events: int) -> Notes:
    """The notes on the whole book, with enough noted events to choose a plot of `events` from."""
    room, wanted = passage_room(book.runner.source), notes_wanted(book.text.content, events)
    cut = excerpts.split_passages(book.parse, book.text.chapters, room, fewest_passages(wanted, book.runner.source))
    notes = Notes()
    for result in book.runner.ask(
        [ReadingPassage(sentences, max(FEWEST_ASKED, ceil(wanted / len(cut)))) for sentences in cut],
        lambda passage: _request(book, passage),
        lambda passage, answer: notes_from_answer(book, passage.sentences, answer),
        _halve,
    ):
        span = covered_span(book, result.part.sentences)
        if result.answer is None:
            opening = clipped_line(book.text.content[span.start : span.end], 60)
            book.warn(f"The local engine read the passage “{opening}” ({result.failure}).")
        notes += result.answer or Notes(unread=(span,))
    return notes


def passage_room(source: LlmSource) -> int:
    """How many characters a passage may have."""
    answerable = READ_PER_ANSWERED * source.answer_tokens
    return max(SHORTEST_PASSAGE, min(source.room, source.book_room - LONGER_PROMPT - LEAD_IN, answerable))


def notes_wanted(content: str, events: int) -> int:
    """How many events to note in the whole text, for a plot of so many."""
    return min(ceil(SURPLUS * events), len(content.split()) // WORDS_PER_EVENT + 2)


def fewest_passages(notes: int, source: LlmSource) -> int:
    """How many passages it takes for no answer to outgrow the model's limit."""
    return ceil(notes / max(FEWEST_ASKED, source.answer_tokens // NOTE_TOKENS))


def _halve(passage: ReadingPassage) -> list[ReadingPassage]:
    halves = excerpts.halves(passage.sentences)
    return [ReadingPassage(range(half[0], half[-1] + 1), ceil(passage.aim / 2)) for half in halves]


def _request(book: BookContext, passage: ReadingPassage) -> Request:
    sentences, start = passage.sentences, covered_span(book, passage.sentences).start
    return build_request(
        "read",
        ReadingAnswer,
        language=book.text.language,
        aim=passage.aim,
        whole=len(sentences) == len(book.parse.sentences),
        before=book.text.content[max(0, start - LEAD_IN) : start].partition(" ")[2],
        sections=[
            (title, excerpts.numbered_text(book.parse, part, part.start - sentences.start + 1))
            for title, part in chapter_parts(book, sentences)
        ],
    )
