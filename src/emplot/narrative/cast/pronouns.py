"""Pronoun resolution: from the links of each "he", "she" or "it" to a belief about whom it means."""

from collections import defaultdict
from collections.abc import Sequence

from emplot.language.encoder import Vectors
from emplot.narrative.cast.antecedents import NOBODY
from emplot.narrative.cast.links import Belief, Links, most_probable
from emplot.narrative.mentions.table import NONE
from emplot.narrative.ranker import Indices

MIN_CERTAINTY = 0.4  # A pronoun that is less certain is left to nobody, as most such are wrong.

_PASSED_ON = 3  # Clusters of a pronoun's belief that those after it inherit.


def confident_labels(beliefs: Sequence[Belief]) -> tuple[Indices, Vectors]:
    """Each mention's likeliest cluster, or NONE where that is too doubtful, and its probability."""
    labels, certainty = most_probable(beliefs)
    labels[certainty < MIN_CERTAINTY] = NONE
    return labels, certainty


def follow_links(links: Links, settled: Sequence[Belief]) -> tuple[list[Belief], dict[int, Belief]]:
    """The `settled` beliefs together with the pronouns'; and the hunches of the pronouns that begin a cluster.

    A pronoun inherits the beliefs of those that it is linked to, so that the doubt about one passes to the next.
    """
    beliefs, passed_on, hunches = list(settled), [_of_people(belief) for belief in settled], {}
    for pronoun, options in links.items():
        belief: Belief = defaultdict(float)
        for option, chance in options:
            for cluster, inherited in (passed_on[option] if option != NOBODY else {NOBODY: 1.0}).items():
                belief[cluster] += chance * inherited
        ranked = dict(sorted(belief.items(), key=lambda item: -item[1])[:_PASSED_ON])
        if max(ranked.values(), default=0) < 1 - sum(chance for _, chance in options):
            beliefs[pronoun] = passed_on[pronoun] = {pronoun: 1.0}
            hunches[pronoun] = {cluster: chance for cluster, chance in ranked.items() if cluster != NOBODY}
        else:
            beliefs[pronoun], passed_on[pronoun] = ranked, _of_people(ranked)
    return beliefs, hunches


def _of_people(belief: Belief) -> Belief:
    """A link to a mention shows that it is somebody, unless it most likely is not."""
    if max(belief, key=belief.__getitem__, default=NOBODY) == NOBODY:
        return belief
    total = sum(chance for cluster, chance in belief.items() if cluster != NOBODY)
    return {cluster: chance / total for cluster, chance in belief.items() if cluster != NOBODY}
