"""Rules that propose merges of clusters. `python -m training.cast.ablation` says what each adds."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

from emplot.language.people import is_one_more
from emplot.language.words import word_list
from emplot.narrative.cast.clusters import Clusters, Merge
from emplot.narrative.cast.pair_features import are_opposed
from emplot.narrative.cast.profile import GENERIC_SORTS, Profile

Rule = Callable[[Clusters], Iterator[Merge]]

_OWN_LIFE = 12  # Uses of a name in the narration, for each time that it is given to another.
_RECURRING = 6  # Definite uses in a book, from which "the sexton" is one man and not whoever has that post.
_SAME_EPISODE = 5  # Stretches within which "the cabman" is still the same one.


def renamed(clusters: Clusters) -> Iterator[Merge]:
    """Two that the text gives to one person in so many words: "Mrs. Gray, known as Polly", "I am Josiah Gray"."""
    for one, others in list(clusters.ties.items()):
        for other in [other for other, kinds in others.items() if kinds["renames"] and one < other]:
            smaller, larger = sorted(
                (clusters.find(one), clusters.find(other)), key=lambda x: clusters.profiles[x].size
            )
            # Whoever has a life of their own in the narration is no mere name, so the one who claims it is lying.
            ties = clusters.between(smaller, larger)
            if (
                ties["shares sentence"] <= ties["renames"]
                and clusters.profiles[smaller].counts["narrated"] <= _OWN_LIFE * ties["renames"]
            ):
                yield Merge(smaller, larger)


def same_relative(clusters: Clusters) -> Iterator[Merge]:
    """Anne's father is the same in every passage. Her friend and her cousin are not."""
    language = clusters.document.parse.language
    unique = {noun.lower() for name in ("parents", "spouses", "near-kin") for noun in word_list(language, name)}
    groups: dict[tuple[str, int], list[int]] = defaultdict(list)
    for cluster, profile in _unnamed(clusters):
        relatives = clusters.relatives(cluster).most_common(1)
        for (noun, owner), _ in relatives if profile.sort == "kin" else ():
            if noun in unique:
                groups[noun, owner].append(cluster)
    yield from _pooled(clusters, groups)


def same_noun(clusters: Clusters) -> Iterator[Merge]:
    """Those who go by one noun are one, until the text brings in another as "a ...".

    In a novel that holds only for a role or an animal, and over a long way only for one that keeps coming up.
    """
    short = clusters.document.is_short
    groups: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for cluster, profile in _unnamed(clusters):
        if short or not (
            profile.sort in (*GENERIC_SORTS, "kin") or profile.counts["possessive"] * 2 > profile.nominals
        ):
            groups[_stem(profile.noun, clusters), *profile.epithets].append(cluster)
    for group in groups.values():
        recurs = sum(clusters.profiles[x].counts["definite"] for x in group) >= _RECURRING
        earlier: list[int] = []
        for cluster in sorted(group):
            own = clusters.profiles[cluster]
            fitting = [x for x in map(clusters.find, earlier) if _fits(clusters, cluster, x)]
            near = [x for x in fitting if min(own.stretches) - max(clusters.profiles[x].stretches) <= _SAME_EPISODE]
            if (options := near or fitting * (short or recurs)) and not _is_newcomer(clusters, cluster):
                yield Merge(cluster, max(options, key=lambda x: clusters.profiles[x].size))
            earlier.append(cluster)


def name_with_article(clusters: Clusters) -> Iterator[Merge]:
    """A name of several words is the same one's with an article: "Black Scout" and "the Black Scout"."""
    bearers = {form.text.lower(): cluster for cluster, own in clusters.profiles.items() for form in own.forms}
    for cluster, own in _unnamed(clusters):
        names = (f"{epithet} {own.noun}" for epithet in own.epithets)
        yield from (Merge(cluster, bearers[name]) for name in names if name in bearers)


RULES: Mapping[str, Rule] = {rule.__name__: rule for rule in (renamed, name_with_article, same_relative, same_noun)}


def _unnamed(clusters: Clusters) -> list[tuple[int, Profile]]:
    return [(x, own) for x, own in clusters.profiles.items() if own.stretches and not own.forms and not own.tells]


def _pooled(clusters: Clusters, groups: Mapping[tuple[str, int], list[int]]) -> Iterator[Merge]:
    for first, *others in groups.values():
        yield from (Merge(other, first) for other in others if _fits(clusters, other, clusters.find(first)))


def _fits(clusters: Clusters, one: int, other: int) -> bool:
    """Not "the young man" with the old one, and not Anne's father with Tom's."""
    own, theirs = (clusters.profiles[x] for x in (one, other))
    owners, their_owners = ({owner for noun, owner in clusters.relatives(x) if noun == own.noun} for x in (one, other))
    opposed = are_opposed(own.adjectives, theirs.adjectives, clusters.document.parse.language)
    return (
        not opposed and not (owners and their_owners and not owners & their_owners) and clusters.may_be_one(one, other)
    )


def _is_newcomer(clusters: Clusters, cluster: int) -> bool:
    """Who comes in as "a man" is not the man before. But a fable has one wolf, until it says "another"."""
    document = clusters.document
    first = document.phrases[cluster]
    lone_creature = document.is_short and first.sort in ("animal", "thing") and not is_one_more(document.parse, first)
    return first.determiner == "indefinite" and not lone_creature


def _stem(noun: str, clusters: Clusters) -> str:
    """The same for two diminutives of one noun."""
    endings = (ending for ending in word_list(clusters.document.parse.language, "diminutives") if noun.endswith(ending))
    ending = max(endings, key=len, default="")
    return noun.removesuffix(ending) + "-" * bool(ending)
