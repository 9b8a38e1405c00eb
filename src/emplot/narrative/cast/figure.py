"""Someone in the story, while the phrases that refer to them are being gathered."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from emplot.language.phrase import LETTERS, Phrase
from emplot.model.story import Gender

ANIMALS = frozenset({"animal", "beast"})
GENERAL = frozenset({"anyone", "young", "beast"})  # The sorts of nouns that fit many.

_MEETING_SHARE = 0.04  # Of the rarer figure's nouns and names: two figures that share clauses more often are two.


@dataclass(slots=True, eq=False)
class Figure:
    """`gender` is what the words make certain, and `lean` the log-odds of "female" from weaker signs.

    `nouns` and `sorts` count descriptions and titles, and `pronouns` the agreements of third-person pronouns.
    `relations` holds a noun and a figure for each description such as "her husband". `age` sums words for old (1) and
    young (-1), and `families` holds the rows of like nouns that its nouns stand in.
    """

    named: bool = False
    narrator: bool = False
    gender: Gender | None = None
    lean: float = 0.0
    agreement: str = ""
    age: int = 0
    talks: bool = False
    phrases: list[Phrase] = field(default_factory=list)
    nouns: Counter[str] = field(default_factory=Counter)
    sorts: Counter[str] = field(default_factory=Counter)
    pronouns: Counter[str] = field(default_factory=Counter)
    adjectives: set[str] = field(default_factory=set)
    epithets: set[str] = field(default_factory=set)
    families: set[str] = field(default_factory=set)
    relations: Counter[tuple[str, "Figure"]] = field(default_factory=Counter)
    merged_into: "Figure | None" = None
    join_chance: float = 1.0

    # What the ranker believed: for each phrase that it was asked about, the chance of each figure.
    beliefs: dict[Phrase, dict["Figure", float]] = field(default_factory=dict)
    hunches: defaultdict["Figure", float] = field(default_factory=lambda: defaultdict(float))

    @property
    def whole(self) -> "Figure":
        """The figure that this one has turned out to be."""
        figure = self
        while figure.merged_into:
            figure = figure.merged_into
        return figure

    @property
    def votes(self) -> int:
        """Pronouns for a woman, less those for a man. "Sein" and "ihm" say nothing of "das Mädchen"."""
        return self.pronouns["f"] - self.pronouns["m"] - self.pronouns["mn"] * ("n" not in self.agreement)

    @property
    def likely_gender(self) -> Gender | None:
        odds = self.votes + self.lean
        # "Der Wolf" is "er" and "die Maus" is "sie", whatever their sex.
        by_grammar = not self.named and not set(self.agreement).isdisjoint("mf")
        if self.gender or by_grammar or abs(odds) < 1:
            return self.gender
        return "female" if odds > 0 else "male"

    @property
    def is_animal(self) -> bool:
        return (self.sorts["animal"] + self.sorts["beast"]) * 2 > self.sorts.total()

    def add(self, phrase: Phrase, owner: "Figure | None" = None) -> None:
        if not phrase.predicate:
            self.phrases.append(phrase)
        self.talks |= phrase.speaks and not phrase.spoken
        if phrase.kind == "pronoun":
            self.pronouns[phrase.agreement] += 1
            if not (self.gender or self.named or self.nouns):
                self.gender = phrase.gender
            return
        if not self.named or phrase.kind == "description":
            self.gender = self.gender or phrase.gender
        self.agreement = "".join(sorted({*self.agreement, *phrase.agreement, *LETTERS[self.gender]}))
        self.nouns.update(phrase.nouns)
        self.families.update(phrase.families)
        self.age += phrase.age
        if phrase.kind == "description":
            self.sorts[phrase.sort] += 1
            self.adjectives.update(phrase.adjectives)
            self.epithets.update(filter(None, [phrase.epithet]))
            if owner:
                self.relations[phrase.noun, owner] += 1

    def absorb(self, other: "Figure") -> None:
        other.merged_into = self
        self.named, self.narrator = self.named or other.named, self.narrator or other.narrator
        self.gender, self.lean, self.age = self.gender or other.gender, self.lean + other.lean, self.age + other.age
        self.agreement = "".join(sorted({*self.agreement, *other.agreement}))
        self.talks |= other.talks
        self.phrases += other.phrases
        self.nouns.update(other.nouns)
        self.sorts.update(other.sorts)
        self.pronouns.update(other.pronouns)
        self.relations.update(other.relations)
        self.adjectives |= other.adjectives
        self.epithets |= other.epithets
        self.families |= other.families
        self.beliefs |= other.beliefs
        for figure, chance in other.hunches.items():
            self.hunches[figure] += chance


def genders_differ(one: Gender | None, other: Gender | None) -> bool:
    return one is not None and other is not None and one != other


def leading_description(figure: Figure) -> Phrase | None:
    """A use of the figure's most frequent noun, by preference in the narration."""
    descriptions = [phrase for phrase in figure.phrases if phrase.kind == "description"]
    uses = Counter[str]()
    for phrase in descriptions:
        uses[phrase.noun] += (1 if phrase.spoken else 3) * (2 if phrase.sort in ("anyone", "beast") else 3)
    spellings = Counter(phrase.words for phrase in descriptions)
    return max(
        descriptions,
        key=lambda x: (uses[x.noun], x.determiner != "none", not x.spoken, spellings[x.words]),
        default=None,
    )


def may_be_one(one: Figure, other: Figure) -> bool:
    """Whether nothing tells two figures apart: neither gender, nor one's being the subject of a clause on the other."""
    if genders_differ(one.gender, other.gender):
        return False
    own, theirs = (
        [x for x in figure.phrases if (x.kind != "pronoun" or x.person == 1) and not x.addressed]
        for figure in (one, other)
    )
    meetings = 0
    for first, second in ((own, theirs), (theirs, own)):
        heads = {phrase.head for phrase in first}
        meetings += sum(phrase.subject in heads and phrase.same_as is None for phrase in second)
    return meetings <= _MEETING_SHARE * min(len(own), len(theirs))
