"""A story's events by the paper's four steps: asked for passage by passage, tied to the text, checked and chosen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import TypeVar

from msgspec import Struct

from emplot.causality.engine import Telling
from emplot.causality.llm import excerpts
from emplot.causality.llm.anchors import agent_of, anchor
from emplot.causality.llm.excerpts import batches, halves
from emplot.causality.llm.faults import Fault, faults_of
from emplot.causality.llm.inquiry import Inquiry, together
from emplot.causality.llm.request import Malformed, Request, one_line, request, worded
from emplot.model.text import within
from emplot.narrative.story import Story

T = TypeVar("T")
Warn = Callable[[str], None]

AIM = 0.9  # Of the limit. Told to reach the limit itself, a model pads the chain with small steps.
WORDS_PER_EVENT = 18  # Our most densely labelled fables have about this many.
SURPLUS, FEWEST_ASKED = 1.3, 5  # A passage of a longer book offers more than its share, since plot is spread unevenly.
# Characters of room that one item of a request and its answer may count on.
EVENT_ROOM, REPAIR_ROOM, CHOICE_ROOM = 800, 1000, 250
LONGEST_EVENT = 300  # Characters.
UNUSABLE: frozenset[Fault] = frozenset({"length", "language", "pronoun"})  # The parser is seldom wrong about these.


class WrittenEvent(Struct):
    event: str
    sentence: int
    quote: str = ""
    agent: str = ""
    decision: bool = False


class Written(Struct, kw_only=True):
    summary: str = ""
    events: list[WrittenEvent]


class Rewrite(Struct):
    number: int
    event: str


class Rewritten(Struct):
    events: list[Rewrite]


class Chosen(Struct):
    keep: list[int]


@dataclass(frozen=True, slots=True)
class Passage:
    """Sentences of the story, and how many events they may give."""

    sentences: range
    limit: int


def write_events(
    story: Story, limit: int, inquiry: Inquiry, fallback: Callable[[], Sequence[Telling]], warn: Warn, cast_of: Story
) -> list[Telling]:
    """At most `limit` events in the order told. A passage that the model fails on gets those of `fallback`.

    The requests list the characters of `cast_of`, which has the same text.
    """
    drafts: list[Telling] = []
    outcomes = inquiry.ask(
        _passages(story, limit, inquiry.room),
        lambda passage: _request(cast_of, passage),
        lambda passage, answer: read_events(story, passage.sentences, answer.events),
        _halve,
    )
    for outcome in outcomes:
        span = excerpts.span_of(story.parse, outcome.part.sentences)
        if outcome.answer is None:
            opening = one_line(story.text.content[span.start : span.end], 60)
            warn(f"The local engine wrote the events of the passage “{opening}” ({outcome.trouble}).")
            drafts += _spread(within(span, sorted(fallback(), key=lambda one: one.start)), outcome.part.limit)
        else:
            drafts += outcome.answer[0]
            for text in outcome.answer[1]:
                warn(f"An event was dropped, as it could not be tied to the text: “{text}”")
    drafts.sort(key=lambda draft: draft.start)
    repaired, chosen = together(
        lambda: _repair(story, drafts, inquiry, cast_of), lambda: _choose(drafts, limit, inquiry, warn)
    )
    mended, faults = repaired
    events, doubted = [], []
    for place in chosen:
        broken = ", ".join(faults.get(place, ()))
        if not UNUSABLE.isdisjoint(faults.get(place, ())):
            warn(f"An event was dropped, as it breaks a rule even after repair ({broken}): “{mended[place].text}”")
            continue
        if broken:
            doubted.append(f"“{mended[place].text}” ({broken})")
        events.append(mended[place])
    if doubted:
        examples = "; ".join(doubted[:3]) + ("; …" if len(doubted) > 3 else "")
        warn(f"After repair the parser still doubts {len(doubted)} of the events that were kept: {examples}")
    if drafts and not events:
        warn("The local engine wrote the events (none of the model's kept the rules).")
        return list(fallback())
    return events


def read_events(story: Story, sentences: range, written: Sequence[WrittenEvent]) -> tuple[list[Telling], list[str]]:
    """The events that can be tied to the text, each once, and the wording of those that cannot."""
    tied: dict[tuple[str, int], Telling] = {}
    loose = []
    for entry in written:
        text = _sentence(entry.event)
        span = anchor(story, sentences, sentences.start + entry.sentence - 1, entry.quote, text) if text else None
        if span is None:
            loose.append(text)
        else:
            agent = agent_of(entry.agent, text, story.characters)
            tied.setdefault((text, span.start), Telling(span.start, span.end, text, agent, entry.decision, "llm"))
    if len(tied) < max(1, len(set(loose))):
        raise Malformed("most of its events cannot be found in the sentences that it names" if loose else "it is empty")
    return list(tied.values()), list(dict.fromkeys(loose))


def aim_of(limit: int) -> int:
    return max(1, round(AIM * limit))


def fitting_limit(content: str, limit: int) -> int:
    return min(limit, len(content.split()) // WORDS_PER_EVENT + 2)


def fewest_passages(limit: int, room: int) -> int:
    """So many that no answer outgrows its room."""
    return ceil(limit / max(2 * FEWEST_ASKED, room // EVENT_ROOM))


def share_of(limit: int, passages: int) -> int:
    return limit if passages == 1 else max(FEWEST_ASKED, ceil(SURPLUS * limit / passages))


def _passages(story: Story, limit: int, room: int) -> list[Passage]:
    limit = fitting_limit(story.text.content, limit)
    cut = excerpts.passages(story, room, fewest_passages(limit, room)) if limit > 0 else []
    return [Passage(sentences, share_of(limit, len(cut))) for sentences in cut]


def _halve(passage: Passage) -> list[Passage]:
    return [Passage(range(half[0], half[-1] + 1), ceil(passage.limit / 2)) for half in halves(passage.sentences)]


def _request(story: Story, passage: Passage) -> Request:
    return request(
        "events",
        Written,
        language=story.text.language,
        limit=passage.limit,
        aim=aim_of(passage.limit),
        whole=len(passage.sentences) == len(story.parse.sentences),
        cast=excerpts.cast_list(story, [excerpts.span_of(story.parse, passage.sentences)]),
        text=excerpts.numbered(story.parse, passage.sentences),
    )


def _sentence(text: str) -> str:
    """A model's event as one sentence with its full stop; empty if it has no letter."""
    if not (line := worded(text, LONGEST_EVENT)):
        return ""
    return line[0].upper() + line[1:] + ("." if line[-1].isalnum() else "")


def _repair(
    story: Story, drafts: list[Telling], inquiry: Inquiry, cast_of: Story
) -> tuple[list[Telling], dict[int, tuple[Fault, ...]]]:
    """The drafts after one repair of those that break a rule, and the faults that remain."""
    language, parse = story.text.language, story.parse
    own = [place for place, draft in enumerate(drafts) if draft.origin == "llm"]
    checked = zip(own, faults_of([drafts[place].text for place in own], language), strict=True)
    faults = {place: found for place, found in checked if found}

    def write(places: Sequence[int]) -> Request:
        near = {i: excerpts.around(parse, excerpts.sentence_at(parse, drafts[i].start), 2, 0) for i in places}
        events = [(drafts[i].text, faults[i], excerpts.words_of(parse, near[i])[-REPAIR_ROOM // 2 :]) for i in places]
        cast = excerpts.cast_list(cast_of, [excerpts.span_of(parse, sentences) for sentences in near.values()])
        return request("repair", Rewritten, language=language, cast=cast, events=events)

    def read(places: Sequence[int], answer: Rewritten) -> dict[int, str]:
        return {places[one.number - 1]: _sentence(one.event) for one in answer.events if 1 <= one.number <= len(places)}

    rewrites = {
        place: text
        for outcome in inquiry.ask(batches(list(faults), inquiry.room // REPAIR_ROOM), write, read, halves)
        for place, text in (outcome.answer or {}).items()
        if text and _still_told(story, drafts[place], text)
    }
    mended = list(drafts)
    for (place, text), left in zip(rewrites.items(), faults_of(list(rewrites.values()), language), strict=True):
        if _gravity(left) <= _gravity(faults[place]):
            agent = agent_of("", text, story.characters) or (
                None if "passive" in faults[place] else drafts[place].agent
            )
            mended[place], faults[place] = replace(drafts[place], text=text, agent=agent), left
    return mended, faults


def _still_told(story: Story, draft: Telling, text: str) -> bool:
    sentence = excerpts.sentence_at(story.parse, draft.start)
    return bool(
        anchor(story, range(sentence, sentence + 1), sentence, story.text.content[draft.start : draft.end], text)
    )


def _gravity(faults: tuple[Fault, ...]) -> tuple[int, int]:
    return len(UNUSABLE.intersection(faults)), len(faults)


def _choose(drafts: list[Telling], limit: int, inquiry: Inquiry, warn: Warn) -> list[int]:
    """The places of the drafts to keep: the paper's check of the flow, across passages."""
    places = range(len(drafts))
    if len(drafts) <= limit:
        return list(places)

    def share(group: Sequence[int]) -> int:
        # Differences of a rounded running total add up to the limit, however the groups are cut.
        return round(limit * (group[-1] + 1) / len(drafts)) - round(limit * group[0] / len(drafts))

    def write(group: Sequence[int]) -> Request:
        return request("select", Chosen, limit=share(group), events=[drafts[place].text for place in group])

    def read(group: Sequence[int], answer: Chosen) -> list[int]:
        kept = [group[number - 1] for number in dict.fromkeys(answer.keep) if 1 <= number <= len(group)]
        if 2 * len(kept) < share(group):
            raise Malformed(f"it names {len(kept)} of the listed events instead of {share(group)}")
        return kept[: share(group)]

    chosen: list[int] = []
    groups = [group for group in batches(places, inquiry.room // CHOICE_ROOM) if share(group)]
    for outcome in inquiry.ask(groups, write, read, halves):
        if outcome.answer is None:
            warn(f"Surplus events were thinned out evenly instead of by their weight ({outcome.trouble}).")
        chosen += _spread(outcome.part, share(outcome.part)) if outcome.answer is None else outcome.answer
    return sorted(chosen)


def _spread(items: Sequence[T], count: int) -> list[T]:
    count = min(count, len(items))
    return [items[(2 * i + 1) * len(items) // (2 * count)] for i in range(count)]
