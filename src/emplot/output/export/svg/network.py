"""The character network of the whole book."""

from cmath import phase
from collections.abc import Mapping, Sequence
from math import degrees, sqrt
from typing import NamedTuple

from emplot.model.plot import Plot
from emplot.output.export.svg.canvas import MUTED, WIDTH, canvas, shortened
from emplot.output.export.xml import Element, add, document
from emplot.output.network_layout import drawn_characters, positions, shared_scenes
from emplot.output.palette import PAGE, character_colour
from emplot.output.relations import Pair, by_pair, label_from

_SIDE, _TOP, _BOTTOM = 100, 100, 60
_ALONG = (0.5, 0.62, 0.38, 0.72, 0.28)  # Where on its line an edge's name may stand, the best first.
_CLEARANCE = 22  # Pixels that a line or a name keeps from the middle of a circle.
_BENDS = (0, 34, -34, 64, -64)  # Pixels by which a line's control point may lie beside its middle, the best first.


class _Curve(NamedTuple):
    """A quadratic Bézier curve. A point is x + yj."""

    start: complex
    control: complex
    end: complex

    def at(self, t: float) -> complex:
        return (1 - t) ** 2 * self.start + 2 * t * (1 - t) * self.control + t**2 * self.end

    def angle_at(self, t: float) -> float:
        return degrees(phase((1 - t) * (self.control - self.start) + t * (self.end - self.control)))


def network_svg(plot: Plot, count: int) -> str:
    cast = drawn_characters(plot, count)
    height = min(720, 300 + 24 * len(cast))
    caption = "A thicker line means more scenes together, and a larger circle a more central character."
    caption += " A blue line is a relation, dashed if the two share no scene." * bool(plot.relations)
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


def _relations(sheet: Element, plot: Plot, places: Mapping[str, tuple[float, float]], meeting: set[Pair]) -> None:
    """Each name lies along its line, where it is furthest from the circles and from the names before it."""
    colour, points = PAGE["accent"].light, {who: complex(*place) for who, place in places.items()}
    taken = [spot for point in points.values() for spot in (point, point + _CLEARANCE * 1j)]
    names = []
    for pair, own in by_pair(plot.relations).items():
        if places.keys() >= set(pair):
            left, right = sorted(pair, key=places.__getitem__)
            curve = _curve(points[left], points[right], [point for who, point in points.items() if who not in pair])
            line = "M{}Q{} {}".format(*map(_spelled, (curve.start, curve.control, curve.end)))
            dashes = None if pair in meeting else "4 3"
            add(sheet, "path", d=line, fill="none", stroke=colour, stroke_width=1.4, stroke_dasharray=dashes)
            rooms = {share: _room([curve.at(share)], taken, 2 * _CLEARANCE) for share in _ALONG}
            share = max(rooms, key=rooms.__getitem__)
            taken.append(curve.at(share))
            turned = f"translate({_spelled(curve.at(share))}) rotate({curve.angle_at(share):.1f})"
            names.append((label_from(left, own), turned))
    for name, turned in names:
        _haloed(sheet, name, transform=turned, y=-5, text_anchor="middle", font_size=10.5, fill=colour)


def _curve(start: complex, end: complex, others: Sequence[complex]) -> _Curve:
    """A line through another character's circle would seem to be theirs, so it bends round."""
    sideways = (end - start) * -1j / (abs(end - start) or 1)
    curves = [_Curve(start, (start + end) / 2 + bend * sideways, end) for bend in _BENDS]
    return max(curves, key=lambda curve: _room([curve.at(step / 40) for step in range(40)], others, _CLEARANCE))


def _room(points: Sequence[complex], others: Sequence[complex], enough: float) -> float:
    return min([enough, *(abs(point - other) for point in points for other in others)])


def _spelled(point: complex) -> str:
    return f"{point.real:.1f} {point.imag:.1f}"


def _haloed(sheet: Element, text: str, **look: object) -> None:
    """The halo is a copy underneath, since office programs ignore `paint-order`."""
    add(sheet, "text", text, **look, stroke="white", stroke_width=3, stroke_linejoin="round")
    add(sheet, "text", text, **look)
