"""Finds the title page in a word processor's paragraph styles."""

from collections.abc import Sequence
from dataclasses import replace

from emplot.reading.draft import LINE_BREAK, PAGE_MARK, Block, Draft, is_title
from emplot.reading.structure.authors import format_authors

TITLE_PAGE_STYLES = frozenset({"title", "subtitle", "author", "date"})


def styled_draft(blocks: Sequence[Block], styles: dict[int, str]) -> Draft:
    """A draft without the title page, with the title and author that its styles mark.

    `styles` gives, by index, the style of each block that has one of `TITLE_PAGE_STYLES`. After the title page, Title
    heads a story of a collection, and Subtitle gives a chapter's number its title.
    """
    texts = [" ".join(PAGE_MARK.sub("", block.text).split()) for block in blocks]
    titles = [index for index, style in styles.items() if style == "title"]
    first = titles[0] if titles else min(styles, default=0)
    end = next((index for index in range(first, len(blocks)) if index not in styles), len(blocks))
    on_page = [index for index in styles if index < end] if titles or not first else []
    later_titles = [index for index in titles if index >= end]
    heads_story = bool(later_titles) and (blocks[end].level > 0 or not is_title(texts[end]))
    title_lines = [index for index in titles if index < end]
    stories = set(title_lines[-1:] * heads_story + later_titles)
    kept: list[Block] = []
    carried = ""
    for index, block in enumerate(blocks):
        if index not in stories and (index in on_page or styles.get(index) == "author"):
            carried += "".join(mark[0] for mark in PAGE_MARK.finditer(block.text))
            continue
        level = 1 if index in stories else block.level + bool(block.level and stories)
        if styles.get(index) == "subtitle" and kept and kept[-1].level:
            kept[-1] = replace(kept[-1], text=f"{kept[-1].text}{LINE_BREAK}{block.text}")
            continue
        kept.append(replace(block, text=carried + block.text, level=level))
        carried = ""
    title = " ".join(texts[index] for index in title_lines if index not in stories)
    authors = (texts[index] for index, style in styles.items() if style == "author")
    return Draft(tuple(kept), title or None, format_authors(authors))
