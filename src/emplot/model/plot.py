"""The result of analysing one book. Its fields are those of plot.json."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from emplot.model.causal import DroppedEvent, Episode, Event, Link, PrunedLink, Summary
from emplot.model.story import Action, Character, Doubt, Mention, Place, Relation, Scene, SceneWords, Speech, Telling
from emplot.model.text import Chapter, LanguageCode, Page, Span

SettingValue = str | int | float | bool | None


@dataclass(frozen=True, slots=True)
class Provenance:
    """What a result was made from. It holds no time and no path, so that a rerun gives the same bytes."""

    source_sha256: str = ""
    emplot: str = ""
    models: Mapping[str, str] = field(default_factory=dict)
    settings: Mapping[str, SettingValue] = field(default_factory=dict)


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Plot:
    """A book's text with its cast, scenes and causal graph. Every span is an offset into `text`.

    `characters` lists the most central first, and `words` has one entry a scene. `flashbacks` are the passages that
    tell of an earlier time, in order and without overlap. `doubts` are what to check first, the most worthwhile first.
    """

    title: str
    author: str | None = None
    language: LanguageCode
    text: str
    provenance: Provenance = field(default_factory=Provenance)
    chapters: tuple[Chapter, ...] = ()
    pages: tuple[Page, ...] = ()
    characters: tuple[Character, ...] = ()
    mentions: tuple[Mention, ...] = ()
    speech: tuple[Speech, ...] = ()
    tellings: tuple[Telling, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    scenes: tuple[Scene, ...] = ()
    places: tuple[Place, ...] = ()
    flashbacks: tuple[Span, ...] = ()
    relations: tuple[Relation, ...] = ()
    actions: tuple[Action, ...] = ()
    events: tuple[Event, ...] = ()
    links: tuple[Link, ...] = ()
    episodes: tuple[Episode, ...] = ()
    summaries: tuple[Summary, ...] = ()
    pruned: tuple[PrunedLink, ...] = ()
    dropped: tuple[DroppedEvent, ...] = ()
    words: tuple[SceneWords, ...] = ()
    warnings: tuple[str, ...] = ()

    def __repr__(self) -> str:
        counts = f"{len(self.characters)} characters, {len(self.scenes)} scenes, {len(self.events)} events"
        return f"<Plot {self.title!r}: {counts}>"
