"""What a corrected story takes over from the uncorrected one.

The models for presence and places weigh each scene together with those around it. Asked again after a correction, they
would change scenes far from it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from emplot.model.story import Character, Place
from emplot.model.text import Span, index_at, overlap
from emplot.narrative.presence import Presence
from emplot.narrative.story import Cast, Story
from emplot.world.places.clustering import with_new_owners


@dataclass(frozen=True, slots=True)
class ScenePresence(Span):
    """A scene, and who is in it."""

    present: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class ScenePlaces:
    """A story's places, and each scene's span with its place's id."""

    places: tuple[Place, ...]
    scenes: tuple[tuple[Span, str | None], ...]


def scene_presence(story: Story) -> tuple[ScenePresence, ...]:
    return tuple(ScenePresence(scene.start, scene.end, scene.present) for scene in story.scenes)


def scene_places(story: Story) -> ScenePlaces:
    return ScenePlaces(story.places, tuple((Span(scene.start, scene.end), scene.place) for scene in story.scenes))


def kept_presence(
    scenes: Sequence[ScenePresence], starts: Sequence[int], before: Cast, now: Cast
) -> Iterator[Presence]:
    """The presence that carries over from the uncorrected story's scenes.

    In a scene that keeps its span, whoever has the same mentions and speech stays present, or absent. But where
    someone was present who has been merged into another, that other may be there now.
    """
    old_ids, ids = ({who.id for who in cast.characters} for cast in (before, now))
    old_traces, traces = _traces(scenes, before), _traces(scenes, now)
    ends = dict(zip(starts, [*starts[1:], scenes[-1].end], strict=True)) if scenes else {}
    for number, scene in enumerate(scenes):
        if ends.get(scene.start) != scene.end:
            continue
        has_lost_someone = not ids.issuperset(scene.present)
        for who in sorted(ids & old_ids):
            there = who in scene.present
            if old_traces.get((number, who)) == traces.get((number, who)) and (there or not has_lost_someone):
                yield Presence(scene.start, who, there)


def with_scene_places(story: Story, places_found: ScenePlaces, former: Sequence[Character]) -> Story:
    """Each scene gets the place of the scene that it shares most with. `former` is the cast that named the places."""
    unmoved = dict(places_found.scenes)

    def place_for(span: Span) -> str | None:
        return unmoved[span] if span in unmoved else max(places_found.scenes, key=lambda x: overlap(x[0], span))[1]

    scenes = tuple(replace(scene, place=place_for(Span(scene.start, scene.end))) for scene in story.scenes)
    used = {scene.place for scene in scenes}
    by_alias = {alias: who.name for who in story.characters for alias in who.aliases}
    by_id = {who.id: who.name for who in story.characters}
    names = {who.name: by_id.get(who.id) or by_alias.get(who.name, who.name) for who in former}
    places = with_new_owners([x for x in places_found.places if x.id in used], names, story.text.language)
    return replace(story, places=places, scenes=scenes)


def _traces(scenes: Sequence[Span], cast: Cast) -> dict[tuple[int | None, str | None], list[int]]:
    """By scene and character, where each mention and each speech begins."""
    traces = defaultdict(list)
    for mention in cast.mentions:
        traces[index_at(mention.start, scenes), mention.character or None].append(mention.start)
    for speech in cast.speech:
        traces[index_at(speech.start, scenes), speech.speaker].append(speech.start)
    return traces
