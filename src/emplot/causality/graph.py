"""From a story, or a user's own events, to the causal graph."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from emplot.causality.classes import classify
from emplot.causality.edits.anchors import AnchoredEdits
from emplot.causality.edits.applying import edit_events, edit_links
from emplot.causality.engine import Chain, Engine, Telling
from emplot.causality.episodes import group_into_episodes, stated_episodes
from emplot.causality.importance import with_importance, with_predicted_importance
from emplot.causality.order import with_story_order
from emplot.causality.passes import Linking, ask_why, assemble, find_links
from emplot.causality.sentences import read_sentences
from emplot.language.encoder import WIDTH
from emplot.model.causal import CausalGraph, Episode, Event
from emplot.model.text import Language, place_of
from emplot.narrative.story import Story

STORY_WORDS, STORY_EVENTS = 5000, 36  # The paper has under 40 events for 5,000 words.


def event_limit(words: int) -> int:
    """7 events for a fable, 24 for 2,000 words, 36 for 5,000, about 250 for a novel of 100,000."""
    return round(STORY_EVENTS * float((words / STORY_WORDS) ** (0.45 if words < STORY_WORDS else 0.65)))


@dataclass(frozen=True, slots=True)
class EngineGraph:
    """An engine's events in the order told and their links, before any edit. `chain` has them classified."""

    tellings: tuple[Telling, ...]
    chain: Chain
    linking: Linking


def engine_graph(tellings: Sequence[Telling], story: Story, engine: Engine, *, bonds: bool) -> EngineGraph:
    """Classify the story's events, and link them in the first four passes."""
    chain = chain_of_story(tellings, story)
    return EngineGraph(tuple(tellings), chain, find_links(chain, engine, bonds=bonds))


def edited_graph(
    own: EngineGraph, story: Story, engine: Engine, edits: AnchoredEdits | None, *, bonds: bool
) -> CausalGraph:
    """An edit leaves the links of all other events as they are. Of an event that it adds, the engine is asked why."""
    edited = edit_events(own.tellings, edits or AnchoredEdits(), story)
    chain = own.chain if edited.tellings == own.tellings else chain_of_story(edited.tellings, story)
    sources = list(zip(edited.sources, chain.events, strict=True))
    kept = own.linking.renumbered({own.chain.events[old].id: event.id for old, event in sources if old is not None})
    added = [place for place, source in enumerate(edited.sources) if source is None]
    found = edit_links(ask_why(chain, engine, added, kept, bonds=bonds), edited, chain.events, chain.language)
    return _finished(chain, found, engine, edited.warnings, [telling.episode for telling in edited.tellings])


def link_events(sentences: Sequence[str], language: Language, engine: Engine, *, bonds: bool = False) -> CausalGraph:
    """The graph over events that a user already has, in their order."""
    return link_chain(chain_of(sentences, language), engine, bonds=bonds)


def link_chain(chain: Chain, engine: Engine, *, bonds: bool = False) -> CausalGraph:
    return _finished(chain, find_links(chain, engine, bonds=bonds), engine, (), ())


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
            order=telling.order,
            statement=telling.statement if telling.origin == "llm" else None,
            not_chosen=telling.not_chosen,
            inferred=telling.inferred,
            retold=telling.retold,
        )
        for event, telling in zip(chain.events, tellings, strict=True)
    )
    return replace(chain, events=with_predicted_importance(events, [x.importance for x in tellings]), story=story)


def _finished(
    chain: Chain, found: Linking, engine: Engine, warnings: Sequence[str], stated: Sequence[str | None]
) -> CausalGraph:
    """`stated` has the title of each event's episode, where the engine has given one."""
    linking = assemble(chain.events, found, chain.language)
    events = chain.events if any(x.importance for x in chain.events) else with_importance(chain.events, linking.links)
    events = with_story_order(events, linking.links, chain.story)
    groups, titles = stated_episodes(stated)
    if not groups:
        groups = group_into_episodes(events, linking.links, chain.story.text.chapters if chain.story else ())
        ranked = [sorted(group, key=lambda place: -events[place].importance) for group in groups]
        titles = list(engine.titles(replace(chain, events=events), ranked)) if groups else []
    episodes = tuple(
        Episode(f"p{number}", title, tuple(events[place].id for place in group))
        for number, (title, group) in enumerate(zip(titles, groups, strict=True), start=1)
    )
    return CausalGraph(events, linking.links, episodes, linking.pruned, (*warnings, *engine.warnings()))
