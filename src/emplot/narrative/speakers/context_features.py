"""What the turns around a turn say about its speaker: people take turns, and answer to their names.

`beliefs` are always the probabilities that the ranker's last pass gave each turn's candidates. In a feature's name,
"turn -1" is the turn before.
"""

import numpy as np
from numpy.typing import NDArray

from emplot.language.encoder import Vectors
from emplot.narrative.speakers.features import NOBODY, SpeakerFeatures
from emplot.storage.features import Columns, FeatureTable

NEIGHBOURS = 4  # Turns on either side that are looked at one by one,
REACH = 20  # and that an unbroken exchange is followed for.
FADING = 0.85  # What a turn counts for who is in the conversation, against the one next nearer.
BREAKING_GAP = 60  # Tokens of narration that halve the trust that two people are still taking turns.


def ranking_features(features: SpeakerFeatures, beliefs: Vectors) -> FeatureTable:
    """The ranker's input, as turns by candidates by features."""
    other_turns, of_turns = _OtherTurns(features.candidates), features.of_turns
    columns: Columns = {name: features.of_candidates.column(name) for name in features.of_candidates.names}
    columns |= _naming_features(other_turns, features)
    columns |= _exchange_features(other_turns, features, beliefs)
    columns |= _habit_features(other_turns, features, beliefs)
    for offset, names in ((-1, of_turns.names), (0, of_turns.names), (1, of_turns.names), (2, ("gap", "paragraphs"))):
        columns |= {f"{name} of turn {offset}": _shift(of_turns.column(name), offset)[:, None] for name in names}
    return FeatureTable.from_columns(columns)


def first_beliefs(features: SpeakerFeatures) -> Vectors:
    """Before the ranker's first pass, a speech tag's subject is taken for the speaker, and a pronoun half so."""
    is_subject = features.of_candidates.column("tag subject")
    return np.where(features.named[:, None] == NOBODY, is_subject / 2, is_subject)


class _OtherTurns:
    """Finds what is known of each turn's candidates at another turn, where they stand in other columns."""

    def __init__(self, candidates: NDArray[np.int32]) -> None:
        self._candidates = candidates
        self._found: dict[int, tuple[NDArray[np.intp], NDArray[np.bool_]]] = {}

    def at(self, offset: int, values: Vectors) -> Vectors:
        """Each candidate's value so many turns on, or 0 where they are no candidate."""
        if offset not in self._found:
            same = self._candidates[:, :, None] == _shift(self._candidates, offset)[:, None, :]
            self._found[offset] = same.argmax(axis=2), same.any(axis=2)
        columns, present = self._found[offset]
        shifted: Vectors = np.take_along_axis(_shift(values, offset), columns, axis=1) * present
        return shifted


def _shift(values: np.ndarray, offset: int) -> np.ndarray:
    """Each row replaced by the one `offset` rows on, with zeros beyond the ends."""
    moved = np.zeros_like(values)
    if abs(offset) < len(values):
        moved[max(0, -offset) : len(values) - max(0, offset)] = values[max(0, offset) : len(values) + min(0, offset)]
    return moved


def _naming_features(other_turns: _OtherTurns, features: SpeakerFeatures) -> Columns:
    """Whether the neighbouring turns call the candidate, talk of them, or name them in their speech tags."""
    columns: Columns = {}
    for name, offsets in (("called", (-3, -2, -1, 1, 2, 3)), ("talked of", (-1, 1)), ("tag other", (-1, 1))):
        values = features.of_candidates.column(name)
        columns |= {f"{name} in turn {offset}": other_turns.at(offset, values) for offset in offsets}
    talked_of = features.of_candidates.column("talked of")
    columns["talked of nearby"] = sum(other_turns.at(x, talked_of) for x in range(-NEIGHBOURS, NEIGHBOURS + 1))
    return columns


def _exchange_features(other_turns: _OtherTurns, features: SpeakerFeatures, beliefs: Vectors) -> Columns:
    """The neighbours' speakers; who talks nearby; and who speaks now if turns alternate from the nearest sure one."""
    gaps, breaks, leads, tags = map(features.of_turns.column, ("gap", "paragraphs", "lead", "tag"))
    unbroken = 0.5 ** (gaps / BREAKING_GAP) * np.where((breaks > 0) | (leads < 3), 1, 0.3)
    certainty, called = beliefs.max(axis=1), features.of_candidates.column("called")
    anchors = np.where(tags > 0, certainty, certainty**4 / 3)  # How far a turn can be counted from.
    columns: Columns = {}
    talks_nearby, alternation = np.zeros((2, *beliefs.shape), np.float32)
    for side, direction in (("before", -1), ("after", 1)):
        trust, unexplained = np.ones(len(gaps)), np.ones((2, len(gaps)))
        by_parity, (talks, answers) = np.zeros((2, *beliefs.shape)), np.zeros((2, *beliefs.shape))
        for steps in range(1, REACH + 1):
            offset, odd = direction * steps, steps % 2
            speaks, anchor = other_turns.at(offset, beliefs), _shift(anchors, offset)
            if steps <= NEIGHBOURS:
                columns[f"speaks turn {offset}"] = speaks
            trust *= _shift(unbroken, offset + (direction < 0))
            by_parity[odd] += speaks * (trust * unexplained[odd] * anchor)[:, None]
            unexplained[odd] *= 1 - anchor
            talks += speaks * FADING**steps
            answers += other_turns.at(offset, called) * trust[:, None] * (1 if odd else -1) * FADING**steps
        columns |= {
            f"speaks the even turns {side}": by_parity[0],
            f"speaks the odd turns {side}": by_parity[1],
            f"talks {side}": talks,
            f"called in the odd turns {side}": answers,
            **{f"certainty of turn {x}": _shift(certainty, x)[:, None] for x in (direction, 2 * direction)},
        }
        talks_nearby += talks.astype(np.float32)
        alternation += (by_parity[0] - by_parity[1]).astype(np.float32)
    for name, values in (("talks nearby", talks_nearby), ("speaks by alternation", alternation)):
        columns |= {name: values, f"{name}, less the best": values - values.max(axis=1, keepdims=True)}
    return columns


def _habit_features(other_turns: _OtherTurns, features: SpeakerFeatures, beliefs: Vectors) -> Columns:
    """Each candidate's share of the book's other turns, and how like their own this turn's words are."""
    who = features.candidates + 1
    turns_spoken = np.bincount(who.ravel(), beliefs.ravel())[who] - beliefs
    columns: Columns = {"share of all turns": turns_spoken / len(beliefs)}
    for kind, idiolects in features.idiolects.items():
        fit = idiolects.log_ratios(features.candidates, beliefs)
        columns |= {
            f"fit of the {kind}": fit,
            f"fit of the {kind}, less the best": fit - fit.max(axis=1, keepdims=True),
            f"fit of the {kind} two turns away": other_turns.at(-2, fit) + other_turns.at(2, fit),
            f"fit of the {kind} one turn away": other_turns.at(-1, fit) + other_turns.at(1, fit),
        }
    return columns
