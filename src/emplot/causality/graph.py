"""From a story, or a user's own events, to the causal graph."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from emplot.causality.classes import classify
from emplot.causality.edits.anchors import AnchoredEdits
from emplot.causality.edits.applying import edit_events, edit_links
from emplot.causality.engine import Chain, Engine, Telling
from emplot.causality.episodes import group_into_episodes
from emplot.causality.importance import with_importance, with_predicted_importance
from emplot.causality.order import with_story_order
from emplot.causality.passes import Linking, assemble, find_links
from emplot.causality.sentences import read_sentences
from emplot.language.encoder import WIDTH
from emplot.model.causal import CausalGraph, Episode, Event
from emplot.model.text import Language, place_of
from emplot.narrative.story import Story

STORY_WORDS, STORY_EVENTS = 5000, 36  # The paper has under 40 events for 5,000 words.


def event_limit(words: int) -> int:
    """7 events for a fable, 24 for 2,000 words, 36 for 5,000, about 250 for a novel of 100,000."""
    return round(STORY_EVENTS * float((words / STORY_WORDS) ** (0.45 if words < STORY_WORDS else 0.65)))


def causal_graph(
    story: Story, engine: Engine, *, limit: int | None = None, bonds: bool = False, edits: AnchoredEdits | None = None
) -> CausalGraph:
    """The story's events and their causes. `limit` bounds the engine's events; those that `edits` adds come on top."""
    limit = event_limit(len(story.text.content.split())) if limit is None else limit
    edited = edit_events(engine.events(story, limit)[:limit], edits or AnchoredEdits(), story)
    chain = chain_of_story(edited.tellings, story)
    found = edit_links(find_links(chain, engine, bonds=bonds), edited, chain.events, chain.language)
    return _finished(chain, found, engine, list(edited.warnings))


def link_events(sentences: Sequence[str], language: Language, engine: Engine, *, bonds: bool = False) -> CausalGraph:
    """The graph over events that a user already has, in their order."""
    return link_chain(chain_of(sentences, language), engine, bonds=bonds)


def link_chain(chain: Chain, engine: Engine, *, bonds: bool = False) -> CausalGraph:
    return _finished(chain, find_links(chain, engine, bonds=bonds), engine, [])


def chain_of(texts: Sequence[str], language: Language) -> Chain:
    sentences = read_sentences(texts, language)
    events = tuple(
        Event(id=f"e{number}", text=text, stac=stac, index=index, origin="user")
        for number, (text, (stac, index)) in enumerate(zip(texts, classify(sentences), strict=True), start=1)
    )
    vectors = np.array([sentence.vector for sentence in sentences], np.float32).reshape(-1, WIDTH)
    return Chain(language, events, vectors, sentences=sentences)


def chain_of_story(tellings: Sequence[Telling], story: Story) -> Chain:
    chain = chain_of([telling.statement or telling.text for telling in tellings], story.text.language)
    events = tuple(
        replace(
            event,
            text=telling.text,
            quoted=telling.quoted,
            start=telling.start,
            end=telling.end,
            scene=place_of(telling.start, story.scenes),
            agent=telling.agent,
            decision=telling.decision,
            origin=telling.origin,
        )
        for event, telling in zip(chain.events, tellings, strict=True)
    )
    return replace(chain, events=with_predicted_importance(events, [x.importance for x in tellings]), story=story)


def _finished(chain: Chain, found: Linking, engine: Engine, warnings: list[str]) -> CausalGraph:
    linking = assemble(chain.events, found, chain.language)
    events = chain.events if any(x.importance for x in chain.events) else with_importance(chain.events, linking.links)
    events = with_story_order(events, linking.links, chain.story)
    groups = group_into_episodes(events, linking.links, chain.story.text.chapters if chain.story else ())
    ranked = [sorted(group, key=lambda place: -events[place].importance) for group in groups]
    titles = engine.titles(replace(chain, events=events), ranked) if groups else ()
    episodes = tuple(
        Episode(f"p{number}", title, tuple(events[place].id for place in group))
        for number, (title, group) in enumerate(zip(titles, groups, strict=True), start=1)
    )
    return CausalGraph(events, linking.links, episodes, linking.pruned, (*warnings, *engine.warnings()))
