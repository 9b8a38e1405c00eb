"""The paper's rubric for event lists, and its pairwise judging of graphs."""

import logging
from collections.abc import Mapping, Sequence
from typing import Literal, get_args

from msgspec import Struct

from emplot.causality.judging.judged_graph import JudgedStory
from emplot.causality.llm.request import MalformedAnswer, Request, build_request
from emplot.causality.llm.runner import RequestRunner

Criterion = Literal["conciseness", "coverage", "economy"]
Dimension = Literal[
    "causality", "motivations", "granularity", "completeness", "hierarchy", "accuracy", "decisions", "readability"
]
CRITERIA: tuple[Criterion, ...] = get_args(Criterion)
DIMENSIONS: tuple[Dimension, ...] = get_args(Dimension)
TOP_SCORE = 5


class Rating(Struct):
    criterion: Criterion
    reason: str
    score: int


class Ratings(Struct):
    ratings: list[Rating]


class Preference(Struct):
    dimension: Dimension
    reason: str
    better: Literal["A", "B", "tie"]


class Preferences(Struct):
    verdicts: list[Preference]


def rate_events(stories: Sequence[JudgedStory], runner: RequestRunner) -> list[Mapping[Criterion, int] | None]:
    """Each story's scores, or None where the judge failed."""

    def build(story: JudgedStory) -> Request:
        return build_request("rate", Ratings, text=story.text, events=[event.text for event in story.graph.events])

    def read(story: JudgedStory, answer: Ratings) -> Mapping[Criterion, int]:
        scores = {one.criterion: one.score for one in answer.ratings if 0 <= one.score <= TOP_SCORE}
        if len(scores) < len(CRITERIA):
            raise MalformedAnswer(f"it does not score every criterion from 0 to {TOP_SCORE}")
        return scores

    results = runner.ask(stories, build, read)
    for result in results:
        if result.answer is None:
            _warn_not_judged(result.part, result.failure)
    return [result.answer for result in results]


def compare_graphs(
    pairs: Sequence[tuple[JudgedStory, JudgedStory]], runner: RequestRunner
) -> dict[str, dict[Dimension, tuple[float, float]]]:
    """For each story and dimension, the first graph's points when it is shown first and when it is shown second.

    A win is 1 and a tie a half. A story counts only with both verdicts, since judges favour a position.
    """

    def build(pair: tuple[JudgedStory, JudgedStory]) -> Request:
        return build_request(
            "compare", Preferences, text=pair[0].text, graphs=[("A", pair[0].graph), ("B", pair[1].graph)]
        )

    def read(pair: tuple[JudgedStory, JudgedStory], answer: Preferences) -> dict[Dimension, float]:
        points = {one.dimension: {"A": 1.0, "tie": 0.5, "B": 0.0}[one.better] for one in answer.verdicts}
        if len(points) < len(DIMENSIONS):
            raise MalformedAnswer("it has no verdict on some of the dimensions")
        return points

    results = runner.ask([order for ours, rival in pairs for order in ((ours, rival), (rival, ours))], build, read)
    points = {}
    for first, second in zip(results[::2], results[1::2], strict=True):
        if first.answer is None or second.answer is None:
            _warn_not_judged(first.part[0], first.failure or second.failure)
        else:
            points[first.part[0].name] = {name: (first.answer[name], 1 - second.answer[name]) for name in DIMENSIONS}
    return points


def _warn_not_judged(story: JudgedStory, failure: str) -> None:
    logging.getLogger(__name__).warning("%s: not judged (%s).", story.name, failure)
