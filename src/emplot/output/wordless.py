"""A plot without the book's wording, for books in copyright.

What stays: the title and author, the characters' names, page labels, offsets, measures, and the lemmas of verbs.
"""

import re
from collections.abc import Mapping
from dataclasses import replace

from emplot.model.causal import Episode, Event
from emplot.model.plot import Plot
from emplot.model.story import Action
from emplot.model.text import Span, within

# "Chapter 12: The Storm", "XII. The Storm", "3"; not the pronoun in "I Am Born".
_NUMBERED = re.compile(r"(?:[^\W\d]+\.? )?(\d+|[IVXLC]+(?=\s*(?:$|[.:,;—–-])))")


def has_wording(plot: Plot) -> bool:
    return bool(plot.text) and not plot.text.isspace()


def without_wording(plot: Plot) -> Plot:
    """The text becomes blanks of the same length, so that every offset still holds for someone who owns the book."""
    if plot.text.isspace():
        return plot
    names = {character.id: character.name for character in plot.characters}
    proper = {(m.character, " ".join(plot.text[m.start : m.end].split())) for m in plot.mentions if m.kind == "name"}
    agents = {event.id: names.get(event.agent or "") for event in plot.events}
    return replace(
        plot,
        text=" " * len(plot.text),
        chapters=tuple(replace(c, title=chapter_number(c.title) or f"#{n}") for n, c in enumerate(plot.chapters, 1)),
        characters=tuple(
            replace(who, aliases=tuple(alias for alias in who.aliases if (who.id, alias) in proper))
            for who in plot.characters
        ),
        actions=tuple(map(_bare_action, plot.actions)),
        events=tuple(replace(event, text=_agent_and_verb(event, plot, names), quoted=False) for event in plot.events),
        links=tuple(replace(link, reason="") for link in plot.links),
        pruned=tuple(replace(link, reason="") for link in plot.pruned),
        episodes=tuple(replace(episode, title=_cast_of(episode, agents)) for episode in plot.episodes),
        words=(),
        warnings=("The analysis gave warnings. They are left out, as they may quote the book.",) * bool(plot.warnings),
    )


def chapter_number(title: str | None) -> str | None:
    """What stays of a chapter's title."""
    found = _NUMBERED.match((title or "").strip())
    return found[1] if found else None


def _bare_action(action: Action) -> Action:
    subject = action.subject if action.subject_is_character else None
    return replace(action, subject=subject, object=action.object if action.object_is_character else None)


def _agent_and_verb(event: Event, plot: Plot, names: Mapping[str, str]) -> str:
    """ "Della: sell". The STAC class stands in for the verb of a quotation, and where the passage has no action."""
    told = () if event.quoted else within(Span(event.start or 0, event.end or 0), plot.actions)
    own = (action for action in told if event.agent is None or action.subject == event.agent)
    verb = next((f"not {action.verb}" if action.negated else action.verb for action in own), f"({event.stac})")
    return f"{names[event.agent]}: {verb}" if event.agent and event.agent in names else verb


def _cast_of(episode: Episode, agents: Mapping[str, str | None]) -> str:
    acting = [name for event in episode.events if (name := agents.get(event))]
    return ", ".join(sorted(dict.fromkeys(acting), key=acting.count, reverse=True)[:3]) or "Episode"
