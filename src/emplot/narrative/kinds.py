"""Kinds of action, such as fighting: word lists, ours and a user's."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from emplot.files.decoding import read_text_file
from emplot.files.tables import read_table
from emplot.language import get_language
from emplot.model.errors import InputError
from emplot.model.text import LANGUAGE_NAMES, LanguageCode

BUILT_IN = ("fight", "erotic")
# A kind becomes a column or an attribute beside these.
TAKEN = ("talk", "valence", "arousal", "weight", "relevance", "present", "scene", "start", "end", "bipartite")

_SOMEONE = (word for code in LANGUAGE_NAMES for word in get_language(code).words.group("function-words", "someone"))
_PERSON = re.compile(rf" ({'|'.join(sorted(_SOMEONE))})$")
_HEADED = re.compile(r"\s*(?:\[(?P<section>[^\[\],\"]+)\]|(?P<name>[^:=,;]*)[:=])(?P<words>.*)")
_TABLE_HEADER = re.compile(r"^\W*(kind\W+word|word\W+kind)\b", re.IGNORECASE | re.MULTILINE)
_NAME = re.compile(r"[^\W\d_][\w -]{0,39}")
_AROUND_A_WORD = " \t\xa0\"'“”„‘’[].•-"
_FORM = "Write each kind on a line of its own, as in: travel: ride, sail, set out"


@dataclass(frozen=True, slots=True)
class ActionKind:
    """A kind of action, such as "fight", and the words that mark it.

    Attributes:
        words: Lemmas that count anywhere in a triple.
        personal: Verbs that count only from one character to another.
        stems: A pattern for the entries with `*`, which count as `words` do.
    """

    name: str
    words: frozenset[str]
    personal: frozenset[str]
    stems: re.Pattern[str] | None

    def has(self, word: str) -> bool:
        folded = word.casefold()
        return folded in self.words or bool(self.stems and self.stems.fullmatch(folded))


def load_kinds(language: LanguageCode, path: Path | None = None) -> tuple[ActionKind, ...]:
    """The built-in kinds, and those in the user's file, which may also add words to the built-in ones."""
    entries = {name: set(get_language(language).words[name]) for name in BUILT_IN}
    for name, words in (read_kinds(path) if path else {}).items():
        entries.setdefault(name, set()).update(words)
    return tuple(_kind(name, words) for name, words in entries.items())


def read_kinds(path: Path) -> dict[str, list[str]]:
    """Each kind's words, from lines like `travel: ride, sail`, or from a table with the columns `kind` and `word`."""
    text = read_text_file(path)
    if _TABLE_HEADER.search(text):
        entries = _filled_down(read_table(path, ("kind", "word")))
    else:
        entries = _headed_lines(text, path)
    kinds: dict[str, list[str]] = {}
    for written, listed in entries:
        name = " ".join(written.strip(_AROUND_A_WORD).lower().split())
        if not _NAME.fullmatch(name):
            raise InputError(f'{path}: "{written.strip()[:40]}" cannot be the name of a kind. {_FORM}')
        if name in TAKEN:
            raise InputError(f'{path}: "{name}" is already the name of a measure. Give the kind another name.')
        words = (" ".join(word.strip(_AROUND_A_WORD).split()) for word in re.split(r"[,;\t]", listed))
        kinds.setdefault(name, []).extend(word for word in words if word.strip("*"))
    if not kinds:
        raise InputError(f"{path}: no kinds found. {_FORM}")
    if empty := [name for name, words in kinds.items() if not words]:
        raise InputError(f'{path}: the kind "{empty[0]}" has no words. {_FORM}')
    return kinds


def _filled_down(rows: Iterable[dict[str, str]]) -> Iterator[tuple[str, str]]:
    """In a spreadsheet, people name a kind only beside its first word."""
    name = ""
    for row in rows:
        yield (name := row["kind"] or name), row["word"]


def _headed_lines(text: str, path: Path) -> Iterator[tuple[str, str]]:
    name = None
    for number, line in enumerate(text.split("\n"), start=1):
        words = line.partition("#")[0]
        if headed := _HEADED.match(words):
            name, words = headed["section"] or headed["name"], headed["words"]
        if name is not None:
            yield name, words
        elif words.strip():
            raise InputError(f"{path}, line {number}: these words belong to no kind. {_FORM}")


def _kind(name: str, entries: Iterable[str]) -> ActionKind:
    folded = sorted({entry.casefold() for entry in entries})
    plain = [entry for entry in folded if not _PERSON.search(entry)]
    stems = [_wildcard(entry) for entry in plain if "*" in entry]
    return ActionKind(
        name,
        frozenset(plain),
        frozenset(_PERSON.sub("", entry) for entry in folded if _PERSON.search(entry)),
        re.compile("|".join(stems)) if stems else None,
    )


def _wildcard(entry: str) -> str:
    return ".*".join(map(re.escape, re.split(r"\*+", entry)))
