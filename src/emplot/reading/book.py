"""Reading a book, whatever its format."""

import re
from dataclasses import replace
from pathlib import Path

from emplot.files import limits
from emplot.files.decoding import decode, normalized
from emplot.files.source import STDIN, read_bytes, source_name
from emplot.model.errors import InputError
from emplot.model.text import LanguageCode, Text
from emplot.reading.assembly import Edition, assemble, assemble_verbatim
from emplot.reading.cleanup.reflow import reflow
from emplot.reading.detection import detect_language, word_counts
from emplot.reading.draft import Draft
from emplot.reading.formats import booknlp
from emplot.reading.formats.plain import read_paged, read_plain
from emplot.reading.structure.chapter_selection import select_chapters

_FORMATS = {
    **dict.fromkeys((".txt", ".text"), "plain"),
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".xml", ".tei"), "xml"),
    **dict.fromkeys((".epub", ".docx", ".odt"), "zip"),
    ".pdf": "pdf",
}
_NOT_BOOKS = frozenset({"readme", "source", "license", "licence", "copying", "changelog"})
# What a file is, by its first bytes, among the formats that people have books in and emplot does not read.
_UNSUPPORTED = {
    "an RTF file": re.compile(rb"\{\\rtf"),
    "an old or password-locked Word file": re.compile(rb"\xd0\xcf\x11\xe0"),
    "a Kindle book": re.compile(rb".{60}BOOKMOBI", re.DOTALL),
}
_PROLOG = r"\s*+(?:(?:<\?[^<>]*+>|<!--.*?-->)\s*+)*+"
_HTML = re.compile(_PROLOG + r"<(?:!doctype\s+)?(?:html|head|body|h1|p|div)[\s>]", re.IGNORECASE | re.DOTALL)
_XML = re.compile(r"\s*<\?xml\s|" + _PROLOG + r"<(?:!DOCTYPE\s+)?(?:TEI|teiCorpus)\b", re.DOTALL)
_MARKDOWN = re.compile(r"^#{1,6} \w|\A---\n[\w-]+:", re.MULTILINE)


def read_book(
    path: Path, *, language: LanguageCode | None = None, verbatim: bool = False, chapters: str | None = None
) -> Text:
    """Reads the story from a file, or from standard input if the path is "-".

    `verbatim` keeps plain text and Markdown exactly as decoded, and has no effect on other formats. `chapters` selects
    chapters by position: "3", "3-5", "3-" or "1,4-6". Raises `InputError` if the file cannot be used.
    """
    source = source_name(path)
    edition = _read_edition(path, source, verbatim)
    if not edition.content.strip("\ufeff* \t\r\n\f\x00\x1a"):
        raise InputError(f"{source}: the file holds no text of a story. Check that it is the right file.")
    book_language = language or detect_language(edition.content, source)
    text = Text(edition.content, book_language, edition.title, edition.author, edition.chapters, edition.pages)
    if chapters is None:
        return text
    chosen = select_chapters(text, chapters, source)
    counts = word_counts(chosen.content)
    # The chosen chapters may be those of a book in two languages that are in the other one.
    return replace(chosen, language=counts.likeliest) if not language and counts.is_clear else chosen


def book_name(path: Path) -> str:
    """The file's name without `.gz` and its extension."""
    return "stdin" if path == STDIN else _without_gz(path).stem


def is_book(path: Path) -> bool:
    """Whether a file in a folder counts as a book, judging by its name. Word's lock files begin with `~$`."""
    name = _without_gz(path)
    if name.name.startswith((".", "~$")) or name.stem.lower() in _NOT_BOOKS:
        return False
    return booknlp.counts_as_book(path) if booknlp.is_output(name) else name.suffix.lower() in _FORMATS


def _without_gz(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def _read_edition(path: Path, source: str, verbatim: bool) -> Edition:
    if booknlp.is_run(path):
        return _read_plain_text(booknlp.read_content(path), verbatim)
    data = read_bytes(path)
    if not data:
        raise InputError(f"{source}: the file is empty. Check that it is the right file.")
    kind = _detect_format(data, _without_gz(path).suffix.lower(), source, verbatim)
    if kind not in ("plain", "markdown"):
        draft = _read_draft(data, kind, source)
        limits.check_length(sum(len(block.text) for block in draft.blocks), source)
        return assemble(draft)
    content = decode(data, source)
    limits.check_length(len(content), source)
    if kind == "plain":
        return _read_plain_text(content, verbatim)
    from emplot.reading.formats.markdown import outline_markdown, read_markdown

    if verbatim:
        return assemble_verbatim(outline_markdown(content), content)
    return assemble(read_markdown(normalized(content), source))


def _read_plain_text(content: str, verbatim: bool) -> Edition:
    if verbatim:
        return assemble_verbatim(read_plain(content), content)
    content = normalized(content)
    return assemble(read_paged(content) or read_plain(content))


def _detect_format(data: bytes, suffix: str, source: str, verbatim: bool) -> str:
    """The format that the content shows, or else the one that the file's suffix names."""
    if data.startswith(b"PK\x03\x04"):
        return "zip"
    by_suffix = _FORMATS.get(suffix)
    if data.lstrip()[:5] == b"%PDF-":
        return "pdf"
    for kind, signature in _UNSUPPORTED.items():
        if signature.match(data):
            raise InputError(f"{source}: this is {kind}, which emplot does not read. Save it as DOCX, EPUB or text.")
    if by_suffix in ("zip", "pdf") or (verbatim and by_suffix == "plain"):
        return by_suffix
    opening = normalized(decode(data[:20_000], source, warn=False))
    if by_suffix != "markdown" and _HTML.match(opening):
        return "html"
    if _XML.match(opening) and by_suffix != "html":
        return "xml"
    return by_suffix or ("markdown" if _MARKDOWN.search(opening) else "plain")


def _read_draft(data: bytes, kind: str, source: str) -> Draft:
    """Runs the format's reader. It is imported here, because plain text needs neither lxml nor PDFium."""
    if kind == "pdf":
        from emplot.reading.formats.pdf import read_pdf

        return read_pdf(data, source)
    from emplot.reading.formats import archive, docx, epub, html, markup, odt, tei

    if kind == "html":
        return reflow(html.read_html(data, source))
    if kind == "xml":
        return tei.read_tei(markup.parse_xml(markup.decode_markup(data, source), source), source)
    members = archive.Archive(data, source)
    if part := docx.main_part(members):
        return reflow(docx.read_docx(members, part))
    if epub.CONTAINER in members:
        return reflow(epub.read_epub(members))
    if odt.is_odt(members):
        return reflow(odt.read_odt(members))
    raise InputError(f"{source}: this archive is no EPUB, DOCX or ODT. Unpack it, or save the book as one of those.")
