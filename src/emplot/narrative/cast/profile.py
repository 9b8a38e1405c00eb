"""What the mentions of one cluster say about the person, summed so that two profiles can be added."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

from emplot.model.story import Gender
from emplot.narrative.cast.names import NameForm
from emplot.narrative.mentions import Document
from emplot.narrative.mentions.table import NONE
from emplot.narrative.ranker import Indices

WINDOW = 400  # Tokens. Two mentions in one stretch count as near each other.
GENERIC_SORTS = frozenset({"anyone", "young", "beast"})  # Of nouns that fit many.


@dataclass(frozen=True)
class Profile:
    """`counts` has the mentions of each kind and use, and `stretches` the nominal ones in each stretch of the book.

    `relatives` holds a noun and a cluster for each description such as "her husband". `families` are the rows of like
    nouns that its nouns and titles stand in.
    """

    counts: Counter[str] = field(default_factory=Counter)
    forms: Counter[NameForm] = field(default_factory=Counter)
    nouns: Counter[str] = field(default_factory=Counter)
    sorts: Counter[str] = field(default_factory=Counter)
    families: Counter[str] = field(default_factory=Counter)
    adjectives: Counter[str] = field(default_factory=Counter)
    epithets: Counter[str] = field(default_factory=Counter)
    relatives: Counter[tuple[str, int]] = field(default_factory=Counter)
    stretches: Counter[int] = field(default_factory=Counter)

    def __add__(self, other: "Profile") -> "Profile":
        sums: dict[str, Counter[Any]] = {part.name: getattr(self, part.name).copy() for part in fields(self)}
        for name, total in sums.items():
            total.update(getattr(other, name))
        return Profile(**sums)

    @property
    def nominals(self) -> int:
        return self.counts["name"] + self.counts["description"]

    @property
    def size(self) -> int:
        return self.nominals + self.counts["pronoun"]

    @property
    def tells(self) -> bool:
        return self.counts["narrating"] > 0

    @cached_property
    def gender(self) -> Gender | None:
        """What the names, or else the nouns, make certain. A few stray mentions do not outweigh the rest."""
        for source in ("name", "description") if not self.forms and not self.tells else ("name",):
            female, male = self.counts[f"female {source}"], self.counts[f"male {source}"]
            if female != male:
                return "female" if female > male else "male"
        return None

    @cached_property
    def lean(self) -> float:
        """The log-odds of a woman, from pronouns, nouns and the sound of the names."""
        sound = sum(form.lean * count for form, count in self.forms.items()) / (self.forms.total() or 1)
        nouns = self.counts["female description"] - self.counts["male description"]
        return sound + nouns + self.counts["female pronoun"] - self.counts["male pronoun"]

    @property
    def likely_gender(self) -> Gender | None:
        # "Der Wolf" is "er" and "die Maus" is "sie", whatever their sex.
        by_grammar = not self.forms and self.counts["grammatical gender"] * 2 > self.counts["description"]
        if self.gender or by_grammar or abs(self.lean) < 1:
            return self.gender
        return "female" if self.lean > 0 else "male"

    @cached_property
    def femaleness(self) -> float:
        """From -1 for a man to 1 for a woman."""
        return {"female": 1.0, "male": -1.0}.get(self.gender or "", math.tanh(self.lean / 2))

    @cached_property
    def main_words(self) -> tuple[str, ...]:
        """Those of its most frequent name."""
        return self.forms.most_common(1)[0][0].words if self.forms else ()

    @cached_property
    def givens(self) -> Counter[str]:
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
        return max(self.sorts, key=self.sorts.__getitem__, default="")

    def _parts(self, part: str) -> Counter[str]:
        found = Counter[str]()
        for form, count in self.forms.items():
            if word := getattr(form, part):
                found[word] += count
        return found


def build_profile(
    document: Document, members: Iterable[int], forms: Mapping[str, NameForm], labels: Indices
) -> Profile:
    """`members` are the cluster's mentions, and `labels` has the cluster of each mention of the book."""
    profile, table = Profile(), document.mentions
    for i in members:
        phrase, counts = document.phrases[i], profile.counts
        if not phrase.predicate:
            counts[phrase.kind] += 1
            counts["speech tag"] += int(table.tags[i] != NONE or phrase.speaks)
            counts["subject"] += phrase.role == "subject"
            counts["spoken"] += phrase.spoken
        if phrase.kind == "pronoun":
            counts["narrating"] += phrase.person != 3 and bool(table.depth[i] == 0)
            counts[{"f": "female pronoun", "m": "male pronoun"}.get(phrase.agreement, "other pronoun")] += 1
            continue
        profile.families.update(phrase.families)
        counts["age"] += phrase.age
        if phrase.kind == "name":
            form = forms[phrase.form]
            profile.forms[form] += 1
            counts[f"{form.gender} name"] += 1
            counts["narrated name"] += not phrase.spoken
            counts["narrated first name"] += not phrase.spoken and not form.surname
            counts["narrated surname"] += not phrase.spoken and not form.given
            counts["narrated full title"] += not phrase.spoken and bool(form.standings and form.given and form.surname)
        else:
            profile.nouns[phrase.noun] += 1
            profile.sorts[phrase.sort] += 1
            profile.adjectives.update(phrase.adjectives)
            profile.epithets.update(filter(None, [phrase.epithet]))
            counts[f"{phrase.gender} description"] += 1
            counts["grammatical gender"] += phrase.gender is None and phrase.agreement in ("m", "f")
            counts[phrase.determiner] += not phrase.predicate
            if table.owner[i] != NONE and (owner := int(labels[table.owner[i]])) != NONE:
                profile.relatives[phrase.noun, owner] += 1
        if not phrase.predicate:
            profile.stretches[phrase.first // WINDOW] += 1
            counts["vocative"] += phrase.addressed
            counts["narrated"] += not phrase.spoken
    return profile
