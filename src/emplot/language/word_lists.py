"""The word lists of one language."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal, NamedTuple, cast

from emplot.model.story import Gender
from emplot.model.text import LanguageCode
from emplot.storage.word_lists import Rows, word_rows

SpeechVerbClass = Literal["saying", "thinking", "framing"]

GENDERS: dict[str, Gender | None] = {"m": "male", "f": "female", "-": None}


@dataclass(frozen=True, slots=True)
class Honorific:
    """A word before a name. `standing` is mister, married, unmarried, familiar or rank."""

    word: str
    standing: str
    gender: Gender | None


class Pronoun(NamedTuple):
    """A singular personal pronoun. `agreement` has the genders that it can stand for, as letters of "mfn".

    `use` is plain, possessive, reflexive, polite or pointing.
    """

    person: int
    agreement: str
    use: str


class WordLists:
    """The files of a language's `words` folder, by their names without `.txt`. Each is read once, on first use.

    A file is either a plain list, or its rows begin with the name of a group. Its first lines say which.
    """

    def __init__(self, code: LanguageCode) -> None:
        self._code = code

    def rows(self, name: str) -> Rows:
        """The file's lines, split at spaces."""
        return word_rows(self._code, name)

    # B019 warns that a cached method keeps its object alive. These objects live as long as the program.
    @cache  # noqa: B019
    def __getitem__(self, name: str) -> frozenset[str]:
        """All the words of a plain list."""
        return frozenset(word for row in self.rows(name) for word in row)

    @cache  # noqa: B019
    def groups(self, name: str) -> Mapping[str, frozenset[str]]:
        """The words of each group, in the file's order. A group may take several rows."""
        groups: dict[str, frozenset[str]] = {}
        for group, *words in self.rows(name):
            groups[group] = groups.get(group, frozenset()).union(words)
        return groups

    @cache  # noqa: B019
    def group(self, name: str, group: str) -> frozenset[str]:
        """The words of one group. It is empty if the language has no such words."""
        return self.groups(name).get(group, frozenset())

    @cache  # noqa: B019
    def groups_by_word(self, name: str) -> Mapping[str, tuple[str, ...]]:
        """The groups that each word is in, in the file's order."""
        found: dict[str, tuple[str, ...]] = {}
        for group, *words in self.rows(name):
            for word in words:
                found[word] = (*found.get(word, ()), group)
        return found

    @property
    def outer_marks(self) -> tuple[str, ...]:
        """The opening and the closing mark of a quotation."""
        return self.rows("quotation-marks")[0]

    @property
    def inner_marks(self) -> tuple[str, ...]:
        """Those of a quotation within a quotation."""
        return self.rows("quotation-marks")[1]

    @cached_property
    def titles(self) -> Mapping[str, Honorific]:
        rows = self.rows("titles")
        return {word: Honorific(word, standing, GENDERS[gender]) for standing, gender, *words in rows for word in words}

    @cached_property
    def given_names(self) -> Mapping[str, Gender | None]:
        return {name: GENDERS[gender] for gender, *names in self.rows("given-names") for name in names}

    @cached_property
    def pronouns(self) -> Mapping[str, Pronoun]:
        return {
            word: Pronoun(int(person), genders.strip("-"), use)
            for person, genders, use, *words in self.rows("pronouns")
            for word in words
        }

    def person_of(self, word: str) -> int | None:
        """1, 2 or 3 for a singular personal pronoun in lower case, and None for any other word."""
        pronoun = self.pronouns.get(word)
        return pronoun.person if pronoun else None

    @cached_property
    def speech_verbs(self) -> Mapping[str, SpeechVerbClass]:
        """The class of each verb of saying or thinking. A `framing` one means saying only beside a quotation."""
        rows = self.rows("speech-verbs")
        return {verb: cast(SpeechVerbClass, verb_class) for verb_class, _, *verbs in rows for verb in verbs}

    @cached_property
    def personal_speech_verbs(self) -> frozenset[str]:
        """Those among them whose subject is a character, whatever its noun."""
        return frozenset(
            verb for _, subject, *verbs in self.rows("speech-verbs") if subject == "person" for verb in verbs
        )

    @cached_property
    def ages(self) -> Mapping[str, int]:
        """1 for a word that says that someone is old, and -1 for young."""
        return {word: 1 if age == "old" else -1 for age, *words in self.rows("ages") for word in words}

    @cached_property
    def person_synonyms(self) -> Mapping[str, tuple[str, ...]]:
        """For each noun for a person, the first words of the rows of synonyms that hold it."""
        found: dict[str, tuple[str, ...]] = {}
        for row in self.rows("person-synonyms"):
            for noun in row:
                found[noun] = (*found.get(noun, ()), row[0])
        return found
