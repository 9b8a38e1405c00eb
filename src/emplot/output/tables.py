"""A plot as flat tables. A row that points into the text carries its offsets, chapter and page."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import astuple, dataclass, fields
from typing import TYPE_CHECKING, Literal

from emplot.model.arguments import checked
from emplot.model.causal import ExpertIndex
from emplot.model.plot import Plot
from emplot.model.story import Action
from emplot.model.text import place_of
from emplot.output.citation import chapter_at, page_at, passage
from emplot.output.glossary import tracks
from emplot.output.network_layout import shared_scenes
from emplot.output.wordless import has_wording

if TYPE_CHECKING:
    import pandas

TableName = Literal[
    "scenes", "characters", "actions", "events", "links", "edges", "mentions", "speech", "tellings", "pruned"
]
Cell = str | int | float | bool | None

OPENING_WORDS = 12  # Enough to find a scene in the book.
_PLACE = ("start", "end", "chapter", "page")


@dataclass(frozen=True, slots=True)
class Table:
    columns: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]


def table_of(plot: Plot, name: TableName) -> Table:
    header, *rows = TABLES[name](plot)
    if "scene" in header:  # `scene` counts from 0, as plot.json does, and `scene_number` from 1, as the report does.
        after = header.index("scene") + 1
        header = (*header[:after], "scene_number", *header[after:])
        rows = [(*row[:after], _counted_from_one(row[after - 1]), *row[after:]) for row in rows]
    return Table(tuple(map(str, header)), tuple(rows))


@checked
def to_dataframe(plot: Plot, table: TableName) -> "pandas.DataFrame":
    """One of a plot's tables for pandas, with the columns of `emplot export --to csv`."""
    import pandas

    made = table_of(plot, table)
    return pandas.DataFrame(list(made.rows), columns=list(made.columns))


# Each of these yields its header, then its rows.
Rows = Iterator[tuple[Cell, ...]]


def _scenes(plot: Plot) -> Rows:
    measures, worded = tracks(plot), has_wording(plot)
    yield ("scene", *_PLACE, "words", "present", *(track.name for track in measures), "opening")
    for place, scene in enumerate(plot.scenes):
        words = plot.text[scene.start : scene.end].split()
        yield (
            place,
            *_place(plot, scene.start, scene.end),
            len(words) if worded else None,
            _listed(scene.present),
            *(track.values[place] for track in measures),
            " ".join(words[:OPENING_WORDS]),
        )


def _characters(plot: Plot) -> Rows:
    own = ("gender", "narrator", "role", "polarity", "centrality", "teneto_closeness", "valence", "arousal")
    scenes = Counter(who for scene in plot.scenes for who in scene.present)
    mentions = Counter(mention.character for mention in plot.mentions)
    first = {mention.character: mention.start for mention in reversed(plot.mentions)}
    yield ("id", "name", "aliases", *own, "scenes", "mentions", "first_mention", "chapter", "page")
    for who in plot.characters:
        start = first.get(who.id)
        counts = (scenes[who.id], mentions[who.id], start, chapter_at(plot, start), page_at(plot, start))
        yield (who.id, who.name, _listed(who.aliases), *_fields(who, own), *counts)


def _actions(plot: Plot) -> Rows:
    own = [field.name for field in fields(Action) if field.name not in _PLACE]
    yield (*own, *_PLACE, "passage")
    for action in plot.actions:
        yield (*_fields(action, own), *_quoted(plot, action.start, action.end))


def _events(plot: Plot) -> Rows:
    own = ("id", "text", "scene", "agent", "stac", "importance", "decision", "origin")
    episodes = {event: (episode.id, episode.title) for episode in plot.episodes for event in episode.events}
    marks = ("turning", "quoted")
    features = [feature.name for feature in fields(ExpertIndex)]
    yield (*own, "episode", "episode_title", *features, *_PLACE, "passage", *marks)
    for event in plot.events:
        episode = episodes.get(event.id, (None, None))
        cited = _quoted(plot, event.start, event.end)
        yield (*_fields(event, own), *episode, *astuple(event.index), *cited, *_fields(event, marks))


def _links(plot: Plot) -> Rows:
    return _between_events(plot, plot.links, ("kind", "score", "reason", "step", "origin"))


def _pruned(plot: Plot) -> Rows:
    return _between_events(plot, plot.pruned, ("step", "pruned_by", "reason"))


def _between_events(plot: Plot, links: Iterable[object], own: tuple[str, ...]) -> Rows:
    ends = ("cause", "effect")
    about = {e.id: (e.text, chapter_at(plot, e.start), page_at(plot, e.start)) for e in plot.events}
    yield (*ends, *own, *(f"{end}_{column}" for end in ends for column in ("text", "chapter", "page")))
    for link in links:
        yield (*_fields(link, ends + own), *(c for end in ends for c in about.get(getattr(link, end), (None,) * 3)))


def _edges(plot: Plot) -> Rows:
    """The edge list that DraCor offers for a play, and that Gephi imports."""
    yield ("Source", "Type", "Target", "Weight")
    for (a, b), count in sorted(shared_scenes(plot, [who.id for who in plot.characters]).items()):
        yield (a, "Undirected", b, count)


def _mentions(plot: Plot) -> Rows:
    yield ("character", "kind", "certainty", "scene", *_PLACE, "passage")
    for m in plot.mentions:
        yield (m.character, m.kind, m.certainty, place_of(m.start, plot.scenes), *_quoted(plot, m.start, m.end))


def _speech(plot: Plot) -> Rows:
    own = ("kind", "speaker", "speaker_certainty", "addressee", "addressee_certainty")
    yield (*own, "scene", *_PLACE, "passage")
    for s in plot.speech:
        yield (*_fields(s, own), place_of(s.start, plot.scenes), *_quoted(plot, s.start, s.end))


def _tellings(plot: Plot) -> Rows:
    worded = has_wording(plot)
    yield ("level", "teller", "scene", *_PLACE, "words", "opening")
    for telling in plot.tellings:
        words = plot.text[telling.start : telling.end].split()
        yield (
            telling.level,
            telling.teller,
            place_of(telling.start, plot.scenes),
            *_place(plot, telling.start, telling.end),
            len(words) if worded else None,
            " ".join(words[:OPENING_WORDS]),
        )


def _fields(item: object, names: Iterable[str]) -> list[Cell]:
    return [getattr(item, name) for name in names]


def _counted_from_one(place: Cell) -> Cell:
    return place + 1 if isinstance(place, int) else None


def _listed(items: Iterable[str]) -> str:
    return "; ".join(items)


def _place(plot: Plot, start: int | None, end: int | None) -> tuple[Cell, ...]:
    return start, end, chapter_at(plot, start), page_at(plot, start)


def _quoted(plot: Plot, start: int | None, end: int | None) -> tuple[Cell, ...]:
    return *_place(plot, start, end), passage(plot, start, end)


TABLES: dict[TableName, Callable[[Plot], Rows]] = {
    "scenes": _scenes,
    "characters": _characters,
    "actions": _actions,
    "events": _events,
    "links": _links,
    "edges": _edges,
    "mentions": _mentions,
    "speech": _speech,
    "tellings": _tellings,
    "pruned": _pruned,
}
