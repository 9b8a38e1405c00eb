"""Corrections of every kind for any book, aimed at its leads and its main events, where they could disturb most."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import tomlkit

from emplot.language import get_language
from emplot.model.causal import Event
from emplot.model.plot import Plot
from emplot.model.story import direct_speech
from emplot.model.text import Span, index_at, within

Kind = Literal["cast", "scenes", "world", "graph"]

KINDS: dict[str, Kind] = {"passage": "cast", "boundary": "scenes", "scene": "world", "relation": "world"}
QUOTED = 90  # Characters, enough to be found only once.


@dataclass(frozen=True, slots=True)
class SampleCorrection:
    """Lines to be added to cast.toml, if they correct the cast, or else to edits.toml."""

    name: str
    kind: Kind
    lines: str


def story_corrections(plot: Plot) -> Iterator[SampleCorrection]:
    """Of the cast, the scenes and their world, for a plot with at least four characters. They hold together."""
    lead, second, *others = plot.characters
    mentions = Counter(mention.character for mention in plot.mentions)
    others.sort(key=lambda one: -mentions[one.id])
    yield _of_character("rename the lead", lead.id, name=f"Old {lead.name}")
    if named := [alias for alias in second.aliases if alias[0].isupper()]:
        yield _of_character("split off an alias of the second lead", "split-off", name=named[0])
    yield _of_character("merge two major characters", others[1].id, same_as=others[0].id)
    if len(others) > 4:
        yield _of_character("merge a minor character into the lead", others[-1].id, same_as=lead.id)
    if len(others) > 2:
        yield _of_character("drop a character", others[2].id, drop=True)

    events, spoken = _main_first(plot), direct_speech(plot.speech)
    third_person = {word for word, (person, _, _) in get_language(plot.language).words.pronouns.items() if person == 3}
    told = (mention for event in events for mention in within(event, plot.mentions))
    pronoun = next(x for x in told if plot.text[x.start : x.end].lower() in third_person)
    before, word = _words_of(plot, Span(pronoun.start - QUOTED, pronoun.start)), plot.text[pronoun.start : pronoun.end]
    meant = second.id if pronoun.character == lead.id else lead.id
    yield _entry("a mention in a main event", "passage", words=f"{before} [{word}]", mention=meant)
    speech = next((spoken[x] for event in events if (x := index_at(event.start, spoken)) is not None), None)
    if speech:
        speaker = second.id if speech.speaker == lead.id else lead.id
        yield _entry("the speaker of a main event", "passage", words=_opening(plot, speech), speaker=speaker)
    if longest := max(spoken, key=lambda x: (x != speech, x.end - x.start), default=None):
        ending = _words_of(plot, Span(longest.end - QUOTED, longest.end))
        yield _entry("a tale and its teller", "passage", words=_opening(plot, longest), until=ending, teller=second.id)
    main = _opening(plot, events[0])
    yield _entry("who is present", "passage", words=main, present=[others[0].id], absent=[lead.id])
    yield _entry("a place", "scene", passage=main, place="the old mill")
    yield _entry("a relation", "relation", a=lead.id, b=second.id, kind="enemy")
    inside = (x for x in events if (n := index_at(x.start, plot.scenes)) and x.start > plot.scenes[n].start + QUOTED)
    later = _opening(plot, next(inside))
    move = _entry("", "boundary", passage=later, drop=True).lines + _entry("", "boundary", passage=later).lines
    yield SampleCorrection("move a scene's boundary", "scenes", move)


def graph_edits(plot: Plot) -> Iterator[SampleCorrection]:
    """Of the events and links, for a plot with at least four events."""
    first, second, third, fourth = (_opening(plot, event) for event in sorted(_main_first(plot)[:4], key=_start))
    name = plot.characters[0].name
    yield _entry("reword an event", "event", find=first, text=f"{name} heard the news.")
    yield _entry("draw a link", "link", cause=second, effect=third)
    yield _entry("drop an event", "event", find=fourth, drop=True)
    middle = len(plot.text) // 2
    yield _entry("add an event", "event", passage=_words_of(plot, Span(middle, middle + QUOTED)), text=f"{name} left.")
    yield _entry("reword one more", "event", find=second, text=f"{name} told the truth.")


def _main_first(plot: Plot) -> Sequence[Span]:
    def span(event: Event) -> Span:
        return Span(event.start or 0, event.end or 0)

    return [span(event) for event in sorted(plot.events, key=lambda event: -event.importance)]


def _start(span: Span) -> int:
    return span.start


def _opening(plot: Plot, span: Span) -> str:
    words = plot.text[span.start : min(span.end, span.start + QUOTED)].split()
    return " ".join(words if span.end <= span.start + QUOTED else words[:-1])


def _words_of(plot: Plot, span: Span) -> str:
    """Less any word that the span cuts."""
    words = plot.text[max(span.start, 0) : span.end].split()[1:]
    is_cut = plot.text[span.end - 1 : span.end + 1].isalnum()
    return " ".join(words[:-1] if is_cut else words).replace("[", "").replace("]", "")


def _of_character(what: str, key: str, **values: object) -> SampleCorrection:
    return SampleCorrection(what, "cast", tomlkit.dumps({key: values}))


def _entry(what: str, table: str, **values: object) -> SampleCorrection:
    return SampleCorrection(what, KINDS.get(table, "graph"), tomlkit.dumps({table: [values]}))
