"""Mention candidates: the words that may refer to someone, in terms that hold for every language."""

from dataclasses import dataclass
from typing import Literal

from emplot.language.parse import Parse, Token
from emplot.language.word_lists import Honorific
from emplot.model.story import Gender, MentionKind

GrammaticalRole = Literal["subject", "object", "possessor", "other"]
Determiner = Literal["definite", "indefinite", "possessive", "none"]

LETTERS: dict[Gender | None, str] = {"male": "m", "female": "f", None: ""}


@dataclass(slots=True, kw_only=True, eq=False)
class MentionCandidate:
    """A name, a description or a pronoun, from token `first` up to `stop`. Candidates never overlap.

    `form` is its wording in the nominative: "Mr. Bennet", "der alte Mann". `gender` is that of the person, as far as
    the words say. `agreement` holds the grammatical genders, as letters of "mfn": those that a pronoun can stand for,
    and those of the pronouns that can stand for a noun or a name. `same_as` is a token of the candidate that the
    grammar equates this one with, and a `predicate` says what that one is without referring to anybody. A name
    `renames` that one if the text says so outright: "Mrs. Gray, known as Polly".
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

    # Its role in the sentence. `subject` is the subject of its clause, and `outer_subject` that of the clause above.
    role: GrammaticalRole = "other"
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

    # Names and descriptions: its nouns and titles, the rows of synonyms that those stand in, and old (1) or young.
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


def opens_sentence(parse: Parse, token: Token) -> bool:
    """Whether the word would have a capital whatever it is."""
    before = parse.tokens[token.i - 1]
    return token.i == parse.sentences[token.sentence].start or before.text in ('"', "'", ":", "--", "!", "?", "(", ".")


def verb_and_subject(parse: Parse, token: Token) -> tuple[Token, Token] | None:
    """The nearest word above the token that has a subject, and that subject. A relative pronoun gives its noun."""
    tokens, labels = parse.tokens, parse.language.labels
    for above in parse.ancestors(token):
        for word in parse.dependents[above.i]:
            if word.dep in labels.subject:
                relative = word.tag in labels.relative_pronoun_tags and above.dep in labels.relative_clause
                return above, tokens[above.head] if relative else word
    return None
