"""Which scenes share a place, and what that place is called."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from emplot.language import Language, get_language
from emplot.model.story import Place
from emplot.model.text import LanguageCode
from emplot.narrative.cast.characters import unique_id
from emplot.narrative.story import Story
from emplot.world.places.choice import SceneSetting
from emplot.world.places.mentions import LONGEST_NAME, PlaceMention, name_key
from emplot.world.places.neighbours import Neighbours

Uses = Mapping[str, Sequence[PlaceMention]]

_INDOORS = ("room", "passage", "dwelling")
_PART_OF_A_HOUSE = (*_INDOORS, "grounds")
_SAME_COMPANY = 0.5  # The Jaccard similarity of two casts from which on "the room" is taken to be the same room.
_FORGOTTEN = 15  # Scenes, or two to three chapters. After so long, "the room" may be any room.


@dataclass(slots=True)
class _Group:
    """The scenes of one place. `nouns` counts the nouns for it. `around` is the key of its name, or its town's."""

    around: str | None
    owner: str | None = None
    nouns: Counter[str] = field(default_factory=Counter)
    scenes: list[int] = field(default_factory=list)
    owned: int = 0  # The scenes that say whose it is.


def identify_places(
    story: Story, settings: Sequence[SceneSetting], uses: Uses, neighbours: Neighbours
) -> tuple[tuple[Place, ...], list[str | None]]:
    """The places in the order in which they are first shown, and each scene's."""
    places: dict[str, Place] = {}
    of_scene: list[str | None] = [None] * len(settings)
    namesakes: Counter[str] = Counter()
    for group in _grouped(story, settings, uses, neighbours):
        name, aliases = _names(story, group, settings, uses)
        namesakes[name] += 1
        if namesakes[name] > 1:
            name = f"{' '.join(name.split()[1 - LONGEST_NAME :])} ({namesakes[name]})"
        place = Place(unique_id(name, places), name, aliases)
        places[place.id] = place
        for scene in group.scenes:
            of_scene[scene] = place.id
    return tuple(places.values()), of_scene


def _grouped(story: Story, settings: Sequence[SceneSetting], uses: Uses, neighbours: Neighbours) -> list[_Group]:
    groups: list[_Group] = []
    for scene, setting in enumerate(settings):
        named = setting.site is not None and uses[setting.site][0].proper
        around, noun = (setting.site, None) if named else (setting.locality, setting.site)
        if not (around or noun):
            continue
        tokens = story.parse.covering(story.scenes[scene])
        here = [x for x in uses[noun] if x.head in tokens and not story.narration.spoken[x.head]] if noun else []
        new = _Group(around, _owner(here), Counter([noun] if noun else []))
        group = max(groups, key=lambda x: _fit(story, x, new, scene, here, uses, neighbours), default=new)
        if group is new or not _fit(story, group, new, scene, here, uses, neighbours):
            groups.append(group := new)
        else:
            group.nouns += new.nouns
            group.owner, group.around = group.owner or new.owner, group.around or around
        group.scenes.append(scene)
        group.owned += new.owner is not None
    return groups


def _owner(here: Sequence[PlaceMention]) -> str | None:
    """The one whose room or house it is said to be, if the scene is of one mind about that."""
    owners = {x.owner for x in here if x.owner and x.kind in _PART_OF_A_HOUSE}
    return owners.pop() if len(owners) == 1 else None


def _fit(
    story: Story, old: _Group, new: _Group, scene: int, here: Sequence[PlaceMention], uses: Uses, neighbours: Neighbours
) -> float:
    """How well the scene's place fits an earlier one. 0 if they are two places."""
    if not (old.nouns and new.nouns):
        return float(not old.nouns and not new.nouns and old.around == new.around)
    ours, theirs = (uses[next(iter(group.nouns))][0] for group in (new, old))
    synonyms = _synonyms(story.parse.language)
    if synonyms.get(ours.word, ours.key) != synonyms.get(theirs.word, theirs.key):
        return 0
    if _differ(old.around, new.around) or _differ(old.owner, new.owner):
        return 0
    company = float(neighbours.alike[scene, old.scenes].max())
    if np.any(neighbours.previous[scene, old.scenes]):
        return 3 + company
    if new.owner and old.owner:
        return 2 + company
    modifiers = [x.lower for x in story.parse.children(story.parse.tokens[here[0].head])] if here else []
    brought_in = not story.parse.language.words.group("world/place-words", "indefinite").isdisjoint(modifiers)
    if brought_in and ours.kind not in ("land", "way", "grounds"):
        return 0
    vague = ours.word.lower() in story.parse.language.words.group("world/place-words", "vague")
    if vague and scene - old.scenes[-1] > _FORGOTTEN:
        return 0
    return 0 if ours.kind in _INDOORS and company < (_SAME_COMPANY if vague else _SAME_COMPANY / 2) else 1 + company


def _differ(one: str | None, other: str | None) -> bool:
    return bool(one and other and one != other)


@cache
def _synonyms(language: Language) -> dict[str, str]:
    return {word: row[0] for row in language.words.rows("world/place-synonyms") for word in row}


def _names(story: Story, group: _Group, settings: Sequence[SceneSetting], uses: Uses) -> tuple[str, tuple[str, ...]]:
    """The fullest name that keeps to the length, and the book's other words for the place."""
    wording, around = story.parse.language.places, _full_name(uses[group.around]) if group.around else None
    if group.around and not group.nouns:
        regions = Counter(settings[scene].locality for scene in group.scenes)
        region = next((key for key, count in regions.most_common(1) if 2 * count > len(group.scenes)), None)
        name = around = _full_name(uses[group.around])
        if region and not set(region.split()) & set(group.around.split()):
            name = _fitting(f"{around}, {_full_name(uses[region])}", around)
        forms = Counter(mention.word for mention in uses[group.around])
        return name, tuple(form for form, _ in forms.most_common() if form != name)
    noun, *others = (uses[key][0] for key, _ in group.nouns.most_common())
    plain = name = f"{noun.article} {noun.word}"
    owner = next((x.name for x in story.characters if x.id == group.owner), None)
    if owner and 2 * group.owned >= len(group.scenes) and (owned := wording.owned(owner, noun.word)):
        name = _fitting(owned, plain)
    if around and 2 * sum(settings[scene].locality is not None for scene in group.scenes) >= len(group.scenes):
        name = _fitting(wording.located(name, around, noun.kind), wording.located(plain, around, noun.kind), name)
    return name, tuple(f"{x.article} {x.word}" for x in (noun, *others) if f"{x.article} {x.word}" != name)


def with_new_owners(places: Sequence[Place], names: Mapping[str, str], language: LanguageCode) -> tuple[Place, ...]:
    """A place that is named after someone takes that person's new name, if it stays short enough."""
    wording = get_language(language).places
    genitives = [(wording.owned(old, ""), wording.owned(new, "")) for old, new in names.items() if old != new]

    def renamed(place: Place) -> Place:
        for old, new in genitives:
            if old and new and place.name.startswith(old):
                name = _fitting(new + place.name.removeprefix(old), place.name)
                return place if any(name == other.name for other in places) else replace(place, name=name)
        return place

    return tuple(map(renamed, places))


def _fitting(*names: str) -> str:
    return next(filter(_is_short, names), names[-1])


def _is_short(name: str) -> bool:
    """The parts of "Edith's" and of "dining-room" count as words. An article does not count against those."""
    parts = re.findall(r"\w+", name)
    return len(name.split()) <= LONGEST_NAME and len(parts) - name.split()[0].islower() <= LONGEST_NAME


def _full_name(uses: Sequence[PlaceMention]) -> str:
    """The commonest spelling of the form that the key was made from."""
    spellings = Counter(mention.word for mention in uses)
    return max(spellings, key=lambda word: (name_key(word) == uses[0].key, spellings[word]))
