"""The lines of a PDF page's text layer, with their positions on the page."""

import cmath
import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from unicodedata import normalize

import pypdfium2
import pypdfium2.raw as pdfium

from emplot.reading.cleanup.line_numbers import find_line_numbers, number_at_edge
from emplot.reading.cleanup.margins import PrintedLine, PrintedPage
from emplot.reading.draft import without_sentinels

SMALL_TYPE = 0.85  # Of the line's type size. The mark of a note is set smaller than this.
TWO_PAGE_RATIO = 1.1  # A sheet of two pages is at least this much wider than high.
ACROSS_FOLD = 0.1  # Of a sheet's lines, those that may cross its fold: a printer's own header and footer.

# PDFium marks a hyphen at a line's end with U+FFFE, and gives no line break after it.
_LINE = re.compile("[^\r\n\ufffe\x02]+[\ufffe\x02]?")
_NOTE_MARK = re.compile(r"(?<=[^\W\d_]|[.,;:!?\"'“”‘’«»)])\d{1,3}(?!\w)")
# LaTeX's default fonts have no umlauts or accents, and print them as two glyphs.
_ACCENTS = {"¨": "\u0308", "´": "\u0301", "ˆ": "\u0302", "˜": "\u0303"}
_ACCENTED = re.compile(r"¨ ?([aeiouıAOU])|(?<=[^\W\d_])´(e)|ˆ([aeiouı])|˜(n)")


def read_page_lines(
    page: pypdfium2.PdfPage, text_page: pypdfium2.PdfTextPage
) -> tuple[tuple[PrintedLine, ...], list[PrintedPage]]:
    """The page's lines, and its two halves if it may be a sheet of two pages."""
    direction = _direction(text_page)
    # PDFium orders the text as the page is shown, and scrambles what is then sideways or upside down.
    if page.get_rotation() != (upright := round(math.degrees(cmath.phase(direction))) % 360):
        page.set_rotation(upright)
        text_page = page.get_textpage()
    layer = _Layer(text_page, direction)
    runs = [_Run(match[0], match.start()) for match in _LINE.finditer(text_page.get_text_range()) if match[0].strip()]
    if upright % 180:
        runs = [part for run in runs for part in _split_at_baselines(layer, run)]
    return _measure_lines(layer, runs), _split_at_fold(layer, runs, page.get_bbox())


@dataclass(frozen=True, slots=True)
class _Run:
    """Characters that follow each other on one baseline, and the offset of the first in the page's text."""

    text: str
    start: int


@dataclass(frozen=True, slots=True)
class _Layer:
    """A page's characters by their offsets, turned so that its lines run from left to right."""

    page: pypdfium2.PdfTextPage
    direction: complex

    def extent(self, box: tuple[float, float, float, float]) -> tuple[float, float, float]:
        """A box's left edge, right edge and height."""
        a, b = complex(*box[:2]) / self.direction, complex(*box[2:]) / self.direction
        return min(a.real, b.real), max(a.real, b.real), abs(a.imag - b.imag)

    def edges(self, offset: int) -> tuple[float, float]:
        """A character's left and right edge."""
        return self.extent(self.page.get_charbox(self._index(offset), loose=True))[:2]

    def size_and_baseline(self, offset: int) -> tuple[float, float]:
        """A character's size and baseline. Many PDFs set all type in one point, and scale it."""
        index, scale, x, y = self._index(offset), pdfium.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
        pdfium.FPDFText_GetMatrix(self.page, index, scale)
        pdfium.FPDFText_GetCharOrigin(self.page, index, x, y)
        size = abs(pdfium.FPDFText_GetFontSize(self.page, index)) * math.hypot(scale.c, scale.d)
        return size, (complex(x.value, y.value) / self.direction).imag

    def _index(self, offset: int) -> int:
        return max(int(pdfium.FPDFText_GetCharIndexFromTextIndex(self.page, offset)), 0)


def _direction(page: pypdfium2.PdfTextPage) -> complex:
    """The way in which most lines run. Two pages are often set sideways on an upright sheet."""
    votes: Counter[complex] = Counter()
    for index in range(0, page.count_chars(), page.count_chars() // 15 + 1):
        scale = pdfium.FS_MATRIX()
        if pdfium.FPDFText_IsGenerated(page, index) == 0 and pdfium.FPDFText_GetMatrix(page, index, scale):
            votes[math.copysign(1, scale.a) if abs(scale.a) >= abs(scale.b) else math.copysign(1, scale.b) * 1j] += 1
    return max(votes, key=votes.__getitem__, default=1)


def _split_at_baselines(layer: _Layer, run: _Run) -> Iterator[_Run]:
    """Splits a run where its baseline jumps. In sideways text, PDFium takes two short lines for one."""
    placed = ((offset, *layer.size_and_baseline(offset)) for offset in _visible_offsets(run))
    jumps = (offset for (_, size, y), (offset, _, next_y) in pairwise(placed) if abs(y - next_y) > size * SMALL_TYPE)
    starts = [run.start, *jumps]
    for start, end in pairwise([*starts, run.start + len(run.text)]):
        yield _Run(run.text[start - run.start : end - run.start], start)


def _split_at_fold(layer: _Layer, runs: list[_Run], box: tuple[float, float, float, float]) -> list[PrintedPage]:
    """The two pages of a wide sheet whose middle is blank, or none."""
    left, right, height = layer.extent(box)
    if right - left < TWO_PAGE_RATIO * height:
        return []
    fold = (left + right) / 2
    sides: tuple[list[_Run], list[_Run]] = [], []
    across = 0
    for run in runs:
        inked = _visible_offsets(run)
        begins_right, ends_right = (layer.edges(inked[end])[0] > fold for end in (0, -1))
        if begins_right == ends_right:
            sides[begins_right].append(run)
            continue
        # PDFium joins two pages' lines if one is drawn straight after the other at the same height.
        index = next(n for n, offset in enumerate(inked) if (layer.edges(offset)[0] > fold) == ends_right)
        if (
            abs(layer.edges(inked[index])[0] - layer.edges(inked[index - 1])[1])
            < 2 * layer.size_and_baseline(inked[index])[0]
        ):
            across += 1
            sides[False].append(run)
        else:
            sides[begins_right].append(_Run(run.text[: inked[index] - run.start], run.start))
            sides[ends_right].append(_Run(run.text[inked[index] - run.start :], inked[index]))
    return [PrintedPage(_measure_lines(layer, side)) for side in sides] if across <= ACROSS_FOLD * len(runs) else []


def _visible_offsets(run: _Run) -> list[int]:
    """The offsets of the run's characters other than spaces, many of which PDFium makes up without a size."""
    return [offset for offset, letter in enumerate(run.text, run.start) if not letter.isspace()]


def _measure_lines(layer: _Layer, runs: list[_Run]) -> tuple[PrintedLine, ...]:
    """Measures each run without its line number, which would otherwise look like an indent."""
    counted = find_line_numbers([run.text for run in runs])
    lines = []
    for index, run in enumerate(runs):
        if number := counted.get(index) or _small_number(layer, run):
            rest = _Run(run.text[number.end() :], run.start + number.end())
            run = _Run(run.text[: number.start()], run.start) if number.start() else rest
        lines.append(_measure_line(layer, run))
    return tuple(line for line in lines if line)


def _small_number(layer: _Layer, run: _Run) -> re.Match[str] | None:
    """A line number in small type. It stands on the baseline, unlike the mark of a note."""
    if not (number := number_at_edge(run.text)):
        return None
    inked = _visible_offsets(run)
    own_size, own_y = layer.size_and_baseline(run.start + number.start(1))
    size, y = layer.size_and_baseline(inked[0 if number.start() else -1])
    return number if own_size <= size * SMALL_TYPE and abs(own_y - y) < 1 else None


def _measure_line(layer: _Layer, run: _Run) -> PrintedLine | None:
    inked = _visible_offsets(run)
    # The median, since an initial may be large and a note's mark is small.
    size, y = sorted(layer.size_and_baseline(inked[index]) for index in (0, len(inked) // 2, -1))[1]
    text = _NOTE_MARK.sub(
        lambda mark: mark[0] * (layer.size_and_baseline(run.start + mark.start())[0] > size * SMALL_TYPE), run.text
    )
    text = _ACCENTED.sub(lambda found: found[0][-1].replace("ı", "i") + _ACCENTS[found[0][0]], text)
    words = without_sentinels(normalize("NFC", re.sub("[\ufffe\x02]", "-", text))).strip()
    line = PrintedLine(words, layer.edges(inked[0])[0], layer.edges(inked[-1])[1], y, size)
    return line if words and math.isfinite(line.left + line.right + y + size) else None
