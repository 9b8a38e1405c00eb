"""Reads HTML: a web page, Project Gutenberg's edition, or one document of an EPUB."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import unquote

from emplot.files import limits
from emplot.reading.cleanup.gutenberg import remove_boilerplate
from emplot.reading.cleanup.initials import initial_of_picture
from emplot.reading.draft import Block, Draft, as_superscript
from emplot.reading.formats.linked_notes import remove_linked_notes
from emplot.reading.formats.markup import (
    BlockWriter,
    Element,
    TreeWalk,
    anchor_of,
    attribute,
    decode_markup,
    find,
    find_all,
    name_of,
    parse_html,
    text_of,
)
from emplot.reading.formats.plain import read_paragraphs
from emplot.reading.formats.quotation_marks import add_quotation_marks
from emplot.reading.structure.authors import format_authors

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = frozenset(
    [
        "address",
        "article",
        "blockquote",
        "body",
        "center",
        "dd",
        "aside",
        "caption",
        "div",
        "figure",
        "footer",
        "dl",
        "dt",
        "header",
        "hgroup",
        "li",
        "main",
        "ol",
        "p",
        "section",
        "table",
        "tr",
        "ul",
    ]
)
_NOT_TEXT = frozenset(
    [
        "audio",
        "button",
        "figcaption",
        "head",
        "iframe",
        "math",
        "nav",
        "noscript",
        "rp",
        "rt",
        "script",
        "select",
        "style",
        "svg",
        "template",
        "textarea",
        "video",
    ]
)
# EPUB's structural semantics, ARIA's roles without their "doc-", and the classes that are usual for the same things.
_NOT_STORY = frozenset(
    [
        "acknowledgments",
        "appendix",
        "backlink",
        "bibliography",
        "caption",
        "colophon",
        "copyright-page",
        "cover",
        "dedication",
        "endnote",
        "endnotes",
        "fnanchor",
        "footnote",
        "footnotes",
        "foreword",
        "glossary",
        "halftitlepage",
        "imprint",
        "index",
        "landmarks",
        "linenum",
        "loi",
        "navigation",
        "noteref",
        "page-list",
        "preface",
        "rearnote",
        "rearnotes",
        "sidenote",
        "titlepage",
        "tnote",
        "toc",
        "transnote",
    ]
)
_NOT_STORY_CLASSES = _NOT_STORY - {"appendix", "cover", "index", "titlepage", "preface", "foreword"} | {
    "footnote-ref",
    "msotoc1",
    "msotoc2",
    "mw-editsection",
    "ws-noexport",
    "reference",
    "references",
}
_STORY = frozenset({"prologue", "epilogue", "chapter", "bodymatter"})
_PAGE_CLASSES = frozenset({"pagenum", "pageno", "page-number", "pagenumber", "x-ebookmaker-pageno"})
_VERSE_LINE = re.compile(r"i\d{1,2}|line|verse|indent\d+")
_PAGE_LABEL = re.compile(r"\d{1,4}|(?<![^\W_])[ivxlc]+\b", re.IGNORECASE)
_LINE_NUMBER_CLASS = re.compile(r"(?:l|v|line|verse?|zeilen|stanza)[-_]?(?:n|nr|no|num|number|nummer|zahl)")
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_BREAK_CLASS = re.compile(r"(?:scene|section|space|text)[-_]?break|tb|transition|asterism", re.IGNORECASE)


def read_html(data: bytes, source: str) -> Draft:
    """The document's blocks, with the title and author from its head or Project Gutenberg's header."""
    root = parse_html(decode_markup(data, source), source)
    limits.check_length(sum(len(text.strip()) for text in root.itertext()), source)
    meta = defaultdict(list)
    for each in find_all(root, "meta"):
        meta[attribute(each, "name").lower()].append(attribute(each, "content"))
    title = next(iter(meta["dc.title"]), "") or text_of(find(find(root, "head"), "title"))
    author = format_authors(meta["dc.creator"] or meta["dcterms.creator"] or meta["author"])
    return remove_boilerplate(Draft(html_to_blocks(root, source), title or None, author))


def html_to_blocks(root: Element, source: str) -> tuple[Block, ...]:
    """The blocks of a book that is a single HTML document, without its notes."""
    remove_linked_notes({"": root}, lambda _, address: ("", unquote(address.partition("#")[2])))
    writer = BlockWriter()
    write_document(root, writer, source)
    return tuple(writer.blocks)


def write_document(
    root: Element,
    writer: BlockWriter,
    source: str,
    entries: Mapping[str, tuple[int, str]] = {},
    pages: Mapping[str, str] = {},
) -> None:
    """Writes a document's text to `writer`.

    `entries` maps an element's id to the level and title of the division that begins there, and `pages` to a page
    label.
    """
    add_quotation_marks(root)
    mains = find_all(root, "main")
    walk = TreeWalk(mains[0] if len(mains) == 1 else root, source)
    skipped, in_heading = None, 0
    for opens, element in walk:
        name = name_of(element)
        if not opens:
            if element is not skipped:
                in_heading -= name in _HEADINGS
                _write_boundary(element, name, writer, in_heading)
                if name in _HEADINGS and not writer.label:
                    writer.level = 0
            writer.write(element.tail)
            continue
        anchor = anchor_of(element)
        if anchor in pages:
            writer.begin_page(pages[anchor])
        if anchor and anchor in entries and not in_heading:
            writer.end_block()
            writer.level, writer.label = entries[anchor]
        if _handle_special(element, name, writer):
            walk.skip()
            skipped = element
            continue
        _write_boundary(element, name, writer, in_heading, opens=True)
        if name in _HEADINGS:
            in_heading += 1
            writer.level, writer.label = _HEADINGS[name], None
        writer.write(element.text)
    writer.end_block()


def _write_boundary(element: Element, name: str, writer: BlockWriter, in_heading: int, *, opens: bool = False) -> None:
    """Writes what the element's opening or closing tag means: a line break, a space or the end of a block."""
    if name == "br":
        if opens:
            writer.break_line()
    elif _is_line_of_verse(element, name):
        if not opens:
            writer.end_line()
    elif name in ("td", "th"):
        writer.write(" ")
    elif name in _BLOCKS or name in _HEADINGS:
        writer.end_line() if in_heading else writer.end_block()


def _is_line_of_verse(element: Element, name: str) -> bool:
    parent = element.getparent()
    in_stanza = name in ("div", "p") and parent is not None and "stanza" in parent.get("class", "")
    return in_stanza or (name in ("div", "span") and any(map(_VERSE_LINE.fullmatch, element.get("class", "").split())))


def _handle_special(element: Element, name: str, writer: BlockWriter) -> bool:
    """Handles an element whose content is not running text. Returns whether its content is to be skipped."""
    classes = set(element.get("class", "").lower().split())
    kinds = _semantic_types(element)
    if "pagebreak" in kinds or classes & _PAGE_CLASSES:
        shown = attribute(element, "title") or attribute(element, "aria-label") or text_of(element)
        if labels := _PAGE_LABEL.findall(shown or attribute(element, "id")):
            writer.begin_page(labels[-1])
        return len(text_of(element)) < 20
    if name == "hr" or (name in ("div", "p") and any(map(_BREAK_CLASS.fullmatch, classes)) and not text_of(element)):
        writer.write_divider()
        return True
    if name == "pre":
        writer.end_block()
        writer.blocks += _preformatted_blocks(element)
        return True
    if name == "img":
        writer.write_picture(
            initial_of_picture(attribute(element, "alt") or attribute(element, "title"), attribute(element, "src"))
        )
        return True
    if any(map(_LINE_NUMBER_CLASS.fullmatch, classes)) and text_of(element).strip("[]().").isdigit():
        return True
    if name == "sup" and find(element, "a") is None and as_superscript(shown := "".join(element.itertext())) != shown:
        writer.write(as_superscript(shown))
        return True
    if kinds & {"frontmatter", "backmatter"}:
        return not any(_semantic_types(inner) & (_STORY | {"introduction"}) for inner in element.iter())
    # LibreOffice marks its running heads by a title.
    if name in _NOT_TEXT or kinds & _NOT_STORY or (name == "div" and element.get("title") in ("header", "footer")):
        return True
    hidden = element.get("hidden") is not None or _HIDDEN.search(element.get("style", ""))
    return name != "body" and bool(hidden or classes & _NOT_STORY_CLASSES)


def _semantic_types(element: Element) -> set[str]:
    """The element's `epub:type` values and ARIA roles."""
    return {kind.removeprefix("doc-") for kind in f"{attribute(element, 'type')} {attribute(element, 'role')}".split()}


def _preformatted_blocks(element: Element) -> list[Block]:
    for line_break in find_all(element, "br"):
        line_break.tail = "\n" + (line_break.tail or "").removeprefix("\n")
    return [replace(block, space_above=False) for block in read_paragraphs("".join(element.itertext()))]
