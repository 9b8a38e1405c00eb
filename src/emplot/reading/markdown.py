"""Markdown, by way of HTML."""

import re
from dataclasses import replace

from markdown_it import MarkdownIt

from emplot.reading.draft import Block, Draft, without_sentinels
from emplot.reading.html import pour
from emplot.reading.layout import WIDEST_WRAP
from emplot.reading.markup import Flow, parse_html
from emplot.reading.plain import paragraphs_of

LONGEST_MARKED_LINE = 50_000  # Characters. markdown-it's time grows with the square of a paragraph's length.

_FRONT_MATTER = re.compile(r"\ufeff?---\r?\n((?:[\w-]+:.*\n(?:[ \t-][ \t].*\n|\r?\n)*+){1,100}+)(?:---|\.\.\.)\s")
_NOTE = re.compile(r"^\[\^[^\]\s]{1,30}\]:.*(?:\n(?:\n?(?: {4}|\t).*))*+|\[\^[^\]\s]{1,30}\]", re.MULTILINE)
_CONTENTS_ENTRY = re.compile(r"^ {0,8}(?:[-*+]|\d{1,3}\.) +\[[^\]\n]{1,200}\]\(#[^)\n]{0,200}\) *$", re.MULTILINE)
_ATTRIBUTES = re.compile(r"(?<=\S) \{[#.-][^{}\n]{0,100}\}$", re.MULTILINE)


def read_markdown(text: str, source: str) -> Draft:
    start, title, author = _metadata(text)
    body = _ATTRIBUTES.sub("", _NOTE.sub("", text[start:]))
    body = _parted(_CONTENTS_ENTRY.sub("", body))
    if any(len(part) > LONGEST_MARKED_LINE for part in body.split("\n\n")):
        return replace(outline_markdown(body), title=title, author=author)
    # In a story an indent begins a paragraph, and a dash begins speech: neither is code or a list.
    parser = MarkdownIt("commonmark").disable(["code", "list"])
    flow = Flow()
    pour(parse_html(f"<html><body>{parser.render(body)}</body></html>", source), flow, source)
    return Draft(tuple(flow.blocks), title, author)


def _parted(body: str) -> str:
    """Many editors show a single line end as a new paragraph, so their users write no blank lines."""
    lines = [line for line in body.split("\n") if line.strip() and not line.startswith("#")]
    blank = body.count("\n\n") - 2 * len(re.findall("^#", body, re.MULTILINE))
    if blank * 8 < len(lines) and sum(len(line) for line in lines if len(line) > WIDEST_WRAP) * 2 > len(body):
        return re.sub(r"(?<=[^\s\\])\n(?=[^\n=>-])", "\n\n", body)
    return body


def outline_markdown(text: str) -> Draft:
    """The file as plain text with `#` headings, so that each block knows where it stands."""
    start, title, author = _metadata(text)
    blocks: list[Block] = []
    for heading in [*re.finditer(r"(?<![^\r\n\ufeff])(#{1,6}) +([^\r\n]+)", text), None]:
        if heading and heading.start() < start:
            continue
        blocks += paragraphs_of(text, start, heading.start() if heading else None)
        if heading:
            start = heading.end()
            blocks.append(
                Block(without_sentinels(heading[2]).strip("#*_ "), len(heading[1]), start=heading.start(), end=start)
            )
    return Draft(tuple(blocks), title, author)


def _metadata(text: str) -> tuple[int, str | None, str | None]:
    """The end of a YAML block at the top, and the title and author in it."""
    if not (block := _FRONT_MATTER.match(text)):
        return 0, None, None
    fields = dict(re.findall(r"^(title|author):\s+(?:- )?(.*)", block[1], re.MULTILINE))
    title, author = (fields.get(name, "").strip().strip("\"'[]") or None for name in ("title", "author"))
    return block.end(), title, author
