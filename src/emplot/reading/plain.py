"""Plain text, with the conventions of Project Gutenberg's transcribers."""

import re
import unicodedata
from dataclasses import replace

from emplot.reading.draft import PAGE_CLOSES, PAGE_OPENS, Block, Draft, page_mark
from emplot.reading.gutenberg import frame_of
from emplot.reading.layout import paragraphs
from emplot.reading.words import any_term

_ITALICS = re.compile(r"(?<![\w])_(?=[^\s_])([^_]++)_(?!_)|(?<!_)_([^\s_]++)_(?!\w)")
_STRAY_UNDERSCORE = re.compile(r"(?<![\w])_(?=[^\s_])|(?<=[^\s_])_(?!\w)")
# Spaced type, roman type within Fraktur, and bold.
_EMPHASIS = re.compile(r"(?<![\w*=^~])([=^~]|\*\*?)(?=[^\W_])([^=^~*]{1,300}+)(?<=\S)\1(?![\w*])")
_PAGE = re.compile(rf"\[{any_term('page')} ?(\d{{1,4}}|[ivxlc]{{1,8}})\]", re.IGNORECASE)


def read_plain(text: str) -> Draft:
    """Each block knows where it stands in `text`."""
    frame = frame_of(text)
    return Draft(paragraphs_of(text, frame.start, frame.end), frame.title, frame.author)


def paragraphs_of(text: str, start: int = 0, end: int | None = None) -> tuple[Block, ...]:
    return tuple(replace(block, text=_unmarked(block.text)) for block in paragraphs(text, start, end))


def _unmarked(text: str) -> str:
    """Without the marks for italics, and with "[Pg 12]" as a page mark."""
    text = unicodedata.normalize("NFC", text.replace(PAGE_OPENS, "").replace(PAGE_CLOSES, ""))
    if "_" in text:
        text = _STRAY_UNDERSCORE.sub("", _ITALICS.sub(lambda match: match[1] or match[2], text))
    return _PAGE.sub(lambda match: page_mark(match[1]), _EMPHASIS.sub(r"\2", text))
