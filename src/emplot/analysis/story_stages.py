"""From a book's annotated text to its story, before and after a user's corrections."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from emplot.analysis.result_cache import cached_result
from emplot.analysis.settings import Settings, setting_files
from emplot.analysis.stability import (
    ScenePlaces,
    ScenePresence,
    kept_presence,
    scene_places,
    scene_presence,
    with_scene_places,
)
from emplot.causality.edits.anchors import AnchoredEdits
from emplot.causality.edits.boundaries import edit_boundaries
from emplot.causality.edits.search import QuotationSearch
from emplot.causality.edits.world import edit_world
from emplot.model.text import Span, Text
from emplot.narrative.annotated import AnnotatedText
from emplot.narrative.corrections.entries import Corrections
from emplot.narrative.scenes.file import read_scene_starts
from emplot.narrative.stages import (
    ActionLexicons,
    AmendedCast,
    build_cast,
    build_story,
    correct_cast,
    read_lexicons,
    segment_scenes,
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
class UserInputs:
    """What a user's files say, other than corrections. `starts` are the offsets at which scenes begin."""

    lexicons: ActionLexicons
    starts: Sequence[int] | None
    booknlp: BookNLP | None


@dataclass(frozen=True, slots=True)
class CorrectedStory:
    """A story with a user's corrections.

    `warnings` name the edits that do not fit, and `vouched` is as in `AmendedCast`. `memo` keeps later results that
    depend only on the story's cast and scenes.
    """

    story: Story
    warnings: tuple[str, ...]
    has_corrected_cast: bool
    vouched: Sequence[Span]
    memo: Memo


def read_user_inputs(text: Text, settings: Settings) -> UserInputs:
    """Read the files of norms, kinds, scenes and BookNLP's output that the settings name."""
    files = setting_files(settings)
    return UserInputs(
        read_lexicons(text.language, files.get("norms"), files.get("kinds")),
        read_scene_starts(files["scenes"], text.content) if "scenes" in files else None,
        read_booknlp(files["booknlp"], text) if "booknlp" in files else None,
    )


class StoryStages:
    """The stages that build one book's story, each run at most once.

    `memo` must be empty, or have served only the same book, settings and reading.
    """

    def __init__(
        self, book: AnnotatedText, settings: Settings, inputs: UserInputs, reading: "ModelReading | None", memo: Memo
    ) -> None:
        self._book, self._settings, self._inputs, self._reading, self._memo = book, settings, inputs, reading, memo
        model = reading.cast if reading else None
        self._found = memo.get("cast", (), lambda: build_cast(book, settings.narrator, inputs.booknlp, model))
        self.uncorrected = cache(self._uncorrected)

    def corrected(self, corrections: Corrections | None, edits: AnchoredEdits) -> CorrectedStory:
        """Apply the corrections: first to the cast, then to the scene boundaries, then to places and relations."""
        book, amended, memo = self._book, self._found, self._memo.part("corrected", corrections)
        if corrections:
            narrator, own = self._settings.narrator, not self._inputs.booknlp
            amended = memo.get("cast", (), lambda: correct_cast(book, self._found, corrections, narrator, own=own))
        found = memo.get("starts", (), lambda: self._starts(amended))
        starts, misplaced = edit_boundaries(found, edits.boundaries, QuotationSearch(book.text, book.parse))
        if corrections or starts != found:
            story = memo.get("story", starts, lambda: self._corrected_story(amended, starts))
        else:
            story = self.uncorrected()
        story, misfits = edit_world(story, edits)
        return CorrectedStory(
            story, misplaced + misfits, bool(corrections), amended.vouched, memo.part("of the cast", starts)
        )

    def _uncorrected(self) -> Story:
        self._presence()  # Into the cache, while it costs nothing.
        return self._memo.get("story", (), lambda: self._with_world(self._without_world(), self._flashbacks()))

    def _without_world(self) -> Story:
        """The uncorrected story, before flashbacks, places and relations."""
        return self._memo.get("bare story", (), lambda: self._build(self._found, self._starts(self._found)))

    def _flashbacks(self) -> tuple[Span, ...]:
        return self._cached("flashbacks", tuple[Span, ...], lambda story: with_flashbacks(story).flashbacks)

    def _presence(self) -> tuple[ScenePresence, ...]:
        return self._cached("presence", tuple[ScenePresence, ...], scene_presence)

    def _with_places(self, story: Story) -> Story:
        def find(bare: Story) -> ScenePlaces:
            return scene_places(with_places(with_stated_times(replace(bare, flashbacks=self._flashbacks()))))

        return with_scene_places(story, self._cached("places", ScenePlaces, find), self._found.cast.characters)

    def _cached(self, kind: str, shape: type[T], find: Callable[[Story], T]) -> T:
        """A result for the uncorrected story, from memory or from the cache if it is there."""
        text, settings = self._book.text, self._settings
        return self._memo.get(
            kind, (), lambda: cached_result(kind, text, settings, shape, lambda: find(self._without_world()))
        )

    def _corrected_story(self, amended: AmendedCast, starts: Sequence[int]) -> Story:
        """The story of a corrected cast. Flashbacks are found again only if the tellings have changed."""
        is_told_alike = _levels(amended.cast) == _levels(self._found.cast)
        kept = kept_presence(self._presence(), starts, self._found.cast, amended.cast)
        amended = replace(amended, stated_presence=(*kept, *amended.stated_presence))
        return self._with_world(self._build(amended, starts), self._flashbacks() if is_told_alike else None)

    def _starts(self, amended: AmendedCast) -> tuple[int, ...]:
        return tuple(self._inputs.starts or segment_scenes(self._book, amended, self._settings.min_scene_words))

    def _build(self, amended: AmendedCast, starts: Sequence[int]) -> Story:
        story = build_story(self._book, amended, starts, self._inputs.lexicons)
        characters, scenes = with_centrality(story.characters, story.scenes)
        return replace(story, characters=characters, scenes=scenes)

    def _with_world(self, story: Story, flashbacks: tuple[Span, ...] | None) -> Story:
        if self._reading:
            return self._reading.with_world(story, flashbacks, self._with_places)
        return with_world(story, flashbacks, places=self._with_places)


def _levels(cast: Cast) -> list[tuple[int, int, int]]:
    return [(telling.start, telling.end, telling.level) for telling in cast.tellings]
