"""From a story, or a user's own events, to the causal graph."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from emplot.causality.classes import Classes, classify
from emplot.causality.engine import Chain, Engine, EventMention
from emplot.causality.episodes import episodes_from_labels, group_into_episodes
from emplot.causality.importance import with_link_importance, with_predicted_importance
from emplot.causality.order import estimate_story_ranks, with_story_order
from emplot.causality.passes import LinkSet, construct_graph, find_links
from emplot.causality.sentences import EventSentence, read_sentences
from emplot.language.encoder import WIDTH, Vectors
from emplot.model.causal import CausalGraph, Episode, Event
from emplot.model.text import LanguageCode, Span, index_at
from emplot.narrative.story import Story

STORY_WORDS, STORY_EVENTS = 5000, 36  # The paper has under 40 events for 5,000 words.


def event_limit(words: int) -> int:
    """The most events for a text of so many words: 7 for a fable, 24 for 2,000, 36 for 5,000, about 250 for 100,000."""
    return round(STORY_EVENTS * float((words / STORY_WORDS) ** (0.45 if words < STORY_WORDS else 0.65)))


@dataclass(frozen=True, slots=True)
class EngineGraph:
    """An engine's events in the order told, with their classes and links, before any edit.

    `event_mentions` follow a corrected cast, and `original_mentions` are the same events as they were classified and
    linked. `episodes` has each event's episode, counted from 1. `ranks` has its estimated rank in story time, given
    these `flashbacks`. Either may be empty.
    """

    event_mentions: tuple[EventMention, ...]
    original_mentions: tuple[EventMention, ...]
    classes: tuple[Classes, ...]
    link_set: LinkSet
    episodes: tuple[int, ...] = ()
    ranks: tuple[int, ...] = ()
    flashbacks: tuple[Span, ...] = ()


def build_engine_graph(mentions: Sequence[EventMention], story: Story, engine: Engine, *, bonds: bool) -> EngineGraph:
    """Classify the story's events, link them in the first four passes, and find their episodes and times."""
    chain = build_story_chain(mentions, story)
    found = find_links(chain, engine, bonds=bonds)
    links = construct_graph(chain.events, found, chain.language).links
    groups = group_into_episodes(chain.events, links, story.text.chapters)
    is_ordered = any(mention.order is not None for mention in mentions)
    return EngineGraph(
        tuple(mentions),
        tuple(mentions),
        tuple((event.stac, event.index) for event in chain.events),
        found,
        tuple(number for number, group in enumerate(groups, start=1) for _ in group),
        () if is_ordered else tuple(estimate_story_ranks([Span(x.start, x.end) for x in mentions], story)),
        story.flashbacks,
    )


def link_events(
    sentences: Sequence[str], language: LanguageCode, engine: Engine, *, bonds: bool = False
) -> CausalGraph:
    """The graph over events that a user already has, in their order."""
    return link_chain(build_chain(sentences, language), engine, bonds=bonds)


def link_chain(chain: Chain, engine: Engine, *, bonds: bool = False) -> CausalGraph:
    """Run all five passes over the chain, and finish its graph."""
    return finish_graph(chain, find_links(chain, engine, bonds=bonds), engine)


def event_id(index: int) -> str:
    return f"e{index + 1}"


def build_chain(texts: Sequence[str], language: LanguageCode) -> Chain:
    """Parse, embed and classify event sentences that have no story."""
    sentences = read_sentences(texts, language)
    events = tuple(
        Event(id=event_id(number), text=text, stac=stac, index=index, origin="user")
        for number, (text, (stac, index)) in enumerate(zip(texts, classify(sentences), strict=True))
    )
    return Chain(language, events, stack_vectors(sentences), sentences=sentences)


def stack_vectors(sentences: Sequence[EventSentence]) -> Vectors:
    return np.array([sentence.vector for sentence in sentences], np.float32).reshape(-1, WIDTH)


def build_story_chain(mentions: Sequence[EventMention], story: Story) -> Chain:
    """Parse, embed and classify a story's events."""
    chain = build_chain([mention.statement or mention.text for mention in mentions], story.text.language)
    classes = [(event.stac, event.index) for event in chain.events]
    return replace(chain, events=build_events(mentions, classes, story.scenes), story=story)


def build_events(
    mentions: Sequence[EventMention], classes: Sequence[Classes], scenes: Sequence[Span]
) -> tuple[Event, ...]:
    """An `Event` for each mention, with its id, classes, scene and predicted importance."""
    events = tuple(
        Event(
            id=event_id(number),
            stac=stac,
            index=index,
            text=mention.text,
            quoted=mention.quoted,
            start=mention.start,
            end=mention.end,
            scene=index_at(mention.start, scenes),
            agent=mention.agent,
            decision=mention.decision,
            origin=mention.origin,
            order=mention.order,
            statement=mention.statement if mention.origin == "llm" else None,
            not_chosen=mention.not_chosen,
            inferred=mention.inferred,
            retold=mention.retold,
        )
        for number, (mention, (stac, index)) in enumerate(zip(mentions, classes, strict=True))
    )
    return with_predicted_importance(events, [mention.importance for mention in mentions])


def finish_graph(
    chain: Chain,
    found: LinkSet,
    engine: Engine,
    episode_titles: Sequence[str | None] = (),
    episode_numbers: Sequence[int | None] = (),
) -> CausalGraph:
    """Run the fifth pass, and add importance, story order and titled episodes.

    Episodes follow the events' `episode_titles` if the engine gave any, else their `episode_numbers`, else the links.
    """
    link_set = construct_graph(chain.events, found, chain.language)
    events = (
        chain.events if any(x.importance for x in chain.events) else with_link_importance(chain.events, link_set.links)
    )
    events = with_story_order(events, link_set.links, None)
    groups, titles = episodes_from_labels(episode_titles)
    if not groups:
        chapters = chain.story.text.chapters if chain.story else ()
        groups = episodes_from_labels(episode_numbers)[0] or group_into_episodes(events, link_set.links, chapters)
        ranked = [sorted(group, key=lambda i: -events[i].importance) for group in groups]
        titles = list(engine.titles(replace(chain, events=events), ranked)) if groups else []
    episodes = tuple(
        Episode(f"p{number}", title, tuple(events[i].id for i in group))
        for number, (title, group) in enumerate(zip(titles, groups, strict=True), start=1)
    )
    return CausalGraph(events, link_set.links, episodes, link_set.pruned, tuple(engine.warnings()))
