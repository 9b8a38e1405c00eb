"""Reads Markdown, by converting it to HTML."""

import re
from dataclasses import replace

import yaml
from markdown_it import MarkdownIt

from emplot.reading.cleanup.plain_paragraphs import WIDEST_WRAP
from emplot.reading.draft import Block, Draft, without_sentinels
from emplot.reading.formats.html import html_to_blocks
from emplot.reading.formats.markup import parse_html
from emplot.reading.formats.plain import read_paragraphs
from emplot.reading.structure.authors import format_authors
from emplot.reading.structure.headings import is_term

LONGEST_MARKED_LINE = 50_000  # Characters. markdown-it's time grows with the square of a paragraph's length.

_FRONT_MATTER = re.compile(
    r"\ufeff?\s{0,20}---[ \r]*\n((?:[\w-]+:.*\n(?:[ \t].*\n|[-#] .*\n|\r?\n)*+){1,100}+)(?:---|\.\.\.)\s"
)
_TITLE_BLOCK = re.compile(r"\ufeff?% (.*\n(?: .*\n)*+)(?:%(.*\n(?: .*\n)*+))?(?:%.*\n)?")
# A note runs on over wrapped lines and indented paragraphs.
_NOTE = re.compile(
    r"^ {0,3}\[\^[^\]\s]{1,30}\]:.*(?:\n\n?(?: {4}|\t).*|(?<![.!?\"”“«])\n(?![#\n]|\[\^).*|\n[a-z ].*)*+"
    r"|\[\^[^\]\s]{1,30}\]|\^\[(?:[^\[\]]|\[[^\[\]]*+\]){1,2000}+\]",
    re.MULTILINE,
)
_CONTENTS_ENTRY = re.compile(r"^ {0,8}(?:[-*+]|\d{1,3}\.) +\[[^\]\n]{1,200}\]\(#[^)\n]{0,200}\) *$", re.MULTILINE)
_HARD_SPACE = re.compile("^(#{1,6})\xa0", re.MULTILINE)  # A Mac types one if Option is still held after "#".
_ATTRIBUTES = re.compile(r"(?<=\S) \{[#.-][^{}\n]{0,100}\}$", re.MULTILINE)


def read_markdown(text: str, source: str) -> Draft:
    """The text's blocks without notes and links to chapters, with the title and author from its metadata block."""
    start, title, author = _read_metadata(text)
    body = _ATTRIBUTES.sub("", _NOTE.sub("", text[start:]))
    body = _HARD_SPACE.sub(r"\1 ", body)
    body = _add_blank_lines(_CONTENTS_ENTRY.sub("", body))
    if any(len(part) > LONGEST_MARKED_LINE for part in body.split("\n\n")):
        return replace(outline_markdown(body), title=title, author=author)
    # In a story an indent begins a paragraph, and a dash begins speech: neither is code or a list.
    parser = MarkdownIt("commonmark").disable(["code", "list"])
    root = parse_html(f"<html><body>{parser.render(body)}</body></html>", source)
    return Draft(html_to_blocks(root, source), title, author)


def _add_blank_lines(body: str) -> str:
    """Separates paragraphs that are written one to a line. Many editors show a single line end as a new paragraph."""
    lines = [line for line in body.split("\n") if line.strip() and not line.startswith("#")]
    blank = body.count("\n\n") - 2 * len(re.findall("^#", body, re.MULTILINE))
    if blank * 8 < len(lines) and sum(len(line) for line in lines if len(line) > WIDEST_WRAP) * 2 > len(body):
        return re.sub(r"(?<=[^\s\\])\n(?=[^\n=>-])", "\n\n", body)
    return body


def outline_markdown(text: str) -> Draft:
    """Reads the file as plain text with `#` headings, so that each block has its offsets in `text`."""
    start, title, author = _read_metadata(text)
    blocks: list[Block] = []
    for heading in [*re.finditer(r"(?<![^\r\n\ufeff])(#{1,6})[ \xa0]+([^\r\n]+)", text), None]:
        if heading and heading.start() < start:
            continue
        blocks += read_paragraphs(text, start, heading.start() if heading else None)
        if heading:
            start = heading.end()
            blocks.append(
                Block(without_sentinels(heading[2]).strip("#*_ "), len(heading[1]), start=heading.start(), end=start)
            )
    return Draft(tuple(blocks), title, author)


def _read_metadata(text: str) -> tuple[int, str | None, str | None]:
    """The end of a YAML block or of pandoc's `%` lines at the top, and the title and author in them."""
    if lines := _TITLE_BLOCK.match(text):
        return lines.end(), lines[1].strip() or None, format_authors((lines[2] or "").split("\n"))
    if not (block := _FRONT_MATTER.match(text)):
        return 0, None, None
    try:
        fields = yaml.load(block[1], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        # People type "title: Salt: A Tale", which is no YAML.
        fields = {key: value.strip("\"' \r") for key, value in re.findall(r"^(\w+):(.*)", block[1], re.MULTILINE)}
    values = {key.lower(): value for key, value in fields.items()}
    titles, authors = (
        [text for key, value in values.items() if is_term(kind, key) for text in _texts(value)]
        for kind in ("title-label", "author-label")
    )
    return block.end(), next(iter(titles), None), format_authors(authors)


def _texts(value: object) -> list[str]:
    """The strings in a YAML value or list.

    As pandoc allows, each may be a mapping with a `name` or `text`, and a `role`.
    """
    entries = value if isinstance(value, list) else [value]
    wanted = (each for each in entries if not isinstance(each, dict) or each.get("role", "aut") in ("aut", "author"))
    texts = (each.get("name", each.get("text")) if isinstance(each, dict) else each for each in wanted)
    return [text for text in texts if isinstance(text, str) and text.strip()]
