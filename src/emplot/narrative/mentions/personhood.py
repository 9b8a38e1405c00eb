"""The animacy of names: which are those of people, and not of places, ships, firms, months or gods in oaths."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from emplot.language.mention_candidate import MentionCandidate, opens_sentence
from emplot.language.parse import Parse
from emplot.narrative.mentions.probes import Probes
from emplot.narrative.ranker import Candidates, Rank

PERSON_THRESHOLD = 0.45

_NEXT_PRONOUN = 20  # Tokens.
_COUNTED = ("subject", "acts", "speaks", "called", "owns", "located", "titled", "he or she follows", "narrated")
_SHARED = (
    *_COUNTED,
    *("object", "after preposition", "after of", "articled", "opens sentence", "modifies", "plural", "in capitals"),
    *("tagged person", "tagged place", "tagged other", "in apposition", "exclaimed"),
)


def drop_inanimate_names(
    parse: Parse, phrases: Sequence[MentionCandidate], probes: Probes, rank: Rank
) -> list[MentionCandidate]:
    """The mentions, less the names that are no person's. Each form of a name is classified once, by all its uses."""
    candidates = personhood_candidates(parse, phrases, probes)
    people = {phrases[i].form for i in candidates.asked[rank(candidates) >= PERSON_THRESHOLD]}
    people |= {phrase.form for phrase in phrases if phrase.labels and len(phrase.form) > 1}  # Not "Q." and "A."
    return [phrase for phrase in phrases if phrase.kind != "name" or phrase.form in people]


def personhood_candidates(parse: Parse, phrases: Sequence[MentionCandidate], probes: Probes) -> Candidates:
    """A row of features for each form of a name, keyed by its first mention."""
    usage: dict[str, Counter[str]] = defaultdict(Counter)
    firsts: dict[str, int] = {}
    for i, phrase in enumerate(phrases):
        if phrase.kind == "name":
            firsts.setdefault(phrase.form, i)
            usage[phrase.form].update(_usage(parse, phrase, phrases[i + 1 : i + 2], probes))
    # "Holt" is judged also by what "Major Holt" does, and "Holt Hall" by what "Holt" does.
    by_word: dict[str, Counter[str]] = defaultdict(Counter)
    for form, i in firsts.items():
        for word in {phrases[i].words[0], phrases[i].words[-1]}:
            by_word[word].update(usage[form])
    word_counts = Counter([token.text for token in parse.tokens])
    rows = [_features(parse, phrases[i], usage[form], by_word, word_counts) for form, i in firsts.items()]
    return Candidates.from_rows([(i, i) for i in firsts.values()], rows)


def _usage(
    parse: Parse, name: MentionCandidate, following: Sequence[MentionCandidate], probes: Probes
) -> dict[str, float]:
    """What one use of a name shows. `following` holds the next mention, if there is one."""
    head, before = parse.tokens[name.head], parse.tokens[name.first - 1]
    after = parse.tokens[min(name.stop, len(parse.tokens) - 1)]
    subject, governed = name.role == "subject", before.pos == "ADP" and name.role != "possessor"
    labels = parse.language.labels
    gendered = any(
        x.kind == "pronoun" and x.person == 3 and x.agreement != "n" and x.first - name.stop < _NEXT_PRONOUN
        for x in following
    )
    return {
        "uses": 1,
        "subject": subject,
        "acts": subject and bool(probes.has_agent[head.head] > 0),
        "speaks": name.speaks,
        "called": name.addressed,
        "owns": name.role == "possessor",
        "located": governed and before.lower in parse.language.words.group("function-words", "place-preposition"),
        "titled": any(title.standing != "rank" for title in name.titles),
        "he or she follows": subject and gendered,
        "narrated": not name.spoken,
        "object": name.role == "object",
        "after preposition": governed,
        "after of": governed and parse.tokens[name.first - 2].pos in ("NOUN", "PROPN"),
        "articled": before.pos == "DET",
        "opens sentence": opens_sentence(parse, parse.tokens[name.first]),
        "modifies": after.pos in ("NOUN", "PROPN") and name.role != "possessor",
        "plural": head.has("Number=Plur"),
        "in capitals": head.text.isupper(),
        "tagged person": head.entity in labels.person_entities,
        "tagged place": head.entity in labels.place_entities,
        "tagged other": bool(head.entity) and head.entity not in labels.person_entities + labels.place_entities,
        "in apposition": name.same_as is not None,
        "exclaimed": after.text == "!",
        "person probe": float(probes.person[name.stop - 1]),
    }


def _features(
    parse: Parse,
    name: MentionCandidate,
    counts: Counter[str],
    by_word: Mapping[str, Counter[str]],
    word_counts: Counter[str],
) -> dict[str, float]:
    """`counts` sums the usage of the name's form, and `by_word` that of all forms with a word."""
    first, last, language = name.words[0], name.words[-1], parse.language
    uses = counts["uses"]
    endings = language.words.group("function-words", "name-ending")
    stems = [last.removesuffix(ending) for ending in endings if last.endswith(ending)]
    features = {
        "uses": math.log(uses),
        "once": uses == 1,
        "length of the text": min(math.log(len(parse.tokens)), 11),
        "person probe": counts["person probe"] / uses,
        "words": min(len(name.words), 4),
        "rank": any(title.standing == "rank" for title in name.titles),
        "particle": first[0].islower(),
        "given name first": first in language.words.given_names,
        "given name last": last in language.words.given_names,
        "listed as no name": all(word in language.words["not-names"] for word in name.words),
        "holds no name": any(word in language.words["not-names"] for word in name.words),
        "byword": last in language.words["allusions"],
        "place noun": len(name.words) > 1 and last in language.words["place-name-endings"],
        "first in lower case": min(math.log1p(_lower_case_uses(first, word_counts)), 3),
        "last in lower case": min(math.log1p(_lower_case_uses(last, word_counts)), 3),
        "ends in s": bool(stems),
        "plural of a name": any(stem in by_word for stem in stems),
    }
    features |= {f"share {kind}": counts[kind] / uses for kind in _SHARED}
    features |= {f"times {kind}": min(math.log1p(counts[kind]), 3) for kind in _COUNTED}
    for side, word in (("first", first), ("last", last)):
        shared = by_word[word]
        features[f"{side} word elsewhere"] = math.log1p(shared["uses"] - uses)
        features |= {f"{side} word {kind}": shared[kind] / shared["uses"] for kind in _COUNTED}
    return features


def _lower_case_uses(word: str, word_counts: Counter[str]) -> int:
    lower = word.lower()
    return word_counts[lower] if lower[:1].islower() else 0
