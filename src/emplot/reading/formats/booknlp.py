"""Reads the files that BookNLP writes for a book. Offsets count characters, and ranges of tokens include their end."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from emplot.files import limits
from emplot.files.decoding import decode
from emplot.files.source import read_bytes
from emplot.model.errors import InputError
from emplot.model.text import Span, Text
from emplot.reading.alignment import align

SUFFIXES = (".tokens", ".entities", ".quotes", ".supersense", ".book", ".book.html")
NARRATOR = "0"
LEAST_SHARED = 0.8  # Of the book's words. Two editions of a novel share over 0.95, and two novels under 0.1.

_PLURAL_PRONOUNS = frozenset({"we", "us", "our", "ours", "ourselves", "they", "them", "their", "theirs", "themselves"})


@dataclass(frozen=True, slots=True)
class Entity(Span):
    """A mention of a person. `coreference` is the id of its cluster, and `form` is PROP, NOM or PRON."""

    head: Span
    coreference: str
    form: str
    plural: bool


@dataclass(frozen=True, slots=True)
class Quote(Span):
    """A direct speech, with the id of its speaker's cluster."""

    speaker: str


@dataclass(frozen=True, slots=True)
class BookNLP:
    """BookNLP's findings for a book. `pronouns` gives each cluster's pronouns, such as "she/her"."""

    entities: tuple[Entity, ...]
    quotes: tuple[Quote, ...]
    pronouns: dict[str, str]


@dataclass(frozen=True, slots=True)
class _Token(Span):
    word: str
    paragraph: str
    tag: str
    head: int


def is_output(path: Path) -> bool:
    """Whether the file is one that BookNLP writes, judging by its name."""
    return path.name.lower().removesuffix(".gz").endswith(SUFFIXES)


def is_run(path: Path) -> bool:
    """Whether the path, given as a book, means a run of BookNLP: one of its files, or its folder."""
    return is_output(path) or (path.is_dir() and any(path.glob("*.tokens")))


def counts_as_book(path: Path) -> bool:
    """Whether this is a `.tokens` file without its text beside it. With the text, the folder has that book already."""
    return path.name.removesuffix(".gz").endswith(".tokens") and not _file_with_suffix(_run_stem(path), ".txt").exists()


def files_of_run(path: Path) -> list[Path]:
    """The files of the BookNLP run that `path` names, as far as emplot reads them."""
    files = (
        _file_with_suffix(_run_stem(path), suffix) for suffix in (".tokens", ".entities", ".quotes", ".book", ".txt")
    )
    return [file for file in files if file.is_file()]


def read_content(path: Path) -> str:
    """The text that BookNLP's offsets refer to: the `.txt` beside the tokens if it fits, or else a rebuilt one."""
    stem = _run_stem(path)
    return _source_text(stem, list(_read_tokens(stem).values()))


def read_booknlp(path: Path, text: Text) -> BookNLP:
    """Reads BookNLP's findings, and maps them to `text`, which may be another edition or only some chapters.

    `path` is BookNLP's output folder or any file in it.
    """
    if text.language != "en":
        raise InputError(f"{path}: BookNLP reads only English, and this book is not. Leave out --booknlp.")
    stem = _run_stem(path)
    tokens = _read_tokens(stem)
    alignment = align(_source_text(stem, list(tokens.values())), text.content)
    if alignment.coverage < LEAST_SHARED:
        raise InputError(
            f"{path}: BookNLP read only {alignment.coverage:.0%} of this book's words. "
            "Give its output for this book, or choose with --chapters what it read."
        )
    entities, quotes = [], []
    file = _file_with_suffix(stem, ".entities")
    for line, (key, first, last, form, category) in _read_columns(
        file, "COREF", "start_token", "end_token", "prop", "cat"
    ):
        original = _token_span(tokens, first, last, file, line)
        if category == "PER":
            head = _head_token(tokens, range(int(first), int(last) + 1))
            if (span := alignment.map_span(original)) and (head_span := alignment.map_span(head)):
                plural = head.tag in ("NNS", "NNPS") or head.word.lower() in _PLURAL_PRONOUNS
                entities.append(Entity(span.start, span.end, head_span, key, form, plural))
    if (file := _file_with_suffix(stem, ".quotes")).exists():
        for line, (first, last, speaker) in _read_columns(file, "quote_start", "quote_end", "char_id"):
            if span := alignment.map_span(_token_span(tokens, first, last, file, line)):
                quotes.append(Quote(span.start, span.end, speaker))
    return BookNLP(tuple(entities), tuple(quotes), _read_pronouns(_file_with_suffix(stem, ".book")))


def _head_token(tokens: dict[int, _Token], inside: range) -> _Token:
    heads = (tokens[i] for i in inside[::-1] if i in tokens and (tokens[i].head not in inside or tokens[i].head == i))
    return next((head for head in heads if head.tag.startswith(("NN", "PRP"))), tokens[inside[-1]])


def _run_stem(path: Path) -> Path:
    if not path.is_dir():
        if not is_output(path) and path.suffix != ".txt":
            return path  # The name that the files share.
        name = path.name.removesuffix(".gz").removesuffix(".html")
        return path.with_name(name.rpartition(".")[0] or name)
    found = sorted([*path.glob("*.tokens"), *path.glob("*.tokens.gz")])
    if len(found) != 1:
        raise InputError(
            f"{path}: {len(found)} .tokens files are in this folder. Name the one that BookNLP wrote for the book."
        )
    return _run_stem(found[0])


def _file_with_suffix(stem: Path, suffix: str) -> Path:
    plain, packed = (stem.with_name(stem.name + suffix + ending) for ending in ("", ".gz"))
    return packed if packed.exists() and not plain.exists() else plain


def _read_columns(file: Path, *columns: str) -> Iterator[tuple[int, list[str]]]:
    """Each line's number and its cells in these columns.

    BookNLP never quotes a field, so a CSV reader would take a token `"` for the start of one.
    """
    header, *lines = decode(read_bytes(file), str(file)).lstrip("\ufeff").replace("\r\n", "\n").split("\n")
    names = header.split("\t")
    if missing := [column for column in columns if column not in names]:
        raise InputError(f"{file}: no column {missing[0]}. Use the file as BookNLP wrote it.")
    indices = [names.index(column) for column in columns]
    for number, line in enumerate(lines, 2):
        cells = line.split("\t")
        if len(cells) > max(indices):
            yield number, [cells[index] for index in indices]
        elif line.strip():
            raise _line_error(file, number)


def _line_error(file: Path, line: int) -> InputError:
    return InputError(f"{file}: line {line} is broken, or belongs to another book. Run BookNLP again.")


def _read_tokens(stem: Path) -> dict[int, _Token]:
    file, tokens, end = _file_with_suffix(stem, ".tokens"), {}, 0
    columns = ("token_ID_within_document", "byte_onset", "syntactic_head_ID", "word", "paragraph_ID", "fine_POS_tag")
    for line, (number, onset, head, word, paragraph, tag) in _read_columns(file, *columns):
        try:
            token = tokens[int(number)] = _Token(int(onset), int(onset) + len(word), word, paragraph, tag, int(head))
        except ValueError:
            raise _line_error(file, line) from None
        if token.start < end:
            raise _line_error(file, line)
        end = token.end
    limits.check_length(end, str(file))
    return tokens


def _token_span(tokens: dict[int, _Token], first: str, last: str, file: Path, line: int) -> Span:
    try:
        span = Span(tokens[int(first)].start, tokens[int(last)].end)
    except (ValueError, KeyError):
        raise _line_error(file, line) from None
    if not 0 <= int(last) - int(first) <= len(tokens) or span.end < span.start:
        raise _line_error(file, line)
    return span


def _source_text(stem: Path, tokens: list[_Token]) -> str:
    if (file := _file_with_suffix(stem, ".txt")).is_file():
        stored = decode(read_bytes(file), str(file))
        # BookNLP reads the file with Python's universal newlines.
        for content in (stored, stored.replace("\r\n", "\n")):
            if sum(content.startswith(token.word, token.start) for token in tokens) >= len(tokens) * 0.99:
                return content
    pieces, end, paragraph = [], 0, None
    for token in tokens:
        gap = token.start - end
        pieces += [("\n\n" if paragraph not in (None, token.paragraph) else "")[:gap].ljust(gap), token.word]
        end, paragraph = token.end, token.paragraph
    return "".join(pieces)


def _read_pronouns(file: Path) -> dict[str, str]:
    if not file.exists():
        return {}
    try:
        characters = json.loads(decode(read_bytes(file), str(file)).lstrip("\ufeff"))["characters"]
        return {str(each["id"]): str(each["g"]["argmax"]) for each in characters if each.get("g")}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(
            f"{file}: this is not the JSON that BookNLP writes. Run BookNLP again, or remove it."
        ) from None
