"""The probability of each tie, in two rounds: from its own evidence, and then in the light of all the others."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from emplot.language.encoder import Vectors
from emplot.world.relations.competitor_features import CompetitorFeatures
from emplot.world.relations.cue_weights import cue_probabilities
from emplot.world.relations.cues import RelationCue, Tie
from emplot.world.relations.ensemble import predict_ties
from emplot.world.relations.evidence import RelationEvidence
from emplot.world.relations.features import TieFeatures
from emplot.world.relations.kinship_inference import RULES, Inference, infer_ties
from emplot.world.relations.network_features import NetworkFeatures
from emplot.world.relations.pair_features import MARKED, FeatureRow
from emplot.world.relations.tone import predict_role_scores

PREMISE = 0.35  # The least probability of a tie from which another is inferred.
CANDIDATE = 0.02  # The least probability of a tie that the second round looks at again.


@dataclass(frozen=True, slots=True)
class ScoredTie:
    """A tie with its probability. `cues` are its own, by falling trust."""

    tie: Tie
    probability: float
    cues: Sequence[tuple[RelationCue, float]]


def score_ties(evidence: RelationEvidence, warmth: Vectors) -> list[ScoredTie]:
    """The probability of every tie for which the book has a cue."""
    cues = [*evidence.cues, *tone_cues(evidence, warmth)]
    features = TieFeatures(
        evidence, cues, cue_probabilities(cues, evidence.people), warmth, predict_role_scores(evidence.tones)
    )
    first = predict_ties("relations/first", {tie: features.of(tie) for tie in features.cues})
    inferred = inferred_from(first, evidence)
    second = predict_ties("relations/second", second_round_features(features, first, inferred))
    return scored_from(second, features)


def scored_from(probabilities: Mapping[Tie, float], features: TieFeatures) -> list[ScoredTie]:
    """The ties with their cues. One without any cue is left out, however well it follows from others."""
    return [
        ScoredTie(tie, probability, sorted(features.cues[tie], key=lambda weighed: -weighed[1]))
        for tie, probability in probabilities.items()
        if tie in features.cues
    ]


def tone_cues(evidence: RelationEvidence, warmth: Vectors) -> Iterator[RelationCue]:
    """Cues from each pair's warmest and coldest passage, since friends and enemies are seldom called so."""
    rows = defaultdict(list)
    for row, passage in enumerate(evidence.passages):
        if passage.channel not in ("hearsay", "nearby"):
            rows[passage.pair].append(row)
    for own in rows.values():
        for role, sign in (("friend", 1), ("enemy", -1)):
            row = max(own, key=lambda row: sign * warmth[row] * evidence.passages[row].certainty)
            if sign * warmth[row] > MARKED:
                passage = evidence.passages[row]
                yield RelationCue(
                    start=passage.start,
                    end=passage.end,
                    bearer=passage.source,
                    owner=passage.target,
                    role=role,
                    source="tone",
                    word=role,
                    token=passage.tokens.start,
                    bearer_certainty=passage.certainty,
                )


def inferred_from(first: Mapping[Tie, float], evidence: RelationEvidence) -> dict[Tie, list[Inference]]:
    """The ties that follow from likely ones. None involves the nameless: "Tom's sister" may be Mary over again."""
    found = defaultdict(list)
    likely = infer_ties(tie for tie, probability in first.items() if probability >= PREMISE)
    for inference in sorted(likely, key=lambda x: -_support(x, first)):
        if evidence.people[inference.tie[0]].named and evidence.people[inference.tie[2]].named:
            found[inference.tie].append(inference)
    return dict(found)


def second_round_features(
    features: TieFeatures, first: Mapping[Tie, float], inferred: Mapping[Tie, Sequence[Inference]]
) -> dict[Tie, FeatureRow]:
    """Each candidate tie's own features, with those from the first round's probabilities of all ties."""
    support = {tie: _support(own[0], first) for tie, own in inferred.items()}
    candidates = {tie: probability for tie, probability in first.items() if probability >= CANDIDATE or tie in support}
    rivals, inferred_rivals = (CompetitorFeatures(scores, features.evidence.people) for scores in (candidates, support))
    network, found = NetworkFeatures(first, features), {}
    for tie in {**candidates, **support}:
        own = inferred.get(tie, ())
        found[tie] = {
            **{f"first round {name}": value for name, value in rivals.of(tie).items()},
            **{f"inferred {name}": value for name, value in inferred_rivals.of(tie).items()},
            "ways to infer": len({frozenset(x.premises) for x in own}),
            **{f"by {one} of {other}": bool(own) and own[0].rule == (one, other) for one, other in RULES},
            **network.of(tie),
            **features.of(tie),
        }
    return found


def _support(inference: Inference, first: Mapping[Tie, float]) -> float:
    return first[inference.premises[0]] * first[inference.premises[1]]
