"""What a ranker is told about a name that may be another name of someone: a first, pet, married or false one.

The words of two such names say little, so the evidence is in how the book uses them.
"""

import math
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import product

import numpy as np

from emplot.narrative.cast.clusters import Clusters
from emplot.narrative.cast.pair_counts import VOCATIVE_KINDS
from emplot.narrative.cast.pair_features import Features, names_compatible
from emplot.narrative.cast.profile import WINDOW, Profile

_LONGEST_START = 4  # Letters.
_CALLS = ("answers", *VOCATIVE_KINDS)
_CLOSENESS = ("follows", "near", "resumes")
_MEETINGS = ("acts on", "converses", "may act on", "may converse", "shares sentence", "discusses")


def other_name_features(clusters: Clusters, asked: int, other: int, rivals: Sequence[int]) -> Features:
    """`rivals` are all the options of the question."""
    own, theirs, ties = clusters.profiles[asked], clusters.profiles[other], clusters.between(asked, other)
    book = len(clusters.document.parse.tokens) // WINDOW + 1
    together = sum(min(count, theirs.stretches[x]) for x, count in own.stretches.items())
    around = sum(n for x, n in own.stretches.items() if any(x + step in theirs.stretches for step in (-1, 0, 1)))
    halves = any(x.givens and not x.surnames and not y.givens for x, y in ((own, theirs), (theirs, own)))
    features = {
        "names fit": bool(theirs.forms) and names_compatible(clusters, asked, other),
        "first name and surname": bool(theirs.forms and halves),
        "both have first names": bool(own.givens and theirs.givens),
        "letters shared at the start": _shared_start(own, theirs) / _LONGEST_START,
        "is a noun for people": own.main_words[-1].lower() in clusters.document.parse.language.words.person_synonyms,
        "own speech tags": math.log1p(own.counts["speech tag"]) / 3,
        "own narrated names": math.log1p(own.counts["narrated name"]) / 3,
        "own calls": math.log1p(own.counts["vocative"]) / 3,
        "own share of the book": len(own.stretches) / book,
        "other share of the book": len(theirs.stretches) / book,
        "other is around": around / (own.nominals + 1),
        "one after the other": _succession(own, theirs),
        "same company": _company(clusters, asked, other),
        "times together": math.log1p(together) / 3,
    }
    for kind in (*_CALLS, *_CLOSENESS):
        most = max(clusters.between(asked, rival)[kind] for rival in rivals)
        features[f"{kind} against the best rival"] = ties[kind] / (most + 1)
    features |= {f"{kind} for a call": min(ties[kind] / (own.counts["vocative"] + 2), 2) for kind in _CALLS}
    features |= {f"count {kind}": math.log1p(ties[kind]) / 3 for kind in (*_CALLS, *_MEETINGS)}
    # Two people who are often on one page meet. Two names of one person do not.
    return features | {f"{x} when together": min(3 * ties[x] / (together + 2), 1.5) for x in (*_MEETINGS, *_CLOSENESS)}


def _shared_start(one: Profile, other: Profile) -> int:
    """Of two words that are not the same: Ronnie and Ronald, Dal and Dalmain, Ännchen and Anna."""
    words, theirs = ({_plain(word) for form in x.forms for word in form.words} for x in (one, other))
    pairs = list(product(words - theirs, theirs - words))
    return sum(any(x[:length] == y[:length] for x, y in pairs) for length in range(1, _LONGEST_START + 1))


def _plain(word: str) -> str:
    return unicodedata.normalize("NFKD", word.lower()).encode("ascii", "ignore").decode().replace("ae", "a")


def _succession(one: Profile, other: Profile) -> float:
    """1 where one name ends before the other begins, and 0 where they are mixed."""
    if not (one.stretches and other.stretches):
        return 0.0
    earlier = np.sign(np.subtract.outer(list(one.stretches), list(other.stretches)))
    return abs(float(earlier.mean())) * len(one.stretches) / (len(one.stretches) + 2)


def _company(clusters: Clusters, one: int, other: int) -> float:
    """From 0 to 1, how alike the people are with whom each has to do."""
    own, theirs = (
        Counter({x: ties.total() for x, ties in clusters.ties[cluster].items() if x not in (one, other)})
        for cluster in (one, other)
    )
    shared = sum(math.sqrt(count * theirs[x]) for x, count in own.items())
    return shared / math.sqrt((own.total() + 3) * (theirs.total() + 3))
