"""The paper's baselines: a graph that a model writes in one go, and STAC by prompt."""

import json
import logging
import tomllib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from msgspec import Struct

from emplot.causality.judging.judged_graph import JudgedEvent, JudgedGraph, JudgedStory
from emplot.causality.llm.book.wording import LONGEST_EVENT
from emplot.causality.llm.excerpts import batches, halves
from emplot.causality.llm.links import LONGEST_TITLE
from emplot.causality.llm.request import PROMPTS, MalformedAnswer, Request, build_request, clipped_line
from emplot.causality.llm.runner import RequestRunner
from emplot.model.causal import Stac

CLASSIFIED_AT_ONCE = 60  # Events: a long story's.


class OneShotEvent(Struct):
    number: int
    event: str
    episode: str = ""
    decision: bool = False


class OneShotLink(Struct):
    cause: int
    effect: int


class OneShotGraph(Struct):
    events: list[OneShotEvent]
    links: list[OneShotLink]


class ClassifiedEvent(Struct):
    number: int
    stac: Stac


class StacAnswer(Struct):
    events: list[ClassifiedEvent]


def one_shot_graphs(stories: Sequence[JudgedStory], runner: RequestRunner, *, examples: bool) -> list[JudgedStory]:
    """For each story a graph from a single request, with about as many events as the story's own graph."""

    def build(story: JudgedStory) -> Request:
        shown = _examples() if examples else ()
        count = len(story.graph.events)
        return build_request(
            "one-go", OneShotGraph, language=story.language, text=story.text, count=count, examples=shown
        )

    rivals = []
    for result in runner.ask(stories, build, lambda _, answer: _read_graph(answer)):
        if result.answer is None:
            logging.getLogger(__name__).warning("%s: no graph in one go (%s).", result.part.name, result.failure)
        else:
            rivals.append(replace(result.part, graph=result.answer))
    return rivals


def stac_by_prompt(stories: Sequence[Sequence[str]], runner: RequestRunner) -> dict[tuple[int, int], Stac]:
    """The class of each event, by the indices of its story and of the event. What the model fails on is left out."""
    Group = Sequence[tuple[int, int]]

    def build(group: Group) -> Request:
        return build_request("stac", StacAnswer, events=[stories[story][event] for story, event in group])

    def read(group: Group, answer: StacAnswer) -> dict[tuple[int, int], Stac]:
        classes = {group[one.number - 1]: one.stac for one in answer.events if 1 <= one.number <= len(group)}
        if len(classes) < len(group):
            raise MalformedAnswer("it does not classify every listed event")
        return classes

    keys = [[(story, event) for event in range(len(events))] for story, events in enumerate(stories)]
    groups = [group for events in keys for group in batches(events, CLASSIFIED_AT_ONCE)]
    classes: dict[tuple[int, int], Stac] = {}
    for result in runner.ask(groups, build, read, halves):
        if result.answer is None:
            logging.getLogger(__name__).warning("%d events are left out (%s).", len(result.part), result.failure)
        classes |= result.answer or {}
    return classes


def _read_graph(answer: OneShotGraph) -> JudgedGraph:
    indices = {event.number: number for number, event in enumerate(answer.events)}
    links = {
        (indices[one.cause], indices[one.effect]) for one in answer.links if {one.cause, one.effect} <= indices.keys()
    }
    if not indices or len(indices) < len(answer.events) or 2 * len(links) < len(answer.links):
        raise MalformedAnswer("its links and the numbers of its events do not fit together")
    events = (
        JudgedEvent(clipped_line(e.event, LONGEST_EVENT), clipped_line(e.episode, LONGEST_TITLE), e.decision)
        for e in answer.events
    )
    return JudgedGraph(tuple(events), tuple(sorted(links)))


@cache
def _examples() -> list[tuple[str, str]]:
    """The stories of `examples.toml`, each with its graph as an answer."""
    shown = []
    for example in tomllib.loads((PROMPTS / "examples.toml").read_text(encoding="utf-8"))["example"]:
        rows = list(enumerate(example["events"], 1))
        events = [
            {
                "number": number,
                "event": event,
                "episode": example["episodes"][episode],
                "decision": number in example["decisions"],
            }
            for number, (episode, event, _) in rows
        ]
        links = [{"cause": cause, "effect": number} for number, (*_, causes) in rows for cause in causes]
        shown.append((example["story"], json.dumps({"events": events, "links": links}, ensure_ascii=False)))
    return shown
