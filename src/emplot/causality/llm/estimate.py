"""What a book would cost, from its length alone: nothing is parsed and nothing is sent."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil

from emplot.causality.graph import event_limit
from emplot.causality.llm import links
from emplot.causality.llm.book import cast, events, outline, reading, repair, world
from emplot.causality.llm.excerpts import CUT_REACH
from emplot.causality.llm.source import LlmSource

CHARACTERS_PER_TOKEN = 3.7  # Between English and German, for the tokenizers of hosted models.
NUMBERING = 1.06  # What the sentences' numbers add to a text.
READING_PROMPT, PROMPT_TOKENS = 1500, 750  # That for a passage, and the mean of the others.
# As in our labelled stories.
LINKS_PER_EVENT, ISOLATED_SHARE, REPAIRED_SHARE, EVENTS_PER_EPISODE = 1.5, 0.05, 0.1, 6
# Tokens for one item in a request or an answer.
LISTED, NOTE, WRITTEN, CONTEXT, OUTLINED, LINK, TITLE = 27, 55, 70, 70, 5, 45, 18
# For one passage: the people noted, the tokens of all notes but events, and those of an answer that settles them.
PEOPLE, PASSAGE_NOTES, SETTLED = 16, 1500, 120
SUMMARY_SHARE = 0.02  # Of the text.


@dataclass(frozen=True, slots=True)
class Estimate:
    """The expected number of requests, and their tokens."""

    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def __add__(self, other: "Estimate") -> "Estimate":
        return Estimate(
            self.requests + other.requests,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
        )


def estimate_book(source: LlmSource, content: str, limit: int) -> Estimate:
    """The cost of a book with at most `limit` events, if every pass is needed and no answer has to be asked again."""
    if not content.strip() or limit < 1:
        return Estimate()
    size, room = len(content) * NUMBERING, reading.passage_room(source)
    notes = reading.notes_wanted(content, max(limit, event_limit(len(content.split()))))
    passages = 1 if size <= room else ceil(size * (1 + 2 * CUT_REACH) / room)
    passages = max(passages, reading.fewest_passages(notes, source))
    text, count = size / CHARACTERS_PER_TOKEN, ceil(events.AIM * min(limit, notes))
    story, summaries = (text, 0) if size <= source.room else (0, text * SUMMARY_SHARE)
    cost = Estimate(passages, round(passages * READING_PROMPT + text), round(notes * NOTE + passages * PASSAGE_NOTES))
    if passages > 1:
        parts = ceil(passages * PEOPLE * cast.PERSON_ROOM / source.book_room)
        cost += _cost(parts + (parts > 1), summaries + passages * PEOPLE * LISTED, passages * SETTLED)
        parts = ceil(passages * world.PASSAGE_ROOM / source.book_room)
        cost += _cost(parts, summaries + passages * PASSAGE_NOTES / 2, passages * SETTLED)
    parts = ceil(notes / events.notes_per_request(source, notes, limit))
    view = min(story + summaries + notes * LISTED, source.book_room / CHARACTERS_PER_TOKEN)
    cost += _cost(parts, parts * view + (0 if story else notes * LISTED), count * WRITTEN)
    repaired = ceil(REPAIRED_SHARE * count)
    cost += _cost(ceil(repaired * repair.REPAIR_ROOM / source.room), repaired * CONTEXT, repaired * LISTED)
    parts = ceil(count / outline.events_per_request(source.book_room))
    cost += _cost(parts + (parts > 1), count * LISTED * (1 + (parts > 1)), count * OUTLINED)
    return cost + _cost_of_passes(count, story, min(source.book_room, links.LONGEST_PLOT))


def estimate_links(source: LlmSource, sentences: Sequence[str]) -> Estimate:
    """The cost of linking events that the user already has."""
    episodes = ceil(len(sentences) / EVENTS_PER_EPISODE)
    requests = len(links.split_into_parts(range(episodes), source.room, links.EPISODE_ROOM))
    return _cost(requests, len(sentences) * LISTED, episodes * TITLE) + _cost_of_passes(len(sentences), 0, source.room)


def format_estimates(estimates: Mapping[str, Estimate]) -> str:
    """A table of the named estimates with their total, for the terminal."""
    rows = [*estimates.items(), ("total", sum(estimates.values(), Estimate()))]
    width = max(len(name) for name, _ in rows)
    lines = [f"{'':{width}}  {'requests':>8}  {'tokens in':>12}  {'tokens out':>12}"]
    for name, cost in rows:
        tokens = f"{round(cost.input_tokens, -2):>12,}  {round(cost.output_tokens, -2):>12,}"
        lines.append(f"{name:{width}}  {cost.requests:>8,}  {tokens}")
    note = "Nothing was sent. Stored answers cost nothing again; retries and a model's hidden reasoning come on top."
    return "\n".join([*lines, "", note])


def _cost_of_passes(count: int, story: float, room: int) -> Estimate:
    """The cost of linking `count` events. `story` is the tokens of the text, if the requests show it."""
    cost = Estimate()
    if count < 2:
        return cost
    proposed, isolated = ceil(LINKS_PER_EVENT * count), ceil(ISOLATED_SHARE * count)
    view = story + LISTED * min(count, room // links.LISTED_ROOM)
    for items, each, answers in (
        (count, links.EFFECT_ROOM, proposed),
        (proposed, links.LINK_ROOM, proposed),
        (isolated, links.EFFECT_ROOM, isolated),
        (isolated, links.LINK_ROOM, isolated),
    ):
        requests = len(links.split_into_parts(range(items), room, each))
        cost += _cost(requests, requests * view, answers * LINK)
    return cost


def _cost(requests: int, material: float, answers: float) -> Estimate:
    return Estimate(requests, round(requests * PROMPT_TOKENS + material), round(answers))
