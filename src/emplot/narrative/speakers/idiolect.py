"""How like each character's other speech a turn is, by its words and by what it calls people ("papa", "Miss Bates")."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from emplot.language.parse import Parse
from emplot.narrative.speakers.token_mentions import is_set_off
from emplot.narrative.speakers.turns import Turn

# How many of the whole book's words, and forms of address, are added to a character's own. Chosen on training novels.
USUAL_WORDS = 2000
USUAL_CALLS = 8

_NAMING = ("NOUN", "PROPN")


@dataclass(frozen=True, slots=True)
class Idiolects:
    """A unigram model of each character's speech, smoothed with `usual` words of the whole book's.

    `turns` and `words` have an entry for each different word of each turn.
    """

    turns: NDArray[np.intp]
    words: NDArray[np.intp]
    usual: int

    def log_ratios(self, candidates: NDArray[np.int32], beliefs: NDArray[np.float32]) -> NDArray[np.float32]:
        """For each turn and candidate, the log of how much likelier its words are from them than from anyone.

        What a character says is taken from the beliefs about all turns but this one.
        """
        who, weights = candidates[self.turns].astype(np.int64) + 1, beliefs[self.turns]
        pairs = np.unique(who * len(self.words) + self.words[:, None], return_inverse=True)[1].reshape(who.shape)
        uses = np.bincount(pairs.ravel(), weights.ravel())[pairs] - weights
        own = weights * np.bincount(self.turns)[self.turns, None]
        said = np.bincount(who.ravel(), weights.ravel())[who] - own
        shares = (np.bincount(self.words)[self.words] / max(len(self.words), 1))[:, None]
        logs = np.log((uses / shares + self.usual) / (said + self.usual))
        found = [np.bincount(self.turns, column, len(candidates)) for column in logs.T]
        return np.stack(found, axis=1).astype(np.float32)


def find_idiolects(parse: Parse, turns: Iterable[Turn]) -> dict[str, Idiolects]:
    """By the kind of word that is counted: all `words`, and `forms of address`."""
    spoken = [[i for piece in turn.pieces for i in piece] for turn in turns]
    words = _index_words(([parse.tokens[i].lower for i in tokens] for tokens in spoken), USUAL_WORDS)
    calls = _index_words((_calls(parse, tokens) for tokens in spoken), USUAL_CALLS)
    return {"words": words, "forms of address": calls}


def _calls(parse: Parse, tokens: Iterable[int]) -> Iterator[str]:
    for i in tokens:
        if parse.tokens[i].pos in _NAMING and is_set_off(parse, range(i, i + 1)):
            before = parse.tokens[i - 1]
            yield f"{before.lower if before.text[0].isalnum() else ''} {parse.tokens[i].lower}"


def _index_words(said: Iterable[Iterable[str]], usual: int) -> Idiolects:
    """Leaves out the words that only one turn has."""
    indices: dict[str, int] = {}
    entries = [
        (turn, indices.setdefault(word, len(indices)))
        for turn, words in enumerate(said)
        for word in dict.fromkeys(words)
    ]
    turns, words = np.array(entries, np.intp).reshape(-1, 2).T
    shared = np.bincount(words)[words] > 1
    return Idiolects(turns[shared], np.unique(words[shared], return_inverse=True)[1], usual)
