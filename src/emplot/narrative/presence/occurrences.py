"""What a book shows of where each character is: the signs that someone is there, and those that they are not."""

from collections.abc import Iterator
from typing import NamedTuple

from emplot.model.story import Speech, direct_speech, teller_at
from emplot.narrative.mentions.probes import Probes
from emplot.narrative.narration import Narration
from emplot.narrative.speakers.token_mentions import TokenMention, references_of
from emplot.narrative.story import Cast

BODILY = ("speaks", "spoken to", "acts", "acted on", "owns")
OCCURRENCE_KINDS = (
    *BODILY,
    *("called", "is", "beside", "thought of", "recalled", "relayed", "supposed", "habitual", "talked of", "says we"),
)
_CUES = ("arriving", "leaving", "habit")


class Occurrence(NamedTuple):
    """One of the `OCCURRENCE_KINDS` at a token."""

    token: int
    kind: str
    weight: float
    on_stage: float = 0.0
    motion: str = ""


def is_present_speech(said: Speech, narration: Narration) -> bool:
    """Whether this is direct speech of the story's present, unlike '"Never," he had told her.'"""
    tokens = narration.parse.covering(said)
    return said.kind == "direct" and not narration.recalled[tokens.start : tokens.stop].any()


def present_speech(narration: Narration, cast: Cast) -> Iterator[Speech]:
    return (
        said
        for said in cast.dialogue
        if is_present_speech(said, narration) and not narration.listening[narration.parse.covering(said).start]
    )


def find_occurrences(narration: Narration, cast: Cast, probes: Probes) -> Iterator[tuple[str, Occurrence]]:
    parse = narration.parse
    for said in present_speech(narration, cast):
        token = parse.covering(said).start
        for who, kind, certainty in (
            (said.speaker, "speaks", said.speaker_certainty),
            (said.addressee, "spoken to", said.addressee_certainty),
        ):
            if who:
                yield who, Occurrence(token, kind, certainty or 1)
    references = references_of(parse, direct_speech(cast.dialogue), cast.mentions)
    for reference in references.spoken:
        word = parse.tokens[reference.head]
        if not narration.listening[reference.head] and not word.has("Person=1") and not word.has("Person=2"):
            yield (
                reference.character,
                Occurrence(
                    reference.head, "called" if reference.part == "called" else "talked of", reference.certainty
                ),
            )
    happening = {clause.head: clause for clause in narration.clauses}
    subjects = {token: clause for clause in narration.clauses for token in (*clause.subjects, *clause.agents)}
    cues = {word: kind for kind, *words in parse.language.words.rows("scene-cues") if kind in _CUES for word in words}
    habitual = {x.sentence for x in parse.tokens if cues.get(x.lemma.lower()) == "habit" and not narration.spoken[x.i]}
    for reference in (x for x in references.told if not narration.listening[x.head]):
        word = parse.tokens[reference.head]
        verb = next((x for x in parse.ancestors(word) if x.pos in ("VERB", "AUX")), word)
        verbs = [verb, *parse.children(verb)] if verb.pos == "AUX" else [verb]
        clause = subjects.get(word.i) or next((happening[x.i] for x in verbs if x.i in happening), None)
        kind = _kind(narration, reference, clause.verb if clause else None, acts=word.i in subjects)
        kind = "habitual" if word.sentence in habitual and kind in (*BODILY, "is", "beside") else kind
        on_stage = float(probes.on_stage[word.i] + probes.stages[word.head]) / 4
        motion = cues.get(clause.verb, "") if clause and kind == "acts" else ""
        yield reference.character, Occurrence(word.i, kind, reference.certainty, on_stage, motion)
    we = parse.language.words.group("function-words", "we")
    for word in (
        x for x in parse.tokens if x.lower in we and not narration.spoken[x.i] and not narration.recalled[x.i]
    ):
        if teller := teller_at(word.start, cast.tellings):
            yield teller, Occurrence(word.i, "says we", 1)


def _kind(narration: Narration, reference: TokenMention, verb: str | None, *, acts: bool) -> str:
    """`verb` is that of the mention's clause, if the clause tells what happens now."""
    language = narration.parse.language
    if narration.relayed[reference.head]:
        return "relayed"
    if narration.recalled[reference.head]:
        return "recalled"
    if verb is None:
        return "supposed"
    if acts:
        return "is" if verb in language.words.group("verbs", "light") else "acts"
    if language.words.speech_verbs.get(verb) == "thinking" or verb in language.words.group("verbs", "light"):
        return "thought of"
    if reference.part == "owner":
        return "owns"
    return "beside" if narration.parse.tokens[narration.parse.tokens[reference.head].head].pos == "ADP" else "acted on"
