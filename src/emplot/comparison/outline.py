"""What comparison needs to know of a book: its plot without its text."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from emplot.comparison.story_order import scenes_in_story_order
from emplot.model.causal import Stac
from emplot.model.plot import Plot
from emplot.model.story import Character, Scene, SceneWords
from emplot.model.text import LanguageCode, index_at

OPENING_LENGTH = 140  # Characters: enough to recognise a scene by, and two lines of a terminal.


@dataclass(frozen=True, slots=True)
class SceneLocator:
    """How a reader finds a scene: its index in the plot's `scenes`, its chapter and its first words."""

    scene: int
    chapter: str | None
    opening: str


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Outline:
    """A book without its text: all that the representations and motifs are computed from.

    Attributes:
        name: The name of the book's folder.
        words, landmarks: Each scene's word counts, and how a reader finds it.
        events: The scene and the STAC class of each event.
        links: The scenes of each cause and its effect.
        deeds: How often each character is the subject of each verb.
        story_order: The indices of the scenes in story time, if that is known.
    """

    name: str
    title: str
    author: str | None
    language: LanguageCode
    word_count: int
    characters: tuple[Character, ...]
    scenes: tuple[Scene, ...]
    words: tuple[SceneWords, ...]
    landmarks: tuple[SceneLocator, ...]
    events: tuple[tuple[int, Stac], ...]
    links: tuple[tuple[int, int], ...]
    deeds: Mapping[str, Mapping[str, int]]
    story_order: tuple[int, ...] | None = None


def outline_of(name: str, plot: Plot) -> Outline:
    """Reduce a plot to its outline. Only `causal` links, and only events that have a scene, are kept."""
    count = len(plot.scenes)
    in_scenes = [(event, event.scene) for event in plot.events if event.scene is not None and 0 <= event.scene < count]
    scene_of = {event.id: scene for event, scene in in_scenes}
    known = {character.id for character in plot.characters}
    deeds: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for action in plot.actions:
        if action.subject_is_character and action.subject and not action.negated:
            deeds[action.subject][action.verb] += 1
    return Outline(
        name=name,
        title=plot.title,
        author=plot.author,
        language=plot.language,
        word_count=len(plot.text.split()),
        characters=tuple(replace(character, aliases=()) for character in plot.characters),
        scenes=tuple(
            replace(scene, interactions=(), present=tuple(who for who in scene.present if who in known))
            for scene in plot.scenes
        ),
        words=plot.words if len(plot.words) == count else (SceneWords({}, {}),) * count,
        landmarks=tuple(_scene_locator(plot, number) for number in range(count)),
        events=tuple((scene, event.stac) for event, scene in in_scenes),
        links=tuple(
            (scene_of[link.cause], scene_of[link.effect])
            for link in plot.links
            if link.kind == "causal" and link.cause in scene_of and link.effect in scene_of
        ),
        deeds={who: dict(verbs) for who, verbs in deeds.items()},
        story_order=scenes_in_story_order(plot),
    )


def with_scenes(book: Outline, order: Sequence[int]) -> Outline:
    """The book with only these scenes, in this order, which replaces any story order. Events and links go along."""
    new_index = {old: new for new, old in enumerate(order)}
    return replace(
        book,
        scenes=tuple(book.scenes[old] for old in order),
        words=tuple(book.words[old] for old in order),
        landmarks=tuple(book.landmarks[old] for old in order),
        events=tuple((new_index[scene], stac) for scene, stac in book.events if scene in new_index),
        links=tuple((new_index[a], new_index[b]) for a, b in book.links if a in new_index and b in new_index),
        story_order=None,
    )


def excerpt(text: str, length: int) -> str:
    """The start of the text on one line, cut between words."""
    line = " ".join(text.split())
    return line if len(line) <= length else line[:length].rsplit(" ", 1)[0] + " …"


def _scene_locator(plot: Plot, number: int) -> SceneLocator:
    scene = plot.scenes[number]
    chapter = index_at((scene.start + scene.end) // 2, plot.chapters)
    beginning = plot.text[scene.start : min(scene.end, scene.start + 4 * OPENING_LENGTH)]
    title = None if chapter is None else plot.chapters[chapter].title
    return SceneLocator(number, title, excerpt(beginning, OPENING_LENGTH))
