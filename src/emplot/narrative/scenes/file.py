"""A user's own scene boundaries: a file with the first words, or the offset, of each scene on a line."""

import logging
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from emplot.files.decoding import read_text_file
from emplot.files.headers import normalize_header
from emplot.files.tables import is_missing, read_rows, read_table
from emplot.files.workbooks import is_workbook
from emplot.model.errors import InputError

_WORD = re.compile(r"[^\W_](?:[^\W_]|[\u0300-\u036f])*")
_OFFSET = re.compile(r"[\s\"';,]*(\d{1,3}(?:[,.'’ \xa0\u202f]\d{3})+|\d+)(?:[.,]0{1,2})?[\s\"';,]*")
_ROUND_OFFSET = re.compile(r"\d(?:\.\d+)?e\+0\d")  # R writes 100000 as 1e+05.
_COLUMNS = {"start": ("offset", "firstwords", "anfang", "beginn", "szenenanfang", "ersteworte")}
_HEADER_LINES = 10
_NUMBERING = re.compile(r"\s*(?:(?:scene|szene)\s*\d+\s*[.):]?|\d+[.):])\s+", re.IGNORECASE)
_OPENING_MARKS = "\"'“”„‘’‚«»‹›([_*—–-"
_SENTENCE_END = re.compile(r"[.!?…:*]|\n\s*\n")
_FORM = "Write the first few words of each scene on a line of their own."

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class _Words:
    """A text's words, without case and punctuation, and where they are."""

    folded: list[str]
    starts: list[int]
    ends: list[int]


def read_scene_starts(path: Path, content: str) -> list[int]:
    """The offsets at which the file's scenes begin, in order. The first scene always begins at 0.

    Words are looked for after the scene before them, whatever their case, punctuation and line breaks.
    """
    entries = [(where, _without_exponent(entry)) for where, entry in _entries(path)]
    if not entries:
        raise InputError(f"{path}: no scenes found. {_FORM}")
    found = list(_WORD.finditer(content))
    words = _Words([_fold(x[0]) for x in found], [x.start() for x in found], [x.end() for x in found])
    starts: list[int] = []
    for index, (where, entry) in enumerate(entries):
        if offset := _OFFSET.fullmatch(entry):
            starts.append(_check_offset(int(re.sub(r"\D", "", offset[1])[:15]), content, where))
            continue
        first = bisect_left(words.starts, starts[-1]) + 1 if starts else 0
        candidates = _occurrences(entry, words, content, first, where)
        # Only a second match before the next scene's words could have been meant instead.
        if len(candidates) > 1 and _comes_after(entries[index + 1 : index + 2], candidates[1], words):
            _log.warning(
                '%s: "%s" occurs more than once; the first was taken. Add words to choose another.', where, entry
            )
        starts.append(_with_opening_marks(words.starts[candidates[0]], content))
    first_word = words.starts[0] if words.starts else len(content)
    return [0, *sorted({start for start in starts if start > first_word})]


def _entries(path: Path) -> Iterator[tuple[str, str]]:
    """Where each entry stands in the file, and what it says."""
    if is_workbook(path):
        rows = read_rows(path, _is_header)
        lines = [" ".join(row) for row in rows]
    else:
        lines = read_text_file(path).split("\n")
        rows = [re.split(r"[,;\t|]", line) for line in lines if not line.lstrip().startswith("#")]
    if any(map(_is_header, rows[:_HEADER_LINES])):
        yield from ((str(path), row["start"]) for row in read_table(path, ["start"], _COLUMNS) if row["start"])
        return
    for number, line in enumerate(map(str.strip, lines), start=1):
        if _WORD.search(line) and not line.startswith("#") and not is_missing(line):
            yield f"{path}, line {number}", line


def _is_header(row: Sequence[str]) -> bool:
    return "start" in normalize_header(row, _COLUMNS)


def _without_exponent(entry: str) -> str:
    return f"{float(entry):.0f}" if _ROUND_OFFSET.fullmatch(entry) else entry


def _check_offset(offset: int, content: str, where: str) -> int:
    if offset >= max(len(content), 1):
        raise InputError(
            f"{where}: the offset {offset} lies beyond the text, which has {len(content)} characters. "
            "Offsets count in the text of plot.json; use --verbatim if they count in the book's file."
        )
    if offset and content[offset - 1 : offset + 1].isalpha():
        raise InputError(
            f'{where}: the offset {offset} lies inside a word ("{" ".join(content[offset : offset + 20].split())}"). '
            "Offsets count in the text of plot.json; use --verbatim if they count in the book's file."
        )
    return offset


def _occurrences(entry: str, words: _Words, content: str, first: int, where: str) -> list[int]:
    """Where the entry's words stand, from word number `first` on. If some begin a sentence, only those."""
    for wording in dict.fromkeys([entry, _NUMBERING.sub("", entry, count=1) if _NUMBERING.match(entry) else entry]):
        if matches := _matches(wording, words, first):
            opening = [
                i for i in matches if i == 0 or _SENTENCE_END.search(content, words.ends[i - 1], words.starts[i])
            ]
            return opening or matches
    if _matches(_NUMBERING.sub("", entry, count=1), words, 0):
        raise InputError(f'{where}: "{entry[:60]}" does not come after the scene before it. List the scenes in order.')
    raise InputError(f'{where}: "{entry[:60]}" is not in the text. Copy the words from the book.')


def _comes_after(following: list[tuple[str, str]], word: int, words: _Words) -> bool:
    """Whether the next scene, if there is one, would begin after that word."""
    return all(
        _OFFSET.fullmatch(entry) or _matches(_NUMBERING.sub("", entry, count=1), words, word + 1)
        for _, entry in following
    )


def _matches(wording: str, words: _Words, first: int) -> list[int]:
    wanted, found = [_fold(word) for word in _WORD.findall(wording)], []
    try:
        while wanted:
            first = words.folded.index(wanted[0], first) + 1
            if words.folded[first - 1 : first - 1 + len(wanted)] == wanted:
                found.append(first - 1)
    except ValueError:
        pass
    return found


def _fold(word: str) -> str:
    return word.lower() if word.isascii() else unicodedata.normalize("NFKC", word).casefold()


def _with_opening_marks(start: int, content: str) -> int:
    """Back over the quotation marks that cling to the word."""
    opened = start
    while opened and content[opened - 1] in _OPENING_MARKS:
        opened -= 1
    return opened if opened == 0 or content[opened - 1].isspace() else start
