"""Characters through the scenes, over the scene measures. Nothing is smoothed: each scene shows its own value."""

from collections.abc import Callable
from itertools import groupby
from operator import attrgetter
from statistics import fmean

from emplot.model.plot import Plot
from emplot.model.text import Span
from emplot.output.export.svg.canvas import MARGIN, MUTED, RULE, WIDTH, canvas, shortened
from emplot.output.export.xml import Element, add, document
from emplot.output.glossary import Track, tracks
from emplot.output.network_layout import drawn_characters
from emplot.output.palette import CAST, FLASHBACK, MINOR, character_colour
from emplot.output.tellers import drawn_tellings, teller_name

STORYLINES = 12
_LEFT, _TOP, _ROW, _TRACK, _BAND = 170, 96, 22, 66, 38
_LETTER = 6.4  # The mean width of a letter at this size.
_THINNEST_BAR = 2  # So that a short letter in a long book still shows.
_FEWEST_LETTERS = 7  # A name cut shorter than this says nothing.

Scale = Callable[[int], float]


def storyline_svg(plot: Plot, count: int) -> str:
    cast, measures = drawn_characters(plot, count), tracks(plot)
    levels = sorted({telling.level for telling in drawn_tellings(plot)})
    bands = {heading: bars for heading, bars in _bands(plot).items() if bars}
    above = len(levels) + len(bands) + ("Place" in bands)  # The names of places take a row of their own.
    below = _TOP + _ROW * (above + len(cast)) + 14
    sheet = canvas(
        plot.title,
        f"Who {'tells, and who ' if levels else ''}is present in which scene, from the first word to the last.",
        below + _TRACK * len(measures) + 16,
    )

    def x(offset: int) -> float:
        return round(_LEFT + offset / max(len(plot.text), 1) * (WIDTH - _LEFT - MARGIN), 2)

    _axis(sheet, plot, x, below - 14)
    _tellers(sheet, plot, levels, x)
    for row, (heading, bars) in enumerate(bands.items(), len(levels)):
        add(sheet, "text", heading, x=_LEFT - 10, y=_TOP + _ROW * row + 14, text_anchor="end", fill=MUTED)
        for span, name, colour in bars:
            _bar(sheet, span, x, _TOP + _ROW * row, "", name or heading, colour)
        _names_below(sheet, [(span, name) for span, name, _ in bars if name], x, _TOP + _ROW * (row + 1))
    drawn = [(rank, who) for rank, who in enumerate(plot.characters) if who.id in cast]
    for row, (rank, who) in enumerate(drawn, above):
        y, colour = _TOP + _ROW * (row + 0.5), character_colour(rank).light
        scenes = [scene for scene in plot.scenes if who.id in scene.present]
        add(sheet, "text", shortened(who.name, 22), x=_LEFT - 10, y=y + 4, text_anchor="end")
        add(sheet, "path", d=f"M{x(scenes[0].start)} {y}H{x(scenes[-1].end)}", stroke=colour, opacity=0.4)
        add(sheet, "path", d="".join(f"M{x(s.start)} {y}H{x(s.end)}" for s in scenes), stroke=colour, stroke_width=9)
    for place, track in enumerate(measures):
        _track(sheet, plot, track, x, below + _TRACK * place)
    return document(sheet)


def _axis(sheet: Element, plot: Plot, x: Scale, bottom: float) -> None:
    """Chapters, or scenes in a book without. A label that would run into the one before it is left out."""
    chapters = [(chapter.start, shortened(chapter.title, 14)) for chapter in plot.chapters]
    ticks = chapters if len(chapters) > 1 else [(scene.start, str(n)) for n, scene in enumerate(plot.scenes, 1)]
    add(
        sheet,
        "text",
        "Chapter" if len(chapters) > 1 else "Scene",
        x=_LEFT - 10,
        y=_TOP - 8,
        text_anchor="end",
        fill=MUTED,
    )
    free = 0.0
    for start, label in ticks:
        if free <= x(start) <= WIDTH - _LETTER * len(label):
            add(sheet, "path", d=f"M{x(start)} {_TOP - 18}V{bottom}", stroke=RULE)
            add(sheet, "text", label, x=x(start) + 4, y=_TOP - 8, fill=MUTED, font_size=11)
            free = x(start) + _LETTER * len(label) + 12


def _tellers(sheet: Element, plot: Plot, levels: list[int], x: Scale) -> None:
    """A row for each level, so that an inner telling hangs under the one that holds it."""
    tops = {level: _TOP + _ROW * row for row, level in enumerate(levels)}
    colours = {who.id: character_colour(rank).light for rank, who in enumerate(plot.characters)}
    for level, top in tops.items():
        heading = "Teller" if level == 1 else f"Level {level}"
        add(sheet, "text", heading, x=_LEFT - 10, y=top + 14, text_anchor="end", fill=MUTED)
    for telling in drawn_tellings(plot):
        name, colour = teller_name(plot, telling), colours.get(telling.teller or "")
        _bar(sheet, telling, x, tops[telling.level], name, f"Told by {name}", colour)


def _bands(plot: Plot) -> dict[str, list[tuple[Span, str, str]]]:
    """Under each band's heading, the span, name and colour of its bars. Neighbours in one place share a bar."""
    names = {place.id: place.name for place in plot.places}
    stays = [(place, list(scenes)) for place, scenes in groupby(plot.scenes, attrgetter("place")) if place]
    pixel = len(plot.text) / (WIDTH - _LEFT - MARGIN)
    return {
        # A novel has hundreds of single clauses, which would fill the row.
        "Flashback": [(x, "", FLASHBACK.light) for x in plot.flashbacks if x.end - x.start >= _THINNEST_BAR * pixel],
        "Place": [(Span(scenes[0].start, scenes[-1].end), names[place], MINOR.light) for place, scenes in stays],
    }


def _bar(sheet: Element, span: Span, x: Scale, top: float, name: str, title: str, colour: str | None) -> None:
    """The name is written where it fits. Without a colour, the bar is a dashed outline."""
    left = x(span.start)
    width = round(max(x(span.end) - left - 1.5, _THINNEST_BAR), 2)
    bar = add(sheet, "g")
    add(bar, "title", title)
    frame = {"x": left, "y": top + 1, "width": width, "height": _ROW - 4, "rx": 2}
    add(bar, "rect", **frame, fill="white")  # Or the chapters' lines would show through the tint.
    if colour:
        add(bar, "rect", **frame, fill=colour, fill_opacity=0.24, stroke=colour)
    else:
        add(bar, "rect", **frame, fill="none", stroke=MUTED, stroke_dasharray="2 2")
    letters = int((width - 6) / _LETTER)
    if name and letters >= min(len(name), _FEWEST_LETTERS):
        middle = round(left + width / 2, 2)
        add(bar, "text", shortened(name, letters), x=middle, y=top + 14, text_anchor="middle", font_size=11)


def _names_below(sheet: Element, bars: list[tuple[Span, str]], x: Scale, top: float) -> None:
    """The longest bars choose first. A name that would run into another is left out."""
    taken: list[tuple[float, float]] = []
    for span, name in sorted(bars, key=lambda bar: bar[0].start - bar[0].end):
        text, middle = shortened(name, 22), round((x(span.start) + x(span.end)) / 2, 2)
        half = _LETTER * len(text) / 2
        centre = round(min(max(middle, _LEFT + half), WIDTH - MARGIN - half), 2)
        if all(abs(centre - other) >= half + reach for other, reach in taken):
            taken.append((centre, half))
            add(sheet, "path", d=f"M{middle} {top - 12}V{top + 1}", stroke=MUTED)
            add(sheet, "text", text, x=centre, y=top + 12, text_anchor="middle", font_size=11)


def _track(sheet: Element, plot: Plot, track: Track, x: Scale, top: float) -> None:
    add(sheet, "text", track.label, x=_LEFT - 10, y=top + 12, text_anchor="end", font_weight="bold")
    add(sheet, "text", track.meaning, x=_LEFT, y=top + 12, fill=MUTED, font_size=11)
    known = [(scene, value) for scene, value in zip(plot.scenes, track.values, strict=True) if value is not None]
    if not known:
        add(sheet, "text", "not measured", x=_LEFT, y=top + 40, fill=MUTED, font_style="italic")
        return
    values = [value for _, value in known]
    base = fmean(values) if track.signed else 0.0
    low, high = min(base, *values), max(base, *values)

    def y(value: float) -> float:
        return round(top + 20 + _BAND * (1 - (value - low) / (high - low or 1)), 2)

    for colour, above in ((CAST[0], True), (CAST[1], False)):
        side = [(scene, value) for scene, value in known if (value >= base) == above]
        bars = "".join(f"M{x(s.start)} {y(base)}V{y(value)}H{x(s.end)}V{y(base)}Z" for s, value in side)
        if bars:
            add(sheet, "path", d=bars, fill=colour.light, opacity=0.7)
    add(sheet, "path", d=f"M{_LEFT} {y(base)}H{WIDTH - MARGIN}", stroke=MUTED, stroke_width=0.5)
    for value, nudge in {high: 7, low: 0}.items():
        add(
            sheet, "text", f"{value:.2f}", x=_LEFT - 10, y=y(value) + nudge, text_anchor="end", fill=MUTED, font_size=10
        )
