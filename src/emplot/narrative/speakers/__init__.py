"""Who says each speech, and to whom."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from emplot.language.parse import Parse
from emplot.model.story import Character, Mention, Speech
from emplot.model.text import place_of
from emplot.narrative.speakers.evidence import NOBODY, evidence_of
from emplot.narrative.speakers.ranker import rank
from emplot.narrative.speakers.references import References, references_of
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
    attributed = iter(direct)
    found: list[Speech] = []
    previous = None
    for span in speech:
        if span.kind == "direct":
            found.append(next(attributed))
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
        speaker = candidates[speaks.argmax()] if speaks.max() >= LIKELY_SPEAKER else NOBODY
        hears = hears * (candidates != speaker) * (not (turn.frame and turn.frame.private))
        addressee = candidates[hears.argmax()] if hears.max() >= LIKELY_ADDRESSEE else NOBODY
        speaker_id, addressee_id = (None if who == NOBODY else characters[who].id for who in (speaker, addressee))
        yield from (replace(direct[place], speaker=speaker_id, addressee=addressee_id) for place in turn.places)
