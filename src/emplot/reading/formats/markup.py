"""Parsing XML and HTML without ever reading another file, and collecting the text of a tree into blocks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html.entities import html5
from typing import Any, TypeAlias

from lxml import etree

from emplot.files import limits
from emplot.files.decoding import decode, normalized
from emplot.model.errors import InputError
from emplot.reading.cleanup.initials import UNKNOWN_INITIAL
from emplot.reading.draft import DIVIDER, LINE_BREAK, PAGE_MARK, Block, page_mark, without_sentinels

Element: TypeAlias = Any

_SECTIONS = frozenset({"article", "aside", "figure", "footer", "header", "hgroup", "main", "nav", "section"})
_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)([A-Za-z]\w{1,30};)")
_WHITESPACE = re.compile(r"[ \t\n\r\f]{2,}|[\t\n\r\f]")
_LINE_END = "\u2029"  # `normalize_blocks` makes a line break of it.
_TWO_BREAKS = re.compile(f"{LINE_BREAK}(?:[ \xa0]*+{LINE_BREAK})+")


def decode_markup(data: bytes, source: str) -> str:
    """Decodes and normalizes XML or HTML, after checking the number of its tags."""
    limits.check_count(data.count(b"<"), limits.MOST_TAGS, "tags", source)
    return without_sentinels(normalized(decode(data, source))).lstrip()


class _NoOtherFile(etree.Resolver):  # type: ignore[misc]
    """Resolves every DTD to nothing. Despite `load_dtd=False`, libxml2 loads one once `collect_ids` is off."""

    def resolve(self, url: str, public_id: str, context: object) -> Any:
        return self.resolve_string("", context)


def parse_xml(markup: str, source: str) -> Element:
    """Parses XML, expanding the file's own entities and HTML's. An external entity raises `InputError`."""
    markup = _ENTITY.sub(lambda match: "".join(f"&#{ord(c)};" for c in html5.get(match[1], "")) or match[0], markup)
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities="internal",
        load_dtd=False,
        no_network=True,
        # Without it, libxml2 refuses a text of 10 MB. With it, older versions let entities grow without bound.
        huge_tree="<!ENTITY" not in markup,
        collect_ids=False,  # Many books use an id twice.
        remove_comments=True,
        remove_pis=True,
    )
    parser.resolvers.add(_NoOtherFile())
    try:
        return etree.fromstring(markup.encode(errors="replace"), parser)
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg.lower():
            raise limits.nesting_error(source) from None
        cause = " ".join(error.msg.split())[:150]
        if "ntity" in cause and "<!ENTITY" in markup:
            raise InputError(
                f"{source}: its XML entities are external or too large ({cause}). Write them out."
            ) from None
        raise InputError(f"{source}: the XML is malformed ({cause}). Repair it, or download the file again.") from None


def parse_html(markup: str, source: str) -> Element:
    """Parses HTML. XHTML is tried as XML first, since to an HTML parser `<title/>` is a title that never ends."""
    if markup.startswith("<?xml") or "xmlns" in markup[:1000]:
        try:
            return parse_xml(markup, source)
        except InputError:
            markup = re.sub(r"<(title|script|style|a|span|div)\b([^<>]*)/>", r"<\1\2></\1>", markup)
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, huge_tree=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(markup.encode(errors="replace"), parser)
    except etree.XMLSyntaxError:
        root = None
    if any("depth" in error.message.lower() for error in parser.error_log):
        raise limits.nesting_error(source)
    return etree.Element("html") if root is None else _close_head(root)


def _close_head(root: Element) -> Element:
    """Moves HTML5's sections out of the head, where libxml2 puts them if `</head>` and `<body>` are left out."""
    if (head := root.find("head")) is not None:
        for element in reversed([child for child in head if name_of(child) in _SECTIONS]):
            head.addnext(element)
    return root


def anchor_of(element: Element) -> str:
    """The name by which a link leads to the element."""
    return str(element.get("id") or (element.get("name", "") if name_of(element) == "a" else ""))


def name_of(element: Element) -> str:
    """The tag without its namespace or prefix."""
    tag = None if element is None else element.tag
    return tag.rpartition("}")[2].rpartition(":")[2] if isinstance(tag, str) else ""


def attribute(element: Element, name: str) -> str:
    """The attribute's value in whatever namespace, or an empty string."""
    return next(
        (str(value) for key, value in element.items() if key == name or key.endswith((f"}}{name}", f":{name}"))), ""
    )


def find_all(root: Element, name: str) -> list[Element]:
    """The elements with this name in any namespace, `root` included. Empty if `root` is None."""
    return [] if root is None else list(root.iter(f"{{*}}{name}"))


def find(root: Element, name: str) -> Element:
    """The first of `find_all`, or None."""
    return None if root is None else next(root.iter(f"{{*}}{name}"), None)


def text_of(element: Element) -> str:
    """All text in the element, with single spaces. Empty if the element is None."""
    return "" if element is None else " ".join("".join(element.itertext()).split())


class TreeWalk:
    """Yields `(True, element)` as each element opens and `(False, element)` as it closes, without recursion."""

    def __init__(self, root: Element, source: str) -> None:
        self._events = etree.iterwalk(root, events=("start", "end"))
        self._source = source

    def __iter__(self) -> Iterator[tuple[bool, Element]]:
        depth = 0
        for event, element in self._events:
            depth += 1 if event == "start" else -1
            if depth > limits.DEEPEST_NESTING:
                raise limits.nesting_error(self._source)
            yield event == "start", element

    def skip(self) -> None:
        """Leaves out what is inside the element that has just opened."""
        self._events.skip_subtree()


@dataclass(slots=True)
class BlockWriter:
    """Collects running text into `blocks`. `level` and `label` apply to the block that is being written."""

    blocks: list[Block] = field(default_factory=list)
    level: int = 0
    label: str | None = None
    _initial: str = ""
    _pieces: list[str] = field(default_factory=list)

    def write(self, text: str | None) -> None:
        if text:
            self._pieces.append(_WHITESPACE.sub(" ", without_sentinels(text)))

    def write_picture(self, initial: str) -> None:
        """Records a picture as the block's possible initial.

        After the first word, writes its letter if that is known.
        """
        if len(self._pieces) > 20 or re.search(r"\w", PAGE_MARK.sub("", "".join(self._pieces))):
            self.write(initial if initial[-1].isalpha() and not initial.startswith(UNKNOWN_INITIAL) else "")
        elif not self._initial or self._initial.startswith(UNKNOWN_INITIAL):
            self._initial = initial
            self._pieces = [piece for piece in self._pieces if piece.strip()]

    def wrap(self, *, within_word: bool = False) -> None:
        """Ends a printed line. Within a word, it removes the hyphen instead."""
        if within_word and self._pieces:
            self._pieces[-1] = self._pieces[-1].rstrip().rstrip("-¬")
        else:
            self._pieces.append("\n")

    def break_line(self) -> None:
        self._pieces.append(LINE_BREAK)

    def end_line(self) -> None:
        """Writes a line break that never combines with another into a paragraph break."""
        self._pieces.append(_LINE_END)

    def begin_page(self, label: str) -> None:
        self._pieces.append(page_mark(label))

    def write_divider(self) -> None:
        self.end_block()
        self.blocks.append(Block(DIVIDER))

    def end_block(self) -> None:
        """Ends the block, if it has text. A page mark without text moves to the next block.

        Two line breaks in a row separate paragraphs, except in a heading.
        """
        text = "".join(self._pieces)
        if not PAGE_MARK.sub("", text).strip():
            self._pieces = [mark[0] for mark in PAGE_MARK.finditer(text)][-1:]
            return
        initial = self._initial + " " * bool(self._initial and text[0] == " ")
        for part in [text] if self.level and not self.label else _TWO_BREAKS.split(text):
            if part.strip():
                self.blocks.append(Block(part.strip(), self.level, self.label, initial=initial))
                self.level, self.label, self._initial, initial = 0, None, "", ""
        self._pieces = []


def label_page_breaks(breaks: list[Element], writer: BlockWriter) -> dict[Element, str]:
    """Labels the page that each of a word processor's breaks begins, and begins the first page in `writer`."""
    if breaks:
        writer.begin_page("[1]")
    return {element: f"[{number}]" for number, element in enumerate(breaks, 2)}
