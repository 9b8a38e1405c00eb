"""Who is bodily there in each scene, as opposed to being thought of, written to or talked about.

Someone who is silent for a page has not left, so a ranker weighs the signs in a scene together with those around it.
"""

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from emplot.language.words import word_list, word_rows
from emplot.model.story import Speech, Telling, direct_speech, teller_at
from emplot.model.text import Span, Text, place_of
from emplot.narrative.mentions.probes import Probes
from emplot.narrative.narration import Narration
from emplot.narrative.ranker import Choices, trained
from emplot.narrative.speakers.references import Reference, references_of
from emplot.narrative.story import Cast

LIKELY_THERE = 0.45
BRIEF_SCENE = 60  # Tokens. The ranker has seen no scene so short; in one, the subject of what happens is there.
SURE_SPEAKER = 0.9  # Whoever speaks in a scene with this certainty is in it, if only for a moment.

# Of these, the first five show that someone is there.
SIGNS = (
    *("speaks", "spoken to", "acts", "acted on", "owns", "called", "is", "beside", "thought of"),
    *("recalled", "relayed", "supposed", "talked of", "says we"),
)
_BODILY = SIGNS[:5]
_LINGERING = (100, 400)  # Tokens around a bodily sign in which someone is taken to be still there.
_FAR = 3000  # Tokens.


class Sign(NamedTuple):
    """One of the `SIGNS` at a token. `on_stage` is what the probes make of it, and `motion` is arriving or leaving."""

    token: int
    kind: str
    weight: float
    on_stage: float = 0.0
    motion: str = ""


class Presence(NamedTuple):
    """A reader's word that a character is, or is not, there in the scene that holds an offset."""

    offset: int
    character: str
    there: bool


def present_in(
    scenes: Sequence[Span],
    text: Text,
    narration: Narration,
    cast: Cast,
    probes: Probes,
    stated: Sequence[Presence] = (),
) -> list[frozenset[str]]:
    choices = presence_choices(scenes, text, narration, cast, probes)
    present: list[set[str]] = [set() for _ in scenes]
    chances = trained("presence")(choices)
    brief = [len(narration.parse.covering(scene)) < BRIEF_SCENE for scene in scenes]
    for question, character, chance, row in zip(choices.asked, choices.options, chances, choices.rows, strict=True):
        number = question // len(cast.characters)
        if chance >= LIKELY_THERE or (brief[number] and any(row[choices.features.index(x)] for x in ("acts", "is"))):
            present[number].add(cast.characters[character].id)
    for said in _conversation(narration, cast):
        scene = place_of(said.start, scenes)
        if said.speaker and scene is not None and (said.speaker_certainty or 1) >= SURE_SPEAKER:
            present[scene].add(said.speaker)
    for offset, character, there in stated:
        own = present[place_of(offset, scenes) or 0]
        own.add(character) if there else own.discard(character)
    return list(map(frozenset, present))


def is_said_now(said: Speech, narration: Narration) -> bool:
    """Whether this is direct speech of the story's present, unlike '"Never," he had told her.'"""
    tokens = narration.parse.covering(said)
    return said.kind == "direct" and not narration.recalled[tokens.start : tokens.stop].any()


def presence_choices(scenes: Sequence[Span], text: Text, narration: Narration, cast: Cast, probes: Probes) -> Choices:
    """A yes or no for each scene and each character who has a sign in it or next to it, or tells it."""
    signs: dict[str, list[Sign]] = defaultdict(list)
    for character, sign in sorted(_signs(narration, cast, probes), key=lambda pair: pair[1].token):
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
    return Choices.from_rows(pairs, rows)


@dataclass
class _Book:
    """The signs of each character, by scene."""

    scenes: Sequence[range]
    signs: dict[str, list[Sign]]

    def __post_init__(self) -> None:
        starts = [scene.start for scene in self.scenes]
        self.inside: list[dict[str, list[Sign]]] = [{} for _ in self.scenes]
        for character, own in self.signs.items():
            for sign in own:
                self.inside[bisect_right(starts, sign.token) - 1].setdefault(character, []).append(sign)
        self.bodily = {who: [x for x in own if x.kind in _BODILY and x.weight > 0.5] for who, own in self.signs.items()}
        self.amounts = [
            Counter({who: sum(x.weight for x in own if x.kind in _BODILY) for who, own in scene.items()})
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
        features = {kind: math.log1p(kinds[kind]) for kind in SIGNS}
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


def _covered(scene: range, signs: Sequence[Sign], reach: int) -> float:
    """The share of the scene that lies within reach of one of the signs."""
    covered, done = 0, scene.start
    for sign in signs:
        start, stop = max(sign.token - reach, done), min(sign.token + reach, scene.stop)
        covered, done = covered + max(stop - start, 0), max(stop, done)
    return covered / max(len(scene), 1)


def _level_at(offset: int, tellings: Sequence[Telling]) -> int:
    return max((telling.level for telling in tellings if telling.start <= offset < telling.end), default=1)


def _conversation(narration: Narration, cast: Cast) -> Iterator[Speech]:
    return (
        said
        for said in cast.dialogue
        if is_said_now(said, narration) and not narration.listening[narration.parse.covering(said).start]
    )


def _signs(narration: Narration, cast: Cast, probes: Probes) -> Iterator[tuple[str, Sign]]:
    parse = narration.parse
    for said in _conversation(narration, cast):
        token = parse.covering(said).start
        for who, kind, certainty in (
            (said.speaker, "speaks", said.speaker_certainty),
            (said.addressee, "spoken to", said.addressee_certainty),
        ):
            if who:
                yield who, Sign(token, kind, certainty or 1)
    references = references_of(parse, direct_speech(cast.dialogue), cast.mentions)
    for reference in references.spoken:
        word = parse.tokens[reference.head]
        if not narration.listening[reference.head] and not word.has("Person=1") and not word.has("Person=2"):
            yield (
                reference.character,
                Sign(reference.head, "called" if reference.part == "called" else "talked of", reference.certainty),
            )
    happening = {clause.head: clause for clause in narration.clauses}
    subjects = {token: clause for clause in narration.clauses for token in (*clause.subjects, *clause.agents)}
    motions = {
        verb: kind
        for kind, *verbs in word_rows(parse.language, "scene-cues")
        if kind in ("arriving", "leaving")
        for verb in verbs
    }
    for reference in (x for x in references.told if not narration.listening[x.head]):
        word = parse.tokens[reference.head]
        verb = next((x for x in parse.ancestors(word) if x.pos in ("VERB", "AUX")), word)
        verbs = [verb, *parse.children(verb)] if verb.pos == "AUX" else [verb]
        clause = subjects.get(word.i) or next((happening[x.i] for x in verbs if x.i in happening), None)
        kind = _kind(narration, reference, clause.verb if clause else None, acts=word.i in subjects)
        on_stage = float(probes.on_stage[word.i] + probes.stages[word.head]) / 4
        motion = motions.get(clause.verb, "") if clause and kind == "acts" else ""
        yield reference.character, Sign(word.i, kind, reference.certainty, on_stage, motion)
    we = word_list(parse.language, "we")
    for word in (
        x for x in parse.tokens if x.lower in we and not narration.spoken[x.i] and not narration.recalled[x.i]
    ):
        if teller := teller_at(word.start, cast.tellings):
            yield teller, Sign(word.i, "says we", 1)


def _kind(narration: Narration, reference: Reference, verb: str | None, *, acts: bool) -> str:
    """`verb` is that of the mention's clause, if the clause tells what happens now."""
    language = narration.parse.language
    if narration.relayed[reference.head]:
        return "relayed"
    if narration.recalled[reference.head]:
        return "recalled"
    if verb is None:
        return "supposed"
    if acts:
        return "is" if verb in word_list(language, "light-verbs") else "acts"
    if verb in word_list(language, "thinking-verbs") or verb in word_list(language, "light-verbs"):
        return "thought of"
    if reference.part == "owner":
        return "owns"
    return "beside" if narration.parse.tokens[narration.parse.tokens[reference.head].head].pos == "ADP" else "acted on"
