"""What the page's script needs of a plot. Characters and events are numbered, and long lists are rows, for speed."""

import re
from bisect import bisect_left
from collections.abc import Callable, Mapping
from dataclasses import asdict
from operator import attrgetter
from typing import Any

from emplot.model.causal import Event
from emplot.model.plot import Plot
from emplot.model.text import Span
from emplot.output.chronology import is_in_flashback
from emplot.output.citation import chapter_name
from emplot.output.event_text import marked_text
from emplot.output.glossary import glossary, tracks
from emplot.output.network_layout import drawn_characters, positions
from emplot.output.redaction import has_wording
from emplot.output.report.causal_map import causal_map
from emplot.output.shortening import shortened
from emplot.output.summary import main_events, summary_event_ids, summary_parts
from emplot.output.tellers import drawn_tellings, teller_name

LONGEST_HEADING = 80  # Letters: two lines of the side panel.
ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_START = attrgetter("start")

ReportData = dict[str, Any]
OffsetConverter = Callable[[int], int]


def report_data(plot: Plot, text: str) -> ReportData:
    """The data of the report's script.

    Offsets count in `text`, the book's own, so that a link also holds in a report without the wording.
    """
    at = in_utf16(text)
    cast = {character.id: index for index, character in enumerate(plot.characters)}
    points = positions(plot, drawn_characters(plot))
    return {
        "title": plot.title,
        "text": plot.text if has_wording(plot) else None,
        "length": at(len(plot.text)),
        "glossary": glossary(),
        "chapters": [
            {"start": at(c.start), "end": at(c.end), "title": c.title, "name": chapter_name(plot, index)}
            for index, c in enumerate(plot.chapters)
        ],
        "pages": [{"start": at(page.start), "label": page.label} for page in plot.pages],
        "characters": [_rounded(asdict(who)) | {"position": points.get(who.id)} for who in plot.characters],
        "tracks": [asdict(track) | {"values": list(map(_round, track.values))} for track in tracks(plot)],
        "scenes": _scenes(plot, at, cast),
        "tellings": _tellings(plot, at, cast),
        **_world(plot, at, cast),
        **_rows(plot, at, cast),
        **_causal_graph(plot, at, cast),
        **_summary(plot),
        "map": causal_map(plot),
    }


def in_utf16(text: str) -> OffsetConverter:
    """A function from offsets in code points to offsets in UTF-16, in which JavaScript counts an emoji twice."""
    astral = [found.start() for found in ASTRAL.finditer(text)]
    return lambda offset: offset + bisect_left(astral, offset)


def _scenes(plot: Plot, at: OffsetConverter, cast: Mapping[str, int]) -> list[ReportData]:
    places = {place.id: number for number, place in enumerate(plot.places)}
    return [
        {
            **_offsets(scene, at),
            "setting": places.get(scene.place or ""),
            "time": scene.time,
            "gap": scene.gap,
            "present": sorted(cast[who] for who in scene.present),
            "pairs": [
                (*map(cast.get, pair.characters), *map(_round, (pair.talk, pair.fight, pair.erotic, pair.warmth)))
                for pair in scene.interactions
            ],
        }
        for scene in plot.scenes
    ]


def _tellings(plot: Plot, at: OffsetConverter, cast: Mapping[str, int]) -> list[ReportData]:
    return [
        {
            **_offsets(telling, at),
            "level": telling.level,
            "teller": cast.get(telling.teller or ""),
            "name": teller_name(plot, telling),
        }
        for telling in drawn_tellings(plot)
    ]


def _world(plot: Plot, at: OffsetConverter, cast: Mapping[str, int]) -> ReportData:
    return {
        "places": list(map(asdict, plot.places)),
        "flashbacks": [_offsets(flashback, at) for flashback in plot.flashbacks],
        "relations": [
            asdict(x)
            | _offsets(x, at)
            | {"a": cast[x.a], "b": cast[x.b], "evidence": x.evidence and _offsets(x.evidence, at)}
            for x in plot.relations
        ],
    }


def _offsets(span: Span, at: OffsetConverter) -> ReportData:
    return {"start": at(span.start), "end": at(span.end)}


def _rows(plot: Plot, at: OffsetConverter, cast: Mapping[str, int]) -> ReportData:
    def party(word: str | None, is_character: bool) -> int | str | None:
        return cast.get(word, word) if word and is_character else word

    return {
        "mentions": [
            (at(m.start), at(m.end), cast[m.character], int(m.kind == "pronoun"), m.certainty)
            for m in sorted(plot.mentions, key=_START)
        ],
        "speech": [
            (at(s.start), at(s.end), cast.get(s.speaker or ""))
            for s in sorted(plot.speech, key=_START)
            if s.kind == "direct"
        ],
        "actions": [
            (
                at(a.start),
                at(a.end),
                party(a.subject, a.subject_is_character),
                f"not {a.verb}" if a.negated else a.verb,
                party(a.object, a.object_is_character),
                _round(a.valence),
                _round(a.arousal),
            )
            for a in sorted(plot.actions, key=_START)
        ],
    }


def _causal_graph(plot: Plot, at: OffsetConverter, cast: Mapping[str, int]) -> ReportData:
    events = {event.id: index for index, event in enumerate(plot.events)}
    return {
        "events": [_event(plot, event, at, cast) for event in plot.events],
        "episodes": [asdict(p) | {"events": [events[event] for event in p.events]} for p in plot.episodes if p.events],
        **{
            name: [
                _rounded(asdict(link)) | {"cause": events[link.cause], "effect": events[link.effect]}
                for link in links
                if link.cause in events and link.effect in events
            ]
            for name, links in (("links", plot.links), ("pruned", plot.pruned))
        },
    }


def _event(plot: Plot, event: Event, at: OffsetConverter, cast: Mapping[str, int]) -> ReportData:
    span = {} if event.start is None or event.end is None else _offsets(Span(event.start, event.end), at)
    return {
        **_rounded(asdict(event)),
        **span,
        "text": marked_text(event),
        "short": shortened(marked_text(event), LONGEST_HEADING),
        "agent": cast.get(event.agent or ""),
        "flashback": is_in_flashback(plot, event),
        "retold": [_offsets(passage, at) for passage in event.retold],
    }


def _summary(plot: Plot) -> ReportData:
    indices, parts = {event.id: index for index, event in enumerate(plot.events)}, summary_parts(plot)
    return {
        "main": [indices[event.id] for event in main_events(plot)],
        "parts": [
            {"title": part.title, "summary": part.summary, "events": [indices[event.id] for event in part.events]}
            for part in parts
        ],
        "summarised": sorted(indices[event] for event in summary_event_ids(plot, parts)),
    }


def _round(value: float | None) -> float | None:
    return None if value is None else round(float(value), 4)


def _rounded(record: ReportData) -> ReportData:
    return {key: _round(value) if isinstance(value, float) else value for key, value in record.items()}
