"""What a judgement would cost, from the lengths of the stories and their events."""

from collections.abc import Sequence
from math import ceil

from emplot.causality.judging.baselines import CLASSIFIED_AT_ONCE
from emplot.causality.judging.judged_graph import JudgedStory
from emplot.causality.judging.verdicts import CRITERIA, DIMENSIONS
from emplot.causality.llm.estimate import CHARACTERS_PER_TOKEN, LISTED, Estimate

PROMPT, STAC_PROMPT, EXAMPLES = 400, 220, 3500  # Tokens of instructions.
DRAWN, VERDICT, CLASS = 65, 60, 12  # Tokens of an answer: for an event with its links, a verdict and a class.


def one_shot_cost(entry: JudgedStory, *, examples: bool) -> Estimate:
    return Estimate(1, _story(entry) + EXAMPLES * examples, DRAWN * len(entry.graph.nodes))


def comparing_cost(entry: JudgedStory) -> Estimate:
    """In both orders, against a graph of the same size."""
    one_order = Estimate(1, _story(entry) + 2 * LISTED * len(entry.graph.nodes), VERDICT * len(DIMENSIONS))
    return one_order + one_order


def rating_cost(entry: JudgedStory) -> Estimate:
    return Estimate(1, _story(entry) + LISTED * len(entry.graph.nodes), VERDICT * len(CRITERIA))


def classifying_cost(events: Sequence[str]) -> Estimate:
    requests = ceil(len(events) / CLASSIFIED_AT_ONCE)
    return Estimate(requests, requests * STAC_PROMPT + LISTED * len(events), CLASS * len(events))


def _story(entry: JudgedStory) -> int:
    return PROMPT + round(len(entry.text) / CHARACTERS_PER_TOKEN)
