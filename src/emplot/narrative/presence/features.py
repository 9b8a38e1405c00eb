"""What the ranker is told about a character and a scene: the signs in the scene, and those around it."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from emplot.model.story import Telling, teller_at
from emplot.model.text import Span, Text
from emplot.narrative.mentions.probes import Probes
from emplot.narrative.narration import Narration
from emplot.narrative.presence.occurrences import BODILY, OCCURRENCE_KINDS, Occurrence, find_occurrences
from emplot.narrative.ranker import Candidates
from emplot.narrative.story import Cast

_LINGERING = (100, 400)  # Tokens around a bodily sign in which someone is taken to be still there.
_FAR = 3000  # Tokens.


def presence_candidates(
    scenes: Sequence[Span], text: Text, narration: Narration, cast: Cast, probes: Probes
) -> Candidates:
    """A yes or no for each scene and each character who has a sign in it or next to it, or tells it."""
    signs: dict[str, list[Occurrence]] = defaultdict(list)
    for character, sign in sorted(find_occurrences(narration, cast, probes), key=lambda pair: pair[1].token):
        signs[character].append(sign)
    book = _Book([narration.parse.covering(scene) for scene in scenes], signs)
    chapters = {chapter.start for chapter in text.chapters}
    numbers = {character.id: number for number, character in enumerate(cast.characters)}
    tellers = [teller_at((scene.start + scene.end) // 2, cast.tellings) for scene in scenes]
    levels = [_level_at((scene.start + scene.end) // 2, cast.tellings) for scene in scenes]
    pairs, rows = [], []
    for number, scene in enumerate(scenes):
        shared = {
            "length": math.log1p(len(book.scenes[number])) / 5,
            "inner tale": levels[number] > 1,
            "others": math.log1p(len(book.there(number))),
        }
        for side, other, edge in (("last", number - 1, scene.start), ("next", number + 1, scene.end)):
            inside = 0 <= other < len(scenes)
            own, theirs = book.there(number), book.there(other)
            shared[f"chapter break to the {side}"] = not inside or edge in chapters
            shared[f"telling ends to the {side}"] = inside and (tellers[other], levels[other]) != (
                tellers[number],
                levels[number],
            )
            shared[f"company kept in the {side}"] = len(own & theirs) / (len(own | theirs) or 1)
        # Those who listen to a tale are not in it, and those in it are not with its listeners.
        beside = [x for x in (number - 1, number + 1) if levels[x : x + 1] == [levels[number]]]
        near = {*book.inside[number], *(who for x in beside for who in book.there(x)), tellers[number] or ""}
        for character in sorted(near & numbers.keys()):
            pairs.append((number * len(numbers) + numbers[character], numbers[character]))
            rows.append(shared | {"tells": character == tellers[number]} | book.features(number, character))
    return Candidates.from_rows(pairs, rows)


@dataclass
class _Book:
    """The signs of each character, by scene."""

    scenes: Sequence[range]
    signs: dict[str, list[Occurrence]]

    def __post_init__(self) -> None:
        starts = [scene.start for scene in self.scenes]
        self.inside: list[dict[str, list[Occurrence]]] = [{} for _ in self.scenes]
        for character, own in self.signs.items():
            for sign in own:
                self.inside[bisect_right(starts, sign.token) - 1].setdefault(character, []).append(sign)
        self.bodily = {who: [x for x in own if x.kind in BODILY and x.weight > 0.5] for who, own in self.signs.items()}
        self.amounts = [
            Counter({who: sum(x.weight for x in own if x.kind in BODILY) for who, own in scene.items()})
            for scene in self.inside
        ]

    def there(self, scene: int) -> set[str]:
        return (
            {who for who, amount in self.amounts[scene].items() if amount > 1}
            if 0 <= scene < len(self.scenes)
            else set()
        )

    def features(self, scene: int, who: str) -> dict[str, float]:
        tokens, own, bodily = self.scenes[scene], self.inside[scene].get(who, []), self.bodily.get(who, [])
        kinds = Counter[str]()
        for sign in own:
            kinds[sign.kind] += sign.weight  # type: ignore[assignment]
        first, last = (bisect_left(bodily, edge, key=lambda sign: sign.token) for edge in (tokens.start, tokens.stop))
        staged = [sign.on_stage for sign in own if sign.on_stage]
        length, amount = max(len(tokens), 1), self.amounts[scene][who]
        features = {kind: math.log1p(kinds[kind]) for kind in OCCURRENCE_KINDS}
        features |= {
            "share bodily": amount / (kinds.total() + 1),
            "share of the scene's bodily signs": amount / (self.amounts[scene].total() + 1),
            "against the foremost": amount / (max(self.amounts[scene].values(), default=0) + 1),
            "bodily for its length": math.log1p(300 * amount / (length + 100)),
            "mean probe": sum(staged) / (len(staged) + 1),
            "highest probe": max(staged, default=0),
            "share bodily in the book": len(bodily) / (len(self.signs.get(who, ())) + 3),
            "comes in at": (bodily[first].token - tokens.start) / length if last > first else 1,
            "is last seen at": (bodily[last - 1].token - tokens.start) / length if last > first else 0,
            "arrives": last > first and bodily[first].motion == "arriving",
            "leaves": last > first and bodily[last - 1].motion == "leaving",
            "seen before": _nearness(tokens.start - bodily[first - 1].token) if first else 0,
            "seen after": _nearness(bodily[last].token - tokens.stop) if last < len(bodily) else 0,
            "left before": first > 0 and any(x.motion == "leaving" for x in bodily[max(first - 2, 0) : first]),
            "arrives after": any(x.motion == "arriving" for x in bodily[last : last + 2]),
        }
        around = bodily[max(first - 1, 0) : last + 1]
        features |= {f"covered within {reach}": _covered(tokens, around, reach) for reach in _LINGERING}
        for side, other in (("last", scene - 1), ("next", scene + 1)):
            inside = 0 <= other < len(self.scenes)
            features[f"bodily in the {side}"] = math.log1p(self.amounts[other][who]) if inside else 0
            features[f"speaks in the {side}"] = inside and any(
                x.kind == "speaks" for x in self.inside[other].get(who, ())
            )
        return features


def _nearness(distance: int) -> float:
    return 1 - math.log1p(min(distance, _FAR) / 30) / math.log1p(_FAR / 30)


def _covered(scene: range, signs: Sequence[Occurrence], reach: int) -> float:
    """The share of the scene that lies within reach of one of the signs."""
    covered, done = 0, scene.start
    for sign in signs:
        start, stop = max(sign.token - reach, done), min(sign.token + reach, scene.stop)
        covered, done = covered + max(stop - start, 0), max(stop, done)
    return covered / max(len(scene), 1)


def _level_at(offset: int, tellings: Sequence[Telling]) -> int:
    return max((telling.level for telling in tellings if telling.start <= offset < telling.end), default=1)
