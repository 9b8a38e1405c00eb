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


class Cut(Struct):
    first: int
    title: str


class OutlineAnswer(Struct):
    episodes: list[Cut]
    order: list[int]
    turning: list[int]


@dataclass(frozen=True, slots=True)
class EpisodePlan:
    """Events are known by their indices. `titles` are by the first event of each episode."""

    titles: dict[int, str]
    order: list[int]
    turning: list[int]


def outline_plot(book: BookContext, events: Sequence[EventMention]) -> list[EventMention]:
    """A plot that does not fit one request goes by parts, and then its weightiest events across them."""
    most = events_per_request(book.room)
    fallback = "The local engine cut the episodes and ordered the events"
    parts = _asked(book, events, batches(range(len(events)), most), fallback)
    if not parts:
        return list(events)
    titles = {first: title for part in parts for first, title in part.titles.items()}
    order, turning = [place for part in parts for place in part.order], [x for part in parts for x in part.turning]
    if len(parts) > 1:
        weightiest = sorted(range(len(events)), key=lambda x: (x not in turning, -(events[x].importance or 0)))[:most]
        across = _asked(book, events, [sorted(weightiest)], "Events were ordered within each part only")
        if len(across) == 1:
            order, turning = complete_order(across[0].order, order), across[0].turning
    ranks, title, shaped = {place: rank for rank, place in enumerate(order)}, None, []
    for place, event in enumerate(events):
        title = titles.get(place, title)
        importance = RANKED * (event.importance or 0)
        if place in turning:
            importance = 1 - (1 - RANKED) * turning.index(place) / len(turning)
        shaped.append(replace(event, episode=title, order=ranks[place], importance=round(importance, 3)))
    return shaped


def events_per_request(room: int) -> int:
    return max(FEWEST_LISTED, room // EVENT_ROOM)


def complete_order(partial: Sequence[int], base: Sequence[int]) -> list[int]:
    """All of `base` in the order of `partial`. What that leaves out follows whatever it follows in `base`."""
    ranks, last, keys = {place: rank for rank, place in enumerate(partial)}, -1, {}
    for place in base:
        last = ranks.get(place, last)
        keys[place] = last
    return sorted(base, key=keys.__getitem__)


def _asked(
    book: BookContext, events: Sequence[EventMention], parts: Sequence[Sequence[int]], fallback: str
) -> list[EpisodePlan]:
    """The outline of each part, or none at all if the model fails on one. A warning then names the `fallback`."""
    outcomes = book.runner.ask(parts, lambda part: _request(book, events, part), _read, halves)
    if failed := next((outcome for outcome in outcomes if outcome.answer is None), None):
        book.warn(f"{fallback} ({failed.trouble}).")
        return []
    return [outcome.answer for outcome in outcomes if outcome.answer]


def _request(book: BookContext, events: Sequence[EventMention], part: Sequence[int]) -> Request:
    episodes = sqrt(len(part))
    return build_request(
        "outline",
        OutlineAnswer,
        language=book.text.language,
        fewest=max(1, round(episodes)),
        most=ceil(1.5 * episodes),
        turning=min(TURNING_POINTS, ceil(len(part) / 2)),
        events=[events[place].text for place in part],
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
