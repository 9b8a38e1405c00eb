"""The fourth step: the model cuts and titles episodes, puts the events in story order and picks the turning points."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil, sqrt

from msgspec import Struct

from emplot.causality.engine import EventMention
from emplot.causality.importance import TURNING_POINTS
from emplot.causality.llm.book.context import BookContext
from emplot.causality.llm.excerpts import batches, halves
from emplot.causality.llm.links import LONGEST_TITLE
from emplot.causality.llm.request import MalformedAnswer, Request, build_request, clean_text

EVENT_ROOM = 200  # Characters of room for a listed event.
FEWEST_LISTED = 12
RANKED = 0.9  # The importance below which all events lie that the model has not ranked.


class EpisodeStart(Struct):
    first: int
    title: str


class OutlineAnswer(Struct):
    episodes: list[EpisodeStart]
    order: list[int]
    turning: list[int]


@dataclass(frozen=True, slots=True)
class EpisodePlan:
    """An outline of some events, given by their indices. `titles` are keyed by each episode's first event."""

    titles: dict[int, str]
    order: list[int]
    turning: list[int]


def outline_plot(book: BookContext, events: Sequence[EventMention]) -> list[EventMention]:
    """The events with their episode, story order and importance.

    A plot that does not fit one request goes by parts, and then its weightiest events go once more across the parts.
    """
    most = events_per_request(book.room)
    fallback = "The local engine cut the episodes and ordered the events"
    parts = _ask_for_outlines(book, events, batches(range(len(events)), most), fallback)
    if not parts:
        return list(events)
    titles = {first: title for part in parts for first, title in part.titles.items()}
    order, turning = [index for part in parts for index in part.order], [x for part in parts for x in part.turning]
    if len(parts) > 1:
        weightiest = sorted(range(len(events)), key=lambda x: (x not in turning, -(events[x].importance or 0)))[:most]
        across = _ask_for_outlines(book, events, [sorted(weightiest)], "Events were ordered within each part only")
        if len(across) == 1:
            order, turning = complete_order(across[0].order, order), across[0].turning
    ranks, title, outlined = {index: rank for rank, index in enumerate(order)}, None, []
    for index, event in enumerate(events):
        title = titles.get(index, title)
        importance = RANKED * (event.importance or 0)
        if index in turning:
            importance = 1 - (1 - RANKED) * turning.index(index) / len(turning)
        outlined.append(replace(event, episode=title, order=ranks[index], importance=round(importance, 3)))
    return outlined


def events_per_request(room: int) -> int:
    return max(FEWEST_LISTED, room // EVENT_ROOM)


def complete_order(partial: Sequence[int], base: Sequence[int]) -> list[int]:
    """All of `base` in the order of `partial`. What that leaves out follows whatever it follows in `base`."""
    ranks, last, keys = {index: rank for rank, index in enumerate(partial)}, -1, {}
    for index in base:
        last = ranks.get(index, last)
        keys[index] = last
    return sorted(base, key=keys.__getitem__)


def _ask_for_outlines(
    book: BookContext, events: Sequence[EventMention], parts: Sequence[Sequence[int]], fallback: str
) -> list[EpisodePlan]:
    """The outline of each part, or none at all if the model fails on one. A warning then names the `fallback`."""
    results = book.runner.ask(parts, lambda part: _request(book, events, part), _read, halves)
    if failed := next((result for result in results if result.answer is None), None):
        book.warn(f"{fallback} ({failed.failure}).")
        return []
    return [result.answer for result in results if result.answer]


def _request(book: BookContext, events: Sequence[EventMention], part: Sequence[int]) -> Request:
    episodes = sqrt(len(part))
    return build_request(
        "outline",
        OutlineAnswer,
        language=book.text.language,
        fewest=max(1, round(episodes)),
        most=ceil(1.5 * episodes),
        turning=min(TURNING_POINTS, ceil(len(part) / 2)),
        events=[events[index].text for index in part],
    )


def _read(part: Sequence[int], answer: OutlineAnswer) -> EpisodePlan:
    def listed(numbers: Sequence[int]) -> list[int]:
        return [part[number - 1] for number in dict.fromkeys(numbers) if 1 <= number <= len(part)]

    cuts = [(listed([cut.first]), clean_text(cut.title, LONGEST_TITLE).rstrip(".")) for cut in answer.episodes]
    titles = dict(sorted((first[0], title) for first, title in cuts if first and title))
    order, turning = listed(answer.order), listed(answer.turning)[:TURNING_POINTS]
    if not (titles and turning):
        raise MalformedAnswer("it has no titled episode, or no turning point")
    if 2 * len(order) < len(part):
        raise MalformedAnswer("its order leaves out most of the listed events")
    titles[part[0]] = titles.pop(min(titles))
    return EpisodePlan(titles, complete_order(order, part), turning)
