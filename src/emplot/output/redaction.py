"""A plot without the book's wording, for books in copyright.

What stays: the title and author, the characters' names, page labels, offsets, measures, and the lemmas of verbs.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import is_dataclass, replace
from typing import Any, TypeVar, cast

from emplot.model.causal import Episode, Event, ExpertIndex, Link, PrunedLink
from emplot.model.plot import Plot, Provenance
from emplot.model.story import Action, Character, Doubt, Interaction, Mention, Place, Relation, Scene, Speech, Telling
from emplot.model.text import Chapter, Page, Span, within

T = TypeVar("T")

# The fields that hold none of the book's wording. One that is in neither of these tables is left out.
KEPT: Mapping[type, str] = {
    Plot: "title author language provenance pages mentions speech tellings flashbacks relations links",
    Provenance: "source_sha256 emplot models settings",
    Span: "start end",
    Chapter: "start end",
    Page: "start label",
    Character: "id name gender narrator role polarity centrality teneto_closeness valence arousal",
    Mention: "start end character kind certainty",
    Speech: "start end kind speaker addressee speaker_certainty addressee_certainty",
    Telling: "start end level teller",
    Doubt: "start end kind character other",
    Scene: "start end present valence arousal fight erotic talk weight relevance kinds interactions",
    Interaction: "characters fight erotic talk valence kinds warmth",
    Place: "",
    Relation: "start end a b kind evidence origin",
    Action: "start end scene verb negated subject_is_character object_is_character valence arousal",
    Event: "id start end scene agent stac index importance decision turning origin order inferred retold",
    ExpertIndex: "genericity eventivity boundedness initiativity time_start time_end impact",
    Link: "cause effect kind score step origin",
    PrunedLink: "cause effect step pruned_by",
    Episode: "id events",
}
# The fields for which `_replace_wording` has a substitute.
REPLACED: Mapping[type, str] = {
    Plot: "text chapters characters doubts places scenes actions events pruned episodes warnings",
    Chapter: "title",
    Character: "aliases",
    Doubt: "alias",
    Scene: "place",
    Place: "id name",
    Action: "subject object",
    Event: "text",
    PrunedLink: "reason",
    Episode: "title",
}

_LEAST_CERTAINTY = 0.85  # The certainty from which a speaker or addressee is named, as before a quoted event.
_MOST_LISTED = 3  # Verbs or names in an event, so that it fits a card.
# "Chapter 12: The Storm", "XII. The Storm", "3"; not the pronoun in "I Am Born".
_NUMBERED = re.compile(r"(?:[^\W\d]+\.? )?(\d+|[IVXLC]+(?=\s*(?:$|[.:,;—–-])))")


def has_wording(plot: Plot) -> bool:
    return bool(plot.text) and not plot.text.isspace()


def without_wording(plot: Plot) -> Plot:
    """The plot without the book's wording. The text becomes blanks of the same length, so that every offset holds."""
    return plot if plot.text.isspace() else listed_only(_replace_wording(plot))


def listed_only(value: T) -> T:
    """The value, and all within it, with each field at its default unless it is `KEPT` or `REPLACED`."""
    if isinstance(value, tuple):
        return cast(T, tuple(map(listed_only, value)))
    if not is_dataclass(value):
        return value
    kind: Any = type(value)
    names = f"{KEPT[kind]} {REPLACED.get(kind, '')}".split()
    return cast(T, kind(**{name: listed_only(getattr(value, name)) for name in names}))


def _replace_wording(plot: Plot) -> Plot:
    names = {character.id: character.name for character in plot.characters}
    proper = {(m.character, " ".join(plot.text[m.start : m.end].split())) for m in plot.mentions if m.kind == "name"}
    agents = {event.id: names.get(event.agent or "") for event in plot.events}
    # A place's id is made of its name.
    places = {place.id: Place(f"place-{n}", f"Place {n}") for n, place in enumerate(plot.places, 1)}
    return replace(
        plot,
        text=" " * len(plot.text),
        chapters=tuple(replace(c, title=chapter_number(c.title) or f"#{n}") for n, c in enumerate(plot.chapters, 1)),
        characters=tuple(
            replace(who, aliases=tuple(alias for alias in who.aliases if (who.id, alias) in proper))
            for who in plot.characters
        ),
        doubts=tuple(x for x in plot.doubts if x.alias is None or (x.character, x.alias) in proper),
        places=tuple(places.values()),
        scenes=tuple(replace(s, place=places[s.place].id if s.place in places else None) for s in plot.scenes),
        actions=tuple(map(_bare_action, plot.actions)),
        events=tuple(replace(event, text=_describe_event(event, plot, names)) for event in plot.events),
        pruned=tuple(replace(link, reason="") for link in plot.pruned),
        episodes=tuple(replace(episode, title=_cast_of(episode, agents)) for episode in plot.episodes),
        warnings=("The analysis gave warnings. They are left out, as they may quote the book.",) * bool(plot.warnings),
    )


def chapter_number(title: str | None) -> str | None:
    """What stays of a chapter's title."""
    found = _NUMBERED.match((title or "").strip())
    return found[1] if found else None


def _bare_action(action: Action) -> Action:
    subject = action.subject if action.subject_is_character else None
    return replace(action, subject=subject, object=action.object if action.object_is_character else None)


def _describe_event(event: Event, plot: Plot, names: Mapping[str, str]) -> str:
    """What is known of the event's passage without its words: who does what, who speaks, or else whom it is about."""
    agent = names.get(event.agent or "")
    if event.start is None or event.end is None:
        return f"About {agent}" if agent else "An event without a passage"
    passage = Span(event.start, event.end)
    named = list(dict.fromkeys(names[x.character] for x in within(passage, plot.mentions) if x.kind != "pronoun"))
    about = list(dict.fromkeys([agent, *named] if agent else named))
    # An inferred event is not what its passage tells.
    if not event.inferred and (
        description := _describe_actions(event, passage, plot, names) or _describe_speech(passage, plot, names, named)
    ):
        return description
    where = "" if event.scene is None else f" in scene {event.scene + 1}"
    return f"About {_listed(about)}{where}" if about else f"A passage{where}"


def _describe_actions(event: Event, passage: Span, plot: Plot, names: Mapping[str, str]) -> str | None:
    """ "Della: sell, look at Jim". Without an agent, the passage's first character who acts stands in."""
    actions = [x for x in within(passage, plot.actions) if x.subject_is_character and x.subject in names]
    agent = event.agent or next((action.subject for action in actions), None)
    phrases = list(dict.fromkeys(_describe_action(action, names) for action in actions if action.subject == agent))
    return f"{names[agent]}: {', '.join(phrases[:_MOST_LISTED])}" if agent and phrases else None


def _describe_action(action: Action, names: Mapping[str, str]) -> str:
    patient = names.get(action.object or "") if action.object_is_character else None
    return " ".join(filter(None, ("not" * action.negated, action.verb, patient)))


def _describe_speech(passage: Span, plot: Plot, names: Mapping[str, str], named: Sequence[str]) -> str | None:
    """ "Della speaks to Jim about Madame Sofronie", if the middle of the passage is direct speech."""
    middle = (passage.start + passage.end) // 2
    speech = next((x for x in plot.speech if x.kind == "direct" and x.start <= middle < x.end), None)
    if speech is None:
        return None
    is_sure, is_surely_heard = (
        certainty is None or certainty >= _LEAST_CERTAINTY
        for certainty in (speech.speaker_certainty, speech.addressee_certainty)
    )
    speaker = names.get(speech.speaker or "") if is_sure else None
    addressee = names.get(speech.addressee or "") if speaker and is_surely_heard else None
    others = [name for name in named if name not in (speaker, addressee)]
    parts = (f"{speaker or 'Someone'} speaks", addressee and f"to {addressee}", others and f"about {_listed(others)}")
    return " ".join(part for part in parts if part)


def _listed(names: Sequence[str]) -> str:
    *first, last = names[:_MOST_LISTED]
    return f"{', '.join(first)} and {last}" if first else last


def _cast_of(episode: Episode, agents: Mapping[str, str | None]) -> str:
    acting = [name for event in episode.events if (name := agents.get(event))]
    return ", ".join(sorted(dict.fromkeys(acting), key=acting.count, reverse=True)[:3]) or "Episode"
