"""What a model is shown of a story: passages of numbered sentences, and the text with its events marked."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate
from math import ceil
from typing import TypeVar

from emplot.causality.llm.request import escape_material
from emplot.language.parse import Parse
from emplot.model.text import Chapter, Span

T = TypeVar("T")

NUMBER_WIDTH = 6  # What "[123] " adds to a sentence.
CUT_REACH = 0.15  # How far a cut may move towards the start of a chapter or paragraph, as a share of a passage.


def span_of_sentences(parse: Parse, sentences: range) -> Span:
    return Span(parse.span(parse.sentences[sentences[0]]).start, parse.span(parse.sentences[sentences[-1]]).end)


def text_of_sentences(parse: Parse, sentences: range) -> str:
    span = span_of_sentences(parse, sentences)
    return parse.content[span.start : span.end]


def sentence_at(parse: Parse, offset: int) -> int:
    """The index of the sentence at the offset."""
    token = parse.covering(Span(offset, offset + 1)).start
    return parse.tokens[min(token, len(parse.tokens) - 1)].sentence


def sentences_around(parse: Parse, sentence: int, before: int, after: int) -> range:
    """The sentence with so many before and after it, as far as the text has them."""
    return range(max(0, sentence - before), min(len(parse.sentences), sentence + after + 1))


def split_passages(parse: Parse, chapters: Sequence[Chapter], room: int, fewest: int = 1) -> list[range]:
    """Split the text into passages of like length and at most `room` characters, at a chapter or paragraph if near."""
    ends = list(accumulate(_size(parse, sentence) for sentence in range(len(parse.sentences))))
    if not ends or (ends[-1] <= room and fewest <= 1):
        return [range(len(ends))] if ends else []
    count = max(fewest, ceil(ends[-1] * (1 + 2 * CUT_REACH) / room))
    length = ends[-1] / count
    breaks = {parse.tokens[paragraph.start].sentence: 1 for paragraph in parse.paragraphs}
    breaks |= {sentence_at(parse, chapter.start): 2 for chapter in chapters}
    candidates: dict[int, list[tuple[int, float, int]]] = defaultdict(list)
    for sentence, end in enumerate(ends[:-1], 1):
        cut = round(end / length)
        distance = abs(end / length - cut)
        candidates[cut].append((-breaks.get(sentence, 0) * (distance <= CUT_REACH), distance, sentence))
    cuts = [min(candidates[cut])[2] for cut in range(1, count) if cut in candidates]
    return [range(start, stop) for start, stop in zip([0, *cuts], [*cuts, len(ends)], strict=True)]


def numbered_text(parse: Parse, sentences: range, first: int) -> str:
    """The sentences, numbered from `first`."""
    return _layout(parse, sentences, {sentence: [number] for number, sentence in enumerate(sentences, first)})


def text_with_event_numbers(parse: Parse, events: Mapping[int, int]) -> str:
    """The whole text, with the number of each event before its sentence. `events` gives their offsets."""
    marks: dict[int, list[int]] = defaultdict(list)
    for number, offset in events.items():
        marks[sentence_at(parse, offset)].append(number)
    return _layout(parse, range(len(parse.sentences)), marks)


def batches(items: Sequence[T], most: int) -> list[Sequence[T]]:
    """The fewest runs of like length that hold at most so many items."""
    count = ceil(len(items) / max(1, most))
    return [items[len(items) * i // count : len(items) * (i + 1) // count] for i in range(count)]


def halves(items: Sequence[T]) -> list[Sequence[T]]:
    """The two halves of the items, or nothing if they cannot be split."""
    return batches(items, ceil(len(items) / 2)) if len(items) > 1 else []


def _size(parse: Parse, sentence: int) -> int:
    span = parse.span(parse.sentences[sentence])
    return span.end - span.start + NUMBER_WIDTH


def _layout(parse: Parse, sentences: range, marks: Mapping[int, Sequence[int]]) -> str:
    pieces = []
    for sentence in sentences:
        first = parse.sentences[sentence].start
        if sentence > sentences.start:
            pieces.append(" " if parse.tokens[first].paragraph == parse.tokens[first - 1].paragraph else "\n")
        pieces += [f"[{number}] " for number in marks.get(sentence, ())]
        pieces.append(escape_material(text_of_sentences(parse, range(sentence, sentence + 1))))
    return "".join(pieces)
