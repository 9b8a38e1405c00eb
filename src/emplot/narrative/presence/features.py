"""The features of a character in a scene: the character's occurrences there and in the scenes around it."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from operator import attrgetter

from emplot.model.story import Telling, teller_at
from emplot.model.text import Span, Text
from emplot.narrative.mentions.probes import Probes
from emplot.narrative.narration import Narration
from emplot.narrative.presence.occurrences import BODILY, OCCURRENCE_KINDS, Occurrence, find_occurrences
from emplot.narrative.ranker import Candidates
from emplot.narrative.story import Cast

_LINGERING = (100, 400)  # Tokens around a bodily occurrence in which someone is taken to be still there.
_FAR = 3000  # Tokens.
_TOKEN = attrgetter("token")


def presence_candidates(
    scenes: Sequence[Span], text: Text, narration: Narration, cast: Cast, probes: Probes
) -> Candidates:
    """A row for each scene and each character who occurs in it, is seen next to it, or tells it.

    Each row is a yes or no of its own. Its key is the scene's index times the size of the cast, plus the character's.
    """
    book = _Scenes([narration.parse.covering(scene) for scene in scenes], find_occurrences(narration, cast, probes))
    chapters = {chapter.start for chapter in text.chapters}
    indices = {character.id: index for index, character in enumerate(cast.characters)}
    middles = [(scene.start + scene.end) // 2 for scene in scenes]
    tellers = [teller_at(middle, cast.tellings) for middle in middles]
    levels = [_level_at(middle, cast.tellings) for middle in middles]
    pairs, rows = [], []
    for index, scene in enumerate(scenes):
        own, near = book.seen_in(index), {*book.inside[index], tellers[index] or ""}
        of_scene = {
            "length": math.log1p(len(book.tokens[index])) / 5,
            "inner tale": levels[index] > 1,
            "others": math.log1p(len(own)),
        }
        for side, other, edge in (("last", index - 1, scene.start), ("next", index + 1, scene.end)):
            exists, theirs = 0 <= other < len(scenes), book.seen_in(other)
            same_level = exists and levels[other] == levels[index]
            of_scene[f"chapter break to the {side}"] = not exists or edge in chapters
            of_scene[f"telling ends to the {side}"] = exists and not (same_level and tellers[other] == tellers[index])
            of_scene[f"company kept in the {side}"] = len(own & theirs) / (len(own | theirs) or 1)
            # Those who listen to a tale are not in it, and those in it are not with its listeners.
            if same_level:
                near |= theirs
        for character in sorted(near & indices.keys()):
            pairs.append((index * len(indices) + indices[character], indices[character]))
            rows.append({**of_scene, "tells": character == tellers[index], **book.features(index, character)})
    return Candidates.from_rows(pairs, rows)


class _Scenes:
    """The occurrences of each character, by scene.

    Attributes:
        tokens: The tokens of each scene.
        inside: For each scene, the occurrences of each character in it.
        bodily: Each character's bodily occurrences in the whole book that are more likely right than wrong.
        amounts: For each scene, the summed weight of each character's bodily occurrences.
    """

    def __init__(self, tokens: Sequence[range], occurrences: Mapping[str, Sequence[Occurrence]]) -> None:
        self.tokens, self.occurrences = tokens, occurrences
        starts = [scene.start for scene in tokens]
        self.inside: list[dict[str, list[Occurrence]]] = [{} for _ in tokens]
        for character, own in occurrences.items():
            for occurrence in own:
                self.inside[bisect_right(starts, occurrence.token) - 1].setdefault(character, []).append(occurrence)
        self.bodily = {who: [x for x in own if x.kind in BODILY and x.weight > 0.5] for who, own in occurrences.items()}
        self.amounts = [
            Counter({who: sum(x.weight for x in own if x.kind in BODILY) for who, own in scene.items()})
            for scene in self.inside
        ]

    def seen_in(self, scene: int) -> set[str]:
        """Those with more than one bodily occurrence in the scene, if there is such a scene."""
        amounts = self.amounts[scene].items() if 0 <= scene < len(self.tokens) else ()
        return {who for who, amount in amounts if amount > 1}

    def features(self, scene: int, who: str) -> dict[str, float]:
        tokens, own, bodily = self.tokens[scene], self.inside[scene].get(who, []), self.bodily.get(who, [])
        kinds = dict.fromkeys(OCCURRENCE_KINDS, 0.0)
        for occurrence in own:
            kinds[occurrence.kind] += occurrence.weight
        first, last = bisect_left(bodily, tokens.start, key=_TOKEN), bisect_left(bodily, tokens.stop, key=_TOKEN)
        staged = [occurrence.on_stage for occurrence in own if occurrence.on_stage]
        length, amount = max(len(tokens), 1), self.amounts[scene][who]
        features = {kind: math.log1p(kinds[kind]) for kind in OCCURRENCE_KINDS}
        features |= {
            "share bodily": amount / (sum(kinds.values()) + 1),
            "share of the scene's bodily signs": amount / (self.amounts[scene].total() + 1),
            "against the foremost": amount / (max(self.amounts[scene].values(), default=0) + 1),
            "bodily for its length": math.log1p(300 * amount / (length + 100)),
            "mean probe": sum(staged) / (len(staged) + 1),
            "highest probe": max(staged, default=0),
            "share bodily in the book": len(bodily) / (len(self.occurrences.get(who, ())) + 3),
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
            exists = 0 <= other < len(self.tokens)
            features[f"bodily in the {side}"] = math.log1p(self.amounts[other][who]) if exists else 0
            features[f"speaks in the {side}"] = exists and any(
                x.kind == "speaks" for x in self.inside[other].get(who, ())
            )
        return features


def _nearness(distance: int) -> float:
    return 1 - math.log1p(min(distance, _FAR) / 30) / math.log1p(_FAR / 30)


def _covered(scene: range, occurrences: Sequence[Occurrence], reach: int) -> float:
    """The share of the scene that lies within reach of one of the occurrences."""
    covered, done = 0, scene.start
    for occurrence in occurrences:
        start, stop = max(occurrence.token - reach, done), min(occurrence.token + reach, scene.stop)
        covered, done = covered + max(stop - start, 0), max(stop, done)
    return covered / max(len(scene), 1)


def _level_at(offset: int, tellings: Sequence[Telling]) -> int:
    return max((telling.level for telling in tellings if telling.start <= offset < telling.end), default=1)
