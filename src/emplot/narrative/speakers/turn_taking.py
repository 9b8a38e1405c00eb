"""What any reader knows of a conversation, applied to the ranker's probabilities.

The ranker judges each turn by itself, so it can give a question and its answer to one person, or the clerk's words to
whoever stands nearest. Here rules weigh each turn's candidates and each run of replies, and the
forward-backward algorithm finds what follows for the whole chain.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from emplot.language.parse import Parse, Token
from emplot.model.story import Gender
from emplot.narrative.speakers.addressees import named_addressee
from emplot.narrative.speakers.features import tag_subject
from emplot.narrative.speakers.token_mentions import Guess, TokenMentions
from emplot.narrative.speakers.turns import Turn, is_reply

SpeakerProbabilities = dict[str | None, float]  # None is anyone who is not a candidate.

# Factors on the ranker's probabilities, set by reading short stories. On the development novels their
# exact values hardly matter.
SELF_REPLY = 0.02  # One person speaks a turn and the reply to it.
ANSWERS = 4.0  # Whoever was spoken to by name speaks the reply.
ALTERNATES = 2.5  # The reply to a reply comes from the first speaker.
OUTSIDER = 0.5  # A reply comes from none of the candidates.
SELF_CALL = 0.2  # The speaker calls their own name.
OTHER_GENDER = 0.1  # The speech tag's pronoun does not fit. It is not 0, since the cast can be wrong about a gender.
STRANGER = 0.4  # "Said the caller" means someone of the cast, though the cast does not know them by that word.
SMOOTHING = 0.02  # Added to each probability, so that the rules can choose someone whom the ranker has written off.
DISTANT_SUBJECT = 0.7  # The least certainty of a subject that only the parse joins to the verb of saying.


def choose_speakers(
    parse: Parse,
    turns: Sequence[Turn],
    references: TokenMentions,
    ranked: Sequence[Mapping[str, float]],
    genders: Mapping[str, Gender | None],
) -> list[Guess | None]:
    """Each turn's likeliest speaker. Rules can lower the ranker's certainty freely, and raise it only half way."""
    own = [
        _apply_rules(parse, turn, references, probabilities, genders)
        for turn, probabilities in zip(turns, ranked, strict=True)
    ]
    replies = [False, *(_must_differ(parse, last, turn, references) for last, turn in pairwise(turns))]
    addressees = [addressee.character if (addressee := named_addressee(parse, x, references)) else None for x in turns]
    found: list[Guess | None] = []
    for probabilities, alone in zip(_forward_backward(own, replies, addressees), ranked, strict=True):
        who = max((x for x in probabilities if x is not None), key=probabilities.__getitem__, default=None)
        if who is None:
            found.append(None)
        elif len(probabilities) == 1:
            found.append(Guess(who, max(alone[who], DISTANT_SUBJECT)))
        else:
            found.append(Guess(who, min(probabilities[who], (probabilities[who] + alone[who]) / 2)))
    return found


def _apply_rules(
    parse: Parse,
    turn: Turn,
    references: TokenMentions,
    ranked: Mapping[str, float],
    genders: Mapping[str, Gender | None],
) -> SpeakerProbabilities:
    """The turn's probabilities once its own speech tag and words are heeded."""
    speech_tag, subject = turn.speech_tag, tag_subject(turn, references)
    word = parse.tokens[speech_tag.subject] if speech_tag and speech_tag.subject is not None else None
    # Before a colon any verb passes for a speech tag, so one that is not of saying settles nothing.
    if speech_tag and (
        speech_tag.act or speech_tag.verb >= turn.pieces[0].stop or (subject and ranked[subject.character] == 1)
    ):
        named = subject is not None and subject.kind != "pronoun"
        # "Monks" passes for a plural, so only its verb can show that a name is not the speaker's.
        is_object = word and parse.tokens[speech_tag.verb].has("Number=Plur") and not parse.children(word)
        if speech_tag.plural and (is_object or not named):
            return {None: 1.0}
        if subject and word and (named or word.has("Person=1")):
            return {subject.character: 1.0}
        is_label = parse.tokens[speech_tag.verb].text == ":"
        if word and not subject and (is_label or _is_indefinite(parse, word)):
            return {None: 1.0}
    addressee = named_addressee(parse, turn, references)
    pronoun = word if word and word.pos == "PRON" else None
    unfit = pronoun and ("male" if pronoun.has("Gender=Fem") else "female" if pronoun.has("Gender=Masc") else None)
    known = STRANGER if _is_stranger(parse, turn, references) else 1
    found: SpeakerProbabilities = {None: max(0, 1 - sum(ranked.values())) + SMOOTHING}
    for who, probability in ranked.items():
        weight = probability + SMOOTHING * (probability > 0)
        if addressee and who == addressee.character:
            weight *= SELF_CALL
        if unfit and genders[who] == unfit and not (subject and subject.character == who):
            weight *= OTHER_GENDER
        found[who] = weight * known
    return _normalise(found)


def _is_indefinite(parse: Parse, word: Token) -> bool:
    """As "somebody" and "a voice" are, which bring in someone new and so mean none of those who stand by."""
    return word.has("PronType=Ind") or any(child.has("Definite=Ind") for child in parse.children(word))


def _is_stranger(parse: Parse, turn: Turn, references: TokenMentions) -> bool:
    """Whether the speech tag's subject is a noun that the cast does not know."""
    if not turn.speech_tag or turn.speech_tag.subject is None or tag_subject(turn, references):
        return False
    return parse.tokens[turn.speech_tag.subject].pos != "PRON"


def _must_differ(parse: Parse, last: Turn, turn: Turn, references: TokenMentions) -> bool:
    """Whether two people speak the two turns. A tag such as "she went on" may well keep to the same one."""
    if not is_reply(parse, last, turn) or (last.speech_tag and last.speech_tag.private):
        return False
    return (
        not turn.speech_tag
        or _is_stranger(parse, turn, references)
        or (not last.speech_tag and turn.speech_tag.act == "saying")
    )


def _forward_backward(
    own: Sequence[SpeakerProbabilities], replies: Sequence[bool], addressees: Sequence[str | None]
) -> list[SpeakerProbabilities]:
    """Each turn's probabilities given all the others. A state is a pair: the last turn's speaker and this one's."""
    people: list[list[str | None]] = [[None], [None], *map(list, own)]
    steps = []
    for row, probabilities in enumerate(own):
        earlier, last, now = people[row : row + 3]
        step = np.tile(list(probabilities.values()), (len(earlier), len(last), 1))
        if replies[row]:
            step *= np.where(_same(last, now), SELF_REPLY, 1)
            step *= [OUTSIDER if who is None else ANSWERS if who == addressees[row - 1] else 1 for who in now]
            if replies[row - 1]:
                step *= np.where(_same(earlier, now), ALTERNATES, 1)[:, None]
        steps.append(step)
    ahead = [np.ones((1, 1))]
    for step in steps:
        pairs = (ahead[-1][..., None] * step).sum(axis=0)
        ahead.append(pairs / pairs.sum())
    behind, found = np.ones_like(ahead[-1]), []
    for probabilities, step, pairs in zip(own[::-1], steps[::-1], ahead[:0:-1], strict=True):
        found.append(_normalise(dict(zip(probabilities, (pairs * behind).sum(axis=0).tolist(), strict=True))))
        behind = (step * behind).sum(axis=2)
        behind /= behind.sum()
    return found[::-1]


def _same(some: Sequence[str | None], others: Sequence[str | None]) -> list[list[bool]]:
    return [[one is not None and one == other for other in others] for one in some]


def _normalise(weights: SpeakerProbabilities) -> SpeakerProbabilities:
    total = sum(weights.values())
    return {who: weight / total for who, weight in weights.items()}
