"""Choosing the name under which each character is listed. No two get the same name."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import count, pairwise

from emplot.language.mention_candidate import MentionCandidate
from emplot.language.parse import Parse
from emplot.narrative.cast.clusters import Clusters

_SURE_OWNER = 0.75  # The share of "her father" and the like that have one owner. A wrong owner misleads more than none.
_BETTER_KNOWN = 12  # Who is "the Persian" so many times for each use of a name is called that.
_OFFICE_USES = 2  # A surname too may follow an article once.


@dataclass(frozen=True, slots=True)
class TellerClusters:
    """The clusters that tell a part of the book, the one that tells most, and the name that a user gave that one."""

    tellers: Set[int]
    narrator: int
    narrator_name: str | None = None


def choose_names(
    clusters: Clusters,
    nominals: Mapping[int, Sequence[MentionCandidate]],
    aliases: Mapping[int, Sequence[str]],
    narrators: TellerClusters,
) -> dict[int, str]:
    """A distinct name for each cluster in `nominals`, which has their names and descriptions.

    Of two who would have one name, a named cluster gets it before an unnamed one, and otherwise the earlier in
    `nominals`.
    """
    profiles, parse = clusters.profiles, clusters.document.parse
    names: dict[int, str] = {}
    taken: set[str] = set()
    precedence = {x: (x != narrators.narrator, not profiles[x].forms, bool(profiles[x].relatives)) for x in nominals}
    for cluster in sorted(nominals, key=precedence.__getitem__):
        given = narrators.narrator_name if cluster == narrators.narrator else None
        options = [given] if given else list(_possible_names(clusters, cluster, nominals[cluster], names, narrators))
        named = bool(profiles[cluster].forms)
        names[cluster] = next(x for x in _with_numbered(parse, options, named) if x.casefold() not in taken)
        # Where "the doctor" mostly means Dr. Gray, it is no name for another.
        taken.update(name.casefold() for name in (names[cluster], *(aliases[cluster] if named else ())))
    return names


def _with_numbered(parse: Parse, options: Sequence[str], named: bool) -> Iterator[str]:
    """The options, and then without end "the second maid", "the maid 2" and so on."""
    yield from options
    plain = min(options, key=len)
    article, _, noun = plain.partition(" ")
    if noun and not named and article[0].islower():
        yield from (f"{article} {ordinal} {noun}" for ordinal in parse.language.words.rows("ordinals")[0])
    yield from (f"{plain} {number}" for number in count(2))


def _possible_names(
    clusters: Clusters,
    cluster: int,
    nominals: Sequence[MentionCandidate],
    named: Mapping[int, str],
    narrators: TellerClusters,
) -> Iterator[str]:
    """What the character could be called, the most natural first."""
    parse, profile = clusters.document.parse, clusters.profiles[cluster]
    forms = Counter[str]()
    for phrase in nominals:
        if phrase.kind == "name":
            forms[phrase.form] += 1 if phrase.spoken else 3
    if cluster == narrators.narrator and _is_called_by_office(parse, nominals):
        forms, nominals = Counter(), ()
    # What others call a narrator, such as "my dear child", is no name.
    leading = None if profile.is_only_i else _leading_description(nominals)
    uses = [x for x in nominals if leading and x.noun == leading.noun]
    better_known = 3 * sum(x.sort in ("role", "animal") and not x.spoken for x in uses) >= _BETTER_KNOWN * forms.total()
    if leading and (not forms or better_known):
        yield from _descriptions(parse, leading, uses, _owner(clusters, cluster, uses, named))
    yield from (form for form, _ in forms.most_common())
    if not forms and not leading:
        yield _placeholder_name(clusters, cluster, narrators)


def _placeholder_name(clusters: Clusters, cluster: int, narrators: TellerClusters) -> str:
    """A name such as "the narrator" or "the woman", for a cluster that has only pronouns."""
    profile, words = clusters.profiles[cluster], clusters.document.parse.language.words
    names = {row[0].replace(" ", "_"): row[1] for row in words.rows("placeholder-names")}
    if cluster == narrators.narrator:
        role = "narrator"
    elif cluster in narrators.tellers:
        role = "teller"
    else:
        role = "hero" if profile.tells else ""
    return names.get(f"{profile.likely_gender}_{role}") or names[role or profile.likely_gender or "unknown"]


def _is_called_by_office(parse: Parse, nominals: Sequence[MentionCandidate]) -> bool:
    """Whether the only name is one such as "Herr Amtmann", whose noun the book also uses after an article.

    Such a call fits whoever holds the office, who is often a narrator's companion.
    """
    names = [phrase for phrase in nominals if phrase.kind == "name"]
    words = {word for phrase in names for word in phrase.words}
    if len(words) != 1 or not any(phrase.titles for phrase in names):
        return False
    return sum(word.text in words and before.pos == "DET" for before, word in pairwise(parse.tokens)) >= _OFFICE_USES


def _leading_description(nominals: Sequence[MentionCandidate]) -> MentionCandidate | None:
    """A use of the most frequent noun, by preference in the narration."""
    descriptions = [phrase for phrase in nominals if phrase.kind == "description"]
    uses = Counter[str]()
    for phrase in descriptions:
        uses[phrase.noun] += (1 if phrase.spoken else 3) * (2 if phrase.sort in ("anyone", "beast") else 3)
    spellings = Counter(phrase.words for phrase in descriptions)
    return max(
        descriptions,
        key=lambda x: (uses[x.noun], x.determiner != "none", not x.spoken, spellings[x.words]),
        default=None,
    )


def _owner(clusters: Clusters, cluster: int, uses: Sequence[MentionCandidate], named: Mapping[int, str]) -> str | None:
    """Whose relative the character is, if the text leaves no doubt of it."""
    owned = sum(x.owner is not None for x in uses)
    owners = Counter({owner: n for (noun, owner), n in clusters.relatives(cluster).items() if noun == uses[0].noun})
    for owner, times in owners.most_common(1):
        mostly = owned * 2 > len(uses) and times >= max(_SURE_OWNER * owned, 2)
        if mostly and clusters.profiles[owner].forms and uses[0].sort == "kin":
            return named.get(owner)
    return None


def _descriptions(
    parse: Parse, phrase: MentionCandidate, uses: Sequence[MentionCandidate], owner: str | None
) -> Iterator[str]:
    described = parse.language.people.describe
    adjectives = Counter(word for other in uses for word in other.adjectives[-1:]).most_common(1)
    usual = [word for word, times in adjectives if times * 2 > len(uses) > 1]
    if owner:
        yield described(phrase, usual, owner)
    yield described(phrase, usual, None)
    for word, _ in adjectives:
        yield described(phrase, [word], None)
