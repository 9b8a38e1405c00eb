"""Features for two names that may be one person's though their words differ: first, pet, married or false names.

The evidence is in how the book uses them.
"""

import math
import unicodedata
from collections.abc import Sequence
from itertools import product

import numpy as np

from emplot.narrative.cast.clusters import Clusters
from emplot.narrative.cast.pair_counts import VOCATIVE_KINDS
from emplot.narrative.cast.pair_features import FeatureRow, names_compatible
from emplot.narrative.cast.profile import WINDOW, Profile

_LONGEST_START = 4  # Letters.
_CALLS = ("answers", *VOCATIVE_KINDS)
_CLOSENESS = ("follows", "near", "resumes")
_MEETINGS = ("acts on", "converses", "may act on", "may converse", "shares sentence", "discusses")


def other_name_features(clusters: Clusters, cluster: int, other: int, rivals: Sequence[int]) -> FeatureRow:
    """Features of a named cluster and a candidate for it. `rivals` are all its candidates."""
    own, theirs, counts = clusters.profiles[cluster], clusters.profiles[other], clusters.counts_between(cluster, other)
    book_windows = len(clusters.document.parse.tokens) // WINDOW + 1
    windows = theirs.windows
    together = sum(min(own.windows[x], windows[x]) for x in own.windows.keys() & windows.keys())
    around = sum(count for x, count in own.windows.items() if x in windows or x - 1 in windows or x + 1 in windows)
    halves = any(x.first_names and not x.surnames and not y.first_names for x, y in ((own, theirs), (theirs, own)))
    features = {
        "names fit": bool(theirs.forms) and names_compatible(clusters, cluster, other),
        "first name and surname": bool(theirs.forms and halves),
        "both have first names": bool(own.first_names and theirs.first_names),
        "letters shared at the start": _shared_start(own, theirs) / _LONGEST_START,
        "is a noun for people": own.main_words[-1].lower() in clusters.document.parse.language.words.person_synonyms,
        "own speech tags": math.log1p(own.counts["speech tag"]) / 3,
        "own narrated names": math.log1p(own.counts["narrated name"]) / 3,
        "own calls": math.log1p(own.counts["vocative"]) / 3,
        "own share of the book": len(own.windows) / book_windows,
        "other share of the book": len(theirs.windows) / book_windows,
        "other is around": around / (own.nominals + 1),
        "one after the other": _succession(own, theirs),
        "same company": _shared_company(clusters, cluster, other),
        "times together": math.log1p(together) / 3,
    }
    for kind in (*_CALLS, *_CLOSENESS):
        most = max(clusters.counts_between(cluster, rival)[kind] for rival in rivals)
        features[f"{kind} against the best rival"] = counts[kind] / (most + 1)
    features |= {f"{kind} for a call": min(counts[kind] / (own.counts["vocative"] + 2), 2) for kind in _CALLS}
    features |= {f"count {kind}": math.log1p(counts[kind]) / 3 for kind in (*_CALLS, *_MEETINGS)}
    # Two people who are often on one page meet. Two names of one person do not.
    for kind in (*_MEETINGS, *_CLOSENESS):
        features[f"{kind} when together"] = min(3 * counts[kind] / (together + 2), 1.5)
    return features


def _shared_start(one: Profile, other: Profile) -> int:
    """How many letters two different words of the names begin with alike: Ronnie and Ronald, Ännchen and Anna."""
    words, theirs = ({_ascii(word) for word in x.name_words} for x in (one, other))
    pairs = list(product(words - theirs, theirs - words))
    return sum(any(x[:length] == y[:length] for x, y in pairs) for length in range(1, _LONGEST_START + 1))


def _ascii(word: str) -> str:
    return unicodedata.normalize("NFKD", word.lower()).encode("ascii", "ignore").decode().replace("ae", "a")


def _succession(one: Profile, other: Profile) -> float:
    """1 where one name ends before the other begins, and 0 where they are mixed."""
    if not (one.windows and other.windows):
        return 0.0
    own, theirs = np.array(one.sorted_windows), np.array(other.sorted_windows)
    earlier, later = theirs.searchsorted(own).sum(), own.searchsorted(theirs).sum()
    return abs(int(earlier - later)) / (len(theirs) * (len(own) + 2))


def _shared_company(clusters: Clusters, one: int, other: int) -> float:
    """From 0 to 1, how alike the sets of clusters are that each occurs with."""
    own, theirs = (
        {x: sum(counts.values()) for x, counts in clusters.pair_counts[cluster].items() if x not in (one, other)}
        for cluster in (one, other)
    )
    shared = sum(math.sqrt(count * theirs[x]) for x, count in own.items() if x in theirs)
    return shared / math.sqrt((sum(own.values()) + 3) * (sum(theirs.values()) + 3))
