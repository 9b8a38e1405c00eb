"""Words that may refer to someone, in terms that hold for every language."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, Protocol

from emplot.language.parse import Parse, Token
from emplot.language.words import word_rows
from emplot.model.story import Gender, MentionKind
from emplot.model.text import Language

Role = Literal["subject", "object", "possessor", "other"]
Determiner = Literal["definite", "indefinite", "possessive", "none"]

GENDERS: dict[str, Gender | None] = {"m": "male", "f": "female", "-": None}
LETTERS: dict[Gender | None, str] = {"male": "m", "female": "f", None: ""}


@dataclass(frozen=True, slots=True)
class Honorific:
    """A word before a name. `standing` is mister, married, unmarried, familiar or rank."""

    word: str
    standing: str
    gender: Gender | None


@dataclass(slots=True, kw_only=True, eq=False)
class MentionCandidate:
    """A name, a description or a pronoun, from token `first` up to `stop`. Phrases never overlap.

    `form` is the phrase in the nominative: "Mr. Bennet", "der alte Mann". `gender` is that of the person, as far as the
    words say. `agreement` holds the grammatical genders, as letters of "mfn": those that a pronoun can stand for, and
    those of the pronouns that can stand for a noun or a name. `same_as` is a token of the phrase that the grammar
    equates this one with, and a `predicate` says what that one is without referring to anybody. A name `renames` that
    one if the text says so outright: "Mrs. Gray, known as Polly".
    """

    kind: MentionKind
    first: int
    stop: int
    head: int
    form: str
    gender: Gender | None = None
    agreement: str = ""
    same_as: int | None = None
    predicate: bool = False
    renames: bool = False

    # Its place in the sentence. `subject` is the subject of its clause, and `outer_subject` that of the clause above.
    role: Role = "other"
    subject: int | None = None
    outer_subject: int | None = None
    speaks: bool = False
    spoken: bool = False
    addressed: bool = False

    # Pronouns. A `doubtful` one may stand for a thing, for several people or for nothing.
    person: int = 3
    reflexive: bool = False
    pointing: bool = False
    doubtful: bool = False
    maybe_plural: bool = False
    maybe_empty: bool = False

    # Names and descriptions: its nouns and titles, the rows of like nouns that those stand in, and old (1) or young.
    nouns: tuple[str, ...] = ()
    families: tuple[str, ...] = ()
    age: int = 0

    # Names. One that `labels` stands before a speech in a play.
    labels: bool = False
    titles: tuple[Honorific, ...] = ()
    words: tuple[str, ...] = ()

    # Descriptions. `sort` is anyone, young, kin, role, beast, animal or thing. `owner` is the token that says whose.
    # `genus` is the last part of a compound noun, and `epithet` the capitalised words before it: the Mock Turtle.
    # A noun that is not `listed` is a person's only by the look of this book.
    noun: str = ""
    genus: str = ""
    epithet: str = ""
    listed: bool = True
    sort: str = ""
    determiner: Determiner = "none"
    adjectives: tuple[str, ...] = ()
    owner: int | None = None


@dataclass(frozen=True, slots=True)
class Distractor:
    """A noun that is no single person, and that a pronoun could stand for. Its agreement is m, f, n or p for plural."""

    token: int
    agreement: str
    subject: bool


@dataclass(frozen=True, slots=True)
class DependencyLabels:
    """A parser's labels for the parts of a clause."""

    subjects: frozenset[str]
    objects: frozenset[str]
    relative_pronouns: frozenset[str]
    relative_clause: str
    conjunct: str


class People(Protocol):
    """How a language speaks of people. `figures` are this book's own nouns for someone, each with its sort."""

    RELATIONS: DependencyLabels

    def phrases(self, parse: Parse, spoken: Sequence[bool], figures: Mapping[str, str]) -> list[MentionCandidate]: ...

    def rival(self, token: Token) -> str: ...

    def is_past(self, verb: Token) -> bool: ...

    def described(self, phrase: MentionCandidate, adjectives: Sequence[str], owner: str | None) -> str: ...


@cache
def titles(language: Language) -> dict[str, Honorific]:
    rows = word_rows(language, "titles")
    return {word: Honorific(word, standing, GENDERS[gender]) for standing, gender, *words in rows for word in words}


@cache
def given_names(language: Language) -> dict[str, Gender | None]:
    return {name: GENDERS[gender] for gender, *names in word_rows(language, "given-names") for name in names}


@cache
def pronouns(language: Language) -> dict[str, tuple[int, str, str]]:
    """Each pronoun's person, agreement and use."""
    rows = word_rows(language, "pronouns")
    return {word: (int(person), genders.strip("-"), use) for person, genders, use, *words in rows for word in words}


@cache
def ages(language: Language) -> dict[str, int]:
    """1 for a word that says that someone is old, and -1 for young."""
    return {word: 1 if age == "old" else -1 for age, *words in word_rows(language, "ages") for word in words}


@cache
def like_nouns(language: Language) -> dict[str, tuple[str, ...]]:
    """For each noun, the first words of the rows of like nouns that hold it."""
    found: dict[str, tuple[str, ...]] = {}
    for row in word_rows(language, "like-nouns"):
        for noun in row:
            found[noun] = (*found.get(noun, ()), row[0])
    return found


def opens_sentence(parse: Parse, token: Token) -> bool:
    """Whether the word would have a capital whatever it is."""
    before = parse.tokens[token.i - 1]
    return token.i == parse.sentences[token.sentence].start or before.text in ('"', "'", ":", "--", "!", "?", "(", ".")


def verb_and_subject(parse: Parse, token: Token, relations: DependencyLabels) -> tuple[Token, Token] | None:
    """The nearest word above the token that has a subject, and that subject. A relative pronoun gives its noun."""
    tokens = parse.tokens
    for above in parse.ancestors(token):
        for i in parse.dependents[above.i]:
            if tokens[i].dep in relations.subjects:
                relative = tokens[i].tag in relations.relative_pronouns and above.dep == relations.relative_clause
                return above, tokens[above.head if relative else i]
    return None
