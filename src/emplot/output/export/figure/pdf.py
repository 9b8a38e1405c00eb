"""A figure as a vector PDF, with its fonts embedded."""

import re
from importlib.resources import files

import typst
from lxml import etree

from emplot.model.errors import OutputError

_NO_FONT = re.compile(r'the text `"(.*?)"` could not be displayed')


def figure_pdf(svg: str) -> bytes:
    title = etree.fromstring(svg.encode()).findtext("{*}title")
    source = files(__package__).joinpath("sheet.typ").read_bytes()
    try:
        # PDF/UA forbids the empty box that would otherwise stand for a letter which no font has.
        return typst.compile(source, format="pdf", sys_inputs={"svg": svg, "title": title}, pdf_standards=["ua-1"])
    except typst.TypstError as error:
        if not (missing := _NO_FONT.search(error.message)):
            raise
        raise OutputError(
            f'{title}: no font on this computer has "{missing[1]}", so the PDF would show an empty box. '
            "Install a font for that script, or export SVG."
        ) from None
