"""The relations of each pair of characters, and the words for them."""

from collections import defaultdict
from collections.abc import Iterable
from operator import attrgetter

from emplot.model.plot import Plot
from emplot.model.story import DIRECTED, Relation


def by_pair(relations: Iterable[Relation]) -> dict[tuple[str, str], list[Relation]]:
    """Group relations under their two ids in alphabetical order. Each list is in the order in which they begin."""
    pairs = defaultdict(list)
    for relation in sorted(relations, key=attrgetter("start")):
        pairs[min(relation.a, relation.b), max(relation.a, relation.b)].append(relation)
    return dict(pairs)


def edge_labels(plot: Plot) -> dict[tuple[str, str], str]:
    """A label for each pair's undirected edge: "lover, spouse", or "parent: Mr. Bennet"."""
    names = {who.id: who.name for who in plot.characters}

    def label(relation: Relation) -> str:
        return f"{relation.kind}: {names[relation.a]}" if relation.kind in DIRECTED else relation.kind

    return {pair: ", ".join(dict.fromkeys(map(label, own))) for pair, own in by_pair(plot.relations).items()}
