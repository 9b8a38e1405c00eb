"""Who says each speech, and to whom."""

from collections.abc import Iterator, Mapping, Sequence

from emplot.language.encoder import Vectors
from emplot.language.parse import Parse
from emplot.model.story import Gender, Mention, Speech, Telling, direct_speech
from emplot.model.text import index_at
from emplot.narrative.speakers.addressees import speaks_to_strangers, tagged_addressee, vocative_addressee
from emplot.narrative.speakers.features import NOBODY, SpeakerFeatures, speaker_features, tag_subject
from emplot.narrative.speakers.indirect import attribute_indirect_speech
from emplot.narrative.speakers.ranker import rank_candidates
from emplot.narrative.speakers.token_mentions import (
    Guess,
    TokenMention,
    TokenMentions,
    token_mentions_of,
    with_attribution,
)
from emplot.narrative.speakers.turn_taking import choose_speakers
from emplot.narrative.speakers.turns import Turn, is_reply

# Below these probabilities a guess is wrong four times in five on the development novels, and nobody is named.
LIKELY_SPEAKER = 0.2
LIKELY_ADDRESSEE = 0.25
SURE_ADDRESSEE = 0.5  # From here on the ranker knows better than a name between commas.
ANSWERED = 0.5  # A reply is meant for the last speaker, though the ranker does not think so: as likely as not.


def attribute_speakers(
    parse: Parse,
    speech: Sequence[Speech],
    turns: Sequence[Turn],
    genders: Mapping[str, Gender | None],
    mentions: Sequence[Mention],
    tellings: Sequence[Telling] = (),
) -> tuple[Speech, ...]:
    """The same speech in the same order, with speakers and addressees where they can be told.

    `speech` is sorted by start, and `turns` are those of its direct spans. `genders` has everyone who may speak.
    `mentions` need not hold the "I" and "you" of dialogue, which follow from the result.
    """
    unattributed = direct_speech(speech)
    references = token_mentions_of(parse, unattributed, mentions)
    direct = list(_with_speakers(parse, unattributed, turns, genders, references, tellings))
    remaining = iter(direct)
    found: list[Speech] = []
    previous = None
    for span in speech:
        if span.kind == "direct":
            found.append(next(remaining))
            continue
        index = index_at(span.start, direct)
        previous = attribute_indirect_speech(
            parse, span, references, None if index is None else direct[index], previous
        )
        found.append(previous)
    return tuple(found)


def _with_speakers(
    parse: Parse,
    direct: Sequence[Speech],
    turns: Sequence[Turn],
    genders: Mapping[str, Gender | None],
    references: TokenMentions,
    tellings: Sequence[Telling],
) -> Iterator[Speech]:
    if not (direct and genders):
        yield from direct
        return
    features = speaker_features(parse, turns, references, genders, tellings)
    speaks, hears = (_by_character(table, features, list(genders)) for table in rank_candidates(features))
    guesses = choose_speakers(parse, turns, references, speaks, genders)
    speakers = [guess if guess and guess.certainty >= LIKELY_SPEAKER else None for guess in guesses]
    for row, (turn, speaker) in enumerate(zip(turns, speakers, strict=True)):
        answered = speakers[row - 1] if row and is_reply(parse, turns[row - 1], turn) else None
        addressee = _addressee(parse, turn, references, hears[row], speaker, answered)
        limited = _limit_certainty(speaker, tag_subject(turn, references))
        yield from (with_attribution(direct[index], limited, addressee) for index in turn.indices)


def _limit_certainty(speaker: Guess | None, subject: TokenMention | None) -> Guess | None:
    """A speaker who is the speech tag's subject is no surer than the cast's reading of that word."""
    if speaker and subject and subject.character == speaker.character:
        return Guess(speaker.character, speaker.certainty * subject.certainty)
    return speaker


def _by_character(table: Vectors, features: SpeakerFeatures, characters: Sequence[str]) -> list[dict[str, float]]:
    """For each turn, the probability of each of its candidates."""
    rows = zip(features.candidates.tolist(), table.tolist(), strict=True)
    return [{characters[who]: p for who, p in zip(*row, strict=True) if who != NOBODY} for row in rows]


def _addressee(
    parse: Parse,
    turn: Turn,
    references: TokenMentions,
    ranked: Mapping[str, float],
    speaker: Guess | None,
    answered: Guess | None,
) -> Guess | None:
    """Whom the speech tag names; else the ranker's choice, or who is called if it is unsure; else the last speaker."""
    if (turn.speech_tag and turn.speech_tag.private) or speaks_to_strangers(parse, turn, references):
        return None
    speaking = speaker.character if speaker else None
    others = {who: probability for who, probability in ranked.items() if who != speaking}
    likeliest = _likeliest(others, LIKELY_ADDRESSEE)
    guesses = (
        tagged_addressee(parse, turn, references),
        likeliest if likeliest and likeliest.certainty >= SURE_ADDRESSEE else None,
        vocative_addressee(parse, turn, references),
        likeliest,
        Guess(answered.character, answered.certainty * ANSWERED) if answered else None,
    )
    return next((guess for guess in guesses if guess and guess.character != speaking), None)


def _likeliest(probabilities: Mapping[str, float], needed: float) -> Guess | None:
    best = max(probabilities, key=probabilities.__getitem__, default=None)
    return Guess(best, probabilities[best]) if best is not None and probabilities[best] >= needed else None
