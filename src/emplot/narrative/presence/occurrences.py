"""The occurrences of each character, classified by what they show of being present."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from emplot.language.clause import Clause
from emplot.language.parse import Parse, Token
from emplot.model.story import direct_speech, teller_at
from emplot.narrative.mentions.probes import Probes
from emplot.narrative.narration import Narration, Utterance
from emplot.narrative.speakers.token_mentions import TokenMention, token_mentions_of
from emplot.narrative.story import Cast

BODILY = ("speaks", "spoken to", "acts", "acted on", "owns")
OCCURRENCE_KINDS = (
    *BODILY,
    *("called", "is", "beside", "thought of", "recalled", "relayed", "supposed", "habitual", "talked of", "says we"),
)
_CUE_KINDS = ("arriving", "leaving", "habit")


class Occurrence(NamedTuple):
    """A mention of a character, or a speech by or to one.

    Attributes:
        token: Where it is.
        kind: One of `OCCURRENCE_KINDS`. Those in `BODILY` show the character to be there.
        weight: The certainty that it is this character.
        on_stage: The probes' score for being present.
        motion: "arriving", "leaving" or "".
    """

    token: int
    kind: str
    weight: float
    on_stage: float = 0.0
    motion: str = ""


def scene_utterances(narration: Narration) -> list[Utterance]:
    """The direct speech of the story's present, less what the listeners say between the parts of a tale."""
    return [utterance for utterance in narration.utterances if not narration.listening[utterance.tokens.start]]


def find_occurrences(narration: Narration, cast: Cast, probes: Probes) -> dict[str, list[Occurrence]]:
    """The occurrences of each character, in text order."""
    mentions = token_mentions_of(narration.parse, direct_speech(cast.dialogue), cast.mentions)
    found = [
        *_as_interlocutor(narration),
        *_in_speech(narration, mentions.spoken),
        *_in_narration(narration, mentions.narrated, probes),
        *_as_narrator(narration, cast),
    ]
    by_character = defaultdict(list)
    for character, occurrence in sorted(found, key=lambda pair: pair[1].token):
        by_character[character].append(occurrence)
    return dict(by_character)


def _as_interlocutor(narration: Narration) -> Iterator[tuple[str, Occurrence]]:
    for utterance in scene_utterances(narration):
        speech, token = utterance.speech, utterance.tokens.start
        if speech.speaker:
            yield speech.speaker, Occurrence(token, "speaks", speech.speaker_certainty or 1)
        if speech.addressee:
            yield speech.addressee, Occurrence(token, "spoken to", speech.addressee_certainty or 1)


def _in_speech(narration: Narration, mentions: Iterable[TokenMention]) -> Iterator[tuple[str, Occurrence]]:
    for mention in mentions:
        word = narration.parse.tokens[mention.head]
        if not (word.has("Person=1") or word.has("Person=2") or narration.listening[mention.head]):
            kind = "called" if mention.part == "called" else "talked of"
            yield mention.character, Occurrence(mention.head, kind, mention.certainty)


def _in_narration(
    narration: Narration, mentions: Iterable[TokenMention], probes: Probes
) -> Iterator[tuple[str, Occurrence]]:
    parse = narration.parse
    by_head = {clause.head: clause for clause in narration.clauses}
    by_subject = {token: clause for clause in narration.clauses for token in (*clause.subjects, *clause.agents)}
    cues = {
        word: kind for kind, *words in parse.language.words.rows("scene-cues") if kind in _CUE_KINDS for word in words
    }
    habits = {word for word, kind in cues.items() if kind == "habit"}
    habitual = {x.sentence for x in parse.tokens if x.lemma.lower() in habits and not narration.spoken[x.i]}
    for mention in mentions:
        if narration.listening[mention.head]:
            continue
        word, is_subject = parse.tokens[mention.head], mention.head in by_subject
        clause = by_subject[word.i] if is_subject else _governing_clause(parse, word, by_head)
        kind = _kind(narration, mention, clause.verb if clause else None, is_subject=is_subject)
        if word.sentence in habitual and kind in (*BODILY, "is", "beside"):
            kind = "habitual"
        on_stage = float(probes.on_stage[word.i] + probes.stages[word.head]) / 4
        motion = cues.get(clause.verb, "") if clause and kind == "acts" else ""
        yield mention.character, Occurrence(word.i, kind, mention.certainty, on_stage, motion)


def _as_narrator(narration: Narration, cast: Cast) -> Iterator[tuple[str, Occurrence]]:
    """The narration's "we" shows that its teller is there."""
    if not any(telling.teller for telling in cast.tellings):
        return
    we = narration.parse.language.words.group("function-words", "we")
    for word in [token for token in narration.parse.tokens if token.lower in we]:
        is_present_narration = not narration.spoken[word.i] and not narration.recalled[word.i]
        if is_present_narration and (teller := teller_at(word.start, cast.tellings)):
            yield teller, Occurrence(word.i, "says we", 1)


def _governing_clause(parse: Parse, word: Token, by_head: Mapping[int, Clause]) -> Clause | None:
    """The clause of the nearest verb above the word, if it is among those given."""
    verb = next((x for x in parse.ancestors(word) if x.pos in ("VERB", "AUX")), word)
    if verb.i in by_head or verb.pos != "AUX":
        return by_head.get(verb.i)
    return next((by_head[child.i] for child in parse.children(verb) if child.i in by_head), None)


def _kind(narration: Narration, mention: TokenMention, verb: str | None, *, is_subject: bool) -> str:
    """`verb` is that of the mention's clause, if the clause tells what happens now."""
    language = narration.parse.language
    if narration.relayed[mention.head]:
        return "relayed"
    if narration.recalled[mention.head]:
        return "recalled"
    if verb is None:
        return "supposed"
    if is_subject:
        return "is" if verb in language.words.group("verbs", "light") else "acts"
    if language.words.speech_verbs.get(verb) == "thinking" or verb in language.words.group("verbs", "light"):
        return "thought of"
    if mention.part == "owner":
        return "owns"
    return "beside" if narration.parse.tokens[narration.parse.tokens[mention.head].head].pos == "ADP" else "acted on"
