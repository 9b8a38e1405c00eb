"""The colours of the report and the exports, after Okabe and Ito's set for colour-blind readers.

No chart relies on colour alone: a character's line carries its name, and each STAC class has a shape or a label.
"""

from typing import NamedTuple


class Colour(NamedTuple):
    """A CSS colour for each of the two themes."""

    light: str
    dark: str


PAGE = {
    "paper": Colour("#ffffff", "#16181c"),
    "panel": Colour("#f6f4ef", "#1d2025"),
    "ink": Colour("#1d1f24", "#e8e6e1"),
    "muted": Colour("#62656c", "#a0a4ac"),
    "rule": Colour("#e2dfd7", "#33373e"),
    "accent": Colour("#1c5f9b", "#8cc4f5"),
    "marker": Colour("#fce9a8", "#5a4a17"),
}

STAC = {
    "situation": Colour("#2f7fc1", "#6db6f2"),
    "task": Colour("#d99400", "#f2c14e"),
    "action": Colour("#c44a1c", "#f5895e"),
    "consequence": Colour("#00896b", "#3fcba5"),
}
# Pale enough to write on in black.
STAC_FILL = {"situation": "#dfecf7", "task": "#faefd2", "action": "#f8e1d7", "consequence": "#d6efe7"}

# The leading characters, most central first. The rest share MINOR.
CAST = (
    Colour("#1f6fb2", "#6db6f2"),
    Colour("#cf5a1e", "#f5895e"),
    Colour("#00896b", "#3fcba5"),
    Colour("#b85c94", "#e69ac6"),
    Colour("#c48a00", "#f2c14e"),
    Colour("#5b4ba8", "#a99cf0"),
)
MINOR = Colour("#85878c", "#8d929b")
FLASHBACK = Colour("#8a6a3b", "#c9a46a")


def character_colour(rank: int) -> Colour:
    return CAST[rank] if rank < len(CAST) else MINOR


def printed_colours() -> dict[str, str | list[str]]:
    """The light colours by name, for a figure, which is always on white."""
    named = PAGE | STAC | {"minor": MINOR, "flashback": FLASHBACK}
    return {**{name: colour.light for name, colour in named.items()}, "cast": [colour.light for colour in CAST]}


def css_variables() -> str:
    """Every colour, following the system or `data-theme` on screen, and light in print.

    Not by CSS's `light-dark()`, which the Safari of an older Mac lacks.
    """
    named = PAGE | STAC | {f"cast-{rank}": colour for rank, colour in enumerate(CAST)}
    named |= {"cast-minor": MINOR, "flashback": FLASHBACK}
    light, dark = (
        f"color-scheme: {scheme}; " + " ".join(f"--{name}: {getattr(pair, scheme)};" for name, pair in named.items())
        for scheme in Colour._fields
    )
    return (
        f":root {{ {light} }}\n"
        f'@media screen {{ :root[data-theme="dark"] {{ {dark} }} }}\n'
        f"@media screen and (prefers-color-scheme: dark) {{ :root:not([data-theme]) {{ {dark} }} }}\n"
    )
