"""The features of a pair of clusters that may be one person.

`cluster` is the one that is being placed, and `other` a candidate for it. `rivals` are all its candidates.
"""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from difflib import SequenceMatcher
from functools import cache, lru_cache

from emplot.language import Language
from emplot.narrative.cast.clusters import Clusters
from emplot.narrative.cast.names import are_familiar
from emplot.narrative.cast.pair_counts import PAIR_KINDS
from emplot.narrative.cast.profile import GENERIC_SORTS, Profile

FeatureRow = dict[str, float]

STANDINGS = ("mister", "married", "unmarried", "familiar", "rank")
SORTS = ("anyone", "young", "kin", "role", "beast", "animal", "thing")

_SIMILAR_SPELLING = 0.5
_NEVER_TOGETHER = {f"{measure} {kind}": 0.0 for measure in ("times", "rate") for kind in PAIR_KINDS}


def name_features(clusters: Clusters, cluster: int, other: int, rivals: Sequence[int]) -> FeatureRow:
    """How the names of two clusters compare."""
    own, theirs = clusters.profiles[cluster], clusters.profiles[other]
    language = clusters.document.parse.language
    shared = own.surnames.keys() & theirs.surnames.keys()
    namesakes = [
        clusters.profiles[x]
        for x in rivals
        if shares_word(own, clusters.profiles[x]) or _full_names_of_both(clusters, cluster, x)
    ]
    word, their_word = _main_word(own), _main_word(theirs)
    beside, beside_theirs = clusters.full_names[word], clusters.full_names[their_word]
    joint, familiar = _full_names_of_both(clusters, cluster, other), is_familiar(own, theirs, language)
    long, short = sorted((own, theirs), key=lambda x: -len(x.main_words))
    same_first_name = not own.first_names.keys().isdisjoint(theirs.first_names)
    added = set(long.main_words) - set(short.main_words)
    husbands = {husband for x in namesakes for husband in x.husbands}
    wife, maiden = (own, theirs) if "married" in own.standings else (theirs, own)
    marries = "married" in wife.standings and "married" not in maiden.standings
    wedding = min(wife.windows, default=0)
    both = ((own, theirs), (theirs, own))
    return {
        "same main words": bool(word) and own.main_words == theirs.main_words,
        "main words within": bool(short.main_words) and set(short.main_words) < set(long.main_words),
        "main words overlap": not set(own.main_words).isdisjoint(theirs.main_words),
        # Of the full names that the shorter name is part of, the share that are the longer one.
        "share of its full names": max(
            (_share(clusters.full_names[x], added, clusters.full_names[x].total() + 1) for x in short.main_words),
            default=0,
        ),
        "full names of both": _log_count(joint),
        "share of own full names": joint / (beside.total() + joint / 10 + 1),
        "share of the other's full names": joint / (beside_theirs.total() + joint / 10 + 1),
        "own word's other bearers": _log_count(len(beside)),
        "other word's other bearers": _log_count(len(beside_theirs)),
        "same surname": bool(shared),
        "share of same surname": _share(theirs.surnames, shared, theirs.forms.total()),
        "same first name": same_first_name,
        "share of same first name": _share(theirs.first_names, own.first_names, theirs.forms.total()),
        "shares a word": shares_word(own, theirs),
        "words within the other's": any({*x.words} <= {*y.words} for x in own.forms for y in theirs.forms),
        "familiar form": familiar,
        "like spelling": spelling_likeness(own, theirs),
        "other first name": bool(own.first_names and theirs.first_names) and not familiar and not same_first_name,
        "other surname": bool(own.surnames and theirs.surnames) and not shared,
        "only namesake": namesakes == [theirs],
        "share of the namesakes": theirs.nominals / sum(x.nominals for x in namesakes) if theirs in namesakes else 0,
        "same title": bool(own.titles & theirs.titles),
        "other title": bool(own.titles and theirs.titles) and not own.titles & theirs.titles,
        "a rival has the title": any(x.titles & own.titles for x in namesakes if x is not theirs),
        "same standing": bool(own.standings & theirs.standings),
        "wife bears the first name": any(not husbands.isdisjoint(x.first_names) for x in (own, theirs)),
        "same husband": not own.husbands.keys().isdisjoint(theirs.husbands),
        "a Miss marries": marries and "unmarried" in maiden.standings,
        "married name comes later": marries and math.tanh((wedding - min(maiden.windows, default=0)) / 20),
        "maiden name comes before": marries and _share(maiden.windows, range(wedding), maiden.nominals),
        # A narrator keeps to one name for each.
        "both narrated": _log_count(min(own.counts["narrated name"], theirs.counts["narrated name"])),
        "first name beside surname": _log_count(
            max(min(x.counts["narrated first name"], y.counts["narrated surname"]) for x, y in both)
        ),
        "full title beside surname": _log_count(
            max(min(x.counts["narrated full title"], y.counts["narrated surname"]) for x, y in both)
        ),
    }


def noun_features(clusters: Clusters, cluster: int, other: int) -> FeatureRow:
    """How the nouns, titles, adjectives and possessors of two clusters compare."""
    own, theirs = clusters.profiles[cluster], clusters.profiles[other]
    owners, their_owners = clusters.owners(cluster), clusters.owners(other)
    relatives, their_relatives = clusters.relatives(cluster), clusters.relatives(other)
    specific = [bool(x.sort) and x.sort not in GENERIC_SORTS for x in (own, theirs)]
    language = clusters.document.parse.language
    return {
        "share of nouns that the other has": _share(own.nouns, theirs.nouns, own.nouns.total()),
        "share of the other's nouns": _share(theirs.nouns, own.nouns, theirs.nouns.total() + 1),
        "times the other has the noun": _log_count(theirs.nouns[own.noun]),
        "same main noun": bool(own.noun) and own.noun == theirs.noun,
        "share of like nouns": _share(own.families, theirs.families, own.families.total()),
        "noun is the other's title": any(title.lower() == own.noun for title in theirs.titles),
        "title is the other's noun": any(title.lower() == theirs.noun for title in own.titles),
        "both specific": all(specific),
        "same adjective": not own.adjectives.keys().isdisjoint(theirs.adjectives),
        "opposite adjective": are_opposed(own.adjectives, theirs.adjectives, language),
        "same epithet": not own.epithets.keys().isdisjoint(theirs.epithets),
        "other epithet": bool(own.epithets and theirs.epithets) and own.epithets.keys().isdisjoint(theirs.epithets),
        "same relative": _log_count(sum(min(count, their_relatives[x]) for x, count in relatives.items())),
        "same owner": bool(owners & their_owners),
        "other owner": bool(owners and their_owners) and not owners & their_owners,
        "owner has the surname": has_owners_surname(clusters, cluster, other),
        "ages agree": math.tanh(own.counts["age"]) * math.tanh(theirs.counts["age"] / (1 + theirs.nominals / 20)),
    }


def usage_features(clusters: Clusters, cluster: int, other: int) -> FeatureRow:
    """What each of two clusters is like, where they stand in the book, and how they occur together."""
    own, theirs, counts = clusters.profiles[cluster], clusters.profiles[other], clusters.counts_between(cluster, other)
    together = len(own.windows.keys() & theirs.windows.keys())
    answers = sum(x.get("answers", 0) for x in clusters.pair_counts[cluster].values()) if counts["answers"] else 0
    features = {
        **_cluster_features(own, "own"),
        **_cluster_features(theirs, "other"),
        "genders agree": own.femaleness * theirs.femaleness,
        "sizes": math.tanh(math.log((theirs.nominals + 1) / (own.nominals + 1)) / 3),
        "own stretches shared": together / (len(own.windows) or 1),
        "other stretches shared": together / (len(theirs.windows) or 1),
        "stretches shared": _log_count(together),
        "gap": 0 if together else _log_count(_gap(own, theirs)),
        "other comes later": theirs.sorted_windows[:1] > (own.sorted_windows[:1] or [0]),
        "share of all answers": counts["answers"] / (answers + 1),
        "answers for each call": min(counts["answers"] / (own.counts["vocative"] + 1), 2),
        "length of the text": min(math.log(len(clusters.document.parse.tokens)), 11) / 10,
        **_NEVER_TOGETHER,
    }
    for kind in counts.keys() & PAIR_KINDS.keys():
        features[f"times {kind}"] = math.tanh(counts[kind] / 3)
        features[f"rate {kind}"] = min(2 * counts[kind] / (min(own.nominals, theirs.size) + 2), 1)
    return features


def names_compatible(clusters: Clusters, one: int, other: int) -> bool:
    """Whether anything in their words suggests that two clusters have one person's names."""
    own, theirs = clusters.profiles[one], clusters.profiles[other]
    alike = (
        is_familiar(own, theirs, clusters.document.parse.language) or spelling_likeness(own, theirs) > _SIMILAR_SPELLING
    )
    # Two first names that are not forms of each other are two people's, whatever the surname.
    words, their_words = own.name_words, theirs.name_words
    if (
        own.first_names
        and theirs.first_names
        and their_words.isdisjoint(own.first_names)
        and words.isdisjoint(theirs.first_names)
    ):
        return alike and not (own.surnames and theirs.surnames and own.surnames.keys().isdisjoint(theirs.surnames))
    return alike or not words.isdisjoint(their_words) or _full_names_of_both(clusters, one, other) > 0


def _full_names_of_both(clusters: Clusters, one: int, other: int) -> int:
    """How often a full name, such as Anne Elliot, has a word that only one has and a word that only the other has."""
    own, theirs = set(clusters.profiles[one].main_words), set(clusters.profiles[other].main_words)
    return max((clusters.full_names[x][y] for x in own - theirs for y in theirs - own), default=0)


def _main_word(profile: Profile) -> str:
    return next(iter(profile.main_words), "")


def shares_word(one: Profile, other: Profile) -> bool:
    return not one.name_words.isdisjoint(other.name_words)


def is_familiar(one: Profile, other: Profile, language: Language) -> bool:
    """Whether a first name of one is a pet form of the other's."""
    return any(x != y and are_familiar(x, y, language) for x in _first_names(one) for y in _first_names(other))


def spelling_likeness(one: Profile, other: Profile) -> float:
    """From 0 to 1, for the two most alike words that are not the same: misprints, cases, and play on letters."""
    words, theirs = one.name_words, other.name_words
    return max((_likeness(x, y) for x in words - theirs for y in theirs - words), default=0.0)


def has_owners_surname(clusters: Clusters, relative: int, named: int) -> bool:
    """Whether the first is the parent or spouse of someone who has the second's surname."""
    language, surnames = clusters.document.parse.language, clusters.profiles[named].surnames
    if not surnames or not clusters.relatives(relative):
        return False
    nouns = kin_nouns(language, "parents", "spouses")
    owners = (owner for noun, owner in clusters.relatives(relative) if noun in nouns and owner != named)
    return any(not surnames.keys().isdisjoint(clusters.profiles[owner].surnames) for owner in owners)


@cache
def kin_nouns(language: Language, *groups: str) -> frozenset[str]:
    """The nouns of those groups of the language's kinship terms, in lower case."""
    return frozenset(noun.lower() for group in groups for noun in language.words.group("kinship", group))


def are_opposed(adjectives: Collection[str], others: Collection[str], language: Language) -> bool:
    """Whether the adjectives rule the others out, as "the young man" rules out the old one."""
    opposites = _opposites(language)
    return any(word not in others and any(x in others for x in opposites.get(word, ())) for word in adjectives)


@cache
def _opposites(language: Language) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for row in language.words.rows("contrasting-adjectives"):
        for word in row:
            found.setdefault(word, set()).update(set(row) - {word})
    return found


@lru_cache(maxsize=256)
def _cluster_features(profile: Profile, side: str) -> FeatureRow:
    counts, nominals = profile.counts, profile.nominals or 1
    features = {
        "names": _log_count(counts["name"]),
        "descriptions": _log_count(counts["description"]),
        "pronouns": _log_count(counts["pronoun"]),
        "has names": bool(profile.forms),
        "tells": profile.tells,
        "femaleness": profile.femaleness,
        "has first name": bool(profile.first_names),
        "has surname": bool(profile.surnames),
        "has full name": any(form.given and form.surname for form in profile.forms),
        "has husband": bool(profile.husbands),
        "share narrated": counts["narrated"] / nominals,
        "share vocative": counts["vocative"] / nominals,
        "share speech tag": counts["speech tag"] / (profile.size or 1),
        **{f"share {x}": counts[x] / nominals for x in ("definite", "indefinite", "possessive")},
        **{standing: standing in profile.standings for standing in STANDINGS},
        **{sort: profile.sorts[sort] / nominals for sort in SORTS},
    }
    return {f"{side} {name}": value for name, value in features.items()}


def _first_names(profile: Profile) -> Collection[str]:
    """A word that only ever stands alone may be a first name that no list has."""
    return profile.first_names or (profile.surnames if profile.standings <= {"familiar"} else ())


@lru_cache(maxsize=100_000)
def _likeness(one: str, other: str) -> float:
    match = SequenceMatcher(None, one.lower(), other.lower())
    letters = match.quick_ratio() if min(len(one), len(other)) > 4 else 0.0
    return max(0.0, (letters + match.ratio()) - 1) if letters > 0.7 else 0.0


def _gap(one: Profile, other: Profile) -> int:
    """The distance in windows from the first or last nominal mention of one to the nearest of the other."""
    gaps = []
    for end in (*one.sorted_windows[:1], *one.sorted_windows[-1:]):
        index = bisect_left(other.sorted_windows, end)
        gaps += [abs(window - end) for window in other.sorted_windows[max(index - 1, 0) : index + 1]]
    return min(gaps, default=0)


def _share(counts: Mapping[object, int] | Counter[str] | Counter[int], keys: Collection[object], total: int) -> float:
    return sum(count for key, count in counts.items() if key in keys) / (total or 1)


def _log_count(count: int) -> float:
    return min(math.log1p(count) / 4, 1.5)
