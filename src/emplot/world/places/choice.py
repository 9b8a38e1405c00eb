"""From the probabilities of its candidates to the words for each scene's place."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from emplot.language import Language
from emplot.language.encoder import Vectors
from emplot.world.places.features import PlaceFeatures
from emplot.world.places.mentions import PlaceMention

# The probability from which on a scene's likeliest site is stated. It is low because the labels leave out many words
# that are right too. In cross-validation, two of three sites below it are wrong.
_LEAST = 0.25
_LEAST_ON_A_STAY = 0.35  # Where the locality would do as well, the site has to be surer.
_DISCOUNTS = {"spot": 0.4, "vague": 0.85, "whole": 0.8}  # "The bed" or "the house" is for want of anything better.
_HOME = 0.6  # The share of the scenes with a locality that one has to hold, for the story to be told room by room.
_ABOARD = ("staying", "preposition inside", "preposition into", "preposition at")
_WITHIN = ("room", "passage", "dwelling", "town")


@dataclass(frozen=True, slots=True)
class SceneSetting:
    """The keys of a scene's `site`, a noun or a name, and of the `locality` around it. Either may be unknown."""

    site: str | None = None
    locality: str | None = None


def choose_settings(
    language: Language,
    evidence: PlaceFeatures,
    probabilities: Vectors,
    localities: Sequence[str | None],
    uses: Mapping[str, Sequence[PlaceMention]],
) -> list[SceneSetting]:
    """Each scene's site and locality, from the candidates' probabilities.

    A site is one that the scene's narration names, or that of the scene before, unless that was a vehicle. A scene that
    opens with someone's going elsewhere has left the last site, if it does not put someone there again. Where a story
    moves between localities, each stands for its unnamed rooms and houses.
    """
    firsts = [uses[key][0] for key in evidence.keys]
    table = evidence.spread(probabilities)
    named = np.array([mention.proper for mention in firsts])
    vehicle = np.array([mention.kind == "vehicle" for mention in firsts])
    for group, discount in _DISCOUNTS.items():
        table[:, [x.word.lower() in language.words.group("world/place-words", group) for x in firsts]] *= discount
    stays = Counter(filter(None, localities))
    travels = max(stays.values(), default=0) < _HOME * stays.total()
    shown = evidence.spread(evidence.column("shown")) > 0
    aboard = np.sum([evidence.column(name) for name in _ABOARD], axis=0)
    shown &= ~vehicle | (evidence.spread(aboard) > 0)  # "She rowed the boat" may be what she does for a living.
    stayed_at = evidence.spread(evidence.column("staying")) > 0
    # A house at which the story stays elsewhere is much talked about. Only the stay itself can tell.
    elsewhere = np.array([key in stays for key in evidence.keys])
    chosen = np.zeros(table.shape, np.bool_)
    settings = []
    for scene, locality in enumerate(localities):
        possible = np.where(named, stayed_at[scene], shown[scene])
        last, destinations = chosen[evidence.neighbours.previous[scene] > 0].any(axis=0), evidence.destinations[scene]
        if destinations.any() and not (destinations & last).any():
            possible &= ~last | stayed_at[scene]
        else:
            possible |= last & ~vehicle
        possible &= ~elsewhere | (locality is None) | [key == locality for key in evidence.keys]
        row = table[scene] * possible
        best = int(row.argmax())
        chosen[scene, best] = row[best] >= (_LEAST_ON_A_STAY if travels and locality else _LEAST)
        site = firsts[best] if chosen[scene, best] else None
        settings.append(_combined(language, site, uses[locality][0] if locality else None, travels))
    return settings


def _combined(
    language: Language, site: PlaceMention | None, locality: PlaceMention | None, travels: bool
) -> SceneSetting:
    if site is None or locality is None:
        return SceneSetting(site.key if site else None, locality.key if locality else None)
    if site.proper:
        return SceneSetting(site.key, locality.key if locality.kind != "dwelling" else None)
    is_house = locality.kind == "dwelling"
    if site.kind == "vehicle" or (is_house and site.kind in ("land", "way", "building")):
        return SceneSetting(site.key)
    is_spot = site.kind in ("town", "passage") or site.genus in language.words.group("world/place-words", "spot")
    if is_spot or (site.kind in _WITHIN and (travels or is_house)):
        return SceneSetting(locality=locality.key)
    return SceneSetting(site.key, locality.key)
