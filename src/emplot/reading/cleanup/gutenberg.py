"""The header and the licence that Project Gutenberg puts around a book, in all their wordings since 1991."""

import re
from dataclasses import dataclass, replace

from emplot.reading.draft import LINE_BREAK, Block, Draft
from emplot.reading.structure.authors import format_authors

LONGEST_HEADER = 30_000  # Characters. The longest, with the "small print" in front, have 15,000.

_START = re.compile(
    r"\*{3} ?START OF (?:TH(?:E|IS) )?(?:COPYRIGHTED )?PROJECT\sGUTENBERG(?:[^*]{0,300}\*{3}|[^\r\n]*)"
    r"|\*END\*? ?THE SMALL PRINT![^\r\n]*(?:\s{1,4}Ver\.[^\r\n]*)?",
    re.IGNORECASE,
)
_END = re.compile(
    r"(?<![^\r\n\u2028])[ \t*]{0,40}+(?:End of (?:th(?:e|is) )?(?:copyrighted )?Project\sGutenberg"
    r"|Ende dieses Proje[ck]t Gutenberg|START: FULL LICENSE)",
    re.IGNORECASE,
)
_BANNER = re.compile(r"Project Gutenberg(?:['’]s| e-?(?:book|text)(?: of|,)) (.{1,200}?), by (.{1,80})", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class GutenbergBoilerplate:
    """Where the book lies in the file, and what the header says of it."""

    start: int
    end: int
    title: str | None
    author: str | None


def find_boilerplate(text: str) -> GutenbergBoilerplate:
    """Finds where the header ends and the licence begins. Without them, the book is the whole text."""
    starts = list(_START.finditer(text, 0, LONGEST_HEADER))
    # Files of about 2002 have the small print after the book, however short that is.
    first_end = _END.search(text, starts[0].end() if starts else 0)
    starts = [start for start in starts if not first_end or start.end() <= first_end.start()]
    start = starts[-1].end() if starts else 0
    header = re.sub(r"\r\n?|\u2028", "\n", text[:start])
    banner = _BANNER.search(header)
    title, author = _title(header), _author(header)
    end = first_end.start() if first_end else len(text)
    return GutenbergBoilerplate(
        start, end, title or (banner[1] if banner else None), author or (banner[2] if banner else None)
    )


def remove_boilerplate(draft: Draft) -> Draft:
    """Removes the header and the licence from a draft, and takes title and author from the header."""
    boilerplate = find_boilerplate("\n".join(block.text for block in draft.blocks))
    blocks: list[Block] = []
    offset = 0
    for block in draft.blocks:
        if text := block.text[max(boilerplate.start - offset, 0) : max(boilerplate.end - offset, 0)].strip(LINE_BREAK):
            blocks.append(block if text == block.text else replace(block, text=text))
        offset += len(block.text) + 1
    # In markup, the header's further authors are paragraphs like any other, but the file's properties have them all.
    author = draft.author if " and " in (draft.author or "") else boilerplate.author or draft.author
    return replace(draft, blocks=tuple(blocks), title=boilerplate.title or draft.title, author=author)


def _title(header: str) -> str | None:
    match = re.search(r"^ {0,8}Title: *(\S.{0,300})", header, re.MULTILINE)
    return match[1].strip() if match else None


def _author(header: str) -> str | None:
    """The authors in the header. Further authors have a field of their own, or an indented line."""
    fields = re.findall(r"^ {0,8}Authors?: *(\S.*(?:\n[ \t]+[^\s:][^:\n]*$)*)", header, re.MULTILINE)
    return format_authors(line.strip().removeprefix("and ") for field in fields for line in field.split("\n"))
