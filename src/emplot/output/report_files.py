"""Recognising emplot's reports on disk, and whether they show a book's text."""

import re
from contextlib import suppress
from pathlib import Path

import msgspec

_HEAD_BYTES = 4096
_HEAD = re.compile(
    rb"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none';[^>]*>\s*"
    rb'<link rel="icon" href="data:,">\s*<title>([^<]*)</title>'
)
_BOOK_DATA = re.compile(rb'<script type="application/json" id="plot">([^<]*)</script>')


class ShownText(msgspec.Struct, frozen=True):
    """The text in a book's report, which is None if it was left out, and its length."""

    text: str | None
    length: int

    @property
    def is_withheld(self) -> bool:
        return self.text is None and self.length > 0


def is_book_report(file: Path) -> bool:
    return _title_of(file).endswith(" · emplot".encode())


def is_corpus_report(file: Path) -> bool:
    return _title_of(file).endswith(b": corpus report")


def _title_of(file: Path) -> bytes:
    """Empty unless the file begins as emplot's pages do."""
    with suppress(OSError), file.open("rb") as opened:
        if head := _HEAD.search(opened.read(_HEAD_BYTES)):
            return head[1]
    return b""


def read_shown_text(report: Path) -> ShownText | None:
    """The text in a book's report. None if the report is missing or damaged."""
    with suppress(OSError, ValueError, msgspec.DecodeError):
        if data := _BOOK_DATA.search(report.read_bytes()):
            return msgspec.json.decode(data[1], type=ShownText)
    return None


def withholds_all_text(corpus_report: Path) -> bool:
    """Whether the corpus report was written with `--no-text`. The first release shows that only in its passages."""
    page = corpus_report.read_bytes() if corpus_report.is_file() and is_corpus_report(corpus_report) else b""
    if said := re.search(rb'<meta name="emplot-text" content="(\w+)">', page):
        return said[1] == b"none"
    return b"<blockquote>" in page and not re.search(rb"<blockquote>\s*<p>", page)
