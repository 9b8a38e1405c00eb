"""The profile of a cluster: what its mentions say about the person, as counts that add up when clusters merge."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

import numpy as np

from emplot.language.mention_candidate import MentionCandidate
from emplot.model.story import Gender
from emplot.narrative.cast.names import NameForm
from emplot.narrative.mentions import Document
from emplot.narrative.mentions.table import NONE, lookup
from emplot.narrative.ranker import Indices

WINDOW = 400  # Tokens. Two mentions in one window of the text count as near each other.
GENERIC_SORTS = frozenset({"anyone", "young", "beast"})  # Of nouns that fit many.


@dataclass(frozen=True, eq=False)
class Profile:
    """Counts over the mentions of one cluster.

    Attributes:
        counts: Mentions of each kind and use, such as "name", "vocative" and "female pronoun".
        forms: Its names.
        nouns: The nouns of its descriptions. `sorts` has their classes, such as "kin" and "role".
        families: The synonym sets of its nouns and titles.
        relatives: A noun and the possessor's cluster, for each description such as "her husband".
        windows: Its names and descriptions in each window of the text.
    """

    counts: Counter[str] = field(default_factory=Counter)
    forms: Counter[NameForm] = field(default_factory=Counter)
    nouns: Counter[str] = field(default_factory=Counter)
    sorts: Counter[str] = field(default_factory=Counter)
    families: Counter[str] = field(default_factory=Counter)
    adjectives: Counter[str] = field(default_factory=Counter)
    epithets: Counter[str] = field(default_factory=Counter)
    relatives: Counter[tuple[str, int]] = field(default_factory=Counter)
    windows: Counter[int] = field(default_factory=Counter)

    def __add__(self, other: "Profile") -> "Profile":
        sums: dict[str, Counter[Any]] = {part.name: getattr(self, part.name).copy() for part in fields(self)}
        for name, total in sums.items():
            total.update(getattr(other, name))
        return Profile(**sums)

    @cached_property
    def nominals(self) -> int:
        """The number of its names and descriptions."""
        return self.counts["name"] + self.counts["description"]

    @cached_property
    def size(self) -> int:
        """The number of its mentions."""
        return self.nominals + self.counts["pronoun"]

    @property
    def tells(self) -> bool:
        """Whether it is the "I" or "you" of the narration anywhere."""
        return self.counts["narrating"] > 0

    @property
    def is_only_i(self) -> bool:
        """Whether it narrates, and the narration hardly ever names or describes it."""
        return self.tells and self.counts["narrated"] <= self.counts["narrating"] / 10

    @cached_property
    def gender(self) -> Gender | None:
        """The gender that most of its names state, or else most of its nouns."""
        for source in ("name", "description") if not self.forms and not self.tells else ("name",):
            female, male = self.counts[f"female {source}"], self.counts[f"male {source}"]
            if female != male:
                return "female" if female > male else "male"
        return None

    @cached_property
    def female_log_odds(self) -> float:
        """The log-odds that it is a woman, from pronouns, nouns and names."""
        of_names = sum(form.female_log_odds * count for form, count in self.forms.items()) / (self.forms.total() or 1)
        nouns = self.counts["female description"] - self.counts["male description"]
        return of_names + nouns + self.counts["female pronoun"] - self.counts["male pronoun"]

    @property
    def likely_gender(self) -> Gender | None:
        """The stated gender, or else the one that the evidence clearly favours."""
        # "Der Wolf" is "er" and "die Maus" is "sie", whatever their sex.
        by_grammar = not self.forms and self.counts["grammatical gender"] * 2 > self.counts["description"]
        if self.gender or by_grammar or abs(self.female_log_odds) < 1:
            return self.gender
        return "female" if self.female_log_odds > 0 else "male"

    @cached_property
    def femaleness(self) -> float:
        """From -1 for a man to 1 for a woman."""
        return {"female": 1.0, "male": -1.0}.get(self.gender or "", math.tanh(self.female_log_odds / 2))

    @cached_property
    def main_words(self) -> tuple[str, ...]:
        """The words of its most frequent name."""
        return self.forms.most_common(1)[0][0].words if self.forms else ()

    @cached_property
    def sorted_windows(self) -> list[int]:
        return sorted(self.windows)

    @cached_property
    def name_words(self) -> frozenset[str]:
        """The words of all its names."""
        return frozenset(word for form in self.forms for word in form.words)

    @cached_property
    def first_names(self) -> Counter[str]:
        return self._parts("given")

    @cached_property
    def surnames(self) -> Counter[str]:
        return self._parts("surname")

    @cached_property
    def husbands(self) -> Counter[str]:
        return self._parts("husband")

    @cached_property
    def standings(self) -> frozenset[str]:
        return frozenset[str]().union(*(form.standings for form in self.forms))

    @cached_property
    def titles(self) -> frozenset[str]:
        return frozenset[str]().union(*(form.titles for form in self.forms))

    @cached_property
    def noun(self) -> str:
        """The noun of most of its descriptions."""
        return max(self.nouns, key=self.nouns.__getitem__, default="")

    @cached_property
    def sort(self) -> str:
        """The class of most of its nouns."""
        return max(self.sorts, key=self.sorts.__getitem__, default="")

    def _parts(self, part: str) -> Counter[str]:
        found = Counter[str]()
        for form, count in self.forms.items():
            if word := getattr(form, part):
                found[word] += count
        return found


def build_profiles(document: Document, forms: Mapping[str, NameForm], labels: Indices) -> dict[int, Profile]:
    """The profile of each cluster, in the order of their first mentions. `labels` has each mention's cluster."""
    table, is_labelled = document.mentions, labels != NONE
    profiles = {cluster: Profile() for cluster in dict.fromkeys(labels[is_labelled].tolist())}
    agreements = np.array([phrase.agreement for phrase in document.phrases], object)
    speaks = np.array([phrase.speaks for phrase in document.phrases], np.bool_)
    is_subject = np.array([phrase.role == "subject" for phrase in document.phrases], np.bool_)
    masks = {
        "name": table.is_name & ~table.is_predicate,
        "description": table.is_description & ~table.is_predicate,
        "pronoun": table.is_pronoun & ~table.is_predicate,
        "speech tag": (speaks | (table.tags != NONE)) & ~table.is_predicate,
        "subject": is_subject & ~table.is_predicate,
        "narrating": table.is_pronoun & (table.person != 3) & (table.depth == 0),
        "female pronoun": table.is_pronoun & (agreements == "f"),
        "male pronoun": table.is_pronoun & (agreements == "m"),
    }
    for kind, mask in masks.items():
        for cluster, count in Counter(labels[mask & is_labelled].tolist()).items():
            profiles[cluster].counts[kind] = count
    nominals = np.flatnonzero(is_labelled & ~table.is_pronoun)
    owners = lookup(labels, table.owner[nominals])
    for mention, cluster, owner in zip(nominals.tolist(), labels[nominals].tolist(), owners.tolist(), strict=True):
        _count_nominal(profiles[cluster], document.phrases[mention], forms, owner)
    return profiles


def _count_nominal(profile: Profile, phrase: MentionCandidate, forms: Mapping[str, NameForm], owner: int) -> None:
    counts = profile.counts
    for family in phrase.families:
        profile.families[family] += 1
    counts["age"] += phrase.age
    if phrase.kind == "name":
        form = forms[phrase.form]
        profile.forms[form] += 1
        counts[f"{form.gender} name"] += 1
        if not phrase.spoken:
            counts["narrated name"] += 1
            counts["narrated first name"] += not form.surname
            counts["narrated surname"] += not form.given
            counts["narrated full title"] += bool(form.standings and form.given and form.surname)
    else:
        profile.nouns[phrase.noun] += 1
        profile.sorts[phrase.sort] += 1
        for adjective in phrase.adjectives:
            profile.adjectives[adjective] += 1
        if phrase.epithet:
            profile.epithets[phrase.epithet] += 1
        counts[f"{phrase.gender} description"] += 1
        counts["grammatical gender"] += phrase.gender is None and phrase.agreement in ("m", "f")
        counts[phrase.determiner] += not phrase.predicate
        if owner != NONE:
            profile.relatives[phrase.noun, owner] += 1
    if not phrase.predicate:
        profile.windows[phrase.first // WINDOW] += 1
        counts["vocative"] += phrase.addressed
        counts["narrated"] += not phrase.spoken
