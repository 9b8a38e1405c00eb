"""A book as a correction finds it: the result that the user sees, and the two files as they are now."""

from bisect import bisect_left
from functools import cached_property
from pathlib import Path

import msgspec

from emplot.editing.files import read_file
from emplot.editing.quoting import Quoter
from emplot.editing.toml_file import TomlFile
from emplot.model.errors import InputError
from emplot.model.plot import Plot
from emplot.model.story import Character
from emplot.model.text import Span
from emplot.narrative.corrections.entries import Corrections
from emplot.narrative.corrections.reading import read_corrections
from emplot.output.citation import cite_offset
from emplot.output.report.data import ASTRAL


class PageSpan(msgspec.Struct, frozen=True):
    """A span as the page counts it, in UTF-16 units."""

    start: int
    end: int


class NoLongerThere(InputError):
    """The page names something that the book's result no longer has."""

    def __init__(self, thing: str) -> None:
        super().__init__(f"That {thing} is no longer in the book's result, so nothing was changed. Look again.")


class EditedBook:
    """A book's result and its two files of corrections. `quoter` is for the plot's text, and outlasts many plots."""

    def __init__(self, folder: Path, plot: Plot, quoter: Quoter) -> None:
        self.folder, self.plot, self.quoter = folder, plot, quoter

    @cached_property
    def cast(self) -> TomlFile:
        return read_file(self.folder, "cast.toml")

    @cached_property
    def edits(self) -> TomlFile:
        return read_file(self.folder, "edits.toml")

    @cached_property
    def corrections(self) -> Corrections | None:
        """What cast.toml said before this correction, or None if it is missing or as emplot wrote it."""
        return read_corrections(self.folder / "cast.toml") if self.cast.tables else None

    def character(self, key: str) -> Character:
        if found := next((who for who in self.plot.characters if who.id == key), None):
            return found
        raise NoLongerThere("character")

    def span(self, passage: PageSpan) -> Span:
        """The page's span in code points."""
        span = Span(*(offset - bisect_left(self._astral, offset) for offset in (passage.start, passage.end)))
        if not 0 <= span.start < span.end <= len(self.plot.text):
            raise NoLongerThere("passage")
        return span

    def scene(self, passage: PageSpan) -> int:
        """The number of the scene that has just this span."""
        span = self.span(passage)
        for number, scene in enumerate(self.plot.scenes):
            if (scene.start, scene.end) == (span.start, span.end):
                return number
        raise NoLongerThere("scene")

    def words_in(self, scene: Span) -> str:
        """Words that name the scene. They are from its middle, which stays in the scene when either end is moved."""
        middle = (scene.start + scene.end) // 2
        paragraph = self.plot.text.rfind("\n", scene.start, middle)
        start = paragraph if paragraph > (scene.start + middle) // 2 else self.plot.text.rfind(" ", scene.start, middle)
        return self.quoter.opening(Span(max(start, scene.start), scene.end))

    def cited(self, span: Span) -> str:
        """The span's chapter or page, for a step's label. That is also shown where the book's wording must not be."""
        return f" ({citation})" if (citation := cite_offset(self.plot, span.start)) else ""

    @cached_property
    def _astral(self) -> list[int]:
        """Where the letters stand that count twice in the page, as the page counts."""
        return [found.start() + number for number, found in enumerate(ASTRAL.finditer(self.plot.text))]
