"""Addresses of passages in a book's report, in the form that report/assets/sharing.js follows after a correction."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

HASHED = 48  # As in sharing.js.


@dataclass(frozen=True, slots=True)
class PassageAddress:
    """A passage as a browser counts it, in UTF-16 units, with the text's length and a hash of the words there."""

    start: int
    end: int
    length: int
    words: str

    def address(self, scene: int | None = None, *, with_text: bool) -> str:
        """The URL fragment for the scene there, or else for the passage. Without the text, it has no hash of it."""
        at = f"{self.start}-{self.end}-{self.length}" + (f"-{self.words}" if with_text else "")
        return f"#passage={self.start}-{self.end}&at={at}" if scene is None else f"#scene={scene + 1}&at={at}"


def passage_addresses(text: str, spans: Iterable[tuple[int, int]]) -> dict[tuple[int, int], PassageAddress]:
    length = len(_utf16_units(text))
    return {
        (start, end): PassageAddress(
            len(_utf16_units(text[:start])), len(_utf16_units(text[:end])), length, _hash(text[start:][:HASHED])
        )
        for start, end in spans
    }


def _utf16_units(text: str) -> memoryview:
    return memoryview(text.encode("utf-16", "surrogatepass")).cast("H")[1:]  # Less the byte order mark.


def _hash(words: str) -> str:
    """FNV-1a, in base 36."""
    value = 0x811C9DC5
    for unit in _utf16_units(words)[:HASHED]:
        value = (value ^ unit) * 0x01000193 % 2**32
    return np.base_repr(value, 36).lower()
