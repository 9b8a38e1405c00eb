"""From a book's annotated text to its story, before and after a user's corrections."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from emplot.analysis.result_cache import remembered_finding
from emplot.analysis.settings import Settings, files_of
from emplot.analysis.stability import Attendance, Placing, attendance_of, kept_presence, placing_of, with_placing
from emplot.causality.edits.anchors import AnchoredEdits
from emplot.causality.edits.boundaries import edit_boundaries
from emplot.causality.edits.search import QuotationSearch
from emplot.causality.edits.world import edit_world
from emplot.model.text import Span, Text
from emplot.narrative.annotated import AnnotatedText
from emplot.narrative.corrections.entries import Corrections
from emplot.narrative.scenes.file import read_scene_starts
from emplot.narrative.stages import (
    AmendedCast,
    Scales,
    corrected_casting,
    find_casting,
    read_scales,
    scene_starts,
    story_of,
)
from emplot.narrative.story import Cast, Story
from emplot.network.centrality import with_centrality
from emplot.reading.formats.booknlp import BookNLP, read_booknlp
from emplot.storage.memo import Memo
from emplot.world import with_world
from emplot.world.chronology import with_flashbacks
from emplot.world.places import with_places
from emplot.world.times import with_stated_times

if TYPE_CHECKING:
    from emplot.causality.llm.book.reader import ModelReading

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Given:
    """What a user's files say, other than corrections. `starts` are those of the scenes."""

    scales: Scales
    starts: Sequence[int] | None
    booknlp: BookNLP | None


@dataclass(frozen=True, slots=True)
class CorrectedStory:
    """`warnings` name the edits that do not fit. `memo` is for what depends on nothing but the story's cast.

    `vouched` is as in `AmendedCast`.
    """

    story: Story
    warnings: tuple[str, ...]
    has_corrected_cast: bool
    vouched: Sequence[Span]
    memo: Memo


def read_given(text: Text, settings: Settings) -> Given:
    files = files_of(settings)
    return Given(
        read_scales(text.language, files.get("norms"), files.get("kinds")),
        read_scene_starts(files["scenes"], text.content) if "scenes" in files else None,
        read_booknlp(files["booknlp"], text) if "booknlp" in files else None,
    )


class StoryStages:
    """For one analysis. `memo` must be empty, or have served only the same book, settings and reading."""

    def __init__(
        self, book: AnnotatedText, settings: Settings, given: Given, reading: "ModelReading | None", memo: Memo
    ) -> None:
        self._book, self._settings, self._given, self._reading, self._memo = book, settings, given, reading, memo
        model = reading.cast if reading else None
        self._found = memo.get("cast", (), lambda: find_casting(book, settings.narrator, given.booknlp, model))
        self.uncorrected = cache(self._uncorrected)

    def corrected(self, corrections: Corrections | None, edits: AnchoredEdits) -> CorrectedStory:
        """The cast is corrected first, then the boundaries of the scenes, and then their world."""
        book, casting, memo = self._book, self._found, self._memo.part("corrected", corrections)
        if corrections:
            narrator, own = self._settings.narrator, not self._given.booknlp
            casting = memo.get("cast", (), lambda: corrected_casting(book, self._found, corrections, narrator, own=own))
        found = memo.get("starts", (), lambda: self._starts(casting))
        starts, misplaced = edit_boundaries(found, edits.boundaries, QuotationSearch(book.text, book.parse))
        if corrections or starts != found:
            story = memo.get("story", starts, lambda: self._corrected_story(casting, starts))
        else:
            story = self.uncorrected()
        story, misfits = edit_world(story, edits)
        return CorrectedStory(
            story, misplaced + misfits, bool(corrections), casting.vouched, memo.part("of the cast", starts)
        )

    def _uncorrected(self) -> Story:
        self._attendance()  # Into the cache, while it costs nothing.
        return self._memo.get("story", (), lambda: self._with_world(self._without_world(), self._flashbacks()))

    def _without_world(self) -> Story:
        """The uncorrected story."""
        return self._memo.get("bare story", (), lambda: self._with_standing(self._found, self._starts(self._found)))

    def _flashbacks(self) -> tuple[Span, ...]:
        return self._finding("flashbacks", tuple[Span, ...], lambda story: with_flashbacks(story).flashbacks)

    def _attendance(self) -> tuple[Attendance, ...]:
        return self._finding("attendance", tuple[Attendance, ...], attendance_of)

    def _with_places(self, story: Story) -> Story:
        def find(bare: Story) -> Placing:
            return placing_of(with_places(with_stated_times(replace(bare, flashbacks=self._flashbacks()))))

        return with_placing(story, self._finding("places", Placing, find), self._found.cast.characters)

    def _finding(self, kind: str, shape: type[T], find: Callable[[Story], T]) -> T:
        """emplot's own, of the uncorrected story."""
        text, settings = self._book.text, self._settings
        return self._memo.get(
            kind, (), lambda: remembered_finding(kind, text, settings, shape, lambda: find(self._without_world()))
        )

    def _corrected_story(self, casting: AmendedCast, starts: Sequence[int]) -> Story:
        """Who is who does not move a flashback, but a tale that a reader has added does."""
        is_told_alike = _levels(casting.cast) == _levels(self._found.cast)
        kept = kept_presence(self._attendance(), starts, self._found.cast, casting.cast)
        casting = replace(casting, stated=(*kept, *casting.stated))
        return self._with_world(self._with_standing(casting, starts), self._flashbacks() if is_told_alike else None)

    def _starts(self, casting: AmendedCast) -> tuple[int, ...]:
        return tuple(self._given.starts or scene_starts(self._book, casting, self._settings.min_scene_words))

    def _with_standing(self, casting: AmendedCast, starts: Sequence[int]) -> Story:
        story = story_of(self._book, casting, starts, self._given.scales)
        characters, scenes = with_centrality(story.characters, story.scenes)
        return replace(story, characters=characters, scenes=scenes)

    def _with_world(self, story: Story, flashbacks: tuple[Span, ...] | None) -> Story:
        if self._reading:
            return self._reading.with_world(story, flashbacks, self._with_places)
        return with_world(story, flashbacks, places=self._with_places)


def _levels(cast: Cast) -> list[tuple[int, int, int]]:
    return [(telling.start, telling.end, telling.level) for telling in cast.tellings]
