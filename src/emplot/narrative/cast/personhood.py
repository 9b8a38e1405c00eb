"""Which names are those of people, and of which gender."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from emplot.language.parse import Parse
from emplot.language.phrase import Phrase, given_names, opens_sentence
from emplot.language.words import word_list
from emplot.narrative.cast.meaning import Meaning

_PLACE_LABELS = frozenset({"GPE", "LOC", "FAC", "NORP", "LANGUAGE", "DATE", "EVENT", "WORK_OF_ART"})
# What each sign adds to a name's score, times the share of its mentions that show it. Set by reading the casts of
# the training novels: a name is a person's if the sum is positive.
_SIGNS = {"person": 2.0, "place": -1.5, "located": -7.0, "subject": 3.0, "possessor": 2.5, "addressed": 1.0}
_PRIOR, _PROBE, _KNOWN_WORD, _SPEAKS, _TITLED, _RARE, _UNPROVEN = -1.2, 0.5, 2.5, 2.0, 2.0, -0.9, -4.0
_PROVEN = 3
_ACTS = 2.0  # For a name that keeps doing what people do, though its word is a thing's: Pepper, Rapunzel.
_PRONOUN_REACH = 25  # Tokens after a name in which the next pronoun hints at its gender.


def without_non_persons(parse: Parse, phrases: Sequence[Phrase], meaning: Meaning) -> list[Phrase]:
    """The phrases, less the names of places, months, gods in oaths and the like."""
    untitled: dict[tuple[str, ...], list[Phrase]] = defaultdict(list)
    known = set(given_names(parse.language))
    for phrase in phrases:
        if _is_styled(phrase):
            known.update(phrase.words)
        elif phrase.kind == "name":
            untitled[phrase.words].append(phrase)
    known.update(word for words in untitled if words[0] in given_names(parse.language) for word in words)
    persons = {words for words, uses in untitled.items() if _score(parse, uses, meaning, known) > 0}
    return [phrase for phrase in phrases if phrase.kind != "name" or _is_styled(phrase) or phrase.words in persons]


def gender_leans(phrases: Sequence[Phrase], meaning: Meaning) -> dict[str, float]:
    """For each form of a name, the log-odds that it is a woman's: from its sound, and from the pronouns after it."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    sounds: dict[str, list[float]] = defaultdict(list)
    named: dict[str, list[Phrase]] = defaultdict(list)
    neuters = {phrase.form for phrase in phrases if phrase.kind == "name" and "n" in phrase.agreement}
    # Where pronouns follow the gender of nouns, "es" may stand for a person.
    by_grammar = any(phrase.agreement == "mn" for phrase in phrases if phrase.kind == "pronoun")
    for phrase, following in zip(phrases, [*phrases[1:], None], strict=False):
        if phrase.kind != "name":
            continue
        named[phrase.form].append(phrase)
        sounds[phrase.form].append(float(meaning.female[phrase.stop - len(phrase.words)]))
        if following is None or following.kind != "pronoun" or following.person != 3 or following.maybe_plural:
            continue
        if following.agreement == "n" and (following.maybe_empty or not by_grammar):
            continue
        if phrase.role == "subject" and following.spoken == phrase.spoken:
            own_clause = following.subject is not None and phrase.first <= following.subject < phrase.stop
            if own_clause and (following.role == "possessor" or following.reflexive):
                votes[phrase.form][following.agreement] += 2
            elif following.role == "subject" and following.first - phrase.stop < _PRONOUN_REACH:
                votes[phrase.form][following.agreement] += 1
    leans = {}
    for form, odds in sounds.items():
        own = votes[form]
        neuter = form in neuters or own["n"] > max(own["m"] + own["f"], 1)
        if neuter:
            # A name that goes with "es" is a girl's: Rotkäppchen, Aschenputtel.
            for phrase in named[form]:
                phrase.agreement += "n" * ("n" not in phrase.agreement)
        female, male = own["f"] + neuter + own["n"] * neuter, own["m"] + own["mn"] * (not neuter)
        leans[form] = 1.5 * math.log((female + 1) / (male + 1)) + max(-1.5, min(1.5, 0.5 * sum(odds) / len(odds)))
    return leans


def _is_styled(phrase: Phrase) -> bool:
    """Whether a title makes it a person's name. "Of" or "von" after a rank often brings in a place."""
    return bool(phrase.titles) and not (phrase.words[0].islower() and phrase.titles[-1].standing == "rank")


def _score(parse: Parse, uses: Sequence[Phrase], meaning: Meaning, known: set[str]) -> float:
    tokens, words = parse.tokens, uses[0].words
    speaks = sum(phrase.speaks and not phrase.spoken for phrase in uses)
    if all(word in word_list(parse.language, "not-names") for word in words):
        return 1 if speaks > 1 and speaks * 20 >= len(uses) else -1
    signs = Counter[str]()
    for phrase in uses:
        entity = tokens[phrase.head].entity
        located = tokens[phrase.first - 1].lower in word_list(parse.language, "place-prepositions")
        signs["person"] += entity.startswith("PER")
        signs["place"] += entity in _PLACE_LABELS
        signs["located"] += located and phrase.role != "possessor"
        signs["addressed"] += phrase.addressed
        signs["opens"] += opens_sentence(parse, tokens[phrase.first])
        signs["titled"] += bool(phrase.titles)
        signs[phrase.role] += 1
        signs["acts"] += phrase.role == "subject" and meaning.has_agent[tokens[phrase.head].head] > 0
    sense = sum(float(meaning.person[phrase.head]) for phrase in uses) / len(uses)
    # "Doubtless he was right": a word that has a capital only where every word has one.
    unproven = signs["opens"] == len(uses) < _PROVEN and len(words) == 1 and not speaks and words[0] not in known
    return (
        _PRIOR
        + _UNPROVEN * unproven
        + _RARE / len(uses)
        + _TITLED * signs["titled"] / len(uses)
        + sum(weight * signs[sign] for sign, weight in _SIGNS.items()) / len(uses)
        + _PROBE * max(-4.0, min(3.0, sense))
        + _KNOWN_WORD * (words[-1] in known)
        + _ACTS * (signs["acts"] >= max(_PROVEN, len(uses) / 8))
        + _SPEAKS * min(speaks, 2, speaks * 30 / len(uses))
    )
