"""`Language`, the one object that describes a language, and how it is found by its code."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Protocol

from emplot.language.parser_labels import ParserLabels
from emplot.language.word_lists import WordLists
from emplot.model.text import LANGUAGE_NAMES, LanguageCode
from emplot.storage.word_lists import language_folder

if TYPE_CHECKING:
    from emplot.language.clause import Clause
    from emplot.language.mention_candidate import MentionCandidate
    from emplot.language.parse import Parse, Token
    from emplot.language.place_noun import PlaceKind, PlaceNoun


@dataclass(frozen=True, slots=True)
class SpacyPipeline:
    """A trained spaCy pipeline, with its size as a download and on disk."""

    name: str
    download_mb: int
    disk_mb: int


class MentionGrammar(Protocol):
    """How a language speaks of people. A module with these functions will do."""

    def find_candidates(
        self, parse: Parse, spoken: Sequence[bool], book_nouns: Mapping[str, str]
    ) -> list[MentionCandidate]:
        """The names, descriptions and pronouns that may refer to someone.

        `spoken` says which tokens are direct speech. `book_nouns` are this book's own nouns for someone, beyond the
        word lists, each with its sort.
        """

    def distractor_agreement(self, token: Token) -> str:
        """The pronouns that could stand for a word that is no single person, as letters of "mfnp" (p for plural)."""

    def describe(self, candidate: MentionCandidate, adjectives: Sequence[str], owner: str | None) -> str:
        """A description in the nominative, fit to be a character's name: "the old man", "Anne's father"."""

    def name_for_pronoun(self, parse: Parse, pronoun: Token, name: str) -> str | None:
        """The name in the case of a pronoun that is no subject, or None if it cannot safely take that one's place."""


class PlaceGrammar(Protocol):
    """How a language speaks of places. A module with these functions will do."""

    def noun_at(self, parse: Parse, token: Token) -> PlaceNoun | None:
        """The noun for a place that ends in this token."""

    def name_at(self, parse: Parse, token: Token, noun: PlaceNoun | None) -> range | None:
        """The tokens of what may be a name, if this token is its head."""

    def is_person(self, word: str) -> bool:
        """Whether the word is a noun for someone: "Coroner"."""

    def possessor(self, parse: Parse, head: Token) -> Token | None:
        """The word for the one whose place it is."""

    def owned(self, owner: str, word: str) -> str | None:
        """The name of someone's place: "Edith's room"."""

    def located(self, name: str, around: str, kind: PlaceKind) -> str:
        """The name of a place in a named one of that kind: "the inn at Lyme"."""


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class Language:
    """All that emplot knows of one language, apart from its trained weights. There is one object for each."""

    code: LanguageCode
    other_names: tuple[str, ...]  # In lower case. Users may write them for the code.
    pipeline: SpacyPipeline
    labels: ParserLabels
    words: WordLists
    find_clauses: Callable[[Parse], Iterator[Clause]]
    is_past: Callable[[Token], bool]
    people: MentionGrammar
    places: PlaceGrammar
    # Whether a noun's form shows its case. Then only a description in the nominative can stand for a name.
    nouns_have_case: bool
    # Whether a pronoun that carries on the last subject is so seldom misread that events may name it more readily.
    pronouns_keep_subject: bool
    # One spelling for a word's capitals and its older forms, for looking it up.
    fold_spelling: Callable[[str], str] = str.casefold
    # The verb, within the given tokens, whose subject a verb shares where the parser joins it to the wrong one.
    main_verb: Callable[[Parse, Token, range], Token] = field(default=lambda parse, verb, tokens: verb)
    # Corrects, in place, mistakes that this language's parser often makes.
    repair_parse: Callable[[Parse], None] = field(default=lambda parse: None)

    @property
    def name(self) -> str:
        return LANGUAGE_NAMES[self.code]

    def __repr__(self) -> str:
        return f"get_language({self.code!r})"

    def __reduce__(self) -> tuple[Callable[[LanguageCode], Language], tuple[LanguageCode]]:
        """A pickled parse keeps only the code, as modules cannot be pickled."""
        return get_language, (self.code,)


@cache
def get_language(code: LanguageCode) -> Language:
    """The `LANGUAGE` of the folder that is named after the language. It is imported on first use."""
    language: Language = import_module(f"{__package__}.{language_folder(code).name}").LANGUAGE
    return language
