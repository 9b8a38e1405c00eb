"""The character network of the whole book."""

from collections.abc import Mapping
from math import atan2, degrees, dist, sqrt

from emplot.model.plot import Plot
from emplot.output.export.svg.canvas import MUTED, WIDTH, canvas, shortened
from emplot.output.export.xml import Element, add, document
from emplot.output.network_layout import drawn_characters, positions, shared_scenes
from emplot.output.palette import PAGE, character_colour
from emplot.output.relations import by_pair, label_from

_SIDE, _TOP, _BOTTOM = 100, 100, 60
_ALONG = (0.5, 0.62, 0.38, 0.72, 0.28)  # Where on its line an edge's name may stand, the best first.
_CLEARANCE = 22  # Pixels between the middle of a name and any circle's or other name's.

Point = tuple[float, float]


def network_svg(plot: Plot, count: int) -> str:
    cast = drawn_characters(plot, count)
    height = min(720, 300 + 24 * len(cast))
    caption = "A thicker line means more scenes together, and a larger circle a more central character."
    caption += " A blue line is a relation, dashed if the two never meet." * bool(plot.relations)
    sheet = canvas(plot.title, caption, height)
    places = {
        who: (round(_SIDE + x * (WIDTH - 2 * _SIDE), 1), round(_TOP + y * (height - _TOP - _BOTTOM), 1))
        for who, (x, y) in positions(plot, cast).items()
    }
    shared = shared_scenes(plot, cast)
    for (a, b), scenes in sorted(shared.items()):
        share = scenes / max(shared.values())
        ends = dict(zip(("x1", "y1", "x2", "y2"), (*places[a], *places[b]), strict=True))
        add(
            sheet,
            "line",
            **ends,
            stroke=MUTED,
            stroke_width=f"{0.6 + 5 * share:.1f}",
            opacity=f"{0.12 + share / 2:.2f}",
        )
    _relations(sheet, plot, places, set(shared))
    highest = max((who.centrality for who in plot.characters), default=0) or 1
    drawn = [(rank, who) for rank, who in enumerate(plot.characters) if who.id in places]
    for rank, who in drawn:
        (x, y), radius = places[who.id], round(4 + 13 * sqrt(max(who.centrality, 0) / highest) ** 3, 1)
        add(sheet, "circle", cx=x, cy=y, r=radius, fill=character_colour(rank).light, stroke="white", stroke_width=2)
        label = {"x": x, "y": round(y + radius + 14, 1), "text_anchor": "middle"}
        _haloed(sheet, shortened(who.name, 26), **label)
    return document(sheet)


def _relations(sheet: Element, plot: Plot, places: Mapping[str, Point], meeting: set[tuple[str, str]]) -> None:
    """Each name lies along its line, where it is furthest from the circles and from the names before it."""
    colour = PAGE["accent"].light
    pairs = {pair: own for pair, own in by_pair(plot.relations).items() if places.keys() >= set(pair)}
    for a, b in pairs:
        dashes = None if (a, b) in meeting else "4 3"
        line = "M{} {}L{} {}".format(*places[a], *places[b])
        add(sheet, "path", d=line, stroke=colour, stroke_width=1.4, stroke_dasharray=dashes)
    taken = [spot for x, y in places.values() for spot in ((x, y), (x, y + _CLEARANCE))]
    for pair, own in pairs.items():
        left, right = sorted(pair, key=places.__getitem__)
        (x1, y1), (x2, y2) = places[left], places[right]
        spots = [(x1 + share * (x2 - x1), y1 + share * (y2 - y1)) for share in _ALONG]
        x, y = max(spots, key=lambda spot: min(2 * _CLEARANCE, *(dist(spot, other) for other in taken)))
        taken.append((x, y))
        turned = f"translate({x:.1f} {y:.1f}) rotate({degrees(atan2(y2 - y1, x2 - x1)):.1f})"
        _haloed(sheet, label_from(left, own), transform=turned, y=-5, text_anchor="middle", font_size=10.5, fill=colour)


def _haloed(sheet: Element, text: str, **look: object) -> None:
    """The halo is a copy underneath, since office programs ignore `paint-order`."""
    add(sheet, "text", text, **look, stroke="white", stroke_width=3, stroke_linejoin="round")
    add(sheet, "text", text, **look)
