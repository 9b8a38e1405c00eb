"""The character network of the whole book."""

from math import sqrt

from emplot.model.plot import Plot
from emplot.output.export.svg.canvas import MUTED, WIDTH, canvas, shortened
from emplot.output.export.xml import add, document
from emplot.output.network_layout import drawn_characters, positions, shared_scenes
from emplot.output.palette import character_colour

_SIDE, _TOP, _BOTTOM = 100, 100, 60


def network_svg(plot: Plot, count: int) -> str:
    cast = drawn_characters(plot, count)
    height = min(720, 300 + 24 * len(cast))
    caption = "A thicker line means more scenes together, and a larger circle a more central character."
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
    highest = max((who.centrality for who in plot.characters), default=0) or 1
    drawn = [(rank, who) for rank, who in enumerate(plot.characters) if who.id in places]
    for rank, who in drawn:
        (x, y), radius = places[who.id], round(4 + 13 * sqrt(max(who.centrality, 0) / highest) ** 3, 1)
        add(sheet, "circle", cx=x, cy=y, r=radius, fill=character_colour(rank).light, stroke="white", stroke_width=2)
        label = {"x": x, "y": round(y + radius + 14, 1), "text_anchor": "middle"}
        # A halo of its own, since office programs ignore `paint-order`.
        add(sheet, "text", shortened(who.name, 26), **label, stroke="white", stroke_width=3, stroke_linejoin="round")
        add(sheet, "text", shortened(who.name, 26), **label)
    return document(sheet)
