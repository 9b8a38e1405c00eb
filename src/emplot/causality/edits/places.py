"""Correcting where and when a scene is."""

from dataclasses import replace

from emplot.causality.edits.entries import PlaceEdit, SceneEdit
from emplot.causality.edits.search import PassageSearch
from emplot.causality.edits.targets import NoTarget, find_scenes
from emplot.language import get_language
from emplot.model.story import Place, Scene
from emplot.model.text import LANGUAGE_NAMES
from emplot.narrative.cast.characters import unique_id
from emplot.narrative.corrections.concordance import folded_words, same_words
from emplot.narrative.story import Story


def edit_scenes(story: Story, edit: SceneEdit, search: PassageSearch) -> Story:
    """The story with the place, time or gap of some scenes set. An unknown name makes a new place."""
    numbers = find_scenes(edit.passage, edit.until, story.scenes, search)
    given = {"place": edit.place, "time": edit.time, "gap": edit.gap}
    changes = {field: " ".join(words.split()) or None for field, words in given.items() if words is not None}
    places = story.places
    if name := changes.get("place"):
        place = _place_named(name, places) or Place(unique_id(name, {place.id for place in places}), name)
        places, changes["place"] = tuple(dict.fromkeys((*places, place))), place.id

    def edited(scene: Scene) -> Scene:
        place, time, gap = (changes.get(field, getattr(scene, field)) for field in given)
        return replace(scene, place=place, time=time, gap=gap)

    return _with_places(
        story, places, tuple(edited(x) if number in numbers else x for number, x in enumerate(story.scenes))
    )


def edit_place(story: Story, edit: PlaceEdit, search: PassageSearch) -> Story:
    """The story with a place renamed or dropped.

    A place that is renamed to another's name is merged into that one. Its old names become aliases.
    """
    if edit.passage:
        scene = story.scenes[find_scenes(edit.passage, "", story.scenes, search)[0]]
        old = next((place for place in story.places if place.id == scene.place), None)
    else:
        old = _place_named(edit.name, story.places)
    # A name that the book has may be that of an earlier run's place. Any other is a slip of the pen.
    if old is None and edit.drop and search.quoted(edit.name or edit.passage, exactly=False):
        return story
    if old is None:
        raise NoTarget(f"no place is called {edit.name!r}" if edit.name else "the passage's scene has no place")
    new = None if edit.drop else _renamed(old, " ".join(edit.rename.split()), story.places)
    places = tuple(new if new and place.id == new.id else place for place in story.places)
    scenes = tuple(replace(x, place=new.id if new else None) if x.place == old.id else x for x in story.scenes)
    return _with_places(story, places, scenes)


def _renamed(old: Place, name: str, places: tuple[Place, ...]) -> Place:
    others = tuple(place for place in places if place != old)
    is_own = any(same_words(name, own) for own in (old.name, *old.aliases))
    candidates = tuple(place for place in others if same_words(name, place.name)) if is_own else others
    new = _place_named(name, candidates) or replace(old, name=name)
    aliases = dict.fromkeys((*new.aliases, old.name, *old.aliases))
    return replace(new, aliases=tuple(alias for alias in aliases if not same_words(alias, new.name)))


def _place_named(name: str, places: tuple[Place, ...]) -> Place | None:
    """The place with this name, else this id, else this alias. Case and an article do not count."""
    wanted = _name_key(name)
    named = [place for place in places if _name_key(place.name) == wanted]
    if len(named) != 1:
        named = [place for place in places if place.id == name] or named
    found = named or [place for place in places if wanted in map(_name_key, place.aliases)]
    if len(found) > 1:
        ids = " or ".join(repr(place.id) for place in found)
        raise NoTarget(f"{len(found)} places are called {name!r} (write {ids})")
    return next(iter(found), None)


def _name_key(name: str) -> list[str]:
    words = folded_words(name)
    has_article = len(words) > 1 and any(
        words[0] in get_language(code).words.group("function-words", "article") for code in LANGUAGE_NAMES
    )
    return words[has_article:]


def _with_places(story: Story, places: tuple[Place, ...], scenes: tuple[Scene, ...]) -> Story:
    """The story with these places and scenes. A place that has lost its last scene goes."""
    emptied = {scene.place for scene in story.scenes} - {scene.place for scene in scenes}
    return replace(story, places=tuple(place for place in places if place.id not in emptied), scenes=scenes)
