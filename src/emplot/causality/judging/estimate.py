"""What a judgement would cost, from the lengths of the stories and their events."""

from collections.abc import Sequence
from math import ceil

from emplot.causality.judging.baselines import CLASSIFIED_AT_ONCE
from emplot.causality.judging.judged_graph import JudgedStory
from emplot.causality.judging.verdicts import CRITERIA, DIMENSIONS
from emplot.causality.llm.estimate import CHARACTERS_PER_TOKEN, LISTED, Estimate

PROMPT, STAC_PROMPT, EXAMPLES = 400, 220, 3500  # Tokens of instructions.
ONE_SHOT_EVENT, VERDICT, CLASS = 65, 60, 12  # Tokens of an answer: for an event with its links, a verdict and a class.


def one_shot_cost(story: JudgedStory, *, examples: bool) -> Estimate:
    return Estimate(1, _prompt_tokens(story) + EXAMPLES * examples, ONE_SHOT_EVENT * len(story.graph.events))


def comparing_cost(story: JudgedStory) -> Estimate:
    """The cost of comparing the graph with one of the same size, in both orders."""
    one_order = Estimate(1, _prompt_tokens(story) + 2 * LISTED * len(story.graph.events), VERDICT * len(DIMENSIONS))
    return one_order + one_order


def rating_cost(story: JudgedStory) -> Estimate:
    return Estimate(1, _prompt_tokens(story) + LISTED * len(story.graph.events), VERDICT * len(CRITERIA))


def classifying_cost(events: Sequence[str]) -> Estimate:
    requests = ceil(len(events) / CLASSIFIED_AT_ONCE)
    return Estimate(requests, requests * STAC_PROMPT + LISTED * len(events), CLASS * len(events))


def _prompt_tokens(story: JudgedStory) -> int:
    return PROMPT + round(len(story.text) / CHARACTERS_PER_TOKEN)
