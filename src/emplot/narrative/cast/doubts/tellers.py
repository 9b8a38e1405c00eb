"""Doubts about tellers: tellings that may be someone else's."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator

from emplot.model.story import Doubt
from emplot.narrative.cast.attribution import as_tellings
from emplot.narrative.cast.doubts.findings import MIN_DOUBT, CastFindings
from emplot.narrative.cast.doubts.passages import opening_of
from emplot.narrative.cast.doubts.teller_evidence import TellerCounts, count_teller_evidence
from emplot.narrative.cast.pair_features import FeatureRow
from emplot.narrative.mentions.table import NONE
from emplot.narrative.ranker import Candidates, load_ranker
from emplot.narrative.story import ScoredDoubt
from emplot.narrative.tellings.narrators import TellingSpan

TOKENS_TO_A_MENTION = 25  # A teller's "I", "me" and "my" are about so far apart.
RUNNER_UP = 0.15  # The probability from which a rival is suggested, given that the doubted one is not the teller.

_MOST_RIVALS = 8
_NOMINATING = ("around", "speaks around", "for", "signs", "writes", "announced", "tagged", "called around")


def doubtful_tellers(findings: CastFindings) -> Iterator[ScoredDoubt]:
    """A doubt for each telling whose teller may be wrong, with the runner-up if there is one."""
    (current, rivals), document = teller_doubt_candidates(findings), findings.document
    wrong = dict(zip(current.asked.tolist(), load_ranker("doubts-teller")(current).tolist(), strict=True))
    instead = load_ranker("doubts-other-teller")(rivals)
    for index, telling in enumerate(findings.attribution.tellings):
        own = rivals.asked == index
        ranked = sorted(zip(instead[own].tolist(), rivals.options[own].tolist(), strict=True), reverse=True)
        if index in wrong:
            ranked.insert(0, (wrong[index], findings.clusters.find(telling.teller)))
        if not ranked or ranked[0][0] < MIN_DOUBT:
            continue
        probability, character = ranked[0][0], findings.characters[ranked[0][1]].id
        other = next((findings.characters[x].id for likelihood, x in ranked[1:2] if likelihood >= RUNNER_UP), None)
        (span,) = as_tellings(document, [telling])
        opening = document.parse.span(opening_of(document, telling.tokens))
        told = own_length(telling, findings.tellings_in(telling))
        doubt = Doubt(span.start, opening.end, "teller", character, other)
        yield ScoredDoubt(doubt, probability, told / TOKENS_TO_A_MENTION)


def own_length(telling: TellingSpan, inner: Iterable[TellingSpan]) -> int:
    """A telling's length in tokens, less the tellings that begin in it. One of those may run on past its end."""
    return len(set(telling.tokens).difference(*(x.tokens for x in inner)))


def teller_doubt_candidates(findings: CastFindings) -> tuple[Candidates, Candidates]:
    """Rows of features for the current teller of each telling, and for the rivals. Both are keyed by its index.

    A nameless teller of an inner telling is only a placeholder, so such a telling has only rivals.
    """
    indices = [index for index, x in enumerate(findings.attribution.tellings) if _is_open(findings, x)]
    tellings = [findings.attribution.tellings[index] for index in indices]
    current: dict[tuple[int, int], FeatureRow] = {}
    rivals: dict[tuple[int, int], FeatureRow] = {}
    for index, telling, evidence in zip(indices, tellings, count_teller_evidence(findings, tellings), strict=True):
        teller = findings.clusters.find(telling.teller)
        if _is_somebody(findings, teller):
            current[index, teller] = _of_teller(findings, telling, teller, evidence)
        support = Counter[int]()
        for kind in _NOMINATING:
            support.update({cluster: math.log1p(count) for cluster, count in evidence[kind].items()})
        others = [x for x, _ in support.most_common() if x != teller and _is_somebody(findings, x)]
        rivals |= {(index, x): _of_rival(findings, telling, x, evidence) for x in others[:_MOST_RIVALS]}
    return Candidates.from_rows([*current], [*current.values()]), Candidates.from_rows([*rivals], [*rivals.values()])


def _is_open(findings: CastFindings, telling: TellingSpan) -> bool:
    """Whether the teller can be doubted: not if impersonal or named by a user. `pairs` sees to a nameless narrator."""
    teller = findings.clusters.find(telling.teller)
    is_our_choice = teller in findings.characters and teller != findings.named_narrator
    return telling.level > 1 or (is_our_choice and not findings.is_nameless_teller(teller))


def _is_somebody(findings: CastFindings, cluster: int) -> bool:
    character = findings.characters.get(cluster)
    return character is not None and (character.narrator or not findings.is_nameless_teller(cluster))


def _of_teller(findings: CastFindings, telling: TellingSpan, teller: int, evidence: TellerCounts) -> FeatureRow:
    """Few features, as there are only some fifty wrong tellers to learn from."""
    own, quoted = {kind: counts[teller] for kind, counts in evidence.items()}, bool(telling.turns)
    has_heading = bool(own["heading"] or (own["signs"] and not own["named"]))
    return {
        "tagged": bool(own["tagged"]),
        "tags": math.log1p(own["tagged"] + own["tagged by pronoun"]),
        "another is tagged": not own["tagged"] and evidence["tagged"].total() > 0,
        "heading or signature": has_heading,
        "signs in favour": math.log1p(own["for"]) / 2,
        "writes": bool(own["writes"]),
        "called": math.log1p(own["called within"]) / 2,
        "addressed before": bool(own["addressed before"]),
        "named in it": 0 if has_heading else min(own["named"] * 500 / len(telling.tokens), 2),
        "called by the teller": quoted and bool(own["called by the teller"]) and not own["signs"],
        "has names": bool(findings.clusters.profiles[teller].forms),
        "the narrator is quoted": quoted and findings.characters[teller].narrator,
        "quoted": quoted,
        "length": math.log(len(telling.tokens) / 1000) / 2,
    }


def _of_rival(findings: CastFindings, telling: TellingSpan, rival: int, evidence: TellerCounts) -> FeatureRow:
    profile = findings.clusters.profiles[rival]
    return {
        "narrator": findings.characters[rival].narrator,
        "tells elsewhere": any(findings.clusters.find(x.teller) == rival for x in findings.attribution.tellings),
        "has names": bool(profile.forms),
        "names and descriptions": math.log1p(profile.nominals) / 5,
        "nobody says I": telling.teller == NONE,
        **{kind: math.log1p(counts[rival]) for kind, counts in evidence.items()},
    }
