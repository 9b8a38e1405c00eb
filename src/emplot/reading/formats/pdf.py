"""Reads a PDF with a text layer."""

import re
import threading
from dataclasses import replace

import pypdfium2
import pypdfium2.raw as pdfium

from emplot.files import limits
from emplot.model.errors import InputError
from emplot.reading.cleanup.gutenberg import remove_boilerplate
from emplot.reading.cleanup.margins import PrintedPage
from emplot.reading.cleanup.page_order import in_reading_order
from emplot.reading.cleanup.printed_paragraphs import is_hyphenated, pages_to_blocks
from emplot.reading.draft import Draft
from emplot.reading.formats.text_layer import read_page_lines
from emplot.reading.structure.authors import format_authors

FEWEST_LETTERS = 40  # On a page of text. A scan has none, or only its library's stamp.

_FILE_NAME = re.compile(
    r"^(?:microsoft word|untitled|unbenannt|unknown|anonymous)|unspecified|\.\w{3,4}$", re.IGNORECASE
)
_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe.


def read_pdf(data: bytes, source: str) -> Draft:
    """The paragraphs of the PDF's text layer. Raises `InputError` for a scan, or a locked or broken file."""
    try:
        with _ONE_AT_A_TIME, pypdfium2.PdfDocument(data) as document:
            pages = _read_pages(document, source)
            title, file_author = (_metadata(document, key) for key in ("Title", "Author"))
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise InputError(f"{source}: the PDF is locked with a password. Use a copy without one.") from None
        raise InputError(f"{source}: the PDF is broken or cut short. Download or save it again.") from None
    blocks = pages_to_blocks(pages)
    with_text = sum(sum(len(line.text) for line in page.lines) >= FEWEST_LETTERS for page in pages)
    text = "".join(block.text for block in blocks[:1000])
    if sum(map(str.isalpha, text)) <= len(text) * 0.4 or (len(pages) > 4 and with_text * 5 < len(pages)):
        raise InputError(f"{source}: the PDF has no usable text layer, and is probably a scan. Run OCR on it first.")
    return replace(
        remove_boilerplate(Draft(tuple(blocks), title, typeset=is_hyphenated(pages))),
        file_author=format_authors([file_author or ""]),
    )


def _metadata(document: pypdfium2.PdfDocument, key: str) -> str | None:
    try:
        value: str = document.get_metadata_value(key).strip()
    except UnicodeError:
        return None
    return value if value and not _FILE_NAME.search(value) else None


def _read_pages(document: pypdfium2.PdfDocument, source: str) -> list[PrintedPage]:
    """The book's pages in reading order. If many sheets have two pages, each sheet is cut at its fold."""
    limits.check_count(len(document), limits.MOST_PARTS, "pages", source)
    sheets, halves, characters = [], [], 0
    for number in range(len(document)):
        page = document[number]
        text_page = page.get_textpage()
        limits.check_length(characters := characters + text_page.count_chars(), source)
        lines, sheet_halves = read_page_lines(page, text_page)
        sheets.append(PrintedPage(lines, document.get_page_label(number) or None))
        halves.append(sheet_halves)
        page.close()
    two_up = sum(
        len(sheet_halves) == 2 and all(len(half.lines) > 2 for half in sheet_halves) for sheet_halves in halves
    )
    if two_up * 3 < sum(len(sheet.lines) > 2 for sheet in sheets) or not two_up:
        return sheets
    pages = []
    for sheet, sheet_halves in zip(sheets, halves, strict=True):
        # A cover may be a single page, and a blank sheet has its two.
        pages += sheet_halves or ([sheet] if sheet.lines else [sheet, sheet])
    return in_reading_order([replace(page, label=None) for page in pages])
