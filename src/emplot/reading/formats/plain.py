"""Reads plain text, with the conventions of Project Gutenberg's transcribers."""

import re
import unicodedata
from dataclasses import replace

from emplot.reading.cleanup.gutenberg import find_boilerplate, remove_boilerplate
from emplot.reading.cleanup.margins import PrintedLine, PrintedPage
from emplot.reading.cleanup.plain_paragraphs import WIDEST_WRAP, split_paragraphs
from emplot.reading.cleanup.printed_paragraphs import is_hyphenated, pages_to_blocks
from emplot.reading.draft import Block, Draft, page_mark, without_sentinels
from emplot.reading.words import any_term

LONGEST_PAGE = 100  # Lines. Where form feeds are rarer, they separate chapters.

_ITALICS = re.compile(r"(?<![\w])_(?=[^\s_])([^_]++)_(?!_)|(?<!_)_([^\s_]++)_(?!\w)")
_STRAY_UNDERSCORE = re.compile(r"(?<![\w])_(?=[^\s_])|(?<=[^\s_])_(?!\w)")
# Spaced type, roman type within Fraktur, and bold.
_EMPHASIS = re.compile(r"(?<![\w*=^~])([=^~]|\*\*?)(?=[^\W_])([^=^~*]{1,300}+)(?<=\S)\1(?![\w*])")
# German quotation marks in a character set that lacks them.
_DOUBLE_ANGLES = re.compile(r"(?<![\w>])>>(?=\S)((?:[^<>]|<(?!<)|(?<=\W)>(?!>)){1,5000}+)<<")
_ANGLES = re.compile(r"(?<![\w>/\"=])>(?=\S)([^<>]{1,5000}+)(?<=\S)<(?![\w/])")
_PAGE = re.compile(rf"\[{any_term('page')} ?(\d{{1,4}}|[ivxlc]{{1,8}})\]", re.IGNORECASE)


def read_plain(text: str) -> Draft:
    """The paragraphs between Project Gutenberg's header and licence, each with its offsets in `text`."""
    boilerplate = find_boilerplate(text)
    return Draft(read_paragraphs(text, boilerplate.start, boilerplate.end), boilerplate.title, boilerplate.author)


def read_paged(text: str) -> Draft | None:
    """Reads text that has a form feed after each page as a PDF would be read. None if the text is not like that."""
    pages = [page.split("\n") for page in text.split("\f")] if text.count("\f") > 2 else []
    unwrapped = sum(len(line) for page in pages for line in page if len(line) > WIDEST_WRAP)
    if not pages or max(map(len, pages)) > LONGEST_PAGE or unwrapped * 2 > len(text):
        return None
    printed = [_as_printed_page(page) for page in pages]
    return remove_boilerplate(Draft(tuple(pages_to_blocks(printed)), typeset=is_hyphenated(printed)))


def _as_printed_page(lines: list[str]) -> PrintedPage:
    """The lines as if set in 10 points on 12, with letters 5 points wide."""
    printed = []
    for row, line in enumerate(lines):
        if text := _convert_plain_markup(line.strip()):
            indent = len(line) - len(line.lstrip())
            printed.append(PrintedLine(text, left=5 * indent, right=5 * len(line.rstrip()), y=-12 * row, size=10))
    return PrintedPage(tuple(printed))


def read_paragraphs(text: str, start: int = 0, end: int | None = None) -> tuple[Block, ...]:
    """The paragraphs of `text[start:end]`, without the marks for emphasis."""
    return tuple(replace(block, text=_convert_plain_markup(block.text)) for block in split_paragraphs(text, start, end))


def _convert_plain_markup(text: str) -> str:
    """Removes the marks for emphasis, turns ">a<" into quotation marks, and turns "[Pg 12]" into a page mark."""
    text = unicodedata.normalize("NFC", without_sentinels(text))
    if "_" in text:
        text = _STRAY_UNDERSCORE.sub("", _ITALICS.sub(lambda match: match[1] or match[2], text))
    if "<" in text:
        text = _ANGLES.sub(r"›\1‹", _DOUBLE_ANGLES.sub(r"»\1«", text))
    if any(mark in text for mark in "=^~*"):
        text = _EMPHASIS.sub(r"\2", text)
    return _PAGE.sub(lambda match: page_mark(match[1]), text) if "[" in text else text
