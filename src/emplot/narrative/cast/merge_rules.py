"""Rules that propose merges of clusters. `python -m training.cast.ablation` says what each adds."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping

from emplot.language.people import introduces_another
from emplot.narrative.cast.clusters import Clusters, MergeProposal
from emplot.narrative.cast.pair_features import are_opposed, kin_nouns
from emplot.narrative.cast.profile import GENERIC_SORTS, Profile
from emplot.narrative.mentions.table import NONE

Rule = Callable[[Clusters], Iterator[MergeProposal]]

_OWN_LIFE = 12  # Uses of a name in the narration, for each time that it is given to another.
_RECURRING = 6  # Definite uses in a book, from which "the sexton" is one man and not whoever has that post.
_SAME_EPISODE = 5  # Windows of the text within which "the cabman" is still the same one.
# The word lists of the nearest relatives, each with the list of what one is to them in turn.
_CONVERSE = {"parents": "offspring", "offspring": "parents", "siblings": "siblings", "spouses": "spouses"}


def renamed(clusters: Clusters) -> Iterator[MergeProposal]:
    """Merge two names that the text gives one person outright: "Mrs. Gray, known as Polly", "I am Josiah Gray"."""
    for one, others in list(clusters.pair_counts.items()):
        for other in [other for other, kinds in others.items() if kinds["renames"] and one < other]:
            smaller, larger = sorted(
                (clusters.find(one), clusters.find(other)), key=lambda x: clusters.profiles[x].size
            )
            # Whoever has a life of their own in the narration is no mere name, so the one who claims it is lying.
            counts = clusters.counts_between(smaller, larger)
            if (
                counts["shares sentence"] <= counts["renames"]
                and clusters.profiles[smaller].counts["narrated"] <= _OWN_LIFE * counts["renames"]
            ):
                yield MergeProposal(smaller, larger)


def same_relative(clusters: Clusters) -> Iterator[MergeProposal]:
    """Merge the clusters for one person's closest relative: Anne's father is the same in every passage."""
    language = clusters.document.parse.language
    unique = kin_nouns(language, "parents", "spouses", "near-kin")
    groups: dict[tuple[str, int], list[int]] = defaultdict(list)
    for cluster, profile in _unnamed(clusters):
        relatives = clusters.relatives(cluster).most_common(1)
        for (noun, owner), _ in relatives if profile.sort == "kin" else ():
            if noun in unique:
                groups[noun, owner].append(cluster)
    yield from _pooled(clusters, groups)


def named_relative(clusters: Clusters) -> Iterator[MergeProposal]:
    """Merge a relative with a name: after "Martha and her brother Daniel", Daniel's sister is Martha.

    Likewise Gray's wife is Mrs. Gray.
    """
    language = clusters.document.parse.language
    roles = {noun: role for role in _CONVERSE for noun in kin_nouns(language, role)}
    stated = _stated_relatives(clusters, roles)
    for cluster, own in _unnamed(clusters):
        uses = Counter[tuple[str, int]]()
        for (noun, owner), count in clusters.relatives(cluster).items():
            uses[roles.get(noun, ""), owner] += count
        for (role, owner), count in uses.most_common(1):
            if not role or not own.gender or count * 2 <= own.nominals:
                continue
            known = stated[role, owner] | (_married_namesakes(clusters, owner) if role == "spouses" else set())
            fitting = [x for x in known if clusters.profiles[x].likely_gender == own.gender]
            if len(fitting) == 1 and not clusters.counts_between(cluster, fitting[0])["shares sentence"]:
                yield MergeProposal(cluster, fitting[0])


def same_noun(clusters: Clusters) -> Iterator[MergeProposal]:
    """Merge the clusters that have one noun, until the text brings in another as "a ...".

    In a novel that holds only for a role or an animal, and over a long way only for one that keeps coming up.
    """
    short = clusters.document.is_short
    groups: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for cluster, profile in _unnamed(clusters):
        if short or not (
            profile.sort in (*GENERIC_SORTS, "kin") or profile.counts["possessive"] * 2 > profile.nominals
        ):
            groups[profile.noun, *profile.epithets].append(cluster)
    for group in groups.values():
        recurs = sum(clusters.profiles[x].counts["definite"] for x in group) >= _RECURRING
        earlier: list[int] = []
        for cluster in sorted(group):
            own = clusters.profiles[cluster]
            earlier = list(dict.fromkeys(map(clusters.find, earlier)))
            since = own.sorted_windows[0] - _SAME_EPISODE
            near = [x for x in earlier if clusters.profiles[x].sorted_windows[-1] >= since]
            options = [x for x in near if _fits(clusters, cluster, x)]
            if not options and (short or recurs):
                options = [x for x in earlier if _fits(clusters, cluster, x)]
            if options and not _is_newcomer(clusters, cluster):
                yield MergeProposal(cluster, max(options, key=lambda x: clusters.profiles[x].size))
            earlier.append(cluster)


def name_with_article(clusters: Clusters) -> Iterator[MergeProposal]:
    """Merge a name of several words with the same words after an article, as in "the Black Scout"."""
    bearers = {form.text.lower(): cluster for cluster, own in clusters.profiles.items() for form in own.forms}
    for cluster, own in _unnamed(clusters):
        names = (f"{epithet} {own.noun}" for epithet in own.epithets)
        yield from (MergeProposal(cluster, bearers[name]) for name in names if name in bearers)


RULES: Mapping[str, Rule] = {
    rule.__name__: rule for rule in (renamed, name_with_article, same_relative, named_relative, same_noun)
}


def _unnamed(clusters: Clusters) -> list[tuple[int, Profile]]:
    return [(x, own) for x, own in clusters.profiles.items() if own.windows and not own.forms and not own.tells]


def _stated_relatives(clusters: Clusters, roles: Mapping[str, str]) -> dict[tuple[str, int], set[int]]:
    """By role and owner, those whom an apposition or "to be" names as that relative.

    In a novel, someone may have several sisters or sons, and a "her" is often mistaken. So there only a parent or a
    spouse counts, and nothing is read the other way round.
    """
    table, short, found = clusters.document.mentions, clusters.document.is_short, defaultdict(set)
    for one, other in enumerate(table.same_as.tolist()):
        for noun, name in ((one, other), (other, one)) if other != NONE else ():
            role = roles.get(clusters.document.phrases[noun].noun)
            if not role or not table.is_name[name] or table.owner[noun] == NONE or table.is_vocative[noun]:
                continue
            bearer, owner = (clusters.find(int(clusters.labels[x])) for x in (name, table.owner[noun]))
            if NONE in (bearer, owner) or bearer == owner:
                continue
            if short or role in ("parents", "spouses"):
                found[role, owner].add(bearer)
            if short and clusters.profiles[owner].forms:
                found[_CONVERSE[role], bearer].add(owner)
    return found


def _married_namesakes(clusters: Clusters, cluster: int) -> set[int]:
    """Mrs. Gray for the man who goes by Gray alone, and the other way round."""

    def standings(profile: Profile, surname: str) -> frozenset[str] | None:
        forms = [form for form, _ in profile.forms.most_common(1)]
        return next((x.standings for x in forms if x.surname == surname and not x.given and not x.husband), None)

    own = clusters.profiles[cluster]
    surname = "".join(own.main_words[-1:])
    if (ours := standings(own, surname)) is None:
        return set()
    theirs = {x: standings(profile, surname) for x, profile in clusters.profiles.items() if x != cluster}
    return {x for x, others in theirs.items() if others is not None and "married" in ours | others}


def _pooled(clusters: Clusters, groups: Mapping[tuple[str, int], list[int]]) -> Iterator[MergeProposal]:
    for first, *others in groups.values():
        yield from (MergeProposal(other, first) for other in others if _fits(clusters, other, clusters.find(first)))


def _fits(clusters: Clusters, one: int, other: int) -> bool:
    """Not "the young man" with the old one, and not Anne's father with Tom's."""
    own, theirs = clusters.profiles[one], clusters.profiles[other]
    opposed = are_opposed(own.adjectives, theirs.adjectives, clusters.document.parse.language)
    return not opposed and not clusters.have_other_owners(one, other) and clusters.may_be_one(one, other)


def _is_newcomer(clusters: Clusters, cluster: int) -> bool:
    """Whether the cluster begins with an indefinite description. But a fable has one wolf, until it says "another"."""
    document = clusters.document
    first = document.phrases[cluster]
    lone_creature = (
        document.is_short and first.sort in ("animal", "thing") and not introduces_another(document.parse, first)
    )
    return first.determiner == "indefinite" and not lone_creature
