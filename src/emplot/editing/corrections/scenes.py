"""Moving the boundaries of scenes."""

import re

from emplot.editing.book import EditedBook, PageSpan
from emplot.editing.changes import EntryChange
from emplot.editing.corrections.base import Correction
from emplot.editing.history import HistoryStep
from emplot.model.errors import InputError
from emplot.model.text import Span, index_at


class BeginScene(Correction, frozen=True):
    """Begins a scene at the passage's first sentence. With `moved`, that scene begins there instead of where it did."""

    passage: PageSpan
    moved: PageSpan | None = None

    def step(self, book: EditedBook) -> HistoryStep:
        span = book.quoter.whole_words(book.span(self.passage))
        scene = book.plot.scenes[index_at(span.start, book.plot.scenes) or 0]
        if not _has_sentence(book, Span(scene.start, span.start)):
            raise InputError("A scene begins here already.")
        new = EntryChange("boundary", None, {"passage": book.quoter.opening(Span(span.start, len(book.plot.text)))})
        if self.moved is None:
            return HistoryStep(f"Begin a scene{book.cited(span)}", "edits.toml", (new,))
        return HistoryStep(
            f"Move the start of a scene{book.cited(span)}", "edits.toml", (_join_change(book, self.moved), new)
        )


class JoinScene(Correction, frozen=True):
    """Joins a scene to the one before it."""

    scene: PageSpan

    def step(self, book: EditedBook) -> HistoryStep:
        return HistoryStep(
            f"Join two scenes{book.cited(book.span(self.scene))}", "edits.toml", (_join_change(book, self.scene),)
        )


def _has_sentence(book: EditedBook, span: Span) -> bool:
    """Whether a sentence ends in the span, apart from a chapter's heading."""
    text = book.plot.text[span.start : span.end]
    if any(chapter.start == span.start and chapter.title for chapter in book.plot.chapters):
        text = text.partition("\n\n")[2]
    return bool(re.search(r"[^\W_].*[.!?:;…\n]", text))


def _join_change(book: EditedBook, passage: PageSpan) -> EntryChange:
    """The change that joins the scene to the one before.

    A boundary of the user's is taken out of the file. Dropping it as well would join two other scenes.
    """
    number = book.scene(passage)
    if number == 0:
        raise InputError("The first scene has none before it.")
    scene = book.plot.scenes[number]
    for entry in reversed(book.edits.entries("boundary")):
        span = None if entry.get("drop") else book.quoter.where(entry["passage"])
        if span and scene.start <= span.start < scene.end:
            return EntryChange("boundary", entry, None)
    return EntryChange("boundary", None, {"passage": book.quoter.opening(scene), "drop": True})
