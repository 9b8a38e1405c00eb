"""The requests for passes 2 to 4 and for episodes' titles, and reading their answers. A request holds many pairs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain as joined
from itertools import zip_longest
from typing import Literal

from msgspec import Struct

from emplot.causality.bonds import BONDS
from emplot.causality.engine import CauseCandidates, Chain, LinkProposal, Verdict
from emplot.causality.llm import excerpts
from emplot.causality.llm.request import MalformedAnswer, Request, build_request, clean_text
from emplot.causality.llm.source import LONGEST_EXCERPT, LlmSource

SCORES = {"certain": 0.9, "likely": 0.7}  # They rank links, and are no probabilities.
# Characters of room that one item of a request and its answer may count on.
EFFECT_ROOM, LINK_ROOM, LISTED_ROOM, EPISODE_ROOM = 880, 500, 300, 1600
FEWEST_LISTED = 12  # Events, however small the context. Nine in ten causes are among the twelve nearest.
TITLE_EVENTS = 12  # An episode's most important ones.
LONGEST_PLOT = 90_000  # Characters of room: 300 listed events, and an answer of about 8,000 tokens.
LONGEST_REASON, LONGEST_TITLE = 300, 80  # Characters.


class Cause(Struct):
    effect: int
    cause: int
    reason: str = ""
    certainty: Literal["certain", "likely"] = "likely"


class Causes(Struct):
    links: list[Cause]


class Counterfactual(Struct, kw_only=True):
    link: int
    without: str = ""
    still_happens: bool


class Counterfactuals(Struct):
    verdicts: list[Counterfactual]


class Title(Struct):
    episode: int
    title: str


class Titles(Struct):
    titles: list[Title]


@dataclass(frozen=True, slots=True)
class RequestPart:
    """The indices of the events or proposals that one request asks about, and the characters that it may show."""

    indices: Sequence[int]
    room: int


def room_for(chain: Chain, source: LlmSource) -> int:
    """The characters that a request about the chain may take. A book's plot is shown whole if the model allows."""
    return min(source.book_room, LONGEST_PLOT) if chain.story else source.room


def indices_by_importance(chain: Chain) -> list[int]:
    """The indices of the chain's events, the most important first."""
    return sorted(range(len(chain.events)), key=lambda index: -chain.events[index].importance)


def split_into_parts(indices: Sequence[int], room: int, each: int) -> list[RequestPart]:
    """Group the indices into requests of `room` characters, of which an item takes `each`."""
    return [RequestPart(group, room) for group in excerpts.batches(indices, max(FEWEST_LISTED // 2, room // each))]


def halve_part(part: RequestPart) -> list[RequestPart]:
    return [RequestPart(half, part.room // 2) for half in excerpts.halves(part.indices) or [part.indices]]


def events_to_show(part: RequestPart, partners: CauseCandidates, others: Sequence[int]) -> list[int]:
    """The events that a request shows: those asked about, and as many of their likely partners and of `others` as fit.

    If there are others, a third of the room goes to the events just before, and a third to the first of the others, so
    that a long book's main events are offered in every request. Then each event's nearest and farthest partners take
    turns, since far ones were picked for their likeness.
    """
    rankings = []
    for index in part.indices:
        near = sorted(partners.get(index, ()), key=lambda other: (abs(other - index), other))
        rankings.append([one for turn in zip_longest(near[::2], near[1::2], near[::-1]) for one in turn])
    most = max(part.room // LISTED_ROOM, len(part.indices) + FEWEST_LISTED)
    spare, first = most - len(part.indices), part.indices[0]
    before = [index for index in range(first - 1, first - 1 - spare // 3, -1) if index >= 0 and others]
    ranked = dict.fromkeys(joined(part.indices, before, others[: spare // 3], *zip_longest(*rankings), others))
    return sorted([index for index in ranked if index is not None][:most])


def causes_request(name: Literal["propose", "why"], chain: Chain, part: RequestPart, shown: Sequence[int]) -> Request:
    bonds = [(cause, sorted(effects)) for cause, effects in BONDS.items()]
    asked = [index + 1 for index in part.indices]
    return build_request(name, Causes, **_prompt_values(chain, shown, part.room), bonds=bonds, asked=asked)


def read_causes(answer: Causes, shown: Iterable[int]) -> tuple[list[LinkProposal], int]:
    """The links between events that the request showed, and how many others the model made up."""
    numbers = {index + 1 for index in shown}
    real = [link for link in answer.links if {link.cause, link.effect} <= numbers and link.cause != link.effect]
    if 2 * len(real) < len(answer.links):
        raise MalformedAnswer("most of its links do not join two of the listed events")
    if 2 * sum(bool(clean_text(link.reason, LONGEST_REASON)) for link in real) < len(real):
        raise MalformedAnswer("most of its links have no reason")
    proposals = [
        LinkProposal(
            link.cause - 1, link.effect - 1, SCORES[link.certainty], clean_text(link.reason, LONGEST_REASON), "llm"
        )
        for link in real
    ]
    return proposals, len(answer.links) - len(real)


def counterfactual_request(chain: Chain, proposals: Sequence[LinkProposal], part: RequestPart) -> Request:
    pairs = [(proposals[index].cause, proposals[index].effect) for index in part.indices]
    ends = sorted({end for pair in pairs for end in pair})
    links = [(cause + 1, effect + 1) for cause, effect in pairs]
    # What happens in between shows whether the effect has other ways to come about.
    fit = part.room // (LISTED_ROOM if chain.story else EFFECT_ROOM)
    shown = range(len(chain.events)) if len(chain.events) <= fit else ends
    return build_request("counterfactual", Counterfactuals, **_prompt_values(chain, shown, part.room), links=links)


def read_verdicts(part: RequestPart, answer: Counterfactuals) -> dict[int, Verdict]:
    """The explained verdicts, by the index of their proposal."""
    verdicts = {
        part.indices[one.link - 1]: Verdict(not one.still_happens, clean_text(one.without, LONGEST_REASON))
        for one in answer.verdicts
        if 1 <= one.link <= len(part.indices) and clean_text(one.without, LONGEST_REASON)
    }
    if 2 * len(verdicts) < len(part.indices):
        raise MalformedAnswer("it has no explained verdict on most of the listed links")
    return verdicts


def titles_request(chain: Chain, episodes: Sequence[Sequence[int]], part: RequestPart) -> Request:
    listed = [
        [(chain.events[event].text, event == episodes[index][0]) for event in sorted(episodes[index][:TITLE_EVENTS])]
        for index in part.indices
    ]
    return build_request("titles", Titles, language=chain.language, episodes=listed)


def read_titles(part: RequestPart, answer: Titles) -> dict[int, str]:
    """The titles, by the index of their episode."""
    titles = {
        part.indices[one.episode - 1]: title
        for one in answer.titles
        if 1 <= one.episode <= len(part.indices) and (title := clean_text(one.title, LONGEST_TITLE).rstrip("."))
    }
    if 2 * len(titles) < len(part.indices):
        raise MalformedAnswer("it has no title for most of the listed episodes")
    return titles


def _prompt_values(chain: Chain, shown: Sequence[int], room: int) -> dict[str, object]:
    """What `chain.md` shows: the events by their numbers in the whole chain, and the text of a short story."""
    events = [(index + 1, chain.events[index]) for index in shown]
    offsets = {number: event.start for number, event in events if event.start is not None}
    left = room - sum(len(event.text) for _, event in events)
    fits = chain.story and len(chain.story.text.content) <= min(left, LONGEST_EXCERPT)
    text = excerpts.text_with_event_numbers(chain.story.parse, offsets) if chain.story and fits else ""
    return {"language": chain.language, "events": events, "text": text, "book": bool(chain.story)}
