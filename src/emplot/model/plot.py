"""The result of analysing one book. Its fields are those of plot.json."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from emplot.model.causal import DroppedEvent, Episode, Event, Link, PrunedLink, Summary
from emplot.model.story import Action, Character, Doubt, Mention, Place, Relation, Scene, SceneWords, Speech, Telling
from emplot.model.text import Chapter, LanguageCode, Page, Span

SettingValue = str | int | float | bool | None


@dataclass(frozen=True, slots=True)
class Provenance:
    """What a `Plot` was made from. It holds no time and no path, so that a rerun gives the same bytes.

    Attributes:
        source_sha256: The hash of the book's file.
        emplot: The version of emplot.
        models: The versions of the pretrained models.
        settings: The `Settings` of the analysis. A file is recorded by the hash of its content.
    """

    source_sha256: str = ""
    emplot: str = ""
    models: Mapping[str, str] = field(default_factory=dict)
    settings: Mapping[str, SettingValue] = field(default_factory=dict)


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Plot:
    """The analysis of one book: its text, cast, scenes and causal graph. `analyze` and `load` return one.

    Every `start` and `end` is an offset into `text`. Characters, places and events are referred to by their `id`, and
    scenes by their index. In a notebook, a `Plot` shows its report.

    Attributes:
        title, author, language, text: The book as emplot read it.
        provenance: The source, versions and settings that gave this result.
        chapters, pages: Those of the source, where it has them.
        characters: The cast, most central first.
        mentions: The names, descriptions and pronouns that refer to characters.
        speech: Direct, indirect, reported and free indirect speech.
        tellings: Who tells each stretch, and at which narrative level.
        doubts: Questions about the cast, the one most worth checking first.
        scenes: They cover the text in order, and form the temporal graph of Konle and Jannidis (2022).
        places: Where scenes are set.
        flashbacks: The passages that tell of an earlier time, in order and without overlap.
        relations: Lasting ties between two characters.
        actions: Subject-verb-object triples from the narration.
        events, links: The causal graph, after Li, Pan and Pi (2025). Events are in the order told.
        episodes: Groups of events.
        summaries: A language model's summaries of the chapters.
        pruned, dropped: The links and events that were proposed and are not in the graph.
        words: The word counts of each scene.
        warnings: What the analysis could not do.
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
