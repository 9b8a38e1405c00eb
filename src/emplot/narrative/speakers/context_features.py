"""What the turns around a turn say about its speaker: people take turns, and answer to their names."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from emplot.narrative.speakers.features import CUES, NOBODY, SETTING, SpeakerFeatures, Table

NEIGHBOURS = 4  # Turns on either side that are looked at one by one,
REACH = 20  # and that an unbroken exchange is followed for.
FADING = 0.85  # What a turn counts for who is in the conversation, against the one next nearer.
BREAKING_GAP = 60  # Tokens of narration that halve the trust that two people are still taking turns.


def ranking_table(evidence: SpeakerFeatures, beliefs: Table) -> Table:
    """The ranker's input for each turn and candidate. `beliefs` are the probabilities that its last pass gave them."""
    turns, width = evidence.candidates.shape
    around = _Around(evidence)
    columns = [*_calls(around, evidence), *_exchange(around, evidence, beliefs), *_habits(around, evidence, beliefs)]
    settings = [_shifted(evidence.setting, by) for by in (-1, 0, 1)]
    settings += [_shifted(evidence.setting[:, :2], 2)]
    setting = np.concatenate(settings, axis=1)
    shared = np.broadcast_to(setting[:, None], (turns, width, setting.shape[1]))
    return np.concatenate([evidence.cues, np.stack(columns, axis=-1), shared], axis=-1, dtype=np.float32)


def first_beliefs(evidence: SpeakerFeatures) -> Table:
    """Before the ranker's first pass, a frame's subject is taken for the speaker, and a pronoun half so."""
    beliefs = evidence.cues[..., CUES.index("frame subject")] / 2
    return np.where(evidence.named[:, None] == NOBODY, beliefs, 2 * beliefs)


class _Around:
    """Finds what is known of each turn's candidates at another turn, where they stand in other columns."""

    def __init__(self, evidence: SpeakerFeatures) -> None:
        self.own = evidence.candidates
        self.places: dict[int, tuple[NDArray[np.intp], NDArray[np.bool_]]] = {}

    def at(self, by: int, values: Table) -> Table:
        if by not in self.places:
            same = self.own[:, :, None] == _shifted(self.own, by)[:, None, :]
            self.places[by] = same.argmax(axis=2), same.any(axis=2)
        columns, present = self.places[by]
        found: Table = np.take_along_axis(_shifted(values, by), columns, axis=1) * present
        return found


def _shifted(values: np.ndarray, by: int) -> np.ndarray:
    """Each row replaced by the one `by` rows on, with zeros beyond the ends."""
    moved = np.zeros_like(values)
    if abs(by) < len(values):
        moved[max(0, -by) : len(values) - max(0, by)] = values[max(0, by) : len(values) + min(0, by)]
    return moved


def _calls(around: _Around, evidence: SpeakerFeatures) -> Iterator[Table]:
    for cue, offsets in (("called", (-3, -2, -1, 1, 2, 3)), ("talked of", (-1, 1)), ("frame other", (-1, 1))):
        yield from (around.at(by, evidence.cues[..., CUES.index(cue)]) for by in offsets)
    talked_of = evidence.cues[..., CUES.index("talked of")]
    yield sum((around.at(by, talked_of) for by in range(-NEIGHBOURS, NEIGHBOURS + 1)), np.zeros_like(talked_of))


def _habits(around: _Around, evidence: SpeakerFeatures, beliefs: Table) -> Iterator[Table]:
    """Each candidate's share of the book's other turns, and how like their own this turn's words are."""
    who = evidence.candidates + 1
    talk = (np.bincount(who.ravel(), beliefs.ravel())[who] - beliefs) / len(beliefs)
    yield talk.astype(np.float32)
    for wording in evidence.wordings:
        likeness = wording.likeness(evidence.candidates, beliefs)
        yield likeness
        yield likeness - likeness.max(axis=1, keepdims=True)
        yield around.at(-2, likeness) + around.at(2, likeness)
        yield around.at(-1, likeness) + around.at(1, likeness)


def _exchange(around: _Around, evidence: SpeakerFeatures, beliefs: Table) -> Iterator[Table]:
    """The neighbours' speakers; who talks nearby; and who speaks now if turns alternate from the nearest sure one."""
    gaps, breaks, frames = (evidence.setting[:, SETTING.index(name)] for name in ("gap", "paragraphs", "frame"))
    unbroken = 0.5 ** (gaps / BREAKING_GAP) * np.where(
        (breaks > 0) | (evidence.setting[:, SETTING.index("lead")] < 3), 1, 0.3
    )
    anchors = np.where(frames > 0, beliefs.max(axis=1), beliefs.max(axis=1) ** 4 / 3)
    called = evidence.cues[..., CUES.index("called")]
    talking = []
    for way in (-1, 1):
        trust, unexplained = np.ones(len(gaps)), np.ones((2, len(gaps)))
        alternating, nearby = np.zeros((2, *beliefs.shape)), np.zeros((2, *beliefs.shape))
        for steps in range(1, REACH + 1):
            by, odd = way * steps, steps % 2
            there = around.at(by, beliefs)
            if steps <= NEIGHBOURS:
                yield there
            trust *= _shifted(unbroken, by + (way < 0))
            alternating[odd] += there * (trust * unexplained[odd] * _shifted(anchors, by))[:, None]
            unexplained[odd] *= 1 - _shifted(anchors, by)
            nearby[0] += there * FADING**steps
            nearby[1] += around.at(by, called) * trust[:, None] * (1 if odd else -1) * FADING**steps
        yield from alternating.astype(np.float32)
        yield from nearby.astype(np.float32)
        yield from (np.broadcast_to(_shifted(beliefs.max(axis=1), way * x)[:, None], beliefs.shape) for x in (1, 2))
        talking.append((nearby[0], alternating[0] - alternating[1]))
    for both in np.asarray(np.sum(talking, axis=0, dtype=np.float32)):
        yield both
        yield both - both.max(axis=1, keepdims=True)
