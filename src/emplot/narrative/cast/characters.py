"""From clusters to characters: which are kept, and under which name and id."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence, Set

import numpy as np

from emplot.language import get_language
from emplot.language.mention_candidate import MentionCandidate
from emplot.model.story import Character
from emplot.model.text import LANGUAGE_NAMES
from emplot.narrative.cast.canonical_names import TellerClusters, choose_names
from emplot.narrative.cast.clusters import Clusters
from emplot.narrative.cast.profile import GENERIC_SORTS, Profile
from emplot.narrative.mentions.table import NONE
from emplot.narrative.ranker import Indices
from emplot.storage.word_lists import reading_rows

_STORY_TOKENS = 3000  # An unnamed character needs two mentions up to this length, and more for each doubling.
_FEW = 4  # While that number is no greater, whoever speaks is kept.
_OFFSTAGE = 3  # Someone who is only talked about or cited needs so many times the mentions.
_TINY_TEXT = 25  # Mentions of the lead. Only in a text with fewer does a single mention make a character.
_FACELESS = 0.3  # The share of the lead's mentions that a cluster of pronouns alone needs. Smaller ones are strays.
_LONGEST_ID = 40
_SPELLED_OUT = str.maketrans({row[0]: row[1] for row in reading_rows("letters") if row[1:]} | {"'": "", "’": ""})


def select_characters(clusters: Clusters, labels: Indices, narrators: TellerClusters) -> dict[int, Character]:
    """The clusters that count as characters, most mentioned first. `labels` has the cluster of each mention."""
    document, profiles = clusters.document, clusters.profiles
    nominals: dict[int, list[MentionCandidate]] = defaultdict(list)
    for mention in np.flatnonzero(document.mentions.is_nominal & (labels != NONE)).tolist():
        nominals[int(labels[mention])].append(document.phrases[mention])
    min_mentions = 2 + round(1.5 * math.log2(max(len(document.parse.tokens) / _STORY_TOKENS, 1)))
    lead_mentions = max((profile.size for profile in profiles.values()), default=0)
    allusions = document.parse.language.words["allusions"]
    kept = [
        x
        for x, own in profiles.items()
        if x in narrators.tellers or _is_character(own, nominals[x], min_mentions, lead_mentions, allusions)
    ]
    kept.sort(key=lambda cluster: -profiles[cluster].size)
    kept_nominals = {cluster: nominals[cluster] for cluster in kept}
    aliases = _aliases(kept_nominals, nominals)
    names = choose_names(clusters, kept_nominals, aliases, narrators)
    characters: dict[int, Character] = {}
    taken: set[str] = set()
    for cluster in kept:
        name, gender = names[cluster], profiles[cluster].likely_gender
        if cluster == narrators.narrator and narrators.narrator_name:
            gender = gender or document.parse.language.words.given_names.get(name.split()[0])
        taken.add(key := unique_id(name, taken))
        others = tuple(alias for alias in aliases[cluster] if alias != name)
        characters[cluster] = Character(key, name, others, gender, narrator=cluster == narrators.narrator)
    return characters


def slug(name: str) -> str:
    """The name in plain letters, less its article."""
    plain = unicodedata.normalize("NFKD", name.casefold().translate(_SPELLED_OUT))
    words = re.findall(r"[a-z0-9]+", plain.encode("ascii", "ignore").decode())
    articles = (get_language(code).words.group("function-words", "article") for code in LANGUAGE_NAMES)
    if len(words) > 1 and any(words[0] in of_language for of_language in articles):
        del words[0]
    return "-".join(words)[:_LONGEST_ID].strip("-") or "figure"


def unique_id(name: str, taken: Container[str]) -> str:
    """The name's slug, numbered if it is taken."""
    key, number = slug(name), 1
    while key in taken or key in ("format", "passage", "nobody"):
        key = f"{slug(name)}-{(number := number + 1)}"
    return key


def _is_character(
    profile: Profile, nominals: Sequence[MentionCandidate], min_mentions: int, lead_mentions: int, allusions: Set[str]
) -> bool:
    speaks = profile.counts["speech tag"] > 0
    if not nominals:
        return profile.tells or profile.size >= max(2 * min_mentions - 2, _FACELESS * lead_mentions)
    if all(x.words[-1] in allusions for x in nominals):
        acts = [x for x in nominals if x.role == "subject" and not x.spoken]
        return (any(x.speaks for x in acts) and profile.size > 2) or len(acts) > min_mentions
    if profile.forms:
        noticed = profile.size > 1 or lead_mentions < _TINY_TEXT
        return (noticed and (speaks or any(map(_is_on_stage, nominals)))) or profile.size > 2
    return _recurs(profile, nominals, min_mentions, speaks=speaks)


def _is_on_stage(name: MentionCandidate) -> bool:
    """Whether a name that hardly recurs is more than an allusion."""
    return name.addressed or (not name.spoken and (bool(name.titles) or name.role in ("subject", "object")))


def _recurs(profile: Profile, descriptions: Sequence[MentionCandidate], min_mentions: int, *, speaks: bool) -> bool:
    """Whether a cluster with descriptions but no name is mentioned enough to be a character."""
    if all(x.addressed for x in descriptions) and not speaks:
        return False
    if speaks and min_mentions <= _FEW:
        return True
    # A noun that only the encoder takes for a person's has to prove it, by speaking or by being "he" or "she".
    pronouns = profile.counts["female pronoun"] + profile.counts["male pronoun"]
    is_animate = speaks or pronouns >= 2 or any(x.listed for x in descriptions)
    if len(descriptions) * 3 < min_mentions or not is_animate:
        return False
    # "A man must know his place" means nobody in particular.
    anybody = profile.sort == "anyone" and all(x.determiner == "indefinite" for x in descriptions)
    is_extra = profile.sort in GENERIC_SORTS and min_mentions > _FEW and not speaks
    if anybody or is_extra or not profile.counts["narrated"]:
        return profile.size >= _OFFSTAGE * min_mentions
    acts = profile.counts["subject"] or profile.counts["pronoun"]
    return profile.size + speaks >= min_mentions + 2 * (not acts)


def _aliases(
    kept: Mapping[int, Sequence[MentionCandidate]], everyone: Mapping[int, Sequence[MentionCandidate]]
) -> dict[int, list[str]]:
    """Each form of a name, and each description that recurs and hardly ever means another."""
    uses: dict[str, Counter[int]] = defaultdict(Counter)
    for cluster, phrases in everyone.items():
        for phrase in phrases:
            uses[phrase.form][cluster] += 1
    names = {phrase.form for phrases in kept.values() for phrase in phrases if phrase.kind == "name"}
    by_cluster: dict[int, list[str]] = defaultdict(list)
    for form, referents in sorted(uses.items(), key=lambda item: (item[0] not in names, -item[1].total(), item[0])):
        cluster, count = referents.most_common(1)[0]
        usual = cluster in kept and count >= max(2, len(kept[cluster]) / 40) and count * 4 >= referents.total() * 3
        if form in names or usual:
            by_cluster[cluster].append(form)
    return by_cluster
