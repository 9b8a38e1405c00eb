"""Who says each speech, and to whom."""

from collections.abc import Iterator, Mapping, Sequence

from emplot.language.parse import Parse
from emplot.model.story import Character, Mention, Speech
from emplot.model.text import place_of
from emplot.narrative.speakers.evidence import NOBODY, evidence_of, frame_subject
from emplot.narrative.speakers.ranker import rank
from emplot.narrative.speakers.references import Guess, References, attributed, references_of
from emplot.narrative.speakers.told import with_teller
from emplot.narrative.speakers.turns import turns_of

# Below these probabilities a guess is wrong four times in five on the development novels, and nobody is named.
LIKELY_SPEAKER = 0.2
LIKELY_ADDRESSEE = 0.25


def attribute_speakers(
    parse: Parse, speech: Sequence[Speech], characters: Sequence[Character], mentions: Sequence[Mention]
) -> tuple[Speech, ...]:
    """The same speech in the same order, with speakers and addressees where they can be told.

    `speech` is sorted by start. `mentions` need not hold the "I" and "you" of dialogue, which follow from the result.
    """
    unattributed = [span for span in speech if span.kind == "direct"]
    references = references_of(parse, unattributed, mentions)
    direct = list(_with_speakers(parse, unattributed, characters, references))
    remaining = iter(direct)
    found: list[Speech] = []
    previous = None
    for span in speech:
        if span.kind == "direct":
            found.append(next(remaining))
            continue
        place = place_of(span.start, direct)
        previous = with_teller(parse, span, references, None if place is None else direct[place], previous)
        found.append(previous)
    return tuple(found)


def _with_speakers(
    parse: Parse, direct: Sequence[Speech], characters: Sequence[Character], references: References
) -> Iterator[Speech]:
    if not (direct and characters):
        yield from direct
        return
    turns = turns_of(parse, direct)
    evidence = evidence_of(parse, turns, references, characters)
    for turn, candidates, speaks, hears in zip(turns, evidence.candidates, *rank(evidence), strict=True):
        people = [characters[who].id for who in candidates if who != NOBODY]
        needed = LIKELY_SPEAKER
        speaker = _likeliest(dict(zip(people, speaks.tolist(), strict=False)), needed)
        if speaker and (subject := frame_subject(turn, references)) and subject.character == speaker.character:
            speaker = Guess(speaker.character, speaker.certainty * subject.certainty)
        others = dict(zip(people, hears.tolist(), strict=False)) | ({speaker.character: 0.0} if speaker else {})
        addressee = None if turn.frame and turn.frame.private else _likeliest(others, LIKELY_ADDRESSEE)
        yield from (attributed(direct[place], speaker, addressee) for place in turn.places)


def _likeliest(chances: Mapping[str, float], needed: float) -> Guess | None:
    best = max(chances, key=chances.__getitem__, default=None)
    return Guess(best, chances[best]) if best is not None and chances[best] >= needed else None
