"""What a word processor's paragraph styles say of the title page."""

from collections.abc import Sequence
from dataclasses import replace

from emplot.reading.draft import LINE_BREAK, PAGE_MARK, Block, Draft, is_title
from emplot.reading.structure.authors import format_authors

TITLE_PAGE_STYLES = frozenset({"title", "subtitle", "author", "date"})


def styled_draft(blocks: Sequence[Block], styles: dict[int, str]) -> Draft:
    """`styles` gives the style of those blocks that have one of `TITLE_PAGE_STYLES`.

    Past the title page, Title heads a story of a collection, and Subtitle gives a chapter's number its title.
    """
    texts = [" ".join(PAGE_MARK.sub("", block.text).split()) for block in blocks]
    titles = [place for place, style in styles.items() if style == "title"]
    first = titles[0] if titles else min(styles, default=0)
    end = next((place for place in range(first, len(blocks)) if place not in styles), len(blocks))
    on_page = [place for place in styles if place < end] if titles or not first else []
    later_titles = [place for place in titles if place >= end]
    heads_story = bool(later_titles) and (blocks[end].level > 0 or not is_title(texts[end]))
    title_lines = [place for place in titles if place < end]
    stories = set(title_lines[-1:] * heads_story + later_titles)
    kept: list[Block] = []
    carried = ""
    for place, block in enumerate(blocks):
        if place not in stories and (place in on_page or styles.get(place) == "author"):
            carried += "".join(mark[0] for mark in PAGE_MARK.finditer(block.text))
            continue
        level = 1 if place in stories else block.level + bool(block.level and stories)
        if styles.get(place) == "subtitle" and kept and kept[-1].level:
            kept[-1] = replace(kept[-1], text=f"{kept[-1].text}{LINE_BREAK}{block.text}")
            continue
        kept.append(replace(block, text=carried + block.text, level=level))
        carried = ""
    title = " ".join(texts[place] for place in title_lines if place not in stories)
    authors = (texts[place] for place, style in styles.items() if style == "author")
    return Draft(tuple(kept), title or None, format_authors(authors))
