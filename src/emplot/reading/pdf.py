"""The lines of a PDF's text layer, with their places on the page."""

import ctypes
import math
import re
import threading
from dataclasses import replace

import pypdfium2
import pypdfium2.raw as pdfium

from emplot.model.errors import InputError
from emplot.reading import limits
from emplot.reading.draft import Draft, without_sentinels
from emplot.reading.gutenberg import unframed
from emplot.reading.pages import Line, Sheet, blocks_of, divides_words

RAISED = 0.85  # Of the line's type size. The mark of a note is set smaller than this.
FEWEST_LETTERS = 40  # On a page of text. A scan has none, or only its library's stamp.

# PDFium marks a hyphen at a line's end with U+FFFE, and gives no line break after it.
_LINE = re.compile("[^\r\n\ufffe\x02]+[\ufffe\x02]?")
_NOTE_MARK = re.compile(r"(?<=[^\W\d_]|[.,;:!?\"'“”‘’«»)])\d{1,3}(?!\w)")
_FILE_NAME = re.compile(
    r"^(?:microsoft word|untitled|unbenannt|unknown|anonymous)|unspecified|\.\w{3,4}$", re.IGNORECASE
)
_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe.


def read_pdf(data: bytes, source: str) -> Draft:
    try:
        with _ONE_AT_A_TIME, pypdfium2.PdfDocument(data) as document:
            sheets = _sheets(document, source)
            title, maker = (_metadata(document, key) for key in ("Title", "Author"))
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise InputError(f"{source}: the PDF is locked with a password. Use a copy without one.") from None
        raise InputError(f"{source}: the PDF is broken or cut short. Download or save it again.") from None
    blocks = blocks_of(sheets)
    with_text = sum(sum(len(line.text) for line in sheet.lines) >= FEWEST_LETTERS for sheet in sheets)
    text = "".join(block.text for block in blocks[:1000])
    if sum(map(str.isalpha, text)) <= len(text) * 0.4 or (len(sheets) > 4 and with_text * 5 < len(sheets)):
        raise InputError(f"{source}: the PDF has no usable text layer, and is probably a scan. Run OCR on it first.")
    return replace(unframed(Draft(tuple(blocks), title, typeset=divides_words(sheets))), maker=maker)


def _metadata(document: pypdfium2.PdfDocument, key: str) -> str | None:
    try:
        value: str = document.get_metadata_value(key).strip()
    except UnicodeError:
        return None
    return value if value and not _FILE_NAME.search(value) else None


def _sheets(document: pypdfium2.PdfDocument, source: str) -> list[Sheet]:
    limits.check_count(len(document), limits.MOST_PARTS, "pages", source)
    sheets, characters = [], 0
    for number in range(len(document)):
        page = document[number]
        layer = page.get_textpage()
        limits.check_length(characters := characters + layer.count_chars(), source)
        sheets.append(Sheet(_lines(layer), document.get_page_label(number) or None))
        page.close()
    return sheets


def _lines(layer: pypdfium2.PdfTextPage) -> tuple[Line, ...]:
    found = (_line(layer, match[0], match.start()) for match in _LINE.finditer(layer.get_text_range()))
    return tuple(line for line in found if line)


def _line(layer: pypdfium2.PdfTextPage, text: str, start: int) -> Line | None:
    def character(offset: int) -> int:
        return max(int(pdfium.FPDFText_GetCharIndexFromTextIndex(layer, start + offset)), 0)

    # PDFium makes up many of the spaces, and they have no size.
    inked = [offset for offset, letter in enumerate(text) if not letter.isspace()]
    if not inked:
        return None
    first, middle, last = (character(inked[place]) for place in (0, len(inked) // 2, -1))
    # The median, since an initial may be large and a note's mark is small.
    size, y = sorted(_type_of(layer, index) for index in (first, middle, last))[1]
    text = _NOTE_MARK.sub(lambda mark: mark[0] * (_type_of(layer, character(mark.start()))[0] > size * RAISED), text)
    words = without_sentinels(re.sub("[\ufffe\x02]", "-", text)).strip()
    line = Line(words, layer.get_charbox(first, loose=True)[0], layer.get_charbox(last, loose=True)[2], y, size)
    return line if words and math.isfinite(line.left + line.right + y + size) else None


def _type_of(layer: pypdfium2.PdfTextPage, index: int) -> tuple[float, float]:
    """A character's size and baseline. Many PDFs set all type in one point, and scale it."""
    scale, x, y = pdfium.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    pdfium.FPDFText_GetMatrix(layer, index, scale)
    pdfium.FPDFText_GetCharOrigin(layer, index, x, y)
    return abs(pdfium.FPDFText_GetFontSize(layer, index)) * math.hypot(scale.c, scale.d), y.value
