"""What comparison needs to know of a book: its plot without its text."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from emplot.comparison.story_order import scenes_in_story_order
from emplot.model.causal import Stac
from emplot.model.plot import Plot
from emplot.model.story import Character, Scene, SceneWords
from emplot.model.text import LanguageCode, place_of

OPENING_LENGTH = 140  # Characters: enough to recognise a scene by, and two lines of a terminal.


@dataclass(frozen=True, slots=True)
class SceneLocator:
    """How a reader finds a scene: its index in the plot's `scenes`, its chapter and its first words."""

    scene: int
    chapter: str | None
    opening: str


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Outline:
    """`words` and `landmarks` have one entry a scene.

    `events` holds the scene and kind of each event, `links` the scenes of each cause and its effect, and `deeds` how
    often each character is the subject of each verb. `story_order` lists the scenes in story time, if that is known.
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
    count = len(plot.scenes)
    placed = [(event, event.scene) for event in plot.events if event.scene is not None and 0 <= event.scene < count]
    scene_of = {event.id: scene for event, scene in placed}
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
        landmarks=tuple(_landmark(plot, number) for number in range(count)),
        events=tuple((scene, event.stac) for event, scene in placed),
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
    place = {old: new for new, old in enumerate(order)}
    return replace(
        book,
        scenes=tuple(book.scenes[old] for old in order),
        words=tuple(book.words[old] for old in order),
        landmarks=tuple(book.landmarks[old] for old in order),
        events=tuple((place[scene], stac) for scene, stac in book.events if scene in place),
        links=tuple((place[a], place[b]) for a, b in book.links if a in place and b in place),
        story_order=None,
    )


def excerpt(text: str, length: int) -> str:
    """The start of the text on one line, cut between words."""
    line = " ".join(text.split())
    return line if len(line) <= length else line[:length].rsplit(" ", 1)[0] + " …"


def _landmark(plot: Plot, number: int) -> SceneLocator:
    scene = plot.scenes[number]
    chapter = place_of((scene.start + scene.end) // 2, plot.chapters)
    beginning = plot.text[scene.start : min(scene.end, scene.start + 4 * OPENING_LENGTH)]
    title = None if chapter is None else plot.chapters[chapter].title
    return SceneLocator(number, title, excerpt(beginning, OPENING_LENGTH))
