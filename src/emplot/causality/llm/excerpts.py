"""What a model is shown of a story: numbered sentences, the cast, and the text around events."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from math import ceil
from typing import TypeVar

from emplot.causality.llm.request import inert
from emplot.language.parse import Parse
from emplot.model.story import Character, Mention, teller_at
from emplot.model.text import Span, within
from emplot.narrative.story import Story

T = TypeVar("T")

LISTED_CHARACTERS, LISTED_ALIASES = 20, 3  # Enough for a crowded chapter, at 250 tokens.
NUMBER_WIDTH = 6  # What "[123] " adds to a sentence.
SCENE_REACH = 0.15  # How far a cut may move towards the start of a scene, as a share of a passage.
GAP = "[…]"


def span_of(parse: Parse, sentences: range) -> Span:
    return Span(parse.span(parse.sentences[sentences[0]]).start, parse.span(parse.sentences[sentences[-1]]).end)


def words_of(parse: Parse, sentences: range) -> str:
    span = span_of(parse, sentences)
    return parse.content[span.start : span.end]


def sentence_at(parse: Parse, offset: int) -> int:
    token = parse.covering(Span(offset, offset + 1)).start
    return parse.tokens[min(token, len(parse.tokens) - 1)].sentence


def around(parse: Parse, sentence: int, before: int, after: int) -> range:
    return range(max(0, sentence - before), min(len(parse.sentences), sentence + after + 1))


def passages(story: Story, room: int, fewest: int = 1) -> list[range]:
    """The sentences in stretches of like length that fit the room, cut at the start of a scene if one is near."""
    parse = story.parse
    ends = list(accumulate(_size(parse, sentence) for sentence in range(len(parse.sentences))))
    if not ends or (ends[-1] <= room and fewest <= 1):
        return [range(len(ends))] if ends else []
    count = max(fewest, ceil(ends[-1] * (1 + 2 * SCENE_REACH) / room))
    length, openings = ends[-1] / count, {sentence_at(parse, scene.start) for scene in story.scenes}
    choices: dict[int, list[tuple[bool, float, int]]] = defaultdict(list)
    for sentence, end in enumerate(ends[:-1], 1):
        cut = round(end / length)
        off = abs(end / length - cut)
        choices[cut].append((not (sentence in openings and off <= SCENE_REACH), off, sentence))
    cuts = [min(choices[cut])[2] for cut in range(1, count) if cut in choices]
    return [range(start, stop) for start, stop in zip([0, *cuts], [*cuts, len(ends)], strict=True)]


def numbered(parse: Parse, sentences: range) -> str:
    """The sentences, numbered from 1."""
    return _layout(parse, sentences, {sentence: [number] for number, sentence in enumerate(sentences, 1)})


def marked(parse: Parse, events: Mapping[int, int], focus: Iterable[int], room: int) -> str:
    """As much text around the events in focus as fits, with the numbers of all `events` before their sentences.

    `events` gives the offset of each numbered event. A story that fits is shown whole.
    """
    marks: dict[int, list[int]] = defaultdict(list)
    for number, offset in events.items():
        marks[sentence_at(parse, offset)].append(number)
    shown: set[int] = set()
    rim = {sentence_at(parse, events[number]) for number in focus if number in events}
    while rim and (room := room - sum(_size(parse, sentence) for sentence in rim)) >= 0:
        shown |= rim
        rim = {near for sentence in rim for near in around(parse, sentence, 1, 1)} - shown
    return _layout(parse, sorted(shown), marks)


def cast_list(story: Story, spans: Iterable[Span]) -> str:
    """The characters most often mentioned in the spans, one a line."""
    mentions = [mention for span in spans for mention in within(span, story.mentions)]
    counts, voices = Counter(mention.character for mention in mentions), _voices(story, mentions)
    met = sorted((one for one in story.characters if counts[one.id]), key=lambda one: (-counts[one.id], one.name))
    return "\n".join(inert(_introduction(one, voices.get(one.id))) for one in met[:LISTED_CHARACTERS])


def batches(items: Sequence[T], most: int) -> list[Sequence[T]]:
    """The fewest runs of like length that hold at most so many items."""
    count = ceil(len(items) / max(1, most))
    return [items[len(items) * i // count : len(items) * (i + 1) // count] for i in range(count)]


def halves(items: Sequence[T]) -> list[Sequence[T]]:
    return batches(items, ceil(len(items) / 2)) if len(items) > 1 else []


def _voices(story: Story, mentions: Sequence[Mention]) -> dict[str, str]:
    """A note for each character who tells the text around the mentions, and for a narrator who does not.

    Where nobody but the book's narrator tells, the list stays as it is for a book of one teller: answers are stored
    by their request, and may have been paid for.
    """
    notes = {one.id: "the narrator" for one in story.characters if one.narrator}
    tellers = {teller_at(mention.start, story.tellings) for mention in mentions}
    if len({telling.teller for telling in story.tellings}) < 2 or tellers <= {*notes, None}:
        return notes
    voice = f'narrates {"this text" if len(tellers) == 1 else "part of this text"} as "I"'
    return dict.fromkeys(notes, "narrates other parts of the book") | dict.fromkeys(filter(None, tellers), voice)


def _introduction(character: Character, voice: str | None) -> str:
    aliases = [alias for alias in character.aliases if alias != character.name][:LISTED_ALIASES]
    notes = ([voice] if voice else []) + [f"also: {', '.join(aliases)}"] * bool(aliases)
    return f"{character.name} ({'; '.join(notes)})" if notes else character.name


def _size(parse: Parse, sentence: int) -> int:
    span = parse.span(parse.sentences[sentence])
    return span.end - span.start + NUMBER_WIDTH


def _layout(parse: Parse, sentences: Sequence[int], marks: Mapping[int, Sequence[int]]) -> str:
    pieces, last = [], None
    for sentence in sentences:
        first = parse.sentences[sentence].start
        if last is not None:
            same_paragraph = parse.tokens[first].paragraph == parse.tokens[first - 1].paragraph
            pieces.append(f"\n{GAP}\n" if sentence > last + 1 else " " if same_paragraph else "\n")
        pieces += [f"[{number}] " for number in marks.get(sentence, ())]
        pieces.append(inert(words_of(parse, range(sentence, sentence + 1))))
        last = sentence
    return "".join(pieces)
