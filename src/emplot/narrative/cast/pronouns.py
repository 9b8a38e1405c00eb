"""Pronoun resolution: from the links of each "he", "she" or "it" to a belief about its referent."""

from collections.abc import Sequence
from operator import itemgetter

from emplot.language.encoder import Vectors
from emplot.narrative.cast.antecedents import NOBODY
from emplot.narrative.cast.links import AntecedentLinks, Belief, most_probable
from emplot.narrative.mentions.table import NONE
from emplot.narrative.ranker import Indices

MIN_CERTAINTY = 0.4  # A pronoun that is less certain is left to nobody, as most such are wrong.

_PASSED_ON = 3  # Clusters of a pronoun's belief that those after it inherit.


def confident_labels(beliefs: Sequence[Belief]) -> tuple[Indices, Vectors]:
    """Each mention's most probable cluster, or NONE where that is too uncertain, and its probability."""
    labels, certainty = most_probable(beliefs)
    labels[certainty < MIN_CERTAINTY] = NONE
    return labels, certainty


def follow_links(links: AntecedentLinks, settled: Sequence[Belief]) -> tuple[list[Belief], dict[int, Belief]]:
    """Propagate beliefs along the pronouns' links, in text order, so that uncertainty passes down a chain.

    Returns:
        The `settled` beliefs together with the pronouns'; and for each pronoun that begins a new cluster, the
        clusters that it may belong to instead.
    """
    beliefs, alternatives = list(settled), {}
    inheritable: dict[int, Belief] = {NOBODY: {NOBODY: 1.0}}
    for pronoun, antecedents in links.items():
        belief: Belief = {}
        linked = 0.0
        for antecedent, probability in antecedents:
            linked += probability
            if antecedent not in inheritable:
                inheritable[antecedent] = _given_a_person(beliefs[antecedent])
            for cluster, inherited in inheritable[antecedent].items():
                belief[cluster] = belief.get(cluster, 0.0) + probability * inherited
        if len(belief) > 1:
            belief = dict(sorted(belief.items(), key=itemgetter(1), reverse=True)[:_PASSED_ON])
        if next(iter(belief.values()), 0) < 1 - linked:
            belief.pop(NOBODY, None)
            belief, alternatives[pronoun] = {pronoun: 1.0}, belief
        beliefs[pronoun] = belief
    return beliefs, alternatives


def _given_a_person(belief: Belief) -> Belief:
    """The belief without NOBODY, normalised: a link to a mention shows that it is somebody, unless it likely is not."""
    if NOBODY in belief:
        if max(belief, key=belief.__getitem__) == NOBODY:
            return belief
        belief = {cluster: probability for cluster, probability in belief.items() if cluster != NOBODY}
    total = sum(belief.values())
    return belief if total == 1 else {cluster: probability / total for cluster, probability in belief.items()}
