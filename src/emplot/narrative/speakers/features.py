"""Who might speak each turn, and what the text around it says for each of them, in terms that fit any language."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import nan

import numpy as np
from numpy.typing import NDArray

from emplot.language.parse import Parse
from emplot.model.story import Gender, Telling, teller_at
from emplot.narrative.speakers.idiolect import Idiolects, wordings_of
from emplot.narrative.speakers.speech_tags import LONGEST_SUBJECT
from emplot.narrative.speakers.token_mentions import TokenMention, TokenMentions, among, place_from
from emplot.narrative.speakers.turns import Turn

Table = NDArray[np.float32]

CANDIDATES = 8  # For each turn. In the training novels, more add under one in a hundred of the true speakers.
LOOK_BACK = 70  # Mentions in the narration.
LOOK_AHEAD = 30
CALLED_WITHIN = 3  # Turns. Someone who is spoken to this near is a candidate too.
NOBODY = -1

SIDE_CUES = ("mention", "mention rank", "subject", "subject rank", "name", "name rank", "fitting rank", "weight")
CUES = (
    *(f"{side} {cue}" for side in ("before", "after") for cue in SIDE_CUES),
    *(f"{where} {cue}" for where in ("lead", "inside", "trail") for cue in ("subject", "owner", "other", "first")),
    "opens last paragraph",
    "frame subject",
    "frame owner",
    "frame other",
    "gender fits",
    "narrator",
    "called",
    "talked of",
)
_COLUMN = {cue: column for column, cue in enumerate(CUES)}
_DISTANCES = [column for cue, column in _COLUMN.items() if cue.startswith(("before", "after")) and "weight" not in cue]


@dataclass(frozen=True, slots=True)
class SpeakerFeatures:
    """A row for each turn. `candidates` holds places in the cast, filled up with NOBODY; `cues` has `CUES` for each.

    `named` is the column of the candidate whom the frame names outright, or NOBODY. `setting` describes the turn.
    """

    candidates: NDArray[np.int32]
    cues: Table
    named: NDArray[np.int32]
    setting: Table
    wordings: tuple[Idiolects, ...]


def evidence_of(
    parse: Parse,
    turns: Sequence[Turn],
    references: TokenMentions,
    cast: Mapping[str, Gender | None],
    tellings: Sequence[Telling],
) -> SpeakerFeatures:
    numbers = {character: number for number, character in enumerate(cast)}
    spoken = [among(turn.tokens, references.spoken) for turn in turns]
    candidates = np.full((len(turns), CANDIDATES), NOBODY, np.int32)
    cues = np.zeros((len(turns), CANDIDATES, len(CUES)), np.float32)
    cues[..., _DISTANCES] = nan
    named = np.full(len(turns), NOBODY, np.int32)
    for row, turn in enumerate(turns):
        subject = frame_subject(turn, references)
        gender = _frame_gender(parse, turn, subject, cast)
        known = _surroundings(turn, references.told, gender, cast)
        _note_paragraph(known, parse, turn, references.told)
        for reference in spoken[row]:
            known[reference.character]["called" if reference.part == "called" else "talked of"] = 1
        if subject:
            known[subject.character]["frame subject"] = 1
        near = spoken[max(0, row - CALLED_WITHIN) : row + CALLED_WITHIN + 1]
        called = [reference.character for turn in near for reference in turn if reference.part == "called"]
        ranked = sorted(known, key=lambda who: -known[who].get("before weight", 0) - known[who].get("after weight", 0))
        first = [subject.character] if subject else []
        teller = teller_at(parse.tokens[turn.tokens.start].start, tellings)
        narrators = [teller] if teller and teller in numbers else []
        chosen = list(dict.fromkeys([*first, *ranked[: CANDIDATES // 2], *narrators, *called, *ranked]))[:CANDIDATES]
        for column, who in enumerate(chosen):
            candidates[row, column] = numbers[who]
            known[who] |= {"gender fits": _fit(gender, cast[who]), "narrator": who in narrators}
            cues[row, column, [_COLUMN[cue] for cue in known[who]]] = list(known[who].values())
        beside_verb = subject and turn.frame and abs(subject.head - turn.frame.verb) <= LONGEST_SUBJECT
        if subject and beside_verb and (subject.kind != "pronoun" or parse.tokens[subject.head].has("Person=1")):
            named[row] = 0
    setting = np.array(list(_settings(parse, turns, references)), np.float32)
    return SpeakerFeatures(candidates, cues, named, setting, wordings_of(parse, turns))


def frame_subject(turn: Turn, references: TokenMentions) -> TokenMention | None:
    subject = references.by_token.get(turn.frame.subject) if turn.frame and turn.frame.subject is not None else None
    return subject if subject and subject.part != "owner" else None


def _frame_gender(
    parse: Parse, turn: Turn, subject: TokenMention | None, cast: Mapping[str, Gender | None]
) -> Gender | None:
    if not turn.frame or turn.frame.subject is None:
        return None
    word = parse.tokens[turn.frame.subject]
    if word.pos == "PRON" and (word.has("Gender=Fem") or word.has("Gender=Masc")):
        return "female" if word.has("Gender=Fem") else "male"
    return cast[subject.character] if subject else None


def _fit(wanted: Gender | None, gender: Gender | None) -> float:
    return 0 if wanted is None else 1 if gender == wanted else -1 if gender is None else -2


def _surroundings(
    turn: Turn, told: Sequence[TokenMention], gender: Gender | None, cast: Mapping[str, Gender | None]
) -> defaultdict[str, dict[str, float]]:
    """For each character, how far off and how manyth their nearest mention, subject and name is on either side."""
    known: defaultdict[str, dict[str, float]] = defaultdict(dict)
    start = turn.tokens.start
    here = place_from(start, told)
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
        for cue, distances in nearest.items():
            for rank, (who, distance) in enumerate(distances.items()):
                known[who] |= {f"{side} {cue}": distance, f"{side} {cue} rank": rank}
        for rank, who in enumerate(who for who in nearest["name"] if _fit(gender, cast[who]) > -2):
            known[who][f"{side} fitting rank"] = rank
        for who, weight in weights.items():
            known[who][f"{side} weight"] = weight
    return known


def _note_paragraph(
    known: defaultdict[str, dict[str, float]], parse: Parse, turn: Turn, told: Sequence[TokenMention]
) -> None:
    for where, tokens in (("lead", turn.lead), ("inside", turn.tokens), ("trail", turn.trail)):
        references = among(tokens, told)
        for reference in references:
            cue = f"{where} {reference.part}"
            known[reference.character][cue] = known[reference.character].get(cue, 0) + 1 + reference.in_main_clause
        if references:
            known[references[0].character][f"{where} first"] = 1
    if number := parse.tokens[turn.tokens.start].paragraph:
        subjects = (x for x in among(parse.paragraphs[number - 1], told) if x.part == "subject")
        if opener := next(subjects, None):
            known[opener.character]["opens last paragraph"] = 1
    for reference in among(turn.frame.tokens, told) if turn.frame else ():
        if reference.part != "subject":
            known[reference.character][f"frame {reference.part}"] = 1


SETTING = (
    *("gap", "paragraphs", "frame", "act", "length", "lead", "trail"),
    *("asks", "broken off", "calls", "run on", "plural", "frame leads", "parted"),
)


def _settings(parse: Parse, turns: Sequence[Turn], references: TokenMentions) -> Iterator[tuple[float, ...]]:
    """`gap` counts the tokens of narration since the last turn's paragraph, and `paragraphs` the breaks since then."""
    since = 0
    for turn in turns:
        start = turn.tokens.start
        subject = parse.tokens[turn.frame.subject] if turn.frame and turn.frame.subject is not None else None
        frame = 0 if not turn.frame else 1 if not subject else 2 + (subject.pos == "PRON")
        ending = [token.text for token in parse.tokens[max(start, turn.tokens.stop - 2) : turn.tokens.stop]]
        yield (
            max(0, turn.lead.start - since),
            parse.tokens[start].paragraph - parse.tokens[max(0, since - 1)].paragraph,
            frame + 2 * (frame_subject(turn, references) is not None),
            (None, "framing", "saying", "thinking").index(turn.frame.act if turn.frame else None),
            len(turn.tokens),
            len(turn.lead),
            len(turn.trail),
            "?" in ending,
            "--" in ending,
            any(reference.part == "called" for reference in among(turn.tokens, references.spoken)),
            turn.run_on,
            subject is not None and subject.has("Number=Plur"),
            turn.frame is not None and turn.frame.verb < start,
            start > 0 and parse.tokens[start - 1].text == "--",
        )
        since = max(turn.trail.stop, turn.tokens.stop)
