"""Someone in the story, while the phrases that refer to them are being gathered."""

from collections import Counter
from dataclasses import dataclass, field

from emplot.language.phrase import LETTERS, Phrase
from emplot.model.story import Gender

ANIMALS = frozenset({"animal", "beast"})


@dataclass(slots=True, eq=False)
class Figure:
    """`gender` is what the words make certain, and `lean` the log-odds of "female" from weaker signs.

    `nouns` and `sorts` count descriptions and titles, and `pronouns` the agreements of third-person pronouns.
    `relations` holds a noun and a figure for each description such as "her husband".
    """

    named: bool = False
    narrator: bool = False
    gender: Gender | None = None
    lean: float = 0.0
    agreement: str = ""
    phrases: list[Phrase] = field(default_factory=list)
    nouns: Counter[str] = field(default_factory=Counter)
    sorts: Counter[str] = field(default_factory=Counter)
    pronouns: Counter[str] = field(default_factory=Counter)
    adjectives: set[str] = field(default_factory=set)
    relations: Counter[tuple[str, "Figure"]] = field(default_factory=Counter)
    merged_into: "Figure | None" = None

    @property
    def whole(self) -> "Figure":
        """The figure that this one has turned out to be."""
        figure = self
        while figure.merged_into:
            figure = figure.merged_into
        return figure

    @property
    def likely_gender(self) -> Gender | None:
        odds = self.pronouns["f"] - self.pronouns["m"] - self.pronouns["mn"] * ("n" not in self.agreement) + self.lean
        if self.gender or abs(odds) < 1:
            return self.gender
        return "female" if odds > 0 else "male"

    @property
    def is_animal(self) -> bool:
        return self.sorts["animal"] * 2 > self.sorts.total() - self.sorts["beast"]

    def add(self, phrase: Phrase, owner: "Figure | None" = None) -> None:
        if not phrase.predicate:
            self.phrases.append(phrase)
        if phrase.kind == "pronoun":
            self.pronouns[phrase.agreement] += 1
            if not (self.gender or self.named or self.nouns):
                self.gender = phrase.gender
            return
        if not self.named or phrase.kind == "description":
            self.gender = self.gender or phrase.gender
        self.agreement = "".join(sorted({*self.agreement, *phrase.agreement, *LETTERS[self.gender]}))
        self.nouns.update(title.word.lower() for title in phrase.titles if title.standing in ("rank", "familiar"))
        if phrase.kind == "description":
            self.nouns[phrase.noun] += 1
            self.sorts[phrase.sort] += 1
            self.adjectives.update(phrase.adjectives)
            if owner:
                self.relations[phrase.noun, owner] += 1

    def absorb(self, other: "Figure") -> None:
        other.merged_into = self
        self.named, self.narrator = self.named or other.named, self.narrator or other.narrator
        self.gender, self.lean = self.gender or other.gender, self.lean + other.lean
        self.agreement = "".join(sorted({*self.agreement, *other.agreement}))
        self.phrases = sorted(self.phrases + other.phrases, key=lambda phrase: phrase.first)
        self.nouns += other.nouns
        self.sorts += other.sorts
        self.pronouns += other.pronouns
        self.adjectives |= other.adjectives
        self.relations += other.relations


def genders_differ(one: Gender | None, other: Gender | None) -> bool:
    return one is not None and other is not None and one != other
