"""A plot as flat tables. A row that points into the text carries its offsets, chapter and page."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import astuple, dataclass, fields
from typing import TYPE_CHECKING, Literal

from emplot.model.arguments import checked
from emplot.model.causal import ExpertIndex
from emplot.model.plot import Plot
from emplot.model.story import Action
from emplot.model.text import Span, index_at
from emplot.network.graphs import meetings
from emplot.output.added_kinds import with_distinct_kinds
from emplot.output.chronology import flashback_share, is_in_flashback
from emplot.output.citation import chapter_at, format_spans, page_at, passage
from emplot.output.event_text import marked_text
from emplot.output.glossary import tracks
from emplot.output.network_layout import shared_scenes

if TYPE_CHECKING:
    import pandas

TableName = Literal[
    "scenes",
    "characters",
    "actions",
    "events",
    "links",
    "edges",
    "mentions",
    "speech",
    "tellings",
    "pruned",
    "places",
    "flashbacks",
    "relations",
    "pairs",
    "summaries",
]
Cell = str | int | float | bool | None

OPENING_WORDS = 12  # Enough to find a scene in the book.
_LOCATION = ("start", "end", "chapter", "page")


@dataclass(frozen=True, slots=True)
class Table:
    """One of a plot's tables: the names of its columns, and its rows."""

    columns: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]


def table_of(plot: Plot, name: TableName) -> Table:
    """Build one of the plot's tables."""
    header, *rows = TABLES[name](with_distinct_kinds(plot))
    if "scene" in header:  # `scene` counts from 0, as plot.json does, and `scene_number` from 1, as the report does.
        after = header.index("scene") + 1
        header = (*header[:after], "scene_number", *header[after:])
        rows = [(*row[:after], _counted_from_one(row[after - 1]), *row[after:]) for row in rows]
    return Table(tuple(map(str, header)), tuple(rows))


@checked
def to_dataframe(plot: Plot, table: TableName) -> "pandas.DataFrame":
    """Return one of a plot's tables as a pandas DataFrame, with the columns of `emplot export --to csv`.

    Args:
        plot: The analysed book.
        table: What a row is: "scenes", "characters", "actions", "events", "links", "pruned", "mentions", "speech",
            "tellings", "places", "flashbacks", "relations" or "summaries". "pairs" has two characters in one scene,
            and "edges" two characters in the whole book.

    Returns:
        The table. A row that points into the text has `start`, `end`, `chapter` and `page`. `scene` counts from 0,
        and `scene_number` from 1.
    """
    import pandas

    made = table_of(plot, table)
    return pandas.DataFrame(list(made.rows), columns=list(made.columns))


# Each of these yields its header, then its rows.
CellRows = Iterator[tuple[Cell, ...]]


def _scenes(plot: Plot) -> CellRows:
    measures, names = tracks(plot), {place.id: place.name for place in plot.places}
    setting = ("place", "place_name", "time", "gap", "flashback")
    yield ("scene", *_LOCATION, "words", "present", *(track.name for track in measures), "opening", *setting)
    for number, scene in enumerate(plot.scenes):
        words, opening = _length_and_opening(plot, scene)
        yield (
            number,
            *_location(plot, scene.start, scene.end),
            words,
            _listed(scene.present),
            *(track.values[number] for track in measures),
            opening,
            *(scene.place, names.get(scene.place or ""), scene.time, scene.gap, flashback_share(plot, scene)),
        )


def _characters(plot: Plot) -> CellRows:
    own = ("gender", "narrator", "role", "polarity", "centrality", "teneto_closeness", "valence", "arousal")
    scenes = Counter(who for scene in plot.scenes for who in scene.present)
    mentions = Counter(mention.character for mention in plot.mentions)
    first = {mention.character: mention.start for mention in reversed(plot.mentions)}
    yield ("id", "name", "aliases", *own, "scenes", "mentions", "first_mention", "chapter", "page")
    for who in plot.characters:
        start = first.get(who.id)
        counts = (scenes[who.id], mentions[who.id], start, chapter_at(plot, start), page_at(plot, start))
        yield (who.id, who.name, _listed(who.aliases), *_fields(who, own), *counts)


def _actions(plot: Plot) -> CellRows:
    own = [field.name for field in fields(Action) if field.name not in _LOCATION]
    yield (*own, *_LOCATION, "passage")
    for action in plot.actions:
        yield (*_fields(action, own), *_location_and_passage(plot, action.start, action.end))


def _events(plot: Plot) -> CellRows:
    own = ("id", "text", "scene", "agent", "stac", "importance", "decision", "origin")
    episodes = {event: (episode.id, episode.title) for episode in plot.episodes for event in episode.events}
    marks = ("turning", "quoted", "order", "inferred", "statement", "not_chosen")
    features = [feature.name for feature in fields(ExpertIndex)]
    yield (*own, "episode", "episode_title", *features, *_LOCATION, "passage", *marks, "flashback", "retold")
    for event in plot.events:
        episode = episodes.get(event.id, (None, None))
        cited = _location_and_passage(plot, event.start, event.end)
        more = (*_fields(event, marks), is_in_flashback(plot, event), format_spans(event.retold))
        yield (*_fields(event, own), *episode, *astuple(event.index), *cited, *more)


def _links(plot: Plot) -> CellRows:
    return _between_events(plot, plot.links, ("kind", "score", "reason", "step", "origin"))


def _pruned(plot: Plot) -> CellRows:
    return _between_events(plot, plot.pruned, ("step", "pruned_by", "reason"))


def _between_events(plot: Plot, links: Iterable[object], own: tuple[str, ...]) -> CellRows:
    ends = ("cause", "effect")
    about = {e.id: (marked_text(e), chapter_at(plot, e.start), page_at(plot, e.start)) for e in plot.events}
    yield (*ends, *own, *(f"{end}_{column}" for end in ends for column in ("text", "chapter", "page")))
    for link in links:
        yield (*_fields(link, ends + own), *(c for end in ends for c in about.get(getattr(link, end), (None,) * 3)))


def _edges(plot: Plot) -> CellRows:
    """The edge list that DraCor offers for a play, and that Gephi imports."""
    yield ("Source", "Type", "Target", "Weight")
    for (a, b), count in sorted(shared_scenes(plot, [who.id for who in plot.characters]).items()):
        yield (a, "Undirected", b, count)


def _mentions(plot: Plot) -> CellRows:
    yield ("character", "kind", "certainty", "scene", *_LOCATION, "passage")
    for m in plot.mentions:
        yield (
            m.character,
            m.kind,
            m.certainty,
            index_at(m.start, plot.scenes),
            *_location_and_passage(plot, m.start, m.end),
        )


def _speech(plot: Plot) -> CellRows:
    own = ("kind", "speaker", "speaker_certainty", "addressee", "addressee_certainty")
    yield (*own, "scene", *_LOCATION, "passage")
    for s in plot.speech:
        yield (*_fields(s, own), index_at(s.start, plot.scenes), *_location_and_passage(plot, s.start, s.end))


def _tellings(plot: Plot) -> CellRows:
    yield ("level", "teller", "scene", *_LOCATION, "words", "opening")
    for telling in plot.tellings:
        yield (telling.level, telling.teller, *_span_cells(plot, telling))


def _flashbacks(plot: Plot) -> CellRows:
    yield ("scene", *_LOCATION, "words", "opening")
    for flashback in plot.flashbacks:
        yield _span_cells(plot, flashback)


def _places(plot: Plot) -> CellRows:
    yield ("id", "name", "aliases", "scenes", "present", "first_scene_number", "chapter", "page")
    for place in plot.places:
        scenes = {number: scene for number, scene in enumerate(plot.scenes, 1) if scene.place == place.id}
        present = Counter(who for scene in scenes.values() for who in scene.present)
        first = min(scenes, default=None)
        start = scenes[first].start if first else None
        yield (
            *(place.id, place.name, _listed(place.aliases)),
            *(len(scenes), _listed(who for who, _ in present.most_common())),
            *(first, chapter_at(plot, start), page_at(plot, start)),
        )


def _relations(plot: Plot) -> CellRows:
    own = ("a", "kind", "b", "origin")
    yield (*own, *_LOCATION, *(f"evidence_{column}" for column in _LOCATION), "passage")
    for x in plot.relations:
        evidence = (x.evidence.start, x.evidence.end) if x.evidence else (None, None)
        yield (*_fields(x, own), *_location(plot, x.start, x.end), *_location_and_passage(plot, *evidence))


def _pairs(plot: Plot) -> CellRows:
    """Each two who share a scene, and each two who are not `together` there but have a warmth."""
    own = ("talk", "fight", "erotic", "valence", "warmth")
    added = sorted({kind for scene in plot.scenes for kind in scene.kinds})
    yield ("scene", "a", "b", "together", *own, *added, *_LOCATION)
    for number, scene in enumerate(plot.scenes):
        where = _location(plot, scene.start, scene.end)
        apart = [pair for pair in scene.interactions if not set(pair.characters) <= set(scene.present)]
        for pair in (*meetings(scene), *apart):
            scores = (*_fields(pair, own), *map(pair.kinds.get, added))
            yield (number, *pair.characters, pair not in apart, *scores, *where)


def _summaries(plot: Plot) -> CellRows:
    yield (*_LOCATION, "summary", "origin")
    for summary in plot.summaries:
        yield (*_location(plot, summary.start, summary.end), summary.text, "llm")


def _span_cells(plot: Plot, span: Span) -> tuple[Cell, ...]:
    return index_at(span.start, plot.scenes), *_location(plot, span.start, span.end), *_length_and_opening(plot, span)


def _length_and_opening(plot: Plot, span: Span) -> tuple[int | None, str]:
    words = plot.text[span.start : span.end].split()
    return len(words) or None, " ".join(words[:OPENING_WORDS])


def _fields(item: object, names: Iterable[str]) -> list[Cell]:
    return [getattr(item, name) for name in names]


def _counted_from_one(index: Cell) -> Cell:
    return index + 1 if isinstance(index, int) else None


def _listed(items: Iterable[str]) -> str:
    return "; ".join(items)


def _location(plot: Plot, start: int | None, end: int | None) -> tuple[Cell, ...]:
    return start, end, chapter_at(plot, start), page_at(plot, start)


def _location_and_passage(plot: Plot, start: int | None, end: int | None) -> tuple[Cell, ...]:
    return *_location(plot, start, end), passage(plot, start, end)


TABLES: dict[TableName, Callable[[Plot], CellRows]] = {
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
    "places": _places,
    "flashbacks": _flashbacks,
    "relations": _relations,
    "pairs": _pairs,
    "summaries": _summaries,
}
