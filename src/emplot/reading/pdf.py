"""The lines of a PDF's text layer, with their places on the page."""

import re
import threading
from dataclasses import replace

import pypdfium2
import pypdfium2.raw as pdfium

from emplot.model.errors import InputError
from emplot.reading import limits
from emplot.reading.draft import PAGE_CLOSES, PAGE_OPENS, Draft
from emplot.reading.gutenberg import unframed
from emplot.reading.pages import Line, Sheet, blocks_of

FEWEST_LETTERS = 40  # On a page of text. A scan has none, or only its library's stamp.

# PDFium marks a hyphen at a line's end with U+FFFE, and gives no line break after it.
_LINE = re.compile("[^\r\n\ufffe\x02]+[\ufffe\x02]?")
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
    return replace(unframed(Draft(tuple(blocks), title, typeset=True)), maker=maker)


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
    lines: list[Line] = []
    text = layer.get_text_range()
    for match in _LINE.finditer(text):
        if not (bare := match[0].strip()):
            continue
        start = match.start() + match[0].index(bare[0])
        first, middle, last = (
            pdfium.FPDFText_GetCharIndexFromTextIndex(layer, start + offset)
            for offset in (0, len(bare) // 2, len(bare) - 1)
        )
        if min(first, middle, last) < 0:
            first = middle = last = max(first, middle, last, 0)
        boxes = [layer.get_charbox(index, loose=True) for index in (first, middle, last)]
        # The median, since an initial may be large and a space may have no height.
        _, bottom, _, top = sorted(boxes, key=lambda box: box[3] - box[1])[1]
        words = re.sub(f"[{PAGE_OPENS}{PAGE_CLOSES}]", "", re.sub("[\ufffe\x02]", "-", bare))
        lines += [Line(words, boxes[0][0], boxes[2][2], bottom, top - bottom)] if words else []
    return tuple(lines)
