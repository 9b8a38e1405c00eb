"""The colours of the report and the exports, after Okabe and Ito's set for colour-blind readers.

No chart relies on colour alone: a character's line carries its name, and each STAC class has a shape or a label.
"""

from typing import NamedTuple


class Colour(NamedTuple):
    light: str
    dark: str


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


def character_colour(rank: int) -> Colour:
    return CAST[rank] if rank < len(CAST) else MINOR
