"""What a book would cost, from its length alone: nothing is parsed and nothing is sent."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil

from emplot.causality.llm import events as writing
from emplot.causality.llm import links
from emplot.causality.llm.excerpts import SCENE_REACH
from emplot.causality.llm.source import Source

CHARACTERS_PER_TOKEN = 3.7  # Between English and German, for the tokenizers of hosted models.
NUMBERING = 1.06  # What the sentences' numbers add to a text.
PROMPT_TOKENS = 750  # The mean of the prompt files.
# As in our labelled stories.
LINKS_PER_EVENT, ISOLATED_SHARE, REPAIRED_SHARE, EVENTS_PER_EPISODE = 1.5, 0.05, 0.1, 6
# Tokens for one item in a request or an answer.
LISTED, SUMMARY, WRITTEN, CONTEXT, LINK, TITLE = 22, 200, 60, 150, 45, 18


@dataclass(frozen=True, slots=True)
class Estimate:
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def __add__(self, other: "Estimate") -> "Estimate":
        return Estimate(
            self.requests + other.requests,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
        )


def estimate(source: Source, content: str, limit: int) -> Estimate:
    """The cost of a book with at most `limit` events, if every pass is needed and no answer has to be asked again."""
    size, room = len(content) * NUMBERING, source.room
    count = writing.fitting_limit(content, limit)
    if not content.strip() or count < 1:
        return Estimate()
    passages = 1 if size <= room else ceil(size * (1 + 2 * SCENE_REACH) / room)
    passages = max(passages, writing.fewest_passages(count, room))
    drafts = passages * writing.aim_of(writing.share_of(count, passages))
    repaired = ceil(REPAIRED_SHARE * drafts)
    cost = _cost(passages, size / CHARACTERS_PER_TOKEN, passages * SUMMARY + drafts * WRITTEN)
    cost += _cost(ceil(repaired * writing.REPAIR_ROOM / room), repaired * CONTEXT, repaired * LISTED)
    if drafts > count:
        cost += _cost(ceil(drafts * writing.CHOICE_ROOM / room), drafts * LISTED, 3 * count)
    return cost + _passes(min(count, drafts), size, room)


def estimate_links(source: Source, sentences: Sequence[str]) -> Estimate:
    """The cost of linking events that the user already has."""
    return _passes(len(sentences), 0, source.room)


def table(estimates: Mapping[str, Estimate]) -> str:
    rows = [*estimates.items(), ("total", sum(estimates.values(), Estimate()))]
    width = max(len(name) for name, _ in rows)
    lines = [f"{'':{width}}  {'requests':>8}  {'tokens in':>12}  {'tokens out':>12}"]
    for name, cost in rows:
        tokens = f"{round(cost.input_tokens, -2):>12,}  {round(cost.output_tokens, -2):>12,}"
        lines.append(f"{name:{width}}  {cost.requests:>8,}  {tokens}")
    note = "Nothing was sent. Stored answers cost nothing again; retries and a model's hidden reasoning come on top."
    return "\n".join([*lines, "", note])


def _passes(events: int, size: float, room: int) -> Estimate:
    episodes = ceil(events / EVENTS_PER_EPISODE)
    cost = _cost(len(links.parts(range(episodes), room, links.EPISODE_ROOM)), events * LISTED, episodes * TITLE)
    if events < 2:
        return cost
    proposed, isolated = ceil(LINKS_PER_EVENT * events), ceil(ISOLATED_SHARE * events)
    listed = LISTED * min(events, room // links.LISTED_ROOM)
    view = min(size / CHARACTERS_PER_TOKEN + listed, max(listed, room / CHARACTERS_PER_TOKEN))
    for items, each, answers in (
        (events, links.EFFECT_ROOM, proposed),
        (proposed, links.LINK_ROOM, proposed),
        (isolated, links.EFFECT_ROOM, isolated),
        (isolated, links.LINK_ROOM, isolated),
    ):
        requests = len(links.parts(range(items), room, each))
        cost += _cost(requests, requests * view, answers * LINK)
    return cost


def _cost(requests: int, material: float, answers: float) -> Estimate:
    return Estimate(requests, round(requests * PROMPT_TOKENS + material), round(answers))
