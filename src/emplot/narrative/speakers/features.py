"""Who might speak each turn, and what the text around it says for each of them, in terms that fit any language."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import nan

import numpy as np
from numpy.typing import NDArray

from emplot.language.parse import Parse
from emplot.model.story import Gender, Telling, teller_at
from emplot.narrative.speakers.idiolect import Idiolects, find_idiolects
from emplot.narrative.speakers.speech_tags import LONGEST_SUBJECT
from emplot.narrative.speakers.token_mentions import TokenMention, TokenMentions, index_from, mentions_among
from emplot.narrative.speakers.turns import Turn
from emplot.storage.features import FeatureTable

CANDIDATES = 8  # For each turn. In the training novels, more add under one in a hundred of the true speakers.
LOOK_BACK = 70  # Mentions in the narration.
LOOK_AHEAD = 30
CALLED_WITHIN = 3  # Turns. Someone who is spoken to this near is a candidate too.
NOBODY = -1

_OF_A_SIDE = ("mention", "mention rank", "subject", "subject rank", "name", "name rank", "fitting rank", "weight")
CANDIDATE_FEATURES = (
    *(f"{side} {name}" for side in ("before", "after") for name in _OF_A_SIDE),
    *(f"{where} {name}" for where in ("lead", "inside", "trail") for name in ("subject", "owner", "other", "first")),
    "opens last paragraph",
    "tag subject",
    "tag owner",
    "tag other",
    "gender fits",
    "narrator",
    "called",
    "talked of",
)
_COLUMN = {name: column for column, name in enumerate(CANDIDATE_FEATURES)}
# These are missing, and not 0, for someone who is not mentioned on that side.
_DISTANCES = [_COLUMN[f"{side} {name}"] for side in ("before", "after") for name in _OF_A_SIDE if name != "weight"]


@dataclass(frozen=True, slots=True)
class SpeakerFeatures:
    """The candidates for each turn's speaker, and the features that do not depend on who speaks the other turns.

    `candidates` is turns by CANDIDATES, with indices into the cast, filled up with NOBODY. `of_candidates` has the
    features of each of those. `named` is the column of the one whom the speech tag names outright, or NOBODY.
    """

    candidates: NDArray[np.int32]
    of_candidates: FeatureTable
    named: NDArray[np.int32]
    of_turns: FeatureTable
    idiolects: dict[str, Idiolects]


def speaker_features(
    parse: Parse,
    turns: Sequence[Turn],
    references: TokenMentions,
    cast: Mapping[str, Gender | None],
    tellings: Sequence[Telling],
) -> SpeakerFeatures:
    """A turn's candidates are its tag's subject, those most mentioned around it, the narrator, and who is called."""
    indices = {character: index for index, character in enumerate(cast)}
    spoken = [mentions_among(turn.tokens, references.spoken) for turn in turns]
    candidates = np.full((len(turns), CANDIDATES), NOBODY, np.int32)
    values = np.zeros((len(turns), CANDIDATES, len(CANDIDATE_FEATURES)), np.float32)
    values[..., _DISTANCES] = nan
    named = np.full(len(turns), NOBODY, np.int32)
    for row, turn in enumerate(turns):
        subject = tag_subject(turn, references)
        gender = _tag_gender(parse, turn, subject, cast)
        by_character = _nearby_mentions(turn, references.narrated, gender, cast)
        _add_paragraph_features(by_character, parse, turn, references.narrated)
        for reference in spoken[row]:
            by_character[reference.character]["called" if reference.part == "called" else "talked of"] = 1
        if subject:
            by_character[subject.character]["tag subject"] = 1
        near = spoken[max(0, row - CALLED_WITHIN) : row + CALLED_WITHIN + 1]
        called = [reference.character for mentions in near for reference in mentions if reference.part == "called"]
        weights = {who: own.get("before weight", 0) + own.get("after weight", 0) for who, own in by_character.items()}
        ranked = sorted(weights, key=lambda who: -weights[who])
        first = [subject.character] if subject else []
        teller = teller_at(parse.tokens[turn.tokens.start].start, tellings)
        narrators = [teller] if teller and teller in indices else []
        chosen = list(dict.fromkeys([*first, *ranked[: CANDIDATES // 2], *narrators, *called, *ranked]))[:CANDIDATES]
        for column, who in enumerate(chosen):
            candidates[row, column] = indices[who]
            by_character[who] |= {"gender fits": _gender_fit(gender, cast[who]), "narrator": who in narrators}
            values[row, column, [_COLUMN[name] for name in by_character[who]]] = list(by_character[who].values())
        beside_verb = subject and turn.speech_tag and abs(subject.head - turn.speech_tag.verb) <= LONGEST_SUBJECT
        if subject and beside_verb and (subject.kind != "pronoun" or parse.tokens[subject.head].has("Person=1")):
            named[row] = 0
    of_turns = FeatureTable.from_rows(list(_turn_features(parse, turns, references)))
    of_candidates = FeatureTable(CANDIDATE_FEATURES, values)
    return SpeakerFeatures(candidates, of_candidates, named, of_turns, find_idiolects(parse, turns))


def tag_subject(turn: Turn, references: TokenMentions) -> TokenMention | None:
    """The mention that is the subject of the turn's speech tag."""
    subject = (
        references.by_token.get(turn.speech_tag.subject)
        if turn.speech_tag and turn.speech_tag.subject is not None
        else None
    )
    return subject if subject and subject.part != "owner" else None


def _tag_gender(
    parse: Parse, turn: Turn, subject: TokenMention | None, cast: Mapping[str, Gender | None]
) -> Gender | None:
    if not turn.speech_tag or turn.speech_tag.subject is None:
        return None
    word = parse.tokens[turn.speech_tag.subject]
    if word.pos == "PRON" and (word.has("Gender=Fem") or word.has("Gender=Masc")):
        return "female" if word.has("Gender=Fem") else "male"
    return cast[subject.character] if subject else None


def _gender_fit(wanted: Gender | None, gender: Gender | None) -> float:
    """1 if the gender fits, -1 if it is unknown, -2 if it is the other, and 0 if none is wanted."""
    return 0 if wanted is None else 1 if gender == wanted else -1 if gender is None else -2


def _nearby_mentions(
    turn: Turn, told: Sequence[TokenMention], gender: Gender | None, cast: Mapping[str, Gender | None]
) -> defaultdict[str, dict[str, float]]:
    """For each character, the distance and the rank of their nearest mention, subject and name on either side."""
    by_character: defaultdict[str, dict[str, float]] = defaultdict(dict)
    start = turn.tokens.start
    here = index_from(start, told)
    sides = {"before": told[max(0, here - LOOK_BACK) : here][::-1], "after": told[here : here + LOOK_AHEAD]}
    for side, references in sides.items():
        weights: defaultdict[str, float] = defaultdict(float)
        nearest: dict[str, dict[str, int]] = {"mention": {}, "subject": {}, "name": {}}
        for steps, reference in enumerate(references):
            who, distance = reference.character, abs(reference.head - start)
            weights[who] += (1 + (reference.part == "subject")) / (steps + 4)
            nearest["mention"].setdefault(who, distance)
            if reference.part == "subject":
                nearest["subject"].setdefault(who, distance)
            if reference.kind != "pronoun":
                nearest["name"].setdefault(who, distance)
        for name, distances in nearest.items():
            for rank, (who, distance) in enumerate(distances.items()):
                by_character[who] |= {f"{side} {name}": distance, f"{side} {name} rank": rank}
        for rank, who in enumerate(who for who in nearest["name"] if _gender_fit(gender, cast[who]) > -2):
            by_character[who][f"{side} fitting rank"] = rank
        for who, weight in weights.items():
            by_character[who][f"{side} weight"] = weight
    return by_character


def _add_paragraph_features(
    by_character: defaultdict[str, dict[str, float]], parse: Parse, turn: Turn, told: Sequence[TokenMention]
) -> None:
    """Adds each character's mentions in the turn's paragraph and speech tag, and at the head of the last paragraph."""
    for where, tokens in (("lead", turn.lead), ("inside", turn.tokens), ("trail", turn.trail)):
        references = mentions_among(tokens, told)
        for reference in references:
            own, name = by_character[reference.character], f"{where} {reference.part}"
            own[name] = own.get(name, 0) + 1 + reference.in_main_clause
        if references:
            by_character[references[0].character][f"{where} first"] = 1
    if paragraph := parse.tokens[turn.tokens.start].paragraph:
        subjects = (x for x in mentions_among(parse.paragraphs[paragraph - 1], told) if x.part == "subject")
        if opener := next(subjects, None):
            by_character[opener.character]["opens last paragraph"] = 1
    for reference in mentions_among(turn.speech_tag.tokens, told) if turn.speech_tag else ():
        if reference.part != "subject":
            by_character[reference.character][f"tag {reference.part}"] = 1


def _turn_features(parse: Parse, turns: Sequence[Turn], references: TokenMentions) -> Iterator[dict[str, float]]:
    """`gap` counts the tokens of narration since the last turn's paragraph, and `paragraphs` the breaks since then.

    `tag` is 0 without a speech tag, 1 for one without a subject, 2 for a noun and 3 for a pronoun, and 2 more where
    that is a character. `lead` and `trail` count the narration in its paragraph, before and after it.
    """
    since = 0
    for turn in turns:
        start = turn.tokens.start
        subject = (
            parse.tokens[turn.speech_tag.subject] if turn.speech_tag and turn.speech_tag.subject is not None else None
        )
        kind_of_tag = 0 if not turn.speech_tag else 1 if not subject else 2 + (subject.pos == "PRON")
        ending = [token.text for token in parse.tokens[max(start, turn.tokens.stop - 2) : turn.tokens.stop]]
        yield {
            "gap": max(0, turn.lead.start - since),
            "paragraphs": parse.tokens[start].paragraph - parse.tokens[max(0, since - 1)].paragraph,
            "tag": kind_of_tag + 2 * (tag_subject(turn, references) is not None),
            "act": (None, "framing", "saying", "thinking").index(turn.speech_tag.act if turn.speech_tag else None),
            "length": len(turn.tokens),
            "lead": len(turn.lead),
            "trail": len(turn.trail),
            "asks": "?" in ending,
            "broken off": "--" in ending,
            "calls": any(reference.part == "called" for reference in mentions_among(turn.tokens, references.spoken)),
            "run on": turn.run_on,
            "plural": subject is not None and subject.has("Number=Plur"),
            "tag leads": turn.speech_tag is not None and turn.speech_tag.verb < start,
            "after a dash": start > 0 and parse.tokens[start - 1].text == "--",
        }
        since = max(turn.trail.stop, turn.tokens.stop)
